//! What `native` means: the GPUs that the vendors' own tools list.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use super::id::Target;
use crate::error::{Error, Result};

/// The words that `command` prints, if it runs and succeeds.
fn answer(command: &mut Command) -> Option<Vec<String>> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).split_whitespace().map(Into::into).collect())
}

fn amd_gpus() -> Option<Vec<String>> {
    let rocm = PathBuf::from(env::var_os("ROCM_PATH").unwrap_or("/opt/rocm".into()));
    let in_rocm = ["llvm/bin", "lib/llvm/bin"].map(|folder| rocm.join(folder).join("amdgpu-arch"));
    let versioned = (17..=30).rev().map(|major| format!("amdgpu-arch-{major}").into());
    let mut programs = in_rocm.into_iter().chain(["amdgpu-arch".into()]).chain(versioned);
    programs.find_map(|program| answer(&mut Command::new(program)))
}

fn nvidia_gpus() -> Option<Vec<String>> {
    let query = ["--query-gpu=compute_cap", "--format=csv,noheader"];
    // The `a` target, where there is one, has all of that GPU's instructions.
    let fullest = |capability: String| {
        let name = format!("sm_{}", capability.replace('.', ""));
        Some(format!("{name}a")).filter(|it| it.parse::<Target>().is_ok()).unwrap_or(name)
    };
    Some(answer(Command::new("nvidia-smi").args(query))?.into_iter().map(fullest).collect())
}

pub(super) fn present_targets() -> Result<Vec<String>> {
    let names: Vec<String> = [amd_gpus(), nvidia_gpus()].into_iter().flatten().flatten().collect();
    if names.is_empty() {
        let detail = "neither amdgpu-arch nor nvidia-smi lists one; name the targets instead";
        return Err(Error::missing("GPU for the target `native`", detail));
    }
    Ok(names)
}
