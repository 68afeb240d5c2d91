#include "engine/expand/cpu/embedding_table.h"

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

/* A larger batch gains nothing once it has left the cache. */
enum { LARGEST_AUTO_BATCH = 1 << 18, ITEMS_PER_TASK = 256, TASKS_PER_THREAD = 32 };

typedef struct table_pass {
    void (*on_items)(const struct table_pass *pass, uint64_t first, uint64_t end);
    cpu_table *table;
    unsigned level;
    const expansion_step *step;
    candidate_range range;
} table_pass;

static gmine_status pass_worker(task_claim *claim, void *shared)
{
    const table_pass *pass = shared;
    for (uint64_t task = 0; next_task(claim, &task);) {
        pass->on_items(pass, task * ITEMS_PER_TASK, min_u64(pass->range.count, (task + 1) * ITEMS_PER_TASK));
    }
    return GMINE_OK;
}

static gmine_status run_pass(table_pass pass)
{
    return run_tasks(*pass.table->work, "expanding", divide_up(pass.range.count, ITEMS_PER_TASK),
                     TASKS_PER_THREAD, pass_worker, &pass);
}

static gmine_status create_table(const gmine_graph *graph, const work_unit *work, uint64_t bytes_per_row,
                                 void **table, uint64_t *batch)
{
    cpu_table *created = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, created, 1));
    created->graph = graph;
    created->work = work;
    *table = created;
    *batch = max_u64(1, min_u64(LARGEST_AUTO_BATCH, host_bytes_left(graph->context) / 2 / bytes_per_row));
    return GMINE_OK;
}

static void free_flat_rows(cpu_table *table)
{
    host_free(table->flat.vertices);
    host_free(table->flat.arcs);
    table->flat = (flat_rows){0};
}

static void free_level(cpu_table *table, unsigned level)
{
    host_free(table->view.rows[level]);
    host_free(table->levels[level].starts);
    table->view.rows[level] = NULL;
    table->levels[level] = (table_level){0};
}

static void free_table(void *opaque)
{
    cpu_table *table = opaque;
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        free_level(table, level);
    }
    free_flat_rows(table);
    host_free(table->valid);
    host_free(table);
}

static gmine_status reserve(cpu_table *table, unsigned level, uint64_t rows)
{
    gmine_context *context = table->graph->context;
    if (rows > table->levels[level].capacity) {
        free_level(table, level);
        RETURN_IF_FAILED(HOST_ALLOCATE(context, table->view.rows[level], rows));
        RETURN_IF_FAILED(HOST_ALLOCATE(context, table->levels[level].starts, rows + 1));
        table->levels[level].capacity = rows;
    }
    if (rows > table->valid_capacity) {
        host_free(table->valid);
        table->valid_capacity = 0;
        RETURN_IF_FAILED(HOST_ALLOCATE(context, table->valid, rows));
        table->valid_capacity = rows;
    }
    return GMINE_OK;
}

static void count_rows(const table_pass *pass, uint64_t first, uint64_t end)
{
    cpu_table *table = pass->table;
    embedded_vertex at[MAX_PATTERN_SIZE] = {0};
    embedding e = {.at = at};
    for (uint64_t row = first; row < end; row++) {
        table->levels[pass->level].starts[row + 1] =
            embedding_prepare(&e, host_csr(table->graph), &table->view, pass->level, row, pass->step);
    }
}

static gmine_status count_candidates(void *table, unsigned level, const expansion_step *step, uint64_t *total)
{
    table_level *counted = &((cpu_table *)table)->levels[level];
    RETURN_IF_FAILED(run_pass((table_pass){count_rows, table, level, step, {.count = counted->row_count}}));
    for (uint64_t row = 0; row < counted->row_count; row++) {
        counted->starts[row + 1] += counted->starts[row];
    }
    *total = counted->starts[counted->row_count];
    return GMINE_OK;
}

static void write_starts(const table_pass *pass, uint64_t first, uint64_t end)
{
    cpu_table *table = pass->table;
    for (uint64_t i = first; i < end; i++) {
        table->valid[i] = write_start(host_csr(table->graph), pass->step, candidate_in(&pass->range, i),
                                      &table->view.rows[0][i]);
    }
}

static void write_rows(const table_pass *pass, uint64_t first, uint64_t end)
{
    cpu_table *table = pass->table;
    const csr_view *graph = host_csr(table->graph);
    const table_level *parents = &table->levels[pass->level - 1];
    embedded_vertex at[MAX_PATTERN_SIZE] = {0};
    embedding e = {.at = at};
    uint64_t parent = 0;
    for (uint64_t i = first; i < end; i++) {
        uint64_t candidate = candidate_in(&pass->range, i);
        if (i == first || candidate >= parents->starts[parent + 1]) {
            parent = segment_of(parents->starts, parents->row_count, candidate);
            embedding_prepare(&e, graph, &table->view, pass->level - 1, parent, pass->step);
        }
        table->valid[i] = write_candidate(&e, graph, pass->step, parent, candidate - parents->starts[parent],
                                          &table->view.rows[pass->level][i]);
    }
}

static uint64_t compact(cpu_table *table, unsigned level, uint64_t count)
{
    embedding_row *rows = table->view.rows[level];
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += table->valid[i] != 0;
    }
    return table->levels[level].row_count = kept;
}

static gmine_status write_level(void *table, unsigned level, const expansion_step *step,
                                candidate_range range, uint64_t *rows)
{
    RETURN_IF_FAILED(reserve(table, level, range.count));
    RETURN_IF_FAILED(run_pass((table_pass){level ? write_rows : write_starts, table, level, step, range}));
    *rows = compact(table, level, range.count);
    return GMINE_OK;
}

static gmine_status finish_aggregating(void *table, signed_tally *tally)
{
    (void)table, (void)tally; /* Nothing is held back. */
    return GMINE_OK;
}

static void flatten_rows(const table_pass *pass, uint64_t first, uint64_t end)
{
    for (uint64_t row = first; row < end; row++) {
        flatten_row(&pass->table->flat, &pass->table->view, pass->level, row);
    }
}

static gmine_status flatten_level(void *opaque, unsigned level, flat_rows *flat, const uint64_t *ids,
                                  device_handles *handles)
{
    (void)ids, (void)handles;
    cpu_table *table = opaque;
    uint64_t count = table->levels[level].row_count;
    free_flat_rows(table);
    table->flat = (flat_rows){.count = count, .width = flat->width, .valid = table->valid};
    RETURN_IF_FAILED(HOST_ALLOCATE(table->graph->context, table->flat.vertices, count * flat->width));
    RETURN_IF_FAILED(HOST_ALLOCATE(table->graph->context, table->flat.arcs, count));
    *flat = table->flat;
    return run_pass((table_pass){flatten_rows, table, level, NULL, {.count = count}});
}

static gmine_status keep_valid(void *table, unsigned level, const flat_rows *flat, uint64_t *rows)
{
    *rows = compact(table, level, flat->count);
    return GMINE_OK;
}

static table_view view_of(const void *table)
{
    return ((const cpu_table *)table)->view;
}

const table_operations cpu_embedding_table = {
    create_table,       free_table,    count_candidates, write_level, cpu_aggregate,
    finish_aggregating, flatten_level, keep_valid,       view_of,
};
