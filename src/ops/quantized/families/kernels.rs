//! What the families of GPU kernels share: the copy of A before their kernel, and the sum of a split K after it.

use std::fmt::{self, Debug, Display};
use std::sync::Arc;

use super::prepare;
use crate::engine::{Choice, Executable, Family, Request, WORKSPACE_ALIGNMENT, shared_kernel};
use crate::error::{Error, Result};
use crate::matrix::quantized::format::{Codes, Offsets, PANEL, Plane, Scaling};
use crate::numeric::ElementType::{Bf16, F32};
use crate::ops::gemm::families::kernels::arguments::{Addresses, with_macros};
use crate::ops::gemm::families::kernels::reduce;
use crate::ops::gemm::problem::{Canonical, Scales, View};
use crate::ops::grouped::Run;
use crate::ops::grouped::families::arguments::{Route, Status, with_routing_macros};
use crate::ops::grouped::families::kernels::used_groups;
use crate::ops::quantized::{Checked, Plan};
use crate::runtime::{Device, Kernel, Stream};
use crate::target::Target;
use crate::toolchain::Source;

/// A tile's rows of the copy span under 1 GiB, and AMD counts a grid's threads in 32 bits.
const DEEPEST: usize = 1 << 20;
const MOST_ROWS: usize = (1 << 23) - 1;

/// The kernel's `packed_weights`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct PackedWeights {
    blocks: u64,
    channel_scales: u64,
    panels: u32,
    steps: u32,
}

/// What a launch is told.
pub(super) struct Launching {
    /// The [`product`], and where its operands are.
    pub product: Canonical,
    pub operands: Addresses,
    pub route: Route,
    pub weights: PackedWeights,
    /// Those of a split K, and their address.
    pub parts: (View, u64),
}

/// The settings of one kernel. It displays as its name.
pub(super) trait Configuration: Copy + Debug + Display + Send + Sync + 'static {
    /// Whether its kernel sees the transposed product.
    const IS_TRANSPOSED: bool;

    /// Those that can run the problem.
    fn all(problem: &Checked, target: Target) -> Vec<Self>;

    /// The problem as its kernels take it. The functions below are given this.
    fn seen(self, problem: &Checked) -> Checked {
        *problem
    }

    /// Roughly.
    fn microseconds(self, problem: &Checked, device: &Device) -> f64;

    /// The parts of K that a second kernel adds up.
    fn parts(self) -> usize {
        1
    }

    /// A kernel `quantized`, with its own macros.
    fn source(self, problem: &Checked, target: Target) -> Source;

    /// # Safety
    /// The kernel is its own. The addresses are of memory on its device that holds all that the problem
    /// spans, and nothing else uses D, the parts or the status meanwhile.
    unsafe fn launch(
        self,
        kernel: &Kernel,
        stream: &Stream,
        problem: &Checked,
        given: Launching,
    ) -> Result<()>;
}

/// The problem as the main kernel sees it: A is the copy if there is one, with the scales of its rows.
pub(super) fn product(problem: &Checked) -> Canonical {
    let mut product = problem
        .routed
        .canonical
        .with_a_scales(problem.has_row_scales().then_some(Scales::PER_CHANNEL));
    product.a = prepare::copy(problem).unwrap_or(product.a);
    product.b.element = product.a.element;
    product
}

/// The same for the sum of the parts, which are floats.
fn sum_of_parts(problem: &Checked) -> Canonical {
    let mut product = product(problem);
    (product.a.element, product.b.element) = (Bf16, Bf16);
    product
}

/// Of x.
pub(super) fn steps(problem: &Checked) -> usize {
    problem.storage.steps() * prepare::terms(problem)
}

/// Whether each group has sums of its own.
pub(super) fn promotes(problem: &Checked) -> bool {
    !matches!(problem.storage.format.scaling, Scaling::Channel | Scaling::Folded)
}

