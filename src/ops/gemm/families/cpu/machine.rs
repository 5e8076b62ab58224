//! What the host's processor has: its instructions and its caches.

use std::env;
use std::sync::LazyLock;

use crate::error::{Error, Result};

const VARIABLE: &str = "WAVEMMA_CPU_ISA";
const CAPS: [&str; 4] = ["portable", "avx2", "avx512", "amx"];

/// The vector instructions in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "aarch64")]
    Neon,
    /// With FMA and F16C.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// F, BW, DQ and VL.
    #[cfg(target_arch = "x86_64")]
    Avx512,
    /// Scalar code in the shape of AVX-512 and AMX, which tests their drivers on any machine.
    #[cfg(all(test, target_arch = "x86_64"))]
    Model,
}

/// Unsafe code relies on the processor having every instruction that this names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) struct Machine {
    pub level: Level,
    /// Sums of four byte products, at the level's width: VNNI, or Arm's dot products.
    pub byte_dots: bool,
    /// Sums of two bf16 products, at the level's width.
    pub bf16: bool,
    pub amx: bool,
    /// Whether it adds vectors of integers at least twice as fast as it multiplies them, as Zen does.
    pub has_spare_adders: bool,
    /// A thread's share of the second cache.
    pub l2_bytes: usize,
    pub leads: Leads,
}

/// How far ahead of its reads a kernel that waits for memory asks for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leads {
    /// Along each line of a dot product.
    pub line_bytes: usize,
    /// Down the panel of a short tile.
    pub panel_bytes: usize,
}

impl Machine {
    const PORTABLE: Self = Self {
        level: Level::Portable,
        byte_dots: false,
        bf16: false,
        amx: false,
        has_spare_adders: false,
        l2_bytes: 512 << 10,
        leads: Leads { line_bytes: 1024, panel_bytes: 4096 },
    };

    /// This processor, as far as `WAVEMMA_CPU_ISA` allows.
    pub(crate) fn detect() -> Result<Self> {
        #[cfg(test)]
        if let Some(machine) = super::tests::FORCED.get() {
            return Ok(machine);
        }
        let text = env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
        let word = text.trim().to_lowercase().replace(['-', '_'], "");
        let cap = match CAPS.iter().position(|cap| *cap == word) {
            Some(cap) => cap,
            None if word.is_empty() => CAPS.len() - 1,
            None => return Err(Error::unknown(VARIABLE, &text, CAPS)),
        };
        Ok(Self::at_each_cap()[cap])
    }

    pub(crate) fn at_each_cap() -> &'static [Self; CAPS.len()] {
        #[cfg(target_arch = "x86_64")]
        static FOUND: LazyLock<[Machine; CAPS.len()]> = LazyLock::new(x86::at_each_cap);
        #[cfg(target_arch = "aarch64")]
        static FOUND: LazyLock<[Machine; CAPS.len()]> = LazyLock::new(|| {
            let byte_dots = std::arch::is_aarch64_feature_detected!("dotprod");
            let neon = Machine { level: Level::Neon, byte_dots, ..Machine::PORTABLE };
            [Machine::PORTABLE, neon, neon, neon]
        });
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        static FOUND: LazyLock<[Machine; CAPS.len()]> = LazyLock::new(|| [Machine::PORTABLE; _]);
        &FOUND
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;

    use raw_cpuid::CpuId;

    use super::{Leads, Level, Machine};

    pub(crate) fn at_each_cap() -> [Machine; 4] {
        let mut portable = Machine::PORTABLE;
        let mut caches = CpuId::new().get_cache_parameters().into_iter().flatten();
        if let Some(cache) = caches.find(|cache| cache.level() == 2) {
            let bytes = cache.associativity() * cache.coherency_line_size() * cache.sets();
            portable.l2_bytes = (bytes / cache.max_cores_for_cache()).max(128 << 10);
        }
        if CpuId::new().get_vendor_info().is_some_and(|it| it.as_str() == "AuthenticAMD") {
            const ZEN_5: u8 = 0x1A;
            let is_recent =
                CpuId::new().get_feature_info().is_some_and(|it| it.family_id() >= ZEN_5);
            portable.has_spare_adders = true;
            // Further ahead, requests hinder Zen's own prefetcher.
            portable.leads =
                Leads { line_bytes: if is_recent { 512 } else { 256 }, panel_bytes: 0 };
        }
        let mut avx2 = portable;
        if has!("avx2") && has!("fma") && has!("f16c") {
            (avx2.level, avx2.byte_dots) = (Level::Avx2, has!("avxvnni"));
        }
        let mut avx512 = avx2;
        if has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl") {
            (avx512.level, avx512.byte_dots) = (Level::Avx512, has!("avx512vnni"));
            avx512.bf16 = has!("avx512bf16");
        }
        let amx = Machine { amx: avx512.level == Level::Avx512 && may_use_amx(), ..avx512 };
        [portable, avx2, avx512, amx]
    }

    /// Linux kills a process that uses the tiles without having asked for room to save them.
    #[cfg(target_os = "linux")]
    fn may_use_amx() -> bool {
        const ARCH_REQ_XCOMP_PERM: libc::c_long = 0x1023;
        const XFEATURE_XTILEDATA: libc::c_long = 18;
        let features = CpuId::new().get_extended_feature_info();
        features.is_some_and(|it| it.has_amx_tile() && it.has_amx_bf16() && it.has_amx_int8())
            // SAFETY: the request takes no pointer.
            && unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) } == 0
    }

    #[cfg(not(target_os = "linux"))]
    fn may_use_amx() -> bool {
        false
    }
}
