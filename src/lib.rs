//! Matrix-core kernels, written once for AMD's and NVIDIA's GPUs.
//!
//! The kernels' side is a set of C++ headers, `<wavemma/wavemma.hpp>`. This crate is the host's:
//!
//! - [`Device`] compiles a [`Source`] and launches it, on a GPU or on an emulator of any [`Target`].
//! - [`matmul`] and [`Plan`] multiply matrices with kernels of our own.
//! - [`Geometry`] and [`fragment`] say what a target can multiply, and which lane holds what.
//! - [`build`] compiles your kernels in `build.rs`, for the targets that `GPU_TARGETS` chooses.
//! - [`probe`](mod@probe) says what this machine has, and [`bench`](mod@bench) how fast it is.
//!
//! ```
//! use wavemma::{Device, Matrix, f16};
//!
//! let a = Matrix::from_slice(2, 2, &[1.0, 2.0, 3.0, 4.0].map(f16::from_f32))?;
//! let d = wavemma::matmul(&Device::open("emu:gfx1201")?, &a, &a)?;
//! assert_eq!(d.to_vec::<f32>()?, [7.0, 10.0, 15.0, 22.0]);
//! # Ok::<(), wavemma::Error>(())
//! ```

pub mod bench;
pub mod build;
pub mod catalogue;
mod codegen;
mod cpu;
pub mod dispatch;
pub mod emulator;
mod error;
pub mod fragment;
mod gemm;
mod kernel;
mod layout;
mod matrix;
pub mod numeric;
mod output;
pub mod probe;
mod problem;
pub mod progress;
mod runtime;
pub mod sparse;
mod target;
pub mod toolchain;
mod verify;

pub use catalogue::Shape;
pub use error::{Error, Result};
pub use fragment::Geometry;
pub use gemm::*;
pub use layout::Layout;
pub use matrix::random::Data;
pub use matrix::{Matrix, MatrixFile};
pub use numeric::{Element, ElementType, bf16, f16};
pub use problem::{Activation, Convolution, Problem, Scales};
pub use runtime::*;
pub use target::{Fp8Encoding, Target, TargetChoice, Vendor, chosen_types as on};
pub use toolchain::Source;
pub use verify::{Expected, Verifier};

/// The manual's Rust examples run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;

    #[doc = include_str!("../docs/gemm.md")]
    struct Gemm;

    #[doc = include_str!("../docs/sparsity.md")]
    struct Sparsity;

    #[doc = include_str!("../docs/cpu.md")]
    struct Cpu;

    #[doc = include_str!("../docs/tuning.md")]
    struct Tuning;
}
