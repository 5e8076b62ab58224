//! The table of processors. Rust and the C++ headers both come from it, and nothing is inferred
//! from a name's prefix: a processor that has no row is unknown.

use super::id::Vendor;

/// Processors with the same matrix instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// GCN: no matrix cores.
    Vega,
    Cdna1,
    Cdna2,
    Cdna3,
    /// What CDNA 3 and 4 share, which leaves out fp8 and tf32.
    Cdna3Generic,
    Cdna4,
    /// RDNA 1 and 2: no matrix cores. Also gfx13, for whose matrix instructions clang has no builtins.
    Rdna2,
    Rdna3,
    /// With gfx117x, which has its matrix instructions.
    Rdna4,
    Gfx1250,
    /// What gfx1250 and gfx1251 share, which leaves out the sparse instructions.
    Gfx1250Generic,
    Sm75,
    Sm80,
    Sm89,
    /// Hopper and later, without the instructions of one architecture alone.
    Sm90,
    Sm90a,
    Sm120a,
}

use Family::*;

impl Family {
    pub(crate) const fn vendor(self) -> Vendor {
        match self {
            Sm75 | Sm80 | Sm89 | Sm90 | Sm90a | Sm120a => Vendor::Nvidia,
            _ => Vendor::Amd,
        }
    }

    /// The default comes first.
    pub(crate) const fn wave_sizes(self) -> &'static [u32] {
        match self {
            Vega | Cdna1 | Cdna2 | Cdna3 | Cdna3Generic | Cdna4 => &[64],
            Rdna2 | Rdna3 | Rdna4 => &[32, 64],
            _ => &[32],
        }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Processor {
    pub name: &'static str,
    pub family: Family,
    /// The most shared memory that one block may use.
    pub shared_bytes: u32,
    /// The features that its target ID may set.
    pub features: &'static [&'static str],
    /// The generic target whose code it also runs.
    pub generic: Option<&'static str>,
}

const fn row(name: &'static str, family: Family, shared_kib: u32) -> Processor {
    Processor { name, family, shared_bytes: shared_kib * 1024, features: &[], generic: None }
}

impl Processor {
    const fn with(self, features: &'static [&'static str]) -> Self {
        Self { features, ..self }
    }

    const fn under(self, generic: &'static str) -> Self {
        Self { generic: Some(generic), ..self }
    }
}

/// In the order in which a target ID lists them.
pub(super) const FEATURES: &[&str] = &["sramecc", "xnack"];
const XNACK: &[&str] = &["xnack"];

/// Makes the table, and a Rust type for each of its rows.
macro_rules! processors {
    ($($type:ident = row($name:literal, $($column:expr),*) $(.$method:ident($value:expr))*;)*) => {
        pub(crate) const PROCESSORS: &[Processor] =
            &[$(row($name, $($column),*) $(.$method($value))*),*];

        /// Every processor's type. Only those of the chosen targets are tags.
        pub(crate) mod on {
            pub use crate::target::tag::TargetTag;

            $(
                #[doc = concat!("The processor ", $name, ", at its default wave size.")]
                #[derive(Clone, Copy, Debug)]
                pub struct $type;

                impl crate::target::tag::Sealed for $type {}

                #[cfg(wavemma_target = $name)]
                impl TargetTag for $type {
                    const TARGET: crate::Target = crate::Target::named($name);
                }
            )*
        }

        /// Targets as types, for [`Fragment`](crate::fragment::Fragment).
        ///
        /// Only those that `GPU_TARGETS` chose at build time can be named.
        pub mod chosen_types {
            pub use crate::target::tag::{TargetTag, Wave64};

            $(
                #[cfg(wavemma_target = $name)]
                pub use super::on::$type;

                // An alias is checked where it is used, so the error points at the user's line.
                #[cfg(not(wavemma_target = $name))]
                #[doc = concat!("Left out of this build: add ", $name, " to `GPU_TARGETS`.")]
                pub type $type = <super::on::$type as crate::target::tag::Chosen>::Tag;
            )*
        }
    };
}

