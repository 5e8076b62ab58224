//! Roughly how many microseconds a Hopper configuration takes after its launch.
//!
//! `fitting.rs` fits the rates, for the order of each problem's candidates more than for their times.
//! Work that all candidates share, such as repacking, is left out.

use super::{Configuration, Hopper};
use crate::ops::gemm::families::kernels::cost::{memory_time, overlapped, stored_share};
use crate::ops::gemm::problem::{Canonical, Operand, View};

/// Declares the rates, each with its fitted value.
macro_rules! rates {
    ($($(#[$doc:meta])* $name:ident: $value:literal,)*) => {
        #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        pub(super) struct Rates {
            $($(#[$doc])* $name: f64,)*
        }

        pub(super) const FITTED: Rates = Rates { $($name: $value,)* };
    };
}

rates! {
    cluster_launch: 0.455,
    /// A block that adds up parts of K takes one tile, so a further round is a further launch.
    relaunch: 5.3,
    /// For each line of a stage: to fill the first; and, as a share of memory's time, to drain the last.
    fill: 9.7e-4,
    drain: 2.9e-4,
    /// The second kernel, and each byte of the parts.
    split: 2.3,
    split_byte: 6.7e-7,
    /// For each byte of D, through shared memory and from registers.
    store: 2.35e-5,
    column_store: 3.5e-5,
    direct_store: 8.0e-5,
    transposed_store: 8.35e-5,
    /// For each line of a tile whose ends are parts of sectors.
    cut_line: 9e-3,
    /// For each accumulator: sent across the cluster; and put through an activation that is not deferred.
    send: 3.7e-5,
    activate: 2.2e-4,
    /// For each element of the tile in each stage, and more in a tile that takes two instructions.
    multiply: 1.63e-5,
    wide_multiply: 1.82e-5,
    /// For each column, where each stage is summed apart. More consumers hide more of it.
    promote: 0.0645,
    /// What a second band adds to the whole, through its further wait.
    band: 0.05,
    /// For each line that a consumer reads.
    shared_line: 6.2e-4,
    /// The way to L2 and back, which the other stages divide.
    latency: 0.72,
    signals: 0.0146,
    signal_before_promoting: 0.008,
    /// For each line that a block asks L2 for, and for each block that wants one line at the same time;
    /// first for whole lines of cache, then for lines that straddle two.
    own_line: 2.7e-4,
    same_line: 1.19e-3,
    own_straddling_line: 1.16e-3,
    same_straddling_line: 2.06e-3,
    /// For each line of any block. The blocks of a cluster along K have no line in common, and crowd into
    /// one of the GPU's groups of multiprocessors.
    any_line: 1.08e-5,
    line_in_group: 9.2e-5,
}

impl Rates {
    /// On a GPU that runs `resident` of its clusters at once.
    pub(super) fn microseconds(&self, hopper: Hopper, problem: &Canonical, resident: usize) -> f64 {
        let stages = hopper.stages(problem);
        let product = &stages.product;
        let tiles = hopper.cluster_tiles(product);
        let rounds = tiles.div_ceil(resident) as f64;
        let each = hopper.steps(product) as f64 * self.step(hopper, product, tiles as f64 / rounds);
        let relaunching = if hopper.cluster_k > 1 { self.relaunch * (rounds - 1.0) } else { 0.0 };
        let working = rounds * (each + self.ending(hopper, product)) + relaunching;
        let (lines, memory) =
            ((hopper.tile_m + hopper.fetched_n(product)) as f64, memory_time(problem));
        overlapped(&[working, memory])
            + lines * (self.fill + self.drain * memory)
            + stages
                .parts
                .map_or(0.0, |parts| self.split + self.split_byte * parts.padded_bytes() as f64)
            + if hopper.cluster_size() > 1 { self.cluster_launch } else { 0.0 }
    }

    /// From the last stage of a tile to the first of the next.
    fn ending(&self, hopper: Hopper, product: &Canonical) -> f64 {
        let (rows, line_bytes) =
            (hopper.tile_m as f64, hopper.tile_n * product.d.element.bits() / 8);
        let storing = match (hopper.stores_directly(product), hopper.transposed) {
            (false, false) => self.store * line_bytes.next_multiple_of(128) as f64,
            (false, true) => self.column_store * line_bytes.next_multiple_of(128) as f64,
            (true, false) => self.direct_store * line_bytes as f64,
            (true, true) => self.transposed_store * line_bytes as f64,
        };
        let exposed = if product.activation.is_piecewise_linear() {
            0
        } else {
            hopper.tile_n - hopper.deferred_cols(product)
        };
        let sent = if hopper.cluster_k > 1 { hopper.tile_n } else { 0 };
        rows * ((storing + self.activate * exposed as f64) / hopper.cluster_k as f64
            + self.send * sent as f64)
            + self.cut_line * hopper.cut_lines(product) as f64
    }

    /// One stage of one block, which is 128 bytes of K, while so many clusters are busy.
    fn step(&self, hopper: Hopper, product: &Canonical, clusters: f64) -> f64 {
        let (m, n) = (hopper.tile_m as f64, hopper.tile_n as f64);
        let bands = hopper.bands() as f64;
        let others = (hopper.cluster_m * hopper.cluster_n - 1) as f64;
        let promotes = f64::from(u8::from(Hopper::promotes(product)));
        let multiply = if hopper.tile_n > 256 { self.wide_multiply } else { self.multiply };
        // Measured: scales cost three consumers more than two.
        let scaling = hopper.varying(product).slowdown()
            * if product.scales_along_k() && hopper.consumers() > 2 { 1.05 } else { 1.0 };
        let halved = if product.sparse.is_some() { 0.5 } else { 1.0 };
        overlapped(&[
            halved * scaling * (multiply * m * n + promotes * self.promote * n * bands * bands / m),
            self.shared_line * (m * stored_share(product, Operand::A) + m / 64.0 * n),
            self.fetching(hopper, product, clusters),
            self.latency / (hopper.ring_stages(product) - 1) as f64,
        ]) * (1.0 + self.band * (bands - 1.0))
            + self.signals * others.min(1.0)
            + promotes * self.signal_before_promoting * others
    }

    /// The lines of one stage, on their way from L2.
    fn fetching(&self, hopper: Hopper, product: &Canonical, clusters: f64) -> f64 {
        const GROUPS: f64 = 8.0;

        let (down, across) = hopper.grid(product);
        let [m, n, k] = [hopper.cluster_m, hopper.cluster_n, hopper.cluster_k].map(|it| it as f64);
        let alignment = |view: View| (view.stride * view.element.bits() / 8).trailing_zeros();
        let straddles = |view: View| usize::from(alignment(view) < 7);
        // The hardware merges neighbours' requests for whole lines, so sharing those gains less.
        let weight = |view: View| match alignment(view) {
            7.. => (m * n).powf(0.29),
            5.. => 1.34,
            _ => 1.83,
        };
        let (a, b, fetched_n) = (product.a, product.b, hopper.fetched_n(product) as f64);
        // Lines past the matrix's edge are asked for, but not fetched.
        let share = stored_share(product, Operand::A);
        let lines_a = product.d.rows as f64 / down as f64 * weight(a) * share;
        let lines_b =
            product.d.cols as f64 / across as f64 * fetched_n / hopper.tile_n as f64 * weight(b);
        let lines_of_cluster = (lines_a + lines_b) * k;
        let readers = (down.max(across) as f64).min(clusters / hopper.splits as f64);
        overlapped(&[
            [self.own_line, self.own_straddling_line][straddles(a)] * hopper.tile_m as f64 * share
                / n
                + [self.own_line, self.own_straddling_line][straddles(b)] * fetched_n / m,
            [self.same_line, self.same_straddling_line]
                [straddles(if across > down { a } else { b })]
                * readers,
            self.any_line * lines_of_cluster * clusters,
            if k > 1.0 {
                self.line_in_group * lines_of_cluster * (clusters / GROUPS).ceil()
            } else {
                0.0
            },
        ])
    }
}
