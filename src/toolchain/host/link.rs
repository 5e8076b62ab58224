//! Linking kernels' objects into a library that the emulator loads.
//!
//! The link depends on what an object holds: each static shared array gets a red zone, and each
//! `extern __shared__` one is bound to the block's dynamic memory.

use object::read::elf::{ElfFile64, ElfSymbol64, FileHeader};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use super::{Build, COMMON_FLAGS, Unit, of_emulator, words};
use crate::error::{Error, Result};
use crate::target::{Fp8Encoding, Target};
use crate::toolchain::cache::Key;
use crate::toolchain::program::Program;
use crate::toolchain::{HEADERS, Source, StandIns, Workspace, emulator_compiler};

/// Each shared array and each of the emulator's buffers is followed by this many unused bytes, so an
/// index that is off by less cannot reach the next.
pub(crate) const RED_ZONE_BYTES: usize = 64 << 10;

const HOOKS: &str = "wavemma-internal/emulator/hooks.hpp";
const HOOK_FLAGS: &str = "-std=c++17 -O2 -c -xc++ -fvisibility=hidden -DWAVEMMA_EMULATOR";
const LINK_FLAGS: &str = "-shared -Wl,--no-undefined,--gc-sections,--as-needed,-Bsymbolic \
    -Wl,--wrap=printf,--wrap=__assert_fail,--wrap=memcpy,--wrap=memmove,--wrap=memset";

/// What is not listed goes: other kernels, and their shared arrays with them.
const EXPORTS: &str = "{ global: wavemma_entries*; wavemma_variables_*; wavemma_parameters_*; \
    wavemma_launch_*; wavemma_start; wavemma_shared_base; local: *; };";

/// Changes whenever what the link adds does.
pub(super) fn identity() -> String {
    let is_read = |name: &str| name.contains("/emulator/") || name.starts_with("wavemma/detail/");
    let mut key = Key::default();
    key.add(HEADERS.iter().filter(|(name, _)| is_read(name)).map(|(_, text)| *text));
    key.add([HOOK_FLAGS, LINK_FLAGS, EXPORTS]);
    key.name()
}

/// What the link step must know of an object.
struct Needs {
    /// Where the size of each static shared array's section is kept.
    size_fields: Vec<usize>,
    dynamic_arrays: Vec<String>,
    /// Each kernel that has `__cluster_dims__`, and its size.
    clusters: Vec<(String, u32)>,
    has_entries: bool,
}

fn needs(object: &[u8]) -> object::Result<Needs> {
    let file = ElfFile64::<Endianness>::parse(object)?;
    type Header = object::elf::SectionHeader64<Endianness>;
    let table = file.elf_header().e_shoff(file.endian()) as usize;
    let arrays = file.sections().filter(|section| section.kind() == SectionKind::UninitializedTls);
    let field = |index| table + index * size_of::<Header>() + std::mem::offset_of!(Header, sh_size);
    let dynamic = file.symbols().filter(|it| it.is_undefined() && it.kind() == SymbolKind::Tls);
    let cluster = |symbol: ElfSymbol64<Endianness>| {
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        let size = (section.align() / 64).checked_ilog2().filter(|size| *size > 1)?;
        Some((symbol.name().ok()?.to_owned(), size)).filter(|_| symbol.kind() == SymbolKind::Text)
    };
    Ok(Needs {
        clusters: file.symbols().filter_map(cluster).collect(),
        size_fields: arrays.map(|section| field(section.index().0)).collect(),
        dynamic_arrays: dynamic.map(|it| it.name().map(Into::into)).collect::<Result<_, _>>()?,
        has_entries: file
            .symbols()
            .any(|it| it.name().is_ok_and(|it| it.starts_with("wavemma_entries"))),
    })
}

/// The object that holds what kernels call.
fn hooks(program: &Program, workspace: &Workspace, build: Build) -> Result<Vec<u8>> {
    let target = workspace.target;
    let numbers = [
        ("WAVE_SIZE", target.wave_size() as usize),
        ("SHARED_BYTES", target.shared_bytes() as usize),
        ("RED_ZONE_BYTES", RED_ZONE_BYTES),
        ("EMULATED_RDNA", target.is_rdna().into()),
        ("EMULATED_FNUZ", (target.fp8() == Some(Fp8Encoding::Fnuz)).into()),
    ];
    let mut flags = words(&[COMMON_FLAGS, HOOK_FLAGS, if build.debug { "-g" } else { "" }]);
    flags.extend(numbers.map(|(name, value)| format!("-DWAVEMMA_{name}={value}")));
    flags.extend(build.macros().map(|name| format!("-D{name}")));
    let mut key = Key::default();
    key.add([&program.identity].into_iter().chain(&flags).map(String::as_str));
    flags.push(workspace.ours().join(HOOKS).display().to_string());
    key.load_or(|| program.link(workspace, &flags))
}

pub(super) fn link_object(
    program: &Program,
    workspace: &Workspace,
    objects: &[&[u8]],
    build: Build,
) -> Result<Vec<u8>> {
    let (scratch, mut flags) = (&workspace.scratch, words(&[LINK_FLAGS, "hooks.o"]));
    scratch.write("hooks.o", &hooks(program, workspace, build)?)?;
    scratch.write("exports.map", EXPORTS.as_bytes())?;
    for (index, object) in objects.iter().enumerate() {
        let needs = needs(object).map_err(|cause| {
            Error::missing("emulator", format!("it needs a 64-bit Linux host ({cause})"))
        })?;
        let (mut object, name) = (object.to_vec(), format!("kernels-{index}.o"));
        for field in needs.size_fields {
            let size = bytemuck::pod_read_unaligned::<usize>(&object[field..][..8]);
            object[field..][..8].copy_from_slice(&(size + RED_ZONE_BYTES).to_ne_bytes());
        }
        scratch.write(&name, &object)?;
        flags.push(name);
        let others = needs.dynamic_arrays.iter().filter(|name| *name != "wavemma_dynamic_shared");
        flags.extend(others.map(|name| format!("-Wl,--defsym={name}=wavemma_dynamic_shared")));
        let clusters = needs.clusters.iter();
        flags.extend(
            clusters.map(|(name, size)| format!("-Wl,--defsym=wavemma_cluster_{name}={size}")),
        );
        flags.extend(
            (needs.has_entries && index == 0)
                .then(|| "-Wl,--version-script=exports.map".to_owned()),
        );
    }
    program.link(workspace, &flags)
}

/// One library of `units`, which were built alike.
pub(crate) fn link_units(units: &[&Unit]) -> Result<Vec<u8>> {
    let (program, first) =
        (emulator_compiler()?.program().expect("it is a program"), &units[0].manifest);
    let mut key = Key::default();
    key.add(
        [&program.identity]
            .into_iter()
            .chain(units.iter().map(|it| &it.manifest.id))
            .map(String::as_str),
    );
    key.load_or(|| {
        let (source, target): (_, Target) = (Source::new(&first.source, ""), first.target.parse()?);
        let objects = Vec::from_iter(units.iter().map(|it| it.object.as_slice()));
        link_object(
            program,
            &Workspace::new(&source, target, StandIns::NONE)?,
            &objects,
            first.build,
        )
        .map_err(of_emulator)
    })
}
