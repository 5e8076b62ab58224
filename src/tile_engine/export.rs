//! A registry as the JSON that Composable Kernel's dispatcher exports.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::{Instance, PipelineKind, Signature};
use crate::layout::Layout;
use crate::ops::gemm::families::tiled::Tiled;

const VERSION: &str = "1.0.0";

fn signature(of: &Signature, split_k: usize) -> Value {
    let [input, output, sum] = [of.input, of.output, of.input.accumulator()].map(Tiled::type_word);
    let [a, b] =
        of.layouts.map(|it| if it == Layout::RowMajor { "row_major" } else { "col_major" });
    json!({
        "dtype_a": input, "dtype_b": input, "dtype_c": output, "dtype_acc": sum,
        "layout_a": a, "layout_b": b, "layout_c": "row_major",
        "transpose_a": false, "transpose_b": false, "grouped": false, "split_k": split_k,
        "elementwise_op": of.operation().as_deref().unwrap_or("PassThrough"),
        "num_d_tensors": of.extra_tensors(), "structured_sparsity": of.sparse.is_some(),
    })
}

/// A kernel of another family has only a `pipeline`, which is the family's name.
fn algorithm(kernel: &Instance) -> Value {
    let Some(it) = kernel.tiling() else {
        return json!({ "pipeline": kernel.name().split('_').next() });
    };
    json!({
        "tile_shape": it.tile, "wave_shape": it.wave, "warp_tile_shape": it.warp,
        "pipeline": it.pipeline.name(), "scheduler": it.scheduler.name(), "epilogue": it.epilogue.name(),
        "block_size": it.wave.m * it.wave.n * it.wave.k * kernel.target.wave_size() as usize,
        "double_buffer": it.pipeline == PipelineKind::CompV4, "persistent": it.persistent,
        "preshuffle": false, "transpose_c": false, "num_wave_groups": 1,
    })
}

fn entry(kernel: &Instance) -> Value {
    json!({
        "name": kernel.name(), "identifier": kernel.identifier(), "gfx_arch": kernel.target.to_string(),
        "signature": signature(&kernel.signature, kernel.tiling().map_or(1, |it| it.split_k)),
        "algorithm": algorithm(kernel),
    })
}

/// As one of the `kernels` of [`Registry::to_json`](super::Registry::to_json).
impl serde::Serialize for Instance {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        entry(self).serialize(serializer)
    }
}

pub(super) fn registry(name: &str, kernels: &[Instance]) -> Value {
    let entries: Vec<Value> = kernels.iter().map(entry).collect();
    // How many entries have each value of these fields, taken together.
    let count = |fields: &[&str]| {
        let mut counts = BTreeMap::<String, usize>::new();
        for entry in &entries {
            let words: Option<Vec<&str>> =
                fields.iter().map(|it| entry.pointer(it)?.as_str()).collect();
            words.into_iter().for_each(|words| *counts.entry(words.join("_")).or_default() += 1);
        }
        counts
    };
    json!({
        "metadata": {
            "timestamp": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            "registry_name": name, "total_kernels": entries.len(), "export_version": VERSION,
        },
        "statistics": {
            "by_datatype": count(&["/signature/dtype_a", "/signature/dtype_b", "/signature/dtype_c"]),
            "by_layout": count(&["/signature/layout_a", "/signature/layout_b", "/signature/layout_c"]),
            "by_pipeline": count(&["/algorithm/pipeline"]),
            "by_scheduler": count(&["/algorithm/scheduler"]),
            "by_gfx_arch": count(&["/gfx_arch"]),
        },
        "kernels": entries,
    })
}
