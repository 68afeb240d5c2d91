#include "engine/graphlet/streamed/link_ranges.h"

#include "engine/graphlet/plan/formula_plan.h"
#include "engine/runtime/passes/cpu_passes.h"

enum { CELLS_AT_ONCE = 1 << 22 };

typedef struct {
    const link_sweep *sweep;
    link_step_plan plan;
    range_contents heads;
    bool reads_chord_triangles;
    unsigned credited, credited_on_chords;    /* Numbers of columns. */
    uint64_t cells_at_once, *cells, *amounts; /* On their way to the host's columns. */
} link_run;

static bool is_credited_on_chords(arc_shape name)
{
    return name == SHAPE_5_CYCLE || name == SHAPE_K23_PLUS_EDGE_CHORD || name == SHAPE_HATTED_4_CLIQUE_BASE ||
           name == SHAPE_WHEEL_RIM || name == SHAPE_5_CLIQUE_LESS_EDGE_OUTER;
}

static uint64_t arcs_and_stand_ins(const link_run *run, const vertex_range *range, bool with_chords)
{
    const uint64_t *starts = run->sweep->link_starts;
    return 2 * range_size(range, BY_ARC) +
           with_chords * (starts[range->end[BY_VERTEX]] - starts[range->first[BY_VERTEX]]);
}

static gmine_status allocate_links(link_run *run, job_memory *memory, work_unit work)
{
    const vertex_range *range = work.range;
    graphlet_columns *columns = &run->plan.columns;
    uint64_t first = range->first[BY_ARC];
    uint64_t arcs = range_size(range, BY_ARC);
    uint64_t chords = arcs_and_stand_ins(run, range, true) - 2 * arcs;
    job_array arrays[SHAPE_COUNT + 6] = {
        JOB_ARRAY(columns->totals, TOTAL_COUNT), JOB_ARRAY(columns->common_starts, arcs + 1),
        JOB_ARRAY(columns->range.lower_counts, arcs), JOB_ARRAY(columns->common_neighbours, chords)};
    unsigned count = 4;
    if (run->reads_chord_triangles) {
        arrays[count++] = JOB_ARRAY(columns->range.chord_triangles, chords);
    }
    unsigned first_column = count;
    if (run->credited) {
        arrays[count++] = JOB_ARRAY(run->plan.cells, arcs_and_stand_ins(run, range, run->credited_on_chords));
    }
    for (arc_shape name = 0; name < SHAPE_COUNT; name++) {
        if (run->sweep->credits[name]) {
            arrays[count++] =
                JOB_ARRAY(columns->shapes[name], arcs_and_stand_ins(run, range, is_credited_on_chords(name)));
        }
    }
    RETURN_IF_FAILED(job_memory_allocate(memory, work, arrays, count));
    RETURN_IF_FAILED(job_prefix_sums(memory->graph, (const uint32_t *)range->columns[ARC_TRIANGLES] + first,
                                     arcs, columns->common_starts));
    for (unsigned i = first_column; i < count; i++) {
        uint64_t **column = arrays[i].pointer;
        *column = moved_back(*column, first, sizeof **column);
    }
    columns->common_starts = moved_back(columns->common_starts, first, sizeof(uint64_t));
    columns->range.lower_counts = moved_back(columns->range.lower_counts, first, sizeof(uint32_t));
    columns->range.first_root = (uint32_t)range->first[BY_VERTEX];
    columns->range.root_count = (uint32_t)range_size(range, BY_VERTEX);
    columns->range.first_arc = first;
    columns->range.arc_count = arcs;
    columns->graph = range->lists;
    return GMINE_OK;
}

static gmine_status take_heads(void *state, const vertex_range *heads, work_unit work)
{
    link_run *run = state;
    run->plan.step = LIST_COMMON_NEIGHBOURS;
    run->plan.heads = *heads;
    run->plan.edge_triangles = heads->columns[run->sweep->triangle_place];
    return run_link_step(run->sweep->host->graph, &run->plan, work, (result_sink){0});
}

typedef struct {
    const uint64_t *cells, *amounts;
    uint64_t *column;
    unsigned shift;
} credited_cells;

static void add_credits(const void *shared, uint64_t first, uint64_t end)
{
    const credited_cells *credited = shared;
    for (uint64_t i = first; i < end; i++) {
        add_to_column(credited->column, credited->cells[i] >> credited->shift, credited->amounts[i]);
    }
}

