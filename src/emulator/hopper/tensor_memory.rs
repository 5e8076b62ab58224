//! Blackwell's tensor memory, and `tcgen05` on one block, as the PTX manual has them.
//!
//! A multiply is done as it starts. A missing wait shows in the checks, which stamp each column.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Queue;
use super::operand::{
    DEPTH_BYTES, EDGE, LANES, Operand, TYPES, accumulator_code, accumulator_place,
    accumulator_value, add_product,
};
use crate::emulator::Check;
use crate::emulator::abi::{Operation, Request, TensorProduct};
use crate::emulator::cluster::Cluster;
use crate::emulator::faults::Fault;
use crate::emulator::order::{At, Stamp};
use crate::emulator::profile::Access;
use crate::emulator::trace::Site;
use crate::numeric::ElementType::{self, *};

const ROWS: usize = 128;
const COLUMNS: usize = 512;
/// Each wave of four reaches its own part of the rows.
const WAVE_ROWS: usize = 32;

#[derive(Clone, Copy, Default)]
struct Column {
    written: Stamp,
    /// The last read of each 16 rows.
    reads: [Stamp; ROWS / EDGE],
}

/// One block's.
pub(super) struct TensorMemory {
    /// Column by column.
    cells: Vec<[u32; ROWS]>,
    columns: Vec<Column>,
    allocations: Vec<(Range<usize>, At, Site)>,
    has_relinquished: bool,
    /// By wave and lane.
    issuers: BTreeMap<(usize, usize), Queue<()>>,
}

impl Default for TensorMemory {
    fn default() -> Self {
        Self {
            cells: vec![[u32::MAX; ROWS]; COLUMNS],
            columns: vec![Column::default(); COLUMNS],
            allocations: Vec::new(),
            has_relinquished: false,
            issuers: BTreeMap::new(),
        }
    }
}

impl TensorMemory {
    pub(super) fn first_leak(&self) -> Option<Fault> {
        let message = "the block ends without freeing this tensor memory; call release".to_owned();
        self.allocations.first().map(|&(_, at, site)| Fault { at, site, message })
    }

    fn allocate(&mut self, count: usize, at: At, site: Site) -> Result<usize, String> {
        if !count.is_power_of_two() || !(32..=COLUMNS).contains(&count) {
            return Err(format!(
                "tensor memory is allocated in 32, 64, 128, 256 or 512 columns, not {count}"
            ));
        } else if self.has_relinquished {
            return Err(
                "the block has given up its right to allocate tensor memory; allocate once"
                    .to_owned(),
            );
        }
        // From the top, so that a kernel which takes its address for zero goes wrong.
        let is_free = |start: &usize| {
            self.allocations.iter().all(|(it, ..)| it.end <= *start || start + count <= it.start)
        };
        let start = (0..COLUMNS).step_by(count).rfind(is_free);
        let start =
            start.ok_or("a deadlock: it waits for more tensor memory than its block has left")?;
        self.allocations.push((start..start + count, at, site));
        self.columns[start..start + count].fill(Column::default());
        Ok(start)
    }

    /// The first row of `address`, and `count` columns from its own on.
    fn locate(&self, address: u32, count: usize) -> Result<(usize, Range<usize>), String> {
        let first = address as usize & 0xFFFF;
        let columns = first..first + count;
        match self.allocations.iter().any(|(it, ..)| it.start <= first && columns.end <= it.end) {
            true => Ok((address as usize >> 16, columns)),
            false => Err(format!(
                "it uses columns {columns:?} of tensor memory, which its block has not allocated"
            )),
        }
    }
}

