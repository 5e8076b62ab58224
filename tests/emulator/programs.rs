//! Whole programs, from `main`.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::common::{Folder, assert_mentions, finish, installed, repository};
use crate::marked_line;

const FAULTS: &str = include_str!("programs/faults.hip");
const LANGUAGE: &str = include_str!("programs/language.cu");
const RECORDED: &str = include_str!("programs/language.txt");

#[test]
fn a_program_of_two_sources_has_the_runtime_under_both_vendors_names() {
    let folder = Folder::new();
    for name in ["runtime", "elsewhere"] {
        let path = repository().join(format!("tests/emulator/programs/{name}.hip"));
        let text = fs::read_to_string(path).unwrap();
        let as_cuda =
            text.replace("hip/hip_", "cuda_").replace("hipDeviceProp_t", "cudaDeviceProp");
        // As Visual Studio formats them.
        let as_cuda = as_cuda.replace("hip", "cuda").replace("<<<", "<< <").replace(">>>", ">> >");
        folder.write(&format!("{name}.cu"), as_cuda);
        folder.write(&format!("{name}.hip"), text);
    }
    for (files, device) in [
        ("runtime.hip elsewhere.hip", "9.4: 64 lanes, 65536 bytes"),
        ("runtime.cu elsewhere.cu", "9.0: 32 lanes, 49152 bytes"),
    ] {
        let ended = folder.run(&format!("run {files} -- you --json"));
        assert_eq!(ended.stdout, format!("you 0 of 1: 0.5\n{device}\n"), "{}", ended.stderr);
        assert_eq!(ended.status, Some(3));
    }
    folder.run("run runtime.hip").failed(2, &["undefined reference", "add_elsewhere"]);
    folder.run("run elsewhere.hip").failed(2, &["no `main`", "--kernel"]);
    folder.run("run runtime.hip 64").failed(2, &["`64`", "after `--`"]);
}

#[test]
fn only_a_repeat_that_would_change_nothing_is_skipped() {
    let folder = Folder::with(&["tests/emulator/programs/repeats.hip"]);
    let ended = folder.run("run repeats.hip");
    assert_eq!(ended.stdout, "aaaa 0 5 7 4 4\n", "{}", ended.stderr);
    let notes = Vec::from_iter(ended.stderr.lines().filter(|it| it.contains("skipped")));
    assert!(!notes.is_empty() && notes.iter().all(|it| it.contains("`copy`")), "{notes:?}");
}

#[test]
fn a_program_gets_what_its_vendors_headers_bring_with_them() {
    let folder = Folder::new();
    let main = "int main() { return 5 + omp_get_thread_num() + omp_get_max_threads() + (omp_get_wtime() > 0); }";
    folder.write("threads.hip", format!("#include <hip/hip_runtime.h>\n#include <omp.h>\n{main}"));
    assert_eq!(folder.run("run threads.hip").status, Some(7));
    let main = "int main() { return float(nv_bfloat16(3.0f)) + float(nv_half(2.0f)); }";
    folder.write("types.cu", format!("#include <mma.h>\n{main}"));
    assert_eq!(folder.run("run types.cu").status, Some(5));
}

#[test]
fn the_language_gives_what_an_h100_gave() {
    let folder = Folder::new();
    for (name, target, count) in
        [("p.cu", "sm_90", RECORDED.lines().count()), ("p.hip", "gfx1201", 90)]
    {
        folder.write(name, LANGUAGE);
        let printed = folder.run(&format!("run {name} --device emu:{target}")).succeeded();
        let others = Vec::from_iter(printed.lines().filter(|it| !RECORDED.contains(it)));
        assert!(others.is_empty() && printed.lines().count() >= count, "{target}: {others:#?}");
    }
}

/// Each fault, the mark of its line if that is not its name, and words of its message.
const NAMED: &[(&str, &str, &[&str])] = &[
    ("pointers", "", &["thread 16 (lane 16)", "different pointers", "byte 1024", "warpSize"]),
    ("strides", "", &["lane 1", "different strides: 20, and lane 0 has 16"]),
    ("unset_accumulator", "", &["the accumulator is used and was never set"]),
    ("unset_store", "", &["the fragment is used and was never set"]),
    ("small_block", "", &["cooperative fragment is shared by a block of"]),
    ("short_stride", "", &["stride is 8 elements", "have 16"]),
    ("waves_race", "", &["race in global memory", "barrier is missing"]),
    ("blocks_race", "", &["race in global memory", "of block ["]),
    ("different_values", "", &["race in global memory", "wrote it"]),
    ("after_many_reads", "", &["race in shared memory", "thread 127", "byte 12"]),
    (
        "after_wide_reads",
        "",
        &["race in global memory", "thread 0 (wave 0) wrote it", "byte 10000"],
    ),
    ("narrow_after_wide", "", &["race in shared memory", "thread 63", "byte 1023"]),
    ("bounded", "past_bounds", &["__launch_bounds__ allow 128", "has 256"]),
    ("past_lds", "", &["the launch adds"]),
    ("host_pointer", "touch", &["block [0, 0, 0]", "a host pointer"]),
    ("device_pointer", "", &["host code", "touches device memory, at byte 8"]),
    ("copy_past_end", "copy", &["copies 16384 bytes, past the end"]),
    ("direction", "copy", &["host pointer", "direction"]),
    ("freed", "touch", &["use after free"]),
    ("freed_twice", "", &["Free each buffer once"]),
];

