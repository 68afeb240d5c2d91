/* Cliques of all sizes by pivoting; engine/clique/pivoting.h has the method. */
#include <string.h>

#include "engine/clique/cliques.h"
#include "engine/clique/cpu/neighbourhood.h"
#include "engine/clique/pivot_leaves.h"
#include "engine/runtime/cpu/listing_threads.h"
#include "engine/runtime/host_memory.h"
#include "prims/bit_set.h"

enum { ROOTS_PER_THREAD = 64, BUFFER_WORDS = 1 << 14, NODES_BETWEEN_POLLS = 1024 };

typedef struct {
    const gmine_graph *graph;
    const vertex_range *streamed;
    const leaf_layout *layout;
    result_sink sink;
    count_total *cells;
    bool too_deep; /* Atomic. */
} pivot_job;

/* Level i of the stack is the node that holds i + 1 vertices. */
typedef struct {
    pivot_job *job;
    task_claim *claim;
    neighbourhood around;
    count_total *cells; /* This thread's own, since a few cells take most additions. */
    clique_node *nodes;
    uint64_t *sets;
    uint64_t *pivots, *almost_pivots;

    leaf_sink leaves;
    uint64_t *lower_rows, lower_capacity;
    row_buffer *records;
    uint64_t visited;
    bool is_sated; /* The sink wants no more rows. */
} search;

/* Removes the pivots and pairs from the set, and finds the candidate with the fewest neighbours. */
ALWAYS_INLINE remainder_size simplify(const search *s, clique_node *node, uint64_t *set, uint32_t *sparsest,
                                      bool tracks)
{
    uint32_t words = s->around.words;
    uint32_t count = bit_set_shared(set, set, words);
    uint32_t fewest = UINT32_MAX;
    uint64_t degrees = 0;
    for (uint32_t x = 0; x < words; x++) {
        uint64_t pivots = 0;
        uint64_t almost = 0;
        for (uint64_t rest = set[x]; rest; rest &= rest - 1) {
            uint32_t vertex = 64 * x + lowest_one(rest);
            uint32_t degree = bit_set_shared(set, neighbourhood_row(&s->around, vertex), words);
            pivots |= degree + 1 == count ? rest & -rest : 0;
            almost |= degree + 2 == count ? rest & -rest : 0;
            *sparsest = degree < fewest ? vertex : *sparsest;
            fewest = min_u32(fewest, degree);
            degrees += degree;
        }
        s->pivots[x] = pivots;
        s->almost_pivots[x] = !tracks || removes_pairs(s->job->layout) ? almost : 0;
    }
    uint32_t almost_count = bit_set_shared(s->almost_pivots, set, words);
    uint32_t pivot_count = bit_set_shared(s->pivots, set, words);
    uint32_t paired = 0;
    for (uint32_t x = 0; x < words; x++) {
        set[x] &= ~s->pivots[x];
        uint64_t with_pairs = set[x];
        for (uint64_t rest = s->almost_pivots[x]; rest; rest &= rest - 1) {
            const uint64_t *row = neighbourhood_row(&s->around, 64 * x + lowest_one(rest));
            bool is_paired = bit_set_shared(s->almost_pivots, row, words) + 2 == almost_count;
            set[x] &= ~(is_paired ? rest & -rest : 0);
            paired += is_paired;
        }
        if (tracks) {
            set[PIVOTS * words + x] |= s->pivots[x];
            set[PAIRED * words + x] |= with_pairs ^ set[x];
        }
    }
    return remove_free_vertices(node, count, degrees, pivot_count, paired / 2);
}

static void record_leaf(const search *s, const clique_node *node, remainder_size left)
{
    uint32_t pairs = node->pairs % PAIRS_PER_LAYER;
    uint64_t ways = 1;
    for (uint32_t j = 0; j <= pairs; j++) {
        record_leaf_summand(s->job->layout, s->cells, node, left, j, (uint32_t)ways);
        ways = ways * (pairs - j) / (j + 1);
    }
}

