/* Where the result goes: standard output, or a file that appears whole or not at all.
 *
 * A process has one destination. Functions return an exit status, having said why if it is not 0. */
#pragma once

#include <stdio.h>

/* NULL and "-" are standard output. */
int destination_open(const char *path, FILE **stream);

/* Says that a write failed with this errno. */
int destination_failed(int cause);

/* Waits until a file's bytes are on the disk, so that a crash cannot leave it named but incomplete. */
int destination_sync(void);

/* Closes the stream, and gives the file its name. */
int destination_commit(void);

/* Removes a file that was not committed. Safe from a signal handler. */
void destination_discard(void);