fn place(mark: &str) -> String {
    format!("faults.hip:{}", marked_line(FAULTS, mark))
}

/// A folder in which the program `faults` has been built.
fn faulty(target: &str) -> Folder {
    let folder = Folder::new();
    folder.write("faults.hip", FAULTS);
    folder.run(&format!("cc --offload-arch={target} -O3 faults.hip -o faults")).succeeded();
    folder
}

#[test]
fn each_fault_is_named_by_its_line_and_its_twin_is_clean() {
    for target in ["gfx942", "gfx1100"] {
        let folder = faulty(target);
        for (name, mark, words) in NAMED {
            let twin = folder.shell(&format!("./faults {name}"));
            assert_eq!((twin.status, &*twin.stderr), (Some(0), ""), "{name} on {target}");
            let planted = folder.shell(&format!("./faults {name} planted"));
            let line = format!("error: {}: ", place(if mark.is_empty() { name } else { mark }));
            planted.failed(1, &[&[line.as_str(), "found 1 fault"], *words].concat());
        }
    }
}

#[test]
fn a_run_names_all_its_faults_and_one_check_can_be_left_out() {
    let folder = faulty("gfx942");
    let run = |flags: &str| folder.run(&format!("run faults {flags} -- several planted"));
    run("").failed(1, &["out of bounds", &place("allocation"), "race in shared", "found 2 faults"]);
    run("--skip bounds").failed(1, &["race in shared", "found 1 fault"]);
    run("--skip Shared_Races").failed(1, &["out of bounds", "found 1 fault"]);
    folder.shell("WAVEMMA_SKIP=bounds,shared-races ./faults several planted").succeeded();
    run("--skip races").failed(2, &["unknown check `races`", "global-races"]);
}

#[test]
fn a_crash_on_the_host_is_the_programs_own() {
    let folder = faulty("gfx942");
    for (name, what) in [("crash", "segmentation fault"), ("exception", "uncaught exception")] {
        let ended = folder.run(&format!("run faults -- {name} planted"));
        assert_eq!(ended.status, None, "it ends by its signal");
        assert_mentions(&ended.stderr, &[&format!("{}: host code", place(name)), what]);
    }
}

#[test]
fn an_endless_kernel_is_stopped_and_says_where_its_waves_stand() {
    let folder = faulty("gfx942");
    let standing =
        ["wave 0 is at a barrier", &format!("wave 1 is running at {}", place("endless"))];
    let endless = |flags: &str| folder.command(&format!("run faults {flags} -- endless planted"));
    let unlimited = format!("--step-limit {}", u64::MAX);
    finish(&mut endless("--step-limit 1000000")).failed(1, &standing);
    finish(&mut endless(&format!("{unlimited} --time-limit 2"))).failed(1, &standing);

    let child = endless(&unlimited).stderr(Stdio::piped()).spawn().unwrap();
    thread::sleep(Duration::from_secs(3));
    finish(Command::new("kill").args(["-INT", &child.id().to_string()])).succeeded();
    assert_mentions(&String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr), &standing);

    folder.run("run faults --step-limit 1000000 -- persistent").succeeded();
    folder.run("run faults --step-limit 1000000 -- persistent planted").failed(1, &["limit of"]);
}

#[test]
fn a_compile_error_is_short_and_starts_with_the_users_line() {
    let folder = Folder::new();
    let start = "#include <rocwmma/rocwmma.hpp>\n__global__ void k(float* p) {\n";
    for (body, whose) in [
        (
            "rocwmma::fragment<rocwmma::matrix_a, 16, 16, 16, double, rocwmma::row_major> a; load_matrix_sync(a, p, 16);",
            "for gfx942",
        ),
        ("__builtin_amdgcn_permlane64(1);", "for gfx942"),
        ("asm volatile(\"s_sendmsg sendmsg(MSG_INTERRUPT)\");", "for the emulator, as gfx942"),
    ] {
        folder
            .write("p.hip", format!("{start}{body}\n}}\nint main() {{ k<<<1, 64>>>(nullptr); }}"));
        let ended = folder.run("run p.hip");
        let lines = Vec::from_iter(ended.stderr.lines().skip_while(|it| !it.starts_with("error")));
        assert!(lines.len() < 15 && lines[1].contains("p.hip:3"), "{}", ended.stderr);
        ended.failed(2, &[whose]);
    }
}

