//! Threads, packed weights, quantised operands, and what is refused.

use wavemma::ElementType::*;
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Activation, Buffer, Convolution, Device, Element, Inputs, Plan, Problem, Scales};
use wavemma::{Shape, bf16, numeric};

use crate::common::{assert_mentions, emulator};

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn cpu() -> Device {
    Device::open("cpu").unwrap()
}

fn scattered<T: Element>(device: &Device, length: usize) -> Buffer {
    device.upload(&Vec::from_iter((0..length).map(|at| T::nearest((at as f64).sin())))).unwrap()
}

fn result<T: Element>(plan: &Plan, inputs: Inputs<'_>) -> Vec<T> {
    let mut d = plan.output_buffer().unwrap();
    plan.run(&plan.device().stream().unwrap(), inputs, &mut d).unwrap();
    d.to_vec().unwrap()
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let device = cpu();
    for (m, n, k) in [(130, 270, 1100), (2, 500, 4200), (20, 600, 1500)] {
        let shape = Shape::new(m, n, k);
        let singles = [m * k, k * n].map(|length| scattered::<f32>(&device, length));
        let halves = [m * k, k * n].map(|length| scattered::<bf16>(&device, length));
        for [a, b] in [singles, halves] {
            let problem =
                Problem::new(shape, a.element_type()).layouts([RowMajor, ColMajor, RowMajor]);
            let plan = Plan::new(&device, problem).unwrap();
            let on = |threads| pool(threads).install(|| result::<f32>(&plan, Inputs::new(&a, &b)));
            let alone = on(1);
            assert!(on(2) == alone && on(7) == alone, "{shape}");
        }
    }
}

#[test]
fn one_plan_runs_on_more_threads_at_once_than_there_are_cores() {
    let device = cpu();
    let plan = Plan::new(&device, Problem::new(Shape::new(90, 100, 110), F32)).unwrap();
    let [a, b] = [90 * 110, 110 * 100].map(|length| scattered::<f32>(&device, length));
    let run = || result::<f32>(&plan, Inputs::new(&a, &b));
    let expected = run();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (0..20).for_each(|_| assert!(run() == expected)));
        }
    });
}

#[test]
fn packed_weights_serve_any_m_and_no_other_n() {
    let device = cpu();
    let plan = |m, n| Plan::new(&device, Problem::new(Shape::new(m, n, 50), Bf16)).unwrap();
    let (a, b) = (scattered::<bf16>(&device, 70 * 50), scattered::<bf16>(&device, 50 * 33));
    let packed = plan(70, 33).pack(&b).unwrap();
    for plan in [1, 9, 70].map(|m| plan(m, 33)) {
        let d = device.upload(&result::<f32>(&plan, Inputs::packed(&a, &packed))).unwrap();
        plan.verify(Inputs::new(&a, &b), &d).unwrap();
        assert_mentions(
            &plan.verify(Inputs::packed(&a, &packed), &d).unwrap_err(),
            &["B:", "packed"],
        );
    }
    let (other, stream) = (plan(70, 32), device.stream().unwrap());
    let refusal =
        other.run(&stream, Inputs::packed(&a, &packed), &mut other.output_buffer().unwrap());
    assert_mentions(&refusal.unwrap_err(), &["B:", "pack it with this plan"]);
    assert_mentions(&plan(70, 34).pack(&b).unwrap_err(), &["B:", "1700", "1650"]);
}

#[test]
fn quantised_operands_mean_what_the_manual_says() {
    let device = cpu();
    let problem = Problem::new(Shape::new(1, 2, 2), U8).b_type(I8).zero_points([100, -1]);
    let (a, b) =
        (device.upload(&[255u8, 0]).unwrap(), device.upload(&[127i8, 0, -128, 1]).unwrap());
    let found = result::<i32>(&Plan::new(&device, problem).unwrap(), Inputs::new(&a, &b));
    assert_eq!(found, [155 * 128 + 100 * 127, 155 - 100 * 2]);

    let problem = Problem::new(Shape::new(1, 1, 3), F32).b_type(I4);
    let problem = problem.b_scales(Some(Scales::per_block(1, 2))).activation(Activation::Relu);
    let plan = Plan::new(&device, problem.gate(true).residual(true)).unwrap();
    let [a, scales, gate, residual] = [&[1f32, 10.0, 100.0][..], &[0.5, 2.0], &[-3.0], &[0.25]]
        .map(|values| device.upload(values).unwrap());
    let b = device.upload(&[-8.0, 7.0, 1.0].map(numeric::I4::nearest)).unwrap();
    let inputs = Inputs::new(&a, &b).b_scales(&scales).gate(&gate).residual(&residual);
    assert_eq!(result::<f32>(&plan, inputs), [(-4.0 + 35.0 + 200.0) * -3.0 + 0.25]);
}

#[test]
fn only_the_cpu_convolves() {
    let problem = Problem::convolution(Convolution::new([1, 4, 4, 2], 3, [2, 2]), F16).unwrap();
    Plan::new(&cpu(), problem).unwrap();
    assert_mentions(
        &Plan::new(&emulator("gfx942"), problem).unwrap_err(),
        &["only `cpu`", "convolution"],
    );
}

#[test]
fn bad_problems_name_their_fault() {
    let of = |input| Problem::new(Shape::new(4, 4, 4), input);
    let image = Convolution::new([1, 4, 4, 2], 3, [2, 2]);
    let convolved = |convolution| Problem::convolution(convolution, F32);
    for (problem, words) in [
        (Ok(of(F32).b_type(Bf16)), ["A and B", "f32 cannot be multiplied by bf16"]),
        (Ok(of(U8).b_type(I4)), ["A and B", "i4 against floats"]),
        (Ok(of(U8).zero_points([256, 0])), ["zero point of A", "range of u8"]),
        (Ok(of(F32).b_type(I8).zero_points([0, 3])), ["zero point of B", "integers"]),
        (convolved(image.steps([0, 1])), ["convolution", "at least 1"]),
        (convolved(Convolution::new([1, 4, 4, 2], 3, [5, 2])), ["convolution", "fits"]),
        (convolved(image).map(|it| it.batches(2)), ["convolution", "no batches"]),
        (convolved(Convolution::new([usize::MAX, 4, 4, 2], 3, [2, 2])), ["A:", "smaller sizes"]),
    ] {
        assert_mentions(&problem.and_then(|it| Plan::new(&cpu(), it)).unwrap_err(), &words);
    }
}
