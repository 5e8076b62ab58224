//! Target IDs: parsing them, and matching a device to what was built.

use std::fmt;
use std::str::FromStr;

use super::processors::{DEFAULT_TARGETS, FEATURES, Family, PROCESSORS, Processor};
use crate::error::{Error, Result};

/// Who makes a processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vendor {
    /// AMD: MFMA and WMMA.
    Amd,
    /// NVIDIA: tensor cores.
    Nvidia,
}

/// What code is compiled for: a processor, its features and a wave size.
///
/// It is written as the compilers write it, with `:wave64` added for RDNA's wider waves.
///
/// ```
/// let target: wavemma::Target = "GFX942:xnack-:sramecc+".parse()?;
/// assert_eq!(target.to_string(), "gfx942:sramecc+:xnack-");
/// assert_eq!(target.wave_size(), 64);
/// # Ok::<(), wavemma::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub(super) processor: &'static Processor,
    /// On, off or either, in the order of `FEATURES`.
    pub(super) features: [Option<bool>; 2],
    pub(super) wave_size: u32,
}

impl Target {
    pub(crate) const fn of(processor: &'static Processor) -> Self {
        let wave_size = processor.family.wave_sizes()[0];
        Self { processor, features: [None; 2], wave_size }
    }

    /// The target with this exact processor name, for use in constants.
    pub(crate) const fn named(name: &str) -> Self {
        let mut index = 0;
        while !PROCESSORS[index].name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
            index += 1;
        }
        Self::of(&PROCESSORS[index])
    }

    /// Every known processor, at its default wave size.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        PROCESSORS.iter().map(Self::of)
    }

    /// Parses targets separated by semicolons, commas or spaces, and drops repeats.
    /// `all` stands for the 14 AMD targets that rocWMMA builds for.
    pub fn parse_list(list: &str) -> Result<Vec<Self>> {
        let mut targets = Vec::new();
        for word in words_of(list) {
            let ids = if word.eq_ignore_ascii_case("all") { DEFAULT_TARGETS } else { &[word] };
            for id in ids {
                let target: Self = id.parse()?;
                target.check_listable_with(&targets)?;
                if !targets.contains(&target) {
                    targets.push(target);
                }
            }
        }
        Ok(targets)
    }

    /// The compiler's rule: a device must never match two builds of its processor.
    fn check_listable_with(self, others: &[Self]) -> Result<()> {
        let set = |target: &Self| target.features.map(|feature| feature.is_some());
        match others.iter().find(|other| other.name() == self.name() && set(other) != set(&self)) {
            None => Ok(()),
            Some(other) => Err(Error::invalid(
                format!("targets {other} and {self}"),
                "the IDs of one processor must all set the same features; keep one of them",
            )),
        }
    }

    /// The same processor with waves of `size` lanes.
    pub fn with_wave_size(self, size: u32) -> Result<Self> {
        let sizes = self.family().wave_sizes();
        if sizes.contains(&size) {
            return Ok(Self { wave_size: size, ..self });
        }
        let sizes: Vec<String> = sizes.iter().map(u32::to_string).collect();
        let reason = format!("has no waves of {size} lanes; its waves have {}", sizes.join(" or "));
        Err(Error::unsupported(self.name(), reason))
    }

    /// This processor at each of its wave sizes, the default first.
    pub fn at_each_wave_size(self) -> impl Iterator<Item = Self> + Clone {
        self.family().wave_sizes().iter().map(move |&wave_size| Self { wave_size, ..self })
    }

    /// The processor's name, such as `gfx942` or `sm_90a`.
    pub const fn name(self) -> &'static str {
        self.processor.name
    }

    /// Who makes the processor.
    pub const fn vendor(self) -> Vendor {
        self.family().vendor()
    }

    /// The lanes in a wave, which NVIDIA calls a warp.
    pub const fn wave_size(self) -> u32 {
        self.wave_size
    }

    /// The most shared memory that one block may use.
    pub const fn shared_bytes(self) -> u32 {
        self.processor.shared_bytes
    }

    pub(crate) const fn family(self) -> Family {
        self.processor.family
    }

    /// RDNA and its successors: AMD's processors whose waves have 32 lanes by default.
    pub(crate) fn is_rdna(self) -> bool {
        self.vendor() == Vendor::Amd && self.family().wave_sizes()[0] == 32
    }

    pub(crate) fn has_default_wave_size(self) -> bool {
        self.wave_size == self.family().wave_sizes()[0]
    }

    /// The ID that compilers take, which has no wave size.
    pub(crate) fn compiler_id(self) -> String {
        let mut id = self.name().to_owned();
        for (name, setting) in FEATURES.iter().zip(self.features) {
            if let Some(on) = setting {
                id += &format!(":{name}{}", if on { '+' } else { '-' });
            }
        }
        id
    }

    /// NVIDIA's compute capability as `10 * major + minor`.
    pub(crate) fn compute_capability(self) -> Option<u32> {
        self.name().strip_prefix("sm_")?.trim_end_matches(['a', 'f']).parse().ok()
    }

    /// Whether its pipelines load by TMA. A producer wave must hand its registers to the others, which code for a
    /// plain `sm_90` or `sm_120` cannot do.
    pub(crate) fn has_producer_waves(self) -> bool {
        self.compute_capability().is_some() && self.name().ends_with(['a', 'f'])
    }

    /// Whether it has `tcgen05`: Blackwell's processors for data centres.
    pub(crate) fn has_tensor_memory(self) -> bool {
        self.has_producer_waves() && matches!(self.compute_capability(), Some(100..120))
    }

    /// Whether that multiplies integers too.
    pub(crate) fn has_integer_tcgen05(self) -> bool {
        matches!(self.name(), "sm_100a" | "sm_101a" | "sm_110a")
    }

    /// The target of a device that calls itself `id`. A feature that no build can set is dropped.
    pub(crate) fn of_device(id: &str) -> Result<Self> {
        let mut words = id.split(':');
        let mut target: Self = words.next().unwrap_or_default().parse()?;
        words.for_each(|word| drop(target.set_feature(word)));
        Ok(target)
    }

    /// Of the targets that were `built`, the most specific one whose code this device runs.
    pub fn select(self, built: &[Self]) -> Result<Self> {
        let candidates = built.iter().filter_map(|&build| Some((self.closeness(build)?, build)));
        let best = candidates.clone().filter(|(_, build)| self.clashing_feature(*build).is_none());
        if let Some((_, build)) = best.max_by_key(|(closeness, _)| *closeness) {
            return Ok(build);
        }
        let names: Vec<String> = built.iter().map(Self::to_string).collect();
        let clash = candidates
            .filter_map(|(_, build)| Some((build, self.clashing_feature(build)?)))
            .map(|(build, feature)| format!(" ({build} needs the other setting of {feature})"))
            .next()
            .unwrap_or_default();
        let reason = format!(
            "runs none of the code that was built: {}{clash}; add {} to the targets",
            names.join(", "),
            self.name()
        );
        Err(Error::unsupported(self, reason))
    }

    /// How well this device's processor suits `build`: higher is better, `None` is not at all.
    fn closeness(self, build: Self) -> Option<u32> {
        if build.name() == self.name() {
            return Some(u32::MAX);
        }
        match (self.compute_capability(), build.compute_capability()) {
            // A cubin runs on later minor versions of its major one, unless it is an `a` build.
            (Some(device), Some(code)) if build.name().ends_with('a') => {
                (device == code).then_some(3 * code + 2)
            }
            (Some(device), Some(code)) => (device / 10 == code / 10 && code <= device)
                .then_some(3 * code + u32::from(build.name().ends_with('f'))),
            _ => (self.processor.generic == Some(build.name())).then_some(0),
        }
    }

    fn clashing_feature(self, build: Self) -> Option<&'static str> {
        (0..FEATURES.len()).find_map(|index| {
            let (device, code) = (self.features[index]?, build.features[index]?);
            (device != code).then_some(FEATURES[index])
        })
    }

    fn set_feature(&mut self, word: &str) -> Result<(), String> {
        let (name, on) = match word.strip_suffix('+') {
            Some(name) => (name, Some(true)),
            None => word.strip_suffix('-').map_or((word, None), |name| (name, Some(false))),
        };
        let allowed = self.processor.features;
        let index = FEATURES.iter().position(|known| *known == name && allowed.contains(known));
        match (index, on) {
            (None, _) if allowed.is_empty() => Err(format!("{} takes no features", self.name())),
            (None, _) => Err(format!("{}'s features are {}", self.name(), allowed.join(" and "))),
            (_, None) => Err(format!("write {name}+ or {name}-")),
            (Some(index), _) if self.features[index].is_some() => Err(format!("set {name} once")),
            (Some(index), on) => {
                self.features[index] = on;
                Ok(())
            }
        }
    }
}

pub(super) fn words_of(list: &str) -> impl Iterator<Item = &str> {
    list.split([';', ',']).flat_map(str::split_whitespace)
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let mut words = lower.split(':');
        let name = words.next().unwrap_or_default();
        let mut target = Self::all()
            .find(|known| known.name() == name || known.name().replace('_', "") == name)
            .ok_or_else(|| Error::unknown("target", name, Self::all().map(Self::name)))?;
        for word in words {
            match word.strip_prefix("wave").and_then(|size| size.parse().ok()) {
                Some(size) => target = target.with_wave_size(size)?,
                None => target
                    .set_feature(word)
                    .map_err(|rule| Error::invalid(format!("target `{text}`"), rule))?,
            }
        }
        Ok(target)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_default_wave_size() {
            f.pad(&self.compiler_id())
        } else {
            f.pad(&format!("{}:wave{}", self.compiler_id(), self.wave_size))
        }
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
