//! The calls that NVRTC and hipRTC share, each under its own prefix.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::{ptr, thread};

use super::library::{array_text, c_text, fault_of};
use crate::error::{Error, Result};

type Handle = *mut c_void;
type Strings = *const *const c_char;

/// The two calls that give one of a program's results: its size, and its bytes.
#[derive(Clone, Copy)]
pub(super) struct Output {
    size: unsafe extern "C" fn(Handle, *mut usize) -> c_int,
    bytes: unsafe extern "C" fn(Handle, *mut c_char) -> c_int,
}

pub(super) struct Rtc {
    pub version: (c_int, c_int),
    error_text: unsafe extern "C" fn(c_int) -> *const c_char,
    create: unsafe extern "C" fn(
        *mut Handle,
        *const c_char,
        *const c_char,
        c_int,
        Strings,
        Strings,
    ) -> c_int,
    destroy: unsafe extern "C" fn(*mut Handle) -> c_int,
    compile: unsafe extern "C" fn(Handle, c_int, Strings) -> c_int,
    log: Output,
}

pub(super) struct Compiled {
    /// `None` if the source was refused.
    pub code: Option<Vec<u8>>,
    pub log: String,
}

impl Rtc {
    /// Opens the library for good, with the `outputs` that it has, such as `PTX`. The error is `None`
    /// if there is no such library.
    pub(super) fn open<const N: usize>(
        path: &Path,
        prefix: &str,
        outputs: [&str; N],
    ) -> Result<(Self, [Output; N]), Option<String>> {
        // SAFETY: the path names the vendor's library, whose initialisers are sound to run and whose
        // functions have the signatures that its header declares.
        let bind = || unsafe {
            let library = ManuallyDrop::new(libloading::Library::new(path)?);
            let name = |call: &str| format!("{prefix}{call}");
            let output = |what: &str| {
                let size = *library.get(name(&format!("Get{what}Size")).as_str())?;
                Ok(Output { size, bytes: *library.get(name(&format!("Get{what}")).as_str())? })
            };
            let version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int =
                *library.get(name("Version").as_str())?;
            let (mut major, mut minor) = (0, 0);
            version(&mut major, &mut minor);
            let rtc = Self {
                version: (major, minor),
                error_text: *library.get(name("GetErrorString").as_str())?,
                create: *library.get(name("CreateProgram").as_str())?,
                destroy: *library.get(name("DestroyProgram").as_str())?,
                compile: *library.get(name("CompileProgram").as_str())?,
                log: output("ProgramLog")?,
            };
            let found = outputs.map(output).into_iter().collect::<Result<Vec<_>, _>>()?;
            Ok((rtc, std::array::from_fn(|index| found[index])))
        };
        bind()
            .map_err(|error| fault_of(path, &error).map(|fault| format!("does not load: {fault}")))
    }

    /// Compiles on a thread of its own: both compilers recurse deeply on templates, and overflow the
    /// 2 MiB of a Rust thread.
    pub(super) fn compile(
        &self,
        name: &str,
        text: &str,
        flags: &[String],
        output: Output,
    ) -> Result<Compiled> {
        const STACK_BYTES: usize = 64 << 20;
        thread::scope(|scope| {
            let compile = || self.compile_here(name, text, flags, output);
            let started =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile);
            let worker = started.map_err(Error::io("start a thread to compile", name))?;
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn compile_here(
        &self,
        name: &str,
        text: &str,
        flags: &[String],
        output: Output,
    ) -> Result<Compiled> {
        let to_c = |text: &str| CString::new(text).expect("`Source::check` refuses NUL bytes");
        let (name, text, flags) =
            (to_c(name), to_c(text), Vec::from_iter(flags.iter().map(|it| to_c(it))));
        let pointers = Vec::from_iter(flags.iter().map(|flag| flag.as_ptr()));
        let mut program = ptr::null_mut();
        // SAFETY: the strings outlive the calls, the array has the length passed with it, an output
        // takes as many bytes as its size says, and the program is not used once it is destroyed.
        unsafe {
            let fail = |call: &str, status| {
                Error::missing(
                    "compiler",
                    format!(
                        "{call} failed: {}",
                        c_text((self.error_text)(status)).unwrap_or_default()
                    ),
                )
            };
            match (self.create)(
                &mut program,
                text.as_ptr(),
                name.as_ptr(),
                0,
                ptr::null(),
                ptr::null(),
            ) {
                0 => {}
                status => return Err(fail("CreateProgram", status)),
            }
            let status = (self.compile)(program, pointers.len() as c_int, pointers.as_ptr());
            let read = |output: Output| {
                let mut size = 0;
                (output.size)(program, &mut size);
                let mut bytes: Vec<c_char> = vec![0; size];
                if size > 0 {
                    (output.bytes)(program, bytes.as_mut_ptr());
                }
                bytes
            };
            let code = (status == 0).then(|| bytemuck::cast_vec(read(output)));
            let mut log = array_text(&read(self.log));
            (self.destroy)(&mut program);
            if status != 0 && log.is_empty() {
                log = fail("CompileProgram", status).to_string();
            }
            Ok(Compiled { code, log })
        }
    }
}
