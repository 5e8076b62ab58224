//! The types of a kernel's parameters, as its compiler sees them: the twin of
//! `device/prelude/parameters.hpp`.

use std::fmt;

use object::{Object, ObjectSection, ObjectSymbol};

use super::entries::parse;
use crate::error::{Error, Result};
use crate::numeric::ElementType::{self, *};
use crate::numeric::Number;

/// The floating-point types that are known by name: the language's and the vendors'.
const NAMED: [(&str, ElementType); 15] = [
    ("double", F64),
    ("float", F32),
    ("_Float16", F16),
    ("__fp16", F16),
    ("__half", F16),
    ("__bf16", Bf16),
    ("hip_bfloat16", Bf16),
    ("__hip_bfloat16", Bf16),
    ("__nv_bfloat16", Bf16),
    ("__hip_fp8_e4m3", E4M3),
    ("__nv_fp8_e4m3", E4M3),
    ("__hip_fp8_e5m2", E5M2),
    ("__nv_fp8_e5m2", E5M2),
    ("__hip_fp8_e4m3_fnuz", E4M3Fnuz),
    ("__hip_fp8_e5m2_fnuz", E5M2Fnuz),
];

/// The two runs of C++'s `kind`, from 0 and from 64.
const KINDS: [&[ElementType]; 2] = [
    &[F64, F32, Tf32, F16, Bf16, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz, E2M3, E3M2, E2M1, E8M0],
    &[I32, I8, U8, I4, U4],
];

pub(crate) fn element_of_kind(kind: usize) -> Option<ElementType> {
    KINDS.get(kind / 64)?.get(kind % 64).copied()
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Record {
    bytes: u32,
    passing: u8,
    is_vector: u8,
    sort: u8,
    detail: u8,
    spelling: [u8; 120],
}

/// What a parameter is, or points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Number(Number),
    /// Vectors of these, such as `float4`.
    Vectors(Number),
    /// `void`, plain `char`, or a struct.
    Anything,
    /// It is a `wavemma::tensor` of these.
    Tensor(Number),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub bytes: usize,
    pub is_pointer: bool,
    pub holds: Holds,
}

impl Record {
    fn parameter(&self) -> Parameter {
        let spelling = String::from_utf8_lossy(&self.spelling);
        let name = spelling
            .rsplit_once(" = ")
            .and_then(|(_, rest)| rest.split(']').next())
            .unwrap_or_default();
        let (detail, is_pointer) = (usize::from(self.detail), self.passing == 1);
        let number = match self.sort {
            1 | 2 if name == "char" => None,
            1 | 2 => Some(Number::integer(8 * detail, self.sort == 1)),
            3 => Some(Number::Bool),
            4 => element_of_kind(detail).map(Number::Element),
            _ if name.starts_with("wavemma::packed<") => Some(Number::Element(U8)),
            _ => NAMED.iter().find(|(known, _)| *known == name).map(|(_, it)| Number::Element(*it)),
        };
        let holds = number.map(match (self.passing, self.is_vector) {
            (2, _) => Holds::Tensor,
            (_, 0) => Holds::Number,
            _ => Holds::Vectors,
        });
        Parameter {
            bytes: self.bytes as usize,
            is_pointer,
            holds: holds.unwrap_or(Holds::Anything),
        }
    }
}

impl Parameter {
    /// Whether a kernel gets what was meant from an array of `own` numbers that has these `bytes`.
    pub(crate) fn takes_array<B: AsRef<[u8]>>(
        self,
        own: Number,
        bytes: impl FnOnce() -> Result<B>,
    ) -> Result<bool> {
        match (self.is_pointer, self.holds) {
            (_, Holds::Anything) => Ok(true),
            (false, Holds::Number(_) | Holds::Vectors(_)) => Ok(false),
            (_, Holds::Vectors(_)) if own == Number::Element(U8) => Ok(true),
            (_, Holds::Number(wanted) | Holds::Vectors(wanted) | Holds::Tensor(wanted)) => {
                own.suits(wanted, bytes)
            }
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.is_pointer, self.holds) {
            (_, Holds::Tensor(number)) => write!(f, "is a tensor of {number}"),
            (true, Holds::Number(number)) => write!(f, "points to {number}"),
            (true, Holds::Vectors(number)) => write!(f, "points to vectors of {number}"),
            (true, Holds::Anything) => f.write_str("is a pointer"),
            (false, Holds::Number(number)) => write!(f, "is one {number}"),
            (false, _) => f.write_str("is a struct"),
        }
    }
}

/// Text to follow a source, which leaves a table of each kernel's parameters in the code.
pub(super) fn tables(kernels: &[&str]) -> String {
    let table = |(index, name)| {
        format!(
            "extern \"C\" {{ WAVEMMA_TABLE auto wavemma_parameters_{index} = wavemma_table_of<decltype(&::{name} )>; }}\n"
        )
    };
    let tables: String = kernels.iter().enumerate().map(table).collect();
    format!("#include <wavemma-internal/prelude/parameters.hpp>\n{tables}")
}

fn constant<'a>(file: &object::File<'a>, name: &str) -> Option<&'a [u8]> {
    let symbol = file.symbol_by_name(name)?;
    let section = file.section_by_index(symbol.section_index()?).ok()?;
    section.data_range(symbol.address(), symbol.size()).ok()?
}

/// Those of the kernel that was at `index` in the list given to [`tables`].
pub(crate) fn parameters(code: &[u8], index: usize) -> Result<Vec<Parameter>> {
    let bytes = constant(&parse(code)?, &format!("wavemma_parameters_{index}"))
        .ok_or_else(|| Error::missing("compiler", "its output lacks the kernel's parameters"))?;
    let records =
        bytes.chunks_exact(size_of::<Record>()).map(bytemuck::pod_read_unaligned::<Record>);
    Ok(records.take_while(|it| it.bytes != 0).map(|it| it.parameter()).collect())
}

/// The threads and the bytes of shared memory that `WAVEMMA_DECLARE_LAUNCH` gave `kernel`.
pub(crate) fn declared_launch(code: &[u8], kernel: &str) -> Option<[u32; 2]> {
    let bytes = constant(&parse(code).ok()?, &format!("wavemma_launch_{kernel}"))?;
    bytemuck::try_pod_read_unaligned(bytes).ok()
}
