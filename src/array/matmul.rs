//! A product of arrays, as its caller states it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::job::Each;
use super::signature::Signature;
use super::strided::Axis;
use super::{Array, Job, lowering};
use crate::catalogue::Shape;
use crate::error::{Error, Result};
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::problem::{Activation, Problem, Scales};
use crate::runtime::Device;

pub(super) type Sizes = SmallVec<[usize; 4]>;

/// `(activation(alpha * a @ b + beta * c + bias) * gate + residual) * out_scale`, where `a @ b` is as in
/// `numpy.matmul`. Make one with [`new`](Self::new), and set its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Matmul<'a> {
    /// With one axis, it is a row.
    pub a: &'a Array<'a>,
    /// With one axis, it is a column.
    pub b: &'a Array<'a>,
    /// It broadcasts to the result, and varies only along its rows or only along its columns.
    pub bias: Option<&'a Array<'a>>,
    /// This and the next two have the result's type, and broadcast to it. This one may be the result.
    pub c: Option<&'a Array<'a>>,
    /// It multiplies the activation's result.
    pub gate: Option<&'a Array<'a>>,
    /// It is added after that.
    pub residual: Option<&'a Array<'a>>,
    /// Of `a` and `b`: one number; a vector for the rows of `a` or the columns of `b`; or an array like
    /// its operand, with one element for each block of it.
    pub scales: [Option<&'a Array<'a>>; 2],
    /// The rows and columns of those blocks, where the shapes leave a doubt.
    pub blocks: [Option<[usize; 2]>; 2],
    /// One number.
    pub out_scale: Option<&'a Array<'a>>,
    /// 1 by default.
    pub alpha: f64,
    /// By default 1 if there is a `c`.
    pub beta: Option<f64>,
    /// None by default.
    pub activation: Activation,
    /// Of `a` and `b`.
    pub zero_points: [i32; 2],
    /// Whether f32 may be multiplied as tf32.
    pub allows_tf32: bool,
    /// By default that of `a`; but bf16 for fp8, and for integers i32, or with scales f32.
    pub out_type: Option<ElementType>,
    /// Where the work is done: by default where `a` is. Arrays on `cpu` may name an emulator.
    pub device: &'a Device,
    /// One of [`Plan::candidates`](crate::Plan::candidates).
    pub kernel: Option<&'a str>,
    pub(super) expression: Option<&'a str>,
}

impl<'a> Matmul<'a> {
    /// The plain product.
    pub fn new(a: &'a Array<'a>, b: &'a Array<'a>) -> Self {
        Self {
            a,
            b,
            bias: None,
            c: None,
            gate: None,
            residual: None,
            scales: [None; 2],
            blocks: [None; 2],
            out_scale: None,
            alpha: 1.0,
            beta: None,
            activation: Activation::None,
            zero_points: [0; 2],
            allows_tf32: false,
            out_type: None,
            device: a.device,
            kernel: None,
            expression: None,
        }
    }

    /// Fuses a line of C++, as [`PlanBuilder::epilogue`](crate::PlanBuilder::epilogue) does. The batch may
    /// then have one axis.
    ///
    /// # Safety
    /// As for that.
    pub unsafe fn fuse(&mut self, expression: &'a str) {
        self.expression = Some(expression);
    }

    /// The result's shape.
    pub fn shape(&self) -> Result<Vec<usize>> {
        self.sizes().map(|sizes| sizes.to_vec())
    }

    pub(super) fn sizes(&self) -> Result<Sizes> {
        let [a, b] = [self.a, self.b].map(|it| &it.elements.axes[..]);
        let refuse = |rule: &str| {
            let (a, b) = (self.a.shape(), self.b.shape());
            Error::invalid("a and b", format!("their shapes are {a:?} and {b:?}, but {rule}"))
        };
        let (batch_a, m, k) = match a {
            [] => return Err(refuse("a must have an axis")),
            [k] => (&[][..], None, k),
            [batch @ .., m, k] => (batch, Some(m), k),
        };
        let (batch_b, other_k, n) = match b {
            [] => return Err(refuse("b must have an axis")),
            [k] => (&[][..], k, None),
            [batch @ .., k, n] => (batch, k, Some(n)),
        };
        if k.size != other_k.size {
            let fits = n.is_some_and(|n| n.size == k.size);
            let way_out = if fits { "; transposing b would make them fit" } else { "" };
            return Err(refuse(&format!("a must have as many columns as b has rows{way_out}")));
        }
        let axis = |batch: &[Axis], back: usize| {
            batch.len().checked_sub(back).map_or(1, |it| batch[it].size)
        };
        let size = |back| match (axis(batch_a, back), axis(batch_b, back)) {
            (1, size) | (size, 1) => Ok(size),
            (one, two) if one == two => Ok(one),
            _ => Err(refuse("each axis before the last two must be equal in both, or 1 in one")),
        };
        let batch = (1..=batch_a.len().max(batch_b.len())).rev().map(size);
        batch.chain(m.into_iter().chain(n).map(|axis| Ok(axis.size))).collect()
    }

