//! Turning a signal that a lane raises into the lane's end, so that the caller lives.
//!
//! The handler is there only while kernels run, and passes on a signal from anywhere else.

use std::cell::Cell;

use corosensei::trap::CoroutineTrapHandler;

use super::abi::Region;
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
    /// The code of the kernel that this thread runs.
    static IMAGE: Cell<Region> = const { Cell::new(Region { start: 0, bytes: 0, writable: false }) };
    static TRAP: Cell<Option<Trap>> = const { Cell::new(None) };
}

#[inline]
pub(super) fn watch(lane: Watched) {
    WATCHED.set(lane);
}

pub(super) fn take_trap() -> Option<Trap> {
    TRAP.take()
}

pub(crate) use handler::interrupted_at;
pub(super) use handler::{Catching, interrupt_lanes};

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod handler {
    pub(in super::super) struct Catching;

    impl Catching {
        pub(in super::super) fn start(image: super::Region) -> Self {
            super::IMAGE.set(image);
            Self
        }
    }

    pub(in super::super) fn interrupt_lanes() -> bool {
        false
    }

    pub(crate) unsafe fn interrupted_at(_: *mut std::ffi::c_void) -> Option<usize> {
        None
    }
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod handler {
    use std::ffi::{c_int, c_void};
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicI32, AtomicUsize};
    use std::sync::{Mutex, PoisonError};
    use std::{mem, ptr};

    use corosensei::trap::TrapHandlerRegs;

    use super::{IMAGE, Region, TRAP, Trace, Trap, WATCHED};

    const SIGNALS: [c_int; 5] =
        [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP];

    const STACK_BYTES: usize = 64 << 10;

    /// The threads that are catching, and what the process had for each signal before the first.
    static CATCHERS: Mutex<(Vec<libc::pthread_t>, Vec<libc::sigaction>)> =
        Mutex::new((Vec::new(), Vec::new()));
    /// The handlers and flags of those, which a handler can read without a lock.
    static PREVIOUS: [(AtomicUsize, AtomicI32); SIGNALS.len()] =
        [const { (AtomicUsize::new(0), AtomicI32::new(0)) }; SIGNALS.len()];

    type Handler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

    /// While it lives, this thread's lanes end at a signal.
    pub(in super::super) struct Catching {
        /// After an overflow the handler needs a stack of its own, which a thread may not have.
        _stack: Vec<u8>,
        threads_stack: libc::stack_t,
    }

    fn action_of(signal: c_int) -> libc::sigaction {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads.
        unsafe {
            let mut action = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            action
        }
    }

    impl Catching {
        pub(in super::super) fn start(image: Region) -> Self {
            IMAGE.set(image);
            let (threads, previous) = &mut *CATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
            let mut stack = Vec::<u8>::with_capacity(STACK_BYTES);
            let own = libc::stack_t {
                ss_sp: stack.as_mut_ptr().cast(),
                ss_flags: 0,
                ss_size: STACK_BYTES,
            };
            let mut threads_stack = own;
            // SAFETY: the handler has the type that the flags say, and the stack lives until it is
            // taken away again.
            unsafe {
                if threads.is_empty() {
                    *previous = SIGNALS.map(action_of).into();
                    let mut ours: libc::sigaction = mem::zeroed();
                    ours.sa_sigaction = handle as Handler as usize;
                    ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
                    for ((signal, action), known) in
                        SIGNALS.into_iter().zip(&*previous).zip(&PREVIOUS)
                    {
                        known.0.store(action.sa_sigaction, SeqCst);
                        known.1.store(action.sa_flags, SeqCst);
                        libc::sigaction(signal, &ours, ptr::null_mut());
                    }
                }
                libc::sigaltstack(&own, &mut threads_stack);
                threads.push(libc::pthread_self());
            }
            Self { _stack: stack, threads_stack }
        }
    }

    impl Drop for Catching {
        fn drop(&mut self) {
            let (threads, previous) = &mut *CATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: the calls put back what the system gave.
            unsafe {
                threads.retain(|thread| *thread != libc::pthread_self());
                libc::sigaltstack(&self.threads_stack, ptr::null_mut());
                for (signal, action) in
                    SIGNALS.into_iter().zip(&*previous).filter(|_| threads.is_empty())
                {
                    // A handler that the host has set meanwhile stays.
                    if action_of(signal).sa_sigaction == handle as Handler as usize {
                        libc::sigaction(signal, action, ptr::null_mut());
                    }
                }
            }
        }
    }

    /// Ends each running lane that is in its kernel's own code. Gives whether any thread is catching.
    pub(in super::super) fn interrupt_lanes() -> bool {
        let (threads, _) = &*CATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
        for thread in threads {
            // SAFETY: a thread is listed only while it lives, and has our handler.
            unsafe { libc::pthread_kill(*thread, libc::SIGTRAP) };
        }
        !threads.is_empty()
    }

    /// The instruction that a signal came at.
    ///
    /// # Safety
    /// `context` is what the system gave a handler.
    pub(crate) unsafe fn interrupted_at(context: *mut c_void) -> Option<usize> {
        // SAFETY: passed on from the caller.
        Some(position(unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext })[0])
    }

    /// The instruction, the stack pointer and the frame pointer.
    fn position(machine: &libc::mcontext_t) -> [usize; 3] {
        #[cfg(target_arch = "x86_64")]
        return [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP]
            .map(|it| machine.gregs[it as usize] as usize);
        #[cfg(target_arch = "aarch64")]
        return [machine.pc, machine.sp, machine.regs[29]].map(|it| it as usize);
    }

    /// Where a function that has just been entered may hold its return address.
    ///
    /// # Safety
    /// The stack's top two words are readable.
    unsafe fn returns_to(machine: &libc::mcontext_t) -> [usize; 2] {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: passed on from the caller.
        return unsafe { *(position(machine)[1] as *const [usize; 2]) };
        #[cfg(target_arch = "aarch64")]
        return [machine.regs[30] as usize; 2];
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
        // SAFETY: the system passes both structs, live. A lane's stack has `STACK_BYTES` below the
        // end of its top page, and its frames may be abandoned, as in `Stacks::reclaim`.
        unsafe {
            let machine = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext;
            let [instruction, stack, frame] = position(machine);
            let watched = WATCHED.get().filter(|it| it.0.stack_ptr_in_bounds(stack));
            let is_ours = signal == libc::SIGTRAP
                && (*info).si_code == libc::SI_TKILL
                && IMAGE.get().bytes > 0;
            // Elsewhere it may hold a lock.
            if is_ours && !(watched.is_some() && IMAGE.get().holds(instruction, 1)) {
                return;
            }
            let Some((lane, top)) = watched else { return pass_on(signal, info, context) };
            let mapped = top.next_multiple_of(4096) - super::super::lane::STACK_BYTES..top;
            // A hook that has no frame, or none yet, is known only by the address that it returns to.
            let is_call = |word: &usize| IMAGE.get().holds(*word, 1);
            let has_room = is_ours && mapped.contains(&(stack + 16));
            let caller = has_room.then(|| returns_to(machine).into_iter().find(is_call)).flatten();
            let trace = Trace::walk(
                [instruction].into_iter().chain(caller.map(|it| it - 1)),
                frame,
                mapped,
            );
            TRAP.set(Some(Trap { signal, address: (*info).si_addr() as usize, trace }));
            redirect(machine, lane.setup_trap_handler(|| ()));
        }
    }

    unsafe fn pass_on(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let index = SIGNALS.iter().position(|it| *it == signal).unwrap_or_default();
        // SAFETY: the earlier handler has the type that its flags say.
        unsafe {
            match PREVIOUS[index].0.load(SeqCst) {
                action @ (libc::SIG_DFL | libc::SIG_IGN) => {
                    libc::signal(signal, action);
                    libc::raise(signal);
                }
                handler if PREVIOUS[index].1.load(SeqCst) & libc::SA_SIGINFO != 0 => {
                    mem::transmute::<usize, Handler>(handler)(signal, info, context);
                }
                handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
            }
        }
    }
}
