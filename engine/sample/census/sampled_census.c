#include "engine/sample/census/sampled_census.h"

#include "engine/runtime/host_memory.h"
#include "engine/sample/census/tree_sampler.h"

enum { FIRST_DRAWS = 1 << 13, MOST_GROWTH = 8 };

static const double least_growth = 1.1;
static const double most_draws = 0x1p36;
static const double most_draws_without_a_hit = 0x1p24;

typedef struct {
    double exposure; /* Infinite if one of its trees has no mapping. */
    double wanted;
} shape_state;

typedef struct {
    tree_catalogue catalogue;
    tree_sampler sampler;
    double deviations, error, enough_hits;
    pattern_tally *hits;
    shape_state *shapes;
    double outcomes[MAX_TREES];
    double draws; /* So far. */
    open_ended_work work;
} census_sampling;

static double exposure_per_draw(const census_sampling *run, size_t shape, unsigned tree)
{
    uint32_t mappings = run->catalogue.mappings[shape][tree];
    return mappings ? mappings / run->outcomes[tree] : 0;
}

static double exposure_of(const census_sampling *run, size_t shape, const double draws[MAX_TREES])
{
    double exposure = 0;
    for (unsigned tree = 0; tree < run->catalogue.tree_count; tree++) {
        exposure += draws[tree] > 0 ? draws[tree] * exposure_per_draw(run, shape, tree) : 0;
    }
    return exposure;
}

static gmine_status take_round(census_sampling *run, const double draws[MAX_TREES], work_unit work)
{
    pattern_tally found = {0};
    gmine_status status = GMINE_OK;
    double total = 0;
    double done = 0;
    for (unsigned tree = 0; tree < run->catalogue.tree_count; tree++) {
        total += draws[tree];
    }
    for (unsigned tree = 0; tree < run->catalogue.tree_count; done += draws[tree++]) {
        work_unit step = work_step(work, done, done + draws[tree], total);
        if (draws[tree] > 0) {
            TRY(weigh_tree(&run->sampler, &run->catalogue.trees[tree], step, &run->outcomes[tree]));
            TRY(draw_patterns(&run->sampler, run->outcomes[tree] > 0 ? (uint64_t)draws[tree] : 0, step,
                              &found));
        }
    }
    TRY(allreduce_tally(work, &found));
    TRY(tally_add_all(work.context, run->hits, &found));
    run->draws += total;
    for (size_t shape = 0; shape < run->catalogue.shapes.row_count; shape++) {
        run->shapes[shape].exposure += exposure_of(run, shape, draws);
    }
done:
    tally_free(&found);
    return status;
}

/* The hits are summed by shape first, so that the order of the rows changes no rounding. */
static double estimate_total(census_sampling *run)
{
    pattern_tally *shapes = &run->catalogue.shapes;
    double total = 0;
    for (size_t i = 0; i < run->hits->row_count; i++) {
        const pattern_count *row = &run->hits->rows[i];
        shapes->rows[shape_of_pattern(&run->catalogue, &row->pattern)].count += row->count;
    }
    for (size_t shape = 0; shape < shapes->row_count; shape++) {
        total += (double)shapes->rows[shape].count / run->shapes[shape].exposure;
        shapes->rows[shape].count = 0;
    }
    return total;
}

/* The exposure at which a pattern should be either within the error or surely negligible; 0 if it is. */
static double exposure_wanted(const census_sampling *run, double hits, double exposure, double negligible)
{
    if (hits >= run->enough_hits || poisson_interval(hits, run->deviations).high < negligible * exposure) {
        return 0;
    }
    double count = hits / exposure;
    double wanted = hits > 0 ? run->enough_hits / count : INFINITY;
    if (count < negligible) {
        double spread = run->deviations * sqrt(count);
        double gap = negligible - count;
        double for_none = (double)poisson_interval(0, run->deviations).high;
        wanted = fmin(wanted, pow((spread + sqrt(spread * spread + 4 * gap * for_none)) / (2 * gap), 2));
    }
    return fmax(wanted, least_growth * exposure);
}

static void find_wanted_exposures(census_sampling *run, double total)
{
    double negligible = fmax(1, (1 - run->error) * least_bounded_share * total);
    /* Any shape may have patterns that have not been seen, unless it is the only one of its own. */
    bool has_many = run->sampler.plan.directed || run->sampler.plan.labelled;
    for (size_t number = 0; number < run->catalogue.shapes.row_count; number++) {
        shape_state *shape = &run->shapes[number];
        bool may_hide = has_many || !tally_find(run->hits, &run->catalogue.shapes.rows[number].pattern);
        shape->wanted = may_hide ? exposure_wanted(run, 0, shape->exposure, negligible) : 0;
    }
    for (size_t i = 0; i < run->hits->row_count; i++) {
        const pattern_count *row = &run->hits->rows[i];
        shape_state *shape = &run->shapes[shape_of_pattern(&run->catalogue, &row->pattern)];
        shape->wanted =
            fmax(shape->wanted, exposure_wanted(run, (double)row->count, shape->exposure, negligible));
    }
}

