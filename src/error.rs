//! The crate's one error type.

use std::io;
use std::path::PathBuf;

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Each message names the thing at fault, the rule, and the way out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name that is not in the list it was looked up in.
    #[error("unknown {kind} `{name}`; {hint}")]
    #[non_exhaustive]
    UnknownName {
        /// What was being named: a type, a target, a kernel.
        kind: &'static str,
        /// The name as it was given.
        name: String,
        /// The names that would work.
        hint: String,
    },

    /// An argument that breaks a rule.
    #[error("{subject}: {rule}")]
    #[non_exhaustive]
    Invalid {
        /// The operand, file or setting at fault.
        subject: String,
        /// The rule, and how to meet it.
        rule: String,
    },

    /// A valid request that the target cannot carry out.
    #[error("{target} {reason}")]
    #[non_exhaustive]
    Unsupported {
        /// The target or device.
        target: String,
        /// What it lacks, and what would work.
        reason: String,
    },

    /// A valid problem that this device, or the kernel that was asked for, does not take.
    #[error("{subject}: {rule}")]
    #[non_exhaustive]
    Refused {
        /// The part of the problem, or the kernel.
        subject: String,
        /// Why, and what would work.
        rule: String,
    },

    /// A file that cannot be read or written.
    #[error("cannot {action} {}: {cause}{}", path.display(), usual_way_out(cause))]
    #[non_exhaustive]
    Io {
        /// What was being done to it.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// The operating system's reason.
        cause: io::Error,
    },

    /// Memory that cannot be had.
    #[error("cannot allocate {bytes} bytes on {place}; use a smaller size or a narrower type")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size asked for.
        bytes: u128,
        /// The host, or a device's name.
        place: String,
    },

    /// A compiler, driver or device that is absent or does not work.
    #[error("no usable {what}: {detail}")]
    Missing {
        /// What is needed.
        what: String,
        /// What was looked for, and how to get it.
        detail: String,
    },

    /// Source code that a compiler refused.
    #[error("{file} does not compile for {target}:\n{summary}")]
    #[non_exhaustive]
    Compile {
        /// The source's name.
        file: String,
        /// The target it was compiled for.
        target: String,
        /// The compiler's messages.
        log: String,
        /// The first of them, led by the source's own line.
        summary: String,
    },

    /// A call into a vendor's driver or library that failed.
    #[error("{call} failed: {message}")]
    #[non_exhaustive]
    Driver {
        /// The vendor's function.
        call: &'static str,
        /// The status that it returned.
        code: i32,
        /// The vendor's description of the failure.
        message: String,
    },

    /// A kernel that misbehaved on the emulator.
    #[error(
        "{line}: kernel `{kernel}`, block {block:?}, thread {thread} (lane {lane}): {fault}{}",
        listed(others)
    )]
    #[non_exhaustive]
    Fault {
        /// The kernel's name.
        kernel: String,
        /// The block's index in the grid.
        block: [u32; 3],
        /// The thread's flat index in the block.
        thread: u32,
        /// The thread's index in its wave.
        lane: u32,
        /// Where it was in the source, as `FILE:LINE`.
        line: String,
        /// What it did.
        fault: String,
        /// The launch's other distinct faults.
        others: Box<[Error]>,
    },

    /// A program's host code that misbehaved on the emulator.
    #[error("{line}: host code: {fault}")]
    #[non_exhaustive]
    HostFault {
        /// Where it was in the source, as `FILE:LINE`.
        line: String,
        /// What it did.
        fault: String,
    },

    /// Work that its caller stopped.
    #[error("interrupted")]
    Interrupted,

    /// A result that differs from the reference.
    #[error("wrong result: {detail}")]
    #[non_exhaustive]
    WrongResult {
        /// How many elements differ, and the first of them.
        detail: String,
    },
}

fn listed(others: &[Error]) -> String {
    others.iter().map(|error| format!("\nalso: {error}")).collect()
}

