//! Coordinates, element-wise work, rearrangements, reductions and cooperative moves.

use wavemma::ElementType::{self, *};
use wavemma::fragment::{LaneMap, Role};
use wavemma::{Device, Kernel, Shape, Source, Target, f16};

use crate::common::{emulator, target};
use crate::support::{
    Random, cpp_type, families, lane_layouts, load_cases, on_every_device, poisoned, run_block,
};

/// Each line is a macro of `operations.hip` and its arguments.
fn source(lines: &[(&str, String)]) -> Source {
    let cases = lines
        .iter()
        .enumerate()
        .map(|(index, (name, arguments))| format!("{name}({index}, {arguments})\n"));
    Source::new(
        "operations.hip",
        include_str!("kernels/operations.hip").to_owned() + &cases.collect::<String>(),
    )
}

fn load(device: &Device, lines: &[(&str, String)]) -> Vec<Kernel> {
    load_cases(device, &source(lines), lines.len())
}

const TILES: [(usize, usize, &str); 3] =
    [(16, 16, "chained_order"), (21, 35, "default_order"), (32, 16, "interleaved_order")];

fn operations() -> Vec<(&'static str, String)> {
    TILES.map(|(m, n, order)| ("OPERATE", format!("{m}, {n}, {order}"))).into()
}

const PANELS: [(usize, usize, &str); 5] = [
    (64, 32, "coop_row_major_2d<two_waves, 2>"),
    (21, 35, "coop_col_major_2d<two_waves, 2>"),
    (16, 16, "coop_row_slice_2d<two_waves, 2>"),
    (3, 200, "coop_col_slice_2d<two_waves, 2>"),
    (20, 24, "single<two_waves, 2, 3>"),
];

fn cooperation() -> Vec<(&'static str, String)> {
    PANELS.map(|(m, k, scheduler)| ("COOPERATE", format!("{m}, {k}, f16, {scheduler}"))).into()
}

/// One kernel of each sort, for the tests of the real compilers.
pub fn sampler() -> Source {
    source(&[
        ("OPERATE", "16, 20, default_order".into()),
        cooperation().remove(0),
        ("LOCATE", "fragment<matrix_a, 16, 16, 32, f16>".into()),
    ])
}

fn check_operations(device: &Device) {
    for ((m, n, order), kernel) in TILES.into_iter().zip(load(device, &operations())) {
        let mut random = Random(3);
        let x: Vec<f32> = (0..m * n).map(|_| (random.next() % 19) as f32 - 9.0).collect();
        let along_row = |row: usize| x[row * n..][..n].iter().copied();
        let along_col = |col: usize| x[col..].iter().step_by(n).copied();
        let expected: [&dyn Fn(usize, usize, f32) -> f32; 13] = [
            &|_, _, value| (2.0 * value + value * value - 1.0) / 2.0,
            &|row, col, value| -value + 100.0 * row as f32 - col as f32,
            &|_, _, value| value,
            &|_, _, value| value,
            &|_, _, value| 2.0 * value,
            &|_, _, value| {
                [0.0, 1.0, 2.0, 3.0, 4.0, 4.0, 6.0f32][(value.abs() as usize).min(6)]
                    .copysign(value)
            },
            &|row, _, _| along_row(row).fold(f32::MIN, f32::max) - 20.0,
            &|_, col, _| along_col(col).sum::<f32>() + m as f32,
            &|_, col, _| along_col(col).fold(f32::MAX, f32::min) + 20.0,
            &|row, _, _| along_row(row).sum(),
            &|_, _, value| value,
            &|_, _, value| value,
            &|_, col, _| along_col(col).sum(),
        ];
        let (input, mut output) =
            (device.upload(&x).unwrap(), poisoned(device, F32, expected.len() * m * n));
        // SAFETY: the kernel reads one tile, and writes as many as are expected.
        unsafe { run_block(device, &kernel, [1, 1], &[(&input).into(), (&mut output).into()]) };
        for (step, (found, expected)) in
            output.to_vec::<f32>().unwrap().chunks(m * n).zip(expected).enumerate()
        {
            let expected: Vec<f32> =
                (0..m * n).map(|index| expected(index / n, index % n, x[index])).collect();
            assert!(
                found == expected,
                "{device}: result {step} of {m}x{n} in {order}:\n{found:?}\n{expected:?}"
            );
        }
    }
}

on_every_device!(operations_give_what_scalar_code_does, lane_layouts(), check_operations);

