/* K-clique listing in each root's bit matrix. Once the candidates fit one word they are
 * renumbered into it, so the deep levels, where the time goes, cost one AND and one popcount each. */
#include "engine/clique/cliques.h"
#include "engine/clique/cpu/neighbourhood.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"
#include "prims/bit_set.h"

enum { ROOTS_PER_THREAD = 256 };

typedef struct {
    const gmine_graph *graph;
    const vertex_range *streamed;
    unsigned size;
    count_total cliques;
} listing_job;

typedef struct {
    task_claim *claim;
    neighbourhood around;
    uint64_t *sets;   /* A row for each level: the candidates that have not been taken yet. */
    uint8_t *numbers; /* By out-neighbour, within the word. */
} lister;

/* Cliques of `wanted` vertices, at least 2, among candidates whose rows are single words. */
ALWAYS_INLINE count128 count_in_word(task_claim *claim, const uint64_t *rows, uint64_t candidates,
                                     unsigned wanted)
{
    uint64_t sets[MAX_LISTING_SIZE] = {0};
    count128 cliques = 0;
    sets[wanted] = candidates;
    for (unsigned left = wanted; left <= wanted;) {
        uint64_t set = sets[left];
        if (left == 2) {
            unsigned edges = 0;
            for (uint64_t rest = set; rest; rest &= rest - 1) {
                edges += count_ones(set & rows[lowest_one(rest)]);
            }
            cliques += edges;
            left++;
        } else if (count_ones(set) < left || tasks_stopped(claim)) {
            left++;
        } else {
            sets[left] = set & (set - 1);
            sets[--left] = set & rows[lowest_one(set)];
        }
    }
    return cliques;
}

/* Only the words of `set` from `first` on are meaningful, here and below. */
ALWAYS_INLINE count128 renumber_and_count(lister *search, const uint64_t *set, uint32_t first,
                                          unsigned wanted)
{
    uint64_t rows[64] = {0};
    uint32_t members[64];
    unsigned count = 0;
    for (uint32_t x = first; x < search->around.words; x++) {
        for (uint64_t rest = set[x]; rest; rest &= rest - 1) {
            members[count] = 64 * x + lowest_one(rest);
            search->numbers[members[count]] = (uint8_t)count;
            count++;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        const uint64_t *row = neighbourhood_row(&search->around, members[i]);
        for (uint32_t x = members[i] / 64; x < search->around.words; x++) {
            for (uint64_t rest = row[x] & set[x]; rest; rest &= rest - 1) {
                bit_set_add(&rows[i], search->numbers[64 * x + lowest_one(rest)]);
            }
        }
    }
    uint64_t all = 0;
    bit_set_fill(&all, count);
    return count_in_word(search->claim, rows, all, wanted);
}

ALWAYS_INLINE uint64_t count_edges(const neighbourhood *around, const uint64_t *set, uint32_t first)
{
    uint64_t edges = 0;
    for (uint32_t x = first; x < around->words; x++) {
        for (uint64_t rest = set[x]; rest; rest &= rest - 1) {
            edges += bit_set_shared(set + x, neighbourhood_row(around, 64 * x + lowest_one(rest)) + x,
                                    around->words - x);
        }
    }
    return edges;
}

ALWAYS_INLINE count128 count_in_matrix_body(lister *search, unsigned wanted)
{
    uint32_t words = search->around.words;
    uint32_t firsts[MAX_LISTING_SIZE] = {0};
    bit_set_fill(search->sets + (size_t)wanted * words, search->around.size);
    if (words == 1) {
        return count_in_word(search->claim, search->around.rows, search->sets[wanted], wanted);
    }
    count128 cliques = 0;
    for (unsigned left = wanted; left <= wanted && !tasks_stopped(search->claim);) {
        uint64_t *set = search->sets + (size_t)left * words;
        uint32_t x = firsts[left];
        if (x == words || !set[x]) {
            firsts[left] += x < words;
            left += x == words;
            continue;
        }
        const uint64_t *row = neighbourhood_row(&search->around, 64 * x + lowest_one(set[x]));
        set[x] &= set[x] - 1;
        uint64_t *next = set - words;
        uint32_t count = bit_set_intersect(next + x, set + x, row + x, words - x);
        if (left == 3) {
            cliques += count_edges(&search->around, next, x);
        } else if (count + 1 >= left && count <= 64) {
            cliques += renumber_and_count(search, next, x, left - 1);
        } else if (count > 64) {
            firsts[--left] = x;
        }
    }
    return cliques;
}

WITH_BEST_POPCOUNT(count128, count_in_matrix, (lister * search, unsigned wanted), (search, wanted))

static gmine_status worker(task_claim *claim, void *shared)
{
    listing_job *job = shared;
    const gmine_graph *graph = job->graph;
    lister search = {.claim = claim};
    count128 cliques = 0;
    gmine_status status = GMINE_OK;
    TRY(neighbourhood_create(graph, job->streamed, &search.around));
    TRY(HOST_ALLOCATE(graph->context, search.sets,
                      MAX_LISTING_SIZE * divide_up(graph->facts.max_out_degree, 64)));
    TRY(HOST_ALLOCATE(graph->context, search.numbers, graph->facts.max_out_degree));
    for (uint64_t root = 0; next_root(claim, &root);) {
        uint64_t edges = out_degree_of(search.around.graph, (uint32_t)root) + 1 < job->size
                             ? 0
                             : neighbourhood_build(&search.around, (uint32_t)root, NULL);
        cliques += 2 * edges >= (uint64_t)(job->size - 1) * (job->size - 2)
                       ? count_in_matrix(&search, job->size - 1)
                       : 0;
    }
    count_atomic_add(&job->cliques, cliques);
done:
    neighbourhood_free(&search.around);
    host_free(search.sets);
    host_free(search.numbers);
    return status;
}

gmine_status cpu_count_cliques_by_listing(const gmine_graph *graph, const clique_plan *plan, work_unit work,
                                          result_sink sink)
{
    listing_job job = {.graph = graph, .streamed = work.range, .size = plan->size};
    vertex_range roots = roots_of(work, host_csr(graph));
    RETURN_IF_FAILED(run_tasks_between(work, "counting cliques", roots.first[BY_VERTEX], roots.end[BY_VERTEX],
                                       ROOTS_PER_THREAD, worker, &job));
    sink_take_totals(sink, &job.cliques, 1);
    return GMINE_OK;
}
