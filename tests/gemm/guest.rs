//! Living in a process that has its own GPU runtime, streams and children.

use std::env;
use std::ffi::c_int;
use std::process::Command;

use wavemma::ElementType::{F16, F32};
use wavemma::{Buffer, Data, Device, ErrorKind, Inputs, Plan, Problem, Shape, Source, Stream, f16};

use crate::common::{Folder, assert_mentions, emulator, finish, gpu, is_alone, mock_hip};

/// Runs the test `name` again in a process of its own, whose host has loaded the mock from where no
/// search would find it. There it runs `work`; here it gives the calls between each `<` and `>`.
fn as_a_guest(name: &str, work: fn(&libloading::Library)) -> Option<Vec<String>> {
    if let Some(path) = env::var_os("HOSTS_RUNTIME") {
        // SAFETY: the mock has no initialisers.
        work(&unsafe { libloading::Library::new(path) }.unwrap());
        return None;
    }
    let (folder, mut again) = (Folder::new(), Command::new(env::current_exe().unwrap()));
    let runtime = folder.at("libamdhip64.so.99");
    std::fs::rename(mock_hip(folder.path(), "RECORDS"), &runtime).unwrap();
    again.args(["--exact", &format!("guest::{name}"), "--nocapture"]).env_remove("WAVEMMA_HIP");
    let finished = finish(again.env("HOSTS_RUNTIME", runtime));
    let calls = finished.stderr.split(['<', '>']).skip(1).step_by(2).map(str::to_owned).collect();
    assert_mentions(&finished.succeeded(), &["1 passed"]);
    Some(calls)
}

fn watched<T>(work: impl FnOnce() -> T) -> T {
    eprint!("<");
    let result = work();
    eprint!(">");
    result
}

/// On the mock's device 1. It has a workspace.
fn split_plan(m: usize) -> (Plan, Buffer, Buffer) {
    let device = Device::open("hip:1").unwrap();
    let plan = Plan::new(&device, Problem::new(Shape::new(m, 16, 65536), F16)).unwrap();
    assert!(plan.workspace_bytes() > 0);
    let (a, d) = (device.zeros(F16, 16 << 16).unwrap(), plan.output_buffer().unwrap());
    (plan, a, d)
}

fn numbered(plan: &Plan, number: usize) -> Stream {
    // SAFETY: the mock takes any handle.
    unsafe { plan.device().borrow_stream(number as _) }
}

#[test]
fn it_uses_the_hosts_runtime_and_leaves_its_current_device() {
    let calls = as_a_guest("it_uses_the_hosts_runtime_and_leaves_its_current_device", |host| {
        let (plan, a, mut d) = split_plan(16);
        watched(|| plan.run(&numbered(&plan, 7), Inputs::new(&a, &a), &mut d)).unwrap();
        let mut current = -1;
        // SAFETY: that is the function's type.
        unsafe {
            host.get::<extern "C" fn(&mut c_int) -> c_int>(b"hipGetDevice").unwrap()(&mut current)
        };
        assert_eq!(current, 0);
    });
    calls.inspect(|calls| assert_mentions(&calls[0], &["[device 1,"]));
}

#[test]
fn nothing_waits_when_a_stream_changes_or_a_plan_is_dropped() {
    let calls = as_a_guest("nothing_waits_when_a_stream_changes_or_a_plan_is_dropped", |_| {
        let (plan, a, mut d) = split_plan(16);
        let device = plan.device().clone();
        watched(|| {
            for number in [7, 8, 7] {
                plan.run(&numbered(&plan, number), Inputs::new(&a, &a), &mut d).unwrap();
            }
            drop((plan, a, d));
        });
        watched(|| device.synchronize()).unwrap();
    });
    let Some([dropping, waiting]) = calls.as_deref() else { return assert_eq!(calls, None) };
    assert!(
        !["Synchronize", "free", "Unload"].iter().any(|it| dropping.contains(it)),
        "{dropping}"
    );
    assert_eq!(waiting, "[hipDeviceSynchronize][free][free][free]");
}

#[test]
fn streams_that_share_a_buffer_or_a_workspace_take_turns() {
    let calls = as_a_guest("streams_that_share_a_buffer_or_a_workspace_take_turns", |_| {
        let (plan, mut a, mut d) = split_plan(16);
        let (mut other_d, streams) =
            (plan.output_buffer().unwrap(), [7, 8, 9].map(|it| numbered(&plan, it)));
        let run = |stream: usize, a: &Buffer, d: &mut Buffer| {
            watched(|| plan.run(&streams[stream], Inputs::new(a, a), d)).unwrap()
        };
        run(0, &a, &mut d);
        run(0, &a, &mut d);
        run(1, &a, &mut other_d);
        watched(|| streams[2].fill_bytes(&mut a, 0)).unwrap();
        run(0, &a, &mut d);
    });
    let Some(calls) = calls else { return };
    let waits = |calls: &String| {
        let mut waits = Vec::from_iter(calls.split(['[', ']']).filter(|it| it.contains("follows")));
        waits.dedup();
        waits.join(", ")
    };
    let expected = ["", "", "8 follows 7", "9 follows 7, 9 follows 8", "7 follows 9, 7 follows 8"];
    assert_eq!(Vec::from_iter(calls.iter().map(waits)), expected);
    assert!(!calls[1].contains("Event"), "{}", calls[1]);
}

