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
        wrapper(&mut text, width, false);
        wrapper(&mut text, width, true);
        register_wrapper(&mut text, width);
        for row in WARP_GROUP_ROWS {
            forms(&mut text, row, width);
        }
        emit!(text, "#undef WAVEMMA_DENSE\n#undef WAVEMMA_SPARSE\n#undef WAVEMMA_FROM_REGISTERS\n");
    }
    text + "}  // namespace wavemma::detail\n"
}

/// The macro that defines `issue`, or `issue_sparse`.
fn wrapper(text: &mut String, width: usize, is_sparse: bool) {
    let sums = width / 2;
    let registers = list((0..sums).map(|index| format!("%{index}")));
    let operands = list((0..sums).map(|index| format!("constraint(d[{index}])")));
    let [a, b, accumulate, _, _, indices, selector] = std::array::from_fn(|index| sums + index);
    let pick = |dense, sparse| if is_sparse { sparse } else { dense };
    let metadata = format!(" %{indices}, %{selector},");
    emit!(
        text,
        "#define WAVEMMA_{}(Sum, constraint, opcode, modifiers) \\",
        pick("DENSE", "SPARSE")
    );
    emit!(text, "    template <int {}, int TransposeB> \\", pick("TransposeA", "Selector"));
    emit!(
        text,
        "    WAVEMMA_DEVICE static void issue{}(Sum* d, unsigned long long a, unsigned long long b, {}int accumulate) {{ \\",
        pick("", "_sparse"),
        pick("", "word indices, ")
    );
    emit!(
        text,
        "        asm volatile(\"{{ .reg .pred p; setp.ne.b32 p, %{accumulate}, 0; wgmma.mma_async{}.sync.aligned.m64n{width}\" opcode \\",
        pick("", ".sp")
    );
    emit!(
        text,
        "            \" {{{registers}}}, %{a}, %{b},{} p\" modifiers \"; }}\" \\",
        pick("", &metadata)
    );
    emit!(text, "            : {operands} \\");
    emit!(
        text,
        "            : \"l\"(a), \"l\"(b), \"r\"(accumulate), \"n\"({}), \"n\"(TransposeB){}); \\\n    }}",
        pick("TransposeA", "0"),
        pick("", ", \"r\"(indices), \"n\"(Selector)")
    );
}

/// The macro that defines `issue_from_registers`.
fn register_wrapper(text: &mut String, width: usize) {
    let sums = width / 2;
    let [registers, of_a] =
        [0..sums, sums + 3..sums + 7].map(|all| list(all.map(|index| format!("%{index}"))));
    let operands = list((0..sums).map(|index| format!("constraint(d[{index}])")));
    let [b, accumulate] = [sums, sums + 1];
    emit!(
        text,
        r#"#define WAVEMMA_FROM_REGISTERS(Sum, constraint, opcode, modifiers) \
    template <int TransposeB> \
    WAVEMMA_DEVICE static void issue_from_registers(Sum* d, const int* a, unsigned long long b, int accumulate) {{ \
        asm volatile("{{ .reg .pred p; setp.ne.b32 p, %{accumulate}, 0; wgmma.mma_async.sync.aligned.m64n{width}" opcode \
            " {{{registers}}}, {{{of_a}}}, %{b}, p" modifiers "; }}" \
            : {operands} \
            : "l"(b), "r"(accumulate), "n"(TransposeB), "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])); \
    }}"#
    );
}

fn forms(text: &mut String, row: &WarpGroupRow, width: usize) {
    let sum = row.inputs[0].accumulator();
    let (constraint, signs) = if sum == ElementType::I32 { ("+r", "") } else { ("+f", ", 1, 1") };
    // The operands that say which of A and B are transposed, counted from the last register of the sum.
    let modifiers = |flags: &[usize]| {
        let flags = flags.iter().filter(|_| row.transposes());
        signs.to_owned()
            + &String::from_iter(flags.map(|index| format!(", %{}", width / 2 + index)))
    };
    for &a in row.inputs {
        for &b in row.inputs {
            let types = [sum, a, b].map(ptx_type).join(".");
            let form = |name, depth: usize, flags: &[usize]| {
                let (sum, modifiers) = (sum.cpp_name(), modifiers(flags));
                format!(
                    "WAVEMMA_{name}({sum}, \"{constraint}\", \"k{depth}.{types}\", \"{modifiers}\") "
                )
            };
            let dense =
                form("DENSE", row.depth(), &[3, 4]) + &form("FROM_REGISTERS", row.depth(), &[2]);
            let sparse = row
                .sparse_indices()
                .map_or(String::new(), |_| form("SPARSE", 2 * row.depth(), &[3, 4]));
            emit!(
                text,
                "template <> struct warp_group_instruction<kind::{a}, kind::{b}, {width}> {{ {dense}{sparse}}};"
            );
        }
    }
}
