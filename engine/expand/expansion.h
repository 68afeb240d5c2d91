/* The expansion engine: grows embeddings a step at a time, in batches that are finished depth first, so that
 * memory is bounded on any graph. */
#pragma once

#include "engine/expand/embedding_table.h"
#include "engine/graph/placement.h"

/* Sees each batch of a level, and may clear validity flags. */
typedef struct {
    unsigned level;
    bool on_device;
    gmine_status (*call)(void *user, const flat_rows *rows, const device_handles *handles);
    void *user;
} batch_visitor;

enum { MAX_VISITORS = 64 };

typedef struct {
    expansion_step steps[MAX_LEVELS]; /* The first is a STEP_START. */
    unsigned step_count;
    batch_visitor visitors[MAX_VISITORS];
    unsigned visitor_count;
    const uint64_t *ids; /* By rank, for visitors on the device; or NULL. */
    bool by_labels;
} expansion_program;

/* Reaches every connected set of `size` vertices once. */
expansion_program census_program(unsigned size, bool directed, bool by_labels);

/* Reaches every clique once. */
expansion_program clique_program(unsigned size, bool directed);

/* The most vertices that an embedding of this level can have. */
static inline unsigned level_width(unsigned level)
{
    return min_u32(level + 1, MAX_PATTERN_SIZE);
}

typedef struct {
    double candidates; /* Of the last step. */
    double tests;      /* Of a candidate against a position, in all steps. */
} expansion_estimate;

/* Follows an even sample of the candidates down the levels, in milliseconds. It calls no visitor, so it is
 * too high for a program that filters. */
gmine_status expansion_estimate_work(const running_job *job, const expansion_program *program,
                                     bool aggregated, expansion_estimate *estimate);

/* For one CPU core, and for the job's own device. */
double expansion_core_seconds(double tests);
double expansion_seconds(const running_job *job, double tests);

/* Fills the empty `counts` with the last level by canonical pattern. With NULL, the visitors are all that
 * sees it. */
gmine_status expansion_run(const running_job *job, const expansion_program *program,
                           const expansion_estimate *estimate, pattern_tally *counts);

/* For a job of one expansion: estimates it, settles the device, says if it will be long, and runs it. */
gmine_status expansion_place_and_run(running_job *job, const expansion_program *program, const char *advice,
                                     pattern_tally *counts);
