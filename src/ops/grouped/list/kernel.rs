//! The host's side of `grouped/list.hip`.

use std::sync::Arc;

use crate::catalogue::Shape;
use crate::engine::shared_kernel;
use crate::error::{Error, Result};
use crate::ops::gemm::families::kernels::arguments::{
    Addresses, Arguments, check_features, with_macros,
};
use crate::ops::gemm::families::kernels::cost::Card;
use crate::ops::gemm::families::tiled::{self, Gathering, Tiled};
use crate::ops::gemm::problem::{Canonical, Operands, View};
use crate::ops::grouped::families::tiled::{MOST_BLOCKS, main_loops};
use crate::runtime::{Argument, Buffer, Device, Kernel, Launch, Stream};
use crate::toolchain::kernel_source;

/// Their addresses are the kernel's arguments, of which there may be 4 KiB.
const PRODUCTS_A_LAUNCH: usize = 150;

/// The kernel's `entry`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    strides: [u64; 3],
    sizes: [u32; 3],
    first_tile: u32,
}

#[derive(Debug)]
pub(super) struct Compiled {
    kernel: Arc<Kernel>,
    /// What all the problems share.
    common: Canonical,
    entries: Buffer,
    launches: Vec<Launch>,
}

/// A problem whose kernel runs them all: as large and as poorly aligned as any.
fn common(problems: &[Canonical]) -> Canonical {
    let mut common = problems[0];
    let joined = |view: &mut View, of: fn(&Canonical) -> View| {
        let all = || problems.iter().map(of).filter(|it| it.span() > 0);
        let bytes = |it: View| (it.line_length() * it.element.bits() / 8) | it.alignment();
        view.start_alignment =
            1 << all().map(bytes).fold(View::ALIGNED, |bits, it| bits | it).trailing_zeros();
        view.stride = all().map(|it| it.stride).fold(1, usize::max).next_multiple_of(View::ALIGNED);
        [view.rows, view.cols] = [|it: View| it.rows, |it: View| it.cols]
            .map(|size| all().map(size).fold(1, usize::max).next_multiple_of(View::ALIGNED));
    };
    joined(&mut common.a, |it| it.a);
    joined(&mut common.b, |it| it.b);
    joined(&mut common.d, |it| it.d);
    common
}

impl Compiled {
    pub(super) fn new(device: &Device, problems: &[Canonical]) -> Result<Self> {
        let (target, common) = (device.kernel_target()?, common(problems));
        check_features(&common)?;
        let tiles = |config: &Tiled, part: &[Canonical]| {
            part.iter().map(|it| config.tiles(it)).fold(0, usize::saturating_add)
        };
        let is_small = |config: &Tiled| {
            [common.d.rows, common.d.cols, common.a.cols].iter().all(|size| *size <= 1 << 30)
                && problems.chunks(PRODUCTS_A_LAUNCH).all(|part| tiles(config, part) <= MOST_BLOCKS)
                && !problems.iter().any(Canonical::needs_wide_total)
        };
        // As one product, with the tiles of all in a column.
        let time = |config: &Tiled| {
            let mut stacked = common;
            (stacked.d.rows, stacked.d.cols) =
                (tiles(config, problems) * config.tile.m, config.tile.n);
            tiled::cost::FITTED.working(*config, &stacked, Card::of(device))
        };
        let configs =
            main_loops(&common, target).into_iter().map(|it| Tiled { pad: [true; 3], ..it });
        let config =
            configs.filter(is_small).min_by(|one, other| time(one).total_cmp(&time(other)));
        let config = config.ok_or_else(|| {
            Error::refused(
                "the list",
                "a product in it is too large or too deep; give that a `Plan` of its own",
            )
        })?;

        let (mut entries, mut launches) = (Vec::new(), Vec::new());
        for part in problems.chunks(PRODUCTS_A_LAUNCH) {
            let mut first_tile = 0;
            for problem in part {
                let (Shape { m, n, k }, strides) =
                    (problem.shape(), [problem.a, problem.b, problem.d].map(|it| it.stride as u64));
                entries.push(Entry { strides, sizes: [m, n, k].map(|it| it as u32), first_tile });
                first_tile += config.tiles(problem) as u32;
            }
            launches.push(
                Launch::of_waves(first_tile, config.wave_count() as u32)
                    .shared_bytes(config.shared_bytes(&common, target) as u32),
            );
        }
        let source = with_macros(kernel_source!("grouped/list.hip"), &common, None)
            .define("MOST_PRODUCTS", PRODUCTS_A_LAUNCH);
        let kernel = shared_kernel(
            device,
            config.specialised(source, &common, target, Gathering::NONE),
            "list",
        )?;
        Ok(Self {
            kernel,
            common,
            entries: device.upload::<u8>(bytemuck::cast_slice(&entries))?,
            launches,
        })
    }

    /// # Safety
    /// These are the addresses of each problem's A, B and D, which suit it.
    pub(super) unsafe fn queue(&self, stream: &Stream, addresses: &[[u64; 3]]) -> Result<()> {
        let shared_parts = Arguments::new(&self.common, Addresses::new(Operands::new(0, 0), 0));
        for (index, (part, launch)) in
            addresses.chunks(PRODUCTS_A_LAUNCH).zip(&self.launches).enumerate()
        {
            let mut all = [[0; 3]; PRODUCTS_A_LAUNCH];
            all[..part.len()].copy_from_slice(part);
            let entries =
                self.entries.address() + (index * PRODUCTS_A_LAUNCH * size_of::<Entry>()) as u64;
            let arguments = [
                shared_parts.for_kernel_of(&self.common),
                entries.into(),
                (part.len() as u32).into(),
                Argument::bytes(bytemuck::cast_slice(&all)),
            ];
            // SAFETY: these are the kernel's parameters, and it checks each axis.
            unsafe { self.kernel.launch(stream, *launch, &arguments) }?;
        }
        Ok(())
    }
}