ALWAYS_INLINE void take_tracked_leaf(search *s, const clique_node *node, const uint64_t *sets,
                                     remainder_size left)
{
    const leaf_layout *layout = s->job->layout;
    if (layout->goal == CLIQUE_TOTALS) {
        s->cells[node->held + node->pivots].words[0]++;
    } else if (layout->goal == CLIQUE_ROWS) {
        write_leaf_record(&s->leaves, node, sets, s->records->rows + s->records->count);
        s->records->count += leaf_record_words(node);
        s->is_sated |= s->records->count >= min_u64(BUFFER_WORDS, s->job->sink.embeddings_wanted) &&
                       row_buffer_empty(s->records);
    } else if (layout->maximal) {
        credit_maximal_clique(&s->leaves, node, sets);
    } else {
        credit_leaf(&s->leaves, node, sets, left);
    }
}

/* Returns false if the search goes too deep. */
ALWAYS_INLINE bool search_from_root(search *s, bool tracks)
{
    uint32_t words = s->around.words;
    size_t node_words = (size_t)(tracks ? NODE_SETS : 1) * words;
    s->nodes[0] = (clique_node){1, 0, 0};
    memset(s->sets, 0, node_words * sizeof *s->sets);
    bit_set_fill(s->sets, s->around.size);
    for (size_t levels = 1; levels && !tasks_stopped(s->claim);) {
        if (tracks && s->records &&
            (s->is_sated |= ++s->visited % NODES_BETWEEN_POLLS == 0 && row_buffer_poll(s->records))) {
            break;
        }
        clique_node *node = &s->nodes[levels - 1];
        uint64_t *set = s->sets + (levels - 1) * node_words;
        uint32_t sparsest = 0;
        remainder_size left = simplify(s, node, set, &sparsest, tracks);
        node_fate fate =
            tracks ? tracked_fate_of(&s->leaves, node, set, left) : fate_of(s->job->layout, node, left);
        if (fate == NODE_TOO_DEEP) {
            return false;
        }
        if (fate == NODE_BRANCHES) {
            bit_set_remove(set, sparsest);
            bit_set_intersect(set + node_words, set, neighbourhood_row(&s->around, sparsest), words);
            if (tracks) {
                memcpy(set + node_words + words, set + words, (node_words - words) * sizeof *set);
                bit_set_add(set + node_words + (size_t)HELD * words, sparsest);
            }
            s->nodes[levels++] = (clique_node){node->held + 1, node->pivots, node->pairs};
            continue;
        }
        if (fate == NODE_IS_LEAF) {
            tracks ? take_tracked_leaf(s, node, set, left) : record_leaf(s, node, left);
        }
        levels--;
    }
    return true;
}

ALWAYS_INLINE bool search_root_body(search *s)
{
    return tracks_vertices(s->job->layout) ? search_from_root(s, true) : search_from_root(s, false);
}

WITH_BEST_POPCOUNT(bool, search_root, (search * s), (s))

static gmine_status find_lower_rows(search *s, uint32_t root)
{
    const csr_view *graph = s->around.graph;
    uint32_t lower = in_degree_of(graph, root);
    uint64_t row_words = s->leaves.lower_words = (uint32_t)divide_up(lower, 64);
    RETURN_IF_FAILED(
        HOST_GROW(s->job->graph->context, s->lower_rows, s->lower_capacity, row_words * s->around.size + 1));
    memset(s->lower_rows, 0, row_words * s->around.size * sizeof *s->lower_rows);
    for (uint32_t position = 0; position < lower; position++) {
        mark_lower_neighbour(graph, root, position, s->lower_rows, row_words);
    }
    s->leaves.lower_rows = s->lower_rows;
    return GMINE_OK;
}

