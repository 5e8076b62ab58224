//! Kernels in rocWMMA's words give rocWMMA's results.

use wavemma::{Device, ElementType, Launch, Source};

use crate::common::{emulator, gpu};

const EDGE: usize = 64;
const TILE: usize = EDGE * EDGE;
/// One of each kind of layout.
const AMD: [&str; 4] = ["gfx942", "gfx1100", "gfx1201", "gfx1250"];

/// What one part of `drop_in.hip` writes over `len` NaNs.
fn run(device: &Device, part: &str, waves: u32, input: &[f32], len: usize) -> Vec<f32> {
    let source = Source::new("drop_in.hip", include_str!("drop_in.hip")).define(part, 1);
    let input = device.upload(input).unwrap();
    let mut output = device.zeros(ElementType::F32, len).unwrap();
    output.fill_bytes(0xFF).unwrap();
    let launch = Launch::new(1, [waves * device.target().unwrap().wave_size(), waves]);
    // SAFETY: each part takes these two buffers, and its caller sizes them.
    unsafe {
        let kernel = device.kernel(&source, "run").unwrap_or_else(|error| panic!("{error}"));
        kernel.launch(&device.stream().unwrap(), launch, &[(&input).into(), (&mut output).into()])
    }
    .unwrap();
    output.to_vec().unwrap()
}

/// Each element is its own index. f16 holds those of the first 32 rows exactly.
fn indices() -> Vec<f32> {
    (0..TILE).map(|index| index as f32).collect()
}

#[test]
fn elements_are_in_rocwmmas_order() {
    for name in AMD {
        let device = emulator(name);
        let lanes = device.target().unwrap().wave_size() as usize;
        let dumps = run(&device, "ORDERS", 1, &indices(), 5 * lanes * 128);
        for lane in 0..lanes {
            let (j, g, groups) = (lane % 16, lane / 16, lanes / 16);
            let check = |case: usize, count: usize, position: &dyn Fn(usize) -> [usize; 2]| {
                let expected = (0..count).map(position).map(|[row, col]| (row * EDGE + col) as f32);
                let expected = Vec::from_iter([count as f32].into_iter().chain(expected));
                assert_eq!(
                    dumps[(case * lanes + lane) * 128..][..=count],
                    expected,
                    "{name}, case {case}, lane {lane}"
                );
            };
            let own = 16 / groups;
            let row = |e: usize| if name == "gfx1100" { 2 * e + g } else { own * g + e };
            check(0, own, &|i| [row(i), j]);
            check(1, 8 * own, &|i| [2 * row(i % own) + i / own / 4, 4 * j + i / own % 4]);
            check(2, own, &|i| [if name == "gfx942" { 4 * i + g } else { row(i) }, j]);
            if name != "gfx1100" {
                check(3, 2 * own, &|i| [2 * j + i / own, own * g + i % own]);
                check(4, 4 * own, &|i| [2 * own * g + i / 2, 2 * j + i % 2]);
            }
        }
    }
}

fn check_products(device: &Device) {
    let shapes = [
        [32, 64, 32],
        [16, 16, 16],
        [5, 7, 3],
        [32, 16, 16],
        [16, 16, 32],
        [16, 16, 8],
        [16, 16, 4],
    ];
    let input = Vec::from_iter((0..2 * TILE).map(|index| (index * index / 3 % 7) as f32 - 3.0));
    let products = run(device, "PRODUCTS", 1, &input, shapes.len() * TILE);
    for (case, (product, [m, n, k])) in products.chunks(TILE).zip(shapes).enumerate() {
        for (row, col) in (0..TILE).map(|index| (index / EDGE, index % EDGE)) {
            let dot: f32 = (0..k)
                .map(|depth| input[row * EDGE + depth] * input[TILE + depth * EDGE + col])
                .sum();
            let found = Some(product[row * EDGE + col]).filter(|it| !it.is_nan());
            assert_eq!(
                found,
                (row < m && col < n).then_some(1.0 + dot),
                "{device}, case {case}, ({row}, {col})"
            );
        }
    }
}

fn check_moves(device: &Device) {
    let transposed =
        Vec::from_iter((0..TILE).map(|index| (index % EDGE * EDGE + index / EDGE) as f32));
    for (case, moved) in run(device, "MOVES", 2, &indices(), 8 * TILE).chunks(TILE).enumerate() {
        assert!(moved == transposed, "{device}, case {case}");
    }
}

fn check_scalars(device: &Device) {
    let two = |power| 2f32.powi(power);
    let limits =
        [-65504.0, two(-14), two(-10), -448.0, two(-6), two(-3), -57344.0, two(-15), two(-2)];
    let results = [21.0, 21.0, 4.0, 1.0, 1.0, 1.0 + two(-10), -3.0, 448.0];
    assert_eq!(run(device, "SCALARS", 1, &indices(), 17), [&limits[..], &results].concat());
}

#[test]
fn every_type_multiplies_even_where_rocwmma_would_do_nothing() {
    AMD.into_iter().chain(["sm_90"]).for_each(|name| check_products(&emulator(name)));
}

#[test]
fn cooperative_moves_and_transforms_carry_the_whole_tile() {
    ["gfx942", "gfx1100"].into_iter().for_each(|name| check_moves(&emulator(name)));
}

#[test]
fn scalars_have_their_limits_and_operators() {
    check_scalars(&emulator("gfx950"));
}

#[test]
#[ignore = "needs a GPU"]
fn the_drop_in_runs_on_a_gpu() {
    [check_products, check_moves, check_scalars].into_iter().for_each(|check| check(&gpu()));
}