fn check_cooperation(device: &Device) {
    for ((m, k, scheduler), kernel) in PANELS.into_iter().zip(load(device, &cooperation())) {
        let values: Vec<f16> = (0..m * k).map(|index| f16::from_bits(1 + index as u16)).collect();
        let (input, mut output) =
            (device.upload(&values).unwrap(), poisoned(device, F16, 2 * m * k));
        // SAFETY: the kernel reads one tile and writes two, with the workgroup of its scheduler.
        unsafe { run_block(device, &kernel, [2, 2], &[(&input).into(), (&mut output).into()]) };
        let transposed = (0..m * k).map(|index| values[index % m * k + index / m]);
        let expected: Vec<f16> = values.iter().copied().chain(transposed).collect();
        assert!(output.to_vec::<f16>().unwrap() == expected, "{device}: {scheduler}");
    }
}

on_every_device!(waves_together_move_the_whole_tile, lane_layouts(), check_cooperation);

/// What each thread of four waves reports for each slot.
fn locate(device: &Device, kernel: &Kernel) -> Vec<i32> {
    let mut output = poisoned(device, I32, 256 * 256);
    // SAFETY: each of at most 256 threads writes at most 256 slots.
    unsafe { run_block(device, kernel, [4, 1], &[(&mut output).into()]) };
    output.to_vec().unwrap()
}

fn check_lane_maps(device: &Device) {
    let target: Target = device.kernel_target().unwrap();
    let roles = [
        (Role::MatrixA, "matrix_a"),
        (Role::MatrixB, "matrix_b"),
        (Role::Accumulator, "accumulator"),
    ];
    let tiles: [(Shape, ElementType); 5] = [
        (Shape::new(16, 16, 16), F32),
        (Shape::new(48, 20, 64), F16),
        (Shape::new(9, 32, 10), F64),
        (Shape::new(16, 16, 128), E4M3),
        (Shape::new(16, 16, 40), E2M3),
    ];
    let cases: Vec<_> = tiles.iter().flat_map(|tile| roles.map(|role| (*tile, role))).collect();
    let line = |&((Shape { m, n, k }, element), (_, role)): &(_, (Role, &str))| {
        ("LOCATE", format!("fragment<{role}, {m}, {n}, {k}, {}>", cpp_type(element)))
    };
    for (((shape, element), (role, _)), kernel) in
        cases.iter().zip(load(device, &cases.iter().map(line).collect::<Vec<_>>()))
    {
        let (map, found) =
            (LaneMap::new(target, *role, *shape, *element).unwrap(), locate(device, &kernel));
        // The lane is the index within the wave, not within the block.
        for (thread, slot) in
            (0..4 * map.lanes()).flat_map(|thread| (0..256).map(move |slot| (thread, slot)))
        {
            let absent = if slot < map.slots() { -2 } else { -1 };
            let expected = map
                .position(thread % map.lanes(), slot)
                .map_or(absent, |(row, col)| (1000 * row + col) as i32);
            assert_eq!(
                found[256 * thread + slot],
                expected,
                "{device}: {role:?} {shape} {element}, thread {thread}, slot {slot}"
            );
        }
    }
}

on_every_device!(the_headers_lane_map_is_rusts, families(), check_lane_maps);

/// The formulas that programs written for rocWMMA 2 rely on.
#[test]
fn the_interleaved_order_is_rocwmmas() {
    type RowOf = fn(usize, usize) -> usize;
    let orders: [(&str, &str, RowOf); 4] = [
        ("gfx942", "float", |group, slot| 4 * group + slot),
        ("gfx942", "double", |group, slot| 4 * slot + group),
        ("gfx1100", "f16", |group, slot| 2 * slot + group),
        ("gfx1201", "float", |group, slot| 8 * group + slot),
    ];
    for (name, element, row_of) in orders {
        let (device, lanes) = (emulator(name), target(name).wave_size() as usize);
        let tile = format!(
            "fragment<accumulator, 32, 64, 16, {element}, void, default_schedule, interleaved_order>"
        );
        let (found, per_block) =
            (locate(&device, &load(&device, &[("LOCATE", tile)])[0]), 256 / lanes);
        for (lane, slot) in
            (0..lanes).flat_map(|lane| (0..8 * per_block).map(move |slot| (lane, slot)))
        {
            let (p, q) = (slot / per_block / 4, slot / per_block % 4);
            let (row, col) = (2 * row_of(lane / 16, slot % per_block) + p, 4 * (lane % 16) + q);
            assert_eq!(found[256 * lane + slot], (1000 * row + col) as i32, "{name} {element}");
        }
    }
}
