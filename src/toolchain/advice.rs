//! Advice on source that cannot be compiled here, put before the compiler's own words.

use crate::error::Error;

pub(super) fn added(mut error: Error, for_emulator: bool) -> Error {
    const OF_ASSEMBLY: [&str; 5] =
        ["inline asm", " in asm", "in 'asm'", "Assembler messages", "instruction mnemonic"];
    let Error::Compile { log, .. } = &mut error else { return error };
    let undeclared = |line: &str| line.contains("declared") && line.contains("__builtin_amdgcn_");
    let note = if log.contains("<<<") || log.contains("hipLaunchKernel") {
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
