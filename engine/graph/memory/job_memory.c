#include "engine/graph/memory/job_memory.h"

#include <string.h>

#include "engine/graph/back_ends.h"
#include "engine/graph/memory/graph_image.h"
#include "engine/graph/placement.h"
#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/host_memory.h"

enum { ARRAY_ALIGNMENT = 256 };

gmine_status job_memory_reserve(job_memory *memory, job_array array)
{
    const gmine_graph *graph = memory->graph;
    void **block = &memory->blocks[memory->block_count];
    if (ON_GPU(graph)) {
        RETURN_IF_FAILED(cuda_allocate(graph, array.bytes, false, block));
    } else if (!(*block = host_allocate(graph->context, array.bytes, 1))) {
        return GMINE_ERROR_MEMORY;
    }
    memory->block_count++;
    memcpy(array.pointer, (const void *)block, sizeof *block);
    return GMINE_OK;
}

gmine_status job_memory_allocate(job_memory *memory, work_unit work, const job_array *arrays, size_t count)
{
    const gmine_graph *graph = memory->graph;
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += round_up(arrays[i].bytes, ARRAY_ALIGNMENT);
    }
    char *block = NULL;
    RETURN_IF_FAILED(job_memory_reserve(memory, JOB_ARRAY(block, bytes)));
    char *next = block;
    for (size_t i = 0; i < count; i++) {
        memcpy(arrays[i].pointer, (const void *)&next, sizeof next);
        next += round_up(arrays[i].bytes, ARRAY_ALIGNMENT);
    }
    return ON_GPU(graph) ? cuda_clear(graph, block, bytes) : touch_pages(work, block, bytes);
}

gmine_status job_memory_mirror(job_memory *memory, work_unit work, job_array array, bool follows_mode)
{
    if (ON_GPU(memory->graph)) {
        const void *source = NULL;
        void **block = &memory->blocks[memory->block_count];
        RETURN_IF_FAILED(cuda_allocate(memory->graph, array.bytes, follows_mode, block));
        memory->block_count++;
        memcpy((void *)&source, array.pointer, sizeof source);
        memcpy(array.pointer, (const void *)block, sizeof *block);
        return cuda_upload(memory->graph, work, *block, source, array.bytes);
    }
    return GMINE_OK;
}

void job_memory_free(job_memory *memory)
{
    while (memory->block_count) {
        void *block = memory->blocks[--memory->block_count];
        ON_GPU(memory->graph) ? cuda_release(memory->graph, block) : host_free(block);
    }
}

uint64_t job_bytes_left(const gmine_graph *graph)
{
    return ON_GPU(graph) ? cuda_state_of(graph).bytes_for_jobs : host_bytes_left(graph->context);
}

gmine_status job_csr(const gmine_graph *graph, work_unit work, csr_view *lists)
{
    RETURN_IF_FAILED(graph_make_whole(graph, work));
    *lists = csr_to_copy(graph);
    return GMINE_OK;
}

csr_view csr_to_copy(const gmine_graph *graph)
{
    return ON_GPU(graph) && !lists_are_on_host(graph) ? cuda_state_of(graph).csr : *host_csr(graph);
}

gmine_status job_clear(const gmine_graph *graph, void *array, uint64_t bytes)
{
    if (ON_GPU(graph)) {
        return cuda_clear(graph, array, bytes);
    }
    memset(array, 0, bytes);
    return GMINE_OK;
}

/* A mirror on the CPU is the array itself. */
static gmine_status copy_on_host(void *target, const void *source, uint64_t bytes)
{
    if (target != source) {
        memcpy(target, source, bytes);
    }
    return GMINE_OK;
}

gmine_status job_to_host(const gmine_graph *graph, void *target, const void *source, uint64_t bytes)
{
    return ON_GPU(graph) ? cuda_download(graph, target, source, bytes) : copy_on_host(target, source, bytes);
}

gmine_status csr_part_to_host(const gmine_graph *graph, void *target, const void *source, uint64_t bytes)
{
    return lists_are_on_host(graph) ? copy_on_host(target, source, bytes)
                                    : job_to_host(graph, target, source, bytes);
}

