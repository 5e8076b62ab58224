//! The headers' conversions equal Rust's: every code, and either side of every midpoint.

use wavemma::{Device, ElementType, Source};

use crate::common::{emulator, gpu};
use crate::support::{Random, cpp_type, get_bits, load_cases, poisoned, run_block};

/// All the codes of a type of up to 16 bits, and a spread of those of a wider one.
fn codes(element: ElementType) -> Vec<u64> {
    let mut random = Random(5);
    match element.bits() {
        bits @ ..=16 => (0..1 << bits).collect(),
        bits => (0..4096).map(|_| random.next() >> (64 - bits)).collect(),
    }
}

fn values(element: ElementType) -> Vec<f64> {
    let step = if element == ElementType::Tf32 { 1 << 13 } else { 1 };
    let around = |code: u64| {
        let (low, high) = (element.decode(code), element.decode(code.wrapping_add(step)));
        let middle = (low + high) / 2.0;
        let as_float = [(middle as f32).next_down(), (middle as f32).next_up()].map(f64::from);
        [
            low,
            middle.next_down(),
            middle,
            middle.next_up(),
            as_float[0],
            as_float[1],
            low * 1.03,
            low * 1.1,
        ]
    };
    let extremes = [f64::NAN, f64::INFINITY, 1e300, 3.4e38, 1e10, 1e-39, 1e-46, 1e-320, 0.0];
    codes(element)
        .into_iter()
        .flat_map(around)
        .chain(extremes)
        .chain(extremes.map(|value| -value))
        .collect()
}

fn check_all(device: &Device) {
    let cases: String = ElementType::all()
        .enumerate()
        .map(|(index, it)| format!("CASE({index}, {})\n", cpp_type(it)))
        .collect();
    let source =
        Source::new("convert.hip", include_str!("kernels/convert.hip").to_owned() + &cases);
    for (element, kernel) in
        ElementType::all().zip(load_cases(device, &source, ElementType::all().count()))
    {
        let (values, size) = (values(element), element.bits().div_ceil(8));
        let codes: Vec<u64> = codes(element).into_iter().cycle().take(values.len()).collect();
        let code_bytes: Vec<u8> =
            codes.iter().flat_map(|code| code.to_le_bytes().into_iter().take(size)).collect();
        let (value_buffer, code_buffer) =
            (device.upload(&values).unwrap(), device.upload(&code_bytes).unwrap());
        let (mut narrowed, mut widened) = (
            poisoned(device, ElementType::U8, 4 * size * values.len()),
            poisoned(device, ElementType::F64, values.len()),
        );
        let arguments = [
            (&value_buffer).into(),
            (values.len() as i32).into(),
            (&mut narrowed).into(),
            (&code_buffer).into(),
            (&mut widened).into(),
        ];
        // SAFETY: each buffer has the length that the count implies.
        unsafe { run_block(device, &kernel, [4, 1], &arguments) };

        // Hardware converts the types of 16 bits and more, and chooses their NaNs' payloads.
        let both_nan = |left: f64, right: f64| left.is_nan() && right.is_nan();
        let same = |left: u64, right: u64| {
            left == right
                || element.bits() >= 16 && both_nan(element.decode(left), element.decode(right))
        };
        for (found, &value) in narrowed.to_vec::<u8>().unwrap().chunks(4 * size).zip(&values) {
            let float = f64::from(value as f32);
            let expected = [
                element.encode(value),
                element.encode_saturating(value),
                element.encode(float),
                element.encode_saturating(float),
            ];
            let found = [0, 1, 2, 3].map(|index| get_bits(found, 8 * size * index, 8 * size));
            assert!(
                (0..4).all(|index| same(found[index], expected[index])),
                "{device}: {value:e} to {element}: {found:x?}, not {expected:x?}"
            );
        }
        for (found, &code) in widened.to_vec::<f64>().unwrap().into_iter().zip(&codes) {
            let expected = element.decode(code);
            assert!(
                found.to_bits() == expected.to_bits() || both_nan(found, expected),
                "{device}: {element} {code:#x} is {found}"
            );
        }
    }
}

#[test]
fn on_the_emulator() {
    check_all(&emulator("gfx942"));
}

#[test]
#[ignore = "needs a GPU"]
fn on_the_gpu() {
    check_all(&gpu());
}
