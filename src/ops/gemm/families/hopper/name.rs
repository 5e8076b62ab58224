//! A configuration's name.

use std::fmt;

use super::Hopper;

/// Such as `hopper_128x256_2x1`, `hopper_64x16_1x1x4_t` or `hopper_64x64_1x1_split16`.
impl fmt::Display for Hopper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "hopper_{}x{}_{}x{}", self.tile_m, self.tile_n, self.cluster_m, self.cluster_n)?;
        if self.cluster_k > 1 {
            write!(f, "x{}", self.cluster_k)?;
        }
        if self.transposed {
            write!(f, "_t")?;
        }
        if self.splits > 1 { write!(f, "_split{}", self.splits) } else { Ok(()) }
    }
}

impl Hopper {
    /// The configuration that displays as `name`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let (rest, splits) = name.split_once("_split").unwrap_or((&name, "1"));
        let (rest, transposed) = rest.strip_suffix("_t").map_or((rest, false), |rest| (rest, true));
        let numbers =
            rest.strip_prefix("hopper_")?.split(['_', 'x']).chain(["1"]).take(5).chain([splits]);
        let numbers =
            numbers.map(|it| it.parse::<u16>().ok().filter(|it| *it > 0).map(usize::from));
        let [tile_m, tile_n, cluster_m, cluster_n, cluster_k, splits] =
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let config = Self { tile_m, tile_n, cluster_m, cluster_n, cluster_k, transposed, splits };
        (config.to_string() == name && Self::tiles().any(|tile| tile == (tile_m, tile_n)))
            .then_some(config)
    }
}
