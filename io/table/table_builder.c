#include "io/table/table_builder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "engine/runtime/host_memory.h"
#include "prims/decimal.h"
#include "prims/integers.h"
#include "prims/real_text.h"
#include "prims/timer.h"

static void fail_for_memory(table_builder *builder, size_t bytes)
{
    builder->status = SET_ERROR(builder->context, GMINE_ERROR_MEMORY,
                                "out of host memory: the system refused %zu bytes for the result", bytes);
}

/* Returns the block, moved if it had to grow to hold `bytes`. After a failure it is the old one. */
static void *reserve(table_builder *builder, void *block, size_t *capacity, size_t bytes)
{
    if (builder->status != GMINE_OK || bytes <= *capacity) {
        return block;
    }
    size_t grown = max_u64(bytes, *capacity + *capacity / 2 + 256);
    builder->status = host_charge(builder->context, grown - *capacity);
    if (builder->status != GMINE_OK) {
        return block;
    }
    void *moved = allocation_must_fail(builder->context) ? NULL : realloc(block, grown);
    if (!moved) {
        host_refund(builder->context, grown - *capacity);
        fail_for_memory(builder, grown);
        return block;
    }
    *capacity = grown;
    return moved;
}

table_builder table_start_numbered(gmine_context *context, const table_column *columns, size_t column_count,
                                   column_numbering numbering)
{
    table_builder builder = {.context = context};
    size_t count = numbering.place < column_count ? column_count - 1 + numbering.count : column_count;
    if (!count || count > MAX_COLUMNS) {
        builder.status = SET_ERROR(context, GMINE_ERROR_ARGUMENT, "a table has 1 to %d columns, not %zu",
                                   MAX_COLUMNS, count);
        return builder;
    }
    size_t name_bytes = 0;
    for (size_t i = 0; i < column_count; i++) {
        name_bytes = max_u64(name_bytes, strlen(columns[i].name) + DIGITS_IN_A_WORD + 2);
    }
    size_t bytes = sizeof(gmine_table) + count * (sizeof *columns + name_bytes);
    gmine_table *table = builder.table = allocation_must_fail(context) ? NULL : calloc(1, bytes);
    if (!table) {
        fail_for_memory(&builder, bytes);
        return builder;
    }
    char *name = (char *)(table->columns + count);
    for (size_t i = 0; i < column_count; i++) {
        for (size_t copy = 0; copy < (i == numbering.place ? numbering.count : 1);
             copy++, name += name_bytes) {
            char digits[COUNT_TEXT_SIZE];
            (void)snprintf(name, name_bytes, "%s%s", columns[i].name,
                           i == numbering.place ? count_text(numbering.first + copy, digits) : "");
            table->columns[table->column_count++] = (table_column){name, columns[i].kind};
        }
    }
    table->threads = context_threads(context);
    return builder;
}

table_builder table_start(gmine_context *context, const table_column *columns, size_t column_count,
                          size_t expected_rows)
{
    table_builder builder =
        table_start_numbered(context, columns, column_count, (column_numbering){.place = column_count});
    if (builder.table) {
        builder.table->cells = reserve(&builder, NULL, &builder.cell_capacity,
                                       expected_rows * column_count * sizeof(table_cell));
    }
    return builder;
}

void table_add_cell(table_builder *builder, table_cell cell)
{
    if (builder->status != GMINE_OK) {
        return;
    }
    gmine_table *table = builder->table;
    table->cells =
        reserve(builder, table->cells, &builder->cell_capacity, (table->cell_count + 1) * sizeof cell);
    if (builder->status == GMINE_OK) {
        table->cells[table->cell_count++] = cell;
    }
}

/* Returns its offset. */
static size_t add_string(table_builder *builder, const char *text)
{
    if (builder->status != GMINE_OK) {
        return 0;
    }
    gmine_table *table = builder->table;
    size_t offset = table->string_bytes;
    size_t bytes = strlen(text) + 1;
    table->strings = reserve(builder, table->strings, &builder->string_capacity, offset + bytes);
    if (builder->status == GMINE_OK) {
        memcpy(table->strings + offset, text, bytes);
        table->string_bytes += bytes;
    }
    return offset;
}

