/* A round settles one domain of each pattern, the smallest first. A pattern drops out as soon as one falls
 * below the threshold, and a domain that has already been seen to be no smaller than the least so far is
 * never searched. */
#include "engine/jobs/frequent/support_batch.h"

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    uint32_t *allowed_sizes; /* Beside the store's domains, as are the next two. */
    count128 *found_sizes;
    search_role *roles;
    query_link *links;
    role_set *settled; /* By row. */
    uint64_t *rows;    /* By search, as are the next two. */
    support_search *searches;
    uint64_t *starts;
    support_round round;
} rounds;

static void describe_roles(const domain_store *batch, rounds *r)
{
    for (uint64_t row = 0; row < batch->patterns.row_count; row++) {
        const query_row *stored = &batch->patterns.rows[row];
        uint32_t first_link = 2 * (uint32_t)stored->first_edge;
        query_graph pattern;
        role_set neighbours[MAX_QUERY_SIZE];
        uint32_t starts[MAX_QUERY_SIZE + 1];
        query_set_get(&batch->patterns, row, &pattern);
        query_neighbours(&pattern, neighbours);
        query_links(&pattern, r->links + first_link, starts);
        for (unsigned v = 0; v < pattern.size; v++) {
            r->roles[stored->first_label + v] =
                (search_role){domains_of(batch, row)[v], neighbours[v], neighbours[v], first_link + starts[v],
                              first_link + starts[v + 1]};
        }
        r->round.largest_size = max_u32(r->round.largest_size, pattern.size);
    }
}

static unsigned choose_vertex(const rounds *r, const domain_store *batch, uint64_t row)
{
    const query_row *candidate = &batch->patterns.rows[row];
    const uint32_t *allowed = r->allowed_sizes + candidate->first_label;
    const count128 *found = r->found_sizes + candidate->first_label;
    unsigned chosen = ANY_ROLE;
    FOR_EACH_ROLE (v, first_roles(candidate->size) & ~r->settled[row]) {
        bool open = found[v] < candidate->count && owns_domain(domains_of(batch, row), v);
        chosen = open && (chosen == ANY_ROLE || allowed[v] < allowed[chosen]) ? v : chosen;
    }
    return chosen;
}

static uint64_t plan_round(const support_finder *finder, const domain_store *batch, rounds *r)
{
    uint64_t count = 0;
    for (uint64_t row = 0; row < batch->patterns.row_count; row++) {
        const query_row *candidate = &batch->patterns.rows[row];
        unsigned vertex = candidate->count < finder->min_support ? ANY_ROLE : choose_vertex(r, batch, row);
        if (vertex != ANY_ROLE) {
            uint32_t spare =
                r->allowed_sizes[candidate->first_label + vertex] - (uint32_t)finder->min_support;
            r->rows[count] = row;
            r->searches[count] = (support_search){candidate->first_label, candidate->size, vertex, spare, 0};
            r->starts[count + 1] = r->starts[count] + domain_words(&domains_of(batch, row)[vertex]);
            r->settled[row] |= role_bit(vertex);
            count++;
        }
    }
    return count;
}

typedef struct {
    domain_store *batch;
    uint32_t *allowed_sizes;
} measuring;

static void measure_row(void *shared, uint64_t row)
{
    const measuring *job = shared;
    domain_store *batch = job->batch;
    query_row *candidate = &batch->patterns.rows[row];
    candidate->count = UINT32_MAX;
    for (uint64_t i = candidate->first_label; i < candidate->first_label + candidate->size; i++) {
        job->allowed_sizes[i] = domain_size(batch->bits, &batch->domains[i]);
        candidate->count = min_u64(candidate->count, job->allowed_sizes[i]);
    }
}

/* No support is above the smallest allowed domain, so that is where each count starts. */
static void measure_allowed(gmine_context *context, domain_store *batch, rounds *r)
{
    run_items(context->pool, batch->patterns.row_count, batch->word_count > 1 << 16, measure_row,
              &(measuring){batch, r->allowed_sizes});
}

static gmine_status run_round(const support_finder *finder, const rounds *r, uint64_t count, work_unit work)
{
    job_memory memory = {.graph = finder->graph};
    support_round round = r->round;
    gmine_status status = GMINE_OK;
    round.searches = r->searches;
    round.starts = r->starts;
    round.search_count = count;
    round.word_count = r->starts[count];
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(round.searches, count), false));
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(round.starts, count + 1), false));
    TRY(search_supports(finder->graph, &round, work, count_sink(r->found_sizes)));
done:
    job_memory_free(&memory);
    return status;
}

static gmine_status run_rounds(const support_finder *finder, domain_store *batch, work_unit work, rounds *r)
{
    for (uint64_t count = plan_round(finder, batch, r); count; count = plan_round(finder, batch, r)) {
        RETURN_IF_FAILED(run_round(finder, r, count, work));
        for (uint64_t i = 0; i < count; i++) {
            uint64_t *support = &batch->patterns.rows[r->rows[i]].count;
            *support =
                min_u64(*support, (uint64_t)r->found_sizes[r->searches[i].first_role + r->searches[i].role]);
        }
    }
    return GMINE_OK;
}

gmine_status find_supports(const support_finder *finder, domain_store *batch, work_unit work, bool narrows)
{
    gmine_context *context = work.context;
    job_memory memory = {.graph = finder->graph};
    uint64_t rows = batch->patterns.row_count;
    uint64_t roles = batch->patterns.label_count;
    uint64_t links = 2 * batch->patterns.edge_count;
    rounds r = {.round = {.graph = finder->lists, .bits.allowed = batch->bits, .role_count = roles}};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, r.allowed_sizes, roles));
    TRY(HOST_ALLOCATE(context, r.found_sizes, roles));
    TRY(HOST_ALLOCATE(context, r.roles, roles));
    TRY(HOST_ALLOCATE(context, r.links, links));
    TRY(HOST_ALLOCATE(context, r.settled, rows));
    TRY(HOST_ALLOCATE(context, r.rows, rows));
    TRY(HOST_ALLOCATE(context, r.searches, rows));
    TRY(HOST_ALLOCATE(context, r.starts, rows + 1));
    measure_allowed(context, batch, &r);
    describe_roles(batch, &r);
    r.round.roles = r.roles;
    r.round.links = r.links;
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(r.round.roles, roles), false));
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(r.round.links, links), false));
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(r.round.bits.allowed, batch->word_count), false));
    TRY(job_memory_allocate(&memory, work, &JOB_ARRAY(r.round.bits.found, batch->word_count), 1));
    TRY(run_rounds(finder, batch, work, &r));
    TRY(narrows ? job_to_host(finder->graph, batch->bits, r.round.bits.allowed,
                              batch->word_count * sizeof *batch->bits)
                : GMINE_OK);
done:
    job_memory_free(&memory);
    host_free(r.allowed_sizes);
    host_free(r.found_sizes);
    host_free(r.roles);
    host_free(r.links);
    host_free(r.settled);
    host_free(r.rows);
    host_free(r.searches);
    host_free(r.starts);
    return status;
}
