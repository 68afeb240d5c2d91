#include "engine/typed/directed_orbits.h"

#include <math.h>

#include "engine/pattern/canonical.h"
#include "engine/pattern/catalogue.h"
#include "engine/pattern/symmetry.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/passes/cpu_passes.h"
#include "engine/typed/streamed_passes.h"

enum { MOST_ORBITS = 730, PACKED_PATTERNS = 1 << 12, COUNTS_AT_ONCE = 1 << 22, ROWS_PER_THREAD = 256 };

typedef struct {
    uint16_t numbers[PACKED_PATTERNS * MAX_MEMBERS];
    uint32_t times[MOST_ORBITS]; /* How often each copy is found. */
    uint32_t orbit_count;
    uint64_t *words; /* The rows on their way to the sink. */
} orbit_numbering;

time_estimate directed_orbits_time(const graph_facts *facts, unsigned size)
{
    return surroundings_time(facts, size - 1, size == MAX_DIRECTED_ORBIT_SIZE ? 200 : 50);
}

/* Each row's count becomes the numbers of its vertices' orbits, 16 bits each. */
static void number_orbits(const pattern_tally *patterns, orbit_numbering *numbering)
{
    for (size_t i = 0; i < patterns->row_count; i++) {
        pattern_count *row = &patterns->rows[i];
        pattern_symmetry symmetry;
        symmetry_find(&row->pattern, 0, &symmetry);
        for (unsigned v = 0; v < row->pattern.size; v++) {
            unsigned lowest = lowest_one(orbit_of(&symmetry, 0, v));
            uint16_t number = (uint16_t)(lowest < v ? row->count >> 16 * lowest : numbering->orbit_count++);
            row->count |= (count128)number << 16 * v;
            for (unsigned spared = 0; lowest == v && spared < row->pattern.size; spared++) {
                unsigned rest = all_vertices(&row->pattern) & ~(1U << spared);
                numbering->times[number] += spared != v && pattern_is_connected(row->pattern.arcs, rest);
            }
        }
    }
}

static gmine_status find_numbering(gmine_context *context, pattern_packing packing,
                                   orbit_numbering *numbering)
{
    pattern_tally patterns = {0};
    gmine_status status = GMINE_OK;
    for (unsigned size = 2; size <= packing.size; size++) {
        TRY(catalogue_add(context, size, true, &patterns));
    }
    tally_sort(&patterns);
    number_orbits(&patterns, numbering);
    for (packed_pattern packed = 1; packed >> packed_bits(packing) == 0; packed++) {
        pattern_id pattern = unpack_pattern(packing, packed);
        uint8_t order[MAX_PATTERN_SIZE];
        pattern.size = (bit_width(arcs_undirected(pattern.arcs)) + 7) / 8;
        pattern = pattern_canonical_order(&pattern, order);
        const pattern_count *row = tally_find(&patterns, &pattern);
        for (unsigned v = 0; row && v < pattern.size; v++) {
            if (order[v] < MAX_MEMBERS) {
                numbering->numbers[packed * MAX_MEMBERS + order[v]] = (uint16_t)(row->count >> 16 * v);
            }
        }
    }
done:
    tally_free(&patterns);
    return status;
}

static void divide_rows(const void *shared, uint64_t first, uint64_t end)
{
    const orbit_numbering *numbering = shared;
    for (uint64_t row = first; row < end; row++) {
        uint64_t *counts = numbering->words + row * numbering->orbit_count;
        for (uint32_t orbit = 0; orbit < numbering->orbit_count; orbit++) {
            counts[orbit] = counts[orbit] ? counts[orbit] / numbering->times[orbit] : 0;
        }
    }
}

