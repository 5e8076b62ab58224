//! The descriptor of a product, and its attributes.

use super::call::{self, Status, check_given, status_of};
use super::library::Handle;
use super::matrix::{Matrix, code_of, element_type, lies_as};
use super::objects::{Attribute, Kind, Link, unknown, update};
use super::product::{Product, structured_of};
use super::{Object, Pointer};
use crate::error::{Error, Result};
use crate::numeric::ElementType::*;
use crate::ops::gemm::problem::{Activation, Operand, View};

// `hipsparseLtMatmulDescAttribute_t`.
const RELU: i32 = 0;
const RELU_UPPERBOUND: i32 = 1;
const RELU_THRESHOLD: i32 = 2;
const GELU: i32 = 3;
const GELU_SCALING: i32 = 4;
const ALPHA_VECTOR_SCALING: i32 = 5;
const BETA_VECTOR_SCALING: i32 = 6;
const BIAS_STRIDE: i32 = 7;
const BIAS_POINTER: i32 = 8;
const ABS: i32 = 9;
const LEAKYRELU: i32 = 10;
const LEAKYRELU_ALPHA: i32 = 11;
const SIGMOID: i32 = 12;
const TANH: i32 = 13;
const TANH_ALPHA: i32 = 14;
const TANH_BETA: i32 = 15;
const BIAS_TYPE: i32 = 16;
const SPARSE_MAT_POINTER: i32 = 17;
const GATE_RESIDUAL_MAT_POINTER: i32 = 18;
const GATE_RESIDUAL_DESC: i32 = 19;

// `hipsparseLtComputetype_t`.
const COMPUTE_16F: i32 = 0;
const COMPUTE_32I: i32 = 1;
const COMPUTE_32F: i32 = 2;
const COMPUTE_TF32_FAST: i32 = 4;

/// The attributes that are floats, each with its first value.
const NUMBERS: [(i32, f32); 6] = [
    (RELU_UPPERBOUND, f32::INFINITY),
    (RELU_THRESHOLD, 0.0),
    (GELU_SCALING, 1.0),
    (LEAKYRELU_ALPHA, 1.0),
    (TANH_ALPHA, 1.0),
    (TANH_BETA, 1.0),
];
/// Those that are pointers.
const POINTERS: [i32; 4] =
    [BIAS_POINTER, GATE_RESIDUAL_MAT_POINTER, GATE_RESIDUAL_DESC, SPARSE_MAT_POINTER];

#[derive(Clone, Copy)]
pub(super) struct Operation {
    /// A, B, C and D.
    matrices: [Link<Matrix>; 4],
    ops: [i32; 2],
    /// The attribute that switched one on.
    activation: Option<i32>,
    numbers: [f32; NUMBERS.len()],
    pointers: [usize; POINTERS.len()],
    has_alpha_vector: bool,
    bias_stride: usize,
    bias_type: i32,
}

impl Kind for Operation {
    const NAME: &'static str = "matmulDescr";
}

fn check_types([a, b, c, d]: [View; 4], compute: i32) -> Result<()> {
    if !(COMPUTE_16F..=COMPUTE_TF32_FAST).contains(&compute) {
        return Err(unknown("computeType", compute));
    }
    // The original takes 16F on NVIDIA alone. Our sums are f32 all the same.
    let is_nvidia = call::is_on_nvidia()?;
    let is_listed = match (a.element, d.element, compute) {
        (F16, F16, COMPUTE_32F) | (Bf16, Bf16, COMPUTE_32F) => true,
        (F16, F16, COMPUTE_16F) | (Bf16, Bf16, COMPUTE_16F) => is_nvidia,
        (I8, I8 | I32 | F16 | Bf16, COMPUTE_32I) => true,
        (E4M3 | E5M2 | E4M3Fnuz | E5M2Fnuz, F32 | F16 | Bf16, COMPUTE_32F) => true,
        _ => false,
    };
    if is_listed && (a.element, c.element) == (b.element, d.element) {
        return Ok(());
    }
    let rule = "A and B have one type, as do C and D: f16 or bf16 for all with COMPUTE_32F; i8 to i8, i32, f16 or \
        bf16 with COMPUTE_32I; or fp8 to f32, f16 or bf16 with COMPUTE_32F";
    Err(Error::refused(
        format!("{} by {}, plus {}, to {}", a.element, b.element, c.element, d.element),
        rule,
    ))
}

