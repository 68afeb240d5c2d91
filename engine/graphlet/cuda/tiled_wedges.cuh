// Counts the wedges of a root that has too many for one table, a range of tiles at a time: hashed while they
// fit, and with one counter to a vertex where a single tile has too many.
//
// Work split: one block has all of a multiprocessor's shared memory, since every further range costs a search
// in each centre's list.
#pragma once

#include "engine/graphlet/cuda/vertex_tiles.cuh"
#include "prims/cuda/shared_counters.cuh"

namespace gmine
{

constexpr unsigned tiled_threads = 1024;

struct tiled_storage {
    chunk_walk<tiled_threads> walk;
    warp_totals<tiled_threads> wedges;
};

template <class Shape>
class tiled_root
{
    using group = thread_group<tiled_threads>;

public:
    __device__ tiled_root(const csr_view &graph, const tiles_view &tiles, tiled_storage &storage,
                          uint32_t table_bytes, uint32_t root, Shape &shapes)
        : tiles_(tiles), storage_(storage), shapes_(shapes), table_bytes_(table_bytes), root_(root),
          centres_(graph.neighbours + graph.offsets[root]), centre_count_(Shape::centres_of(graph, root))
    {
    }

    __device__ void count_in_one_tile(uint32_t index) const
    {
        if (tiles_.tiles[index].first_vertex < root_) {
            count_in_tile(index, endpoints_of(threadIdx.x, index, index + 1));
        }
    }

    // A thread keeps its place in its first centre's list, since searching again from the start is what takes
    // the time.
    __device__ void count_in_all_tiles() const
    {
        uint32_t capacity = hashed_counters::capacity(table_bytes_);
        uint32_t tile_count =
            tiles_below(0, tiles_.count, [&](const vertex_tile &tile) { return tile.first_vertex < root_; });
        list_range rest = endpoints_of(threadIdx.x, 0, tile_count);
        float reach = INFINITY; // In endpoints_before, for a range that should just fit the table.
        for (uint32_t first = 0; first < tile_count;) {
            float start = tiles_.tiles[first].endpoints_before;
            uint32_t end = tile_count + 1;
            uint64_t wedges = 0;
            list_range own = rest;
            do {
                end = tiles_below(
                          first + 2, end,
                          [&](const vertex_tile &tile) { return tile.endpoints_before - start <= reach; }) -
                      1;
                own.length = end == tile_count
                                 ? own.length
                                 : lower_bound_in_list(own.list, own.length, tiles_.tiles[end].first_vertex);
                wedges = end == first + 1 ? 0 : count_wedges(first, end, own);
                if (wedges > capacity) {
                    reach = (tiles_.tiles[end].endpoints_before - start) * 0.8F *
                            static_cast<float>(capacity) / static_cast<float>(wedges);
                }
            } while (wedges > capacity);
            if (end == first + 1) {
                count_in_tile(first, own);
            } else {
                hashed_counters endpoints(memory(), table_bytes_, wedges);
                group::clear(memory(), endpoints.bytes());
                for_each_chunk(first, end, own,
                               [&](const item_chunk &chunk) { endpoints.add(chunk, root_, completing()); });
            }
            reach *= wedges && 2 * wedges < capacity ? 1.5F : 1;
            rest = {rest.list + own.length, rest.length - own.length};
            first = end;
        }
    }

private:
    __device__ uint32_t *memory() const { return group::shared_words(table_bytes_); }

    // The first tile in [first, end) that fails the test, or `end`.
    template <class Test>
    __device__ uint32_t tiles_below(uint32_t first, uint32_t end, Test test) const
    {
        for (unsigned passed = warp_size; passed == warp_size; first += passed) {
            uint32_t index = first + lane_id();
            passed = __popc(__ballot_sync(all_lanes, index < end && test(tiles_.tiles[index])));
        }
        return first;
    }

    // The neighbours of one centre that lie in tiles [first, end) and below the root.
    __device__ list_range endpoints_of(uint64_t index, uint32_t first, uint32_t end) const
    {
        if (index >= centre_count_) {
            return {tiles_.endpoints.items, 0};
        }
        list_range found = tiles_.endpoints_in(centres_[index], first, end);
        if (tiles_.tiles[end].first_vertex > root_) {
            found.length = lower_bound_in_list(found.list, found.length, root_);
        }
        return found;
    }

    // Here and below, `own` is what endpoints_of() gives for this thread's first centre. The count is exact
    // if it fits a table.
    __device__ uint64_t count_wedges(uint32_t first, uint32_t end, list_range own) const
    {
        uint64_t wedges = own.length;
        for (uint64_t index = threadIdx.x + tiled_threads; index < centre_count_; index += tiled_threads) {
            wedges += endpoints_of(index, first, end).length;
        }
        storage_.wedges.put(sum_of_lanes(static_cast<uint32_t>(min_u64(wedges, 1U << 20))));
        group::sync();
        wedges = storage_.wedges.sum();
        group::sync();
        return wedges;
    }

    // A tile's counters hold any number of wedges.
    __device__ void count_in_tile(uint32_t index, list_range own) const
    {
        uint32_t first_vertex = tiles_.tiles[index].first_vertex;
        packed_counters endpoints(memory(), tiles_.tiles[index].counter_bits, first_vertex);
        group::clear(memory(),
                     endpoints.bytes(min_u32(root_, tiles_.tiles[index + 1].first_vertex) - first_vertex));
        for_each_chunk(index, index + 1, own,
                       [&](const item_chunk &chunk) { endpoints.add(chunk, completing()); });
    }

    __device__ auto completing() const
    {
        return [&](uint32_t earlier) { shapes_.add(earlier); };
    }

    template <class Visit>
    __device__ void for_each_chunk(uint32_t first, uint32_t end, list_range own, Visit visit) const
    {
        for (uint64_t batch = 0; batch < centre_count_; batch += tiled_threads) {
            list_range endpoints = batch ? endpoints_of(batch + threadIdx.x, first, end) : own;
            storage_.walk.run(endpoints.list, endpoints.length, visit);
        }
    }

    const tiles_view &tiles_;
    tiled_storage &storage_;
    Shape &shapes_;
    uint32_t table_bytes_;
    uint32_t root_;
    const uint32_t *centres_;
    uint32_t centre_count_;
};

} // namespace gmine
