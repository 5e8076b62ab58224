//! Profiles and the compilers' figures, against counts made by hand.

use wavemma::emulator::{LineCost, Profile};
use wavemma::toolchain::stats;
use wavemma::{ElementType, Launch, Source};

use crate::common::{emulator, target};
use crate::marked_line;

const TEXT: &str = include_str!("kernels/costs.hip");

fn profile(device: &str, kernel: usize, threads: u32, pitch: i32) -> Profile {
    let device = emulator(device);
    let mut out = device.zeros(ElementType::F32, 1024).unwrap();
    // SAFETY: the source has no globals, and each kernel writes at most 1,024 floats.
    unsafe {
        let kernels =
            device.kernels(&Source::new("costs.hip", TEXT), &["transpose", "operand"]).unwrap();
        kernels[kernel].profile(Launch::new(1, threads), &[(&mut out).into(), pitch.into()])
    }
    .unwrap()
}

fn line(profile: &Profile, mark: &str) -> LineCost {
    profile.lines.iter().find(|cost| cost.line == marked_line(TEXT, mark)).unwrap().clone()
}

#[test]
fn padding_a_transpose_removes_its_conflicts() {
    for (pitch, conflicts, ways) in [(32, 32 * 31, 32), (33, 0, 1)] {
        let profile = profile("sm_80", 0, 32, pitch);
        let (rows, columns) = (line(&profile, "rows"), line(&profile, "columns"));
        assert_eq!(
            (rows.shared_written_bytes, rows.bank_conflicts, rows.worst_ways),
            (4096, conflicts, ways)
        );
        assert_eq!(
            (columns.shared_read_bytes, columns.global_written_bytes, columns.bank_conflicts),
            (4096, 4096, 0)
        );
        assert!(rows.is_estimate);
    }
}

/// Each of the wave's eight groups of eight lanes stores 16 bytes to eight rows.
#[test]
fn a_fragments_accesses_have_their_own_width_on_cdna() {
    for (pitch, conflicts) in [(64, 8 * 7), (72, 0)] {
        let store = line(&profile("gfx942", 1, 64, pitch), "store");
        assert_eq!(
            (store.shared_written_bytes, store.bank_conflicts, store.is_estimate),
            (1024, conflicts, false)
        );
    }
}

#[test]
fn stats_are_the_real_compilers() {
    let text = "extern \"C\" __global__ void spill(int* out, int at) {
        volatile int local[100];
        __shared__ int staged[300];
        for (int i = 0; i < 100; ++i) local[i] = staged[(i + at) % 300] = out[i];
        __syncthreads();
        out[0] = local[at] + staged[at];
    }";
    let source =
        Source::new("both.hip", format!("{}{text}", include_str!("../../samples/hgemm/hgemm.hip")));
    for (name, matrix) in [
        ("gfx942", "v_mfma_f32_16x16x16_f16"),
        ("sm_80", "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"),
    ] {
        let [hgemm, spill] = &stats(&source, target(name)).unwrap()[..] else {
            panic!("two kernels")
        };
        assert_eq!((&*hgemm.kernel, hgemm.scratch_bytes, hgemm.shared_bytes), ("hgemm", 0, 0));
        assert!(
            hgemm.instructions.contains_key(matrix) && !spill.instructions.contains_key(matrix)
        );
        assert!(
            (8..128).contains(&hgemm.registers) && (4..=16).contains(&hgemm.occupancy),
            "{hgemm}"
        );
        assert!(spill.shared_bytes == 1200 && (400..440).contains(&spill.scratch_bytes), "{spill}");
    }
}
