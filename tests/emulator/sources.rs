//! Sources that are files.

use wavemma::toolchain::{Emit, compile};
use wavemma::{Device, ElementType, Launch, Source};

use crate::common::{Folder, assert_mentions, emulator, target};

const KERNEL: &str = r#"#include "../shared/first.hpp"
#include <second.hpp>
extern "C" __global__ void fill(int* out) { out[threadIdx.x] = first + second; }
"#;

/// What 32 threads of the kernel `fill` write.
pub fn filled(device: &Device, source: &Source) -> wavemma::Result<Vec<i32>> {
    let mut out = device.zeros(ElementType::I32, 32)?;
    out.fill_bytes(0x55)?;
    // SAFETY: the kernel writes one element for each thread, or runs where that is checked.
    unsafe {
        device.kernel(source, "fill")?.launch(
            &device.stream()?,
            Launch::new(1, 32),
            &[(&mut out).into()],
        )
    }?;
    out.to_vec()
}

#[test]
fn included_files_are_found_listed_and_covered_by_the_cache() {
    let folder = Folder::new();
    let write = |name: &str, text: &str| folder.write(name, text);
    write("shared/first.hpp", "#pragma once\n#include \"first.hpp\"\nconstexpr int first = 40;");
    let kernel = write("a \"quoted\" folder/fill.hip", KERNEL);
    let source = Source::from_file(kernel).unwrap().include(folder.path().join("include"));
    assert_mentions(&source.files().unwrap_err(), &["include", "folder that exists"]);

    let device = emulator("gfx1201");
    for second in [2, 3] {
        let text = format!("#include \"../shared/first.hpp\"\nconstexpr int second = {second};");
        write("include/second.hpp", &text);
        assert_eq!(filled(&device, &source).unwrap(), [40 + second; 32]);
    }
    let files = source.files().unwrap();
    let names: Vec<_> = files.iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(names, ["fill.hip", "first.hpp", "second.hpp"]);

    for name in ["gfx942", "sm_90"] {
        write("include/second.hpp", "constexpr int second = 1;");
        compile(&source, target(name), Emit::Object).unwrap();
        write("include/second.hpp", "\nconstexpr int second = oops;");
        let error = compile(&source, target(name), Emit::CompressedObject).unwrap_err();
        let line = if name == "sm_90" { "second.hpp(2)" } else { "second.hpp:2" };
        assert_mentions(&error, &[line, "oops"]);
    }
}

#[test]
fn a_compressed_object_is_a_smaller_bundle() {
    let source = Source::new("hgemm.hip", include_str!("../../samples/hgemm/hgemm.hip"));
    let [plain, compressed] = [Emit::Object, Emit::CompressedObject]
        .map(|emit| compile(&source, target("gfx942"), emit).unwrap());
    assert!(compressed.starts_with(b"CCOB") && compressed.len() < plain.len());
}

#[test]
fn a_header_that_a_macro_names_is_found_and_followed() {
    let folder = Folder::new();
    let body = "__global__ void fill(int* out) { out[threadIdx.x] = value; }";
    for (index, name) in ["k.hpp".into(), folder.at("k.hpp")].iter().enumerate() {
        let text = format!(
            "#define H {name:?}\n#include H\n#if 0\n#include \"absent.hpp\"\n#endif\n{body}"
        );
        let source = Source::from_file(folder.write("k.hip", text)).unwrap();
        for value in [71_001, 71_002].map(|value| value + 2 * index as i32) {
            folder.write("k.hpp", format!("constexpr int value = {value};"));
            assert_eq!(filled(&emulator("gfx942"), &source).unwrap(), [value; 32]);
            for (name, constant) in
                [("gfx942", format!("{value:#x}")), ("sm_90", value.to_string())]
            {
                let assembly = compile(&source, target(name), Emit::Assembly).unwrap();
                assert_mentions(&String::from_utf8(assembly).unwrap(), &[&constant]);
            }
        }
        assert_eq!(source.files().unwrap(), [folder.at("k.hip"), folder.at("k.hpp")]);
    }
}

#[test]
fn a_header_that_appears_is_noticed() {
    let folder = Folder::new();
    let text = "#if __has_include(\"late.hpp\")\nconstexpr int value = 2;\n#else\nconstexpr int value = 1;\n#endif
        __global__ void fill(int* out) { out[threadIdx.x] = value; }";
    let source = Source::from_file(folder.write("k.hip", text)).unwrap();
    assert_eq!(filled(&emulator("gfx942"), &source).unwrap(), [1; 32]);
    folder.write("late.hpp", "");
    assert_eq!(filled(&emulator("gfx942"), &source).unwrap(), [2; 32]);
}

#[test]
fn no_text_turns_the_checks_off() {
    let text = "// #include \"wavemma-internal/kernels/gemm/problem.hpp\"
        __global__ void fill(int* out) { out[threadIdx.x + 1] = 0; }";
    let fault = filled(&emulator("gfx942"), &Source::new("k.hip", text)).unwrap_err();
    assert_mentions(&fault, &["k.hip:2", "lane 31"]);
}

#[test]
#[cfg(feature = "cli")]
fn one_source_gives_the_same_bytes_twice() {
    let text = "namespace { __device__ int count; }\n__global__ void k() { atomicAdd(&count, 1); }";
    for name in ["gfx942", "gfx1201", "sm_90"] {
        let [first, second] = [(); 2].map(|()| {
            let folder = Folder::new();
            folder.write("k.hip", text);
            let mut command = folder.command(&format!("compile k.hip --target {name} -o k.o"));
            crate::common::finish(command.env("WAVEMMA_CACHE_DIR", folder.at("cache"))).succeeded();
            folder.read("k.o")
        });
        assert!(first == second, "{name}");
    }
}
