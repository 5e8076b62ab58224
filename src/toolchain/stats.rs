//! What the real compiler made of a kernel: its resources and its mix of instructions.

use std::collections::BTreeMap;
use std::fmt;

use object::{Object, ObjectSection, ObjectSymbol};

use super::entries::{demangled, kernel_symbols, parse};
use super::{Emit, Source, compile};
use crate::error::Result;
use crate::target::{Target, Vendor};

/// One kernel, as its target's compiler built it.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct KernelStats {
    /// Its name in the source.
    pub kernel: String,
    /// A lane's vector registers.
    pub registers: u32,
    /// A lane's accumulator registers, on CDNA.
    pub accumulator_registers: u32,
    /// A wave's scalar registers, on AMD.
    pub scalar_registers: u32,
    /// A lane's stack and spills.
    pub scratch_bytes: u32,
    /// A block's static shared memory.
    pub shared_bytes: u32,
    /// The most waves on one SIMD, as AMD's compiler reckons; on NVIDIA, the most that the registers
    /// allow on one quarter of a multiprocessor.
    pub occupancy: u32,
    /// How often each instruction appears in the code. NVIDIA's are PTX.
    pub instructions: BTreeMap<String, u32>,
}

/// The first class with a prefix of an instruction's name is its class.
const CLASSES: [(&str, &[&str]); 8] = [
    ("matrix", &["v_mfma", "v_smfmac", "v_wmma", "v_swmmac", "mma.", "wgmma.mma"]),
    ("shared memory", &["ds_", "ld.shared", "st.shared", "atom.shared", "ldmatrix", "stmatrix"]),
    ("scratch", &["scratch_", "ld.local", "st.local"]),
    ("constant", &["s_load", "ld.param", "ld.const"]),
    ("global memory", &["global_", "buffer_", "flat_", "ld.", "st.", "atom.", "red.", "cp.async"]),
    (
        "wait",
        &[
            "s_wait",
            "s_barrier",
            "s_nop",
            "s_delay",
            "bar.",
            "barrier",
            "mbarrier",
            "wgmma.",
            "fence",
        ],
    ),
    ("branch", &["s_branch", "s_cbranch", "s_endpgm", "s_swappc", "bra", "call", "ret"]),
    ("scalar", &["s_"]),
];

fn class_of(instruction: &str) -> &'static str {
    let is_in = |prefixes: &[&str]| prefixes.iter().any(|prefix| instruction.starts_with(prefix));
    CLASSES.iter().find(|(_, prefixes)| is_in(prefixes)).map_or("vector", |(class, _)| class)
}

impl fmt::Display for KernelStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  registers      {} vector", self.kernel, self.registers)?;
        for (count, kind) in
            [(self.accumulator_registers, "accumulator"), (self.scalar_registers, "scalar")]
        {
            if count > 0 {
                write!(f, ", {count} {kind}")?;
            }
        }
        write!(f, "\n  scratch        {} bytes a lane", self.scratch_bytes)?;
        write!(f, "\n  shared memory  {} bytes a block", self.shared_bytes)?;
        write!(f, "\n  occupancy      {} waves a SIMD", self.occupancy)?;
        write!(f, "\n  instructions   {}", self.instructions.values().sum::<u32>())?;
        for class in CLASSES.iter().map(|(class, _)| *class).chain(["vector"]) {
            let members = self.instructions.iter().filter(|(name, _)| class_of(name) == class);
            let total: u32 = members.clone().map(|(_, count)| count).sum();
            if total > 0 {
                write!(f, "\n    {class:13}{total:5}")?;
            }
            if class == "matrix" || class.ends_with("memory") {
                let each: Vec<_> =
                    members.map(|(name, count)| format!("  {count} {name}")).collect();
                f.write_str(&each.join(","))?;
            }
        }
        Ok(())
    }
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<String, u32> {
    let mut counts = BTreeMap::new();
    for name in names.filter(|name| {
        name.starts_with(|first: char| first.is_ascii_lowercase()) && !name.ends_with(':')
    }) {
        *counts.entry(name.trim_end_matches(';').to_owned()).or_default() += 1;
    }
    counts
}

