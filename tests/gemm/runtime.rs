//! One interface over the back ends: grids, shared memory, barriers, buffers, streams and events.

use wavemma::{Device, Element, ElementType, Error, Launch, Source, numeric::E2M3};

use crate::common::{assert_mentions, emulator, gpu};

/// Each thread passes its number to its mirror image in the block, through both kinds of shared
/// memory, and the block's place in the grid decides where that is written.
const MIRROR: &str = r#"
#include <wavemma/tile.hpp>
extern "C" __global__ void mirror(unsigned* out, unsigned char scale, double offset) {
    __shared__ unsigned fixed[256];
    unsigned* dynamic = wavemma::dynamic_shared<unsigned[256]>();
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    fixed[thread] = block * threads + thread;
    __syncthreads();
    dynamic[(thread + 64) % threads] = fixed[threads - 1 - thread];
    __syncthreads();
    out[block * threads + thread] = scale * dynamic[(thread + 64) % threads] + unsigned(offset);
}"#;

fn check_grid(device: &Device) {
    let (stream, mut out) =
        (device.stream().unwrap(), device.zeros(ElementType::I32, 24 * 256).unwrap());
    stream.fill_bytes(&mut out, 0xFF).unwrap();
    let (start, launch) =
        (stream.event().unwrap(), Launch::new([2, 3, 4], [64, 2, 2]).shared_bytes(1024));
    // SAFETY: the source has no globals, and the kernel writes one element for each thread.
    unsafe {
        let kernel = device.kernel(&Source::new("mirror.hip", MIRROR), "mirror").unwrap();
        kernel.launch(&stream, launch, &[(&mut out).into(), 3u8.into(), 5.0.into()]).unwrap();
    }
    assert!(!stream.event().unwrap().since(&start).unwrap().is_zero());
    let expected: Vec<i32> = (0..24 * 256).map(|index| 3 * (index ^ 255) + 5).collect();
    assert_eq!(out.to_vec::<i32>().unwrap(), expected, "{device}");
}

#[test]
fn a_grid_with_shared_memory_and_barriers_runs_on_the_emulator() {
    ["gfx942", "gfx1100", "sm_80"].iter().for_each(|name| check_grid(&emulator(name)));
}

#[test]
#[ignore = "needs a GPU"]
fn a_grid_with_shared_memory_and_barriers_runs_on_the_gpu() {
    check_grid(&gpu());
}

#[test]
#[ignore = "needs a GPU"]
fn the_gpu_multiplies_fp8_as_its_row_says_and_refuses_what_it_cannot_hold() {
    let device = gpu();
    assert_eq!(device.measure_fp8().unwrap(), device.kernel_target().unwrap().fp8());
    assert!(matches!(device.zeros(ElementType::F64, 1 << 42), Err(Error::OutOfMemory { .. })));
}

#[test]
fn each_emulated_device_multiplies_fp8_as_its_row_says() {
    for device in ["gfx942", "gfx950", "gfx1201", "sm_90", "gfx1100"].map(emulator) {
        assert_eq!(
            device.measure_fp8().unwrap(),
            device.kernel_target().unwrap().fp8(),
            "{device}"
        );
    }
}

#[test]
fn a_launch_past_a_limit_or_with_the_wrong_arguments_names_it() {
    let device = emulator("sm_80");
    let (stream, out) = (device.stream().unwrap(), device.zeros(ElementType::I32, 1).unwrap());
    // SAFETY: the source has no globals.
    let kernel = unsafe { device.kernel(&Source::new("mirror.hip", MIRROR), "mirror") }.unwrap();
    let right = [(&out).into(), 3u8.into(), 5.0.into()];
    let refusals: [(Launch, &[wavemma::Argument<'_>], &str); 5] = [
        (Launch::new(1, 2048), &right, "1024"),
        (Launch::new([1, 70000], 32), &right, "65535"),
        (Launch::new(1, 32).shared_bytes(1 << 20), &right, "166912"),
        (Launch::new(1, 32), &right[..2], "3 parameters"),
        (Launch::new(1, 32), &[right[0], right[2], right[2]], "parameter 2"),
    ];
    for (launch, arguments, word) in refusals {
        // SAFETY: each of these is refused before the kernel starts.
        assert_mentions(
            &unsafe { kernel.launch(&stream, launch, arguments) }.unwrap_err(),
            &[word],
        );
    }
}

#[test]
fn a_users_text_cannot_become_flags_or_paths() {
    let compile = |source: Source| {
        wavemma::toolchain::compile(
            &source,
            "gfx942".parse().unwrap(),
            wavemma::toolchain::Emit::Assembly,
        )
    };
    assert_mentions(&compile(Source::new("../up.hip", "")).unwrap_err(), &["relative path"]);
    assert_mentions(
        &compile(Source::new("k.hip", "").define("A -o x", 1)).unwrap_err(),
        &["identifier"],
    );
    compile(
        Source::new("-o $(x).hip", "static_assert(sizeof(TEXT) == 8);")
            .define("TEXT", "\"a -b $c\""),
    )
    .unwrap();
    assert_mentions(
        &compile(Source::new("mine.hip", "\n\nint x = y;")).unwrap_err(),
        &["mine.hip:3"],
    );
}

#[test]
fn buffers_keep_packed_elements_and_check_their_type() {
    let (device, values) = (emulator("gfx950"), [7.5, -0.125, 1.0, 3.25, -6.0].map(E2M3::nearest));
    let buffer = device.upload(&values).unwrap();
    assert_eq!((buffer.size_bytes(), buffer.to_vec::<E2M3>().unwrap()), (4, values.to_vec()));
    assert_mentions(&buffer.to_vec::<u8>().unwrap_err(), &["holds e2m3, not u8"]);
    assert_mentions(&buffer.read_bytes(usize::MAX, &mut [0; 2]).unwrap_err(), &["4 bytes"]);
    assert!(matches!(device.zeros(ElementType::F64, usize::MAX), Err(Error::OutOfMemory { .. })));
}