impl Operation {
    /// op(A), op(B), C and D as they now are, and which is 2:4.
    ///
    /// # Safety
    /// Here and below, as for [`Link::get`].
    unsafe fn views(&self) -> Result<([View; 4], Operand)> {
        // SAFETY: passed on from the caller.
        let [a, b, c, d] = self.matrices.map(|link| unsafe { link.get() });
        let views = [a.after(self.ops[0])?, b.after(self.ops[1])?, c.view, d.view];
        Ok((views, if a.is_structured { Operand::A } else { Operand::B }))
    }

    /// The 2:4 operand, with K along its rows.
    pub(super) unsafe fn structured(&self) -> Result<View> {
        // SAFETY: passed on from the caller.
        unsafe { self.views() }.map(|(views, sparse)| structured_of(views, sparse))
    }

    fn activation(&self) -> Activation {
        let [upper, threshold, gelu, slope, inner, outer] = self.numbers.map(f64::from);
        match self.activation {
            Some(RELU) if (threshold, upper) == (0.0, f64::INFINITY) => Activation::Relu,
            Some(RELU) => Activation::BoundedRelu(threshold, upper),
            Some(GELU) => Activation::ScaledGelu(gelu),
            Some(ABS) => Activation::Abs,
            Some(LEAKYRELU) => Activation::LeakyRelu(slope),
            Some(SIGMOID) => Activation::Sigmoid,
            Some(TANH) => Activation::ScaledTanh(inner, outer),
            _ => Activation::None,
        }
    }

    /// The addresses of the bias and the gate.
    pub(super) fn addresses(&self) -> [usize; 2] {
        [self.pointers[0], self.pointers[1]]
    }

    pub(super) unsafe fn product(&self) -> Result<Product> {
        // SAFETY: passed on from the caller.
        let ((views @ [.., d], sparse), [bias, gate, of_gate, _]) =
            (unsafe { self.views() }?, self.pointers);
        if gate != 0 && of_gate != 0 {
            // SAFETY: the header asks the caller to keep that descriptor.
            let of_gate = unsafe { Matrix::read(of_gate as Object) }?.view;
            if !lies_as(of_gate, d) {
                return Err(Error::refused(
                    "the gate",
                    "it has D's type, sizes, order and strides; copy it",
                ));
            }
        }
        Ok(Product {
            views,
            sparse,
            activation: self.activation(),
            bias: (bias != 0).then_some((element_type(self.bias_type)?, self.bias_stride)),
            has_alpha_vector: self.has_alpha_vector,
            has_gate: gate != 0,
        })
    }

