//! The caller's own memory, streams and workspace, and what is refused before any write.

use wavemma::ElementType::*;
use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::{Buffer, Device, Inputs, Plan, Problem, Shape, Slice, SliceMut, f16};

use crate::common::{assert_mentions, emulator, gpu};

fn small(count: usize, seed: usize) -> Vec<f32> {
    (0..count).map(|index| ((index * index + seed) % 13 % 5) as f32 - 2.0).collect()
}

fn halves(device: &Device, values: &[f32]) -> Buffer {
    device.upload(&values.iter().map(|&value| f16::from_f32(value)).collect::<Vec<_>>()).unwrap()
}

/// Of row-major matrices.
fn product(a: &[f32], b: &[f32], Shape { m, n, k }: Shape) -> Vec<f32> {
    let element =
        |at: usize| (0..k).map(|depth| a[at / n * k + depth] * b[depth * n + at % n]).sum();
    (0..m * n).map(element).collect()
}

fn is_poison(values: &[f32]) -> bool {
    values.iter().all(|value| value.to_bits() == u32::MAX)
}

fn check_late_starts(device: &Device) {
    const COUNT: usize = 64 * 64;
    let shape = Shape::new(64, 64, 64);
    let (a, b) = (small(COUNT + 1, 1), small(COUNT + 1, 2));
    let (on_a, on_b, stream) = (halves(device, &a), halves(device, &b), device.stream().unwrap());
    let aligned = Plan::new(device, Problem::new(shape, F16)).unwrap();
    for (late, name) in ["A:", "B:", "D:"].into_iter().enumerate() {
        let starts = [0, 1, 2].map(|operand| usize::from(operand == late));
        let [of_a, of_b, of_d] = starts.map(|start| start..start + COUNT);
        let mut d = device.zeros(F32, COUNT + 2).unwrap();
        let (left, right) = (on_a.slice(of_a.clone()).unwrap(), on_b.slice(of_b.clone()).unwrap());
        let alignments = starts.map(|start| if start > 0 { 2 } else { 16 });
        let told = Plan::new(device, Problem::new(shape, F16).alignments(alignments)).unwrap();
        for plan in [&aligned, &told] {
            d.fill_bytes(0xFF).unwrap();
            plan.run(&stream, Inputs::new(&left, &right), &mut d.slice_mut(of_d.clone()).unwrap())
                .unwrap();
            let found = d.to_vec::<f32>().unwrap();
            let expected = product(&a[of_a.clone()], &b[of_b.clone()], shape);
            assert_eq!(found[of_d.clone()], expected, "{name}");
            assert!(is_poison(&found[..of_d.start]) && is_poison(&found[of_d.end..]));
        }
    }
}

#[test]
fn each_operand_may_start_one_element_into_its_buffer() {
    check_late_starts(&Device::open("cpu").unwrap());
    check_late_starts(&emulator("sm_90a"));
    check_late_starts(&emulator("gfx942"));
}

#[test]
#[ignore = "needs a GPU"]
fn each_operand_may_start_one_element_into_its_buffer_on_the_gpu() {
    check_late_starts(&gpu());
}

#[test]
fn raw_pointers_work_and_overlaps_are_refused() {
    let (device, shape) = (Device::open("cpu").unwrap(), Shape::new(4, 4, 4));
    let plan = Plan::new(&device, Problem::new(shape, F32).beta(1.0).alignments([4; 3])).unwrap();
    let (before, stream) = (small(64, 1), device.stream().unwrap());
    let mut arena = before.clone();
    let first = arena.as_mut_ptr();
    let run = |d: usize, c: Option<usize>| {
        // SAFETY: each is 16 elements of the arena, and a run that would overlap them is refused.
        let (read, mut d) = unsafe {
            let read = |at| Slice::from_raw(&device, first.add(at).cast(), F32, 16).unwrap();
            (read, SliceMut::from_raw(&device, first.add(d).cast(), F32, 16).unwrap())
        };
        let (a, b, c) = (read(0), read(32), c.map(read));
        let inputs = Inputs::new(&a, &b);
        plan.run(&stream, c.as_ref().map_or(inputs.c_in_d(), |c| inputs.c(c)), &mut d)
    };
    assert_mentions(&run(15, None).unwrap_err(), &["D:", "overlaps A"]);
    assert_mentions(&run(17, None).unwrap_err(), &["D:", "overlaps B"]);
    assert_mentions(&run(16, Some(16)).unwrap_err(), &["D:", "overlaps C", "c_in_d"]);
    run(16, None).unwrap();
    let mut expected = before.clone();
    for (sum, term) in expected[16..].iter_mut().zip(product(&before, &before[32..], shape)) {
        *sum += term;
    }
    assert_eq!(arena, expected);

    // SAFETY: each is refused, so nothing reads it.
    let refusal =
        |device, at: usize| unsafe { Slice::from_raw(device, at as _, F32, 1).unwrap_err() };
    assert_mentions(&refusal(&device, 0), &["null"]);
    assert_mentions(&refusal(&device, first as usize + 2), &["multiple of 4"]);
    assert_mentions(&refusal(&emulator("gfx942"), first as usize), &["emulator", "upload"]);
    let emulated = emulator("gfx942");
    let short = emulated.zeros(F32, 3).unwrap();
    // SAFETY: it is refused, so nothing reads it.
    let past =
        unsafe { Slice::from_raw(&emulated, short.as_raw().cast_const(), F32, 4).unwrap_err() };
    assert_mentions(&past, &["16 bytes", "only 12"]);
    assert_mentions(
        &device.zeros(F32, 3).unwrap().slice(2..4).unwrap_err(),
        &["3 elements", "2..4"],
    );
}

