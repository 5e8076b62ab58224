//! The headers under the real compilers: what they emit, and whom they get along with.

use std::collections::BTreeSet;
use std::process::Command;

use wavemma::fragment::{LaneMap, Role};
use wavemma::toolchain::{CompilerFor, Emit, compile, find_compiler};
use wavemma::{Geometry, Source, Target, Vendor};

use crate::common::{assert_mentions, finish, repository, target};
use crate::support::families;
use crate::{instructions, operations, products};

pub const HGEMM: &str = include_str!("../../samples/hgemm/hgemm.hip");

pub fn assembly(source: &Source, target: Target) -> String {
    String::from_utf8(
        compile(source, target, Emit::Assembly).unwrap_or_else(|error| panic!("{error}")),
    )
    .unwrap()
}

/// The instructions of the assembly that multiply matrices, without the encoding's suffix.
pub fn matrix_instructions(assembly: &str) -> BTreeSet<&str> {
    let first_words = assembly.lines().filter_map(|line| line.split_whitespace().next());
    let matrix = first_words.filter(|word| {
        ["v_mfma", "v_wmma", "v_smfmac", "v_swmmac", "mma.s"]
            .iter()
            .any(|start| word.starts_with(start))
    });
    matrix.map(|word| word.trim_end_matches("_e64")).collect()
}

#[track_caller]
pub fn assert_no_scratch(assembly: &str, target: Target) {
    let sizes: Vec<&str> =
        assembly.lines().filter_map(|line| line.strip_prefix("; ScratchSize: ")).collect();
    match target.vendor() {
        Vendor::Amd => assert!(
            !sizes.is_empty() && sizes.iter().all(|size| *size == "0"),
            "{target}: {sizes:?}"
        ),
        _ => assert!(!assembly.contains("__local_depot"), "{target} has a local frame"),
    }
}

#[test]
fn every_row_compiles_to_its_instruction() {
    for target in families().into_iter().filter(|target| target.has_matrix_cores()) {
        let source = instructions::source(target);
        let text = assembly(&source, target);
        for (index, instruction) in target.instructions().enumerate() {
            let (start, end) = match target.vendor() {
                Vendor::Amd => (format!("\ncase{index}:"), "s_endpgm"),
                _ => (format!(".entry case{index}("), "ret;"),
            };
            let kernel = text.split_once(&start).unwrap().1.split_once(end).unwrap().0;
            assert_eq!(
                matrix_instructions(kernel),
                BTreeSet::from([instruction.name().as_str()]),
                "{target}: {instruction:?}"
            );
        }
    }
}

#[test]
fn products_and_operations_compile_with_no_scratch() {
    for target in ["gfx942", "gfx950", "gfx1100", "gfx1201:wave64", "gfx1250", "sm_90a"].map(target)
    {
        // Scattered loads give each element a register, so more than this need not fit in 256.
        let fits = |geometry: &Geometry| {
            let slots = |role, element| LaneMap::new(target, role, geometry.shape, element);
            let factors = [slots(Role::MatrixA, geometry.a), slots(Role::MatrixB, geometry.b)];
            factors.into_iter().map(|map| map.unwrap().slots()).sum::<usize>() <= 192
        };
        // The deep and the packed, and a third of the others.
        let chosen = |(index, case): &(usize, products::Case)| {
            let it = case.geometry;
            (index % 3 == 0 || it.shape.k >= 128 || it.a.bits() < 8)
                && it.check(target).is_ok()
                && fits(&it)
        };
        let cases = products::cases(target).into_iter().enumerate().filter(chosen);
        let products = products::source(&Vec::from_iter(cases.map(|(_, case)| case)));
        let deep = Source::new("hgemm.hip", HGEMM.replace("16, 16, 16", "16, 16, 128"));
        for source in [&products, &deep, &operations::sampler()] {
            assert_no_scratch(&assembly(source, target), target);
        }
        // clang also moves arrays to shared memory, of which these kernels declare none.
        let text = assembly(&products, target);
        let mut shared = text.lines().filter_map(|line| line.strip_prefix("; LDSByteSize: "));
        assert!(shared.all(|size| size.starts_with("0 ")), "{target} has an array in LDS");
    }
}

#[test]
fn a_vouched_load_is_16_bytes_wide() {
    let source = Source::new("hgemm.hip", HGEMM.replace("16, 16, 16", "16, 16, 32"));
    for (name, load) in [
        ("gfx942", "global_load_dwordx4"),
        ("gfx1201", "global_load_b128"),
        ("sm_80", "ld.global.v4.u32"),
    ] {
        let text = assembly(&source, target(name));
        let loads: BTreeSet<&str> = text
            .split_whitespace()
            .filter(|word| word.starts_with("global_load") || word.starts_with("ld.global"))
            .collect();
        assert_eq!(loads, BTreeSet::from([load]), "{name}");
    }
}

/// Gives `text` to clang as a user's own build would: no prelude, and warnings as errors.
fn clang(text: &str, flags: &str) -> crate::common::Finished {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("user.hip");
    std::fs::write(&file, text).unwrap();
    let mut command = Command::new(find_compiler(CompilerFor::Gpu(Vendor::Amd)).unwrap().path);
    command
        .args("-xhip -std=c++17 -nogpuinc -nogpulib -Wall -Wextra -Wshadow -Werror".split(' '))
        .args(flags.split(' '));
    finish(
        command
            .arg("-I")
            .arg(repository().join("device/include"))
            .arg("-I")
            .arg(repository().join("tests/fragments/kernels"))
            .arg(file),
    )
}

