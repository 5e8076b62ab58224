//! Options that several subcommands share.

use std::path::Path;

use crate::toolchain::is_same_file;
use crate::{
    Device, DeviceName, ElementType, Fp8Encoding, Layout, Plan, Problem, Target, grouped, quantized,
};

use super::{Failure, Outcome};

/// Refuses the first of `flags` that was given, where it would have no effect. They are only for `purpose`.
pub(super) fn refuse_flags<'a>(
    flags: impl IntoIterator<Item = (&'a str, bool)>,
    purpose: &str,
) -> Outcome {
    match flags.into_iter().find(|(_, is_given)| *is_given) {
        Some((flag, _)) => Err(Failure::Usage(format!("{flag} is only for {purpose}"))),
        None => Ok(()),
    }
}

/// Refuses an output that would replace an input, or another output.
pub(super) fn check_apart(outputs: &[&Path], inputs: &[&Path]) -> Outcome {
    for (index, output) in outputs.iter().enumerate() {
        for (others, what) in [(inputs, "a source"), (&outputs[..index], "written twice")] {
            if others.iter().any(|other| is_same_file(output, other)) {
                return Err(Failure::Usage(format!(
                    "{} is {what}; name another output",
                    output.display()
                )));
            }
        }
    }
    Ok(())
}

/// A type's name, with `fp8` and `bf8` meaning `target`'s own; OCP's where it has none.
pub(super) fn element_type(name: &str, target: Option<Target>) -> crate::Result<ElementType> {
    target.and_then(Target::fp8).unwrap_or(Fp8Encoding::Ocp).element_type(name)
}

/// Parses the layouts of A, B and D, such as `rcr`.
pub(super) fn layouts(text: &str) -> Result<[Layout; 3], String> {
    let layout = |letter: char| match letter.to_ascii_lowercase() {
        'r' => Some(Layout::RowMajor),
        'c' => Some(Layout::ColMajor),
        _ => None,
    };
    let letters: Option<Vec<Layout>> = text.trim().chars().map(layout).collect();
    letters
        .and_then(|letters| letters.try_into().ok())
        .ok_or("write r or c for each of A, B and D, such as rcr".to_owned())
}

/// Where a GEMM runs.
#[derive(clap::Args)]
pub(super) struct Placement {
    /// auto, cuda[:N], hip[:N], cpu or emu:TARGET; auto is the best usable GPU, else cpu, or with --kernel
    /// emu:gfx942
    #[arg(long, default_value = "auto")]
    device: String,

    /// Use this kernel instead of the one that would be chosen
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
}

impl Placement {
    pub fn open(&self) -> crate::Result<Device> {
        match self.kernel {
            Some(_) => Device::open(&self.device),
            None => Device::open_or(&self.device, DeviceName::Cpu),
        }
    }

    /// Whether neither a device nor a kernel was named.
    pub fn is_free(&self) -> bool {
        self.kernel.is_none() && self.device.trim().eq_ignore_ascii_case("auto")
    }

    pub fn grouped_plan(
        &self,
        device: &Device,
        problem: grouped::Problem,
    ) -> crate::Result<grouped::Plan> {
        self.kernel
            .iter()
            .fold(grouped::Plan::builder(device, problem), |it, name| it.kernel(name))
            .build()
    }

    pub fn quantized_plan(
        &self,
        device: &Device,
        problem: quantized::Problem,
    ) -> crate::Result<quantized::Plan> {
        self.kernel
            .iter()
            .fold(quantized::Plan::builder(device, problem), |it, name| it.kernel(name))
            .build()
    }

    pub fn plan(&self, device: &Device, problem: Problem) -> crate::Result<Plan> {
        match &self.kernel {
            Some(name) => Plan::with_kernel(device, problem, name),
            None => Plan::new(device, problem),
        }
    }
}
