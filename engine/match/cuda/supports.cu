// Searches for support; support_search.h has the method.
//
// Work split: a thread has one word of one pattern's domain, so 32 candidates, and a launch has a whole batch
// of patterns.
#include "engine/graph/cuda/graph.cuh"
#include "engine/match/supports.h"
#include "engine/runtime/cuda/tasks.cuh"
#include "engine/runtime/cuda/transfer.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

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

void search(cuda_graph &graph, const support_round &round, work_unit work)
{
    auto searches =
        uploaded(graph.memory, work, round.searches, round.search_count, residence::prefer_device);
    auto starts =
        uploaded(graph.memory, work, round.starts, round.search_count + 1, residence::prefer_device);
    concurrent_kernels kernels(graph.memory, "finding frequent patterns");
    kernels.launch(search_words, shape_of<warp_size>(0),
                   divide_up(round.starts[round.search_count], warp_size), round.graph, round.bits,
                   searches.data(), starts.data(), round.search_count);
    kernels.wait(work);
}

void count_found(cuda_graph &graph, const support_round &round, work_unit work, result_sink sink)
{
    auto domains = uploaded(graph.memory, work, round.domains, round.domain_count, residence::prefer_device);
    buffer<count128> sizes(graph.memory, round.domain_count, residence::prefer_device);
    for_each_index(graph.device.stream, round.domain_count,
                   [found = round.bits.found, all = domains.data(),
                    out = sizes.data()] __device__(uint64_t i) { out[i] = domain_size(found, all + i); });
    sizes.copy_to(sink.counts, round.domain_count);
}

} // namespace
} // namespace gmine

gmine_status cuda_search_supports(const gmine_graph *graph, const support_round *plan, work_unit work,
                                  result_sink sink)
{
    return gmine::with_cuda_graph(graph, [&](cuda_graph &g) {
        gmine::search(g, *plan, work);
        gmine::count_found(g, *plan, work, sink);
    });
}
