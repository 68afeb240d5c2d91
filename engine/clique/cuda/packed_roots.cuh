// Finds the edges within several small neighbourhoods at once. Most roots of a sparse graph have so few
// out-neighbours that one alone would leave most of a warp idle.
//
// Idea: a warp takes as many roots as give it 32 out-neighbours, one to a lane. Together their neighbourhoods
// are one bit matrix with a block for each root, whose rows and columns are lanes. The out-neighbours are
// hashed with one multiplier after another until none collide, so an item of a streamed list is tested with a
// single probe.
//
// Limits: every root has from 1 to 32 out-neighbours.
#pragma once

#include "engine/clique/cuda/probed_lists.cuh"
#include "engine/runtime/cuda/size_classes.cuh"
#include "engine/runtime/cuda/tasks.cuh"
#include "prims/cuda/balance/chunk_walk.cuh"

namespace gmine
{

// Lives in shared memory, one for each warp.
struct pack_storage {
    static constexpr unsigned slot_bits = 10;

    // By slot. What earlier packs left here fails the comparison with `out_neighbours` or the mask `later`.
    alignas(16) uint8_t lanes[1U << slot_bits];
    uint32_t taken_slots[warp_size];
    uint32_t out_neighbours[warp_size];
    uint32_t later[warp_size];
    uint32_t rows[warp_size];
    chunk_walk<warp_size> walk;
};

// For a caller that does not need the numbers of the edges.
struct unnumbered_edges {
    static constexpr bool numbers_edges = false;
    __device__ void on_edge(uint64_t /*edge*/) const {}
    __device__ void on_two_edges(uint64_t /*even_edge*/, bool /*first*/, bool /*second*/) const {}
};

// One lane's view of a pack.
class root_pack
{
public:
    bool has_neighbour;
    uint32_t root;
    uint64_t edge;                 // From the root to this lane's out-neighbour.
    unsigned first_lane, end_lane; // Of the root's out-neighbours.
    pack_storage &storage;

    // Calls on_bits(row, bits) for parts of the rows that do not overlap, in any lane. A row has bits only
    // above its own number.
    template <class Edges, class OnBits>
    __device__ void find_edges(const csr_view &graph, const probed_lists &probed, const Edges &edges,
                               OnBits on_bits) const
    {
        const hub_bitmap &hubs = probed.hubs;
        uint32_t out_neighbour = has_neighbour ? graph.out_neighbours[edge] : UINT32_MAX;
        uint32_t later = has_neighbour ? low_bits(end_lane) & ~low_bits(lane_id() + 1) : 0;
        uint64_t start = 0;
        uint32_t length = 0;
        if (later && out_neighbour < hubs.first_vertex && probed.has(out_neighbour)) {
            start = probed.offsets[out_neighbour];
            length = probed.offsets[out_neighbour + 1] - start;
        }
        storage.out_neighbours[lane_id()] = out_neighbour;
        storage.later[lane_id()] = later;
        __syncwarp();
        if (later && out_neighbour >= hubs.first_vertex) {
            on_bits(lane_id(), look_up_row(hubs, out_neighbour, edges));
        }
        uint32_t multiplier = hash_out_neighbours(out_neighbour);
        storage.walk.run(probed.items + start, length, [&](const item_chunk &chunk) {
            uint32_t columns = storage.later[chunk.owner];
            uint32_t bits[item_chunk::size];
#pragma unroll
            for (unsigned i = 0; i < item_chunk::size; i++) {
                unsigned lane = storage.lanes[slot_of(chunk.items[i], multiplier, columns)];
                bool found = (storage.out_neighbours[lane] == chunk.items[i]) & chunk.has(i);
                bits[i] = found ? 1U << lane & columns : 0;
            }
            on_bits(chunk.owner, bits[0] | bits[1] | bits[2] | bits[3]);
            edges.on_two_edges(chunk.address - probed.items, bits[0] != 0, bits[1] != 0);
            edges.on_two_edges(chunk.address - probed.items + 2, bits[2] != 0, bits[3] != 0);
        });
    }

    // This lane's row. All rows stay in the storage until the next pack.
    template <class Edges = unnumbered_edges>
    __device__ uint32_t find_row(const csr_view &graph, const probed_lists &probed,
                                 const Edges &edges = {}) const
    {
        storage.rows[lane_id()] = 0;
        find_edges(graph, probed, edges, [&](unsigned row, uint32_t bits) {
            if (bits) {
                atomicOr(&storage.rows[row], bits);
            }
        });
        return storage.rows[lane_id()];
    }

