// Two ways for the tensor cores to count the bits that rows and columns of 256 bits share.
//
// Product::in_steps(step) calls step(add_shared_bits) once or several times. All its calls of
// add_shared_bits(sums, upper_row, lower_row, column) together add the shared bits to a 16 by 8 tile. Lane
// 4g + t brings the same two words of rows g and g + 8 and of column g, and holds the sums for those rows and
// columns 2t and 2t + 1. A step should take all tiles that share rows or columns, which are then unpacked
// once.
#pragma once

#include <type_traits>

#include "prims/cuda/tensor_instructions.cuh"

namespace gmine
{

// Ampere, Ada and Hopper need one instruction.
struct native_bit_product {
    static constexpr bool unpacks = false;

    template <class Step>
    __device__ __forceinline__ static void in_steps(Step step)
    {
        step(native_bit_product{});
    }

    __device__ void operator()(int (&sums)[4], uint2 upper_row, uint2 lower_row, uint2 column) const
    {
        tensor_instructions::multiply_bits(sums, upper_row, lower_row, column);
    }
};

// Each of eight steps turns one bit of every byte into a byte of 0 or -1. Two set bits multiply to 1.
template <class Instructions>
struct unpacking_product {
    static constexpr bool unpacks = true;
    uint32_t scale; // Stands for a shift, which would share a pipeline with the byte permutation.

    template <class Step>
    __device__ __forceinline__ static void in_steps(Step step)
    {
        // Unrolled, the unpacked words of several steps would compete for registers.
#pragma unroll 1
        for (uint32_t scale = 1; scale < 256; scale *= 2) {
            step(unpacking_product{scale});
        }
    }

    __device__ uint2 unpack(uint2 words) const
    {
        return {Instructions::signs_of_bytes(words.x * scale), Instructions::signs_of_bytes(words.y * scale)};
    }

    __device__ void operator()(int (&sums)[4], uint2 upper_row, uint2 lower_row, uint2 column) const
    {
        uint2 upper = unpack(upper_row);
        uint2 lower = unpack(lower_row);
        uint2 right = unpack(column);
        if constexpr (Instructions::has_sixteen_rows) {
            Instructions::multiply_sixteen_rows(sums, upper, lower, right);
        } else {
            Instructions::multiply_eight_rows(sums[0], sums[1], upper.x, right.x);
            Instructions::multiply_eight_rows(sums[2], sums[3], lower.x, right.x);
            Instructions::multiply_eight_rows(sums[0], sums[1], upper.y, right.y);
            Instructions::multiply_eight_rows(sums[2], sums[3], lower.y, right.y);
        }
    }
};

// Structs, not aliases: a kernel must have the same name on the host and on every card.
struct product_of_integers : unpacking_product<tensor_instructions> {
};
struct product_of_bits
    : std::conditional_t<tensor_instructions::has_sixteen_rows, native_bit_product, product_of_integers> {
};

} // namespace gmine
