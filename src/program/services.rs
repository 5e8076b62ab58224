//! What a program's host code asks of the emulator. `device/prelude/host/services.hpp` declares the
//! same structs.
//!
//! The program vouches for each pointer that it passes, as it would to a vendor's runtime.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::slice;

use super::cards::Card;
use super::heap::{Allocation, Kind};
use super::host_lines::Calls;
use super::runtime::{Status, locked, runtime, synchronize};
use crate::emulator::{Grid, Listing};
use crate::error::{Error, Result};
use crate::hipsparselt::{self, Emulation};
use crate::runtime::{Device, Launch};
use crate::toolchain::library::c_text;
use crate::toolchain::{Unit, demangled};

unsafe extern "C" fn add_unit(start: *const u8) -> usize {
    // SAFETY: the host's pass carries a whole unit, which starts with its size.
    let bytes = unsafe { slice::from_raw_parts(start, Unit::size(&*start.cast())) };
    runtime().lines.add_library(start as usize);
    let unit = runtime().or_end(Unit::from_bytes(bytes));
    // The program takes zero for no handle.
    locked(&runtime().symbols).add_source(unit) + 1
}

unsafe extern "C" fn add_symbol(unit: usize, handle: usize, name: *const c_char, bytes: usize) {
    // SAFETY: clang passes a C string.
    let name = unsafe { c_text(name) }.unwrap_or_default();
    locked(&runtime().symbols).add(unit - 1, handle, name, bytes);
}

unsafe extern "C" fn add_managed(
    unit: usize,
    pointer: &mut usize,
    value: *const u8,
    name: *const c_char,
    bytes: usize,
) {
    *pointer = allocate(bytes, Kind::Managed);
    // SAFETY: clang passes the variable's first value, and a C string.
    let name = unsafe {
        value.copy_to(*pointer as *mut u8, bytes);
        c_text(name).unwrap_or_default()
    };
    locked(&runtime().symbols).add_managed(unit - 1, name, *pointer);
}

extern "C" fn allocate(bytes: usize, kind: Kind) -> usize {
    let (runtime, mut heap) = (runtime(), locked(&runtime().heap));
    let fits = bytes <= runtime.card.memory_bytes - heap.device_bytes;
    fits.then(|| heap.allocate(bytes, kind, runtime.guards())).flatten().unwrap_or(0)
}

extern "C" fn release(start: usize) -> Status {
    synchronize();
    let (runtime, _device, mut heap) =
        (runtime(), locked(&runtime().device), locked(&runtime().heap));
    if start == 0 || heap.free(start) {
        return Status::Success;
    }
    let place =
        heap.near(start).map_or("a pointer that the runtime did not allocate".to_owned(), |it| {
            it.describe(start, &runtime.lines)
        });
    drop(heap);
    runtime.refuse(
        "free",
        format!("it frees {place}. Free each buffer once, by the pointer to its start"),
    )
}

extern "C" fn lend(start: usize, bytes: usize) -> Status {
    let (_device, mut heap) = (locked(&runtime().device), locked(&runtime().heap));
    if heap.lend(start, bytes) { Status::Success } else { Status::InvalidValue }
}

unsafe extern "C" fn copy(to: *mut u8, from: *const u8, bytes: usize, direction: c_int) -> Status {
    const DEFAULT: c_int = 4;
    match direction {
        0..=DEFAULT if bytes == 0 => Status::Success,
        0..=DEFAULT => {
            let sides = [
                ("copies", from as usize, direction & 2 != 0),
                ("copies", to as usize, direction & 1 != 0),
            ];
            // SAFETY: the runtime's own memory has been checked, and the program vouches for the host's.
            runtime().with_ranges(&sides, bytes, || unsafe { to.copy_from(from, bytes) })
        }
        _ => Status::InvalidMemcpyDirection,
    }
}

extern "C" fn fill(to: usize, value: u32, width: usize, count: usize) -> Status {
    let bytes = width.saturating_mul(count);
    let work = || {
        // SAFETY: it has been checked to lie in one of the runtime's allocations.
        let all = unsafe { slice::from_raw_parts_mut(to as *mut u8, bytes) };
        match width {
            1 => all.fill(value as u8),
            _ => all
                .chunks_exact_mut(width)
                .for_each(|it| it.copy_from_slice(&value.to_le_bytes()[..width])),
        }
    };
    if bytes == 0 {
        Status::Success
    } else {
        runtime().with_ranges(&[("fills", to, true)], bytes, work)
    }
}

