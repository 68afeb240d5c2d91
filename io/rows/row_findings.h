/* What parsing drops, merges or doubts is counted here, so that the user hears of it. */
#pragma once

#include "io/rows/row_layout.h"
#include "io/text/text_source.h"
#include "io/text/unicode.h"

typedef enum {
    FOUND_TEXT,           /* A row that holds something else, in a list that was taken for whole numbers. */
    FOUND_COMMENTED_ID,   /* A comment that would be a row whose first id starts with the mark. */
    FOUND_COMMENTED_EDGE, /* A comment that would be a row of numbers without the mark. */
    FOUND_ROW_IN_QUOTES,  /* A line inside a quoted field that would be a row by itself. */
    FOUND_PADDED_ID,      /* A row with a number that has leading zeros. */
    FOUND_ROUNDED_ID,     /* A row with a number that has lost digits. */
    FOUND_WATCHED,        /* A row with what the layout watches for. */
    FOUND_DROPPED,        /* By --keep. */
    FOUND_ROUNDED_TIME,
    FOUND_CLOCK_APART,  /* A bare date, with a time of day in the next column. */
    FOUND_NUMERIC_TIME, /* These three are in the order of time_kind. */
    FOUND_UNZONED_TIME,
    FOUND_ZONED_TIME,
    FINDING_KINDS
} finding_kind;

typedef struct {
    uint64_t count;
    uint64_t first_line;
    excerpt first;
} finding;

/* Zeroed at first. */
typedef struct {
    uint64_t rows; /* Those that are kept, the rows of text too. */
    finding found[FINDING_KINDS];
    bool has_negative_id;
    /* Two spellings of one number differ in length, and the longer one is padded. */
    uint64_t longest_padded, shortness; /* The complement of the fewest digits in an id. */
} row_findings;

void add_finding(row_findings *findings, finding_kind kind, uint64_t line, span example);

/* `later` counts its lines from `lines_before`. */
void join_findings(row_findings *findings, const row_findings *later, uint64_t lines_before);

/* Counts a comment line if it has the shape of a row. */
void inspect_comment(const row_layout *layout, span line, uint64_t number, row_findings *findings);

/* Counts those further lines of a record that have the shape of a row. */
void inspect_record(const row_layout *layout, span record, uint64_t number, row_findings *findings);

/* Tells of all but the rows of text. */
void tell_findings(const text_source *source, const input_options *options, const row_layout *layout,
                   const row_findings *findings);

/* The kind of all the times, or an error. */
gmine_status find_time_kind(const text_source *source, const row_findings *findings, time_kind *kind);

void warn_of_zero_weights(const text_source *source, const finding *zeros, span column);
void warn_of_rounded_ids(const text_source *source, const finding *rounded);
