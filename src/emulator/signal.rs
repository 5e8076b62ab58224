//! Turning a signal that a lane raises into the lane's end, so that the caller lives.
//!
//! A signal from anywhere else goes to whichever handler was there before.

use std::cell::Cell;

use corosensei::trap::CoroutineTrapHandler;

use super::trace::Trace;

/// A signal, and where it was raised.
#[derive(Clone, Copy)]
pub(super) struct Trap {
    pub signal: i32,
    /// What could not be accessed.
    pub address: usize,
    pub trace: Trace,
}

/// The running lane's coroutine, and the top of its stack.
type Watched = Option<(CoroutineTrapHandler<()>, usize)>;

thread_local! {
    static WATCHED: Cell<Watched> = const { Cell::new(None) };
    static TRAP: Cell<Option<Trap>> = const { Cell::new(None) };
}

#[inline]
pub(super) fn watch(lane: Watched) {
    WATCHED.set(lane);
}

pub(super) fn take_trap() -> Option<Trap> {
    TRAP.take()
}

pub(super) use handler::install;

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod handler {
    pub(in super::super) fn install() {}
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod handler {
    use std::ffi::{c_int, c_void};
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use corosensei::trap::TrapHandlerRegs;

    use super::{TRAP, Trace, Trap, WATCHED};

    const SIGNALS: [c_int; 5] =
        [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP];

    static PREVIOUS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

    type Handler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

    pub(in super::super) fn install() {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the type that the flags say.
        // It runs on the alternate stack that Rust gives each thread, as it must after an overflow.
        let replace = |signal| unsafe {
            let [mut ours, mut previous]: [libc::sigaction; 2] = mem::zeroed();
            ours.sa_sigaction = handle as Handler as usize;
            ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(signal, &ours, &mut previous);
            previous
        };
        PREVIOUS.get_or_init(|| SIGNALS.map(replace));
    }

    /// The instruction, the stack pointer and the frame pointer.
    fn position(machine: &libc::mcontext_t) -> [usize; 3] {
        #[cfg(target_arch = "x86_64")]
        return [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP]
            .map(|it| machine.gregs[it as usize] as usize);
        #[cfg(target_arch = "aarch64")]
        return [machine.pc, machine.sp, machine.regs[29]].map(|it| it as usize);
    }

    #[cfg(target_arch = "x86_64")]
    fn redirect(machine: &mut libc::mcontext_t, to: TrapHandlerRegs) {
        let names = [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP, libc::REG_RDI, libc::REG_RSI];
        for (name, value) in names.into_iter().zip([to.rip, to.rsp, to.rbp, to.rdi, to.rsi]) {
            machine.gregs[name as usize] = value as i64;
        }
    }

    #[cfg(target_arch = "aarch64")]
    fn redirect(machine: &mut libc::mcontext_t, to: TrapHandlerRegs) {
        (machine.pc, machine.sp) = (to.pc, to.sp);
        for (number, value) in [(0, to.x0), (1, to.x1), (29, to.x29), (30, to.lr)] {
            machine.regs[number] = value;
        }
    }

    unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        // SAFETY: the system passes both structs, live. A lane's stack is mapped from its top down
        // to `STACK_BYTES` less a page, and its frames may be abandoned, as in `Stacks::reclaim`.
        unsafe {
            let machine = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext;
            let [instruction, stack, frame] = position(machine);
            let Some((lane, top)) = WATCHED.get().filter(|it| it.0.stack_ptr_in_bounds(stack))
            else {
                return pass_on(signal, info, context);
            };
            let mapped = top - (super::super::lane::STACK_BYTES - 4096)..top;
            let trace = Trace::walk(Some(instruction), frame, mapped);
            TRAP.set(Some(Trap { signal, address: (*info).si_addr() as usize, trace }));
            redirect(machine, lane.setup_trap_handler(|| ()));
        }
    }

    unsafe fn pass_on(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let index = SIGNALS.iter().position(|it| *it == signal).unwrap_or_default();
        // Until `install` has finished, the instruction is simply tried again.
        let Some(previous) = PREVIOUS.get().map(|all| &all[index]) else { return };
        // SAFETY: the earlier handler has the type that its flags say.
        unsafe {
            match previous.sa_sigaction {
                libc::SIG_DFL | libc::SIG_IGN => {
                    libc::sigaction(signal, previous, ptr::null_mut());
                    libc::raise(signal);
                }
                handler if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                    mem::transmute::<usize, Handler>(handler)(signal, info, context);
                }
                handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
            }
        }
    }
}
