//! A problem with its kernel chosen and compiled.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use super::families::cpu;
use super::inputs::{check_apart, fitted};
use super::problem::{Canonical, Operand, Operands, Problem};
use super::{Inputs, PlanBuilder, Run, Trial, reference};
use crate::engine::{Loaded, Request, Workspace};
use crate::error::{Error, Result};
use crate::matrix::random::Data;
use crate::runtime::{Borrower, Buffer, Device, Memory, MemoryMut, Slice, SliceMut, Stream};
use crate::toolchain::Emit;
use crate::verify::Verifier;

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
    pub(super) settings: PlanBuilder,
    pub(super) canonical: Canonical,
    pub(super) prepared: Prepared,
    /// For runs of other forms, each with or without the caller's workspace.
    pub(super) variants: Mutex<Vec<(Form, bool, Arc<Prepared>)>>,
}

/// What kernels have compiled in, of all that a run may change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Form {
    adds_product: bool,
    adds_c: bool,
    has_epilogue: bool,
    start_alignments: [usize; 3],
}

impl Form {
    fn of(problem: &Canonical) -> Self {
        Self {
            adds_product: problem.alpha != 0.0,
            adds_c: problem.adds_c(),
            has_epilogue: problem.has_epilogue(),
            start_alignments: [problem.a, problem.b, problem.d].map(|view| view.start_alignment),
        }
    }
}

/// The kernels of one form.
#[derive(Debug)]
pub(super) struct Prepared {
    /// Each with the largest M that it is for, in that order.
    pub kernels: Vec<(usize, Arc<Loaded<Plan>>)>,
    pub workspace: Workspace,
}

