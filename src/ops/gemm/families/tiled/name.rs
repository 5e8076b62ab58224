//! Tile Engine's names, such as
//! `gemm_fp16_rcr_compv3_cshuffle_intrawave_False_False_False_False_128x128x64_2x2x1_32x32x16`.

use std::fmt;

use super::Tiled;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};
use crate::target::{Fp8Encoding, Target};

const FORM: &str = "write gemm_TYPE_LAYOUT_PIPELINE_EPILOGUE_SCHEDULER, True or False for each of \
    pad_m, pad_n, pad_k and persistent, the tile, the waves and the warp tile as MxNxK, and perhaps \
    splitkN, all joined by underscores";

impl Tiled {
    /// Tile Engine's word for a type. Both encodings of an 8-bit float have the same.
    pub(crate) const fn type_word(input: ElementType) -> &'static str {
        match input {
            F64 => "fp64",
            F32 => "fp32",
            F16 => "fp16",
            E4M3 | E4M3Fnuz => "fp8",
            E5M2 | E5M2Fnuz => "bf8",
            I8 => "int8",
            U8 => "uint8",
            other => other.name(),
        }
    }

    /// The letters of A, B and D, such as `rcr`.
    pub(crate) const fn layout_word(&self) -> &'static str {
        match self.layouts {
            [Layout::RowMajor, Layout::ColMajor] => "rcr",
            [Layout::RowMajor, Layout::RowMajor] => "rrr",
            [Layout::ColMajor, Layout::RowMajor] => "crr",
            [Layout::ColMajor, Layout::ColMajor] => "ccr",
        }
    }

    /// The layouts of A and B that [`layout_word`](Self::layout_word) stands for.
    pub(crate) fn parse_layouts(word: &str) -> Result<[Layout; 2]> {
        match word.trim().to_ascii_lowercase().as_str() {
            "rcr" => Ok([Layout::RowMajor, Layout::ColMajor]),
            "rrr" => Ok([Layout::RowMajor, Layout::RowMajor]),
            "crr" => Ok([Layout::ColMajor, Layout::RowMajor]),
            "ccr" => Ok([Layout::ColMajor, Layout::ColMajor]),
            _ => Err(Error::unknown("layout", word, ["rcr", "rrr", "crr", "ccr"])),
        }
    }

    /// The part of the name that Tile Engine calls the trait.
    pub(crate) fn trait_name(&self) -> String {
        let [m, n, k, persistent] = [self.pad[0], self.pad[1], self.pad[2], self.persistent]
            .map(|flag| if flag { "True" } else { "False" });
        format!("{}_{}_{}_{m}_{n}_{k}_{persistent}", self.pipeline, self.epilogue, self.scheduler)
    }

    /// The part that it calls the tile.
    pub(crate) fn tile_name(&self) -> String {
        format!("{}_{}_{}", self.tile, self.waves, self.warp_tile)
    }

    /// Takes a name in any letter case, with `gemm_` or without. `target` says only what `fp8` and
    /// `bf8` mean: the kernel need not [fit](Self::fits) it.
    pub(crate) fn named(name: &str, target: Target) -> Result<Self> {
        let malformed = || Error::invalid(format!("kernel name `{name}`"), FORM);
        let lower = name.trim().to_ascii_lowercase();
        let whole = lower.strip_prefix("gemm_").unwrap_or(&lower);
        let (unsplit, splits) = whole.split_once("_splitk").unwrap_or((whole, "1"));
        let words: Vec<&str> = unsplit.split('_').collect();
        let [input, layout, pipeline, epilogue, scheduler, m, n, k, persistent, tile, waves, warp] =
            words[..]
        else {
            return Err(malformed());
        };
        let flag = |word: &str| word.parse::<bool>().map_err(|_| malformed());
        Ok(Self {
            input: target.fp8().unwrap_or(Fp8Encoding::Ocp).element_type(input)?,
            layouts: Self::parse_layouts(layout)?,
            tile: tile.parse()?,
            waves: waves.parse()?,
            warp_tile: warp.parse()?,
            pipeline: pipeline.parse()?,
            scheduler: scheduler.parse()?,
            epilogue: epilogue.parse()?,
            pad: [flag(m)?, flag(n)?, flag(k)?],
            persistent: flag(persistent)?,
            splits: splits.parse().map_err(|_| malformed())?,
            blocks_per_cu: 1,
            is_sparse: false,
        })
    }
}

impl fmt::Display for Tiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (input, layout) = (Self::type_word(self.input), self.layout_word());
        write!(f, "gemm_{input}_{layout}_{}_{}", self.trait_name(), self.tile_name())?;
        if self.splits > 1 { write!(f, "_splitk{}", self.splits) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::Shape;

    const GFX942: Target = Target::named("gfx942");

    #[test]
    fn a_name_says_each_field_and_is_parsed_back() {
        let name = "gemm_bf8_crr_mem_default_interwave_True_False_False_True_64x128x32_1x4x1_16x16x32_splitk3";
        let config = Tiled::named(name, GFX942).unwrap();
        assert_eq!((config.input, config.pad), (E5M2Fnuz, [true, false, false]));
        assert_eq!(config.layouts, [Layout::ColMajor, Layout::RowMajor]);
        assert_eq!((config.tile, config.splits), (Shape::new(64, 128, 32), 3));
        assert_eq!(config.to_string(), name);
        assert_eq!(Tiled::named(&name[5..].to_uppercase(), GFX942).unwrap(), config);
        for input in [F64, F32, Tf32, F16, Bf16, I8, U8] {
            let other = Tiled { input, ..config };
            assert_eq!(Tiled::named(&other.to_string(), GFX942).unwrap(), other);
        }
        for (from, to, message) in [
            ("_True_64", "_64", "joined by underscores"),
            ("mem", "compv9", "choose one of mem, compv3, compv4"),
            ("crr", "crc", "unknown layout `crc`"),
            ("splitk3", "splitk", "joined by underscores"),
        ] {
            let error = Tiled::named(&name.replace(from, to), GFX942).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
