//! fp8 beyond the catalogue's word: what compiles, and what a device does with a byte.

use crate::error::{Error, Result};
use crate::numeric::ElementType;
use crate::runtime::{Device, Launch};
use crate::target::{Fp8Encoding, Target};
use crate::toolchain::installs::rocm_roots;
use crate::toolchain::{self, Emit, Source};

/// 2.0 in OCP's e4m3, and 1.0 in FNUZ.
const TELLING_BYTE: u8 = 0x40;
const DEPTH: usize = 64;

/// Multiplies fragments of one byte by each other, with the target's own instruction.
fn source() -> Source {
    let text = r#"#include <wavemma/wavemma.hpp>
using namespace wavemma;
extern "C" __global__ void square(float* out, unsigned char byte) {
    fragment<matrix_a, 16, 16, DEPTH, target::fp8> a;
    fragment<matrix_b, 16, 16, DEPTH, target::fp8> b;
    fragment<accumulator, 16, 16, DEPTH, float> sum{};
    fill_fragment(a, target::fp8::from_bits(byte));
    fill_fragment(b, target::fp8::from_bits(byte));
    mma_sync(sum, a, b, sum);
    if (lane_id() == 0) *out = sum.x[0];
}
"#;
    Source::built_in("fp8_probe.hip", text).define("DEPTH", DEPTH)
}

/// Whether the compiler at hand builds a target's fp8 instructions.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fp8Compiles {
    /// It made a code object that multiplies fp8.
    Yes,
    /// The target has no such instruction.
    NotNative,
    /// There is no compiler, or it failed: the first line of the reason.
    No(String),
}

/// Finds out by compiling, since a version number proves nothing.
pub fn fp8_compiles(target: Target) -> Fp8Compiles {
    if target.fp8().is_none() {
        return Fp8Compiles::NotNative;
    }
    match toolchain::compile(&source(), target, Emit::Object) {
        Ok(_) => Fp8Compiles::Yes,
        Err(Error::Compile { log, .. }) => Fp8Compiles::No(
            log.lines().find(|line| line.contains("error")).unwrap_or(&log).to_owned(),
        ),
        Err(Error::Missing { what, .. }) => Fp8Compiles::No(format!("no usable {what}")),
        Err(other) => Fp8Compiles::No(other.to_string()),
    }
}

/// The fp8 types that `<hip/hip_fp8.h>` declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct HeaderFp8 {
    /// `__hip_fp8_e4m3`, from ROCm 6.3 on.
    pub ocp: bool,
    /// `__hip_fp8_e4m3_fnuz`, from ROCm 6.2 on.
    pub fnuz: bool,
}

/// Finds out by compiling against the headers under `ROCM_PATH`, or those of pip's ROCm.
pub fn hip_header_fp8() -> Result<HeaderFp8> {
    let include = rocm_roots().map(|root| root.join("include")).find(|it| it.join("hip").is_dir());
    let detail = "looked under ROCM_PATH, by default /opt/rocm, and in pip's packages; wavemma does not need them";
    let include = include.ok_or_else(|| Error::missing("HIP headers", detail))?;
    let declares = |name| {
        toolchain::compiles_against(
            &include,
            &format!("#include <hip/hip_fp8.h>\nstatic_assert(sizeof({name}) == 1);\n"),
        )
    };
    Ok(HeaderFp8 { ocp: declares("__hip_fp8_e4m3")?, fnuz: declares("__hip_fp8_e4m3_fnuz")? })
}

impl Device {
    /// Runs an fp8 multiply, and tells from the result which encoding the device took the bytes in.
    /// `None` for a device whose matrix cores have no fp8.
    pub fn measure_fp8(&self) -> Result<Option<Fp8Encoding>> {
        let Some(target) = self.target().filter(|target| target.fp8().is_some()) else {
            return Ok(None);
        };
        let mut out = self.zeros(ElementType::F32, 1)?;
        let arguments = [(&mut out).into(), TELLING_BYTE.into()];
        // SAFETY: the source has no global variables, and the kernel writes one float to `out`.
        unsafe {
            self.kernel(&source(), "square")?.launch(
                &self.stream()?,
                Launch::new(1, target.wave_size()),
                &arguments,
            )
        }?;
        let sum = f64::from(out.to_vec::<f32>()?[0]);
        let explains = |encoding: &Fp8Encoding| {
            encoding.types()[0].decode(TELLING_BYTE.into()).powi(2) * DEPTH as f64 == sum
        };
        let found = [Fp8Encoding::Ocp, Fp8Encoding::Fnuz].into_iter().find(explains);
        found.map(Some).ok_or_else(|| Error::WrongResult {
            detail: format!("{self} made {sum} of an fp8 product, which fits neither encoding"),
        })
    }
}
