#include "engine/graphlet/pass_times.h"

#include <math.h>

#include "engine/graph/list_sample.h"

enum { ROOT_DENSITY = 2, MOST_ROUNDS = 256, SKIPPED_CENTRES = 2 };

/* What the passes walk, in the whole graph. */
typedef struct {
    double probes, triangles;
    double clique_words, five_clique_words; /* Of rows of the neighbourhoods' matrices. */
    double triangle_pairs;                  /* That share an edge. */
    double wedges, paired_wedges; /* To any endpoint, and to one below a root of three neighbours. */
    double walked_wedges;         /* Those of the latter that the totals do not look up. */
    double cycle_wedges, far_edges;
    double third_steps, fourth_steps, walk_slots;
} pass_work;

typedef struct {
    const csr_view *graph;
    uint32_t first_of_three; /* The lowest vertex with three neighbours. */
    random_draws draws;
    pass_work work;
} arc_sample;

static uint32_t neighbours_below_vertex(const csr_view *graph, uint32_t vertex, uint32_t bound)
{
    return lower_bound_in_list(neighbours_of_vertex(graph, vertex), degree_of(graph, vertex), bound);
}

/* A triangle is met at the edge between its two higher corners. */
static void sample_triangles(arc_sample *sample, uint32_t root, uint32_t centre, double times)
{
    const csr_view *graph = sample->graph;
    pass_work *work = &sample->work;
    uint32_t corners[] = {root, centre, 0};
    weighted_pick third = sample_common_neighbours(graph, corners, 2, NO_VERTEX, &sample->draws);
    work->probes += times * out_degree_of(graph, root);
    work->triangles += times * third.count / 3;
    work->triangle_pairs += times * third.count * third.count;
    if (third.count > 0) {
        corners[2] = third.item;
        double words = times * pick_weight(&third) / 3 *
                       (double)divide_up(out_degree_of(graph, min_u32(centre, third.item)), 64);
        work->clique_words += words;
        work->five_clique_words +=
            words * sample_common_neighbours(graph, corners, 3, NO_VERTEX, &sample->draws).count / 4;
    }
}

/* The walks that stay below the root. A table holds each end once, however many wedges lead there. */
static void sample_walks(arc_sample *sample, uint32_t root, uint32_t centre, double times,
                         double *third_steps)
{
    const csr_view *graph = sample->graph;
    weighted_pick end = sample_common_neighbours(graph, &centre, 1, root, &sample->draws);
    sample->work.cycle_wedges += times * end.count;
    if (end.count > 0) {
        double ends =
            times * pick_weight(&end) / sample_wedges_between(graph, root, end.item, root, &sample->draws);
        sample->work.far_edges += ends * out_degree_of(graph, end.item);
        *third_steps += ends * neighbours_below_vertex(graph, end.item, root);
    }
}

static void sample_pairs(arc_sample *sample, uint32_t root, uint32_t position, double times)
{
    const csr_view *graph = sample->graph;
    const uint32_t *centres = neighbours_of_vertex(graph, root);
    uint32_t centre = centres[position];
    sample->work.wedges += degree_of(graph, root) > 1 ? times * degree_of(graph, centre) : 0;
    if (root >= sample->first_of_three) {
        double wedges = neighbours_below_vertex(graph, centre, root) -
                        neighbours_below_vertex(graph, centre, sample->first_of_three);
        uint32_t last_walked = degree_of(graph, root) - SKIPPED_CENTRES - 1;
        double most =
            position > last_walked ? 4.0 * position * degree_of(graph, centres[last_walked]) : INFINITY;
        sample->work.paired_wedges += times * wedges;
        sample->work.walked_wedges += times * fmin(wedges, most);
    }
}

static void sample_root_arcs(arc_sample *sample, uint32_t root, double times)
{
    const csr_view *graph = sample->graph;
    double third_steps = 0;
    for (strata s = strata_of(degree_of(graph, root), 1, &sample->draws); next_stratum(&s);) {
        uint32_t centre = neighbours_of_vertex(graph, root)[s.item];
        sample_pairs(sample, root, (uint32_t)s.item, times * s.width);
        if (centre < root) {
            sample_triangles(sample, root, centre, times * s.width);
            sample_walks(sample, root, centre, times * s.width, &third_steps);
        }
    }
    double slots = fmin(third_steps, times * root);
    sample->work.third_steps += third_steps;
    sample->work.walk_slots += slots;
    sample->work.fourth_steps += slots * (double)graph->out_offsets[root] / (root + 1);
}

