//! The tensors of a checkpoint, which may lie in several files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::config::read_json;
use crate::error::{Error, Result};
use crate::matrix::file::open_regular;
use crate::matrix::safetensors;

const INDEX: &str = ".safetensors.index.json";

#[derive(serde::Deserialize)]
struct Index {
    weight_map: BTreeMap<String, String>,
}

pub(super) struct Shards {
    pub folder: PathBuf,
    /// Each tensor's file.
    pub files: BTreeMap<String, PathBuf>,
}

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found =
        Vec::from_iter(entries.filter(|it| it.to_string_lossy().to_lowercase().ends_with(ending)));
    found.sort();
    found
}

fn listed_in(index: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let shard = |(tensor, file): (String, String)| match Path::new(&file).file_name() {
        Some(name) if name == &*file => Ok((tensor, index.with_file_name(name))),
        _ => Err(Error::invalid(
            index.display(),
            format!("it names {file:?}, but a shard lies in the index's own folder"),
        )),
    };
    read_json::<Index>(index)?.weight_map.into_iter().map(shard).collect()
}

impl Shards {
    pub(super) fn is_folder_or_index(path: &Path) -> bool {
        path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
    }

    /// `path` is a folder, an index, or any one of the files.
    pub(super) fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            let [indexes, files] = [INDEX, ".safetensors"].map(|ending| files_in(path, ending));
            return match (&indexes[..], &files[..]) {
                ([only], _) | ([], [only]) if !only.is_dir() => Self::open(only),
                _ => Err(Error::invalid(
                    path.display(),
                    format!(
                        "it has {} indexes and {} .safetensors files; name the one to read",
                        indexes.len(),
                        files.len()
                    ),
                )),
            };
        }
        let whole = std::path::absolute(path).map_err(Error::io("read", path))?;
        let folder = whole.parent().unwrap_or(&whole).to_owned();
        if Self::is_folder_or_index(path) {
            return Ok(Self { folder, files: listed_in(path)? });
        }
        let (_, header) =
            safetensors::check_header(&open_regular(path)?, &path.display().to_string())?;
        let mut files = BTreeMap::new();
        for index in files_in(&folder, INDEX) {
            let listed = listed_in(&index)?;
            if listed.values().any(|shard| shard.file_name() == path.file_name()) {
                files.extend(listed);
            }
        }
        files.extend(header.offset_keys().into_iter().map(|name| (name, path.to_owned())));
        Ok(Self { folder, files })
    }
}
