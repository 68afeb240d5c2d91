#include "engine/substructure/substructures.h"

#include <time.h>

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "engine/substructure/findings.h"
#include "prims/timer.h"

enum { WORDS_PER_PAGE = 1 << 14, OCCURRENCES_BETWEEN_POLLS = 1 << 16, FEWEST_THREADS_WITH_A_REPORTER = 6 };

static const double seconds_per_page = 0.1;

/* The legs of a node from `next` up to `end`. It holds the node. */
typedef struct {
    pattern_node *node;
    uint32_t next, end;
} leg_range;

typedef struct {
    leg_range legs;
    findings_page *page;
} growth_task;

typedef struct {
    leg_finder finder; /* As each thread's starts. */
    findings found;
    pthread_mutex_t lock; /* For changes to the tasks and their counts. */
    growth_task *tasks;   /* Room for one a thread. */
    int task_count, busy_count, idle_count;
    bool has_met_size_limit;
} growth;

typedef struct {
    growth *all;
    task_claim *claim;
    leg_finder finder;
    findings_page *page;
    double page_time;
    uint64_t work_since_poll;
    dfs_code code;
    leg_range ranges[MAX_QUERY_EDGES + 1]; /* By the edges of their nodes. */
    uint32_t first_range;                  /* Those before it belong to other threads. */
} grower;

static bool is_wanted(const growth *all)
{
    return SHARED_LOAD(all->idle_count) > SHARED_LOAD(all->task_count);
}

/* The last leg nearest the root, which is mostly the largest task. */
static gmine_status give_task_away(grower *g)
{
    growth *all = g->all;
    leg_range *range = g->ranges + g->first_range;
    const leg_range *deepest = g->ranges + g->code.edge_count;
    while (range < deepest && range->next == range->end) {
        range++;
    }
    gmine_status status = GMINE_OK;
    findings_page *page = NULL;
    pthread_mutex_lock(&all->lock);
    if (range->end - range->next > (range == deepest) && is_wanted(all) &&
        (status = page_insert_after(g->finder.context, g->page, &page)) == GMINE_OK) {
        node_hold(range->node);
        all->tasks[all->task_count] = (growth_task){{range->node, range->end - 1, range->end}, page};
        SHARED_STORE(all->task_count, all->task_count + 1);
        range->end--;
    }
    pthread_mutex_unlock(&all->lock);
    return status;
}

static gmine_status poll(grower *g)
{
    g->work_since_poll = 0;
    if (g->page->count >= WORDS_PER_PAGE ||
        (g->page->count && seconds_now() > g->page_time + seconds_per_page)) {
        findings_page *full = g->page;
        findings_page *next = NULL;
        RETURN_IF_FAILED(page_insert_after(g->finder.context, full, &next));
        g->page = next;
        g->page_time = seconds_now();
        page_close(full);
    }
    RETURN_IF_FAILED(g->claim->reports ? findings_report(&g->all->found) : GMINE_OK);
    return poll_tasks(g->claim) ? GMINE_CANCELLED : GMINE_OK;
}

/* Leaves the leg in the code only if it has legs itself. */
static gmine_status try_leg(grower *g, pattern_node *parent, const pattern_leg *leg)
{
    const substructure_request *request = g->all->found.request;
    dfs_code *code = &g->code;
    pattern_node *node = NULL;
    if (!code_can_take(code, leg->edge)) {
        return GMINE_OK;
    }
    code_push(code, leg->edge);
    gmine_status status = GMINE_OK;
    if (code_is_least(code)) {
        g->work_since_poll += leg->count + code->edge_count;
        TRY(page_add(g->finder.context, g->page, code->edge_count, parent, leg, request->lists_graphs));
        TRY(code->edge_count < request->max_edges ? find_legs(&g->finder, code, parent, leg, &node)
                                                  : GMINE_OK);
    }
done:
    if (node) {
        g->ranges[code->edge_count] = (leg_range){node, 0, node->leg_count};
    } else {
        code_pop(code);
    }
    return status;
}

