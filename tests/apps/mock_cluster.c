/* Preloaded into gmine-mpi. MPI grants no threads if NO_THREADS is set, and the folder `mock` stands in for
 * the parts of /proc that it has. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int has_started;

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread so far. */
    int status = PMPI_Init_thread(argc, argv, getenv("NO_THREADS") ? MPI_THREAD_SINGLE : required, provided);
    has_started = 1;
    return status;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved. */
__attribute__((visibility("default"))) FILE *fopen(const char *path, const char *mode)
{
    FILE *(*next)(const char *, const char *) = NULL;
    void *address = dlsym(RTLD_NEXT, "fopen");
    memcpy((void *)&next, (const void *)&address, sizeof next);
    char mock[256];
    (void)snprintf(mock, sizeof mock, "mock%s", path);
    return next(has_started && !strncmp(path, "/proc/", 6) && !access(mock, R_OK) ? mock : path, mode);
}
