//! Roughly how many microseconds a Hopper configuration takes.

use super::{Configuration, Hopper, LINE_BYTES};
use crate::catalogue::Shape;
use crate::layout::Layout;
use crate::ops::gemm::families::kernels::Stages;
use crate::ops::gemm::families::kernels::correction::{Own, Tiling, log};
use crate::ops::gemm::families::kernels::cost::{
    Card, input_bytes, memory_time, overlapped, rates, stored_share,
};
use crate::ops::gemm::problem::{Canonical, Operand, View};

rates! {
    start: 5.29,
    /// The shares of memory's time that count: for the operands, and for what L2 loses of them.
    memory: 0.882,
    refetch: 0.242,
    /// What a tile fetches again of its neighbours' lines of cache, for an operand that does not run along K.
    neighbours: 0.246,
    /// The kernel that copies operands, and how many times as long it takes as reading them.
    repack: 2.92,
    repack_byte: 2.39,
    /// For a cluster, and for each of its blocks.
    cluster_launch: 0.132,
    cluster_block: 0.0176,
    /// The share of memory's time that blocks lose by waiting for each other's multicasts, on a part of K. Lines that straddle
    /// two of the cache's gain more by multicast than this.
    lockstep: 0.15,
    /// What memory's time grows by, for the share of busy multiprocessors that is short of [`SATURATING`].
    starving: 0.4,
    /// For the share of the multiprocessors that no cluster fits on, over several rounds. Only a card at its
    /// limit of power makes up for them.
    idle: 0.3,
    /// A block that adds up parts of K takes one tile, so a further round is a further launch.
    relaunch: 3.45,
    /// For each line of a stage: to fill the first; and, as a share of memory's time, to drain the last.
    fill: 1.56e-3,
    drain: 6.71e-4,
    tile: 0.0804,
    /// For each byte of D, through shared memory and from registers. Keep `column_store` above `store`: the
    /// timings hardly tell them apart, but a transposed kernel is the slower of two twins by about 1%.
    store: 1.72e-5,
    column_store: 1.98e-5,
    direct_store: 7.90e-5,
    transposed_store: 3.06e-5,
    /// For each accumulator that goes through an activation which is not deferred.
    activate: 1.82e-4,
    /// For each accumulator that is sent across the cluster, and for each further block along K.
    send: 1.27e-4,
    send_part: 0.0534,
    /// For each element of the tile in each stage, and more in a tile that takes two instructions.
    multiply: 1.36e-5,
    wide_multiply: 1.56e-5,
    /// What that gains once the card has run into its limit of power.
    throttle: 0.221,
    /// The share of that which a 2:4 stage takes.
    sparse: 0.711,
    /// What a stage loses with one consumer, and with three.
    lone: 0.019,
    third: 6.19e-3,
    /// For each 64 rows or columns of an operand that does not run along K.
    boxes: 0.0201,
    /// For a stage whose A goes through registers. More consumers hide more of it.
    load_a: 0.158,
    /// The least that such a stage takes: the read and the multiply wait for each other.
    load_a_latency: 0.27,
    /// For each column, where each stage is summed apart. More consumers hide more of it.
    promote: 0.0808,
    /// What a second band adds to the whole, through its further wait.
    band: 0.0411,
    /// For each line that a consumer reads.
    shared_line: 6.49e-4,
    /// The way to L2 and back, which the other stages divide.
    latency: 0.901,
    signals: 8.95e-3,
    signal_before_promoting: 7.91e-3,
    /// For each line that a block asks L2 for, and for each block that wants one line at the same time;
    /// first for whole lines of cache, then for lines that straddle two.
    own_line: 3.42e-4,
    same_line: 1.27e-3,
    own_straddling_line: 8.21e-4,
    same_straddling_line: 2.49e-3,
    /// For each line of any block. The blocks of a cluster along K have no line in common, and crowd into
    /// one of the GPU's groups of multiprocessors.
    any_line: 1.09e-5,
    line_in_group: 7.69e-5,
    /// For each line past the matrix's edge, which TMA fills with zeros more slowly than it copies.
    outside_line: 1.63e-3,
    /// What a line counts for. The hardware merges neighbours' requests for whole lines, so sharing those
    /// gains less, by this power of the sharers. Others start on a sector, or within one.
    sharing: 0.259,
    by_sectors: 1.35,
    by_half_sectors: 1.68,
    /// For each line of any block again: it takes power, and so lowers the clock.
    energy: 7.34e-7,
}

/// The products of one byte's depth in a kernel that is half throttled: about 130 us of them.
const HOT: f64 = 1e11;
/// The share of the multiprocessors that it takes to draw all of memory's bandwidth.
const SATURATING: f64 = 0.6;
/// For each line of a tile whose ends are parts of sectors.
const CUT_LINE: f64 = 9e-3;

