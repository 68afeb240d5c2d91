#include "io/table/label_row.h"

#include <string.h>

static char *append_csv_field(char *end, const char *text)
{
    bool quoted = !*text || strpbrk(text, ",\"\r\n") || *text == ' ' || text[strlen(text) - 1] == ' ';
    if (quoted) {
        *end++ = '"';
    }
    for (; *text; text++) {
        if (*text == '"') {
            *end++ = '"';
        }
        *end++ = *text;
    }
    if (quoted) {
        *end++ = '"';
    }
    return end;
}

void write_label_row(const name_table *names, const pattern_id *pattern, char *row)
{
    for (unsigned v = 0; v < pattern->size; v++) {
        char digits[NAME_NUMBER_SIZE];
        row = append_csv_field(row, name_text(names, pattern->labels[v], digits));
        *row++ = v + 1 < pattern->size ? ',' : '\0';
    }
}

/* Room for the longest label at every vertex, with every letter a quote. */
uint64_t label_row_bytes(const gmine_graph *graph)
{
    uint64_t longest = 0;
    for (uint32_t code = 0; code < graph->facts.label_count; code++) {
        char digits[NAME_NUMBER_SIZE];
        longest = max_u64(longest, strlen(name_text(&graph->label_names, code, digits)));
    }
    return MAX_PATTERN_SIZE * (2 * longest + 3);
}
