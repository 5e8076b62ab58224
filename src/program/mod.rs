//! Whole HIP and CUDA programs on the emulator: built as they are, and run from `main`.
//!
//! `docs/programs.md` is the manual.

mod cards;
mod cmake;
mod compiler_driver;
mod crashes;
mod heap;
mod host_lines;
mod repeats;
mod runtime;
mod services;
mod symbols;

use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{mem, process, ptr};

pub use cmake::cmake_toolchain;
pub use compiler_driver::compile_as_hipcc;
use object::{Object, ObjectSection, ObjectSymbol};
use rayon::prelude::*;

use crate::emulator::{Options, Profile};
use crate::error::{Error, Result};
use crate::target::Target;
use crate::threads;
use crate::toolchain::{self, Source};
use runtime::Runtime;
use services::SERVICES;

/// Programs keep whole matrices on it.
const STACK_BYTES: usize = 1 << 30;

/// A file that [`compile_as_hipcc`] links starts with this, and a line that has `wavemma` run it.
const SCRIPT: &str = "#!/bin/sh\n# A program for wavemma's emulator.\n";

/// Hears what becomes of a program. It is called on any of the program's threads.
pub trait Observer: Sync {
    /// A fault that the program goes on after. Each distinct one comes once.
    fn fault(&self, error: &Error);

    /// The program cannot go on. If its host code crashed, the `signal` is given.
    fn end(&self, error: &Error, signal: Option<i32>) -> !;

    /// The process is exiting with `status`, and the program's output has been flushed.
    fn exit(&self, status: i32, profile: &Profile);
}

/// A program that has been built for the emulator.
pub struct Program {
    name: String,
    target: Target,
    /// A shared library.
    code: Vec<u8>,
}

impl Program {
    /// Compiles and links `sources`, one of which has `main`. It needs clang.
    pub fn build(sources: &[Source], target: Target, options: Options) -> Result<Self> {
        let name = sources.first().map(|it| it.name.clone()).unwrap_or_default();
        let compile =
            |it| toolchain::compile_object(it, target, options.build(it), false).map(|it| it.0);
        let objects: Vec<_> = threads::run(|| sources.par_iter().map(compile).collect());
        let objects = objects.into_iter().collect::<Result<Vec<_>>>()?;
        Self::new(
            name.clone(),
            target,
            toolchain::link_program(&name, target, &objects, &[], false)?,
        )
    }

    /// The target for these files, where none is named: sm_90 if one is CUDA's, and else gfx942.
    pub fn usual_target(files: &[impl AsRef<Path>]) -> Target {
        let is_cuda = files.iter().any(|it| it.as_ref().extension().is_some_and(|it| it == "cu"));
        if is_cuda { const { Target::named("sm_90") } } else { const { Target::named("gfx942") } }
    }

    fn new(name: String, target: Target, code: Vec<u8>) -> Result<Self> {
        let has_main =
            |elf: object::File| elf.symbol_by_name("main").is_some_and(|it| it.is_definition());
        if !object::File::parse(&*code).is_ok_and(has_main) {
            let rule = "it has no `main`. Add the file that has it, or launch one kernel with --kernel, --grid and --block";
            return Err(Error::invalid(name, rule));
        }
        Ok(Self { name, target, code })
    }

    /// Reads a program that [`compile_as_hipcc`] linked for `target`; `None` if the file is not one.
    pub fn open(path: &Path, target: Target) -> Result<Option<Self>> {
        let mut bytes = Vec::new();
        if path.is_file() {
            File::open(path)
                .and_then(|mut it| it.read_to_end(&mut bytes))
                .map_err(Error::io("read", path))?;
        }
        let Some(rest) = bytes.strip_prefix(SCRIPT.as_bytes()) else { return Ok(None) };
        let start = rest.windows(4).position(|it| it == b"\x7fELF").unwrap_or(0);
        Self::new(path.display().to_string(), target, rest[start..].to_vec()).map(Some)
    }