/// The operands, by the bits of the instruction descriptor and of their own.
fn operands(product: &TensorProduct) -> Result<[Operand; 2], String> {
    let field = |first: u32, bits: u32| (product.instruction >> first) as usize & ((1 << bits) - 1);
    let (formats, sums): (&[Option<ElementType>], _) = match TYPES[product.kind as usize] {
        F16 | Bf16 => (&[Some(F16), Some(Bf16)], 1),
        Tf32 => (&[None, None, Some(Tf32)], 1),
        I8 | U8 => (&[Some(U8), Some(I8)], 2),
        _ => (&[Some(E4M3), Some(E5M2)], 1),
    };
    let counts = [16 * field(24, 5), 8 * field(17, 6)];
    let operand = |side: usize| {
        let (element, descriptor) =
            ((*formats.get(field(7 + 3 * side as u32, 3))?)?, product.descriptors[side]);
        let (transposed, depth) =
            (field(15 + side as u32, 1) == 1, 8 * DEPTH_BYTES / element.bits());
        // Version 1, no base offset, and the 128-byte swizzle.
        let is_known = descriptor >> 46 == 2 << 15 | 1 && (!transposed || element.bits() == 16);
        is_known.then_some(Operand {
            element,
            descriptor,
            transposed,
            first: 0,
            count: counts[side],
            depth,
        })
    };
    let is_plain = field(0, 4) == 0 && field(13, 2) == 0 && field(4, 2) == sums;
    let has_shape =
        counts[0] == ROWS && counts[1].is_multiple_of(EDGE) && (EDGE..=256).contains(&counts[1]);
    let rule = "tcgen05 is emulated for dense products of 128 rows, with sums of 32 bits and the 128-byte swizzle";
    Ok(operand(0).zip(operand(1)).filter(|_| is_plain && has_shape).ok_or(rule)?.into())
}

