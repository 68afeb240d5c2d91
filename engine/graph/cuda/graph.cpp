#include "engine/graph/cuda/graph.cuh"

#include <cinttypes>

#include "engine/graph/arc_marks.h"
#include "engine/runtime/cuda/transfer.cuh"

using namespace gmine;

namespace
{

uint64_t vertex_array_bytes(const graph_facts &facts)
{
    uint64_t vertices = facts.vertex_count;
    return 2 * device_memory::charge_for(8 * (vertices + 1)) +
           (facts.label_count ? device_memory::charge_for(4 * vertices) : 0);
}

uint64_t edge_array_bytes(const graph_facts &facts)
{
    uint64_t edges = facts.edge_count;
    return device_memory::charge_for(8 * edges) + device_memory::charge_for(4 * edges) +
           (facts.directed ? device_memory::charge_for(direction_bytes(edges)) : 0);
}

// The least beside the graph with which a job still runs: lists of roots, and some of the edge counters.
uint64_t working_bytes(const graph_facts &facts)
{
    uint64_t vertices = facts.vertex_count;
    return device_memory::charge_for(4 * vertices) + device_memory::charge_for(vertices) +
           2 * device_memory::charge_for(facts.edge_count / 2) + (256 << 10);
}

} // namespace

cuda_graph::cuda_graph(const gmine_graph &owner)
    : graph(owner), facts(owner.facts),
      device(started_device(owner.context, owner.placement->settings.device_index)),
      memory(device, owner.placement->settings.device_budget), bytes_available_(memory.bytes_left())
{
}

void cuda_graph::pin_host_lists()
{
    // Smaller ones may share their pages with other blocks.
    constexpr uint64_t least_bytes = 4 << 20;
    for (unsigned array = 0; array < CSR_ARRAYS; array++) {
        array_extent extent = extent_of(host_csr(&graph), static_cast<csr_array>(array));
        // The labels are not the lists' own, and outlast their stay on the host.
        if (array == ARRAY_LABELS || pinned_[array] || extent.bytes < least_bytes) {
            continue;
        }
        // If the system refuses, copies go through the ring.
        if (cudaHostRegister(extent.start, extent.bytes, cudaHostRegisterDefault) == cudaSuccess) {
            pinned_[array].reset(extent.start);
        }
        (void)cudaGetLastError();
    }
}

bool cuda_graph::choose_mode()
{
    device.wait_for_preloading();
    const context_settings &settings = graph.placement->settings;
    uint64_t needed = vertex_array_bytes(facts) + edge_array_bytes(facts) + working_bytes(facts);
    bool fits = needed <= bytes_available_;
    memory_mode mode = settings.mode;
    if (mode == MEMORY_AUTO) {
        mode = fits ? MEMORY_GPU : memory.spilling_mode();
        if (!fits && !graph.is_internal) {
            context_tell(graph.context, GMINE_NOTE,
                         "using memory mode %s: mode gpu needs %" PRIu64
                         " bytes, and the device budget leaves %" PRIu64,
                         memory_mode_names[mode], needed, bytes_available_);
        }
    }
    // Left to itself, `combined` keeps half of what the vertex arrays leave for the jobs' own counters.
    uint64_t for_edges = (bytes_available_ - min_u64(vertex_array_bytes(facts), bytes_available_ / 2)) / 2;
    double share =
        std::min(1.0, static_cast<double>(for_edges) / static_cast<double>(edge_array_bytes(facts)));
    memory.set_mode(mode, settings.has_device_share ? settings.device_share : share,
                    settings.has_device_share);
    if (!fits && (mode == MEMORY_GPU || mode == MEMORY_UNIFIED)) {
        memory.refuse(needed - (bytes_available_ - memory.bytes_left()));
    }
    bytes_for_lists = bytes_available_ - for_edges;
    memory.set_aside(bytes_for_lists);
    return !fits && !settings.has_device_share && settings.mode != MEMORY_ZERO_COPY;
}

void cuda_graph::place(graph_arrays *built, work_unit work, const page_choice *pages)
{
    constexpr double most_for_scratch = 1.0 / 16;
    memory.set_aside(0);
    if (built && (memory.mode() != MEMORY_GPU ||
                  16 * built->scratch[0].size() > memory.largest_block(most_for_scratch))) {
        built->scratch = {};
    }
    if (built && memory.mode() == MEMORY_GPU) {
        arrays = std::move(*built);
        for (const buffer<uint64_t> &block : arrays.scratch) {
            memory.add_to_arena(block.data(), 8 * block.size());
        }
    } else {
        csr_view source = built ? built->view(facts) : *host_csr(&graph);
        auto move = [&](csr_array name, auto array) {
            array_extent extent = extent_of(&source, name);
            if (!extent.start) {
                return;
            }
            residence where = name <= ARRAY_LABELS ? residence::prefer_device : residence::large;
            auto &target = arrays.*array;
            target = {memory,
                      pages ? memory.allocate_pages(extent.bytes, pages->is_hot + pages->first_pages[name])
                            : memory.allocate(extent.bytes, where),
                      extent.bytes / sizeof *target.data()};
            if (built) {
                target.copy_from((built->*array).data(), target.size());
                built->*array = {};
            } else {
                upload(device, work, target.data(), {{extent.start, extent.bytes}});
            }
        };
        move(ARRAY_OFFSETS, &graph_arrays::offsets);
        move(ARRAY_OUT_OFFSETS, &graph_arrays::out_offsets);
        move(ARRAY_LABELS, &graph_arrays::labels);
        move(ARRAY_OUT_NEIGHBOURS, &graph_arrays::out_neighbours);
        move(ARRAY_NEIGHBOURS, &graph_arrays::neighbours);
        move(ARRAY_DIRECTIONS, &graph_arrays::directions);
    }
    view = arrays.view(facts);
    pinned_ = {};
    if (graph.placement->settings.mode == MEMORY_AUTO) {
        memory.allow_spilling(!graph.is_internal);
    }
}

gmine_status cuda_attach_graph(const gmine_graph *graph)
{
    return guarded(started_device(graph->context, graph->placement->settings.device_index),
                   [&] { graph->placement->cuda = std::make_unique<cuda_graph>(*graph).release(); });
}

gmine_status cuda_choose_mode(const gmine_graph *graph, bool *will_stream)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { *will_stream = g.choose_mode(); });
}

gmine_status cuda_pin_lists(const gmine_graph *graph)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { g.pin_host_lists(); });
}

gmine_status cuda_upload_lists(const gmine_graph *graph, work_unit work, const page_choice *pages)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        try {
            g.place(nullptr, work, pages);
        } catch (...) {
            g.arrays = {};
            throw;
        }
    });
}

void cuda_free_graph(cuda_graph *graph)
{
    if (graph) {
        current_device scope(graph->device);
        delete graph;
    }
}

cuda_graph_state cuda_state_of(const gmine_graph *graph)
{
    const cuda_graph &placed = *graph->placement->cuda;
    const device_memory &memory = placed.memory;
    return {placed.view,           memory.mode(),          memory.device_share(),
            memory.may_spill(),    memory.peak_bytes(),    memory.bytes_for_jobs(),
            memory.largest_pool(), placed.bytes_for_lists, memory.split_page_bytes()};
}
