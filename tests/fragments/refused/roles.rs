use wavemma::fragment::*;

fn main() -> wavemma::Result<()> {
    let a = Fragment::<MatrixA, 16, 16, 16, f32>::new()?;
    let b = Fragment::<MatrixB, 16, 16, 16, f32>::new()?;
    let mut sum = Fragment::<Accumulator, 16, 16, 16, f32>::new()?;
    mma_sync(&mut sum, &b, &a);
    Ok(())
}
