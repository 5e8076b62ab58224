//! From a grouped or quantised product of arrays to a problem, and what must be copied first.

use super::{Job, Recipe, Routed};
use crate::array::scales::{self, Table};
use crate::array::staging::Staging;
use crate::array::strided::{Axis, Strided};
use crate::array::{Array, Matmul};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::matrix::quantized::format::Storage;
use crate::numeric::ElementType::F32;
use crate::ops::gemm::problem::{Operands, Scales, Step, View};
use crate::ops::grouped::{Integers, Problem, Routing};
use crate::ops::quantized;

#[derive(Clone, Copy)]
pub(in crate::array) struct Lowering<'a, 'b> {
    pub product: &'b Matmul<'a>,
    pub routed: Option<&'b Routed<'a>>,
    /// What `b` holds, if it is packed; and what `a` is rounded to.
    pub weights: Option<(Storage, Option<quantized::Dynamic>)>,
}

/// How an array is seen by the product, if it can be.
type Seeing = fn(&Strided) -> Option<Strided>;

fn as_it_is(part: &Strided) -> Option<Strided> {
    Some(part.clone())
}

/// With all its axes but the last as one.
fn as_rows(part: &Strided) -> Option<Strided> {
    let (cols, others) = part.axes.split_last()?;
    let rows = others.iter().try_rfold(Axis::ONE, |inner, outer| outer.merged(inner))?;
    Some(Strided { axes: [rows, *cols].into_iter().collect(), ..*part })
}

/// Whether a product can take it where it lies, in that `layout` if one is given.
fn suits(staging: &Staging, part: &Strided, layout: Option<Layout>) -> bool {
    staging.can_read(part)
        && layout.is_none_or(|wanted| part.layout(wanted).is_some_and(|it| it.0 == wanted))
}

fn operand(
    staging: &mut Staging,
    array: &Array<'_>,
    layout: Option<Layout>,
    seen: Seeing,
) -> Strided {
    let part = &array.elements;
    seen(part).filter(|it| suits(staging, it, layout)).unwrap_or_else(|| {
        let copy =
            part.packed(part.dtype, layout.unwrap_or_else(|| part.nearest_layout()), |_| false);
        seen(&staging.input(part.clone(), copy)).expect("a copy has no gaps")
    })
}

fn broadcast(name: &str, array: &Array<'_>, shape: &[usize]) -> Result<Strided> {
    let rule =
        || format!("its shape is {:?}, which does not broadcast to {shape:?}", array.shape());
    array.elements.broadcast(shape).ok_or_else(|| Error::invalid(name, rule()))
}

/// D; and C, the gate and the residual, which must lie as it does.
fn result(
    staging: &mut Staging,
    out: &Array<'_>,
    others: [Option<Strided>; 3],
    seen: Seeing,
) -> (Strided, [Option<Strided>; 3]) {
    let is_writable = |d: &Strided| {
        let one_matrix = Strided { axes: d.matrix().into_iter().collect(), ..*d }.span();
        let is_apart =
            |axis: &Axis| axis.size == 1 || axis.stride as u64 >= one_matrix.end - one_matrix.start;
        suits(staging, d, Some(RowMajor)) && d.batch().iter().all(is_apart)
    };
    let (own, copy) = (&out.elements, out.elements.packed(out.dtype(), RowMajor, |_| false));
    let is_like = |other: &Strided, d: &Strided| other.axes == d.axes && other.is_aligned();
    let may_stay = own.axes == copy.axes || others.iter().flatten().all(|it| is_like(it, own));
    let d = if may_stay && seen(own).is_some_and(|it| is_writable(&it)) {
        own.clone()
    } else {
        staging.output(copy.clone(), own.clone())
    };
    let others = others.map(|other| {
        let other = other?;
        seen(&if is_like(&other, &d) && !d.is_staged {
            other
        } else {
            staging.input(other, copy.clone())
        })
    });
    (seen(&d).expect("it is writable, or a copy"), others)
}

