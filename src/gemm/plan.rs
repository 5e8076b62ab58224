//! A problem with its kernel chosen and compiled.

use super::workspace::Workspace;
use super::{Inputs, Trial};
use crate::error::Result;
use crate::kernel::{Addresses, Config, Pipeline};
use crate::matrix::random::Data;
use crate::problem::{Canonical, Factors, Problem};
use crate::runtime::{Buffer, Device, Stream};
use crate::{cpu, dispatch, verify};

/// One GEMM, ready to run on one device any number of times, from any thread.
///
/// ```
/// use wavemma::{Device, ElementType, Inputs, Plan, Problem, Shape, bf16};
///
/// let device = Device::open("auto")?;
/// let plan = Plan::new(&device, Problem::new(Shape::new(3, 5, 7), ElementType::Bf16))?;
/// let (a, b) = (device.upload(&[bf16::ONE; 3 * 7])?, device.upload(&[bf16::ONE; 7 * 5])?);
/// let mut d = plan.output_buffer()?;
/// plan.run(&device.stream()?, Inputs::new(&a, &b), &mut d)?;
/// assert_eq!(d.to_vec::<f32>()?, [7.0; 3 * 5]);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Debug)]
pub struct Plan {
    device: Device,
    problem: Problem,
    pub(super) canonical: Canonical,
    /// `None` on `cpu`.
    kernel: Option<Pipeline>,
    workspace: Workspace,
}

impl Plan {
    /// Chooses a kernel, and compiles it unless it is in the cache.
    pub fn new(device: &Device, problem: Problem) -> Result<Self> {
        Self::load(device, problem, |canonical| Ok(dispatch::candidates(canonical, device)[0]))
    }

    /// As [`new`](Self::new), with one of the [`candidates`](Self::candidates).
    pub fn with_kernel(device: &Device, problem: Problem, name: &str) -> Result<Self> {
        device.kernel_target()?;
        Self::load(device, problem, |canonical| dispatch::named(name, canonical, device))
    }

    /// The kernels that can run `problem` on `device`, with [`new`](Self::new)'s choice first.
    pub fn candidates(device: &Device, problem: Problem) -> Result<Vec<String>> {
        device.kernel_target()?;
        Ok(dispatch::candidates(&problem.canonical()?, device)
            .iter()
            .map(Config::to_string)
            .collect())
    }

    fn load(
        device: &Device,
        problem: Problem,
        choose: impl FnOnce(&Canonical) -> Result<Config>,
    ) -> Result<Self> {
        let canonical = problem.canonical()?;
        let kernel = device
            .target()
            .map(|_| Pipeline::load(choose(&canonical)?, &canonical, device))
            .transpose()?;
        let workspace = Workspace::new(
            device,
            kernel.as_ref().map_or(0, |kernel| kernel.stages.workspace_bytes()),
        )?;
        Ok(Self { device: device.clone(), problem, canonical, kernel, workspace })
    }

    /// The device that it runs on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The problem that it solves.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The name of the kernel that was chosen.
    pub fn kernel_name(&self) -> String {
        self.kernel.as_ref().map_or("plain_loop".to_owned(), |kernel| kernel.config.to_string())
    }

    /// The device memory that the plan holds, for the parts of a split K and for copies of operands
    /// that must be realigned or transposed.
    pub fn workspace_bytes(&self) -> usize {
        self.kernel.as_ref().map_or(0, |kernel| kernel.stages.workspace_bytes())
    }

    /// A buffer for D, with every byte `0xFF`, so that an element that is not written shows.
    pub fn output_buffer(&self) -> Result<Buffer> {
        let mut buffer =
            self.device.zeros(self.canonical.d.element, self.canonical.d.span() as usize)?;
        buffer.fill_bytes(0xFF)?;
        Ok(buffer)
    }

    /// Queues the GEMM on `stream`. It allocates no device memory and compiles nothing, and refuses
    /// buffers that do not fit the problem before it writes anything.
    ///
    /// A plan that has a workspace waits for the device whenever it moves to another stream: make one
    /// plan for each stream that is to run at the same time.
    pub fn run(&self, stream: &Stream, inputs: Inputs<'_>, d: &mut Buffer) -> Result<()> {
        self.device.check_owns("stream", stream.device())?;
        let factors = inputs.checked(&self.canonical, &self.device, d)?;
        match &self.kernel {
            _ if self.canonical.d.span() == 0 => {}
            Some(kernel) => {
                let [c, bias] =
                    [factors.c, factors.bias].map(|buffer| buffer.map_or(0, Buffer::address));
                let operands = Addresses {
                    a: factors.a.address(),
                    b: factors.b.address(),
                    c,
                    bias,
                    d: d.address_mut(),
                };
                // SAFETY: the buffers were just checked, and the workspace was made for this kernel.
                self.workspace.lend(stream, |workspace| unsafe {
                    kernel.launch(stream, operands, workspace)
                })?;
            }
            None => {
                const ON_HOST: &str = "the cpu's buffers are on the host";
                let bytes = |buffer| Buffer::host_bytes(buffer).expect(ON_HOST);
                let Factors { a, b, c, bias } = factors;
                let factors =
                    Factors { a: bytes(a), b: bytes(b), c: c.map(bytes), bias: bias.map(bytes) };
                cpu::multiply(&self.canonical, &factors, d.host_bytes_mut().expect(ON_HOST));
            }
        }
        Ok(())
    }

    /// Checks every element of `d` against a reference in double precision, within the bound that
    /// rounding allows. At large K that bound is loose: [`self_test`](Self::self_test) is not.
    pub fn verify(&self, inputs: Inputs<'_>, d: &Buffer) -> Result<()> {
        let factors = inputs.checked(&self.canonical, &self.device, d)?;
        verify::check(&self.canonical, &factors, &[(&self.kernel_name(), d)], false)
    }

    /// Runs the plan on seeded `data` of its own, and checks every element. On
    /// [`Data::SmallIntegers`] the sums must be exact, so that one dropped term fails.
    pub fn self_test(&self, data: Data) -> Result<()> {
        let trial = Trial::new(self, data)?;
        let mut d = self.output_buffer()?;
        self.run(&self.device.stream()?, trial.inputs(), &mut d)?;
        trial.check(&[(&self.kernel_name(), &d)])
    }
}
