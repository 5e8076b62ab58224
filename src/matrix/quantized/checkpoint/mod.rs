//! Finding a layer in a checkpoint, and telling its scheme.

mod config;
mod gptq;
mod layer;
mod scaled;
mod shards;

use itertools::Itertools;
use layer::Layer;
use shards::Shards;

use super::{Weights, ggml};
use crate::error::{Error, Result};
use crate::matrix::file::{Container, not_among};
use crate::matrix::{MatrixFile, gguf};
use crate::numeric::Number;

const KNOWN: &str =
    "we read GPTQ, AWQ, compressed-tensors, fp8, MXFP4 and NVFP4, so convert it to one of those";
/// How the name of a layer's codes ends.
const ENDINGS: [&str; 5] = [".qweight", ".weight_packed", "_blocks", ".blocks", ".weight"];

/// What a checkpoint has under a name.
#[derive(Debug)]
pub enum Loaded {
    /// A quantised layer.
    Quantized(Weights),
    /// A tensor that means what it holds. This names it in full.
    Plain(MatrixFile),
}

/// The layer whose codes have this name. One that is the whole file has no name.
fn layer_of(tensor: &str) -> Option<&str> {
    ENDINGS
        .iter()
        .find_map(|ending| tensor.strip_suffix(ending).or((tensor == &ending[1..]).then_some("")))
}

impl MatrixFile {
    /// Reads a layer, and nothing of the others. It is `FILE.gguf:TENSOR`, or `CHECKPOINT:LAYER`, where the
    /// checkpoint is a `.safetensors` file, its index or its folder, and the layer is what its tensors' names start
    /// with.
    pub fn load_weights(&self) -> Result<Loaded> {
        let subject = self.to_string();
        match self.container {
            Container::Npy => Ok(Loaded::Plain(self.clone())),
            Container::Gguf => {
                match gguf::Tensor::open(&self.path, self.tensor.as_deref(), &subject)? {
                    tensor if tensor.is_quantized() => {
                        ggml::read(&tensor, &subject).map(Loaded::Quantized)
                    }
                    _ => Ok(Loaded::Plain(self.clone())),
                }
            }
            Container::Safetensors => self.load_layer(subject),
        }
    }

    /// If it names a checkpoint's folder or index, the tensor in its own shard. A layer's name stands for its weight.
    pub(in crate::matrix) fn in_its_shard(&self) -> Result<Option<Self>> {
        if !Shards::is_folder_or_index(&self.path) {
            return Ok(None);
        }
        let (mut files, asked) = (Shards::open(&self.path)?.files, self.tensor.as_deref());
        let found = asked.and_then(|name| {
            files.remove_entry(name).or_else(|| files.remove_entry(&format!("{name}.weight")))
        });
        match found {
            Some((name, path)) if !Shards::is_folder_or_index(&path) => {
                Ok(Some(Self { path, tensor: Some(name), container: Container::Safetensors }))
            }
            _ => Err(not_among(&self.to_string(), "tensor", asked, files.into_keys().collect())),
        }
    }

    fn load_layer(&self, subject: String) -> Result<Loaded> {
        let shards = Shards::open(&self.path)?;
        let (names, asked) = (|| shards.files.keys().map(String::as_str), self.tensor.as_deref());
        let of_layer = |layer: &str| {
            let own = |name: &&str| layer_of(name) == Some(layer);
            names()
                .filter(own)
                .min_by_key(|name| ENDINGS.iter().position(|it| name.ends_with(&it[1..])))
        };
        let found = match asked {
            Some(asked) => names()
                .find(|it| *it == asked)
                .or(of_layer(asked.trim_end_matches('.')))
                .or(layer_of(asked).and_then(of_layer)),
            None => names()
                .exactly_one()
                .or_else(|_| names().filter(|it| layer_of(it).is_some()).exactly_one())
                .ok(),
        };
        let Some(name) = found else {
            let layers = Vec::from_iter(
                names().filter_map(layer_of).filter(|it| !it.is_empty()).map(str::to_owned),
            );
            let orphan = asked.and_then(|asked| {
                names().find(|it| it.rsplit_once('.').is_some_and(|it| it.0 == asked))
            });
            return Err(match orphan {
                Some(orphan) => Error::invalid(
                    subject,
                    format!("it has {orphan}, but no weight, qweight or weight_packed; {KNOWN}"),
                ),
                None if layers.is_empty() => {
                    not_among(&subject, "tensor", asked, names().map(str::to_owned).collect())
                }
                None => not_among(&subject, "layer", asked, layers),
            });
        };
        let plain = Self {
            path: shards.files[name].clone(),
            tensor: Some(name.to_owned()),
            ..self.clone()
        };
        let is_wide = |it| matches!(it, Number::Element(element) if element.bits() >= 16 && !element.is_integer());
        let holds_codes = name.ends_with("qweight") || name.ends_with("weight_packed");
        let Some(prefix) = layer_of(name)
            .filter(|_| holds_codes || !plain.open().is_ok_and(|it| is_wide(it.form.number)))
        else {
            return Ok(Loaded::Plain(plain));
        };
        let layer = Layer::new(subject, &shards, prefix)?;
        let weights = if layer.has("qweight") {
            gptq::read(&layer)
        } else if layer.has("weight_packed") {
            scaled::read(&layer, "weight_packed")
        } else if layer.has("blocks") {
            scaled::read_blocks(&layer)
        } else if asked.is_none_or(|it| it == name)
            && !layer.config.exists()
            && plain.check_unscaled().is_ok()
        {
            return Ok(Loaded::Plain(plain));
        } else {
            scaled::read(&layer, "weight")
        }?;
        layer.check_all_read().map(|()| Loaded::Quantized(weights))
    }
}
