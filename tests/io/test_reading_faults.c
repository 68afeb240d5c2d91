/* Memory that runs out, limits, damaged streams and cancelling: each gives a message and leaks nothing. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/io/reading.h"

enum { MAX_LINE_BYTES = 64 << 20 };

typedef gmine_status (*graph_reader)(reading *test, const input_options *options);

static gmine_status read_last_file(reading *test, const input_options *options)
{
    return read_path(test, test->path, options);
}

static gmine_status read_some_ends(reading *test, const input_options *options)
{
    forget_graph(test);
    return read_edge_array(test->context, (uint64_t[]){1, UINT64_MAX}, 1, 0, options, &test->edges);
}

static gmine_status read_some_csr(reading *test, const input_options *options)
{
    forget_graph(test);
    return read_csr_arrays(test->context, (uint64_t[]){0, 1, 1}, (uint32_t[]){1}, 2, options, &test->edges);
}

static void fail_each_allocation(reading *test, graph_reader read, const input_options *options)
{
    assert_int_equal(read(test, options), GMINE_OK);
    char *expected = graph_as_text(&test->edges);
    uint64_t turn = 1;
    for (;; turn++) {
        test->context->failing_allocation = turn;
        gmine_status status = read(test, options);
        if (test->context->failing_allocation) {
            break;
        }
        assert_int_equal(status, GMINE_ERROR_MEMORY);
        assert_matches(test->path, test->context->error, "out of host memory");
        assert_int_equal(test->context->host_bytes, 0);
    }
    test->context->failing_allocation = 0;
    assert_true(turn > 2);
    assert_graph(test, "after the failures", expected);
    free(expected);
}

static void every_allocation_may_fail(void **state)
{
    static const text_case cases[] = {
        {"dense", "1 2\n", .name = "a", .labels = "1 a\n2 \"b\"\"\"\n"},
        {"sparse", "1 4000000000\n", .name = "a", .options = {.bipartite = true}},
        {"wide", "1 2 3\n1 9000000000 4\n", .name = "a.gz",
         .options = {.has_min_weight = true, .min_weight = 4}},
        {"text", "a,\"b\"\"\"\n", .name = "a", .options = {.encoding = "latin1"},
         .labels = "a,1\n\"b\"\"\",2\n"},
        {"Matrix Market", "1 2 1\n1 2\n", .name = "a.mtx"},
        {"labelled", "v 0 a\nv 5 b\ne 0 5\n", .name = "a.lg"},
        {"vertices", "v 0 a\nv 1 b\ne 0 1\n", .name = "a", .options = {.default_label = "c"},
         .vertices = "id\n1\n2\n0\n"},
        {"skew", "%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 -1\n", .name = "a",
         .options = {AT_LEAST(1)}},
        {"GraphML",
         "<graphml><key id='k' attr.name='kind'/><graph><node id='a'><data key='k'>x</data></node><edge "
         "source='a' target='a'/></graph></graphml>",
         .name = "a", .options = {.label_column = "kind"}},
        {"GML", "graph [ node [ id 1 label \"a\" ] edge [ source 1 target 1 weight 2 ] ]", .name = "a",
         .options = {AT_LEAST(1)}},
        {"Pajek", "*Vertices 2\n1 a\n*Edges\n1 2\n*Arcs :1 x\n2 1\n", .name = "a",
         .options = {.directed = true}},
        {"DIMACS", "p edge 2 1\ne 1 2\n", .name = "a"},
        {"METIS", "2 1 1\n2 5\n1 5\n", .name = "a.graph", .options = {.has_min_weight = true}},
    };
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        input_options options = options_of_case(test, &cases[i]);
        write_text(test, cases[i].name, cases[i].text);
        fail_each_allocation(test, read_last_file, &options);
    }
    fail_each_allocation(test, read_some_ends, &(input_options){0});
    fail_each_allocation(test, read_some_csr, &(input_options){.bipartite = true});
}

/* Two chunks of numbers, and a last row that sends the reader back to take them as text. */
static const char *write_late_text(reading *test, const char *name)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (unsigned row = 0; row < 1500; row++) {
        (void)fprintf(out, "%u %u %0200d\n", row, row + 1, 0);
    }
    (void)fputs("-1 0\n", out);
    (void)fclose(out);
    write_bytes(test, name, text, length);
    free(text);
    return test->path;
}

