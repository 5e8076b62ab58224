//! The tensors that a quantised checkpoint keeps beside a weight, without which its values mean nothing.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;

use itertools::Itertools;

use super::{MatrixFile, safetensors};
use crate::error::{Error, Result};
use crate::numeric::{ElementType, Number};

/// A word of the name of a tensor that scales, shifts or permutes a weight.
const WORDS: [&str; 9] =
    ["scale", "scales", "zero", "zeros", "qzeros", "absmax", "scb", "idx", "offset"];
/// A word of the name of one that belongs to the activations instead.
const NOT_OF_WEIGHTS: [&str; 6] = ["input", "output", "act", "k", "v", "kv"];
/// How formats end the name of the packed values, where their companions' names end otherwise.
const PACKED: [&str; 3] = ["_packed", "_blocks", "._data"];

/// The part of a sharded checkpoint's index that lists its tensors.
#[derive(serde::Deserialize)]
struct Index {
    weight_map: HashMap<String, serde::de::IgnoredAny>,
}

fn is_companion(name: &str, weight: &str) -> bool {
    let stem = PACKED.iter().find_map(|ending| weight.strip_suffix(ending)).unwrap_or(weight);
    let layer = ["qweight", "weight"].iter().find_map(|last| stem.strip_suffix(last));
    let beside =
        layer.and_then(|layer| name.strip_prefix(layer)).filter(|rest| !rest.contains('.'));
    let suffix = name.strip_prefix(stem).filter(|rest| rest.starts_with(['_', '.']));
    let Some(rest) = suffix.or(beside).filter(|_| name != weight).map(str::to_lowercase) else {
        return false;
    };
    let has = |words: &[&str]| rest.split(['_', '.']).any(|word| words.contains(&word));
    has(&WORDS) && !has(&NOT_OF_WEIGHTS)
}

impl MatrixFile {
    /// Refuses a quantised tensor that has scales or zero points beside it, in its file or in another
    /// shard of its checkpoint. Its own values, which [`load`](Self::load) gives, are not the weight's.
    pub fn check_unscaled(&self) -> Result<()> {
        if let Some(shard) = self.in_its_shard()? {
            return shard.check_unscaled();
        }
        let stored = self.open()?;
        let is_wide_float = matches!(stored.form.number, Number::Element(it) if it.bits() >= 16 && it != ElementType::I32);
        let Some(weight) = stored.tensor.filter(|_| !is_wide_float) else { return Ok(()) };
        let mut names =
            safetensors::header_at(&self.path).map(|it| it.offset_keys()).unwrap_or_default();
        let siblings =
            std::path::absolute(&self.path).ok().and_then(|it| it.parent()?.read_dir().ok());
        for path in siblings.into_iter().flatten().flatten().map(|entry| entry.path()) {
            let index = path
                .to_string_lossy()
                .ends_with(".safetensors.index.json")
                .then(|| File::open(&path).ok());
            let index = index
                .flatten()
                .and_then(|file| serde_json::from_reader::<_, Index>(BufReader::new(file)).ok());
            names.extend(
                index
                    .filter(|it| it.weight_map.contains_key(&weight))
                    .into_iter()
                    .flat_map(|it| it.weight_map.into_keys()),
            );
        }
        let companions =
            names.iter().filter(|name| is_companion(name, &weight)).sorted().dedup().join(", ");
        if companions.is_empty() {
            return Ok(());
        }
        let rule = format!(
            "it is quantised, and means nothing without {companions}, which cannot be applied here; \
             only a product's B can be such a layer, so apply them, and save it as bf16 or f32"
        );
        Err(Error::invalid(self, rule))
    }
}
