//! From a product of arrays to a GEMM: which axes are its rows and its batch, which are left to a loop,
//! and what must be copied first.

use super::job::{A, B, BIAS, C, D, Each, GATE, Lowered, OUT_SCALE, RESIDUAL, SCALES};
use super::matmul::Sizes;
use super::scales::{self, Table};
use super::staging::Staging;
use super::strided::{Axis, Strided};
use super::{Array, Matmul, Recipe};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::matrix::Operand;
use crate::numeric::ElementType::*;
use crate::ops::gemm::problem::{Problem, Scales};

const LIKE_D: [usize; 3] = [C, GATE, RESIDUAL];
/// Of A, B and D, where either would do.
const PREFERRED: [Layout; 3] = [RowMajor, ColMajor, RowMajor];

struct Lowering<'a, 'b> {
    product: &'b Matmul<'a>,
    /// All have the same batch axes, and then two more. The bias and the result's scale join them at the end.
    parts: Each<Strided>,
    scales: [Option<Scales>; 2],
    staging: Staging,
}

pub(super) fn lower(product: &Matmul<'_>, out: &Array<'_>, sizes: &Sizes) -> Result<Lowered> {
    let mut lowering = Lowering {
        product,
        parts: Each::default(),
        scales: [None; 2],
        staging: Staging::on(product.device),
    };
    lowering.gather(out, sizes)?;
    let bias = product.bias.map(|bias| lowering.bias(bias, sizes)).transpose()?;
    let out_scale = product
        .out_scale
        .map(|scale| scales::one_number(scale, &mut lowering.staging))
        .transpose()?;
    lowering.stage_matrices();
    lowering.merge_batch();
    let is_per_row = bias.as_ref().is_some_and(|(_, is_per_row)| *is_per_row);
    if !is_per_row && product.expression.is_none() {
        lowering.fold_batch_into_rows();
    }
    lowering.choose_batch()?;
    lowering.stage_scales();

    let mut problem = lowering.problem()?.d_scale(out_scale.is_some());
    if let Some((vector, _)) = &bias {
        problem = problem.bias(true).bias_per_row(is_per_row).bias_element(vector.element());
    }
    problem.lengths()?;
    product.check_sums_fit(&problem)?;
    let Lowering { mut parts, staging, .. } = lowering;
    (parts[BIAS], parts[OUT_SCALE]) = (bias.map(|(vector, _)| vector), out_scale);
    Ok(Lowered {
        recipe: Recipe::new(product.device, problem, product.kernel, product.expression),
        factors: [problem.features.alpha, problem.features.beta],
        parts,
        staging,
    })
}

