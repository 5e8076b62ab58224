//! AMD's raw builtins and inline assembly give what AMD's simulator gave.

use wavemma::{Device, ElementType, Launch, Source};

use crate::common::{emulator, gpu};

const TEXT: &str = include_str!("kernels/builtins.hip");
const RECORDED: &str = include_str!("kernels/builtins.txt");

/// The target, a digest of the lanes' results, and the source, for each case that the target has.
fn digests(device: &Device) -> Vec<String> {
    let target = device.kernel_target().unwrap();
    let random =
        |at: u32| bytemuck::pod_read_unaligned(&blake3::hash(&at.to_le_bytes()).as_bytes()[..4]);
    let input = device.upload::<i32>(&Vec::from_iter((0..256).map(random))).unwrap();
    let mut out = device.zeros(ElementType::I32, 64 * (TEXT.lines().count() + 1)).unwrap();
    // SAFETY: the source has no globals, and the kernel writes a row for each of its lines.
    unsafe {
        let kernel = device.kernel(&Source::new("builtins.hip", TEXT), "builtins").unwrap();
        let launch = Launch::of_waves(1, 1);
        kernel.launch(&device.stream().unwrap(), launch, &[(&input).into(), (&mut out).into()])
    }
    .unwrap();
    let (words, name) = (out.to_vec::<i32>().unwrap(), target.name());
    let cases = words.chunks(64).skip(1).zip(TEXT.lines()).filter(|it| it.0 != [0; 64]);
    let (formulas, cases): (Vec<_>, Vec<_>) = cases.partition(|it| it.1.contains("SAME("));
    assert_eq!(formulas.iter().find(|it| it.0.contains(&2)), None, "on {name}");
    let digest = |row| blake3::hash(bytemuck::cast_slice(row)).to_hex();
    cases
        .into_iter()
        .map(|(row, line)| format!("{name} {} {}", &digest(row)[..8], line.trim()))
        .collect()
}

fn compare(device: &Device) {
    let (found, target) = (digests(device), device.kernel_target().unwrap());
    let recorded = Vec::from_iter(RECORDED.lines().filter(|it| it.starts_with(target.name())));
    let others = Vec::from_iter(found.iter().filter(|it| !recorded.contains(&it.as_str())));
    assert!(others.is_empty(), "these differ:\n{}", itertools::join(others, "\n"));
    assert_eq!(found.len(), recorded.len());
}

#[test]
fn each_gives_what_is_recorded() {
    ["gfx942", "gfx950", "gfx1201"].map(emulator).iter().for_each(compare);
}

#[test]
#[ignore = "needs a gfx942, gfx950 or gfx1201"]
fn each_gives_what_is_recorded_on_amd_hardware() {
    compare(&gpu());
}
