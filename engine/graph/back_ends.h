/* What each back end does for placement.c and job_memory.c. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

BEGIN_C_LINKAGE

/* Both fill in the slots, the labels and the counts in graph->facts. The first makes the host's CSR, and
 * frees the rows as soon as it can. The second makes the GPU's, unless building does not fit the device
 * budget, and then it does nothing. */
gmine_status cpu_build_graph(gmine_graph *graph, edge_list *edges, work_unit work);
gmine_status cuda_build_graph(gmine_graph *graph, const edge_list *edges, work_unit work);

/* Makes the GPU's CSR from the host's. */
gmine_status cuda_upload_graph(const gmine_graph *graph, work_unit work);

void cuda_free_graph(struct cuda_graph *graph);

typedef struct {
    csr_view csr;
    memory_mode mode; /* Never `auto`. */
    uint64_t peak_bytes, bytes_left;
} cuda_graph_state;

cuda_graph_state cuda_state_of(const gmine_graph *graph);

gmine_status cuda_allocate(const gmine_graph *graph, uint64_t bytes, bool follows_mode, void **block);
void cuda_release(const gmine_graph *graph, void *block);
gmine_status cuda_clear(const gmine_graph *graph, void *block, uint64_t bytes);
gmine_status cuda_download(const gmine_graph *graph, void *target, const void *source, uint64_t bytes);
gmine_status cuda_upload(const gmine_graph *graph, work_unit work, void *target, const void *source,
                         uint64_t bytes);
gmine_status cuda_prefix_sums(const gmine_graph *graph, const uint32_t *values, uint64_t count,
                              uint64_t *sums);

END_C_LINKAGE
