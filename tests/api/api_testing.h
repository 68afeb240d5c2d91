/* What the tests of the public API share. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/runtime/context.h"
#include "tests/support/testing.h"

#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)

enum { WRITTEN_SIZE = 4096 };

static inline int open_context(void **state)
{
    return (int)gmine_context_create((gmine_context **)state);
}

/* Fails the test if anything is still charged to the budget. */
static inline int close_context(void **state)
{
    gmine_context *context = *state;
    uint64_t held = context->host_bytes;
    gmine_context_free(context);
    return held != 0;
}

static inline void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("expected \"%s\" in \"%s\"", part, text);
    }
}

static inline void assert_fails(const gmine_context *context, gmine_status actual, gmine_status expected,
                                const char *part)
{
    assert_holds(gmine_context_error(context), part);
    assert_int_equal(actual, expected);
}

static inline FILE *stream_into(char text[WRITTEN_SIZE])
{
    FILE *stream = fmemopen(text, WRITTEN_SIZE, "w");
    assert_non_null(stream);
    return stream;
}

static inline FILE *full_disk(void)
{
    FILE *stream = fopen("/dev/full", "we");
    if (!stream) {
        abort();
    }
    return stream;
}

static inline void assert_written(const gmine_table *table, gmine_format format, const char *expected)
{
    char text[WRITTEN_SIZE] = "";
    FILE *stream = stream_into(text);
    assert_int_equal(gmine_table_write(table, format, stream), GMINE_OK);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, expected);
}

static inline uint64_t number_at(const gmine_table *table, size_t row, size_t column)
{
    uint64_t value = 0;
    assert_int_equal(gmine_table_u64(table, row, column, &value), GMINE_OK);
    return value;
}
