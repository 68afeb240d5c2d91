/* A census by one strategy, to compare with that by another. */
#pragma once

#include "engine/jobs/census.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/expect.h"
#include "tests/support/test_graph.h"

static inline census_result census_of(gmine_context *context, const test_graph *graph, census_request request,
                                      mining_strategy strategy)
{
    context->settings.strategy = strategy;
    gmine_graph *built = load_test_graph(context, graph, request.directed);
    census_result result;
    expect_ok(context, census_run(built, &request, whole_work(built->context), &result));
    assert_string_equal(result.run.strategy, strategy_names[strategy]);
    assert_true(!context->settings.device_budget ||
                result.run.peak_device_bytes <= context->settings.device_budget);
    graph_free(built);
    return result;
}

static inline void expect_same_and_free(const census_result *expected, census_result actual)
{
    assert_int_equal(actual.row_count, expected->row_count);
    for (size_t i = 0; i < actual.row_count; i++) {
        assert_true(pattern_equal(&actual.rows[i].pattern, &expected->rows[i].pattern));
        expect_count("row", actual.rows[i].count, expected->rows[i].count);
    }
    host_free(actual.rows);
}
