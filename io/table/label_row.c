#include "io/table/label_row.h"

#include <string.h>

#include "io/text/csv_quoting.h"

static void append_byte(void *end, char byte)
{
    *(*(char **)end)++ = byte;
}

void write_label_row(const name_table *names, const pattern_id *pattern, char *row)
{
    for (unsigned v = 0; v < pattern->size; v++) {
        char digits[NAME_NUMBER_SIZE];
        const char *label = name_text(names, pattern->labels[v], digits);
        if (!*label || needs_csv_quotes(label)) {
            write_csv_quoted("", label, append_byte, (void *)&row);
        } else {
            row = stpcpy(row, label);
        }
        *row++ = v + 1 < pattern->size ? ',' : '\0';
    }
}

/* Enough for the longest label at every vertex, with every letter a quote. */
uint64_t label_row_bytes(const gmine_graph *graph)
{
    uint64_t longest = 0;
    for (uint32_t code = 0; code < graph->facts.label_count; code++) {
        char digits[NAME_NUMBER_SIZE];
        longest = max_u64(longest, strlen(name_text(&graph->label_names, code, digits)));
    }
    return MAX_PATTERN_SIZE * (2 * longest + 3);
}
