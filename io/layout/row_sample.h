/* The first rows of a table, from which its layout is decided. */
#pragma once

#include "io/read_graph.h"
#include "io/text/fields.h"
#include "io/text/text_source.h"

enum {
    SAMPLE_ROWS = 1000,
    MAX_TITLE_ROWS = 32, /* A header is looked for this far down. */
    TELLING_ROWS = 5     /* Fewer rows show no habit. */
};

typedef struct {
    span text;
    uint64_t line;
} sample_row;

typedef struct {
    sample_row rows[SAMPLE_ROWS]; /* Without comments and empty rows. */
    size_t count;
    bool whole_file;
    char separator;      /* The one that was named, or that most rows call for. */
    sample_row preamble; /* The lines above the first row, as far as its window holds them. */
} row_sample;

/* Passes over leading comments, and leaves the sampled rows unread. `separator` is 0 unless it is known. */
gmine_status take_sample(text_source *source, const char *comment, char separator, row_sample *sample);

/* Whether these two columns both hold a number of some kind. */
bool is_numeric_row(span line, char separator, const size_t columns[2]);

static inline span sample_field(const row_sample *sample, size_t row, size_t column)
{
    return field_at(sample->rows[row].text, sample->separator, column);
}

static inline size_t sample_width(const row_sample *sample, size_t row)
{
    return count_fields(sample->rows[row].text, sample->separator);
}
