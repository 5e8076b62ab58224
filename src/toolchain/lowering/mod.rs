//! Turning the LLVM IR that clang's front end makes for a GPU into IR for the host.
//!
//! The code is not optimised yet, so little of it is the GPU's own: address spaces, which go; shared
//! arrays, which become a thread's; inline assembly and intrinsics, which become calls of
//! `device/emulator/assembly.hpp`. It is rewritten a line at a time.

mod assembly;
mod instructions;
mod manifest;
mod metadata;
mod steps;
mod text;

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
pub(crate) use manifest::Manifest;
pub(super) use steps::with_steps;

use self::assembly::Statements;
use self::manifest::KernelEntry;
use self::metadata::Metadata;
use self::text::{in_parentheses, split_outside, symbol, symbols, type_of, without};
use super::cache::Key;
use super::{Build, Source};
use crate::target::Target;

/// What `device/emulator/hooks.hpp` defines for this code.
const DECLARATIONS: &str = "
declare void @wavemma_copy_argument(ptr, i32, i64)
declare ptr @wavemma_shared_pointer(i32)
declare ptr @wavemma_load_shared_pointer(ptr)
declare void @wavemma_store_shared_pointer(ptr, ptr)
declare void @wavemma_before_atomic(ptr, i32, i1 zeroext)
declare void @wavemma_before_volatile(ptr, i32, i1 zeroext) nomerge
declare void @wavemma_refuse()
";

/// A lane's place is read from its frames, and one that is too large must hit the guard page.
const FRAME: &str =
    r#""frame-pointer"="all" "disable-tail-calls"="true" "probe-stack"="inline-asm""#;

/// Changes whenever what it does changes.
pub(super) fn identity() -> String {
    let mut key = Key::of_our_headers();
    key.add([
        include_str!("mod.rs"),
        include_str!("instructions.rs"),
        include_str!("metadata.rs"),
        include_str!("steps.rs"),
        include_str!("text.rs"),
        include_str!("assembly/mod.rs"),
        include_str!("assembly/amd.rs"),
        include_str!("assembly/ptx.rs"),
        include_str!("assembly/routine.rs"),
    ]);
    key.name()
}

/// A function or a variable that the module defines.
#[derive(Default)]
struct Global<'a> {
    uses: Vec<&'a str>,
    refusals: Vec<String>,
}

struct Lowering<'a> {
    metadata: Metadata<'a>,
    statements: Statements,
    build: Build,
    code: String,
    globals: HashMap<&'a str, Global<'a>>,
    /// Each one's symbol, and the line that starts its definition.
    kernels: Vec<(&'a str, &'a str)>,
    shared_arrays: Vec<&'a str>,
    variables: Vec<&'a str>,
    /// Functions that another source must define.
    foreign: HashSet<&'a str>,
}

/// `line` with every pointer a plain one.
fn flattened(line: &str) -> String {
    if !line.contains("addrspace") {
        return line.to_owned();
    }
    without(&without(line, ", addrspace(", ')'), " addrspace(", ')')
        .replace("addrspacecast", "bitcast")
}

/// The front end exports a source's own names for the host to find, which would clash with another's.
fn is_private(symbol: &str, line: &str) -> bool {
    (symbol.starts_with("_ZL") || symbol.contains("_GLOBAL__N_"))
        && ![" internal ", " private ", " external "].iter().any(|it| line.contains(it))
}

fn made_private(line: &str, after: &str) -> String {
    let words = [
        " protected",
        " hidden",
        " weak_odr",
        " linkonce_odr",
        " dso_local",
        ", comdat",
        " comdat",
    ];
    words.iter().fold(line.to_owned(), |line, word| line.replacen(word, "", 1)).replacen(
        after,
        &format!("{after}internal "),
        1,
    )
}

