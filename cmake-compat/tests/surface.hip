// rocWMMA's types, traits and macros as programs use them. Compiling this file is the test.
#include <rocwmma/internal/type_traits.hpp>
#include <rocwmma/rocwmma-version.hpp>
#include <rocwmma/rocwmma_coop.hpp>
#include <rocwmma/rocwmma_transforms.hpp>

namespace rocwmma {}
namespace wmma = rocwmma;
using namespace rocwmma;

constexpr uint32_t W = Constants::AMDGCN_WAVE_SIZE;

#if ROCWMMA_ARCH_GFX9
static_assert(W == 64 && ROCWMMA_WAVE64_MODE && ROCWMMA_BLOCK_DIM_32_SUPPORTED &&
              !ROCWMMA_ARCH_HOST);
#elif ROCWMMA_ARCH_GFX11 || ROCWMMA_ARCH_GFX12
static_assert(ROCWMMA_WAVE32_MODE == (W == 32) && !ROCWMMA_BLOCK_DIM_32_SUPPORTED);
#elif ROCWMMA_ARCH_HOST
static_assert(W == 64 && ROCWMMA_FP8 && ROCWMMA_FP8_FNUZ && !ROCWMMA_WAVE64_MODE);
#endif
#if defined(__gfx942__)
static_assert(ROCWMMA_ARCH_GFX942 == 1 && ROCWMMA_ARCH_GFX950 == 0 && ROCWMMA_FP8_FNUZ &&
              !ROCWMMA_FP8);
static_assert(Constants::AMDGCN_CURRENT_ARCH_ID == Constants::AMDGCN_ARCH_ID_GFX942);
#elif defined(__gfx1250__)
static_assert(ROCWMMA_ARCH_GFX12 && ROCWMMA_FP8 && Constants::AMDGCN_CURRENT_ARCH_ID == 0x1250);
#endif
#if ROCWMMA_VERSION_MAJOR != 2 || defined(ROCWMMA_M)
#error
#endif

static_assert(is_same_v<bfloat16_t, hip_bfloat16> && is_same_v<float8_fnuz_t, hip_fp8_e4m3_fnuz>);
static_assert(is_same_v<decay_t<const index_t&>, int> && layout_t::mem_col_major == 1);
static_assert(ceil_div(7u, 2) == 4 && ceilDiv(8, 4) == 2 && next_multiple(5, 4) == 8 &&
              next_pow2(5) == 8);
static_assert(Log2<64>::value == 6 && pow2<3>::value == 8 && is_pow2(16) && !is_pow2(12));
static_assert(get<1>(make_coord2d(2, 3) * make_coord2d(4, 5) + make_coord2d(1, 1)) == 16);
static_assert(swap(make_coord2d(2, 3))[0] == 3 && make_vector(1, 2, 3)[2] == 3);
static_assert(dataTypeToString<bfloat16_t>()[0] == 'b' && numeric_limits<int8_t>::lowest() == -128);

using Shared = fragment_scheduler::coop_row_major_2d<2 * W, 2>;
using A = fragment<matrix_a, 32, 64, 16, float16_t, row_major>;
using Sum = fragment<accumulator, 32, 64, 16, float>;
using Panel = fragment<matrix_b, 64, 128, 32, float16_t, col_major, Shared>;
using Odd = fragment<matrix_a, 5, 7, 3, float16_t, row_major>;

static_assert(Sum::num_elements == 32 * 64 / W && sizeof(Sum) == Sum::size() * sizeof(float));
static_assert(Panel::num_elements == 32 * 128 / W / 4 && Panel::IOTraits::ElementCount == 32 * 128);
static_assert(A::num_elements == 32 * 16 / W || ROCWMMA_ARCH_GFX11);
static_assert(A::height() == 32 && A::width() == 16 && Sum::kDim() == 32);
static_assert(Odd::height() == 16 && Odd::width() == W / 8);
static_assert(GetIOShape_t<Panel>::BlockHeight == 32 && GetIOShape_t<Panel>::BlockDim == 128);
static_assert(GetDataLayout_t<Panel>::fromMatrixCoord(make_coord2d(3, 2), 100) == 203);
static_assert(GetDataLayout_t<A>::leadingDim(make_coord2d(3, 2)) == 2 &&
              is_same_v<GetDataType_t<A>, float16_t>);
static_assert(
    is_same_v<apply_transpose_t<A>, fragment<matrix_b, 64, 32, 16, float16_t, col_major>>);
static_assert(is_same_v<ApplyDataLayout_t<A, col_major>,
                        fragment<matrix_a, 32, 64, 16, float16_t, col_major>>);
static_assert(fragment_traits<Panel>::is_matrix_b && fragment_traits<Panel>::FragN == 128);
static_assert(scheduler_traits<Shared>::WaveCount == 4 && !scheduler_traits<int>::is_valid);

template <class Role, uint32_t M, uint32_t N, uint32_t K, class T, class Layout>
ROCWMMA_DEVICE void negate(fragment<Role, M, N, K, T, Layout>& tile) {
    for (uint32_t i = 0; i < tile.num_elements; ++i) tile.x[i] = -tile.x[i];
}

template <class T>
ROCWMMA_DEVICE void square(const T* in, T* out) {
    auto a = wmma::fragment<matrix_a, 16, 16, 32, T, row_major>();
    fragment<accumulator, 16, 16, 32, float> sum;
    fragment<accumulator, 16, 16, 32, T> result;
    fill_fragment(sum, 0.0f);
    load_matrix_sync(a, in, 32);
    negate(a);
    mma_sync(sum, a, apply_transpose(a), sum);
    sum.x *= 2.0f;
    for (uint32_t i = 0; i < sum.size(); ++i) result[i] = convert<T>(sum[i]);
    store_matrix_sync(out, result, 16, mem_row_major);
}

extern "C" ROCWMMA_KERNEL void surface(void* in, void* out) {
    square(static_cast<float16_t*>(in), static_cast<float16_t*>(out));
    square(static_cast<bfloat16_t*>(in), static_cast<bfloat16_t*>(out));
#if !ROCWMMA_NO_HALF
    square(static_cast<hfloat16_t*>(in), static_cast<hfloat16_t*>(out));
#endif
#if ROCWMMA_FP8_FNUZ && !defined(WITHOUT_FP8) && !ROCWMMA_NO_HALF
    square(static_cast<float8_fnuz_t*>(in), static_cast<float8_fnuz_t*>(out));
#elif ROCWMMA_FP8 && !defined(WITHOUT_FP8) && !ROCWMMA_NO_HALF
    square(static_cast<float8_t*>(in), static_cast<float8_t*>(out));
#endif
    Sum sum{};
    (*sum)[0] = numeric_limits<float>::max();
    static_for<0, 4, 2>(
        [&](auto i) { sum.mAccess[i] += convert<float>(numeric_limits<float16_t>::epsilon()); });
    store_matrix_sync(GetMappingUtil_t<apply_data_layout_t<Sum, row_major>>::dataCoord(
                          static_cast<float*>(out), 64),
                      sum, 64, mem_row_major);
    SchedBarrierMma::exec();
    SetPrio<1>::exec();
    WaitLgkmcnt<0>::exec();
    Barrier::exec();
}
