#include "engine/graphlet/streamed/host_columns.h"

#include <string.h>

#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/host_memory.h"

static uint64_t column_words(const host_columns *host, const range_column *column)
{
    vertex_range all = whole_range(&(csr_view){.vertex_count = host->graph->facts.vertex_count,
                                               .edge_count = host->graph->facts.edge_count});
    return divide_up(range_size(&all, column->kind) * column->item_bytes, sizeof(uint64_t));
}

gmine_status add_host_column(host_columns *host, unsigned place, item_kind kind, unsigned cells_per_item,
                             bool is_narrow, work_unit work)
{
    range_column *column = &host->columns[place];
    *column = (range_column){NULL, kind, COLUMN_READ, cells_per_item * cell_bytes(is_narrow)};
    host->step.is_narrow[place] = is_narrow;
    column->host = host_allocate(host->graph->context, column_words(host, column), sizeof(uint64_t));
    return column->host ? touch_pages(work_step(work, 0, 0, 1), column->host,
                                      column_words(host, column) * sizeof(uint64_t))
                        : GMINE_ERROR_MEMORY;
}

void drop_host_column(host_columns *host, unsigned place)
{
    host_free(host->columns[place].host);
    host->columns[place] = (range_column){0};
}

void host_columns_free(host_columns *host)
{
    for (unsigned place = 0; place < MAX_RANGE_COLUMNS; place++) {
        drop_host_column(host, place);
    }
}

void begin_sweep(host_columns *host, column_step step)
{
    host->step.step = step;
    host->step.sum_count = 0;
    host->lower = (range_contents){.lists = WITH_OUT_NEIGHBOURS};
    host->higher = (range_contents){0};
    memset(host->totals, 0, sizeof host->totals);
}

void use_column(const host_columns *host, range_contents *contents, unsigned place, column_use use)
{
    contents->columns[place] = host->columns[place];
    contents->columns[place].use = use;
}

void read_at_vertices(const host_columns *host, range_contents *contents, const column_product *hom)
{
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        if (part->place <= AT_HEAD) {
            use_column(host, contents, VERTEX_COLUMNS + part->column, COLUMN_READ);
        }
    }
}

void read_on_edges(const host_columns *host, range_contents *contents, const column_product *hom,
                   bool copies_higher_ends)
{
    read_at_vertices(host, contents, hom);
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        if (part->place > AT_HEAD || copies_higher_ends) {
            use_column(host, contents,
                       part->column + (unsigned)(part->place > AT_HEAD ? EDGE_COLUMNS : HIGHER_END_COLUMNS),
                       COLUMN_READ);
        }
    }
}

/* Runs the step on the edges of one range that end in another. */
static gmine_status take_pair(host_columns *host, const vertex_range *lower, const vertex_range *higher,
                              work_unit work)
{
    column_step_plan plan = host->step;
    plan.lower = *lower;
    plan.higher = *higher;
    plan.first_item = lower->first[BY_EDGE];
    plan.item_count = range_size(lower, BY_EDGE);
    plan.owners = work.roots;
    unsigned turns = plan.step == SUM_IN_GRAPH ? plan.sum_count : 1;
    for (unsigned turn = 0; turn < turns; turn++) {
        count128 total = 0;
        plan.sums[0] = host->step.sums[turn];
        RETURN_IF_FAILED(
            run_column_step(host->graph, &plan, work_step(work, turn, turn + 1, turns), count_sink(&total)));
        host->totals[turn] = count_add(host->totals[turn], total);
    }
    return GMINE_OK;
}

static gmine_status take_lower(void *state, const vertex_range *lower, work_unit work)
{
    return take_pair(state, lower, work.range, work);
}

static gmine_status take_higher(void *state, work_unit work)
{
    host_columns *host = state;
    if (host->step.step == SUM_OVER_TRIANGLES) {
        return visit_own_and_stream(work, &host->lower, MEETS_LOWER, take_lower, host);
    }
    return stream_ranges(work, &host->lower, MEETS_LOWER, true, take_lower, host);
}

gmine_status sweep_edges(host_columns *host, work_unit work)
{
    return for_each_resident_range(host->graph, work, &host->higher, MEETS_LOWER, take_higher, host);
}

gmine_status take_passing_higher(void *state, const vertex_range *higher, work_unit work)
{
    return take_pair(state, work.range, higher, work);
}

static gmine_status take_resident_lower(void *state, work_unit work)
{
    host_columns *host = state;
    return stream_ranges(work, &host->higher, MEETS_HIGHER, true, take_passing_higher, host);
}

gmine_status sweep_higher_ends(host_columns *host, work_unit work)
{
    return for_each_resident_range(host->graph, work, &host->lower, MEETS_HIGHER, take_resident_lower, host);
}

gmine_status allreduce_host_column(const host_columns *host, unsigned place, work_unit work)
{
    return allreduce_words(work, host->columns[place].host, column_words(host, &host->columns[place]));
}
