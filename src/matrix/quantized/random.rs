//! Seeded weights of any format.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::Weights;
use super::format::{Codes, Scaling, Storage};
use super::order::Line;
use crate::error::Result;
use crate::matrix::random::Data;
use crate::numeric::ElementType::{E4M3, F16};

impl Weights {
    /// Small integers have scales of 1 and 2, so that their sums are exact.
    pub(crate) fn random(storage: Storage, data: Data) -> Result<Self> {
        let (format, is_small) = (storage.format, data == Data::SmallIntegers);
        let mut permutation =
            Vec::from_iter((0..storage.depth as u32).filter(|_| format.is_permuted));
        permutation.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(u64::MAX));
        let codes: &[u8; 256] = &std::array::from_fn(|byte| match format.codes {
            Codes::Fp8 if is_small => E4M3.encode((byte % 7) as f64 - 3.0) as u8,
            Codes::Fp8 if byte & 0x7F == 0x7F => 0,
            other => (byte % (1 << other.bits())) as u8,
        });
        let scale = move |generator: &mut Xoshiro256PlusPlus| match is_small {
            true => f64::from(generator.random_range(1..=2)),
            false => generator.random_range(0.05..0.4),
        };
        Self::build(storage, &permutation, |channel| {
            let mut generator = Xoshiro256PlusPlus::seed_from_u64(channel as u64);
            (scale(&mut generator) as f32, move |_, line: &mut Line| {
                generator.fill_bytes(&mut line.codes);
                line.codes.iter_mut().for_each(|code| *code = codes[usize::from(*code)]);
                for group in 0..format.groups() {
                    line.offsets[group] = codes[usize::from(generator.random::<u8>())].into();
                    line.scales[group] = match (format.scaling, format.scaling.float()) {
                        (_, Some(element)) => element.encode(scale(&mut generator)) as u32,
                        (Scaling::Folded, _) if format.depth == 32 => {
                            F16.encode(scale(&mut generator)) as u32 >> 10 << 3
                        }
                        (Scaling::Folded, _) => F16.encode(scale(&mut generator)) as u32 >> 7,
                        _ => generator.random_range(if is_small { -2..3i8 } else { -60..61 }) as u8
                            as u32,
                    };
                }
                line.shared[..2].fill_with(|| F16.encode(scale(&mut generator)) as u32);
            })
        })
    }
}