#[test]
#[ignore = "needs a GPU"]
fn streams_take_turns_on_the_gpu() {
    const EDGE: usize = 4096;
    let device = gpu();
    let problem = Problem::new(Shape::new(EDGE, EDGE, EDGE), F16);
    let plan = Plan::new(&device, problem.beta(1.0)).unwrap();
    let streams = [(); 3].map(|()| device.stream().unwrap());
    let mut ones = device.upload(&vec![f16::ONE; EDGE * EDGE]).unwrap();
    let mut d = device.zeros(F32, EDGE * EDGE).unwrap();
    for stream in streams[..2].iter().cycle().take(20) {
        plan.run(stream, Inputs::new(&ones, &ones).c_in_d(), &mut d).unwrap();
    }
    streams[2].fill_bytes(&mut ones, 0).unwrap();
    drop((plan, ones));
    assert!(d.to_vec::<f32>().unwrap().iter().all(|it| *it == 20.0 * EDGE as f32));
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn it_uses_the_hosts_cuda_context_and_leaves_the_current_one_on_the_gpu() {
    type Call = unsafe extern "C" fn(*mut usize, u32, u64) -> i32;
    const CONTEXT_OF_POINTER: u32 = 1;
    // SAFETY: these are the driver's functions. Each writes one handle, and ignores further arguments.
    unsafe {
        let driver = libloading::Library::new("libcuda.so.1").unwrap();
        let ask = |name: &str, first: u32, second: u64| {
            let mut handle = 0;
            assert_eq!(driver.get::<Call>(name).unwrap()(&mut handle, first, second), 0, "{name}");
            handle
        };
        let primary = gpu();
        assert_eq!(ask("cuCtxGetCurrent", 0, 0), 0);
        let own = ask("cuCtxCreate_v2", 0, 0);
        for (device, is_own) in [(gpu(), true), (primary, false)] {
            let plan = Plan::new(&device, Problem::new(Shape::new(8, 8, 8), F16)).unwrap();
            plan.self_test(wavemma::Data::SmallIntegers).unwrap();
            let d = plan.output_buffer().unwrap();
            let owner = ask("cuPointerGetAttribute", CONTEXT_OF_POINTER, d.as_raw() as u64);
            assert_eq!((owner == own, ask("cuCtxGetCurrent", 0, 0)), (is_own, own));
        }
    }
}

#[test]
fn plans_share_their_loaded_kernels() {
    let calls = as_a_guest("plans_share_their_loaded_kernels", |_| {
        watched(|| drop(split_plan(15)));
        watched(|| drop(split_plan(14)));
    });
    let Some(calls) = calls else { return };
    assert_eq!(Vec::from_iter(calls.iter().map(|it| it.matches("[load]").count())), [2, 0]);
}

#[test]
fn a_forked_child_multiplies_on_the_cpu() {
    const NAME: &str = "guest::a_forked_child_multiplies_on_the_cpu";
    // Other tests' threads may hold locks.
    if !is_alone(NAME) {
        return;
    }
    let (device, problem) =
        (Device::open("cpu").unwrap(), Problem::new(Shape::new(400, 400, 400), F32));
    let plan = Plan::new(&device, problem).unwrap();
    plan.self_test(Data::SmallIntegers).unwrap();
    let mut status = -1;
    // SAFETY: the child only computes, and leaves without unwinding.
    unsafe {
        match libc::fork() {
            0 => {
                libc::alarm(60);
                let anew = Plan::new(&device, problem).and_then(|it| it.self_test(Data::Random));
                libc::_exit(plan.self_test(Data::SmallIntegers).and(anew).is_err().into());
            }
            child => libc::waitpid(child, &mut status, 0),
        }
    };
    assert_eq!(status, 0);
}

#[test]
fn errors_have_kinds() {
    let (cpu, cdna) = (Device::open("cpu").unwrap(), emulator("gfx90a"));
    let problem = Problem::new(Shape::new(8, 8, 8), F16);
    let convolution =
        Problem::convolution(wavemma::Convolution::new([1, 4, 4, 2], 3, [2, 2]), F16).unwrap();
    // SAFETY: neither source has globals.
    let load = |text| unsafe { cdna.kernel(&Source::new("k.hip", text), "k") };
    let trap = load("extern \"C\" __global__ void k() { __builtin_trap(); }").unwrap();
    // SAFETY: it takes no arguments, and the emulator stops it.
    let trapped = unsafe { trap.launch(&cdna.stream().unwrap(), wavemma::Launch::new(1, 64), &[]) };
    for (error, kind) in [
        (Plan::new(&cpu, problem.strides([1; 3])).err(), ErrorKind::Invalid),
        (Device::open("gpu:x").err(), ErrorKind::Invalid),
        (Plan::new(&cdna, convolution).err(), ErrorKind::Unsupported),
        (Plan::with_kernel(&cdna, problem, "hopper_64x64_1x1").err(), ErrorKind::Unsupported),
        (cpu.zeros(F32, 1 << 50).err(), ErrorKind::OutOfMemory),
        (Device::open("hip:99").err(), ErrorKind::Device),
        (trapped.err(), ErrorKind::Device),
        (load("not C++").err(), ErrorKind::Compiler),
    ] {
        assert_eq!(error.as_ref().map(wavemma::Error::kind), Some(kind), "{error:?}");
    }
}
