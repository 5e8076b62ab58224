//! Kernels in plain HIP give what the host computes, and the GPUs' compilers take them too.

use wavemma::toolchain::check_for_gpu;
use wavemma::{Device, Launch, Source, bf16, f16};

use crate::common::{emulator, gpu, target};

const KERNELS: [&str; 8] =
    ["reverse", "shuffles", "parted_votes", "atomics", "spin", "math", "narrow", "scale<float, 3>"];

fn source() -> Source {
    Source::new("ordinary.hip", include_str!("kernels/ordinary.hip"))
}

fn input(index: usize) -> f32 {
    (index * 7 % 19) as f32
}

fn math(function: usize, x: f64) -> f64 {
    let values = [
        x.exp(),
        x.ln(),
        x.sin(),
        x.cos(),
        x.tanh(),
        libm::erf(x),
        x.sqrt().recip(),
        x.powf(1.5),
        x.atan2(-2.0),
        x.ln_1p(),
        (-x).exp(),
        x.ln(),
        x % 1.5,
        x.sinh(),
        (x / 8.0).asin(),
        x.cbrt(),
    ];
    values[function]
}

fn expected(kernel: &str, at: usize) -> f32 {
    let half = |x| f16::from_f32(x).to_f32();
    match kernel {
        "reverse" => 2.0 * input(at ^ 64 ^ 127) + 128.0,
        "shuffles" => {
            let (below, above) =
                (at - usize::from(!at.is_multiple_of(8)), if at % 32 < 29 { at + 3 } else { at });
            (0..16).map(|lane| input(at / 16 * 16 + lane)).sum::<f32>()
                + 100.0 * input(below)
                + 10000.0 * input(above)
        }
        "parted_votes" => 0.25 + if at.is_multiple_of(4) { 0.25 } else { 50.0 },
        "atomics" => [43.0, 43.0, 42.0, 18.0][at % 4] + if at == 0 { 0.5 } else { 0.0 },
        "spin" => 7.0,
        "math" => math(at % 16, f64::from(input(at) / 4.0 + 0.125)) as f32,
        "narrow" => {
            let x = input(at) * 33.3;
            [
                half(half(x) * 3.0),
                half(half(x) + 0.5),
                bf16::from_f32(x).to_f32(),
                (x * 1e6).min(57344.0),
            ][at % 4]
        }
        _ => input(at ^ 3) * if at.is_multiple_of(4) { 3.0 } else { 1.0 },
    }
}

fn run_all(device: &Device) {
    // SAFETY: its one global is a plain number.
    let kernels = unsafe { device.kernels(&source(), &KERNELS) }.unwrap();
    let inputs = device.upload(&(0..256).map(input).collect::<Vec<_>>()).unwrap();
    for (kernel, name) in kernels.iter().zip(KERNELS) {
        let mut out = device.upload(&[f32::NAN; 256]).unwrap();
        let (stream, launch) = (device.stream().unwrap(), Launch::new(2, 128).shared_bytes(512));
        // SAFETY: each kernel reads and writes 256 floats.
        unsafe { kernel.launch(&stream, launch, &[(&inputs).into(), (&mut out).into()]) }.unwrap();
        for (at, got) in out.to_vec::<f32>().unwrap().into_iter().enumerate() {
            let (wanted, slack) = (expected(name, at), if name == "math" { 1e-6 } else { 0.0 });
            assert!(
                (got - wanted).abs() <= slack * wanted.abs(),
                "{name}[{at}] is {got}, not {wanted}"
            );
        }
    }
}

#[test]
fn results_are_right_on_cdna() {
    run_all(&emulator("gfx942"));
}

#[test]
fn results_are_right_with_waves_of_32() {
    run_all(&emulator("gfx1201"));
    run_all(&emulator("sm_90"));
}

#[test]
#[ignore = "needs a GPU"]
fn results_are_right_on_a_gpu() {
    run_all(&gpu());
}

#[test]
fn the_gpus_compilers_take_the_same_source() {
    for name in ["gfx942", "gfx1100", "sm_90"] {
        assert!(check_for_gpu(&source(), target(name), &KERNELS).unwrap(), "{name}");
    }
}
