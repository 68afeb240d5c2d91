/* Embedding expansion: the engine that users program, and the independent check of all other methods.
 *
 * Idea: an embedding is a connected list of vertices. A step gives each embedding its candidates from the
 * lists of its vertices, scans their numbers, writes one row for each and keeps the valid rows. The rows of
 * all steps form a tree, the embedding table. This is the design of GAMMA (Hu, Zou, Özsu, ICDE 2023), with
 * the canonical extension of Arabesque (SOSP 2015) and ESU (Wernicke 2006).
 *
 * A batch is a range of candidates, so it may begin and end inside one hub's list, and batches are finished
 * depth first: memory is bounded on any graph. The last step is aggregated by pattern, and never written.
 * Where sibling_pairs.h applies, neither is the one before it. */
#pragma once

#include "engine/expand/embedding_table.h"
#include "engine/graph/operator.h"
#include "engine/runtime/cost_model.h"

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
    const uint64_t *ids; /* By vertex, for visitors on the device; or NULL. */
    bool by_labels;
    double expected_candidates[MAX_LEVELS]; /* By step, for reporting progress. */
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

/* Follows an even sample of the candidates down the levels, in milliseconds, and sets expected_candidates. It
 * calls no visitor, so it is too high for a program that filters. */
gmine_status estimate_expansion(const gmine_graph *graph, expansion_program *program, work_unit work,
                                bool aggregated, time_estimate *time);

/* Fills the sink's empty `patterns` with the last level by canonical pattern, summed over the ranks. Without
 * them, the visitors are all that sees it. */
gmine_status expand_embeddings(const gmine_graph *graph, const expansion_program *program, work_unit work,
                               result_sink sink);