static time_estimate on_cores(double nanoseconds)
{
    return time_for(nanoseconds, time_per_nanosecond);
}

pass_times sample_pass_times(const graph_facts *facts, const csr_view *lists, double seconds)
{
    arc_sample sample = {.graph = lists, .first_of_three = first_vertex_of_degree(facts, 3)};
    unsigned rounds = (unsigned)fmin(MOST_ROUNDS, 1 + seconds / seconds_to_sample_passes);
    for (unsigned round = 0; round < rounds; round++) {
        for (strata s = strata_of(facts->vertex_count, ROOT_DENSITY, &sample.draws); next_stratum(&s);) {
            sample_root_arcs(&sample, (uint32_t)s.item, s.width / rounds);
        }
    }
    const pass_work *w = &sample.work;
    const pass_rates *ns = &pass_nanoseconds;
    double edges = ns->edge * (double)facts->edge_count;
    double probing = edges + ns->probe * w->probes;
    double cycles = edges + ns->cycle_wedge * w->cycle_wedges;
    double walks = cycles + ns->third_step * w->third_steps + ns->walk_slot * w->walk_slots;
    return (pass_times){
        .shared = {[PASS_TRIANGLES] = on_cores(probing + ns->triangle * w->triangles),
                   [PASS_TRIANGLE_SUMS] = on_cores(ns->summed_triangle * w->triangles),
                   [PASS_COMMON_NEIGHBOURS] = on_cores(probing + ns->listed_triangle * w->triangles),
                   [PASS_CLIQUES] = on_cores(2 * probing + ns->clique_word * w->clique_words),
                   [PASS_4_CYCLES] = on_cores(edges + ns->credited_wedge * w->cycle_wedges),
                   [PASS_5_CYCLES] = on_cores(edges + ns->credited_wedge * w->cycle_wedges +
                                              ns->credited_far_edge * w->far_edges),
                   [PASS_5_CYCLE_TOTAL] = on_cores(cycles + ns->far_edge * w->far_edges),
                   [PASS_PAIRS] =
                       on_cores(edges + ns->pair_wedge * w->wedges + ns->diamond * w->triangle_pairs),
                   [PASS_PAIR_TOTALS] = on_cores(edges + ns->cycle_wedge * w->walked_wedges +
                                                 ns->totalled_diamond * w->triangle_pairs),
                   [PASS_LINKS] = on_cores(edges + ns->link_wedge * w->triangle_pairs),
                   [WORK_5_CLIQUE_COLUMN] = on_cores(ns->five_clique_word * w->five_clique_words),
                   [WORK_5_CLIQUE_TOTAL] =
                       on_cores(probing + ns->five_clique_word / 6 * w->five_clique_words)},
        .closed_walks = {on_cores(walks), on_cores(walks + ns->fourth_step * w->fourth_steps)},
        .bicliques = on_cores(edges + ns->cycle_wedge * w->paired_wedges),
        .triangles = w->triangles};
}

time_estimate sum_over_arcs_time(const graph_facts *facts)
{
    return on_cores(pass_nanoseconds.summed_arc * 2 * (double)facts->edge_count);
}

time_estimate formula_plan_time(const graph_facts *facts, const formula_plan *plan, const pass_times *times)
{
    double rows = plan->list.root == ROOT_NONE     ? 0
                  : plan->list.root == ROOT_VERTEX ? facts->vertex_count
                                                   : (double)facts->edge_count;
    time_estimate time = time_sum(time_for(plan->column_count + plan->homs_used, sum_over_arcs_time(facts)),
                                  on_cores(pass_nanoseconds.solved_count * rows * plan->equation_count));
    for (uint32_t left = plan->needs & ~(1U << PASS_TRIANGLE_SUMS); left; left &= left - 1) {
        time = time_sum(time, times->shared[lowest_one(left)]);
    }
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->is_conditioned) {
            time = time_sum(time, conditioning_time(column->hubs));
        } else if (column->roots == 2 && column->name == SHAPE_COUNT) {
            time = time_sum(time, times->shared[PASS_TRIANGLE_SUMS]);
        }
    }
    return time;
}
