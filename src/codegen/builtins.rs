//! AMD's matrix builtins as host functions that call into the emulator.

use std::collections::BTreeMap;

use super::{emit, list};
use crate::catalogue::{Argument, Call, Instruction, Modifier, Registers, Syntax};
use crate::numeric::ElementType;
use crate::target::Target;

/// The C type whose vectors carry `element` into a builtin.
pub(super) fn carrier(call: &Call, element: ElementType) -> &'static str {
    match element {
        ElementType::F64 => "double",
        ElementType::F32 | ElementType::Tf32 => "float",
        ElementType::F16 => call.f16,
        ElementType::Bf16 => call.bf16,
        ElementType::I32 => "int",
        _ => call.narrow,
    }
}

/// Declares each of `target`'s matrix builtins. A builtin of another target stays undeclared.
pub(crate) fn emulator_builtins(target: Target) -> String {
    // One builtin may reach several rows' worth of instructions: keep the first of each row.
    let mut builtins: BTreeMap<String, Vec<(usize, Instruction)>> = BTreeMap::new();
    for (index, instruction) in target.instructions().enumerate() {
        let Some(name) = instruction.builtin() else { continue };
        let rows = builtins.entry(name).or_default();
        if rows.iter().all(|(_, first)| first.scale_block() != instruction.scale_block()) {
            rows.push((index, instruction));
        }
    }
    let mut text = "WAVEMMA_BEGIN_DEVICE\n".to_owned();
    for (name, rows) in builtins {
        let own_name = name.trim_start_matches('_');
        emit!(text, "#define {name}(...) wavemma_emulator::{own_name}(__VA_ARGS__)");
        emit!(text, "namespace wavemma_emulator {{ {} }}", definition(own_name, &rows));
    }
    text + "WAVEMMA_END_DEVICE\n"
}

fn definition(name: &str, rows: &[(usize, Instruction)]) -> String {
    let (first, instruction) = rows[0];
    let Syntax::Builtin { call, .. } = instruction.row.syntax else { return String::new() };
    let (mut refused, mut modifiers) = (vec!["0".to_owned()], vec!["0".to_owned()]);
    // A scalar converts, as it does for the real builtin. Any vector of the right size will do, and
    // braces make the usual one.
    let mut templates = Vec::new();
    let mut operand = |name: &str, registers: Registers| {
        let (scalar, bytes) = (carrier(call, registers.element), 4 * registers.words());
        let scalar_bytes = match scalar {
            "double" | "long" => 8,
            "float" | "int" => 4,
            _ => 2,
        };
        if bytes == scalar_bytes {
            return format!("{scalar} {name}");
        }
        let count = bytes / scalar_bytes;
        templates.push(format!("class type_{name} = typename vector_of<{scalar}, {count}>::type"));
        format!("const type_{name}& {name}")
    };
    let parameters =
        list(call.arguments.iter().enumerate().map(|(position, argument)| match argument {
            Argument::A => operand("a", instruction.a()),
            Argument::B => operand("b", instruction.b()),
            Argument::C => operand("c", instruction.c()),
            Argument::FormatOfA => "int format_a".to_owned(),
            Argument::FormatOfB => "int format_b".to_owned(),
            Argument::ScalesOfA => "long scales_a".to_owned(),
            Argument::ScalesOfB => "long scales_b".to_owned(),
            Argument::Indices if instruction.has_long_indices() => "long indices".to_owned(),
            Argument::Indices => "int indices".to_owned(),
            Argument::Optional(Modifier { shift, mask }) => {
                modifiers.push(format!("(modifier{position} & {mask}u) << {shift}"));
                format!("int modifier{position}")
            }
            Argument::Zero => {
                refused.push(format!("modifier{position}"));
                format!("int modifier{position}")
            }
        }));

    let mut index = match rows.get(1) {
        // The real compiler chooses by whether both scales are the constant zero.
        Some((scaled, _)) => {
            format!("(all_lanes(scales_a == 0 && scales_b == 0) ? {first} : {scaled})")
        }
        None => first.to_string(),
    };
    if call.arguments.contains(&Argument::FormatOfA) {
        let formats = instruction.row.inputs.len();
        index += &format!(" + format_a * {formats} + format_b");
        refused
            .push(format!("(unsigned(format_a) >= {formats} || unsigned(format_b) >= {formats})"));
    }
    let scales = if call.arguments.contains(&Argument::ScalesOfA) {
        "&scales_a, &scales_b"
    } else if instruction.is_sparse() {
        "&indices, nullptr"
    } else {
        "nullptr, nullptr"
    };
    let (c, d) = (instruction.c(), instruction.d());
    let result = if c.element == d.element {
        "auto d = c;".to_owned()
    } else {
        format!(
            "typedef {} D __attribute__((vector_size({}))); D d;",
            carrier(call, d.element),
            4 * d.words()
        )
    };
    let (bytes_a, bytes_b, bytes_c) =
        (4 * instruction.a().words(), 4 * instruction.b().words(), 4 * c.words());
    format!(
        "template <{templates}> auto {name}({parameters}) {{ \
         static_assert(sizeof(a) == {bytes_a} && sizeof(b) == {bytes_b} && sizeof(c) == {bytes_c}, \
         \"__{name} takes A, B and C of {bytes_a}, {bytes_b} and {bytes_c} bytes\"); \
         if ({}) fail(\"__{name} is not emulated with this choice of formats or of scales\"); \
         {result} multiply({index}, &d, &a, &b, &c, {scales}, {}); return d; }}",
        refused.join(" | "),
        modifiers.join(" | "),
        templates = list(templates.into_iter().chain(["int = 0".to_owned()])),
    )
}
