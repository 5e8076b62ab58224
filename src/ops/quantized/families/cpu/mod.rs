//! The quantised product on the host's processor.
//!
//! A pass writes A's [`rows`]. A [`task`] of up to four of them then [widens](widen) each weight once, in
//! [registers](streaming); a taller one widens a piece of a panel at a time, for the GEMM's micro-kernels.

mod lanes;
mod rows;
mod streaming;
mod task;
mod widen;

use std::fmt;
use std::sync::{Mutex, PoisonError};

use rows::Rows;
use streaming::STREAMED_ROWS;
use task::{MOST_PANELS, MOST_ROWS, SPARE_ROWS, Task};
use widen::Widener;

use crate::engine::{Choice, Executable, Family, Request};
use crate::error::{Error, Result};
use crate::matrix::quantized::format::{PANEL, Storage};
use crate::numeric::ElementType::{F32, I8, U8};
use crate::ops::gemm::families::cpu::epilogue::Epilogue;
use crate::ops::gemm::families::cpu::kernel::{Format, Kernel};
use crate::ops::gemm::families::cpu::machine::Machine;
use crate::ops::gemm::families::cpu::{Product, Team};
use crate::ops::gemm::problem::View;
use crate::ops::grouped::{Run, families};
use crate::ops::quantized::{Checked, Plan};
use crate::runtime::{ON_HOST, Stream};
use crate::target::Target;
use crate::toolchain::Source;

/// The tasks that each thread should get, so that all end together.
const TASKS_A_THREAD: usize = 4;
/// The products of a float and a weight for which it pays to wake one more thread, and the elements of a pass.
const WORK_A_THREAD: usize = 1 << 18;
const PASS_ELEMENTS: usize = 1 << 14;
/// Weights of so many bytes stay in a core's own cache.
const CACHED_BYTES: usize = 5 << 18;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cpu {
    passes: families::cpu::Cpu,
    machine: Machine,
    /// For a few rows, and for more.
    kernels: [Kernel; 2],
    layout: Rows,
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [level, product] = self.kernels[1].name;
        f.pad(&format!("{level}_quantized_{product}"))
    }
}

/// How one group's D is cut into tasks.
struct Cut {
    height: usize,
    panels: usize,
    across: usize,
    /// Its first row among those of all the groups, and the tasks up to its last.
    first_row: usize,
    tasks_through: usize,
}

impl Cpu {
    fn new(problem: &Checked) -> Result<Self> {
        let machine = Machine::detect()?;
        let of_bytes = |amx: bool| {
            Kernel::choose(&Machine { amx: machine.amx && amx, ..machine }, [I8, U8], 1)
        };
        // The matrix unit takes 64 of K at a time. Without instructions for bytes, the rounded rows are floats.
        let bytes = [false, problem.storage.format.depth >= 64].map(of_bytes);
        let holds_bytes =
            problem.is_int8() && bytes.iter().all(|it| it.formats == [Format::I8, Format::U8]);
        Ok(Self {
            passes: families::cpu::Cpu::new(&problem.routed)?,
            machine,
            kernels: if holds_bytes { bytes } else { [Kernel::choose(&machine, [F32; 2], 1); 2] },
            layout: Rows::new(problem, holds_bytes),
        })
    }

    fn rows_bytes(&self, problem: &Checked) -> usize {
        (problem.routed.rows() + SPARE_ROWS).saturating_mul(self.layout.stride())
    }

    /// Writes as many rows of a product's A as fit, from its `first` on.
    fn write_rows(
        &self,
        (a, bytes): (View, &[u8]),
        first: usize,
        permutation: &[[u8; 4]],
        to: &mut [u8],
        scratch: &mut [u8],
    ) {
        for (row, to) in (first..a.rows).zip(to.chunks_mut(self.layout.stride())) {
            let from = (&bytes[a.offset(0, row, 0) * a.element.bits() / 8..], permutation);
            self.layout.write(
                self.machine.level,
                &self.kernels[0].moves,
                from,
                to,
                bytemuck::cast_slice_mut(scratch),
            );
        }
    }

