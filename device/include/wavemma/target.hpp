// What the target being compiled for can do, as constants.
#pragma once

#include "detail/hide_macros.hpp"

#include "fragment.hpp"

namespace wavemma::target {

// The host pass of a HIP or CUDA program has no target. It reports 64 lanes and no matrix cores,
// and accepts every kernel: ask the device, not these constants, how to launch.
inline constexpr bool is_host = !WAVEMMA_TARGET_AMD && !WAVEMMA_TARGET_NVIDIA;
inline constexpr bool is_amd = WAVEMMA_TARGET_AMD, is_nvidia = WAVEMMA_TARGET_NVIDIA;
inline constexpr bool has_matrix_cores = WAVEMMA_TARGET_MATRIX_CORES;
inline constexpr int wave_size = WAVEMMA_WAVE_SIZE;
// The most shared memory that one workgroup may use.
inline constexpr int shared_bytes = WAVEMMA_TARGET_SHARED_BYTES;

// Whether matrix instructions multiply these types.
template <class TypeA, class TypeB = TypeA, class Accumulator = float, class Order = default_order>
inline constexpr bool has_instruction =
    detail::find_instruction({detail::element<TypeA>::id, detail::element<TypeB>::id,
                              detail::element<Accumulator>::id, Order::edge, 1, false})
        .wrapper >= 0;

// Whether they do so with block scales.
template <class TypeA, class TypeB = TypeA, class Accumulator = float, class Order = default_order>
inline constexpr bool has_scaled_instruction =
    detail::find_instruction({detail::element<TypeA>::id, detail::element<TypeB>::id,
                              detail::element<Accumulator>::id, Order::edge, 1, true})
        .wrapper >= 0;

inline constexpr bool has_fp8_ocp = has_instruction<e4m3>, has_fp8_fnuz = has_instruction<e4m3fnuz>;

// The 8-bit floats of the target's instructions; OCP's where it has none.
using fp8 = detail::conditional_t<has_fp8_fnuz, e4m3fnuz, e4m3>;
using bf8 = detail::conditional_t<has_fp8_fnuz, e5m2fnuz, e5m2>;

}  // namespace wavemma::target

namespace wavemma::detail {

// A processor that is known to have no matrix cores needs no permission to go without them.
inline constexpr bool always_portable = WAVEMMA_TARGET_KNOWN && !target::has_matrix_cores;

template <int SizeM, int SizeN, int SizeK, class Role, class Type>
inline constexpr bool fits_in_lanes =
    map_of<Role, SizeM, SizeN, SizeK, Type, void, fragment_scheduler::default_schedule,
           default_order>::value.slots.size() <= most_elements;

}  // namespace wavemma::detail

namespace wavemma::target {

// Whether mma_sync takes this geometry without allow_portable.
template <int SizeM, int SizeN, int SizeK, class TypeA, class TypeB = TypeA,
          class Accumulator = float>
inline constexpr bool supports =
    detail::is_extent(SizeM) && detail::is_extent(SizeN) && detail::is_extent(SizeK) &&
    detail::is_meaningful(detail::element<TypeA>::id, detail::element<TypeB>::id,
                          detail::element<Accumulator>::id, false) &&
    (has_instruction<TypeA, TypeB, Accumulator> || detail::always_portable) &&
    detail::fits_in_lanes<SizeM, SizeN, SizeK, matrix_a, TypeA> &&
    detail::fits_in_lanes<SizeM, SizeN, SizeK, matrix_b, TypeB> &&
    detail::fits_in_lanes<SizeM, SizeN, SizeK, accumulator, Accumulator>;

}  // namespace wavemma::target

#include "detail/restore_macros.hpp"
