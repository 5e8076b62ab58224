//! The `cfg`s by which the choice of targets gates code.

use std::collections::BTreeSet;

use super::id::Target;

/// Generated from the catalogue, which a build script cannot afford to compile.
const TABLE: &str = include_str!("../../cmake-compat/processors.tsv");

impl Target {
    /// What `cfg(wavemma_has = "...")` can test for: the vendor, `matrix_cores`, `fp8` with
    /// `fp8_ocp` or `fp8_fnuz`, and each input type that the target has instructions for.
    pub fn capabilities(self) -> impl Iterator<Item = &'static str> {
        let row = TABLE.lines().find_map(|line| line.strip_prefix(self.name())?.strip_prefix('\t'));
        row.and_then(|row| row.rsplit('\t').next()).unwrap_or_default().split_whitespace()
    }
}

/// The lines that a build script prints to declare both `cfg`s, and to set them for `chosen`.
pub(crate) fn cfg_directives(chosen: &[Target]) -> String {
    let directives = |key: &str, values_of: fn(Target) -> Vec<&'static str>| {
        let quoted = |targets: &[Target]| -> BTreeSet<String> {
            targets.iter().flat_map(|&it| values_of(it)).map(|it| format!("{it:?}")).collect()
        };
        let known = Vec::from_iter(quoted(&Vec::from_iter(Target::all()))).join(", ");
        let set = quoted(chosen).into_iter().map(|it| format!("cargo::rustc-cfg={key}={it}\n"));
        format!("cargo::rustc-check-cfg=cfg({key}, values({known}))\n{}", String::from_iter(set))
    };
    directives("wavemma_target", |target| vec![target.name()])
        + &directives("wavemma_has", |target| target.capabilities().collect())
}
