#include "engine/match/plan_reads.h"

#include "engine/match/plan_steps.h"

/* Several candidates are tried, so that a selective plan is still followed to its depth. */
enum { CANDIDATES_TRIED = 8 };

/* It stores no set and has no bitmap, so it finds the same candidates as the back end in the lists alone. */
typedef struct {
    plan_inputs in;
    partial_match match;
    uint32_t first_hub; /* The back end tests pairs from here on in its bitmap. */
    read_sample *sample;
} plan_path;

static void note_tests(const plan_path *path, unsigned tests, uint32_t candidate, double times)
{
    const csr_view *graph = &path->in.graph;
    if (tests & LABEL_TEST) {
        note_reads(path->sample, graph->labels + candidate, sizeof *graph->labels, times);
    }
    for (unsigned left = tests & ~(unsigned)LABEL_TEST; left; left &= left - 1) {
        uint32_t low = min_u32(candidate, *vertex_at(&path->match, lowest_one(left)));
        if (low < path->first_hub) {
            note_reads(path->sample, graph->out_offsets + low, 1, times);
            note_searches(path->sample, graph->out_neighbours + graph->out_offsets[low],
                          out_degree_of(graph, low), times);
            if (path->in.hubs.directed) {
                note_reads(path->sample, graph->directions + first_out_arc(graph, low), 1, times);
            }
        }
    }
}

/* Returns about how many candidates pass, and leaves one of them in `chosen`. */
static double scan(const plan_path *path, const candidate_rule *rule, double times, uint32_t *chosen)
{
    candidate_list list = list_candidates(&path->in, &path->match, rule);
    /* The back end takes these from a stored set, which it made at an earlier level. */
    bool is_stored = rule->superset != NO_SET;
    unsigned passed_before = is_stored ? path->match.plan->sets[rule->superset].rule.tests : 0;
    note_reads(path->sample, list.items, is_stored ? 0 : list.length * sizeof *list.items, times);
    double per_try = list.length / (double)CANDIDATES_TRIED;
    double passing = 0;
    for (unsigned i = 0; list.length && i < CANDIDATES_TRIED; i++) {
        uint32_t candidate = list.items[sample_below(path->sample, list.length)];
        if (passes_tests(&path->in, &path->match, rule, list.tests & passed_before, candidate)) {
            note_tests(path, list.tests & ~passed_before, candidate, times * per_try);
        }
        if (may_place(&path->in, &path->match, rule, list.tests, candidate)) {
            passing += per_try;
            *chosen = candidate;
        }
    }
    return passing;
}

/* Stands in for the owner's pair table. Returns the number of choices. */
static double walk_two_edges(const plan_path *path, uint32_t owner, double times, uint32_t *reached)
{
    const csr_view *graph = &path->in.graph;
    double choices = 1;
    *reached = owner;
    for (unsigned step = 0; step < 2; step++) {
        uint32_t degree = degree_of(graph, *reached);
        const uint32_t *list = graph->neighbours + graph->offsets[*reached];
        note_reads(path->sample, graph->offsets + *reached, 1, times * choices);
        note_reads(path->sample, list, degree * sizeof *list, times * choices);
        choices *= degree;
        *reached = list[sample_below(path->sample, degree)];
    }
    return choices;
}

void follow_plan_path(const void *job, const csr_view *graph, read_sample *sample)
{
    const plan_batch *batch = job;
    const match_plan *plan = &batch->plans[sample_below(sample, batch->plan_count)];
    uint32_t cells[MATCH_CELLS];
    for (unsigned i = 0; i < MATCH_CELLS; i++) {
        cells[i] = NOT_STORED;
    }
    plan_path path = {{.graph = *graph,
                       .hubs = hub_bitmap_of(graph->vertex_count, 0, true, plan->kind.directed),
                       .roots = {0, 1}},
                      {.plan = plan, .cells = cells},
                      graph->vertex_count - batch->budget.hub_count,
                      sample};
    double times = 0;
    uint32_t vertex = sample_root(sample, &times);
    times *= may_be_root(&path.in, plan, vertex);
    uint32_t unused = 0;
    if (plan->uses_tables) {
        walk_two_edges(&path, vertex, times, &unused);
    }
    for (unsigned level = 0; times > 0; level++) {
        *vertex_at(&path.match, level) = vertex;
        note_reads(sample, graph->offsets + vertex, 1, times);
        for (unsigned left = plan->scans_at[level]; left; left &= left - 1) {
            scan(&path, &plan->sets[lowest_one(left)].rule, times, &unused);
        }
        if (level + 1 == plan->step_count) {
            return;
        }
        const candidate_rule *next = &plan->steps[level + 1];
        if (next->anchor == NO_LEVEL) {
            times *= scan(&path, next, times, &vertex);
        } else {
            times *= walk_two_edges(&path, *vertex_at(&path.match, next->anchor), 0, &vertex);
            times *= may_place(&path.in, &path.match, next, next->tests, vertex);
        }
    }
}
