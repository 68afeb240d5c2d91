/* Cliques of all sizes by pivoting; engine/clique/pivoting.h has the method. */

#include "engine/clique/cliques.h"
#include "engine/clique/cpu/neighbourhood.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"
#include "prims/bit_set.h"

enum { ROOTS_PER_THREAD = 64 };

typedef struct {
    const gmine_graph *graph;
    const leaf_layout *layout;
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
} search;

static void make_symmetric(const neighbourhood *around)
{
    for (uint32_t i = around->size; i--;) {
        const uint64_t *row = neighbourhood_row(around, i);
        for (uint32_t x = i / 64; x < around->words; x++) {
            for (uint64_t rest = row[x]; rest; rest &= rest - 1) {
                bit_set_add(neighbourhood_row(around, 64 * x + lowest_one(rest)), i);
            }
        }
    }
}

/* Removes the pivots and pairs from the set, and finds the candidate with the fewest neighbours. */
ALWAYS_INLINE remainder_size simplify(const search *s, clique_node *node, uint64_t *set, uint32_t *sparsest)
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
        s->almost_pivots[x] = almost;
    }
    uint32_t almost_count = bit_set_shared(s->almost_pivots, set, words);
    uint32_t pivot_count = bit_set_shared(s->pivots, set, words);
    uint32_t paired = 0;
    for (uint32_t x = 0; x < words; x++) {
        set[x] &= ~s->pivots[x];
        for (uint64_t rest = s->almost_pivots[x]; rest; rest &= rest - 1) {
            const uint64_t *row = neighbourhood_row(&s->around, 64 * x + lowest_one(rest));
            bool is_paired = bit_set_shared(s->almost_pivots, row, words) + 2 == almost_count;
            set[x] &= ~(is_paired ? rest & -rest : 0);
            paired += is_paired;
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

/* Returns false if the search goes too deep. */
ALWAYS_INLINE bool search_root_body(search *s)
{
    uint32_t words = s->around.words;
    s->nodes[0] = (clique_node){1, 0, 0};
    bit_set_fill(s->sets, s->around.size);
    for (size_t levels = 1; levels && !tasks_stopped(s->claim);) {
        clique_node *node = &s->nodes[levels - 1];
        uint64_t *set = s->sets + (levels - 1) * words;
        uint32_t sparsest = 0;
        remainder_size left = simplify(s, node, set, &sparsest);
        node_fate fate = fate_of(s->job->layout, node, left);
        if (fate == NODE_TOO_DEEP) {
            return false;
        }
        if (fate == NODE_BRANCHES) {
            bit_set_remove(set, sparsest);
            bit_set_intersect(set + words, set, neighbourhood_row(&s->around, sparsest), words);
            s->nodes[levels++] = (clique_node){node->held + 1, node->pivots, node->pairs};
            continue;
        }
        if (fate == NODE_IS_LEAF) {
            record_leaf(s, node, left);
        }
        levels--;
    }
    return true;
}

WITH_BEST_POPCOUNT(bool, search_root, (search * s), (s))

static gmine_status worker(task_claim *claim, void *shared)
{
    pivot_job *job = shared;
    const gmine_graph *graph = job->graph;
    uint64_t words = divide_up(graph->facts.max_out_degree, 64);
    search s = {.job = job, .claim = claim};
    gmine_status status = GMINE_OK;
    TRY(neighbourhood_create(graph, &s.around));
    TRY(HOST_ALLOCATE(graph->context, s.cells, leaf_cell_count(job->layout)));
    TRY(HOST_ALLOCATE(graph->context, s.nodes, job->layout->depth));
    TRY(HOST_ALLOCATE(graph->context, s.sets, (job->layout->depth + 2) * words));
    s.pivots = s.sets + job->layout->depth * words;
    s.almost_pivots = s.pivots + words;
    for (uint64_t root = 0; !__atomic_load_n(&job->too_deep, __ATOMIC_RELAXED) && next_root(claim, &root);) {
        if (out_degree_of(host_csr(graph), (uint32_t)root) + 1 >= job->layout->min_size &&
            neighbourhood_build(&s.around, (uint32_t)root, NULL)) {
            make_symmetric(&s.around);
            if (!search_root(&s)) {
                __atomic_store_n(&job->too_deep, true, __ATOMIC_RELAXED);
            }
        }
    }
    for (uint64_t cell = 0; cell < leaf_cell_count(job->layout); cell++) {
        count_atomic_add(&job->cells[cell], count_total_value(&s.cells[cell]));
    }
done:
    neighbourhood_free(&s.around);
    host_free(s.cells);
    host_free(s.nodes);
    host_free(s.sets);
    return status;
}

gmine_status cpu_count_cliques_by_pivoting(const gmine_graph *graph, const leaf_layout *plan, work_unit work,
                                           result_sink sink)
{
    pivot_job job = {.graph = graph, .layout = plan};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, job.cells, leaf_cell_count(plan)));
    gmine_status status =
        run_tasks(work, "counting cliques", graph->facts.vertex_count, ROOTS_PER_THREAD, worker, &job);
    sink_take_totals(sink, job.cells, leaf_cell_count(plan));
    sink.counts[leaf_cell_count(plan)] = job.too_deep;
    host_free(job.cells);
    return status;
}
