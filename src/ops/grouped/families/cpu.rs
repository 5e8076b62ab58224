//! The grouped product on the host's processor: the GEMM's tasks for all the groups, shared out at once.
//! Gathering is a pass before them, and gating and row weights are one after.

use std::fmt;

use crate::engine::{Choice, Executable, Family, Request, WORKSPACE_ALIGNMENT};
use crate::error::{Error, Result};
use crate::ops::gemm::families::cpu::{self, Product, Team};
use crate::ops::gemm::problem::View;
use crate::ops::grouped::problem::Group;
use crate::ops::grouped::{Plan, Routed, Run};
use crate::runtime::{ON_HOST, Slice, SliceMut, Stream};
use crate::target::Target;
use crate::toolchain::Source;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu {
    unfused: Routed,
    /// What the workspace holds, in this order: the gathered rows, their scales, and the results before gating.
    copies: [Option<View>; 3],
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("cpu_grouped")
    }
}

fn bytes(view: Option<View>) -> usize {
    view.map_or(0, |it| it.element.bytes(it.span() as usize) as usize)
        .next_multiple_of(WORKSPACE_ALIGNMENT)
}

impl Cpu {
    pub(crate) fn new(problem: &Routed) -> Result<Self> {
        let (unfused, gathers) = (problem.unfused()?, problem.source_rows.is_some());
        let copies = [
            gathers.then_some(unfused.canonical.a),
            unfused.scale_views()[0].filter(|table| gathers && table.batch_stride == 0),
            (problem.is_gated || problem.weighs_rows).then_some(unfused.canonical.d),
        ];
        Ok(Self { unfused, copies })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.copies.into_iter().map(bytes).fold(0, usize::saturating_add)
    }
}

impl Family<Plan> for Cpu {
    fn candidates(request: Request<'_, Plan>) -> Result<Vec<Self>> {
        request.device.multiplies_on_cpu().then(|| Self::new(request.problem)).into_iter().collect()
    }

    fn parse(choice: &Choice, problem: &Routed, _: Option<Target>) -> Option<Result<Self>> {
        Self::new(problem)
            .ok()
            .filter(|it| it.to_string().eq_ignore_ascii_case(choice.name.trim()))
            .map(Ok)
    }

    fn check(&self, request: Request<'_, Plan>) -> Result<()> {
        let refusal = || Error::refused(format!("kernel `{self}`"), "it runs on `cpu` alone");
        request.device.multiplies_on_cpu().then_some(()).ok_or_else(refusal)
    }

    fn microseconds(&self, _: Request<'_, Plan>) -> f64 {
        0.0
    }

    fn workspace_bytes(&self, _: &Routed) -> usize {
        self.bytes()
    }

    fn source(&self, _: &Routed, _: Target) -> Option<Source> {
        None
    }

    fn load(&self, _: Request<'_, Plan>) -> Result<Box<dyn Executable<Plan>>> {
        Ok(Box::new(*self))
    }
}

/// Copies the rows of `from` that `indices` name to `to`, which has no gaps.
fn gather(team: Team, (from, view): (Slice<'_>, View), indices: &[i64], to: &mut SliceMut<'_>) {
    let (from, size) = (from.host_bytes().expect(ON_HOST), view.element.bits() / 8);
    let to = to.host_bytes(indices.len() * view.cols).expect(ON_HOST);
    team.for_each_row(to, view.cols * size, |row, to| {
        to.copy_from_slice(&from[view.offset(0, indices[row] as usize, 0) * size..][..to.len()]);
    });
}

impl Executable<Plan> for Cpu {
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &Routed,
        run: Run<'_>,
        workspace: u64,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.run(stream, problem, run, workspace, Team::multiply) }
    }
}

impl Cpu {
    /// The passes around `multiply`, which gets a product for each group that has rows.
    ///
    /// # Safety
    /// As for [`Executable::queue`].
    pub(crate) unsafe fn run(
        &self,
        stream: &Stream,
        problem: &Routed,
        run: Run<'_>,
        workspace: u64,
        multiply: impl FnOnce(Team, Vec<Product<'_>>) -> Result<()>,
    ) -> Result<()> {
        let Run { mut inputs, routing, mut d } = run;
        let (team, (groups, indices), view) =
            (Team::of(stream.openmp)?, routing.read(problem)?, problem.canonical.d);
        if view.span() == 0 {
            return Ok(());
        }
        let mut next = workspace;
        let [rows, scales, sums] = self.copies.map(|copy| {
            let first = next as *mut _;
            next += bytes(copy) as u64;
            // SAFETY: the workspace has room for each in turn, and is this run's alone.
            copy.map(|it| unsafe {
                SliceMut::from_raw(stream.device(), first, it.element, it.span() as usize)
            })
            .transpose()
        });
        let (mut rows, mut scales, mut sums) = (rows?, scales?, sums?);
        if let Some(rows) = &mut rows {
            gather(team, (inputs.a, problem.canonical.a), &indices, rows);
            inputs.a = rows.as_slice();
        }
        if let Some((scales, from)) =
            scales.as_mut().zip(inputs.scales[0].zip(problem.scale_views()[0]))
        {
            gather(team, from, &indices, scales);
            inputs.scales[0] = Some(scales.as_slice());
        }

        let (d, used) =
            (d.host_bytes(view.span() as usize).expect(ON_HOST), groups[groups.len() - 1].end);
        let mut sums = sums.as_mut().map(|it| it.host_bytes(usize::MAX).expect(ON_HOST));
        let (mut rest, size) =
            (sums.as_deref_mut().unwrap_or(&mut *d), self.unfused.canonical.d.element.bits() / 8);
        let mut products = Vec::with_capacity(groups.len());
        for (index, rows) in groups
            .into_iter()
            .enumerate()
            .rev()
            .filter(|(_, rows)| problem.is_along_k || !rows.is_empty())
        {
            let Group { problem, operands, first_of_d } =
                self.unfused.group(&inputs, index, rows)?;
            let (before, d) = rest.split_at_mut(first_of_d * size);
            products.push(Product {
                group: index,
                problem: problem.canonical()?,
                operands: operands.map(|it| it.host_bytes().expect(ON_HOST)),
                d,
            });
            rest = before;
        }
        products.reverse();
        multiply(team, products)?;

        if let Some(sums) = sums {
            let weights = routing.row_weights.map(|it| it.host_bytes().expect(ON_HOST));
            let sums = cpu::Ungated {
                values: bytemuck::cast_slice(sums),
                rows: used,
                is_gated: problem.is_gated,
                weights,
            };
            team.finish(sums, &problem.product, inputs.steps.map(|it| it?.host_bytes()), d)?;
        }
        for row in (used..view.rows).filter(|_| !problem.is_along_k) {
            let size = view.element.bits() / 8;
            d[view.offset(0, row, 0) * size..][..view.cols * size].fill(0);
        }
        Ok(())
    }
}
