/* What each back end does for placement.c and job_memory.c. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/graph/memory/hot_pages.h"
#include "engine/runtime/block_copy.h"
#include "engine/runtime/work.h"

BEGIN_C_LINKAGE

/* From now on, the graph's job memory is the GPU's. */
gmine_status cuda_attach_graph(const gmine_graph *graph);
bool cuda_can_build_at_once(const gmine_graph *graph, const edge_list *edges);

/* Both fill in the slots, the labels and the counts in graph->facts. The first makes the host's CSR, and
 * frees the rows as soon as it can. The second makes the GPU's. */
gmine_status cpu_build_graph(gmine_graph *graph, edge_list *edges, work_unit work);
gmine_status cuda_build_graph(gmine_graph *graph, const edge_list *edges, work_unit work);

/* For a graph that is on the host. The first tells whether its lists are so large that they had best stay
 * there, and the second copies them to where the mode wants them, or `pages` if that is not NULL. */
gmine_status cuda_choose_mode(const gmine_graph *graph, bool *will_stream);
gmine_status cuda_upload_lists(const gmine_graph *graph, work_unit work, const page_choice *pages);

/* Speeds up copies from the lists that are on the host. They must not be a stored graph's. */
gmine_status cuda_pin_lists(const gmine_graph *graph);

void cuda_free_graph(struct cuda_graph *graph);

typedef struct {
    csr_view csr;
    memory_mode mode; /* Never `auto`. */
    double device_share;
    bool may_spill; /* From mode gpu. */
    uint64_t peak_bytes, bytes_for_jobs, largest_pool;
    uint64_t bytes_for_lists; /* Of those that are still on the host. */
    uint64_t page_bytes;      /* 0 unless the mode is combined. */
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
gmine_status cuda_sort_pairs(const gmine_graph *graph, uint32_t *halves[2], uint64_t count,
                             unsigned key_bits);
gmine_status cuda_open_pool(const gmine_graph *graph, uint64_t bytes);
void cuda_close_pool(const gmine_graph *graph);
gmine_status cuda_start_spilling(const gmine_graph *graph);
gmine_status cuda_start_copy(const gmine_graph *graph, const block_copy *copy);
gmine_status cuda_finish_copies(const gmine_graph *graph, work_unit work);
void cuda_abandon_copies(const gmine_graph *graph);

END_C_LINKAGE
