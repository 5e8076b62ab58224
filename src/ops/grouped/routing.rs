//! Which rows belong to which group, as far as the host can see that.

use std::convert::Infallible;
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Problem;
use crate::error::{Error, Result};
use crate::runtime::Slice;

/// A vector of i32, in which each pair is one i64 if it `is_wide`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Integers<T> {
    pub memory: T,
    pub is_wide: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Routing<T> {
    /// `None` for one group of all the rows.
    pub ends: Option<Integers<T>>,
    pub indices: Option<Integers<T>>,
    pub row_weights: Option<T>,
}

impl<T> Routing<T> {
    pub(crate) fn try_map<'a, U, E>(
        &'a self,
        change: impl Fn(&'a T) -> Result<U, E>,
    ) -> Result<Routing<U>, E> {
        let integers =
            |it: &'a Integers<T>| Ok(Integers { memory: change(&it.memory)?, is_wide: it.is_wide });
        Ok(Routing {
            ends: self.ends.as_ref().map(integers).transpose()?,
            indices: self.indices.as_ref().map(integers).transpose()?,
            row_weights: self.row_weights.as_ref().map(&change).transpose()?,
        })
    }

    pub(crate) fn map<'a, U>(&'a self, change: impl Fn(&'a T) -> U) -> Routing<U> {
        let Ok(all) = self.try_map(|it| Ok::<_, Infallible>(change(it)));
        all
    }
}

impl<T> Integers<T> {
    pub(crate) fn narrow(memory: T) -> Self {
        Self { memory, is_wide: false }
    }
}

impl Integers<Slice<'_>> {
    pub(super) fn read(self) -> Result<Vec<i64>> {
        let bytes = self.memory.bytes(0..self.memory.size_bytes())?;
        Ok(match self.is_wide {
            true => bytes.as_chunks().0.iter().map(|it| i64::from_ne_bytes(*it)).collect(),
            false => bytes.as_chunks().0.iter().map(|it| i32::from_ne_bytes(*it).into()).collect(),
        })
    }
}

pub(super) const ENDS_RULE: &str =
    "each is where a group ends: the running sum of the groups' sizes, up to the number of rows";

/// Each group's part of so many `rows`; or the first end that is wrong.
pub(crate) fn ranges(
    ends: impl IntoIterator<Item = i64>,
    rows: usize,
) -> Result<Vec<Range<usize>>> {
    let mut start = 0;
    let range = |(group, end): (usize, i64)| match usize::try_from(end) {
        Ok(end) if (start..=rows).contains(&end) => Ok(std::mem::replace(&mut start, end)..end),
        _ => {
            let rule =
                format!("group {group} ends at {end}, outside {start} to {rows}; {ENDS_RULE}");
            Err(Error::invalid("offsets", rule))
        }
    };
    ends.into_iter().enumerate().map(range).collect()
}

impl Routing<Slice<'_>> {
    /// Each group's rows, and the indices of all those; or what is wrong with either. It waits for a GPU.
    pub(crate) fn read(&self, problem: &Problem) -> Result<(Vec<Range<usize>>, Vec<i64>)> {
        let groups = ranges(
            self.ends.map_or(Ok(vec![problem.rows() as i64]), Integers::read)?,
            problem.rows(),
        )?;
        let mut indices = self.indices.map(Integers::read).transpose()?.unwrap_or_default();
        indices.truncate(groups[groups.len() - 1].end);
        let sources = problem.source_rows.unwrap_or(0);
        match indices.iter().position(|index| !(0..sources as i64).contains(index)) {
            None => Ok((groups, indices)),
            Some(row) => {
                let rule = format!(
                    "that of row {row} is {}, but there are {sources} rows to gather from",
                    indices[row]
                );
                Err(Error::invalid("indices", rule))
            }
        }
    }
}

/// The ends of groups to which `rows` are dealt at random, with log-normal weights of a deviation of 0.5.
pub(super) fn deal(groups: usize, rows: usize) -> Vec<i32> {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut total, mut counts) = (0.0, vec![0; groups]);
    let bounds = Vec::from_iter((0..groups).map(|_| {
        let normal = (0..12).map(|_| generator.random::<f64>()).sum::<f64>() - 6.0;
        total += (0.5 * normal).exp();
        total
    }));
    for _ in 0..rows {
        let drawn = generator.random::<f64>() * total;
        counts[bounds.partition_point(|bound| *bound < drawn)] += 1;
    }
    (1..groups).for_each(|group| counts[group] += counts[group - 1]);
    counts
}