/// The bytes that a run is likely to read and write.
pub(super) fn traffic(problem: &Checked) -> f64 {
    let (Canonical { a, d, .. }, storage) = (product(problem), problem.storage);
    let used = if problem.routed.has_ends { used_groups(&problem.routed) } else { 1.0 };
    used * (storage.panels() * storage.panel_bytes()) as f64
        + (a.padded_bytes() + d.padded_bytes()) as f64
}

/// The strips of up to `height` rows that there are likely to be.
pub(super) fn strips(problem: &Checked, height: usize) -> f64 {
    match problem.routed.has_ends {
        true => crate::ops::grouped::families::kernels::strips(&problem.routed, height),
        false => problem.routed.rows().div_ceil(height) as f64,
    }
}

/// Refuses what a problem may ask for, but no kernel does.
fn check_limits(problem: &Checked) -> Result<()> {
    let (routed, format) = (&problem.routed, problem.storage.format);
    let (subject, rule) = if routed.is_gated && !routed.canonical.d.cols.is_multiple_of(PANEL) {
        ("gated weights", "on a GPU each half has a multiple of 64 rows; multiply the halves apart")
    } else if problem.is_int8() && (format.codes, format.offsets) == (Codes::Int8, Offsets::Zeros) {
        ("dynamic int8", "on a GPU it takes no 8-bit weights with zero points; leave it out")
    } else if problem.storage.depth > DEEPEST || routed.rows() > MOST_ROWS {
        ("a quantised product", "on a GPU K is at most 2^20, and M under 2^23; split it")
    } else {
        return Ok(());
    };
    Err(Error::refused(subject, rule))
}

/// A configuration as the engine sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernels<C>(C);

impl<C: Configuration> Display for Kernels<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl<C: Configuration> Kernels<C> {
    /// The bytes of the status, the copy of A, its scales and the parts, which the workspace holds in that order.
    fn sections(self, problem: &Checked) -> [usize; 4] {
        let parts =
            (self.0.parts() > 1).then(|| reduce::parts(&sum_of_parts(problem), self.0.parts()));
        let [copy, scales] = prepare::bytes(problem);
        [
            usize::from(problem.routed.has_ends) * WORKSPACE_ALIGNMENT,
            copy,
            scales,
            parts.map_or(0, |it| it.padded_bytes() as usize),
        ]
    }

    fn fusing(self, problem: &Checked, target: Target, expression: Option<&str>) -> Source {
        let (product, format) = (product(problem), problem.storage.format);
        let product = match self.0.parts() {
            2.. => product.plain_into(View { element: F32, ..product.d }),
            _ if C::IS_TRANSPOSED => product.transposed(),
            _ => product,
        };
        let source = with_macros(self.0.source(problem, target), &product, expression);
        let [scales, offsets, shared] =
            format.planes().map(|Plane { start, slots, bytes }| format!("{start},{slots},{bytes}"));
        // The copy is gathered already.
        with_routing_macros(source, &problem.routed.gathered())
            .define("CODES", format!("{:?}", format.codes).to_lowercase())
            .define("SCALING", format!("{:?}", format.scaling).to_lowercase())
            .define("OFFSETS", format!("{:?}", format.offsets).to_lowercase())
            .define("CODE_BITS", format.codes.bits())
            .define("GROUP_DEPTH", format.depth)
            .define("PROMOTES", u8::from(promotes(problem)))
            .define("SCALE_PLANE", scales)
            .define("OFFSET_PLANE", offsets)
            .define("SHARED_PLANE", shared)
            .define("BLOCK_BYTES", format.block_bytes())
            .define("TERMS", prepare::terms(problem))
            .define("HAS_ENDS", problem.routed.has_ends)
    }
}

impl<C: Configuration> Family<Plan> for Kernels<C> {
    fn candidates(Request { problem, device, .. }: Request<'_, Plan>) -> Result<Vec<Self>> {
        if device.multiplies_on_cpu() {
            return Ok(Vec::new());
        }
        check_limits(problem)?;
        Ok(C::all(problem, device.kernel_target()?).into_iter().map(Self).collect())
    }