table_cell table_text_cell(table_builder *builder, const char *text)
{
    return CELL_IS_STRING | add_string(builder, text);
}

table_cell table_digits_cell(table_builder *builder, const char *digits)
{
    if (builder->status == GMINE_OK) {
        builder->table->has_digits = true;
    }
    return CELL_IS_DIGITS | table_text_cell(builder, digits);
}

table_cell table_count_cell(table_builder *builder, count128 count)
{
    if (count < CELL_IS_STRING) {
        return (table_cell)count;
    }
    if (count_overflowed(count) && builder->status == GMINE_OK) {
        builder->status = SET_ERROR(builder->context, GMINE_ERROR_OVERFLOW, "a count does not fit 128 bits");
    }
    char digits[COUNT_TEXT_SIZE];
    return table_digits_cell(builder, count_text(count, digits));
}

table_cell table_name_cell(table_builder *builder, const name_table *names, uint32_t index)
{
    char unused[NAME_NUMBER_SIZE];
    return names_are_numbers(names) ? table_count_cell(builder, name_number(names, index))
                                    : table_text_cell(builder, name_text(names, index, unused));
}

void table_add_name(table_builder *builder, const name_table *names, uint32_t index)
{
    table_add_cell(builder, table_name_cell(builder, names, index));
}

void table_add_graph_of_slot(table_builder *builder, const gmine_graph *graph, uint32_t slot)
{
    if (is_collection(graph)) {
        table_add_name(builder, &graph->collection.names, graph_of_slot(&graph->collection, slot));
    }
}

void table_add_text(table_builder *builder, const char *text)
{
    table_add_cell(builder, table_text_cell(builder, text));
}

void table_add_digits(table_builder *builder, const char *digits)
{
    table_add_cell(builder, table_digits_cell(builder, digits));
}

void table_add_count(table_builder *builder, count128 count)
{
    table_add_cell(builder, table_count_cell(builder, count));
}

/* Faulting small pages in can take longer than computing what goes into them. */
static void ask_for_huge_pages(void *block, size_t bytes)
{
    enum { HUGE_PAGE_BYTES = 2 << 20 };
    size_t skipped = -(uintptr_t)block % HUGE_PAGE_BYTES;
    if (bytes > skipped + HUGE_PAGE_BYTES) {
        (void)madvise((char *)block + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                      MADV_HUGEPAGE);
    }
}

table_cell *table_add_rows(table_builder *builder, size_t row_count)
{
    if (builder->status != GMINE_OK) {
        return NULL;
    }
    gmine_table *table = builder->table;
    size_t added = row_count * table->column_count;
    table->cells = reserve(builder, table->cells, &builder->cell_capacity,
                           max_u64(table->cell_count + added, 1) * sizeof(table_cell));
    if (builder->status != GMINE_OK) {
        return NULL;
    }
    table_cell *cells = table->cells + table->cell_count;
    table->cell_count += added;
    ask_for_huge_pages(cells, added * sizeof *cells);
    return cells;
}

void table_pivot_to_array(table_builder *builder, size_t column, size_t rows, size_t width)
{
    if (builder->status == GMINE_OK) {
        builder->table->pivot = (table_pivot){column, rows, width, NULL};
    }
}

uint64_t *table_add_places(table_builder *builder, size_t count)
{
    if (builder->status == GMINE_OK &&
        !(builder->table->pivot.places = calloc(count + 1, sizeof(uint64_t)))) {
        fail_for_memory(builder, count * sizeof(uint64_t));
    }
    return builder->status == GMINE_OK ? builder->table->pivot.places : NULL;
}

void table_end_in_array(table_builder *builder, size_t column_count)
{
    if (builder->status == GMINE_OK) {
        builder->table->array_columns = column_count;
    }
}

void table_add_number(table_builder *builder, uint64_t number)
{
    table_add_count(builder, number);
}

