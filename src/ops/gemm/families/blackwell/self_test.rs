//! The test that a card must pass before a plan chooses this family, which no such card has run for us.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Blackwell, ROWS, WIDTHS};
use crate::catalogue::Shape;
use crate::error::Result;
use crate::layout::Layout;
use crate::matrix::random::Data;
use crate::numeric::ElementType;
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::{Canonical, Problem};
use crate::runtime::Device;
use crate::target::Target;
use crate::threads::PerProcess;

/// What decides the instruction and its descriptors: the type, and the layouts of A and B.
type Form = (ElementType, [Layout; 2]);

fn verdicts() -> MutexGuard<'static, HashMap<(String, Form), bool>> {
    static VERDICTS: PerProcess<Mutex<HashMap<(String, Form), bool>>> = PerProcess::new();
    VERDICTS.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

/// Bit for bit, with edges on every side, more steps than stages, and four tiles for each block.
fn run(device: &Device, target: Target, (input, [of_a, of_b]): Form) -> Result<()> {
    let config = Blackwell::new(WIDTHS[0], input, target);
    let shape = Shape::new(ROWS + 16, WIDTHS[0] + 16, 5 * config.grid.tile.k + 16);
    let problem = Problem::new(shape, input)
        .layouts([of_a, of_b, Layout::RowMajor])
        .batches(device.compute_units())
        .batch_strides([0, 0, shape.m * shape.n]);
    Plan::with_kernel(device, problem, &config.to_string())?.self_test(Data::SmallIntegers)
}

fn record(device: &Device, form: Form, outcome: Result<()>) -> bool {
    if let Err(error) = &outcome {
        tracing::warn!(
            "warning: {device} failed the self-test of the blackwell kernels, so plans take slower ones: {error}"
        );
    }
    verdicts().insert((device.identity().to_owned(), form), outcome.is_ok());
    outcome.is_ok()
}

/// Runs it once for each form of `product`. The emulator is what the kernels were checked on, and needs none.
pub(super) fn has_passed(device: &Device, target: Target, product: &Canonical) -> bool {
    let form = (product.a.element, [product.a.layout, product.b.layout]);
    // No lock is held meanwhile: the test uses the pool, whose other jobs may come here.
    let known = verdicts().get(&(device.identity().to_owned(), form)).copied();
    known.unwrap_or_else(|| !device.is_gpu() || record(device, form, run(device, target, form)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::layout::Layout::{ColMajor, RowMajor};
    use crate::numeric::ElementType::{Bf16, F16};

    #[test]
    fn plans_choose_the_family_only_in_the_forms_that_passed() {
        let device = Device::open("emu:sm_103a").unwrap();
        let (target, layouts) = (device.kernel_target().unwrap(), [RowMajor, ColMajor]);
        run(&device, target, (F16, layouts)).unwrap();
        assert!(record(&device, (F16, layouts), Ok(())));
        assert!(!record(&device, (Bf16, layouts), Err(Error::invalid("D", "it is wrong"))));
        for (input, is_offered) in [(F16, true), (Bf16, false)] {
            let problem = Problem::new(Shape::new(4096, 4096, 4096), input)
                .layouts([RowMajor, ColMajor, RowMajor]);
            let names = Plan::candidates(&device, problem).unwrap();
            assert_eq!(names[0] == "blackwell_128x256x64_tcgen05", is_offered, "{names:?}");
            assert_eq!(names.iter().any(|it| it.starts_with("blackwell")), is_offered);
        }
    }
}
