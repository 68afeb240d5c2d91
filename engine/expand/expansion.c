#include "engine/expand/expansion.h"

#include <math.h>

#include "engine/expand/expansion_reads.h"
#include "engine/expand/sibling_pairs.h"
#include "engine/runtime/cluster/communicator.h"

enum { SAMPLE_SIZE = 4096 };

/* Keeps the candidates of a batch, and so every signed count, below 2^63. */
static const uint64_t largest_batch = (uint64_t)1 << 27;

typedef struct {
    const gmine_graph *graph;
    work_unit whole, work; /* The second is the step that is running. */
    const table_operations *operations;
    const expansion_program *program;
    expansion_step steps[MAX_LEVELS + 1];
    unsigned step_count;
    bool aggregated; /* Then the last step is never written. */
    void *table;
    uint64_t batch;
    pattern_coding coding;
    signed_tally tally;
    double expected, done;     /* Candidates of the program's last step. */
    uint64_t partitioned;      /* The candidates that the ranks have divided so far. */
    uint64_t rows[MAX_LEVELS]; /* In each level's present batch. */

    bool may_pair_siblings;
    sibling_plan siblings; /* It gets its counters when it is first used. */
    job_memory memory;
} expander;

expansion_program census_program(unsigned size, bool directed, bool by_labels)
{
    expansion_program program = {.step_count = size, .by_labels = by_labels};
    for (unsigned level = 1; level < size; level++) {
        program.steps[level] = (expansion_step){.kind = STEP_VERTEX, .canonical = true, .directed = directed};
    }
    return program;
}

expansion_program clique_program(unsigned size, bool directed)
{
    expansion_program program = {.step_count = size};
    for (unsigned level = 1; level < size; level++) {
        uint8_t all = (uint8_t)((1U << level) - 1);
        program.steps[level] =
            (expansion_step){.kind = STEP_VERTEX, .directed = directed, .adjacent = all, .above = all};
    }
    return program;
}

static bool is_visited(const expansion_program *program, unsigned level)
{
    for (unsigned i = 0; i < program->visitor_count; i++) {
        if (program->visitors[i].level == level) {
            return true;
        }
    }
    return false;
}

static bool is_plain_and_canonical(const expansion_step *step)
{
    bool conditional = step->labelled || step->adjacent || step->not_adjacent || step->above || step->below;
    return step->kind == STEP_VERTEX && step->canonical && !conditional && !step->directed;
}

static counting_bounds sibling_bounds(const expander *e)
{
    return (counting_bounds){INFINITY, star_homomorphisms(&e->graph->facts, e->step_count)};
}

/* The ranks divide level 1, so that must be written. */
static void plan_sibling_pairs(expander *e)
{
    unsigned size = e->step_count;
    bool applies = size >= 4 && size - 2 <= MAX_SIBLING_PARENTS && e->steps[size - 1].skips_longest_list &&
                   is_plain_and_canonical(&e->steps[size - 2]) && !is_visited(e->program, size - 2) &&
                   e->graph->facts.edge_count <= UINT32_MAX;
    for (unsigned level = 1; applies && level < size; level++) {
        applies = e->steps[level].kind == STEP_VERTEX && !e->steps[level].directed;
    }
    e->siblings = (sibling_plan){.level = size - 3, .packing = packing_for(size, false, 0)};
    e->may_pair_siblings = applies && sibling_bounds(e).largest_count < ldexp(1, 120);
}

static void plan_last_step(expander *e)
{
    const expansion_program *program = e->program;
    unsigned last = min_u32(program->step_count - 1, MAX_LEVELS - 1);
    expansion_step *step = &e->steps[last];
    if (!last || is_visited(program, last)) {
        e->steps[e->step_count++] = (expansion_step){.kind = STEP_KEEP, .directed = step->directed};
        return;
    }
    step->skips_longest_list = is_plain_and_canonical(step) && !program->by_labels;
    plan_sibling_pairs(e);
}

