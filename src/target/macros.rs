//! The macros by which a GPU's compiler tells a source its target.

use super::id::Target;
use super::processors::{FEATURES, Family};

type Macros = Vec<(String, String)>;

fn define(name: impl Into<String>, value: impl ToString) -> (String, String) {
    (name.into(), value.to_string())
}

impl Target {
    /// Those that tell this processor from the others. A processor that has all of another's is told
    /// from it by having more.
    pub(crate) fn identifying_macros(self) -> Macros {
        let Some(capability) = self.compute_capability() else {
            return vec![define(format!("__{}__", self.name().replace('-', "_")), 1)];
        };
        let arch = define("__CUDA_ARCH__", capability * 10);
        let family = define("__CUDA_ARCH_FAMILY_SPECIFIC__", capability * 10);
        match self.name().chars().last() {
            Some('a') => vec![arch, define(format!("__CUDA_ARCH_FEAT_SM{capability}_ALL"), 1)],
            Some('f') => vec![arch, family],
            _ => vec![arch],
        }
    }

    /// All that clang or NVRTC define for it, but for those that describe the compiler itself.
    pub(crate) fn predefined_macros(self) -> Macros {
        let mut macros = self.identifying_macros();
        macros.extend(match self.compute_capability() {
            Some(capability) => self.nvidia_macros(capability * 10),
            None => self.amd_macros(),
        });
        macros
    }

    fn nvidia_macros(self, arch: u32) -> Macros {
        let mut macros = vec![define("__CUDACC__", 1), define("__CUDA_ARCH_LIST__", arch)];
        if self.name().ends_with('a') {
            let names = ["__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__"];
            macros.extend(names.map(|name| define(name, arch)));
        }
        macros
    }

    fn amd_macros(self) -> Macros {
        const ALWAYS: &str = "__HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__ __AMD__ __AMDGPU__ __AMDGCN__ \
            __HAS_FMAF__ __HAS_LDEXPF__ __HAS_FP64__ FP_FAST_FMA FP_FAST_FMAF";
        const SCOPES: [&str; 6] =
            ["SINGLETHREAD", "WAVEFRONT", "WORKGROUP", "AGENT", "SYSTEM", "CLUSTER"];
        let number = self.name().trim_start_matches("gfx");
        let generation = &number[..if number.starts_with('9') { 1 } else { 2 }];
        let has_workgroup_processors = self.family().wave_sizes().len() > 1;

        let mut macros: Macros = ALWAYS.split_whitespace().map(|name| define(name, 1)).collect();
        macros.extend(
            SCOPES
                .iter()
                .zip(1..)
                .map(|(scope, number)| define(format!("__HIP_MEMORY_SCOPE_{scope}"), number)),
        );
        macros.extend([
            define(format!("__GFX{generation}__"), 1),
            define("__AMDGCN_CUMODE__", u8::from(!has_workgroup_processors)),
            define("__amdgcn_processor__", format!("{:?}", self.name().replace('-', "_"))),
            define("__amdgcn_target_id__", format!("{:?}", self.compiler_id())),
        ]);
        for (feature, setting) in FEATURES.iter().zip(self.features) {
            macros.extend(
                setting.map(|on| define(format!("__amdgcn_feature_{feature}__"), u8::from(on))),
            );
        }
        let lacks_images =
            matches!(self.family(), Family::Cdna3 | Family::Cdna3Generic | Family::Cdna4);
        if lacks_images || self.is_rdna() && !has_workgroup_processors || generation == "13" {
            macros.extend(
                ["__HIP_NO_IMAGE_SUPPORT", "__HIP_NO_IMAGE_SUPPORT__"].map(|name| define(name, 1)),
            );
        }
        macros
    }
}