impl Cluster<'_> {
    fn tensor_memory(&mut self, at: At) -> &mut TensorMemory {
        self.hopper.tensor_memories.entry(self.waves[at.wave].block).or_default()
    }

    fn issuer(&mut self, at: At) -> &mut Queue<()> {
        let memory = self.hopper.tensor_memories.entry(self.waves[at.wave].block).or_default();
        memory.issuers.entry((at.wave, at.lane)).or_insert_with(|| Queue::new(&mut self.order))
    }

    /// Answers `request`, which is one thread's if it is for a multiply or a commit, and else the whole wave's.
    pub(in crate::emulator) fn serve_tensor_memory(
        &mut self,
        at: At,
        request: &Request,
    ) -> Result<(), Fault> {
        let site = self.site(at);
        let outcome = match request.what {
            Operation::AllocateColumns => {
                let start = self.tensor_memory(at).allocate(request.index as usize, at, site);
                start.map(|start| {
                    self.waves[at.wave].lanes.iter_mut().for_each(|lane| lane.answer(start as u64))
                })
            }
            Operation::RelinquishColumns => {
                self.tensor_memory(at).has_relinquished = true;
                Ok(())
            }
            Operation::FreeColumns => self.free_columns(
                at,
                request.value as usize..request.value as usize + request.index as usize,
            ),
            Operation::TensorLoad => self.load_columns(at, request.index, site),
            Operation::TensorCommit => {
                let issuer = self.issuer(at);
                let work = issuer.stamp(site);
                issuer.committed += 1;
                self.arrive_after(at, request.index as usize, work)
            }
            // SAFETY: `multiply` in the prelude passes one, and the lane is stopped.
            _ => return self.multiply_columns(at, unsafe { &*request.details.cast() }, site),
        };
        outcome.map_err(|message| Fault { at, site, message })
    }

    /// Complains unless `at` comes after the last multiply into `columns`, or is its `issuer`; and, if it
    /// `overwrites` them, after their reads.
    fn check_columns(
        &mut self,
        at: At,
        columns: Range<usize>,
        issuer: Option<Stamp>,
        overwrites: bool,
    ) {
        let stamps =
            self.hopper.tensor_memories[&self.waves[at.wave].block].columns[columns].iter();
        let is_open = |it: &Stamp| {
            !self.order.follows(at, *it) && issuer.is_none_or(|own| own.position() != it.position())
        };
        let write = stamps.clone().map(|it| it.written).find(is_open);
        let read = stamps.filter(|_| overwrites).flat_map(|it| it.reads).find(is_open);
        let Some(other) = write.or(read).filter(|_| self.function.is_checked) else { return };
        let line = self.sites.place(other.site).line.clone();
        self.complain(Check::SharedRaces, at, |_| match write {
            Some(_) => format!("a race in tensor memory: the multiply that was started at {line} may still write these columns. Commit it, and wait for that barrier"),
            None => format!("a race in tensor memory: a wave may still be reading these columns at {line}. A barrier is missing between the two"),
        });
    }

    fn check_written(&mut self, at: At, columns: Range<usize>) {
        if self.function.is_checked
            && self.tensor_memory(at).columns[columns].iter().any(|it| it.written.time == 0)
        {
            self.complain(Check::UnwrittenShared, at, |_| {
                "it reads uninitialised tensor memory. The first multiply into it must not accumulate".to_owned()
            });
        }
    }

    fn free_columns(&mut self, at: At, columns: Range<usize>) -> Result<(), String> {
        let allocations = &mut self.tensor_memory(at).allocations;
        let index = allocations.iter().position(|(it, ..)| *it == columns);
        allocations.remove(
            index.ok_or("it frees tensor memory that is not one allocation of its block's")?,
        );
        self.check_columns(at, columns, None, true);
        Ok(())
    }

    fn load_columns(&mut self, at: At, address: u32, site: Site) -> Result<(), String> {
        let (top, columns) = self.tensor_memory(at).locate(address, EDGE)?;
        let own = at.wave % self.waves_per_block % (ROWS / WAVE_ROWS) * WAVE_ROWS;
        if top != own && top != own + EDGE {
            return Err(format!(
                "this wave reads tensor memory from row {own} or {} on, not from row {top}; use first_row()",
                own + EDGE
            ));
        }
        self.check_written(at, columns.clone());
        self.check_columns(at, columns.clone(), None, false);
        let stamp = self.order.stamp(at, site);
        for lane in 0..LANES {
            let registers = self.request(At { lane, ..at }).details.cast::<[u32; 8]>().cast_mut();
            let cells = &self.tensor_memory(at).cells[columns.clone()];
            let values = std::array::from_fn(|slot| accumulator_place(lane, slot))
                .map(|(row, col)| cells[col][top + row]);
            // SAFETY: each lane passed eight registers, and is stopped.
            unsafe { registers.write(values) };
        }
        self.tensor_memory(at).columns[columns]
            .iter_mut()
            .for_each(|it| it.reads[top / EDGE] = stamp);
        Ok(())
    }

    fn multiply_columns(
        &mut self,
        at: At,
        product: &TensorProduct,
        site: Site,
    ) -> Result<(), Fault> {
        let refuse = |message| Fault { at, site, message };
        let [a, b] = operands(product).map_err(refuse)?;
        let (top, columns) =
            self.tensor_memory(at).locate(product.sums, b.count).map_err(refuse)?;
        if top != 0 {
            return Err(refuse(
                "a product of 128 rows starts at row 0 of tensor memory".to_owned(),
            ));
        }
        let (stamp, accumulates) = (self.issuer(at).stamp(site), product.accumulate != 0);
        self.watch_operands(at, &[a, b], stamp)?;
        self.check_columns(at, columns.clone(), Some(stamp), true);
        if accumulates {
            self.check_written(at, columns.clone());
        }
        if let Some(costs) = &mut self.costs {
            costs.instruction(format!(
                "tcgen05.mma.m{ROWS}n{}k{}.{}.{}",
                b.count, b.depth, a.element, b.element
            ));
            let bytes = (a.count + b.count) * DEPTH_BYTES;
            costs.traffic(Access { site, offset: Some(0), bytes, writes: false });
        }

        let left = a.read(&mut self.memory, |row, k| row * a.depth + k).map_err(refuse)?;
        let (right, is_integer) =
            (b.read_blocks(&mut self.memory).map_err(refuse)?, a.element.is_integer());
        let memory = self.tensor_memory(at);
        memory.columns[columns.clone()].fill(Column { written: stamp, ..Column::default() });
        let (cells, mut sums) = (&mut memory.cells[columns], vec![0.0; EDGE * b.count]);
        for (band, rows) in left.chunks(EDGE * a.depth).enumerate() {
            let place = |index: usize| {
                (index / (EDGE * EDGE) * EDGE + index % EDGE, band * EDGE + index / EDGE % EDGE)
            };
            for (index, sum) in sums.iter_mut().enumerate() {
                let (col, row) = place(index);
                *sum =
                    if accumulates { accumulator_value(cells[col][row], is_integer) } else { 0.0 };
            }
            add_product(rows, &right, &mut sums, is_integer);
            for (index, sum) in sums.iter().enumerate() {
                let (col, row) = place(index);
                cells[col][row] = accumulator_code(*sum, is_integer);
            }
        }
        Ok(())
    }
}
