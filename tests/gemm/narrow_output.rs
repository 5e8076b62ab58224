//! A D of 8 bits, with its scale.

use wavemma::ElementType::{self, *};
use wavemma::Layout::{self, ColMajor, RowMajor};
use wavemma::{Data, Device, Inputs, Matrix, Plan, Problem, Shape};

use crate::common::{Folder, emulator, gpu};

/// The nearest finite value, by search; of two, the one with the even code.
fn nearest(output: ElementType, value: f64) -> f64 {
    let values = (0..256).map(|code| (output.decode(code), code & 1)).filter(|it| it.0.is_finite());
    let distance = |(candidate, odd): &(f64, u64)| ((candidate - value).abs(), *odd);
    values.min_by(|x, y| distance(x).partial_cmp(&distance(y)).unwrap()).unwrap().0
}

/// The kernel, if not the default; the types of A and D; D's layout; and N.
type Case = (Option<&'static str>, [ElementType; 2], Layout, usize);

fn check(device: &Device, (kernel, [input, output], of_d, n): Case) {
    let shape @ Shape { m, k, .. } = Shape::new(48, n, 512);
    let problem = Problem::new(shape, input).layouts([RowMajor, ColMajor, of_d]);
    let problem = problem.output(output).d_scale(true);
    let plan = kernel
        .map_or_else(|| Plan::new(device, problem), |it| Plan::with_kernel(device, problem, it));
    let plan = plan.unwrap();
    let value =
        |line: usize, at: usize| ((line * line + at * at + line * at) % 23 % 5) as f64 - 2.0;
    let [a, b] = [(m, 0), (n, 5)].map(|(lines, first)| {
        let values = Vec::from_iter((0..lines * k).map(|at| value(first + at / k, at % k)));
        let matrix = Matrix::from_slice(lines, k, &values).unwrap().converted(input).unwrap();
        device.upload_matrix(&matrix).unwrap()
    });
    // The first leaves ties, and the second passes every type's range.
    for scale in [0.125f32, -256.0] {
        let (on_device, mut d) = (device.upload(&[scale]).unwrap(), plan.output_buffer().unwrap());
        let inputs = Inputs::new(&a, &b).d_scale(&on_device);
        plan.run(&device.stream().unwrap(), inputs, &mut d).unwrap();
        let found = d.to_matrix(m, n, of_d).unwrap();
        for (row, col) in (0..m * n).map(|at| (at / n, at % n)) {
            let exact: f64 = (0..k).map(|at| value(row, at) * value(5 + col, at)).sum();
            let (expected, name) = (nearest(output, f64::from(scale) * exact), plan.kernel_name());
            assert_eq!(found.get(row, col), Some(expected), "{name}, {output}: ({row}, {col})");
        }
        plan.verify(inputs, &d).unwrap();
        plan.verify(inputs.d_scale(&device.upload(&[-scale]).unwrap()), &d).unwrap_err();
    }
    plan.self_test(Data::Random).unwrap();
}

const ON_HOPPER: [Case; 7] = [
    (Some("hopper_64x144_1x1"), [E4M3, E4M3], RowMajor, 304),
    (Some("hopper_128x256_1x1"), [I8, I8], RowMajor, 304),
    (Some("hopper_64x128_1x1"), [F16, E5M2], RowMajor, 131),
    (Some("hopper_64x128_1x1_t"), [Bf16, E4M3], RowMajor, 80),
    (Some("hopper_64x64_1x1x2"), [I8, I8], ColMajor, 70),
    (Some("hopper_64x64_1x1_split2"), [E4M3, I8], RowMajor, 70),
    (Some("general_64x64"), [F16, E4M3], ColMajor, 70),
];

#[test]
fn an_8_bit_d_is_scaled_rounded_once_and_saturated() {
    for types in [[I8, I8], [Bf16, E4M3], [F32, E5M2]] {
        check(&Device::open("cpu").unwrap(), (None, types, RowMajor, 70));
    }
    check(&emulator("gfx942"), (None, [E4M3Fnuz, E4M3Fnuz], RowMajor, 144));
    check(&emulator("gfx950"), (None, [I8, I8], ColMajor, 70));
    check(&emulator("gfx1201"), (None, [F16, E4M3], RowMajor, 131));
}

#[test]
fn hopper_writes_an_8_bit_d_by_each_route() {
    ON_HOPPER.into_iter().for_each(|case| check(&emulator("sm_90a"), case));
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn hopper_writes_an_8_bit_d_by_each_route_on_the_gpu() {
    ON_HOPPER.into_iter().for_each(|case| check(&gpu(), case));
}

#[test]
fn the_command_refuses_a_result_that_8_bits_do_not_hold() {
    let folder = Folder::new();
    folder.save("small.npy", 1, &[11i8]);
    folder.save("large.npy", 1, &[100i8]);
    let run = |name: &str, to: &str| {
        folder.run(&format!(
            "gemm {name}.npy {name}.npy --device cpu -o d.safetensors --out-dtype {to}"
        ))
    };
    for (to, expected) in [("i8", 121.0), ("e4m3", 120.0)] {
        run("small", to).succeeded();
        run("large", to).failed(2, &["10000", to]);
        assert_eq!(folder.values("d.safetensors"), [expected]);
    }
}
