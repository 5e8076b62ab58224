//! `wavemma run` without `--kernel`.

use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Error;
use crate::emulator::{Options, Profile};
use crate::program::{Observer, Program};
use signal_hook::low_level::{emulate_default_handler, exit};

use super::{Outcome, status_for, terminal};

/// Standard output is the program's, so all of this goes to standard error.
pub(super) struct Report {
    pub profiles: bool,
    pub json: bool,
    pub faults: AtomicUsize,
}

impl Observer for Report {
    fn fault(&self, error: &Error) {
        self.faults.fetch_add(1, Relaxed);
        terminal::note(format_args!("error: {error}"));
    }

    fn end(&self, error: &Error, signal: Option<i32>) -> ! {
        terminal::error(error);
        crate::toolchain::remove_temporary_files();
        // It returns only for a signal that does not end a process.
        let _ = signal.map(emulate_default_handler);
        exit(status_for(error).into())
    }

    fn exit(&self, status: i32, profile: &Profile) {
        match (self.profiles, self.json) {
            (true, true) => terminal::note(serde_json::json!({ "profile": profile })),
            (true, false) => terminal::note(profile),
            _ => {}
        }
        let faults = self.faults.load(Relaxed);
        if faults > 0 {
            terminal::note(format_args!(
                "the emulator found {faults} fault{}",
                if faults > 1 { "s" } else { "" }
            ));
            exit(if status == 0 { 1 } else { status });
        }
    }
}

pub(super) fn run(
    program: Program,
    arguments: &[OsString],
    options: Options,
    report: Report,
) -> Outcome {
    // SAFETY: Rust ignores this signal, and a C++ program expects to end at it. To run the user's own
    // code is what this command is for, and the process does nothing else.
    let status = unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        program.run(arguments, options, report.profiles, Box::leak(Box::new(report)))
    }?;
    std::process::exit(status)
}
