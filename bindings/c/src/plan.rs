//! Plans, and their runs.

use std::ffi::{CString, c_char, c_void};

use wavemma::ElementType::U8;
use wavemma::sparse::Operand;
use wavemma::{Device, Inputs, Plan, grouped, quantized};

use crate::device::wavemma_device;
use crate::handles::Handled;
use crate::operands::{wavemma_memory, wavemma_operands};
use crate::problem::{Types, wavemma_problem};
use crate::status::{Outcome, give, invalid, optional_text, sized, status_of, wavemma_status};
use crate::weights::{Held, wavemma_weights};

/// One product, ready to run any number of times, from any thread.
pub struct wavemma_plan {
    kind: Kind,
    device: Device,
    types: Types,
    kernel: CString,
    workspace_bytes: usize,
}

#[allow(clippy::large_enum_variant, reason = "each is alone in its allocation")]
enum Kind {
    Gemm(Plan),
    Grouped(grouped::Plan),
    Quantized(quantized::Plan),
}

impl Handled for wavemma_plan {
    const NAME: &'static str = "plan";
}

impl wavemma_plan {
    unsafe fn new(device: &Device, stated: wavemma_problem) -> Outcome<Self> {
        // SAFETY: here and below, passed on from the caller.
        let ((product, types), kernel) =
            unsafe { (stated.product()?, optional_text("kernel", stated.kernel)?) };
        let (groups, weights) = (
            stated.grouped(product)?,
            (!stated.weights.is_null()).then(|| Handled::of(stated.weights)),
        );
        let format = weights.transpose()?.and_then(|it| {
            if let Held::Quantized(_, format) = it.held { Some(format) } else { None }
        });
        // The three builders have these methods alike.
        macro_rules! built {
            ($kind:ident, $builder:expr) => {{
                let builder =
                    kernel.into_iter().fold($builder, |builder, name| builder.kernel(name));
                let plan = if stated.has_callers_workspace != 0 {
                    builder.callers_workspace()
                } else {
                    builder
                }
                .build()?;
                let (kernel, workspace_bytes) =
                    (CString::new(plan.kernel_name()).unwrap_or_default(), plan.workspace_bytes());
                Ok(Self {
                    kind: Kind::$kind(plan),
                    device: device.clone(),
                    types,
                    kernel,
                    workspace_bytes,
                })
            }};
        }
        // SAFETY: passed on from the caller.
        let dynamic =
            unsafe { optional_text("dynamic", stated.dynamic) }?.map(str::parse).transpose()?;
        match (format, groups) {
            (None, _) if dynamic.is_some() => {
                Err(invalid("dynamic", "it needs quantised `weights`"))
            }
            (None, None) if stated.fewest_rows > 0 => {
                built!(Gemm, Plan::builder(device, product).rows_from(stated.fewest_rows))
            }
            (None, None) => built!(Gemm, Plan::builder(device, product)),
            _ if stated.fewest_rows > 0 => Err(invalid(
                "fewest_rows",
                "only a dense or 2:4 plan has it; make a plan for each m",
            )),
            (None, Some(groups)) => built!(Grouped, grouped::Plan::builder(device, groups)),
            (Some(format), _) => {
                let problem = groups.map_or(quantized::Problem::new(product, format), |it| {
                    quantized::Problem::grouped(it, format)
                });
                built!(Quantized, quantized::Plan::builder(device, problem.dynamic(dynamic)))
            }
        }
    }

    fn gemm(&self) -> Outcome<&Plan> {
        match &self.kind {
            Kind::Gemm(plan) => Ok(plan),
            _ => Err(invalid(
                "plan",
                "it is grouped or quantised, and only a dense or 2:4 one packs",
            )),
        }
    }