impl Lowering<'_, '_> {
    fn part(&self, index: usize) -> &Strided {
        self.parts[index].as_ref().expect("there always are A, B and D")
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Strided> {
        self.parts.iter_mut().flatten()
    }

    /// `array` as the result is, with the axes that a vector among the operands leaves out.
    fn like_result(&self, name: &str, array: &Array<'_>, sizes: &[usize]) -> Result<Strided> {
        let mut part = array.elements.broadcast(sizes).ok_or_else(|| {
            let rule = format!(
                "its shape is {:?}, which does not broadcast to the result's, {sizes:?}",
                array.shape()
            );
            Error::invalid(name, rule)
        })?;
        if self.product.b.elements.axes.len() == 1 {
            part.axes.push(Axis::ONE);
        }
        if self.product.a.elements.axes.len() == 1 {
            part.axes.insert(part.axes.len() - 1, Axis::ONE);
        }
        Ok(part)
    }

    fn gather(&mut self, out: &Array<'_>, sizes: &[usize]) -> Result<()> {
        let product = self.product;
        let d = self.like_result("out", out, sizes)?;
        let [m, n] = d.matrix().map(|axis| axis.size);
        let k = product.a.elements.axes.last().map_or(0, |axis| axis.size);
        let shape =
            |last: [usize; 2]| Sizes::from_iter(d.batch().iter().map(|axis| axis.size).chain(last));
        self.parts[A] = product.a.elements.broadcast(&shape([m, k]));
        self.parts[B] = match product.b.elements.axes.len() {
            1 => product.b.elements.broadcast(&shape([n, k])).map(|mut row| {
                row.transpose();
                row
            }),
            _ => product.b.elements.broadcast(&shape([k, n])),
        };
        for (side, (name, channels)) in [("a_scales", m), ("b_scales", n)].into_iter().enumerate() {
            let Some(scales) = product.scales[side] else { continue };
            let block = product.blocks[side]
                .map(|[rows, cols]| if side == B { [cols, rows] } else { [rows, cols] });
            let table =
                Table::new(name, &scales.elements, &shape([channels, k]), block, side == B)?;
            (self.scales[side], self.parts[SCALES[side]]) =
                (Some(table.scales), Some(table.elements));
        }
        for (index, name, array) in [
            (C, "c", product.c),
            (GATE, "gate", product.gate),
            (RESIDUAL, "residual", product.residual),
        ] {
            self.parts[index] = array.map(|it| self.like_result(name, it, sizes)).transpose()?;
        }
        self.parts[D] = Some(d);
        Ok(())
    }

    /// The vector, and whether it runs down the rows.
    fn bias(&mut self, bias: &Array<'_>, sizes: &[usize]) -> Result<(Strided, bool)> {
        let mut vector = self.like_result("bias", bias, sizes)?;
        let [rows, cols] = vector.matrix();
        if !(vector.batch().iter().all(|axis| axis.repeats()) && (rows.repeats() || cols.repeats()))
        {
            let rule = format!(
                "its shape is {:?}, but it may vary along only one of the last two axes; pass it as c",
                bias.shape()
            );
            return Err(Error::invalid("bias", rule));
        }
        vector.axes = [Axis::ONE, if rows.repeats() { cols } else { rows }].into_iter().collect();
        let dtype = vector.dtype;
        Ok((self.staging.contiguous(vector, dtype, |_| false), !rows.repeats()))
    }

    fn stage_matrices(&mut self) {
        for side in [A, B] {
            if !self.staging.can_read(self.part(side)) {
                let part = self.part(side).clone();
                let widened = match part.element() {
                    I4 => I8,
                    U4 => U8,
                    own => own,
                };
                let copy = part.packed(widened.into(), part.nearest_layout(), |axis| {
                    part.axes[axis].repeats()
                });
                self.parts[side] = Some(self.staging.input(part, copy));
            }
        }
        let d = self.part(D);
        let differs =
            |it: &Strided| self.staging.is_emulated || it.axes != d.axes || !it.is_aligned();
        let must_match = LIKE_D.map(|index| self.parts[index].as_ref().is_some_and(differs));
        // A copy that is laid out like D would have all its gaps.
        let has_gaps = || d.axes != d.packed(d.dtype, d.nearest_layout(), |_| false).axes;
        if self.staging.can_read(d) && !(must_match.contains(&true) && has_gaps()) {
            let d = Strided { address: 0, ..d.clone() };
            let copied = LIKE_D.into_iter().zip(must_match).filter(|it| it.1);
            return copied.for_each(|(index, _)| self.stage_like(index, &d));
        }
        let (d, copy) = (d.clone(), d.packed(d.dtype, d.nearest_layout(), |_| false));
        LIKE_D.into_iter().for_each(|index| self.stage_like(index, &copy));
        self.parts[D] = Some(self.staging.output(copy, d));
    }

    fn stage_like(&mut self, index: usize, d: &Strided) {
        self.parts[index] =
            self.parts[index].take().map(|part| self.staging.input(part, d.clone()));
    }

    /// Makes one of each two neighbours that every part steps through evenly.
    fn merge_batch(&mut self) {
        for outer in (0..self.part(D).batch().len().saturating_sub(1)).rev() {
            let merged = |it: &Strided| it.axes[outer].merged(it.axes[outer + 1]);
            if self.all().all(|it| merged(it).is_some()) {
                self.all().for_each(|it| merge(it, outer, merged(it)));
            }
        }
    }

    /// Matrices of A that meet one B, and lie one after another, are rows of one product.
    fn fold_batch_into_rows(&mut self) {
        let Some(axis) = self.part(D).batch().len().checked_sub(1) else { return };
        let scales = self.scales[A];
        let is_shared = |index: usize| {
            index == B
                || index == SCALES[B]
                || index == SCALES[A] && scales.is_some_and(Table::has_one_row)
        };
        let rows = |index: usize, part: &Strided| match is_shared(index) {
            true => part.axes[axis].repeats().then_some(part.axes[axis + 1]),
            false => part.axes[axis].merged(part.axes[axis + 1]),
        };
        let folds = |(index, part): (usize, &Option<Strided>)| {
            let Some(part) = part else { return true };
            let is_matrix =
                |rows| Strided::layout_of([rows, part.matrix()[1]], part.dtype, RowMajor).is_some();
            rows(index, part).is_some_and(|rows| ![A, D].contains(&index) || is_matrix(rows))
        };
        let keeps_blocks =
            scales.is_none_or(|it| Table::has_one_row(it) || Table::has_all_rows(it));
        if keeps_blocks && self.parts.iter().enumerate().all(folds) {
            for (index, part) in self.parts.iter_mut().enumerate() {
                part.iter_mut().for_each(|part| merge(part, axis, rows(index, part)));
            }
        }
    }

    /// Leaves the longest axis that one launch can take as the last of the batch, or else an axis of one.
    fn choose_batch(&mut self) -> Result<()> {
        let d = self.part(D);
        let one_matrix = Strided { axes: d.matrix().into_iter().collect(), ..*d }.span();
        let suits = |&axis: &usize| {
            let varies = |index: usize| {
                self.parts[index].as_ref().is_some_and(|it| !it.axes[axis].repeats())
            };
            d.axes[axis].stride as u64 >= one_matrix.end - one_matrix.start
                && [A, B].into_iter().all(|side| varies(side) || !varies(SCALES[side]))
        };
        let batch = d.batch().len();
        let chosen = (0..batch).filter(suits).max_by_key(|&axis| d.axes[axis].size);
        let is_looped = |axis: usize| Some(axis) != chosen && d.axes[axis].size > 1;
        if self.product.expression.is_some() && (0..batch).any(is_looped) {
            let rule =
                "it needs a batch that one launch can take; reshape the operands to three axes";
            return Err(Error::invalid("expression", rule));
        }
        if let Some(axis) = chosen {
            self.all().for_each(|part| part.axes[axis..batch].rotate_left(1));
        } else {
            self.all().for_each(|part| part.axes.insert(batch, Axis::ONE));
        }
        Ok(())
    }

    /// A GEMM has a table for each matrix of an operand that is not repeated.
    fn stage_scales(&mut self) {
        for side in [A, B] {
            let Some(table) = self.parts[SCALES[side]].take() else { continue };
            let (operand, own) = (self.part(side).clone(), table.axes.clone());
            let last = operand.batch().len() - 1;
            let repeats = |axis: usize| match axis == last {
                true => operand.axes[axis].repeats() && !operand.is_empty(),
                false => own[axis].repeats(),
            };
            let stored = self.scales[side].map_or(F32, |it| it.element);
            self.parts[SCALES[side]] = Some(self.staging.contiguous(table, stored.into(), repeats));
        }
    }

    fn problem(&self) -> Result<Problem> {
        let product = self.product;
        let matrices @ [a, b, d] = [A, B, D].map(|index| self.part(index));
        let layouts =
            [A, B, D].map(|it| matrices[it].layout(PREFERRED[it]).expect("it was made readable"));
        let batch = matrices.map(|it| it.batch()[it.batch().len() - 1]);
        let ([m, k], [_, n]) = (a.matrix(), b.matrix());
        let mut problem = product
            .problem(
                Shape::new(m.size, n.size, k.size),
                [a, b, d].map(Strided::element),
                self.scales,
            )?
            .layouts(layouts.map(|it| it.0))
            .strides(layouts.map(|it| it.1));
        if batch[D].size != 1 {
            let strides =
                [A, B, D].map(|it| batch[it].stride as usize / matrices[it].dtype.bytes());
            problem = problem.batches(batch[D].size).batch_strides(strides);
        }
        for (operand, array) in [(Operand::A, product.a), (Operand::B, product.b)] {
            if array.is_compressed {
                if problem.sparse_operand().is_some()
                    || array.is_transposed != (operand == Operand::B)
                {
                    let rule =
                        "one of them may be compressed, along K: a as it is, or b as its transpose";
                    return Err(Error::invalid("a and b", rule));
                }
                problem = problem.sparse(operand);
            }
        }
        let starts = |index: usize| {
            let looped = |it: &Strided| {
                it.batch()[..it.batch().len() - 1]
                    .iter()
                    .fold(it.address, |bits, axis| bits | axis.stride as u64)
            };
            self.parts[index].as_ref().map_or(0, looped)
        };
        Ok(problem.starting_at([starts(A), starts(B), starts(D) | starts(C)]))
    }
}

/// Puts `merged` in the place of the axis `outer` and the next.
fn merge(part: &mut Strided, outer: usize, merged: Option<Axis>) {
    part.axes.remove(outer);
    part.axes[outer] = merged.expect("that was just tried");
}
