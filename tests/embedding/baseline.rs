//! Two GEMMs that were written for rocWMMA, against the figures that rocWMMA gives them. They, the
//! figures and the script that reads them are in the folder `WAVEMMA_BASELINE_DIR`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use wavemma::{Device, ElementType, Launch, Source, Target, f16};

use crate::bare_clang;
use crate::common::{emulator, finish, gpu};

fn file(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("WAVEMMA_BASELINE_DIR").expect("set WAVEMMA_BASELINE_DIR")).join(name)
}

#[test]
#[ignore = "needs WAVEMMA_BASELINE_DIR"]
fn outside_both_compile_everywhere_with_no_more_registers_or_instructions_than_rocwmma() {
    let table = fs::read_to_string(file("rocwmma-baseline.tsv")).unwrap();
    let listing = tempfile::NamedTempFile::new().unwrap();
    // Registers, accumulation registers, scratch, instructions, those in the loop, matrix ones there.
    let figures = |line: &str| {
        Vec::from_iter(line.split('\t').skip(2).take(6).map(|it| it.parse::<u32>().unwrap()))
    };
    let mut compared = 0;
    for target in Target::parse_list("all").unwrap() {
        for kernel in ["minimal_gemm", "tiled_gemm"] {
            let assembly =
                finish(bare_clang(target.name()).arg(file(&format!("{kernel}.hip")))).succeeded();
            fs::write(listing.path(), assembly).unwrap();
            let mut stats = Command::new("python3");
            let ours = figures(
                &finish(stats.arg(file("asm-stats.py")).arg("--no-header").arg(listing.path()))
                    .succeeded(),
            );
            assert!(ours[2] == 0 && ours[5] > 0, "{kernel} on {target}: {ours:?}");
            if let Some(row) =
                table.lines().find(|row| row.starts_with(&format!("{kernel}\t{target}\t")))
            {
                let theirs = figures(row);
                let is_lean = ours[0] + ours[1] <= theirs[0] + theirs[1]
                    && ours[4] <= theirs[4]
                    && ours[5] == theirs[5];
                assert!(is_lean, "{kernel} on {target}: {ours:?} against {theirs:?}");
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 12);
}

fn check_both(device: &Device) {
    let (m, n, k) = (128, 256, 96);
    let lanes = device.target().unwrap().wave_size();
    let small = |index: usize| f16::from_f32((index * index / 3 % 7) as f32 - 3.0);
    let (a, b) = (Vec::from_iter((0..m * k).map(small)), Vec::from_iter((5..5 + k * n).map(small)));
    let (a_buffer, b_buffer) = (device.upload(&a).unwrap(), device.upload(&b).unwrap());
    for (name, tile, block, [down, across]) in
        [("minimal_gemm", 16, [lanes, 1], [1, k]), ("tiled_gemm", 128, [2 * lanes, 2], [n, 1])]
    {
        let mut d = device.zeros(ElementType::F32, m * n).unwrap();
        d.fill_bytes(0xFF).unwrap();
        let source = Source::from_file(file(&format!("{name}.hip"))).unwrap();
        let [rows, cols, depth] = [m, n, k].map(|size| (size as u32).into());
        let arguments =
            [(&a_buffer).into(), (&b_buffer).into(), (&mut d).into(), rows, cols, depth];
        let launch = Launch::new([m, n].map(|size| size as u32 / tile), block);
        // SAFETY: the launch and the arguments are those that the kernels' comments ask for.
        unsafe {
            device.kernel(&source, name).unwrap().launch(
                &device.stream().unwrap(),
                launch,
                &arguments,
            )
        }
        .unwrap();
        let dot = |at: usize| {
            (0..k)
                .map(|i| a[at / n * k + i].to_f32() * b[i * down + at % n * across].to_f32())
                .sum()
        };
        assert!(
            d.to_vec::<f32>().unwrap() == (0..m * n).map(dot).collect::<Vec<f32>>(),
            "{name} on {device}"
        );
    }
}

#[test]
#[ignore = "needs WAVEMMA_BASELINE_DIR"]
fn outside_both_are_right_on_each_family() {
    for name in ["gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201", "gfx1250", "sm_90"] {
        check_both(&emulator(name));
    }
}

#[test]
#[ignore = "needs WAVEMMA_BASELINE_DIR and a GPU"]
fn on_a_gpu_both_are_right() {
    check_both(&gpu());
}
