/* Frequent patterns by edge extension in the expansion engine. It visits every embedding whose parts are all
 * frequent, so it is the slow and plain way, against which the search is checked. */
#include "engine/expand/expansion.h"
#include "engine/jobs/frequent/domain_store.h"
#include "engine/jobs/frequent/frequent.h"
#include "engine/pattern/query_symmetry.h"
#include "engine/runtime/host_memory.h"

enum { MOST_EDGES = MAX_PATTERN_SIZE * (MAX_PATTERN_SIZE - 1) / 2 };

typedef struct {
    const gmine_graph *graph;
    const label_index *by_label;
    uint32_t *places;   /* By vertex, in the label index. */
    query_set frequent; /* Of all smaller levels. */
    domain_store images;
} collector;

static void pattern_of_row(const collector *c, const flat_rows *rows, uint64_t row,
                           uint8_t order[MAX_QUERY_SIZE], query_graph *canonical)
{
    const uint32_t *vertices = rows->vertices + row * rows->width;
    pattern_id pattern = {.arcs = rows->arcs[row]};
    for (; pattern.size < rows->width && vertices[pattern.size] != NO_VERTEX; pattern.size++) {
        pattern.labels[pattern.size] = c->graph->labels[vertices[pattern.size]];
    }
    query_graph query;
    query_of_pattern(&pattern, false, true, &query);
    query_canonical(&query, order, canonical);
}

static gmine_status keep_frequent(void *user, const flat_rows *rows, const device_handles *handles)
{
    (void)handles;
    const collector *c = user;
    for (uint64_t row = 0; row < rows->count; row++) {
        uint8_t order[MAX_QUERY_SIZE];
        query_graph pattern;
        pattern_of_row(c, rows, row, order, &pattern);
        rows->valid[row] = query_set_find(&c->frequent, &pattern) != NO_ROW;
        RETURN_IF_FAILED(context_progress(c->graph->context, "expanding", 0));
    }
    return GMINE_OK;
}

static gmine_status mark_images(void *user, const flat_rows *rows, const device_handles *handles)
{
    (void)handles;
    collector *c = user;
    gmine_context *context = c->graph->context;
    for (uint64_t row = 0; row < rows->count; row++) {
        uint8_t order[MAX_QUERY_SIZE];
        query_graph pattern;
        pattern_of_row(c, rows, row, order, &pattern);
        uint64_t known = query_set_find(&c->images.patterns, &pattern);
        if (known == NO_ROW) {
            known = c->images.patterns.row_count;
            RETURN_IF_FAILED(domain_store_add(context, &c->images, c->by_label, &pattern));
        }
        const domain *domains = domains_of(&c->images, known);
        for (unsigned v = 0; v < pattern.size; v++) {
            domain_add(c->images.bits, &domains[v], c->places[rows->vertices[row * rows->width + order[v]]]);
        }
        RETURN_IF_FAILED(context_progress(context, "expanding", (double)row / (double)rows->count));
    }
    return GMINE_OK;
}

static gmine_status expand_level(running_job *job, collector *c, unsigned edges)
{
    expansion_program program = {.step_count = edges + 1, .visitor_count = edges};
    for (unsigned level = 1; level <= edges; level++) {
        program.steps[level] = (expansion_step){.kind = STEP_EDGE, .canonical = true};
        program.visitors[level - 1] =
            (batch_visitor){level, false, level < edges ? keep_frequent : mark_images, c};
    }
    time_estimate time;
    RETURN_IF_FAILED(estimate_expansion(job->graph, &program, job->work, false, &time));
    return expand_embeddings(job->graph, &program, job->work, (result_sink){0});
}

static gmine_status take_frequent(collector *c, uint64_t min_support, query_set *level)
{
    gmine_context *context = c->graph->context;
    for (uint64_t row = 0; row < c->images.patterns.row_count; row++) {
        query_graph pattern;
        query_set_get(&c->images.patterns, row, &pattern);
        uint32_t support = UINT32_MAX;
        for (unsigned v = 0; v < pattern.size; v++) {
            support = min_u32(support, domain_size(c->images.bits, &domains_of(&c->images, row)[v]));
        }
        if (support >= min_support) {
            RETURN_IF_FAILED(query_set_add(context, level, &pattern, support));
            RETURN_IF_FAILED(query_set_add(context, &c->frequent, &pattern, support));
        }
    }
    return GMINE_OK;
}

gmine_status frequent_by_expansion(running_job *job, const frequent_request *request,
                                   const label_index *by_label)
{
    gmine_context *context = job->graph->context;
    collector c = {.graph = job->graph, .by_label = by_label};
    query_set level = {0};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, c.places, job->graph->facts.vertex_count));
    for (uint32_t place = 0; place < job->graph->facts.vertex_count; place++) {
        c.places[by_label->vertices[place]] = place;
    }
    for (unsigned edges = 1;
         edges <= min_u64(request->max_edges, MOST_EDGES) && (edges == 1 || level.row_count); edges++) {
        query_set_free(&level);
        domain_store_free(&c.images);
        TRY(expand_level(job, &c, edges));
        TRY(take_frequent(&c, request->min_support, &level));
        TRY(report_level(context, request, &level, MAX_PATTERN_SIZE));
    }
done:
    host_free(c.places);
    query_set_free(&level);
    query_set_free(&c.frequent);
    domain_store_free(&c.images);
    return status;
}
