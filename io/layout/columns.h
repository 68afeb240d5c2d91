/* The columns of an edge list, as ends and as messages name them. */
#pragma once

#include "io/layout/headings.h"
#include "io/layout/list_layout.h"

/* How well two columns would serve as the ends. */
typedef struct {
    size_t columns[2];
    bool of_ids, numeric;
    size_t shared, pairs;
    pair_strength strength;
} pair_fit;

/* Leaves out `pairs`, which costs most. */
pair_fit fit_of(const list_layout *layout, size_t first, size_t second);

/* By its values, and unless its heading says that it is a time or a weight. */
bool holds_ids(const list_layout *layout, size_t column);

/* Past the row numbers that pandas and R write, once for each time that the table was saved. */
size_t first_data_column(const list_layout *layout);

static inline bool is_end(const list_layout *layout, size_t column)
{
    return column == layout->rows.columns[0] || column == layout->rows.columns[1];
}

typedef struct {
    char text[96];
} column_words;

/* Such as: column 3 ("Account") */
column_words column_text(const list_layout *layout, size_t column);

/* What to type after --columns. */
column_words columns_text(const list_layout *layout, const size_t columns[2]);

/* Warns, and returns true, if another pair of columns fits as well as the ends or better. */
bool warn_of_other_ends(const list_layout *layout);
