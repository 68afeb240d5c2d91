// Takes the census of the 4-vertex subgraphs whose ids lie within a window, as in a graph whose ids are times
// or places on a genome. The filter is our own kernel:  close_ids GRAPH WINDOW
#include <cstdlib>

#include <gmine/device.h>

static __global__ void keep_close_rows(gmine_batch batch, uint64_t window)
{
    uint64_t row = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row >= batch.count) {
        return;
    }
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (unsigned position = 0; position < batch.width; position++) {
        uint64_t id = batch.ids[batch.vertices[row * batch.width + position]];
        lowest = id < lowest ? id : lowest;
        highest = id > highest ? id : highest;
    }
    batch.valid[row] = highest - lowest <= window;
}

static int filter(void *window, const gmine_batch *batch, cudaStream_t stream)
{
    if (!batch->ids) {
        (void)fputs("close_ids: the ids must be numbers\n", stderr);
        return 1;
    }
    constexpr unsigned threads = 256;
    auto blocks = static_cast<unsigned>((batch->count + threads - 1) / threads);
    keep_close_rows<<<blocks, threads, 0, stream>>>(*batch, *static_cast<uint64_t *>(window));
    return cudaGetLastError() != cudaSuccess;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: close_ids GRAPH WINDOW\n", stderr);
        return 2;
    }
    uint64_t window = strtoull(argv[2], nullptr, 10);
    gmine_context *context = nullptr;
    gmine_graph *graph = nullptr;
    gmine_expansion *expansion = nullptr;
    gmine_table *counts = nullptr;
    gmine_rule each_set_once{};
    each_set_once.canonical = 1;

    bool failed = gmine_context_create(&context) || gmine_graph_load(context, argv[1], nullptr, &graph) ||
                  gmine_expansion_create(graph, nullptr, &expansion);
    // A set that is too wide stays so, and filtering after every step spares all that would grow from it.
    for (int size = 0; size < 4 && !failed; size++) {
        failed = gmine_expansion_add_vertex(expansion, &each_set_once) ||
                 gmine_expansion_add_device_filter(expansion, filter, &window);
    }
    failed = failed || gmine_expansion_aggregate(expansion, &counts) ||
             gmine_table_write(counts, GMINE_FORMAT_TSV, stdout);
    if (failed) {
        (void)fprintf(stderr, "close_ids: %s\n", gmine_context_error(context));
    }
    gmine_table_free(counts);
    gmine_expansion_free(expansion);
    gmine_graph_free(graph);
    gmine_context_free(context);
    return failed;
}