static void push_code_of(dfs_code *code, const pattern_node *node)
{
    if (node->parent) {
        push_code_of(code, node->parent);
        code_push(code, node->own->edge);
    }
}

static gmine_status run_task(grower *g, growth_task task)
{
    dfs_code *code = &g->code;
    gmine_status status = GMINE_OK;
    while (code->edge_count) {
        code_pop(code);
    }
    push_code_of(code, task.legs.node);
    g->first_range = code->edge_count;
    g->ranges[g->first_range] = task.legs;
    g->page = task.page;
    g->page_time = seconds_now();
    for (;;) {
        leg_range *range = &g->ranges[code->edge_count];
        if (status == GMINE_OK && range->next < range->end) {
            status = try_leg(g, range->node, &range->node->legs[range->next++]);
            status = !status && is_wanted(g->all) ? give_task_away(g) : status;
            status = !status && g->work_since_poll >= OCCURRENCES_BETWEEN_POLLS ? poll(g) : status;
            continue;
        }
        node_release(&g->finder, range->node);
        if (code->edge_count == g->first_range) {
            page_close(g->page);
            return status;
        }
        code_pop(code);
    }
}

/* Among many threads, the calling one has enough to do with reporting. Returns false once all work is done.
 */
static bool change_task(grower *g, bool was_busy, bool *is_idle, growth_task *task)
{
    growth *all = g->all;
    task->page = NULL;
    pthread_mutex_lock(&all->lock);
    all->busy_count -= was_busy;
    bool works = !g->claim->reports || g->claim->threads < FEWEST_THREADS_WITH_A_REPORTER;
    if (works && all->task_count) {
        SHARED_STORE(all->task_count, all->task_count - 1);
        *task = all->tasks[all->task_count];
        all->busy_count++;
    }
    SHARED_STORE(all->idle_count, all->idle_count - *is_idle + (works && !task->page));
    *is_idle = works && !task->page;
    bool goes_on = all->busy_count || all->task_count;
    pthread_mutex_unlock(&all->lock);
    return goes_on;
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
    bool is_idle = false;
    for (growth_task task = {0}; change_task(g, task.page != NULL, &is_idle, &task);) {
        TRY(task.page ? run_task(g, task) : GMINE_OK);
        TRY(claim->reports ? findings_report(&all->found) : GMINE_OK);
        TRY(poll_tasks(claim) ? GMINE_CANCELLED : GMINE_OK);
        if (!task.page) {
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        }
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
    leg_finder_free(&finder);
    if (root) {
        all->tasks[all->task_count++] = (growth_task){{root, 0, root->leg_count}, all->found.first};
    }
    return status;
}

gmine_status find_substructures(const gmine_graph *graph, const substructure_request *request, work_unit work,
                                reached_limits *reached)
{
    unsigned threads = context_threads(graph->context);
    kinded_graph kinded = {0};
    growth *all = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, all, 1));
    /* It cannot tell how much is left. */
    work = work_step(work, 0, 0, 1);
    TRY(kinded_graph_create(graph, request->directed, work, &kinded));
    all->finder =
        (leg_finder){graph->context, &kinded, request->min_support, request->max_edges, .node = NULL};
    all->found.request = request;
    all->found.kinds = kinded.kinds;
    query_start(&all->found.pattern, request->directed);
    TRY(HOST_ALLOCATE(graph->context, all->found.first, 1));
    TRY(HOST_ALLOCATE(graph->context, all->tasks, threads));
    TRY(plant_root(graph, all));
    TRY(run_tasks(work, "growing patterns", threads, 1, grow_patterns, all));
    TRY(findings_report(&all->found));
    *reached = (reached_limits){all->found.most_edges == request->max_edges, all->has_met_size_limit};
done:
    for (int i = 0; i < all->task_count; i++) {
        node_release(&all->finder, all->tasks[i].legs.node);
    }
    leg_finder_free(&all->finder);
    findings_free(&all->found);
    kinded_graph_free(&kinded);
    host_free(all->tasks);
    host_free(all);
    return status;
}
