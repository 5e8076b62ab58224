//! Blackwell's tensor memory, and the faults in its use.

use wavemma::{Element, Launch, Source, f16};

use crate::common::{assert_mentions, checked_emulator};

const TEXT: &str = include_str!("kernels/tensor_memory.hip");

#[test]
fn tensor_memory_holds_a_product_and_each_misuse_is_named_at_its_line() {
    let device = checked_emulator("sm_100a");
    // SAFETY: it has no globals.
    let kernel =
        unsafe { device.kernel(&Source::new("tensor_memory.hip", TEXT), "product") }.unwrap();
    let small = |index: usize| (index * index % 13 % 5) as f64 - 2.0;
    let [a, b] = [(128, 0), (16, 3)].map(|(lines, seed)| {
        device
            .upload(&Vec::from_iter((0..64 * lines).map(|at| f16::nearest(small(at + seed)))))
            .unwrap()
    });
    let run = |planted: i32| {
        let mut d = device.upload(&[f32::NAN; 128 * 16])?;
        let arguments = [(&a).into(), (&b).into(), (&mut d).into(), planted.into()];
        // SAFETY: the arguments match, and it stays within them.
        unsafe {
            kernel.launch(&device.stream()?, Launch::new(1, 128).shared_bytes(20 << 10), &arguments)
        }?;
        d.to_vec::<f32>()
    };
    let twice = |at: usize| {
        (0..64).map(|k| 2.0 * small(at / 16 * 64 + k) * small(at % 16 * 64 + k + 3)).sum::<f64>()
            as f32
    };
    assert_eq!(run(0).unwrap(), Vec::from_iter((0..128 * 16).map(twice)));

    for (planted, mark, words) in [
        (1, 1, "a wave may still be reading these columns"),
        (2, 1, "uninitialised tensor memory"),
        (3, 3, "a race in shared memory"),
        (4, 4, "may still write these columns"),
        (5, 4, "from row 32 or 48 on, not from row 0"),
        (6, 6, "without freeing this tensor memory"),
        (7, 1, "which its block has not allocated"),
    ] {
        let line = 1 + TEXT.lines().position(|it| it.ends_with(&format!("// {mark}"))).unwrap();
        assert_mentions(
            &run(planted).unwrap_err(),
            &[&format!("tensor_memory.hip:{line}:"), words],
        );
    }
}
