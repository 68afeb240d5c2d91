/* The life of a graph: where it is built, and when it moves to a GPU.
 *
 * The GPU builds it, at once or in pieces, if the device budget allows, and otherwise the host does; all give
 * the same arrays. A stored graph starts on the host, and with `device: auto` moves with its first long job.
 * Lists that are too large for the GPU stay on the host until a job comes that cannot stream them. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/graph/memory/hot_pages.h"
#include "engine/runtime/cost_model.h"
#include "engine/runtime/work.h"

BEGIN_C_LINKAGE

/* Empties `edges`, whatever the outcome. The caller fills in load_seconds. */
gmine_status graph_create(gmine_context *context, edge_list *edges, bool directed, gmine_graph **graph);

/* The same for a graph that a job makes for itself. It takes the settings that bound to the model. */
gmine_status graph_create_internal(const gmine_graph *model, work_unit work, edge_list *edges, bool directed,
                                   gmine_graph **graph);

/* Readies a graph for work of about this length. It moves to a GPU if the settings ask for one, or leave it
 * open and the work is long. */
gmine_status graph_place(const gmine_graph *graph, time_estimate time, work_unit work);

/* Comes before any work that reads the lists in place. It gives a GPU those that were left on the host, and
 * charges a stored graph that was larger than the host budget. */
gmine_status graph_make_whole(const gmine_graph *graph, work_unit work);

/* May come before that, for work that reads the lists at random. If they are still to be split between a GPU
 * and the host, the GPU gets the pages that this work reads most. */
gmine_status graph_place_hot_pages(const gmine_graph *graph, work_unit work, path_sampler follow,
                                   const void *job);

void graph_free(gmine_graph *graph);

/* What really ran. */
typedef struct {
    char device[24];         /* "cpu" or "cuda:N" */
    const char *memory_mode; /* "host" on the CPU. Static text, as is the strategy. */
    const char *strategy;    /* NULL when no job ran. */
    uint64_t peak_device_bytes;
    uint64_t peak_host_bytes;
    double load_seconds, build_seconds, mine_seconds;
    double expected_seconds; /* Of mining; 0 if the job had no estimate. */
    uint64_t build_bus_bytes, mine_bus_bytes;
} run_report;

/* A job's total time runs from here until its table is made. */
void graph_start_clock(const gmine_graph *graph);

/* Describes the loading alone. */
run_report graph_report(const gmine_graph *graph);

END_C_LINKAGE
