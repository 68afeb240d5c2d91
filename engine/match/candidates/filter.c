#include "engine/match/candidates/filter.h"

#include <string.h>

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/atomics.h"

enum { MAX_DEMANDS = MAX_QUERY_SIZE / 2 + 1 };

/* What `marks` holds for a vertex. */
enum { UNMARKED, QUEUED, CHANGED };
enum { ON_FIRST_SIDE = 1, ON_SECOND_SIDE };

typedef struct {
    const label_index *by_label;
    const linked_query *linked;
    candidates *found;
    /* By role: sets of two or more neighbours, each of which needs as many different vertices. */
    role_set demands[MAX_QUERY_SIZE][MAX_DEMANDS + 1];
    uint8_t *marks;
    uint32_t *queue, *next_queue;
    uint32_t queued;
} filter;

void link_query(const query_graph *query, linked_query *linked)
{
    linked->query = query;
    linked->layers = (layering){query->directed, true, query_has_edge_labels(query)};
    query_neighbours(query, linked->neighbours);
    query_links(query, linked->links, linked->link_starts);
    for (unsigned role = 0; role < query->size; role++) {
        linked->linked[role] = 0;
        for (uint32_t i = linked->link_starts[role]; i < linked->link_starts[role + 1]; i++) {
            linked->linked[role] |= role_bit(linked->links[i].other);
        }
    }
}

static role_set roles_of_label(const query_graph *query, uint32_t label)
{
    role_set roles = 0;
    for (unsigned role = 0; role < query->size; role++) {
        roles |= (role_set)(query->labels[role] == label) << role;
    }
    return roles;
}

static void list_demands(filter *f)
{
    const query_graph *query = f->linked->query;
    role_set wildcards = roles_of_label(query, ANY_LABEL);
    for (unsigned role = 0; role < query->size; role++) {
        role_set *demand = f->demands[role];
        role_set neighbours = f->linked->neighbours[role];
        for (role_set left = neighbours & ~wildcards, alike = 0; left; left &= ~alike) {
            alike = left & roles_of_label(query, query->labels[lowest_one(left)]);
            *demand = alike;
            demand += count_ones(alike) > 1;
        }
        *demand = neighbours;
        demand += neighbours & wildcards && count_ones(neighbours) > 1;
        *demand = 0;
    }
}

/* Degrees rise within a label, so roles only join. */
static void admit_label(const filter *f, uint32_t label, role_set waiting)
{
    const label_index *by_label = f->by_label;
    role_set admitted = 0;
    uint32_t last_degree = 0;
    for (uint32_t i = by_label->starts[label]; (waiting | admitted) && i < by_label->starts[label + 1]; i++) {
        uint32_t vertex = by_label->vertices[i];
        uint32_t degree = degree_of(&by_label->lists, vertex);
        FOR_EACH_ROLE (role, degree > last_degree ? waiting : 0) {
            admitted |= (role_set)(count_ones(f->linked->neighbours[role]) <= degree) << role;
        }
        waiting &= ~admitted;
        last_degree = degree;
        if (admitted) {
            f->found->plays[vertex] = admitted;
            f->found->vertices[f->found->count++] = vertex;
        }
    }
}

static void admit_by_label_and_degree(const filter *f)
{
    const query_graph *query = f->linked->query;
    const candidates *found = f->found;
    role_set wildcards = roles_of_label(query, ANY_LABEL);
    for (uint32_t label = 0; label < f->by_label->label_count; label++) {
        admit_label(f, label, wildcards | roles_of_label(query, label));
    }
    for (unsigned role = 0; role < query->size; role++) {
        for (uint32_t i = 0; query->anchors[role] != NO_ANCHOR && i < found->count; i++) {
            found->plays[found->vertices[i]] &=
                found->vertices[i] == query->anchors[role] ? UINT64_MAX : ~role_bit(role);
        }
    }
}

/* Other threads may be lowering it. Whatever they lower is looked at again in the next round. */
static role_set played_by(const filter *f, uint32_t vertex)
{
    return SHARED_LOAD(f->found->plays[vertex]);
}

static bool meets_demand(const filter *f, uint32_t vertex, role_set demand)
{
    const csr_view *lists = &f->by_label->lists;
    unsigned missing = count_ones(demand);
    for (uint64_t entry = lists->offsets[vertex + 1]; missing && entry > lists->offsets[vertex]; entry--) {
        missing -= (played_by(f, lists->neighbours[entry - 1]) & demand) != 0;
    }
    return !missing;
}

