//! The macros that a source sees, and those that it brings.

use wavemma::Source;
use wavemma::toolchain::{Emit, compile};

use crate::common::{emulator, repository, target};
use crate::sources::filled;

/// Both sides compile `source`, whose kernel must write `value`.
fn check(name: &str, source: &Source, value: i32) {
    compile(source, target(name), Emit::Object).unwrap_or_else(|error| panic!("{error}"));
    let written = filled(&emulator(name), source).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(written, [value; 32]);
}

#[test]
fn the_emulator_and_the_gpus_compiler_define_the_same() {
    const AMD: &str = "__HIPCC__ && __HIP__ && __HIP_DEVICE_COMPILE__ && defined(__HIP_PLATFORM_AMD__) \
        && __AMDGCN__ && !defined(__CUDA_ARCH__) && !defined(__HIP_PLATFORM_NVIDIA__)";
    const NVIDIA: &str = "defined(__CUDACC__) && defined(__HIP_PLATFORM_NVIDIA__) \
        && !defined(__HIP_PLATFORM_AMD__) && !defined(__AMDGCN__)";
    let wmma = "__has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)";
    for (name, vendor, own) in [
        (
            "gfx942:xnack+",
            AMD,
            format!("__GFX9__ && __gfx942__ && __amdgcn_feature_xnack__ && !{wmma}"),
        ),
        ("gfx1100", AMD, format!("__GFX11__ && __gfx1100__ && !__GFX12__ && {wmma}")),
        ("gfx12-generic", AMD, "__GFX12__ && __gfx12_generic__ && !__GFX11__".to_owned()),
        ("sm_90a", NVIDIA, "__CUDA_ARCH__ == 900 && defined(__CUDA_ARCH_FEAT_SM90_ALL)".to_owned()),
    ] {
        let text = format!(
            "#if {vendor} && {own}\n__global__ void fill(int* out) {{ out[threadIdx.x] = 1; }}\n\
            #else\n#error other macros\n#endif"
        );
        let source = Source::new("k.hip", text);
        check(name, &source, 1);
    }
}

#[test]
fn kernel_writers_macros_break_no_header() {
    const WORDS: &str = "BM BN BK TM TN TILE TILE_M TILE_K BLOCK BLOCK_SIZE WARP_SIZE WAVE_SIZE WAVES \
        STAGES ALPHA BETA LDA WMMA_M ROWS COLS SIZE MIN MAX DEBUG";
    let includes = "#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#include <hip/hip_bf16.h>\n\
        #include <hip/hip_fp8.h>\n#include <cstdint>\n#include <wavemma/tile.hpp>\n\
        #include <rocwmma/rocwmma.hpp>\n#include <rocwmma/rocwmma_transforms.hpp>\n";
    let capitals = || ('A'..='Z').map(String::from).chain(WORDS.split_whitespace().map(Into::into));
    for name in ["gfx942", "gfx1201", "sm_90a"] {
        // NVRTC cannot set a macro aside.
        let small =
            ["m", "n", "k", "rows", "Rows", "Type"].into_iter().filter(|_| name != "sm_90a");
        let names = Vec::from_iter(capitals().chain(small.map(String::from)));
        let kernel = format!(
            "__global__ void fill(int* out) {{ out[threadIdx.x] = {}; }}",
            names.join(" + ")
        );
        let in_text: String = names.iter().map(|name| format!("#define {name} 64\n")).collect();
        let given = Source::new("k.hip", [includes, &kernel].concat());
        let given = names.iter().fold(given, |source, name| source.define(name, 64));
        for source in [given, Source::new("k.hip", [&in_text, includes, &kernel].concat())] {
            check(name, &source, 64 * names.len() as i32);
        }
    }
}

#[test]
fn no_name_in_a_header_is_in_capitals() {
    let listed = repository().join("device/include/wavemma/generated/hide_names.hpp");
    let text = std::fs::read_to_string(listed).unwrap();
    let names = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("#undef ")));
    // rocWMMA's constants and the CUDA driver's keep their names.
    let is_theirs = |name: &str| ["AMDGCN_", "CU_", "CUDA_"].iter().any(|it| name.starts_with(it));
    let is_loud = |name: &&&str| **name == name.to_uppercase() && !is_theirs(name);
    assert!(names.len() > 1000);
    assert_eq!(names.iter().find(is_loud), None);
}
