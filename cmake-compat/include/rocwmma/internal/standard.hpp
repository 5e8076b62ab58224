// The standard names that rocWMMA passes on: the library's own, so that `using namespace` of both
// is not ambiguous, or stand-ins under the run-time compilers, which have no library.
#pragma once

#include "language.hpp"

#if WAVEMMA_HAS_STANDARD_LIBRARY
namespace rocwmma {

using std::integral_constant, std::bool_constant, std::true_type, std::false_type, std::forward,
    std::move, std::declval, std::numeric_limits, std::is_arithmetic, std::is_arithmetic_v,
    std::is_floating_point, std::is_floating_point_v, std::is_integral, std::is_integral_v,
    std::is_signed, std::is_signed_v, std::is_void, std::is_void_v, std::is_const, std::is_const_v,
    std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v,
    std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_rvalue_reference,
    std::is_rvalue_reference_v, std::is_array, std::is_array_v, std::is_same, std::is_same_v,
    std::is_convertible, std::is_convertible_v, std::conditional, std::conditional_t,
    std::enable_if, std::enable_if_t, std::decay, std::decay_t, std::remove_const,
    std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_reference,
    std::remove_reference_t, std::remove_pointer, std::remove_pointer_t;

}  // namespace rocwmma
#else
#include "standard_stand_ins.hpp"
#endif

namespace rocwmma {

using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t,
    ::size_t;

#if WAVEMMA_HAS_HIP_HEADERS || defined(WAVEMMA_PROGRAM)
using std::max, std::min;
#elif (defined(__HIPCC_RTC__) || defined(__CUDACC__)) && !defined(WAVEMMA_EMULATOR)
template <class Type>
WAVEMMA_HOST_DEVICE constexpr const Type& min(const Type& a, const Type& b) {
    return b < a ? b : a;
}
template <class Type>
WAVEMMA_HOST_DEVICE constexpr const Type& max(const Type& a, const Type& b) {
    return a < b ? b : a;
}
#else
using ::max, ::min;
#endif

}  // namespace rocwmma
