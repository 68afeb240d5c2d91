/* The one table of options and settings, and the reading of option lists against it. */
#pragma once

#include "api/options/value_types.h"
#include "engine/sample/estimate.h"
#include "io/pattern/pattern_input.h"
#include "io/read_graph.h"

#define SCOPE_LOAD "load"
#define SCOPE_EXPANSION "expansion"
#define SCOPE_SETTINGS "settings"
#define SCOPE_COMMAND "command"

/* A field for everything in the table. Each call reads those of its own scope. */
typedef struct {
    size_range size;
    bool has_size; /* Rather than the default. */
    bool labels;
    const char *plot;
    support_threshold min_support;
    uint64_t max_edges;
    uint64_t samples, first_sample, seed;
    int null;
    bool profile;
    sampling_goal sampling;
    bool non_induced;
    bool directed;
    const char *pattern, *pattern_labels, *pattern_edge_labels;
    anchor_texts anchors;
    bool mappings;
    bool induced;
    bool maximal;
    per_choice per;
    bool list, list_graphs;
    uint64_t limit; /* 0 for none. */
    const char *within;
    int ties; /* Among tie_names. */
    bool edges;
    input_options input;
    context_settings settings;
    /* The program acts on its own flags, so their values are checked and then dropped here. */
    union {
        bool flag;
        int choice;
        const char *text;
    } unused;
} option_values;

typedef struct {
    gmine_option about;
    const value_type *type;
    size_t field; /* Its offset in option_values. */
} option_row;

/* An upper bound, for arrays with an item a row. */
enum { MAX_OPTIONS = 128 };

extern const char *const tie_names[];
extern const option_row option_table[];
extern const size_t option_count;

bool option_in_scope(const option_row *row, const char *scope);

/* `text` is NULL if no value was given. */
gmine_status option_assign(gmine_context *context, const option_row *row, const char *text,
                           option_values *values);

/* Starts from the scope's defaults. Of an option given twice, the last stands, but conditions and anchors add
 * up. */
gmine_status options_read(gmine_context *context, const char *scope, const char *const *options,
                          option_values *values);

bool option_is_listed(const char *const *options, const char *name);
