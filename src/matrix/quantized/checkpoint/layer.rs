//! The tensors of one layer, and the checks that every scheme makes of them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::config::Config;
use super::shards::Shards;
use crate::error::{Error, Result};
use crate::matrix::file::open_regular;
use crate::matrix::safetensors;
use crate::numeric::ElementType::{self, *};
use crate::numeric::Number;

/// How the names start of a layer's tensors that do not change its weights.
const BESIDE_THE_POINT: [&str; 8] =
    ["bias", "input_", "output_", "activation_", "k_", "v_", "q_scale", "kv_"];

pub(super) struct Tensor {
    pub name: String,
    pub number: Number,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

impl Tensor {
    /// Element `index` of those of so many `bits` that its bytes are packed with, the lowest first.
    #[inline]
    pub(super) fn code(&self, bits: usize, index: usize) -> u8 {
        if bits == 8 { self.bytes[index] } else { self.bytes[index / 2] >> (index % 2 * 4) & 15 }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.shape.iter().product())
            .map(|index| self.number.value(&self.bytes, index).unwrap_or(f64::NAN))
    }
}

pub(super) struct Layer<'a> {
    pub subject: String,
    pub config: Config,
    shards: &'a Shards,
    prefix: &'a str,
    /// The names of its tensors that have not been read, by what follows the prefix and its dot or underscore.
    unread: RefCell<BTreeMap<&'a str, &'a str>>,
}

