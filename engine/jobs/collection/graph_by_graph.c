#include "engine/jobs/collection/graph_by_graph.h"

#include <math.h>
#include <string.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    const running_job *job;
    const census_request *request;
    graph_censuses *result;
    mining_strategy *strategy;
    csr_view lists;
    uint32_t *vertices; /* By slot. */
    double *stars;      /* By graph: the homomorphisms of the star, which bound its subgraphs. */
    double most_stars;  /* Of a graph that is expanded with the others. */
} graph_parts;

static uint32_t label_of_slot(const graph_parts *p, uint64_t slot)
{
    return p->request->labelled ? p->job->graph->labels[p->vertices[slot]] : 0;
}

/* The edges of those graphs from `first` up to `end` that are counted alone, or of the others. */
static gmine_status list_edges(const graph_parts *p, uint32_t first, uint32_t end, bool alone,
                               edge_list *edges)
{
    const gmine_graph *graph = p->job->graph;
    const uint64_t *starts = graph->collection.first_slots;
    const csr_view *lists = &p->lists;
    uint32_t first_slot = (uint32_t)starts[first];
    uint64_t capacity = 0;
    *edges = (edge_list){.slot_count = (uint32_t)starts[end] - first_slot};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, edges->blocks, 1));
    edge_block *block = &edges->blocks[edges->block_count++];
    for (uint32_t g = first; g < end; g++) {
        for (uint64_t slot = starts[g]; (p->stars[g] > p->most_stars) == alone && slot < starts[g + 1];
             slot++) {
            uint32_t vertex = p->vertices[slot];
            RETURN_IF_FAILED(
                HOST_GROW(graph->context, block->rows, capacity, block->count + degree_of(lists, vertex)));
            for (uint64_t arc = lists->offsets[vertex]; arc < lists->offsets[vertex + 1]; arc++) {
                block->rows[block->count] =
                    edge_pack((uint32_t)slot - first_slot, graph->slots[lists->neighbours[arc]] - first_slot);
                block->count += lists->directions ? (lists->directions[arc] & ARC_FORWARD) != 0
                                                  : vertex < lists->neighbours[arc];
            }
        }
    }
    return HOST_ALLOCATE(graph->context, edges->labels, edges->slot_count);
}

/* Uses the list up. */
static gmine_status take_census(const graph_parts *p, edge_list *edges, bool labelled, work_unit work,
                                census_result *census)
{
    census_request request = *p->request;
    gmine_graph *part = NULL;
    gmine_status status = GMINE_OK;
    request.labelled = labelled;
    TRY(graph_create_internal(p->job->graph, work_undivided(work_step(work, 0, 0, 1)), edges,
                              request.directed, &part));
    TRY(census_run(part, &request, work, census));
    for (mining_strategy ran = 0; strategy_names[ran]; ran++) {
        *p->strategy = strcmp(strategy_names[ran], census->run.strategy) ? *p->strategy : ran;
    }
done:
    graph_free(part);
    return status;
}

static gmine_status count_alone(const graph_parts *p, uint32_t g, work_unit work)
{
    const gmine_graph *graph = p->job->graph;
    edge_list edges;
    census_result census = {0};
    gmine_status status = GMINE_OK;
    TRY(list_edges(p, g, g + 1, true, &edges));
    edges.label_count = max_u32(1, graph->facts.label_count);
    for (uint32_t slot = 0; slot < edges.slot_count; slot++) {
        edges.labels[slot] = label_of_slot(p, graph->collection.first_slots[g] + slot);
    }
    TRY(take_census(p, &edges, p->request->labelled, work, &census));
    for (size_t i = 0; i < census.row_count; i++) {
        TRY(graph_censuses_add(graph->context, p->result, g, &census.rows[i].pattern, census.rows[i].count));
    }
done:
    edge_list_free(&edges);
    host_free(census.rows);
    return status;
}

/* A vertex's label becomes the first slot of its graph that has the same. */
static gmine_status label_by_graph(const graph_parts *p, edge_list *edges)
{
    const gmine_graph *graph = p->job->graph;
    uint32_t *after_first = NULL; /* By label. */
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, after_first, graph->facts.label_count + (uint64_t)1));
    edges->label_count = edges->slot_count;
    for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
        uint32_t *after = &after_first[label_of_slot(p, slot)];
        *after = *after > graph->collection.first_slots[graph_of_slot(&graph->collection, slot)] ? *after
                                                                                                 : slot + 1;
        edges->labels[slot] = *after - 1;
    }
    host_free(after_first);
    return GMINE_OK;
}

static gmine_status count_together(const graph_parts *p, work_unit work)
{
    const gmine_graph *graph = p->job->graph;
    edge_list edges;
    census_result census = {0};
    gmine_status status = GMINE_OK;
    TRY(list_edges(p, 0, graph->collection.count, false, &edges));
    TRY(label_by_graph(p, &edges));
    TRY(edges.blocks->count ? take_census(p, &edges, true, work, &census) : GMINE_OK);
    for (size_t i = 0; i < census.row_count; i++) {
        pattern_id pattern = census.rows[i].pattern;
        uint32_t g = graph_of_slot(&graph->collection, pattern.labels[0]);
        for (unsigned v = 0; v < pattern.size; v++) {
            pattern.labels[v] = label_of_slot(p, pattern.labels[v]);
        }
        pattern = pattern_canonical(&pattern);
        TRY(graph_censuses_add(graph->context, p->result, g, &pattern, census.rows[i].count));
    }
done:
    edge_list_free(&edges);
    host_free(census.rows);
    return status;
}

gmine_status census_graph_by_graph(const running_job *job, const census_request *request,
                                   graph_censuses *result, mining_strategy *strategy)
{
    const gmine_graph *graph = job->graph;
    uint32_t count = graph->collection.count;
    mining_strategy wanted = graph->context->settings.strategy;
    bool may_expand = wanted == STRATEGY_AUTO || wanted == STRATEGY_EXPAND;
    graph_parts p = {job, request, result, strategy, .most_stars = may_expand ? stars_worth_a_census : 0};
    double total = 0;
    gmine_status status = GMINE_OK;
    TRY(host_lists_copy(graph, WITH_NEIGHBOURS | (request->directed ? WITH_DIRECTIONS : 0), &p.lists));
    TRY(vertices_of_slots(graph, graph->facts.vertex_count, &p.vertices));
    TRY(HOST_ALLOCATE(graph->context, p.stars, count));
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        double stars = pow(degree_of(&p.lists, vertex), request->max_size - 1);
        p.stars[graph_of_slot(&graph->collection, graph->slots[vertex])] += stars;
        total += stars;
    }
    double done = 0;
    for (uint32_t g = 0; g < count; g++) {
        if (p.stars[g] > p.most_stars) {
            TRY(count_alone(&p, g, work_step(job->work, done, done + p.stars[g], total)));
            done += p.stars[g];
        }
    }
    TRY(count_together(&p, work_step(job->work, done, total, total)));
done:
    host_lists_free(&p.lists);
    host_free(p.vertices);
    host_free(p.stars);
    return status;
}
