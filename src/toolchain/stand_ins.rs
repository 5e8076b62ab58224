//! What stands in for HIP's headers where there is no ROCm, and what cannot be stood in for.

use super::Source;
use crate::error::Error;

/// Each header, and the prelude's file that it includes. The runtime's part is always there.
const HIP: [(&str, Option<&str>); 7] = [
    ("hip/hip_runtime.h", None),
    ("hip/hip_runtime_api.h", None),
    ("hip/hip_vector_types.h", None),
    ("hip/hip_fp16.h", Some("fp16")),
    ("hip/hip_bf16.h", Some("bf16")),
    ("hip/hip_bfloat16.h", Some("bf16")),
    ("hip/hip_fp8.h", Some("fp8")),
];

/// The C library's headers, which NVRTC lacks.
pub(super) const STANDARD: [&str; 12] = [
    "assert.h", "cassert", "math.h", "cmath", "stddef.h", "cstddef", "stdint.h", "cstdint",
    "stdio.h", "cstdio", "string.h", "cstring",
];

/// `source`, with a header for each name that it does not bring itself.
pub(super) fn with_headers<'a>(
    mut source: Source,
    headers: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
) -> Source {
    for (name, file) in headers {
        if source.all_headers().all(|(given, _)| given != name) {
            let text = file.map(|file| format!("#include <wavemma-internal/prelude/{file}.hpp>\n"));
            source = source.header(name, text.unwrap_or_default());
        }
    }
    source
}

pub(super) fn with_hip_headers(source: Source) -> Source {
    with_headers(source, HIP)
}

/// Puts the name of what cannot be compiled, and the way out, before the compiler's own words.
pub(super) fn explained(mut error: Error, source: &Source, for_emulator: bool) -> Error {
    const OF_ASSEMBLY: [&str; 5] =
        ["inline asm", " in asm", "in 'asm'", "Assembler messages", "instruction mnemonic"];
    let Error::Compile { log, .. } = &mut error else { return error };
    let undeclared = |line: &str| line.contains("declared") && line.contains("__builtin_amdgcn_");
    let launches = log.contains("<<<")
        || log.contains("hipLaunchKernel")
        || (source.text.contains("<<<") && log.contains("'<'"));
    let note = if launches {
        "host code, such as a `<<<>>>` launch, is not taken. Keep the kernels in a file of their own, \
         and launch them with `wavemma run` or `Kernel::launch`"
    } else if for_emulator && OF_ASSEMBLY.iter().any(|words| log.contains(words)) {
        "inline assembly is not emulated. Use a builtin or the library, or put it under \
         `#ifndef WAVEMMA_EMULATOR` with plain C++ beside it"
    } else if for_emulator && log.lines().any(undeclared) {
        "this builtin is not emulated, or the target lacks it. Use the library, or put it under \
         `#ifndef WAVEMMA_EMULATOR` with plain C++ beside it"
    } else {
        return error;
    };
    *log = format!("{note}.\n{log}");
    error
}
