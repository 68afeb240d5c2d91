/* The columns of an edge list, as messages name them, and the check of the chosen ends. */
#pragma once

#include "io/layout/list_layout.h"

typedef struct {
    char text[96];
} column_words;

/* Such as: column 3 ("Account") */
column_words column_text(const list_layout *layout, size_t column);

/* What to type after --columns. */
column_words columns_text(const list_layout *layout, const size_t columns[2]);

/* Warns, and returns true, if another pair of columns fits as well as the ends or better. */
bool warn_of_other_ends(const list_layout *layout);