const EVERYTHING: &str = "#include <wavemma/tile.hpp>
#include \"operations.hip\"
OPERATE(0, 21, 35, default_order)
COOPERATE(1, 21, 35, f16, coop_row_major_2d<two_waves, 2>)
#include \"product.hip\"
CASE(2, 17, 16, 96, e2m1, e4m3, float, default_order, true)
CASE(3, 16, 16, 16, bf16, bf16, bf16, default_order, false)
#include \"sparse.hip\"
SPARSE(4, 17, 16, 72, f16, f16, f16, default_order)
";

#[test]
fn the_headers_raise_no_warning() {
    let prelude = repository().join("device/prelude/hip.hpp");
    for name in ["gfx906", "gfx90a", "gfx950", "gfx1100", "gfx1250"] {
        let flags = format!(
            "--offload-device-only --offload-arch={name} -fsyntax-only -DWAVEMMA_WAVE_SIZE={}",
            target(name).wave_size()
        );
        clang(
            &format!("#define WAVEMMA_PRELUDE_LIBRARY\n#include {prelude:?}\n{EVERYTHING}"),
            &flags,
        )
        .succeeded();
    }
    let mut gcc = Command::new("g++");
    gcc.args("-xc++ -std=c++17 -Wall -Wextra -Werror -fsyntax-only".split(' ')).arg("-include");
    finish(gcc.arg(repository().join("device/include/wavemma/tile.hpp")).arg("/dev/null"))
        .succeeded();
}

/// Stand-ins for HIP's types, as they are with its half operators and conversions turned off.
const VENDOR_TYPES: &str = "struct __half { protected: unsigned short bits; };
using half = __half;
struct __hip_bfloat16 { unsigned short bits; };
struct __hip_fp8_e4m3_fnuz { unsigned char bits; };
";

const WITH_VENDOR_TYPES: &str = "using namespace wavemma;
template <class T>
__attribute__((device)) void square(T* data) {
    fragment<matrix_a, 16, 16, 32, T, row_major> a;
    fragment<matrix_b, 16, 16, 32, T, col_major> b;
    fragment<accumulator, 16, 16, 32, float, row_major> sum{};
    fill_fragment(a, 0.5);
    load_matrix_sync(b, data, 32);
    mma_sync(sum, a, b, sum);
    store_matrix_sync(data, convert<T>(sum), 16);
}
__attribute__((device, used)) void all(half* a, __hip_bfloat16* b, __hip_fp8_e4m3_fnuz* c, _Float16* d, __bf16* e) {
    square(a), square(b), square(c), square(d), square(e);
}
";

#[test]
fn vendors_types_work_whether_declared_before_or_after_and_in_both_passes() {
    let ours = "#include <wavemma/wavemma.hpp>\n";
    for text in [[VENDOR_TYPES, ours, WITH_VENDOR_TYPES], [ours, VENDOR_TYPES, WITH_VENDOR_TYPES]]
        .map(|parts| parts.concat())
    {
        let flags =
            "--offload-arch=gfx942 -D__HIP_NO_HALF_OPERATORS__=1 -D__HIP_NO_HALF_CONVERSIONS__=1";
        let device =
            clang(&text, &format!("{flags} --offload-device-only -O2 -S -o -")).succeeded();
        assert_eq!(
            matrix_instructions(&device),
            BTreeSet::from([
                "v_mfma_f32_16x16x16_bf16",
                "v_mfma_f32_16x16x16_f16",
                "v_mfma_f32_16x16x32_fp8_fp8"
            ])
        );
        clang(&text, &format!("{flags} --offload-host-only -fsyntax-only")).succeeded();
    }
}

#[test]
fn the_headers_touch_no_macro_but_their_own() {
    let macros = |text: &str| -> BTreeSet<String> {
        let listing = clang(
            text,
            "--offload-device-only --offload-arch=gfx950 -D__HIP_NO_HALF_OPERATORS__=1 -E -dM -o -",
        )
        .succeeded();
        listing
            .lines()
            .filter(|line| !line.starts_with("#define WAVEMMA_"))
            .map(str::to_owned)
            .collect()
    };
    assert_eq!(macros("#include <wavemma/tile.hpp>\n"), macros(""));
}

#[test]
fn the_wave_size_is_the_compilers() {
    for (flags, size) in [
        ("gfx1100", 32),
        ("gfx1100 -mwavefrontsize64", 64),
        ("gfx1030 -mwavefrontsize64", 64),
        ("gfx942", 64),
        ("gfx1250", 32),
    ] {
        let text = format!(
            "#include <wavemma/wavemma.hpp>\nstatic_assert(wavemma::target::wave_size == {size});\n"
        );
        clang(&text, &format!("--offload-device-only -fsyntax-only --offload-arch={flags}"))
            .succeeded();
    }
}

#[test]
fn an_unknown_processor_takes_the_headers_and_refuses_only_a_multiply() {
    let (text, flags) = (
        "#include <wavemma/wavemma.hpp>\n",
        "--offload-device-only --offload-arch=gfx803 -fsyntax-only",
    );
    clang(text, flags).succeeded();
    clang(text, &flags.replace("gfx803", "amdgcnspirv")).succeeded();
    let refusal = clang(&[text, VENDOR_TYPES, WITH_VENDOR_TYPES].concat(), flags);
    assert_mentions(
        &refusal.stderr,
        &["gfx803 has no matrix instruction", "no row in its table", "allow_portable"],
    );
}