static gmine_status take_root(search *s, uint32_t root)
{
    const leaf_layout *layout = s->job->layout;
    if (out_degree_of(s->around.graph, root) + 1 < layout->min_size ||
        (!neighbourhood_build(&s->around, root, NULL) && layout->min_size > 2)) {
        return GMINE_OK;
    }
    neighbourhood_make_symmetric(&s->around);
    root_view_enter(&s->leaves.view, &s->around, root);
    s->leaves.set_words = s->around.words;
    RETURN_IF_FAILED(layout->maximal ? find_lower_rows(s, root) : GMINE_OK);
    if (!search_root(s)) {
        __atomic_store_n(&s->job->too_deep, true, __ATOMIC_RELAXED);
    }
    if (layout->goal == CLIQUES_BY_VERTEX) {
        settle_credits(&s->leaves);
        root_view_leave(&s->leaves.view);
    }
    return GMINE_OK;
}

static gmine_status search_roots(task_claim *claim, pivot_job *job, row_buffer *records)
{
    const gmine_graph *graph = job->graph;
    uint64_t words = divide_up(graph->facts.max_out_degree, 64);
    uint64_t stack_words = (uint64_t)job->layout->depth * NODE_SETS * words;
    search s = {.job = job, .claim = claim, .leaves.layout = job->layout, .records = records};
    gmine_status status = GMINE_OK;
    TRY(neighbourhood_create(graph, job->streamed, &s.around));
    TRY(root_view_create(graph, job->sink.rows, &s.leaves.view));
    TRY(HOST_ALLOCATE(graph->context, s.leaves.running_sums,
                      (uint64_t)VERTEX_KINDS * job->sink.rows.columns));
    TRY(HOST_ALLOCATE(graph->context, s.cells, leaf_cell_count(job->layout)));
    TRY(HOST_ALLOCATE(graph->context, s.nodes, job->layout->depth));
    TRY(HOST_ALLOCATE(graph->context, s.sets, stack_words + (2 + NODE_SETS) * words));
    s.pivots = s.sets + stack_words;
    s.almost_pivots = s.pivots + words;
    s.leaves.credited = s.almost_pivots + words;
    for (uint64_t root = 0;
         !s.is_sated && !__atomic_load_n(&job->too_deep, __ATOMIC_RELAXED) && next_root(claim, &root);) {
        TRY(take_root(&s, (uint32_t)root));
    }
    for (uint64_t cell = 0; cell < leaf_cell_count(job->layout); cell++) {
        count_atomic_add(&job->cells[cell], count_total_value(&s.cells[cell]));
    }
done:
    neighbourhood_free(&s.around);
    host_free(s.leaves.view.own_counts);
    host_free(s.leaves.running_sums);
    host_free(s.lower_rows);
    host_free(s.cells);
    host_free(s.nodes);
    host_free(s.sets);
    return status;
}

static gmine_status count_roots(task_claim *claim, void *job)
{
    return search_roots(claim, job, NULL);
}

static gmine_status list_roots(row_buffer *records, void *job)
{
    return search_roots(records->claim, job, records);
}

gmine_status cpu_count_cliques_by_pivoting(const gmine_graph *graph, const leaf_layout *plan, work_unit work,
                                           result_sink sink)
{
    pivot_job job = {.graph = graph, .streamed = work.range, .layout = plan, .sink = sink};
    vertex_range roots = roots_of(work, host_csr(graph));
    listing_tasks listing = {graph->facts.vertex_count, ROOTS_PER_THREAD,
                             (uint64_t)BUFFER_WORDS + LEAF_RECORD_HEADER + plan->pivot_limit, list_roots,
                             &job};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, job.cells, leaf_cell_count(plan)));
    gmine_status status = plan->goal == CLIQUE_ROWS
                              ? run_listing(work, &listing, sink)
                              : run_tasks_between(work, "counting cliques", roots.first[BY_VERTEX],
                                                  roots.end[BY_VERTEX], ROOTS_PER_THREAD, count_roots, &job);
    if (sink.counts) {
        sink_take_totals(sink, job.cells, leaf_cell_count(plan));
        sink.counts[leaf_cell_count(plan)] = job.too_deep;
    }
    host_free(job.cells);
    return status;
}
