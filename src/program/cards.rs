//! What a program learns of its device.

use crate::target::{Target, Vendor};

/// A usual card of each processor, in order of age: its name, its compute units as the runtime counts
/// them (on RDNA, in pairs), its clock in MHz, GiB of memory, MiB of L2, and a unit's threads.
#[rustfmt::skip]
const CARDS: [(&str, &str, [usize; 5]); 19] = [
    ("gfx906",  "AMD Instinct MI50",       [60, 1725, 32, 4, 2560]),
    ("gfx908",  "AMD Instinct MI100",      [120, 1502, 32, 8, 2560]),
    ("gfx90a",  "AMD Instinct MI210",      [104, 1700, 64, 8, 2048]),
    ("gfx942",  "AMD Instinct MI300X",     [304, 2100, 192, 4, 2048]),
    ("gfx950",  "AMD Instinct MI355X",     [256, 2400, 288, 4, 2048]),
    ("gfx1030", "AMD Radeon RX 6900 XT",   [40, 2250, 16, 4, 2048]),
    ("gfx1100", "AMD Radeon RX 7900 XTX",  [48, 2500, 24, 6, 2048]),
    ("gfx1101", "AMD Radeon RX 7800 XT",   [30, 2430, 16, 4, 2048]),
    ("gfx1102", "AMD Radeon RX 7600",      [16, 2655, 8, 2, 2048]),
    ("gfx1151", "AMD Radeon 8060S",        [20, 2900, 64, 2, 2048]),
    ("gfx1200", "AMD Radeon RX 9060 XT",   [16, 3130, 16, 4, 2048]),
    ("gfx1201", "AMD Radeon RX 9070 XT",   [32, 2970, 16, 8, 2048]),
    ("sm_75",   "NVIDIA Tesla T4",         [40, 1590, 16, 4, 1024]),
    ("sm_80",   "NVIDIA A100",             [108, 1410, 80, 40, 2048]),
    ("sm_86",   "NVIDIA GeForce RTX 3090", [82, 1695, 24, 6, 1536]),
    ("sm_89",   "NVIDIA GeForce RTX 4090", [128, 2520, 24, 72, 1536]),
    ("sm_90",   "NVIDIA H100",             [132, 1980, 80, 50, 2048]),
    ("sm_100",  "NVIDIA B200",             [148, 1965, 180, 126, 2048]),
    ("sm_120",  "NVIDIA GeForce RTX 5090", [170, 2407, 32, 96, 1536]),
];

/// On NVIDIA a kernel gets more shared memory than this only if the program asks.
const USUAL_SHARED_BYTES: u32 = 48 << 10;

/// `device`, in `device/prelude/host/services.hpp`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Card {
    name: [u8; 64],
    target: [u8; 64],
    pub memory_bytes: usize,
    pub used_bytes: usize,
    version: [u32; 2],
    pub compute_units: u32,
    clock_khz: u32,
    l2_bytes: u32,
    threads_per_unit: u32,
    registers_per_unit: u32,
    pub shared_bytes: u32,
    most_shared_bytes: u32,
    shared_bytes_per_unit: u32,
}

/// Major, minor and stepping.
fn version(target: Target) -> [u32; 3] {
    if let Some(capability) = target.compute_capability() {
        return [capability / 10, capability % 10, 0];
    }
    let number = target.name().trim_start_matches("gfx").replace("generic", "").replace('-', "");
    let (major, rest) = number.split_at(if number.starts_with('9') { 1 } else { 2 });
    let digit = |place| rest.chars().nth(place).and_then(|it| it.to_digit(16)).unwrap_or(0);
    [major.parse().unwrap_or(0), digit(0), digit(1)]
}

fn c_array(text: &str) -> [u8; 64] {
    std::array::from_fn(|index| {
        text.as_bytes().get(index).copied().filter(|_| index < 63).unwrap_or(0)
    })
}

impl Card {
    /// A processor that has no card here gets the figures of the last before it.
    pub(super) fn of(target: Target) -> Self {
        let (own, is_nvidia) = (version(target), target.vendor() == Vendor::Nvidia);
        let known =
            CARDS.map(|(processor, name, figures)| (Target::named(processor), name, figures));
        let mut alike = known.into_iter().filter(|it| it.0.vendor() == target.vendor());
        let earlier = alike.clone().rfind(|it| version(it.0) <= own);
        let (listed, name, [units, megahertz, memory, l2, threads]) =
            earlier.or(alike.next()).expect("each vendor has cards");
        let has_features = !is_nvidia
            && own[0] == 9
            && target.has_matrix_cores()
            && target.compiler_id() == target.name();
        let shared = target.shared_bytes();
        Self {
            name: c_array(&format!(
                "{} (emulated)",
                if version(listed) == own { name } else { target.name() }
            )),
            target: c_array(
                &(target.compiler_id() + if has_features { ":sramecc+:xnack-" } else { "" }),
            ),
            memory_bytes: memory << 30,
            used_bytes: 0,
            version: [own[0], own[1]],
            compute_units: units as u32,
            clock_khz: 1000 * megahertz as u32,
            l2_bytes: (l2 << 20) as u32,
            threads_per_unit: threads as u32,
            registers_per_unit: 65536,
            shared_bytes: if is_nvidia { USUAL_SHARED_BYTES } else { shared },
            most_shared_bytes: shared,
            // From sm_80 on, the driver keeps a KiB for each block.
            shared_bytes_per_unit: shared + if is_nvidia && own[0] >= 8 { 1024 } else { 0 },
        }
    }
}