    unsafe fn run(&self, stream: *mut c_void, given: wavemma_operands) -> Outcome {
        let (device, types) = (&self.device, self.types);
        let sparse = self.gemm().ok().and_then(|plan| plan.problem().sparse_operand());
        let stored = |operand, element| if sparse == Some(operand) { U8 } else { element };
        let weights = (!given.weights.is_null()).then(|| Handled::of(given.weights)).transpose()?;
        // SAFETY: as above.
        let (stream, a, b, extras, mut d, mut workspace, numbers) = unsafe {
            (
                device.borrow_stream(stream),
                given.a.slice("a", device, stored(Operand::A, types.a))?,
                given.b.slice("b", device, stored(Operand::B, types.b))?,
                given.extras(device, types)?,
                given.d.slice_mut("d", device, types.d)?,
                given.workspace.slice_mut("workspace", device, U8)?,
                (given.m.as_ref(), given.alpha.as_ref(), given.beta.as_ref()),
            )
        };
        // The three operators have these methods alike.
        macro_rules! run {
            ($plan:expr, $inputs:expr) => {{
                let inputs = $inputs.bias(extras.bias.as_ref()).gate(extras.gate.as_ref());
                let inputs =
                    inputs.residual(extras.residual.as_ref()).d_scale(extras.d_scale.as_ref());
                let inputs =
                    if extras.c_is_d { inputs.c_in_d() } else { inputs.c(extras.c.as_ref()) };
                match given.workspace.data.is_null() {
                    true => Ok($plan.run(&stream, inputs, &mut d)?),
                    false => Ok($plan.run_in(&stream, inputs, &mut d, &mut workspace)?),
                }
            }};
        }
        let (scales, indices, row_weights) = (
            extras.scales.each_ref().map(Option::as_ref),
            extras.indices.as_ref(),
            extras.row_weights.as_ref(),
        );
        match (&self.kind, weights.as_ref().map(|it| &it.held), &extras.ends) {
            (Kind::Gemm(plan), held @ (None | Some(Held::Dense(_))), None)
                if indices.or(row_weights).is_none() =>
            {
                let inputs = match (held, sparse) {
                    (Some(Held::Dense(weights)), _) => Inputs::packed(&a, weights),
                    (_, None) => Inputs::new(&a, &b),
                    (_, Some(Operand::A)) => Inputs::packed_in(&b, &a),
                    (_, Some(Operand::B)) => Inputs::packed_in(&a, &b),
                };
                let inputs = numbers.0.map_or(inputs, |m| inputs.rows(*m));
                let inputs = numbers.1.map_or(inputs, |alpha| inputs.alpha(*alpha));
                let inputs = numbers.2.map_or(inputs, |beta| inputs.beta(*beta));
                run!(plan, inputs.a_scales(scales[0]).b_scales(scales[1]))
            }
            (Kind::Gemm(_), ..) => Err(invalid(
                "operands",
                "the plan has no groups and no quantised weights; plan with them",
            )),
            _ if numbers != (None, None, None) => Err(invalid(
                "m, alpha and beta",
                "a grouped or quantised run has its plan's; leave them NULL",
            )),
            (Kind::Grouped(plan), None, Some(ends)) => {
                run!(
                    plan,
                    grouped::Inputs::new(&a, &b, ends)
                        .scales(scales)
                        .indices(indices)
                        .row_weights(row_weights)
                )
            }
            (Kind::Grouped(_), ..) => {
                Err(invalid("operands", "a grouped run takes `b` and `ends`, and no `weights`"))
            }
            (Kind::Quantized(plan), Some(Held::Quantized(weights, _)), ends)
                if scales.iter().all(Option::is_none) =>
            {
                let inputs =
                    quantized::Inputs::new(&a, weights).indices(indices).row_weights(row_weights);
                run!(plan, ends.as_ref().map_or(inputs, |ends| inputs.ends(ends)))
            }
            (Kind::Quantized(_), ..) => {
                Err(invalid("operands", "a quantised run takes quantised `weights`, and no scales"))
            }
        }
    }
}

