/* Chooses the method for each of some patterns, by its time on one graph.
 *
 * The degrees alone give each pattern a plan. If that is long enough to repay it, the plan is sampled on the
 * graph and tuned, and the other methods are sampled too. Work that patterns share, such as pair tables, is
 * taken on only if it saves them more than it costs. */
#pragma once

#include "engine/equations/methods.h"
#include "engine/pattern/tally.h"

/* It starts with the fields down to `ranks` set. */
typedef struct {
    const gmine_graph *graph;
    match_kind kind;
    scratch_budget budget;
    table_reach tables; /* The most that the budget allows. */
    uint64_t job_bytes;
    uint32_t ranks;

    graph_model model;
    csr_view lists; /* Empty until something is worth sampling. */
    pass_times passes;
    bool has_passes;
    uint32_t due; /* The shared work that earlier patterns have taken on. */
} method_chooser;

/* The patterns are canonical and connected. */
gmine_status choose_methods(method_chooser *chooser, work_unit work, const pattern_count *rows, size_t count,
                            chosen_method *chosen);

time_estimate pair_tables_time(const method_chooser *chooser);

void method_chooser_free(method_chooser *chooser);
