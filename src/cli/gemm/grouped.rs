//! `gemm --offsets`.

use super::{Gemm, common_type, load, outline};
use crate::cli::{Failure, Outcome, terminal};
use crate::grouped::{self, Inputs, ranges};
use crate::{Data, Device, DeviceName, ElementType, Layout, Matrix, MatrixFile, Problem, Shape};

/// The ends of so many groups of so many rows, if they are right.
pub(super) fn load_ends(file: &MatrixFile, groups: usize, rows: usize) -> Outcome<Vec<i32>> {
    let ends = file.load_vector(Some(ElementType::F64))?.to_vec::<f64>()?;
    if ends.len() != groups {
        let count = ends.len();
        return Err(Failure::Usage(format!(
            "{file} has {count} offsets, but B has {groups} groups; give the end of each, with no leading zero"
        )));
    }
    if let Some(end) = ends.iter().find(|end| end.fract() != 0.0) {
        return Err(Failure::Usage(format!("{file} holds {end}, but offsets are whole numbers")));
    }
    Ok(ranges(ends.iter().map(|end| *end as i64), rows)?
        .into_iter()
        .map(|rows| rows.end as i32)
        .collect())
}

/// A row for each group, from a file that has that, or one for all.
pub(super) fn load_bias(file: &MatrixFile, groups: usize, problem: Problem) -> Outcome<Matrix> {
    let (n, shape) = (problem.shape().n, file.shape()?);
    file.check_unscaled()?;
    let values = match shape[..] {
        [length] | [1, length] if length == n as u64 => {
            file.load_vector(Some(ElementType::F64))?.to_vec::<f64>()?.repeat(groups)
        }
        [rows, cols] if [rows, cols] == [groups as u64, n as u64] => {
            file.load(Some(ElementType::F64))?.into_layout(Layout::RowMajor)?.to_vec()?
        }
        _ => {
            return Err(Failure::Usage(format!(
                "the bias has the shape {shape:?}, but must be {groups} x {n}, or a vector of {n}"
            )));
        }
    };
    Ok(Matrix::from_slice(groups, n, &values)?.converted(problem.bias_type())?)
}

impl Gemm {
    pub(super) fn in_groups(
        &self,
        device: Device,
        [a, b, offsets]: [&MatrixFile; 3],
        input: Option<ElementType>,
        output: Option<ElementType>,
    ) -> Outcome {
        self.check_beta()?;
        let input = input.map_or_else(|| common_type([a, b]), |named| Ok(Some(named)))?;
        let (a_type, a_sizes) = outline(a, input, self.transpose_a)?;
        b.check_unscaled()?;
        let (b_type, [groups, rows, cols]) = b.outline_of_stack()?;
        let (k, n, layout) = if self.transpose_b {
            (cols, rows, Layout::ColMajor)
        } else {
            (rows, cols, Layout::RowMajor)
        };
        let types = [a_type, input.unwrap_or(b_type)];
        let product = Problem::of_sizes(types, [a_sizes, [k, n]])?;
        let product = product.layouts([Layout::RowMajor, layout, Layout::RowMajor]);
        let asked = self.with_epilogue(product, output);
        // In groups, only `cpu` mixes types.
        let device = if types[0] != types[1] && self.placement.is_free() {
            Device::named(DeviceName::Cpu)?
        } else {
            device
        };
        grouped::Problem::new(asked, groups).lengths()?;
        let ends = load_ends(offsets, groups, a_sizes[0])?;
        let product = self.widened(asked)?;
        let bias = self.bias.as_ref().map(|file| load_bias(file, groups, product)).transpose()?;

        let a = load(a, input, self.transpose_a)?.0.into_layout(Layout::RowMajor)?;
        let stack = b.load_stack(input)?;
        let problem = grouped::Problem::new(product.strides([k, stack.strides[1], n]), groups);
        let plan = self.placement.grouped_plan(&device, problem.group_stride(stack.strides[0]))?;
        if self.verify {
            plan.self_test(Data::SmallIntegers)?;
        }
        let upload = |matrix: Matrix| device.upload_matrix(&matrix);
        let (a, b, on_device) = (upload(a)?, upload(stack.rows)?, device.upload(&ends)?);
        let (c, bias) = (self.upload_c(&device, product)?, bias.map(upload).transpose()?);
        let (inputs, mut d) = (
            Inputs::new(&a, &b, &on_device).c(c.as_ref()).bias(bias.as_ref()),
            plan.output_buffer()?,
        );
        let stream = device.stream()?;
        plan.run(&stream, inputs, &mut d).and_then(|()| stream.synchronize())?;
        if self.verify {
            plan.verify(inputs, &d)?;
        }
        let (Shape { m, .. }, used) = (asked.shape(), ends[groups - 1] as usize);
        if used < m {
            terminal::note(format_args!(
                "the last group ends at row {used} of {m}, so the rest of D is zero"
            ));
        }
        self.keep(&d, asked)?;
        self.report(&device, &asked, (Some(groups), None), &plan.kernel_name());
        Ok(())
    }
}