/// The kinds of [`Error`], for a program that acts on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument, name or file breaks a rule.
    Invalid,
    /// The request is valid, but not on this device or with this kernel.
    Unsupported,
    /// The host or the device has too little memory.
    OutOfMemory,
    /// A device or its driver is absent or failed, or a kernel misbehaved there.
    Device,
    /// A compiler is absent, or refused a source.
    Compiler,
    /// A file cannot be read or written.
    Io,
    /// The caller stopped the work.
    Interrupted,
}

/// Only for the system's own errors: ours say it themselves.
fn usual_way_out(cause: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match cause.raw_os_error().map(|_| cause.kind()) {
        Some(NotFound | NotADirectory | IsADirectory) => "; check the path",
        Some(PermissionDenied | ReadOnlyFilesystem) => "; get access to it, or use another place",
        Some(StorageFull | QuotaExceeded | FileTooLarge) => {
            "; free some space, or use another disk"
        }
        _ => "",
    }
}

impl Error {
    /// Which kind it is.
    pub fn kind(&self) -> ErrorKind {
        /// What is missing is a device's, unless its name has one of these.
        const TOOLCHAIN: [&str; 3] = ["compiler", "emulator", "headers"];
        match self {
            Self::UnknownName { .. } | Self::Invalid { .. } => ErrorKind::Invalid,
            Self::Unsupported { .. } | Self::Refused { .. } => ErrorKind::Unsupported,
            Self::OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Self::Driver { .. }
            | Self::Fault { .. }
            | Self::HostFault { .. }
            | Self::WrongResult { .. } => ErrorKind::Device,
            Self::Compile { .. } => ErrorKind::Compiler,
            Self::Missing { what, .. } if TOOLCHAIN.iter().any(|it| what.contains(it)) => {
                ErrorKind::Compiler
            }
            Self::Missing { .. } => ErrorKind::Device,
            Self::Io { .. } => ErrorKind::Io,
            Self::Interrupted => ErrorKind::Interrupted,
        }
    }

    pub(crate) fn refused(subject: impl ToString, rule: impl Into<String>) -> Self {
        Self::Refused { subject: subject.to_string(), rule: rule.into() }
    }

    pub(crate) fn driver(call: &'static str, code: i32, message: String) -> Self {
        Self::Driver { call, code, message }
    }

    pub(crate) fn invalid(subject: impl ToString, rule: impl Into<String>) -> Self {
        Self::Invalid { subject: subject.to_string(), rule: rule.into() }
    }

    pub(crate) fn unsupported(target: impl ToString, reason: impl Into<String>) -> Self {
        Self::Unsupported { target: target.to_string(), reason: reason.into() }
    }

    pub(crate) fn missing(what: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::Missing { what: what.into(), detail: detail.into() }
    }

    /// For `map_err` on an operation on `path`.
    pub(crate) fn io(
        action: &'static str,
        path: impl Into<PathBuf>,
    ) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.into(), cause }
    }

    /// For a file whose place the user did not name: says how to name another.
    pub(crate) fn moved_by(mut self, setting: &str) -> Self {
        if let Self::Io { cause, .. } = &mut self {
            *cause =
                io::Error::new(cause.kind(), format!("{cause}; name another place with {setting}"));
        }
        self
    }

    /// Lists a short set of `known` names whole, and the nearest few of a long one.
    pub(crate) fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const LISTED_WHOLE: usize = 20;
        const NEAREST: usize = 5;
        let mut known: Vec<&str> = known.into_iter().collect();
        let hint = if known.is_empty() {
            "there are none".to_owned()
        } else if known.len() <= LISTED_WHOLE {
            format!("choose one of {}", known.join(", "))
        } else {
            let wanted = name.to_lowercase();
            known.sort_by_cached_key(|&candidate| {
                let lower = candidate.to_lowercase();
                (!lower.contains(&wanted), strsim::osa_distance(&wanted, &lower), candidate)
            });
            format!("the nearest are {}", known[..NEAREST].join(", "))
        };
        Self::UnknownName { kind, name: name.to_owned(), hint }
    }

    /// Whether a check ran and failed, as opposed to the input or the machine being at fault.
    pub fn is_failed_check(&self) -> bool {
        matches!(
            self,
            Self::Unsupported { .. }
                | Self::Fault { .. }
                | Self::HostFault { .. }
                | Self::WrongResult { .. }
        )
    }
}
