//! `generated/warp_group.hpp`: the `wgmma` wrappers.
//!
//! Inline PTX names each register of the sum, so every width has its own text. The types, which
//! only change the opcode, are a macro's arguments.

use crate::catalogue::{WARP_GROUP_ROWS, WarpGroupRow, ptx_type, warp_group_widths};
use crate::codegen::{emit, list};
use crate::numeric::ElementType;

pub(super) fn header() -> String {
    let mut text = "namespace wavemma::detail {\n\n".to_owned();
    for width in warp_group_widths() {
        let sums = width / 2;
        let registers = list((0..sums).map(|index| format!("%{index}")));
        let operands = list((0..sums).map(|index| format!("constraint(d[{index}])")));
        let [a, b, accumulate, transpose_a, transpose_b] =
            std::array::from_fn(|index| sums + index);
        emit!(text, "#define WAVEMMA_WARP_GROUP(A, B, Sum, constraint, opcode, modifiers) \\");
        emit!(
            text,
            "    template <> struct warp_group_instruction<kind::A, kind::B, {width}> {{ \\"
        );
        emit!(text, "        template <int TransposeA, int TransposeB> \\");
        emit!(
            text,
            "        WAVEMMA_DEVICE static void issue(Sum* d, unsigned long long a, unsigned long long b, int accumulate) {{ \\"
        );
        emit!(
            text,
            "            asm volatile(\"{{ .reg .pred p; setp.ne.b32 p, %{accumulate}, 0; wgmma.mma_async.sync.aligned.m64n{width}\" opcode \\"
        );
        emit!(text, "                \" {{{registers}}}, %{a}, %{b}, p\" modifiers \"; }}\" \\");
        emit!(text, "                : {operands} \\");
        emit!(
            text,
            "                : \"l\"(a), \"l\"(b), \"r\"(accumulate), \"n\"(TransposeA), \"n\"(TransposeB)); \\"
        );
        emit!(text, "        }} \\\n    }};");
        for row in WARP_GROUP_ROWS {
            forms(&mut text, row, &format!(", %{transpose_a}, %{transpose_b}"));
        }
        emit!(text, "#undef WAVEMMA_WARP_GROUP\n");
    }
    text + "}  // namespace wavemma::detail\n"
}

fn forms(text: &mut String, row: &WarpGroupRow, transposes: &str) {
    let sum = row.inputs[0].accumulator();
    let (constraint, signs) = if sum == ElementType::I32 { ("+r", "") } else { ("+f", ", 1, 1") };
    let modifiers = format!("{signs}{}", if row.transposes() { transposes } else { "" });
    for &a in row.inputs {
        for &b in row.inputs {
            let opcode = format!("k{}.{}", row.depth(), [sum, a, b].map(ptx_type).join("."));
            let sum = sum.cpp_name();
            emit!(
                text,
                "WAVEMMA_WARP_GROUP({a}, {b}, {sum}, \"{constraint}\", \"{opcode}\", \"{modifiers}\")"
            );
        }
    }
}
