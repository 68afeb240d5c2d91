// Searches for support; support_search.h has the method.
//
// Work split: a thread has one word of one pattern's domain, so 32 candidates, and a launch has a whole batch
// of patterns. The grouped graph follows the memory mode. The domains take atomics, so they stay on the
// device.
#include "engine/match/supports.h"
#include "engine/runtime/cuda/tasks.cuh"
#include "engine/runtime/cuda/transfer.cuh"
#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{
namespace
{

template <class T>
buffer<T> uploaded(cuda_graph &graph, const T *items, uint64_t count, residence where)
{
    buffer<T> copy(graph.memory, count, where);
    upload(graph.device, copy.data(), {{items, count * sizeof(T)}});
    return copy;
}

struct cuda_searcher {
    cuda_searcher(cuda_graph &owner, const label_ordered_csr &ordered)
        : graph(owner), offsets(uploaded(owner, ordered.offsets, uint64_t{ordered.vertex_count} + 1,
                                         residence::prefer_device)),
          neighbours(uploaded(owner, ordered.neighbours, 2 * ordered.edge_count, residence::large)),
          view{ordered.vertex_count, ordered.edge_count, offsets.data(), neighbours.data()}
    {
    }

    domain_bits bits() const { return {words.data(), words.data() + batch_words}; }

    cuda_graph &graph;
    buffer<uint64_t> offsets;
    buffer<uint32_t> neighbours;
    label_ordered_csr view;
    buffer<uint32_t> words;
    uint32_t *host_allowed = nullptr;
    uint64_t batch_words = 0;
};

template <class Body>
gmine_status with_searcher(void *opaque, Body body) noexcept
{
    cuda_searcher &searcher = *static_cast<cuda_searcher *>(opaque);
    return guarded(searcher.graph.device, [&] { body(searcher); });
}

gmine_status create(gmine_graph *graph, const label_ordered_csr *ordered, void **searcher,
                    uint64_t *batch_words)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        constexpr uint64_t most_words = 1 << 25;
        *searcher = new cuda_searcher(g, *ordered);
        *batch_words = min_u64(most_words, g.memory.largest_block(0.25) / (2 * sizeof(uint32_t)));
    });
}

void free_searcher(void *opaque)
{
    auto *searcher = static_cast<cuda_searcher *>(opaque);
    current_device scope(searcher->graph.device);
    delete searcher;
}

gmine_status start_batch(void *searcher, uint32_t *allowed, uint64_t words)
{
    return with_searcher(searcher, [&](cuda_searcher &s) {
        if (s.words.size() < 2 * words) {
            s.words = {};
            s.words = buffer<uint32_t>(s.graph.memory, 2 * words, residence::prefer_device);
        }
        s.host_allowed = allowed;
        s.batch_words = words;
        s.words.fill_bytes(0);
        upload(s.graph.device, s.words.data(), {{allowed, words * sizeof *allowed}});
    });
}

__global__ void search_words(task_queue queue, label_ordered_csr graph, domain_bits bits,
                             const support_search *searches, const uint64_t *starts, uint64_t count)
{
    constexpr unsigned steps_between_looks = 1024;
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t word = task * warp_size + lane_id();
        bool busy = word < starts[count];
        uint64_t index = busy ? segment_of(starts, count, word) : 0;
        word_search state;
        if (busy) {
            word_search_start(&state, searches + index, &bits, word - starts[index]);
        }
        for (unsigned steps = 1; __any_sync(all_lanes, busy); steps++) {
            busy = busy && word_search_step(&state, &graph, searches + index, &bits) &&
                   (steps % steps_between_looks || !queue.stopped());
        }
    });
}

gmine_status search(void *searcher, const support_search *searches, const uint64_t *starts, size_t count)
{
    return with_searcher(searcher, [&](cuda_searcher &s) {
        auto device_searches = uploaded(s.graph, searches, count, residence::prefer_device);
        auto device_starts = uploaded(s.graph, starts, count + 1, residence::prefer_device);
        concurrent_kernels kernels(s.graph, "finding frequent patterns");
        kernels.launch(search_words, launch_shape::of<warp_size>(0), divide_up(starts[count], warp_size),
                       s.view, s.bits(), device_searches.data(), device_starts.data(), uint64_t{count});
        kernels.wait();
    });
}

void count_on_device(cuda_searcher &s, const domain *domains, size_t count, uint32_t *found)
{
    auto device_domains = uploaded(s.graph, domains, count, residence::prefer_device);
    buffer<uint32_t> sizes(s.graph.memory, count, residence::prefer_device);
    for_each_index(s.graph.device.stream, count,
                   [bits = s.bits(), all = device_domains.data(), out = sizes.data()] __device__(uint64_t i) {
                       out[i] = domain_size(bits.found, all + i);
                   });
    sizes.copy_to(found, count);
}

gmine_status count_found(void *searcher, const domain *domains, size_t count, uint32_t *found)
{
    return with_searcher(searcher, [&](cuda_searcher &s) { count_on_device(s, domains, count, found); });
}

gmine_status finish_batch(void *searcher)
{
    return with_searcher(searcher, [&](cuda_searcher &s) { s.words.copy_to(s.host_allowed, s.batch_words); });
}

} // namespace
} // namespace gmine

extern "C" const support_operators cuda_supports{gmine::create, gmine::free_searcher, gmine::start_batch,
                                                 gmine::search, gmine::count_found,   gmine::finish_batch};
