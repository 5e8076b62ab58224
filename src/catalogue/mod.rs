//! Every matrix instruction, as one row of data.
//!
//! Geometry checks, fp8 probing, the emulator, the C++ wrappers and the support table in the docs
//! all come from these rows.
//!
//! ```
//! let target: wavemma::Target = "gfx1201".parse()?;
//! let first = target.instructions().next().unwrap();
//! assert_eq!(first.name(), "v_wmma_f32_16x16x16_f16");
//! # Ok::<(), wavemma::Error>(())
//! ```

mod execute;
mod instruction;
mod mfma;
mod mma_sync;
mod row;
mod sparse;
mod warp_group;
mod wmma;

pub(crate) use execute::Executor;
pub(crate) use instruction::Registers;
pub use instruction::{Instruction, Operand, Placement, Shape};
pub(crate) use row::{Argument, Call, Modifier, Row, Syntax};
pub(crate) use warp_group::WARP_GROUP_ROWS;
#[cfg(test)]
pub(crate) use {
    instruction::ptx_type,
    warp_group::{WarpGroupRow, warp_group_widths},
};

use crate::target::{Fp8Encoding, Target};

pub(crate) static TABLES: [&[Row]; 4] = [mfma::ROWS, wmma::ROWS, mma_sync::ROWS, sparse::ROWS];

impl Row {
    pub(crate) const fn is_on(&self, target: Target) -> bool {
        let mut index = 0;
        while index < self.families.len() {
            if self.families[index] as u8 == target.family() as u8 {
                return self.maps.sum.lanes() == target.wave_size() as usize;
            }
            index += 1;
        }
        false
    }
}

impl Target {
    /// The target's matrix instructions: one for each pair of input types that a row takes.
    pub fn instructions(self) -> impl Iterator<Item = Instruction> + Clone {
        let family = self.family();
        TABLES.iter().copied().flatten().filter(move |row| row.is_on(self)).flat_map(move |row| {
            let pairs = row.inputs.iter().flat_map(|&a| row.inputs.iter().map(move |&b| (a, b)));
            pairs.map(move |(a, b)| Instruction { row, family, a, b })
        })
    }

    /// Whether the target has matrix instructions at all.
    pub fn has_matrix_cores(self) -> bool {
        self.instructions().next().is_some()
    }

    /// The 8-bit floats that the target's matrix instructions take.
    pub fn fp8(self) -> Option<Fp8Encoding> {
        [Fp8Encoding::Ocp, Fp8Encoding::Fnuz].into_iter().find(|encoding| {
            self.instructions().any(|instruction| instruction.a == encoding.types()[0])
        })
    }
}
