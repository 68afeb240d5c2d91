/* Patterns as users give them, through the public functions. */
#include <errno.h>
#include <stdio.h>

#include "tests/api/api_testing.h"

enum { PATH_SIZE = 64 };

/* A triangle ann-bob-cy with the tail cy-dee, as arcs in the order written. */
static const char people[] = "ann,bob\nbob,cy\nann,cy\ncy,=dee\n";
static const char teams[] = "ann,red\nbob,red\ncy,\"blue, \"\"dark\"\"\"\n=dee,red\n";

static const char *file_holding(const char *text, const char *extension, char path[PATH_SIZE])
{
    (void)snprintf(path, PATH_SIZE, "/tmp/gmine-pattern-XXXXXX%s", extension);
    int descriptor = mkstemps(path, (int)strlen(extension));
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
    close(descriptor);
    return path;
}

static gmine_graph *load_people(gmine_context *context, bool labelled)
{
    char graph_path[PATH_SIZE];
    char label_path[PATH_SIZE];
    char labels[2 * PATH_SIZE];
    (void)snprintf(labels, sizeof labels, "vertex-labels=%s", file_holding(teams, ".csv", label_path));
    gmine_graph *graph = NULL;
    gmine_status status = gmine_graph_load(context, file_holding(people, ".csv", graph_path),
                                           OPTIONS("directed", labelled ? labels : NULL), &graph);
    unlink(graph_path);
    unlink(label_path);
    assert_int_equal(status, GMINE_OK);
    return graph;
}

static void expect_match(const gmine_graph *graph, const char *pattern, const char *const *options,
                         const char *printed, uint64_t count)
{
    gmine_table *table = NULL;
    char scratch[GMINE_SCRATCH_SIZE];
    if (gmine_match(graph, pattern, options, &table)) {
        fail_msg("'%s' was refused", pattern);
    }
    assert_string_equal(gmine_table_text(table, 0, 0, scratch), printed);
    assert_int_equal(number_at(table, 0, 1), count);
    gmine_table_free(table);
}

static void every_spelling_gives_the_same_pattern(void **state)
{
    static const char *const spellings[] = {
        "tailed-triangle",      "Tailed_Triangle",      "0-1,1-2,0-2,2-3",
        " 1-2, 2-3 1 - 3;3-4,", "a-b-c-a,c-d",          "10--20,20--30,30--10,30--007",
        "0-1,1-0,1-2,0-2,2-3",  "0\342\200\2231-2-0-3", "[(0, 1), (1, 2), (0, 2), (2, 3)]",
    };
    gmine_graph *graph = load_people(*state, false);
    for (size_t i = 0; i < ARRAY_LENGTH(spellings); i++) {
        expect_match(graph, spellings[i], NULL, "0-1,0-2,0-3,1-2", 1);
    }
    expect_match(graph, "3-path", NULL, "0-1,0-2", 5);
    expect_match(graph, "wedge", OPTIONS("induced"), "0-1,0-2", 2);
    expect_match(graph, "8-star", NULL, "0-1,0-2,0-3,0-4,0-5,0-6,0-7", 0);
    gmine_graph_free(graph);
}

static void every_saved_file_gives_the_same_pattern(void **state)
{
    static const struct {
        const char *extension, *text;
    } files[] = {
        {".txt", "0 1\n1 2\n0 2\n2 3\n"},
        {".txt", "0-1,1-2,0-2,2-3"},
        {".txt", "\357\273\277# a paw\r\n1-2\r\n2-3  # the base\r\n\r\n1-3\r\n3-4\r\n"},
        {".txt", "[(0, 1), (1, 2),\n (0, 2), (2, 3)]\n"},
        {".csv", "source,target\r\nHLA-A,TP53\r\nTP53,MDM2\r\nHLA-A,MDM2\r\nMDM2,ATM\r\n"},
        {".edgelist", "0 1 {}\n1 2 {}\n0 2 {}\n2 3 {}\n"},
        {".mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 4\n2 1\n3 1\n3 2\n4 3\n"},
        {".lg", "t # 0\nv 0 0\nv 1 0\nv 2 0\nv 3 0\ne 0 1\ne 1 2\ne 0 2\ne 2 3\n"},
    };
    gmine_graph *graph = load_people(*state, false);
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        char path[PATH_SIZE];
        expect_match(graph, file_holding(files[i].text, files[i].extension, path), NULL, "0-1,0-2,0-3,1-2",
                     1);
        unlink(path);
    }
    gmine_graph_free(graph);
}

