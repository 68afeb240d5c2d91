// Builds the CSR on the GPU.
//
// Idea: three sorts of the edges. The first finds the repeats, which gives the degrees and so the order of
// the vertices. The second, on their new numbers, gives the out-neighbours; the third, stable on the other
// end, the rest. Both ends are packed into as few bits as they need, which saves radix passes.
#include <algorithm>
#include <cmath>

#include "engine/graph/arc_marks.h"
#include "engine/graph/cuda/graph.cuh"
#include "engine/runtime/cuda/transfer.cuh"
#include "engine/runtime/host_memory.h"
#include "prims/cuda/device_algorithms.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

struct edge_keys {
    unsigned bits;

    __device__ uint64_t pack(uint32_t first, uint32_t second) const
    {
        return uint64_t{first} << bits | second;
    }
    __device__ uint64_t pack(packed_edge edge) const { return pack(edge_first(edge), edge_second(edge)); }
    __device__ uint32_t first(uint64_t key) const { return key >> bits; }
    __device__ uint32_t second(uint64_t key) const { return key & ((uint64_t{1} << bits) - 1); }
};

struct build_totals {
    uint64_t self_loops, arcs;
    uint32_t degree_runs, max_out_degree;
};

struct builder {
    builder(gmine_graph &owner, cuda_graph &target, const edge_list &input, work_unit own_work)
        : graph(owner), device(target.device), work(own_work), memory(target.memory),
          stream(target.device.stream), edges(input),
          facts(owner.facts), format{max_u32(1, bit_width(input.slot_count))}, totals(memory),
          keys(memory, facts.rows), spare(memory, facts.rows)
    {
    }

    void step(double fraction) const { throw_if_failed(work_progress(work, BUILD_STAGE, fraction)); }

    void upload_rows(packed_edge *target) const
    {
        if (edges.rows_are_on_gpu) {
            check(cudaMemcpyAsync(target, edges.blocks->rows, facts.rows * sizeof *target, cudaMemcpyDefault,
                                  stream),
                  "copying edges");
            return;
        }
        std::vector<host_piece> pieces;
        pieces.reserve(edges.block_count);
        for (size_t i = 0; i < edges.block_count; i++) {
            pieces.push_back({edges.blocks[i].rows, edges.blocks[i].count * sizeof(packed_edge)});
        }
        upload(device, work, target, pieces);
    }

    // Leaves the distinct edges in `keys`, and returns 1 + the degree of each slot that is a vertex, else 0.
    buffer<uint32_t> find_distinct_edges()
    {
        auto weights = zeroed_buffer<uint32_t>(memory, edges.slot_count);
        auto has_loop = zeroed_buffer<uint8_t>(memory, edges.slot_count);
        upload_rows(keys.data());
        // All loops become key 0, which sorts first and is then skipped.
        for_each_index(stream, facts.rows,
                       [rows = keys.data(), loops = has_loop.data(), sums = totals.data(),
                        packing = format] __device__(uint64_t i) {
                           packed_edge edge = edge_order_ends(rows[i]);
                           if (edge_is_loop(edge)) {
                               loops[edge_first(edge)] = 1;
                               atomic_add_u64(&sums->self_loops, 1);
                           }
                           rows[i] = edge_is_loop(edge) ? 0 : packing.pack(edge);
                       });
        sort_keys(memory, keys, spare, facts.rows, 0, 2 * format.bits);
        facts.self_loops = totals.read().self_loops;
        facts.edge_count =
            unique_keys(memory, keys.data() + facts.self_loops, facts.rows - facts.self_loops, spare.data());
        keys.swap(spare);

        uint32_t *degrees = weights.data();
        for_each_index(stream, facts.edge_count,
                       [degrees, distinct = keys.data(), packing = format] __device__(uint64_t i) {
                           atomicAdd(degrees + packing.first(distinct[i]), 1);
                           atomicAdd(degrees + packing.second(distinct[i]), 1);
                       });
        for_each_index(stream, edges.slot_count,
                       [degrees, loops = has_loop.data(), all = edges.every_slot_is_a_vertex] __device__(
                           uint64_t slot) { degrees[slot] += all || degrees[slot] || loops[slot]; });
        return weights;
    }