impl Rates {
    /// On a GPU that runs `resident` of its clusters at once.
    pub(crate) fn microseconds(
        &self,
        hopper: Hopper,
        problem: &Canonical,
        card: Card,
        resident: usize,
    ) -> f64 {
        let stages = hopper.stages(problem);
        let product = &stages.product;
        let tiles = hopper.cluster_tiles(product);
        let rounds = tiles.div_ceil(resident) as f64;
        let clusters = tiles as f64 / rounds;
        let each = hopper.steps(product) as f64 * self.step(hopper, product, clusters);
        let relaunching = if hopper.cluster_k > 1 { self.relaunch * (rounds - 1.0) } else { 0.0 };
        let idle = 1.0 - (resident * hopper.cluster_size()) as f64 / card.units as f64;
        let idling = 1.0 + self.idle * idle.max(0.0) * (1.0 - 1.0 / rounds);
        let working = rounds * (each + self.ending(hopper, product)) * idling + relaunching;
        let (lines, memory) =
            ((hopper.tile_m + hopper.fetched_n(product)) as f64, memory_time(problem, card));
        let inputs = input_bytes(problem);
        let is_cached = inputs <= card.l2_bytes as f64 / 2.0;
        let again =
            if is_cached { 0.0 } else { bytes_by_rounds(hopper, product, clusters) - inputs };
        let copied: u128 = stages.repacks.iter().flatten().map(|it| it.to.padded_bytes()).sum();
        let (copying, blocks) = (card.streaming(copied as f64), hopper.cluster_size() as f64);
        let shortfall = (SATURATING - clusters * blocks / card.units as f64).max(0.0);
        let is_in_lockstep =
            hopper.splits > 1 && blocks > 1.0 && !straddles(product.a) && !straddles(product.b);
        self.start
            + overlapped(&[
                working,
                self.memory * memory
                    + card.streaming(
                        self.refetch * again.max(0.0)
                            + self.neighbours * bytes_at_edges(hopper, product),
                    ),
            ])
            + lines * (self.fill + self.drain * memory)
            + if is_cached { 0.0 } else { self.starving * memory * shortfall }
            + if is_in_lockstep { self.lockstep * memory } else { 0.0 }
            + if copied > 0 { self.repack + self.repack_byte * copying } else { 0.0 }
            + if blocks > 1.0 { self.cluster_launch + self.cluster_block * blocks } else { 0.0 }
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
            // The widest tile has so few registers left that it spills, which undoes half of the gain.
            hopper.tile_n - (hopper.deferred_cols(product) >> u8::from(hopper.tile_n == 256))
        };
        let sent = if hopper.cluster_k > 1 { hopper.tile_n } else { 0 };
        self.tile
            + self.send_part * (hopper.cluster_k - 1) as f64
            + rows
                * ((storing + self.activate * exposed as f64) / hopper.cluster_k as f64
                    + self.send * sent as f64)
            + CUT_LINE * hopper.cut_lines(product) as f64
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
        let Shape { m: rows, n: cols, k } = product.shape();
        let work = [rows, cols, k, product.d.batches / hopper.splits, product.a.element.bits() / 8]
            .map(|it| it as f64);
        let work: f64 = work.iter().product();
        let share = if product.sparse.is_some() { self.sparse } else { 1.0 }
            * (1.0 + self.throttle * work / (work + HOT));
        let across = if product.a.layout == Layout::ColMajor { hopper.tile_m } else { 0 }
            + if product.b.layout == Layout::RowMajor { hopper.fetched_n(product) } else { 0 };
        let (fetching, all_lines) = self.fetching(hopper, product, clusters);
        overlapped(&[
            share * scaling * (multiply * m * n + promotes * self.promote * n * bands * bands / m)
                + if Hopper::loads_a(product) { self.load_a * (64.0 / m).powi(3) } else { 0.0 }
                + [self.lone, 0.0, self.third][hopper.consumers() - 1],
            self.boxes * across as f64 / 64.0,
            self.shared_line * (m * stored_share(product, Operand::A) + m / 64.0 * n),
            fetching,
            if Hopper::loads_a(product) { self.load_a_latency } else { 0.0 },
            self.latency / (hopper.ring_stages(product) - 1) as f64,
        ]) * (1.0 + self.band * (bands - 1.0))
            + self.signals * others.min(1.0)
            + promotes * self.signal_before_promoting * others
            + self.energy * all_lines
    }

    /// The lines of one stage, on their way from L2: their time, and how many all the blocks fetch.
    fn fetching(&self, hopper: Hopper, product: &Canonical, clusters: f64) -> (f64, f64) {
        const GROUPS: f64 = 8.0;

        let (down, across) = hopper.grid(product);
        let [m, n, k] = [hopper.cluster_m, hopper.cluster_n, hopper.cluster_k].map(|it| it as f64);
        let alignment = |view: View| (view.stride * view.element.bits() / 8).trailing_zeros();
        let kind = |view: View| usize::from(straddles(view));
        let weight = |view: View| match alignment(view) {
            7.. => (m * n).powf(self.sharing),
            5.. => self.by_sectors,
            _ => self.by_half_sectors,
        };
        let (a, b, fetched_n) = (product.a, product.b, hopper.fetched_n(product) as f64);
        // Lines past the matrix's edge are asked for, but not fetched.
        let share = stored_share(product, Operand::A);
        let lines_a = product.d.rows as f64 / down as f64 * weight(a) * share;
        let lines_b =
            product.d.cols as f64 / across as f64 * fetched_n / hopper.tile_n as f64 * weight(b);
        let lines_of_cluster = (lines_a + lines_b) * k;
        let readers = (down.max(across) as f64).min(clusters / hopper.splits as f64);
        let outside = hopper.tile_m.saturating_sub(product.d.rows)
            + hopper.fetched_n(product).saturating_sub(product.d.cols);
        let time = overlapped(&[
            [self.own_line, self.own_straddling_line][kind(a)] * hopper.tile_m as f64 * share / n
                + [self.own_line, self.own_straddling_line][kind(b)] * fetched_n / m
                + self.outside_line * outside as f64,
            [self.same_line, self.same_straddling_line][kind(if across > down { a } else { b })]
                * readers,
            self.any_line * lines_of_cluster * clusters,
            if k > 1.0 {
                self.line_in_group * lines_of_cluster * (clusters / GROUPS).ceil()
            } else {
                0.0
            },
        ]);
        (time, lines_of_cluster * clusters)
    }
}

