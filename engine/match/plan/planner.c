/* For each cover, root and direction of the bounds, the best order is built up over subsets of the cover. */
#include "engine/match/plan/planner.h"

#include <math.h>

#include "engine/pattern/symmetry.h"
#include "engine/runtime/cost_model.h"

/* The first levels of a plan. */
typedef struct {
    pattern_part part; /* Also holds the free vertices through which anchors reach. */
    unsigned placed;
    uint8_t anchors[MAX_PATTERN_SIZE];
    double alive[MAX_PATTERN_SIZE]; /* By level, the partial matches that go on. */
    double survival;                /* Their part of the mappings of `part`. */
    double cost;
} prefix;

typedef struct {
    const pattern_id *pattern;
    pattern_id marked; /* With its pins. */
    const graph_model *model;
    match_kind kind;
    uint64_t edges;
    double mean_list;
    table_reach tables;
    unsigned cover, distinct_independents;
    pattern_symmetry symmetry;
    double effort;
    ranked_outline *kept; /* The cheapest so far, in rising order. */
    size_t kept_count, capacity;
    double cost_to_beat;
} search;

static double pair_tables_cost(const graph_model *model)
{
    return table_cost_per_wedge * model_wedges(model);
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

/* Of listing the candidates for `vertex` under every partial match of `levels` levels. */
static double scan_cost(const search *s, const prefix *p, unsigned levels, unsigned vertex)
{
    double shortest = INFINITY;
    double fraction = 1;
    double storing = 0;
    unsigned parents = 0;
    pattern_part part = p->part;
    part.vertices &= ~(1U << vertex);
    /* Without a free vertex that an anchor reaches through, the part would fall apart. */
    bool is_link = part.vertices != p->part.vertices;
    for (unsigned level = 0; level < levels; level++) {
        unsigned parent = p->part.order[level];
        if (!(s->edges & arc_bit(parent, vertex))) {
            continue;
        }
        shortest =
            least(shortest, is_link ? p->alive[levels - 1] * s->mean_list
                                    : p->survival * expected_extensions(s->model, &part, parent, vertex));
        fraction *= ++parents == 2 ? shorter_list_fraction : 1;
        if (parents > 1 && level + 1 < levels) {
            storing += fraction * p->alive[level] * s->mean_list;
            fraction *= stored_set_fraction;
        }
    }
    return storing + shortest * fraction * (parents > 1 || s->kind.induced ? 2 : 1);
}

/* Finds a level that shares a free neighbour with the vertex, which joins the part. Returns the wedges that
 * leave that level's matches, or a negative number if there is none. */
static double find_anchor(const search *s, prefix *p, unsigned level, unsigned vertex)
{
    unsigned anchor_count = s->tables == TABLES_ALL ? level : s->tables == TABLES_ROOT;
    for (unsigned anchor = 0; anchor < anchor_count; anchor++) {
        unsigned owner = p->part.order[anchor];
        unsigned links = arcs_from(s->edges, vertex) & arcs_from(s->edges, owner) & ~s->cover;
        if (links) {
            double edges = p->survival * expected_extensions(s->model, &p->part, owner, vertex);
            p->anchors[level] = (uint8_t)anchor;
            p->part.vertices |= 1U << lowest_one(links);
            return edges * model_wedges(s->model) / (s->model->edge_ends + 1);
        }
    }
    return -1;
}

/* Counts the free vertices that the last level completes. A match that leaves one of them empty goes no
 * further. */
static void add_independents(const search *s, prefix *p, unsigned level, double mappings)
{
    pattern_part closed = p->part;
    bool opens_level = p->placed != s->cover;
    for (unsigned left = all_vertices(s->pattern) & ~s->cover; left; left &= left - 1) {
        unsigned independent = lowest_one(left);
        unsigned parents = arcs_from(s->edges, independent);
        if (parents & ~p->placed) {
            continue;
        }
        closed.vertices |= count_ones(parents) > 1 || s->kind.labelled ? 1U << independent : 0;
        if (parents >> p->part.order[level] & s->distinct_independents >> independent & 1U) {
            set_kind kind =
                counting_kind(s->kind, s->tables, count_ones(parents), parents >> p->part.order[0] & 1U);
            p->cost +=
                kind == SET_SCANNED ? scan_cost(s, p, level + 1, independent) : lookup_cost * p->alive[level];
            opens_level |= kind == SET_SCANNED;
        }
    }
    p->cost += opens_level ? level_cost * p->alive[level] : 0;
    if (p->placed != s->cover && closed.vertices != p->part.vertices && mappings > 0) {
        p->alive[level] = least(p->alive[level], expected_mappings(s->model, &closed));
        p->survival = p->alive[level] / mappings;
    }
}

/* False if the vertex cannot come next. */
static bool place(search *s, prefix *p, unsigned vertex)
{
    pattern_part *part = &p->part;
    unsigned level = part->order_count;
    bool is_joined = arcs_from(s->edges, vertex) & p->placed;
    double wedges = level && !is_joined ? find_anchor(s, p, level, vertex) : 0;
    if (wedges < 0) {
        return false;
    }
    part->order_count++;
    s->effort += planning_step_cost;
    part->order[level] = part->bounds[vertex] = (uint8_t)vertex;
    for (unsigned earlier = 0, held = 0; earlier < level; held |= 1U << part->order[earlier++]) {
        if (orbit_of(&s->symmetry, held, part->order[earlier]) >> vertex & 1U) {
            part->bounds[vertex] = part->order[earlier];
        }
    }
    p->cost += is_joined ? scan_cost(s, p, level, vertex) : 0;
    p->placed |= 1U << vertex;
    part->vertices |= 1U << vertex;
    double mappings = expected_mappings(s->model, part);
    p->alive[level] = p->survival * mappings;
    if (level && wedges > 0) {
        /* A table holds each end once, however many wedges lead there. */
        double all_ends = p->alive[level - 1] * s->model->vertices;
        double distinct = all_ends / (all_ends + wedges);
        p->cost += slot_cost * least(all_ends, 2 * wedges);
        p->alive[level] *= distinct;
        p->survival *= distinct;
    }
    add_independents(s, p, level, mappings);
    return true;
}

/* Fewer partial matches are worth some cost, since every later level multiplies them. */
static double promise_of(const search *s, const prefix *p)
{
    return p->cost + (p->placed == s->cover ? 0 : s->mean_list * p->alive[p->part.order_count - 1]);
}

static void keep_if_cheap(search *s, const prefix *p, double fixed_cost)
{
    ranked_outline found = {
        {.step_count = (uint8_t)p->part.order_count, .rising = p->part.rising, .tables = s->tables},
        p->cost + fixed_cost};
    /* Covers that an automorphism exchanges give the same plan, at the same cost. */
    bool is_new = found.cost < s->cost_to_beat;
    for (const ranked_outline *other = s->kept; other < s->kept + s->kept_count; other++) {
        is_new &= other->outline.rising != found.outline.rising ||
                  fabs(other->cost - found.cost) > 1e-9 * found.cost;
    }
    if (!is_new) {
        return;
    }
    for (unsigned level = 0; level < p->part.order_count; level++) {
        found.outline.order[level] = p->part.order[level];
        found.outline.anchors[level] = p->anchors[level];
    }
    s->kept_count += s->kept_count < s->capacity;
    size_t place = s->kept_count - 1;
    for (; place && s->kept[place - 1].cost > found.cost; place--) {
        s->kept[place] = s->kept[place - 1];
    }
    s->kept[place] = found;
    s->cost_to_beat = s->kept_count == s->capacity ? s->kept[s->capacity - 1].cost : INFINITY;
}

static void try_orders(search *s, unsigned root, bool rising, double fixed_cost)
{
    prefix best[1U << MAX_PATTERN_SIZE];
    bool reached[1U << MAX_PATTERN_SIZE] = {0};
    best[1U << root] =
        (prefix){.part = {.edges = s->edges, .rising = rising, .labelled = s->kind.labelled}, .survival = 1};
    reached[1U << root] = place(s, &best[1U << root], root);
    for (unsigned placed = 1U << root; placed < s->cover; placed++) {
        if (!reached[placed] || best[placed].cost + fixed_cost >= s->cost_to_beat) {
            continue;
        }
        for (unsigned left = s->cover & ~placed; left; left &= left - 1) {
            prefix next = best[placed];
            if (place(s, &next, lowest_one(left)) &&
                (!reached[next.placed] || promise_of(s, &next) < promise_of(s, &best[next.placed]))) {
                best[next.placed] = next;
                reached[next.placed] = true;
            }
        }
    }
    if (reached[s->cover]) {
        keep_if_cheap(s, &best[s->cover], fixed_cost);
    }
}

static void try_cover(search *s, unsigned cover, double fixed_cost)
{
    s->cover = cover;
    s->distinct_independents = 0;
    for (unsigned left = all_vertices(s->pattern) & ~cover; left; left &= left - 1) {
        bool is_new = true;
        for (unsigned seen = s->distinct_independents; seen; seen &= seen - 1) {
            is_new &= !are_twins(s->pattern, lowest_one(seen), lowest_one(left));
        }
        s->distinct_independents |= is_new ? 1U << lowest_one(left) : 0;
    }
    symmetry_find(&s->marked, cover, &s->symmetry);
    /* On a small graph, planning must not take longer than the plan would. */
    for (unsigned left = cover; left && s->effort <= s->cost_to_beat;) {
        unsigned root = lowest_one(left);
        left &= ~orbit_of(&s->symmetry, 0, root);
        try_orders(s, root, false, fixed_cost);
        if (s->symmetry.count > 1) {
            try_orders(s, root, true, fixed_cost);
        }
    }
}

static bool is_usable_cover(const search *s, unsigned cover)
{
    for (unsigned left = all_vertices(s->pattern) & ~cover; left; left &= left - 1) {
        if (arcs_from(s->edges, lowest_one(left)) & ~cover) {
            return false;
        }
    }
    unsigned pins = (1U << s->kind.pinned) - 1;
    return (cover & pins) == pins && (s->tables != TABLES_NONE || pattern_is_connected(s->edges, cover));
}

/* A larger cover pays only where it can be listed in a better order, so two sizes are enough. */
static void try_small_covers(search *s, table_reach tables, double fixed_cost)
{
    s->tables = tables;
    unsigned sizes_tried = 0;
    for (unsigned size = 1; size < s->pattern->size && sizes_tried < 2; size++) {
        bool found = false;
        for (unsigned cover = 1; cover < all_vertices(s->pattern) && s->effort <= s->cost_to_beat; cover++) {
            if (count_ones(cover) == size && is_usable_cover(s, cover)) {
                try_cover(s, cover, fixed_cost);
                found = true;
            }
        }
        sizes_tried += found;
    }
}

size_t plan_outlines(const pattern_id *pattern, const graph_model *model, const planner_options *options,
                     ranked_outline *outlines, size_t capacity)
{
    match_kind kind = options->kind;
    search s = {.pattern = pattern,
                .marked = pattern_with_pins(pattern, kind.pinned),
                .model = model,
                .kind = kind,
                .edges = arcs_undirected(pattern->arcs),
                .mean_list = sqrt(model_wedges(model) / (model->vertices + 1)),
                .kept = outlines,
                .capacity = capacity,
                .cost_to_beat = INFINITY};
    bool has_independents = !options->lists_all && !kind.induced;
    bool has_tables = has_independents && !kind.directed && !kind.labelled && options->tables != TABLES_NONE;
    if (has_independents && !(has_tables && options->tables_are_due)) {
        try_small_covers(&s, TABLES_NONE, 0);
    }
    if (has_tables) {
        try_small_covers(&s, options->tables, options->tables_are_due ? 0 : pair_tables_cost(model));
    }
    /* Listing everything wins only by breaking more symmetry. */
    if (isinf(s.cost_to_beat) || automorphism_count(&s.marked) > 1) {
        s.tables = TABLES_NONE;
        try_cover(&s, all_vertices(pattern), 0);
    }
    return s.kept_count;
}

void plan_choose(const pattern_id *pattern, const graph_model *model, const planner_options *options,
                 match_plan *plan)
{
    ranked_outline best = {0};
    plan_outlines(pattern, model, options, &best, 1);
    plan_build(pattern, options->kind, &best.outline, model->first_of_degree, plan);
    plan->cost = best.cost;
}
