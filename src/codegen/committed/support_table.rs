//! `docs/support.md`.

use std::collections::BTreeSet;

use super::native_inputs;
use crate::catalogue::{Instruction, Shape, WARP_GROUP_ROWS};
use crate::codegen::{emit, list};
use crate::fragment::{usable, usable_sparse};
use crate::numeric::ElementType;
use crate::target::Target;

const OPENING: &str = "# Targets and types

This page lists the GPUs that wavemma builds for, the types that their matrix cores take, and their instructions. A fragment of any
shape works wherever its types do. [Evidence](evidence.md) says how each target has been checked. To ask about one case:

```console
$ wavemma check --target gfx1201 --shape 16x16x16 --dtype bf16
gfx1201 multiplies 16x16x16 bf16 x bf16 into f32 with 1 x v_wmma_f32_16x16x16_bf16...
```

## Processors

| processors | wave sizes | fp8 | inputs that the matrix cores take |
|---|---|---|---|
";

const DEPTHS: &str = "
## Depths

The K of the 16x16 instructions (16x8 and 8x8 on NVIDIA) that fragments use. A fragment's K is padded to a multiple
of the smallest, so choose such a multiple for speed. `-` is refused unless the kernel passes `allow_portable`;
in a sparse row it means that A is expanded, and multiplied densely.

";

const INSTRUCTIONS: &str = "
## Instructions

`*` marks a layout that has had neither two agreeing sources nor a run on hardware. Fragments do not use the forms
with several blocks, a 32x16 shape, idle lanes, scales for 16 elements, or C and D of different types; those are in
the catalogue and the emulator for kernels that call the builtins. So are the sparse 32x32 and 4-bit forms.
";

const WARP_GROUPS: &str = "
### Warp groups on sm_90a

`wgmma` multiplies 64 rows by 16 to 256 columns, for [tiles](tiles.md).

| A and B | sum | K | K with a 2:4 A |
|---|---|---|---|
";

/// The processors of each family, families in the table's order.
fn families() -> Vec<Vec<Target>> {
    let mut families: Vec<Vec<Target>> = Vec::new();
    for target in Target::all() {
        match families.iter_mut().find(|family| family[0].family() == target.family()) {
            Some(family) => family.push(target),
            None => families.push(vec![target]),
        }
    }
    families
}

pub(super) fn page() -> String {
    let mut text = OPENING.to_owned();
    for family in families() {
        let first = family[0];
        let inputs = match first.has_matrix_cores() {
            true => list(native_inputs(first)),
            false => "none: every type takes the portable multiply".to_owned(),
        };
        let waves = list(first.at_each_wave_size().map(Target::wave_size));
        let fp8 = first.fp8().map_or("none".to_owned(), |encoding| encoding.to_string());
        emit!(text, "| {} | {waves} | {fp8} | {inputs} |", list(family));
    }

    let leaders: Vec<Target> =
        families().iter().map(|family| family[0]).filter(|it| it.has_matrix_cores()).collect();
    let cells = |cell: &dyn Fn(Target) -> String| {
        leaders.iter().map(|&it| cell(it)).collect::<Vec<_>>().join(" | ")
    };
    emit!(
        text,
        "{DEPTHS}| A and B | {} |\n|---|{}",
        cells(&|it| it.to_string()),
        "---|".repeat(leaders.len())
    );
    for (element, form) in ["", ", scaled", ", sparse"]
        .into_iter()
        .flat_map(|form| ElementType::all().map(move |it| (it, form)))
    {
        let depths = |target| {
            let own = |it: &Instruction| {
                it.a().element == element
                    && it.scales().is_some() == (form == ", scaled")
                    && it.is_sparse() == (form == ", sparse")
            };
            let depths: BTreeSet<usize> = usable(target, 16)
                .chain(usable_sparse(target))
                .filter(own)
                .map(|it| it.shape().k)
                .collect();
            if depths.is_empty() { "-".to_owned() } else { list(depths) }
        };
        if leaders.iter().any(|&target| depths(target) != "-") {
            emit!(text, "| {element}{form} | {} |", cells(&depths));
        }
    }

    text += INSTRUCTIONS;
    for target in leaders {
        emit!(text, "\n### {target}\n\n| instruction | shape | A and B | sum |\n|---|---|---|---|");
        // One line for each row, under the name that it has with its first type.
        for instruction in target
            .instructions()
            .filter(|it| [it.a().element, it.b().element] == [it.row.inputs[0]; 2])
        {
            let (Shape { m, n, k }, row) = (instruction.shape(), instruction.row);
            let mark = if row.tentative { " *" } else { "" };
            let blocks = if instruction.blocks() > 1 {
                format!(", {} blocks", instruction.blocks())
            } else {
                String::new()
            };
            emit!(
                text,
                "| `{}`{mark} | {m}x{n}x{k}{blocks} | {} | {} |",
                instruction.name(),
                list(row.inputs),
                row.d
            );
        }
    }
    text += WARP_GROUPS;
    for row in WARP_GROUP_ROWS {
        let sparse = row.sparse_indices().map_or("-".to_owned(), |_| (2 * row.depth()).to_string());
        let sum = row.inputs[0].accumulator();
        emit!(text, "| {} | {sum} | {} | {sparse} |", list(row.inputs), row.depth());
    }
    text
}
