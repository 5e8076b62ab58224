//! What a launch costs: matrix instructions, bytes, sectors and bank conflicts.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use itertools::Itertools;

use super::banks;
use super::trace::{Site, Sites};
use crate::numeric::ElementType;
use crate::target::Target;

/// The most that one instruction moves for a lane.
const WIDEST_ACCESS: usize = 16;
/// The least that global memory moves.
const SECTOR_BYTES: usize = 32;

/// What one launch did, as [`Kernel::profile`](crate::Kernel::profile) counts it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// How many times waves issued each matrix instruction.
    pub instructions: BTreeMap<String, u64>,
    /// The lines that touch memory, in order. One with both kinds of access is listed twice.
    pub lines: Vec<LineCost>,
    /// How many times waves multiplied by plain arithmetic, for want of a matrix instruction. Each key
    /// is a line and the product's types: `gemm.hip:12: e4m3 x e4m3`.
    pub fallbacks: BTreeMap<String, u64>,
}

/// The accesses of one line of the kernel, over the whole grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct LineCost {
    /// The file that it is in.
    pub file: String,
    /// Its number.
    pub line: u32,
    /// They are raw accesses, which the GPU's compiler may merge or drop, and not the library's.
    pub is_estimate: bool,
    /// What its lanes read from buffers, before any cache.
    pub global_read_bytes: u64,
    /// What they wrote to buffers.
    pub global_written_bytes: u64,
    /// The sectors of 32 bytes that those reads and writes touch, counted for each access of a wave.
    pub global_sectors: u64,
    /// What they read from shared memory.
    pub shared_read_bytes: u64,
    /// What they wrote to shared memory.
    pub shared_written_bytes: u64,
    /// The cycles that its waves lost to bank conflicts.
    pub bank_conflicts: u64,
    /// The most different words that were wanted of one bank at once; 1 is no conflict.
    pub worst_ways: u32,
}

impl LineCost {
    fn key(&self) -> (&str, u32, bool) {
        (&self.file, self.line, self.is_estimate)
    }

    fn add(&mut self, other: &Self) {
        self.global_read_bytes += other.global_read_bytes;
        self.global_written_bytes += other.global_written_bytes;
        self.global_sectors += other.global_sectors;
        self.shared_read_bytes += other.shared_read_bytes;
        self.shared_written_bytes += other.shared_written_bytes;
        self.bank_conflicts += other.bank_conflicts;
        self.worst_ways = self.worst_ways.max(other.worst_ways);
    }
}

impl Profile {
    /// The sum of all the lines.
    pub fn total(&self) -> LineCost {
        let is_estimate = self.lines.iter().any(|line| line.is_estimate);
        let mut total = LineCost { is_estimate, ..LineCost::default() };
        self.lines.iter().for_each(|line| total.add(line));
        total
    }

    pub(crate) fn merged(mut self, other: Self) -> Self {
        for (name, count) in other.instructions {
            *self.instructions.entry(name).or_default() += count;
        }
        for (name, count) in other.fallbacks {
            *self.fallbacks.entry(name).or_default() += count;
        }
        for line in other.lines {
            match self.lines.binary_search_by(|known| known.key().cmp(&line.key())) {
                Ok(index) => self.lines[index].add(&line),
                Err(index) => self.lines.insert(index, line),
            }
        }
        self
    }
}

