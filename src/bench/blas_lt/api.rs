//! The vendors' functions, found at run time.

use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr::{self, null_mut};
use std::sync::OnceLock;

use super::dialect::{CUBLAS, Dialect, HIPBLAS};
use crate::error::{Error, Result};
use crate::runtime::Backend;
use crate::toolchain::library::Search;

pub(super) type Opaque = *mut c_void;

/// Each function is named without the vendor's prefix, and returns a status.
macro_rules! functions {
    ($(fn $function:ident($($parameter:ty),*);)*) => {
        #[allow(non_snake_case, clippy::type_complexity)]
        pub(super) struct Api {
            pub dialect: &'static Dialect,
            $(pub $function: unsafe extern "C" fn($($parameter),*) -> c_int,)*
        }

        pub(super) fn bind(dialect: &'static Dialect, path: &Path) -> Result<Api, libloading::Error> {
            let symbol = |name: &str| [dialect.prefix, name].concat();
            // SAFETY: the path names the vendor's library, whose initialisers are sound to run and
            // whose functions have these signatures. It stays loaded for good.
            unsafe {
                let library = ManuallyDrop::new(libloading::Library::new(path)?);
                Ok(Api { dialect, $($function: *library.get(&*symbol(stringify!($function)))?,)* })
            }
        }
    };
}

functions! {
    fn Create(*mut Opaque);
    fn Destroy(Opaque);
    fn MatmulDescCreate(*mut Opaque, c_int, c_int);
    fn MatmulDescDestroy(Opaque);
    fn MatmulDescSetAttribute(Opaque, c_int, *const c_void, usize);
    fn MatrixLayoutCreate(*mut Opaque, c_int, u64, u64, i64);
    fn MatrixLayoutDestroy(Opaque);
    fn MatrixLayoutSetAttribute(Opaque, c_int, *const c_void, usize);
    fn MatmulPreferenceCreate(*mut Opaque);
    fn MatmulPreferenceDestroy(Opaque);
    fn MatmulPreferenceSetAttribute(Opaque, c_int, *const c_void, usize);
    fn MatmulAlgoGetHeuristic(Opaque, Opaque, Opaque, Opaque, Opaque, Opaque, Opaque, c_int, *mut u64, *mut c_int);
    fn Matmul(Opaque, Opaque, *const u64, u64, Opaque, u64, Opaque, *const u64, u64, Opaque, u64, Opaque, *const u64, u64, usize, Opaque);
}

impl Api {
    pub(super) fn of(backend: Backend) -> Result<&'static Self> {
        static FOUND: [OnceLock<Result<Api, String>>; 2] = [const { OnceLock::new() }; 2];
        let (found, dialect) = match backend {
            Backend::Cuda => (&FOUND[0], &CUBLAS),
            Backend::Hip => (&FOUND[1], &HIPBLAS),
        };
        let open = || {
            let (variable, folders) = (dialect.variable, (dialect.folders)());
            let search = Search { variable, folders, names: dialect.files };
            Ok(search.open(|path| bind(dialect, path))?.0)
        };
        found.get_or_init(open).as_ref().map_err(|fault| {
            let way_out = format!("Install {}, or leave out --against", dialect.comes_with);
            Error::missing(dialect.name, format!("{fault}. {way_out}"))
        })
    }

    pub(super) fn check(&self, function: &str, status: c_int) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let message = format!("{}{function} returned status {status}", self.dialect.prefix);
        Err(Error::driver(self.dialect.name, status, message))
    }
}

/// Calls the library, and turns its status into a `Result`.
macro_rules! call {
    ($api:expr, $function:ident($($argument:expr),* $(,)?)) => {
        $api.check(stringify!($function), ($api.$function)($($argument),*))
    };
}
pub(super) use call;

/// One of the library's objects, with the function that destroys it.
pub(super) struct Object(pub Opaque, unsafe extern "C" fn(Opaque) -> c_int);

impl Object {
    /// Room for one that the library is yet to create.
    pub(super) fn new(destroy: unsafe extern "C" fn(Opaque) -> c_int) -> Self {
        Self(null_mut(), destroy)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the object is live, and this is its own destructor.
            unsafe { (self.1)(self.0) };
        }
    }
}

/// An attribute's value, as the library takes it.
pub(in crate::bench) fn untyped<T>(value: &T) -> *const c_void {
    ptr::from_ref(value).cast()
}
