//! What the families' cost models share. Times are in microseconds, from one event to the next.
//!
//! `fitting.rs` fits the rates, for the order of each problem's candidates more than for their times.

use super::{reduce, sparse_packing};
use crate::catalogue::Shape;
use crate::ops::gemm::problem::{Canonical, Operand, View};
use crate::runtime::Device;
use crate::target::Target;

/// On the H100, which the grouped and quantised products' rates are for.
pub(crate) const PER_BYTE_OF_MEMORY: f64 = 3.5e-7;

/// Declares a model's rates, each with its fitted value.
macro_rules! rates {
    ($($(#[$doc:meta])* $name:ident: $value:literal,)*) => {
        #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub(crate) struct Rates {
            $($(#[$doc])* $name: f64,)*
        }

        pub(crate) const FITTED: Rates = Rates { $($name: $value,)* };
    };
}
pub(crate) use rates;

rates! {
    /// The kernel that adds up the parts of K; each byte of them; and each part.
    split: 3.45,
    split_byte: 7.26e-7,
    split_part: 0.0396,
}

impl Rates {
    /// What it takes to add up K's parts, if it has several.
    pub(crate) fn summing(&self, problem: &Canonical, splits: usize) -> f64 {
        if splits == 1 {
            return 0.0;
        }
        let bytes = reduce::parts(problem, splits).padded_bytes() as f64;
        self.split + self.split_byte * bytes + self.split_part * splits as f64
    }
}

/// What the models know of a GPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Card {
    pub target: Target,
    pub units: usize,
    pub l2_bytes: usize,
    /// At its peak.
    pub bytes_per_microsecond: f64,
}

impl Card {
    /// An emulator gets as much cache and bandwidth for each unit as an H100 has.
    pub(crate) fn of(device: &Device) -> Self {
        let (properties, units) = (device.properties(), device.compute_units());
        let stated = properties.memory_bytes_per_second / 1e6;
        Self {
            target: device.target().unwrap_or(const { Target::named("sm_90a") }),
            units,
            l2_bytes: if properties.l2_bytes > 0 {
                properties.l2_bytes
            } else {
                units * (384 << 10)
            },
            bytes_per_microsecond: if stated > 0.0 { stated } else { 25.4e3 * units as f64 },
        }
    }

    /// The time that it takes to stream so many bytes from memory.
    pub(crate) fn streaming(self, bytes: f64) -> f64 {
        const SHARE_OF_PEAK: f64 = 0.85;
        bytes / (SHARE_OF_PEAK * self.bytes_per_microsecond)
    }
}

/// The time of several things that overlap: the longest, and a little more where others come near.
pub(crate) fn overlapped(times: &[f64]) -> f64 {
    times.iter().map(|time| time.powi(4)).sum::<f64>().sqrt().sqrt()
}

fn bytes(view: View) -> f64 {
    view.rows as f64 * view.cols as f64 * view.matrices() as f64 * view.element.bits() as f64 / 8.0
}

/// Of A and B.
pub(crate) fn input_bytes(problem: &Canonical) -> f64 {
    let [a, b] = [Operand::A, Operand::B].map(|operand| stored_share(problem, operand));
    a * bytes(problem.a) + b * bytes(problem.b)
}

/// To read A and B once, and to write D.
pub(crate) fn memory_time(problem: &Canonical, card: Card) -> f64 {
    card.streaming(input_bytes(problem) + bytes(problem.d))
}

/// The rows and columns of D in an average tile, which is less than a whole one at D's edges.
pub(crate) fn lines_inside(tile: Shape, Canonical { d, .. }: &Canonical) -> f64 {
    let inside = |extent: usize, edge: usize| extent as f64 / extent.div_ceil(edge).max(1) as f64;
    inside(d.rows, tile.m) + inside(d.cols, tile.n)
}

/// The bytes of an operand, as a share of a dense one's.
pub(crate) fn stored_share(problem: &Canonical, operand: Operand) -> f64 {
    if problem.sparse == Some(operand) { sparse_packing::share(problem.a.element) } else { 1.0 }
}
