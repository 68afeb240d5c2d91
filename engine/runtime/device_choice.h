/* The CUDA back end, as the jobs see it. A build without CUDA has the same functions, and finds no GPU. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/device_description.h"

BEGIN_C_LINKAGE

/* Lists up to `capacity` GPUs and returns how many there are. If none, `why_none` says why. */
int cuda_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE]);

/* Starts a GPU in the background. Fails only if it is clear at once that there is none. */
gmine_status cuda_begin_start(gmine_context *context, int index);

/* Starts a GPU if need be, and waits until it is ready. */
gmine_status cuda_start(gmine_context *context, int index);

/* The rest need a started GPU. */

extern const struct backend cuda_backend;

/* Fills in graph->cuda, the host's slots and labels, and the counts in graph->facts. If building does not fit
 * the device budget, it does nothing and leaves graph->cuda NULL. */
gmine_status cuda_build_graph(gmine_graph *graph, const edge_list *edges);

/* Makes graph->cuda from graph->host. */
gmine_status cuda_upload_graph(gmine_graph *graph);

void cuda_free_graph(struct cuda_graph *graph);

typedef struct {
    const struct backend *operators;
    memory_mode mode; /* Never `auto`. */
    uint64_t peak_bytes;
} cuda_graph_state;

cuda_graph_state cuda_state_of(const struct cuda_graph *graph);

END_C_LINKAGE