    fn write_all_rows(
        &self,
        team: Team,
        sources: &[(View, &[u8])],
        permutation: &[[u8; 4]],
        mut to: &mut [u8],
    ) {
        let (stride, mut parts) = (self.layout.stride(), Vec::new());
        for a in sources {
            let (each, own) = (
                PASS_ELEMENTS.div_ceil(a.0.cols),
                to.split_off_mut(..a.0.rows * stride).expect("there is room"),
            );
            parts.extend(
                (0..)
                    .step_by(each)
                    .zip(own.chunks_mut(each * stride))
                    .map(|(first, to)| (*a, first, Mutex::new(to))),
            );
        }
        team.spread(parts.len(), |part, scratch| {
            let (a, first, to) = &parts[part];
            self.write_rows(
                *a,
                *first,
                permutation,
                &mut to.lock().unwrap_or_else(PoisonError::into_inner),
                scratch,
            );
        });
    }

    fn cuts(&self, threads: usize, products: &[Product<'_>], storage: Storage) -> Vec<Cut> {
        let wanted = (if threads > 1 { TASKS_A_THREAD * threads } else { 1 })
            .div_ceil(products.len().max(1));
        let (mut first_row, mut tasks_through, unit) = (0, 0, self.kernels[1].rows);
        let cut = |product: &Product<'_>| {
            let rows = product.problem.d.rows;
            let fewest = rows.div_ceil(MOST_ROWS);
            // Bytes are multiplied so fast that a strip must meet several panels; floats must not be widened twice.
            let widest =
                if self.layout.holds_bytes && rows > STREAMED_ROWS { MOST_PANELS } else { 1 };
            let panels = (storage.panels() * fewest / wanted).clamp(1, widest);
            let across = storage.panels().div_ceil(panels);
            let down = fewest.max(wanted.div_ceil(TASKS_A_THREAD * across));
            let height = rows.div_ceil(down).next_multiple_of(unit);
            (first_row, tasks_through) =
                (first_row + rows, tasks_through + rows.div_ceil(height) * across);
            Cut { height, panels, across, first_row: first_row - rows, tasks_through }
        };
        products.iter().map(cut).collect()
    }

