//! Reading clang's assembly for AMD GPUs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub fn is_matrix(instruction: &str) -> bool {
    ["v_mfma", "v_wmma", "v_smfmac", "v_swmmac"].iter().any(|it| instruction.starts_with(it))
}

pub fn matrix_count(instructions: &[&str]) -> usize {
    instructions.iter().filter(|it| is_matrix(it)).count()
}

/// The instructions of the loop that has most matrix instructions. Unlikely branches are left out: LLVM puts
/// those after the first jump back to the loop's header.
pub fn k_loop(assembly: &str) -> Vec<&str> {
    // LLVM labels each block of a loop with the loop's header.
    let (mut loops, mut label, mut within) = (BTreeMap::<_, Vec<_>>::new(), "", None);
    let mut closed = BTreeSet::new();
    for line in assembly.lines() {
        if line.starts_with(".LBB") || line.starts_with("; %bb.") {
            (label, within) =
                (line.trim_start_matches(".L").split(':').next().unwrap_or_default(), None);
        }
        if let Some((_, header)) = line.split_once("in Loop: Header=") {
            within = header.split(' ').next();
        } else if line.contains("Loop Header:") {
            within = Some(label);
        }
        let word = line.strip_prefix('\t').filter(|rest| rest.starts_with(char::is_alphabetic));
        if let Some((instruction, header)) = word.zip(within.filter(|it| !closed.contains(it))) {
            let body = loops.entry(header).or_default();
            body.push(instruction);
            if instruction.ends_with(&format!(".L{header}")) && matrix_count(body) > 0 {
                closed.insert(header);
            }
        }
    }
    // Of equals, the shortest: a loop over jobs holds the first and last steps of one.
    loops
        .into_values()
        .max_by_key(|body| (matrix_count(body), Reverse(body.len())))
        .unwrap_or_default()
}
