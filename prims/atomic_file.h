/* Atomic writes: a file is written under another name, synced and renamed, so it appears whole or not at all.
 * Links are followed. Devices, pipes and open descriptors such as /dev/stdout are written in place.
 *
 * Functions that return false leave the cause in errno. */
#pragma once

#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

/* A zeroed one is closed. */
typedef struct {
    FILE *stream;
    char final_path[PATH_MAX];
    char partial_path[PATH_MAX];
    volatile sig_atomic_t has_partial_file;
} atomic_file;

/* Looks for what would stop a write, and changes nothing. */
bool atomic_file_may_open(const char *path);

bool atomic_file_open(atomic_file *file, const char *path);

/* Waits until the bytes are on the disk, so that a crash cannot leave the file named but incomplete. */
bool atomic_file_sync(const atomic_file *file);

/* Closes the stream, whatever the outcome, and gives the file its name. */
bool atomic_file_commit(atomic_file *file);

/* Removes a file that was not committed, and leaves the stream open. Safe from a signal handler. */
void atomic_file_discard(atomic_file *file);
