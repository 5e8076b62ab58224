//! Test data and packing, written without the library's own helpers.

use wavemma::emulator::{Checks, Options};
use wavemma::{Argument, Buffer, Device, ElementType, Expected, Kernel, Launch, Target, Verifier};

use crate::common::target;

/// One target for each set of instructions and wave size.
pub fn families() -> Vec<Target> {
    let names = "gfx906 gfx908 gfx90a gfx942 gfx9-4-generic gfx950 gfx1030 gfx1030:wave64 gfx1100 gfx1100:wave64 \
                 gfx1201 gfx1201:wave64 gfx1250 sm_75 sm_80 sm_89 sm_90a sm_120a";
    names.split_whitespace().map(target).collect()
}

/// One target for each way in which lanes hold a block, and reach each other.
pub fn lane_layouts() -> Vec<Target> {
    "gfx942 gfx1030:wave64 gfx1100 gfx1100:wave64 gfx1201 gfx1201:wave64 sm_80"
        .split(' ')
        .map(target)
        .collect()
}

/// The emulator's checks make these kernels slow to compile, so one target has them for all.
pub fn quick_emulator(target: Target) -> Device {
    let checks = if target.name() == "gfx942" { Checks::User } else { Checks::Off };
    Device::emulator(target, Options::default().checks(checks)).unwrap()
}

pub fn cpp_type(element: ElementType) -> String {
    let builtin = [
        ("f64", "double"),
        ("f32", "float"),
        ("i32", "int"),
        ("i8", "signed char"),
        ("u8", "unsigned char"),
    ];
    let found = builtin.iter().find(|(name, _)| *name == element.name());
    found.map_or(format!("wavemma::{element}"), |(_, cpp)| cpp.to_string())
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next() as usize % choices.len()]
    }

    /// Values that every type holds, and whose sums are exact. 8- and 4-bit integers take their
    /// whole range, so that a wrong signedness shows.
    pub fn small(&mut self, element: ElementType, count: usize) -> Vec<f64> {
        let mut one = || match element {
            ElementType::E8M0 => self.pick(&[0.5, 1.0, 2.0]),
            _ if element.is_integer() && element.bits() <= 8 => element.decode(self.next()),
            _ => self.pick(&[-2.0, -1.0, 0.0, 1.0, 2.0]),
        };
        (0..count).map(|_| one()).collect()
    }

    /// Two rising positions for each group of four.
    pub fn positions(&mut self, groups: usize) -> Vec<usize> {
        (0..groups)
            .flat_map(|_| self.pick(&[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]))
            .collect()
    }

    /// Values from -2 to 2 that use all of `element`'s precision.
    pub fn fractions(&mut self, element: ElementType, count: usize) -> Vec<f64> {
        (0..count)
            .map(|_| element.decode(element.encode(self.next() as f64 / 2f64.powi(62) - 2.0)))
            .collect()
    }
}

pub fn set_bits(bytes: &mut [u8], position: usize, width: usize, code: u64) {
    for bit in 0..width {
        let (byte, mask) = (&mut bytes[(position + bit) / 8], 1 << ((position + bit) % 8));
        *byte = if code >> bit & 1 == 1 { *byte | mask } else { *byte & !mask };
    }
}

pub fn get_bits(bytes: &[u8], position: usize, width: usize) -> u64 {
    (0..width)
        .map(|bit| u64::from(bytes[(position + bit) / 8] >> ((position + bit) % 8) & 1) << bit)
        .sum()
}

/// Twice as many values, with each pair at its positions in a group of four.
pub fn expanded(values: &[f64], positions: &[usize]) -> Vec<f64> {
    let mut dense = vec![0.0; 2 * values.len()];
    for (index, (&value, position)) in values.iter().zip(positions).enumerate() {
        dense[index / 2 * 4 + position] = value;
    }
    dense
}

/// `c + a * b` on row-major matrices.
pub fn product(a: &[f64], b: &[f64], c: &[f64], n: usize, k: usize) -> Vec<f64> {
    let element = |index: usize| {
        (0..k)
            .fold(c[index], |sum, depth| sum + a[index / n * k + depth] * b[depth * n + index % n])
    };
    (0..c.len()).map(element).collect()
}

pub fn poisoned(device: &Device, element: ElementType, length: usize) -> Buffer {
    let mut buffer = device.zeros(element, length).unwrap();
    buffer.fill_bytes(0xFF).unwrap();
    buffer
}

/// Runs one block of `waves` along x and y.
///
/// # Safety
/// As for [`Kernel::launch`].
pub unsafe fn run_block(
    device: &Device,
    kernel: &Kernel,
    waves: [u32; 2],
    arguments: &[Argument<'_>],
) {
    let block = [waves[0] * device.kernel_target().unwrap().wave_size(), waves[1]];
    let stream = device.stream().unwrap();
    // SAFETY: passed on from the caller.
    unsafe { kernel.launch(&stream, Launch::new(1, block), arguments) }
        .unwrap_or_else(|error| panic!("{device}: {error}"));
    stream.synchronize().unwrap();
}

/// Loads the kernels `case0`, `case1` and so on.
pub fn load_cases(device: &Device, source: &wavemma::Source, count: usize) -> Vec<Kernel> {
    let names: Vec<String> = (0..count).map(|index| format!("case{index}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    // SAFETY: the tests' sources have no global variables.
    unsafe { device.kernels(source, &names) }.unwrap_or_else(|error| panic!("{error}"))
}

/// Makes `check(&device)` a test on each of the emulated `targets`, and an ignored one on the GPU.
macro_rules! on_every_device {
    ($name:ident, $targets:expr, $check:expr) => {
        mod $name {
            use super::*;

            #[test]
            fn on_the_emulator() {
                for target in $targets {
                    $check(&$crate::support::quick_emulator(target));
                }
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn on_the_gpu() {
                $check(&$crate::common::gpu());
            }
        }
    };
}
pub(crate) use on_every_device;

/// Whether `found` is a right sum of `depth` products of [small](Random::small) values. Only hardware
/// that rounds even those may be off at all.
pub fn is_right(
    device: &Device,
    [input, sum]: [ElementType; 2],
    depth: usize,
    [found, exact]: [f64; 2],
) -> bool {
    let verifier = Verifier::new(device, input);
    let rounds = || verifier.dot([(1.0, 1.0)]) != Expected::from(1.0);
    let largest_terms = [(2.0, 2.0), (2.0, -2.0)].into_iter().cycle().take(2 * depth);
    found == exact
        || rounds() && verifier.dot(largest_terms.chain([(exact, 1.0)])).admits(found, sum)
}