#[test]
fn a_cmake_project_is_tested_with_one_setting() {
    let folder = Folder::with(&["docs/programs/hgemm.hip", "docs/programs/CMakeLists.txt"]);
    let test = |build: &str, settings: &str| {
        folder.shell(&format!(
            "cmake -B {build} --toolchain \"$(\"$0\" cmake-toolchain)\" {settings} && \
             cmake --build {build} && ctest --test-dir {build} --verbose"
        ))
    };
    assert_mentions(&test("one", "").succeeded(), &["MI300X (emulated): 0 of 16384"]);
    assert_mentions(
        &test("one", "-DCMAKE_HIP_FLAGS=-DWAVE=32").stdout,
        &["different pointers", "1 tests failed"],
    );

    // As rocWMMA's own samples are built: as C++, by hipcc.
    let listed = String::from_utf8(folder.read("CMakeLists.txt")).unwrap();
    let listed = listed.replace(" HIP)", ")\nfind_package(hip REQUIRED)").replace(".hip", ".cpp");
    folder.write("CMakeLists.txt", listed.replace("roc::", "hip::device roc::"));
    folder.write("hgemm.cpp", folder.read("hgemm.hip"));
    assert_mentions(&test("two", "-DGPU_TARGETS=gfx1100").succeeded(), &["7900 XTX"]);
}

#[test]
fn a_profile_counts_sectors_and_names_products_that_fall_back() {
    let folder = Folder::new();
    folder.write(
        "k.hip",
        "#include <wavemma/wavemma.hpp>
        using namespace wavemma;
        template <class Type> __global__ void k(float* out) {
            out[threadIdx.x] = 1;
            out[64 + 8 * threadIdx.x] = 1;
            fragment<matrix_a, 16, 16, 32, Type, row_major> a{};
            fragment<matrix_b, 16, 16, 32, Type, col_major> b{};
            fragment<accumulator, 16, 16, 32, float> total{};
            mma_sync(total, a, b, total, allow_portable);
        }",
    );
    let profile = |kind: &str| {
        let launch = "--device emu:gfx942 --grid 1 --waves 1 out:o.npy:f32:1024 --profile --json";
        let report = folder.run(&format!("run k.hip --kernel k<{kind}> {launch}")).succeeded();
        serde_json::from_str::<serde_json::Value>(&report).unwrap()["profile"].take()
    };
    let (ocp, native) = (profile("e4m3"), profile("e4m3fnuz"));
    assert_eq!([0, 1].map(|it| ocp["lines"][it]["global_sectors"].as_u64()), [Some(8), Some(64)]);
    assert_mentions(&ocp["fallbacks"], &["k.hip", "9", "e4m3"]);
    assert_eq!(native["fallbacks"], serde_json::json!({}));
    let assembly = folder.run("compile k.hip --target gfx942 --kernel k<e4m3fnuz> --emit asm");
    assert_mentions(&assembly.succeeded(), &[".amdhsa_kernel _Z1kI"]);
}

#[test]
fn compile_takes_the_language_with_our_headers_or_with_hips() {
    let folder = Folder::with(&["docs/programs/hgemm.hip"]);
    folder.write("language.hip", LANGUAGE);
    folder.write(
        "mixed.hip",
        "#include <hip/hip_runtime.h>\n#include <hip/hip_bfloat16.h>\n#include <hip/hip_ext.h>
        #include <hip/amd_detail/amd_hip_fp16.h>
        __global__ void k(float4* all, hip_bfloat16* b, __half* h) {
            uint at = hipThreadIdx_x + HIP_VERSION_MAJOR;
            all[0] = all[at] + 2 * all[1] - float4(all->x + *b + __half2float(__hadd(h[0], h[1])));
        }",
    );
    let compile = |rest: &str| folder.run(&format!("compile --target gfx942 --emit asm {rest}"));
    assert_mentions(&compile("language.hip").succeeded(), &["v_fma_f"]);
    let real = installed("hip-include").map(|it| format!("-I {}", it.display()));
    for headers in [String::new()].into_iter().chain(real) {
        assert_mentions(&compile(&format!("mixed.hip {headers}")).succeeded(), &["v_add_f16"]);
        assert_mentions(&compile(&format!("hgemm.hip {headers}")).succeeded(), &["v_mfma"]);
    }
}
