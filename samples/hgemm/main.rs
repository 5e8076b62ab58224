//! Compiles `hgemm.hip`, runs it, and checks every element.
//!
//! `cargo run --release --example hgemm [DEVICE]`

use std::process::ExitCode;

use wavemma::{Device, ElementType, Launch, Source, Verifier, f16};

const M: usize = 128;
const N: usize = 96;
const K: usize = 256;

fn run(device_name: &str) -> wavemma::Result<bool> {
    let device = Device::open(device_name)?;
    let wave_size = device.kernel_target()?.wave_size();

    // Sums of small integers are exact in any order, so the verifier asks for every bit, on
    // all hardware but RDNA 3, which rounds even those.
    let small = |index: usize| f16::from_f32((index * index % 11) as f32 - 5.0);
    let a: Vec<f16> = (0..M * K).map(small).collect();
    let b: Vec<f16> = (7..7 + N * K).map(small).collect();
    let (a_buffer, b_buffer) = (device.upload(&a)?, device.upload(&b)?);
    let mut d_buffer = device.zeros(ElementType::F32, M * N)?;
    d_buffer.fill_bytes(0xFF)?;

    let source = Source::new("hgemm.hip", include_str!("hgemm.hip"));
    let launch = Launch::new([M as u32 / 16, N as u32 / 16], wave_size);
    let arguments =
        [(&a_buffer).into(), (&b_buffer).into(), (&mut d_buffer).into(), N.into(), K.into()];
    // SAFETY: the arguments match the kernel's parameters, and the grid covers exactly the buffers.
    unsafe { device.kernel(&source, "hgemm")?.launch(&device.stream()?, launch, &arguments) }?;

    let (verifier, d) = (Verifier::new(&device, ElementType::F16), d_buffer.to_vec::<f32>()?);
    let is_right = |row: usize, col: usize| {
        let pairs = (0..K).map(|depth| (a[row * K + depth].to_f64(), b[col * K + depth].to_f64()));
        verifier.dot(pairs).admits(d[row * N + col].into(), ElementType::F32)
    };
    let wrong = (0..M * N).filter(|index| !is_right(index / N, index % N)).count();
    match wrong {
        0 => println!("hgemm {M}x{N}x{K} ran on {device}: all {} elements are right", M * N),
        _ => println!("hgemm {M}x{N}x{K} ran on {device}: {wrong} elements are WRONG"),
    }
    Ok(wrong == 0)
}

fn main() -> ExitCode {
    match run(&std::env::args().nth(1).unwrap_or("auto".to_owned())) {
        Ok(right) => ExitCode::from(u8::from(!right)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
