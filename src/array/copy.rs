//! Copying an array into other strides, and perhaps another type.

use arrayvec::ArrayVec;

use super::strided::{Axis, MOST_AXES, Strided};
use crate::engine::shared_kernel;
use crate::error::Result;
use crate::ops::gemm::problem::View;
use crate::runtime::{Argument, Launch, Stream};
use crate::toolchain::kernel_source;

/// An axis of both sides, as `copy.hip` has it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Walk {
    size: u64,
    /// In bytes.
    strides: [i64; 2],
}

/// The fewest axes that reach each element of `to` once, the finest first.
fn walks(from: &Strided, to: &Strided) -> ArrayVec<Walk, MOST_AXES> {
    let both = from.axes.iter().zip(&to.axes).filter(|(_, to)| !to.repeats());
    let mut both = ArrayVec::<_, MOST_AXES>::from_iter(both);
    both.sort_unstable_by_key(|(_, to)| to.stride.unsigned_abs());
    let mut merged = ArrayVec::<(Axis, Axis), MOST_AXES>::new();
    for (&from, &to) in both {
        match merged
            .last_mut()
            .and_then(|last| Some((from.merged(last.0).zip(to.merged(last.1))?, last)))
        {
            Some((one, last)) => *last = one,
            None => merged.push((from, to)),
        }
    }
    let walk = |(from, to): (Axis, Axis)| Walk {
        size: to.size as u64,
        strides: [from.stride as i64, to.stride as i64],
    };
    merged.into_iter().map(walk).collect()
}

/// Queues copying matrices that lie as `from` says to where `to` says. Each has its address.
///
/// # Safety
/// As for [`copy`], with one type of whole bytes.
pub(crate) unsafe fn copy_matrices(
    stream: &Stream,
    from: (View, u64),
    to: (View, u64),
) -> Result<()> {
    let [from, to] = [from, to].map(|(view, address)| {
        let ([down, across], size) = (view.steps(), view.element.bits() / 8);
        let axes = [(view.batches, view.batch_stride), (view.rows, down), (view.cols, across)];
        let axes = axes.into_iter().map(|(count, step)| Axis::new(count, (step * size) as isize));
        Strided { axes: axes.collect(), ..Strided::new(address, view.element.into()) }
    });
    // SAFETY: passed on from the caller.
    unsafe { copy(stream, &from, &to) }
}

/// Queues the copy. Along an axis on which `to` repeats, `from` does too.
///
/// # Safety
/// Both have one shape and lie apart, where the stream's work can reach them, and `to` may be written.
/// Their types are the same, or are both element types.
pub(super) unsafe fn copy(stream: &Stream, from: &Strided, to: &Strided) -> Result<()> {
    if to.is_empty() {
        return Ok(());
    }
    let (walks, addresses) = (walks(from, to), [from.address, to.address]);
    let types =
        from.dtype.element_type().zip(to.dtype.element_type()).filter(|(from, to)| from != to);
    let [from_bytes, to_bytes] = [from, to].map(|it| it.dtype.bytes());
    if stream.device().is_gpu() {
        const THREADS: u64 = 256;
        const MOST_BLOCKS: u64 = 1 << 16;
        let bits = format!(
            "unsigned {}",
            ["char", "short", "int", "long long"][to_bytes.ilog2() as usize]
        );
        let [from, to] =
            types.map_or([bits.clone(), bits], |(from, to)| [from.cpp_name(), to.cpp_name()]);
        let source =
            kernel_source!("array/copy.hip").define("FROM_TYPE", from).define("TO_TYPE", to);
        let kernel = shared_kernel(stream.device(), source, "copy")?;
        let mut all: [Walk; MOST_AXES] = bytemuck::Zeroable::zeroed();
        all[..walks.len()].copy_from_slice(&walks);
        let count: u64 = walks.iter().map(|walk| walk.size).product();
        let launch = Launch::new(count.div_ceil(THREADS).min(MOST_BLOCKS) as u32, THREADS as u32);
        let [from, to] = addresses.map(Argument::from);
        let arguments = [from, to, count.into(), Argument::bytes(bytemuck::bytes_of(&all))];
        // SAFETY: these are the kernel's parameters, and it touches only the elements.
        return unsafe { kernel.launch(stream, launch, &arguments) };
    }
    // SAFETY: each gets the addresses of an element of either side, which need not be aligned.
    unsafe {
        match (types, to_bytes) {
            (None, 1) => each(&walks, addresses, &|at| move_bytes::<1>(at)),
            (None, 2) => each(&walks, addresses, &|at| move_bytes::<2>(at)),
            (None, 4) => each(&walks, addresses, &|at| move_bytes::<4>(at)),
            (None, _) => each(&walks, addresses, &|at| move_bytes::<8>(at)),
            (Some((from_type, to_type)), _) => each(&walks, addresses, &|[from, to]| {
                let mut code = [0; 8];
                (from as *const u8).copy_to_nonoverlapping(code.as_mut_ptr(), from_bytes);
                let value = from_type.decode(u64::from_le_bytes(code) & from_type.mask());
                let code = to_type.encode(value).to_le_bytes();
                code.as_ptr().copy_to_nonoverlapping(to as *mut u8, to_bytes);
            }),
        }
    }
    Ok(())
}

/// # Safety
/// These are the addresses of so many bytes on the host.
unsafe fn move_bytes<const BYTES: usize>([from, to]: [u64; 2]) {
    // SAFETY: passed on from the caller.
    unsafe { *(to as *mut [u8; BYTES]) = *(from as *const [u8; BYTES]) };
}

fn each(walks: &[Walk], addresses: [u64; 2], visit: &impl Fn([u64; 2])) {
    let Some((outer, inner)) = walks.split_last() else { return visit(addresses) };
    for index in 0..outer.size as i64 {
        let at =
            [0, 1].map(|side| addresses[side].wrapping_add_signed(index * outer.strides[side]));
        if inner.is_empty() { visit(at) } else { each(inner, at, visit) }
    }
}
