//! Weights as bytes that can be kept: a line of JSON, and then the weights in the CPU's order.

use serde::{Deserialize, Serialize};

use super::Weights;
use super::format::Storage;
use super::order::Order;
use crate::error::{Error, Result};

const VERSION: u32 = 1;
const LONGEST_HEADER: usize = 4096;

#[derive(Deserialize)]
struct Versioned {
    wavemma_weights: u32,
}

/// All of some weights but their bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    wavemma_weights: u32,
    pub storage: Storage,
    pub is_stack: bool,
    pub order: Order,
}

impl Header {
    pub(crate) fn parse(text: &[u8]) -> Result<Self> {
        let damaged = |cause: serde_json::Error| {
            Error::invalid(
                "weights",
                format!("they are damaged, or were not saved by wavemma ({cause})"),
            )
        };
        let Versioned { wavemma_weights: version } =
            serde_json::from_slice(text).map_err(damaged)?;
        if version != VERSION {
            return Err(Error::invalid(
                "weights",
                format!("their format has version {version}; update wavemma"),
            ));
        }
        let header: Self = serde_json::from_slice(text).map_err(damaged)?;
        Storage::new(header.storage.format, header.storage.sizes())?;
        Ok(Self { is_stack: header.is_stack || header.storage.matrices > 1, ..header })
    }

    pub(crate) fn check_length(&self, length: usize) -> Result<()> {
        let rule = || {
            format!(
                "{} take {} bytes, but there are {length}; make them again",
                self.storage,
                self.storage.bytes()
            )
        };
        (length == self.storage.bytes())
            .then_some(())
            .ok_or_else(|| Error::invalid("weights", rule()))
    }

    pub(crate) fn weights(&self, mut bytes: Vec<u8>) -> Result<Weights> {
        self.check_length(bytes.len())?;
        super::reorder(self.storage, &mut bytes, [self.order, Order::Cpu]);
        let weights = Weights { storage: self.storage, is_stack: self.is_stack, bytes };
        let mut columns = Vec::from_iter(
            weights.sections()[2].as_chunks().0.iter().map(|it| u32::from_le_bytes(*it)),
        );
        columns.sort_unstable();
        if !columns.iter().zip(0..).all(|(column, expected)| *column == expected) {
            return Err(Error::invalid("weights", "their order of K is damaged; make them again"));
        }
        Ok(weights)
    }
}

impl Weights {
    pub(crate) fn header(&self, order: Order) -> String {
        serde_json::json!(Header {
            wavemma_weights: VERSION,
            storage: self.storage,
            is_stack: self.is_stack,
            order
        })
        .to_string()
    }

    /// Bytes that any later release reads with [`from_bytes`](Self::from_bytes).
    pub fn to_bytes(&self) -> Vec<u8> {
        [self.header(Order::Cpu).as_bytes(), b"\n", &self.bytes].concat()
    }

    /// The weights that [`to_bytes`](Self::to_bytes) saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let end = bytes.iter().take(LONGEST_HEADER).position(|byte| *byte == b'\n').unwrap_or(0);
        Header::parse(&bytes[..end])?.weights(bytes[end + 1..].to_vec())
    }
}
