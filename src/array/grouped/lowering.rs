//! From a grouped product of arrays to a problem, and what must be copied first.

use super::{GroupedMatmul, Job, Recipe};
use crate::array::Array;
use crate::array::scales::{self, Table};
use crate::array::staging::Staging;
use crate::array::strided::{Axis, Strided};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::numeric::ElementType::F32;
use crate::ops::gemm::problem::{Operands, Scales, Step};
use crate::ops::grouped::{Integers, Problem, Routing};

/// Whether a product can take it where it lies, in that `layout` if one is given.
fn suits(staging: &Staging, part: &Strided, layout: Option<Layout>) -> bool {
    staging.can_read(part)
        && layout.is_none_or(|wanted| part.layout(wanted).is_some_and(|it| it.0 == wanted))
}

fn operand(staging: &mut Staging, array: &Array<'_>, layout: Option<Layout>) -> Strided {
    let part = array.elements.clone();
    if suits(staging, &part, layout) {
        return part;
    }
    let copy = part.packed(part.dtype, layout.unwrap_or(part.nearest_layout()), |_| false);
    staging.input(part, copy)
}

fn broadcast(name: &str, array: &Array<'_>, shape: &[usize]) -> Result<Strided> {
    let rule =
        || format!("its shape is {:?}, which does not broadcast to {shape:?}", array.shape());
    array.elements.broadcast(shape).ok_or_else(|| Error::invalid(name, rule()))
}

/// D, and C if there is one.
fn result(
    staging: &mut Staging,
    out: &Array<'_>,
    c: Option<Strided>,
) -> (Strided, Option<Strided>) {
    let d = out.elements.clone();
    let one_matrix = Strided { axes: d.matrix().into_iter().collect(), ..d }.span();
    let are_apart = d
        .batch()
        .iter()
        .all(|it| it.size == 1 || it.stride as u64 >= one_matrix.end - one_matrix.start);
    let is_like_d = |c: &Strided| c.axes == d.axes && c.is_aligned();
    if suits(staging, &d, Some(RowMajor)) && are_apart && c.as_ref().is_none_or(is_like_d) {
        return (d, c);
    }
    let copy = d.packed(d.dtype, RowMajor, |_| false);
    let c = c.map(|c| staging.input(c, copy.clone()));
    (staging.output(copy, d), c)
}

/// The scales of `x`, for so many groups.
fn table_of_x(grouped: &GroupedMatmul<'_>, scales: &Array<'_>, groups: usize) -> Result<Table> {
    if matches!(scales.shape().len(), 0 | 3) {
        return Ok(Table {
            elements: broadcast("a_scales", scales, &[groups, 1, 1])?,
            scales: Scales::PER_TENSOR,
        });
    }
    let mut table = Table::new(
        "a_scales",
        &scales.elements,
        &grouped.product.a.shape(),
        grouped.product.blocks[0],
        false,
    )?;
    if table.scales == Scales::PER_TENSOR {
        table.elements = broadcast("a_scales", scales, &[groups, 1, 1])?;
    }
    Ok(table)
}

/// Those of `w`, whose first axis is the groups', if they have one.
fn table_of_w(grouped: &GroupedMatmul<'_>, scales: &Array<'_>, shape: [usize; 3]) -> Result<Table> {
    let mut elements = scales.elements.clone();
    while (1..3).contains(&elements.axes.len()) {
        elements.axes.insert(1, Axis::ONE);
    }
    Table::new(
        "b_scales",
        &elements,
        &shape,
        grouped.product.blocks[1].map(|[rows, cols]| [cols, rows]),
        true,
    )
}

pub(super) fn lower<'a>(
    grouped: &GroupedMatmul<'a>,
    out: &Array<'_>,
    sizes: &[usize],
) -> Result<Job<'a>> {
    let (product, groups) = (&grouped.product, grouped.offsets.shape()[0]);
    let (mut staging, is_along_k) = (Staging::on(product.device), sizes.len() == 3);
    let wanted = if is_along_k { [Some(ColMajor), Some(RowMajor)] } else { [Some(RowMajor), None] };
    let (a, b) =
        (operand(&mut staging, product.a, wanted[0]), operand(&mut staging, product.b, wanted[1]));
    let (d, c) =
        result(&mut staging, out, product.c.map(|c| broadcast("c", c, sizes)).transpose()?);
    let [[source_rows, k], [_, width], [m, n]] =
        [&a, &b, &d].map(|it| it.matrix().map(|axis| axis.size));

    let tables = [
        product.scales[0].map(|it| table_of_x(grouped, it, groups)).transpose()?,
        product.scales[1].map(|it| table_of_w(grouped, it, [groups, width, k])).transpose()?,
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
    let mut integers = |array: &Array<'_>| Integers {
        memory: dense(array.elements.clone(), array.dtype()),
        is_wide: array.dtype().bytes() == 8,
    };
    let (ends, indices) = (integers(grouped.offsets), grouped.indices.map(integers));
    let row_weights = grouped
        .row_weights
        .map(|it| it.element_type("row_weights").and_then(|_| broadcast("row_weights", it, &[m])))
        .transpose()?;
    let routing =
        Routing { ends, indices, row_weights: row_weights.map(|part| dense(part, F32.into())) };
    operands.steps[Step::D_SCALE] =
        product.out_scale.map(|it| scales::one_number(it, &mut staging)).transpose()?;

    let matrices = [&operands.a, &operands.b, &d];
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
    let (problem, stacked) = if is_along_k {
        (Problem::along_k(problem, groups), &d)
    } else {
        (Problem::new(problem, groups), &operands.b)
    };
    let mut problem = problem.gated(grouped.is_gated).row_weights(grouped.row_weights.is_some());
    if groups > 1 && !stacked.is_empty() {
        problem = problem.group_stride(stacked.axes[0].stride as usize / stacked.dtype.bytes());
    }
    if grouped.indices.is_some() {
        problem = problem.gathering_from(source_rows);
    }
    problem.lengths()?;
    let recipe = Recipe {
        device: product.device.clone(),
        problem,
        kernel: product.kernel.map(str::to_owned),
    };
    Ok(Job {
        device: product.device,
        recipe,
        operands,
        routing,
        d,
        staging,
        checks: grouped.checks,
    })
}
