/* The kinds of value that options and settings take: how each is read from text, and written back. */
#pragma once

#include "engine/runtime/context.h"

enum { VALUE_TEXT_SIZE = 32 };

typedef struct {
    unsigned min, max;
} size_range;

/* A number of vertices, or a share of them in billionths, so that 10% of 30 is exactly 3. */
typedef struct {
    uint64_t count, billionths;
} support_threshold;

typedef enum { IN_TOTAL, PER_VERTEX, PER_EDGE, PER_GRAPH } per_choice;

/* From PER_VERTEX on. */
extern const char *const per_names[];

enum { WHOLE_SHARE = 1000000000 };

typedef struct {
    /* Completes "... is not". NULL where the option's choices say it. */
    const char *expected;
    /* Leaves the field alone and returns false if the text is wrong. */
    bool (*parse)(const char *text, const char *const *choices, void *field);
    /* Only the types of settings have this. It leaves `text` alone for `auto`. */
    void (*print)(const void *field, const char *const *choices, char text[VALUE_TEXT_SIZE]);
    /* Optional: a better guess than spelling gives at what a wrong text means, or NULL. */
    const char *(*suggest)(const char *text);
} value_type;

/* Each is followed by the type of its field. */
extern const value_type switch_type;          /* bool */
extern const value_type text_type;            /* const char *, which points into the option list */
extern const value_type choice_type;          /* an enum in the order of the choices */
extern const value_type per_type;             /* per_choice, whose choices are among per_names */
extern const value_type whole_type;           /* uint64_t */
extern const value_type positive_type;        /* uint64_t */
extern const value_type positive_or_all_type; /* uint64_t, at its largest for all */
extern const value_type support_type;         /* support_threshold */
extern const value_type fraction_type;        /* double, between 0 and 1 */
extern const value_type anchor_type;          /* anchor_texts, to which it adds */
extern const value_type sizes_type;           /* size_range */
extern const value_type clique_sizes_type;    /* size_range */
extern const value_type min_weight_type;      /* input_options */
extern const value_type condition_type;       /* condition_texts, to which it adds */
extern const value_type threads_type;         /* unsigned */
extern const value_type batch_type;           /* uint64_t */
extern const value_type bytes_type;           /* uint64_t */
extern const value_type device_type;          /* context_settings */
extern const value_type device_share_type;    /* context_settings */
