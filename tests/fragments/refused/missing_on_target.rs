use wavemma::fragment::*;

fn main() -> wavemma::Result<()> {
    let a = Fragment::<MatrixA, 16, 16, 16, f64, RowMajor, wavemma::on::Gfx908>::new()?;
    let b = Fragment::<MatrixB, 16, 16, 16, f64, RowMajor, wavemma::on::Gfx908>::new()?;
    let mut sum = Fragment::<Accumulator, 16, 16, 16, f64, RowMajor, wavemma::on::Gfx908>::new()?;
    mma_sync(&mut sum, &a, &b);
    Ok(())
}