/* Returns the sum of the draws. Those for a sparse shape expose the denser ones too, so it comes first. */
static double plan_draws(const census_sampling *run, double most_growth, double draws[MAX_TREES])
{
    double total = 0;
    for (size_t number = 0; number < run->catalogue.shapes.row_count; number++) {
        const shape_state *shape = &run->shapes[number];
        if (shape->wanted <= shape->exposure) {
            continue;
        }
        double lacking = fmin(shape->wanted, most_growth * shape->exposure) - shape->exposure -
                         exposure_of(run, number, draws);
        unsigned best = 0;
        for (unsigned tree = 1; tree < run->catalogue.tree_count; tree++) {
            best = exposure_per_draw(run, number, tree) > exposure_per_draw(run, number, best) ? tree : best;
        }
        double more = fmax(0, ceil(lacking / exposure_per_draw(run, number, best)));
        draws[best] += more;
        total += more;
    }
    return total;
}

static gmine_status take_rounds(census_sampling *run, sampling_summary *summary)
{
    double first_draws[MAX_TREES] = {0};
    for (unsigned tree = 0; tree < run->catalogue.tree_count; tree++) {
        first_draws[tree] = FIRST_DRAWS;
    }
    RETURN_IF_FAILED(take_round(run, first_draws, work_step(run->work.whole, 0, 0, 1)));
    for (;;) {
        double draws[MAX_TREES] = {0};
        double all_draws[MAX_TREES] = {0};
        double total = estimate_total(run);
        find_wanted_exposures(run, total);
        double next = plan_draws(run, MOST_GROWTH, draws);
        bool is_hopeless = run->draws + next > (total > 0 ? most_draws : most_draws_without_a_hit);
        if (next <= 0 || is_hopeless) {
            summary->samples += run->sampler.next_sample;
            summary->gave_up |= next > 0;
            return GMINE_OK;
        }
        double left = plan_draws(run, INFINITY, all_draws);
        RETURN_IF_FAILED(take_round(run, draws, next_round(&run->work, next, left)));
    }
}

static gmine_status find_estimates(const census_sampling *run, gmine_context *context,
                                   sampled_patterns *found)
{
    tally_sort(&found->hits);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, found->estimates, found->hits.row_count));
    for (size_t i = 0; i < found->hits.row_count; i++) {
        const pattern_count *row = &found->hits.rows[i];
        found->estimates[i] =
            estimate_times(poisson_interval((long double)row->count, run->deviations),
                           1 / run->shapes[shape_of_pattern(&run->catalogue, &row->pattern)].exposure);
    }
    for (size_t shape = 0; shape < run->catalogue.shapes.row_count; shape++) {
        found->most_unseen = fmaxl(found->most_unseen,
                                   poisson_interval(0, run->deviations).high / run->shapes[shape].exposure);
    }
    return GMINE_OK;
}

gmine_status sample_census(const gmine_graph *graph, census_kind kind, sampling_goal goal, work_unit work,
                           sampled_patterns *found, sampling_summary *summary)
{
    census_sampling run = {.sampler = {.memory.graph = graph,
                                       .plan = {.seed = mix_bits(goal.seed) + kind.size,
                                                .directed = kind.directed,
                                                .labelled = kind.labelled}},
                           .deviations = deviations_for(goal.confidence),
                           .error = goal.error,
                           .hits = &found->hits,
                           .work.whole = work};
    work_unit start = work_step(work, 0, 0, 1);
    gmine_status status = GMINE_OK;
    run.enough_hits = hits_needed(goal.error, run.deviations);
    TRY(tree_catalogue_create(start, kind.size, &run.catalogue));
    TRY(HOST_ALLOCATE(graph->context, run.shapes, run.catalogue.shapes.row_count));
    TRY(tree_sampler_start(&run.sampler, &run.catalogue, start));
    TRY(take_rounds(&run, summary));
    TRY(find_estimates(&run, graph->context, found));
done:
    job_memory_free(&run.sampler.memory);
    host_free(run.shapes);
    tree_catalogue_free(&run.catalogue);
    return status;
}