static void expect_refusal(gmine_context *context, const gmine_graph *graph, const char *pattern,
                           const char *const *options, const char *reason)
{
    gmine_table *table = NULL;
    assert_fails(context, gmine_match(graph, pattern, options, &table), GMINE_ERROR_ARGUMENT, reason);
    assert_null(table);
}

static void a_wrong_pattern_is_told_what_is_wrong(void **state)
{
    static const struct {
        const char *pattern, *option, *reason;
    } cases[] = {
        {"0-1,2-3", NULL, "disconnected"},
        {"0-1-2-3-4-5-6-7-8-9-10-11-12-a-b-c-d-e-f-g-h-i-j-k-l-m-n-o-p-q-r-s-t-u-v-w-x-y-z-"
         "A-B-C-D-E-F-G-H-I-J-K-L-M-N-O-P-Q-R-S-T-U-V-W-X-Y-Z",
         NULL, "more than 64 vertices"},
        {"65-cycle", NULL, "too large"},
        {"0-1,1-", NULL, "malformed"},
        {"0-1,2", NULL, "malformed"},
        {"0-1,1-two", NULL, "\"two\""},
        {"0-1,1-1", NULL, "self-loop"},
        {"4-cylce", NULL, "did you mean '4-cycle'"},
        {"my-pattern.txt", NULL, "a file that exists"},
        {"", NULL, "not a name"},
        {"0>1", NULL, "need --directed"},
        {"030T", NULL, "needs --directed"},
        {"0-1", "directed", "needs arcs"},
        {"house", "directed", "needs arcs"},
        {"wedge", "pattern-labels=a,b", "3 vertices, but 2 labels"},
        {"wedge", "pattern-labels=a,,b", "empty"},
        {"wedge", "pattern-labels=a,b,c", "--vertex-labels"},
        {"wedge", "limit=3", "--list"},
        {"wedge", "limit=0", "from 1 up"},
        {"wedge", "pattern=house", "as an argument"},
    };
    static const struct {
        const char *text, *reason;
    } files[] = {
        {"# nothing\n", "no edges"},           {"0-1\n1-\n", "line 2"},        {"0 1,1 2,2 0\n", "malformed"},
        {"hub-left,hub-right\n", "malformed"}, {"0 1\n2 3\n", "disconnected"},
    };
    gmine_graph *graph = load_people(*state, false);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        expect_refusal(*state, graph, cases[i].pattern, OPTIONS(cases[i].option), cases[i].reason);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        char path[PATH_SIZE];
        expect_refusal(*state, graph, file_holding(files[i].text, ".txt", path), NULL, files[i].reason);
        unlink(path);
    }
    assert_int_equal(gmine_context_set(*state, "strategy", "formula"), GMINE_OK);
    expect_refusal(*state, graph, "7-cycle", NULL, "strategy formula");
    gmine_graph_free(graph);
}

static void count_warnings(void *user, gmine_severity severity, const char *message)
{
    *(unsigned *)user += severity == GMINE_WARNING && strstr(message, "green");
}

static void labels_and_arcs_follow_the_users_numbering(void **state)
{
    gmine_graph *graph = load_people(*state, true);
    expect_match(graph, "0>1,1>2,0>2", OPTIONS("directed"), "0>1,0>2,1>2", 1);
    expect_match(graph, "030t", OPTIONS("directed"), "0>1,0>2,1>2", 1);
    expect_match(graph, "1<-0->2", OPTIONS("directed"), "0>1,0>2", 1);
    expect_match(graph, "0<>1", OPTIONS("directed"), "0>1,1>0", 0);
    expect_match(graph, "3-2,2-1", OPTIONS("pattern-labels=red, \"blue, \"\"dark\"\"\",red"), "0-1,0-2", 3);
    expect_match(graph, "2-1,1-3", OPTIONS("pattern-labels=red,\"blue, \"\"dark\"\"\",red"), "0-1,0-2", 2);
    char path[PATH_SIZE];
    expect_match(graph, file_holding("t # 0\nv 0 red\nv 1 red\ne 0 1\n", ".lg", path), NULL, "0-1", 1);
    unlink(path);

    unsigned warnings = 0;
    gmine_context_on_message(*state, count_warnings, &warnings);
    expect_match(graph, "wedge", OPTIONS("pattern-labels=red,green,green"), "0-1,0-2", 0);
    assert_int_equal(warnings, 1);
    gmine_graph_free(graph);
}

