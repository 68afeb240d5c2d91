#include "api/tables/graph_table.h"

#include "engine/clique/big_counts.h"
#include "engine/runtime/host_memory.h"

enum { MOST_USUAL_COLUMNS = 5 };

table_builder start_graph_table(const gmine_graph *graph, const table_column *columns, size_t column_count,
                                size_t array_width)
{
    table_column all[1 + MOST_USUAL_COLUMNS] = {graph_column};
    size_t counts = 0;
    for (size_t i = 0; i < column_count; i++) {
        all[1 + i] = columns[i];
        counts = columns[i].kind == COLUMN_COUNT ? 1 + i : counts;
    }
    table_builder table = table_start(graph->context, all, 1 + column_count, graph->collection.count);
    table_pivot_to_array(&table, counts, graph->collection.count, array_width);
    return table;
}

void table_add_row_count(table_builder *table, const row_counts *counts, uint64_t row, uint32_t column)
{
    size_t limbs = counts->limbs_each;
    count128 count = column < counts->columns ? limbs_value(row_count_at(counts, row, column), limbs) : 0;
    mp_limb_t *number = NULL; /* With room for its text. */
    if (!count_overflowed(count)) {
        table_add_count(table, count);
    } else if (HOST_ALLOCATE(table->context, number,
                             limbs + divide_up(limbs_text_size(limbs), sizeof *number))) {
        table->status = GMINE_ERROR_MEMORY;
    } else {
        mpn_copyi(number, row_count_at(counts, row, column), (mp_size_t)limbs);
        table_add_digits(table, limbs_text(number, limbs, (char *)(number + limbs)));
    }
    host_free(number);
}

counted_words counted_at_each(const char *counted, const char *where)
{
    counted_words words;
    (void)snprintf(words.text, sizeof words.text, "%s %s", counted, where);
    return words;
}