static void add_report_item(table_builder *builder, const char *key, const char *text, bool is_number)
{
    size_t offset = add_string(builder, text);
    if (builder->status != GMINE_OK) {
        return;
    }
    gmine_table *table = builder->table;
    if (table->report_count == MAX_REPORT_ITEMS) {
        builder->status =
            SET_ERROR(builder->context, GMINE_ERROR_ARGUMENT, "the report has no room for %s", key);
        return;
    }
    table->report[table->report_count++] = (report_item){key, offset, is_number};
    builder->report_bytes = table->string_bytes;
}

void table_report_text(table_builder *builder, const char *key, const char *text)
{
    if (text) {
        add_report_item(builder, key, text, false);
    }
}

void table_report_number(table_builder *builder, const char *key, uint64_t number)
{
    char digits[COUNT_TEXT_SIZE];
    add_report_item(builder, key, count_text(number, digits), true);
}

void table_report_real(table_builder *builder, const char *key, double number)
{
    enum { DIGITS = 15 };
    char text[REAL_TEXT_SIZE];
    add_report_item(builder, key, real_text(number, DIGITS, text), true);
}

/* Rounded up, so that no work seems to take no time. Whole numbers keep the locale out of it. */
static void report_seconds(table_builder *builder, const char *key, double seconds)
{
    const uint64_t million = 1000000;
    uint64_t microseconds = (uint64_t)(seconds * (double)million) + (seconds > 0);
    char text[COUNT_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%" PRIu64 ".%06" PRIu64, microseconds / million,
                   microseconds % million);
    add_report_item(builder, key, text, true);
}

void table_report_graph(table_builder *builder, const gmine_graph *graph, const char *counted)
{
    table_report_number(builder, "graph.vertices", graph->facts.vertex_count);
    table_report_number(builder, "graph.edges", graph->facts.edge_count);
    if (is_collection(graph)) {
        table_report_number(builder, "graph.graphs", graph->collection.count);
    }
    if (graph->events.kind) {
        table_report_number(builder, "graph.events", graph->events.ticks.count);
    }
    table_report_text(builder, "counted", counted);
}

void table_report_run(table_builder *builder, const run_report *run)
{
    table_report_text(builder, RUN_PREFIX "device", run->device);
    table_report_text(builder, RUN_PREFIX "memory_mode", run->memory_mode);
    table_report_text(builder, RUN_PREFIX "strategy", run->strategy);
    table_report_number(builder, RUN_PREFIX "peak_device_bytes", run->peak_device_bytes);
    table_report_number(builder, RUN_PREFIX "peak_host_bytes", run->peak_host_bytes);
    table_report_number(builder, RUN_PREFIX "bus_bytes.build", run->build_bus_bytes);
    table_report_number(builder, RUN_PREFIX "bus_bytes.mine", run->mine_bus_bytes);
    report_seconds(builder, RUN_PREFIX "seconds.load", run->load_seconds);
    report_seconds(builder, RUN_PREFIX "seconds.build", run->build_seconds);
    report_seconds(builder, RUN_PREFIX "seconds.mine", run->mine_seconds);
    double epoch = builder->context->job_epoch;
    report_seconds(builder, RUN_PREFIX "seconds.total", epoch > 0 ? seconds_now() - epoch : 0);
    report_seconds(builder, RUN_PREFIX "seconds.expected", run->expected_seconds);
}

void table_drop_rows(table_builder *builder)
{
    if (builder->table) {
        builder->table->cell_count = 0;
        builder->table->string_bytes = builder->report_bytes;
    }
}

void table_discard(table_builder *builder)
{
    host_refund(builder->context, builder->cell_capacity + builder->string_capacity);
    gmine_table_free(builder->table);
    *builder = (table_builder){0};
}

gmine_status table_finish(table_builder *builder, gmine_table **table)
{
    gmine_status status = builder->status;
    *table = status == GMINE_OK ? builder->table : NULL;
    builder->table = status == GMINE_OK ? NULL : builder->table;
    table_discard(builder);
    return status;
}
