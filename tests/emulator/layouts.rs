//! `wavemma layout`.

use std::fs;

use crate::common::{Finished, assert_mentions, finish, repository, wavemma};

fn layout(arguments: &str) -> Finished {
    finish(&mut wavemma(format!("layout {arguments}").split(' ')))
}

const MFMA: &str = "--target gfx942 --instruction v_mfma_f32_16x16x16_f16";

/// AMD's manual: A[i][k] is in lane 16 (k / 4) + i, register k / 2 % 2, half k % 2.
#[test]
fn the_tsv_is_the_manuals_formula() {
    let entry = |at: usize| {
        let (i, k) = (at / 16, at % 16);
        format!("{i}\t{k}\t{}\t{}\t{}\n", 16 * (k / 4) + i, k / 2 % 2, k % 2 * 16)
    };
    let expected =
        "row\tcol\tlane\treg\tbit\n".to_owned() + &(0..256).map(entry).collect::<String>();
    assert_eq!(layout(&format!("{MFMA} --matrix a --format tsv")).succeeded(), expected);
}

#[test]
fn look_ups_go_both_ways() {
    let twice =
        layout("--target gfx1100 --instruction v_wmma_f32_16x16x16_f16 --matrix a --element 3,5");
    assert_mentions(&twice.succeeded(), &["lane 3, reg 2, bit 16", "lane 19, reg 2, bit 16"]);
    let lane =
        layout("--target gfx1201 --shape 16x32x16 --dtype f32 --matrix c --lane 17").succeeded();
    assert_eq!(lane.lines().count(), 1 + 16);
    assert_mentions(&lane, &["row 8, col 1: lane 17, reg 0", "row 15, col 17: lane 17, reg 15"]);
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let picture =
        fs::read_to_string(repository().join("docs/layouts/mfma-16x16x16-a.svg")).unwrap();
    assert!(layout(&format!("{MFMA} --matrix a --format svg")).succeeded() == picture);
}

#[test]
fn bad_input_names_what_would_work() {
    layout("--target gfx1201 --instruction v_mfma --matrix a")
        .failed(2, &["v_wmma_f32_16x16x16_f16"]);
    layout(&format!("{MFMA} --matrix d --lane 64")).failed(2, &["64 lanes"]);
    layout(&format!("{MFMA} --matrix d --element 16,0")).failed(2, &["16 rows"]);
    layout(&format!("{MFMA} --matrix scale-a")).failed(2, &["no scales"]);
}
