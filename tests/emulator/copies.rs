//! Operand tiles and their readers: the manual's example, and the faults of direct copies.

use wavemma::{Device, ElementType, Launch, Source, f16};

use crate::common::{assert_mentions, emulator, gpu};
use crate::marked_line;

const TEXT: &str = include_str!("kernels/copies.hip");

#[test]
fn each_fault_of_a_direct_copy_is_found_at_its_line() {
    let unawaited = ["race", "asynchronous operation", "A wait for that is missing"];
    let faults: [(i32, &str, &[&str]); 7] = [
        (1, "1", &["misaligned copy", "byte 4 of"]),
        (2, "2", &["copies 16 bytes out of bounds", "argument 1"]),
        (3, "3", &unawaited),
        (4, "3", &["shared memory"]),
        (5, "3", &unawaited),
        (6, "3", &unawaited),
        (7, "2", &["ends with no wait for this copy"]),
    ];
    for name in ["sm_80", "gfx950"] {
        let device = emulator(name);
        let threads = 2 * device.kernel_target().unwrap().wave_size();
        let input = device.upload(&Vec::from_iter((0..16 * 64).map(|it| it as f32))).unwrap();
        // SAFETY: the source has no globals.
        let kernel = unsafe { device.kernel(&Source::new("copies.hip", TEXT), "copies") }.unwrap();
        let run = |planted: i32| {
            let mut out = device.zeros(ElementType::F32, threads as usize)?;
            let arguments = [(&input).into(), (&mut out).into(), planted.into()];
            // SAFETY: the arguments match, and each fault is one that the emulator stops.
            unsafe { kernel.launch(&device.stream()?, Launch::new(1, threads), &arguments) }?;
            out.to_vec::<f32>()
        };
        let expected = (0..threads).rev().map(|it| (it / 8 * 64 + it % 8 * 4) as f32);
        assert_eq!(run(0).unwrap(), Vec::from_iter(expected));
        for (planted, mark, words) in faults {
            let error = run(planted).expect_err(mark);
            assert_mentions(&error, &[&format!("copies.hip:{}:", marked_line(TEXT, mark))]);
            assert_mentions(&error, words);
        }
    }
}

fn check_example(device: &Device) {
    const K: usize = 72;
    let page = include_str!("../../docs/tiles.md");
    let example = page.split("```").find(|block| block.contains("double_buffered")).unwrap();
    let text = example.replacen("cpp", "", 1);
    let value = |index: usize, seed: usize| ((index * seed + index / 61) % 7) as f32 - 3.0;
    let upload = |seed| Vec::from_iter((0..64 * K).map(|index| f16::from_f32(value(index, seed))));
    let (a, b) = (device.upload(&upload(3)).unwrap(), device.upload(&upload(5)).unwrap());
    let mut d = device.upload(&[f32::NAN; 64 * 64]).unwrap();
    let launch = Launch::new(1, 4 * device.kernel_target().unwrap().wave_size());
    // SAFETY: the source has no globals, and the buffers have the sizes that it states.
    unsafe {
        let kernel = device.kernel(&Source::new("tiles.hip", text), "double_buffered").unwrap();
        let arguments = [(&a).into(), (&b).into(), (&mut d).into(), (K as i32).into()];
        kernel.launch(&device.stream().unwrap(), launch, &arguments).unwrap();
    }
    device.synchronize().unwrap();
    let product =
        |at: usize| (0..K).map(|k| value(at / 64 * K + k, 3) * value(at % 64 * K + k, 5)).sum();
    assert_eq!(d.to_vec::<f32>().unwrap(), Vec::<f32>::from_iter((0..64 * 64).map(product)));
}

#[test]
fn the_manuals_example_multiplies() {
    for name in ["gfx950", "gfx1100", "sm_75"] {
        check_example(&emulator(name));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn the_manuals_example_multiplies_on_a_gpu() {
    check_example(&gpu());
}
