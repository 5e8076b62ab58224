//! A consumer is configured and built each way, without cargo or ROCm.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{assert_mentions, finish, repository};
use crate::{without_targets, write};

#[track_caller]
fn configure(source: &Path, build: &Path, settings: &[&str]) -> String {
    let mut cmake = without_targets("cmake");
    cmake.arg("-S").arg(source).arg("-B").arg(build);
    finish(cmake.args(settings.iter().map(|setting| format!("-D{setting}")))).succeeded()
}

#[track_caller]
fn build(folder: &Path) -> String {
    finish(Command::new("cmake").arg("--build").arg(folder)).succeeded()
}

fn magic(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap()[..4].to_vec()
}

/// Builds a project that gets wavemma by `adoption`, with a host program and a kernel.
fn consume(adoption: &str, settings: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let (source, out) = (folder.path().join("a project"), folder.path().join("its build"));
    let lists = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(consumer CXX)\nset(CMAKE_CXX_STANDARD 11)\n{adoption}\n\
         add_executable(host host.cpp)\ntarget_link_libraries(host wavemma::wavemma)\n\
         wavemma_add_kernels(own SOURCES kernel.hip REQUIRES fp8 OPTIONS -DEXTRA=1)\n"
    );
    write(&source, "CMakeLists.txt", &lists);
    write(
        &source,
        "host.cpp",
        "#include <wavemma/wavemma.hpp>\nint main() { return wavemma::f16(1).bits != 0x3C00; }\n",
    );
    write(
        &source,
        "kernel.hip",
        "#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#include <hip/hip_bf16.h>\n#include <hip/hip_fp8.h>\n\
         #include <rocwmma/rocwmma.hpp>\n#include \"value.hpp\"\n__global__ void set(int* out) { *out = VALUE + EXTRA + sizeof(__half); }\n",
    );
    write(&source, "value.hpp", "#define VALUE 1\n");
    configure(&source, &out, &[settings, &["GPU_TARGETS=gfx1100;gfx942:xnack-"]].concat());

    let log = build(&out);
    assert!(log.contains("kernel.gfx942_xnack-.co") && !log.contains("gfx1100"), "{log}");
    assert_eq!(magic(&out.join("own/kernel.gfx942_xnack-.co")), b"CCOB");
    finish(&mut Command::new(out.join("host"))).succeeded();
    assert!(!build(&out).contains("Compiling"));
    write(&source, "value.hpp", "#define VALUE 2\n");
    assert_mentions(&build(&out), &["Compiling kernel.gfx942"]);
}

#[test]
fn add_subdirectory_works() {
    consume(&format!("add_subdirectory({:?} wavemma)", repository()), &[]);
}

#[test]
fn a_capability_that_no_target_has_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let lists = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(consumer CXX)\nadd_subdirectory({:?} wavemma)\n\
         wavemma_targets_with(found F64)\nmessage(\"f64: ${{found}}.\")\nwavemma_targets_with(found fp9)\n",
        repository()
    );
    write(folder.path(), "CMakeLists.txt", &lists);
    let mut cmake = without_targets("cmake");
    cmake.args(["-B", "build", "-DGPU_TARGETS=gfx90a;gfx1100"]).current_dir(folder.path());
    let log = String::from_utf8(cmake.output().unwrap().stderr).unwrap();
    assert_mentions(&log, &["f64: gfx90a.", "CMake Error", "`fp9`", "fp8_ocp"]);
}

#[test]
fn a_target_that_we_lack_stops_only_what_builds_kernels_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    configure(&repository(), &at("ours"), &["GPU_TARGETS=gfx908"]);
    let mut install = Command::new("cmake");
    finish(install.arg("--install").arg(at("ours")).arg("--prefix").arg(at("prefix"))).succeeded();
    let lists = "cmake_minimum_required(VERSION 3.21)\nproject(consumer CXX)\nfind_package(rocwmma QUIET)\n\
        message(STATUS \"found: ${rocwmma_FOUND}\")\n";
    let prefix = format!("CMAKE_PREFIX_PATH={}", at("prefix").display());
    let settings = [&prefix, "GPU_TARGETS=gfx803;amdgcnspirv;gfx942;gfx1999"];
    write(&at("project"), "CMakeLists.txt", lists);
    assert_mentions(&configure(&at("project"), &at("build"), &settings), &["found: 1"]);

    write(&at("project"), "k.hip", "");
    write(
        &at("project"),
        "CMakeLists.txt",
        &format!("{lists}wavemma_add_kernels(own SOURCES k.hip)"),
    );
    finish(Command::new("cmake").arg(at("build"))).failed(1, &["gfx1999"]);
}

#[test]
fn fetch_content_works() {
    let declare = format!("FetchContent_Declare(wavemma SOURCE_DIR {:?})", repository());
    consume(&format!("include(FetchContent)\n{declare}\nFetchContent_MakeAvailable(wavemma)"), &[]);
}

