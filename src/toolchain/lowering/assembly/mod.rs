//! Inline assembly, and intrinsics that a source calls by name, as functions of the host.

mod amd;
mod ptx;
mod routine;

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use self::routine::{Routine, Slot};
use super::FRAME;
use super::text::{bytes_of, split_outside, type_of, unescaped};
use crate::target::{Target, Vendor};

pub(super) fn is_intrinsic(symbol: &str) -> bool {
    symbol.starts_with("llvm.amdgcn.") || symbol.starts_with("llvm.nvvm.")
}

/// A module's distinct statements.
pub(super) struct Statements {
    target: Target,
    /// Each function's number, by its text.
    functions: HashMap<String, usize>,
    steps: BTreeMap<String, usize>,
}

/// `template` with `value` for its operand `number`.
fn substituted(template: &str, number: usize, value: &str) -> String {
    let mut pieces = template.split('$');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let end = piece.find(|it: char| !it.is_ascii_digit()).unwrap_or(piece.len());
        if piece[..end].parse() == Ok(number) {
            text + value + &piece[end..]
        } else {
            text + "$" + piece
        }
    })
}

impl Statements {
    pub(super) fn new(target: Target) -> Self {
        Self { target, functions: HashMap::new(), steps: BTreeMap::new() }
    }

    /// Makes a function of `routine`, which gives its `outputs` as one value of the type `result`.
    fn add(
        &mut self,
        routine: Routine,
        result: &str,
        outputs: &[(&str, Slot)],
        inputs: &[(&str, Slot)],
    ) -> String {
        let parameters =
            inputs.iter().enumerate().map(|(place, it)| format!("{} %a{place}", it.0)).join(", ");
        let mut text = format!("({parameters}) noinline {FRAME} {{\n{}", routine.allocations);
        text.extend(
            inputs.iter().enumerate().map(|(place, (kind, slot))| {
                format!("  store {kind} %a{place}, {slot}, align 1\n")
            }),
        );
        text += &routine.body;
        let mut value = if result == "void" { "" } else { "poison" }.to_owned();
        for (place, (kind, slot)) in outputs.iter().enumerate() {
            text += &format!("  %o{place} = load {kind}, {slot}, align 1\n");
            if outputs.len() > 1 {
                text += &format!(
                    "  %r{place} = insertvalue {result} {value}, {kind} %o{place}, {place}\n"
                );
            }
            value = format!("%{}{place}", if outputs.len() > 1 { 'r' } else { 'o' });
        }
        self.steps.extend(routine.steps);
        let next = self.functions.len();
        let number = self
            .functions
            .entry(format!("{result}\0{text}  ret {result} {value}\n}}\n"))
            .or_insert(next);
        format!("wavemma.assembly.{number}")
    }

    /// The function that does what a statement does. An error names the part that is not emulated.
    pub(super) fn assembly(
        &mut self,
        template: &str,
        constraints: &str,
        result: &str,
        arguments: &[&str],
    ) -> Result<String, String> {
        let (mut template, mut routine) = (unescaped(template), Routine::new(self.target));
        let refusal = |part: &str| {
            format!("the inline assembly `{}`", part.split_whitespace().join(" ").replace('$', "%"))
        };
        let mut results = match result.strip_prefix('{') {
            Some(list) => split_outside(list.trim_end_matches('}'), b","),
            None => vec![result],
        }
        .into_iter();
        let (mut outputs, mut inputs) = (Vec::<(&str, Slot)>::new(), Vec::new());
        for (number, constraint) in
            constraints.split(',').filter(|it| !it.is_empty() && !it.starts_with('~')).enumerate()
        {
            let is_output = constraint.starts_with('=');
            let given =
                if is_output { results.next() } else { arguments.get(inputs.len()).copied() };
            let sized = given
                .filter(|_| !constraint.contains('*'))
                .and_then(|it| Some((it, bytes_of(type_of(it))?)));
            let (given, bytes) = sized
                .ok_or_else(|| refusal(&template) + ", with an operand in memory or a struct,")?;
            let tied = constraint.parse().ok().and_then(|it: usize| outputs.get(it));
            let slot = tied.map_or_else(|| routine.slot(bytes), |it| it.1);
            routine.names.insert(format!("${number}"), slot);
            (if is_output { &mut outputs } else { &mut inputs }).push((type_of(given), slot));
            if let Some(value) = given
                .rsplit(' ')
                .next()
                .filter(|it| ["n", "i"].contains(&constraint) && it.parse::<i64>().is_ok())
            {
                template = substituted(&template, number, value);
            }
            if constraint == "{m0}" {
                routine.step("set_m0", &[slot]);
            }
        }
        let is_amd = self.target.vendor() == Vendor::Amd;
        for statement in
            if is_amd { amd::statements(&template) } else { ptx::statements(&template) }
        {
            let lower = if is_amd { amd::lower } else { ptx::lower };
            lower(&mut routine, &statement).ok_or_else(|| refusal(&statement))?;
        }
        Ok(self.add(routine, result, &outputs, &inputs))
    }

    /// As [`assembly`](Self::assembly), for a call of the intrinsic `name`.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        result: &str,
        types: &[&str],
    ) -> Result<String, String> {
        let mut lower = || {
            let mut routine = Routine::new(self.target);
            let mut slot = |kind| Some((kind, routine.slot(bytes_of(kind)?)));
            let outputs: Vec<_> = Some(result)
                .filter(|it| *it != "void")
                .into_iter()
                .map(&mut slot)
                .collect::<Option<_>>()?;
            let inputs: Vec<_> = types.iter().copied().map(slot).collect::<Option<_>>()?;
            let slots = Vec::from_iter(outputs.iter().chain(&inputs).map(|it| it.1));
            amd::intrinsic(&mut routine, name.strip_prefix("llvm.amdgcn.")?, &slots)?;
            Some(self.add(routine, result, &outputs, &inputs))
        };
        lower().ok_or_else(|| format!("the builtin for `{name}`"))
    }

    pub(super) fn definitions(&self) -> String {
        let functions = self.functions.iter().sorted_by_key(|it| it.1).map(|(text, number)| {
            format!(
                "define internal {}",
                text.replace('\0', &format!(" @wavemma.assembly.{number}"))
            )
        });
        let steps = self.steps.iter().map(|(name, count)| {
            format!("declare void @wavemma_asm_{name}({})\n", vec!["ptr"; *count].join(", "))
        });
        functions.chain(steps).collect()
    }
}
