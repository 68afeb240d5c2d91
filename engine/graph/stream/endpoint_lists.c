#include "engine/graph/stream/endpoint_lists.h"

/* Leaves room for the fewest offsets. */
enum { PADDING_WORDS = 16 };

static gmine_status take_step(const gmine_graph *graph, work_unit work, endpoint_plan plan)
{
    return run_endpoint_step(graph, &plan, work_step(work, 0, 0, 1), (result_sink){0});
}

/* Leaves each arc's head as a key, and unless the arcs are kept its tail as the value. */
static gmine_status list_arcs(const gmine_graph *graph, work_unit work, const vertex_range *range,
                              bool keeps_arcs, uint32_t *keys, uint32_t *values)
{
    uint64_t arcs = range_size(range, BY_ARC);
    RETURN_IF_FAILED(job_start_copy(
        graph, (block_copy){lists_are_on_host(graph) ? COPY_FROM_HOST : COPY_ON_DEVICE, keys,
                            csr_to_copy(graph).neighbours + range->first[BY_ARC], arcs * sizeof(uint32_t)}));
    gmine_status status =
        keeps_arcs ? GMINE_OK
                   : take_step(graph, work, (endpoint_plan){FIND_OWNERS, arcs, *range, .values = values});
    if (status != GMINE_OK) {
        job_abandon_copies(graph);
        return status;
    }
    return job_finish_copies(graph, work_step(work, 0, 0, 1));
}

/* The sort leaves one half of its memory free, which takes the offsets and any endpoints that were not
 * sorted. */
gmine_status transpose_ranges(job_memory *memory, work_unit work, const vertex_range *lower, bool keeps_arcs,
                              endpoint_lists *lists)
{
    const gmine_graph *graph = memory->graph;
    const vertex_range *range = work.range;
    const vertex_range *ranges[] = {range, lower};
    unsigned range_count = lower == range ? 1 : 2;
    uint64_t lower_arcs = lower == range ? 0 : range_size(lower, BY_ARC);
    uint64_t arcs = lower_arcs + range_size(range, BY_ARC);
    uint64_t stride = round_up(arcs, 4);
    uint64_t half_words = 2 * stride + PADDING_WORDS;
    uint32_t *halves[2] = {NULL, NULL};
    RETURN_IF_FAILED(job_memory_reserve(memory, JOB_ARRAY(halves[0], 2 * half_words)));
    halves[1] = halves[0] + half_words;
    for (unsigned i = 0; i < range_count; i++) {
        uint32_t *keys = halves[0] + (i ? 0 : lower_arcs);
        RETURN_IF_FAILED(list_arcs(graph, work, ranges[i], keeps_arcs, keys, keys + stride));
    }
    RETURN_IF_FAILED(
        keeps_arcs ? take_step(graph, work, (endpoint_plan){NUMBER_ARCS, arcs, .values = halves[0] + stride})
                   : GMINE_OK);
    uint32_t last = graph->facts.vertex_count - 1;
    RETURN_IF_FAILED(job_sort_pairs(graph, halves, arcs, bit_width(last)));

    uint64_t taken = keeps_arcs ? stride : 0;
    uint64_t *offsets = (uint64_t *)(halves[1] + taken);
    *lists = (endpoint_lists){offsets,
                              keeps_arcs ? halves[1] : halves[0] + stride,
                              halves[0],
                              0,
                              (uint32_t)lower->first[BY_VERTEX],
                              (uint32_t)range->end[BY_VERTEX],
                              keeps_arcs ? halves[0] + stride : NULL,
                              lower_arcs,
                              lower->first[BY_ARC],
                              range->first[BY_ARC]};
    while ((uint64_t)(last >> lists->shift) + 2 > (half_words - taken) / 2) {
        lists->shift++;
    }
    for (unsigned i = 0; keeps_arcs && i < range_count; i++) {
        RETURN_IF_FAILED(take_step(
            graph, work, (endpoint_plan){FIND_OWNERS, arcs, *ranges[i], *lists, .values = halves[1]}));
    }
    return take_step(graph, work,
                     (endpoint_plan){FIND_OFFSETS, (uint64_t)(last >> lists->shift) + 2, *range, *lists,
                                     .words = offsets});
}

gmine_status count_wedges(const gmine_graph *graph, work_unit work, const endpoint_lists *lists,
                          const vertex_range *roots, wedge_bounds bounds, uint64_t *wedges)
{
    endpoint_plan plan = {COUNT_WEDGES, divide_up(range_size(roots, BY_ARC), ARCS_COUNTED_AT_ONCE), *roots,
                          *lists, .bounds = bounds};
    plan.words = wedges;
    return take_step(graph, work, plan);
}
