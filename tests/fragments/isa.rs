//! The AMD rows against tables made from AMD's own tools, which are not part of this repository.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use wavemma::catalogue::{Instruction, Operand};

use crate::common::target;

const FAMILIES: [(&str, &str); 7] = [
    ("cdna1", "gfx908"),
    ("cdna2", "gfx90a"),
    ("cdna3", "gfx942"),
    ("cdna4", "gfx950"),
    ("rdna3", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"),
    ("rdna4", "gfx1200 gfx1201"),
    ("gfx1250", "gfx1250"),
];

fn open(name: &str) -> File {
    let folder = PathBuf::from(std::env::var_os("WAVEMMA_ISA_DIR").expect("set WAVEMMA_ISA_DIR"));
    File::open(folder.join(name))
        .unwrap_or_else(|error| panic!("{name} in {}: {error}", folder.display()))
}

fn table(file: impl Read) -> impl Iterator<Item = HashMap<String, String>> {
    csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_reader(file)
        .into_deserialize()
        .map(Result::unwrap)
}

fn instructions(processor: &str) -> impl Iterator<Item = (u32, Instruction)> {
    target(processor)
        .at_each_wave_size()
        .flat_map(|at| at.instructions().map(move |it| (at.wave_size(), it)))
}

/// The types that a name in the table stands for.
fn types(name: &str) -> BTreeSet<String> {
    let names = match name {
        "f8f6f4" => "e4m3 e5m2 e2m3 e3m2 e2m1",
        "iu8" => "i8 u8",
        "iu4" => "i4 u4",
        other => other,
    };
    names.split(' ').map(|name| name.parse::<wavemma::ElementType>().unwrap().to_string()).collect()
}

#[test]
#[ignore = "needs AMD's layout tables in WAVEMMA_ISA_DIR"]
fn the_catalogue_has_exactly_the_instructions_that_clang_can_emit() {
    let rows = Vec::from_iter(table(open("instructions.tsv")));
    for (family, processors) in FAMILIES {
        let mut expected = BTreeSet::new();
        for row in rows.iter().filter(|row| row["family"] == family) {
            let fixed = ["instruction", "wave", "m", "n", "k", "blocks", "builtin", "scale_block"]
                // Of two builtins, the first is a variant that keeps the other half of each register.
                .map(|key| row[key].rsplit(',').next().unwrap());
            let sums = [&row["c_type"], &row["d_type"]];
            for (a, b) in types(&row["a_type"])
                .iter()
                .flat_map(|a| types(&row["b_type"]).into_iter().map(move |b| (a, b)))
            {
                expected.insert(format!(
                    "{} {a} {b} {} {} {}",
                    fixed.join(" "),
                    sums[0],
                    sums[1],
                    row["confidence"] != "high"
                ));
            }
        }
        for processor in processors.split(' ') {
            let describe = |(wave, it): (u32, Instruction)| {
                let [a, b, c, d] = [Operand::A, Operand::B, Operand::C, Operand::D]
                    .map(|of| it.element_type(of).unwrap());
                let (shape, scale) = (
                    it.shape(),
                    it.scale_block().map_or("-".to_owned(), |block| block.to_string()),
                );
                let (name, builtin, blocks, tentative) =
                    (it.name(), it.builtin().unwrap(), it.blocks(), it.is_tentative());
                format!(
                    "{name} {wave} {} {} {} {blocks} {builtin} {scale} {a} {b} {c} {d} {tentative}",
                    shape.m, shape.n, shape.k
                )
            };
            let found: BTreeSet<String> = instructions(processor).map(describe).collect();
            assert_eq!(
                found.symmetric_difference(&expected).collect::<Vec<_>>(),
                [""; 0],
                "{processor}"
            );
        }
    }
}

#[test]
#[ignore = "needs AMD's layout tables in WAVEMMA_ISA_DIR"]
fn every_element_is_where_amds_tables_put_it() {
    for (family, processors) in FAMILIES {
        let mut layouts: BTreeMap<[String; 4], BTreeSet<[usize; 7]>> = BTreeMap::new();
        for row in table(flate2::read::GzDecoder::new(open(&format!("layout_{family}.tsv.gz")))) {
            let key = ["instruction", "wave", "matrix", "variant"].map(|key| row[key].clone());
            let place = ["block", "row", "col", "lane", "reg", "bit", "width"]
                .map(|key| row[key].parse().unwrap());
            layouts.entry(key).or_default().insert(place);
        }
        for (wave, instruction) in processors.split(' ').flat_map(instructions) {
            let operands: [(Operand, &[&str]); 7] = [
                (Operand::A, &["A"]),
                (Operand::B, &["B"]),
                (Operand::C, &["CD", "C"]),
                (Operand::D, &["CD", "D"]),
                (Operand::ScaleA, &["SA"]),
                (Operand::ScaleB, &["SB"]),
                (Operand::Indices, &["IDX"]),
            ];
            for (operand, matrices) in operands {
                let Some(bits) = instruction.element_bits(operand) else {
                    continue;
                };
                let variants =
                    ["-", &format!("{bits}bit"), "opsel0", "sel0", "set0"].map(str::to_owned);
                let keys = matrices.iter().flat_map(|matrix| {
                    variants.iter().map(|variant| {
                        [instruction.name(), wave.to_string(), matrix.to_string(), variant.clone()]
                    })
                });
                let expected = keys.filter_map(|key| layouts.get(&key)).next();
                let found: BTreeSet<[usize; 7]> = instruction
                    .placements(operand)
                    .iter()
                    .map(|at| [at.block, at.row, at.col, at.lane, at.reg, at.bit, bits])
                    .collect();
                assert!(
                    expected == Some(&found),
                    "{family}: {operand:?} of {instruction:?} at {wave} lanes"
                );
            }
        }
    }
}
