#include "engine/jobs/motifs/null_graphs.h"

#include <math.h>

#include "engine/jobs/motifs/swap_chain.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/cost_model.h"
#include "prims/draws.h"

typedef struct {
    const null_model *model;
    uint64_t seed, ranks;
    work_unit work;
    uint64_t first; /* This rank's first sample of the round. */
    edge_list *drawn;
    uint64_t changes; /* Atomic. */
} drawing;

/* Exactly uniform. A pair that is taken is drawn again, which even a complete graph does few times over. */
static void place_edges_anywhere(const drawing *d, uint64_t sample, task_claim *claim, const link_set *set)
{
    random_draws draws = draws_of_sample(d->seed, sample);
    for (uint64_t place = 0; place < rows_of_model(d->model) && !tasks_stopped(claim);) {
        uint32_t first = (uint32_t)draw_below(&draws, d->model->vertex_count);
        packed_edge ends = edge_pack(first, (uint32_t)draw_below(&draws, d->model->vertex_count));
        if (!edge_is_loop(ends) && place_of_link(set, key_of_link(set, ends)) == NO_PLACE) {
            put_link(set, place++, ends, key_of_link(set, ends));
        }
    }
}

static gmine_status draw_one(drawing *d, uint64_t sample, task_claim *claim, edge_list *drawn)
{
    const null_model *model = d->model;
    bool is_chain = model->kind != NULL_EDGES;
    uint64_t rows = rows_of_model(model);
    uint64_t links = is_chain ? model->count : rows;
    link_set set;
    gmine_status status = GMINE_OK;
    *drawn = (edge_list){.slot_count = model->vertex_count, .every_slot_is_a_vertex = true};
    TRY(link_set_create(d->work.context, links, !is_chain && model->directed, &set));
    TRY(HOST_ALLOCATE(d->work.context, drawn->blocks, 1));
    drawn->block_count = 1;
    TRY(HOST_ALLOCATE(d->work.context, drawn->blocks->rows, rows));
    if (is_chain) {
        atomic_add_u64(&d->changes, run_swap_chain(model, d->seed, sample, claim, &set));
    } else {
        place_edges_anywhere(d, sample, claim, &set);
    }
    drawn->blocks->count = rows;
    for (uint64_t row = 0; row < rows; row++) {
        drawn->blocks->rows[row] = row < links
                                       ? set.links[row].ends
                                       : edge_swap_ends(set.links[row - links + model->one_way_count].ends);
    }
done:
    link_set_free(&set);
    return status;
}

static gmine_status draw_worker(task_claim *claim, void *shared)
{
    drawing *d = shared;
    for (uint64_t i = 0; next_task(claim, &i);) {
        RETURN_IF_FAILED(draw_one(d, d->first + i * d->ranks, claim, &d->drawn[i]));
    }
    return GMINE_OK;
}

double draw_seconds(const null_model *model)
{
    return (double)model->count * (model->kind == NULL_EDGES ? 1 : STEPS_PER_LINK) * seconds_per_swap;
}

/* Enough to keep every thread busy for a moment. */
static uint64_t samples_at_once(const null_model *model, const gmine_context *context)
{
    uint64_t bytes_each = link_set_bytes(rows_of_model(model)) + rows_of_model(model) * sizeof(packed_edge);
    uint64_t for_a_moment = 1 + (uint64_t)fmin(63, 0.01 / draw_seconds(model));
    return min_u64(max_u64(1, host_bytes_left(context) / 2 / bytes_each),
                   context_threads(context) * for_a_moment);
}

/* With less than one swap for each edge, a good part of the edges have never moved. */
static gmine_status warn_if_stuck(drawing *d, uint64_t samples)
{
    RETURN_IF_FAILED(allreduce_words(d->work, &d->changes, 1));
    double each = (double)d->changes / (double)samples;
    if (d->model->kind != NULL_EDGES && each < (double)d->model->count) {
        context_tell(d->work.context, GMINE_WARNING,
                     "the random graphs hardly differ from the graph: only %.0f of %.0f attempts at a swap "
                     "succeeded in each. Few other graphs may fit this null model, so the scores say little",
                     each, (double)(d->model->count * STEPS_PER_LINK));
    }
    return GMINE_OK;
}

gmine_status for_each_null_graph(const null_model *model, sample_range samples, work_unit work,
                                 null_graph_visitor visit, void *state)
{
    drawing d = {.model = model, .seed = samples.seed, .ranks = max_u32(1, work.roots.count), .work = work};
    uint64_t at_once = samples_at_once(model, work.context);
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(allreduce_min(work, &at_once));
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, d.drawn, at_once));
    work.stage = null_graph_stage;
    for (uint64_t taken = 0, count = 0; taken < samples.count; taken += count) {
        count = min_u64(at_once * d.ranks, samples.count - taken);
        work_unit round = work_step(work, (double)taken, (double)taken, (double)samples.count);
        uint64_t own = divide_up(count - min_u64(count, work.roots.index), d.ranks);
        d.first = samples.first + taken + work.roots.index;
        TRY(run_tasks(round, null_graph_stage, own, 1, draw_worker, &d));
        for (uint64_t i = 0; i < divide_up(count, d.ranks); i++) {
            TRY(visit(state, round, d.first + i * d.ranks, i < own ? &d.drawn[i] : NULL));
            edge_list_free(&d.drawn[i]);
        }
    }
    TRY(warn_if_stuck(&d, samples.count));
done:
    for (uint64_t i = 0; i < at_once; i++) {
        edge_list_free(&d.drawn[i]);
    }
    host_free(d.drawn);
    return status;
}
