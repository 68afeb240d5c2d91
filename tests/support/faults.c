#include "tests/support/faults.h"

#include <string.h>

#include "engine/graph/placement.h"
#include "tests/support/expect.h"
#include "tests/support/test_graph.h"

static edge_list small_graph(gmine_context *context)
{
    test_graph graph = random_graph(12, 0.5, 1);
    add_random_labels(&graph, 2, 1);
    edge_list edges = rows_of(context, &graph);
    test_graph_free(&graph);
    return edges;
}

static gmine_status load_and_run(gmine_context *context, uint64_t failing_allocation, job_function job,
                                 count128 *digest)
{
    edge_list edges = small_graph(context);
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

static void fail_each_allocation(gmine_context *context, job_function job, count128 expected)
{
    uint64_t held = context->host_bytes;
    count128 digest = 0;
    uint64_t allocation = 1;
    /* Each pair of ranges repeats the same allocations, which a GPU takes too long to fail one by one. */
    bool thins_out = context->forced_parts && context->settings.device == DEVICE_CUDA;
    for (gmine_status status; (status = load_and_run(context, allocation, job, &digest));
         allocation += 1 + (thins_out ? allocation / 16 : 0)) {
        assert_int_equal(status, GMINE_ERROR_MEMORY);
        assert_non_null(strstr(context->error, "memory"));
        assert_int_equal(context->host_bytes, held);
    }
    /* The run that passed must have ended before its failure was due. */
    assert_true(allocation > 1 && context->failing_allocation);
    context->failing_allocation = 0;
    expect_count("after the failures", digest, expected);
}

static int stop_at_once(void *user, const char *stage, double fraction)
{
    (void)user;
    assert_true(*stage && fraction >= 0 && fraction <= 1);
    return 1;
}

static void cancel_and_repeat(gmine_context *context, job_function job, count128 expected)
{
    edge_list edges = small_graph(context);
    gmine_graph *built = NULL;
    expect_ok(context, context_end_call(context, graph_create(context, &edges, true, &built)));
    count128 digest = 0;
    context->on_progress = stop_at_once;
    assert_int_equal(context_end_call(context, job(built, &digest)), GMINE_CANCELLED);
    context->on_progress = NULL;
    digest = 0;
    expect_ok(context, context_end_call(context, job(built, &digest)));
    expect_count("after cancelling", digest, expected);
    graph_free(built);
}

void expect_to_survive_faults(gmine_context *context, job_function job)
{
    count128 expected = 0;
    expect_ok(context, load_and_run(context, 0, job, &expected));
    fail_each_allocation(context, job, expected);
    cancel_and_repeat(context, job, expected);
}