/// Odd strides and a deep K, which on Hopper ask for copies and for parts.
fn check_workspaces(device: &Device) {
    let shape @ Shape { m, n, k } = Shape::new(9, 21, 1031);
    let (problem, stream) = (Problem::new(shape, F16).beta(1.0), device.stream().unwrap());
    let (a, b, c) = (small(m * k, 1), small(k * n, 2), small(m * n, 3));
    let expected: Vec<f32> =
        product(&a, &b, shape).iter().zip(&c).map(|(sum, c)| sum + c).collect();
    let (a, b) = (halves(device, &a), halves(device, &b));
    let (inputs, mut d) = (Inputs::new(&a, &b).c_in_d(), device.upload(&c).unwrap());

    let names = Plan::candidates(device, problem).unwrap();
    let split =
        names.iter().find(|name| name.starts_with("hopper") && name.contains("split")).unwrap();
    let plan = Plan::builder(device, problem).kernel(split).callers_workspace().build().unwrap();
    let bytes = plan.workspace_bytes();
    let mut workspace = device.zeros(U8, bytes + 1).unwrap();
    workspace.fill_bytes(0xFF).unwrap();
    assert_mentions(&plan.run(&stream, inputs, &mut d).unwrap_err(), &["workspace:", "run_in"]);
    for (range, words) in [(0..bytes - 1, "workspace_limit"), (1..bytes + 1, "multiple of 256")] {
        let refusal =
            plan.run_in(&stream, inputs, &mut d, &mut workspace.slice_mut(range).unwrap());
        assert_mentions(&refusal.unwrap_err(), &["workspace:", words]);
    }
    assert_eq!(d.to_vec::<f32>().unwrap(), c);
    plan.run_in(&stream, inputs, &mut d, &mut workspace).unwrap();
    assert_eq!(d.to_vec::<f32>().unwrap(), expected);
    assert_eq!(workspace.to_vec::<u8>().unwrap()[bytes], 0xFF);

    let without = Plan::builder(device, problem).workspace_limit(0).build().unwrap();
    d.copy_from_slice(&c).unwrap();
    without.run(&stream, inputs, &mut d).unwrap();
    assert_eq!((without.workspace_bytes(), d.to_vec::<f32>().unwrap()), (0, expected));
}

#[test]
fn a_plan_takes_the_callers_workspace_or_none() {
    check_workspaces(&emulator("sm_90a"));
}

#[test]
#[ignore = "needs a Hopper GPU"]
fn a_plan_takes_the_callers_workspace_or_none_on_the_gpu() {
    check_workspaces(&gpu());
}

fn check_range(device: &Device, layouts: [wavemma::Layout; 3], most: usize) {
    let (n, k, batches) = (40, 520, 2);
    let problem = |m| Problem::new(Shape::new(m, n, k), F16).layouts(layouts).batches(batches);
    let plan = Plan::builder(device, problem(most)).rows_from(1).build().unwrap();
    let (a, b) = (small(batches * most * k, 1), small(batches * k * n, 2));
    let (on_a, on_b, stream) = (halves(device, &a), halves(device, &b), device.stream().unwrap());
    let inputs = Inputs::new(&on_a, &on_b);
    for m in [1, 7, 16, 17, most / 2, most - 1, most] {
        let mut d = plan.output_buffer().unwrap();
        plan.run(&stream, inputs.rows(m), &mut d).unwrap();
        let found = d.to_vec::<f32>().unwrap();
        let at = |operand: usize, [rows, cols]: [usize; 2], batch, row, col| {
            batch * rows * cols
                + if layouts[operand] == RowMajor { row * cols + col } else { col * rows + row }
        };
        for (batch, row, col) in (0..batches * m * n).map(|it| (it / n / m, it / n % m, it % n)) {
            let term =
                |depth| a[at(0, [m, k], batch, row, depth)] * b[at(1, [k, n], batch, depth, col)];
            assert_eq!(found[at(2, [m, n], batch, row, col)], (0..k).map(term).sum::<f32>(), "{m}");
        }
        assert!(is_poison(&found[batches * m * n..]));
    }
    for m in [0, most + 1] {
        let refusal = plan.run(&stream, inputs.rows(m), &mut plan.output_buffer().unwrap());
        assert_mentions(&refusal.unwrap_err(), &["M:", &format!("1..={most}")]);
    }
}

