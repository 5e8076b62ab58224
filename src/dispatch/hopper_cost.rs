//! Roughly how many microseconds a Hopper configuration takes after its launch.
//!
//! The constants are fitted to 1,100 timings of 100 problems on an H100 with a cold L2, for the order of
//! each problem's candidates more than for their times. Work that all candidates share, such as
//! repacking, is left out.

use super::cost::{memory_time, overlapped, stored_share};
use crate::kernel::{Config, Hopper, Stages, resident_clusters};
use crate::problem::{Canonical, Operand, View};
use crate::runtime::Device;

pub(super) fn microseconds(hopper: Hopper, problem: &Canonical, device: &Device) -> f64 {
    const CLUSTER_LAUNCH: f64 = 0.455;
    /// A block that adds up parts of K takes one tile, so a further round is a further launch.
    const RELAUNCH: f64 = 5.3;
    /// For each line of a stage: to fill the first; and, as a share of memory's time, to drain the last.
    const FILL: f64 = 9.7e-4;
    const DRAIN: f64 = 2.9e-4;
    /// The second kernel, and each byte of the parts.
    const SPLIT: [f64; 2] = [2.3, 6.7e-7];

    let stages = Stages::new(Config::Hopper(hopper), problem);
    let (product, size) = (&stages.product, hopper.cluster_size());
    let tiles = hopper.cluster_tiles(product);
    let rounds = tiles.div_ceil(resident_clusters(device, size)) as f64;
    let each = hopper.steps(product) as f64 * step(hopper, product, tiles as f64 / rounds);
    let relaunching = if hopper.cluster_k > 1 { RELAUNCH * (rounds - 1.0) } else { 0.0 };
    let working = rounds * (each + ending(hopper, product)) + relaunching;
    let (lines, memory) =
        ((hopper.tile_m + hopper.fetched_n(product)) as f64, memory_time(problem));
    overlapped(&[working, memory])
        + lines * (FILL + DRAIN * memory)
        + stages.parts.map_or(0.0, |parts| SPLIT[0] + SPLIT[1] * parts.padded_bytes() as f64)
        + if size > 1 { CLUSTER_LAUNCH } else { 0.0 }
}

/// From the last stage of a tile to the first of the next.
fn ending(hopper: Hopper, product: &Canonical) -> f64 {
    /// For each byte of D, through shared memory and from registers.
    const STORE: f64 = 2.35e-5;
    const COLUMN_STORE: f64 = 3.5e-5;
    const DIRECT_STORE: f64 = 8.0e-5;
    const TRANSPOSED_STORE: f64 = 8.35e-5;
    /// For each line of a tile whose ends are parts of sectors. Estimated from one shape, apart from the fit.
    const CUT_LINE: f64 = 9e-3;
    /// For each sum: sent across the cluster; and put through an activation that is not deferred.
    const SEND: f64 = 3.7e-5;
    const ACTIVATE: f64 = 2.2e-4;

    let (rows, line_bytes) = (hopper.tile_m as f64, hopper.tile_n * product.d.element.bits() / 8);
    let storing = match (hopper.stores_directly(product), hopper.transposed) {
        (false, false) => STORE * line_bytes.next_multiple_of(128) as f64,
        (false, true) => COLUMN_STORE * line_bytes.next_multiple_of(128) as f64,
        (true, false) => DIRECT_STORE * line_bytes as f64,
        (true, true) => TRANSPOSED_STORE * line_bytes as f64,
    };
    let exposed = if product.activation.is_piecewise_linear() {
        0
    } else {
        hopper.tile_n - hopper.deferred_cols(product)
    };
    let sent = if hopper.cluster_k > 1 { hopper.tile_n } else { 0 };
    rows * ((storing + ACTIVATE * exposed as f64) / hopper.cluster_k as f64 + SEND * sent as f64)
        + CUT_LINE * hopper.cut_lines(product) as f64
}

/// One stage of one block, which is 128 bytes of K, while so many clusters are busy.
fn step(hopper: Hopper, product: &Canonical, clusters: f64) -> f64 {
    /// For each element of the tile, and more in a tile that takes two instructions.
    const MULTIPLY: f64 = 1.63e-5;
    const WIDE_MULTIPLY: f64 = 1.82e-5;
    /// For each column, where each stage is summed apart. More consumers hide more of it.
    const PROMOTE: f64 = 0.0645;
    /// What a second slab adds to the whole, through its further wait.
    const SLAB: f64 = 0.05;
    /// For each line that a consumer reads.
    const SHARED_LINE: f64 = 6.2e-4;
    /// The way to L2 and back, which the other stages divide.
    const LATENCY: f64 = 0.72;
    const SIGNALS: f64 = 0.0146;
    const SIGNAL_BEFORE_PROMOTING: f64 = 0.008;

    let (m, n) = (hopper.tile_m as f64, hopper.tile_n as f64);
    let slabs = hopper.slabs() as f64;
    let others = (hopper.cluster_m * hopper.cluster_n - 1) as f64;
    let promotes = f64::from(u8::from(Hopper::promotes(product)));
    let multiply = if hopper.tile_n > 256 { WIDE_MULTIPLY } else { MULTIPLY };
    let halved = if product.sparse.is_some() { 0.5 } else { 1.0 };
    overlapped(&[
        halved * (multiply * m * n + promotes * PROMOTE * n * slabs * slabs / m),
        SHARED_LINE * (m * stored_share(product, Operand::A) + m / 64.0 * n),
        fetching(hopper, product, clusters),
        LATENCY / (hopper.stages(product) - 1) as f64,
    ]) * (1.0 + SLAB * (slabs - 1.0))
        + SIGNALS * others.min(1.0)
        + promotes * SIGNAL_BEFORE_PROMOTING * others
}

/// The lines of one stage, on their way from L2.
fn fetching(hopper: Hopper, product: &Canonical, clusters: f64) -> f64 {
    /// Each pair is for whole lines of cache, then for lines that straddle two. For each line that a block
    /// asks for, and for each block that wants one line at the same time.
    const OWN_LINE: [f64; 2] = [2.7e-4, 1.16e-3];
    const SAME_LINE: [f64; 2] = [1.19e-3, 2.06e-3];
    /// For each line of any block. The blocks of a cluster along K have no line in common, and crowd into
    /// one of the GPU's groups of multiprocessors.
    const ANY_LINE: f64 = 1.08e-5;
    const LINE_IN_GROUP: f64 = 9.2e-5;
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
        OWN_LINE[straddles(a)] * hopper.tile_m as f64 * share / n
            + OWN_LINE[straddles(b)] * fetched_n / m,
        SAME_LINE[straddles(if across > down { a } else { b })] * readers,
        ANY_LINE * lines_of_cluster * clusters,
        if k > 1.0 { LINE_IN_GROUP * lines_of_cluster * (clusters / GROUPS).ceil() } else { 0.0 },
    ])
}
