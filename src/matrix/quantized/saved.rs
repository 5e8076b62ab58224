//! Weights as bytes that can be kept: a line of JSON, and then the weights in the CPU's order.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Weights;
use super::format::{PANEL, Scaling, Storage};
use super::order::{Order, Places};
use crate::error::{Error, Result};
use crate::threads;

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
        lower_scales_to_e4m3(self.storage, &mut bytes);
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

/// The format lets a channel's folded scales be e4m3s times any power of two, but NVFP4's instruction takes
/// only e4m3s. This moves that power into the channel's own scale, which changes no weight.
fn lower_scales_to_e4m3(storage: Storage, bytes: &mut [u8]) {
    /// As folded scales: the largest e4m3, and the difference that a factor of two makes.
    const LARGEST: u32 = 190;
    const OCTAVE: u32 = 8;

    let format = storage.format;
    if (format.scaling, format.depth) != (Scaling::Folded, 16) {
        return;
    }
    let places = Places::new(Order::Cpu, format);
    let lower = |(panel, outers): (&mut [u8], &mut [u8])| {
        for (channel, outer) in outers.as_chunks_mut().0.iter_mut().enumerate() {
            let blocks = panel.chunks(format.block_bytes());
            let scales = blocks.flat_map(|block| places.read_numbers(block, channel).scales);
            let octaves = scales.max().unwrap_or(0).saturating_sub(LARGEST).div_ceil(OCTAVE);
            if octaves == 0 {
                continue;
            }
            *outer = libm::scalbnf(f32::from_le_bytes(*outer), octaves as i32).to_le_bytes();
            for block in panel.chunks_mut(format.block_bytes()) {
                let mut line = places.read(block, channel);
                line.scales = line.scales.map(|it| it.saturating_sub(octaves * OCTAVE));
                places.write(block, channel, &line);
            }
        }
    };
    let (panels, outers) = bytes.split_at_mut(storage.channel_scales_start());
    let outers = outers.par_chunks_mut(PANEL * size_of::<f32>());
    threads::run(|| panels.par_chunks_mut(storage.panel_bytes()).zip(outers).for_each(lower));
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