#[test]
fn the_package_is_found_under_both_names_wherever_it_is_unpacked() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    configure(&repository(), &at("ours"), &["GPU_TARGETS=gfx908"]);
    finish(Command::new("cpack").current_dir(at("ours"))).succeeded();
    let name = concat!("wavemma-", env!("CARGO_PKG_VERSION"), "-noarch");
    let unpack = ["-E", "tar", "xf", &format!("ours/{name}.tar.gz")];
    finish(Command::new("cmake").args(unpack).current_dir(folder.path())).succeeded();
    let prefix = format!("CMAKE_PREFIX_PATH={}", at(name).display());
    consume("find_package(wavemma REQUIRED)", &[&prefix]);

    let settings =
        [&prefix, "GPU_TARGETS=gfx1201", "ROCWMMA_BUILD_ASSEMBLY=ON", "BUILD_OFFLOAD_COMPRESS=OFF"];
    configure(&repository().join("samples/cmake"), &at("sample"), &settings);
    build(&at("sample"));
    assert_eq!(
        finish(&mut Command::new(at("sample/describe"))).succeeded(),
        "rocWMMA 2.2.1 for gfx1201\n"
    );
    assert_eq!(magic(&at("sample/scaled_gemm/scaled_gemm.gfx1201.co")), b"\x7fELF");
    let assembly = fs::read_to_string(at("sample/scaled_gemm/scaled_gemm.gfx1201.s")).unwrap();
    assert_mentions(&assembly, &["v_wmma_f32_16x16x16_f16"]);
}

#[test]
#[ignore = "needs nvcc, in WAVEMMA_NVCC"]
fn outside_nvcc_builds_the_drop_in_and_follows_its_headers() {
    let folder = tempfile::tempdir().unwrap();
    let (source, out) = (folder.path().join("a project"), folder.path().join("its build"));
    let lists = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(consumer CXX)\n\
         add_subdirectory({:?} wavemma)\nwavemma_add_kernels(own SOURCES kernel.hip)\n",
        repository()
    );
    write(&source, "CMakeLists.txt", &lists);
    write(&source, "kernel.hip", "#include \"gemm.hpp\"\n");
    let gemm = include_str!("../../samples/cmake/scaled_gemm.hip");
    write(&source, "gemm.hpp", gemm);
    let log = configure(&source, &out, &["GPU_TARGETS=sm_90a", "ROCWMMA_BUILD_ASSEMBLY=ON"]);
    assert_mentions(&log, &["fp8 multiplies compile for: sm_90a"]);

    build(&out);
    assert_eq!(magic(&out.join("own/kernel.sm_90a.co")), b"\x7fELF");
    let assembly = || fs::read_to_string(out.join("own/kernel.sm_90a.ptx")).unwrap();
    assert_mentions(&assembly(), &[".entry scaled_gemm", "mma.sync.aligned.m16n8k16"]);
    assert!(!build(&out).contains("Compiling"));
    write(&source, "gemm.hpp", &gemm.replace("scaled_gemm", "renamed"));
    build(&out);
    assert_mentions(&assembly(), &[".entry renamed"]);
}

#[test]
fn rocwmmas_options_build_the_samples_and_the_tests() {
    let out = tempfile::tempdir().unwrap();
    configure(
        &repository(),
        out.path(),
        &["GPU_TARGETS=gfx950", "ROCWMMA_BUILD_SAMPLES=ON", "ROCWMMA_BUILD_TESTS=ON"],
    );
    assert_mentions(&build(out.path()), &["hgemm.gfx950.co", "attention.gfx950.co"]);
    let report = finish(Command::new("ctest").current_dir(out.path())).succeeded();
    assert_mentions(&report, &["surface.gfx950", "100% tests passed"]);
}

#[test]
fn fp8_is_probed_by_compiling_and_its_absence_is_only_reported() {
    let fnuz = "struct __hip_fp8_e4m3_fnuz { char bits; };\n";
    let both = format!("{fnuz}struct __hip_fp8_e4m3 {{ char bits; }};\n");
    let folder = tempfile::tempdir().unwrap();
    for (index, (header, text, found)) in [
        ("hip_fp16.h", "", "none"),
        ("hip_fp8.h", fnuz, "FNUZ"),
        ("hip_fp8.h", &both, "OCP and FNUZ"),
    ]
    .into_iter()
    .enumerate()
    {
        let rocm = folder.path().join(index.to_string());
        write(&rocm, &format!("include/hip/{header}"), text);
        let settings = [&format!("ROCM_PATH={}", rocm.display()), "GPU_TARGETS=gfx1100;gfx942"];
        let log = configure(&repository(), &rocm.join("build"), &settings);
        assert_mentions(&log, &[&format!("include): {found};"), "compile for: gfx942\n"]);
    }
    let log = configure(
        &repository(),
        &folder.path().join("broken"),
        &["WAVEMMA_CLANG=false", "GPU_TARGETS=gfx942"],
    );
    assert_mentions(&log, &["gfx942 has fp8, but no compiler", "none of the targets"]);
}
