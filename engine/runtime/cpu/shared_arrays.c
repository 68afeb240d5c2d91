#include "engine/runtime/cpu/shared_arrays.h"

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "prims/atomics.h"
#include "prims/integers.h"

enum { PARTS = 256, PARALLEL_FROM = 1 << 16, PAGE_BYTES = 1 << 12, BYTES_PER_TASK = 4 << 20 };

typedef struct {
    volatile char *block;
    uint64_t bytes;
} page_job;

static gmine_status page_worker(task_claim *claim, void *shared)
{
    const page_job *job = shared;
    for (uint64_t task = 0; next_task(claim, &task);) {
        uint64_t end = min_u64((task + 1) * BYTES_PER_TASK, job->bytes);
        for (uint64_t byte = task * BYTES_PER_TASK; byte < end; byte += PAGE_BYTES) {
            job->block[byte] = 0;
        }
    }
    return GMINE_OK;
}

gmine_status touch_pages(work_unit work, void *block, uint64_t bytes)
{
    page_job job = {block, bytes};
    return run_tasks(work, "taking memory", divide_up(bytes, BYTES_PER_TASK), 1, page_worker, &job);
}

typedef struct {
    const uint32_t *values;
    uint64_t count, step;
    uint64_t *sums;
    uint64_t part_sums[PARTS];
} sum_job;

static void sum_part(void *shared, uint64_t part)
{
    sum_job *job = shared;
    uint64_t sum = 0;
    for (uint64_t i = part * job->step, end = min_u64(i + job->step, job->count); i < end; i++) {
        sum += job->values[i];
    }
    job->part_sums[part] = sum;
}

static void write_sums(void *shared, uint64_t part)
{
    const sum_job *job = shared;
    uint64_t sum = 0;
    for (unsigned earlier = 0; earlier < part; earlier++) {
        sum += job->part_sums[earlier];
    }
    for (uint64_t i = part * job->step, end = min_u64(i + job->step, job->count); i < end; i++) {
        job->sums[i + 1] = sum += job->values[i];
    }
}

void running_sums(const gmine_context *context, const uint32_t *values, uint64_t count, uint64_t *sums)
{
    sum_job job = {values, count, divide_up(count, PARTS), sums, {0}};
    run_items(context->pool, PARTS, count >= PARALLEL_FROM, sum_part, &job);
    run_items(context->pool, PARTS, count >= PARALLEL_FROM, write_sums, &job);
    sums[0] = 0;
}

typedef struct {
    const uint32_t *values;
    uint32_t largest;
} largest_search;

static void find_largest(void *shared, uint64_t first, uint64_t end)
{
    largest_search *search = shared;
    uint32_t largest = 0;
    for (uint64_t i = first; i < end; i++) {
        largest = max_u32(largest, search->values[i]);
    }
    atomic_raise_u32(&search->largest, largest);
}

uint32_t largest_of(const gmine_context *context, const uint32_t *values, uint32_t count)
{
    largest_search search = {values, 0};
    run_ranges(context->pool, count, PARALLEL_FROM, find_largest, &search);
    return search.largest;
}