#[test]
fn one_plan_serves_a_range_of_m() {
    check_range(&Device::open("cpu").unwrap(), [RowMajor, ColMajor, RowMajor], 40);
    check_range(&emulator("sm_90a"), [ColMajor; 3], 32);
}

#[test]
#[ignore = "needs a GPU"]
fn one_plan_serves_a_range_of_m_on_the_gpu() {
    check_range(&gpu(), [RowMajor, ColMajor, RowMajor], 1024);
    check_range(&gpu(), [ColMajor; 3], 256);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn cudarcs_memory_works_and_a_run_can_be_captured_on_the_gpu() {
    use cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
    let (device, shape @ Shape { m, n, k }) = (gpu(), Shape::new(9, 21, 4099));
    let context = cudarc::driver::CudaContext::new(0).unwrap();
    // SAFETY: all its memory is used on one stream. A capture may not wait for earlier events.
    unsafe { context.disable_event_tracking() };
    let theirs = context.new_stream().unwrap();
    let (a, b) = (small(m * k, 1), small(k * n, 2));
    let to_device = |values: &[f32]| theirs.clone_htod(values).unwrap();
    let (on_a, on_b, mut d) = (to_device(&a), to_device(&b), to_device(&vec![f32::NAN; m * n]));
    let inputs = Inputs::new(&on_a, &on_b);
    let plain = Plan::new(&device, Problem::new(shape, F32)).unwrap();
    let refusal = plain.run(&device.stream().unwrap(), inputs, &mut d).unwrap_err();
    assert_mentions(&refusal, &["D:", "cudarc_stream"]);
    let strangers = cudarc::driver::CudaContext::new(0).unwrap().new_stream().unwrap();
    let refusal = plain.run(&device.cudarc_stream(&strangers).unwrap(), inputs, &mut d);
    assert_mentions(&refusal.unwrap_err(), &["D:", "one `CudaContext`"]);
    let stream = device.cudarc_stream(&theirs).unwrap();
    plain.run(&stream, inputs, &mut d).unwrap();
    assert_eq!(theirs.clone_dtoh(&d).unwrap(), product(&a, &b, shape));

    // This one copies both operands, and splits K.
    let plan =
        Plan::builder(&device, Problem::new(shape, F16)).callers_workspace().build().unwrap();
    let mut workspace = theirs.alloc_zeros::<u8>(plan.workspace_bytes()).unwrap();
    let (mut on_a, on_b) = (halves(&device, &a), halves(&device, &b));
    theirs.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL).unwrap();
    plan.run_in(&stream, Inputs::new(&on_a, &on_b), &mut d, &mut workspace).unwrap();
    let flags = CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    let graph = theirs.end_capture(flags).unwrap().unwrap();
    for seed in 3..6 {
        let a = small(m * k, seed);
        on_a.copy_from_slice(&halves(&device, &a).to_vec::<f16>().unwrap()).unwrap();
        device.synchronize().unwrap();
        graph.launch().unwrap();
        assert_eq!(theirs.clone_dtoh(&d).unwrap(), product(&a, &b, shape));
    }
}

fn check_alpha_and_beta(device: &Device) {
    let shape = Shape::new(24, 40, 64);
    let (a, b, c) = (small(24 * 64, 1), small(64 * 40, 2), small(24 * 40, 3));
    let (on_a, on_b, on_c) = (halves(device, &a), halves(device, &b), device.upload(&c).unwrap());
    let (stream, exact) = (device.stream().unwrap(), product(&a, &b, shape));
    for planned in [(1.0, 0.0), (2.0, 1.0)] {
        let problem = Problem::new(shape, F16).alpha(planned.0).beta(planned.1);
        let plan = Plan::new(device, problem).unwrap();
        for (alpha, beta) in [(3.0, -2.0), (1.0, 0.0), (0.5, 4.0), (0.0, 1.0)] {
            let inputs = Inputs::new(&on_a, &on_b).c(&on_c).alpha(alpha).beta(beta);
            let mut d = plan.output_buffer().unwrap();
            plan.run(&stream, inputs, &mut d).unwrap();
            let expected = exact.iter().zip(&c).map(|(ab, c)| alpha as f32 * ab + beta as f32 * c);
            assert_eq!(d.to_vec::<f32>().unwrap(), Vec::from_iter(expected), "{alpha}, {beta}");
            plan.verify(inputs, &d).unwrap();
            plan.verify(inputs.alpha(7.0), &d).unwrap_err();
        }
        let without_c = Inputs::new(&on_a, &on_b).beta(2.0);
        let refused = plan.run(&stream, without_c, &mut plan.output_buffer().unwrap());
        assert_mentions(&refused.unwrap_err(), &["C:", "beta"]);
    }
}

#[test]
fn each_run_may_have_its_own_alpha_and_beta() {
    check_alpha_and_beta(&Device::open("cpu").unwrap());
    check_alpha_and_beta(&emulator("gfx1201"));
}

#[test]
#[ignore = "needs a GPU"]
fn each_run_may_have_its_own_alpha_and_beta_on_the_gpu() {
    check_alpha_and_beta(&gpu());
}