static void allocations_may_fail_on_worker_threads(void **state)
{
    write_late_text(*state, "a");
    fail_each_allocation(*state, read_last_file, NULL);
}

/* Notes of many lines fall across the cuts between chunks and windows, and one is longer than a window. */
static void quoted_fields_cross_chunks_and_windows(void **state)
{
    enum { ROWS = 40000, LONG_ROW = 20000, LONG_NOTE_LINES = 1500000 };
    reading *test = *state;
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (unsigned row = 0; row < ROWS; row++) {
        (void)fprintf(out, "%u,%u,\"", row, row + 1);
        for (unsigned line = 0; line < (row == LONG_ROW ? LONG_NOTE_LINES : row % 50); line++) {
            (void)fputs(line % 2 ? "7,\"\"8\"\"\n" : "some text\n", out);
        }
        (void)fputs("\"\n", out);
    }
    (void)fclose(out);
    for (unsigned way = 0; way < 3; way++) {
        test->context->settings.threads = way ? 3 : 1;
        assert_int_equal(way == 2 ? read_piped(test, text, length, NULL)
                                  : read_path(test, write_bytes(test, "a", text, length), NULL),
                         GMINE_OK);
        assert_int_equal(edge_list_rows(&test->edges), ROWS);
        packed_edge *rows = sorted_rows(&test->edges, false);
        for (unsigned row = 0; row < ROWS; row++) {
            assert_int_equal(rows[row], edge_pack(row, row + 1));
        }
        free(rows);
    }
    free(text);
}

static void declared_counts_respect_the_budget(void **state)
{
    static const char *const files[][2] = {{"a.mtx", "4000000000 4000000000 1\n1 2\n"},
                                           {"b.mtx", "1 4000000000 1\n1 2\n"},
                                           {"a.clq", "p edge 4000000000 1\ne 1 2\n"},
                                           {"a.graph", "4000000000 1\n2\n1\n"}};
    reading *test = *state;
    test->context->settings.host_budget = (uint64_t)2 << 30;
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        assert_int_equal(read_path(test, write_text(test, files[i][0], files[i][1]), NULL),
                         GMINE_ERROR_MEMORY);
        assert_matches(files[i][0], test->context->error, "line 1: the 4000000000 vertices .*host_budget");
    }
    assert_true(test->context->peak_host_bytes < 1 << 20);
}

static void a_line_may_hold_64_mib(void **state)
{
    static const char start[] = "1 2\n3 4 ";
    static const char end[] = "\n5 6\n";
    reading *test = *state;
    char *text = test_malloc(MAX_LINE_BYTES + 16);
    for (size_t line = MAX_LINE_BYTES; line <= MAX_LINE_BYTES + 1; line++) {
        memset(text, 'x', 4 + line);
        memcpy(text, start, sizeof start - 1);
        memcpy(text + 4 + line, end, sizeof end);
        for (unsigned piped = 0; piped < 2; piped++) {
            gmine_status status = piped ? read_piped(test, text, strlen(text), NULL)
                                        : read_path(test, write_text(test, "a", text), NULL);
            assert_int_equal(status, line > MAX_LINE_BYTES ? GMINE_ERROR_INPUT : GMINE_OK);
            assert_graph(test, "a long line", status ? "" : "1>2 3>4 5>6");
            assert_matches("a long line", test->context->error, status ? "line 2: .*64 MiB" : "^$");
        }
    }
    test_free(text);
    assert_int_equal(truncate(write_text(test, "a", "1 2\n"), (off_t)2 << 30), 0);
    assert_int_equal(read_path(test, test->path, NULL), GMINE_ERROR_INPUT);
    assert_matches("a 2 GiB line", test->context->error, "line 2: .*64 MiB");
}

