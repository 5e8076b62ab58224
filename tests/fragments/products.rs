//! The headers' load, multiply and store against an exact reference, over types, shapes, element
//! orders, layouts, strides, alignments and bounds.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use wavemma::ElementType::{self, *};
use wavemma::catalogue::Operand;
use wavemma::{Argument, Device, Geometry, Kernel, Shape, Source, Target};

use crate::common::seeded;
use crate::support::{
    Random, cpp_type, families, is_right, load_cases, on_every_device, product, run_block, set_bits,
};

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub geometry: Geometry,
    pub order: &'static str,
}

pub fn source(cases: &[Case]) -> Source {
    let mut text = include_str!("kernels/product.hip").to_owned();
    for (index, Case { geometry, order }) in cases.iter().enumerate() {
        let (Shape { m, n, k }, types) =
            (geometry.shape, [geometry.a, geometry.b, geometry.accumulator].map(cpp_type));
        text += &format!(
            "CASE({index}, {m}, {n}, {k}, {}, {order}, {})\n",
            types.join(", "),
            geometry.scaled
        );
    }
    Source::new("product.hip", text)
}

/// Every input type that the target has, at seeded shapes and orders; then mixed, scaled and
/// 16-bit-sum products, which are portable where it lacks them.
pub fn cases(target: Target) -> Vec<Case> {
    let shapes = [
        (16, 16, 16),
        (16, 16, 32),
        (48, 48, 16),
        (8, 32, 16),
        (32, 8, 16),
        (5, 7, 3),
        (17, 33, 24),
        (32, 16, 64),
        (16, 32, 128),
    ];
    let mut random =
        Random(target.to_string().bytes().fold(0, |seed, byte| seed * 3 + u64::from(byte)));
    let has_32 = |input| {
        target.instructions().any(|it| {
            it.shape().n == 32 && it.blocks() == 1 && it.element_type(Operand::A) == Some(input)
        })
    };
    let mut case = |geometry: Geometry, shapes: &[(usize, usize, usize)]| {
        let (m, n, k) = random.pick(shapes);
        let orders = [
            "default_order",
            "default_order",
            "interleaved_order",
            "chained_order",
            "element_order<32>",
        ];
        let order = random.pick(&orders[..4 + usize::from(has_32(geometry.a))]);
        let mut geometry = geometry;
        geometry.shape = Shape::new(m, n, k);
        // A chained run of packed elements may be under a byte.
        Case {
            geometry,
            order: if geometry.a.bits() < 8 && order == "chained_order" {
                "default_order"
            } else {
                order
            },
        }
    };
    let of = |input| Geometry::new(Shape::new(16, 16, 16), input);
    let native: Vec<ElementType> = ElementType::all()
        .filter(|&input| target.has_matrix_cores() && of(input).check(target).is_ok())
        .collect();
    let mut cases: Vec<Case> = native.iter().map(|&input| case(of(input), &shapes)).collect();
    let [fp8, bf8] = target.fp8().unwrap_or(wavemma::Fp8Encoding::Ocp).types();
    let others = [
        of(F16).accumulator(F16),
        of(Bf16).accumulator(Bf16),
        of(fp8).b_type(bf8),
        of(U8).b_type(I8),
        of(F64),
        of(I4),
        of(E4M3).b_type(E2M1),
    ];
    cases.extend(others.map(|geometry| case(geometry, &shapes[..8])));
    let deep = [(16, 16, 128), (32, 16, 64), (20, 24, 96), (16, 16, 256)];
    let scaled = [of(E2M1), of(E5M2).b_type(E3M2)].map(|geometry| geometry.scaled(true));
    cases.extend(scaled.map(|geometry| case(geometry, &deep)));
    cases.push(Case {
        geometry: Geometry::new(Shape::new(48, 48, 16), F16),
        order: "default_order",
    });
    cases
}

/// How the operands lie in memory, and how much of the tile exists.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub col_major: [bool; 3],
    pub padding: [usize; 3],
    /// How far short of the tile M, N and K fall.
    pub short: [usize; 3],
    pub skipped: usize,
}

pub fn memories() -> impl Strategy<Value = Memory> {
    let short = || prop_oneof![3 => Just(0), 3 => 0..6usize, 1 => 0..40usize];
    (any::<[bool; 3]>(), [0..5usize, 0..5, 0..5], [short(), short(), short()], 0..4usize).prop_map(
        |(col_major, padding, short, skipped)| Memory { col_major, padding, short, skipped },
    )
}

/// The part of a matrix that exists, in a buffer that is poison everywhere else.
struct Stored {
    bytes: Vec<u8>,
    stride: usize,
}

impl Stored {
    fn new(
        element: ElementType,
        values: &[f64],
        width: usize,
        [rows, cols]: [usize; 2],
        memory: &Memory,
        operand: usize,
    ) -> Self {
        let (bits, col_major) = (element.bits(), memory.col_major[operand]);
        let (lines, length) = if col_major { (cols, rows) } else { (rows, cols) };
        // Each line of a packed type starts on a byte.
        let stride =
            (length + memory.padding[operand]).next_multiple_of(if bits < 8 { 4 } else { 1 });
        let start = 8 * memory.skipped * bits.div_ceil(8);
        let mut bytes = vec![0xFF; (start + lines * stride * bits).div_ceil(8)];
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let index = if col_major { col * stride + row } else { row * stride + col };
            set_bits(
                &mut bytes,
                start + index * bits,
                bits,
                element.encode(values[row * width + col]),
            );
        }
        Self { bytes, stride }
    }
}

