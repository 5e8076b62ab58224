//! AMD's instructions in inline assembly.

use std::collections::HashMap;

use super::routine::{Routine, Slot};
use crate::catalogue::{Argument, Instruction, Modifier, Syntax};
use crate::toolchain::lowering::text::split_outside;

/// Lanes take turns, so nothing is in flight, and there is nothing to schedule.
const IDLE: [&str; 12] = [
    "s_nop",
    "v_nop",
    "s_setprio",
    "s_delay_alu",
    "s_wait_alu",
    "s_waitcnt_depctr",
    "s_clause",
    "buffer_wbl2",
    "buffer_inv",
    "buffer_wbinvl1",
    "buffer_gl0_inv",
    "buffer_gl1_inv",
];
const CACHE_HINTS: [&str; 8] = ["glc", "slc", "dlc", "nt", "sc0", "sc1", "th", "scope"];
const FLAGS: [&str; 3] = ["offen", "lds", "clamp"];

pub(super) fn statements(template: &str) -> Vec<String> {
    let lines = template.lines().filter_map(|line| line.split(';').next()?.split("//").next());
    lines.map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

/// What follows a mnemonic. Each part is taken as it is used, and none may be left.
struct Parts<'a> {
    operands: Vec<&'a str>,
    modifiers: HashMap<&'a str, &'a str>,
}

impl Parts<'_> {
    fn has(&mut self, flag: &str) -> bool {
        self.modifiers.remove(flag).is_some()
    }

    fn value(&mut self, routine: &mut Routine, name: &str) -> Option<Slot> {
        routine.operand(self.modifiers.remove(name).unwrap_or("0"))
    }

    /// A number, or a list of bits such as `[1,0,0]`.
    fn bits(&mut self, name: &str) -> Option<u64> {
        let list = self.modifiers.remove(name).unwrap_or("0").trim_matches(['[', ']']);
        list.rsplit(',').try_fold(0, |all, it| Some(all << 1 | it.trim().parse::<u64>().ok()?))
    }
}

/// The bytes that an access moves, and whether they are a signed number.
fn size(name: &str) -> Option<(usize, bool)> {
    let bytes = match name {
        "b8" | "u8" | "i8" | "byte" | "ubyte" | "sbyte" => 1,
        "b16" | "u16" | "i16" | "short" | "ushort" | "sshort" => 2,
        "b32" | "dword" => 4,
        "b64" | "dwordx2" => 8,
        "b96" | "dwordx3" => 12,
        "b128" | "dwordx4" => 16,
        _ => return None,
    };
    Some((bytes, matches!(name, "i8" | "i16" | "sbyte" | "sshort")))
}

/// Loads `register`, or stores it, by the steps of `access`, which gets the data and its size.
fn transfer(
    routine: &mut Routine,
    loads: bool,
    register: Slot,
    name: &str,
    access: impl FnOnce(&mut Routine, Slot, Slot) -> Option<()>,
) -> Option<()> {
    let (bytes, is_signed) = size(name).filter(|it| it.0 <= register.bytes.max(8))?;
    let (count, data) = (routine.number(bytes), if loads { routine.slot(bytes) } else { register });
    access(routine, data, count)?;
    if is_signed {
        routine.step("extend_sign", &[data, count]);
    }
    routine.copy((register, 0), (data, 0), bytes.max(4))
}

fn at_pointer(
    routine: &mut Routine,
    loads: bool,
    register: Slot,
    name: &str,
    pointer: Slot,
) -> Option<()> {
    transfer(routine, loads, register, name, |routine, data, bytes| match loads {
        true => routine.step("load", &[data, pointer, bytes]),
        false => routine.step("store", &[pointer, data, bytes]),
    })
}