gmine_status job_from_host(const gmine_graph *graph, work_unit work, void *target, const void *source,
                           uint64_t bytes)
{
    return ON_GPU(graph) ? cuda_upload(graph, work, target, source, bytes)
                         : copy_on_host(target, source, bytes);
}

gmine_status job_prefix_sums(const gmine_graph *graph, const uint32_t *values, uint64_t count, uint64_t *sums)
{
    if (ON_GPU(graph)) {
        return cuda_prefix_sums(graph, values, count, sums);
    }
    running_sums(graph->context, values, count, sums);
    return GMINE_OK;
}

gmine_status job_sort_pairs(const gmine_graph *graph, uint32_t *halves[2], uint64_t count, unsigned key_bits)
{
    if (ON_GPU(graph)) {
        return cuda_sort_pairs(graph, halves, count, key_bits);
    }
    sort_pairs_in_halves(halves, count, key_bits);
    return GMINE_OK;
}

gmine_status job_start_copy(const gmine_graph *graph, block_copy copy)
{
    if (ON_GPU(graph)) {
        return cuda_start_copy(graph, &copy);
    }
    if (copy.kind == FILL_WITH_ZEROS) {
        return job_clear(graph, copy.target, copy.bytes);
    }
    copy_or_add(copy.target, copy.source, copy.bytes, copy.kind == ADD_TO_HOST);
    return GMINE_OK;
}

gmine_status job_finish_copies(const gmine_graph *graph, work_unit work)
{
    return ON_GPU(graph) ? cuda_finish_copies(graph, work) : GMINE_OK;
}

void job_abandon_copies(const gmine_graph *graph)
{
    if (ON_GPU(graph)) {
        cuda_abandon_copies(graph);
    }
}

gmine_status host_lists_copy(const gmine_graph *graph, unsigned wanted, csr_view *lists)
{
    csr_view source = csr_to_copy(graph);
    uint64_t offsets = (uint64_t)source.vertex_count + 1;
    *lists = (csr_view){.vertex_count = source.vertex_count, .edge_count = source.edge_count};
    const struct {
        job_array target;
        const void *source;
        unsigned needed_by;
    } copies[] = {
        {JOB_ARRAY(lists->offsets, offsets), source.offsets,
         WITH_OFFSETS | WITH_NEIGHBOURS | WITH_DIRECTIONS},
        {JOB_ARRAY(lists->neighbours, 2 * source.edge_count), source.neighbours, WITH_NEIGHBOURS},
        {JOB_ARRAY(lists->directions, 2 * source.edge_count), source.directions, WITH_DIRECTIONS},
        {JOB_ARRAY(lists->out_offsets, offsets), source.out_offsets, WITH_OUT_OFFSETS | WITH_OUT_NEIGHBOURS},
        {JOB_ARRAY(lists->out_neighbours, source.edge_count), source.out_neighbours, WITH_OUT_NEIGHBOURS},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(copies); i++) {
        if (wanted & copies[i].needed_by) {
            void *copy = host_allocate(graph->context, copies[i].target.bytes, 1);
            memcpy(copies[i].target.pointer, (const void *)&copy, sizeof copy);
            RETURN_IF_FAILED(copy ? csr_part_to_host(graph, copy, copies[i].source, copies[i].target.bytes)
                                  : GMINE_ERROR_MEMORY);
        }
    }
    return GMINE_OK;
}

void host_lists_free(csr_view *lists)
{
    host_free(lists->offsets);
    host_free(lists->neighbours);
    host_free(lists->out_offsets);
    host_free(lists->out_neighbours);
    host_free(lists->directions);
    *lists = (csr_view){0};
}

gmine_status host_lists_borrow(const gmine_graph *graph, unsigned wanted, csr_view *lists)
{
    *lists = *host_csr(graph);
    return ON_GPU(graph) ? host_lists_copy(graph, wanted, lists) : graph_image_charge_in_full(graph->image);
}

void host_lists_return(const gmine_graph *graph, csr_view *lists)
{
    if (ON_GPU(graph)) {
        host_lists_free(lists);
    }
}