    fn parse(choice: &Choice, problem: &Checked, target: Option<Target>) -> Option<Result<Self>> {
        let is_named = |it: &C| it.to_string().eq_ignore_ascii_case(choice.name.trim());
        C::all(problem, target?).into_iter().find(is_named).map(|it| Ok(Self(it)))
    }

    fn check(&self, request: Request<'_, Plan>) -> Result<()> {
        // There the weights are packed for the CPU.
        if request.device.multiplies_on_cpu() {
            return Err(Error::refused(
                format!("kernel `{self}`"),
                "name its device, such as emu:gfx942",
            ));
        }
        check_limits(request.problem)
    }

    fn microseconds(&self, request: Request<'_, Plan>) -> f64 {
        self.0.microseconds(&self.0.seen(request.problem), request.device)
    }

    fn workspace_bytes(&self, problem: &Checked) -> usize {
        self.sections(&self.0.seen(problem)).iter().sum()
    }

    fn source(&self, problem: &Checked, target: Target) -> Option<Source> {
        Some(self.fusing(&self.0.seen(problem), target, None))
    }

    fn load(
        &self,
        Request { problem, device, fused_text, .. }: Request<'_, Plan>,
    ) -> Result<Box<dyn Executable<Plan>>> {
        let (target, problem) = (device.kernel_target()?, &self.0.seen(problem));
        let optional = |source: Option<Source>, name| {
            source.map(|it| shared_kernel(device, it, name)).transpose()
        };
        let sum = (self.0.parts() > 1)
            .then(|| with_macros(reduce::source(), &sum_of_parts(problem), fused_text));
        Ok(Box::new(Compiled {
            kernels: *self,
            prepare: optional(prepare::source(problem, target), "prepare")?,
            multiply: shared_kernel(device, self.fusing(problem, target, fused_text), "quantized")?,
            reduce: optional(sum, "reduce")?,
        }))
    }
}

#[derive(Debug)]
struct Compiled<C> {
    kernels: Kernels<C>,
    prepare: Option<Arc<Kernel>>,
    multiply: Arc<Kernel>,
    reduce: Option<Arc<Kernel>>,
}

impl<C: Configuration> Executable<Plan> for Compiled<C> {
    unsafe fn queue(
        &self,
        stream: &Stream,
        problem: &Checked,
        run: Run<'_>,
        mut workspace: u64,
    ) -> Result<()> {
        let problem = &self.kernels.0.seen(problem);
        let (routed, storage, own) = (&problem.routed, problem.storage, self.kernels.0);
        let [status, copy, scales, parts] = self.kernels.sections(problem).map(|bytes| {
            workspace += bytes as u64;
            workspace - bytes as u64
        });
        let mut operands =
            Addresses::new(run.inputs.map(|it| it.address()), run.d.as_slice().address());
        let route = Route::new(routed, run.routing.map(|it| it.address()), status);
        let [channel_scales, permutation] =
            [storage.channel_scales_start(), storage.permutation_start()]
                .map(|start| operands.b + start as u64);
        let weights = PackedWeights {
            blocks: operands.b,
            channel_scales,
            panels: storage.panels() as u32,
            steps: storage.steps() as u32,
        };
        let (sum, product) = (sum_of_parts(problem), product(problem));
        let parts = (reduce::parts(&sum, own.parts()), parts);
        // SAFETY: passed on from the caller. Each section of the workspace has room for what it is given.
        unsafe {
            if routed.has_ends {
                stream.zero(status, size_of::<Status>())?;
            }
            if routed.rows() == 0 {
                return Ok(());
            }
            if let Some(kernel) = &self.prepare {
                prepare::launch(
                    kernel,
                    stream,
                    problem,
                    [operands.a, copy, scales, permutation],
                    &route,
                )?;
                (operands.a, operands.scales[0]) = (copy, scales);
            }
            own.launch(
                &self.multiply,
                stream,
                problem,
                Launching { product, operands, route, weights, parts },
            )?;
            self.reduce
                .iter()
                .try_for_each(|kernel| reduce::launch(kernel, stream, &sum, operands, parts))
        }
    }
}
