#include "engine/runtime/cpu/tasks.h"

#include <omp.h>
#include <sched.h>
#include <time.h>

#include "prims/atomics.h"
#include "prims/integers.h"

enum { LARGEST_CLAIM = 256, YIELDS_BEFORE_SLEEPING = 2000 };

struct task_queue {
    _Alignas(64) uint64_t claimed; /* Atomic, as are the last two. */
    work_unit work;
    const char *stage;
    uint64_t first, count;
    uint64_t threads;
    gmine_status status;
    int finished_threads;
};

static void record_failure(task_queue *queue, gmine_status status)
{
    gmine_status none = GMINE_OK;
    __atomic_compare_exchange_n(&queue->status, &none, status, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

bool poll_tasks(task_claim *claim)
{
    task_queue *queue = claim->queue;
    if (__atomic_load_n(&queue->status, __ATOMIC_RELAXED) != GMINE_OK) {
        return true;
    }
    if (claim->reports) {
        double claimed = (double)__atomic_load_n(&queue->claimed, __ATOMIC_RELAXED);
        gmine_status status = work_progress(queue->work, queue->stage, claimed / (double)queue->count);
        if (status != GMINE_OK) {
            record_failure(queue, status);
            return true;
        }
    }
    return false;
}

bool claim_more_tasks(task_claim *claim)
{
    task_queue *queue = claim->queue;
    uint64_t claimed = __atomic_load_n(&queue->claimed, __ATOMIC_RELAXED);
    if (claimed >= queue->count || poll_tasks(claim)) {
        return false;
    }
    uint64_t nearer_end = min_u64(claimed, queue->count - claimed);
    uint64_t size = min_u64(1 + nearer_end / (64 * queue->threads), LARGEST_CLAIM);
    claimed = atomic_add_u64(&queue->claimed, size);
    if (claimed >= queue->count) {
        return false;
    }
    claim->next = queue->first + queue->count - claimed;
    claim->end = claim->next - min_u64(size, queue->count - claimed);
    return true;
}

/* The calling thread keeps reporting until the last task ends, or nobody would hear a request to stop. */
static void wait_for_threads(task_claim *claim)
{
    int *finished = &claim->queue->finished_threads;
    for (unsigned waits = 0; __atomic_load_n(finished, __ATOMIC_RELAXED) < omp_get_num_threads(); waits++) {
        (void)poll_tasks(claim);
        if (waits < YIELDS_BEFORE_SLEEPING) {
            sched_yield();
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        }
    }
}

gmine_status run_tasks(work_unit work, const char *stage, uint64_t task_count, uint64_t tasks_per_thread,
                       task_worker worker, void *job)
{
    return run_tasks_between(work, stage, 0, task_count, tasks_per_thread, worker, job);
}

gmine_status run_tasks_between(work_unit work, const char *stage, uint64_t first, uint64_t end,
                               uint64_t tasks_per_thread, task_worker worker, void *job)
{
    uint64_t task_count = end - first;
    if (!task_count) {
        return GMINE_OK;
    }
    task_queue queue = {.work = work, .stage = stage, .first = first, .count = task_count};
    queue.threads = min_u64(context_threads(work.context), divide_up(task_count, tasks_per_thread));
#pragma omp parallel num_threads((int)queue.threads)
    {
        task_claim claim = {.queue = &queue, .roots = work.roots, .reports = omp_get_thread_num() == 0};
        gmine_status status = worker(&claim, job);
        if (status != GMINE_OK) {
            record_failure(&queue, status);
        }
        __atomic_add_fetch(&queue.finished_threads, 1, __ATOMIC_RELAXED);
        if (claim.reports) {
            wait_for_threads(&claim);
        }
    }
    return queue.status;
}
