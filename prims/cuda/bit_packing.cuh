// Packs the bits that a mask selects into the low end of a word, as x86's PEXT does.
//
// Each bit moves down by the number of unselected bits below it, in five shifts by powers of two. Working out
// which bits take each shift is the slow part, and serves every word that has the same mask.
#pragma once

#include "prims/cuda/warp.cuh"

namespace gmine
{

struct bit_packer {
    static constexpr unsigned rounds = 5;
    uint32_t mask;
    uint32_t moving[rounds];

    __device__ static bit_packer of(uint32_t mask)
    {
        bit_packer packer{mask, {}};
        uint32_t gaps = ~mask << 1;
#pragma unroll
        for (unsigned round = 0; round < rounds; round++) {
            uint32_t odd = gaps;
#pragma unroll
            for (unsigned span = 1; span < 32; span *= 2) {
                odd ^= odd << span;
            }
            packer.moving[round] = odd & mask;
            mask = (mask & ~odd) | (mask & odd) >> (1U << round);
            gaps &= ~odd;
        }
        return packer;
    }

    __device__ bit_packer from_lane(unsigned lane) const
    {
        bit_packer packer{__shfl_sync(all_lanes, mask, static_cast<int>(lane)), {}};
#pragma unroll
        for (unsigned round = 0; round < rounds; round++) {
            packer.moving[round] = __shfl_sync(all_lanes, moving[round], static_cast<int>(lane));
        }
        return packer;
    }

    __device__ uint32_t pack(uint32_t word) const
    {
        word &= mask;
#pragma unroll
        for (unsigned round = 0; round < rounds; round++) {
            word = (word & ~moving[round]) | (word & moving[round]) >> (1U << round);
        }
        return word;
    }
};

} // namespace gmine