static void damaged_gzip_is_refused(void **state)
{
    reading *test = *state;
    char bytes[128] = {0};
    FILE *file = fopen(write_text(test, "a.gz", "1 2\n2 3\n"), "rbe");
    size_t length = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    assert_true(file && fclose(file) == 0 && length > 18);
    for (size_t cut = 2; cut < length; cut++) {
        assert_int_equal(read_piped(test, bytes, cut, NULL), GMINE_ERROR_INPUT);
        assert_matches("cut", test->context->error, "truncated");
    }
    assert_int_equal(read_piped(test, bytes, length + 9, NULL), GMINE_OK);
    assert_graph(test, "padded with zeros", "1>2 2>3");
    (void)snprintf(bytes + length, sizeof bytes - length, "3 4\n");
    assert_int_equal(read_piped(test, bytes, length + 4, NULL), GMINE_ERROR_INPUT);
    assert_matches("text after the end", test->context->error, "damaged");
    bytes[length - 5] ^= 1;
    assert_int_equal(read_piped(test, bytes, length, NULL), GMINE_ERROR_INPUT);
    assert_matches("a wrong checksum", test->context->error, "damaged");
}

static void what_is_not_text_is_named(void **state)
{
    static char bytes[1024] = "graph.txt";
    reading *test = *state;
    assert_int_equal(read_path(test, "/absent/graph", NULL), GMINE_ERROR_INPUT);
    assert_matches("absent", test->context->error, "cannot read /absent/graph: No such file");
    assert_int_equal(read_path(test, test->folder, NULL), GMINE_ERROR_INPUT);
    assert_matches("a folder", test->context->error, "directory");
    memcpy(bytes + 257, "ustar", sizeof "ustar");
    assert_int_equal(read_path(test, write_bytes(test, "a.tar.gz", bytes, sizeof bytes), NULL),
                     GMINE_ERROR_INPUT);
    assert_matches("tar", test->context->error, "tar data");
    assert_int_equal(read_path(test, write_text(test, "a", "BZh91AY&SY"), NULL), GMINE_ERROR_INPUT);
    assert_matches("bzip2", test->context->error, "bzip2");
    assert_int_equal(read_path(test, write_text(test, "a", "a b\n1AY&SY b\n"), NULL), GMINE_OK);
    memset(bytes, '\n', sizeof bytes);
    memcpy(bytes + 1000, "1 2 x", sizeof "1 2 x");
    assert_int_equal(read_piped(test, bytes, sizeof bytes, NULL), GMINE_ERROR_INPUT);
    assert_matches("a zero byte", test->context->error, "line 1001: .*zero byte");
}

static int cancel_in_turn(void *user, const char *stage, double fraction)
{
    unsigned *calls_left = user;
    assert_true(*stage && fraction >= 0 && fraction <= 1);
    return !--*calls_left;
}

static void reading_can_be_cancelled(void **state)
{
    reading *test = *state;
    unsigned calls_left = 1;
    test->context->on_progress = cancel_in_turn;
    test->context->progress_user = &calls_left;
    assert_int_equal(context_end_call(test->context, read_path(test, write_late_text(test, "a"), NULL)),
                     GMINE_CANCELLED);
    calls_left = 1;
    assert_int_equal(context_end_call(test->context, read_some_ends(test, &(input_options){0})),
                     GMINE_CANCELLED);

    /* A pipe that stays silent. Linux lets one descriptor hold both of its ends. */
    (void)snprintf(test->path, sizeof test->path, "%s/pipe", test->folder);
    assert_int_equal(mkfifo(test->path, 0600), 0);
    FILE *holder = fopen(test->path, "r+e");
    calls_left = 2;
    gmine_status status = context_end_call(test->context, read_path(test, test->path, NULL));
    assert_true(holder && fclose(holder) == 0);
    assert_int_equal(status, GMINE_CANCELLED);
    assert_int_equal(test->context->host_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(every_allocation_may_fail),
        READING_TEST(allocations_may_fail_on_worker_threads),
        READING_TEST(declared_counts_respect_the_budget),
        READING_TEST(quoted_fields_cross_chunks_and_windows),
        READING_TEST(a_line_may_hold_64_mib),
        READING_TEST(damaged_gzip_is_refused),
        READING_TEST(what_is_not_text_is_named),
        READING_TEST(reading_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
