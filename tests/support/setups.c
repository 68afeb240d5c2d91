#include "tests/support/setups.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/device_choice.h"

/* Managed memory is only ever used under a small budget, since too much of it can hang a card. */
#define GIB ((uint64_t)1 << 30)

static const test_setup setups[] = {
    {"one-thread", {.device = DEVICE_CPU, .threads = 1}, 0, 0},
    {"three-threads", {.device = DEVICE_CPU, .threads = 3}, 0, 0},
    {"streamed", {.device = DEVICE_CPU, .threads = 2}, 0, 3},
    {"gpu", {.device = DEVICE_CUDA, .mode = MEMORY_GPU}, 0, 0},
    {"99KB-shared", {.device = DEVICE_CUDA, .mode = MEMORY_GPU}, 100 << 10, 0},
    {"64KB-integers",
     {.device = DEVICE_CUDA, .tensor_cores = TENSOR_INTEGERS, .mode = MEMORY_GPU},
     64 << 10,
     0},
    {"28KB-shared", {.device = DEVICE_CUDA, .mode = MEMORY_GPU}, 28 << 10, 0},
    {"unified", {.device = DEVICE_CUDA, .mode = MEMORY_UNIFIED, .device_budget = GIB}, 0, 0},
    {"zero-copy", {.device = DEVICE_CUDA, .mode = MEMORY_ZERO_COPY}, 0, 0},
    {"combined",
     {.device = DEVICE_CUDA, .mode = MEMORY_COMBINED, .has_device_share = true, .device_share = 0.5},
     0,
     0},
    {"streamed-on-gpu", {.device = DEVICE_CUDA, .mode = MEMORY_COMBINED}, 0, 3},
    {"1MiB-budget", {.device = DEVICE_CUDA, .device_budget = 1 << 20}, 0, 0},
};

static int reset_settings(void **state)
{
    test_run *run = *state;
    run->context->settings = run->setup->settings;
    run->context->forced_parts = run->setup->forced_parts;
    run->context->forced_hubs = 0;
    run->context->forces_closed_forms = false;
    run->context->on_progress = NULL;
    run->context->on_message = NULL;
    return 0;
}

static int expect_nothing_held(void **state)
{
    gmine_context *context = context_of(state);
    uint64_t kept = 0;
#if GMINE_HAS_CUDA
    if (context->devices && device_bytes_in_use(context)) {
        return -1;
    }
    kept = context->devices ? host_bytes_of_device(context) : 0;
#endif
    return context->host_bytes == kept ? 0 : -1;
}

static int run_in(const test_setup *setup, const struct CMUnitTest *tests, size_t test_count)
{
    test_run run = {setup, context_create()};
    assert_non_null(run.context);
#if GMINE_HAS_CUDA
    if (setup->shared_bytes) {
        pretend_shared_bytes(run.context, setup->shared_bytes);
    }
#endif
    struct CMUnitTest *prepared = must_allocate(test_count, sizeof *prepared);
    for (size_t i = 0; i < test_count; i++) {
        prepared[i] =
            (struct CMUnitTest){tests[i].name, tests[i].test_func, reset_settings, expect_nothing_held, &run};
    }
    print_message("Setup %s\n", setup->name);
    int failures = _cmocka_run_group_tests(setup->name, prepared, test_count, NULL, NULL);
    free(prepared);
    context_free(run.context);
    return failures;
}

int run_in_setups(int argument_count, char **arguments, const struct CMUnitTest *tests, size_t test_count)
{
    device_kind device = argument_count > 1 && !strcmp(arguments[1], "cuda") ? DEVICE_CUDA : DEVICE_CPU;
    char why_none[MESSAGE_SIZE];
    if (device == DEVICE_CUDA && !list_devices(NULL, 0, why_none)) {
        print_message("Skipped: %s\n", why_none);
        return EXIT_SKIPPED;
    }
    if (argument_count > 3) {
        cmocka_set_test_filter(arguments[3]);
    }
    int failures = 0;
    int runs = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(setups); i++) {
        if (setups[i].settings.device == device &&
            (argument_count < 3 || !strcmp(arguments[2], setups[i].name))) {
            failures += run_in(&setups[i], tests, test_count);
            runs++;
        }
    }
    return failures || !runs;
}
