/* Runs one group of tests under every device and memory setting worth telling apart. */
#pragma once

#include "engine/runtime/context.h"
#include "tests/support/expect.h"

BEGIN_C_LINKAGE

typedef struct {
    const char *name;
    context_settings settings;
    unsigned shared_bytes; /* Of a multiprocessor, to stand in for a smaller card; 0 for the card's own. */
    unsigned forced_parts; /* In which every graph is streamed; 0 for none. */
} test_setup;

/* The state of each test. */
typedef struct {
    const test_setup *setup;
    gmine_context *context;
} test_run;

/* The program's first argument is "cpu" or "cuda"; a second keeps only the setup of that name, and a third
 * only the tests that match it. Each test must free all that it allocates. */
int run_in_setups(int argument_count, char **arguments, const struct CMUnitTest *tests, size_t test_count);

static inline gmine_context *context_of(void **state)
{
    return ((test_run *)*state)->context;
}

static inline bool on_gpu(void **state)
{
    return context_of(state)->settings.device == DEVICE_CUDA;
}

/* These look inside the CUDA back end. */
void pretend_shared_bytes(gmine_context *context, unsigned bytes);
size_t forget_launched_kernels(gmine_context *context); /* Returns how many different ones there were. */
uint64_t device_bytes_in_use(gmine_context *context);
uint64_t
host_bytes_of_device(gmine_context *context); /* Its staging ring, which lasts as the context does. */

END_C_LINKAGE
