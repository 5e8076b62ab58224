//! A crate whose kernel is compiled when it is built, so that it needs no compiler where it runs.
//!
//! `GPU_TARGETS='gfx942;gfx1201' cargo run [DEVICE]`

use wavemma::build::Embedded;
use wavemma::{Device, ElementType, Launch, Verifier, f16};

static GRAM: Embedded = wavemma::embedded!("gram");
const COLS: usize = 48;

fn main() -> wavemma::Result<()> {
    println!("built for {:?}", GRAM.targets());
    println!("gfx942: {}, fp8: {}", cfg!(wavemma_target = "gfx942"), cfg!(wavemma_has = "fp8"));

    let device = Device::open(&std::env::args().nth(1).unwrap_or("auto".to_owned()))?;
    let x: Vec<f32> = (0..16 * COLS).map(|index| (index * index % 7) as f32 - 3.0).collect();
    let x_buffer = device.upload(&Vec::from_iter(x.iter().map(|&it| f16::from_f32(it))))?;
    let mut g = device.zeros(ElementType::F32, 16 * 16)?;
    g.fill_bytes(0xFF)?;
    let launch = Launch::new(1, device.kernel_target()?.wave_size());
    let arguments = [(&x_buffer).into(), (&mut g).into()];
    // SAFETY: the arguments match the kernel's parameters, and its sizes are the buffers'.
    unsafe { GRAM.kernel(&device, "gram")?.launch(&device.stream()?, launch, &arguments) }?;

    let verifier = Verifier::new(&device, ElementType::F16);
    for (index, found) in g.to_vec::<f32>()?.into_iter().enumerate() {
        let pair = |k: usize| (x[index / 16 * COLS + k].into(), x[index % 16 * COLS + k].into());
        assert!(verifier.dot((0..COLS).map(pair)).admits(found.into(), ElementType::F32));
    }
    println!("gram ran on {device}: all 256 elements are right");
    Ok(())
}
