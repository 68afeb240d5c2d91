/* The limits that Linux's control groups, of version 1 or 2, put on this process. Containers, Slurm and
 * systemd set them, often on a group above the process's own. */
#pragma once

#include <stdint.h>

/* Each limit is the lowest on the way up, or UINT64_MAX if there is none. */
typedef struct {
    uint64_t bytes;
    uint64_t cores;       /* The quota of CPU time, rounded up. */
    uint64_t quota_group; /* The same for all processes of a machine that share that quota. 0 without one. */
} group_limits;

/* `root` is put before every path: "" but in tests. What cannot be read sets no limit. */
group_limits read_group_limits(const char *root);
