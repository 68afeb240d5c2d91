#include "engine/graphlet/hub_classes.h"

#include <string.h>

#include "engine/runtime/cost_model.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"

/* The classes by the first few hubs, on the host. */
typedef struct {
    const graph_facts *facts;
    const uint32_t *lists_end; /* The hubs' lists lie just before it. */
    uint16_t *class_of;
    uint32_t hub_count, class_count;
    uint64_t arcs; /* Of those hubs. */
    uint32_t sizes[MOST_HUB_CLASSES];
    count128 hubs_of[MOST_HUB_CLASSES];
    uint16_t parents[MOST_HUB_CLASSES]; /* The class from which each was split. */
} refinement;

static uint64_t degree_of_hub(const graph_facts *facts, uint32_t hub)
{
    return degree_in_runs(facts->degree_runs, facts->degree_run_count, facts->vertex_count - 1 - hub);
}

/* None unless they hold most wedges, and those far outnumber the edges. */
static uint32_t hubs_worth_trying(const gmine_graph *graph)
{
    const graph_facts *facts = &graph->facts;
    uint32_t most = min_u32(MOST_CLASSED_HUBS, facts->vertex_count - first_vertex_of_degree(facts, 1));
    count128 wedges = 0;
    for (uint32_t hub = 0; hub < most; hub++) {
        wedges += (count128)degree_of_hub(facts, hub) * degree_of_hub(facts, hub);
    }
    bool pays = 2 * wedges > squared_degrees(facts) &&
                wedges > (count128)facts->edge_count * wedges_per_edge_worth_classes;
    return graph->context->forced_hubs ? (uint32_t)min_u64(most, graph->context->forced_hubs) : most * pays;
}

/* Splits each class by the next hub, unless that makes too many. */
static bool add_hub(refinement *r)
{
    uint32_t joined[MOST_HUB_CLASSES] = {0};
    uint16_t successors[MOST_HUB_CLASSES] = {0};
    const uint32_t *end = r->lists_end - r->arcs;
    const uint32_t *start = end - degree_of_hub(r->facts, r->hub_count);
    for (const uint32_t *vertex = start; vertex < end; vertex++) {
        joined[r->class_of[*vertex]]++;
    }
    uint32_t count = r->class_count;
    for (uint32_t i = 0; i < r->class_count; i++) {
        successors[i] = (uint16_t)(joined[i] && joined[i] < r->sizes[i] ? count++ : i);
    }
    if (count > MOST_HUB_CLASSES) {
        return false;
    }
    for (uint32_t i = 0; i < r->class_count; i++) {
        if (joined[i]) {
            r->sizes[i] -= joined[i];
            r->sizes[successors[i]] = joined[i];
            r->parents[successors[i]] = successors[i] == i ? r->parents[i] : (uint16_t)i;
            r->hubs_of[successors[i]] = r->hubs_of[i] | (count128)1 << r->hub_count;
        }
    }
    for (const uint32_t *vertex = start; vertex < end; vertex++) {
        r->class_of[*vertex] = successors[r->class_of[*vertex]];
    }
    r->class_count = count;
    r->hub_count++;
    r->arcs += (uint64_t)(end - start);
    return true;
}

/* Goes back to when there were so many hubs and classes. */
static void keep_first_hubs(refinement *r, uint32_t hub_count, uint32_t class_count)
{
    uint16_t kept[MOST_HUB_CLASSES] = {0};
    for (uint32_t i = 0; i < r->class_count; i++) {
        kept[i] = i < class_count ? (uint16_t)i : kept[r->parents[i]];
        r->sizes[kept[i]] += i < class_count ? 0 : r->sizes[i];
        r->hubs_of[i] &= ((count128)1 << hub_count) - 1;
    }
    for (uint32_t vertex = 0; vertex < r->facts->vertex_count; vertex++) {
        r->class_of[vertex] = kept[r->class_of[vertex]];
    }
    r->hub_count = hub_count;
    r->class_count = class_count;
}

/* Takes the hubs that cost least, in wedges: each that is left looks its class up, and each arc to a hub
 * meets some of the classes. */
static gmine_status refine(const gmine_graph *graph, uint32_t most, const uint32_t *lists_end, refinement *r)
{
    *r = (refinement){.facts = &graph->facts,
                      .lists_end = lists_end,
                      .class_count = 1,
                      .sizes = {graph->facts.vertex_count}};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, r->class_of, r->facts->vertex_count));
    count128 wedges = squared_degrees(r->facts);
    count128 least = wedges / 2;
    uint32_t best_hubs = 0;
    uint32_t best_classes = 1;
    while (r->hub_count < most && add_hub(r)) {
        uint64_t degree = degree_of_hub(r->facts, r->hub_count - 1);
        wedges -= (count128)degree * degree;
        count128 cost = wedges + wedges / 2 + (count128)r->arcs * r->class_count / 2;
        if (cost < least || graph->context->forced_hubs) {
            least = cost;
            best_hubs = r->hub_count;
            best_classes = r->class_count;
        }
    }
    if (best_hubs < r->hub_count) {
        keep_first_hubs(r, best_hubs, best_classes);
    }
    return GMINE_OK;
}

