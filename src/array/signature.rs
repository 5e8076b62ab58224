//! All that a product's lowering depends on. A product that comes again, on other arrays, is not lowered again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrayvec::ArrayVec;

use super::job::{Each, Lowered};
use super::shelf::{Key, Shelf};
use super::strided::Axis;
use super::{Array, Dtype, Matmul};
use crate::catalogue::Shape;
use crate::numeric::ElementType;
use crate::ops::gemm::problem::{Activation, View};
use crate::runtime::Device;
use crate::threads::PerProcess;

/// Of all the arrays together.
const MOST_AXES: usize = 24;

/// An array, but for its axes and most of its address.
#[derive(Clone, Copy, PartialEq)]
struct Form {
    dtype: Dtype,
    rank: u8,
    misalignment: u8,
    is_compressed: bool,
    is_transposed: bool,
}

#[derive(Clone, PartialEq)]
struct Settings {
    /// The bits of alpha and beta.
    factors: [Option<u64>; 2],
    activation: Activation,
    blocks: [Option<[usize; 2]>; 2],
    zero_points: [i32; 2],
    allows_tf32: bool,
    out_type: Option<ElementType>,
    texts: [Option<String>; 2],
}

#[derive(Clone)]
pub(super) struct Signature {
    device: Device,
    settings: Settings,
    forms: Each<Form>,
    axes: ArrayVec<Axis, MOST_AXES>,
}

fn shelf() -> MutexGuard<'static, Shelf<Signature, Lowered>> {
    static SHELF: PerProcess<Mutex<Shelf<Signature, Lowered>>> = PerProcess::new();
    SHELF.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

impl Key for Signature {
    /// Any three numbers that tell most products apart.
    fn shape(&self) -> Shape {
        let mut sizes = [1usize; 3];
        for (index, axis) in self.axes.iter().enumerate() {
            sizes[index % 3] = sizes[index % 3].wrapping_mul(axis.size);
        }
        Shape::new(sizes[0], sizes[1], sizes[2])
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.settings, &self.axes, &self.forms, self.device.identity())
            == (&other.settings, &other.axes, &other.forms, other.device.identity())
    }
}

impl Signature {
    /// `None` if the `arrays`, which are the product's, have too many axes.
    pub(super) fn of(product: &Matmul<'_>, arrays: Each<&Array<'_>>) -> Option<Self> {
        // With no `..`, so that a new field cannot be left out.
        let &Matmul {
            a: _,
            b: _,
            bias: _,
            c: _,
            gate: _,
            residual: _,
            scales: _,
            out_scale: _,
            blocks,
            alpha,
            beta,
            activation,
            zero_points,
            allows_tf32,
            out_type,
            device,
            kernel,
            expression,
        } = product;
        let factors = [Some(alpha), beta].map(|it| it.map(f64::to_bits));
        let texts = [kernel, expression].map(|it| it.map(Into::into));
        let settings =
            Settings { factors, activation, blocks, zero_points, allows_tf32, out_type, texts };
        let (mut forms, mut axes) = (Each::default(), ArrayVec::new());
        for (form, array) in forms.iter_mut().zip(arrays) {
            let Some(&Array { ref elements, is_compressed, is_transposed, .. }) = array else {
                continue;
            };
            axes.try_extend_from_slice(&elements.axes).ok()?;
            *form = Some(Form {
                dtype: elements.dtype,
                rank: elements.axes.len() as u8,
                misalignment: (elements.address % View::ALIGNED as u64) as u8,
                is_compressed,
                is_transposed,
            });
        }
        Some(Self { device: device.clone(), settings, forms, axes })
    }

    pub(super) fn known(&self) -> Option<Arc<Lowered>> {
        shelf().get(self)
    }

    /// `lowered` has no copies, which would hold the addresses of the arrays that it was made for.
    pub(super) fn keep(&self, lowered: Lowered) -> Arc<Lowered> {
        shelf().put(self, lowered)
    }
}