    unsafe fn set(&mut self, attribute: i32, given: Attribute) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            let ([a, .., d], _) = self.views()?;
            if let Some(index) = NUMBERS.iter().position(|it| it.0 == attribute) {
                self.numbers[index] = given.read()?;
                self.activation =
                    if attribute == GELU_SCALING { Some(GELU) } else { self.activation };
                return Ok(());
            }
            if let Some(index) = POINTERS.iter().position(|it| *it == attribute) {
                let size = given.size.min(size_of::<usize>());
                return Attribute { size, ..given }.read().map(|it| self.pointers[index] = it);
            }
            match attribute {
                RELU | GELU | ABS | LEAKYRELU | SIGMOID | TANH => {
                    self.activation = (given.read::<i32>()? != 0).then_some(attribute);
                    if matches!(self.activation, Some(SIGMOID | TANH)) && d.element == I8 {
                        return Err(Error::refused(
                            "D",
                            "sigmoid and tanh do not go with i8; make it f16 or bf16",
                        ));
                    }
                }
                ALPHA_VECTOR_SCALING => self.has_alpha_vector = given.read::<i32>()? != 0,
                BIAS_STRIDE => {
                    let stride = given.read::<i64>()?;
                    if stride != 0 && stride < d.rows as i64 {
                        return Err(Error::invalid(
                            "BIAS_STRIDE",
                            format!("it is 0, or at least {}; got {stride}", d.rows),
                        ));
                    }
                    self.bias_stride = stride as usize;
                }
                BIAS_TYPE => {
                    self.bias_type = given.read()?;
                    if !matches!(element_type(self.bias_type)?, F32 | F16 | Bf16) {
                        return Err(Error::refused(
                            "BIAS_TYPE",
                            format!("a bias for {} is f32, f16 or bf16", a.element),
                        ));
                    }
                }
                _ => return Err(not_implemented(attribute)),
            }
        }
        Ok(())
    }

    unsafe fn get(&self, attribute: i32, room: Attribute) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            if let Some(index) = NUMBERS.iter().position(|it| it.0 == attribute) {
                return room.write(self.numbers[index]);
            }
            if let Some(index) = POINTERS.iter().position(|it| *it == attribute) {
                return room.write(self.pointers[index]);
            }
            match attribute {
                RELU | GELU | ABS | LEAKYRELU | SIGMOID | TANH => {
                    room.write(i32::from(self.activation == Some(attribute)))
                }
                ALPHA_VECTOR_SCALING => room.write(i32::from(self.has_alpha_vector)),
                BIAS_STRIDE => room.write(self.bias_stride as i64),
                BIAS_TYPE => room.write(self.bias_type),
                _ => Err(not_implemented(attribute)),
            }
        }
    }
}

fn not_implemented(attribute: i32) -> Error {
    match attribute {
        BETA_VECTOR_SCALING => {
            Error::refused("BETA_VECTOR_SCALING", "beta is one number; scale C beforehand")
        }
        _ => unknown("matmulAttribute", attribute),
    }
}

pub unsafe extern "C" fn operation_init(
    handle: Object,
    operation: Object,
    op_a: i32,
    op_b: i32,
    a: Object,
    b: Object,
    c: Object,
    d: Object,
    compute: i32,
) -> Status {
    // SAFETY: here and below, passed on from the caller.
    status_of(|| unsafe {
        Handle::read(handle)?;
        check_given([(Operation::NAME, operation.cast())])?;
        let matrices: [Link<Matrix>; 4] = [Link::to(a)?, Link::to(b)?, Link::to(c)?, Link::to(d)?];
        let input = matrices[0].get().view.element;
        let made = Operation {
            matrices,
            ops: [op_a, op_b],
            activation: None,
            numbers: NUMBERS.map(|it| it.1),
            pointers: [0; _],
            has_alpha_vector: false,
            bias_stride: 0,
            bias_type: code_of(if input.bits() == 16 { input } else { F32 }),
        };
        let (views @ [a, b, c, d], _) = made.views()?;
        let sizes = views.map(|view| [view.rows, view.cols]);
        if a.cols != b.rows || sizes[2..] != [[a.rows, b.cols]; 2] {
            let rule =
                format!("op(A), op(B), C and D are M x K, K x N, M x N and M x N, not {sizes:?}");
            return Err(Error::invalid(Operation::NAME, rule));
        }
        check_types(views, compute)?;
        match matrices.map(|link| link.get().is_structured) {
            [of_a, of_b, ..] if of_a == of_b => {
                Err(Error::refused("A and B", "exactly one of them is structured"))
            }
            [.., false, false] if c.layout == d.layout => made.init(operation),
            _ => Err(Error::invalid("C and D", "they are dense, and in one order")),
        }
    })
}

pub unsafe extern "C" fn operation_set(
    handle: Object,
    operation: Object,
    attribute: i32,
    data: Pointer,
    size: usize,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        Handle::read(handle)?;
        update(operation, |it: &mut Operation| it.set(attribute, Attribute { data, size }))
    })
}

pub unsafe extern "C" fn operation_get(
    handle: Object,
    operation: Object,
    attribute: i32,
    data: Pointer,
    size: usize,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        Handle::read(handle)?;
        Operation::read(operation)?.get(attribute, Attribute { data, size })
    })
}