    /// Writes the address of the runtime where the program looks for it.
    fn link_services(&mut self) -> Option<()> {
        let elf = object::File::parse(&*self.code).ok()?;
        let symbol = elf.symbol_by_name("wavemma_services")?;
        let section = elf.section_by_index(symbol.section_index()?).ok()?;
        let offset = (section.file_range()?.0 + symbol.address() - section.address()) as usize;
        self.code
            .get_mut(offset..offset + 8)?
            .copy_from_slice(&(&raw const SERVICES as usize).to_ne_bytes());
        Some(())
    }

    /// Runs `main` with `arguments`, and gives its status, with which the caller should exit. If it
    /// `profiles`, the observer gets the sum of all its launches.
    ///
    /// # Safety
    /// The program takes the process over, as any would: it may do anything, exit included, and its
    /// signals are handled for it. So a process runs one. Its host code must be sound.
    pub unsafe fn run(
        mut self,
        arguments: &[OsString],
        options: Options,
        profiles: bool,
        observer: &'static dyn Observer,
    ) -> Result<i32> {
        self.link_services();
        // It has no name, so nothing is left if the program crashes. Its line tables are read later.
        let write =
            || tempfile::tempfile().and_then(|mut file| file.write_all(&self.code).map(|()| file));
        let file =
            Box::leak(Box::new(write().map_err(Error::io("write in", std::env::temp_dir()))?));
        let path = format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd());
        Runtime::start(self.target, options, profiles, observer, &path)?;
        let all =
            [self.name.as_bytes()].into_iter().chain(arguments.iter().map(|it| it.as_bytes()));
        let all: Result<Vec<_>, _> =
            all.map(|it| CString::new(it).map(CString::into_raw)).collect();
        let mut start = Start {
            path,
            arguments: all.map_err(|_| Error::invalid("argument", "it may hold no NUL"))?,
            status: Ok(0),
        };
        // SAFETY: the thread is joined before `start` is used again. The caller vouches for the program.
        unsafe {
            let (mut thread, mut attributes) = mem::zeroed();
            libc::pthread_attr_init(&mut attributes);
            libc::pthread_attr_setstacksize(&mut attributes, STACK_BYTES);
            let body = mem::transmute::<Body, extern "C" fn(*mut c_void) -> *mut c_void>(call_main);
            if libc::pthread_create(&mut thread, &attributes, body, (&raw mut start).cast()) != 0 {
                return Err(Error::OutOfMemory {
                    bytes: STACK_BYTES as u128,
                    place: "the host".to_owned(),
                });
            }
            libc::pthread_join(thread, ptr::null_mut());
        }
        start.status
    }
}

struct Start {
    path: String,
    arguments: Vec<*mut c_char>,
    status: Result<i32>,
}

type Body = unsafe extern "C-unwind" fn(&mut Start) -> usize;

/// A thread's whole body. No frame above it catches, so an exception that the program does not catch
/// ends it where it was thrown.
unsafe extern "C-unwind" fn call_main(start: &mut Start) -> usize {
    type Main = unsafe extern "C-unwind" fn(c_int, *mut *mut c_char, *mut *mut c_char) -> c_int;
    unsafe extern "C" {
        static environ: *mut *mut c_char;
    }
    crashes::catch();
    let count = start.arguments.len() as c_int;
    start.arguments.push(ptr::null_mut());
    // SAFETY: the caller of `Program::run` vouches for the program, which is never unloaded.
    start.status = unsafe {
        match libloading::Library::new(&*start.path)
            .and_then(|it| Box::leak(Box::new(it)).get::<Main>("main").map(|it| *it))
        {
            Ok(main) => Ok(main(count, start.arguments.as_mut_ptr(), environ)),
            Err(cause) => Err(crate::emulator::unloadable(cause)),
        }
    };
    0
}
