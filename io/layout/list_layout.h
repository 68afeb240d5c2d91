/* Decides how to read an edge list from its first rows. docs/formats.md states the rules.
 *
 * header.c finds the row of headings, if there is one; columns.c chooses the ends and the weight by those
 * headings, and rival_ends.c checks them against the values; format_warnings.c looks for signs that the file
 * is no edge list at all. */
#pragma once

#include "io/layout/sample_profile.h"
#include "io/rows/row_findings.h"

typedef enum {
    HEADER_NONE,
    HEADER_DOUBTED,   /* It looks like one, but is read as an edge. */
    HEADER_COMMENTED, /* It is a comment line. */
    HEADER_TITLE,     /* It is just words above numbers. */
    HEADER_SURE
} header_kind;

/* A first row of numbers that may be counts. Only the number of rows can tell. */
typedef struct {
    uint64_t line; /* 0 if it cannot be. */
    uint64_t edge_count;
    bool of_matrix, of_lists;
} possible_counts;

typedef struct {
    text_source *source;
    const input_options *options;
    bool starts_with_header; /* As a table from memory does. */
    bool declares_columns;   /* As a KONECT file does. */
    bool bipartite;

    row_sample sample;
    sample_profile profile;            /* Of the rows below any header. */
    column_choice given[READ_COLUMNS]; /* From the options in `column_flags`. */
    size_t given_count;                /* By --columns. */

    header_kind header_kind;
    sample_row header;
    char header_separator; /* It may differ from that of the numbers below. */
    size_t unheaded;       /* 1 if the rows start with a name that has no heading, as R writes them. */
    size_t first_row;      /* Of the sample: the first that is an edge. */

    row_layout rows;
    char text_separator; /* The separator, should the ids turn out to be text. */
    row_findings above;  /* In the comments above the first row. */
    possible_counts counts;
} list_layout;

/* The caller sets the first five fields, and zeroes the rest. Leaves the source at the first edge. The sample
 * lives until the source's next window. */
gmine_status decide_layout(list_layout *layout);

gmine_status find_header(list_layout *layout);
gmine_status choose_columns(list_layout *layout);
gmine_status check_sample(list_layout *layout);

/* Warns if the first row turns out to have been counts, once `rows` have been read. */
void check_counts(const list_layout *layout, uint64_t rows);

/* Empty where there is none. */
static inline span heading_of(const list_layout *layout, size_t column)
{
    return layout->header_kind && column >= layout->unheaded
               ? field_at(layout->header.text, layout->header_separator, column - layout->unheaded)
               : span_of("");
}

/* The rule of the tenth: a few rows of text among numbers are a mistake, and more are meant. */
static inline bool enough_text(uint64_t text_rows, uint64_t rows)
{
    return text_rows && text_rows * 10 >= rows;
}

void warn_of_mixed_ids(const text_source *source, uint64_t line, excerpt id);

/* Whether --graph-column or --time takes this column, so that it is no end by default. */
static inline bool is_set_apart(const list_layout *layout, size_t column)
{
    return (layout->rows.has_graphs && column == layout->given[GRAPH_COLUMN].index) ||
           (layout->rows.timed && column == layout->given[TIME_COLUMN].index);
}
