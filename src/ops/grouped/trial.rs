//! Checking a result, group by group, against the GEMM's reference; and seeded inputs to check it on.

use std::ops::Range;

use rayon::prelude::*;

use super::problem::Group;
use super::{Inputs, Integers, Plan, Routed, Routing, ranges, routing};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::ops::gemm::inputs::{Lender, fitted};
use crate::ops::gemm::problem::{Canonical, Operands, View};
use crate::ops::gemm::reference;
use crate::ops::gemm::trial::filled;
use crate::runtime::{Buffer, Device, Memory, Slice};
use crate::threads;
use crate::verify::Verifier;

impl Plan {
    /// Checks every element of `d` against a reference in double precision, within the bound that
    /// rounding allows. It takes no plan with indices, gating or row weights.
    pub fn verify(&self, inputs: Inputs<'_>, d: &impl Memory) -> Result<()> {
        let d = d.lend(self.runner.borrower("D", None))?;
        self.routed().check(self.device(), inputs, &[(&self.kernel_name(), d.slice)], false)
    }

    /// Runs such a plan on seeded `data` and a routing of its own, and checks every element. On
    /// [`Data::SmallIntegers`] the sums must be exact.
    pub fn self_test(&self, data: Data) -> Result<()> {
        let (trial, mut d) =
            (Trial::new(self.device(), self.routed(), data)?, self.output_buffer()?);
        self.run(&self.device().stream()?, trial.inputs(), &mut d)?;
        trial.check(self, &[(&self.kernel_name(), &d)])
    }
}

impl Routed {
    fn check_is_unfused(&self) -> Result<()> {
        if self.source_rows.is_none() && !self.is_gated && !self.weighs_rows {
            return Ok(());
        }
        Err(Error::invalid(
            "the plan",
            "the reference has no indices, gating or row weights; verify a plan without them",
        ))
    }

    /// Checks each named result. Its A and B may have types that no kernel multiplies.
    pub(crate) fn check(
        &self,
        device: &Device,
        inputs: Inputs<'_>,
        results: &[(&str, Slice<'_>)],
        small_integers: bool,
    ) -> Result<()> {
        self.check_is_unfused()?;
        let (problem, Canonical { a, b, d, .. }) = (self, self.canonical);
        if problem.canonical.adds_c() && inputs.c_in_d {
            return Err(Error::invalid(
                "C",
                "D no longer holds it; verify with a copy, passed to `c`",
            ));
        }
        results.iter().try_for_each(|(_, result)| fitted("D", *result, d).map(drop))?;
        let (operands, routing) =
            inputs.lend(problem, Lender { device, stream: None, written: &[] })?;
        let (all, (groups, _)) =
            (operands.map(|it| it.slice), routing.map(|it| it.slice).read(problem)?);
        let target = device.target().filter(|_| !device.multiplies_on_cpu());
        let verifier = Verifier::of(target, device.is_gpu(), problem.canonical.a.element);
        let check_group = |(index, rows): (usize, &Range<usize>)| {
            let Group { problem, operands, first_of_d } =
                problem.group(&all, index, rows.clone())?;
            let parts = results
                .iter()
                .map(|(name, it)| Ok((*name, it.part(first_of_d.min(it.len())..it.len())?)));
            let mut product = problem.canonical()?;
            (product.a.element, product.b.element) = (a.element, b.element);
            match reference::check(
                &verifier,
                &product,
                &operands,
                &parts.collect::<Result<Vec<_>>>()?,
                small_integers,
            ) {
                Err(Error::WrongResult { detail }) if self.has_ends => {
                    Err(Error::WrongResult { detail: format!("in group {index}, {detail}") })
                }
                outcome => outcome,
            }
        };
        // A group may be too small to keep the host's threads busy.
        let outcomes = match device.is_gpu() {
            true => Vec::from_iter(groups.iter().enumerate().map(check_group)),
            false => threads::run(|| groups.par_iter().enumerate().map(check_group).collect()),
        };
        outcomes.into_iter().collect::<Result<()>>()?;
        let rest = if problem.is_along_k { 0..0 } else { groups[groups.len() - 1].end..d.rows };
        results.iter().try_for_each(|(name, result)| check_zero(name, *result, d, rest.clone()))
    }
}

fn check_zero(name: &str, result: Slice<'_>, d: View, rows: Range<usize>) -> Result<()> {
    let size = d.element.bits() / 8;
    for row in rows.filter(|_| d.cols > 0) {
        let first = d.offset(0, row, 0);
        if result.bytes(first * size..(first + d.cols) * size)?.iter().any(|byte| *byte != 0) {
            return Err(Error::WrongResult {
                detail: format!("row {row} from {name} is past the last end, but is not zero"),
            });
        }
    }
    Ok(())
}

pub(crate) struct Trial {
    pub data: Data,
    pub operands: Operands<Buffer>,
    ends: Option<Buffer>,
    /// Each group's rows.
    pub groups: Vec<Range<usize>>,
}

impl Trial {
    /// Packed weights are left to the caller.
    pub(crate) fn new(device: &Device, problem: &Routed, data: Data) -> Result<Self> {
        problem.check_is_unfused()?;
        let product = &problem.canonical;
        let b = View {
            rows: if problem.stored_b == product.b { product.b.rows } else { 0 },
            ..product.b
        };
        let make =
            |view: View, seed| filled(device, view.element, view.span() as usize, data, seed);
        let optional = |view: Option<View>, seed| view.map(|it| make(it, seed)).transpose();
        let mut operands = Operands {
            c: optional(product.adds_c().then_some(product.d), 3)?,
            bias: optional(problem.bias_view(), 4)?,
            scales: [
                optional(problem.scale_views()[0], 5)?,
                optional(problem.scale_views()[1], 6)?,
            ],
            ..Operands::new(make(product.a, 1)?, make(b, 2)?)
        };
        for (index, step) in product.steps() {
            operands.steps[index] = Some(make(step.view(product.d), 7 + index as u64)?);
        }
        let ends = routing::deal(problem.groups, problem.rows());
        let groups = ranges(ends.iter().map(|end| i64::from(*end)), problem.rows())?;
        Ok(Self {
            data,
            operands,
            ends: problem.has_ends.then(|| device.upload(&ends)).transpose()?,
            groups,
        })
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        let ends = self.ends.as_ref().map(|it| Integers::narrow(it as _));
        let routing = Routing { ends, indices: None, row_weights: None };
        Inputs {
            operands: self.operands.map(|buffer| buffer as &dyn Memory),
            routing,
            c_in_d: false,
        }
    }

    /// Checks each named result of the plan's problem on these inputs.
    pub(crate) fn check(&self, plan: &Plan, results: &[(&str, &Buffer)]) -> Result<()> {
        let results = Vec::from_iter(results.iter().map(|(name, result)| (*name, result.whole())));
        plan.routed().check(
            plan.device(),
            self.inputs(),
            &results,
            self.data == Data::SmallIntegers,
        )
    }
}
