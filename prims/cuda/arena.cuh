// Hands out pieces of a few blocks. CUDA takes up to half a millisecond to allocate or free, which is much
// for a job of ten milliseconds.
#pragma once

#include <map>
#include <vector>

#include "prims/integers.h"

namespace gmine
{

class arena
{
public:
    void add(void *start, uint64_t bytes) { blocks_.emplace_back(static_cast<char *>(start), bytes); }

    // Makes sure that the next add() cannot fail.
    void reserve() { blocks_.reserve(blocks_.size() + 1); }

    // The latest, of which no piece may be in use.
    void remove_last() { blocks_.pop_back(); }

    uint64_t largest_gap() const
    {
        uint64_t largest = 0;
        for (auto [gap, size] : blocks_) {
            const char *end = gap + size;
            for (auto piece = taken_.lower_bound(gap); piece != taken_.end() && piece->first < end; ++piece) {
                largest = max_u64(largest, piece->first - gap);
                gap = piece->first + piece->second;
            }
            largest = max_u64(largest, end - gap);
        }
        return largest;
    }

    // The first gap that fits, or null. Pieces are aligned as the blocks are if their sizes are.
    void *take(uint64_t bytes)
    {
        for (auto [gap, size] : blocks_) {
            const char *end = gap + size;
            auto fits_before = [&, &gap = gap](const char *limit) {
                return bytes <= static_cast<uint64_t>(limit - gap);
            };
            for (auto piece = taken_.lower_bound(gap);
                 piece != taken_.end() && piece->first < end && !fits_before(piece->first); ++piece) {
                gap = piece->first + piece->second;
            }
            if (bytes && fits_before(end)) {
                taken_.emplace(gap, bytes);
                return gap;
            }
        }
        return nullptr;
    }

    // False for an address that it has not handed out.
    bool give_back(void *piece) noexcept { return taken_.erase(static_cast<char *>(piece)); }

private:
    std::vector<std::pair<char *, uint64_t>> blocks_;
    std::map<char *, uint64_t> taken_;
};

} // namespace gmine
