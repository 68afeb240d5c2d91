// An upper-triangular bit matrix laid out for the tensor cores, which AND and count 256 bits at a time.
//
// Columns come in panels of 256. A panel stores only the rows that can have bits in it, eight words each,
// so the matrix takes little more than half of a square, and a warp's loads meet no bank conflict.
#pragma once

#include "prims/cuda/bit_products.cuh"
#include "prims/cuda/thread_group.cuh"
#include "prims/integers.h"

namespace gmine
{

// Index is 32-bit in shared memory and 64-bit for a matrix of any size.
template <class Index>
class bit_matrix
{
public:
    static constexpr unsigned panel_columns = 256;
    static constexpr unsigned panel_words = panel_columns / 32;

    // Rows are padded to a multiple of 32.
    __host__ __device__ static Index bytes(uint32_t size)
    {
        Index last = size ? (size - 1) / panel_columns : 0;
        return 4 * (panel_start(last) + Index{(size + 31) / 32} * 32 * panel_words);
    }

    __device__ bit_matrix(uint32_t *words, uint32_t size) : words_(words), size_(size) {}

    __device__ uint32_t *data() const { return words_; }
    __device__ uint32_t size() const { return size_; }
    __device__ uint32_t row_words() const { return (size_ + 31) / 32; }

    // Exists for x from row / 32 up.
    __device__ uint32_t &word(uint32_t row, uint32_t x) const
    {
        return words_[panel_start(x / panel_words) + Index{row} * panel_words + x % panel_words];
    }

    __device__ void set(uint32_t row, uint32_t column) const
    {
        atomicOr(&word(row, column / 32), 1U << column % 32);
    }

    __device__ uint32_t ones_in_row(uint32_t row) const
    {
        uint32_t ones = 0;
        for (uint32_t x = row / 32; x < row_words(); x++) {
            ones += __popc(word(row, x));
        }
        return ones;
    }

    // This thread's part of the number of triangles i < j < k: the product of the matrix with its own
    // transpose, summed over the cells that are set.
    template <unsigned THREADS, class Product>
    __device__ uint64_t count_triangles() const
    {
        uint64_t sum = 0;
        uint32_t turn = thread_group<THREADS>::warp();
        for (uint32_t x = 0; x < row_words(); x++) {
            uint32_t strips = min_u32(2 * x + 2, (size_ + 15) / 16);
            for (; turn < strips; turn += thread_group<THREADS>::warps) {
                sum += triangles_in_strip<Product>(16 * turn + lane_id() / 4, x);
            }
            turn -= strips;
        }
        return sum;
    }

private:
    __host__ __device__ static Index panel_start(Index panel)
    {
        return panel * (panel + 1) * (panel_columns * panel_words / 2);
    }

    // Sixteen rows against the 32 columns of word x. Strips with no cell set are skipped.
    template <class Product>
    __device__ uint32_t triangles_in_strip(uint32_t row, uint32_t x) const
    {
        uint32_t upper_cells = word(row, x);
        uint32_t lower_cells = word(row + 8, x);
        if (!__any_sync(all_lanes, upper_cells || lower_cells)) {
            return 0;
        }
        unsigned pair = 2 * (lane_id() % 4);
        int sums[4][4] = {};
        for (uint32_t first = x / panel_words * panel_words; first < row_words(); first += panel_words) {
            auto words_of = [&](uint32_t of) {
                return *reinterpret_cast<const uint2 *>(&word(of, first + pair));
            };
            uint2 upper = words_of(row);
            uint2 lower = words_of(row + 8);
            Product::in_steps([&](auto add_shared_bits) {
#pragma unroll
                for (unsigned tile = 0; tile < 4; tile++) {
                    add_shared_bits(sums[tile], upper, lower, words_of(32 * x + 8 * tile + lane_id() / 4));
                }
            });
        }
        upper_cells >>= pair;
        lower_cells >>= pair;
        uint32_t sum = 0;
#pragma unroll
        for (unsigned tile = 0; tile < 4; tile++) {
            sum += upper_cells & 1U << 8 * tile ? sums[tile][0] : 0;
            sum += upper_cells & 2U << 8 * tile ? sums[tile][1] : 0;
            sum += lower_cells & 1U << 8 * tile ? sums[tile][2] : 0;
            sum += lower_cells & 2U << 8 * tile ? sums[tile][3] : 0;
        }
        return sum;
    }

    uint32_t *words_;
    uint32_t size_;
};

} // namespace gmine
