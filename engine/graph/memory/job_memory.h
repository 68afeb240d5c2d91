/* A job's arrays, on the device that the graph is on, so that code above the back ends is written once. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/block_copy.h"
#include "engine/runtime/work.h"

enum { MAX_JOB_BLOCKS = 8 };

/* Owns the blocks. It starts with only `graph` set, and the graph must not move while it holds any. */
typedef struct {
    const gmine_graph *graph;
    void *blocks[MAX_JOB_BLOCKS];
    unsigned block_count;
} job_memory;

typedef struct {
    void *pointer; /* To the pointer that receives the array. */
    uint64_t bytes;
} job_array;

#define JOB_ARRAY(array, count) ((job_array){(void *)&(array), (count) * sizeof *(array)})

/* Zeroed arrays in one block, because taking a block from a GPU is slow. */
gmine_status job_memory_allocate(job_memory *memory, work_unit work, const job_array *arrays, size_t count);

/* One array of which the job may use little. It is not touched, so only on the host is it zeroed. */
gmine_status job_memory_reserve(job_memory *memory, job_array array);

/* Replaces the pointer to a host array with one to a copy on the GPU; on the CPU it changes nothing. An array
 * as large as the edges `follows_mode`, and others stay on the device while there is plenty. */
gmine_status job_memory_mirror(job_memory *memory, work_unit work, job_array array, bool follows_mode);

void job_memory_free(job_memory *memory);

/* What the budget still allows where the back end works fastest. */
uint64_t job_bytes_left(const gmine_graph *graph);

/* The whole CSR, as the back end reads it. */
gmine_status job_csr(const gmine_graph *graph, work_unit work, csr_view *lists);

/* The CSR wherever it now is, to be copied from. */
csr_view csr_to_copy(const gmine_graph *graph);
gmine_status csr_part_to_host(const gmine_graph *graph, void *target, const void *source, uint64_t bytes);

gmine_status job_clear(const gmine_graph *graph, void *array, uint64_t bytes);
gmine_status job_to_host(const gmine_graph *graph, void *target, const void *source, uint64_t bytes);
gmine_status job_from_host(const gmine_graph *graph, work_unit work, void *target, const void *source,
                           uint64_t bytes);

/* Writes count + 1 sums, of which the first is 0. */
gmine_status job_prefix_sums(const gmine_graph *graph, const uint32_t *values, uint64_t count,
                             uint64_t *sums);

/* Each half holds `count` keys, and from the next multiple of 4 on their values. Sorts those of the first,
 * stably, and may exchange the two pointers. */
gmine_status job_sort_pairs(const gmine_graph *graph, uint32_t *halves[2], uint64_t count, unsigned key_bits);

/* Copies that a GPU makes in their order, while other kernels run. After a failure, abandon them before their
 * blocks are freed. */
gmine_status job_start_copy(const gmine_graph *graph, block_copy copy);
gmine_status job_finish_copies(const gmine_graph *graph, work_unit work);
void job_abandon_copies(const gmine_graph *graph);

/* Lists come with their offsets. */
enum {
    WITH_NEIGHBOURS = 1,
    WITH_DIRECTIONS = 2,
    WITH_OUT_NEIGHBOURS = 4,
    WITH_OFFSETS = 8,
    WITH_OUT_OFFSETS = 16
};

/* Copies those lists to the host. Call host_lists_free() even after a failure. */
gmine_status host_lists_copy(const gmine_graph *graph, unsigned wanted, csr_view *lists);
void host_lists_free(csr_view *lists);

/* The same without a copy where the graph is on the host. It must not move until they are returned. */
gmine_status host_lists_borrow(const gmine_graph *graph, unsigned wanted, csr_view *lists);
void host_lists_return(const gmine_graph *graph, csr_view *lists);