static gmine_status expander_start(const gmine_graph *graph, const expansion_program *program, work_unit work,
                                   bool aggregated, expander *e)
{
    unsigned width = level_width(program->step_count - 1);
    *e = (expander){
        .graph = graph,
        .memory.graph = graph,
        .whole = work,
        .work = work_step(work, 0, 0, 1),
        .operations = ON_GPU(graph) ? &cuda_embedding_table : &cpu_embedding_table,
        .program = program,
        .step_count = program->step_count,
        .aggregated = aggregated,
        .coding = pattern_coding_for(width, program->by_labels ? graph->facts.label_count : 0),
    };
    for (unsigned level = 0; level < program->step_count; level++) {
        e->steps[level] = program->steps[level];
    }
    if (aggregated) {
        plan_last_step(e);
    }
    expansion_outline outline = {e->steps, program->step_count, program->by_labels, e->may_pair_siblings};
    RETURN_IF_FAILED(graph_place_hot_pages(graph, work, follow_expansion_path, &outline));
    RETURN_IF_FAILED(job_csr(graph, work, &e->siblings.graph));
    uint64_t bytes_per_row = (e->step_count - aggregated) * (sizeof(embedding_row) + sizeof(uint64_t)) + 1;
    bytes_per_row += program->visitor_count ? width * sizeof(uint32_t) + sizeof(uint64_t) : 0;
    return e->operations->create_table(graph, &e->work, bytes_per_row, &e->table, &e->batch);
}

static void expander_free(expander *e)
{
    if (e->table) {
        e->operations->free_table(e->table);
    }
    job_memory_free(&e->memory);
    signed_tally_free(&e->tally);
}

static gmine_status count_candidates(expander *e, unsigned level, uint64_t *total)
{
    *total = e->graph->facts.vertex_count;
    return level ? e->operations->count_candidates(e->table, level - 1, &e->steps[level], total) : GMINE_OK;
}

static gmine_status visit_level(expander *e, unsigned level, uint64_t *rows)
{
    const expansion_program *program = e->program;
    for (unsigned i = 0; i < program->visitor_count && *rows; i++) {
        const batch_visitor *visitor = &program->visitors[i];
        if (visitor->level == level) {
            flat_rows flat = {.width = level_width(level)};
            device_handles handles = {0};
            RETURN_IF_FAILED(e->operations->flatten_level(e->table, level, &flat, program->ids,
                                                          visitor->on_device ? &handles : NULL));
            RETURN_IF_FAILED(visitor->call(visitor->user, &flat, &handles));
            RETURN_IF_FAILED(e->operations->keep_valid(e->table, level, &flat, rows));
        }
    }
    return GMINE_OK;
}

/* The table reports its own fractions, which are placed within the whole here. */
static void expect_work(expander *e, unsigned level, double candidates)
{
    double from = e->done;
    e->done += level + 1 == e->program->step_count ? candidates : 0;
    e->expected = e->expected > e->done ? e->expected : e->done + 1;
    e->work = work_step(e->whole, from, e->done, e->expected);
}

/* The ranks divide the candidates of level 1, so that a hub's work is spread too, or of level 0 if no other
 * is written. They are numbered through, since where batches end differs from rank to rank. */
static candidate_range own_candidates(expander *e, unsigned level, uint64_t total)
{
    partition part = e->work.roots;
    if (partition_is_whole(part) || level != (e->step_count - e->aggregated > 1)) {
        return (candidate_range){0, total, 1, false};
    }
    uint64_t first = (part.index + part.count - e->partitioned % part.count) % part.count;
    e->partitioned += total;
    return (candidate_range){first, divide_up(total - min_u64(first, total), part.count), part.count, false};
}

/* Rows with few candidates are quicker to extend one by one. */
static bool pairs_siblings(const expander *e, unsigned level, double candidates_each)
{
    return e->may_pair_siblings && level + 2 == e->step_count &&
           2 * candidates_each * candidates_each >= sibling_cells(e->siblings.level) &&
           (e->siblings.counters.low ||
            counters_can_be_direct(e->graph, e->siblings.packing, sibling_bounds(e)));
}

static gmine_status pair_siblings(expander *e, unsigned level, uint64_t candidates)
{
    const double *expected = e->program->expected_candidates + level;
    sibling_plan *plan = &e->siblings;
    RETURN_IF_FAILED(plan->counters.low ? GMINE_OK
                                        : direct_counters_create(&e->memory, e->work, plan->packing,
                                                                 sibling_bounds(e), &plan->counters));
    plan->table = e->operations->view_of(e->table);
    plan->row_count = e->rows[level - 1];
    expect_work(e, level + 1, (double)candidates * expected[1] / (expected[0] + 1));
    return count_sibling_pairs(e->graph, plan, work_undivided(e->work), (result_sink){0});
}