fn shared(routine: &mut Routine, verb: &str, name: &str, parts: &mut Parts) -> Option<()> {
    let form = verb.trim_start_matches(char::is_alphabetic);
    let loads = match verb.strip_suffix(form)? {
        "read" | "load" => true,
        "write" | "store" => false,
        _ => return None,
    };
    let (form, name) = match name.split_once("addr_") {
        Some(("2", rest)) => rest.strip_prefix("stride64_").map_or(("2", rest), |it| ("2st64", it)),
        _ => (form, name),
    };
    let operands = routine.operands(&parts.operands)?;
    let address = *operands.get(usize::from(loads))?;
    let mut pointer = |routine: &mut Routine, offset, scale: usize| {
        let (pointer, by, scale) =
            (routine.slot(8), parts.value(routine, offset)?, routine.number(scale));
        routine.step("shared_address", &[pointer, address, by, scale]).map(|()| pointer)
    };
    if form.is_empty() {
        let (at, register) = (pointer(routine, "offset", 1)?, *operands.get(usize::from(!loads))?);
        let Some(bits) = name.strip_prefix("b64_tr_b") else {
            return at_pointer(routine, loads, register, name, at);
        };
        let bits = routine.operand(bits)?;
        return routine.step("read_transposed", &[register, at, bits]);
    }
    let bytes = size(name)?.0;
    let scale = [("2", bytes), ("2st64", 64 * bytes)].into_iter().find(|it| it.0 == form)?.1;
    // The result may be the address's own register.
    let pointers = [pointer(routine, "offset0", scale)?, pointer(routine, "offset1", scale)?];
    for (half, at) in pointers.into_iter().enumerate() {
        let register = if loads { routine.slot(bytes) } else { *operands.get(1 + half)? };
        at_pointer(routine, loads, register, name, at)?;
        if loads {
            routine.copy((operands[0], half * bytes), (register, 0), bytes)?;
        }
    }
    Some(())
}

fn m0(routine: &mut Routine) -> Slot {
    let slot = routine.slot(4);
    routine.step("get_m0", &[slot]);
    slot
}

fn buffer(routine: &mut Routine, loads: bool, name: &str, parts: &mut Parts) -> Option<()> {
    let (has_offset, to_lds, by) =
        (parts.has("offen"), parts.has("lds"), parts.value(routine, "offset")?);
    let (data, rest) = parts.operands.split_at_checked(usize::from(!to_lds))?;
    let &[of_lane, resource, scalar] = rest else { return None };
    let of_lane = if has_offset { of_lane } else { Some("0").filter(|_| of_lane == "off")? };
    let scalar = if scalar == "null" { "0" } else { scalar };
    let [of_lane, resource, scalar] = routine.operands(&[of_lane, resource, scalar])?[..] else {
        return None;
    };
    let resource = Some(resource).filter(|it| it.bytes == 16)?;
    if to_lds {
        let (to, bytes) = (m0(routine), routine.number(size(name)?.0));
        return loads.then(|| {
            routine.step("buffer_load_lds", &[to, bytes, resource, of_lane, by, scalar])
        })?;
    }
    let (register, step) =
        (routine.operand(data[0])?, if loads { "buffer_load" } else { "buffer_store" });
    transfer(routine, loads, register, name, |routine, data, bytes| {
        routine.step(step, &[data, bytes, resource, of_lane, by, scalar])
    })
}

fn global(routine: &mut Routine, loads: bool, name: &str, parts: &mut Parts) -> Option<()> {
    let (by, zero, pointer) = (parts.value(routine, "offset")?, routine.number(0), routine.slot(8));
    let (to_lds, mut operands) = (name.strip_prefix("lds_"), parts.operands.clone());
    let register =
        (to_lds.is_none() && operands.len() > 1).then(|| operands.remove(usize::from(!loads)));
    let (start, of_lane) = match operands[..] {
        [address] | [address, "off"] => (routine.operand(address)?, zero),
        [of_lane, start] => (routine.operand(start)?, routine.operand(of_lane)?),
        _ => return None,
    };
    routine.step(
        "global_address",
        &[pointer, start, of_lane, if to_lds.is_some() { zero } else { by }],
    );
    if let Some(name) = to_lds {
        let (to, bytes) = (m0(routine), routine.number(size(name)?.0));
        return routine.step("global_load_lds", &[to, pointer, bytes, by]);
    }
    let register = routine.operand(register?)?;
    at_pointer(routine, loads, register, name, pointer)
}

