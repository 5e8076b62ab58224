//! What executing an instruction means.
//!
//! Products are summed in f64 and rounded once to D's type; integer sums wrap. GPUs round more
//! often, each in its own way, so the two agree exactly only where the sums are exact.

use std::sync::LazyLock;

use super::instruction::{Instruction, Operand, Registers, Shape};
use crate::layout::Coordinate;
use crate::numeric::{ElementType, packing};

/// One operand's slots, with the place of each in a dense matrix.
struct Scatter {
    registers: Registers,
    /// Lane by lane.
    places: Vec<u16>,
    /// The lanes that hold copies of lower lanes have these bits.
    copy_bits: usize,
    values: Vec<f64>,
}

impl Scatter {
    fn new(registers: Registers, place: impl Fn(Coordinate) -> usize) -> Self {
        let places: Vec<u16> = registers.map.elements().map(|(.., at)| place(at) as u16).collect();
        let copy_bits = registers.map.lane_bits().iter().enumerate();
        let copy_bits = copy_bits.filter(|(_, bit)| **bit == Coordinate::default());
        let size = places.iter().max().map_or(0, |last| usize::from(*last) + 1);
        let copy_bits = copy_bits.map(|(index, _)| 1 << index).sum();
        Self { registers, places, copy_bits, values: vec![0.0; size] }
    }

    fn gather<'a>(&mut self, lane_bytes: impl Fn(usize) -> &'a [u8]) {
        use ElementType::*;
        // One copy of the loop for each common type lets the compiler fold its decoding.
        match (self.registers.element, self.registers.stride) {
            (F16, 16) => self.gather_as(F16, 16, lane_bytes),
            (Bf16, 16) => self.gather_as(Bf16, 16, lane_bytes),
            (F32, 32) => self.gather_as(F32, 32, lane_bytes),
            (element, stride) => self.gather_as(element, stride, lane_bytes),
        }
    }

    #[inline(always)]
    fn gather_as<'a>(
        &mut self,
        element: ElementType,
        stride: usize,
        lane_bytes: impl Fn(usize) -> &'a [u8],
    ) {
        let decode = Executor::decoder(element);
        let lanes = self.places.chunks_exact(self.registers.map.slots()).enumerate();
        for (lane, places) in lanes.filter(|(lane, _)| lane & self.copy_bits == 0) {
            let bytes = lane_bytes(lane);
            for (slot, &place) in places.iter().enumerate() {
                let code = packing::read(bytes, stride, slot) >> self.registers.shift;
                self.values[usize::from(place)] = decode(code);
            }
        }
    }

    /// A lane that should hold a copy of a lower lane's elements, and does not.
    fn stray_copy<'a>(&self, lane_bytes: impl Fn(usize) -> &'a [u8]) -> Option<usize> {
        let used = self.registers.words() * 4;
        (0..self.registers.map.lanes())
            .filter(|lane| lane & self.copy_bits != 0)
            .find(|&lane| lane_bytes(lane)[..used] != lane_bytes(lane & !self.copy_bits)[..used])
    }
}

/// Executes one instruction, again and again, without allocating.
pub(crate) struct Executor {
    shape: Shape,
    scale_block: usize,
    a: Scatter,
    b: Scatter,
    sum: Scatter,
    scales: Option<(Scatter, Scatter)>,
    indices: Option<Scatter>,
    d: Registers,
}

impl Executor {
    pub(crate) fn new(instruction: &Instruction) -> Self {
        let shape @ Shape { m, n, k } = instruction.shape();
        let at = |block: u8, rows: usize, row: u8, columns: usize, column: u8| {
            (usize::from(block) * rows + usize::from(row)) * columns + usize::from(column)
        };
        let scale_block = instruction.scale_block().unwrap_or(k);
        let scales =
            instruction.registers(Operand::ScaleA).zip(instruction.registers(Operand::ScaleB));
        let stored = if instruction.is_sparse() { k / 2 } else { k };
        let like_a = |registers| Scatter::new(registers, |c| at(c.block, m, c.m, stored, c.k));
        Self {
            shape,
            scale_block,
            a: like_a(instruction.a()),
            b: Scatter::new(instruction.b(), |c| at(c.block, k, c.k, n, c.n)),
            sum: Scatter::new(instruction.c(), |c| at(c.block, m, c.m, n, c.n)),
            scales: scales.map(|(a, b)| {
                let a = Scatter::new(a, |c| at(0, m, c.m, k / scale_block, c.k));
                (a, Scatter::new(b, |c| at(0, k / scale_block, c.k, n, c.n)))
            }),
            indices: instruction.registers(Operand::Indices).map(like_a),
            d: instruction.d(),
        }
    }