static bool has_link(const filter *f, uint32_t vertex, query_link link)
{
    const csr_view *lists = &f->by_label->lists;
    for (uint64_t entry = lists->offsets[vertex]; entry < lists->offsets[vertex + 1]; entry++) {
        if (!has_role(played_by(f, lists->neighbours[entry]), link.other)) {
            continue;
        }
        layer_walk walk = layers_at(f->by_label, f->linked->layers, vertex, entry);
        for (uint32_t layer = 0; next_layer(&walk, &layer);) {
            if (layer == (link.layer ^ f->linked->layers.directed)) {
                return true;
            }
        }
    }
    return false;
}

static role_set roles_still_played(const filter *f, uint32_t vertex, role_set roles)
{
    const csr_view *lists = &f->by_label->lists;
    const linked_query *linked = f->linked;
    role_set wanted = 0;
    FOR_EACH_ROLE (role, roles) {
        wanted |= linked->neighbours[role];
    }
    role_set once = 0;
    role_set twice = 0;
    for (uint64_t entry = lists->offsets[vertex + 1]; wanted & ~twice && entry > lists->offsets[vertex];
         entry--) {
        role_set played = played_by(f, lists->neighbours[entry - 1]);
        twice |= once & played;
        once |= played;
    }
    FOR_EACH_ROLE (role, roles) {
        bool fits = !(linked->neighbours[role] & ~once);
        for (const role_set *demand = f->demands[role]; fits && *demand; demand++) {
            fits = (count_ones(*demand) == 2 && *demand & twice) || meets_demand(f, vertex, *demand);
        }
        for (uint32_t i = linked->link_starts[role];
             fits && !has_one_layer(linked->layers) && i < linked->link_starts[role + 1]; i++) {
            fits = linked->links[i].forbidden || has_link(f, vertex, linked->links[i]);
        }
        roles &= fits ? UINT64_MAX : ~role_bit(role);
    }
    return roles;
}

static gmine_status check_queued(task_claim *claim, void *job)
{
    const filter *f = job;
    for (uint64_t task = 0; next_task(claim, &task);) {
        uint32_t vertex = f->queue[task];
        role_set before = played_by(f, vertex);
        role_set after = roles_still_played(f, vertex, before);
        if (after != before) {
            SHARED_STORE(f->found->plays[vertex], after);
        }
        f->marks[vertex] = after == before ? UNMARKED : CHANGED;
    }
    return GMINE_OK;
}

static void drop_idle_vertices(candidates *found)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        found->vertices[kept] = found->vertices[i];
        kept += found->plays[found->vertices[i]] != 0;
    }
    found->count = kept;
}

static void queue_all(filter *f)
{
    drop_idle_vertices(f->found);
    f->queued = f->found->count;
    memcpy(f->queue, f->found->vertices, f->queued * sizeof *f->queue);
}

static void queue_neighbours_of_changed(filter *f)
{
    const csr_view *lists = &f->by_label->lists;
    uint32_t changed = 0;
    uint64_t entries = 0;
    for (uint32_t i = 0; i < f->queued; i++) {
        uint32_t vertex = f->queue[i];
        f->next_queue[changed] = vertex;
        entries += f->marks[vertex] == CHANGED ? degree_of(lists, vertex) : 0;
        changed += f->marks[vertex] == CHANGED;
        f->marks[vertex] = UNMARKED;
    }
    if (entries > 2 * (uint64_t)f->found->count) {
        queue_all(f);
        return;
    }
    f->queued = 0;
    for (const uint32_t *vertex = f->next_queue; vertex < f->next_queue + changed; vertex++) {
        for (uint64_t entry = lists->offsets[*vertex]; entry < lists->offsets[*vertex + 1]; entry++) {
            uint32_t neighbour = lists->neighbours[entry];
            if (f->found->plays[neighbour] && f->marks[neighbour] != QUEUED) {
                f->marks[neighbour] = QUEUED;
                f->queue[f->queued++] = neighbour;
            }
        }
    }
}

