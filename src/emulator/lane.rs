//! One GPU thread as a coroutine.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::abi::{Enter, LaneState, Request};
use crate::error::{Error, Result};

/// Twice the most private memory that a GPU gives a thread. Only the pages in use are real.
const STACK_BYTES: usize = 1 << 20;

thread_local! {
    /// Mapping a stack costs more than running most lanes.
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

pub(super) unsafe extern "C" fn suspend(coroutine: *const c_void, request: *mut Request) {
    // SAFETY: the prelude passes back the yielder that `Lane::start` put in this lane's state.
    unsafe { &*coroutine.cast::<Yielder<(), *mut Request>>() }.suspend(request);
}

pub(super) struct Lane {
    coroutine: ManuallyDrop<Coroutine<(), *mut Request, (), DefaultStack>>,
    /// Where it is stopped. It is on the lane's own stack, and valid until the lane resumes.
    waiting: Option<NonNull<Request>>,
}

impl Lane {
    /// # Safety
    /// `enter` must be sound to call with `arguments`, for as long as the lane is advanced.
    pub(super) unsafe fn start(
        enter: Enter,
        state: LaneState,
        arguments: *const *const c_void,
    ) -> Result<Self> {
        let stack = match SPARE_STACKS.with_borrow_mut(Vec::pop) {
            Some(stack) => stack,
            None => DefaultStack::new(STACK_BYTES).map_err(|_| Error::OutOfMemory {
                bytes: STACK_BYTES as u128,
                place: "the host".to_owned(),
            })?,
        };
        let body = move |yielder: &Yielder<(), *mut Request>, ()| {
            let state = LaneState { coroutine: std::ptr::from_ref(yielder).cast(), ..state };
            // SAFETY: the caller of `start` vouches for the kernel and its arguments.
            unsafe { enter(&state, arguments) }
        };
        Ok(Self { coroutine: ManuallyDrop::new(Coroutine::with_stack(stack, body)), waiting: None })
    }

    /// Runs to the next request, or to the kernel's end.
    pub(super) fn advance(&mut self) {
        if !self.coroutine.done() {
            self.waiting = match self.coroutine.resume(()) {
                CoroutineResult::Yield(request) => NonNull::new(request),
                CoroutineResult::Return(()) => None,
            };
        }
    }

    /// The request that the lane is stopped at; `None` once it has left the kernel.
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

impl Drop for Lane {
    fn drop(&mut self) {
        // SAFETY: the field is not used again. A lane that has not finished is abandoned: its
        // frames are a kernel's, which owns nothing, and our closure's, which holds plain data.
        let stack = unsafe {
            let mut coroutine = ManuallyDrop::take(&mut self.coroutine);
            coroutine.force_reset();
            coroutine.into_stack()
        };
        SPARE_STACKS.with_borrow_mut(|spare| spare.push(stack));
    }
}
