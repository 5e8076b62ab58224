//! The generated files that live in the repository, and the test that keeps them current.

mod processor_table;
mod support_table;
mod tables;
mod targets;
mod warp_group;
mod wrappers;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::fragment::usable;
use crate::numeric::ElementType;
use crate::target::Target;

const HEADER_FOLDER: &str = "device/include/wavemma/generated";
const NOTICE: &str = "Generated from the catalogue by src/codegen. Do not edit.";

/// Every processor at every wave size.
fn all_targets() -> impl Iterator<Item = Target> {
    Target::all().flat_map(Target::at_each_wave_size)
}

/// The file that holds `target`'s instructions, which its whole family shares.
fn tables_file(target: Target) -> String {
    let family = if target.has_matrix_cores() {
        format!("{:?}", target.family())
    } else {
        "portable".to_owned()
    };
    format!("{}_wave{}.hpp", family.to_lowercase(), target.wave_size())
}

/// The input types that `target` has instructions for.
fn native_inputs(target: Target) -> impl Iterator<Item = ElementType> {
    ElementType::all()
        .filter(move |&element| usable(target, 16).any(|it| it.a().element == element))
}

fn files() -> BTreeMap<PathBuf, String> {
    let mut headers = BTreeMap::from([
        ("target.hpp".to_owned(), targets::header()),
        ("warp_group.hpp".to_owned(), warp_group::header()),
    ]);
    for target in all_targets() {
        headers.entry(tables_file(target)).or_insert_with(|| {
            let (wrappers, tables) = (wrappers::all(target), tables::all(target));
            format!("namespace wavemma::detail {{\n\n{wrappers}{tables}\n}}  // namespace wavemma::detail\n")
        });
    }
    let header = |(name, text)| {
        (Path::new(HEADER_FOLDER).join(name), format!("// {NOTICE}\n#pragma once\n\n{text}"))
    };
    let page = format!("<!-- {NOTICE} -->\n{}", support_table::page());
    let table = format!("# {NOTICE}\n{}", processor_table::text());
    let others = [("docs/support.md".into(), page), ("cmake-compat/processors.tsv".into(), table)];
    headers.into_iter().map(header).chain(others).collect()
}

#[test]
fn generated_files_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = files();
    let found = fs::read_dir(root.join(HEADER_FOLDER)).unwrap();
    let leftovers = found.map(|entry| Path::new(HEADER_FOLDER).join(entry.unwrap().file_name()));
    let mut stale: Vec<PathBuf> = leftovers.filter(|path| !files.contains_key(path)).collect();
    for (path, text) in &files {
        if fs::read_to_string(root.join(path)).ok().as_ref() != Some(text) {
            stale.push(path.clone());
        }
    }
    if std::env::var_os("WAVEMMA_BLESS").is_none() {
        assert!(
            stale.is_empty(),
            "stale: {stale:?}; run `WAVEMMA_BLESS=1 cargo test --lib generated`"
        );
    }
    for path in stale {
        match files.get(&path) {
            Some(text) => fs::write(root.join(path), text).unwrap(),
            None => fs::remove_file(root.join(path)).unwrap(),
        }
    }
}
