//! Tile Engine's JSON configs.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::hash::Hash;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{EpilogueKind, PipelineKind, SchedulerKind, SearchSpace};
use crate::error::{Error, Result};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_COMBINATIONS: u128 = 1 << 24;
const LONGEST_RANGE: usize = 1 << 16;
const DEFAULT_NAME: &str = "default_config.json";
/// Tile Engine's other sections, which add nothing to a list.
const IDLE_SECTIONS: [&str; 3] = ["problem", "test_params", "permute_n"];
const SIZES: [&str; 9] = [
    "tile_m",
    "tile_n",
    "tile_k",
    "warp_m",
    "warp_n",
    "warp_k",
    "warp_tile_m",
    "warp_tile_n",
    "warp_tile_k",
];
/// The parser's words, and the user's.
const WORDING: [(&str, &str); 5] = [
    ("missing field", "it lacks the key"),
    ("duplicate field", "keep one, for this key stands twice:"),
    ("expected u32", "expected a whole number from 0 to 2^32 - 1"),
    ("a sequence", "a list in [ ]"),
    ("a boolean", "true or false"),
];

type Unknown = BTreeMap<String, IgnoredAny>;

#[derive(Deserialize)]
#[serde(expecting = "an object with the keys tile_config and trait_config")]
struct Config {
    tile_config: Tiles,
    trait_config: Traits,
    k_block_per_cu: Option<u32>,
    #[serde(default)]
    structured_sparsity: serde_json::Value,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the keys tile_m, warp_m, warp_tile_m and so on")]
struct Tiles {
    tile_m: List<u32>,
    tile_n: List<u32>,
    tile_k: List<u32>,
    warp_m: List<u32>,
    warp_n: List<u32>,
    warp_k: List<u32>,
    warp_tile_m: List<u32>,
    warp_tile_n: List<u32>,
    warp_tile_k: List<u32>,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Deserialize)]
#[serde(
    expecting = "an object with the keys pipeline, epilogue, scheduler, pad_m, pad_n and pad_k"
)]
struct Traits {
    pipeline: List<String>,
    epilogue: List<String>,
    scheduler: List<String>,
    pad_m: List<bool>,
    pad_n: List<bool>,
    pad_k: List<bool>,
    persistent: Option<List<bool>>,
    #[serde(flatten)]
    unknown: Unknown,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the key values")]
struct List<T> {
    values: Option<Vec<T>>,
    exclude: Option<Vec<T>>,
    min: Option<u32>,
    max: Option<u32>,
    step: Option<u32>,
    #[serde(flatten)]
    unknown: Unknown,
}

/// A config's name and text, for messages.
#[derive(Clone, Copy)]
struct Text<'a>(&'a str, &'a str);

impl Text<'_> {
    /// Where the keys of `path` stand, or else `line`.
    fn place(self, path: &str, line: Option<usize>) -> String {
        let Self(name, text) = self;
        let next = |from: usize, key: &str| Some(from + text[from..].find(&format!("\"{key}\""))?);
        let own = path.split('.').try_fold(0, next).map(|at| 1 + text[..at].matches('\n').count());
        let path: String = path.chars().filter(|it| !it.is_control()).take(120).collect();
        format!("{name}, line {}: {path}", line.or(own).unwrap_or(1))
            .trim_end_matches([':', ' ', '.'])
            .to_owned()
    }

    fn fault(self, path: &str, rule: impl ToString) -> Error {
        Error::invalid(self.place(path, None), rule.to_string())
    }