processors! {
    Gfx900 = row("gfx900", Vega, 64).with(XNACK).under("gfx9-generic");
    Gfx902 = row("gfx902", Vega, 64).with(XNACK).under("gfx9-generic");
    Gfx904 = row("gfx904", Vega, 64).with(XNACK).under("gfx9-generic");
    Gfx906 = row("gfx906", Vega, 64).with(FEATURES).under("gfx9-generic");
    Gfx909 = row("gfx909", Vega, 64).with(XNACK).under("gfx9-generic");
    Gfx90c = row("gfx90c", Vega, 64).with(XNACK).under("gfx9-generic");
    Gfx9Generic = row("gfx9-generic", Vega, 64).with(XNACK);
    Gfx908 = row("gfx908", Cdna1, 64).with(FEATURES);
    Gfx90a = row("gfx90a", Cdna2, 64).with(FEATURES);
    Gfx942 = row("gfx942", Cdna3, 64).with(FEATURES).under("gfx9-4-generic");
    Gfx940 = row("gfx940", Cdna3, 64).with(FEATURES);
    Gfx941 = row("gfx941", Cdna3, 64).with(FEATURES);
    Gfx950 = row("gfx950", Cdna4, 160).with(FEATURES).under("gfx9-4-generic");
    Gfx9_4Generic = row("gfx9-4-generic", Cdna3Generic, 64).with(FEATURES);
    Gfx1010 = row("gfx1010", Rdna2, 64).with(XNACK).under("gfx10-1-generic");
    Gfx1011 = row("gfx1011", Rdna2, 64).with(XNACK).under("gfx10-1-generic");
    Gfx1012 = row("gfx1012", Rdna2, 64).with(XNACK).under("gfx10-1-generic");
    Gfx1013 = row("gfx1013", Rdna2, 64).with(XNACK).under("gfx10-1-generic");
    Gfx10_1Generic = row("gfx10-1-generic", Rdna2, 64).with(XNACK);
    Gfx1030 = row("gfx1030", Rdna2, 64).under("gfx10-3-generic");
    Gfx1031 = row("gfx1031", Rdna2, 64).under("gfx10-3-generic");
    Gfx1032 = row("gfx1032", Rdna2, 64).under("gfx10-3-generic");
    Gfx1033 = row("gfx1033", Rdna2, 64).under("gfx10-3-generic");
    Gfx1034 = row("gfx1034", Rdna2, 64).under("gfx10-3-generic");
    Gfx1035 = row("gfx1035", Rdna2, 64).under("gfx10-3-generic");
    Gfx1036 = row("gfx1036", Rdna2, 64).under("gfx10-3-generic");
    Gfx10_3Generic = row("gfx10-3-generic", Rdna2, 64);
    Gfx1100 = row("gfx1100", Rdna3, 64).under("gfx11-generic");
    Gfx1101 = row("gfx1101", Rdna3, 64).under("gfx11-generic");
    Gfx1102 = row("gfx1102", Rdna3, 64).under("gfx11-generic");
    Gfx1103 = row("gfx1103", Rdna3, 64).under("gfx11-generic");
    Gfx1150 = row("gfx1150", Rdna3, 64).under("gfx11-generic");
    Gfx1151 = row("gfx1151", Rdna3, 64).under("gfx11-generic");
    Gfx1152 = row("gfx1152", Rdna3, 64).under("gfx11-generic");
    Gfx1153 = row("gfx1153", Rdna3, 64).under("gfx11-generic");
    Gfx1154 = row("gfx1154", Rdna3, 64).under("gfx11-generic");
    Gfx11Generic = row("gfx11-generic", Rdna3, 64);
    Gfx1200 = row("gfx1200", Rdna4, 64).under("gfx12-generic");
    Gfx1201 = row("gfx1201", Rdna4, 64).under("gfx12-generic");
    Gfx12Generic = row("gfx12-generic", Rdna4, 64);
    Gfx1170 = row("gfx1170", Rdna4, 64).under("gfx11-7-generic");
    Gfx1171 = row("gfx1171", Rdna4, 64).under("gfx11-7-generic");
    Gfx1172 = row("gfx1172", Rdna4, 64).under("gfx11-7-generic");
    Gfx11_7Generic = row("gfx11-7-generic", Rdna4, 64);
    Gfx1250 = row("gfx1250", Gfx1250, 320).under("gfx12-5-generic");
    Gfx1251 = row("gfx1251", Gfx1250, 320).under("gfx12-5-generic");
    Gfx12_5Generic = row("gfx12-5-generic", Gfx1250Generic, 320);
    Gfx1310 = row("gfx1310", Rdna2, 64).under("gfx13-generic");
    Gfx13Generic = row("gfx13-generic", Rdna2, 64);
    Sm75 = row("sm_75", Sm75, 64);
    Sm80 = row("sm_80", Sm80, 163);
    Sm86 = row("sm_86", Sm80, 99);
    Sm87 = row("sm_87", Sm80, 163);
    Sm88 = row("sm_88", Sm80, 99);
    Sm89 = row("sm_89", Sm89, 99);
    Sm90 = row("sm_90", Sm90, 227);
    Sm90a = row("sm_90a", Sm90a, 227);
    Sm100 = row("sm_100", Sm90, 227);
    Sm100f = row("sm_100f", Sm90, 227);
    Sm100a = row("sm_100a", Sm90, 227);
    Sm101 = row("sm_101", Sm90, 227);
    Sm101f = row("sm_101f", Sm90, 227);
    Sm101a = row("sm_101a", Sm90, 227);
    Sm103 = row("sm_103", Sm90, 227);
    Sm103f = row("sm_103f", Sm90, 227);
    Sm103a = row("sm_103a", Sm90, 227);
    Sm110 = row("sm_110", Sm90, 227);
    Sm110f = row("sm_110f", Sm90, 227);
    Sm110a = row("sm_110a", Sm90, 227);
    Sm120 = row("sm_120", Sm90, 99);
    Sm120f = row("sm_120f", Sm120a, 99);
    Sm120a = row("sm_120a", Sm120a, 99);
    Sm121 = row("sm_121", Sm90, 99);
    Sm121f = row("sm_121f", Sm120a, 99);
    Sm121a = row("sm_121a", Sm120a, 99);
}

/// Names that compilers take, and for which nothing is built: a list passes over them.
pub(crate) const UNSUPPORTED: &[&str] = &[
    "amdgcnspirv",
    "gfx600",
    "gfx601",
    "gfx602",
    "gfx700",
    "gfx701",
    "gfx702",
    "gfx703",
    "gfx704",
    "gfx705",
    "gfx801",
    "gfx802",
    "gfx803",
    "gfx805",
    "gfx810",
    "sm_50",
    "sm_52",
    "sm_53",
    "sm_60",
    "sm_61",
    "sm_62",
    "sm_70",
    "sm_72",
];

/// What `all` means in a list of targets.
pub(crate) const DEFAULT_TARGETS: &[&str] = &[
    "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1101", "gfx1102", "gfx1150", "gfx1151",
    "gfx1152", "gfx1153", "gfx1200", "gfx1201", "gfx1250",
];

/// The default under the address sanitizer, which needs retried page faults.
pub(crate) const SANITIZER_TARGETS: &[&str] = &["gfx90a:xnack+", "gfx942:xnack+", "gfx950:xnack+"];
