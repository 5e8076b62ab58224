//! PTX in inline assembly.

use itertools::Itertools;

use super::routine::{Routine, Slot};
use crate::catalogue::Modifier;
use crate::toolchain::lowering::text::split_outside;

pub(super) fn statements(template: &str) -> Vec<String> {
    let code = template.lines().filter_map(|line| line.split("//").next()).join(" ");
    let statements = code.split(';').map(|it| {
        it.trim_start_matches(|it: char| it.is_whitespace() || it == '{' || it == '}').trim_end()
    });
    statements.filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// The size of the type that `word` names.
fn type_bytes(word: &str) -> Option<usize> {
    word.strip_prefix(['b', 'u', 's', 'f'])?.parse::<usize>().ok().map(|bits| bits / 8)
}

/// One register, or those of a list in braces.
fn registers(routine: &mut Routine, text: &str) -> Option<Vec<Slot>> {
    routine.operands(&split_outside(
        text.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(text),
        b",",
    ))
}

/// The low `bytes` of each register, side by side.
fn gathered(routine: &mut Routine, text: &str, bytes: usize) -> Option<Slot> {
    let parts = registers(routine, text)?;
    let whole = routine.slot(bytes * parts.len());
    parts
        .into_iter()
        .enumerate()
        .try_for_each(|(place, part)| routine.copy((whole, place * bytes), (part, 0), bytes))?;
    Some(whole)
}

/// Deals what `make` puts in a slot out to the registers, `bytes` to each.
fn scatter(
    routine: &mut Routine,
    text: &str,
    bytes: usize,
    is_signed: bool,
    make: impl FnOnce(&mut Routine, Slot) -> Option<()>,
) -> Option<()> {
    let parts = registers(routine, text)?;
    let (whole, size) = (routine.slot(bytes * parts.len()), routine.number(bytes));
    make(routine, whole)?;
    parts.into_iter().enumerate().try_for_each(|(place, part)| {
        let value = routine.slot(8);
        routine.copy((value, 0), (whole, place * bytes), bytes)?;
        if is_signed {
            routine.step("extend_sign", &[value, size]);
        }
        routine.copy((part, 0), (value, 0), part.bytes.min(8))
    })
}

/// The host's pointer for `[address]` or `[address + offset]`.
fn pointer(routine: &mut Routine, text: &str, is_shared: bool) -> Option<Slot> {
    let inside = text.strip_prefix('[')?.strip_suffix(']')?;
    let (start, by) = inside.split_once('+').unwrap_or((inside, "0"));
    let (pointer, start, by) = (routine.slot(8), routine.operand(start)?, routine.operand(by)?);
    let [zero, one] = [0, 1].map(|it| routine.number(it));
    match is_shared {
        true => routine.step("shared_address", &[pointer, start, by, one]),
        false => routine.step("global_address", &[pointer, start, zero, by]),
    }
    .map(|()| pointer)
}

/// The words that tell one `mma` from another, in an order of their own but for layouts and types.
fn identity(opcode: &str) -> Vec<&str> {
    let words = opcode.split('.').filter(|it| !["sync", "aligned", "satfinite"].contains(it));
    let words = words.map(|it| it.trim_end_matches("::ordered_metadata"));
    words
        .sorted_by_key(|it| {
            (it.starts_with('m'), *it == "sp", ["row", "col"].contains(it), it.starts_with("kind"))
        })
        .collect()
}

fn multiply(routine: &mut Routine, opcode: &str, operands: &[&str]) -> Option<()> {
    let (index, instruction) = routine
        .target
        .instructions()
        .enumerate()
        .find(|(_, it)| identity(&it.name()) == identity(opcode))?;
    let bytes = if opcode.ends_with("f64") { 8 } else { 4 };
    let (d, inputs) = operands.split_first()?;
    let inputs = match inputs {
        [inputs @ .., "0" | "0x0"] if instruction.is_sparse() => inputs,
        _ => inputs,
    };
    let inputs: Vec<Slot> =
        inputs.iter().map(|it| gathered(routine, it, bytes)).collect::<Option<_>>()?;
    let modifiers = u64::from(opcode.contains(".satfinite")) << Modifier::CLAMP.shift;
    scatter(routine, d, bytes, false, |routine, d| {
        routine.multiply(index, &instruction, &[&[d], &inputs[..]].concat(), modifiers)
    })
}

fn matrices(routine: &mut Routine, words: &[&str], list: &str, address: &str) -> Option<()> {
    let count = registers(routine, list)?.len();
    if ![format!("x{count}").as_str(), "m8n8", "b16"].iter().all(|it| words.contains(it)) {
        return None;
    }
    let (row, count, transposed) = (
        pointer(routine, address, true)?,
        routine.number(count),
        routine.number(words.contains(&"trans")),
    );
    if words[0] == "ldmatrix" {
        return scatter(routine, list, 4, false, |routine, to| {
            routine.step("load_matrices", &[to, row, count, transposed])
        });
    }
    let from = gathered(routine, list, 4)?;
    routine.step("store_matrices", &[from, row, count, transposed])
}

fn start_copy(routine: &mut Routine, has_policy: bool, operands: &[&str]) -> Option<()> {
    let [to, from, sizes @ ..] = operands else { return None };
    let sizes = routine.operands(&sizes[..sizes.len().checked_sub(has_policy.into())?])?;
    // A predicate, which is one byte, says there that the source is to be ignored.
    let (bytes, read) = (*sizes.first()?, *sizes.last().filter(|it| it.bytes > 1)?);
    let (to, from) = (pointer(routine, to, true)?, pointer(routine, from, false)?);
    routine.step("start_copy", &[to, from, bytes, read])
}

fn access(routine: &mut Routine, words: &[&str], list: &str, address: &str) -> Option<()> {
    let (kind, qualifiers) = words[1..].split_last()?;
    let is_plain = |it: &&str| {
        ["global", "shared", "shared::cta", "nc", "ca", "cg", "cs", "wb", "wt", "v2", "v4"]
            .contains(it)
            || it.starts_with("L1::")
            || it.ends_with('B')
    };
    let bytes = type_bytes(kind).filter(|it| *it <= 8 && qualifiers.iter().all(is_plain))?;
    let at = pointer(routine, address, qualifiers.iter().any(|it| it.starts_with("shared")))?;
    let count = registers(routine, list)?.len();
    let size = routine.number(bytes * count);
    if words[0] == "ld" {
        return scatter(routine, list, bytes, kind.starts_with('s'), |routine, to| {
            routine.step("load_aligned", &[to, at, size])
        });
    }
    let from = gathered(routine, list, bytes)?;
    routine.step("store_aligned", &[at, from, size])
}

fn copy_register(routine: &mut Routine, bytes: usize, to: &str, from: &str) -> Option<()> {
    if from.trim_start_matches('%') == "laneid" {
        return routine.operand(to).and_then(|to| routine.step("lane", &[to]));
    }
    let [to_parts, from_parts] = [to, from].map(|it| it.split(',').count());
    let whole = gathered(routine, from, bytes / from_parts)?;
    scatter(routine, to, bytes / to_parts, false, |routine, to| {
        routine.copy((to, 0), (whole, 0), bytes)
    })
}

pub(super) fn lower(routine: &mut Routine, statement: &str) -> Option<()> {
    let (opcode, rest) =
        statement.split_at(statement.find([' ', '\t', '{', '[']).unwrap_or(statement.len()));
    if let Some(guard) = opcode.strip_prefix('@') {
        let predicate = routine.operand(guard.trim_start_matches('!'))?;
        return routine
            .guarded(predicate, !guard.starts_with('!'), |routine| lower(routine, rest.trim()));
    }
    if let Some(declared) = statement.strip_prefix(".reg") {
        let (kind, names) = declared.trim().strip_prefix('.')?.split_once(char::is_whitespace)?;
        for name in names.split(',') {
            let slot = routine.slot(if kind == "pred" { 1 } else { type_bytes(kind)? });
            routine.names.insert(name.trim().to_owned(), slot);
        }
        return Some(());
    }
    let (words, operands) = (Vec::from_iter(opcode.split('.')), split_outside(rest, b","));
    match (&words[..], &operands[..]) {
        (["mma", ..], _) => multiply(routine, opcode, &operands),
        (["ldmatrix", ..], [list, address]) | (["stmatrix", ..], [address, list]) => {
            matrices(routine, &words, list, address)
        }
        (["ld", ..], [list, address]) | (["st", ..], [address, list]) => {
            access(routine, &words, list, address)
        }
        (["cp", "async", "ca" | "cg", ..], _) => {
            start_copy(routine, opcode.contains("cache_hint"), &operands)
        }
        (["cp", "async", "commit_group"], []) => routine.step("commit_copies", &[]),
        (["cp", "async", "wait_group"], [pending]) => {
            routine.operand(pending).and_then(|it| routine.step("wait_for_copies", &[it]))
        }
        (["cp", "async", "wait_all"], []) => {
            lower(routine, "cp.async.commit_group").and(lower(routine, "cp.async.wait_group 0"))
        }
        (["bar" | "barrier", "sync"] | ["barrier", "sync", "aligned"], ["0"]) => {
            routine.step("barrier", &[])
        }
        (["bar", "warp", "sync"], [mask]) => {
            routine.operand(mask).and_then(|it| routine.step("wave_barrier", &[it]))
        }
        (["mov", kind], [to, from]) => {
            copy_register(routine, type_bytes(kind).filter(|it| *it <= 8)?, to, from)
        }
        // A thread's accesses are always made in order.
        (["membar", _] | ["fence", "sc" | "acq_rel", _], []) => Some(()),
        _ => routine.compute(opcode, &operands),
    }
}
