//! The lines, and the kernels' marks, that a module's metadata and attributes hold.

use std::collections::HashMap;

use super::text::{number_after, symbols, unescaped};

pub(super) struct Metadata<'a> {
    nodes: HashMap<usize, &'a str>,
    attributes: HashMap<usize, &'a str>,
    /// Before version 21, clang says here what it says of NVIDIA's kernels.
    annotations: Vec<&'a str>,
}

impl<'a> Metadata<'a> {
    pub(super) fn new(code: &'a str) -> Self {
        let numbered = |start: &'static str| -> HashMap<usize, &str> {
            let lines = code.lines().filter_map(|line| line.strip_prefix(start)?.split_once(" = "));
            lines.filter_map(|(number, text)| Some((number.parse().ok()?, text))).collect()
        };
        let nodes = numbered("!");
        let annotations = nodes.values().copied().filter(|it| it.starts_with("!{ptr @")).collect();
        Self { nodes, attributes: numbered("attributes #"), annotations }
    }

    fn node_after(&self, text: &str, before: &str) -> Option<&'a str> {
        self.nodes.get(&number_after(text, before)?).copied()
    }

    /// The file and line of an instruction or a function.
    pub(super) fn place(&self, line: &str) -> Option<(String, u32)> {
        let own = self.node_after(line, "!dbg !")?;
        let mut scopes = std::iter::successors(Some(own), |it| self.node_after(it, "scope: !"));
        let file = scopes.find_map(|it| self.node_after(it, "file: !"))?.split('"').nth(1)?;
        Some((unescaped(file), number_after(own, "line: ")? as u32))
    }

    fn annotation(&self, symbol: &str, key: &str) -> Option<usize> {
        let own = self.annotations.iter().filter(|it| symbols(it).next() == Some(symbol));
        own.into_iter().find_map(|it| number_after(it, &format!("!\"{key}\", i32 ")))
    }

    pub(super) fn is_kernel(&self, symbol: &str, definition: &str) -> bool {
        definition.contains(" amdgpu_kernel ")
            || definition.contains(" ptx_kernel ")
            || self.annotation(symbol, "kernel").is_some()
    }

    /// What its `__launch_bounds__` say.
    pub(super) fn most_threads(&self, symbol: &str, definition: &str) -> Option<usize> {
        let own = number_after(definition, " #")
            .and_then(|it| self.attributes.get(&it))
            .copied()
            .unwrap_or_default();
        let of_amd = own
            .split_once("\"amdgpu-flat-work-group-size\"=")
            .and_then(|it| number_after(it.1, ","));
        of_amd.or(number_after(own, "\"nvvm.maxntid\"=\"")).or(self.annotation(symbol, "maxntidx"))
    }
}
