//! Tile Engine's JSON configs.

use std::collections::HashSet;
use std::fs::File;
use std::hash::Hash;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;

use super::SearchSpace;
use super::json::{Node, Object};
use crate::error::{Error, Result};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_COMBINATIONS: u128 = 1 << 24;
const LONGEST_RANGE: usize = 1 << 16;
const DEFAULT_NAME: &str = "default_config.json";

/// The last four are Tile Engine's too, and add nothing to a list.
const SECTIONS: [&str; 7] = [
    "tile_config",
    "trait_config",
    "k_block_per_cu",
    "problem",
    "test_params",
    "permute_n",
    "structured_sparsity",
];
const SIZES: [[&str; 3]; 3] = [
    ["tile_m", "tile_n", "tile_k"],
    ["warp_m", "warp_n", "warp_k"],
    ["warp_tile_m", "warp_tile_n", "warp_tile_k"],
];
const TRAITS: [&str; 7] =
    ["pipeline", "epilogue", "scheduler", "pad_m", "pad_n", "pad_k", "persistent"];

fn number(node: &Node<'_>) -> Result<usize> {
    Ok(node.get::<u32>("a whole number from 0 to 2^32 - 1")? as usize)
}

fn flag(node: &Node<'_>) -> Result<bool> {
    node.get("true or false")
}

fn word<T: FromStr<Err = Error>>(node: &Node<'_>) -> Result<T> {
    node.get::<String>("a word in double quotes")?.parse().map_err(|error| node.fault(error))
}

type Reader<T> = fn(&Node<'_>) -> Result<T>;

/// An entry's list, less repeats and what `exclude` names. `otherwise` stands in for `values`.
fn entry<T: Copy + Eq + Hash>(
    entry: &Object<'_>,
    read: Reader<T>,
    otherwise: impl FnOnce() -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let list = |node: Node<'_>| node.items()?.iter().map(read).collect::<Result<Vec<T>>>();
    let excluded = entry.optional("exclude").map(list).transpose()?.unwrap_or_default();
    let mut seen: HashSet<T> = excluded.into_iter().collect();
    let mut values = entry.optional("values").map_or_else(otherwise, list)?;
    values.retain(|value| seen.insert(*value));
    Ok(values)
}

fn choices<T: Copy + Eq + Hash>(node: Node<'_>, read: Reader<T>) -> Result<Vec<T>> {
    let object = node.object(&["values", "exclude"])?;
    entry(&object, read, || Err(node.fault("it lacks the key `values`")))
}

fn sizes(node: Node<'_>) -> Result<Vec<usize>> {
    let object = node.object(&["values", "min", "max", "step", "exclude"])?;
    entry(&object, number, || {
        let [Some(min), Some(max), Some(step)] =
            ["min", "max", "step"].map(|key| object.optional(key))
        else {
            return Err(node.fault("it needs either `values`, or `min`, `max` and `step`"));
        };
        let range = match (number(&min)?, number(&max)?, number(&step)?) {
            (_, _, 0) => return Err(step.fault("it must be at least 1")),
            (first, last, _) if first > last => {
                return Err(max.fault(format!("it must be at least min, {first}")));
            }
            (first, last, step) => (first..last + 1).step_by(step),
        };
        if range.len() > LONGEST_RANGE {
            return Err(node.fault(format!(
                "it has {} values; the limit is {LONGEST_RANGE}, and {MOST_COMBINATIONS} combinations in all; use a larger step",
                range.len()
            )));
        }
        Ok(range.collect())
    })
}

impl SearchSpace {
    /// Reads a config of up to 1 MiB and 2^24 combinations. An unknown key is a warning.
    ///
    /// As in Tile Engine, a bare name may be of a file in `configs`; and `default_config.json` need
    /// not exist.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let given = path.as_ref();
        let places = [given.to_owned(), Path::new("configs").join(given)];
        let Some(path) = places.iter().find(|path| path.exists()) else {
            let rule = format!("{}; name one that exists, here or in configs/", given.display());
            let is_default = given == Path::new(DEFAULT_NAME);
            return is_default
                .then(Self::default)
                .ok_or(Error::invalid("Config file not found", rule));
        };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(Error::io("read", path))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(Error::invalid(path.display(), "a config is at most 1 MiB; use ranges"));
        }
        Self::from_json(&path.display().to_string(), &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// As [`from_file`](Self::from_file), for the `text` of a config that messages call `name`.
    pub fn from_json(name: &str, text: &str) -> Result<Self> {
        let root = Node::root(name, text)?.object(&SECTIONS)?;
        if let Some(sparsity) = root.optional("structured_sparsity")
            && sparsity.get::<serde_json::Value>("JSON")?.to_string().contains("true")
        {
            return Err(
                sparsity.fault("these kernels are dense; `wavemma tune --sparse` tunes 2:4 ones")
            );
        }
        let tile_node = root.required("tile_config")?;
        let tiles = tile_node.object(SIZES.as_flattened())?;
        let traits = root.required("trait_config")?.object(&TRAITS)?;
        let mut space = Self {
            sizes: Default::default(),
            pipelines: choices(traits.required("pipeline")?, word)?,
            epilogues: choices(traits.required("epilogue")?, word)?,
            schedulers: choices(traits.required("scheduler")?, word)?,
            flags: [
                choices(traits.required("pad_m")?, flag)?,
                choices(traits.required("pad_n")?, flag)?,
                choices(traits.required("pad_k")?, flag)?,
                traits.optional("persistent").map_or(Ok(vec![false]), |it| choices(it, flag))?,
            ],
            blocks_per_cu: root.optional("k_block_per_cu").map_or(Ok(1), |it| number(&it))?,
        };
        for (list, key) in space.sizes.as_flattened_mut().iter_mut().zip(SIZES.as_flattened()) {
            *list = sizes(tiles.required(key)?)?;
        }
        if space.combinations() > MOST_COMBINATIONS {
            let lists = SIZES.as_flattened().iter().zip(space.sizes.as_flattened());
            let lengths = lists.map(|(key, list)| format!("{key} {}", list.len())).join(", ");
            return Err(tile_node.fault(format!(
                "with the traits it makes {} combinations, and the limit is {MOST_COMBINATIONS}; shorten a list ({lengths})",
                space.combinations()
            )));
        }
        Ok(space)
    }
}
