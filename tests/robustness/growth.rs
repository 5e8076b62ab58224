//! A server plans for as long as it runs, so a plan that is dropped must leave nothing behind.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wavemma::{Device, ElementType, Plan, Problem, Shape, grouped, quantized};

use crate::common::{emulator, is_alone};

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const COUNT: usize = 100_000;

/// Makes so many plans, no two of one shape. The first half may fill caches of a fixed size.
fn assert_no_growth(plan: impl Fn(Problem)) {
    let peak = |indices: std::ops::Range<usize>| {
        let live_after = |index: usize| {
            // The sizes are equally long as text, and so as the keys of caches.
            let shape = Shape::new(100 + index % 50, 100 + index / 50 % 50, 100 + index / 2500);
            plan(Problem::new(shape, ElementType::F32));
            LIVE_BYTES.load(Relaxed)
        };
        indices.map(live_after).max().unwrap()
    };
    let [first, second] = [peak(0..COUNT / 2), peak(COUNT / 2..COUNT)];
    assert!(second < first + COUNT, "{first} bytes, then {second}");
}

#[test]
fn a_hundred_thousand_plans_leave_nothing_behind() {
    if !is_alone("growth::a_hundred_thousand_plans_leave_nothing_behind") {
        return;
    }
    let (cpu, int4) = (Device::open("cpu").unwrap(), "int4".parse().unwrap());
    assert_no_growth(|it| drop(Plan::new(&cpu, it).unwrap()));
    assert_no_growth(|it| drop(grouped::Plan::new(&cpu, grouped::Problem::new(it, 4)).unwrap()));
    assert_no_growth(|it| {
        drop(quantized::Plan::new(&cpu, quantized::Problem::new(it, int4)).unwrap())
    });
    let emulator = emulator("gfx1030");
    assert_no_growth(|it| drop(Plan::with_kernel(&emulator, it, "general_64x64").unwrap()));
}
