#include "engine/jobs/match/pinned_search.h"

#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { ROOTS_AT_ONCE = 1 << 24 };

typedef struct {
    running_match *match;
    const query_pins *pins;
    work_unit work;
    prepared_query *prepared;
    uint32_t *images; /* By root, and then by pin. */
    uint64_t root_count, capacity;
    bool has_finished, has_overflowed;
} pinned_search;

static gmine_status add_root(pinned_search *s, uint32_t first, uint32_t last)
{
    unsigned pins = s->pins->count;
    RETURN_IF_FAILED(HOST_GROW(s->work.context, s->images, s->capacity, (s->root_count + 1) * pins));
    s->images[s->root_count * pins] = first;
    s->images[++s->root_count * pins - 1] = last;
    return GMINE_OK;
}

/* The first of each class of twins among its neighbours stands for them all. */
static gmine_status add_edges_from(pinned_search *s, uint32_t vertex)
{
    const prepared_query *p = s->prepared;
    const candidate_graph *graph = &p->built.graph;
    const query_link *link = p->linked.links + p->roles[s->pins->roles[1]].first_link;
    while (link->other != s->pins->roles[0]) {
        link++;
    }
    vertex_list list = layer_list(graph, vertex, link->layer);
    for (; list.count; list = list_from(list, graph->twin_ends[list.items[0]])) {
        RETURN_IF_FAILED(has_role(graph->plays[list.items[0]], s->pins->roles[1])
                             ? add_root(s, vertex, list.items[0])
                             : GMINE_OK);
    }
    return GMINE_OK;
}

static gmine_status list_roots(pinned_search *s)
{
    const candidate_graph *graph = &s->prepared->built.graph;
    for (uint32_t vertex = 0; !s->prepared->is_absent && vertex < graph->vertex_count;
         vertex = graph->twin_ends[vertex]) {
        if (has_role(graph->plays[vertex], s->pins->roles[0])) {
            RETURN_IF_FAILED(s->pins->count == 1 ? add_root(s, vertex, vertex) : add_edges_from(s, vertex));
        }
    }
    return GMINE_OK;
}

/* The highest roots go first, because they cost the most. */
static gmine_status search_own_roots(const pinned_search *s, uint64_t modulus, count128 *by_root)
{
    const gmine_graph *graph = s->match->job.graph;
    unsigned pins = s->pins->count;
    search_roots roots = {.pin_count = pins, .pins = {s->pins->roles[0], s->pins->roles[1]}};
    uint32_t *images = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(s->work.context, images, min_u64(s->root_count, ROOTS_AT_ONCE) * pins));
    TRY(HOST_ALLOCATE(s->work.context, roots.results, min_u64(s->root_count, ROOTS_AT_ONCE)));
    roots.images = images;
    for (uint64_t first = 0; first < s->root_count; first += ROOTS_AT_ONCE) {
        uint64_t end = min_u64(first + ROOTS_AT_ONCE, s->root_count);
        roots.count = 0;
        for (uint64_t root = end; root-- > first;) {
            for (unsigned pin = 0; pin < pins; pin++) {
                images[roots.count * pins + pin] = s->images[root * pins + pin];
            }
            roots.count += partition_has(s->work.roots, (uint32_t)root);
        }
        TRY(search_from_roots(graph, s->prepared, search_budget_of(graph), modulus, roots, s->work));
        for (uint64_t root = first; root < end; root++) {
            by_root[root] = partition_has(s->work.roots, (uint32_t)root) ? roots.results[--roots.count] : 0;
        }
    }
done:
    host_free(images);
    host_free(roots.results);
    return status;
}

static gmine_status count_by_modulus(void *state, uint64_t modulus, row_counts *found)
{
    pinned_search *s = state;
    count128 *by_root = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(s->work.context, by_root, s->root_count));
    TRY(end_trial(s->match, search_own_roots(s, modulus, by_root), &s->has_finished));
    TRY(allreduce_counts(s->work, by_root, s->root_count));
    for (uint64_t root = 0; root < s->root_count; root++) {
        row_count_at(found, root, 0)[0] = (uint64_t)by_root[root];
        row_count_at(found, root, 0)[1] = (uint64_t)(by_root[root] >> 64);
        s->has_overflowed |= count_overflowed(by_root[root]);
    }
