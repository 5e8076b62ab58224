//! Matrix-core kernels, written once for AMD's and NVIDIA's GPUs.
//!
//! The kernels' side is a set of C++ headers, `<wavemma/wavemma.hpp>`. This crate is the host's:
//!
//! - [`Device`] compiles a [`Source`] and launches it, on a GPU or on an emulator of any [`Target`].
//! - [`matmul`] and [`Plan`] multiply matrices with kernels of our own.
//! - [`grouped`] has the products of mixtures of experts.
//! - [`quantized`] multiplies by weights of 4 to 8 bits, and reads them from checkpoints.
//! - [`array`](mod@array) does all these on arrays that other libraries own, in any strides.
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

pub mod array;
pub mod bench;
pub mod build;
pub mod catalogue;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(rustdoc::invalid_html_tags, reason = "its comments are the text of --help")]
pub mod cli;
mod codegen;
pub mod emulator;
mod engine;
mod error;
pub mod fragment;
#[doc(hidden)]
pub mod hipsparselt;
mod layout;
mod matrix;
pub mod numeric;
mod ops;
mod output;
pub mod probe;
pub mod program;
pub mod progress;
mod runtime;
mod target;
mod threads;
mod tile_engine;
pub mod toolchain;
mod verify;

pub use catalogue::Shape;
pub use error::{Error, ErrorKind, Result};
pub use fragment::Geometry;
pub use layout::Layout;
pub use matrix::random::Data;
pub use matrix::{Matrix, MatrixFile};
pub use numeric::{Element, ElementType, bf16, f16};
pub use ops::gemm::problem::{Activation, Convolution, Problem, Scales};
pub use ops::gemm::{Inputs, PackedWeights, Plan, PlanBuilder, matmul};
pub use ops::{Quantizer, grouped, quantized, sparse};
pub use runtime::*;
pub use target::{Fp8Encoding, Target, TargetChoice, Vendor, chosen_types as on};
pub use threads::OpenMp;
pub use tile_engine::Dispatcher;
pub use toolchain::Source;
pub use verify::{Expected, Verifier};

pub mod dispatch {
    //! Declaring, listing and choosing kernels, in the terms of Composable Kernel.
    //!
    //! - A [`SearchSpace`] is a Tile Engine config, and a [`KernelSet`] a list of declarations. Both give
    //!   [`Instance`]s: kernels that fit their target.
    //! - A [`Registry`] holds them for a [`Dispatcher`](crate::Dispatcher) to choose among.
    //! - A [`Database`] holds the winners of a [`Tuner`](crate::bench::Tuner), which plans prefer.

    pub use crate::engine::Database;
    pub use crate::tile_engine::{
        ANY, Algorithm, Change, EpilogueKind, Exclusion, Instance, KernelSet, PipelineKind,
        Priority, Registry, SchedulerKind, SearchSpace, Signature, Tiling, write_list_files,
    };
}

/// The manual's Rust examples run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/launching.md")]
    struct Launching;

    #[doc = include_str!("../docs/gemm.md")]
    struct Gemm;

    #[doc = include_str!("../docs/grouped.md")]
    struct Grouped;

    #[doc = include_str!("../docs/quantized.md")]
    struct Quantized;

    #[doc = include_str!("../docs/sparsity.md")]
    struct Sparsity;

    #[doc = include_str!("../docs/cpu.md")]
    struct Cpu;

    #[doc = include_str!("../docs/tile-engine.md")]
    struct TileEngine;
}
