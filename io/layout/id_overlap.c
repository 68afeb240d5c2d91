#include "io/layout/id_overlap.h"

#include <stdlib.h>

#include "engine/runtime/host_memory.h"
#include "io/text/numbers.h"

typedef struct {
    span text;
    uint16_t row, role; /* The role is an index into the layout's columns. */
} sample_cell;

static int compare_cells(const void *first, const void *second)
{
    span a = ((const sample_cell *)first)->text;
    span b = ((const sample_cell *)second)->text;
    return a.length == b.length ? memcmp(a.start, b.start, a.length)
                                : (a.length > b.length) - (a.length < b.length);
}

/* Takes the cells that hold one value. */
static void count_value(const sample_cell *cells, size_t count, bool *joined_rows, id_overlap *overlap)
{
    size_t uses[3] = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        uses[cells[i].role]++;
    }
    for (size_t i = 0; i < count; i++) {
        joined_rows[cells[i].row] |= cells[i].role != WEIGHT_COLUMN && uses[0] + uses[1] > 1;
    }
    overlap->ends_share_ids |= uses[0] && uses[1];
    if (uses[WEIGHT_COLUMN]) {
        overlap->next_values++;
        bool is_text = !looks_numeric(cells->text);
        /* The first ends of a sorted list are small numbers, as weights are. */
        overlap->next_ids += uses[1] || (uses[0] && is_text);
        overlap->next_is_text |= is_text;
    }
}

gmine_status find_id_overlap(gmine_context *context, const row_sample *sample, const list_layout *layout,
                             id_overlap *overlap)
{
    sample_cell *cells = NULL;
    size_t count = 0;
    *overlap = (id_overlap){0};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, cells, 3 * sample->count));
    for (size_t row = layout->first_row; row < sample->count; row++) {
        for (uint16_t role = 0; role < 3; role++) {
            cells[count] =
                (sample_cell){sample_field(sample, row, layout->rows.columns[role]), (uint16_t)row, role};
            count += cells[count].text.length != 0;
        }
    }
    qsort(cells, count, sizeof *cells, compare_cells);
    bool joined_rows[SAMPLE_ROWS] = {false};
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end == count || compare_cells(&cells[first], &cells[end])) {
            count_value(cells + first, end - first, joined_rows, overlap);
            first = end;
        }
    }
    for (size_t row = layout->first_row; row < sample->count; row++) {
        overlap->lone_rows += !joined_rows[row];
        overlap->lone_row = joined_rows[row] ? overlap->lone_row : row;
    }
    host_free(cells);
    return GMINE_OK;
}