impl<'a> Lowering<'a> {
    fn variable(&mut self, line: &'a str) -> Option<String> {
        let (name, mut flat) = (symbol(&line[1..]), flattened(line));
        if name.starts_with("llvm.") || name.starts_with("__hip_cuid") {
            return None;
        }
        self.globals
            .insert(name, Global { uses: symbols(line).skip(1).collect(), refusals: Vec::new() });
        if split_outside(line, b" ")
            .iter()
            .take_while(|it| **it != "global")
            .any(|it| *it == "addrspace(3)")
        {
            // On a GPU the first array starts at zero, which swizzles of whole addresses count on.
            let aligned =
                without(&(flat + ","), " align ", ',').replacen(" undef,", " zeroinitializer,", 1);
            flat = aligned.replacen(" global ", " thread_local global ", 1).replacen(
                " unnamed_addr",
                "",
                1,
            ) + " align 1024";
            self.shared_arrays.extend((!line.contains(" external ")).then_some(name));
        } else if line.contains(" externally_initialized ") {
            flat = flat.replacen(
                "externally_initialized constant",
                "externally_initialized global",
                1,
            );
            self.variables.push(name);
        }
        Some(if is_private(name, line) { made_private(&flat, " = ") } else { flat })
    }

    fn definition(&mut self, name: &'a str, line: &'a str) -> String {
        if self.metadata.is_kernel(name, line) {
            self.kernels.push((name, line));
        }
        // A barrier is a call, across which `noalias` would let loads be moved.
        let words = [" amdgpu_kernel", " ptx_kernel", " noalias"];
        let flat = words.iter().fold(flattened(line), |line, word| line.replace(word, ""));
        let checks = if self.build.checks { "sanitize_address" } else { "" };
        let flat = flat.replacen(" #", &format!(" {FRAME} {checks} #"), 1);
        if is_private(name, line) { made_private(&flat, "define ") } else { flat }
    }

    fn line(&mut self, line: &'a str, function: &mut &'a str) -> Option<String> {
        let named = || symbols(line).next().unwrap_or_default();
        match line.split([' ', '.']).next()? {
            "" => {
                let global = self.globals.entry(function).or_default();
                global.uses.extend(symbols(line));
                instructions::lowered(line, &mut self.statements)
                    .map_err(|what| {
                        let (file, number) = self.metadata.place(line).unwrap_or_default();
                        global.refusals.push(format!(
                            "{}:{number}: {what} is not emulated",
                            file.trim_start_matches("./")
                        ));
                    })
                    .unwrap_or_else(|()| instructions::refused(line))
                    .into()
            }
            "target" => None,
            "define" => {
                *function = named();
                Some(self.definition(function, line))
            }
            "declare" if assembly::is_intrinsic(named()) => None,
            "declare" => {
                self.foreign.extend(
                    Some(named()).filter(|it| it.starts_with("_Z") && !it.contains("wavemma")),
                );
                Some(
                    flattened(line)
                        .replace(" amdgpu_kernel", "")
                        .replace(" hidden ", " ")
                        .replace(" dso_local ", " "),
                )
            }
            "attributes" => {
                let is_gpus = |word: &&str| {
                    ["\"target-", "\"frame-pointer", "\"denormal-"]
                        .iter()
                        .any(|it| word.starts_with(it))
                };
                Some(line.split(' ').filter(|word| !is_gpus(word)).join(" "))
            }
            _ if line.starts_with('@') => self.variable(line),
            // In memory a pointer to LDS keeps its 32 bits.
            _ if line.starts_with('%') => Some(flattened(&line.replace("ptr addrspace(3)", "i32"))),
            // For NVIDIA the lines would go only into the assembly's text.
            _ => Some(
                instructions::without_address_classes(&flattened(line))
                    .replace("emissionKind: DebugDirectivesOnly", "emissionKind: LineTablesOnly"),
            ),
        }
    }

    fn entry(&self, kernel: &'a str, definition: &str) -> KernelEntry {
        let (mut reached, mut seen, mut next) = (vec![kernel], HashSet::from([kernel]), 0);
        while let Some(name) = reached.get(next) {
            let uses = self.globals.get(name).into_iter().flat_map(|it| &it.uses);
            reached.extend(uses.filter(|it| seen.insert(it)));
            next += 1;
        }
        let arrays = self.shared_arrays.iter().filter(|it| seen.contains(*it));
        let (file, line) = self.metadata.place(definition).unwrap_or_default();
        KernelEntry {
            symbol: kernel.trim_matches('"').to_owned(),
            file,
            line,
            most_threads: self.metadata.most_threads(kernel, definition),
            shared_arrays: self
                .foreign
                .is_disjoint(&seen)
                .then(|| arrays.map(|it| it.trim_matches('"').to_owned()).collect()),
            refusals: reached
                .iter()
                .filter_map(|it| self.globals.get(it))
                .flat_map(|it| it.refusals.clone())
                .unique()
                .collect(),
        }
    }
}

