//! Element types, and conversion between them.
//!
//! [`ElementType`] names a type at run time; [`Element`] ties it to a Rust type. Every conversion
//! to a float rounds once, to nearest even, and equals the C++ headers' bit for bit.

mod element;
mod element_type;
mod float_format;
mod loss;
mod narrow_float;
mod narrow_integer;
mod number;
pub(crate) mod packing;
mod text;

pub use element::Element;
pub use element_type::ElementType;
pub(crate) use float_format::{FloatFormat, Overflow};
pub use half::{bf16, f16};
pub(crate) use loss::Loss;
pub use narrow_float::{E2M1, E2M3, E3M2, E4M3, E4M3Fnuz, E5M2, E5M2Fnuz, E8M0, Tf32};
pub use narrow_integer::{I4, U4};
pub(crate) use number::Number;
