//! Counting a checked lane's steps: once for each turn of a loop, where the compiler's own coverage would
//! make a call in every block.

use std::collections::HashSet;

use super::instructions::place_of;

const STEP: &str = "void @__sanitizer_cov_trace_pc()";

/// The name that `text` starts with.
fn label(text: &str) -> &str {
    text.split([' ', ',', ':']).next().unwrap_or_default()
}

/// Optimised IR, with a call before each jump to an earlier block. Every loop has one such.
pub(in crate::toolchain) fn with_steps(code: &str) -> String {
    let mut counted = String::with_capacity(code.len());
    // A `switch` goes on over several lines.
    let (mut earlier, mut instruction, mut is_counted) = (HashSet::new(), 0, false);
    for line in code.lines() {
        if line.starts_with("define ") {
            earlier.clear();
        } else if !line.starts_with(' ') {
            earlier.insert(label(line));
        } else if !line.starts_with("    ") {
            (instruction, is_counted) = (counted.len(), false);
        }
        let mut targets = line.split("label %").skip(1).map(label);
        if !is_counted && line.starts_with(' ') && targets.any(|it| earlier.contains(it)) {
            counted.insert_str(instruction, &format!("  call {STEP}{}\n", place_of(line)));
            is_counted = true;
        }
        counted.extend([line, "\n"]);
    }
    counted + "declare " + STEP + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_jumps_back_are_steps() {
        let code = "define void @f(i32 %0) {\n  br label %2\n\n2:  ; preds = %1\n  br i1 true, label %2, label %20, !dbg !7\n\n\
            20:\n  switch i32 %0, label %3 [\n    i32 0, label %20\n    i32 1, label %2\n  ]\n\n3:\n  ret void\n}\n\
            define void @g() {\n  br label %2\n\n2:\n  ret void\n}\n";
        let counted = with_steps(code);
        let lines = Vec::from_iter(counted.lines());
        let steps = Vec::from_iter(lines.windows(2).filter(|it| it[0].starts_with("  call")));
        assert_eq!(
            steps,
            [
                [&*format!("  call {STEP}, !dbg !7"), "  br i1 true, label %2, label %20, !dbg !7"],
                [&*format!("  call {STEP}"), "  switch i32 %0, label %3 ["],
            ]
        );
    }
}