/// A table.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "matrix instructions: {}", self.instructions.values().sum::<u64>())?;
        self.instructions.iter().try_for_each(|(name, count)| writeln!(f, "  {count} {name}"))?;
        for (name, count) in &self.fallbacks {
            writeln!(
                f,
                "{name} has no matrix instruction; {count} products fell back to plain arithmetic"
            )?;
        }
        let total = self.total();
        let named = self.lines.iter().map(|it| (format!("{}:{}", it.file, it.line), it));
        let rows: Vec<_> = named.chain([("total".to_owned(), &total)]).collect();
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        write!(
            f,
            "\n{:width$}  global read  global write    sectors  shared read  shared write  bank conflicts",
            "bytes"
        )?;
        for (name, it) in rows {
            write!(
                f,
                "\n{name:width$} {:12} {:13} {:10} {:12} {:13} {:15}",
                it.global_read_bytes,
                it.global_written_bytes,
                it.global_sectors,
                it.shared_read_bytes,
                it.shared_written_bytes,
                it.bank_conflicts
            )?;
            if it.worst_ways > 1 {
                write!(f, "  {}-way", it.worst_ways)?;
            }
            if it.is_estimate {
                f.write_str("  (estimate)")?;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub site: Site,
    /// In shared memory; `None` in a buffer.
    pub offset: Option<usize>,
    pub bytes: usize,
    pub writes: bool,
}

/// An instruction, each time that a wave issues it.
#[derive(PartialEq, Eq, Hash)]
struct Issued {
    site: Site,
    width: usize,
    writes: bool,
    is_shared: bool,
}

/// One host thread's counts.
pub(super) struct Costs {
    target: Target,
    instructions: BTreeMap<String, u64>,
    sites: HashMap<Site, LineCost>,
    fallbacks: HashMap<(Site, ElementType, ElementType), u64>,
    /// The offsets or addresses that each lane of the running wave has used in this turn, in order. The lanes
    /// run one after another, and the nth access of each is taken for one access of the wave.
    turn: HashMap<Issued, BTreeMap<usize, Vec<usize>>>,
}

impl Costs {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            instructions: BTreeMap::new(),
            sites: HashMap::new(),
            fallbacks: HashMap::new(),
            turn: HashMap::new(),
        }
    }

    pub(super) fn instruction(&mut self, name: String) {
        *self.instructions.entry(name).or_default() += 1;
    }

    pub(super) fn fallback(&mut self, site: Site, a: ElementType, b: ElementType) {
        *self.fallbacks.entry((site, a, b)).or_default() += 1;
    }

    /// An engine's access, which moves whole sectors and has no conflicts.
    pub(super) fn traffic(&mut self, access: Access) {
        let sectors = if access.offset.is_none() { access.bytes.div_ceil(SECTOR_BYTES) } else { 0 };
        self.count_bytes(access).global_sectors += sectors as u64;
    }

    fn count_bytes(&mut self, access: Access) -> &mut LineCost {
        let cost = self.sites.entry(access.site).or_default();
        *match (access.offset, access.writes) {
            (None, false) => &mut cost.global_read_bytes,
            (None, true) => &mut cost.global_written_bytes,
            (Some(_), false) => &mut cost.shared_read_bytes,
            (Some(_), true) => &mut cost.shared_written_bytes,
        } += access.bytes as u64;
        cost
    }

    pub(super) fn lane_access(&mut self, lane: usize, address: usize, access: Access) {
        self.count_bytes(access);
        let Access { site, offset, bytes, writes } = access;
        let (start, width) =
            (offset.unwrap_or(address), WIDEST_ACCESS.min(1 << bytes.trailing_zeros()));
        let lanes = self
            .turn
            .entry(Issued { site, width, writes, is_shared: offset.is_some() })
            .or_default();
        lanes.entry(lane).or_default().extend((start..start + bytes).step_by(width));
    }

    pub(super) fn end_turn(&mut self) {
        for (Issued { site, width, writes, is_shared }, lanes) in self.turn.drain() {
            let cost = self.sites.entry(site).or_default();
            for nth in 0..lanes.values().map(Vec::len).max().unwrap_or(0) {
                let offsets =
                    lanes.iter().filter_map(|(lane, offsets)| Some((*lane, *offsets.get(nth)?)));
                if !is_shared {
                    let ends = offsets.flat_map(|(_, start)| [start, start + width - 1]);
                    cost.global_sectors += ends.unique_by(|it| it / SECTOR_BYTES).count() as u64;
                    continue;
                }
                let (lost, ways) =
                    banks::conflicts(self.target, width, writes, &offsets.collect::<Vec<_>>());
                cost.bank_conflicts += lost;
                cost.worst_ways = cost.worst_ways.max(ways);
            }
        }
    }

    pub(super) fn into_profile(self, sites: &mut Sites) -> Profile {
        let mut fallbacks = BTreeMap::new();
        for ((site, a, b), count) in self.fallbacks {
            *fallbacks.entry(format!("{}: {a} x {b}", sites.place(site).line)).or_default() +=
                count;
        }
        let line = |(site, cost)| {
            let place = sites.place(site);
            LineCost {
                file: place.line.file.clone(),
                line: place.line.number,
                is_estimate: !place.in_library,
                ..cost
            }
        };
        let lines = self.sites.into_iter().map(line).collect();
        Profile::default().merged(Profile { instructions: self.instructions, lines, fallbacks })
    }
}
