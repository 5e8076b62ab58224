//! Choosing a kernel for a problem, by a cost model that holds for any shape.

use crate::error::{Error, Result};
use crate::kernel::{Config, General, Hopper};
use crate::problem::Canonical;
use crate::runtime::Device;

fn configs() -> impl Iterator<Item = Config> {
    Hopper::all().map(Config::Hopper).chain(General::ALL.map(Config::General))
}

/// The configurations that can run `problem` on `device`, the likely fastest first. There is always
/// one.
pub(crate) fn candidates(problem: &Canonical, device: &Device) -> Vec<Config> {
    let mut able: Vec<Config> =
        configs().filter(|config| config.refusal(problem, device).is_none()).collect();
    able.sort_by(|left, right| {
        cycles(left, problem, device).total_cmp(&cycles(right, problem, device))
    });
    able
}

/// The configuration called `name`, if it can run `problem` on `device`.
pub(crate) fn named(name: &str, problem: &Canonical, device: &Device) -> Result<Config> {
    let Some(config) =
        configs().find(|config| config.to_string().eq_ignore_ascii_case(name.trim()))
    else {
        let names: Vec<String> = configs().map(|config| config.to_string()).collect();
        return Err(Error::unknown("kernel", name, names.iter().map(String::as_str)));
    };
    match config.refusal(problem, device) {
        None => Ok(config),
        Some(reason) => Err(Error::invalid(
            format!("kernel {config}"),
            format!("{reason}; leave the choice to the plan"),
        )),
    }
}

/// Roughly how long the busiest compute unit works.
fn cycles(config: &Config, problem: &Canonical, device: &Device) -> f64 {
    let (units, depth) = (device.compute_units(), problem.a.cols as f64);
    match *config {
        Config::General(general) => {
            // A large tile reloads less for each product, but only a GPU cares, and its sums of
            // doubles would not fit in the registers.
            let pays = general.tile == 128 && device.is_gpu() && problem.a.element.bits() < 64;
            let per_cycle = if pays { 384.0 } else { 256.0 };
            general.tiles(problem).div_ceil(units) as f64
                * general.tile.pow(2) as f64
                * (depth + 64.0)
                / per_cycle
        }
        Config::Hopper(hopper) => {
            /// A multiprocessor's multiply-adds, and its bytes from shared memory and from L2.
            const PRODUCTS_PER_CYCLE: f64 = 4096.0;
            const SHARED_BYTES_PER_CYCLE: f64 = 128.0;
            const L2_BYTES_PER_CYCLE: f64 = 40.0;
            const CLUSTER_CYCLES: f64 = 1000.0;
            let [m, n, cluster_m, cluster_n] =
                [hopper.tile_m, hopper.tile_n, hopper.cluster_m, hopper.cluster_n]
                    .map(|it| it as f64);
            let multiplying = m * n / PRODUCTS_PER_CYCLE;
            let reading_shared = 2.0 * (m + m / 64.0 * n) / SHARED_BYTES_PER_CYCLE;
            let reading_l2 = 2.0 * (m / cluster_n + n / cluster_m) / L2_BYTES_PER_CYCLE;
            // The slowest of the three sets the pace. The others cost power, and so clock speed.
            let per_depth = multiplying.max(reading_shared).max(reading_l2)
                + (reading_shared + reading_l2) / 10.0;
            let rounds =
                hopper.cluster_tiles(problem).div_ceil(units / hopper.cluster_size()) as f64;
            rounds * (depth * per_depth + 4.0 * n) + CLUSTER_CYCLES * (cluster_m * cluster_n - 1.0)
        }
    }
}