/// The scales of `x`, for so many groups.
fn table_of_x(product: &Matmul<'_>, scales: &Array<'_>, groups: usize) -> Result<Table> {
    if matches!(scales.shape().len(), 0 | 3) {
        return Ok(Table {
            elements: broadcast("a_scales", scales, &[groups, 1, 1])?,
            scales: Scales::PER_TENSOR,
        });
    }
    let mut table =
        Table::new("a_scales", &scales.elements, &product.a.shape(), product.blocks[0], false)?;
    if table.scales == Scales::PER_TENSOR {
        table.elements = broadcast("a_scales", scales, &[groups, 1, 1])?;
    }
    Ok(table)
}

/// Those of `w`, whose first axis is the groups', if they have one.
fn table_of_w(product: &Matmul<'_>, scales: &Array<'_>, shape: [usize; 3]) -> Result<Table> {
    let mut elements = scales.elements.clone();
    while (1..3).contains(&elements.axes.len()) {
        elements.axes.insert(1, Axis::ONE);
    }
    Table::new(
        "b_scales",
        &elements,
        &shape,
        product.blocks[1].map(|[rows, cols]| [cols, rows]),
        true,
    )
}

impl Lowering<'_, '_> {
    fn check(self, out: &Array<'_>, sizes: &[usize]) -> Result<()> {
        let (product, routing) =
            (self.product, || self.routed.into_iter().flat_map(Routed::inputs));
        product.check(out, sizes)?;
        routing().try_for_each(|(name, array)| array.check_is_for(name, product.device))?;
        out.check_takes_result(routing())?;
        let has_expression = product.expression.is_some() && self.weights.is_none();
        if has_expression || product.inputs().chain(routing()).any(|(_, it)| it.is_compressed) {
            return Err(Error::invalid(
                "a grouped product",
                "it takes no expression and no compressed matrix; leave that out",
            ));
        }
        if self.weights.is_some() && product.scales.iter().any(Option::is_some) {
            return Err(Error::invalid(
                "a_scales and b_scales",
                "quantised weights have their own; leave these out",
            ));
        }
        Ok(())
    }

    fn routing(self, staging: &mut Staging, rows: usize) -> Result<Routing<Strided>> {
        let Some(routed) = self.routed else {
            return Ok(Routing { ends: None, indices: None, row_weights: None });
        };
        let mut integers = |array: &Array<'_>| Integers {
            memory: staging.contiguous(array.elements.clone(), array.dtype(), |_| false),
            is_wide: array.dtype().bytes() == 8,
        };
        let (ends, indices) = (Some(integers(routed.offsets)), routed.indices.map(integers));
        let weights = routed.row_weights.map(|it| {
            it.element_type("row_weights").and_then(|_| broadcast("row_weights", it, &[rows]))
        });
        let row_weights =
            weights.transpose()?.map(|part| staging.contiguous(part, F32.into(), |_| false));
        Ok(Routing { ends, indices, row_weights })
    }
}

