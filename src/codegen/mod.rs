//! Text generated from the catalogue: C++ headers, the emulator's builtins, and the support table.
//!
//! The headers and the table are committed, so that C++ users need no cargo. A test fails when they
//! are stale, and rewrites them if `WAVEMMA_BLESS=1`.

mod builtins;
#[cfg(test)]
mod committed;

pub(crate) use builtins::emulator_builtins;

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($text:expr, $($format:tt)*) => {{
        $text.push_str(&format!($($format)*));
        $text.push('\n');
    }};
}
use emit;

/// `items` as the inside of a C++ list.
fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
