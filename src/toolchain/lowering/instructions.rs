//! Lowering one instruction.

use super::assembly::{Statements, is_intrinsic};
use super::flattened;
use super::text::{
    bytes_of, in_parentheses, number_after, split_outside, symbols, type_of, without,
};

const LDS_POINTER: &str = "ptr addrspace(3)";

/// An instruction's parts: `%x = ` if it has a result, the rest, and `, !dbg !N` if it has a line.
fn parts(line: &str) -> (&str, &str, String) {
    let line = line.trim_start();
    let end = line.find(" = ").filter(|_| line.starts_with('%')).map_or(0, |it| it + 3);
    (&line[..end], &line[end..], place_of(line))
}

pub(super) fn place_of(line: &str) -> String {
    number_after(line, ", !dbg !").map(|it| format!(", !dbg !{it}")).unwrap_or_default()
}

/// The type of a call's result, given the text before what it calls.
fn result_type(before: &str) -> &str {
    split_outside(before, b" ").last().copied().unwrap_or("void")
}

/// A debugger knows no address spaces on the host.
pub(super) fn without_address_classes(line: &str) -> String {
    match line
        .split_once("DIExpression(DW_OP_constu, ")
        .and_then(|(before, rest)| Some((before, rest.split_once("DW_OP_xderef")?.1)))
    {
        Some((before, after)) => format!("{before}DIExpression({}", after.trim_start_matches(", ")),
        None => line.to_owned(),
    }
}

/// In memory and as a number, a pointer to LDS is the low 32 bits of the host's.
fn of_lds_pointer(line: &str) -> Option<String> {
    let (result, rest, place) = parts(line);
    let operands = split_outside(rest, b",");
    let call = if operands[0].strip_prefix("load ") == Some(LDS_POINTER) {
        format!("{result}call ptr @wavemma_load_shared_pointer({})", operands[1])
    } else if let Some(value) =
        operands[0].strip_prefix("store ").filter(|it| it.starts_with(LDS_POINTER))
    {
        format!("call void @wavemma_store_shared_pointer({value}, {})", operands[1])
    } else {
        let number = operands[0].strip_prefix("inttoptr ")?.strip_suffix(" to ptr addrspace(3)")?;
        format!("{result}call ptr @wavemma_shared_pointer({number})")
    };
    Some(format!("  {}{place}", flattened(&call)))
}

/// An access that the sanitizer cannot tell from a plain one gets a call of its own before it.
fn of_access(line: &str) -> Option<String> {
    let (_, rest, place) = parts(line);
    let (opcode, _) = rest.split_once(' ')?;
    let pointer_place = match opcode {
        "load" | "store" => 1,
        "atomicrmw" | "cmpxchg" => 0,
        _ => return None,
    };
    let operands = split_outside(rest, b",");
    let words = split_outside(operands[0], b" ");
    let is_atomic = pointer_place == 0 || words[1] == "atomic";
    if !is_atomic && words[1] != "volatile" {
        // A misaligned access is reported, and must then go through.
        let (before, after) = line.split_once(", align ")?;
        return Some(format!(
            "{before}, align 1{}",
            after.trim_start_matches(|it: char| it.is_ascii_digit())
        ));
    }
    let pointer = operands.get(pointer_place)?.split_once("ptr ")?.1;
    let pointer =
        if pointer_place == 1 && is_atomic { pointer.rsplit_once(' ')?.0 } else { pointer };
    let (hook, bytes) = if is_atomic {
        ("atomic", number_after(rest, ", align ")?)
    } else {
        ("volatile", bytes_of(words[2])?)
    };
    let writes = opcode != "load";
    Some(format!(
        "  call void @wavemma_before_{hook}(ptr {pointer}, i32 {bytes}, i1 zeroext {writes}){place}\n{line}, !nosanitize !{{}}"
    ))
}

/// An error names what is not emulated.
pub(super) fn lowered(line: &str, statements: &mut Statements) -> Result<String, String> {
    if let Some(lowered) = line.contains(LDS_POINTER).then(|| of_lds_pointer(line)).flatten() {
        return Ok(lowered);
    }
    let mut line = flattened(line);
    if line.contains(" syncscope(") {
        line = without(&line, " syncscope(", ')');
    }
    if let Some(lowered) = of_access(&line) {
        return Ok(lowered);
    }
    if line.contains("DW_OP_xderef") {
        return Ok(without_address_classes(&line));
    }
    if !line.contains("call") {
        return Ok(line);
    }
    let (result, rest, place) = parts(&line);
    let callee = symbols(rest).next().unwrap_or_default();
    let (kind, arguments, function) = if let Some((before, after)) =
        rest.split_once(" asm ").filter(|it| !it.0.contains('@'))
    {
        let [_, text, _, constraints, after] = after.splitn(5, '"').collect::<Vec<_>>()[..] else {
            return Ok(line);
        };
        let (kind, arguments) = (result_type(before), in_parentheses(after).0);
        (
            kind,
            arguments,
            statements.assembly(text, constraints, kind, &split_outside(arguments, b","))?,
        )
    } else if let Some((before, after)) =
        rest.split_once(&format!(" @{callee}")).filter(|_| is_intrinsic(callee))
    {
        let (kind, arguments) = (result_type(before), in_parentheses(after).0);
        let types = Vec::from_iter(split_outside(arguments, b",").into_iter().map(type_of));
        (kind, arguments, statements.intrinsic(callee, kind, &types)?)
    } else if ["malloc", "free"].contains(&callee) {
        return Err(format!("`{callee}` in a kernel"));
    } else {
        return Ok(line);
    };
    Ok(format!("  {result}call {kind} @{function}({arguments}) nomerge{place}"))
}

/// What stands for a call that is not emulated. No kernel that may reach it is launched.
pub(super) fn refused(line: &str) -> String {
    let line = flattened(line);
    let (result, rest, place) = parts(&line);
    let before = [" asm ", " @"]
        .iter()
        .filter_map(|it| rest.find(it))
        .min()
        .map_or(rest, |end| &rest[..end]);
    let value = if result.is_empty() {
        String::new()
    } else {
        format!("\n  {result}freeze {} poison", result_type(before))
    };
    format!("  call void @wavemma_refuse(){place}{value}")
}
