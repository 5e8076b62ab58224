//! Quantising activations and weights to block-scaled fp8: the host's side of `quantize/blocks.hip`.

use std::sync::Arc;

use rayon::prelude::*;

use super::gemm::inputs::{Lender, check_apart, fitted};
use super::gemm::problem::{Scales, View};
use crate::engine::shared_kernel;
use crate::error::{Error, Result};
use crate::numeric::ElementType::{self, *};
use crate::numeric::packing;
use crate::runtime::{
    Argument, Borrower, Device, Kernel, Launch, Memory, MemoryMut, ON_HOST, Stream,
};
use crate::threads;
use crate::toolchain::kernel_source;

const DEPTH: usize = 128;
const THREADS: usize = 256;
/// What a thread takes of a row.
const RUN: usize = 8;

/// Turns row-major matrices into fp8, with the [`Scales`] that a product of them takes.
///
/// Each block's scale takes its largest finite magnitude to the type's largest number; a power of two is the
/// next one up. An infinity or a NaN becomes NaN, and leaves its block's other elements as they would be.
///
/// ```
/// use wavemma::{Device, ElementType, Quantizer, Scales};
///
/// let device = Device::open("auto")?;
/// let quantizer = Quantizer::new(&device, ElementType::F32, ElementType::E4M3, Scales::per_block(1, 128))?;
/// let x = device.upload(&[-896.0f32, 3.0])?;
/// let (mut codes, mut scales) = (device.zeros(ElementType::E4M3, 2)?, device.zeros(ElementType::F32, 1)?);
/// quantizer.run(&device.stream()?, &x, [1, 2], &mut codes, &mut scales)?;
/// assert_eq!(scales.to_vec::<f32>()?, [2.0]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Debug)]
pub struct Quantizer {
    device: Device,
    from: ElementType,
    to: ElementType,
    scales: Scales,
    /// For rows that start on 16 bytes. `None` on `cpu`.
    aligned: Option<Arc<Kernel>>,
}

impl Quantizer {
    /// `from` is f32, f16 or bf16, and `to` an fp8. A block is 1 or 128 rows by 128 columns.
    pub fn new(
        device: &Device,
        from: ElementType,
        to: ElementType,
        scales: Scales,
    ) -> Result<Self> {
        let (subject, rule) = if !matches!(from, F32 | F16 | Bf16) {
            ("x", format!("it is f32, f16 or bf16, not {from}; convert it"))
        } else if !matches!(to, E4M3 | E5M2 | E4M3Fnuz | E5M2Fnuz) {
            ("the quantised type", format!("it is an fp8, such as e4m3, and not {to}"))
        } else if ![1, DEPTH].contains(&scales.channels) || scales.depth != DEPTH {
            ("block", format!("it is 1x128 or 128x128, not {scales}"))
        } else {
            let own = Self { device: device.clone(), from, to, scales, aligned: None };
            return Ok(Self {
                aligned: (!device.multiplies_on_cpu()).then(|| own.kernel(true)).transpose()?,
                ..own
            });
        };
        Err(Error::invalid(subject, rule))
    }

    fn largest(&self) -> f32 {
        self.to.decode(self.to.encode_saturating(f64::MAX)) as f32
    }

    fn kernel(&self, is_aligned: bool) -> Result<Arc<Kernel>> {
        let source = kernel_source!("quantize/blocks.hip")
            .define("FROM_TYPE", self.from.cpp_name())
            .define("TO_TYPE", self.to.cpp_name())
            .define("SCALE_TYPE", self.scales.element.cpp_name())
            .define("BLOCK_ROWS", self.scales.channels)
            .define("IS_ALIGNED", is_aligned)
            .define("LARGEST", format!("{:?}f", self.largest()));
        shared_kernel(&self.device, source, "quantize")
    }

    /// The rows and columns of the table of scales, for a matrix of so many.
    pub fn table_shape(&self, [rows, cols]: [usize; 2]) -> [usize; 2] {
        [rows.div_ceil(self.scales.channels), cols.div_ceil(DEPTH)]
    }

