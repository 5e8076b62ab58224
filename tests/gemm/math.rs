//! The math that we supply where there is no ROCm.

use std::process::Command;

use wavemma::Source;
use wavemma::toolchain::{CompilerFor, Emit, compile, find_compiler};

use crate::common::{finish, repository, target};

/// The prelude's own code, compiled for the host beside the C library's long double functions.
const PROGRAM: &str = r#"
extern "C" long double tanhl(long double), erfl(long double), expl(long double);
extern "C" int printf(const char*, ...);
#define __device__
#define __forceinline__ inline
#define __builtin_amdgcn_exp2f __builtin_exp2f
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
namespace ours {
#include "device/prelude/math.hpp"
}
long double error(long double found, long double exact, int bits) {
    return __builtin_fabsl(found - exact) / __builtin_fabsl(exact) * (1ll << bits);
}
int main() {
    long double worst = 0;
    for (double size = 1e-30; size < 700; size *= 1.003) {
        for (const double x : (const double[]){size, -size}) {
            const float y = float(x);
            const long double errors[] = {error(ours::tanh(x), tanhl(x), 52), error(ours::erf(x), erfl(x), 52), error(ours::exp(x), expl(x), 52),
                                          error(ours::tanhf(y), tanhl(y), 23), error(ours::erff(y), erfl(y), 23)};
            for (const long double it : errors) worst = it <= worst ? worst : it;
        }
    }
    const bool limits = ours::isnan(ours::tanhf(NAN)) && ours::isnan(ours::erff(NAN)) && ours::isnan(ours::exp(double(NAN))) &&
                        ours::tanhf(-INFINITY) == -1 && ours::erff(INFINITY) == 1 && ours::exp(-1e300) == 0 && ours::isinf(ours::exp(1e300));
    printf("%d %d", worst <= 12, limits);
}"#;

#[test]
fn tanh_erf_and_exp_are_within_12_units_in_the_last_place() {
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("math.cpp"), folder.path().join("math"));
    std::fs::write(&source, PROGRAM).unwrap();
    let mut compiler = Command::new(find_compiler(CompilerFor::Emulator).unwrap().path);
    finish(
        compiler
            .args(["-std=c++17", "-O1", "-w", "-I"])
            .arg(repository())
            .arg(&source)
            .arg("-o")
            .arg(&program),
    )
    .succeeded();
    assert_eq!(finish(&mut Command::new(program)).succeeded(), "1 1");
}

#[test]
fn it_links_with_no_device_library() {
    let text = "extern \"C\" __global__ void all(float* f, double* d) {
        f[0] = expf(f[0]) + logf(f[1]) + tanhf(f[2]) + erff(f[3]) + sqrtf(f[4]) + rsqrtf(f[5]) + fmaxf(f[6], exp2f(f[7]));
        d[threadIdx.x + blockDim.x * blockIdx.x + gridDim.y] = exp(d[0]) + tanh(d[1]) + erf(d[2]) + sqrt(d[3]) + max(d[4], 1.0);
    }";
    for name in ["gfx908", "gfx1201", "sm_80"] {
        let code = compile(&Source::new("math.hip", text), target(name), Emit::Object).unwrap();
        assert!(code.starts_with(b"\x7FELF"));
    }
}