/// Chooses a kernel, and compiles it unless it is in the cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_create(
    device: *const wavemma_device,
    problem: *const wavemma_problem,
    plan: *mut *mut wavemma_plan,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe {
        give("plan", plan, || {
            Ok(wavemma_plan::new(&Handled::of(device)?.device, sized("problem", problem)?)?
                .into_handle())
        })
    })
}

/// Work that has been queued goes on. NULL is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn wavemma_plan_destroy(plan: *mut wavemma_plan) -> wavemma_status {
    status_of(|| Handled::destroy(plan))
}

/// The name of its kernel. The text lasts until it is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_kernel(
    plan: *const wavemma_plan,
    name: *mut *const c_char,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe { give("name", name, || Ok(Handled::of(plan)?.kernel.as_ptr())) })
}

/// The workspace that a run needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_workspace_bytes(
    plan: *const wavemma_plan,
    bytes: *mut usize,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe { give("bytes", bytes, || Ok(Handled::of(plan)?.workspace_bytes)) })
}

/// Queues the product on a cudaStream_t or hipStream_t, or NULL for the default one. Off a GPU it runs at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_run(
    plan: *const wavemma_plan,
    stream: *mut c_void,
    operands: *const wavemma_operands,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe { Handled::of(plan)?.run(stream, sized("operands", operands)?) })
}

/// The memory that `wavemma_plan_prune_and_pack` fills.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_packed_bytes(
    plan: *const wavemma_plan,
    bytes: *mut usize,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe { give("bytes", bytes, || Ok(Handled::of(plan)?.gemm()?.packed_bytes()?)) })
}

/// Queues packing the 2:4 operand from `dense`, which lies as the problem says. Of each four elements along K the
/// two largest stay. The result is for this kind of device and this version, and not for storing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_prune_and_pack(
    plan: *const wavemma_plan,
    stream: *mut c_void,
    dense: wavemma_memory,
    packed: wavemma_memory,
) -> wavemma_status {
    // SAFETY: as above.
    status_of(|| unsafe {
        let own = Handled::of(plan)?;
        let (from, mut to) = (
            dense.slice("dense", &own.device, own.types.a)?,
            packed.slice_mut("packed", &own.device, U8)?,
        );
        Ok(own.gemm()?.prune_and_pack(&own.device.borrow_stream(stream), &from, &mut to)?)
    })
}

/// Packs a dense B for the CPU, so that runs need not. They then take `weights` in its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_pack(
    plan: *const wavemma_plan,
    b: wavemma_memory,
    weights: *mut *mut wavemma_weights,
) -> wavemma_status {
    let pack = || {
        let own = Handled::of(plan)?;
        // SAFETY: as above.
        let (plan, b) = (own.gemm()?, unsafe { b.slice("b", &own.device, own.types.b) }?);
        let shape = plan.problem().shape();
        Ok(wavemma_weights { held: Held::Dense(plan.pack(&b)?), sizes: [1, shape.n, shape.k] }
            .into_handle())
    };
    // SAFETY: as above.
    status_of(|| unsafe { give("weights", weights, pack) })
}

/// Waits for the last run with this workspace, or with none, and fails if that met a wrong end or index. A GPU cannot
/// refuse those beforehand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemma_plan_check_routing(
    plan: *const wavemma_plan,
    workspace: wavemma_memory,
) -> wavemma_status {
    status_of(|| {
        let own = Handled::of(plan)?;
        // SAFETY: as above.
        let memory = unsafe { workspace.slice("workspace", &own.device, U8) }?;
        Ok(match (&own.kind, workspace.data.is_null()) {
            (Kind::Gemm(_), _) => Ok(()),
            (Kind::Grouped(plan), true) => plan.check_routing(),
            (Kind::Grouped(plan), false) => plan.check_routing_in(&memory),
            (Kind::Quantized(plan), true) => plan.check_routing(),
            (Kind::Quantized(plan), false) => plan.check_routing_in(&memory),
        }?)
    })
}