pub(in crate::array) fn lower<'a>(
    asked: Lowering<'a, '_>,
    out: &Array<'_>,
    sizes: &[usize],
) -> Result<Job<'a>> {
    asked.check(out, sizes)?;
    let Lowering { product, routed, weights } = asked;
    let (groups, is_gated) = routed.map_or((1, false), |it| (it.offsets.shape()[0], it.is_gated));
    let (mut staging, is_along_k) =
        (Staging::on(product.device), weights.is_none() && sizes.len() == 3);
    let wanted = if is_along_k { [Some(ColMajor), Some(RowMajor)] } else { [Some(RowMajor), None] };
    let seen: Seeing = if weights.is_some() { as_rows } else { as_it_is };
    let a = operand(&mut staging, product.a, wanted[0], seen);
    let b = match (weights, &product.b.elements) {
        (None, _) => operand(&mut staging, product.b, wanted[1], seen),
        (_, bytes)
            if !staging.is_emulated && bytes.address.is_multiple_of(View::ALIGNED as u64) =>
        {
            bytes.clone()
        }
        (_, bytes) => staging.input(bytes.clone(), product.b.row_major_at(0)),
    };
    let like_d =
        |name, array: Option<&Array<'_>>| array.map(|it| broadcast(name, it, sizes)).transpose();
    let others = [
        like_d("c", product.c)?,
        like_d("gate", product.gate)?,
        like_d("residual", product.residual)?,
    ];
    let (d, [c, gate, residual]) = result(&mut staging, out, others, seen);
    let [[source_rows, k], [m, n]] = [&a, &d].map(|it| it.matrix().map(|axis| axis.size));
    let width = n << u8::from(is_gated);

    let tables = [
        product.scales[0].map(|it| table_of_x(product, it, groups)).transpose()?,
        product.scales[1].map(|it| table_of_w(product, it, [groups, width, k])).transpose()?,
    ];
    let kinds = tables.each_ref().map(|table| table.as_ref().map(|it| it.scales));
    let mut dense = |part: Strided, dtype| staging.contiguous(part, dtype, |_| false);
    let mut operands = Operands {
        c,
        bias: product
            .bias
            .map(|it| broadcast("bias", it, &[groups, width]).map(|part| dense(part, it.dtype())))
            .transpose()?,
        scales: tables.map(|table| table.map(|it| dense(it.elements, it.scales.element.into()))),
        ..Operands::new(a, b)
    };
    let routing = asked.routing(&mut staging, m)?;
    (operands.steps[Step::GATE], operands.steps[Step::RESIDUAL]) = (gate, residual);
    operands.steps[Step::D_SCALE] =
        product.out_scale.map(|it| scales::one_number(it, &mut staging)).transpose()?;

    // A stands in for packed weights, whose type and layout the problem does not state.
    let matrices = [&operands.a, if weights.is_some() { &operands.a } else { &operands.b }, &d];
    let preferred = [wanted[0], wanted[1].or(Some(ColMajor)), Some(RowMajor)];
    let layouts = [0, 1, 2].map(|index| {
        preferred[index].and_then(|it| matrices[index].layout(it)).expect("it was made readable")
    });
    let mut problem = product
        .problem(Shape::new(m, n, k), matrices.map(Strided::element), kinds)?
        .layouts(layouts.map(|it| it.0))
        .strides(layouts.map(|it| it.1))
        .d_scale(product.out_scale.is_some());
    if let Some(bias) = &operands.bias {
        problem = problem.bias(true).bias_element(bias.element());
    }
    product.check_sums_fit(&problem)?;
    let problem = problem.starting_at([
        operands.a.address,
        operands.b.address,
        d.address | operands.c.as_ref().map_or(0, |c| c.address),
    ]);
    let (problem, stacked) = match routed {
        None => (Problem::whole(problem), &operands.b),
        _ if is_along_k => (Problem::along_k(problem, groups), &d),
        _ => (Problem::new(problem, groups), &operands.b),
    };
    let mut problem = problem.gated(is_gated).row_weights(routing.row_weights.is_some());
    if groups > 1 && weights.is_none() && !stacked.is_empty() {
        problem = problem.group_stride(stacked.axes[0].stride as usize / stacked.dtype.bytes());
    }
    if routing.indices.is_some() {
        problem = problem.gathering_from(source_rows);
    }
    let quantized = weights.map(|(storage, dynamic)| {
        quantized::Problem::grouped(problem, storage.format).dynamic(dynamic)
    });
    quantized.map_or_else(|| problem.lengths().map(drop), |it| it.check())?;
    let [kernel, expression] = [product.kernel, product.expression].map(|it| it.map(str::to_owned));
    let recipe = Recipe { device: product.device.clone(), problem, quantized, kernel, expression };
    let checks = routed.is_some_and(|it| it.checks);
    Ok(Job { device: product.device, recipe, operands, routing, d, staging, checks })
}
