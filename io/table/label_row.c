#include "io/table/label_row.h"

#include <string.h>

#include "engine/runtime/host_memory.h"
#include "io/text/csv_quoting.h"
#include "prims/integers.h"
#include "prims/pattern_id.h"

static void append_byte(void *end, char byte)
{
    *(*(char **)end)++ = byte;
}

void write_label_row(const name_table *names, const uint32_t *labels, uint32_t count, char *row)
{
    for (unsigned v = 0; v < count; v++) {
        char digits[NAME_NUMBER_SIZE];
        const char *label = name_text(names, labels[v], digits);
        if (!*label || needs_csv_quotes(label)) {
            write_csv_quoted("", label, append_byte, (void *)&row);
        } else {
            row = stpcpy(row, label);
        }
        *row++ = v + 1 < count ? ',' : '\0';
    }
}

/* Enough for the longest, with every letter a quote. Without codes, they are the first so many. */
static uint64_t cell_bytes(const name_table *names, const uint32_t *codes, uint32_t count)
{
    uint64_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        char digits[NAME_NUMBER_SIZE];
        longest = max_u64(longest, strlen(name_text(names, codes ? codes[i] : i, digits)));
    }
    return 2 * longest + 3;
}

uint64_t label_cell_bytes(const name_table *names, uint32_t name_count)
{
    return cell_bytes(names, NULL, name_count);
}

gmine_status allocate_label_row(const gmine_graph *graph, char **row)
{
    return HOST_ALLOCATE(graph->context, *row,
                         MAX_PATTERN_SIZE * label_cell_bytes(&graph->label_names, graph->facts.label_count));
}

uint64_t vertex_cell_bytes(const gmine_graph *graph)
{
    return cell_bytes(&graph->ids, graph->slots, graph->facts.vertex_count);
}