done:
    host_free(by_root);
    return status;
}

static gmine_status count_roots(pinned_search *s, row_counts *by_root)
{
    RETURN_IF_FAILED(row_counts_create(s->work.context, s->root_count, 1, 128, by_root));
    RETURN_IF_FAILED(count_by_modulus(s, 0, by_root));
    if (s->has_finished && s->has_overflowed) {
        s->work.deadline = 0;
        row_counts_free(by_root);
        RETURN_IF_FAILED(row_counts_from_remainders(s->work, s->root_count, 1, s->prepared->count_bits,
                                                    count_by_modulus, s, by_root));
    }
    const stabiliser_chain *chain = &s->pins->chain;
    for (unsigned i = s->prepared->broken; i < chain->length && s->has_finished; i++) {
        RETURN_IF_FAILED(row_counts_scale(s->match->job.work, by_root, 0, 1, count_ones(chain->orbits[i])));
    }
    return GMINE_OK;
}

static uint64_t row_of_images(const csr_view *lists, row_kind kind, uint32_t from, uint32_t to)
{
    uint64_t row = kind == ROWS_OF_VERTICES ? from : edge_number(lists, from, to);
    return kind == ROWS_OF_ARCS ? row_of_arc(row, from, to) : row;
}

/* A root's last pin may be a twin of its first, and so not the first of its class. */
static void spread_to_twins(const pinned_search *s, const csr_view *lists, row_kind kind,
                            const row_counts *by_root, const row_counts *counts)
{
    const host_candidates *built = &s->prepared->built;
    unsigned pins = s->pins->count;
    for (uint64_t root = 0; root < s->root_count; root++) {
        uint32_t first = s->images[root * pins];
        uint32_t last = s->images[(root + 1) * pins - 1];
        uint32_t end = built->graph.twin_ends[last];
        last = end == built->graph.twin_ends[first] ? first : last;
        for (uint32_t from = first; from < built->graph.twin_ends[first]; from++) {
            for (uint32_t to = pins == 1 ? from : last; to < (pins == 1 ? from + 1 : end); to++) {
                if (pins == 1 || to != from) {
                    mp_limb_t *sum = row_count_at(
                        counts, row_of_images(lists, kind, built->origins[from], built->origins[to]), 0);
                    (void)mpn_add(sum, sum, counts->limbs_each, row_count_at(by_root, root, 0),
                                  by_root->limbs_each);
                }
            }
        }
    }
}

gmine_status search_by_row(running_match *match, const query_pins *pins, row_kind kind, double deadline,
                           row_counts *counts)
{
    const gmine_graph *graph = match->job.graph;
    pinned_search s = {.match = match, .pins = pins, .work = match->job.work};
    row_counts by_root = {0};
    csr_view lists = {0};
    gmine_status status = GMINE_OK;
    *counts = (row_counts){0};
    TRY(prepare_search(match, &pins->chain, work_undivided(s.work), &s.prepared));
    TRY(list_roots(&s));
    s.work.deadline = deadline;
    TRY(count_roots(&s, &by_root));
    if (s.has_finished) {
        /* An edge's two arcs may carry into one more bit. */
        double bits = 64.0 * by_root.limbs_each + (kind == ROWS_OF_EDGES);
        TRY(row_counts_create(graph->context, row_numbers_of(&graph->facts, kind), 1, bits, counts));
        status = host_lists_borrow(graph, kind == ROWS_OF_VERTICES ? 0 : WITH_OUT_NEIGHBOURS, &lists);
        if (status == GMINE_OK) {
            spread_to_twins(&s, &lists, kind, &by_root, counts);
        }
        host_lists_return(graph, &lists);
    }
done:
    prepared_query_free(s.prepared);
    host_free(s.images);
    row_counts_free(&by_root);
    return status;
}
