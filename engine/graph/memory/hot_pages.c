#include "engine/graph/memory/hot_pages.h"

#include <stdlib.h>

#include "engine/runtime/host_memory.h"

/* A shorter read over the bus takes about as long as one of a whole cache line. */
enum { LINE_BYTES = 128, PATHS_PER_PAGE = 64, PATHS_PER_REPORT = 4096 };

typedef struct {
    double bytes_read;
    uint64_t number;
} page;

struct read_sample {
    const csr_view *graph;
    const page_choice *choice;
    uintptr_t ends[CSR_ARRAYS];
    uint64_t bytes[CSR_ARRAYS];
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
    for (csr_array array = 0; array < CSR_ARRAYS; array++) {
        uint64_t to_end = sample->ends[array] - (uintptr_t)start;
        for (uint64_t left = bytes; left && to_end && to_end <= sample->bytes[array];) {
            uint64_t in_page = min_u64(left, (to_end - 1) % page_bytes + 1);
            sample->pages[sample->choice->first_pages[array + 1] - divide_up(to_end, page_bytes)]
                .bytes_read += times * (double)round_up(in_page, LINE_BYTES);
            to_end -= in_page;
            left -= in_page;
        }
    }
}

void note_searches(read_sample *sample, const uint32_t *list, uint32_t length, double times)
{
    note_reads(sample, list + length / 2, length > 0,
               times * (1 + bit_width(length * sizeof *list / LINE_BYTES)));
}

uint32_t sample_root(read_sample *sample, double *times)
{
    const csr_view *graph = sample->graph;
    uint32_t root = graph->neighbours[sample_below(sample, 2 * graph->edge_count)];
    *times = 1.0 / degree_of(graph, root);
    return root;
}

static void number_pages(read_sample *sample, page_choice *choice)
{
    for (csr_array array = 0; array < CSR_ARRAYS; array++) {
        array_extent extent = extent_of(sample->graph, array);
        sample->bytes[array] = extent.bytes;
        sample->ends[array] = (uintptr_t)extent.start + extent.bytes;
        choice->first_pages[array + 1] =
            choice->first_pages[array] + divide_up(extent.bytes, choice->page_bytes);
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
    uint64_t page_count = choice->first_pages[CSR_ARRAYS];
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
