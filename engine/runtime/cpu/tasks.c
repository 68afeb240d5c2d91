#include "engine/runtime/cpu/tasks.h"

#include "engine/runtime/cpu/thread_pool.h"
#include "prims/atomics.h"
#include "prims/integers.h"

enum { LARGEST_CLAIM = 256 };

struct task_queue {
    /* Atomic, as is the last. Every claim takes its cache line from the other cores, so it is alone there. */
    _Alignas(64) uint64_t claimed;
    _Alignas(64) work_unit work;
    const char *stage;
    uint64_t first, count;
    uint64_t threads;
    task_worker worker;
    void *job;
    gmine_status status;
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
    if (claim->seen >= queue->count || poll_tasks(claim)) {
        return false;
    }
    uint64_t nearer_end = min_u64(claim->seen, queue->count - claim->seen);
    uint64_t size = min_u64(1 + nearer_end / (16 * queue->threads), LARGEST_CLAIM);
    uint64_t claimed = atomic_add_u64(&queue->claimed, size);
    claim->seen = claimed + size;
    if (claimed >= queue->count) {
        return false;
    }
    claim->next = queue->first + queue->count - claimed;
    claim->end = claim->next - min_u64(size, queue->count - claimed);
    return true;
}

static void serve_queue(void *shared, unsigned thread, unsigned threads)
{
    task_queue *queue = shared;
    task_claim claim = {
        .queue = queue, .roots = queue->work.roots, .reports = !thread, .thread = thread, .threads = threads};
    gmine_status status = queue->worker(&claim, queue->job);
    if (status != GMINE_OK) {
        record_failure(queue, status);
    }
}

/* The calling thread keeps reporting until the last task ends, or nobody would hear a request to stop. */
static void keep_reporting(void *queue)
{
    (void)poll_tasks(&(task_claim){.queue = queue, .reports = true});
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
    task_queue queue = {
        .work = work, .stage = stage, .first = first, .count = task_count, .worker = worker, .job = job};
    queue.threads = min_u64(context_threads(work.context), divide_up(task_count, tasks_per_thread));
    run_on_threads(work.context->pool, queue.threads, serve_queue, keep_reporting, &queue);
    return queue.status;
}
