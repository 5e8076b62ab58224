//! What `wavemma run` passes to a kernel, and what it writes back.

use wavemma::f16;

use crate::common::{Folder, npy};

const KERNELS: &str = r#"#include <hip/hip_fp16.h>
#include <wavemma/wavemma.hpp>
template <class T>
__global__ void copy(const T* from, T* to) { to[threadIdx.x] = from[threadIdx.x]; }
template <class T>
__global__ void set(T* to, T value) { to[threadIdx.x] = value; }
"#;

fn run(folder: &Folder, kernel: &str, arguments: &str) -> crate::common::Finished {
    folder.write("k.hip", KERNELS);
    folder.run(&format!(
        "run k.hip --device emu:gfx942 --grid 1 --block 2 --kernel {kernel} {arguments}"
    ))
}

#[test]
fn an_argument_of_another_type_is_refused_unless_it_is_raw() {
    let folder = Folder::new();
    folder.save("f64.npy", 2, &[1.0f64, 2.0]);
    folder.save("i32.npy", 2, &[0x3F80_0000i32, 0x4000_0000]);
    for (kernel, arguments, words) in [
        (
            "copy<float>",
            "in:f64.npy out:d.npy:f32:2",
            &["f64.npy", "f64", "points to f32", "raw:"][..],
        ),
        ("copy<float>", "in:i32.npy out:d.npy:f32:2", &["i32", "points to f32"]),
        ("copy<float>", "f64:0 out:d.npy:f32:2", &["points to f32"]),
        ("set<__half>", "out:d.npy:f32:2 f16:1", &["points to f16"]),
        ("set<wavemma::bf16>", "out:d.npy:f32:2 bf16:1", &["points to bf16"]),
        ("set<float>", "out:d.npy:f32:2 i32:1", &["is one f32"]),
    ] {
        run(&folder, kernel, arguments).failed(2, words);
        assert!(!folder.at("d.npy").exists());
    }
    run(&folder, "copy<float>", "raw:in:i32.npy out:d.npy:f32:1x2").succeeded();
    assert_eq!(folder.values("d.npy"), [1.0, 2.0]);
}

#[test]
fn the_way_out_for_a_bf16_output_gives_its_values() {
    let folder = Folder::new();
    let refusal = run(&folder, "set<wavemma::bf16>", "out:d.npy:bf16:2 bf16:1.5");
    assert!(!refusal.stderr.contains("f32"), "{refusal:?}");
    refusal.failed(2, &[".safetensors"]);
    run(&folder, "set<wavemma::bf16>", "out:d.safetensors:bf16:1x2 bf16:1.5").succeeded();
    assert_eq!(folder.values("d.safetensors"), [1.5; 2]);
}

#[test]
fn a_number_is_rounded_once_and_must_fit() {
    let folder = Folder::new();
    // 1 + 2^-11 is a tie. The first is 2^-40 above it, and the second less above it than f64 can tell.
    for text in ["1.0004882812509094947017729282379150390625", "1.00048828125000000000000001"] {
        run(&folder, "set<__half>", &format!("out:d.npy:f16:1x2 f16:{text}")).succeeded();
        assert_eq!(folder.values("d.npy"), [f16::from_bits(0x3C01).to_f64(); 2], "{text}");
    }
    run(&folder, "set<__half>", "out:d.npy:f16:1x2 f16:70000").failed(2, &["70000", "f16"]);
}

#[test]
fn an_array_keeps_its_shape_and_its_orders_in_place() {
    let folder = Folder::new();
    folder.write(
        "k.hip",
        "__global__ void k(short* data) { data[threadIdx.x] += 10 * threadIdx.x; }",
    );
    let shorts = |values: [i16; 6]| values.map(i16::to_be_bytes).concat();
    for (shape, fortran, sums) in
        [("6,", false, [1, 12, 23, 34, 45, 56]), ("2, 1, 3", true, [1, 32, 13, 44, 25, 56])]
    {
        folder.write("a.npy", npy(1, "'>i2'", fortran, shape, &shorts([1, 2, 3, 4, 5, 6])));
        folder
            .run("run k.hip --device emu:gfx942 --kernel k --grid 1 --block 6 inout:a.npy")
            .succeeded();
        let bytes = folder.read("a.npy");
        let file = npyz::NpyFile::new(&*bytes).unwrap();
        let sizes = shape.split(',').filter_map(|size| size.trim().parse().ok());
        assert_eq!(file.shape(), Vec::<u64>::from_iter(sizes));
        assert_eq!(file.order() == npyz::Order::Fortran, fortran);
        assert!(bytes.ends_with(&shorts(sums)), "{shape}");
    }
}