    /// Queues quantising `x`, of so many rows and columns, and waits for nothing. None of the three has gaps.
    pub fn run(
        &self,
        stream: &Stream,
        x: &impl Memory,
        shape @ [rows, cols]: [usize; 2],
        quantized: &mut impl MemoryMut,
        scales: &mut impl MemoryMut,
    ) -> Result<()> {
        let (device, [down, across]) = (&self.device, self.table_shape(shape));
        let borrower = |operand| Borrower { operand, device, stream: Some(stream) };
        let (mut to, mut table) =
            (quantized.lend_mut(borrower("quantized"))?, scales.lend_mut(borrower("scales"))?);
        let written = [
            (
                "quantized",
                fitted("quantized", to.slice.as_slice(), View::row_major(self.to, rows, cols))?,
            ),
            (
                "scales",
                fitted(
                    "scales",
                    table.slice.as_slice(),
                    View::row_major(self.scales.element, down, across),
                )?,
            ),
        ];
        check_apart(written[0], written[1])?;
        let from = Lender { device, stream: Some(stream), written: &written }.lend(
            "x",
            x,
            View::row_major(self.from, rows, cols),
        )?;
        if from.slice.len() == 0 {
            return Ok(());
        }
        let Some(aligned) = &self.aligned else {
            let (to, table) =
                (to.slice.host_bytes(rows * cols), table.slice.host_bytes(down * across));
            self.on_host(
                from.slice.host_bytes().expect(ON_HOST),
                cols,
                to.expect(ON_HOST),
                table.expect(ON_HOST),
            );
            return Ok(());
        };
        let addresses = [from.slice, written[0].1, written[1].1].map(|it| it.address());
        let is_aligned = cols.is_multiple_of(RUN)
            && (addresses[0] | addresses[1]).is_multiple_of(View::ALIGNED as u64);
        let kernel = if is_aligned { aligned.clone() } else { self.kernel(false)? };
        let job = [rows, cols, cols, across, down * across].map(|it| it as u64);
        let blocks = (down * across).div_ceil(THREADS * RUN / DEPTH).min(1 << 22);
        let [from, to, table] = addresses.map(Argument::from);
        // SAFETY: these are the kernel's parameters, and each buffer was just found to hold what the job spans.
        unsafe {
            kernel.launch(
                stream,
                Launch::new(blocks as u32, THREADS as u32),
                &[from, to, table, Argument::bytes(bytemuck::bytes_of(&job))],
            )
        }
    }

    /// The kernel's arithmetic, bit for bit.
    fn on_host(&self, from: &[u8], cols: usize, to: &mut [u8], table: &mut [u8]) {
        let (band, element, largest_code) =
            (self.scales.channels * cols, self.scales.element, self.largest());
        let quantize_band = |((from, to), table): ((&[u8], &mut [u8]), &mut [u8])| {
            let (value, rows) =
                (|index| packing::value(from, self.from, index) as f32, to.len() / cols);
            for (block, first) in (0..cols).step_by(DEPTH).enumerate() {
                let places = || {
                    (0..rows)
                        .flat_map(|row| row * cols + first..row * cols + cols.min(first + DEPTH))
                };
                let largest = places()
                    .map(|index| value(index).abs())
                    .filter(|it| it.is_finite())
                    .fold(0.0, f32::max);
                let mut scale = (largest / largest_code).max(f32::MIN_POSITIVE);
                if element == E8M0 {
                    scale = f32::from_bits((scale.to_bits() + 0x7F_FFFF) & 0x7F80_0000);
                }
                packing::set_value(table, element, block, scale.into());
                for index in places() {
                    let scaled = value(index) * scale.recip();
                    to[index] = self.to.encode_saturating(if scaled.is_finite() {
                        scaled.into()
                    } else {
                        f64::NAN
                    }) as u8;
                }
            }
        };
        let tables = table.par_chunks_mut(element.bytes(cols.div_ceil(DEPTH)) as usize);
        let bands = from.par_chunks(self.from.bytes(band) as usize).zip(to.par_chunks_mut(band));
        threads::run(|| bands.zip(tables).for_each(quantize_band));
    }
}
