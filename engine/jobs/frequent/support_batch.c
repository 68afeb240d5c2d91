/* A round settles one domain of each pattern, the smallest first. A pattern drops out as soon as one falls
 * below the threshold, and a domain that has already been seen to be no smaller than the least so far is
 * never searched. */
#include "engine/jobs/frequent/support_batch.h"

#include "engine/graph/job_memory.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    uint32_t *allowed_sizes; /* By row and vertex, as in the store's domains, and as is the next. */
    count128 *found_sizes;
    domain_bits bits;  /* In job memory. */
    uint8_t *settled;  /* A mask of vertices for each row. */
    uint8_t *searched; /* The vertex of this round, or MAX_PATTERN_SIZE. */
    support_search *searches;
    uint64_t *starts;
} rounds;

/* Vertices with many placed neighbours come first, since they fail soonest, and leaves last. */
static support_search search_from(const pattern_id *pattern, const pattern_domains *domains, unsigned first)
{
    support_search search = {.size = pattern->size};
    unsigned order[MAX_PATTERN_SIZE] = {first};
    unsigned placed = 0;
    for (unsigned i = 0; i < pattern->size; i++) {
        unsigned best = 0;
        for (unsigned v = 0; i && v < pattern->size; v++) {
            unsigned neighbours = arcs_from(pattern->arcs, v);
            unsigned merit = placed >> v & 1U ? 0
                                              : MAX_PATTERN_SIZE * count_ones(neighbours & placed) +
                                                    count_ones(neighbours);
            order[i] = merit > best ? v : order[i];
            best = max_u32(best, merit);
        }
        for (unsigned earlier = 0; earlier < i; earlier++) {
            search.earlier_neighbours[i] |=
                (uint8_t)((arcs_from(pattern->arcs, order[i]) >> order[earlier] & 1U) << earlier);
        }
        search.domains[i] = domains->of[order[i]];
        placed |= 1U << order[i];
    }
    return search;
}

static unsigned choose_vertex(const rounds *r, const domain_store *batch, size_t row)
{
    const uint32_t *allowed = r->allowed_sizes + MAX_PATTERN_SIZE * row;
    const count128 *found = r->found_sizes + MAX_PATTERN_SIZE * row;
    const pattern_count *candidate = &batch->patterns.rows[row];
    unsigned chosen = MAX_PATTERN_SIZE;
    for (unsigned v = 0; v < candidate->pattern.size; v++) {
        bool open = !(r->settled[row] & 1U << v) && found[v] < candidate->count &&
                    owns_domain(&batch->domains[row], v);
        chosen = open && (chosen == MAX_PATTERN_SIZE || allowed[v] < allowed[chosen]) ? v : chosen;
    }
    return chosen;
}

static size_t plan_round(const support_finder *finder, const domain_store *batch, rounds *r)
{
    size_t count = 0;
    for (size_t row = 0; row < batch->patterns.row_count; row++) {
        const pattern_count *candidate = &batch->patterns.rows[row];
        unsigned vertex =
            candidate->count < finder->min_support ? MAX_PATTERN_SIZE : choose_vertex(r, batch, row);
        r->searched[row] = (uint8_t)vertex;
        if (vertex < MAX_PATTERN_SIZE) {
            r->searches[count] = search_from(&candidate->pattern, &batch->domains[row], vertex);
            r->starts[count + 1] = r->starts[count] + domain_words(&batch->domains[row].of[vertex]);
            r->settled[row] |= (uint8_t)(1U << vertex);
            count++;
        }
    }
    return count;
}

/* No support is above the smallest allowed domain, so that is where each count starts. */
static void measure_allowed(gmine_context *context, domain_store *batch, rounds *r)
{
#pragma omp parallel for num_threads(context_threads(context)) if (batch->word_count > 1 << 16)
    for (size_t row = 0; row < batch->patterns.row_count; row++) {
        pattern_count *candidate = &batch->patterns.rows[row];
        uint32_t least = UINT32_MAX;
        for (unsigned v = 0; v < candidate->pattern.size; v++) {
            r->allowed_sizes[MAX_PATTERN_SIZE * row + v] =
                domain_size(batch->bits, &batch->domains[row].of[v]);
            least = min_u32(least, r->allowed_sizes[MAX_PATTERN_SIZE * row + v]);
        }
        candidate->count = least;
    }
}

static gmine_status run_rounds(const support_finder *finder, domain_store *batch, work_unit work, rounds *r)
{
    size_t rows = batch->patterns.row_count;
    for (size_t count = plan_round(finder, batch, r); count; count = plan_round(finder, batch, r)) {
        support_round round = {
            finder->lists,          r->bits, r->searches, r->starts, count, (const domain *)batch->domains,
            MAX_PATTERN_SIZE * rows};
        RETURN_IF_FAILED(search_supports(finder->graph, &round, work, count_sink(r->found_sizes)));
        for (size_t row = 0; row < rows; row++) {
            count128 *support = &batch->patterns.rows[row].count;
            if (r->searched[row] < MAX_PATTERN_SIZE) {
                *support = min_u32((uint32_t)*support,
                                   (uint32_t)r->found_sizes[MAX_PATTERN_SIZE * row + r->searched[row]]);
            }
        }
    }
    return GMINE_OK;
}

gmine_status find_supports(const support_finder *finder, domain_store *batch, work_unit work, bool narrows)
{
    gmine_context *context = work.context;
    job_memory memory = {.graph = finder->graph};
    size_t rows = batch->patterns.row_count;
    rounds r = {.bits.allowed = batch->bits};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, r.allowed_sizes, MAX_PATTERN_SIZE * rows));
    TRY(HOST_ALLOCATE(context, r.found_sizes, MAX_PATTERN_SIZE * rows));
    TRY(HOST_ALLOCATE(context, r.settled, rows));
    TRY(HOST_ALLOCATE(context, r.searched, rows));
    TRY(HOST_ALLOCATE(context, r.searches, rows));
    TRY(HOST_ALLOCATE(context, r.starts, rows + 1));
    measure_allowed(context, batch, &r);
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(r.bits.allowed, batch->word_count), false));
    TRY(job_memory_allocate(&memory, work, &JOB_ARRAY(r.bits.found, batch->word_count), 1));
    TRY(run_rounds(finder, batch, work, &r));
    TRY(narrows
            ? job_to_host(finder->graph, batch->bits, r.bits.allowed, batch->word_count * sizeof *batch->bits)
            : GMINE_OK);
done:
    job_memory_free(&memory);
    host_free(r.allowed_sizes);
    host_free(r.found_sizes);
    host_free(r.settled);
    host_free(r.searched);
    host_free(r.searches);
    host_free(r.starts);
    return status;
}
