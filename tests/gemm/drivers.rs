//! Drivers, compilers and headers that are absent, broken, or of mixed kinds: all mocks.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use wavemma::{Data, Device, ElementType, Inputs, Plan, Problem, Shape, Verifier};

use crate::common::{Finished, Folder, assert_mentions, finish, mock_hip, wavemma};

/// Runs as on a machine with no GPU, but for `variables`.
fn run(arguments: &str, variables: &[(&str, &Path)]) -> Finished {
    let mut command = wavemma(arguments.split(' '));
    finish(
        command
            .env("WAVEMMA_CUDA", "/none/libcuda.so")
            .env("WAVEMMA_HIP", "/none/libhip.so")
            .envs(variables.iter().copied()),
    )
}

#[test]
fn each_plan_has_its_own_devices_code_and_wave_size() {
    const NAME: &str = "drivers::each_plan_has_its_own_devices_code_and_wave_size";
    // A process opens one HIP runtime for good, so the mock gets a process of its own.
    if let Ok(order) = env::var("MOCK_ORDER") {
        let devices: Vec<Device> =
            order.chars().map(|index| Device::open(&format!("hip:{index}")).unwrap()).collect();
        let problem = Problem::new(Shape::new(256, 256, 256), ElementType::F16);
        // It has four waves on every target.
        let plan = |device| Plan::with_kernel(device, problem, "general_64x64").unwrap();
        let plans: Vec<Plan> = devices.iter().map(plan).collect();
        for (device, plan) in devices.iter().zip(plans) {
            let (a, mut d) =
                (device.zeros(ElementType::F16, 256 * 256).unwrap(), plan.output_buffer().unwrap());
            plan.run(&device.stream().unwrap(), Inputs::new(&a, &a), &mut d).unwrap();
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mock = mock_hip(folder.path(), "WHOLE");
    let launches = ["[device 0, code 0x3f, 256 threads]", "[device 1, code 0x41, 128 threads]"];
    for (order, expected) in [("010", [0, 1, 0]), ("101", [1, 0, 1])] {
        let mut again = Command::new(env::current_exe().unwrap());
        let finished = finish(
            again.args(["--exact", NAME]).env("MOCK_ORDER", order).env("WAVEMMA_HIP", &mock),
        );
        assert_eq!(finished.stderr, expected.map(|index| launches[index]).concat(), "{finished:?}");
    }
}

#[test]
fn a_run_only_queues_on_the_callers_stream() {
    const NAME: &str = "drivers::a_run_only_queues_on_the_callers_stream";
    if env::var("MOCK_CAPTURES").is_ok() {
        let device = Device::open("hip:0").unwrap();
        let problem = Problem::new(Shape::new(15, 16, 65536), ElementType::F16);
        let plan =
            Plan::builder(&device, problem).rows_from(1).callers_workspace().build().unwrap();
        assert_mentions(&plan.kernel_name(), &["split"]);
        let (a, mut d) =
            (device.zeros(ElementType::F16, 16 << 16).unwrap(), plan.output_buffer().unwrap());
        let mut workspace = device.zeros(ElementType::U8, plan.workspace_bytes()).unwrap();
        eprint!("<");
        for (m, is_prepared) in [(3, true), (16, false)] {
            // SAFETY: the mock takes any handle.
            let stream = unsafe { device.borrow_stream(0x5EED as _) };
            let outcome = plan.run_in(&stream, Inputs::new(&a, &a).rows(m), &mut d, &mut workspace);
            assert_eq!(outcome.is_ok(), is_prepared, "{outcome:?}");
        }
        return eprint!(">");
    }
    let folder = tempfile::tempdir().unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--exact", NAME, "--nocapture"]).env("MOCK_CAPTURES", "1");
    let finished = finish(again.env("WAVEMMA_HIP", mock_hip(folder.path(), "RECORDS")));
    let captured = finished.stderr.split(['<', '>']).nth(1).unwrap_or_default();
    let calls: Vec<&str> =
        captured.split_inclusive(']').filter(|call| !call.starts_with("[device")).collect();
    assert_eq!(calls, ["[on the caller's stream]"; 2], "{finished:?}");
    assert_mentions(&finished.stderr, &["[allocate]", "[load]", "[hipDeviceSynchronize]"]);
}

#[test]
fn with_no_driver_the_cpu_works_and_a_gpu_request_says_what_was_tried() {
    assert_mentions(
        &run("probe --targets gfx1030", &[]).succeeded(),
        &["no usable CUDA driver", "no usable HIP runtime", "portable"],
    );
    let fallback = run("gemm --size 5x6x7", &[]);
    assert_eq!(fallback.stderr.lines().count(), 1);
    assert_mentions(&fallback.succeeded(), &["on cpu", "verified"]);
    run("gemm --size 5x6x7 --device cuda", &[]).failed(2, &["CUDA driver", "/none/libcuda.so"]);
    run("gemm --size 5x6x7 --device hip:0", &[]).failed(2, &["HIP runtime", "/none/libhip.so"]);
}

/// Runs the test `name` in a process of its own, with the mock and `variables`.
fn on_the_mock(name: &str, variables: &[(&str, &str)]) {
    let (folder, mut again) = (Folder::new(), Command::new(env::current_exe().unwrap()));
    again.args(["--exact", name]).env("WAVEMMA_CUDA", "/none/libcuda.so");
    again.env("WAVEMMA_HIP", mock_hip(folder.path(), "WHOLE")).envs(variables.iter().copied());
    assert_mentions(&finish(&mut again).succeeded(), &["1 passed"]);
}

#[test]
fn auto_takes_the_best_gpu() {
    if let Ok(expected) = env::var("MOCK_EXPECTS") {
        return assert_eq!(Device::open("auto").unwrap().name().to_string(), expected);
    }
    for (first, second, integrated, expected) in [
        ("gfx1036", "gfx1201", "0", "hip:1"),
        ("gfx1103", "gfx1100", "0", "hip:1"),
        ("gfx1201", "gfx1036", "1", "hip:0"),
        ("gfx803", "gfx1030", "-1", "hip:1"),
        ("gfx942", "gfx942", "-1", "hip:0"),
    ] {
        let gpus = [("MOCK_0", first), ("MOCK_1", second), ("MOCK_INTEGRATED", integrated)];
        on_the_mock(
            "drivers::auto_takes_the_best_gpu",
            &[&gpus[..], &[("MOCK_EXPECTS", expected)]].concat(),
        );
    }
}

#[test]
fn without_a_gpu_auto_multiplies_on_the_cpu() {
    if env::var("MOCK_FAILS").is_err() {
        return on_the_mock(
            "drivers::without_a_gpu_auto_multiplies_on_the_cpu",
            &[("MOCK_FAILS", "1")],
        );
    }
    let problem = Problem::new(Shape::new(20, 30, 40), ElementType::Bf16);
    let [auto, cpu] = ["auto", "cpu"].map(|name| Device::open(name).unwrap());
    let (plan, names) =
        (Plan::new(&auto, problem).unwrap(), Plan::candidates(&cpu, problem).unwrap());
    assert_eq!(plan.kernel_name(), names[0]);
    plan.self_test(Data::SmallIntegers).unwrap();
    Plan::with_kernel(&cpu, problem, &names[0]).unwrap().self_test(Data::SmallIntegers).unwrap();
}

#[test]
fn only_rdna3s_hardware_may_round_a_sum_of_small_integers() {
    if env::var("MOCK_0").is_err() {
        let name = "drivers::only_rdna3s_hardware_may_round_a_sum_of_small_integers";
        return on_the_mock(name, &[("MOCK_0", "gfx1151"), ("MOCK_1", "gfx1201")]);
    }
    let admits = |name, result| {
        let verifier = Verifier::new(&Device::open(name).unwrap(), ElementType::F16);
        verifier.dot([(-1.0, 1.0), (8.0, 4.0), (6.0, 4.0)]).admits(result, ElementType::F32)
    };
    let seen = 55f32.next_up().into();
    assert_eq!(["hip:0", "hip:1", "emu:gfx1151"].map(|it| admits(it, seen)), [true, false, false]);
    assert!(!admits("hip:0", 55.001));
}

#[test]
fn a_broken_driver_is_an_error_and_auto_passes_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, incomplete, junk] = [
        mock_hip(folder.path(), "WHOLE"),
        mock_hip(folder.path(), "INCOMPLETE"),
        folder.path().join("junk.so"),
    ];
    fs::write(&junk, "not a library").unwrap();
    let on_hip = "gemm --size 5x6x7 --device hip";
    run(on_hip, &[("WAVEMMA_HIP", &incomplete)]).failed(2, &["hipModuleUnload"]);
    run(on_hip, &[("WAVEMMA_HIP", &junk)]).failed(2, &["junk.so"]);
    run(on_hip, &[("WAVEMMA_HIP", &whole), ("MOCK_FAILS", &whole)])
        .failed(2, &["hipGetDeviceCount", "the mock says no"]);
    run("gemm --size 5x6x7 --device hip:2", &[("WAVEMMA_HIP", &whole)])
        .failed(2, &["hip:2", "found 2"]);
    run("gemm --size 5x6x7 --device cuda", &[("WAVEMMA_CUDA", &whole)]).failed(2, &["cuInit"]);
    assert_mentions(
        &run("gemm --size 5x6x7", &[("WAVEMMA_HIP", &incomplete), ("WAVEMMA_CUDA", &junk)])
            .succeeded(),
        &["on cpu"],
    );
    // The mock's kernels write nothing.
    run(on_hip, &[("WAVEMMA_HIP", &whole)]).failed(1, &["wrong result"]);
}

