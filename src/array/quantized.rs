//! [Quantised products](crate::quantized) of arrays. The weights are a vector of bytes that the arrays' library owns,
//! and a line of text that says what those are.

use super::grouped::lowering::{self, Lowering};
use super::grouped::{Job, Routed};
use super::matmul::Sizes;
use super::{Array, Matmul};
use crate::error::{Error, Result};
use crate::matrix::quantized::saved::Header;
use crate::numeric::ElementType::U8;
use crate::ops::quantized::{Dynamic, Weights, order_on};
use crate::runtime::{Device, Stream};

/// Writes `weights` to `out`, a new vector of their [size](Weights::size_bytes), in the order that `device` reads. It
/// gives their header, and waits for `stream`, which is of the array's device.
pub fn pack(
    stream: &Stream,
    weights: &Weights,
    device: &Device,
    out: &Array<'_>,
) -> Result<String> {
    let order = order_on(device);
    out.write_bytes(stream, &weights.in_order(order)?).map(|()| weights.header(order))
}

/// The weights that were packed, wherever their bytes have been moved since.
pub fn unpack(stream: &Stream, header: &str, packed: &Array<'_>) -> Result<Weights> {
    Header::parse(header.as_bytes())?.weights(packed.to_matrix(stream)?.bytes().to_vec())
}

/// `x @ weights.T`, with an epilogue. Make one with [`new`](Self::new), and set its fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QuantizedMatmul<'a> {
    /// Its `a` is x, whose last axis is K, and its `b` is the packed bytes. The bias has the shape (N), or (groups, N).
    pub product: Matmul<'a>,
    /// With this, the weights are a stack, and x has two axes.
    pub routed: Option<Routed<'a>>,
    /// See [`Problem::dynamic`](crate::quantized::Problem::dynamic).
    pub dynamic: Option<Dynamic>,
    header: Header,
}

impl<'a> QuantizedMatmul<'a> {
    /// `header` is what [`pack`] gave.
    pub fn new(product: Matmul<'a>, header: &str) -> Result<Self> {
        Ok(Self { product, routed: None, dynamic: None, header: Header::parse(header.as_bytes())? })
    }

    /// The result's shape.
    pub fn shape(&self) -> Result<Vec<usize>> {
        self.sizes().map(|sizes| sizes.to_vec())
    }

    fn sizes(&self) -> Result<Sizes> {
        let (x, [matrices, n, k]) = (self.product.a.shape(), self.header.storage.sizes());
        let rule = match (&x[..], &self.routed) {
            (_, _) if x.last() != Some(&k) => "x's last axis must be K",
            ([others @ .., _], None) if matrices == 1 => {
                return Ok(others.iter().copied().chain([n]).collect());
            }
            (_, None) => "a stack of weights needs offsets; use the grouped product",
            (_, Some(routed)) => return routed.sizes(&x, &[matrices, k, n]),
        };
        Err(Error::invalid(
            "x and the weights",
            format!("x is {x:?} and they are {}, but {rule}", self.header.storage),
        ))
    }

    /// Works out how to compute it into `out`, or refuses it. Nothing is written yet.
    pub fn job(&self, out: &'a Array<'a>) -> Result<Job<'a>> {
        let (sizes, packed, device) = (self.sizes()?, self.product.b, self.product.device);
        self.header.check_length(packed.shape().iter().product())?;
        if packed.dtype() != U8.into()
            || packed.elements != packed.row_major_at(packed.elements.address)
        {
            return Err(Error::invalid(
                "weights",
                "their bytes are a vector of u8 with no gaps; pack them again",
            ));
        }
        if self.header.order != order_on(device) {
            return Err(Error::invalid(
                "weights",
                format!("they were not packed for {}; pack them again", device.name()),
            ));
        }
        let weights = Some((self.header.storage, self.dynamic));
        lowering::lower(
            Lowering { product: &self.product, routed: self.routed.as_ref(), weights },
            out,
            &sizes,
        )
    }
}
