/* Decides where a graph is built and where each job runs. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/graph/operator.h"
#include "engine/runtime/device_description.h"

/* Call before reading an input of about this size (0 if unknown). If the graph will go to a GPU, CUDA
 * starts now, beside the reader. */
gmine_status placement_prepare(gmine_context *context, uint64_t input_bytes);

/* Empties `edges`, whatever the outcome. The caller fills in load_seconds. */
gmine_status graph_create(gmine_context *context, edge_list *edges, bool directed, gmine_graph **graph);

/* For a graph that came built, in host memory. With `device: auto` it stays there until a job is long. */
gmine_status graph_place(gmine_graph *graph);

void graph_free(gmine_graph *graph);

/* What really ran. */
typedef struct {
    char device[24];         /* "cpu" or "cuda:N" */
    const char *memory_mode; /* "host" on the CPU. Static text, as is the strategy. */
    const char *strategy;    /* NULL when no job ran. */
    uint64_t peak_device_bytes;
    uint64_t peak_host_bytes;
    double load_seconds, build_seconds, mine_seconds;
} run_report;

/* Describes the loading alone. */
run_report graph_report(const gmine_graph *graph);

/* A job under way. */
typedef struct {
    gmine_graph *graph;
    const backend *operators;
    double start_time;
} running_job;

/* `core_seconds` is a rough estimate for one CPU core. With `device: auto`, a long job on a small graph
 * moves it to the GPU now. */
gmine_status job_begin(gmine_graph *graph, double core_seconds, running_job *job);

/* For a job that can estimate its work only once it has begun. */
gmine_status job_reconsider(running_job *job, double core_seconds);

/* A rough time on the job's own device. */
double job_seconds(const running_job *job, double core_seconds);

/* The same from a rate of the job's back end, which is that of one core or of one GPU. */
double job_seconds_at_rate(const running_job *job, double items, double seconds_each);

/* Tells the user now if a job is going to take long. `seconds` is for one rank alone, and `advice` may be
 * empty. */
void job_announce(const running_job *job, double seconds, const char *advice);

run_report job_report(const running_job *job, mining_strategy strategy);

/* Lists up to `capacity` GPUs and returns how many there are. If none, `why_none` says why. */
int placement_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE]);
