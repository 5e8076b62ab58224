//! The manual's C++ compiles, and the tutorial's kernels give what they say.

use wavemma::toolchain::{Emit, compile};
use wavemma::{Device, ElementType, Launch, Source, f16};

use crate::common::{emulator, target};
use crate::support::{Random, is_right, poisoned, product};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

fn source(page: &str) -> Source {
    let examples = blocks(page, "cpp");
    assert!(!examples.is_empty());
    Source::new(
        "page.hip",
        format!("#include <wavemma/wavemma.hpp>\nusing namespace wavemma;\n{}", examples.concat()),
    )
}

#[test]
fn every_example_compiles() {
    let everywhere = ["gfx942", "gfx1100", "sm_80"];
    let pages: [(&str, &[&str]); 6] = [
        (include_str!("../../README.md"), &everywhere),
        (TUTORIAL, &everywhere),
        (include_str!("../../docs/cpp.md"), &everywhere),
        (include_str!("../../docs/headers.md"), &everywhere),
        (include_str!("../../docs/pipelines.md"), &["gfx942", "gfx1100", "sm_90a"]),
        (include_str!("../../docs/tiles.md"), &["sm_90a"]),
    ];
    for (page, name) in
        pages.iter().flat_map(|(page, names)| names.iter().map(move |name| (page, name)))
    {
        compile(&source(page), target(name), Emit::Object)
            .unwrap_or_else(|error| panic!("{error}"));
    }
}

fn check_tutorial(device: &Device) {
    let (m, n, k, mut random) = (40, 29, 21, Random(1));
    let [a, b, bias] = [m * k, k * n, n].map(|count| random.small(ElementType::F16, count));
    let halves = |values: &[f64]| {
        device
            .upload(&values.iter().map(|&value| f16::from_f64(value)).collect::<Vec<_>>())
            .unwrap()
    };
    let b_by_columns: Vec<f64> = (0..k * n).map(|index| b[index % k * n + index / k]).collect();
    let (a_buffer, b_buffer) = (halves(&a), halves(&b_by_columns));
    let bias_buffer =
        device.upload(&bias.iter().map(|&value| value as f32).collect::<Vec<_>>()).unwrap();
    let (mut plain, mut fused) =
        (poisoned(device, ElementType::F32, m * n), poisoned(device, ElementType::F16, m * n));
    let (stream, launch) =
        (device.stream().unwrap(), Launch::new(2, device.kernel_target().unwrap().wave_size()));
    let (factors, sizes) =
        ([(&a_buffer).into(), (&b_buffer).into()], [m.into(), n.into(), k.into()]);
    // SAFETY: the page has no globals, and both kernels bound their accesses by these sizes.
    unsafe {
        let kernels = device.kernels(&source(TUTORIAL), &["any_size", "fused"]).unwrap();
        kernels[0]
            .launch(&stream, launch, &[&factors[..], &[(&mut plain).into()], &sizes].concat())
            .unwrap();
        kernels[1]
            .launch(
                &stream,
                launch,
                &[&factors[..], &[(&bias_buffer).into(), (&mut fused).into()], &sizes].concat(),
            )
            .unwrap();
    }

    let sums = product(&a, &b, &vec![0.0; m * n], n, k);
    for (found, &exact) in plain.to_vec::<f32>().unwrap().into_iter().zip(&sums) {
        let types = [ElementType::F16, ElementType::F32];
        assert!(is_right(device, types, k, [found.into(), exact]), "{device}");
    }
    for (row, (sums, found)) in
        sums.chunks(n).zip(fused.to_vec::<f16>().unwrap().chunks(n)).enumerate()
    {
        let weights: Vec<f64> = (0..n)
            .map(|col| if col <= row { (sums[col] + bias[col]).exp() } else { 0.0 })
            .collect();
        let total: f64 = weights.iter().sum();
        // Each result is at most 1, where f16's steps are 2^-11.
        assert!(
            found
                .iter()
                .zip(weights)
                .all(|(found, weight)| (found.to_f64() - weight / total).abs() < 0.5f64.powi(11)),
            "{device}, row {row}"
        );
    }
}

#[test]
fn the_tutorials_kernels_are_right_on_the_emulator() {
    ["gfx942", "gfx1100", "gfx1201", "sm_80"]
        .iter()
        .for_each(|name| check_tutorial(&emulator(name)));
}

#[test]
#[ignore = "needs a GPU"]
fn the_tutorials_kernels_are_right_on_the_gpu() {
    check_tutorial(&crate::common::gpu());
}
