/* Assertions that the engine's tests share. */
#pragma once

#include <stdlib.h>

#include "engine/runtime/context.h"
#include "prims/decimal.h"
#include "tests/support/testing.h"

static inline void *must_allocate(size_t count, size_t item_size)
{
    void *memory = calloc(count + 1, item_size);
    if (!memory) {
        abort();
    }
    return memory;
}

static inline void expect_ok(const gmine_context *context, gmine_status status)
{
    if (status != GMINE_OK) {
        fail_msg("status %d: %s", status, context->error);
        abort(); /* Never reached, which analysers cannot tell from cmocka's header. */
    }
}

static inline void expect_count(const char *what, count128 actual, count128 expected)
{
    if (actual != expected) {
        char actual_text[COUNT_TEXT_SIZE];
        char expected_text[COUNT_TEXT_SIZE];
        fail_msg("%s: got %s, expected %s", what, count_text(actual, actual_text),
                 count_text(expected, expected_text));
    }
}
