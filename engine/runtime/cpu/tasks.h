/* Numbered tasks that threads claim as they go, with progress and cancelling built in. */
#pragma once

#include "engine/runtime/work.h"

typedef struct task_queue task_queue;

/* One thread's hold on the queue. */
typedef struct {
    task_queue *queue;
    uint64_t next, end;
    uint64_t seen; /* The tasks that all threads had claimed when this one last did. */
    partition roots;
    bool reports; /* True for the thread that called the library. */
    unsigned thread, threads;
    unsigned polls;
} task_claim;

typedef gmine_status (*task_worker)(task_claim *claim, void *job);

/* Calls the worker as run_on_threads() does, and returns the first failure. Tasks are claimed from the
 * highest number down, one by one at first, because the highest vertices cost the most. `tasks_per_thread` is
 * the number that makes one more thread worth starting. */
gmine_status run_tasks(work_unit work, const char *stage, uint64_t task_count, uint64_t tasks_per_thread,
                       task_worker worker, void *job);

/* The same for the tasks from `first` up to `end`. */
gmine_status run_tasks_between(work_unit work, const char *stage, uint64_t first, uint64_t end,
                               uint64_t tasks_per_thread, task_worker worker, void *job);

bool claim_more_tasks(task_claim *claim);

static inline bool next_task(task_claim *claim, uint64_t *task)
{
    if (claim->next == claim->end && !claim_more_tasks(claim)) {
        return false;
    }
    *task = --claim->next;
    return true;
}

/* The same, for an operator whose tasks are the roots: passes over those outside the work's partition. */
static inline bool next_root(task_claim *claim, uint64_t *root)
{
    while (next_task(claim, root)) {
        if (partition_has(claim->roots, (uint32_t)*root)) {
            return true;
        }
    }
    return false;
}

bool poll_tasks(task_claim *claim);

/* For the inner loops of tasks that may be long: whether to give up. Cheap enough to call very often. */
static inline bool tasks_stopped(task_claim *claim)
{
    if (++claim->polls < 1024) {
        return false;
    }
    bool stopped = poll_tasks(claim);
    claim->polls = stopped ? claim->polls - 1 : 0;
    return stopped;
}
