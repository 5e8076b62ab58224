//! `libhipsparselt`: exports the functions of [`wavemma::hipsparselt`] under their names in C.

use std::ffi::c_char;
use std::panic;
use std::sync::Once;

use wavemma::hipsparselt::{self, Object, Opaque, Pointer, Status};

/// Rust would print a panic before it is caught. The hook is this library's own, and no other's.
static SILENCE: Once = Once::new();

macro_rules! export {
    ($($in_c:ident = $own:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $in_c($($argument: $type),*) -> $result {
            SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
            // SAFETY: passed on from the caller.
            unsafe { hipsparselt::$own($($argument),*) }
        }
    )*};
}

wavemma::hipsparselt_functions!(export);