    fn parse(self) -> Result<Config> {
        serde_json::from_str::<IgnoredAny>(self.1).map_err(|fault| {
            let line =
                self.1.lines().nth(fault.line().saturating_sub(1)).unwrap_or_default().trim();
            let advice = "JSON has no comments, single quotes, trailing commas or capitals in true";
            Error::invalid(self.0, format!("{fault} (`{line:.60}`). {advice}"))
        })?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(self.1)).map_err(
            |fault| {
                let (mut path, line, message) =
                    (fault.path().to_string(), fault.inner().line(), fault.inner().to_string());
                let message = message.rsplit_once(" at line").map_or(&*message, |it| it.0);
                path.extend(
                    message
                        .strip_prefix("duplicate field `")
                        .map(|key| format!(".{}", key.trim_end_matches('`'))),
                );
                // A missing key shows only at its object's end.
                let line = Some(line).filter(|_| !message.starts_with("missing"));
                let rule =
                    WORDING.iter().fold(format!("{message:.200}"), |text, (theirs, ours)| {
                        text.replace(theirs, ours)
                    });
                Error::invalid(self.place(&path, line), rule)
            },
        )
    }

    fn warn(self, above: &str, unknown: &Unknown) {
        /// More than these would bury the error that usually follows.
        const MOST_WARNINGS: usize = 20;
        for key in unknown.keys().take(MOST_WARNINGS) {
            let place = self.place(format!("{above}.{key}").trim_start_matches('.'), None);
            tracing::warn!("warning: {place}: unknown key, ignored");
        }
    }

    /// Its values as `read` takes them, less repeats and what `exclude` names.
    fn values<T, U: Copy + Eq + Hash>(
        self,
        path: &str,
        list: List<T>,
        read: fn(T) -> Result<U>,
    ) -> Result<Vec<U>> {
        self.warn(path, &list.unknown);
        let all = |key: &str, items: Vec<T>| {
            let items = items.into_iter().map(read).collect::<Result<Vec<U>>>();
            items.map_err(|error| self.fault(&format!("{path}.{key}"), error))
        };
        let mut seen: HashSet<U> =
            all("exclude", list.exclude.unwrap_or_default())?.into_iter().collect();
        let values = list.values.ok_or_else(|| self.fault(path, "it lacks the key `values`"))?;
        Ok(all("values", values)?.into_iter().filter(|value| seen.insert(*value)).collect())
    }

    fn words<T: FromStr<Err = Error> + Copy + Eq + Hash>(
        self,
        key: &str,
        list: List<String>,
    ) -> Result<Vec<T>> {
        self.values(&format!("trait_config.{key}"), list, |word| word.parse())
    }

    fn sizes(self, key: &str, mut list: List<u32>) -> Result<Vec<usize>> {
        let path = &format!("tile_config.{key}");
        let refuse = |key: &str, rule: String| Err(self.fault(&format!("{path}{key}"), rule));
        match (&list.values, list.min, list.max, list.step) {
            (Some(_), ..) => {}
            (.., Some(0)) => return refuse(".step", "it must be at least 1".into()),
            (_, Some(min), Some(max), _) if min > max => {
                return refuse(".max", format!("it must be at least min, {min}"));
            }
            (_, Some(min), Some(max), Some(step))
                if ((max - min) / step) as usize >= LONGEST_RANGE =>
            {
                return refuse(
                    "",
                    format!(
                        "the limit is {LONGEST_RANGE} values, and {MOST_COMBINATIONS} combinations in all; use a larger step"
                    ),
                );
            }
            (_, Some(min), Some(max), Some(step)) => {
                list.values = Some((min..=max).step_by(step as usize).collect())
            }
            _ => return refuse("", "it needs either `values`, or `min`, `max` and `step`".into()),
        }
        self.values(path, list, |size| Ok(size as usize))
    }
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
        let text = Text(name, text);
        let Config {
            tile_config: tiles,
            trait_config: traits,
            k_block_per_cu,
            structured_sparsity,
            mut unknown,
        } = text.parse()?;
        if structured_sparsity.to_string().contains("true") {
            let rule = "these kernels are dense; `wavemma tune --sparse` tunes 2:4 ones";
            return Err(text.fault("structured_sparsity", rule));
        }
        unknown.retain(|key, _| !IDLE_SECTIONS.contains(&&**key));
        for (above, unknown) in
            [("", &unknown), ("tile_config", &tiles.unknown), ("trait_config", &traits.unknown)]
        {
            text.warn(above, unknown);
        }
        let flags = |key: &str, list| text.values(&format!("trait_config.{key}"), list, Ok);
        let mut space = Self {
            sizes: Default::default(),
            pipelines: text.words::<PipelineKind>("pipeline", traits.pipeline)?,
            epilogues: text.words::<EpilogueKind>("epilogue", traits.epilogue)?,
            schedulers: text.words::<SchedulerKind>("scheduler", traits.scheduler)?,
            flags: [
                flags("pad_m", traits.pad_m)?,
                flags("pad_n", traits.pad_n)?,
                flags("pad_k", traits.pad_k)?,
                traits.persistent.map_or(Ok(vec![false]), |list| flags("persistent", list))?,
            ],
            blocks_per_cu: k_block_per_cu.unwrap_or(1) as usize,
        };
        let lists = [
            [tiles.tile_m, tiles.tile_n, tiles.tile_k],
            [tiles.warp_m, tiles.warp_n, tiles.warp_k],
            [tiles.warp_tile_m, tiles.warp_tile_n, tiles.warp_tile_k],
        ];
        for ((sizes, key), list) in
            space.sizes.as_flattened_mut().iter_mut().zip(SIZES).zip(lists.into_iter().flatten())
        {
            *sizes = text.sizes(key, list)?;
        }
        if space.combinations() > MOST_COMBINATIONS {
            let lists = SIZES.iter().zip(space.sizes.as_flattened());
            let lengths = lists.map(|(key, list)| format!("{key} {}", list.len())).join(", ");
            let rule = format!(
                "with the traits it makes {} combinations, and the limit is {MOST_COMBINATIONS}; shorten a list ({lengths})",
                space.combinations()
            );
            return Err(text.fault("tile_config", rule));
        }
        Ok(space)
    }
}