#[test]
fn a_missing_or_broken_compiler_is_named() {
    let folder = Folder::new();
    let script = |name: &str, body: &str| folder.script(name, body);
    let emulated = "gemm --size 5x6x7 --device emu:gfx942";
    let with = |compiler: &Path| {
        run(emulated, &[("WAVEMMA_CXX", compiler), ("WAVEMMA_CACHE_DIR", folder.path())])
    };
    run(emulated, &[("PATH", folder.path())]).failed(2, &["C++ compiler", "g++", "WAVEMMA_CXX"]);
    with(Path::new("/none/c++")).failed(2, &["WAVEMMA_CXX", "/none/c++"]);
    with(&script("failing", "exit 3")).failed(2, &["failing", "--version"]);
    with(&script("idle", "exit 0")).failed(2, &["idle", "wrote nothing"]);
    with(&script("crashing", "[ \"$1\" = --version ] || kill -9 $$"))
        .failed(2, &["crashing", "signal"]);
    let report = run(
        "probe --targets gfx942,sm_89",
        &[
            ("WAVEMMA_CLANG", &script("x86-only", "echo x86")),
            ("WAVEMMA_NVRTC", Path::new("/none/nvrtc")),
        ],
    );
    assert_mentions(
        &report.succeeded(),
        &["no AMDGPU back end", "/none/nvrtc", "no: no usable compiler"],
    );
}