static gmine_status deliver_range(const gmine_graph *graph, const orbit_sink *range,
                                  const orbit_numbering *numbering, work_unit work, result_sink sink)
{
    uint64_t width = range->orbit_count;
    uint64_t at_once = COUNTS_AT_ONCE / width;
    for (uint64_t first = 0; first < range->vertex_count; first += at_once) {
        uint64_t rows = min_u64(at_once, range->vertex_count - first);
        RETURN_IF_FAILED(job_to_host(graph, numbering->words, range->counts + first * width,
                                     rows * width * sizeof(uint64_t)));
        RETURN_IF_FAILED(allreduce_words(work, numbering->words, rows * width));
        RETURN_IF_FAILED(run_steps(work, "making rows", rows, ROWS_PER_THREAD, divide_rows, numbering));
        RETURN_IF_FAILED(sink.take_counts(
            sink.state, &(counted_rows){range->first_vertex + first, rows, numbering->words, NULL}));
    }
    return GMINE_OK;
}

/* Where the counts of all vertices do not fit at once, the passes run again for each range of them. */
static gmine_status count_ranges(job_memory *memory, typed_plan *plan, const orbit_numbering *numbering,
                                 work_unit work, result_sink sink)
{
    const gmine_graph *graph = memory->graph;
    orbit_sink *range = &plan->orbits;
    uint32_t vertices = graph->facts.vertex_count;
    uint64_t row_bytes = range->orbit_count * sizeof *range->counts;
    uint64_t capacity = min_u64(vertices, job_bytes_left(graph) / 4 / row_bytes + 1);
    RETURN_IF_FAILED(allreduce_min(work, &capacity));
    RETURN_IF_FAILED(
        job_memory_allocate(memory, work, &JOB_ARRAY(range->counts, capacity * range->orbit_count), 1));
    for (; range->first_vertex < vertices; range->first_vertex += range->vertex_count) {
        range->vertex_count = (uint32_t)min_u64(capacity, vertices - range->first_vertex);
        work_unit step =
            work_step(work, range->first_vertex, range->first_vertex + range->vertex_count, vertices);
        RETURN_IF_FAILED(range->first_vertex ? job_clear(graph, range->counts, capacity * row_bytes)
                                             : GMINE_OK);
        for (typed_pass pass = TYPED_VERTICES; pass <= TYPED_EDGES; pass++) {
            RETURN_IF_FAILED(typed_plan_run(graph, plan, pass, work_step(step, 0, pass, 1)));
        }
        RETURN_IF_FAILED(deliver_range(graph, range, numbering, work_step(step, 1, 1, 1), sink));
    }
    return GMINE_OK;
}

gmine_status count_directed_orbits(const gmine_graph *graph, unsigned size, work_unit work, result_sink sink)
{
    /* Each vertex of a set, and the last one, is a neighbour of one of the earlier ones. */
    if (6 * pow(graph->facts.max_degree, size - 1) >= ldexp(1, 63)) {
        return SET_ERROR(work.context, GMINE_ERROR_OVERFLOW,
                         "directed orbits of %u vertices are counted in 63 bits, too few for a degree of %u",
                         size, graph->facts.max_degree);
    }
    typed_plan plan = {.packing = packing_for(size, true, 0), .members = size - 1};
    orbit_numbering *numbering = NULL;
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, numbering, 1));
    TRY(find_numbering(work.context, plan.packing, numbering));
    TRY(HOST_ALLOCATE(work.context, numbering->words,
                      min_u64(COUNTS_AT_ONCE, (uint64_t)graph->facts.vertex_count * numbering->orbit_count)));
    TRY(typed_plan_prepare(&memory, NULL, &work, &plan));
    plan.orbits = (orbit_sink){.numbers = numbering->numbers, .orbit_count = numbering->orbit_count};
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(plan.orbits.numbers, ARRAY_LENGTH(numbering->numbers)),
                          false));
    TRY(count_ranges(&memory, &plan, numbering, work, sink));
done:
    job_memory_free(&memory);
    host_free(numbering->words);
    host_free(numbering);
    return status;
}
