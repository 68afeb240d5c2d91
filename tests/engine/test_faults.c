/* Every job survives a failed allocation and a request to stop, and works afterwards. */
#include <string.h>

#include "census.h"
#include "host_memory.h"
#include "setups.h"
#include "test_graph.h"

/* A job that sums up its result in one number. */
typedef gmine_status (*job_function)(gmine_graph *graph, count128 *digest);

static gmine_status digest_census(gmine_graph *graph, census_request request, count128 *digest)
{
    census_result result;
    RETURN_IF_FAILED(census_run(graph, &request, &result));
    for (size_t i = 0; i < result.row_count; i++) {
        *digest = *digest * 31 + result.rows[i].count;
    }
    host_free(result.rows);
    return GMINE_OK;
}

static gmine_status triangle_census(gmine_graph *graph, count128 *digest)
{
    return digest_census(graph, (census_request){.min_size = 3, .max_size = 3}, digest);
}

static gmine_status formula_census(gmine_graph *graph, count128 *digest)
{
    return digest_census(graph, (census_request){.min_size = 3, .max_size = 4}, digest);
}

static const job_function jobs[] = {triangle_census, formula_census};

static gmine_status load_and_run(gmine_context *context, uint64_t failing_allocation, job_function job,
                                 count128 *digest)
{
    test_graph graph = random_graph(14, 0.5, 1);
    add_random_labels(&graph, 2, 1);
    edge_list edges = rows_of(context, &graph);
    test_graph_free(&graph);
    gmine_graph *built = NULL;
    *digest = 0;
    context->error[0] = '\0';
    context->failing_allocation = failing_allocation;
    gmine_status status = graph_create(context, &edges, true, &built);
    if (status == GMINE_OK) {
        status = job(built, digest);
    }
    graph_free(built);
    return context_end_call(context, status);
}

static void each_allocation_fails_in_turn(void **state)
{
    gmine_context *context = context_of(state);
    for (size_t i = 0; i < ARRAY_LENGTH(jobs); i++) {
        count128 expected = 0;
        count128 digest = 0;
        expect_ok(context, load_and_run(context, 0, jobs[i], &expected));
        uint64_t held = context->host_bytes;
        uint64_t allocation = 1;
        for (gmine_status status; (status = load_and_run(context, allocation, jobs[i], &digest));
             allocation++) {
            assert_int_equal(status, GMINE_ERROR_MEMORY);
            assert_non_null(strstr(context->error, "memory"));
            assert_int_equal(context->host_bytes, held);
        }
        assert_true(allocation > 1 && context->failing_allocation == 1);
        context->failing_allocation = 0;
        expect_count("after the failures", digest, expected);
    }
}

static int stop_at_once(void *user, const char *stage, double fraction)
{
    (void)user;
    assert_true(*stage && fraction >= 0 && fraction <= 1);
    return 1;
}

static void a_job_can_be_cancelled(void **state)
{
    gmine_context *context = context_of(state);
    test_graph graph = random_graph(14, 0.5, 1);
    add_random_labels(&graph, 2, 1);
    gmine_graph *built = load_test_graph(context, &graph, true);
    for (size_t i = 0; i < ARRAY_LENGTH(jobs); i++) {
        count128 expected = 0;
        count128 digest = 0;
        expect_ok(context, context_end_call(context, jobs[i](built, &expected)));
        context->on_progress = stop_at_once;
        assert_int_equal(context_end_call(context, jobs[i](built, &digest)), GMINE_CANCELLED);
        context->on_progress = NULL;
        expect_ok(context, context_end_call(context, jobs[i](built, &digest)));
        expect_count("after cancelling", digest, expected);
    }
    graph_free(built);
    test_graph_free(&graph);
}

int main(int argument_count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(a_job_can_be_cancelled),
    };
    return run_in_setups(argument_count, arguments, tests, ARRAY_LENGTH(tests));
}
