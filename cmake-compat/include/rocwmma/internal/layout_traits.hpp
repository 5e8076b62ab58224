// The helper traits that rocWMMA's samples use: shapes, offsets, and a tile for each wave.
#pragma once

#include "fragment.hpp"

namespace rocwmma {
namespace detail {

template <class Layout>
struct data_space {
    static_assert(!is_void_v<Layout>,
                  "wavemma: this fragment has no layout. Declare it row_major or col_major.");

    using Orientation = Layout;
    using MatrixCoordT = Coord2d;
    using MatrixSizeT = Coord2d;
    static constexpr uint32_t MajorIndex = is_same_v<Layout, row_major> ? 0 : 1,
                              MinorIndex = 1 - MajorIndex;

    WAVEMMA_HOST_DEVICE static constexpr uint32_t leadingDim(const Coord2d& size) {
        return size[MinorIndex];
    }
    WAVEMMA_HOST_DEVICE static constexpr uint32_t fromMatrixCoord(const Coord2d& coord,
                                                                  uint32_t ldm) {
        return coord[MajorIndex] * ldm + coord[MinorIndex];
    }
};

}  // namespace detail

// One tile of BlockHeight x BlockWidth for each wave of the grid.
template <uint32_t BlockHeight, uint32_t BlockWidth, class DataT, class Layout>
struct MappingUtil {
    using WaveCoordT = Coord2d;
    using BlockCoordT = Coord2d;
    using MatrixCoordT = Coord2d;
    using WorkgroupDimT = Coord2d;

    WAVEMMA_DEVICE static uint32_t laneId() { return threadIdx.x % lanes; }
    WAVEMMA_DEVICE static Coord2d waveCoord() {
        return make_coord2d(threadIdx.x / lanes, threadIdx.y);
    }
    WAVEMMA_DEVICE static Coord2d workgroupDim() {
        return make_coord2d(blockDim.x / lanes, blockDim.y);
    }
    WAVEMMA_DEVICE static Coord2d blockCoord() {
        return make_coord2d(blockIdx.x, blockIdx.y) * workgroupDim() + waveCoord();
    }
    WAVEMMA_DEVICE static Coord2d matrixCoord(const Coord2d& block = blockCoord()) {
        return block * make_coord2d(BlockHeight, BlockWidth);
    }

    WAVEMMA_DEVICE static Coord2d blockCoordM(uint32_t m) { return {m, blockCoord()[1]}; }
    WAVEMMA_DEVICE static Coord2d blockCoordN(uint32_t n) { return {blockCoord()[0], n}; }
    WAVEMMA_DEVICE static Coord2d matrixCoordM(uint32_t m) { return {m, matrixCoord()[1]}; }
    WAVEMMA_DEVICE static Coord2d matrixCoordN(uint32_t n) { return {matrixCoord()[0], n}; }

    WAVEMMA_DEVICE static uint32_t dataOffset(const Coord2d& coord, uint32_t ldm) {
        return detail::data_space<Layout>::fromMatrixCoord(coord, ldm);
    }
    template <class Type>
    WAVEMMA_DEVICE static Type* dataCoord(Type* base, const Coord2d& coord, uint32_t ldm) {
        return base + dataOffset(coord, ldm);
    }
    template <class Type>
    WAVEMMA_DEVICE static Type* dataCoord(Type* base, uint32_t ldm) {
        return dataCoord(base, matrixCoord(), ldm);
    }

private:
    static constexpr uint32_t lanes = Constants::AMDGCN_WAVE_SIZE;
};

template <class Fragment>
struct GetIOShape {
    struct type {
        static constexpr uint32_t BlockHeight = Fragment::height(), BlockWidth = Fragment::width(),
                                  KDim = Fragment::kDim();
        static constexpr uint32_t BlockDim =
            fragment_traits<Fragment>::is_matrix_a ? BlockHeight : BlockWidth;
    };
};
template <class Fragment>
using GetIOShape_t = typename GetIOShape<Fragment>::type;

template <class Fragment>
struct GetDataType {
    using type = typename Fragment::element_type;
};
template <class Fragment>
using GetDataType_t = typename GetDataType<Fragment>::type;

template <class Fragment>
struct GetDataLayout {
    using type = detail::data_space<typename fragment_traits<Fragment>::DataLayoutT>;
};
template <class Fragment>
using GetDataLayout_t = typename GetDataLayout<Fragment>::type;

template <class Fragment>
struct GetMappingUtil {
    using type = MappingUtil<Fragment::height(), Fragment::width(), GetDataType_t<Fragment>,
                             typename fragment_traits<Fragment>::DataLayoutT>;
};
template <class Fragment>
using GetMappingUtil_t = typename GetMappingUtil<Fragment>::type;

template <class Fragment>
struct GetIOConfig {
    struct type {
        using IOShape = GetIOShape_t<Fragment>;
        using IOTraits = typename Fragment::IOTraits;
        using MappingUtil = GetMappingUtil_t<Fragment>;
    };
};
template <class Fragment>
using GetIOConfig_t = typename GetIOConfig<Fragment>::type;

}  // namespace rocwmma
