#include "engine/graphlet/plan/pass_times.h"

#include <math.h>

#include "engine/graph/announcing.h"
#include "engine/graph/list_sample.h"

enum { ROOT_DENSITY = 2, MOST_ROUNDS = 256 };

/* What the passes walk, in the whole graph. */
typedef struct {
    double probes, triangles;
    double clique_words, five_clique_words; /* Of rows of the neighbourhoods' matrices. */
    double link_wedges, diamonds;
    double wedges, lower_wedges; /* To any endpoint, and to a lower one, that the pair passes walk. */
    double biclique_wedges;
    double cycle_wedges, far_edges;
    double third_steps, fourth_steps, walk_slots;
} pass_work;

typedef struct {
    const csr_view *graph;
    uint32_t first_of_three; /* The lowest vertex with three neighbours. */
    uint32_t first_hub;
    random_draws draws;
    pass_work work;
} arc_sample;

/* A triangle is met at the edge between its two higher corners. */
static void sample_triangles(arc_sample *sample, uint32_t root, uint32_t centre, double times)
{
    const csr_view *graph = sample->graph;
    pass_work *work = &sample->work;
    uint32_t corners[] = {root, centre, 0};
    weighted_pick third = sample_common_neighbours(graph, corners, 2, NO_VERTEX, &sample->draws);
    work->probes += times * out_degree_of(graph, root);
    work->triangles += times * third.count / 3;
    work->diamonds += centre < sample->first_hub ? times * third.count * third.count : 0;
    if (third.count > 0) {
        /* Either end's link walks this edge's list from every start above the lower end. */
        work->link_wedges += third.item > centre ? 2 * times * pick_weight(&third) * third.count : 0;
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

static void sample_pairs(arc_sample *sample, uint32_t root, uint32_t centre, double times)
{
    const csr_view *graph = sample->graph;
    double walked = centre < sample->first_hub ? times : 0;
    sample->work.wedges += degree_of(graph, root) > 1 ? walked * degree_of(graph, centre) : 0;
    if (root >= sample->first_of_three) {
        double wedges = neighbours_below_vertex(graph, centre, root) -
                        neighbours_below_vertex(graph, centre, sample->first_of_three);
        sample->work.biclique_wedges += times * wedges;
        sample->work.lower_wedges += walked * wedges;
    }
}

static void sample_root_arcs(arc_sample *sample, uint32_t root, double times)
{
    const csr_view *graph = sample->graph;
    double third_steps = 0;
    for (strata s = strata_of(degree_of(graph, root), 1, &sample->draws); next_stratum(&s);) {
        uint32_t centre = neighbours_of_vertex(graph, root)[s.item];
        sample_pairs(sample, root, centre, times * s.width);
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

static void sample_rounds(arc_sample *sample, unsigned rounds)
{
    sample->work = (pass_work){0};
    for (unsigned round = 0; round < rounds; round++) {
        for (strata s = strata_of(sample->graph->vertex_count, ROOT_DENSITY, &sample->draws);
             next_stratum(&s);) {
            sample_root_arcs(sample, (uint32_t)s.item, s.width / rounds);
        }
    }
}

static pass_times times_of(const graph_facts *facts, const pass_work *w)
{
    const pass_rates *ns = &pass_nanoseconds;
    double probing = ns->probe * w->probes;
    double walks =
        ns->wedge * w->cycle_wedges + ns->third_step * w->third_steps + ns->walk_slot * w->walk_slots;
    const double shared[SHARED_WORK_COUNT] = {
        [PASS_TRIANGLES] = probing + ns->triangle * w->triangles,
        [PASS_TRIANGLE_SUMS] = probing / 2 + ns->summed_triangle * w->triangles,
        [PASS_COMMON_NEIGHBOURS] = probing + ns->listed_triangle * w->triangles,
        [PASS_CLIQUES] = 2 * probing + ns->clique_word * w->clique_words,
        [PASS_4_CYCLES] = ns->credited_wedge * w->cycle_wedges,
        [PASS_WEIGHTED_4_CYCLES] = ns->weighted_wedge * w->cycle_wedges,
        [PASS_5_CYCLES] = ns->credited_far_edge * w->far_edges,
        [PASS_5_CYCLE_TOTAL] = ns->far_edge * w->far_edges,
        [PASS_PAIRS] = 3 * ns->wedge * w->wedges + ns->diamond * w->diamonds,
        [PASS_PAIR_TOTALS] = ns->wedge * w->lower_wedges + ns->diamond * w->diamonds,
        [PASS_LINKS] = ns->linked_triangle * w->triangles + ns->link_wedge * w->link_wedges,
        [WORK_5_CLIQUE_COLUMN] = ns->credited_clique_word * w->five_clique_words,
        [WORK_5_CLIQUE_TOTAL] = probing + ns->totalled_clique_word * w->five_clique_words};
    double edges = ns->edge * (double)facts->edge_count;
    pass_times times = {.closed_walks = {on_cores(edges + walks),
                                         on_cores(edges + walks + ns->fourth_step * w->fourth_steps)},
                        .bicliques = on_cores(edges + ns->wedge * w->biclique_wedges),
                        .triangles = w->triangles};
    for (unsigned work = 0; work < SHARED_WORK_COUNT; work++) {
        times.shared[work] = on_cores(edges + shared[work]);
    }
    return times;
}

pass_times sample_pass_times(const gmine_graph *graph, const csr_view *lists, uint32_t first_hub,
                             double seconds)
{
    arc_sample sample = {
        .graph = lists, .first_of_three = first_vertex_of_degree(&graph->facts, 3), .first_hub = first_hub};
    sample_rounds(&sample, 1);
    pass_times times = times_of(&graph->facts, &sample.work);
    double longest = graph_seconds(graph, time_sum(times.closed_walks[0], times.shared[PASS_PAIR_TOTALS]));
    double rounds = fmin(seconds, sampling_share * longest) / seconds_to_sample_passes;
    if (rounds < 2) {
        return times;
    }
    sample_rounds(&sample, (unsigned)fmin(MOST_ROUNDS, rounds));
    return times_of(&graph->facts, &sample.work);
}

time_estimate sum_over_arcs_time(const graph_facts *facts)
{
    return on_cores(pass_nanoseconds.summed_arc * 2 * (double)facts->edge_count);
}

time_estimate formula_plan_time(const graph_facts *facts, const formula_plan *plan, const pass_times *times)
{
    const double rows[] = {[ROOT_VERTEX] = facts->vertex_count, [ROOT_EDGE] = (double)facts->edge_count};
    time_estimate time =
        time_sum(time_for(plan->column_count + plan->homs_used, sum_over_arcs_time(facts)),
                 on_cores(pass_nanoseconds.solved_count * rows[plan->list.root] * plan->equation_count));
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
