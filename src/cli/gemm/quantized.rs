//! `gemm` with a quantised layer for B.

use super::grouped::{load_bias, load_ends};
use super::{Gemm, load, outline};
use crate::cli::{Failure, Outcome};
use crate::quantized::{self, Inputs, Weights};
use crate::{Data, Device, ElementType, Layout, Matrix, MatrixFile, Problem, Shape, grouped};

/// Refuses an A that does not fit a layer of N x K.
pub(super) fn check_depth(a: &MatrixFile, transpose: bool, [n, k]: [usize; 2]) -> Outcome {
    match outline(a, None, transpose)?.1 {
        [rows, cols] if cols != k => Err(Failure::Usage(format!(
            "A is {rows} x {cols} and the layer is {n} x {k}, but both must have K columns"
        ))),
        _ => Ok(()),
    }
}

impl Gemm {
    pub(super) fn by_weights(
        &self,
        device: Device,
        (a, weights): (&MatrixFile, Weights),
        input: Option<ElementType>,
        output: Option<ElementType>,
    ) -> Outcome {
        self.check_beta()?;
        let usage = |message: String| Err(Failure::Usage(message));
        let ([groups, n, k], format) = (weights.storage().sizes(), weights.format());
        if !self.transpose_b {
            return usage(format!(
                "B is a quantised layer of N x K, {n} x {k}; pass --transpose-b"
            ));
        }
        if groups > 1 && self.offsets.is_none() {
            return usage(format!("B is a stack of {groups} experts; pass --offsets"));
        }
        let (a_type, [m, _]) = outline(a, input, self.transpose_a)?;
        if !matches!(a_type, ElementType::F16 | ElementType::Bf16 | ElementType::F32) {
            return usage(format!(
                "A holds {a_type}, but quantised weights multiply f16, bf16 or f32; pass one as --dtype"
            ));
        }
        check_depth(a, self.transpose_a, [n, k])?;
        let asked = self.with_epilogue(Problem::new(Shape::new(m, n, k), a_type), output);
        let ends = self.offsets.as_ref().map(|file| load_ends(file, groups, m)).transpose()?;
        let product = self.widened(asked)?;
        let problem = match ends {
            Some(_) => quantized::Problem::grouped(grouped::Problem::new(product, groups), format),
            None => quantized::Problem::new(product, format),
        };
        let plan = self.placement.quantized_plan(&device, problem.dynamic(self.dynamic))?;
        let bias = self.bias.as_ref().map(|file| load_bias(file, groups, product)).transpose()?;
        if self.verify {
            plan.self_test(Data::SmallIntegers)?;
        }

        let a = load(a, input, self.transpose_a)?.0.into_layout(Layout::RowMajor)?;
        let upload = |matrix: Matrix| device.upload_matrix(&matrix);
        let (a, packed, ends) =
            (upload(a)?, weights.pack(&device)?, ends.map(|it| device.upload(&it)).transpose()?);
        let (c, bias) = (self.upload_c(&device, product)?, bias.map(upload).transpose()?);
        let inputs = ends
            .iter()
            .fold(Inputs::new(&a, &packed), Inputs::ends)
            .c(c.as_ref())
            .bias(bias.as_ref());
        let (stream, mut d) = (device.stream()?, plan.output_buffer()?);
        plan.run(&stream, inputs, &mut d).and_then(|()| stream.synchronize())?;
        if self.verify {
            plan.verify(inputs, &weights, &d)?;
        }
        self.keep(&d, asked)?;
        self.report(
            &device,
            &asked,
            (ends.as_ref().map(|_| groups), Some(format)),
            &plan.kernel_name(),
        );
        Ok(())
    }
}