    /// `x` has room for the rows.
    fn multiply(
        &self,
        mut team: Team,
        mut products: Vec<Product<'_>>,
        (storage, weights): (Storage, &[u8]),
        x: &mut [u8],
    ) {
        // Reading the weights takes as long as two rows of floats, and a row of bytes far less than one.
        let speed = if self.layout.holds_bytes { 16 } else { 1 };
        let rows = products.iter().map(|it| it.problem.d.rows / speed + 2).sum::<usize>();
        let work = (rows * storage.channels).saturating_mul(storage.depth);
        team.threads = team.threads.min(1 + work / WORK_A_THREAD);
        let (sources, stride) = (
            Vec::from_iter(products.iter().map(|it| (it.problem.a, it.operands.a))),
            self.layout.stride(),
        );
        let (cuts, widener) =
            (self.cuts(team.threads, &products, storage), Widener::new(storage.format));
        let [scales, permutation] = [storage.channel_scales_start(), storage.permutation_start()]
            .map(|it| weights[it..].as_chunks().0);
        let epilogues =
            Vec::from_iter(products.iter_mut().map(|Product { group, problem, operands, d }| {
                (
                    *group,
                    problem.d.rows,
                    Epilogue::new(self.machine.level, problem, operands, &[None, None], d),
                )
            }));
        let run = |index: usize,
                   x: &[u8],
                   [row, height]: [usize; 2],
                   [panel, count]: [usize; 2],
                   scratch: &mut [u8]| {
            let (group, rows, epilogue) = &epilogues[index];
            let first = group * storage.panels() + panel;
            let task = Task {
                machine: &self.machine,
                kernel: &self.kernels[usize::from(*rows > STREAMED_ROWS)],
                widener: &widener,
                layout: &self.layout,
                x,
                rows: row..(row + height).min(*rows),
                cols: panel * PANEL..storage.channels.min((panel + count) * PANEL),
                panels: &weights[first * storage.panel_bytes()..],
                panel_bytes: storage.panel_bytes(),
                channel_scales: &scales[first * PANEL..],
                epilogue,
            };
            task.run(scratch);
        };
        // Where every core can keep all the weights, each writes the rows that it multiplies, and none waits for another.
        let (unit, are_cached) =
            (self.kernels[1].rows, storage.panels() * storage.panel_bytes() <= CACHED_BYTES);
        if let [a] = sources[..]
            && self.layout.holds_bytes
            && are_cached
            && a.0.rows >= unit * team.threads
        {
            let height = (a.0.rows / (2 * unit * team.threads)).clamp(1, MOST_ROWS / unit) * unit;
            let parts = Vec::from_iter(x.chunks_mut(height * stride).map(Mutex::new));
            return team.spread(a.0.rows.div_ceil(height), |part, scratch| {
                let mut own = parts[part].lock().unwrap_or_else(PoisonError::into_inner);
                self.write_rows(a, part * height, permutation, &mut own, scratch);
                for panel in (0..storage.panels()).step_by(MOST_PANELS) {
                    run(0, &own, [part * height, height], [panel, MOST_PANELS], scratch);
                }
            });
        }
        self.write_all_rows(team, &sources, permutation, x);
        team.spread(cuts.last().map_or(0, |it| it.tasks_through), |task, scratch| {
            let index = cuts.partition_point(|it| it.tasks_through <= task);
            let (cut, own) =
                (&cuts[index], task - index.checked_sub(1).map_or(0, |it| cuts[it].tasks_through));
            let (row, panel) = (own / cut.across * cut.height, own % cut.across * cut.panels);
            run(
                index,
                &x[(cut.first_row + row) * stride..],
                [row, cut.height],
                [panel, cut.panels],
                scratch,
            );
        });
    }
}

impl Family<Plan> for Cpu {
    fn candidates(request: Request<'_, Plan>) -> Result<Vec<Self>> {
        if !request.device.multiplies_on_cpu() {
            return Ok(Vec::new());
        }
        Self::new(request.problem).and_then(|own| own.check(request).map(|()| vec![own]))
    }

    fn parse(choice: &Choice, problem: &Checked, _: Option<Target>) -> Option<Result<Self>> {
        Self::new(problem)
            .ok()
            .filter(|it| it.to_string().eq_ignore_ascii_case(choice.name.trim()))
            .map(Ok)
    }

    fn check(&self, Request { device, fused_text, .. }: Request<'_, Plan>) -> Result<()> {
        let refusal = || {
            Error::refused(format!("kernel `{self}`"), "it runs on `cpu` alone, and fuses no C++")
        };
        (device.multiplies_on_cpu() && fused_text.is_none()).then_some(()).ok_or_else(refusal)
    }

    fn microseconds(&self, _: Request<'_, Plan>) -> f64 {
        0.0
    }

    fn workspace_bytes(&self, problem: &Checked) -> usize {
        self.passes.bytes().saturating_add(self.rows_bytes(problem))
    }

    fn source(&self, _: &Checked, _: Target) -> Option<Source> {
        None
    }

    fn load(&self, _: Request<'_, Plan>) -> Result<Box<dyn Executable<Plan>>> {
        Ok(Box::new(*self))
    }
}

impl Executable<Plan> for Cpu {
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &Checked,
        run: Run<'_>,
        workspace: u64,
    ) -> Result<()> {
        let weights = (problem.storage, run.inputs.b.host_bytes().expect(ON_HOST));
        // SAFETY: the rows follow the passes' part of the workspace, which is this run's alone. The rest is passed on
        // from the caller.
        unsafe {
            let x = std::slice::from_raw_parts_mut(
                (workspace as *mut u8).add(self.passes.bytes()),
                self.rows_bytes(problem),
            );
            self.passes.run(stream, &problem.routed, run, workspace, |team, products| {
                self.multiply(team, products, weights, x);
                Ok(())
            })
        }
    }
}