impl Prepared {
    /// `m` is in the plan's range.
    fn kernel(&self, m: usize) -> &Loaded<Plan> {
        &self.kernels[self.kernels.partition_point(|(most_rows, _)| *most_rows < m)].1
    }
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
        Self::builder(device, problem).candidates()
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.settings.device
    }

    /// The problem that it solves.
    pub fn problem(&self) -> &Problem {
        &self.settings.problem
    }

    /// The name of the kernel that was chosen for the problem's own M.
    pub fn kernel_name(&self) -> String {
        self.prepared.kernel(self.problem().shape().m).name.clone()
    }

    /// That kernel, compiled for the device's target: as assembly, for instance.
    pub fn compile(&self, emit: Emit) -> Result<Vec<u8>> {
        Request::<Self>::new(&self.canonical, self.device()).compile(&self.kernel_name(), emit)
    }

    /// Its kernel, if that is the CPU's.
    pub(crate) fn on_cpu(&self) -> Option<&cpu::Gemm> {
        (&*self.prepared.kernel(0).executable as &dyn Any).downcast_ref()
    }

    /// The device memory that a run needs, for the parts of a split K and for copies of operands that
    /// must be realigned or transposed.
    pub fn workspace_bytes(&self) -> usize {
        self.prepared.workspace.bytes
    }

    /// A buffer for D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffer(&self) -> Result<Buffer> {
        self.device().poisoned(self.problem().output_type(), self.problem().lengths()?[2])
    }

    /// Queues the GEMM on `stream`, and waits for nothing. It refuses memory that does not fit the
    /// problem before it writes anything.
    ///
    /// It allocates nothing and compiles nothing, with one exception. The first run that needs another
    /// kernel than the planned one gets that: if its memory is less aligned than the problem says, or if
    /// [its alpha](Inputs::alpha) or beta adds a step to the epilogue or takes one away.
    pub fn run(&self, stream: &Stream, inputs: Inputs<'_>, d: &mut impl MemoryMut) -> Result<()> {
        let mut d = d.lend_mut(self.borrower("D", Some(stream)))?;
        self.queue(stream, inputs, d.slice.reborrowed(), None)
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
        let workspace = self.prepared.workspace.within(workspace.slice.as_slice())?;
        self.queue(stream, inputs, d.slice.reborrowed(), Some(workspace))
    }

    /// As [`run_in`](Self::run_in), with this alpha and beta, for a caller that has checked its memory.
    ///
    /// # Safety
    /// `stream` is on the plan's device. So are `inputs` and `d`, which have the problem's types, spans and
    /// alignment, and belong to no buffer. Only a packed operand may overlap `d`.
    pub(crate) unsafe fn run_fitted(
        &self,
        stream: &Stream,
        (mut inputs, [alpha, beta]): (Operands<Slice<'_>>, [f64; 2]),
        d: SliceMut<'_>,
        workspace: &mut SliceMut<'_>,
    ) -> Result<()> {
        if let Some(operand) = self.problem().sparse_operand() {
            let (name, packed) =
                if operand == Operand::A { ("A", inputs.a) } else { ("B", inputs.b) };
            check_apart(("D", d.as_slice()), (name, self.room_for_packed(packed)?))?;
        }
        let stated = self.problem().alpha(alpha).beta(beta);
        let problem = self.canonical_of(&stated)?;
        inputs.c = inputs.c.filter(|_| problem.adds_c());
        let inputs = if problem.swapped { inputs.transposed() } else { inputs };
        let workspace = self.prepared.workspace.within(workspace.as_slice())?;
        // SAFETY: passed on from the caller.
        unsafe {
            self.dispatch(
                stream,
                (&stated, &problem),
                Run { inputs, d, panels: None },
                Some(workspace),
            )
        }
    }

    /// Most runs are of the plan's own problem, which need not be checked again.
    fn canonical_of(&self, stated: &Problem) -> Result<Cow<'_, Canonical>> {
        match stated == self.problem() {
            true => Ok(Cow::Borrowed(&self.canonical)),
            false => stated.canonical().map(Cow::Owned),
        }
    }

    pub(super) fn borrower<'a>(
        &'a self,
        operand: &'static str,
        stream: Option<&'a Stream>,
    ) -> Borrower<'a> {
        Borrower { operand, device: self.device(), stream }
    }

    /// The problem with the M, alpha and beta that `inputs` name.
    fn for_run(&self, inputs: Inputs<'_>) -> Result<Problem> {
        let (problem, Inputs { rows, alpha, beta, .. }) = (self.problem(), inputs);
        let range = self.settings.fewest_rows..=problem.shape().m;
        let m = rows.unwrap_or(*range.end());
        if !range.contains(&m) {
            let rule = format!(
                "the plan takes {range:?}, not {m}; plan for the largest, with `rows_from`"
            );
            return Err(Error::invalid("M", rule));
        }
        let (alpha, beta) =
            (alpha.unwrap_or(problem.features.alpha), beta.unwrap_or(problem.features.beta));
        Ok(problem.with_rows(m).alpha(alpha).beta(beta))
    }

    /// The kernels for a run of `problem`, which has another `form` than the plan's.
    fn variant(&self, problem: Problem, form: Form, has_workspace: bool) -> Result<Arc<Prepared>> {
        let variants = || self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., known)) =
            variants().iter().find(|it| (it.0, it.1) == (form, has_workspace))
        {
            return Ok(known.clone());
        }
        let mut settings = self.settings.clone();
        settings.problem = problem.with_rows(self.problem().shape().m);
        if has_workspace || !settings.owns_workspace {
            settings.owns_workspace = false;
            settings.workspace_limit = if has_workspace { self.workspace_bytes() } else { 0 };
        }
        // Packed weights suit only the kind of kernel that they were packed for.
        if self.on_cpu().is_none() {
            settings.device = settings.device.for_kernels()?;
        }
        let prepared = match settings.prepare() {
            Err(Error::Refused { .. } | Error::UnknownName { .. })
                if settings.kernel.take().is_some() =>
            {
                settings.prepare()
            }
            outcome => outcome,
        };
        prepared.map(Arc::new).inspect(|it| variants().push((form, has_workspace, it.clone())))
    }

    /// `workspace` is the caller's, and borrowed mutably.
    fn queue(
        &self,
        stream: &Stream,
        inputs: Inputs<'_>,
        mut d: SliceMut<'_>,
        workspace: Option<Slice<'_>>,
    ) -> Result<()> {
        self.device().check_owns("stream", stream.device())?;
        let stated = self.for_run(inputs)?;
        let problem = self.canonical_of(&stated)?;
        let result = fitted("D", d.as_slice(), problem.d)?;
        let written = [("D", result), ("workspace", workspace.unwrap_or(result.part(0..0)?))];
        check_apart(written[1], written[0])?;
        let loans = inputs.lend(self, &problem, Some(stream), &written)?;
        if result.len() == 0 {
            return Ok(());
        }
        let (slices, start) =
            (
                loans.map(|it| it.slice),
                |slice: Slice<'_>| if slice.len() == 0 { 0 } else { slice.address() },
            );
        let [a, b] = if problem.swapped { [slices.b, slices.a] } else { [slices.a, slices.b] };
        let panels = inputs.panels();
        let actual = stated.starting_at([
            start(a),
            if panels.is_some() { 0 } else { start(b) },
            result.address() | slices.c.map_or(0, start),
        ]);
        let problem = if actual == stated { problem } else { self.canonical_of(&actual)? };
        let run = Run { inputs: slices, d: d.reborrowed(), panels };
        // SAFETY: the memory was just checked.
        unsafe { self.dispatch(stream, (&actual, &problem), run, workspace) }
    }

    /// Queues the kernel for a run's problem, as it is stated and as kernels see it.
    ///
    /// # Safety
    /// `run` suits that problem, and a `workspace` has room for the plan's.
    unsafe fn dispatch(
        &self,
        stream: &Stream,
        (stated, problem): (&Problem, &Canonical),
        run: Run<'_>,
        workspace: Option<Slice<'_>>,
    ) -> Result<()> {
        let form = Form::of(problem);
        let variant = (form != Form::of(&self.canonical))
            .then(|| self.variant(*stated, form, workspace.is_some()))
            .transpose()?;
        let prepared = variant.as_deref().unwrap_or(&self.prepared);
        let kernel = &prepared.kernel(stated.shape().m).executable;
        // SAFETY: the kernel is of this form and for this M, and the workspace is enough for each of
        // the form's kernels.
        let queue = |workspace| unsafe { kernel.queue(stream, problem, run, workspace) };
        match workspace {
            Some(callers) => queue(callers.address()),
            None => prepared.workspace.lend(stream, queue),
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
        let problem = self.for_run(inputs)?.canonical()?;
        if problem.fuses_expression {
            let rule = "the reference cannot compute your C++; verify a plan without it";
            return Err(Error::invalid("epilogue", rule));
        }
        if inputs.packed.is_some() {
            let rule = "it is packed; verify with the dense matrix that it stands for";
            return Err(Error::invalid(
                self.problem().sparse_operand().unwrap_or(Operand::B),
                rule,
            ));
        }
        results.iter().try_for_each(|(_, result)| fitted("D", *result, problem.d).map(drop))?;
        let loans = inputs.lend(self, &problem, None, &[])?;
        if problem.adds_c() && loans.c.is_none() {
            return Err(Error::invalid(
                "C",
                "D no longer holds it; verify with a copy, passed to `c`",
            ));
        }
        let target = self.device().target().filter(|_| self.on_cpu().is_none());
        let verifier = Verifier::of(target, self.device().is_gpu(), problem.a.element)
            .with_coarse_sums(problem.coarse_sums);
        reference::check(&verifier, &problem, &loans.map(|it| it.slice), results, small_integers)
    }

    /// Runs the plan on seeded `data` of its own, and checks every element. On
    /// [`Data::SmallIntegers`] the sums must be exact, so that one dropped term fails.
    pub fn self_test(&self, data: Data) -> Result<()> {
        let trial = Trial::new(self, data)?;
        let mut d = self.output_buffer()?;
        self.run(&self.device().stream()?, trial.inputs(), &mut d)?;
        trial.check(self, &[(&self.kernel_name(), &d)])
    }
}
