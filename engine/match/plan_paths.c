#include "engine/match/plan_paths.h"

#include <math.h>

#include "engine/graph/list_sample.h"
#include "engine/match/plan_steps.h"
#include "engine/runtime/cost_model.h"

/* It stores no set, and has no bitmap or table, so it finds the back end's candidates in the lists alone. */
typedef struct {
    plan_inputs in;
    partial_match match;
    uint32_t cells[MATCH_CELLS];
    double set_sizes[MAX_STORED_SETS];
    plan_sampler *sampler;
    uint32_t first_hub; /* The back end tests pairs from here on in its bitmap. */
    read_sample *reads; /* May be NULL. */
    double times;       /* The partial matches that the path stands for. */
    double cost;
} plan_path;

static void note_list(const plan_path *path, const void *start, uint64_t bytes, double times)
{
    if (path->reads) {
        note_reads(path->reads, start, bytes, times);
    }
}

static void note_search(const plan_path *path, uint32_t low, double times)
{
    const csr_view *graph = &path->in.graph;
    note_reads(path->reads, graph->out_offsets + low, 1, times);
    note_searches(path->reads, graph->out_neighbours + graph->out_offsets[low], out_degree_of(graph, low),
                  times);
    if (path->in.hubs.directed) {
        note_reads(path->reads, graph->directions + first_out_arc(graph, low), 1, times);
    }
}

/* Each test is taken to pass half of the candidates on to the next. */
static void note_tests(plan_path *path, unsigned tests, uint32_t candidate, double times)
{
    if (tests & LABEL_TEST) {
        note_list(path, path->in.graph.labels + candidate, sizeof(uint32_t), times);
        times /= 2;
    }
    for (unsigned left = tests & ~(unsigned)LABEL_TEST; left; left &= left - 1, times /= 2) {
        uint32_t low = min_u32(candidate, *vertex_at(&path->match, lowest_one(left)));
        path->cost += times * (low < path->first_hub ? listed_test_cost : hub_test_cost);
        if (low < path->first_hub && path->reads) {
            note_search(path, low, times);
        }
    }
}

static void note_candidates(plan_path *path, double count)
{
    path->cost += path->times * (list_cost + count * candidate_cost);
}

/* A list is not walked where the back end knows its length. */
typedef enum { LENGTH_IS_KNOWN, ITEMS_ARE_COUNTED, ITEMS_ARE_KEPT } list_use;

static weighted_pick scan(plan_path *path, const candidate_rule *rule, list_use use)
{
    bool is_walked = use != LENGTH_IS_KNOWN;
    const csr_view *graph = &path->in.graph;
    candidate_list list = list_candidates(&path->in, &path->match, rule);
    double length = list.length;
    unsigned tests = list.tests;
    /* The back end takes these from a stored set, which it made at an earlier level. */
    if (rule->superset != NO_SET &&
        path->set_sizes[rule->superset] <= fmin(length, path->sampler->budget.set_capacity)) {
        length = path->set_sizes[rule->superset];
        tests = rule->tests & ~(unsigned)path->match.plan->sets[rule->superset].rule.tests;
    } else if (is_walked) {
        note_list(path, list.items, list.length * sizeof *list.items, path->times);
    }
    note_candidates(path, 0);
    bool counts_hubs = use == ITEMS_ARE_COUNTED && hub_tests_of(&path->match, path->first_hub, tests).apply;
    double times = is_walked && list.length ? path->times * length / list.length : 0;
    weighted_pick pick = {0};
    for (strata s = strata_of_list(list.length, &path->sampler->draws); next_stratum(&s);) {
        uint32_t candidate = list.items[s.item];
        bool is_quick = counts_hubs && candidate >= path->first_hub;
        path->cost += times * s.width * (is_quick ? path->sampler->counted_hub_cost : candidate_cost);
        note_tests(path, is_quick ? 0 : tests, candidate, times * s.width);
        if (may_place(&path->in, &path->match, rule, list.tests, candidate)) {
            pick_offer(&pick, &s, candidate, degree_of(graph, candidate));
        }
    }
    /* A sample of a long list cannot show that it has too few. */
    pick.count += pick.count == 0 && list.length > 4 * LONGEST_WHOLE_LIST;
    return pick;
}

/* Stands in for the owner's pair table. Returns the wedges that the one it has drawn stands for. */
static double walk_two_edges(const plan_path *path, uint32_t owner, double reading, uint32_t *reached)
{
    const csr_view *graph = &path->in.graph;
    double wedges = 1;
    *reached = owner;
    for (unsigned step = 0; step < 2 && wedges > 0; step++) {
        note_list(path, graph->offsets + *reached, 1, reading * wedges);
        note_list(path, neighbours_of_vertex(graph, *reached), degree_of(graph, *reached) * sizeof *reached,
                  reading * wedges);
        weighted_pick pick = sample_common_neighbours(graph, reached, 1, NO_VERTEX, &path->sampler->draws);
        wedges *= pick_weight(&pick);
        *reached = pick.item;
    }
    return wedges;
}