unsafe extern "C" fn launch(
    handle: usize,
    &blocks: &[u32; 3],
    &threads: &[u32; 3],
    arguments: *const *const c_void,
    shared_bytes: usize,
    is_cooperative: bool,
) -> Status {
    let runtime = runtime();
    let Some((function, most_shared)) = runtime.kernel(handle) else {
        return Status::InvalidDeviceFunction;
    };
    let (name, target) = (&function.name, runtime.target);
    if shared_bytes > most_shared {
        let (own, most) = (function.static_shared_bytes(), target.shared_bytes() as usize);
        let rule = match own + shared_bytes > most {
            true => format!("{target} gives a block at most {most} bytes of shared memory (LDS)"),
            false => "it needs leave for more: cudaFuncSetAttribute, with cudaFuncAttributeMaxDynamicSharedMemorySize".to_owned(),
        };
        return runtime.refuse("launch", format!("kernel `{name}` declares {own} bytes of shared memory and may be given {most_shared} more, but the launch adds {shared_bytes}; {rule}"));
    }
    let is_empty = || Error::invalid("launch", "a grid has at least one block");
    if let Err(error) = Launch::new(blocks, threads)
        .in_threads(target)
        .and_then(|_| if blocks.contains(&0) { Err(is_empty()) } else { Ok(()) })
    {
        // The program is told, as it is on a GPU, and may have meant it.
        tracing::warn!(
            "{}: warning: kernel `{name}` did not run: {error}",
            runtime.lines.line(&Calls::here(None))
        );
        return Status::InvalidConfiguration;
    }
    let mut device = locked(&runtime.device);
    let buffers = locked(&runtime.heap).buffers();
    let namer = |address| runtime.describe(address);
    let grid = Grid {
        blocks,
        threads,
        shared_bytes,
        arguments,
        buffers: &buffers,
        namer: Some(&namer),
        is_cooperative,
        profiles: runtime.profiles,
    };
    locked(&runtime.heap).set_device_open(true);
    // SAFETY: the program vouches for its kernel and its arguments.
    let outcome = unsafe { device.run(&grid, &function) };
    locked(&runtime.heap).set_device_open(!runtime.guards());
    drop(device);
    match outcome {
        Ok(outcome) => runtime.note(outcome),
        Err(error) => {
            let reason = match error {
                Error::Fault { line, fault, .. } => format!("at {line}, {fault}"),
                Error::Invalid { rule, .. } => rule,
                error => runtime.end(&error, None),
            };
            runtime.refuse("launch", format!("kernel `{name}` cannot be launched: {reason}"));
            return Status::InvalidConfiguration;
        }
    }
    Status::Success
}

#[repr(C)]
struct Found {
    kind: Kind,
    start: usize,
    bytes: usize,
}

unsafe extern "C" fn find(address: usize, found: *mut Found) {
    let of =
        |it: &Allocation| Found { kind: it.kind, start: it.region.start, bytes: it.region.bytes };
    let known = locked(&runtime().heap)
        .near(address)
        .filter(|it| !it.is_freed() && it.region.holds(address, 1))
        .map(of);
    // SAFETY: the header passes room for one.
    unsafe { found.write(known.unwrap_or(Found { kind: Kind::None, start: 0, bytes: 0 })) };
}

unsafe extern "C" fn find_symbol(handle: usize, found: *mut Found) -> Status {
    let variable = locked(&runtime().symbols)
        .variable(handle)
        .map(|it| it.map(|(name, start, bytes)| (demangled(name), start, bytes)));
    let Some((name, start, bytes)) = runtime().or_end(variable) else {
        return Status::InvalidSymbol;
    };
    locked(&runtime().heap).add_variable(name, start, bytes);
    // SAFETY: the header passes room for one.
    unsafe { found.write(Found { kind: Kind::Device, start, bytes }) };
    Status::Success
}

#[repr(C)]
struct Limits {
    static_shared_bytes: usize,
    most_dynamic_shared_bytes: usize,
    most_threads: u32,
}

extern "C" fn find_kernel(handle: usize, limits: &mut Limits) -> Status {
    let Some((it, most_dynamic_shared_bytes)) = runtime().kernel(handle) else {
        return Status::InvalidDeviceFunction;
    };
    *limits = Limits {
        static_shared_bytes: it.static_shared_bytes(),
        most_dynamic_shared_bytes,
        most_threads: it.most_threads as u32,
    };
    Status::Success
}

extern "C" fn allow_shared(handle: usize, bytes: usize) -> Status {
    let runtime = runtime();
    let allowed =
        locked(&runtime.symbols).kernel(handle, runtime.options).map(|kernel| match kernel {
            None => Status::InvalidDeviceFunction,
            Some(it)
                if bytes.saturating_add(it.function.static_shared_bytes())
                    > runtime.target.shared_bytes() as usize =>
            {
                Status::InvalidValue
            }
            Some(it) => {
                it.allowed_shared_bytes = Some(bytes);
                Status::Success
            }
        });
    runtime.or_end(allowed)
}

unsafe extern "C" fn describe(card: *mut Card) {
    let mut own = runtime().card;
    own.used_bytes = locked(&runtime().heap).device_bytes;
    // SAFETY: the header passes room for one.
    unsafe { card.write(own) };
}

extern "C" fn milliseconds() -> f64 {
    runtime().start.elapsed().as_secs_f64() * 1e3
}

/// Does a library's work on the program's memory. What it refuses is a fault of the calling line.
fn with_memory(work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    let (runtime, device) = (runtime(), locked(&runtime().device));
    let buffers = locked(&runtime.heap).buffers();
    let listings =
        Vec::from_iter(buffers.iter().map(|it| Listing::new(it.region.start, it.region.bytes)));
    locked(&runtime.heap).set_device_open(true);
    let outcome = work();
    locked(&runtime.heap).set_device_open(!runtime.guards());
    drop((listings, device));
    outcome
        .inspect_err(|error| _ = runtime.refuse("library", format!("hipSPARSELt refuses {error}")))
}

unsafe extern "C" fn find_in_hipsparselt(name: *const c_char) -> *const () {
    let runtime = runtime();
    let device = runtime.or_end(Device::emulator(runtime.target, runtime.options));
    hipsparselt::emulate(Emulation { device, with_memory });
    // SAFETY: the header passes a C string.
    hipsparselt::function_named(unsafe { CStr::from_ptr(name) }.to_bytes())
}

#[repr(C)]
pub(super) struct Services([*const (); 17]);

// SAFETY: they are functions.
unsafe impl Sync for Services {}

macro_rules! services {
    ($($name:ident)*) => { Services([$($name as *const ()),*]) };
}

/// In the order of the header's struct.
pub(super) static SERVICES: Services = services!(
    add_unit add_symbol add_managed allocate release lend copy fill launch synchronize find find_symbol
    find_kernel allow_shared describe milliseconds find_in_hipsparselt
);
