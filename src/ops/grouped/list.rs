//! Unrelated products in one launch: the host's side of `grouped/list.hip`.

use std::sync::Arc;

use super::families::tiled::{MOST_BLOCKS, main_loops};
use super::inputs::check_aligned;
use crate::catalogue::Shape;
use crate::engine::shared_kernel;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::ops::gemm::families::cpu::{Product, Team};
use crate::ops::gemm::families::kernels::arguments::{
    Addresses, Arguments, check_features, with_macros,
};
use crate::ops::gemm::families::kernels::cost::Card;
use crate::ops::gemm::families::tiled::{self, Gathering, Tiled};
use crate::ops::gemm::inputs::{Lender, check_apart, fitted};
use crate::ops::gemm::problem::{Canonical, Operands, Problem, View};
use crate::runtime::{
    Argument, Borrower, Buffer, Device, Kernel, Launch, Memory, MemoryMut, ON_HOST, Stream,
};
use crate::toolchain::kernel_source;

/// Their addresses are the kernel's arguments, of which there may be 4 KiB.
const PRODUCTS_A_LAUNCH: usize = 150;
const MOST_PRODUCTS: usize = 4096;

/// The kernel's `entry`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    strides: [u64; 3],
    sizes: [u32; 3],
    first_tile: u32,
}

/// Up to 4,096 GEMMs that differ only in their sizes and strides, of which a launch runs 150.
///
/// D is row-major. They may have alpha, an activation, and a beta that multiplies what D holds.
///
/// ```
/// use wavemma::grouped::ListPlan;
/// use wavemma::{Device, ElementType, Problem, Shape};
///
/// let device = Device::open("auto")?;
/// let problems = [Shape::new(1, 2, 3), Shape::new(3, 1, 2)].map(|it| Problem::new(it, ElementType::F32));
/// let (plan, ones) = (ListPlan::new(&device, &problems)?, device.upload(&[1.0f32; 6])?);
/// let mut results = plan.output_buffers()?;
/// plan.run(&device.stream()?, &[[&ones, &ones]; 2], &mut results)?;
/// assert_eq!(results[1].to_vec::<f32>()?, [2.0; 3]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Debug)]
pub struct ListPlan {
    device: Device,
    problems: Vec<Canonical>,
    /// `None` on `cpu`.
    compiled: Option<Compiled>,
}

#[derive(Debug)]
struct Compiled {
    kernel: Arc<Kernel>,
    /// What all the problems share.
    common: Canonical,
    entries: Buffer,
    launches: Vec<Launch>,
}

fn check_alike(problems: &[Canonical]) -> Result<()> {
    if !(1..=MOST_PRODUCTS).contains(&problems.len()) {
        return Err(Error::invalid(
            "the list",
            format!("it has from 1 to {MOST_PRODUCTS} problems, not {}", problems.len()),
        ));
    }
    let kind = |it: &Canonical| ([it.a, it.b, it.d].map(|view| (view.element, view.layout)), **it);
    for (index, problem) in problems.iter().enumerate() {
        let has_inputs =
            problem.bias || problem.scales != [None; 2] || problem.steps().next().is_some();
        let rule = if has_inputs
            || problem.d.batches != 1
            || (problem.sparse, problem.convolution) != (None, None)
        {
            "a list takes dense products of two matrices, with no batch, bias or scales; give it a `Plan` of its own"
        } else if problem.stated().d.layout != RowMajor {
            "in a list D is row-major; exchange and transpose A and B"
        } else if kind(problem) != kind(&problems[0]) {
            "its types, layouts or epilogue differ from the first one's; put it in another list"
        } else {
            continue;
        };
        return Err(Error::invalid(format!("problem {index}"), rule));
    }
    Ok(())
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
    fn new(device: &Device, problems: &[Canonical]) -> Result<Self> {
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
    unsafe fn queue(&self, stream: &Stream, addresses: &[[u64; 3]]) -> Result<()> {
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

impl ListPlan {
    /// Chooses one kernel for them all, and compiles it unless it is in the cache.
    pub fn new(device: &Device, problems: &[Problem]) -> Result<Self> {
        let problems = problems.iter().map(Problem::canonical).collect::<Result<Vec<_>>>()?;
        check_alike(&problems)?;
        let compiled =
            (!device.multiplies_on_cpu()).then(|| Compiled::new(device, &problems)).transpose()?;
        Ok(Self { device: device.clone(), problems, compiled })
    }

    /// A buffer for each D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffers(&self) -> Result<Vec<Buffer>> {
        let poisoned = |Canonical { d, .. }: &Canonical| {
            let mut buffer = self.device.allocate(d.element, d.span() as usize)?;
            buffer.fill_bytes(0xFF).map(|()| buffer)
        };
        self.problems.iter().map(poisoned).collect()
    }

    /// Queues the products on `stream`, and waits for nothing. Each has its A and B in `operands`, and its D in
    /// `results`. It refuses memory that does not fit before it writes anything.
    pub fn run(
        &self,
        stream: &Stream,
        operands: &[[&impl Memory; 2]],
        results: &mut [impl MemoryMut],
    ) -> Result<()> {
        let (device, count) = (&self.device, self.problems.len());
        if [operands.len(), results.len()] != [count; 2] {
            let rule = format!(
                "it has {count} problems, but got {} pairs of operands and {} results",
                operands.len(),
                results.len()
            );
            return Err(Error::invalid("the list", rule));
        }
        let results = results
            .iter_mut()
            .map(|d| d.lend_mut(Borrower { operand: "D", device, stream: Some(stream) }));
        let mut results = results.collect::<Result<Vec<_>>>()?;
        let mut written = Vec::new();
        for (index, (d, problem)) in results.iter().zip(&self.problems).enumerate() {
            let name = format!("D of problem {index}");
            let own = fitted(&name, d.slice.as_slice(), problem.d)?;
            written.iter().try_for_each(|earlier| check_apart(*earlier, (&name, own)))?;
            check_aligned(&name, own, problem.d).map(|()| written.push(("D", own)))?;
        }
        let (lender, mut loans) =
            (Lender { device, stream: Some(stream), written: &written }, Vec::new());
        for ([a, b], problem) in operands.iter().zip(&self.problems) {
            let [a, b] = [lender.lend("A", *a, problem.a)?, lender.lend("B", *b, problem.b)?];
            check_aligned("A", a.slice, problem.a).and(check_aligned("B", b.slice, problem.b))?;
            loans.push([a, b]);
        }
        if let Some(compiled) = &self.compiled {
            let addresses = loans
                .iter()
                .zip(&written)
                .map(|([a, b], (_, d))| [a.slice, b.slice, *d].map(|it| it.address()));
            // SAFETY: all were just checked.
            return unsafe { compiled.queue(stream, &Vec::from_iter(addresses)) };
        }
        let products =
            self.problems.iter().zip(&loans).zip(&mut results).map(|((problem, [a, b]), d)| {
                Product {
                    group: 0,
                    problem: *problem,
                    operands: Operands::new(a, b).map(|it| it.slice.host_bytes().expect(ON_HOST)),
                    d: d.slice.host_bytes(problem.d.span() as usize).expect(ON_HOST),
                }
            });
        Team::of(stream.openmp)?.multiply(products.collect())
    }
}