static int count_rows(void *user, const gmine_table *rows)
{
    *(size_t *)user += gmine_table_row_count(rows);
    return 0;
}

static int stop_listing(void *user, const gmine_table *rows)
{
    (void)user, (void)rows;
    return 1;
}

static void a_listing_goes_to_a_callback(void **state)
{
    gmine_graph *graph = load_people(*state, false);
    gmine_table *summary = NULL;
    size_t rows = 0;
    assert_fails(*state, gmine_list_matches(graph, "wedge", NULL, stop_listing, NULL, &summary),
                 GMINE_CANCELLED, "callback");
    assert_null(summary);
    assert_int_equal(gmine_list_matches(graph, "wedge", OPTIONS("limit=4"), count_rows, &rows, &summary),
                     GMINE_OK);
    assert_int_equal(rows, 4);
    assert_int_equal(gmine_table_row_count(summary), 0);
    assert_string_equal(gmine_table_report(summary, "run.rows"), "4");
    assert_string_equal(gmine_table_report(summary, "run.automorphisms"), "2");
    gmine_table_free(summary);
    assert_fails(*state, gmine_list_matches(graph, "wedge", NULL, NULL, NULL, &summary), GMINE_ERROR_ARGUMENT,
                 "callback");
    gmine_graph_free(graph);
}

static void a_listing_is_written_or_kept(void **state)
{
    const char *const *options = OPTIONS("pattern=2>1,1>0,2>0,0>3", "directed", "list");
    const char *expected = "v0,v1,v2,v3\ncy,bob,ann,\"'=dee\"\n";
    gmine_graph *graph = load_people(*state, false);
    gmine_table *table = NULL;
    char text[WRITTEN_SIZE] = "";
    FILE *stream = stream_into(text);
    assert_int_equal(gmine_run_and_write(graph, "match", options, GMINE_FORMAT_CSV, stream, &table),
                     GMINE_OK);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, expected);
    gmine_table_free(table);

    assert_int_equal(gmine_run(graph, "match", options, &table), GMINE_OK);
    assert_written(table, GMINE_FORMAT_CSV, expected);
    gmine_table_free(table);

    const char *const *requests[] = {options, OPTIONS("pattern=wedge")};
    for (size_t i = 0; i < ARRAY_LENGTH(requests); i++) {
        stream = full_disk();
        gmine_status status =
            gmine_run_and_write(graph, "match", requests[i], GMINE_FORMAT_TSV, stream, &table);
        assert_int_equal(errno, ENOSPC);
        assert_fails(*state, status, GMINE_ERROR_OUTPUT, "cannot write");
        assert_null(table);
        (void)fclose(stream);
    }
    gmine_graph_free(graph);
}

static void any_allocation_may_fail(void **state)
{
    gmine_context *context = *state;
    gmine_graph *graph = load_people(context, true);
    char path[PATH_SIZE];
    file_holding("a b\nb c\n", ".txt", path);
    uint64_t held = context->host_bytes;
    gmine_table *summary = NULL;
    size_t rows = 0;
    for (uint64_t allocation = 1; !summary; allocation++) {
        rows = 0;
        context->failing_allocation = allocation;
        gmine_status status =
            gmine_list_matches(graph, path, OPTIONS("pattern-labels=red,red,\"blue, \"\"dark\"\"\""),
                               count_rows, &rows, &summary);
        assert_int_equal(status, summary ? GMINE_OK : GMINE_ERROR_MEMORY);
        assert_int_equal(context->host_bytes, held);
    }
    assert_int_equal(rows, 2);
    unlink(path);
    gmine_table_free(summary);
    gmine_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_spelling_gives_the_same_pattern),
        CONTEXT_TEST(every_saved_file_gives_the_same_pattern),
        CONTEXT_TEST(a_wrong_pattern_is_told_what_is_wrong),
        CONTEXT_TEST(labels_and_arcs_follow_the_users_numbering),
        CONTEXT_TEST(a_listing_goes_to_a_callback),
        CONTEXT_TEST(a_listing_is_written_or_kept),
        CONTEXT_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