    // From the sorted weights. Runs have distinct degrees that sum to at most 2m, which bounds their number.
    void record_degree_runs(const uint32_t *weights)
    {
        buffer<degree_run> runs(
            memory, static_cast<uint64_t>(2 * std::sqrt(static_cast<double>(facts.edge_count))) + 3);
        for_each_index(
            stream, edges.slot_count,
            [weights, found = runs.data(), sums = totals.data()] __device__(uint64_t i) {
                if (weights[i] && (!i || weights[i] != weights[i - 1])) {
                    found[atomicAdd(&sums->degree_runs, 1)] = {static_cast<uint32_t>(i), weights[i] - 1};
                }
            });
        uint32_t count = totals.read().degree_runs;
        throw_if_failed(HOST_ALLOCATE(graph.context, facts.degree_runs, count + 1));
        runs.copy_to(facts.degree_runs, count);
        std::sort(facts.degree_runs, facts.degree_runs + count,
                  [](degree_run a, degree_run b) { return a.first < b.first; });
        facts.degree_runs[count].first = edges.slot_count;
        uint32_t unused_slots = facts.degree_runs[0].first;
        for (uint32_t run = 0; run <= count; run++) {
            facts.degree_runs[run].first -= unused_slots;
        }
        facts.degree_run_count = count;
        facts.vertex_count = edges.slot_count - unused_slots;
        facts.max_degree = count ? facts.degree_runs[count - 1].degree : 0;
    }

    // Fills in the offsets, the labels and the host's slots, and returns the vertex of each slot.
    buffer<uint32_t> order_by_degree(buffer<uint32_t> weights)
    {
        buffer<uint32_t> order(memory, edges.slot_count);
        for_each_index(stream, edges.slot_count,
                       [slots = order.data()] __device__(uint64_t i) { slots[i] = i; });
        sort_pairs(memory, weights, order, edges.slot_count, format.bits);
        record_degree_runs(weights.data());

        uint64_t vertices = facts.vertex_count;
        uint64_t unused_slots = edges.slot_count - vertices;
        uint32_t *degrees = weights.data() + unused_slots;
        const uint32_t *slots = order.data() + unused_slots;
        buffer<uint32_t> vertex_of_slot(memory, edges.slot_count);
        for_each_index(stream, vertices,
                       [degrees, slots, by_slot = vertex_of_slot.data()] __device__(uint64_t vertex) {
                           by_slot[slots[vertex]] = vertex;
                           degrees[vertex]--;
                       });
        arrays.offsets = buffer<uint64_t>(memory, vertices + 1);
        exclusive_sums(memory, degrees, vertices, arrays.offsets.data());
        throw_if_failed(HOST_ALLOCATE(graph.context, graph.slots, vertices));
        download(device, graph.slots, slots, vertices * sizeof *slots);
        if (edges.labels) {
            upload(device, work, weights.data(), {{edges.labels, edges.slot_count * sizeof *edges.labels}});
            arrays.labels = buffer<uint32_t>(memory, vertices);
            for_each_index(stream, vertices,
                           [slots, by_slot = weights.data(), labels = arrays.labels.data()] __device__(
                               uint64_t vertex) { labels[vertex] = by_slot[slots[vertex]]; });
            throw_if_failed(HOST_ALLOCATE(graph.context, graph.labels, vertices));
            arrays.labels.copy_to(graph.labels, vertices);
        }
        return vertex_of_slot;
    }

    void fill_out_neighbours(const uint32_t *vertex_of_slot)
    {
        uint64_t count = facts.edge_count;
        edge_keys packing = format;
        for_each_index(
            stream, count, [vertex_of_slot, packing, distinct = keys.data()] __device__(uint64_t i) {
                distinct[i] =
                    packing.pack(edge_order_ends(edge_pack(vertex_of_slot[packing.first(distinct[i])],
                                                           vertex_of_slot[packing.second(distinct[i])])));
            });
        sort_keys(memory, keys, spare, count, 0, 2 * format.bits);
        arrays.out_offsets = buffer<uint64_t>(memory, uint64_t{facts.vertex_count} + 1);
        arrays.out_neighbours = buffer<uint32_t>(memory, count);
        arrays.neighbours = buffer<uint32_t>(memory, 2 * count);
        csr_view view = arrays.view(facts);
        uint64_t *sorted = keys.data();
        for_each_index(stream, arrays.out_offsets.size(), [=] __device__(uint64_t vertex) {
            view.out_offsets[vertex] = lower_bound_u64(sorted, count, packing.pack(vertex, 0));
        });
        for_each_index(stream, facts.vertex_count, [view, sums = totals.data()] __device__(uint64_t vertex) {
            if (out_degree_of(&view, vertex) > sums->max_out_degree) {
                atomicMax(&sums->max_out_degree, out_degree_of(&view, vertex));
            }
        });
        for_each_index(stream, count, [=] __device__(uint64_t edge) {
            uint32_t lower = packing.first(sorted[edge]);
            uint32_t higher = packing.second(sorted[edge]);
            view.out_neighbours[edge] = higher;
            view.neighbours[view.offsets[lower + 1] - (view.out_offsets[lower + 1] - edge)] = higher;
            sorted[edge] = packing.pack(higher, lower);
        });
    }

