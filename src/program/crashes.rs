//! Signals that a program's host code raises.

use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use super::host_lines::Calls;
use super::runtime::runtime;
use crate::emulator::interrupted_at;
use crate::error::Error;

/// Line tables are read on it.
const STACK_BYTES: usize = 8 << 20;
const PATIENCE_SECONDS: u32 = 10;

const SIGNALS: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "a segmentation fault"),
    (libc::SIGBUS, "a bus error"),
    (libc::SIGFPE, "an integer division by zero"),
    (libc::SIGILL, "an illegal instruction"),
    (libc::SIGTRAP, "a trap"),
    (libc::SIGABRT, "a call of abort, a failed assertion or an uncaught exception"),
];

type Handler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// From now on, and on this thread after an overflow of its stack too.
pub(super) fn catch() {
    // The first trace loads a library, which a handler must not.
    Calls::here(None);
    let stack = Vec::<u8>::with_capacity(STACK_BYTES).leak();
    let stack =
        libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: STACK_BYTES };
    // SAFETY: the stack is never freed, and the handler has the type that the flags say.
    unsafe {
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) =
            (handle as Handler as usize, libc::SA_SIGINFO | libc::SA_ONSTACK);
        for (signal, _) in SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
    }
}

extern "C" fn give_up(_: c_int) {
    let text = "error: the program's host code crashed, and has damaged its heap\n";
    // SAFETY: both may be called in a handler.
    unsafe {
        libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
        libc::_exit(128 + libc::SIGABRT);
    }
}

/// It allocates, which a handler may not. The signal came from the program's own instruction, so that
/// goes wrong only if the allocator itself has crashed, and then the alarm ends it.
unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes both structs, live.
    let (address, instruction) = unsafe { ((*info).si_addr() as usize, interrupted_at(context)) };
    if signal == libc::SIGABRT {
        // SAFETY: the handler only writes and exits.
        unsafe {
            libc::signal(libc::SIGALRM, give_up as extern "C" fn(c_int) as usize);
            libc::alarm(PATIENCE_SECONDS);
        }
    }
    let (runtime, calls) = (runtime(), Calls::here(instruction));
    if signal == libc::SIGSEGV && runtime.allow_host_access(address, &calls) {
        return;
    }
    let what = SIGNALS.iter().find(|it| it.0 == signal).map_or("a signal", |it| it.1);
    let place =
        if signal == libc::SIGSEGV { format!(" at address {address:#x}") } else { String::new() };
    let fault = format!(
        "the program crashed with {what}{place}. It was in its own host code, and in no kernel"
    );
    runtime.end(
        &Error::HostFault { line: runtime.lines.line(&calls).to_string(), fault },
        Some(signal),
    );
}
