//! The tuner's winners, in a file that only ever grows.
//!
//! It is JSON Lines: a header with the version, then an entry a line, of which the last for a key
//! counts. Entries are appended whole under a lock. Nothing is rewritten, so an interrupt or a full
//! disk can spoil at most the line being written, and that line is kept as it is.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Operator, Request};
use crate::error::{Error, Result};
use crate::threads::PerProcess;

const FORMAT: &str = "wavemma-tuning";
const VERSION: u64 = 1;
const LARGEST_FILE: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

/// What a tuned choice holds for: one whole problem, on one kind of device.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    problem: String,
    /// The product's name. The emulator has its own, so its times are never taken for a GPU's.
    device: String,
    target: String,
    compute_units: usize,
}

impl Key {
    pub(super) fn new<O: Operator>(
        Request { problem, device, .. }: Request<'_, O>,
    ) -> Result<Self> {
        Ok(Self {
            problem: O::tuning_key(problem),
            device: device.product().to_owned(),
            target: device.kernel_target()?.to_string(),
            compute_units: device.compute_units(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub key: Key,
    /// What measured it. Every later one uses it too.
    pub build: String,
    pub kernel: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocks_per_cu: Option<usize>,
    pub microseconds: f64,
    pub untuned_kernel: String,
    pub untuned_microseconds: f64,
    /// A hash of the candidates' names, by which a repeated sweep knows what it has done.
    pub search: String,
}

/// A file of tuned choices.
#[derive(Debug)]
pub struct Database {
    path: PathBuf,
    entries: BTreeMap<Key, Entry>,
}

fn line_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("all keys are strings") + "\n"
}

impl Database {
    /// The file that plans consult: `WAVEMMA_TUNING_DB`, else `wavemma/tuning.jsonl` in the user's
    /// data folder.
    pub fn default_path() -> Option<PathBuf> {
        let chosen = std::env::var_os("WAVEMMA_TUNING_DB").filter(|path| !path.is_empty());
        chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("wavemma/tuning.jsonl")))
    }

    /// Reads a database of up to 256 MiB. A damaged entry is reported and passed over; a file that
    /// is not a database of this version is an error.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        let (path, mut bytes) = (path.into(), Vec::new());
        let file = File::open(&path).map_err(Error::io("read", &path))?;
        // Without the lock, the worst is a warning of a line that is just being written.
        let _ = file.lock_shared();
        file.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(Error::io("read", &path))?;
        let mut database = Self { path, entries: BTreeMap::new() };
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(database.refusal("a tuning database is at most 256 MiB"));
        }
        // Entries are appended as UTF-8, so no other encoding will do.
        database.parse(&encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0)?;
        Ok(database)
    }

    /// As [`open`](Self::open), for adding to. An absent file is made.
    pub fn create(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let folder = path.parent().unwrap_or(Path::new(""));
        let made = fs::create_dir_all(folder).and_then(|()| append(&path, ""));
        made.map_err(|it| Error::io("write", &path)(it).moved_by("--db or WAVEMMA_TUNING_DB"))?;
        Self::open(path)
    }

    fn refusal(&self, why: &str) -> Error {
        let way_out = "It is left as it is: repair it, move it away, or name another file";
        Error::invalid(self.path.display(), format!("{why}. {way_out}"))
    }

    fn parse(&mut self, text: &str) -> Result<()> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let mut damaged = Vec::new();
        for (index, (number, line)) in lines.enumerate() {
            if let (1.., Ok(entry)) = (index, serde_json::from_str::<Entry>(line)) {
                self.entries.insert(entry.key.clone(), entry);
                continue;
            }
            // Databases that were joined end to end repeat the header.
            match serde_json::from_str::<Header>(line).ok().filter(|it| it.format == FORMAT) {
                Some(Header { version: VERSION, .. }) => {}
                Some(Header { version, .. }) => {
                    return Err(self.refusal(&format!(
                        "line {number} says version {version}, and this wavemma reads version {VERSION}"
                    )));
                }
                None if index > 0 => damaged.push(number),
                None => {
                    return Err(self.refusal(&format!(
                        "it is damaged, or no tuning database: line {number} is not a {FORMAT} header in UTF-8"
                    )));
                }
            }
        }
        if let Some(first) = damaged.first() {
            tracing::warn!(
                "warning: {}: line {first} is damaged ({} in all), and is kept but not used; delete it to silence this",
                self.path.display(),
                damaged.len()
            );
        }
        Ok(())
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds each entry of `other` that is new here or faster, and says how many that was.
    pub fn merge(&mut self, other: &Self) -> Result<usize> {
        let is_better = |entry: &&Entry| {
            self.get(&entry.key).is_none_or(|own| entry.microseconds < own.microseconds)
        };
        let better: Vec<Entry> = other.entries.values().filter(is_better).cloned().collect();
        self.add(&better).map(|()| better.len())
    }

    pub(super) fn get(&self, key: &Key) -> Option<&Entry> {
        // A card's entries may be for its target without the architecture's own instructions.
        let plain =
            || Some(Key { target: key.target.strip_suffix('a')?.to_owned(), ..key.clone() });
        self.entries.get(key).or_else(|| self.entries.get(&plain()?))
    }

    pub(super) fn add(&mut self, entries: &[Entry]) -> Result<()> {
        let lines: String = entries.iter().map(line_of).collect();
        append(&self.path, &lines).map_err(Error::io("write", &self.path))?;
        self.entries.extend(entries.iter().map(|entry| (entry.key.clone(), entry.clone())));
        Ok(())
    }
}

/// Adds `lines` to the file, after a header if it is empty.
fn append(path: &Path, lines: &str) -> io::Result<()> {
    use std::os::unix::fs::FileExt;

    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    file.lock()?;
    let mut last = [b'\n'];
    let start = match file.metadata()?.len() {
        0 => line_of(&Header { format: FORMAT.to_owned(), version: VERSION }),
        _ if lines.is_empty() => return Ok(()),
        length => {
            file.read_exact_at(&mut last, length - 1)?;
            // A line that was cut short must not swallow the next.
            if last == [b'\n'] { "" } else { "\n" }.to_owned()
        }
    };
    file.write_all((start + lines).as_bytes())?;
    file.sync_data()
}

type Stamp = (PathBuf, u64, Option<SystemTime>);

/// The default database, if there is one. This changes whenever that does.
pub(super) fn stamp() -> Option<Stamp> {
    let path = Database::default_path()?;
    let found = fs::metadata(&path).ok()?;
    Some((path, found.len(), found.modified().ok()))
}

/// What the default database has for the request. A fault in the file is only reported: no plan fails
/// for want of a hint.
pub(super) fn hint<O: Operator>(request: Request<'_, O>) -> Option<Entry> {
    type Known = Option<(Stamp, Option<Database>)>;
    static READ: PerProcess<Mutex<Known>> = PerProcess::new();
    if request.device.multiplies_on_cpu() {
        return None;
    }
    let (stamp, key) = (stamp()?, Key::new(request).ok()?);
    let mut read = READ.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner);
    read.take_if(|(known, _)| *known != stamp);
    let (_, database) = read.get_or_insert_with(|| {
        let opened = Database::open(&stamp.0).inspect_err(|it| tracing::warn!("warning: {it}"));
        (stamp, opened.ok())
    });
    database.as_ref()?.get(&key).cloned()
}