/// clang follows each function with comments on its resources.
fn of_amd(assembly: &str, symbol: &str) -> KernelStats {
    let rest = assembly.split_once(&format!("\n{symbol}:")).map_or("", |(_, rest)| rest);
    let (body, after) = rest.split_once("\n.Lfunc_end").unwrap_or_default();
    let comments = after.split("-- Begin function").next().unwrap_or_default();
    let figure = |key: &str| {
        comments.lines().find_map(|line| {
            line.strip_prefix("; ")?
                .strip_prefix(key)?
                .strip_prefix(": ")?
                .split(' ')
                .next()?
                .parse()
                .ok()
        })
    };
    KernelStats {
        kernel: demangled(symbol),
        registers: figure("NumVgprs").unwrap_or(0),
        accumulator_registers: figure("NumAgprs").unwrap_or(0),
        scalar_registers: figure("TotalNumSgprs").or(figure("NumSgprs")).unwrap_or(0),
        scratch_bytes: figure("ScratchSize").unwrap_or(0),
        shared_bytes: figure("LDSByteSize").unwrap_or(0),
        occupancy: figure("Occupancy").unwrap_or(0),
        instructions: tally(body.lines().filter_map(|line| line.split_whitespace().next())),
    }
}

/// A cubin's `.nv.info` is records of a format, an attribute and two bytes, which in one format
/// are the length of what follows: here a symbol's number and a value.
fn cubin_attribute(mut records: &[u8], wanted: u8, symbol: usize) -> Option<u32> {
    const WITH_LENGTH: u8 = 4;
    loop {
        let (&[format, attribute, low, high], rest) = records.split_first_chunk()?;
        let length = if format == WITH_LENGTH { u16::from_le_bytes([low, high]) } else { 0 };
        let (payload, rest) = rest.split_at_checked(length.into())?;
        match payload.as_chunks().0 {
            &[owner, value]
                if attribute == wanted && u32::from_le_bytes(owner) as usize == symbol =>
            {
                return Some(u32::from_le_bytes(value));
            }
            _ => records = rest,
        }
    }
}

fn of_nvidia(ptx: &str, cubin: &object::File, symbol: &str, target: Target) -> KernelStats {
    const REGISTER_COUNT: u8 = 0x2F;
    const STACK_BYTES: u8 = 0x12;
    const REGISTERS_A_QUARTER: u32 = 512;
    const REGISTER_GRANULE: u32 = 8;
    let records =
        cubin.section_by_name(".nv.info").and_then(|it| it.data().ok()).unwrap_or_default();
    let number = cubin.symbol_by_name(symbol).map_or(0, |it| it.index().0);
    let registers = cubin_attribute(records, REGISTER_COUNT, number).unwrap_or(0);
    let most_waves = match target.compute_capability() {
        Some(75) => 8,
        Some(80 | 90 | 100 | 103) => 16,
        _ => 12,
    };
    let rest = ptx.split_once(&format!(".entry {symbol}(")).map_or("", |(_, rest)| rest);
    let body = rest
        .split_once("\n{")
        .map_or("", |(_, rest)| rest.split("\n\n}").next().unwrap_or_default());
    let lines = body.lines().map(|line| line.split("//").next().unwrap_or_default());
    let statements = lines
        .flat_map(|line| line.split_inclusive(';'))
        .filter(|statement| statement.ends_with(';'));
    let names = statements.filter_map(|it| {
        it.split([' ', '\t', '{', '}'])
            .find(|word| !word.is_empty() && !word.starts_with('@') && !word.ends_with(':'))
    });
    KernelStats {
        kernel: demangled(symbol),
        registers,
        scratch_bytes: cubin_attribute(records, STACK_BYTES, number).unwrap_or(0),
        shared_bytes: cubin
            .section_by_name(&format!(".nv.shared.{symbol}"))
            .map_or(0, |it| it.size() as u32),
        occupancy: (REGISTERS_A_QUARTER / registers.max(1).next_multiple_of(REGISTER_GRANULE))
            .min(most_waves),
        instructions: tally(names),
        ..KernelStats::default()
    }
}

/// Compiles `source` for a GPU, which need not be present, and describes each of its kernels.
pub fn stats(source: &Source, target: Target) -> Result<Vec<KernelStats>> {
    let (code, text) =
        (compile(source, target, Emit::Object)?, compile(source, target, Emit::Assembly)?);
    let (file, text) = (parse(&code)?, String::from_utf8_lossy(&text));
    let describe = |symbol: &String| match target.vendor() {
        Vendor::Amd => of_amd(&text, symbol),
        Vendor::Nvidia => of_nvidia(&text, &file, symbol, target),
    };
    Ok(kernel_symbols(&code)?.iter().map(describe).collect())
}
