//! Reading clang's assembly for AMD GPUs.

use std::collections::BTreeMap;

pub fn is_matrix(instruction: &str) -> bool {
    ["v_mfma", "v_wmma", "v_smfmac", "v_swmmac"].iter().any(|it| instruction.starts_with(it))
}

pub fn matrix_count(instructions: &[&str]) -> usize {
    instructions.iter().filter(|it| is_matrix(it)).count()
}

/// The instructions of the loop that has most matrix instructions.
pub fn k_loop(assembly: &str) -> Vec<&str> {
    // LLVM labels each block of a loop with the loop's header.
    let (mut loops, mut label, mut within) = (BTreeMap::<_, Vec<_>>::new(), "", None);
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
        if let Some((instruction, header)) = word.zip(within) {
            loops.entry(header).or_default().push(instruction);
        }
    }
    loops.into_values().max_by_key(|body| matrix_count(body)).unwrap_or_default()
}
