//! Each check finds its planted fault, at its line, and passes the mended twin.

use wavemma::emulator::{Checks, Options};
use wavemma::{Device, Error, Kernel, Launch, Source};

use crate::common::{assert_mentions, is_alone, target};
use crate::marked_line;

const TEXT: &str = include_str!("kernels/faults.hip");

/// Each kernel, the thread at fault where that is the same on all targets, and words of the message.
const FAULTS: &[(&str, Option<u32>, &[&str])] = &[
    (
        "raw_read",
        Some(127),
        &["reads 4 bytes out of bounds", "byte 1024 of the buffer of argument 1"],
    ),
    (
        "raw_write",
        Some(0),
        &["writes 4 bytes out of bounds", "byte -4 of the buffer of argument 2"],
    ),
    ("far_write", Some(0), &["out of bounds", "in no buffer"]),
    ("wide_read", Some(31), &["reads 32 bytes out of bounds"]),
    ("read_only", Some(0), &["read-only", "argument 1"]),
    ("fragment_read", None, &["reads", "out of bounds", "argument 1"]),
    ("fragment_write", None, &["writes", "out of bounds", "argument 2"]),
    (
        "static_overrun",
        Some(0),
        &["out of bounds", "byte 512 of shared array `first`, which has 512"],
    ),
    ("dynamic_overrun", Some(127), &["out of bounds", "byte 512 of the dynamic shared memory"]),
    ("restored_store", Some(64), &["race", "it writes byte 0", "wrote it"]),
    ("last_read", Some(127), &["nothing has written byte 508"]),
    ("misaligned_vector", Some(0), &["misaligned", "multiple of 16", "byte 4 of"]),
    ("misaligned_store", Some(0), &["misaligned", "multiple of 8"]),
    ("misaligned_fragment", Some(0), &["misaligned", "byte 2 of"]),
    ("read_after_write", Some(64), &["race", "thread 0 (wave 0) wrote it", "barrier is missing"]),
    ("write_after_read", Some(64), &["race", "thread 0 (wave 0) read it"]),
    ("fragment_race", None, &["race", "`staged`", "wrote it"]),
    ("lost_update", Some(64), &["race", "`total`"]),
    ("lockstep", Some(1), &["race", "lane 0 of the same wave read it"]),
    ("unwritten", Some(0), &["nothing has written byte 508"]),
    ("never_written", Some(0), &["nothing has written byte 0"]),
    ("some_lanes_wait", Some(0), &["only some threads", "barrier", "thread 16 has left"]),
    ("some_waves_wait", Some(0), &["only some threads", "thread 64 has left"]),
    ("two_barriers", Some(0), &["only some threads", "thread 64 is at a barrier at"]),
    (
        "some_lanes_multiply",
        Some(0),
        &["only some lanes", "matrix instruction", "thread 1 is at a barrier"],
    ),
    ("some_lanes_load", Some(0), &["only some lanes", "thread 5 has left"]),
    ("endless", None, &["limit of 5000000 steps"]),
    ("division", Some(0), &["division by zero"]),
    ("assertion", Some(127), &["assertion", "128 - planted"]),
    ("overflow", Some(0), &["stack overflowed"]),
];

fn load(name: &str, options: Options, kernels: &[&str]) -> (Device, Vec<Kernel>) {
    let device = Device::emulator(target(name), options).unwrap();
    // SAFETY: the source has no globals.
    let kernels = unsafe { device.kernels(&Source::new("faults.hip", TEXT), kernels) }.unwrap();
    (device, kernels)
}

fn run(device: &Device, kernel: &Kernel, launch: Launch, planted: i32) -> wavemma::Result<()> {
    let (input, mut out) = (device.upload(&[1.0f32; 256])?, device.upload(&[0.0f32; 256])?);
    let arguments = [(&input).into(), (&mut out).into(), planted.into()];
    // SAFETY: the arguments match, and each fault is one that the emulator stops.
    unsafe { kernel.launch(&device.stream()?, launch.shared_bytes(512), &arguments) }
}

