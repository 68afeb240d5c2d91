/* Cliques of one size, by descending in each root's bit matrix. Once the candidates fit one word they are
 * renumbered into it, so the deep levels, where the time goes, cost one AND and one popcount each. */
#include "engine/clique/cpu/neighbourhood.h"
#include "engine/cpu/clique_pivots.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"
#include "prims/bit_set.h"

enum { ROOTS_PER_THREAD = 256 };

typedef struct {
    gmine_graph *graph;
    unsigned size;
    count_total triangles, cliques;
} descent_job;

typedef struct {
    task_claim *claim;
    neighbourhood around;
    uint64_t *sets;   /* A row for each level: the candidates that have not been taken yet. */
    uint8_t *numbers; /* By member, within the word. */
} descent;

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
ALWAYS_INLINE count128 renumber_and_count(descent *d, const uint64_t *set, uint32_t first, unsigned wanted)
{
    uint64_t rows[64] = {0};
    uint32_t members[64];
    unsigned count = 0;
    for (uint32_t x = first; x < d->around.words; x++) {
        for (uint64_t rest = set[x]; rest; rest &= rest - 1) {
            members[count] = 64 * x + lowest_one(rest);
            d->numbers[members[count]] = (uint8_t)count;
            count++;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        const uint64_t *row = neighbourhood_row(&d->around, members[i]);
        for (uint32_t x = members[i] / 64; x < d->around.words; x++) {
            for (uint64_t rest = row[x] & set[x]; rest; rest &= rest - 1) {
                bit_set_add(&rows[i], d->numbers[64 * x + lowest_one(rest)]);
            }
        }
    }
    uint64_t all = 0;
    bit_set_fill(&all, count);
    return count_in_word(d->claim, rows, all, wanted);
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

ALWAYS_INLINE count128 count_in_matrix_body(descent *d, unsigned wanted)
{
    uint32_t words = d->around.words;
    uint32_t firsts[MAX_LISTING_SIZE] = {0};
    bit_set_fill(d->sets + (size_t)wanted * words, d->around.size);
    if (words == 1) {
        return count_in_word(d->claim, d->around.rows, d->sets[wanted], wanted);
    }
    count128 cliques = 0;
    for (unsigned left = wanted; left <= wanted && !tasks_stopped(d->claim);) {
        uint64_t *set = d->sets + (size_t)left * words;
        uint32_t x = firsts[left];
        if (x == words || !set[x]) {
            firsts[left] += x < words;
            left += x == words;
            continue;
        }
        const uint64_t *row = neighbourhood_row(&d->around, 64 * x + lowest_one(set[x]));
        set[x] &= set[x] - 1;
        uint64_t *next = set - words;
        uint32_t count = bit_set_intersect(next + x, set + x, row + x, words - x);
        if (left == 3) {
            cliques += count_edges(&d->around, next, x);
        } else if (count + 1 >= left && count <= 64) {
            cliques += renumber_and_count(d, next, x, left - 1);
        } else if (count > 64) {
            firsts[--left] = x;
        }
    }
    return cliques;
}

WITH_BEST_POPCOUNT(count128, count_in_matrix, (descent * d, unsigned wanted), (d, wanted))

static gmine_status worker(task_claim *claim, void *shared)
{
    descent_job *job = shared;
    gmine_graph *graph = job->graph;
    descent d = {.claim = claim};
    count128 triangles = 0;
    count128 cliques = 0;
    gmine_status status = GMINE_OK;
    TRY(neighbourhood_create(graph, &d.around));
    TRY(HOST_ALLOCATE(graph->context, d.sets, MAX_LISTING_SIZE * divide_up(graph->facts.max_out_degree, 64)));
    TRY(HOST_ALLOCATE(graph->context, d.numbers, graph->facts.max_out_degree));
    /* The run for 4-cliques counts the triangles too, so it needs the smaller roots. */
    unsigned least = job->size == 4 ? 2 : job->size - 1;
    for (uint64_t root = 0; next_root(claim, &root);) {
        uint64_t edges = out_degree_of(&graph->host, (uint32_t)root) < least
                             ? 0
                             : neighbourhood_build(&d.around, (uint32_t)root, NULL);
        triangles += edges;
        cliques +=
            2 * edges >= (uint64_t)(job->size - 1) * (job->size - 2) ? count_in_matrix(&d, job->size - 1) : 0;
    }
    count_atomic_add(&job->triangles, triangles);
    count_atomic_add(&job->cliques, cliques);
done:
    neighbourhood_free(&d.around);
    host_free(d.sets);
    host_free(d.numbers);
    return status;
}

static gmine_status run_descent(gmine_graph *graph, unsigned size, count128 *triangles, count128 *cliques)
{
    descent_job job = {.graph = graph, .size = size};
    RETURN_IF_FAILED(run_tasks(graph->context, "counting cliques", graph->facts.vertex_count,
                               ROOTS_PER_THREAD, worker, &job));
    *triangles = count_total_value(&job.triangles);
    *cliques = count_total_value(&job.cliques);
    return GMINE_OK;
}

static gmine_status count_small(gmine_graph *graph, count128 *triangles, count128 *four_cliques)
{
    return run_descent(graph, 4, triangles, four_cliques);
}

static gmine_status descend(gmine_graph *graph, unsigned size, count128 *cliques)
{
    count128 some_triangles = 0;
    return run_descent(graph, size, &some_triangles, cliques);
}

const clique_operators cpu_cliques = {2e-9, count_small, descend, cpu_pivot};
