/* What this process may use of the machine, which is what `auto` means for threads and for the host budget.
 */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_THREADS = 1024 };

typedef struct {
    uint64_t bytes;   /* Physical memory, or the control groups' limit if that is lower. */
    unsigned cores;   /* Those that it may run on, or its quota if that is lower. */
    unsigned threads; /* The same, unless OpenMP's variables say otherwise. */
    /* Empty, unless the program's OpenMP binds its threads. Ours would then inherit the caller's one place.
     */
    cpu_set_t openmp_places;
} host_limits;

/* `root` is as for read_group_limits(). */
host_limits read_host_limits(const char *root);
