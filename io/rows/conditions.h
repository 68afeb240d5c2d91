/* --keep: conditions on the cells of a row. */
#pragma once

#include "io/read_graph.h"
#include "io/text/fields.h"

/* A column as the user names it. */
typedef struct {
    span name;    /* Empty if a number was given. */
    size_t index; /* From 0. For a name, it is set once the header is found. */
} column_choice;

/* False if the text is neither a name nor a number from 1. Quotes make a number a name. */
bool read_column_choice(field text, column_choice *choice);

/* The same for an option's value. */
gmine_status read_column_option(gmine_context *context, const char *flag, const char *value,
                                column_choice *choice);

typedef struct {
    column_choice column;
    bool takes_less, takes_equal, takes_greater;
    span value;
    bool is_number;
    long double number; /* Wide enough for any 64-bit id. */
} row_condition;

typedef struct {
    row_condition conditions[MAX_CONDITIONS];
    size_t count;
} row_filter;

gmine_status read_row_filter(gmine_context *context, const input_options *options, row_filter *filter);

typedef enum { ROW_KEPT, ROW_DROPPED, ROW_LACKS_NUMBER } row_verdict;

/* A missing value is neither less nor greater than anything. */
row_verdict judge_cell(const row_condition *condition, const field *cell, bool decimal_comma);

/* `cell` gets the one that decided. */
row_verdict judge_row(const row_filter *filter, span row, char separator, span *cell);

#define LACKS_NUMBER "--keep compares this with a number, but it is none"

void tell_of_dropped_rows(gmine_context *context, const row_filter *filter, uint64_t dropped, uint64_t kept);