/// A function that calls `kernel` with the launch's arguments.
fn entry_point(index: usize, kernel: &str, definition: &str) -> String {
    let flat = flattened(definition);
    let parameters = in_parentheses(&flat[flat.find('@').unwrap_or(0) + 1 + kernel.len()..]).0;
    let (mut body, mut arguments) = (String::new(), Vec::new());
    for (place, parameter) in split_outside(parameters, b",").into_iter().enumerate() {
        let in_memory = ["byref", "byval"]
            .iter()
            .find_map(|it| Some(in_parentheses(parameter.split_once(it)?.1).0));
        let kind = in_memory.unwrap_or(type_of(parameter));
        body += &format!(
            "  %m{place} = alloca {kind}, align 64\n  call void @wavemma_copy_argument(ptr %m{place}, i32 {place}, \
             i64 ptrtoint (ptr getelementptr ({kind}, ptr null, i32 1) to i64))\n  %v{place} = load {kind}, ptr %m{place}\n"
        );
        // The attributes say how it is passed.
        let declared = parameter.rsplit_once(' ').map_or(parameter, |it| it.0);
        arguments
            .push(format!("{declared} %{}{place}", if in_memory.is_some() { 'm' } else { 'v' }));
    }
    let call = format!("call void @{kernel}({}) noinline", arguments.join(", "));
    format!(
        "define internal void @wavemma.enter.{index}() {FRAME} {{\n{body}  {call}\n  ret void\n}}\n"
    )
}

/// The host's IR for `code`, and what it holds.
pub(super) fn lower(
    code: &str,
    source: &Source,
    target: Target,
    build: Build,
) -> (String, Manifest) {
    let mut it = Lowering {
        metadata: Metadata::new(code),
        statements: Statements::new(target),
        build,
        code: String::with_capacity(code.len()),
        globals: HashMap::new(),
        kernels: Vec::new(),
        shared_arrays: Vec::new(),
        variables: Vec::new(),
        foreign: HashSet::new(),
    };
    let mut function = "";
    for line in code.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        if let Some(lowered) = it.line(line, &mut function) {
            it.code.extend([&lowered, "\n"]);
        }
    }
    it.code += DECLARATIONS;
    it.code += &it.statements.definitions();
    let entry_points =
        it.kernels.iter().enumerate().map(|(index, it)| entry_point(index, it.0, it.1));
    it.code.extend(entry_points);

    let id = blake3::hash(format!("{} {target} {build:?} {}", identity(), it.code).as_bytes())
        .to_hex()[..32]
        .to_owned();
    let entries = it
        .kernels
        .iter()
        .enumerate()
        .flat_map(|(index, it)| [format!("wavemma.enter.{index}"), it.0.to_owned()]);
    let table = |name: &str, symbols: &[String], end: &str| {
        let list = symbols.iter().map(|it| format!("ptr @{it}")).join(", ");
        format!("@{name} [{} x ptr] [{list}]{end}\n", symbols.len())
    };
    let owned = |names: &[&str]| Vec::from_iter(names.iter().map(ToString::to_string));
    it.code += &table(&format!("wavemma_entries_{id} = constant"), &Vec::from_iter(entries), "");
    it.code += &table(&format!("wavemma_variables_{id} = constant"), &owned(&it.variables), "");
    if !it.shared_arrays.is_empty() {
        // Or else an array that is never written would be taken for zeros.
        it.code += &table(
            "llvm.compiler.used = appending global",
            &owned(&it.shared_arrays),
            ", section \"llvm.metadata\"",
        );
    }

    let instance = |name: &&str| {
        Some((
            name.strip_prefix("wavemma_instance_")?.parse().ok()?,
            it.globals[name].uses.first()?.trim_matches('"').to_owned(),
        ))
    };
    let manifest = Manifest {
        id,
        headers: Key::of_our_headers().name(),
        source: source.name.clone(),
        target: target.to_string(),
        build,
        kernels: it
            .kernels
            .iter()
            .map(|(kernel, definition)| it.entry(kernel, definition))
            .collect(),
        variables: it.variables.iter().map(|it| it.trim_matches('"').to_owned()).collect(),
        instances: it.variables.iter().filter_map(instance).collect(),
    };
    (it.code, manifest)
}
