#include "engine/graph/stream/endpoint_lists.h"

/* Leaves room for the fewest offsets. */
enum { PADDING_WORDS = 16 };

static gmine_status take_step(const gmine_graph *graph, work_unit work, endpoint_plan plan)
{
    return run_endpoint_step(graph, &plan, work_step(work, 0, 0, 1), (result_sink){0});
}

/* The sort leaves one half of its memory free, which takes the offsets and any endpoints that were not
 * sorted. */
gmine_status transpose_range(job_memory *memory, work_unit work, bool keeps_arcs, endpoint_lists *lists)
{
    const gmine_graph *graph = memory->graph;
    const vertex_range *range = work.range;
    uint64_t arcs = range_size(range, BY_ARC);
    uint64_t stride = round_up(arcs, 4);
    uint64_t half_words = 2 * stride + PADDING_WORDS;
    uint32_t *halves[2] = {NULL, NULL};
    RETURN_IF_FAILED(job_memory_reserve(memory, JOB_ARRAY(halves[0], 2 * half_words)));
    halves[1] = halves[0] + half_words;
    RETURN_IF_FAILED(job_start_copy(
        graph, (block_copy){lists_are_on_host(graph) ? COPY_FROM_HOST : COPY_ON_DEVICE, halves[0],
                            csr_to_copy(graph).neighbours + range->first[BY_ARC], arcs * sizeof(uint32_t)}));
    gmine_status status = take_step(
        graph, work,
        (endpoint_plan){keeps_arcs ? NUMBER_ARCS : FIND_OWNERS, arcs, *range, .values = halves[0] + stride});
    if (status != GMINE_OK) {
        job_abandon_copies(graph);
        return status;
    }
    RETURN_IF_FAILED(job_finish_copies(graph, work_step(work, 0, 0, 1)));
    uint32_t last = graph->facts.vertex_count - 1;
    RETURN_IF_FAILED(job_sort_pairs(graph, halves, arcs, bit_width(last)));

    uint64_t taken = keeps_arcs ? stride : 0;
    uint64_t *offsets = (uint64_t *)(halves[1] + taken);
    *lists = (endpoint_lists){offsets,
                              keeps_arcs ? halves[1] : halves[0] + stride,
                              halves[0],
                              0,
                              (uint32_t)range->first[BY_VERTEX],
                              (uint32_t)range->end[BY_VERTEX],
                              keeps_arcs ? halves[0] + stride : NULL};
    while ((uint64_t)(last >> lists->shift) + 2 > (half_words - taken) / 2) {
        lists->shift++;
    }
    RETURN_IF_FAILED(
        keeps_arcs
            ? take_step(graph, work, (endpoint_plan){FIND_OWNERS, arcs, *range, *lists, .values = halves[1]})
            : GMINE_OK);
    return take_step(graph, work,
                     (endpoint_plan){FIND_OFFSETS, (uint64_t)(last >> lists->shift) + 2, *range, *lists,
                                     .words = offsets});
}

gmine_status count_wedges(const gmine_graph *graph, work_unit work, const endpoint_lists *lists,
                          const vertex_range *roots, bool centres_are_lower, uint64_t *wedges)
{
    endpoint_plan plan = {COUNT_WEDGES, divide_up(range_size(roots, BY_ARC), ARCS_COUNTED_AT_ONCE), *roots,
                          *lists, .centres_are_lower = centres_are_lower};
    plan.words = wedges;
    return take_step(graph, work, plan);
}
