//! What must hold under each version of clang. These run under the usual one, and again under the
//! oldest that works, ROCm 7's and the newest. Each passes over the targets that its compiler lacks.

#[path = "../../benches/assembly/mod.rs"]
mod listing;

use std::process::Command;

use wavemma::Layout::{ColMajor, RowMajor};
use wavemma::dispatch::{Instance, Registry};
use wavemma::emulator::Options;
use wavemma::sparse::Operand;
use wavemma::toolchain::{CompilerFor, Emit, check_for_gpu, compile, find_compiler};
use wavemma::{Device, ElementType, Plan, Problem, Shape, Source, Target, Vendor};

use crate::common::{finish, installed, target};
use crate::compilers::{HGEMM, assembly, assert_no_scratch, matrix_instructions};

const OTHER_CLANGS: [u32; 3] = [17, 20, 23];

fn is_known(target: &Target) -> bool {
    let is_repeat = std::env::var_os("IS_REPEAT").is_some() && target.vendor() == Vendor::Nvidia;
    !is_repeat && check_for_gpu(&Source::new("empty.hip", ""), *target, &[]).unwrap()
}

fn known(names: &str) -> impl Iterator<Item = Target> {
    names.split(' ').map(target).filter(is_known)
}

#[test]
#[ignore = "needs the clangs from scripts/install-tools"]
fn outside_other_clangs_give_the_same() {
    let mut unknown = Vec::from_iter(Target::all().filter(|it| it.vendor() == Vendor::Amd));
    unknown.retain(|it| !is_known(it));
    for major in OTHER_CLANGS {
        let clang = installed(&format!("clang-{major}/bin/clang-{major}")).unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        again
            .args(["versions::", "--skip", "conversions::", "--nocapture"])
            .env("WAVEMMA_CLANG", clang)
            .env("IS_REPEAT", "1");
        let report = finish(&mut again).succeeded();
        unknown.retain(|it| !report.contains(&format!("[{it}]")));
    }
    assert_eq!(unknown, []);
}

#[test]
fn the_table_the_headers_and_the_compiler_know_the_same_processors() {
    let mut count = 0;
    for target in Target::all().filter(is_known) {
        let text = format!(
            "#include <wavemma/types.hpp>\nstatic_assert(WAVEMMA_TARGET_KNOWN && WAVEMMA_TARGET_SHARED_BYTES == {});\n",
            target.shared_bytes()
        );
        compile(&Source::new("known.hip", text), target, Emit::Object)
            .unwrap_or_else(|error| panic!("{error}"));
        println!("[{target}]");
        count += 1;
    }
    assert!(count >= 25, "{count}");

    let mut clang = Command::new(find_compiler(CompilerFor::Gpu(Vendor::Amd)).unwrap().path);
    let listed =
        finish(clang.args(["--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus"]));
    let names = listed
        .stderr
        .split_whitespace()
        .filter(|it| it.starts_with("gfx9") || it.starts_with("gfx1"));
    assert!(names.map(target).count() >= 25);
}

#[test]
fn the_sample_compiles_to_each_targets_instruction_with_no_scratch() {
    let expected = [
        ("gfx908 gfx90a", "v_mfma_f32_16x16x16f16"),
        ("gfx942 gfx950 gfx9-4-generic gfx942:xnack+", "v_mfma_f32_16x16x16_f16"),
        (
            "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx11-generic gfx1100:wave64",
            "v_wmma_f32_16x16x16_f16",
        ),
        ("gfx1170 gfx1200 gfx1201 gfx12-generic gfx1201:wave64", "v_wmma_f32_16x16x16_f16"),
        ("gfx1250 gfx1251 gfx12-5-generic", "v_wmma_f32_16x16x32_f16"),
        ("sm_75", "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"),
        (
            "sm_80 sm_86 sm_87 sm_89 sm_90 sm_90a sm_88 sm_100 sm_100a sm_120f",
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
        ),
        ("gfx902 gfx906 gfx1011 gfx1030 gfx10-3-generic gfx9-generic", ""),
    ];
    for (names, instruction) in expected {
        for target in known(names) {
            let text = assembly(&Source::new("hgemm.hip", HGEMM), target);
            assert_eq!(
                matrix_instructions(&text),
                instruction.split_whitespace().collect(),
                "{target}"
            );
            assert_no_scratch(&text, target);
        }
    }
}