    /// The result's type.
    pub fn result_type(&self) -> Result<ElementType> {
        let input = self.a.element_type("a")?;
        Ok(self.out_type.unwrap_or(match input {
            _ if !input.is_integer() => {
                if input.bits() <= 8 {
                    Bf16
                } else {
                    input
                }
            }
            _ if self.scales.iter().any(Option::is_some) => F32,
            _ => I32,
        }))
    }

    /// Each array that it reads, with its name.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (&'a str, &'a Array<'a>)> {
        let all = [
            ("a", Some(self.a)),
            ("b", Some(self.b)),
            ("c", self.c),
            ("bias", self.bias),
            ("gate", self.gate),
            ("residual", self.residual),
            ("a_scales", self.scales[0]),
            ("b_scales", self.scales[1]),
            ("out_scale", self.out_scale),
        ];
        all.into_iter().filter_map(|(name, array)| Some((name, array?)))
    }

    /// Whether `c` is the very elements of `out`.
    pub(super) fn adds_to(&self, out: &Array<'_>) -> bool {
        self.c.is_some_and(|c| c.elements == out.elements)
    }

    /// The GEMM of these sizes, types of A, B and D, and scales, with all of its epilogue that needs no memory.
    pub(super) fn problem(
        &self,
        shape: Shape,
        [a, b, d]: [ElementType; 3],
        scales: [Option<Scales>; 2],
    ) -> Result<Problem> {
        let [a, b] = if self.allows_tf32 && [a, b] == [F32; 2] { [Tf32; 2] } else { [a, b] };
        if self.c.is_none() && self.beta.is_some_and(|beta| beta != 0.0) {
            return Err(Error::invalid("c", "beta is not zero, so it is needed; pass it"));
        }
        Ok(Problem::new(shape, a)
            .b_type(b)
            .output(d)
            .a_scales(scales[0])
            .b_scales(scales[1])
            .zero_points(self.zero_points)
            .alpha(self.alpha)
            .beta(self.c.map_or(0.0, |_| self.beta.unwrap_or(1.0)))
            .activation(self.activation)
            .gate(self.gate.is_some())
            .residual(self.residual.is_some()))
    }

    pub(super) fn check_sums_fit(&self, problem: &Problem) -> Result<()> {
        if self.out_type.is_none() && problem.output_type() == I32 && problem.may_exceed_i32() {
            let rule = "sums of so many terms may pass i32; ask for an f64 result, or for i32 to keep the low bits";
            return Err(Error::invalid("a and b", rule));
        }
        Ok(())
    }

    /// Works out how to compute it into `out`, or refuses it. Nothing is written yet.
    pub fn job(&self, out: &'a Array<'a>) -> Result<Job<'a>> {
        let sizes = self.sizes()?;
        self.check(out, &sizes)?;
        let Self { c, gate, residual, scales, bias, out_scale, .. } = *self;
        let [a, b, d] = [self.a, self.b, out].map(Some);
        let arrays: Each<_> = [a, b, d, c, gate, residual, scales[0], scales[1], bias, out_scale];
        let signature = Signature::of(self, arrays);
        let lowered = match signature.as_ref().and_then(Signature::known) {
            Some(known) => known,
            None => match (lowering::lower(self, out, &sizes)?, signature) {
                (new, Some(signature)) if new.staging.is_empty() => signature.keep(new),
                (new, _) => Arc::new(new),
            },
        };
        let addresses = arrays.map(|array| array.map(|it| it.elements.address));
        Ok(Job { device: self.device, lowered, addresses })
    }

    /// Refuses arrays that are in the wrong place, or an `out` that cannot take a result of these `sizes`.
    pub(super) fn check(&self, out: &Array<'_>, sizes: &[usize]) -> Result<()> {
        for (name, array) in self.inputs().chain([("out", out)]) {
            array.check_is_for(name, self.device)?;
            array.element_type(name)?;
            let is_operand = matches!(name, "a" | "b") && self.device.name() == array.device.name();
            if array.is_compressed && !is_operand {
                let rule =
                    "a compressed matrix can only be a or b, on its own device; pass a dense one";
                return Err(Error::invalid(name, rule));
            }
        }
        let element = self.result_type()?;
        if !out.elements.axes.iter().map(|axis| axis.size).eq(sizes.iter().copied()) {
            let rule = format!("its shape is {:?}, but the result's is {sizes:?}", out.shape());
            return Err(Error::invalid("out", rule));
        }
        for (name, array) in
            [("out", Some(out)), ("c", self.c), ("gate", self.gate), ("residual", self.residual)]
        {
            if let Some(dtype) = array.map(Array::dtype).filter(|it| *it != element.into()) {
                let rule =
                    format!("it holds {dtype}, but the result is {element}; give both one type");
                return Err(Error::invalid(name, rule));
            }
        }
        out.check_takes_result(self.inputs().filter(|(name, _)| *name != "c" || !self.adds_to(out)))
    }
}
