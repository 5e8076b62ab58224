//! One GPU thread as a coroutine.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use corosensei::stack::{DefaultStack, Stack, StackPointer};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::abi::{Enter, LaneState, Request, STACK_ENTRIES, Start};
use super::signal::{self, Trap};
use super::trace::Site;
use crate::error::{Error, Result};

/// Twice the most private memory that a GPU gives a thread. Only the pages in use are real.
pub(super) const STACK_BYTES: usize = 1 << 20;

/// Its top is some way below a page's end: were all the tops alike, they would share the cache's sets.
pub(super) struct LaneStack {
    pages: DefaultStack,
    unused_bytes: usize,
}

// SAFETY: it is the upper-aligned stack of `pages`, with its guard page, less a multiple of 64 bytes.
unsafe impl Stack for LaneStack {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.pages.base().get() - self.unused_bytes)
            .expect("it is in the mapping")
    }

    fn limit(&self) -> StackPointer {
        self.pages.limit()
    }
}

/// The stacks of one host thread's lanes. Mapping one costs more than running most lanes, so they
/// are kept from launch to launch. None may ever be freed, for the sake of [`LANES_BY_STACK`].
pub(super) struct Stacks(Vec<LaneStack>);

/// Where a kernel finds the running lane from the address of its own frame.
pub(super) static LANES_BY_STACK: [AtomicUsize; STACK_ENTRIES] = [const { AtomicUsize::new(0) }; _];

fn spare_stacks() -> MutexGuard<'static, Vec<LaneStack>> {
    static SPARE: Mutex<Vec<LaneStack>> = Mutex::new(Vec::new());
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stacks {
    pub(super) fn new(count: usize) -> Result<Self> {
        let mut spare = spare_stacks();
        let kept = spare.len().saturating_sub(count);
        let mut stacks = Self(spare.split_off(kept));
        drop(spare);
        for index in stacks.0.len()..count {
            let pages = DefaultStack::new(STACK_BYTES).map_err(|_| Error::OutOfMemory {
                bytes: (count * STACK_BYTES) as u128,
                place: "the host".to_owned(),
            })?;
            stacks.0.push(LaneStack { pages, unused_bytes: index * 7 % 64 * 64 });
        }
        Ok(stacks)
    }

    pub(super) fn reclaim(&mut self, lane: Lane) {
        let mut coroutine = ManuallyDrop::into_inner(lane.coroutine);
        // SAFETY: a lane that has not finished is abandoned: its frames are a kernel's, which owns
        // nothing, and our closure's, which holds plain data.
        unsafe { coroutine.force_reset() };
        self.0.push(coroutine.into_stack());
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        spare_stacks().append(&mut self.0);
    }
}

pub(super) unsafe extern "C" fn suspend(coroutine: *const c_void, request: *mut Request) {
    // SAFETY: the prelude passes back the yielder that `Lane::start` put in this lane's state.
    unsafe { &*coroutine.cast::<Yielder<(), *mut Request>>() }.suspend(request);
}

pub(super) struct Lane {
    /// Dropping it would unwind through the kernel, so it goes back by [`Stacks::reclaim`].
    coroutine: ManuallyDrop<Coroutine<(), *mut Request, (), LaneStack>>,
    /// Where it is stopped. It is on the lane's own stack, and valid until the lane resumes.
    waiting: Option<NonNull<Request>>,
    /// That request's, once it has been looked up.
    pub site: Option<Site>,
    pub stack: Range<usize>,
}

impl Lane {
    /// # Safety
    /// `start` must be sound to call with `state` and `enter`, for as long as the lane is advanced.
    pub(super) unsafe fn start(
        stacks: &mut Stacks,
        start: Start,
        enter: Enter,
        state: LaneState,
    ) -> Self {
        let stack = stacks.0.pop().expect("there is a stack for each lane");
        let body = move |yielder: &Yielder<(), *mut Request>, ()| {
            let mut state = LaneState { coroutine: std::ptr::from_ref(yielder).cast(), ..state };
            // SAFETY: the caller of `start` vouches for the kernel and its arguments.
            unsafe { start(&mut state, enter) }
        };
        let range = stack.base().get() - (STACK_BYTES - stack.unused_bytes)..stack.base().get();
        let coroutine = ManuallyDrop::new(Coroutine::with_stack(stack, body));
        Self { coroutine, waiting: None, site: None, stack: range }
    }

    /// Runs to the next request, or to the kernel's end, or until the processor objects.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Result<Option<&Request>, Box<Trap>> {
        signal::watch(Some((self.coroutine.trap_handler(), self.stack.end)));
        let stop = self.coroutine.resume(());
        signal::watch(None);
        self.site = None;
        match stop {
            CoroutineResult::Yield(request) => self.waiting = NonNull::new(request),
            CoroutineResult::Return(()) => {
                self.waiting = None;
                signal::take_trap().map_or(Ok(()), |trap| Err(Box::new(trap)))?;
            }
        }
        Ok(self.request())
    }

    /// The request that the lane is stopped at; `None` before it starts and once it has left.
    pub(super) fn request(&self) -> Option<&Request> {
        // SAFETY: the lane cannot resume, and so leave the frame, while `self` is borrowed.
        self.waiting.map(|request| unsafe { request.as_ref() })
    }

    pub(super) fn answer(&mut self, value: u64) {
        if let Some(mut request) = self.waiting {
            // SAFETY: as in `request`, and the borrow of `self` is exclusive.
            unsafe { request.as_mut() }.value = value;
        }
    }
}
