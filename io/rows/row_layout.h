/* How to read each row of a file. It is decided once, from the file's start. */
#pragma once

#include "engine/graph/attributes/name_table.h"
#include "io/rows/conditions.h"

enum {
    WEIGHT_COLUMN = 2,
    LABEL_COLUMN = 3,
    GRAPH_COLUMN = 4,
    TIME_COLUMN = 5,
    READ_COLUMNS = 6,
    HEADING_SIZE = 64
};

static const char *const column_flags[READ_COLUMNS] = {"--columns",     "--columns",      "--columns",
                                                       "--edge-labels", "--graph-column", "--time"};

#define NEEDS_WEIGHT "--min-weight needs a number in the weight column; --columns can name another"

#define NEEDS_LABEL "--edge-labels needs a label in every row; --keep can drop the rows that have none"

#define NEEDS_GRAPH "--graph-column needs a graph in every row; --keep can drop the rows that have none"

/* What the weight column holds. A further part stands in the next column. */
typedef enum {
    WEIGHT_REAL,
    WEIGHT_COMPLEX, /* Its magnitude counts. */
    WEIGHT_EVENT    /* +1 adds the edge and -1 removes it, perhaps at a time. */
} weight_form;

/* What to look for in the weight column while it is not used. */
typedef enum { WATCH_NOTHING, WATCH_ZEROS, WATCH_LABELS } column_watch;

typedef struct {
    const char *comment; /* The characters that start a comment line. */
    size_t
        columns[READ_COLUMNS]; /* The two ends, the weight, the edge label, the graph and the time, from 0. */
    size_t narrowest, widest;  /* The fields in the sampled rows; 0 if there are none. */
    row_filter filter;
    weight_form weights;
    column_watch watch;
    char usual_label[HEADING_SIZE]; /* Any other shows that the edges have labels. */
    char separator;                 /* ' ' is any run of spaces and tabs. */
    bool weighted, labelled, has_graphs, timed;
    bool text_ids;
    bool has_sampled_rows;          /* Without any, the ids may yet be of either kind. */
    bool tally_text_rows;           /* Rows of text among numbers are counted, rather than refused at once. */
    char headings[2][HEADING_SIZE]; /* Of the ends. To meet them again is an error. */

    /* Where rows start with a tag: its letters, and what is wrong with any other line, or NULL. */
    const char *tags;
    const char *(*other_line_problem)(span line);

    /* Where the file declares its vertices: their rising numbers, and how many each end may name. */
    const name_table *declared;
    uint32_t declared_counts[2];
} row_layout;
