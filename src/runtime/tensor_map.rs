//! Descriptions of a matrix for Hopper's TMA.

use crate::emulator;
use crate::error::{Error, Result};

/// A batch of matrices in device memory, to be copied in boxes 128 bytes wide, swizzled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TensorBoxes {
    /// This and both strides are multiples of [`Self::ALIGNMENT`].
    pub address: u64,
    pub element_bytes: usize,
    /// The elements in a line, the lines in a matrix, and the matrices.
    pub extents: [usize; 3],
    /// From line to line, and from matrix to matrix.
    pub stride_bytes: [usize; 2],
    pub box_lines: usize,
    /// Whether L2 is told to drop it first.
    pub is_streamed: bool,
}

impl TensorBoxes {
    pub(crate) const ALIGNMENT: usize = 16;
    pub(crate) const LINE_BYTES: usize = 128;

    pub(super) fn for_emulator(&self) -> Result<TensorMap> {
        let Self { address, element_bytes, extents, stride_bytes, box_lines, .. } = *self;
        let own = emulator::TensorMap::new(
            address as usize,
            element_bytes,
            extents,
            stride_bytes,
            box_lines,
        );
        let rule = "it needs an address and strides that are multiples of 16 bytes, strides under 2^40, sizes from 1 to 2^32, and boxes of 1 to 256 lines";
        let own = own.ok_or_else(|| Error::invalid("tensor map", rule))?;
        let mut map = TensorMap([0; 16]);
        bytemuck::bytes_of_mut(&mut map)[..size_of_val(&own)]
            .copy_from_slice(bytemuck::bytes_of(&own));
        Ok(map)
    }
}

/// C++'s `wavemma::tensor_map`: the driver's opaque encoding of a [`TensorBoxes`].
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(128))]
pub(crate) struct TensorMap([u64; 16]);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::ElementType::{self, *};
    use crate::numeric::packing;
    use crate::runtime::{Argument, Buffer, Device, Launch};
    use crate::toolchain::Source;

    const TEXT: &str = include_str!("../../tests/emulator/kernels/tiles.hip");
    /// Less than the kernel's tiles, so that their edges are zeros and are not stored.
    const M: usize = 61;
    const N: usize = 28;

    /// Runs the kernel with each of `faults` planted, and says whether D came out right.
    fn product(input: ElementType, faults: &[i32]) -> Vec<Result<bool>> {
        let (device, sum) = (Device::open("emu:sm_90a").unwrap(), input.accumulator());
        let k = 112 * 8 / input.bits();
        let small =
            |index: usize| (index * index % 13 % 5) as f64 - if input == U8 { 0.0 } else { 2.0 };
        let [a, b] = [(M, 0), (N, 3)].map(|(lines, seed)| {
            let mut bytes = vec![0; lines * 112];
            (0..lines * k)
                .for_each(|at| packing::set_value(&mut bytes, input, at, small(at + seed)));
            device.upload(&bytes).unwrap()
        });
        let map = |buffer: &Buffer, element: ElementType, length, lines, box_lines| {
            let element_bytes = element.bits() / 8;
            let (extents, stride_bytes) = ([length, lines, 1], [length * element_bytes; 2]);
            device
                .tensor_map(&TensorBoxes {
                    address: buffer.address(),
                    element_bytes,
                    extents,
                    stride_bytes,
                    box_lines,
                    is_streamed: false,
                })
                .unwrap()
        };
        let source = Source::new("tiles.hip", TEXT)
            .define("INPUT", input.cpp_name())
            .define("ACCUMULATOR", sum.cpp_name());
        // SAFETY: it has no globals.
        let kernel = unsafe { device.kernel(&source, "product") }.unwrap();
        let run = |&planted: &i32| {
            let mut d = device.upload(&[0xEEu8; 4 * M * N])?;
            let maps = [map(&a, input, k, M, 64), map(&b, input, k, N, 32), map(&d, sum, N, M, 16)];
            let [of_a, of_b, of_d] =
                maps.each_ref().map(|map| Argument::bytes(bytemuck::bytes_of(map)));
            let arguments =
                [of_a, of_b, of_d, (&a).into(), (&b).into(), (&mut d).into(), planted.into()];
            // SAFETY: the arguments match, and the maps confine it to the buffers.
            unsafe {
                kernel.launch(
                    &device.stream()?,
                    Launch::new(1, 128).shared_bytes(32 << 10),
                    &arguments,
                )
            }?;
            let expected = |at: usize| {
                (0..k)
                    .map(|depth| small(at / N * k + depth) * small(at % N * k + depth + 3))
                    .sum::<f64>()
            };
            let bytes = d.to_vec::<u8>()?;
            Ok((0..M * N).all(|at| packing::value(&bytes, sum, at) == expected(at)))
        };
        faults.iter().map(run).collect()
    }

    #[test]
    fn copies_and_warp_groups_multiply_every_type_on_the_emulator() {
        for input in [Bf16, Tf32, E4M3, E5M2, I8, U8] {
            assert!(product(input, &[0]).remove(0).unwrap(), "{input}");
        }
    }

    #[test]
    fn each_missing_wait_is_reported_at_its_line() {
        let mut outcomes = product(F16, &[0, 1, 2, 3, 4, 5]).into_iter();
        assert!(outcomes.next().unwrap().unwrap());
        let expected = [
            (1, "A wait for that is missing"),
            (2, "lacks 0 of its 1 arrivals and 16 bytes"),
            (3, "A wait for that is missing"),
            (1, "no wait"),
            (5, "no wait"),
        ];
        for (outcome, (mark, words)) in outcomes.zip(expected) {
            let line =
                1 + TEXT.lines().position(|line| line.ends_with(&format!("// {mark}"))).unwrap();
            let message = outcome.unwrap_err().to_string();
            assert!(
                message.starts_with(&format!("tiles.hip:{line}:")) && message.contains(words),
                "{message}"
            );
        }
    }
}