impl<'a> Layer<'a> {
    pub(super) fn new(subject: String, shards: &'a Shards, prefix: &'a str) -> Result<Self> {
        let own = |name: &'a String| {
            let rest = name.strip_prefix(prefix)?;
            let part = match rest.strip_prefix('_') {
                _ if prefix.is_empty() => rest,
                Some(part @ ("blocks" | "scales")) => part,
                _ => rest.strip_prefix('.')?,
            };
            (!part.contains('.') || part.starts_with("weight.")).then_some((part, name.as_str()))
        };
        let unread = RefCell::new(shards.files.keys().filter_map(own).collect());
        Ok(Self { subject, config: Config::beside(&shards.folder)?, shards, prefix, unread })
    }

    pub(super) fn refuse<T>(&self, rule: impl Into<String>) -> Result<T> {
        Err(Error::invalid(&self.subject, rule))
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.unread.borrow().contains_key(part)
    }

    pub(super) fn optional(&self, part: &str) -> Result<Option<Tensor>> {
        let Some(name) = self.unread.borrow_mut().remove(part) else { return Ok(None) };
        let path = &self.shards.files[name];
        let subject = format!("{}:{name}", path.display());
        let stored = safetensors::open(open_regular(path)?, Some(name), &subject)?;
        let (bytes, shape) = (stored.read_bytes(&subject)?, &stored.form.shape);
        if shape.contains(&0) {
            return self.refuse(format!("{name} is empty; download it again"));
        }
        let shape = shape.iter().map(|size| *size as usize).collect();
        Ok(Some(Tensor { name: name.to_owned(), number: stored.form.number, shape, bytes }))
    }

    pub(super) fn tensor(&self, part: &str) -> Result<Tensor> {
        self.optional(part)?.map_or_else(|| self.missing(part), Ok)
    }

    pub(super) fn missing<T>(&self, part: &str) -> Result<T> {
        self.refuse(format!(
            "it means nothing without {}'s `{part}`, which is missing; keep all the checkpoint's files and its index in one folder",
            self.prefix
        ))
    }

    pub(super) fn misshapen<T>(&self, tensor: &Tensor, rule: impl std::fmt::Display) -> Result<T> {
        self.refuse(format!(
            "{} is {:?} of {}, but {rule}",
            tensor.name, tensor.shape, tensor.number
        ))
    }

    /// Refuses it unless it has one of these `types`, and this `shape` if one is given.
    pub(super) fn expect(
        &self,
        tensor: &Tensor,
        types: &[ElementType],
        shape: Option<&[usize]>,
    ) -> Result<()> {
        match shape {
            _ if !types.iter().any(|it| tensor.number == Number::Element(*it)) => {
                self.misshapen(tensor, format_args!("it must hold {}", types.iter().join(" or ")))
            }
            Some(shape) if shape != tensor.shape => {
                self.misshapen(tensor, format_args!("it must be {shape:?}"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn matrix(&self, tensor: &Tensor, types: &[ElementType]) -> Result<[usize; 2]> {
        self.expect(tensor, types, None)?;
        tensor.shape[..].try_into().or_else(|_| self.misshapen(tensor, "it must have two axes"))
    }

    /// Its values and their type. Bytes are the exponents of powers of two.
    pub(super) fn scales(&self, tensor: &Tensor) -> Result<(Vec<f32>, ElementType)> {
        self.expect(tensor, &[F32, F16, Bf16, E4M3, E8M0, U8], None)?;
        Ok(match tensor.number.element_type() {
            U8 => (tensor.bytes.iter().map(|it| E8M0.decode((*it).into()) as f32).collect(), E8M0),
            element => (tensor.values().map(|it| it as f32).collect(), element),
        })
    }

    pub(super) fn one_number(&self, tensor: &Tensor) -> Result<f32> {
        match self.scales(tensor)?.0[..] {
            [only] => Ok(only),
            _ => self.misshapen(tensor, "it must be one number"),
        }
    }

    pub(super) fn check_bits(&self, bits: usize) -> Result<()> {
        let stated = self.config.choices(&["bits", "w_bit"], "num_bits");
        if !stated.is_empty()
            && !stated.iter().any(|it| it.to_string().trim_matches('"') == bits.to_string())
        {
            let stated = stated.iter().join(" or ");
            return self.refuse(format!("its config says {stated} bits, but its tensors have the shapes of {bits}; we read 4 and 8"));
        }
        Ok(())
    }

    /// The channels and columns that share a scale, if `scales` has a `table` of so many for N by K.
    pub(super) fn block(
        &self,
        scales: &Tensor,
        [n, k]: [usize; 2],
        table: [usize; 2],
    ) -> Result<[usize; 2]> {
        let stated = self
            .config
            .blocks()
            .into_iter()
            .map(|[rows, cols]| [rows, if cols == 0 { k } else { cols }]);
        let stated = Vec::from_iter(stated.unique());
        let fits = |[rows, cols]: &&[usize; 2]| [n.div_ceil(*rows), k.div_ceil(*cols)] == table;
        // Without a config, blocks must divide a size evenly, or else be fp8's usual 128 by 128.
        let even = [(n, table[0]), (k, table[1])]
            .map(|(size, count)| size.is_multiple_of(count).then(|| size / count));
        let is_plain = table[0] == n || table == [1, 1];
        let found = match (stated.iter().filter(fits).at_most_one(), even) {
            (Ok(Some(only)), _) => Some(*only),
            _ if self.config.binds_blocks() && table[1] > 1 => None,
            (_, [Some(rows), Some(cols)]) if is_plain => {
                Some([rows, cols]).filter(|it| !self.config.binds_blocks() || it[0] == n)
            }
            _ => Some(&[128; 2]).filter(|_| !is_plain).filter(fits).copied(),
        };
        found.map_or_else(
            || {
                let blocks =
                    stated.iter().map(|[rows, cols]| format!("{rows} x {cols}")).join(" or ");
                let why = match stated.is_empty() {
                    true => "no config.json says the group size, and none fits evenly".to_owned(),
                    false => format!("the config's group size, {blocks}, does not fit"),
                };
                self.misshapen(scales, format_args!("the weights are {n} x {k}: {why}"))
            },
            Ok,
        )
    }

    /// The columns in the order of their groups, from a tensor that names the group of each. It is empty if that is
    /// their own order.
    pub(super) fn permutation(&self, part: &str, k: usize, width: usize) -> Result<Vec<u32>> {
        let Some(tensor) = self.optional(part)? else {
            let is_needed = self.config.get(&["desc_act"]).is_some_and(|it| it == true)
                && self.config.get(&["static_groups"]).is_none_or(|it| it == false);
            return if is_needed && width < k { self.missing(part) } else { Ok(Vec::new()) };
        };
        if tensor.number.is_signed().is_none() || tensor.shape != [k] {
            return self.misshapen(&tensor, format_args!("it must be {k} integers"));
        }
        let (groups, count) = (Vec::from_iter(tensor.values()), k.div_ceil(width));
        if let Some(column) = groups.iter().position(|it| !(0.0..count as f64).contains(it)) {
            return self.refuse(format!(
                "{}[{column}] is {}, but there are {count} groups",
                tensor.name, groups[column]
            ));
        }
        let mut columns = Vec::from_iter(0..k as u32);
        columns.sort_by_key(|column| groups[*column as usize] as usize);
        if let Some(place) =
            (0..k).find(|place| groups[columns[*place] as usize] as usize != place / width)
        {
            let group = (place / width).min(groups[columns[place] as usize] as usize);
            return self.refuse(format!(
                "{} does not give group {group} its {width} columns",
                tensor.name
            ));
        }
        Ok(if columns.is_sorted() { Vec::new() } else { columns })
    }

    /// Refuses a tensor that might change the weights, and that no scheme has read.
    pub(super) fn check_all_read(&self) -> Result<()> {
        let unread = self.unread.borrow();
        let matter = unread
            .iter()
            .filter(|(part, _)| !BESIDE_THE_POINT.iter().any(|it| part.starts_with(it)));
        match matter.map(|(_, name)| name).join(", ") {
            names if names.is_empty() => Ok(()),
            names => self.refuse(format!(
                "it has {names}, of a scheme that we do not know; {}",
                super::KNOWN
            )),
        }
    }
}
