/* Frequent patterns by edge extension in the expansion engine. It visits every embedding whose parts are all
 * frequent, so it is the slow and plain way, against which the search is checked. */
#include "engine/expand/expansion.h"
#include "engine/jobs/frequent/domain_store.h"
#include "engine/jobs/frequent/frequent.h"
#include "engine/pattern/canonical.h"

typedef struct {
    const gmine_graph *graph;
    const label_index *by_label;
    pattern_tally frequent; /* Of all smaller levels. */
    domain_store images;
} collector;

static pattern_id pattern_of_row(const collector *c, const flat_rows *rows, uint64_t row,
                                 uint8_t order[MAX_PATTERN_SIZE])
{
    const uint32_t *vertices = rows->vertices + row * rows->width;
    pattern_id pattern = {.arcs = rows->arcs[row]};
    for (; pattern.size < rows->width && vertices[pattern.size] != NO_VERTEX; pattern.size++) {
        pattern.labels[pattern.size] = c->graph->labels[vertices[pattern.size]];
    }
    return pattern_canonical_order(&pattern, order);
}

static gmine_status keep_frequent(void *user, const flat_rows *rows, const device_handles *handles)
{
    (void)handles;
    const collector *c = user;
    for (uint64_t row = 0; row < rows->count; row++) {
        uint8_t order[MAX_PATTERN_SIZE];
        pattern_id pattern = pattern_of_row(c, rows, row, order);
        rows->valid[row] = tally_find(&c->frequent, &pattern) != NULL;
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
        uint8_t order[MAX_PATTERN_SIZE];
        pattern_id pattern = pattern_of_row(c, rows, row, order);
        RETURN_IF_FAILED(domain_store_find(&c->images, &pattern)
                             ? GMINE_OK
                             : domain_store_add(context, &c->images, c->by_label, &pattern));
        const pattern_domains *domains = domain_store_find(&c->images, &pattern);
        for (unsigned v = 0; v < pattern.size; v++) {
            domain_add(c->images.bits, &domains->of[v],
                       c->by_label->renumbered[rows->vertices[row * rows->width + order[v]]]);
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

static gmine_status take_frequent(const collector *c, uint64_t min_support, pattern_tally *level)
{
    for (size_t row = 0; row < c->images.patterns.row_count; row++) {
        const pattern_id *pattern = &c->images.patterns.rows[row].pattern;
        uint32_t support = UINT32_MAX;
        for (unsigned v = 0; v < pattern->size; v++) {
            support = min_u32(support, domain_size(c->images.bits, &c->images.domains[row].of[v]));
        }
        RETURN_IF_FAILED(support >= min_support ? tally_add(c->graph->context, level, pattern, support)
                                                : GMINE_OK);
    }
    tally_sort(level);
    return GMINE_OK;
}

gmine_status frequent_by_expansion(running_job *job, const frequent_request *request,
                                   const label_index *by_label)
{
    collector c = {.graph = job->graph, .by_label = by_label};
    pattern_tally level = {0};
    gmine_status status = GMINE_OK;
    for (unsigned edges = 1; edges <= request->max_edges && (edges == 1 || level.row_count); edges++) {
        tally_free(&level);
        domain_store_free(&c.images);
        TRY(expand_level(job, &c, edges));
        TRY(take_frequent(&c, request->min_support, &level));
        TRY(request->on_level(request->user, &level));
        TRY(tally_add_all(job->graph->context, &c.frequent, &level));
    }
done:
    tally_free(&level);
    tally_free(&c.frequent);
    domain_store_free(&c.images);
    return status;
}
