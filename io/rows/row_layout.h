/* How to read each row of a file. It is decided once, from the file's start. */
#pragma once

#include "engine/graph/name_table.h"
#include "io/text/text.h"

enum { WEIGHT_COLUMN = 2, HEADING_SIZE = 64 };

typedef struct {
    char separator;      /* ' ' is any run of spaces and tabs. */
    const char *comment; /* The characters that start a comment line. */
    size_t columns[3];   /* The two ends and the weight, from 0. */
    bool weighted;
    bool text_ids;
    bool tally_text_rows;           /* Rows of text among numbers are counted, rather than refused at once. */
    char headings[2][HEADING_SIZE]; /* Of the ends. To meet them again is an error. */

    /* Where rows start with a tag: its letters, and what is wrong with any other line, or NULL. */
    const char *tags;
    const char *(*other_line_problem)(span line);

    /* Where the file declares its vertices: their rising numbers, and how many each end may name. */
    const name_table *declared;
    uint32_t declared_counts[2];
} row_layout;
