/* The pages that are chosen must follow the job, and not just the degrees. */
#include "engine/expand/expansion.h"
#include "engine/expand/expansion_reads.h"
#include "engine/graph/placement.h"
#include "engine/match/plan_costs.h"
#include "engine/match/plan_paths.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/expect.h"
#include "tests/support/test_graph.h"

enum { RING = 1024, CLIQUE = 64, RING_LABEL = 0, CLIQUE_LABEL = 1, PAGE_BYTES = 1024 };

/* The ring's vertices are joined to the next two, and their lists fill the first half of `neighbours`. */
static int load_ring_and_clique(void **state)
{
    test_graph graph = empty_graph(RING + CLIQUE);
    add_random_labels(&graph, 2, 1);
    for (uint32_t v = 0; v < graph.size; v++) {
        graph.labels[v] = v < RING ? RING_LABEL : CLIQUE_LABEL;
        for (uint32_t step = 1; step <= (v < RING ? 2 : CLIQUE); step++) {
            add_arc(&graph, v, v < RING ? (v + step) % RING : RING + (v + step) % CLIQUE);
        }
    }
    gmine_context *context = context_create();
    context->settings.device = DEVICE_CPU;
    *state = load_test_graph(context, &graph, false);
    test_graph_free(&graph);
    return 0;
}

static int free_graph(void **state)
{
    gmine_context *context = ((gmine_graph *)*state)->context;
    graph_free(*state);
    int leaks = context->host_bytes != 0;
    context_free(context);
    return leaks;
}

/* Expects hot lists, and all in the component with this label. */
static void expect_hot_lists(const gmine_graph *graph, path_sampler follow, const void *job, uint32_t label)
{
    /* The ring also needs many pages of offsets and labels. */
    unsigned page_count = label == RING_LABEL ? 24 : 12;
    page_choice choice = {.page_bytes = PAGE_BYTES};
    expect_ok(graph->context,
              choose_hot_pages(graph, whole_work(graph->context), follow, job, page_count, &choice));
    uint64_t end = choice.first_pages[ARRAY_NEIGHBOURS + 1];
    uint64_t border = end - divide_up(sizeof(uint32_t) * CLIQUE * (CLIQUE - 1), PAGE_BYTES);
    unsigned hot = 0;
    unsigned hot_lists[2] = {0};
    for (uint64_t page = 0; page < choice.first_pages[CSR_ARRAYS]; page++) {
        hot += choice.is_hot[page];
        if (page >= choice.first_pages[ARRAY_NEIGHBOURS] && page < end && page != border) {
            hot_lists[page < border ? RING_LABEL : CLIQUE_LABEL] += choice.is_hot[page];
        }
    }
    assert_int_equal(hot, page_count);
    assert_true(hot_lists[label] > 0);
    assert_int_equal(hot_lists[!label], 0);
    host_free(choice.is_hot);
}

static void a_plan_gets_the_lists_of_its_labels(void **state)
{
    const gmine_graph *graph = *state;
    graph_model model = model_of(&graph->facts);
    for (uint32_t label = 0; label < 2; label++) {
        pattern_id pattern = pattern_named("edge");
        pattern.labels[0] = pattern.labels[1] = label;
        match_plan plan;
        plan_choose(&pattern, &model, &(planner_options){.kind.labelled = true}, &plan);
        expect_hot_lists(graph, follow_plan_path, &(plan_batch){.plans = &plan, .plan_count = 1}, label);
    }
}

static void a_plan_with_pair_tables_gets_the_dense_lists(void **state)
{
    const gmine_graph *graph = *state;
    graph_model model = model_of(&graph->facts);
    pattern_id pattern = pattern_named("k23");
    match_plan plan;
    plan_choose(&pattern, &model, &(planner_options){.tables = TABLES_ROOT, .tables_are_due = true}, &plan);
    assert_true(plan.uses_tables);
    expect_hot_lists(graph, follow_plan_path, &(plan_batch){.plans = &plan, .plan_count = 1}, CLIQUE_LABEL);
}

static void an_expansion_gets_the_lists_that_it_grows_along(void **state)
{
    expansion_program program = census_program(4, false, false);
    expansion_outline outline = {program.steps, program.step_count, false, false};
    expect_hot_lists(*state, follow_expansion_path, &outline, CLIQUE_LABEL);
    program.steps[0].labelled = true;
    program.steps[0].label = RING_LABEL;
    expect_hot_lists(*state, follow_expansion_path, &outline, RING_LABEL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_gets_the_lists_of_its_labels),
        cmocka_unit_test(a_plan_with_pair_tables_gets_the_dense_lists),
        cmocka_unit_test(an_expansion_gets_the_lists_that_it_grows_along),
    };
    return cmocka_run_group_tests(tests, load_ring_and_clique, free_graph);
}
