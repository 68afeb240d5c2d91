/* Jobs through the public interface, and their cells. */
#pragma once

#include <gmp.h>

#include "engine/graph/graph.h"
#include "tests/support/expect.h"

static inline gmine_table *table_of(const gmine_graph *graph, const char *job, const char *const *options)
{
    gmine_table *table = NULL;
    expect_ok(graph->context, gmine_run(graph, job, options, &table));
    return table;
}

static inline uint64_t cell_at(const gmine_table *table, size_t row, size_t column)
{
    uint64_t value = 0;
    assert_int_equal(gmine_table_u64(table, row, column, &value), GMINE_OK);
    return value;
}

static inline void expect_big_cell(const gmine_table *table, size_t row, size_t column, const mpz_t expected)
{
    char scratch[GMINE_SCRATCH_SIZE];
    char *wanted = mpz_get_str(NULL, 10, expected);
    assert_string_equal(gmine_table_text(table, row, column, scratch), wanted);
    free(wanted);
}

/* For faults.h: runs a job, and folds its cells into the digest. */
static inline gmine_status digest_job(const gmine_graph *graph, const char *job, const char *const *options,
                                      count128 *digest)
{
    gmine_table *table = NULL;
    RETURN_IF_FAILED(gmine_run(graph, job, options, &table));
    for (size_t row = 0; row < gmine_table_row_count(table); row++) {
        for (size_t column = 0; column < gmine_table_column_count(table); column++) {
            uint64_t value = 0;
            (void)gmine_table_u64(table, row, column, &value);
            *digest += mix_bits(value + column);
        }
    }
    gmine_table_free(table);
    return GMINE_OK;
}
