//! From `GPU_TARGETS` to a list of targets. `cmake-compat/cmake/Targets.cmake` has the same rules.

use std::env;

use super::id::{Target, words_of};
use super::native::present_targets;
use super::processors::{DEFAULT_TARGETS, SANITIZER_TARGETS, UNSUPPORTED};
use crate::error::Result;

/// The targets to build for, and what the user should be told of the way they were asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetChoice {
    /// In the order given, without repeats.
    pub targets: Vec<Target>,
    /// One line each.
    pub warnings: Vec<String>,
}

fn variable(name: &str) -> Option<String> {
    env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}

fn default_targets() -> &'static [&'static str] {
    let setting = variable("ADDRESS_SANITIZER").unwrap_or_default().to_lowercase();
    let is_on = ["1", "on", "yes", "y", "true"].contains(&setting.trim());
    if is_on { SANITIZER_TARGETS } else { DEFAULT_TARGETS }
}

impl TargetChoice {
    /// What `GPU_TARGETS` asks for now, else the deprecated `AMDGPU_TARGETS`, else `all`.
    pub fn from_environment() -> Result<Self> {
        let (list, old) = (variable("GPU_TARGETS"), variable("AMDGPU_TARGETS"));
        let warning = old.as_ref().map(|_| match list {
            Some(_) => "AMDGPU_TARGETS is deprecated, and ignored since GPU_TARGETS is set",
            None => "AMDGPU_TARGETS is deprecated; set GPU_TARGETS instead",
        });
        let mut choice = Self::from_list(list.or(old).as_deref().unwrap_or("all"))?;
        choice.warnings.splice(..0, warning.map(str::to_owned));
        Ok(choice)
    }

    /// As [`Target::parse_list`], and: `native` stands for the GPUs present, `all` follows
    /// `ADDRESS_SANITIZER`, an empty list is gfx908, as in rocWMMA, and a processor that is too
    /// old for the library is left out.
    pub fn from_list(list: &str) -> Result<Self> {
        let (mut ids, mut warnings) = (Vec::new(), Vec::new());
        for word in words_of(list) {
            match word.to_lowercase().as_str() {
                "all" => ids.push(default_targets().join(";")),
                "native" => ids.extend(present_targets()?),
                _ => ids.push(word.to_owned()),
            }
        }
        if ids.is_empty() {
            ids.push(DEFAULT_TARGETS[0].to_owned());
            warnings.push(format!("GPU_TARGETS is empty, so the one target is {}", ids[0]));
        }
        ids.retain(|id| {
            let name = id.split(':').next().unwrap_or_default().to_lowercase();
            let is_unsupported = UNSUPPORTED.contains(&name.as_str());
            if is_unsupported {
                warnings.push(format!(
                    "GPU_TARGETS: nothing is built for `{name}`, which is unsupported"
                ));
            }
            !is_unsupported
        });
        Ok(Self { targets: Target::parse_list(&ids.join(";"))?, warnings })
    }
}
