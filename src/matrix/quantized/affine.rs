//! What most checkpoints hold, once their packing is understood: a code for each weight, and a scale and perhaps
//! a zero point for each block of weights.

use rayon::prelude::*;

use super::Weights;
use super::format::{Codes, Format, LEAST_DEPTH, Offsets, STEP, Scaling, Storage};
use super::order::Line;
use crate::error::{Error, Result};
use crate::numeric::ElementType::{self, F16};
use crate::threads;

/// The exponents of [`Scaling::Folded`].
const FOLDED: std::ops::RangeInclusive<i32> = -13..=12;

pub(super) struct Affine<C> {
    /// What errors name.
    pub subject: String,
    pub codes: Codes,
    /// The matrices, N and K.
    pub sizes: [usize; 3],
    /// Of a channel among those of all the matrices, and a column.
    pub code: C,
    /// The channels and the columns that share a scale.
    pub block: [usize; 2],
    /// For each matrix, a row for each block of channels.
    pub scales: Vec<f32>,
    /// What they were stored as.
    pub scale_type: ElementType,
    /// Like the scales, as codes.
    pub zeros: Option<Vec<u8>>,
    /// Multiplies them all.
    pub factor: f32,
    /// The columns in the order of their groups; empty if that is their own.
    pub permutation: Vec<u32>,
}

impl<C: Fn(usize, usize) -> u8 + Sync> Affine<C> {
    /// With no zero points, factor or permutation.
    pub(super) fn new(
        subject: String,
        (codes, sizes, code): (Codes, [usize; 3], C),
        (block, scales, scale_type): ([usize; 2], Vec<f32>, ElementType),
    ) -> Self {
        Self {
            subject,
            codes,
            sizes,
            code,
            block,
            scales,
            scale_type,
            zeros: None,
            factor: 1.0,
            permutation: Vec::new(),
        }
    }

    /// Where the numbers of a channel's group that has this column are.
    fn index(&self, channel: usize, k: usize) -> usize {
        let ([_, n, depth], [height, width]) = (self.sizes, self.block);
        (channel / n * n.div_ceil(height) + channel % n / height) * depth.div_ceil(width)
            + k / width
    }

    fn code_at(&self, channel: usize, k: usize) -> u8 {
        (self.code)(channel, self.permutation.get(k).map_or(k, |it| *it as usize))
    }

    /// The power of two that takes a channel's scales of fp4 into the folded range, if one does. Groups of
    /// zeros may have any scale.
    fn folding(&self, channel: usize) -> Option<i32> {
        let (depth, width) = (self.sizes[2], self.block[1]);
        let is_used =
            |first: &usize| (*first..depth).take(width).any(|k| self.code_at(channel, k) & 7 != 0);
        let scales =
            (0..depth).step_by(width).filter(is_used).map(|k| self.scales[self.index(channel, k)]);
        let exponents = scales.filter(|it| *it != 0.0).map(libm::ilogbf);
        let [low, high] =
            exponents.fold([i32::MAX, i32::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        // NVFP4's stay e4m3, as its instruction takes them.
        let shift = if low > high || self.scale_type == ElementType::E4M3 {
            0
        } else {
            high - FOLDED.end()
        };
        let outer = libm::scalbnf(self.factor, shift);
        (low.saturating_sub(shift) >= *FOLDED.start()
            && libm::scalbnf(outer, -shift) == self.factor)
            .then_some(shift)
    }

    fn check(&self, depth: usize) -> Result<()> {
        let [matrices, n, k] = self.sizes;
        let has_nan = |channel: &usize| (0..k).any(|col| (self.code)(*channel, col) & 0x7F == 0x7F);
        let rule = if depth < LEAST_DEPTH {
            format!(
                "its groups are {} deep, but a group is a multiple of {LEAST_DEPTH}, or a whole row",
                self.block[1]
            )
        } else if let Some(scale) =
            self.scales.iter().chain([&self.factor]).find(|it| !it.is_finite())
        {
            format!("it has a scale of {scale}; download or quantise it again")
        } else if self.codes == Codes::Fp8
            && let Some(row) =
                threads::run(|| (0..matrices * n).into_par_iter().find_first(has_nan))
        {
            format!("row {row} has a NaN; download or quantise it again")
        } else {
            return Ok(());
        };
        Err(Error::invalid(&self.subject, rule))
    }

    pub(super) fn weights(mut self) -> Result<Weights> {
        let ([matrices, n, k], codes) = (self.sizes, self.codes);
        let is_whole = self.block[1] >= k;
        let depth = if is_whole { STEP } else { 1 << (self.block[1] | STEP).trailing_zeros() };
        self.check(depth)?;
        self.zeros.take_if(|all| all.iter().all(|it| *it == codes.middle()));
        let has_short_scales = codes == Codes::Fp4 && self.scale_type.bits() == 8 && !is_whole;
        let is_power =
            |scale: &f32| scale.to_bits() << 9 == 0 || scale.abs().to_bits().is_power_of_two();
        let suits_instructions = match depth {
            16 => self.scale_type == ElementType::E4M3,
            32 => self.scales.iter().all(is_power),
            _ => true,
        };
        let shifts = (has_short_scales && suits_instructions)
            .then(|| {
                threads::run(|| {
                    (0..matrices * n)
                        .into_par_iter()
                        .map(|it| self.folding(it))
                        .collect::<Option<Vec<_>>>()
                })
            })
            .flatten();
        let scaling = match self.scale_type {
            _ if is_whole => Scaling::Channel,
            _ if shifts.is_some() => Scaling::Folded,
            F16 => Scaling::F16,
            other if other.bits() <= 16 => Scaling::Bf16,
            _ => Scaling::F32,
        };
        let offsets = if self.zeros.is_some() { Offsets::Zeros } else { Offsets::Middle };
        let format =
            Format { codes, depth, scaling, offsets, is_permuted: !self.permutation.is_empty() };
        let this = &self;
        Weights::build(Storage::new(format, self.sizes)?, &self.permutation, |channel| {
            let shift = shifts.as_ref().map_or(0, |all| all[channel]);
            let outer = if is_whole { this.scales[this.index(channel, 0)] } else { 1.0 };
            (libm::scalbnf(outer * this.factor, shift), move |step, line: &mut Line| {
                let groups = line.codes[..STEP.min(k - step * STEP)].chunks_mut(depth);
                for (group, (codes, first)) in
                    groups.zip((step * STEP..).step_by(depth)).enumerate()
                {
                    let index = this.index(channel, first);
                    let scale = this.scales[index];
                    codes
                        .iter_mut()
                        .zip(first..)
                        .for_each(|(to, k)| *to = this.code_at(channel, k));
                    line.offsets[group] = this.zeros.as_ref().map_or(0, |all| all[index].into());
                    line.scales[group] = match scaling {
                        Scaling::Folded => fold(libm::scalbnf(scale, -shift), codes),
                        _ => scaling.float().map_or(0, |it| it.encode(scale.into()) as u32),
                    };
                }
            })
        })
    }
}

/// The stored form of a group's `scale`. That has no sign and no zero, so those go into the `codes`.
fn fold(scale: f32, codes: &mut [u8]) -> u32 {
    const SIGN: u8 = 8;
    let is_used = scale != 0.0 && codes.iter().any(|code| code & !SIGN != 0);
    for code in codes {
        *code = (if is_used { *code } else { *code & SIGN })
            ^ if scale.is_sign_negative() { SIGN } else { 0 };
    }
    F16.encode(if is_used { scale.abs().into() } else { 1.0 }) as u32 >> 7
}
