/* What KONECT and SNAP declare in the comments at the top of an edge list. */
#pragma once

#include "io/text/text_source.h"

typedef struct {
    bool is_konect;
    bool symmetric, bipartite;
    bool removes_edges;             /* The third column is +1 or -1. */
    uint64_t row_count, count_line; /* The line is 0 if no count is declared. */
} list_declarations;

/* Looks at the source's unread text, and takes none of it. */
list_declarations read_declaring_comments(const text_source *source);
