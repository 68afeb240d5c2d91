#include "engine/substructure/substructures.h"

#include <time.h>

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "engine/substructure/findings.h"
#include "engine/substructure/occurrences.h"

/* Work is counted in occurrences, and a turn takes about a millisecond. */
enum { WORK_PER_TURN = 1 << 16, FEWEST_THREADS_WITH_A_REPORTER = 6 };

typedef struct {
    leg_finder finder; /* As each thread's starts. */
    node_pool nodes;
    findings found;
    bool has_met_size_limit;
} growth;

typedef struct {
    growth *all;
    task_claim *claim;
    leg_finder finder;
    findings_page *page;
    uint64_t work;
    dfs_code code;
    struct {
        leg_range legs;
        uint64_t work_before;
    } levels[MAX_QUERY_EDGES + 1]; /* By the edges of their nodes. */
    uint32_t shared_levels;        /* The first ones, whose further legs are left to any thread. */
} grower;

static gmine_status report_and_poll(const grower *g)
{
    RETURN_IF_FAILED(g->claim->reports ? findings_report(&g->all->found) : GMINE_OK);
    return poll_tasks(g->claim) ? GMINE_CANCELLED : GMINE_OK;
}

/* Where a node's first legs have taken a turn, its others are likely to be worth a task too. */
static gmine_status share_old_levels(grower *g, uint32_t level_count)
{
    while (g->shared_levels < level_count &&
           g->work - g->levels[g->shared_levels].work_before >= WORK_PER_TURN) {
        leg_range *legs = &g->levels[g->shared_levels++].legs;
        if (legs->next < legs->end) {
            RETURN_IF_FAILED(page_leave_legs(&g->all->found, g->page, *legs));
            legs->end = legs->next;
        }
        RETURN_IF_FAILED(report_and_poll(g));
    }
    return GMINE_OK;
}

/* Leaves the leg in the code only if it has legs itself. */
static gmine_status try_leg(grower *g, pattern_node *parent, const pattern_leg *leg)
{
    const substructure_request *request = g->all->found.request;
    dfs_code *code = &g->code;
    uint64_t work_before = g->work;
    pattern_node *node = NULL;
    if (!code_can_take(code, leg->edge)) {
        return GMINE_OK;
    }
    code_push(code, leg->edge);
    gmine_status status = GMINE_OK;
    if (code_is_least(code)) {
        g->work += leg->count + (uint64_t)code->edge_count;
        TRY(share_old_levels(g, code->edge_count));
        TRY(page_add(g->finder.context, g->page, code->edge_count, parent, leg, request->lists_graphs));
        TRY(code->edge_count < request->max_edges ? find_legs(&g->finder, code, parent, leg, &node)
                                                  : GMINE_OK);
    }
done:
    if (node) {
        g->levels[code->edge_count].legs = (leg_range){node, 0, node->leg_count};
        g->levels[code->edge_count].work_before = work_before;
    } else {
        code_pop(code);
    }
    return status;
}

/* The commonest first edge has by far the most work, in a chain of large nodes, so it starts first. */
static const pattern_leg *next_leg(leg_range *legs)
{
    const pattern_node *node = legs->node;
    uint32_t next = legs->next++;
    return &node->legs[node->parent ? next : node->leg_count - 1 - next];
}

static void push_code_of(dfs_code *code, const pattern_node *node)
{
    if (node->parent) {
        push_code_of(code, node->parent);
        code_push(code, node->own->edge);
    }
}

static gmine_status fill_page(grower *g)
{
    dfs_code *code = &g->code;
    gmine_status status = GMINE_OK;
    while (code->edge_count) {
        code_pop(code);
    }
    push_code_of(code, g->page->legs.node);
    uint32_t first_level = g->shared_levels = code->edge_count;
    g->levels[first_level].legs = g->page->legs;
    g->levels[first_level].work_before = g->work;
    for (;;) {
        leg_range *legs = &g->levels[code->edge_count].legs;
        if (status == GMINE_OK && legs->next < legs->end) {
            status = try_leg(g, legs->node, next_leg(legs));
            continue;
        }
        node_release(&g->finder.nodes, legs->node);
        if (code->edge_count == first_level) {
            page_close(&g->all->found, g->page);
            return status;
        }
        code_pop(code);
    }
}

static gmine_status grow_patterns(task_claim *claim, void *shared)
{
    growth *all = shared;
    grower *g = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(all->finder.context, g, 1));
    g->all = all;
    g->claim = claim;
    g->finder = all->finder;
    g->code.kinds = all->found.kinds;
    /* Among many threads, the calling one has enough to do with reporting. */
    bool grows = !claim->reports || claim->threads < FEWEST_THREADS_WITH_A_REPORTER;
    while (!findings_are_whole(&all->found)) {
        g->page = grows ? page_take(&all->found) : NULL;
        if (g->page) {
            TRY(fill_page(g));
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        }
        TRY(report_and_poll(g));
    }
done:
    if (g->finder.has_met_size_limit) {
        SHARED_STORE(all->has_met_size_limit, true);
    }
    leg_finder_free(&g->finder);
    host_free(g);
    return status;
}

static gmine_status plant_root(const gmine_graph *graph, growth *all)
{
    leg_finder finder = all->finder;
    pattern_node *root = NULL;
    gmine_status status = find_first_legs(&finder, &graph->collection, &root);
    if (root) {
        status = page_leave_legs(&all->found, NULL, (leg_range){root, 0, root->leg_count});
        node_release(&finder.nodes, root);
    }
    leg_finder_free(&finder);
    return status;
}

gmine_status find_substructures(const gmine_graph *graph, const substructure_request *request, work_unit work,
                                reached_limits *reached)
{
    kinded_graph kinded = {0};
    growth *all = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, all, 1));
    /* It cannot tell how much is left. */
    work = work_step(work, 0, 0, 1);
    TRY(kinded_graph_create(graph, request->directed, work, &kinded));
    all->finder = (leg_finder){graph->context, &kinded, request->min_support, request->max_edges,
                               .nodes = {.pool = &all->nodes}};
    all->nodes.context = graph->context;
    all->found.context = graph->context;
    all->found.request = request;
    all->found.kinds = kinded.kinds;
    query_start(&all->found.pattern, request->directed);
    TRY(plant_root(graph, all));
    TRY(run_tasks(work, "growing patterns", context_threads(graph->context), 1, grow_patterns, all));
    TRY(findings_report(&all->found));
    *reached = (reached_limits){all->found.most_edges == request->max_edges, all->has_met_size_limit};
done:
    findings_free(&all->found, &all->finder.nodes);
    leg_finder_free(&all->finder);
    node_pool_free(&all->nodes);
    kinded_graph_free(&kinded);
    host_free(all);
    return status;
}
