//! VNNI, the bf16 dot product and the matrix unit in scalar code, after Intel's pseudo-code.

use std::array::from_fn;
use std::cell::RefCell;

use super::Format;
use super::amx::{FORMATS, MatrixUnit, SIDE};
use super::portable::Portable;
use super::simd::{Bf16Pairs, Vnni};

type Line = [u32; SIDE];

fn add_words(formats: [Format; 2], sum: u32, words: [u32; 2]) -> u32 {
    if formats[0] == Format::Bf16 {
        let half = |side: usize, shift: u32| f32::from_bits(words[side] >> shift << 16);
        return (f32::from_bits(sum) + half(0, 16) * half(1, 16) + half(0, 0) * half(1, 0))
            .to_bits();
    }
    let byte = |side: usize, index: usize| match (formats[side], words[side].to_le_bytes()[index]) {
        (Format::I8, byte) => i32::from(byte as i8),
        (_, byte) => i32::from(byte),
    };
    sum.wrapping_add_signed((0..4).map(|index| byte(0, index) * byte(1, index)).sum())
}

impl Vnni for Portable<SIDE> {
    unsafe fn enter_vnni<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    unsafe fn add_byte_products(sum: Line, unsigned: Line, signed: Line) -> Line {
        let formats = [Format::U8, Format::I8];
        from_fn(|lane| add_words(formats, sum[lane], [unsigned[lane], signed[lane]]))
    }
}

impl Bf16Pairs for Portable<SIDE> {
    unsafe fn enter_bf16<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    unsafe fn add_bf16_products(sum: Line, a: Line, b: Line) -> Line {
        from_fn(|lane| add_words([Format::Bf16; 2], sum[lane], [a[lane], b[lane]]))
    }
}

pub(super) struct Unit;

thread_local! {
    static REGISTERS: RefCell<Option<[[Line; SIDE]; 8]>> = const { RefCell::new(None) };
}

fn with_registers(work: impl FnOnce(&mut [[Line; SIDE]; 8])) {
    REGISTERS.with_borrow_mut(|all| work(all.as_mut().expect("the unit is not configured")));
}

impl MatrixUnit for Unit {
    unsafe fn configure() {
        REGISTERS.set(Some([[[0; SIDE]; SIDE]; 8]));
    }

    unsafe fn release() {
        REGISTERS.set(None);
    }

    unsafe fn zero<const T: usize>() {
        with_registers(|all| all[T] = [[0; SIDE]; SIDE]);
    }

    unsafe fn load<const T: usize>(from: *const u8, stride: usize, _: bool) {
        // SAFETY: the caller vouches for the lines.
        let lines =
            from_fn(|row| unsafe { from.add(row * stride).cast::<Line>().read_unaligned() });
        with_registers(|all| all[T] = lines);
    }

    unsafe fn store<const T: usize>(to: *mut u8, stride: usize) {
        with_registers(|all| {
            for (row, line) in all[T].iter().enumerate() {
                // SAFETY: the caller vouches for the lines.
                unsafe { to.add(row * stride).cast::<Line>().write_unaligned(*line) };
            }
        });
    }

    unsafe fn add_products<const ACCUMULATOR: usize, const LEFT: usize, const RIGHT: usize>(
        formats: usize,
    ) {
        with_registers(|all| {
            for index in 0..SIDE * SIDE * SIDE {
                let (row, word, col) = (index / (SIDE * SIDE), index / SIDE % SIDE, index % SIDE);
                let words = [all[LEFT][row][word], all[RIGHT][word][col]];
                all[ACCUMULATOR][row][col] =
                    add_words(FORMATS[formats], all[ACCUMULATOR][row][col], words);
            }
        });
    }
}