fn matrix(routine: &mut Routine, mnemonic: &str, parts: &mut Parts) -> Option<()> {
    // CDNA 3 respelled the mnemonics, and takes the old ones too.
    let bare = |name: &str| {
        name.trim_start_matches("__builtin_amdgcn").trim_start_matches('v').replace('_', "")
    };
    let is_named = |it: &Instruction| {
        bare(&it.name()) == bare(mnemonic)
            || (it.scale_block().is_none()
                && it.builtin().is_some_and(|name| bare(&name) == bare(mnemonic)))
    };
    let (mut index, first) =
        routine.target.instructions().enumerate().find(|(_, it)| is_named(it))?;
    let Syntax::Builtin { call, .. } = first.row.syntax else { return None };
    let mut modifiers = u64::from(parts.has("clamp")) << Modifier::CLAMP.shift;
    let fields = match (call.arguments.contains(&Argument::FormatOfA), mnemonic.contains("mfma")) {
        (false, true) => {
            &[("cbsz", Modifier::CBSZ), ("abid", Modifier::ABID), ("blgp", Modifier::BLGP)][..]
        }
        (false, false) => &[],
        (true, is_mfma) => {
            let signs = if is_mfma { 0 } else { parts.bits("neg_lo")? };
            let formats = if is_mfma {
                [parts.bits("cbsz")?, parts.bits("blgp")?]
            } else {
                [signs & 1, signs >> 1]
            };
            let count = first.row.inputs.len() as u64;
            index += Some(formats[0] * count + formats[1])
                .filter(|_| formats.iter().all(|it| *it < count))? as usize;
            &[]
        }
    };
    for (name, field) in fields {
        modifiers |= (parts.bits(name)? & field.mask) << field.shift;
    }
    if first.row.word_sums {
        modifiers |= (parts.bits("op_sel")? >> 2 & 1) << Modifier::OPSEL.shift;
    }
    // Only the first byte of each scale is emulated.
    if first.scale_block().is_some() && parts.bits("op_sel")? | parts.bits("op_sel_hi")? != 0 {
        return None;
    }
    let (instruction, mut operands) =
        (routine.target.instructions().nth(index)?, routine.operands(&parts.operands)?);
    if instruction.is_sparse() && operands.len() == 4 {
        operands.insert(3, operands[0]);
    }
    routine.multiply(index, &instruction, &operands, modifiers)
}

pub(super) fn lower(routine: &mut Routine, statement: &str) -> Option<()> {
    let tidy =
        |text: String, sign: &str| Vec::from_iter(text.split(sign).map(str::trim)).join(sign);
    let statement = [":", "*", "+"].into_iter().fold(statement.to_owned(), tidy);
    let words = split_outside(&statement, b" \t,");
    let mnemonic = words.first()?.trim_end_matches("_e32").trim_end_matches("_e64");
    let mut parts = Parts { operands: Vec::new(), modifiers: HashMap::new() };
    for word in &words[1..] {
        match word.split_once(':').unwrap_or((word, "")) {
            (name, _) if CACHE_HINTS.contains(&name) => {}
            (name, value) if FLAGS.contains(&name) || !value.is_empty() => {
                _ = parts.modifiers.insert(name, value)
            }
            _ => parts.operands.push(word),
        }
    }
    match (&mnemonic.splitn(3, '_').collect::<Vec<_>>()[..], &parts.operands[..]) {
        _ if IDLE.contains(&mnemonic) => Some(()),
        (["s", "waitcnt" | "wait", ..], _) => routine.step("meet", &[]),
        (["s", "sleep"], _) => routine.step("sleep", &[]),
        (["s", "barrier", "signal"], ["-1"]) => Some(()),
        (["s", "barrier"], []) | (["s", "barrier", "wait"], ["-1" | "0xffff"]) => {
            routine.step("barrier", &[])
        }
        (["s", "mov", "b32"], ["m0", value]) => {
            routine.operand(value).and_then(|it| routine.step("set_m0", &[it]))
        }
        (["s", "add", "u32"], ["m0", left, right]) => {
            let own = m0(routine);
            routine.names.insert("m0".to_owned(), own);
            routine.compute(mnemonic, &["m0", left, right])?;
            routine.step("set_m0", &[own])
        }
        (["v", "mfma" | "smfmac" | "wmma" | "swmmac", _], _) => {
            matrix(routine, mnemonic, &mut parts)
        }
        (["ds", verb, name], _) => shared(routine, verb, name, &mut parts),
        (["buffer", verb @ ("load" | "store"), name], _) => {
            buffer(routine, *verb == "load", name, &mut parts)
        }
        (["global" | "flat", verb @ ("load" | "store"), name], _) => {
            global(routine, *verb == "load", name, &mut parts)
        }
        _ => routine.compute(mnemonic, &parts.operands),
    }?;
    parts.modifiers.is_empty().then_some(())
}

/// `slots` are the result, if there is one, and the arguments.
pub(super) fn intrinsic(routine: &mut Routine, name: &str, slots: &[Slot]) -> Option<()> {
    let zero = routine.number(0);
    match (name.strip_prefix("raw.buffer.")?.split('.').collect::<Vec<_>>().as_slice(), slots) {
        (["load", "lds"], &[resource, to, bytes, of_lane, scalar, by, _]) => {
            routine.step("buffer_load_lds", &[to, bytes, resource, of_lane, by, scalar])
        }
        ([verb @ ("load" | "store"), _], &[data, resource, of_lane, scalar, _]) => {
            let bytes = routine.number(data.bytes);
            routine.step(&format!("buffer_{verb}"), &[data, bytes, resource, of_lane, zero, scalar])
        }
        _ => None,
    }
}