    /// Computes D from the registers that `registers(operand, lane)` gives.
    pub(crate) fn multiply<'a>(&mut self, registers: impl Fn(Operand, usize) -> &'a [u8]) {
        self.a.gather(|lane| registers(Operand::A, lane));
        self.b.gather(|lane| registers(Operand::B, lane));
        self.sum.gather(|lane| registers(Operand::C, lane));
        let Shape { m, n, k } = self.shape;
        if let Some(indices) = &mut self.indices {
            indices.gather(|lane| registers(Operand::Indices, lane));
            // The indices select rows of B, so an infinity in another row has no effect.
            for (place, (left, &index)) in self.a.values.iter().zip(&indices.values).enumerate() {
                let (row, depth) = (place / (k / 2), place % (k / 2) / 2 * 4 + index as usize);
                let sums = &mut self.sum.values[row * n..][..n];
                for (sum, right) in sums.iter_mut().zip(&self.b.values[depth * n..]) {
                    *sum += left * right;
                }
            }
            return;
        }
        if let Some((of_a, of_b)) = &mut self.scales {
            of_a.gather(|lane| registers(Operand::ScaleA, lane));
            of_b.gather(|lane| registers(Operand::ScaleB, lane));
            for (index, value) in self.a.values.iter_mut().enumerate() {
                *value *= of_a.values[index / self.scale_block];
            }
            for (index, value) in self.b.values.iter_mut().enumerate() {
                *value *= of_b.values[index / n / self.scale_block * n + index % n];
            }
        }
        let blocks = self.a.values.chunks_exact(m * k).zip(self.b.values.chunks_exact(k * n));
        for ((a, b), sum) in blocks.zip(self.sum.values.chunks_exact_mut(m * n)) {
            match n {
                4 => Self::add_product::<4>(a, b, sum),
                8 => Self::add_product::<8>(a, b, sum),
                16 => Self::add_product::<16>(a, b, sum),
                _ => Self::add_product::<32>(a, b, sum),
            }
        }
    }

    /// Holds the last product's integers to D's range, which they would otherwise wrap around.
    pub(crate) fn saturate(&mut self) {
        self.sum.values.iter_mut().for_each(|it| *it = it.clamp(i32::MIN.into(), i32::MAX.into()));
    }

    /// Writes `lane`'s share of the last product to its D registers.
    pub(crate) fn result(&self, lane: usize, bytes: &mut [u8]) {
        let slots = self.d.map.slots();
        let places = &self.sum.places[lane * slots..][..slots];
        if self.d.element == ElementType::F32 {
            for (word, &place) in bytes.as_chunks_mut().0.iter_mut().zip(places) {
                *word = (self.sum.values[usize::from(place)] as f32).to_le_bytes();
            }
            return;
        }
        for (slot, &place) in places.iter().enumerate() {
            let value = self.sum.values[usize::from(place)];
            let code = match self.d.element {
                ElementType::I32 => value as i64 as u64,
                element => element.encode(value),
            };
            packing::write(bytes, self.d.stride, slot, code);
        }
    }

    /// A lane whose A or B differs from the lower lane that it must be a copy of.
    pub(crate) fn stray_copy<'a>(
        &self,
        registers: impl Fn(Operand, usize) -> &'a [u8],
    ) -> Option<usize> {
        let in_a = self.a.stray_copy(|lane| registers(Operand::A, lane));
        in_a.or_else(|| self.b.stray_copy(|lane| registers(Operand::B, lane)))
    }

    /// As [`ElementType::decode`], but quicker for many codes of one type.
    #[inline(always)]
    pub(crate) fn decoder(element: ElementType) -> impl Fn(u64) -> f64 {
        static OF_F16: LazyLock<Vec<f32>> = LazyLock::new(|| {
            (0..1 << 16).map(|code| ElementType::F16.decode(code) as f32).collect()
        });
        let of_f16: &[f32] = if element == ElementType::F16 { &OF_F16 } else { &[] };
        #[inline(always)]
        move |code| match element {
            ElementType::F16 => of_f16[usize::from(code as u16)].into(),
            ElementType::Bf16 => f32::from_bits((code as u32) << 16).into(),
            _ => element.decode(code),
        }
    }

    /// `sum += a * b` on row-major matrices of `N` columns.
    pub(crate) fn add_product<const N: usize>(a: &[f64], b: &[f64], sum: &mut [f64]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx") {
            #[target_feature(enable = "avx")]
            fn with_avx<const N: usize>(a: &[f64], b: &[f64], sum: &mut [f64]) {
                Executor::add_rows::<N>(a, b, sum);
            }
            // SAFETY: the processor has the feature.
            return unsafe { with_avx::<N>(a, b, sum) };
        }
        Self::add_rows::<N>(a, b, sum);
    }

    #[inline(always)]
    fn add_rows<const N: usize>(a: &[f64], b: &[f64], sum: &mut [f64]) {
        let b_rows = b.as_chunks::<N>().0;
        for (a_row, accumulator_row) in a.chunks_exact(b_rows.len()).zip(sum.as_chunks_mut::<N>().0)
        {
            let mut total = *accumulator_row;
            for (left, b_row) in a_row.iter().zip(b_rows) {
                for column in 0..N {
                    total[column] += left * b_row[column];
                }
            }
            *accumulator_row = total;
        }
    }
}
