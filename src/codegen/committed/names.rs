//! `generated/hide_names.hpp` and `restore_names.hpp`: every name that the headers use, so that a
//! user's macro of that name, such as `rows`, can be set aside while they are read.

use std::collections::BTreeSet;

use crate::codegen::emit;

/// No program may define these.
const KEYWORDS: &str = "alignas alignof asm auto bool break case char char16_t class const const_cast \
    constexpr continue decltype default defined delete do double else enum explicit extern false float for friend \
    if inline int long namespace noexcept nullptr operator private protected public reinterpret_cast \
    return short signed sizeof static static_assert static_cast struct switch template this thread_local \
    true typedef typename union unsigned using void volatile while";

/// `line` without its comment and its strings.
fn code_of(line: &str) -> String {
    let pieces = line.replace("\\\"", "");
    let outside: Vec<&str> = pieces.split('"').step_by(2).collect();
    outside.join(" ").split("//").next().unwrap_or_default().to_owned()
}

fn names_in(code: &str) -> impl Iterator<Item = String> {
    let words = code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words
        .filter(|word| word.starts_with(|first: char| first.is_ascii_alphabetic()))
        .map(str::to_owned)
}

/// The names in `headers`, but for macros: those that they define, test, or take from the C library.
fn names<'a>(headers: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let (mut used, mut macros) = (BTreeSet::new(), BTreeSet::from_iter(names_in(KEYWORDS)));
    for header in headers {
        for code in header.replace("\\\n", " ").lines().map(code_of) {
            match code.strip_prefix('#').map(|rest| rest.split_once(' ').unwrap_or((rest, ""))) {
                None => used.extend(names_in(&code)),
                Some(("define", rest)) => {
                    macros.extend(names_in(rest.split([' ', '(']).next().unwrap_or_default()));
                    used.extend(names_in(rest));
                }
                Some(_) => {}
            }
        }
    }
    let is_ours = |name: &str| {
        ["wavemma", "rocwmma", "va_"].iter().any(|it| name.to_lowercase().starts_with(it))
    };
    used.into_iter().filter(|name| !macros.contains(name) && !is_ours(name)).collect()
}

/// The text that hides the macros, and the text that restores them.
pub(super) fn headers<'a>(headers: impl Iterator<Item = &'a str>) -> [String; 2] {
    let [mut hide, mut restore] = [String::new(), String::new()];
    for name in names(headers) {
        emit!(hide, "#pragma push_macro(\"{name}\")\n#undef {name}");
        emit!(restore, "#pragma pop_macro(\"{name}\")");
    }
    [hide, restore]
}
