//! Reading memory and doing nothing with it: the speed that a product of few rows is held against.

use std::hint::black_box;

use memmap2::MmapMut;

use super::machine::Machine;
use super::{memory, threads};
use crate::error::Result;

/// What is read at a time from each stream.
const PIECE: usize = 256;

pub(crate) struct Reading(MmapMut);

impl Reading {
    pub(crate) fn new(bytes: usize) -> Result<Self> {
        let mut pages = memory::pages(bytes as u128)?;
        // Pages that were never written are all one page.
        pages.fill(1);
        memory::reserve_scratches(super::threads())?;
        Ok(Self(pages))
    }

    /// Reads it once with the widest vectors, each thread in this many streams.
    pub(crate) fn run(&self, streams: usize) {
        let (threads, [.., machine]) = (super::threads(), Machine::at_each_cap());
        let pieces: &[[u8; PIECE]] = self.0.as_chunks().0;
        threads::spread(threads, threads, None, |index, _| {
            let own = &pieces[threads::share(pieces.len(), threads, index)];
            let length = own.len() / streams;
            black_box(machine.level.enter(
                #[inline(always)]
                || {
                    let mut bits = [0; PIECE];
                    for place in 0..length {
                        for stream in 0..streams {
                            for (bits, byte) in bits.iter_mut().zip(&own[stream * length + place]) {
                                *bits |= byte;
                            }
                        }
                    }
                    bits
                },
            ));
        });
    }
}