fn find_all(name: &str) {
    let names: Vec<&str> = FAULTS.iter().map(|(name, ..)| *name).collect();
    let (device, kernels) = load(name, Options::default().step_limit(5_000_000), &names);
    for (kernel, (name, at, words)) in kernels.iter().zip(FAULTS) {
        let error = run(&device, kernel, Launch::new(1, 128), 1).expect_err(name);
        assert_mentions(&error, words);
        let Error::Fault { kernel: named, thread, lane, line, .. } = &error else {
            panic!("{error}")
        };
        assert_eq!(
            (named.as_str(), line),
            (*name, &format!("faults.hip:{}", marked_line(TEXT, name))),
            "{error}"
        );
        assert_eq!(*thread, at.unwrap_or(*thread), "{error}");
        assert_eq!(*lane, thread % device.kernel_target().unwrap().wave_size());
        run(&device, kernel, Launch::new(1, 128), 0).unwrap();
    }
    let loads = &kernels[names.iter().position(|name| *name == "some_lanes_load").unwrap()];
    let error = run(&device, loads, Launch::new(1, 80), 0).unwrap_err();
    assert_mentions(&error, &["80 threads is not a whole number of waves"]);
}

#[test]
fn every_fault_is_found_on_cdna() {
    find_all("gfx942");
}

#[test]
fn every_fault_is_found_on_rdna() {
    find_all("gfx1100");
}

#[test]
fn every_fault_is_found_on_nvidia() {
    find_all("sm_80");
}

#[test]
fn without_checks_a_signal_is_still_an_error_and_the_first_block_is_named() {
    let names = ["division", "far_write", "some_lanes_multiply", "unwritten"];
    let (device, kernels) = load("gfx1201", Options::default().checks(Checks::Off), &names);
    for (kernel, name) in kernels.iter().zip(&names[..3]) {
        let error = run(&device, kernel, Launch::new([40, 3], 128), 1).unwrap_err();
        assert_mentions(
            &error,
            &[&format!("faults.hip:{}:", marked_line(TEXT, name)), "block [0, 0, 0]"],
        );
    }
    run(&device, &kernels[3], Launch::new(1, 128), 1).unwrap();
}

#[test]
fn a_loop_must_wait_for_its_sparse_multiply() {
    const LOOP: &str = r#"#include <wavemma/tile.hpp>
        using namespace wavemma;
        struct shared { shared_tile<64, 16, f16, col_major> b; sparse_tile<f16> a; };
        extern "C" __global__ void repeat(int rounds, int waits) {
            shared& memory = dynamic_shared<shared>();
            if (threadIdx.x == 0) memset(&memory, 0x44, sizeof(memory));
            synchronize_workgroup();
            warp_group::sum<16> sum{};
            _Pragma("unroll 1") for (int round = 0; round < rounds; ++round) {
                warp_group::mma_async(sum, memory.a, memory.b, true);
                waits ? warp_group::wait<0>() : warp_group::wait<1>();
            }
            warp_group::wait_for(sum);
        }"#;
    let device = Device::emulator(target("sm_90a"), Options::default()).unwrap();
    // SAFETY: the source has no globals, the arguments match, and the emulator stops the fault.
    let run = |waits: i32| unsafe {
        let kernel = device.kernel(&Source::new("loop.hip", LOOP), "repeat")?;
        let launch = Launch::new(1, 128).shared_bytes(8 << 10);
        kernel.launch(&device.stream()?, launch, &[4i32.into(), waits.into()])
    };
    run(1).unwrap();
    assert_mentions(&run(0).unwrap_err(), &["loop.hip:10", "still running", "wait for it"]);
}

#[test]
fn a_thread_that_rust_did_not_start_survives_an_overflow_and_the_hosts_handler_comes_back() {
    const NAME: &str = "faults::a_thread_that_rust_did_not_start_survives_an_overflow_and_the_hosts_handler_comes_back";
    extern "C" fn hosts_handler(_: i32) {}
    extern "C" fn overflow(outcome: *mut libc::c_void) -> *mut libc::c_void {
        let (device, kernels) = load("gfx942", Options::default(), &["overflow"]);
        let error = run(&device, &kernels[0], Launch::new(1, 128), 1).unwrap_err();
        // SAFETY: it is the string below, whose owner waits for this thread.
        unsafe { *outcome.cast() = error.to_string() };
        outcome
    }
    // Handlers belong to the whole process.
    if !is_alone(NAME) {
        return;
    }
    let (handler, mut outcome, mut thread) =
        (hosts_handler as *const () as usize, String::new(), 0);
    // SAFETY: the handler does nothing, and the thread is joined before its string is read.
    let afterwards = unsafe {
        libc::signal(libc::SIGSEGV, handler);
        libc::pthread_create(&mut thread, std::ptr::null(), overflow, (&raw mut outcome).cast());
        libc::pthread_join(thread, std::ptr::null_mut());
        libc::signal(libc::SIGSEGV, libc::SIG_DFL)
    };
    assert_mentions(&outcome, &["stack overflowed"]);
    assert_eq!(afterwards, handler);
}