    // The triangles of the matrix that begin at the row that find_row() gave.
    __device__ uint32_t triangles_from(uint32_t row) const
    {
        uint32_t triangles = 0;
        for (uint32_t rest = row; rest & (rest - 1); rest &= rest - 1) {
            triangles += __popc(row & storage.rows[__ffs(static_cast<int>(rest)) - 1]);
        }
        return triangles;
    }

private:
    // Roots may have out-neighbours in common, so the highest of a root's lanes moves its slots.
    __device__ static uint32_t slot_of(uint32_t vertex, uint32_t multiplier, uint32_t lanes_of_root)
    {
        return (vertex * multiplier + __clz(static_cast<int>(lanes_of_root)) * (multiplier * multiplier)) >>
               (32 - pack_storage::slot_bits);
    }

    // Three tries in five succeed, and the tries go through every odd multiplier.
    __device__ uint32_t hash_out_neighbours(uint32_t out_neighbour) const
    {
        for (uint32_t multiplier = 0x9e3779b1U;; multiplier += 0x85ebca6aU) {
            uint32_t slot = slot_of(out_neighbour, multiplier, low_bits(end_lane));
            uint32_t bit = 1U << slot % 32;
            storage.taken_slots[lane_id()] = 0;
            __syncwarp();
            bool collides = has_neighbour && atomicOr(&storage.taken_slots[slot / 32], bit) & bit;
            __syncwarp();
            if (!__any_sync(all_lanes, collides)) {
                if (has_neighbour) {
                    storage.lanes[slot] = lane_id();
                }
                return multiplier;
            }
        }
    }

    // The later out-neighbours of an out-neighbour that is a hub are hubs too.
    template <class Edges>
    __device__ uint32_t look_up_row(const hub_bitmap &hubs, uint32_t out_neighbour, const Edges &edges) const
    {
        constexpr unsigned loads_in_flight = 4;
        uint32_t origin = triangle_row_origin(&hubs, out_neighbour);
        uint32_t row = 0;
        for (unsigned first = lane_id() + 1; first < end_lane; first += loads_in_flight) {
            uint32_t columns[loads_in_flight];
            uint32_t words[loads_in_flight];
            uint32_t numbers[loads_in_flight] = {};
#pragma unroll
            for (unsigned i = 0; i < loads_in_flight; i++) {
                columns[i] = storage.out_neighbours[(first + i) % warp_size] - hubs.first_vertex;
                words[i] = first + i < end_lane ? __ldg(hubs.bits + (origin + columns[i] / 32)) : 0;
            }
#pragma unroll
            for (unsigned i = 0; i < loads_in_flight; i++) {
                words[i] <<= 31 - columns[i] % 32;
                row |= words[i] >> 31 << (first + i) % warp_size;
                if (Edges::numbers_edges && words[i] >> 31) {
                    numbers[i] = __ldg(hubs.word_edges + (origin + columns[i] / 32));
                }
            }
#pragma unroll
            for (unsigned i = 0; i < loads_in_flight; i++) {
                if (words[i] >> 31) {
                    edges.on_edge(hubs.first_edge + (numbers[i] + __popc(words[i]) - 1));
                }
            }
        }
        return row;
    }
};

// Calls visit(root_pack) with whole warps. A task of the queue is 32 roots.
template <class Visit>
__device__ void for_each_root_pack(const task_queue &queue, root_list list, const csr_view &graph,
                                   Visit visit)
{
    __shared__ pack_storage storages[thread_group<warp_size>::per_block];
    pack_storage &storage = storages[warp_id()];
    thread_group<warp_size>::clear(storage.lanes, sizeof storage.lanes);
    queue.for_each<warp_size>([&](uint64_t task) {
        unsigned root_count = min_u64(warp_size, list.count - task * warp_size);
        uint32_t root = list.roots[task * warp_size + min_u32(lane_id(), root_count - 1)];
        uint64_t first_edge = graph.out_offsets[root];
        uint32_t size = graph.out_offsets[root + 1] - first_edge;
        uint32_t total = 0;
        uint32_t before = warp_exclusive_sum(size, total);
        for (unsigned first = 0; first < root_count;) {
            uint32_t start = before - __shfl_sync(all_lanes, before, static_cast<int>(first));
            bool joins = lane_id() >= first && lane_id() < root_count && start + size <= warp_size;
            // A bit for the last out-neighbour of each root.
            uint32_t lasts = union_of_lanes(joins ? 1U << (start + size - 1) : 0);
            int owner = static_cast<int>(first) + __popc(lasts & lanes_below());
            unsigned first_lane = warp_size - __clz(static_cast<int>(lasts & lanes_below()));
            unsigned end_lane = __ffs(static_cast<int>(lasts & ~lanes_below()));
            __syncwarp();
            visit(root_pack{end_lane != 0, __shfl_sync(all_lanes, root, owner),
                            __shfl_sync(all_lanes, first_edge, owner) + (lane_id() - first_lane), first_lane,
                            end_lane, storage});
            first += __popc(lasts);
        }
    });
}

} // namespace gmine
