//! What a user sees of a source that does not compile: their own line first, then little more.

use itertools::Itertools;

use crate::error::Error;

/// With the line that names the file, and one of advice, a message stays under 15.
const MOST_LINES: usize = 11;
const LONGEST_LINE: usize = 400;

fn is_ours(line: &str) -> bool {
    ["wavemma/", "wavemma-internal/", "rocwmma/", "/usr/", "<"]
        .iter()
        .any(|it| line.starts_with(it))
        || line.contains("/include/c++/")
}

/// The first error, led by the user's line that it comes from.
fn digest(log: &str) -> String {
    let is_error = |line: &&str| {
        !line.starts_with(' ') && (line.contains("error:") || line.contains(": error"))
    };
    let is_filler = |line: &&str| {
        line.trim().is_empty()
            || ["In file included from", "    from "].iter().any(|it| line.contains(it))
            || line.contains(" generated when compiling")
    };
    let lines = Vec::from_iter(log.lines().filter(|line| !is_filler(line)));
    let first = lines
        .iter()
        .position(is_error)
        .filter(|_| !log.contains("linker command failed") && !log.contains("ld returned"))
        .unwrap_or(0);
    let count = lines.iter().copied().filter(is_error).count();
    let end =
        lines.iter().skip(first + 1).position(is_error).map_or(lines.len(), |it| first + 1 + it);
    let mut shown = Vec::from_iter(
        lines[first..end].iter().map(|line| line.chars().take(LONGEST_LINE).collect::<String>()),
    );
    if shown.first().is_some_and(|line| is_ours(line)) {
        let is_users = |line: &&&str| {
            !line.starts_with(' ')
                && !is_ours(line)
                && line.split(':').nth(1).is_some_and(|it| it.parse::<u32>().is_ok())
        };
        // clang tells what led to an error after it, and g++ before.
        let place = lines[first..end]
            .iter()
            .find(is_users)
            .or(lines[..first].iter().rfind(is_users))
            .map(|it| it.split(':').take(2).join(":"));
        shown.splice(
            ..0,
            place.map(|place| format!("{place}: this line leads to an error in a header:")),
        );
    }
    shown.truncate(MOST_LINES);
    shown.extend((count > 1).then(|| format!("(and {} more errors)", count - 1)));
    shown.join("\n")
}

pub(super) fn added(mut error: Error, for_emulator: bool) -> Error {
    const OF_ASSEMBLY: [&str; 3] = ["in 'asm'", "Assembler messages", "instruction mnemonic"];
    let Error::Compile { log, summary, .. } = &mut error else { return error };
    let undeclared = |line: &str| line.contains("declared") && line.contains("__builtin_amdgcn_");
    let lacks_runtime = |line: &str| {
        (line.contains("declared") || line.contains("undefined"))
            && ["hipLaunchKernel", "CallConfiguration", "ConfigureCall"]
                .iter()
                .any(|it| line.contains(it))
    };
    // As g++ and NVRTC refuse one.
    let lacks_launches =
        log.contains("<<<") && ["expected primary", "): error"].iter().any(|it| log.contains(it));
    let note = if log.lines().any(lacks_runtime) || lacks_launches {
        "\nThis compiler takes no host code, such as a `<<<>>>` launch. Include <hip/hip_runtime.h>, or \
         run the whole program: `wavemma run FILE`, without --kernel"
    } else if for_emulator && OF_ASSEMBLY.iter().any(|words| log.contains(words)) {
        "\nInline assembly is emulated only with clang++. Install it, or name it in WAVEMMA_CXX"
    } else if for_emulator && log.lines().any(undeclared) {
        "\nThis builtin is not emulated, or the target lacks it. Use the library, or put it under \
         `#ifndef WAVEMMA_EMULATOR` with plain C++ beside it"
    } else {
        ""
    };
    *summary = digest(log) + note;
    error
}
