//! Unrelated products in one launch.

mod kernel;

use kernel::Compiled;

use super::inputs::check_aligned;
use crate::error::{Error, Result};
use crate::layout::Layout::RowMajor;
use crate::matrix::random::Data;
use crate::ops::gemm::families::cpu::{Product, Team};
use crate::ops::gemm::inputs::{Lender, check_apart, fitted};
use crate::ops::gemm::problem::{Canonical, Operands, Problem, View};
use crate::ops::gemm::reference;
use crate::ops::gemm::trial::filled;
use crate::runtime::{Borrower, Buffer, Device, Memory, MemoryMut, ON_HOST, Stream};
use crate::verify::Verifier;

const MOST_PRODUCTS: usize = 4096;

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
        self.problems
            .iter()
            .map(|it| self.device.poisoned(it.d.element, it.d.span() as usize))
            .collect()
    }

    /// Checks every element of the `results` of a [run](Self::run), as [`Plan::verify`](crate::Plan::verify) does. It
    /// takes no list with a beta.
    pub fn verify(&self, operands: &[[&impl Memory; 2]], results: &[impl Memory]) -> Result<()> {
        self.check(operands, results, false)
    }

    /// Runs such a list on seeded `data` of its own, and checks every element. On [`Data::SmallIntegers`] the sums
    /// must be exact.
    pub fn self_test(&self, data: Data) -> Result<()> {
        let make =
            |view: View, seed| filled(&self.device, view.element, view.span() as usize, data, seed);
        let pairs = self
            .problems
            .iter()
            .zip(0..)
            .map(|(it, seed)| Ok([make(it.a, seed)?, make(it.b, !seed)?]));
        let (pairs, mut results) = (pairs.collect::<Result<Vec<_>>>()?, self.output_buffers()?);
        let operands = Vec::from_iter(pairs.iter().map(<[_; 2]>::each_ref));
        self.run(&self.device.stream()?, &operands, &mut results)?;
        self.check(&operands, &results, data == Data::SmallIntegers)
    }

    fn check(
        &self,
        operands: &[[&impl Memory; 2]],
        results: &[impl Memory],
        small_integers: bool,
    ) -> Result<()> {
        self.check_counts(operands.len(), results.len())?;
        let (device, first) = (&self.device, &self.problems[0]);
        if first.adds_c() {
            return Err(Error::invalid(
                "the list",
                "D no longer holds what beta multiplied; verify a list without it",
            ));
        }
        let target = device.target().filter(|_| self.compiled.is_some());
        let verifier = Verifier::of(target, device.is_gpu(), first.a.element);
        let lender = Lender { device, stream: None, written: &[] };
        for (index, (problem, ([a, b], d))) in
            self.problems.iter().zip(operands.iter().zip(results)).enumerate()
        {
            let (a, b, d) = (
                lender.lend("A", *a, problem.a)?,
                lender.lend("B", *b, problem.b)?,
                lender.lend("D", d, problem.d)?,
            );
            let name = format!("product {index} of the list");
            reference::check(
                &verifier,
                problem,
                &Operands::new(a.slice, b.slice),
                &[(&name, d.slice)],
                small_integers,
            )?;
        }
        Ok(())
    }

    fn check_counts(&self, pairs: usize, results: usize) -> Result<()> {
        let count = self.problems.len();
        let rule = || {
            format!(
                "it has {count} problems, but got {pairs} pairs of operands and {results} results"
            )
        };
        ([pairs, results] == [count; 2])
            .then_some(())
            .ok_or_else(|| Error::invalid("the list", rule()))
    }

    /// Queues the products on `stream`, and waits for nothing. Each has its A and B in `operands`, and its D in
    /// `results`. It refuses memory that does not fit before it writes anything.
    pub fn run(
        &self,
        stream: &Stream,
        operands: &[[&impl Memory; 2]],
        results: &mut [impl MemoryMut],
    ) -> Result<()> {
        self.check_counts(operands.len(), results.len())?;
        let device = &self.device;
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