/// Row-major values of whole tiles.
pub struct Operands {
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    pub c: Vec<f64>,
    /// A's, then B's.
    pub scales: Vec<f64>,
}

impl Operands {
    pub fn small(geometry: &Geometry, seed: u64) -> Self {
        let (Shape { m, n, k }, mut random) = (geometry.shape, Random(seed));
        let scales =
            if geometry.scaled { random.small(E8M0, (m + n) * (k / 32)) } else { Vec::new() };
        Self {
            a: random.small(geometry.a, m * k),
            b: random.small(geometry.b, k * n),
            c: random.small(geometry.accumulator, m * n),
            scales,
        }
    }

    /// The exact result, where only the first `depth` of K exists.
    pub fn expected(&self, shape: Shape, depth: usize) -> Vec<f64> {
        let Shape { m, n, k } = shape;
        let scale = |index: usize| self.scales.get(index).copied().unwrap_or(1.0);
        let a: Vec<f64> = (0..m * k)
            .map(|at| if at % k < depth { self.a[at] * scale(at / 32) } else { 0.0 })
            .collect();
        let b: Vec<f64> = (0..k * n)
            .map(|at| self.b[at] * scale(m * (k / 32) + at / n / 32 * n + at % n))
            .collect();
        product(&a, &b, &self.c, n, k)
    }
}

/// Runs the kernel, and checks that all of D's buffer is `expected` and poison, and A's copy is A.
pub fn check(
    device: &Device,
    kernel: &Kernel,
    geometry: &Geometry,
    memory: &Memory,
    operands: &Operands,
    expected: &[f64],
) -> Result<(), TestCaseError> {
    let Shape { m, n, k } = geometry.shape;
    let [rows, cols, depth] =
        [0, 1, 2].map(|axis| [m, n, k][axis].saturating_sub(memory.short[axis]));
    let a = Stored::new(geometry.a, &operands.a, k, [rows, depth], memory, 0);
    let b = Stored::new(geometry.b, &operands.b, n, [depth, cols], memory, 1);
    let [c, d] = [&operands.c[..], expected]
        .map(|values| Stored::new(geometry.accumulator, values, n, [rows, cols], memory, 2));
    let scales: Vec<u8> = operands.scales.iter().map(|&scale| E8M0.encode(scale) as u8).collect();

    let sizes = [a.stride, b.stride, c.stride, rows, cols, depth].map(|size| size as u64);
    let words = [memory.col_major.map(u32::from).as_slice(), &[memory.skipped as u32]].concat();
    let arguments: Vec<u8> = [bytemuck::cast_slice(&sizes), bytemuck::cast_slice(&words)].concat();
    let inputs = [&a.bytes, &b.bytes, &c.bytes, &scales].map(|bytes| device.upload(bytes).unwrap());
    let [mut result, mut copy] =
        [&d, &a].map(|like| device.upload(&vec![0xFFu8; like.bytes.len()]).unwrap());
    let mut list: Vec<Argument<'_>> = inputs.iter().map(Into::into).collect();
    list.extend([(&mut result).into(), (&mut copy).into(), Argument::bytes(&arguments)]);
    // SAFETY: the kernel's bounds and strides are those that the buffers were made with.
    unsafe { run_block(device, kernel, [1, 1], &list) };

    // Zeros of either sign are the same result.
    let values = |bytes: &[u8]| -> Vec<u64> {
        let sum = geometry.accumulator;
        let codes =
            bytes.chunks(sum.bits() / 8).map(|code| crate::support::get_bits(code, 0, sum.bits()));
        codes.map(|code| if sum.decode(code) == 0.0 { 0 } else { code }).collect()
    };
    let (found, wanted) = (values(&result.to_vec::<u8>().unwrap()), values(&d.bytes));
    let is_wrong = |&at: &usize| {
        let pair = [found[at], wanted[at]].map(|code| geometry.accumulator.decode(code));
        found[at] != wanted[at] && !is_right(device, [geometry.a, geometry.accumulator], k, pair)
    };
    let wrong: Vec<usize> = (0..wanted.len()).filter(is_wrong).collect();
    prop_assert!(wrong.is_empty(), "D differs on {} for {} at {:?}", device, geometry, wrong);
    prop_assert!(
        memory.col_major[0] || copy.to_vec::<u8>().unwrap() == a.bytes,
        "A differs on {} for {}",
        device,
        geometry
    );
    Ok(())
}

fn check_all(device: &Device) {
    let cases = cases(device.kernel_target().unwrap());
    let mut failures = Vec::new();
    for (case, kernel) in cases.iter().zip(load_cases(device, &source(&cases), cases.len())) {
        let geometry = &case.geometry;
        let property = |(memory, seed): (Memory, u64)| {
            let operands = Operands::small(geometry, seed);
            let expected =
                operands.expected(geometry.shape, geometry.shape.k.saturating_sub(memory.short[2]));
            check(device, &kernel, geometry, &memory, &operands, &expected)
        };
        let outcome = TestRunner::new(seeded(8)).run(&(memories(), any::<u64>()), property);
        failures.extend(outcome.err().map(|failure| format!("{}: {failure}", case.order)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

on_every_device!(
    any_geometry_in_any_memory_is_exact_and_leaves_the_rest_alone,
    families(),
    check_all
);