static gmine_status credit_host_columns(const link_run *run, work_unit work)
{
    const link_sweep *sweep = run->sweep;
    const gmine_graph *graph = sweep->host->graph;
    uint64_t first_arc = work.range->first[BY_ARC];
    uint64_t all = run->credited ? arcs_and_stand_ins(run, work.range, run->credited_on_chords) : 0;
    for (uint64_t first = 0; first < all; first += run->cells_at_once) {
        uint64_t end = min_u64(all, first + run->cells_at_once);
        RETURN_IF_FAILED(job_to_host(graph, run->cells, run->plan.cells + first_arc + first,
                                     (end - first) * sizeof *run->cells));
        for (arc_shape name = 0; name < SHAPE_COUNT; name++) {
            uint64_t own_end = min_u64(end, arcs_and_stand_ins(run, work.range, is_credited_on_chords(name)));
            if (!sweep->credits[name] || own_end <= first) {
                continue;
            }
            credited_cells credited = {run->cells, run->amounts,
                                       sweep->host->columns[sweep->places[name]].host,
                                       shape_needs_mirror(name)};
            RETURN_IF_FAILED(job_to_host(graph, run->amounts,
                                         run->plan.columns.shapes[name] + first_arc + first,
                                         (own_end - first) * sizeof *run->amounts));
            RETURN_IF_FAILED(run_steps(work, "summing over edges", own_end - first, LIGHT_ITEMS_PER_THREAD,
                                       add_credits, &credited));
        }
    }
    return GMINE_OK;
}

static gmine_status visit_links(void *state, work_unit work)
{
    link_run *run = state;
    job_memory memory = {.graph = run->sweep->host->graph};
    gmine_status status = GMINE_OK;
    run->plan.owners = work.roots;
    TRY(allocate_links(run, &memory, work_step(work, 0, 0, 1)));
    TRY(stream_ranges(work_step(work, 0, 1, 4), &run->heads, MEETS_LOWER, false, take_heads, run));
    TRY(stream_ranges(work_step(work, 1, 2, 4), &run->heads, MEETS_HIGHER, true, take_heads, run));
    TRY(run->sweep->visit(run->sweep->state, &run->plan, work_step(work, 2, 4, 4)));
    TRY(credit_host_columns(run, work_step(work, 1, 1, 1)));
done:
    job_memory_free(&memory);
    return status;
}

/* An arc has its reverse beside it, and each of those and each chord a cell number for the columns' amounts.
 */
static range_contents contents_of_links(const link_run *run)
{
    unsigned per_arc = run->credited ? 2 * (1 + run->credited) : 0;
    unsigned per_chord = run->credited_on_chords ? 1 + run->credited_on_chords : 0;
    range_contents contents = {.lists = WITH_NEIGHBOURS | WITH_OUT_OFFSETS,
                               .spare_bytes[BY_ARC] = 8 + 4 + 8 * per_arc + run->sweep->spare_bytes_per_arc,
                               .entry_starts = run->sweep->link_starts,
                               .bytes_per_entry = 4U + 4 * run->reads_chord_triangles + 8 * per_chord};
    use_column(run->sweep->host, &contents, ARC_TRIANGLES, COLUMN_READ);
    return contents;
}

gmine_status sweep_links(const link_sweep *sweep, work_unit work)
{
    const gmine_graph *graph = sweep->host->graph;
    link_run run = {.sweep = sweep,
                    .plan.columns.range = {.degree_runs = graph->facts.degree_runs,
                                           .degree_run_count = graph->facts.degree_run_count},
                    .heads.lists = WITH_OUT_NEIGHBOURS,
                    .reads_chord_triangles = sweep->credits[SHAPE_HATTED_4_CLIQUE_SIDE] ||
                                             sweep->credits[SHAPE_HATTED_4_CLIQUE_BASE]};
    for (arc_shape name = 0; name < SHAPE_COUNT; name++) {
        run.credited += sweep->credits[name];
        run.credited_on_chords += sweep->credits[name] && is_credited_on_chords(name);
    }
    run.plan.numbers_chords = run.credited_on_chords;
    if (run.reads_chord_triangles) {
        use_column(sweep->host, &run.heads, sweep->triangle_place, COLUMN_READ);
    }
    run.cells_at_once = run.credited ? min_u64(CELLS_AT_ONCE, graph->facts.edge_count + 1) : 0;
    range_contents contents = contents_of_links(&run);
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(graph->context, run.cells, 2 * run.cells_at_once));
    run.amounts = run.cells + run.cells_at_once;
    TRY(job_memory_mirror(
        &memory, work, JOB_ARRAY(run.plan.columns.range.degree_runs, graph->facts.degree_run_count), false));
    TRY(for_each_resident_range(graph, work, &contents, MEETS_HIGHER, visit_links, &run));
done:
    job_memory_free(&memory);
    host_free(run.cells);
    return status;
}