gmine_status first_classed_hub(const gmine_graph *graph, const csr_view *host_lists, uint32_t *first_hub)
{
    refinement r = {0};
    uint32_t most = hubs_worth_trying(graph);
    RETURN_IF_FAILED(most ? refine(graph, most, host_lists->neighbours + 2 * graph->facts.edge_count, &r)
                          : GMINE_OK);
    *first_hub = graph->facts.vertex_count - r.hub_count;
    host_free(r.class_of);
    return GMINE_OK;
}

ALWAYS_INLINE unsigned count_hubs(count128 hubs)
{
    return count_ones((uint64_t)hubs) + count_ones((uint64_t)(hubs >> 64));
}

ALWAYS_INLINE shared_hubs shared_by_body(const refinement *r, uint32_t first, uint32_t second)
{
    count128 hubs = r->hubs_of[first] & r->hubs_of[second];
    shared_hubs shared = {(uint16_t)count_hubs(hubs), 0};
    while (hubs) {
        unsigned hub = (uint64_t)hubs ? lowest_one((uint64_t)hubs) : 64 + lowest_one((uint64_t)(hubs >> 64));
        hubs &= hubs - 1;
        shared.chords +=
            (uint16_t)count_hubs(hubs & r->hubs_of[r->class_of[r->facts->vertex_count - 1 - hub]]);
    }
    return shared;
}

WITH_BEST_POPCOUNT(shared_hubs, shared_by, (const refinement *r, uint32_t first, uint32_t second),
                   (r, first, second))

typedef struct {
    const refinement *classes;
    shared_hubs *shared;
} sharing;

static void find_shared_with(void *state, uint64_t number)
{
    const sharing *s = state;
    uint64_t count = s->classes->class_count;
    for (uint32_t other = 0; other <= number; other++) {
        s->shared[number * count + other] = s->shared[other * count + number] =
            shared_by(s->classes, (uint32_t)number, other);
    }
}

static gmine_status give_to_back_end(const refinement *r, job_memory *memory, work_unit work,
                                     hub_classes *classes)
{
    uint64_t count = r->class_count;
    uint32_t class_counts[MOST_CLASSED_HUBS] = {0};
    shared_hubs *shared = NULL;
    uint32_t *classes_at = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, shared, count * count));
    TRY(HOST_ALLOCATE(work.context, classes_at, count * r->hub_count));
    run_items(work.context->pool, count, count > MOST_HUB_CLASSES / 8, find_shared_with,
              &(sharing){r, shared});
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t hub = 0; hub < r->hub_count; hub++) {
            if (r->hubs_of[i] >> hub & 1U) {
                classes_at[hub * count + class_counts[hub]++] = i;
            }
        }
    }
    *classes =
        (hub_classes){.first_hub = r->facts->vertex_count - r->hub_count, .class_count = r->class_count};
    const void *sources[] = {r->hubs_of, r->class_of, r->sizes, shared, classes_at, class_counts};
    const job_array arrays[] = {JOB_ARRAY(classes->hubs_of, count),
                                JOB_ARRAY(classes->class_of, r->facts->vertex_count),
                                JOB_ARRAY(classes->sizes, count),
                                JOB_ARRAY(classes->shared, count * count),
                                JOB_ARRAY(classes->classes_at, count * r->hub_count),
                                JOB_ARRAY(classes->class_counts, r->hub_count)};
    TRY(job_memory_allocate(memory, work, arrays, ARRAY_LENGTH(arrays)));
    for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++) {
        void *target = NULL;
        memcpy((void *)&target, arrays[i].pointer, sizeof target);
        TRY(job_from_host(memory->graph, work, target, sources[i], arrays[i].bytes));
    }
done:
    host_free(shared);
    host_free(classes_at);
    return status;
}

gmine_status hub_classes_create(job_memory *memory, work_unit work, hub_classes *classes)
{
    const gmine_graph *graph = memory->graph;
    refinement r = {.facts = &graph->facts};
    uint32_t most = hubs_worth_trying(graph);
    uint64_t arcs = 0;
    for (uint32_t hub = 0; hub < most; hub++) {
        arcs += degree_of_hub(r.facts, hub);
    }
    *classes = (hub_classes){.first_hub = r.facts->vertex_count};
    if (!most) {
        return GMINE_OK;
    }
    uint32_t *hub_lists = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, hub_lists, arcs));
    TRY(csr_part_to_host(graph, hub_lists, csr_to_copy(graph).neighbours + (2 * r.facts->edge_count - arcs),
                         arcs * sizeof *hub_lists));
    TRY(refine(graph, most, hub_lists + arcs, &r));
    TRY(r.hub_count ? give_to_back_end(&r, memory, work, classes) : GMINE_OK);
done:
    host_free(hub_lists);
    host_free(r.class_of);
    return status;
}