static gmine_status add_sibling_counts(const expander *e, pattern_tally *tally)
{
    packed_list counts = {.packing = e->siblings.packing};
    gmine_status status = GMINE_OK;
    TRY(counters_drain(e->graph, e->work, &e->siblings.counters, &counts));
    TRY(packed_list_merge(work_step(e->work, 1, 1, 1), &counts));
    TRY(packed_list_tally(e->work.context, &counts, tally));
done:
    packed_list_free(&counts);
    return status;
}

static gmine_status expand_level(expander *e, unsigned level)
{
    const expansion_step *step = &e->steps[level];
    uint64_t total = 0;
    expect_work(e, level, 0);
    RETURN_IF_FAILED(count_candidates(e, level, &total));
    if (e->aggregated && level + 1 == e->step_count) {
        expect_work(e, level, (double)total);
        return e->operations->aggregate(e->table, level - 1, step, &e->coding, &e->tally);
    }
    if (level && pairs_siblings(e, level, (double)total / (double)e->rows[level - 1])) {
        return pair_siblings(e, level, total);
    }
    candidate_range own = own_candidates(e, level, total);
    for (uint64_t taken = 0; taken < own.count; taken += e->batch) {
        candidate_range range = {own.first + taken * own.stride, min_u64(e->batch, own.count - taken),
                                 own.stride, false};
        uint64_t rows = 0;
        expect_work(e, level, (double)range.count);
        RETURN_IF_FAILED(work_progress(e->work, "expanding", 0));
        RETURN_IF_FAILED(e->operations->write_level(e->table, level, step, range, &rows));
        RETURN_IF_FAILED(visit_level(e, level, &rows));
        e->rows[level] = rows;
        RETURN_IF_FAILED(rows && level + 1 < e->step_count ? expand_level(e, level + 1) : GMINE_OK);
    }
    return GMINE_OK;
}

gmine_status expand_embeddings(const gmine_graph *graph, const expansion_program *program, work_unit work,
                               result_sink sink)
{
    expander e;
    gmine_status status = GMINE_OK;
    TRY(expander_start(graph, program, work, sink.patterns, &e));
    uint64_t batch_setting = graph->placement->settings.batch;
    e.batch = batch_setting ? min_u64(batch_setting, largest_batch) : e.batch;
    e.expected = program->expected_candidates[program->step_count - 1] / max_u32(1, work.roots.count);
    TRY(expand_level(&e, 0));
    if (sink.patterns) {
        TRY(e.operations->finish_aggregating(e.table, &e.tally));
        TRY(signed_tally_settle(work.context, &e.tally, sink.patterns));
        TRY(e.siblings.counters.low ? add_sibling_counts(&e, sink.patterns) : GMINE_OK);
        TRY(allreduce_tally(work, sink.patterns));
    }
done:
    expander_free(&e);
    return status;
}

gmine_status estimate_expansion(const gmine_graph *graph, expansion_program *program, work_unit work,
                                bool aggregated, time_estimate *time)
{
    expander e;
    gmine_status status = GMINE_OK;
    *time = no_time;
    TRY(expander_start(graph, program, work, aggregated, &e));
    double weight = 1; /* The embeddings that one sampled row stands for. */
    uint64_t rows = 1;
    bool is_paired = false;
    for (unsigned level = 0; level < program->step_count && rows; level++) {
        uint64_t total = 0;
        TRY(count_candidates(&e, level, &total));
        double candidates = program->expected_candidates[level] = weight * (double)total;
        double tests = is_paired ? 0 : candidates * level_width(level);
        is_paired = pairs_siblings(&e, level, (double)total / (double)rows);
        tests += is_paired ? candidates * graph->facts.max_out_degree / 4 : 0;
        *time = time_sum(*time, time_for(tests, time_per_expansion_test));
        if (!total || level + 1 == program->step_count) {
            break;
        }
        /* A few first vertices can carry most of the work, so as many as fit are kept. */
        uint64_t stride = divide_up(total, level ? min_u64(e.batch, SAMPLE_SIZE) : e.batch);
        candidate_range sample = {total % stride, total / stride, stride, true};
        TRY(e.operations->write_level(e.table, level, &e.steps[level], sample, &rows));
        weight *= (double)total / (double)sample.count;
    }
done:
    expander_free(&e);
    return status;
}