    void fill_in_neighbours()
    {
        sort_keys(memory, keys, spare, facts.edge_count, format.bits, 2 * format.bits);
        // Before an edge's place come the lower neighbours sorted ahead of it, and all earlier
        // out-neighbours.
        for_each_index(
            stream, facts.edge_count,
            [view = arrays.view(facts), sorted = keys.data(), packing = format] __device__(uint64_t i) {
                view.neighbours[i + view.out_offsets[packing.first(sorted[i])]] = packing.second(sorted[i]);
            });
    }

    void mark_arcs(const uint32_t *vertex_of_slot)
    {
        spare = {};
        arrays.directions = zeroed_buffer<uint8_t>(memory, direction_bytes(facts.edge_count));
        upload_rows(keys.data());
        for_each_index(stream, facts.rows,
                       [view = arrays.view(facts), vertex_of_slot, rows = keys.data(),
                        both_ways = edges.symmetric] __device__(uint64_t i) {
                           (void)mark_row(&view, vertex_of_slot, rows[i], both_ways);
                       });
        count_arcs();
    }

    // Afterwards, since an atomic for each row would take longer than marking it.
    void count_arcs() const
    {
        constexpr uint64_t words_per_thread = 64;
        uint64_t words = arrays.directions.size() / 4;
        uint64_t threads = divide_up(words, words_per_thread);
        for_each_index(stream, threads,
                       [words, threads, marks = reinterpret_cast<const uint32_t *>(arrays.directions.data()),
                        sums = totals.data()] __device__(uint64_t thread) {
                           uint32_t arcs = 0;
                           for (uint64_t word = thread; word < words; word += threads) {
                               arcs += __popc(marks[word] & ARC_FORWARD * 0x01010101U);
                           }
                           atomic_add_u64(&sums->arcs, arcs);
                       });
    }

    graph_arrays run()
    {
        buffer<uint32_t> vertex_of_slot = order_by_degree(find_distinct_edges());
        step(0.5);
        fill_out_neighbours(vertex_of_slot.data());
        step(0.8);
        fill_in_neighbours();
        if (facts.directed) {
            mark_arcs(vertex_of_slot.data());
        }
        build_totals sums = totals.read();
        facts.max_out_degree = sums.max_out_degree;
        facts.arc_count = sums.arcs;
        arrays.scratch = {std::move(keys), std::move(spare)};
        return std::move(arrays);
    }

    gmine_graph &graph;
    cuda_device &device;
    work_unit work;
    device_memory &memory;
    cudaStream_t stream;
    const edge_list &edges;
    graph_facts &facts;
    edge_keys format;
    device_scalar<build_totals> totals;
    buffer<uint64_t> keys, spare;
    graph_arrays arrays;
};

// Two arrays of keys and the finished lists, and six words for each slot.
uint64_t build_bytes(uint64_t rows, uint64_t slots)
{
    auto charge = device_memory::charge_for;
    return 3 * charge(8 * rows) + charge(4 * rows) + 2 * charge(8 * slots + 8) + 2 * charge(4 * slots) +
           charge(algorithm_scratch_bytes(max_u64(rows, slots))) + charge(16 * rows / 1024 + (32 << 10));
}

} // namespace
} // namespace gmine

bool cuda_can_build_at_once(const gmine_graph *graph, const edge_list *edges)
{
    return gmine::build_bytes(graph->facts.rows, edges->slot_count) <=
           graph->placement->cuda->memory.bytes_left();
}

gmine_status cuda_build_graph(gmine_graph *graph, const edge_list *edges, work_unit work)
{
    return gmine::with_cuda_graph(graph, [&](cuda_graph &g) {
        gmine::graph_arrays arrays = gmine::builder(*graph, g, *edges, work).run();
        g.choose_mode();
        g.place(&arrays, work);
    });
}
