//! What the files beside a checkpoint say of its quantisation.

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::path::Path;

use regex_lite::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::matrix::file::open_regular;

const LARGEST_FILE: u64 = 256 << 20;

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    read_mended(path, |text| text.into())
}

/// Python writes `NaN` and `Infinity`, which JSON lacks, and may write a count as `4.0`.
fn without_pythons_numbers(text: &str) -> Cow<'_, str> {
    let tokens =
        Regex::new(r#""(?:[^"\\]|\\.)*"|-?Infinity|NaN|\d[-+.\deE]*"#).expect("it is valid");
    tokens.replace_all(text, |token: &Captures<'_>| match &token[0] {
        "NaN" | "Infinity" | "-Infinity" => "null".to_owned(),
        other => other.strip_suffix(".0").unwrap_or(other).to_owned(),
    })
}

fn read_mended<T: DeserializeOwned>(path: &Path, mend: fn(&str) -> Cow<'_, str>) -> Result<T> {
    let mut bytes = Vec::new();
    BufReader::new(open_regular(path)?)
        .take(LARGEST_FILE)
        .read_to_end(&mut bytes)
        .map_err(Error::io("read", path))?;
    serde_json::from_str(&mend(&encoding_rs::UTF_8.decode(&bytes).0)).map_err(|cause| {
        let rule = format!("it is not the JSON that a checkpoint has there, of up to 256 MiB ({cause}); download it again");
        Error::invalid(path.display(), rule)
    })
}

/// The settings, as far as there are any. Where two files have one, the first counts.
#[derive(Default)]
pub(super) struct Config(Vec<Value>);

impl Config {
    pub(super) fn beside(folder: &Path) -> Result<Self> {
        const PLACES: [(&str, &[&str]); 4] = [
            (
                "config.json",
                &[
                    "/quantization_config",
                    "/text_config/quantization_config",
                    "/compression_config",
                ],
            ),
            ("quantize_config.json", &[""]),
            ("quant_config.json", &[""]),
            ("hf_quant_config.json", &["/quantization"]),
        ];
        let mut found = Vec::new();
        for (name, pointers) in PLACES.into_iter().filter(|(name, _)| folder.join(name).exists()) {
            let whole: Value = read_mended(&folder.join(name), without_pythons_numbers)?;
            found.extend(
                pointers
                    .iter()
                    .filter_map(|it| whole.pointer(it))
                    .filter(|it| it.is_object())
                    .cloned(),
            );
        }
        Ok(Self(found))
    }

    pub(super) fn exists(&self) -> bool {
        !self.0.is_empty()
    }

    /// The first of these settings that is there.
    pub(super) fn get(&self, keys: &[&str]) -> Option<&Value> {
        self.0
            .iter()
            .flat_map(|it| keys.iter().filter_map(|key| it.get(key)))
            .find(|it| !it.is_null())
    }

    /// In lower case.
    pub(super) fn word(&self, keys: &[&str]) -> Option<String> {
        self.get(keys).map(|it| it.as_str().map_or(it.to_string(), |it| it.trim().to_lowercase()))
    }

    /// compressed-tensors' settings of weights, for each of its groups of layers.
    fn of_groups(&self, key: &str) -> Vec<Option<&Value>> {
        let groups = self
            .get(&["config_groups"])
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(|it| it.values());
        groups
            .filter_map(|it| it.get("weights"))
            .map(|it| it.get(key).filter(|it| !it.is_null()))
            .collect()
    }

    /// The values that a layer may have for a setting, under its names at the top or in a group of layers. It is
    /// empty if some layer may have any.
    pub(super) fn choices(&self, keys: &[&str], in_group: &str) -> Vec<&Value> {
        let has_exceptions =
            self.get(&["dynamic"]).and_then(Value::as_object).is_some_and(|it| !it.is_empty());
        match self.get(keys) {
            _ if has_exceptions => Vec::new(),
            Some(value) => vec![value],
            None => self.of_groups(in_group).into_iter().collect::<Option<_>>().unwrap_or_default(),
        }
    }

    /// The channels and columns of each block of scales that it names. Zero stands for a whole row.
    pub(super) fn blocks(&self) -> Vec<[usize; 2]> {
        let size =
            |value: &Value| value.as_i64().or(value.as_str().and_then(|it| it.trim().parse().ok()));
        let of_group = |value: &Value| Some([1, size(value)?.max(0) as usize]);
        let of_block = |value: &Value| serde_json::from_value(value.clone()).ok();
        let groups = self
            .get(&["group_size", "q_group_size"])
            .into_iter()
            .chain(self.of_groups("group_size").into_iter().flatten());
        let blocks = self
            .get(&["weight_block_size"])
            .into_iter()
            .chain(self.of_groups("block_structure").into_iter().flatten());
        groups
            .filter_map(of_group)
            .chain(blocks.filter_map(of_block))
            .filter(|it: &[usize; 2]| it[0] > 0)
            .collect()
    }

    /// Whether every layer has one of those blocks.
    pub(super) fn binds_blocks(&self) -> bool {
        !self.choices(&["group_size", "q_group_size"], "group_size").is_empty()
            || !self.choices(&["weight_block_size"], "block_structure").is_empty()
    }
}
