//! Choosing a kernel for a problem, by a cost model that holds for any shape.

mod cost;

use crate::error::{Error, Result};
use crate::kernel::{Config, General, Hopper, Stages};
use crate::problem::Canonical;
use crate::runtime::Device;
use crate::target::{Family, Target};

/// `config`, then the same with K split so that the parts fill one, two or three rounds.
fn with_splits(config: Hopper, problem: &Canonical, units: usize) -> Vec<Hopper> {
    /// Fewer stages than this do not repay the sum of the parts.
    const FEWEST_STEPS: usize = 4;
    let product = Stages::new(Config::Hopper(config), problem).product;
    let (blocks, steps) =
        (config.cluster_tiles(&product) * config.cluster_size(), config.steps(&product));
    let mut counts = vec![1];
    for room in [units / 2, units, 2 * units, 3 * units] {
        let wanted = (room / blocks).min(steps / FEWEST_STEPS).clamp(1, units);
        // No part may be empty.
        counts.push(steps.div_ceil(steps.div_ceil(wanted)));
    }
    counts.dedup();
    counts.into_iter().map(|splits| Hopper { splits, ..config }).collect()
}

/// The configurations that can run `problem` on `device`, the likely fastest first. There is always
/// one.
pub(crate) fn candidates(problem: &Canonical, device: &Device) -> Vec<Config> {
    let is_hopper = device.target().map(Target::family) == Some(Family::Sm90a);
    let unsplit = Hopper::unsplit().filter(|config| is_hopper && config.takes(problem));
    let hoppers = unsplit
        .flat_map(|config| with_splits(config, problem, device.compute_units()))
        .filter(|config| config.takes(problem));
    let configs = hoppers.map(Config::Hopper).chain(General::ALL.map(Config::General));
    let mut ranked: Vec<(f64, Config)> =
        configs.map(|config| (cost::microseconds(config, problem, device), config)).collect();
    ranked.sort_by(|left, right| left.0.total_cmp(&right.0));
    ranked.into_iter().map(|(_, config)| config).collect()
}

/// The candidate called `name`.
pub(crate) fn named(name: &str, problem: &Canonical, device: &Device) -> Result<Config> {
    let candidates = candidates(problem, device);
    let names: Vec<String> = candidates.iter().map(Config::to_string).collect();
    let found = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
    found.map(|index| candidates[index]).ok_or_else(|| {
        Error::unknown("kernel for this problem and device", name, names.iter().map(String::as_str))
    })
}
