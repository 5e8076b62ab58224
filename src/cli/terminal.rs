//! Results, notes, progress and interrupts.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::progress::{self, Progress};
use crate::{emulator, toolchain};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Work that takes less than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
/// How often progress is written where there is no terminal to redraw it on.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// The tasks under way, the outermost first.
static TASKS: Mutex<Vec<(String, ProgressBar)>> = Mutex::new(Vec::new());

pub(super) fn start() {
    let notes = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .without_time()
        .with_target(false)
        .with_level(false);
    notes.init();
    progress::observe(update);
    thread::spawn(show);
    // A signal that the shell set to be ignored, as `nohup` does, stays so.
    if let Ok(signals) =
        Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|it| !is_ignored(*it)))
    {
        thread::spawn(|| die_tidily(signals));
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: the struct is plain C data, and with no new action the call only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The signal that the process is about to die of.
static INTERRUPT: AtomicI32 = AtomicI32::new(0);

fn die_of(signal: i32) {
    toolchain::remove_temporary_files();
    // It returns only for a signal that does not end a process.
    let _ = emulate_default_handler(signal);
}

fn die_tidily(mut signals: Signals) {
    for signal in signals.forever() {
        INTERRUPT.store(signal, Relaxed);
        stop_kernels("it was interrupted");
        die_of(signal);
    }
}

/// If a kernel is being emulated, its launch fails, and the process has time to end at that error.
fn stop_kernels(why: &'static str) {
    if emulator::stop_kernels(why) {
        thread::sleep(LOG_INTERVAL);
    }
}

/// Ends the process after `limit`, with status 1.
pub(super) fn limit_time(limit: Duration) {
    thread::spawn(move || {
        thread::sleep(limit);
        stop_kernels("it ran past the time limit");
        note("error: the time limit was reached, and not in an emulated kernel");
        toolchain::remove_temporary_files();
        signal_hook::low_level::exit(1);
    });
}

/// Writes the error that ends the command.
pub(super) fn error(message: impl Display) {
    note(format_args!("error: {message}"));
    match INTERRUPT.load(Relaxed) {
        0 => {}
        signal => die_of(signal),
    }
}

fn update(progress: Progress<'_>) {
    let Ok(mut tasks) = TASKS.lock() else { return };
    match tasks.iter().position(|(name, _)| name == progress.task) {
        Some(index) if progress.done == progress.total => tasks.remove(index).1.finish_and_clear(),
        Some(index) => tasks[index].1.set_position(progress.done),
        None if progress.done < progress.total => {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}");
            let bar =
                ProgressBar::hidden().with_style(style.unwrap_or(ProgressStyle::default_bar()));
            bar.set_length(progress.total);
            tasks.push((progress.task.to_owned(), bar.with_message(progress.task.to_owned())));
        }
        None => {}
    }
}

fn show() {
    let (mut logged, mut last_line) = (Instant::now(), String::new());
    loop {
        thread::sleep(PATIENCE / 5);
        let Ok(tasks) = TASKS.lock() else { return };
        let Some((name, bar)) = tasks.first().filter(|(_, bar)| bar.elapsed() > PATIENCE) else {
            continue;
        };
        if io::stderr().is_terminal() {
            if bar.is_hidden() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.tick();
        } else if logged.elapsed() > LOG_INTERVAL {
            let line = format!("{name}: {}%", 100 * bar.position() / bar.length().unwrap_or(1));
            if line != last_line {
                note(&line);
                (logged, last_line) = (Instant::now(), line);
            }
        }
    }
}

/// Writes a line of results. If their reader has gone, as `head` does, the work goes on, and the exit
/// status is still the work's.
pub(super) fn result(line: impl Display) {
    if let Err(cause) = writeln!(io::stdout(), "{line}")
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        note(format_args!("error: cannot write the results: {cause}"));
        toolchain::remove_temporary_files();
        std::process::exit(2);
    }
}

pub(super) fn json(value: &impl serde::Serialize) {
    result(serde_json::to_string(value).expect("reports have only string keys"));
}

pub(super) fn note(line: impl Display) {
    // With stderr gone there is nowhere to report that.
    let _ = writeln!(io::stderr(), "{line}");
}
