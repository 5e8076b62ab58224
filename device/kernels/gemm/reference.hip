// The plain reference that results are checked against: no fragments and no matrix cores.
//
// For a window of `rows` x `cols` of the product it writes, row by row, each element's sum of
// a * b, of |a * b|, and of those |a * b| with an operand under FLUSHES_BELOW, in double. Steps
// count elements along each axis. Launch: one block of 256 threads for each 64 x 64 of the window,
// along x.
#include <wavemma/detail/registers.hpp>

constexpr int tile = 64, depth = 16, side = 16, each = tile / side;

template <class T>
struct operand {
    const wavemma::storage_t<T>* data;
    long long zero;
    size_t first, outer_step, depth_step, outer_count;
    const void* scales;  // of the whole matrix, if they change along K
    size_t first_channel, block_channels, block_depth, groups, has_exponents;

    __device__ double at(size_t outer, size_t k) const {
        const double value = wavemma::convert<double>(wavemma::detail::read_element<T>(
                                 data, first + outer * outer_step + k * depth_step)) -
                             double(zero);
        if (!scales) return value;
        const size_t index = (first_channel + outer) / block_channels * groups + k / block_depth;
        if (!has_exponents) return value * static_cast<const float*>(scales)[index];
        return value * wavemma::convert<double>(static_cast<const wavemma::e8m0*>(scales)[index]);
    }
};

template <class T>
__device__ void stage(double (&panel)[depth][tile + 1], const operand<T>& from, size_t outer,
                      size_t k, size_t k_count) {
    for (int index = threadIdx.x; index < depth * tile; index += side * side) {
        // Neighbouring threads read neighbouring elements.
        const int along = from.depth_step == 1 ? index % depth : index / tile;
        const int across = from.depth_step == 1 ? index / depth : index % tile;
        const bool inside = outer + across < from.outer_count && k + along < k_count;
        panel[along][across] = inside ? from.at(outer + across, k + along) : 0.0;
    }
}

extern "C" __global__ void __launch_bounds__(side* side)
    reference(operand<TYPE_A> a, operand<TYPE_B> b, size_t k_count, double* out) {
    __shared__ double panel_a[depth][tile + 1];
    __shared__ double panel_b[depth][tile + 1];
    const size_t rows = a.outer_count, cols = b.outer_count, across = (cols + tile - 1) / tile;
    const size_t row = blockIdx.x / across * tile, col = blockIdx.x % across * tile;
    const int y = threadIdx.x / side, x = threadIdx.x % side;

    double sum[each][each] = {}, magnitude[each][each] = {}, flushable[each][each] = {};
    for (size_t k = 0; k < k_count; k += depth) {
        stage(panel_a, a, row, k, k_count);
        stage(panel_b, b, col, k, k_count);
        __syncthreads();
        for (int along = 0; along < depth; ++along) {
            for (int i = 0; i < each; ++i) {
                for (int j = 0; j < each; ++j) {
                    const double left = panel_a[along][y + i * side],
                                 right = panel_b[along][x + j * side];
                    sum[i][j] += left * right;
                    magnitude[i][j] += fabs(left) * fabs(right);
                    if constexpr (FLUSHES_BELOW > 0)
                        if (fmin(fabs(left), fabs(right)) < FLUSHES_BELOW)
                            flushable[i][j] += fabs(left * right);
                }
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < each; ++i) {
        for (int j = 0; j < each; ++j) {
            const size_t r = row + y + i * side, c = col + x + j * side;
            if (r >= rows || c >= cols) continue;
            double* own = out + 3 * (r * cols + c);
            own[0] = sum[i][j], own[1] = magnitude[i][j], own[2] = flushable[i][j];
        }
    }
}