/* A vertex that alone can play a role plays no other. Queues what that changes. */
static void reserve_sole_candidates(filter *f)
{
    const candidates *found = f->found;
    role_set once = 0;
    role_set twice = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        twice |= once & found->plays[found->vertices[i]];
        once |= found->plays[found->vertices[i]];
    }
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t vertex = found->vertices[i];
        role_set sole = found->plays[vertex] & ~twice;
        if (sole && count_ones(found->plays[vertex]) > 1) {
            found->plays[vertex] = count_ones(sole) > 1 ? 0 : sole;
            f->marks[vertex] = CHANGED;
            f->queue[f->queued++] = vertex;
        }
    }
    queue_neighbours_of_changed(f);
}

/* Whether the roles that have no candidates but those of some one role outnumber these. */
static bool has_too_few_candidates(const filter *f)
{
    const candidates *found = f->found;
    unsigned size = f->linked->query->size;
    uint32_t counts[MAX_QUERY_SIZE] = {0};
    role_set elsewhere[MAX_QUERY_SIZE] = {0};
    for (uint32_t i = 0; i < found->count; i++) {
        role_set played = found->plays[found->vertices[i]];
        for (unsigned role = 0; role < size; role++) {
            counts[role] += has_role(played, role);
            elsewhere[role] |= has_role(played, role) ? 0 : played;
        }
    }
    bool too_few = found->count < size;
    for (unsigned role = 0; role < size; role++) {
        too_few |= counts[role] < size - count_ones(elsewhere[role]);
    }
    return too_few;
}

static bool query_has_odd_cycle(const linked_query *linked)
{
    for (role_set level = 1, seen = 1, next = 0; level; seen |= next, level = next, next = 0) {
        FOR_EACH_ROLE (role, level) {
            if (linked->neighbours[role] & level) {
                return true;
            }
            next |= linked->neighbours[role] & ~seen;
        }
    }
    return false;
}

/* Arc consistency cannot see this, and a search would try every path. */
static bool candidates_have_odd_cycle(const filter *f)
{
    const csr_view *lists = &f->by_label->lists;
    for (uint32_t i = 0, next = 0, end = 0; i < f->found->count; i++) {
        if (!f->marks[f->found->vertices[i]]) {
            f->marks[f->found->vertices[i]] = ON_FIRST_SIDE;
            f->queue[end++] = f->found->vertices[i];
        }
        for (; next < end; next++) {
            uint32_t vertex = f->queue[next];
            for (uint64_t entry = lists->offsets[vertex]; entry < lists->offsets[vertex + 1]; entry++) {
                uint32_t neighbour = lists->neighbours[entry];
                if (f->marks[neighbour] == f->marks[vertex]) {
                    return true;
                }
                if (f->found->plays[neighbour] && !f->marks[neighbour]) {
                    f->marks[neighbour] = ON_FIRST_SIDE + ON_SECOND_SIDE - f->marks[vertex];
                    f->queue[end++] = neighbour;
                }
            }
        }
    }
    return false;
}

static gmine_status run_filter(filter *f, work_unit work)
{
    for (queue_all(f); f->queued;) {
        RETURN_IF_FAILED(run_tasks(work, "filtering the candidates", f->queued,
                                   vertices_per_thread(f->queued), check_queued, f));
        queue_neighbours_of_changed(f);
        if (!f->queued) {
            reserve_sole_candidates(f);
        }
    }
    drop_idle_vertices(f->found);
    if (has_too_few_candidates(f) || (query_has_odd_cycle(f->linked) && !candidates_have_odd_cycle(f))) {
        f->found->count = 0;
    }
    return GMINE_OK;
}

gmine_status filter_candidates(const label_index *by_label, const linked_query *query, work_unit work,
                               candidates *found)
{
    uint32_t vertex_count = by_label->lists.vertex_count;
    filter f = {.by_label = by_label, .linked = query, .found = found};
    gmine_status status = GMINE_OK;
    *found = (candidates){0};
    TRY(HOST_ALLOCATE(work.context, found->plays, vertex_count));
    TRY(HOST_ALLOCATE(work.context, found->vertices, vertex_count));
    TRY(HOST_ALLOCATE(work.context, f.marks, vertex_count));
    list_demands(&f);
    admit_by_label_and_degree(&f);
    TRY(HOST_ALLOCATE(work.context, f.queue, found->count));
    TRY(HOST_ALLOCATE(work.context, f.next_queue, found->count));
    TRY(run_filter(&f, work));
done:
    host_free(f.marks);
    host_free(f.queue);
    host_free(f.next_queue);
    return status;
}

void candidates_free(candidates *found)
{
    host_free(found->plays);
    host_free(found->vertices);
    *found = (candidates){0};
}