pub(super) fn tiling(hopper: Hopper, problem: &Canonical) -> Tiling {
    let Stages { product, repacks, .. } = hopper.stages(problem);
    let Hopper { tile_m, tile_n, cluster_m, cluster_n, cluster_k, transposed, splits } = hopper;
    let own = Own::Hopper([
        1.0,
        tile_m as f32 / 64.0,
        log(tile_n),
        log(cluster_m),
        log(cluster_n),
        log(cluster_k),
        f32::from(cluster_k > 1),
        f32::from(hopper.cluster_size() == 1),
        f32::from(hopper.cluster_size() > 2),
        f32::from(transposed),
        log(hopper.ring_stages(&product)),
        f32::from(hopper.stores_directly(&product)),
        hopper.deferred_cols(&product) as f32 / tile_n as f32,
        (tile_n % 64) as f32 / 16.0,
        f32::from(tile_n > 256),
        f32::from(Hopper::promotes(&product)),
        f32::from(repacks.iter().any(Option::is_some)),
        f32::from(hopper.cluster_size() > 4),
    ]);
    Tiling {
        tile: [tile_m * cluster_m, tile_n * cluster_n],
        cluster_size: hopper.cluster_size(),
        clusters: hopper.cluster_tiles(&product),
        depth_bytes: hopper.steps(&product) * LINE_BYTES,
        product,
        splits,
        own,
    }
}

/// Whether an operand's lines do not all start on lines of cache.
fn straddles(view: View) -> bool {
    !(view.stride * view.element.bits() / 8).is_multiple_of(LINE_BYTES)
}

/// The lines of cache that two tiles share, where an operand's lines cross K and do not start on them.
fn bytes_at_edges(hopper: Hopper, product: &Canonical) -> f64 {
    let of = |view: View, tile: usize| {
        let edges = if straddles(view) && view.layout == Layout::ColMajor {
            (view.rows - 1) / tile
        } else {
            0
        };
        edges as f64 * view.cols as f64 * (view.matrices() * LINE_BYTES) as f64
    };
    of(product.a, hopper.tile_m) + of(product.b.transposed(), hopper.tile_n)
}

/// What comes from memory if L2 keeps nothing from round to round. A round's tiles make a patch of D.
fn bytes_by_rounds(hopper: Hopper, product: &Canonical, clusters: f64) -> f64 {
    let (down, across) = hopper.grid(product);
    let band = hopper.band_for_reads(product, clusters) as f64;
    let width = (across as f64).min(clusters / band.min(clusters));
    let height = (down as f64).min(clusters / width);
    let lines = product.d.rows as f64 / down as f64 / width
        + product.d.cols as f64 / across as f64 / height;
    let depth_bytes = hopper.steps(product) * hopper.cluster_k * LINE_BYTES;
    hopper.cluster_tiles(product) as f64 * depth_bytes as f64 * lines
}
