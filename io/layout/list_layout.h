/* Decides how to read an edge list from its first rows. docs/formats.md states the rules. */
#pragma once

#include "io/layout/row_sample.h"
#include "io/read_graph.h"
#include "io/rows/row_layout.h"
#include "io/text/unicode.h"

typedef struct {
    row_layout rows;
    char text_separator; /* The separator, should the ids turn out to be text. */
    size_t first_row;    /* Of the sample: the first that is an edge. */
    bool has_header;
} list_layout;

/* Leaves the source at the first edge. */
gmine_status decide_layout(text_source *source, const input_options *options, row_sample *sample,
                           list_layout *layout);

/* The rule of the tenth: a few rows of text among numbers are a mistake, and more are meant. */
static inline bool enough_text(uint64_t text_rows, uint64_t rows)
{
    return text_rows && text_rows * 10 >= rows;
}

void warn_of_mixed_ids(const text_source *source, uint64_t line, excerpt id);

static inline const char *comment_marks(const input_options *options)
{
    return options->comment ? options->comment : "#%";
}
