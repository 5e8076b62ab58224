//! A problem with its kernel chosen and compiled.

use super::inputs::{check_apart, fitted};
use super::workspace::Workspace;
use super::{Inputs, PackedWeights, Trial};
use crate::cpu;
use crate::dispatch::{self, Request};
use crate::error::{Error, Result};
use crate::kernel::{Addresses, Config, Pipeline, check_for_kernels};
use crate::matrix::random::Data;
use crate::problem::{Canonical, Operand, Problem};
use crate::runtime::{Borrower, Buffer, Device, Memory, MemoryMut, Slice, SliceMut, Stream};
use crate::verify::{self, Verifier};

/// One GEMM, ready to run on one device any number of times, from any thread.
///
/// ```
/// use wavemma::{Device, ElementType, Inputs, Plan, Problem, Shape, bf16};
///
/// let device = Device::open("auto")?;
/// let plan = Plan::new(&device, Problem::new(Shape::new(3, 5, 7), ElementType::Bf16))?;
/// let (a, b) = (device.upload(&[bf16::ONE; 3 * 7])?, device.upload(&[bf16::ONE; 7 * 5])?);
/// let mut d = plan.output_buffer()?;
/// plan.run(&device.stream()?, Inputs::new(&a, &b), &mut d)?;
/// assert_eq!(d.to_vec::<f32>()?, [7.0; 3 * 5]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan {
    pub(super) device: Device,
    pub(super) problem: Problem,
    pub(super) fewest_rows: usize,
    /// In the order of M, up to the problem's. `cpu` has none.
    pub(super) rungs: Vec<Rung>,
    pub(crate) cpu: Option<cpu::Gemm>,
    pub(super) workspace: Workspace,
}

/// The kernel for a part of a plan's range of M.
#[derive(Debug)]
pub(super) struct Rung {
    pub most_rows: usize,
    pub kernel: Pipeline,
}

impl Plan {
    /// Chooses a kernel, and compiles it unless it is in the cache.
    pub fn new(device: &Device, problem: Problem) -> Result<Self> {
        Self::builder(device, problem).build()
    }

    /// As [`new`](Self::new), with one of the [`candidates`](Self::candidates).
    pub fn with_kernel(device: &Device, problem: Problem, name: &str) -> Result<Self> {
        Self::builder(device, problem).kernel(name).build()
    }

    /// The kernels that can run `problem` on `device`, with [`new`](Self::new)'s choice first.
    pub fn candidates(device: &Device, problem: Problem) -> Result<Vec<String>> {
        let canonical = problem.canonical()?;
        let request = Request::new(&canonical, device);
        let mut names = Vec::new();
        if device.multiplies_on_cpu() {
            names.push(Self::new(device, problem)?.kernel_name());
        }
        match device.target().map(|_| check_for_kernels(request.problem)) {
            Some(Ok(())) => {
                names.extend(dispatch::candidates(request).iter().map(Config::to_string))
            }
            Some(Err(error)) if names.is_empty() => return Err(error),
            _ => {}
        }
        Ok(names)
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The problem that it solves.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The name of the kernel that was chosen for the problem's own M.
    pub fn kernel_name(&self) -> String {
        let on_cpu = || self.cpu.iter().map(cpu::Gemm::name).collect();
        self.rungs.last().map_or_else(on_cpu, |rung| rung.kernel.config.to_string())
    }

    /// The device memory that a run needs, for the parts of a split K and for copies of operands that
    /// must be realigned or transposed.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace.bytes
    }