static double take_from_table(plan_path *path, const candidate_rule *rule, uint32_t *vertex)
{
    const csr_view *graph = &path->in.graph;
    uint32_t owner = *vertex_at(&path->match, rule->anchor);
    vertex_bounds range = allowed_range(&path->in, &path->match, rule);
    uint32_t slots = pair_table_size(graph, owner);
    note_candidates(path, slots < graph->vertex_count ? slots : range.high - min_u32(range.low, range.high));
    double wedges = walk_two_edges(path, owner, 0, vertex);
    return wedges > 0 && may_place(&path->in, &path->match, rule, rule->tests, *vertex)
               ? wedges / sample_wedges_between(graph, owner, *vertex, NO_VERTEX, &path->sampler->draws)
               : 0;
}

/* Returns whether the match goes on. */
static bool count_sets(plan_path *path, unsigned level)
{
    const match_plan *plan = path->match.plan;
    const csr_view *graph = &path->in.graph;
    bool matters = level + 1 < plan->step_count || plan->scans_at[level];
    uint32_t pair[] = {*vertex_at(&path->match, level), 0};
    for (unsigned left = plan->lookups_at[level]; left; left &= left - 1) {
        const plan_set *set = &plan->sets[lowest_one(left)];
        double size = degree_of(graph, *pair);
        if (set->kind == SET_COMMON) {
            pair[1] = *vertex_at(&path->match, lowest_one(set->rule.sources));
            bool is_near = path->sampler->tables == TABLES_ROOT;
            path->cost += path->times * (is_near ? near_lookup_cost : far_lookup_cost);
            if (matters && degree_of(graph, min_u32(pair[0], pair[1])) <= 4 * LONGEST_WHOLE_LIST) {
                size = sample_common_neighbours(graph, pair, 2, NO_VERTEX, &path->sampler->draws).count;
            }
        }
        if (size < set->taken + set->multiplicity) {
            return false;
        }
    }
    for (unsigned left = plan->scans_at[level]; left; left &= left - 1) {
        const plan_set *set = &plan->sets[lowest_one(left)];
        const candidate_rule *rule = &set->rule;
        bool is_stored = set->kind == SET_STORED;
        bool is_known = !is_stored && rule->superset != NO_SET &&
                        rule->tests == plan->sets[rule->superset].rule.tests &&
                        path->set_sizes[rule->superset] <= path->sampler->budget.set_capacity;
        list_use use = is_known ? LENGTH_IS_KNOWN : ITEMS_ARE_COUNTED;
        double size = scan(path, rule, is_stored ? ITEMS_ARE_KEPT : use).count;
        if (is_stored) {
            path->set_sizes[lowest_one(left)] = size;
        }
        if (size < set->taken + set->multiplicity) {
            return false;
        }
    }
    return true;
}

static void follow_path(plan_path *path, uint32_t vertex, double times)
{
    const match_plan *plan = path->match.plan;
    path->times = may_be_root(&path->in, plan, vertex) ? times : 0;
    for (unsigned level = 0; path->times > 0; level++) {
        *vertex_at(&path->match, level) = vertex;
        note_list(path, path->in.graph.offsets + vertex, 1, path->times);
        path->cost += path->times * placing_cost;
        if (!count_sets(path, level) || level + 1 == plan->step_count) {
            return;
        }
        const candidate_rule *next = &plan->steps[level + 1];
        if (plan->counts_last_step && level + 2 == plan->step_count) {
            (void)scan(path, next, ITEMS_ARE_COUNTED);
            return;
        }
        if (next->anchor == NO_LEVEL) {
            weighted_pick pick = scan(path, next, ITEMS_ARE_KEPT);
            vertex = pick.item;
            path->times *= pick_weight(&pick);
        } else {
            path->times *= take_from_table(path, next, &vertex);
        }
    }
}

static void start_paths(plan_sampler *sampler, const match_plan *plan, plan_path *path)
{
    uint32_t vertices = sampler->lists->vertex_count;
    *path = (plan_path){.in = {.graph = *sampler->lists,
                               .hubs = hub_bitmap_of(vertices, 0, true, plan->kind.directed),
                               .roots = {0, 1}},
                        .match = {.plan = plan, .cells = path->cells},
                        .sampler = sampler,
                        .first_hub = vertices - min_u32(vertices, sampler->budget.hub_count)};
    for (unsigned i = 0; i < MATCH_CELLS; i++) {
        path->cells[i] = NOT_STORED;
    }
}

double sample_plan(plan_sampler *sampler, const match_plan *plan, unsigned rounds)
{
    enum { ROOT_DENSITY = 2 };
    plan_path path;
    start_paths(sampler, plan, &path);
    for (unsigned round = 0; round < rounds; round++) {
        for (strata s = strata_of(sampler->lists->vertex_count, ROOT_DENSITY, &sampler->draws);
             next_stratum(&s);) {
            follow_path(&path, (uint32_t)s.item, s.width / rounds);
        }
    }
    return path.cost;
}

void follow_plan_path(const void *job, const csr_view *graph, read_sample *sample)
{
    const plan_batch *batch = job;
    plan_sampler sampler = {graph, batch->budget, batch->tables, {sample_below(sample, UINT64_MAX)}, 0};
    plan_path path;
    start_paths(&sampler, &batch->plans[sample_below(sample, batch->plan_count)], &path);
    path.reads = sample;
    double times = 0;
    uint32_t root = sample_root(sample, &times);
    uint32_t unused = 0;
    if (path.match.plan->uses_tables) {
        walk_two_edges(&path, root, times, &unused);
    }
    follow_path(&path, root, times);
}
