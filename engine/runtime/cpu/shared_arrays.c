#include "engine/runtime/cpu/shared_arrays.h"

#include "engine/runtime/cpu/tasks.h"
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

void running_sums(const gmine_context *context, const uint32_t *values, uint64_t count, uint64_t *sums)
{
    uint64_t step = divide_up(count, PARTS);
    uint64_t part_sums[PARTS];
#pragma omp parallel num_threads(context_threads(context)) if (count >= PARALLEL_FROM)
    {
#pragma omp for
        for (unsigned part = 0; part < PARTS; part++) {
            uint64_t sum = 0;
            for (uint64_t i = part * step; i < min_u64((part + 1) * step, count); i++) {
                sum += values[i];
            }
            part_sums[part] = sum;
        }
#pragma omp for nowait
        for (unsigned part = 0; part < PARTS; part++) {
            uint64_t sum = 0;
            for (unsigned earlier = 0; earlier < part; earlier++) {
                sum += part_sums[earlier];
            }
            for (uint64_t i = part * step; i < min_u64((part + 1) * step, count); i++) {
                sums[i + 1] = sum += values[i];
            }
        }
    }
    sums[0] = 0;
}