    /// A buffer for D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffer(&self) -> Result<Buffer> {
        let mut buffer =
            self.device.zeros(self.problem.output_type(), self.problem.lengths()?[2])?;
        buffer.fill_bytes(0xFF)?;
        Ok(buffer)
    }

    /// Queues the GEMM on `stream`. It allocates nothing and compiles nothing, and refuses memory that
    /// does not fit the problem before it writes anything.
    ///
    /// A plan that uses a workspace of its own waits for the device whenever it moves to another stream.
    /// [`run_in`](Self::run_in) never waits.
    pub fn run(&self, stream: &Stream, inputs: Inputs<'_>, d: &mut impl MemoryMut) -> Result<()> {
        let mut d = d.lend_mut(self.borrower("D", Some(stream)))?;
        self.queue(stream, inputs, &mut d.slice, None)
    }

    /// As [`run`](Self::run), with [`workspace_bytes`](Self::workspace_bytes) or more of your own, of any
    /// type and contents.
    pub fn run_in(
        &self,
        stream: &Stream,
        inputs: Inputs<'_>,
        d: &mut impl MemoryMut,
        workspace: &mut impl MemoryMut,
    ) -> Result<()> {
        let mut d = d.lend_mut(self.borrower("D", Some(stream)))?;
        let workspace = workspace.lend_mut(self.borrower("workspace", Some(stream)))?;
        self.queue(
            stream,
            inputs,
            &mut d.slice,
            Some(self.workspace.within(workspace.slice.as_slice())?),
        )
    }

    pub(super) fn borrower<'a>(
        &'a self,
        operand: &'static str,
        stream: Option<&'a Stream>,
    ) -> Borrower<'a> {
        Borrower { operand, device: &self.device, stream }
    }

    /// The problem at the M that `inputs` name, and its kernel.
    fn for_run(&self, inputs: Inputs<'_>) -> Result<(Canonical, Option<&Pipeline>)> {
        let range = self.fewest_rows..=self.problem.shape().m;
        let m = inputs.rows.unwrap_or(*range.end());
        if !range.contains(&m) {
            let rule = format!(
                "the plan takes {range:?}, not {m}; plan for the largest, with `rows_from`"
            );
            return Err(Error::invalid("M", rule));
        }
        let rung = self.rungs.iter().find(|rung| m <= rung.most_rows);
        Ok((self.problem.with_rows(m).canonical()?, rung.map(|rung| &rung.kernel)))
    }

    /// `workspace` is the caller's, and borrowed mutably.
    fn queue(
        &self,
        stream: &Stream,
        inputs: Inputs<'_>,
        d: &mut SliceMut<'_>,
        workspace: Option<Slice<'_>>,
    ) -> Result<()> {
        self.device.check_owns("stream", stream.device())?;
        let (problem, kernel) = self.for_run(inputs)?;
        let result = fitted("D", d.as_slice(), problem.d)?;
        let written = [("D", result), ("workspace", workspace.unwrap_or(result.part(0..0)?))];
        check_apart(written[1], written[0])?;
        self.check_packed(inputs.packed)?;
        let loans = inputs.lend(&problem, &self.device, Some(stream), &written)?;
        if result.len() == 0 {
            return Ok(());
        }
        let Some(kernel) = kernel else {
            const ON_HOST: &str = "the cpu's memory is the host's";
            let (factors, length) =
                (loans.map(|it| it.slice.host_bytes().expect(ON_HOST)), result.len());
            let (gemm, weights) =
                (self.cpu.as_ref(), inputs.packed.and_then(PackedWeights::panels));
            let d = d.host_bytes(length).expect(ON_HOST);
            gemm.expect("a plan with no kernel is the cpu's").run(&problem, &factors, weights, d);
            return Ok(());
        };
        let operands = Addresses::new(loans.map(|it| it.slice.address()), result.address());
        // SAFETY: the memory was just checked, and the workspace is enough for each of the plan's kernels.
        let launch = |workspace| unsafe { kernel.launch(stream, &problem, operands, workspace) };
        match workspace {
            Some(callers) => launch(callers.address()),
            None => self.workspace.lend(stream, launch),
        }
    }

    /// Checks every element of `d` against a reference in double precision, within the bound that
    /// rounding allows. At large K that bound is loose: [`self_test`](Self::self_test) is not.
    pub fn verify(&self, inputs: Inputs<'_>, d: &impl Memory) -> Result<()> {
        let d = d.lend(self.borrower("D", None))?;
        self.check(inputs, &[(&self.kernel_name(), d.slice)], false)
    }

    /// Checks each named result. With `small_integers`, no partial sum of these inputs needs rounding.
    pub(super) fn check(
        &self,
        inputs: Inputs<'_>,
        results: &[(&str, Slice<'_>)],
        small_integers: bool,
    ) -> Result<()> {
        let (problem, _) = self.for_run(inputs)?;
        if problem.fuses_expression {
            let rule = "the reference cannot compute your C++; verify a plan without it";
            return Err(Error::invalid("epilogue", rule));
        }
        if inputs.packed.is_some() {
            let rule = "it is packed; verify with the dense matrix that it stands for";
            return Err(Error::invalid(self.problem.sparse_operand().unwrap_or(Operand::B), rule));
        }
        results.iter().try_for_each(|(_, result)| fitted("D", *result, problem.d).map(drop))?;
        let loans = inputs.lend(&problem, &self.device, None, &[])?;
        if problem.adds_c && loans.c.is_none() {
            return Err(Error::invalid(
                "C",
                "D no longer holds it; verify with a copy, passed to `c`",
            ));
        }
        let target = self.device.target().filter(|_| self.cpu.is_none());
        let verifier = Verifier::of(target, self.device.is_gpu(), problem.a.element);
        verify::check(&verifier, &problem, &loans.map(|it| it.slice), results, small_integers)
    }

    /// Runs the plan on seeded `data` of its own, and checks every element. On
    /// [`Data::SmallIntegers`] the sums must be exact, so that one dropped term fails.
    pub fn self_test(&self, data: Data) -> Result<()> {
        let trial = Trial::new(self, data)?;
        let mut d = self.output_buffer()?;
        self.run(&self.device.stream()?, trial.inputs(), &mut d)?;
        trial.check(&[(&self.kernel_name(), &d)])
    }
}
