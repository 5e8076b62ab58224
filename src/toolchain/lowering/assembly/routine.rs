//! Building the function that stands for one statement of inline assembly.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;

use crate::catalogue::{Instruction, Operand};
use crate::target::Target;
use crate::toolchain::HEADERS;

/// A register, an operand or a number: some zeroed bytes on the lane's stack.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    index: usize,
    /// Of the value. The slot itself has at least 8.
    pub bytes: usize,
    pub literal: Option<i64>,
}

impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ptr %s{}", self.index)
    }
}

pub(super) struct Routine {
    pub target: Target,
    pub names: HashMap<String, Slot>,
    pub allocations: String,
    pub body: String,
    /// The steps that it calls, and how many operands each has.
    pub steps: BTreeMap<String, usize>,
    count: usize,
}

/// A sum of products of integers, as an offset may be written.
fn integer(text: &str) -> Option<i64> {
    let number = |text: &str| match text.trim().trim_end_matches('U').strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|it| it as i64),
        None => text.trim().trim_end_matches('U').parse().ok(),
    };
    let product =
        |term: &str| term.split('*').try_fold(1i64, |all, factor| all.checked_mul(number(factor)?));
    text.split('+').try_fold(0i64, |all, term| all.checked_add(product(term)?))
}

fn literal(text: &str) -> Option<i64> {
    let bits = text
        .strip_prefix("0f")
        .or(text.strip_prefix("0d"))
        .and_then(|it| u64::from_str_radix(it, 16).ok());
    let float =
        || text.parse::<f32>().ok().filter(|it| it.is_finite()).map(|it| it.to_bits().into());
    integer(text).or(bits.map(|it| it as i64)).or_else(float)
}

impl Routine {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            names: HashMap::new(),
            allocations: String::new(),
            body: String::new(),
            steps: BTreeMap::new(),
            count: 0,
        }
    }

    pub(super) fn slot(&mut self, bytes: usize) -> Slot {
        self.count += 1;
        let (slot, kind) =
            (Slot { index: self.count, bytes, literal: None }, format!("[{} x i8]", bytes.max(8)));
        self.allocations += &format!(
            "  %s{} = alloca {kind}, align 16\n  store {kind} zeroinitializer, {slot}\n",
            slot.index
        );
        slot
    }

    pub(super) fn number(&mut self, value: impl TryInto<i64>) -> Slot {
        let (slot, value) = (self.slot(8), value.try_into().unwrap_or_default());
        self.allocations += &format!("  store i64 {value}, {slot}\n");
        Slot { literal: Some(value), ..slot }
    }

    /// One of the statement's operands, a register that it has declared, or a literal.
    pub(super) fn operand(&mut self, text: &str) -> Option<Slot> {
        let name = text.trim().replace(['{', '}'], "");
        self.names.get(&name).copied().or_else(|| Some(self.number(literal(&name)?)))
    }

    pub(super) fn operands(&mut self, texts: &[&str]) -> Option<Vec<Slot>> {
        texts.iter().map(|text| self.operand(text)).collect()
    }

    /// Calls the step of this name in `device/emulator/assembly.hpp`.
    pub(super) fn step(&mut self, name: &str, operands: &[Slot]) -> Option<()> {
        self.steps.insert(name.to_owned(), operands.len());
        self.body +=
            &format!("  call void @wavemma_asm_{name}({})\n", operands.iter().format(", "));
        Some(())
    }

    pub(super) fn copy(
        &mut self,
        to: (Slot, usize),
        from: (Slot, usize),
        bytes: usize,
    ) -> Option<()> {
        let fits = |(slot, offset): (Slot, usize)| offset + bytes <= slot.bytes.max(8);
        let [to_offset, from_offset, size] = [to.1, from.1, bytes].map(|it| self.number(it));
        (fits(to) && fits(from))
            .then(|| self.step("move", &[to.0, to_offset, from.0, from_offset, size]))?
    }

    /// Runs `build`'s steps only if `predicate` is `wanted`.
    pub(super) fn guarded(
        &mut self,
        predicate: Slot,
        wanted: bool,
        build: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (number, test) = (self.slot(1).index, if wanted { "ne" } else { "eq" });
        self.body += &format!(
            "  %p{number} = load i8, {predicate}\n  %c{number} = icmp {test} i8 %p{number}, 0\n  \
             br i1 %c{number}, label %then{number}, label %after{number}\nthen{number}:\n"
        );
        build(self)?;
        self.body += &format!("  br label %after{number}\nafter{number}:\n");
        Some(())
    }

    /// An instruction that only computes its first operand from the others, if it is a known one.
    pub(super) fn compute(&mut self, mnemonic: &str, operands: &[&str]) -> Option<()> {
        static KNOWN: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let lines = HEADERS
                .iter()
                .filter(|it| it.0.ends_with("emulator/assembly.hpp"))
                .flat_map(|it| it.1.lines());
            lines
                .filter_map(|line| line.strip_prefix("WAVEMMA_COMPUTE(")?.split(',').next())
                .collect()
        });
        let (name, mut slots) = (mnemonic.replace('.', "_"), self.operands(operands)?);
        if !KNOWN.contains(&name.as_str()) || !(2..=5).contains(&slots.len()) {
            return None;
        }
        slots.resize(5, slots[0]);
        self.step(&name, &slots)
    }

    /// The target's `index`th instruction. `operands` are D, A, B and C, then the indices or the scales.
    pub(super) fn multiply(
        &mut self,
        index: usize,
        instruction: &Instruction,
        operands: &[Slot],
        modifiers: u64,
    ) -> Option<()> {
        let extra = if instruction.is_sparse() { Operand::Indices } else { Operand::ScaleA };
        let all = [Operand::D, Operand::A, Operand::B, Operand::C, extra, Operand::ScaleB];
        let sizes = all.map(|it| instruction.registers(it).map_or(0, |it| 4 * it.words()));
        if operands.len() != sizes.iter().filter(|it| **it > 0).count() {
            return None;
        }
        let mut slots = vec![self.number(index)];
        for (place, bytes) in sizes.into_iter().enumerate() {
            slots.push(match operands.get(place) {
                Some(given) if given.literal.is_none() => {
                    Some(*given).filter(|it| it.bytes >= bytes)?
                }
                Some(given) if given.literal != Some(0) => Some(*given).filter(|_| place > 3)?,
                _ => self.slot(bytes),
            });
        }
        slots.push(self.number(modifiers));
        self.step("multiply", &slots)
    }
}
