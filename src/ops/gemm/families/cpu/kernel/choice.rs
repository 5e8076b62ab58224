//! Which kernel multiplies which types on which processor.

use super::portable::Portable;
use super::product::{Doubles, Product, Shorts, Singles};
use super::simd::Simd;
use super::tile::{TileFunction, multiply};
use super::{Kernel, Moves, dot};
use crate::numeric::ElementType;
use crate::ops::gemm::families::cpu::machine::{Level, Machine};

impl Kernel {
    /// The fastest for a left and a right operand of these types. Where one must have its signs
    /// flipped, it is not the one numbered `kept`.
    pub(crate) fn choose(machine: &Machine, types: [ElementType; 2], kept: usize) -> Self {
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let _ = kept;
        // SAFETY: the processor has what a `Machine` names.
        unsafe {
            match machine.level {
                Level::Portable => widening::<Portable<4>>(types),
                #[cfg(target_arch = "aarch64")]
                Level::Neon => on_neon(machine, types, kept),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2
                    if machine.has_spare_adders
                        && !machine.byte_dots
                        && types.iter().all(|it| it.is_integer()) =>
                {
                    super::winograd::kernel()
                }
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => x86::with_vnni::<super::avx2::Avx2>(machine, types, kept),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => {
                    x86::widest::<super::avx512::Avx512, super::amx::Amx>(machine, types, kept)
                }
                #[cfg(all(test, target_arch = "x86_64"))]
                Level::Model => {
                    x86::widest::<Portable<16>, super::model::Unit>(machine, types, kept)
                }
            }
        }
    }
}

const fn widths<P: Product, const ROWS: usize>() -> (usize, [TileFunction; 3]) {
    let two = multiply::<P, ROWS, 2>;
    let four: TileFunction = if const { P::Simd::ROOMY } { multiply::<P, ROWS, 4> } else { two };
    (ROWS, [multiply::<P, ROWS, 1>, two, four])
}

/// Six rows of two vectors fill 16 registers, with their operands, and six of four fill 32.
///
/// # Safety
/// The processor has `P`'s instructions.
unsafe fn on_vectors<P: Product>() -> Kernel {
    let lanes = P::Simd::BYTES / P::FORMATS[0].word_bytes();
    Kernel {
        name: [P::Simd::NAME, P::NAME],
        formats: P::FORMATS,
        rows: 6,
        cols: lanes * if P::Simd::ROOMY { 4 } else { 2 },
        depth_words: 1,
        speed: 2 * lanes,
        // SAFETY: passed on from the caller.
        moves: unsafe { Moves::of::<P::Simd>() },
        tiles: if const { P::Simd::TUNED } {
            const { &[widths::<P, 1>(), widths::<P, 4>(), widths::<P, 6>()] }
        } else {
            const { &[widths::<P, 6>()] }
        },
        dots: dot::find::<P>,
        surplus: None,
        bracket: None,
    }
}

/// # Safety
/// The processor has `S`'s instructions.
unsafe fn widening<S: Simd>(types: [ElementType; 2]) -> Kernel {
    // SAFETY: passed on from the caller.
    unsafe {
        if types.contains(&ElementType::F64) {
            on_vectors::<Doubles<S>>()
        } else if types.iter().all(|element| element.is_integer()) {
            on_vectors::<Shorts<S>>()
        } else {
            on_vectors::<Singles<S>>()
        }
    }
}

/// # Safety
/// The processor has what `machine` says.
#[cfg(target_arch = "aarch64")]
unsafe fn on_neon(machine: &Machine, types: [ElementType; 2], kept: usize) -> Kernel {
    use ElementType::{I8, U8};

    use super::neon::Neon;
    use super::product::{SignedDots, UnsignedDots};
    // SAFETY: passed on from the caller.
    unsafe {
        match (machine.byte_dots && matches!(types, [I8 | U8, I8 | U8]), types[kept]) {
            (false, _) => widening::<Neon>(types),
            (true, I8) => on_vectors::<SignedDots<Neon>>(),
            (true, _) => on_vectors::<UnsignedDots<Neon>>(),
        }
    }
}

/// Each function is unsafe because the processor must have what `machine` says of `S` and `U`.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::super::amx::{self, MatrixUnit, SIDE};
    use super::super::product::{Bfloats, SignedByUnsigned, UnsignedBySigned};
    use super::super::simd::{Bf16Pairs, Vnni};
    use super::super::{Format, STEP_WORDS};
    use super::*;
    use ElementType::*;

    /// The format that holds a type exactly, of those that have instructions of their own.
    fn narrow(element: ElementType) -> Option<Format> {
        match element {
            I8 => Some(Format::I8),
            U8 => Some(Format::U8),
            Bf16 | E4M3 | E5M2 | E4M3Fnuz | E5M2Fnuz => Some(Format::Bf16),
            _ => None,
        }
    }

    pub(super) unsafe fn with_vnni<S: Vnni>(
        machine: &Machine,
        types: [ElementType; 2],
        kept: usize,
    ) -> Kernel {
        // SAFETY: passed on from the caller.
        unsafe {
            if !(machine.byte_dots && matches!(types, [I8 | U8, I8 | U8])) {
                widening::<S>(types)
            } else if (types[kept] == I8) == (kept == 1) {
                on_vectors::<UnsignedBySigned<S>>()
            } else {
                on_vectors::<SignedByUnsigned<S>>()
            }
        }
    }

    pub(super) unsafe fn widest<S: Vnni + Bf16Pairs, U: MatrixUnit>(
        machine: &Machine,
        types: [ElementType; 2],
        kept: usize,
    ) -> Kernel {
        let formats = types.map(narrow);
        // SAFETY: passed on from the caller.
        unsafe {
            match amx::FORMATS.iter().position(|pair| machine.amx && pair.map(Some) == formats) {
                Some(0) => on_matrix_unit::<S, U, 0>(),
                Some(1) => on_matrix_unit::<S, U, 1>(),
                Some(2) => on_matrix_unit::<S, U, 2>(),
                Some(3) => on_matrix_unit::<S, U, 3>(),
                Some(_) => on_matrix_unit::<S, U, 4>(),
                None if machine.bf16 && formats == [Some(Format::Bf16); 2] => {
                    on_vectors::<Bfloats<S>>()
                }
                None => with_vnni::<S>(machine, types, kept),
            }
        }
    }

    const fn widths<U: MatrixUnit, const F: usize, const TALL: bool>() -> [TileFunction; 3] {
        let wide = amx::multiply::<U, F, TALL, true>;
        [amx::multiply::<U, F, TALL, false>, wide, wide]
    }

    unsafe fn on_matrix_unit<S: Simd, U: MatrixUnit, const F: usize>() -> Kernel {
        Kernel {
            name: ["amx", if F == 0 { "bf16" } else { "int8" }],
            formats: amx::FORMATS[F],
            rows: 2 * SIDE,
            cols: 2 * SIDE,
            depth_words: STEP_WORDS,
            // The second cache cannot feed the 256 that the unit could do.
            speed: 160,
            // SAFETY: passed on from the caller.
            moves: unsafe { Moves::of::<S>() },
            tiles: const { &[(SIDE, widths::<U, F, false>()), (2 * SIDE, widths::<U, F, true>())] },
            dots: |_, _, _| None,
            surplus: None,
            bracket: Some([U::configure, U::release]),
        }
    }
}
