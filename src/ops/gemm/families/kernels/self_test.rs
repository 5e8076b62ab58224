//! The test that a card must pass before a plan chooses kernels whose instructions no such card has run for us.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::layout::Layout;
use crate::matrix::random::Data;
use crate::numeric::ElementType;
use crate::ops::gemm::Plan;
use crate::ops::gemm::problem::Problem;
use crate::runtime::Device;
use crate::threads::PerProcess;

/// A problem with edges on every side and more steps than stages, and the kernel that is to run it.
pub(crate) struct SelfTest {
    pub problem: Problem,
    pub kernel: String,
}

/// The device, and what decides the instruction and its operands: the kernel, the type and the layouts.
type Key = (String, String, ElementType, [Layout; 3]);

fn verdicts() -> MutexGuard<'static, HashMap<Key, bool>> {
    static VERDICTS: PerProcess<Mutex<HashMap<Key, bool>>> = PerProcess::new();
    VERDICTS.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

impl SelfTest {
    fn key(&self, device: &Device) -> Key {
        let layouts = self.problem.views().map(|it| it.layout);
        (device.identity().to_owned(), self.kernel.clone(), self.problem.input_type(), layouts)
    }

    /// Bit for bit.
    fn run(&self, device: &Device) -> Result<()> {
        Plan::with_kernel(device, self.problem, &self.kernel)?.self_test(Data::SmallIntegers)
    }

    fn record(&self, device: &Device, outcome: Result<()>) -> bool {
        if let Err(error) = &outcome {
            let kernel = &self.kernel;
            tracing::warn!(
                "warning: {device} failed the self-test of {kernel}, so plans take slower kernels: {error}"
            );
        }
        verdicts().insert(self.key(device), outcome.is_ok());
        outcome.is_ok()
    }

    /// Runs it once. The emulator is what the kernels were checked on, and needs none.
    pub(crate) fn has_passed(&self, device: &Device) -> bool {
        // No lock is held meanwhile: the test uses the pool, whose other jobs may come here.
        let known = verdicts().get(&self.key(device)).copied();
        known.unwrap_or_else(|| !device.is_gpu() || self.record(device, self.run(device)))
    }
}

#[cfg(test)]
mod tests {
    use super::super::super::{blackwell, tiled};
    use super::*;
    use crate::catalogue::Shape;
    use crate::error::Error;
    use crate::layout::Layout::{ColMajor, RowMajor};
    use crate::numeric::ElementType::{Bf16, E4M3, F16, I8};
    use crate::ops::gemm::problem::{Canonical, Operand};

    /// The first type passes, and the second is taken to have failed.
    fn check(
        device: &str,
        family: &str,
        problems: [Problem; 2],
        test_of: fn(&Canonical, &Device) -> Option<SelfTest>,
    ) {
        let device = Device::open(device).unwrap();
        for (problem, passes) in problems.into_iter().zip([true, false]) {
            let test = test_of(&problem.canonical().unwrap(), &device).unwrap();
            let outcome =
                if passes { test.run(&device) } else { Err(Error::invalid("D", "it is wrong")) };
            assert_eq!(test.record(&device, outcome), passes);
            let names = Plan::candidates(&device, problem).unwrap();
            assert_eq!(names[0].starts_with(family), passes, "{names:?}");
            assert_eq!(names.iter().any(|it| it.starts_with(family)), passes);
        }
    }

    #[test]
    fn plans_choose_a_family_only_in_the_forms_that_passed() {
        let large = |input| {
            Problem::new(Shape::new(4096, 4096, 4096), input)
                .layouts([RowMajor, ColMajor, RowMajor])
        };
        check("emu:sm_103a", "blackwell", [F16, Bf16].map(large), blackwell::self_test);
        let sparse = [E4M3, I8].map(|input| large(input).sparse(Operand::B));
        check("emu:gfx1250", "tiled_sparse", sparse, tiled::sparse::self_test);
    }
}
