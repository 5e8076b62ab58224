//! Products with a 2:4 operand, against a naive one that shares no code with the library.

use rayon::prelude::*;
use wavemma::ElementType::{self, *};
use wavemma::Layout::{self, ColMajor, RowMajor};
use wavemma::sparse::Operand::{self, A, B};
use wavemma::sparse::{self, CompressedMatrix};
use wavemma::{Activation, Data, Device, Inputs, Matrix, Plan, Problem, Result, Scales, Shape};

use crate::common::{assert_mentions, emulator, gpu};

/// What is compiled into a kernel.
#[derive(Clone, Copy, Debug)]
struct Kind {
    sparse: Operand,
    input: ElementType,
    output: ElementType,
    /// Of the dense operand, and of D.
    layouts: [Layout; 2],
    /// D = |alpha[row] A B - C + bias[row]|.
    epilogue: bool,
}

fn kind(sparse: Operand, types: [ElementType; 2], letters: &str, epilogue: bool) -> Kind {
    let layouts = [0, 1].map(|at| if letters.as_bytes()[at] == b'r' { RowMajor } else { ColMajor });
    Kind { sparse, input: types[0], output: types[1], layouts, epilogue }
}

fn hash(place: [usize; 4]) -> usize {
    let mix = |hash: u64, part: usize| {
        (hash ^ part as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    };
    (place.into_iter().fold(1, mix) >> 16) as usize
}

fn small(place: [usize; 4]) -> f64 {
    (hash(place) % 5) as f64 - 2.0
}

/// Some groups have fewer than two non-zeros.
fn weight(batch: usize, line: usize, depth: usize) -> f64 {
    let kept = [3, 5, 6, 9, 10, 12][hash([0, batch, line, depth / 4]) % 6];
    if kept >> (depth % 4) & 1 == 1 { small([1, batch, line, depth]) } else { 0.0 }
}

fn table(
    element: ElementType,
    [rows, cols]: [usize; 2],
    value: impl Fn(usize, usize) -> f64,
) -> Result<Matrix> {
    let values = Vec::from_iter((0..rows * cols).map(|at| value(at / cols, at % cols)));
    Matrix::from_slice(rows, cols, &values)?.converted(element)
}

/// Matrices one after another. A stride past their lines' end is filled with `gap`.
fn stacked(
    (element, layout): (ElementType, Layout),
    [batches, rows, cols]: [usize; 3],
    gap: f64,
    value: impl Fn(usize, usize, usize) -> f64,
) -> Result<Matrix> {
    let (lines, length) = if layout == RowMajor { (rows, cols) } else { (cols, rows) };
    table(element, [batches * lines, (length + 1).next_multiple_of(16)], |line, at| {
        let (row, col) = if layout == RowMajor { (line % lines, at) } else { (at, line % lines) };
        if at < length { value(line / lines, row, col) } else { gap }
    })
}

/// Two products. With `shared`, they have the same 2:4 operand.
fn check(
    device: &Device,
    kernel: Option<&str>,
    kind: Kind,
    [m, n, k]: [usize; 3],
    shared: bool,
) -> Result<()> {
    let weight = |batch, line, depth| weight(if shared { 0 } else { batch }, line, depth);
    let a = |batch, row, at| {
        if kind.sparse == A { weight(batch, row, at) } else { small([2, batch, row, at]) }
    };
    let b = |batch, at, col| {
        if kind.sparse == B { weight(batch, col, at) } else { small([2, batch, col, at]) }
    };
    let (of_dense, of_d) = ((kind.input, kind.layouts[0]), (kind.output, kind.layouts[1]));
    let (lines, dense) = match kind.sparse {
        A => (m, stacked(of_dense, [2, k, n], 99.0, b)?),
        B => (n, stacked(of_dense, [2, m, k], 99.0, a)?),
    };
    let weights = (0..if shared { 1 } else { 2 }).map(|batch| {
        sparse::compress(&table(kind.input, [lines, k], |line, at| weight(batch, line, at))?)
    });
    let weights: Vec<CompressedMatrix> = weights.collect::<Result<_>>()?;
    let (alpha, bias) = (|row| (1 + row % 2) as f64, |row| small([3, 0, row, 0]));
    let c = |batch, row, col| small([4, batch, row, col]);
    let expected = stacked(of_d, [2, m, n], 77.0, |batch, row, col| {
        let sum: f64 = (0..k).map(|at| a(batch, row, at) * b(batch, at, col)).sum();
        if kind.epilogue { (alpha(row) * sum - c(batch, row, col) + bias(row)).abs() } else { sum }
    })?;

    fn ordered<T>(sparse: Operand, [of_sparse, of_dense, of_d]: [T; 3]) -> [T; 3] {
        if sparse == A { [of_sparse, of_dense, of_d] } else { [of_dense, of_sparse, of_d] }
    }
    let along_k = if kind.sparse == A { RowMajor } else { ColMajor };
    let half = |matrix: &Matrix| matrix.rows() * matrix.cols() / 2;
    let batch_strides = [if shared { 0 } else { lines * k + 1 }, half(&dense), half(&expected)];
    let mut problem = Problem::new(Shape::new(m, n, k), kind.input)
        .sparse(kind.sparse)
        .output(kind.output)
        .batches(2)
        .layouts(ordered(kind.sparse, [along_k, kind.layouts[0], kind.layouts[1]]))
        .strides(ordered(kind.sparse, [k, dense.cols(), expected.cols()]))
        .batch_strides(ordered(kind.sparse, batch_strides));
    if kind.epilogue {
        problem = problem.a_scales(Some(Scales::PER_CHANNEL)).beta(-1.0);
        problem = problem.bias(true).bias_per_row(true).activation(Activation::Abs);
    }
    let plan = match kernel {
        Some(name) => Plan::with_kernel(device, problem, name)?,
        None => Plan::new(device, problem)?,
    };
    let upload = |matrix: Result<Matrix>| device.upload_matrix(&matrix?);
    let (packed, dense) = (plan.pack_compressed(&weights)?, upload(Ok(dense))?);
    let extras = [
        upload(table(F32, [2, m], |_, row| alpha(row)))?,
        upload(table(problem.bias_type(), [1, m], |_, row| bias(row)))?,
        upload(stacked(of_d, [2, m, n], 0.0, c))?,
    ];
    let [alphas, biases, c] = extras.each_ref().map(|it| kind.epilogue.then_some(it));
    let mut d = upload(stacked(of_d, [2, m, n], 77.0, |_, _, _| -12345.0))?;
    let inputs = Inputs::packed(&dense, &packed).a_scales(alphas).bias(biases).c(c);
    plan.run(&device.stream()?, inputs, &mut d)?;

    let found = d.to_matrix(expected.rows(), expected.cols(), RowMajor)?;
    let places =
        (0..expected.rows()).flat_map(|line| (0..expected.cols()).map(move |at| (line, at)));
    let wrong =
        places.into_iter().find(|&(line, at)| found.get(line, at) != expected.get(line, at));
    assert_eq!(wrong, None, "{m}x{n}x{k} {kind:?} with {} on {device}", plan.kernel_name());
    Ok(())
}

#[test]
fn each_family_of_targets_multiplies_any_size() {
    let cases = [
        ("gfx942", "general_128x128", kind(B, [F16, F16], "rr", true)),
        ("gfx942", "general_64x64", kind(A, [E4M3Fnuz, F32], "rr", false)),
        ("gfx950", "general_64x64", kind(A, [I8, I32], "cc", true)),
        ("gfx90a", "general_64x64", kind(B, [Bf16, F32], "cr", false)),
        ("gfx1201", "general_64x64", kind(B, [E4M3, Bf16], "rc", false)),
        ("gfx1201", "general_64x64", kind(A, [F16, F32], "rr", true)),
        ("sm_80", "general_64x64", kind(B, [Bf16, F32], "rr", false)),
    ];
    cases.into_par_iter().for_each(|(target, kernel, kind)| {
        for (size, shared) in
            [([131, 70, 203], false), ([1, 5, 2], true), ([3, 3, 0], true), ([0, 9, 8], false)]
        {
            check(&emulator(target), Some(kernel), kind, size, shared).unwrap();
        }
    });
}

/// Each pipeline, both orders of packing, and each way of dealing K to the lanes.
fn tiled_cases() -> [(&'static str, &'static str, Kind); 14] {
    [
        ("gfx942", "128x64x64_2x2_compv3", kind(B, [F16, F16], "rr", true)),
        ("gfx942", "64x16x256_4x1_mem_splitk2", kind(A, [E4M3Fnuz, F32], "rr", false)),
        ("gfx950", "64x64x128_2x2_compv4", kind(A, [Bf16, F32], "cr", false)),
        ("gfx950", "64x32x256_2x2_compv4", kind(B, [I8, I32], "cc", true)),
        ("gfx1201", "64x96x64_4x2_compv3", kind(B, [Bf16, Bf16], "rr", false)),
        ("gfx1201", "32x64x128_2x4_compv4", kind(A, [E4M3, Bf16], "rc", true)),
        ("gfx1201:wave64", "64x32x128_2x2_compv3", kind(A, [I8, I32], "cr", false)),
        ("gfx1250", "64x64x64_4x2_compv3", kind(B, [F16, F32], "rr", true)),
        ("gfx1250", "64x32x128_4x2_compv3", kind(B, [I8, I32], "rc", true)),
        ("sm_80", "128x32x64_4x1_compv4", kind(B, [F16, F16], "rr", true)),
        ("sm_80", "32x32x128_2x2_compv4_splitk2", kind(B, [Bf16, F32], "cr", false)),
        ("sm_86", "64x16x256_4x1_compv4", kind(A, [I8, I32], "cr", true)),
        ("sm_89", "64x64x128_2x2_compv3", kind(A, [E4M3, Bf16], "rc", false)),
        ("sm_89", "128x64x128_4x1_compv4", kind(B, [E5M2, F16], "rr", false)),
    ]
}

#[test]
fn the_tiled_kernels_multiply_any_size() {
    tiled_cases().into_par_iter().for_each(|(target, kernel, kind)| {
        let kernel = format!("tiled_sparse_{kernel}");
        for (size, shared) in [([131, 70, 331], false), ([1, 5, 3], true), ([3, 3, 0], true)] {
            check(&emulator(target), Some(&kernel), kind, size, shared).unwrap();
        }
    });
}

#[test]
fn a_target_with_sparse_instructions_chooses_a_tiled_kernel() -> Result<()> {
    for (target, input, family) in [
        ("gfx942", I8, "tiled_sparse"),
        ("gfx950", E4M3, "tiled_sparse"),
        ("gfx1201", Bf16, "tiled_sparse"),
        ("gfx1250", F16, "tiled_sparse"),
        ("gfx1250", E4M3, "tiled_sparse"),
        ("sm_86", F16, "tiled_sparse"),
        ("gfx90a", F16, "general"),
        ("sm_80", E4M3, "general"),
    ] {
        let options = wavemma::emulator::Options::default().compute_units(100);
        let device = Device::emulator(target.parse()?, options)?;
        for m in [1, 4096] {
            let names = Plan::candidates(&device, layer([m, 4096, 4096], input))?;
            assert!(names[0].starts_with(family), "{input} on {target}, {m} rows: {names:?}");
        }
    }
    Ok(())
}

fn hopper_cases() -> [(&'static str, Kind); 9] {
    [
        ("hopper_128x64_1x2_t", kind(B, [F16, F16], "rr", false)),
        ("hopper_64x80_2x1_t", kind(B, [I8, I32], "cr", true)),
        ("hopper_192x64_1x1_t", kind(A, [E4M3, Bf16], "cc", true)),
        ("hopper_192x128_1x3", kind(A, [Bf16, F32], "rr", true)),
        ("hopper_256x64_1x2_t", kind(B, [E4M3, Bf16], "rr", true)),
        ("hopper_256x64_1x1", kind(A, [E5M2, F16], "cr", false)),
        ("hopper_64x16_1x1x2_t", kind(B, [F16, F32], "rr", false)),
        ("hopper_64x32_1x1_split2", kind(B, [E5M2, F32], "rc", true)),
        ("hopper_64x16_1x1_t", kind(B, [Bf16, Bf16], "cr", false)),
    ]
}

#[test]
fn hoppers_kernels_multiply_on_the_emulator() {
    hopper_cases().into_par_iter().for_each(|(kernel, kind)| {
        check(&emulator("sm_90a"), Some(kernel), kind, [136, 200, 333], kind.epilogue).unwrap();
    });
}

#[test]
fn the_cpu_multiplies_either_operand() {
    let device = Device::open("cpu").unwrap();
    for (operand, types) in [A, B]
        .into_iter()
        .flat_map(|it| [[F16, F32], [I8, I32], [E4M3, Bf16]].map(|types| (it, types)))
    {
        for (letters, size, flag) in
            [("rr", [37, 70, 203], true), ("cc", [1, 5, 2], false), ("rc", [3, 3, 0], false)]
        {
            check(&device, None, kind(operand, types, letters, flag), size, flag).unwrap();
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_gpu_multiplies_with_every_kind_of_kernel() {
    let device = gpu();
    let is_hopper = device.target().is_some_and(|it| it.to_string() == "sm_90a");
    let named =
        hopper_cases().into_iter().filter(|_| is_hopper).map(|(name, kind)| (Some(name), kind));
    for (_, kernel, kind) in
        tiled_cases().into_iter().filter(|it| is_hopper && it.0.starts_with("sm"))
    {
        check(
            &device,
            Some(&format!("tiled_sparse_{kernel}")),
            kind,
            [264, 200, 333],
            kind.epilogue,
        )
        .unwrap();
    }
    let others = hopper_cases().map(|(_, kind)| [(None, kind), (Some("general_128x128"), kind)]);
    Vec::from_iter(named.chain(others.into_iter().flatten())).into_par_iter().for_each(
        |(kernel, kind)| {
            check(&device, kernel, kind, [264, 200, 333], kind.epilogue).unwrap();
        },
    );
    [F16, Bf16, E4M3, I8].into_par_iter().for_each(|input| {
        let plan = Plan::new(&device, layer([3000, 2050, 4100], input)).unwrap();
        plan.self_test(Data::SmallIntegers).and(plan.self_test(Data::Random)).unwrap();
    });
}

fn layer([m, n, k]: [usize; 3], input: ElementType) -> Problem {
    Problem::new(Shape::new(m, n, k), input).layouts([RowMajor, ColMajor, RowMajor]).sparse(B)
}

#[test]
fn random_data_is_within_the_bound_with_scales_in_blocks_too() {
    let blocks = |channels| Some(Scales::per_block(channels, 128));
    let scaled = layer([20, 70, 301], E4M3).a_scales(blocks(1)).b_scales(blocks(128));
    let cases = [("sm_90a", scaled), ("gfx1201", scaled), ("sm_90a", layer([20, 70, 650], E4M3))];
    cases.into_par_iter().for_each(|(target, problem)| {
        let plan = Plan::new(&emulator(target), problem).unwrap();
        plan.self_test(Data::SmallIntegers).and(plan.self_test(Data::Random)).unwrap();
    });
}

#[test]
fn weights_are_packed_once_for_any_number_of_rows() -> Result<()> {
    let device = emulator("gfx942");
    let dense = table(F16, [24, 40], |line, at| weight(0, line, at))?;
    let packed = Plan::new(&device, layer([1, 24, 40], F16))?
        .pack_compressed(&[sparse::compress(&dense)?])?;
    let plan = Plan::builder(&device, layer([40, 24, 40], F16)).rows_from(1).build()?;
    let x = device.upload_matrix(&table(F16, [40, 40], |row, at| small([2, 0, row, at]))?)?;
    for m in [1, 17, 40] {
        let mut d = plan.output_buffer()?;
        plan.run(&device.stream()?, Inputs::packed(&x, &packed).rows(m), &mut d)?;
        plan.verify(Inputs::new(&x, &device.upload_matrix(&dense)?).rows(m), &d)?;
    }
    Ok(())
}

#[test]
fn misuse_is_refused_by_name() -> Result<()> {
    for device in [emulator("gfx942"), Device::open("cpu")?] {
        let plan = Plan::new(&device, layer([1, 24, 40], F16))?;
        let zeros =
            |element, rows, cols| sparse::compress(&Matrix::zeros(element, rows, cols, RowMajor)?);
        let refusal = |matrices: &[_]| plan.pack_compressed(matrices).unwrap_err();
        assert_mentions(&refusal(&[zeros(F16, 40, 24)?]), &["B", "24 x 40", "K along the rows"]);
        assert_mentions(&refusal(&[zeros(Bf16, 24, 40)?]), &["B", "bf16"]);
        assert_mentions(&refusal(&[]), &["1 matrices, not 0"]);

        let (x, mut d, stream) =
            (device.zeros(F16, 24 * 40)?, plan.output_buffer()?, device.stream()?);
        assert_mentions(&plan.pack(&x).unwrap_err(), &["B", "pack_compressed"]);
        let mut refusal = |inputs| plan.run(&stream, inputs, &mut d).unwrap_err();
        assert_mentions(&refusal(Inputs::new(&x, &x)), &["B", "pack_compressed"]);
        let other =
            Plan::new(&device, layer([1, 16, 40], F16))?.pack_compressed(&[zeros(F16, 16, 40)?])?;
        assert_mentions(&refusal(Inputs::packed(&x, &other)), &["B", "pack it with this plan"]);

        let refusal = |problem| Plan::builder(&device, problem).rows_from(1).build().unwrap_err();
        assert_mentions(&refusal(layer([2, 8, 8], F32)), &["B", "8 or 16 bits", "f32"]);
        assert_mentions(&refusal(layer([2, 8, 8], F16).sparse(A)), &["A", "M cannot vary"]);
        let overlapping = layer([2, 8, 8], F16).batches(2).batch_strides([16, 8, 16]);
        assert_mentions(&refusal(overlapping), &["B", "batch stride"]);
    }
    Ok(())
}

fn check_packing(
    device: &Device,
    sparse: Operand,
    input: ElementType,
    layout: Layout,
) -> Result<()> {
    let (lines, others, k) = (70, 24, 204);
    let shape =
        if sparse == A { Shape::new(lines, others, k) } else { Shape::new(others, lines, k) };
    // `layout` is that of the matrix whose rows run along K.
    let layouts = if sparse == A {
        [layout, ColMajor, RowMajor]
    } else {
        [RowMajor, layout.transposed(), ColMajor]
    };
    let plan = Plan::new(device, Problem::new(shape, input).layouts(layouts).sparse(sparse))?;
    // The places that are not kept hold smaller values, which must go.
    let is_kept =
        |line, at| [3, 5, 6, 9, 10, 12][hash([0, 0, line, at / 4]) % 6] >> (at % 4) & 1 == 1;
    let dense = |line, at| match is_kept(line, at) {
        true => [-4.0, 3.0, 4.0][hash([1, 0, line, at]) % 3],
        false => small([1, 0, line, at]),
    };
    let other = |line, at| small([2, 0, line, at]);
    let weights = device.upload_matrix(&table(input, [lines, k], dense)?.into_layout(layout)?)?;
    let activations = device.upload_matrix(&table(input, [others, k], other)?)?;
    let (stream, mut d) = (device.stream()?, plan.output_buffer()?);
    let short =
        plan.prune_and_pack(&stream, &weights, &mut device.zeros(U8, plan.packed_bytes()? - 1)?);
    assert_mentions(&short.unwrap_err(), &["packed operand", &plan.packed_bytes()?.to_string()]);
    let mut packed = device.zeros(U8, plan.packed_bytes()?)?;
    packed.fill_bytes(0xFF)?;
    plan.prune_and_pack(&stream, &weights, &mut packed)?;
    plan.run(&stream, Inputs::packed_in(&activations, &packed), &mut d)?;
    let found = d.to_matrix(lines, others, RowMajor)?;
    for (line, col) in (0..lines * others).map(|at| (at / others, at % others)) {
        let kept = (0..k).filter(|at| is_kept(line, *at));
        let expected: f64 = kept.map(|at| dense(line, at) * other(col, at)).sum();
        assert_eq!(found.get(line, col), Some(expected), "{input} on {device}: ({line}, {col})");
    }
    Ok(())
}

#[test]
fn a_dense_matrix_is_pruned_and_packed_on_the_device() {
    let cases = [
        ("cpu", A, Bf16, ColMajor),
        ("cpu", B, I8, RowMajor),
        ("emu:gfx942", A, F16, RowMajor),
        ("emu:gfx950", B, I8, ColMajor),
        ("emu:gfx1201", B, E4M3, RowMajor),
        ("emu:gfx90a", A, Bf16, ColMajor),
        ("emu:sm_90a", B, Bf16, RowMajor),
        ("emu:sm_90a", A, E4M3, ColMajor),
    ];
    cases.into_par_iter().for_each(|(device, sparse, input, layout)| {
        check_packing(&Device::open(device).unwrap(), sparse, input, layout).unwrap();
    });
}

#[test]
#[ignore = "needs a GPU"]
fn a_dense_matrix_is_pruned_and_packed_on_the_gpu() {
    for input in [F16, Bf16, E4M3, I8] {
        check_packing(&gpu(), A, input, ColMajor).unwrap();
        check_packing(&gpu(), B, input, RowMajor).unwrap();
    }
}

#[test]
fn each_product_of_a_batch_can_have_its_own_bias() -> Result<()> {
    let (m, n, k) = (5, 24, 40);
    let bias = |batch, at| (100 * batch + at) as f64;
    let weights = sparse::compress(&table(F16, [n, k], |line, at| weight(0, line, at))?)?;
    let x = |row, at| small([2, 0, row, at]);
    for device in [emulator("gfx942"), emulator("sm_90a"), Device::open("cpu")?] {
        for per_row in [false, true] {
            let problem = layer([m, n, k], F16).batches(2).batch_strides([m * k, 0, m * n]);
            let plan =
                Plan::new(&device, problem.bias(true).bias_per_row(per_row).bias_per_batch(true))?;
            let packed = plan.pack_compressed(std::slice::from_ref(&weights))?;
            let a = device.upload_matrix(&table(F16, [2 * m, k], x)?)?;
            let biases =
                device.upload_matrix(&table(F32, [2, if per_row { m } else { n }], bias)?)?;
            let mut d = plan.output_buffer()?;
            plan.run(&device.stream()?, Inputs::packed(&a, &packed).bias(&biases), &mut d)?;
            let expected = table(F32, [2 * m, n], |row, col| {
                let sum: f64 = (0..k).map(|at| x(row, at) * weight(0, col, at)).sum();
                sum + bias(row / m, if per_row { row % m } else { col })
            })?;
            let found = d.to_matrix(2 * m, n, RowMajor)?;
            assert_eq!(crate::bits(&found), crate::bits(&expected), "{device}, {per_row}");
        }
    }
    Ok(())
}

#[test]
fn coarse_sums_are_within_their_bound() -> Result<()> {
    let plan = Plan::new(&emulator("sm_90a"), layer([20, 70, 650], E4M3).coarse_sums(true))?;
    plan.self_test(Data::SmallIntegers).and(plan.self_test(Data::Random)).map(drop)
}

#[test]
#[ignore = "needs a GPU"]
fn the_gpus_fp8_sums_are_coarse_only_when_asked() -> Result<()> {
    const K: usize = 1 << 16;
    let device = gpu();
    let is_hopper = device.target().is_some_and(|it| it.to_string() == "sm_90a");
    let ones = device.upload_matrix(&table(E4M3, [128, K], |_, _| 1.0)?)?;
    let weights = [sparse::compress(&table(E4M3, [128, K], |_, at| (at % 2) as f64)?)?];
    let sum = |are_coarse| -> Result<f32> {
        let problem = layer([128, 128, K], E4M3).coarse_sums(are_coarse);
        // The model would cut K into parts, which are added in f32.
        let plan = if is_hopper {
            Plan::with_kernel(&device, problem, "hopper_128x128_1x1_t")?
        } else {
            Plan::new(&device, problem)?
        };
        let (packed, mut d) = (plan.pack_compressed(&weights)?, plan.output_buffer()?);
        plan.run(&device.stream()?, Inputs::packed(&ones, &packed), &mut d)?;
        Ok(d.to_vec::<f32>()?[0])
    };
    assert_eq!(sum(false)?, 32768.0);
    if is_hopper {
        assert_eq!(sum(true)?, 16384.0);
    }
    Ok(())
}