#[test]
fn a_multiply_stays_out_of_a_branch_that_only_some_lanes_take() {
    let text = "#include <wavemma/wavemma.hpp>
        using namespace wavemma;
        extern \"C\" __global__ void corner(const TYPE* in, const e8m0* scales, float* out) {
            fragment<matrix_a, 16, 16, K, TYPE, row_major> a;
            fragment<matrix_b, 16, 16, K, TYPE, col_major> b;
            fragment<accumulator, 16, 16, K, float> sum{};
            load_matrix_sync(a, in, K);
            load_matrix_sync(b, in, K);
        #if K == 128
            fragment<scale_a, 16, 16, K, e8m0, row_major> of_a;
            fragment<scale_b, 16, 16, K, e8m0, col_major> of_b;
            load_matrix_sync(of_a, scales, 4);
            load_matrix_sync(of_b, scales, 4);
            mma_sync(sum, a, of_a, b, of_b, sum);
        #else
            mma_sync(sum, a, b, sum);
        #endif
            if (lane_id() < 3) out[lane_id()] = sum[0];
        }";
    let plain = "gfx942 gfx1100 gfx1100:wave64 gfx1151 gfx11-generic gfx1170 gfx1201 gfx1201:wave64 gfx1250";
    for (names, element, depth) in [(plain, "f16", 32), ("gfx950 gfx1250", "e4m3", 128)] {
        let source = Source::new("corner.hip", text).define("TYPE", element).define("K", depth);
        for target in known(names) {
            let whole = assembly(&source, target);
            let kernel = whole.split_once("\ncorner:").unwrap().1;
            let branch = ["v_cmpx", "saveexec"].iter().filter_map(|word| kernel.find(word)).min();
            let (before, after) = kernel.split_at(branch.unwrap());
            let has_one = [before, after].map(|part| !matrix_instructions(part).is_empty());
            assert_eq!(has_one, [true, false], "{element} on {target}");
        }
    }
}

/// The assembly of the kernel that a card with so many compute `units` gets for a large product.
fn default_kernel(target: Target, units: usize, problem: impl Fn(Shape) -> Problem) -> String {
    let device = Device::emulator(target, Options::default().compute_units(units)).unwrap();
    let problem = problem(Shape::new(8192, 8192, 8192)).layouts([RowMajor, ColMajor, RowMajor]);
    let name = Plan::candidates(&device, problem).unwrap().remove(0);
    String::from_utf8(Instance::parse(&name, target).unwrap().compile(Emit::Assembly).unwrap())
        .unwrap()
}

#[test]
fn fp8_loops_are_short() {
    for (name, units, input, most_others) in
        [("gfx942", 304, ElementType::E4M3Fnuz, 2), ("gfx1100", 96, ElementType::E4M3, 7)]
    {
        let text = default_kernel(target(name), units, |shape| {
            Problem::new(shape, input).output(ElementType::F16)
        });
        let body = listing::k_loop(&text);
        let matrix = listing::matrix_count(&body);
        assert!(
            matrix >= 16 && body.len() - matrix <= most_others * matrix,
            "{name}: {matrix} of {}",
            body.len()
        );
    }
}

#[test]
fn gfx1250_is_kept_to_256_registers() {
    let text = "__global__ __launch_bounds__(32) void k(float* data) {
        float held[300];
        _Pragma(\"unroll\") for (int i = 0; i < 300; ++i) held[i] = data[32 * i + threadIdx.x];
        __syncthreads();
        _Pragma(\"unroll\") for (int i = 0; i < 300; ++i) data[32 * i + threadIdx.x] = held[299 - i];
    }";
    for target in known("gfx1250") {
        assert!(!assembly(&Source::new("many.hip", text), target).contains("s_set_vgpr_msb"));
        let device = Device::emulator(target, Options::default().compute_units(256)).unwrap();
        let square = |input| Problem::new(Shape::new(8192, 8192, 8192), input);
        for problem in [square(ElementType::Tf32), square(ElementType::F16).sparse(Operand::A)] {
            let (registry, name) =
                (Registry::new("built in"), &Plan::candidates(&device, problem).unwrap()[0]);
            registry.register_built_in(&device, &problem).unwrap();
            let kernel = registry.kernels().into_iter().find(|it| it.name() == *name).unwrap();
            let text = String::from_utf8(kernel.compile(Emit::Assembly).unwrap()).unwrap();
            assert!(!text.contains("s_set_vgpr_msb"), "{name}");
        }
    }
}
