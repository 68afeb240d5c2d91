/* Tasks that list rows. Every thread searches, but only the calling one may hand rows to the sink, so the
 * others post their full buffers and wait until it has taken them. */
#pragma once

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/sink.h"

/* One thread's rows. */
typedef struct {
    struct listing_job *job;
    task_claim *claim;
    uint32_t *rows;
    uint64_t count;
    double due_time;
} row_buffer;

typedef struct {
    uint64_t task_count, tasks_per_thread;
    uint64_t buffer_words;
    gmine_status (*search)(row_buffer *buffer, void *state); /* Takes tasks from the buffer's claim. */
    void *state;
} listing_tasks;

gmine_status run_listing(work_unit work, const listing_tasks *tasks, result_sink sink);

/* Both return whether the sink wants no more. The second is for every few microseconds of work, and empties
 * the buffer only if its rows have waited long. */
bool row_buffer_empty(row_buffer *buffer);
bool row_buffer_poll(row_buffer *buffer);
