// The tensor cores' instructions. In each, lane 4g + t brings part t of row g and of column g, and holds the
// sums of row g for columns 2t and 2t + 1. With sixteen rows it has row g + 8 too, and its sums come second.
#pragma once

#include <cuda_runtime.h>

#include "prims/portable.h"

namespace gmine
{

struct tensor_instructions {
    // Turing has only multiply_eight_rows().
#if __CUDA_ARCH__ == 750
    static constexpr bool has_sixteen_rows = false;
#else
    static constexpr bool has_sixteen_rows = true;
#endif

    // A part is 64 bits, and a product is an AND.
    __device__ static void multiply_bits(int (&sums)[4], uint2 upper_row, uint2 lower_row, uint2 column)
    {
        asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
            : "r"(upper_row.x), "r"(lower_row.x), "r"(upper_row.y), "r"(lower_row.y), "r"(column.x),
              "r"(column.y));
    }

    // A part is eight signed bytes.
    __device__ static void multiply_sixteen_rows(int (&sums)[4], uint2 upper_row, uint2 lower_row,
                                                 uint2 column)
    {
        asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
            : "r"(upper_row.x), "r"(lower_row.x), "r"(upper_row.y), "r"(lower_row.y), "r"(column.x),
              "r"(column.y));
    }

    // A part is four signed bytes.
    __device__ static void multiply_eight_rows(int &first_sum, int &second_sum, uint32_t row, uint32_t column)
    {
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(first_sum), "+r"(second_sum)
            : "r"(row), "r"(column));
    }

    // Fills each byte with its own top bit.
    __device__ static uint32_t signs_of_bytes(uint32_t bytes)
    {
        uint32_t signs = 0;
        asm("prmt.b32 %0, %1, 0, 0xba98;" : "=r"(signs) : "r"(bytes));
        return signs;
    }
};

} // namespace gmine
