#include "engine/graph/hot_pages.h"

#include <stdlib.h>

#include "engine/graph/arc_marks.h"
#include "engine/runtime/host_memory.h"

/* No read over the bus is smaller than a sector. */
enum { SECTOR_BYTES = 32, PATHS_PER_PAGE = 32, PATHS_PER_REPORT = 4096 };

typedef struct {
    double bytes_read;
    uint64_t number;
} page;

struct read_sample {
    const csr_view *graph;
    const page_choice *choice;
    uintptr_t ends[GRAPH_ARRAYS];
    uint64_t bytes[GRAPH_ARRAYS];
    page *pages;
    uint64_t draws;
};

uint64_t sample_below(read_sample *sample, uint64_t bound)
{
    return mix_bits(++sample->draws) % bound;
}

void note_reads(read_sample *sample, const void *start, uint64_t bytes, double times)
{
    uint64_t page_bytes = sample->choice->page_bytes;
    for (graph_array array = 0; array < GRAPH_ARRAYS; array++) {
        uint64_t to_end = sample->ends[array] - (uintptr_t)start;
        for (uint64_t left = bytes; left && to_end && to_end <= sample->bytes[array];) {
            uint64_t in_page = min_u64(left, (to_end - 1) % page_bytes + 1);
            sample->pages[sample->choice->first_pages[array + 1] - divide_up(to_end, page_bytes)]
                .bytes_read += times * (double)round_up(in_page, SECTOR_BYTES);
            to_end -= in_page;
            left -= in_page;
        }
    }
}

void note_list_reads(read_sample *sample, uint32_t vertex, double times)
{
    const csr_view *graph = sample->graph;
    note_reads(sample, graph->offsets + vertex, 2 * sizeof *graph->offsets, times);
    note_reads(sample, graph->neighbours + graph->offsets[vertex],
               degree_of(graph, vertex) * sizeof *graph->neighbours, times);
}

static void number_pages(read_sample *sample, page_choice *choice)
{
    const csr_view *graph = sample->graph;
    uint64_t vertices = graph->vertex_count;
    const struct {
        const void *start;
        uint64_t bytes;
    } arrays[GRAPH_ARRAYS] = {
        [ARRAY_OFFSETS] = {graph->offsets, (vertices + 1) * sizeof *graph->offsets},
        [ARRAY_OUT_OFFSETS] = {graph->out_offsets, (vertices + 1) * sizeof *graph->out_offsets},
        [ARRAY_LABELS] = {graph->labels, vertices * sizeof *graph->labels},
        [ARRAY_OUT_NEIGHBOURS] = {graph->out_neighbours, graph->edge_count * sizeof *graph->out_neighbours},
        [ARRAY_NEIGHBOURS] = {graph->neighbours, 2 * graph->edge_count * sizeof *graph->neighbours},
        [ARRAY_DIRECTIONS] = {graph->directions, direction_bytes(graph->edge_count)},
    };
    for (graph_array array = 0; array < GRAPH_ARRAYS; array++) {
        sample->bytes[array] = arrays[array].start ? arrays[array].bytes : 0;
        sample->ends[array] = (uintptr_t)arrays[array].start + sample->bytes[array];
        choice->first_pages[array + 1] =
            choice->first_pages[array] + divide_up(sample->bytes[array], choice->page_bytes);
    }
}

static int by_falling_use(const void *first, const void *second)
{
    const page *a = first;
    const page *b = second;
    if (a->bytes_read != b->bytes_read) {
        return a->bytes_read < b->bytes_read ? 1 : -1;
    }
    return a->number < b->number ? -1 : 1;
}

gmine_status choose_hot_pages(const gmine_graph *graph, work_unit work, path_sampler follow, const void *job,
                              uint64_t hot_page_count, page_choice *choice)
{
    read_sample sample = {.graph = host_csr(graph), .choice = choice};
    number_pages(&sample, choice);
    uint64_t page_count = choice->first_pages[GRAPH_ARRAYS];
    uint64_t paths = PATHS_PER_REPORT + PATHS_PER_PAGE * page_count;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(graph->context, choice->is_hot, page_count));
    TRY(HOST_ALLOCATE(graph->context, sample.pages, page_count));
    for (uint64_t path = 0; path < paths; path++) {
        TRY(path % PATHS_PER_REPORT ? GMINE_OK
                                    : work_progress(work, "measuring reads", (double)path / (double)paths));
        follow(job, sample.graph, &sample);
    }
    for (uint64_t number = 0; number < page_count; number++) {
        sample.pages[number].number = number;
    }
    qsort(sample.pages, page_count, sizeof *sample.pages, by_falling_use);
    for (uint64_t i = 0; i < min_u64(hot_page_count, page_count); i++) {
        choice->is_hot[sample.pages[i].number] = true;
    }
done:
    host_free(sample.pages);
    return status;
}