#[test]
fn the_emulator_needs_no_more_than_gcc() {
    for target in ["gfx950", "gfx1250", "sm_80"] {
        let finished = run(
            &format!("gemm --size 20x30x40 --dtype bf16 --device emu:{target}"),
            &[("WAVEMMA_CXX", Path::new("g++"))],
        );
        assert_mentions(&finished.succeeded(), &["verified"]);
    }
}

#[test]
fn the_probe_tells_apart_the_fp8_types_of_hips_headers() {
    let (fnuz, ocp) =
        ("struct __hip_fp8_e4m3_fnuz { char bits; };", "struct __hip_fp8_e4m3 { char bits; };");
    for (header, expected) in [
        (None, (false, false)),
        (Some(fnuz.to_owned()), (false, true)),
        (Some([fnuz, ocp].concat()), (true, true)),
    ] {
        let rocm = tempfile::tempdir().unwrap();
        fs::create_dir_all(rocm.path().join("include/hip")).unwrap();
        header
            .iter()
            .for_each(|text| fs::write(rocm.path().join("include/hip/hip_fp8.h"), text).unwrap());
        let report =
            run("probe --json --targets gfx950;gfx942", &[("ROCM_PATH", rocm.path())]).succeeded();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert_eq!(
            report["hip_header_fp8"]["found"],
            serde_json::json!({ "ocp": expected.0, "fnuz": expected.1 })
        );
        let targets = [0, 1].map(|index| {
            format!(
                "{} {}",
                report["targets"][index]["fp8"], report["targets"][index]["fp8_compiles"]
            )
        });
        assert_eq!(targets, [r#""ocp" "yes""#, r#""fnuz" "yes""#]);
    }
}
