/* Files of many chunks and several windows, against the rows that they were written from. */
#include <stdlib.h>
#include <string.h>

#include "prims/integers.h"
#include "tests/io/reading.h"

enum { ROWS = 400000, VERTICES = 70000, ID_SIZE = 48 };

typedef enum { DENSE, SPARSE, WIDE, WIDE_AT_THE_END, SHORT_TEXT, MIXED_TEXT, NEGATIVE_AT_THE_END } id_style;

typedef struct {
    char *text;
    size_t length;
} document;

static uint32_t vertex_at(uint64_t end)
{
    return end == 2 * ROWS - 1 ? VERTICES : (uint32_t)(mix_bits(end) % VERTICES);
}

/* Numbers rise with the vertex. */
static const char *id_of(id_style style, uint32_t vertex, char id[ID_SIZE])
{
    static const char *const prefixes[] = {"", "v", "protein", "a/long/path#", "\xC3\xA9"};
    uint64_t number = vertex;
    const char *prefix = style == NEGATIVE_AT_THE_END && vertex == VERTICES ? "-" : "";
    if (style == SPARSE) {
        number *= 50021;
    } else if (style == WIDE || (style == WIDE_AT_THE_END && vertex == VERTICES)) {
        number = 648518346300000000U + number * 1000003;
    } else if (style == SHORT_TEXT || style == MIXED_TEXT) {
        prefix = prefixes[style == SHORT_TEXT ? 1 : vertex % ARRAY_LENGTH(prefixes)];
    }
    (void)snprintf(id, ID_SIZE, "%s%" PRIu64, prefix, number);
    return id;
}

/* Some rows need the careful path. Row i is on line i + 2, and has the weight i % 3. */
static document write_rows(id_style style)
{
    document result = {0};
    FILE *out = open_memstream(&result.text, &result.length);
    (void)fputs("source,target\n", out);
    for (uint64_t row = 0; row < ROWS; row++) {
        char u[ID_SIZE];
        char v[ID_SIZE];
        const char *quote = row % 7 ? "" : "\"";
        (void)fprintf(out, "%s%s%s,%s,%u%s\n", quote, id_of(style, vertex_at(2 * row), u), quote,
                      id_of(style, vertex_at(2 * row + 1), v), (unsigned)(row % 3), row % 5 ? "" : "\r");
    }
    (void)fclose(out);
    return result;
}

static void check_rows(const reading *test, id_style style)
{
    static uint32_t slots[VERTICES + 1];
    static packed_edge rows[ROWS];
    memset(slots, 0, sizeof slots);
    uint32_t count = 0;
    for (uint64_t end = 0; end < 2 * (uint64_t)ROWS; end++) {
        slots[vertex_at(end)] = slots[vertex_at(end)] ? slots[vertex_at(end)] : ++count;
    }
    for (uint32_t vertex = 0, position = 0; vertex <= VERTICES; vertex++) {
        char id[ID_SIZE];
        char digits[NAME_NUMBER_SIZE];
        if (slots[vertex]) {
            slots[vertex] = style < SHORT_TEXT ? position++ : slots[vertex] - 1;
            slots[vertex] = style == DENSE ? vertex : slots[vertex];
            assert_string_equal(name_text(&test->edges.ids, slots[vertex], digits), id_of(style, vertex, id));
        }
    }
    assert_int_equal(test->edges.slot_count, style == DENSE ? VERTICES + 1 : count);
    assert_int_equal(edge_list_rows(&test->edges), ROWS);
    for (uint64_t row = 0; row < ROWS; row++) {
        rows[row] = edge_pack(slots[vertex_at(2 * row)], slots[vertex_at(2 * row + 1)]);
    }
    edge_list written = {&(edge_block){.rows = rows, .count = ROWS}, 1, .slot_count = VERTICES + 1};
    packed_edge *expected = sorted_rows(&written, false);
    packed_edge *actual = sorted_rows(&test->edges, false);
    assert_true(memcmp(expected, actual, sizeof rows) == 0);
    free(expected);
    free(actual);
}

static void slots_do_not_depend_on_threads_or_source(void **state)
{
    reading *test = *state;
    for (id_style style = DENSE; style <= NEGATIVE_AT_THE_END; style++) {
        document file = write_rows(style);
        write_bytes(test, "graph.csv", file.text, file.length);
        for (unsigned threads = 1; threads <= 5; threads += 4) {
            test->context->settings.threads = threads;
            assert_int_equal(read_path(test, test->path, NULL), GMINE_OK);
            check_rows(test, style);
        }
        test->context->settings.threads = 2;
        if (style == NEGATIVE_AT_THE_END) {
            assert_int_equal(read_piped(test, file.text, file.length, NULL), GMINE_ERROR_INPUT);
            assert_matches("a pipe", test->context->error, "line 400001: .*--ids text");
            assert_int_equal(read_path(test, write_bytes(test, "a.gz", file.text, file.length), NULL),
                             GMINE_OK);
        } else {
            input_options options = {.encoding = style == MIXED_TEXT ? "UTF-8" : NULL};
            assert_int_equal(read_piped(test, file.text, file.length, &options), GMINE_OK);
        }
        check_rows(test, style);
        free(file.text);
    }
}

static void the_first_bad_line_is_reported(void **state)
{
    reading *test = *state;
    for (id_style style = WIDE_AT_THE_END; style <= SHORT_TEXT; style++) {
        document file = write_rows(style);
        unsigned line = 1;
        for (size_t i = 0; i < file.length; i++) {
            line += file.text[i] == '\n';
            if (file.text[i] == ',' && line >= 350001 && line % 10000 == 1) {
                file.text[i] = '-';
            }
        }
        assert_int_equal(read_path(test, write_bytes(test, "a", file.text, file.length), NULL),
                         GMINE_ERROR_INPUT);
        assert_matches("mapped", test->context->error, "line 350001: ");
        assert_int_equal(read_piped(test, file.text, file.length, NULL), GMINE_ERROR_INPUT);
        assert_matches("piped", test->context->error, "^standard input, line 350001: ");
        free(file.text);
    }
}

static void text_beyond_the_sample_follows_the_rule_of_the_tenth(void **state)
{
    reading *test = *state;
    for (unsigned text_rows = 999; text_rows <= 1000; text_rows++) {
        document file = {0};
        FILE *out = open_memstream(&file.text, &file.length);
        for (unsigned row = 0; row < 10000; row++) {
            (void)fprintf(out, "%s%u 0\n", row < 10000 - text_rows ? "" : "x", row);
        }
        (void)fclose(out);
        gmine_status status = read_piped(test, file.text, file.length, NULL);
        free(file.text);
        assert_int_equal(test->edges.slot_count, text_rows == 999 ? 0 : 10000);
        assert_matches("late text", status ? test->context->error : test->messages,
                       text_rows == 999 ? "line 9002: .*--ids text" : "^warning: .*line 9001: ");
    }
}

static void weights_sum_across_blocks(void **state)
{
    enum { PAIRS = 100003 };
    reading *test = *state;
    document file = {0};
    FILE *out = open_memstream(&file.text, &file.length);
    for (unsigned row = 0; row < 3 * PAIRS; row++) {
        unsigned pair = row % PAIRS;
        (void)fprintf(out, "%u %u %u\n", pair + row % 2, pair + 1 - row % 2, pair % 4);
    }
    (void)fclose(out);
    input_options options = {.has_min_weight = true, .min_weight = 9};
    assert_int_equal(read_piped(test, file.text, file.length, &options), GMINE_OK);
    free(file.text);
    assert_int_equal(test->edges.slot_count, PAIRS + 1);
    assert_int_equal(edge_list_rows(&test->edges), 3 * (PAIRS / 4));
    packed_edge *rows = sorted_rows(&test->edges, true);
    for (uint32_t i = 0; i < 3 * (PAIRS / 4); i++) {
        assert_int_equal(rows[i], edge_pack(i / 3 * 4 + 3, i / 3 * 4 + 4));
    }
    free(rows);
}

static void labels_pass_16_bits(void **state)
{
    reading *test = *state;
    document file = {0};
    FILE *out = open_memstream(&file.text, &file.length);
    for (unsigned vertex = 0; vertex < VERTICES; vertex++) {
        (void)fprintf(out, "%u label%06u\n", vertex, VERTICES - vertex);
    }
    (void)fclose(out);
    input_options options = {.vertex_labels = write_bytes(test, "labels.gz", file.text, file.length)};
    free(file.text);
    assert_int_equal(read_edge_array(test->context, NULL, 0, VERTICES, &options, &test->edges), GMINE_OK);
    assert_int_equal(test->edges.label_count, VERTICES);
    for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
        assert_int_equal(test->edges.labels[vertex], VERTICES - 1 - vertex);
    }
}

static void a_file_may_end_at_a_page_boundary(void **state)
{
    static char text[1 << 16];
    reading *test = *state;
    memset(text, '\n', sizeof text);
    text[sizeof text - 3] = '1';
    text[sizeof text - 2] = ' ';
    text[sizeof text - 1] = '2';
    assert_int_equal(read_path(test, write_bytes(test, "a", text, sizeof text), NULL), GMINE_OK);
    assert_graph(test, "no newline", "1>2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(slots_do_not_depend_on_threads_or_source),
        READING_TEST(the_first_bad_line_is_reported),
        READING_TEST(text_beyond_the_sample_follows_the_rule_of_the_tenth),
        READING_TEST(weights_sum_across_blocks),
        READING_TEST(labels_pass_16_bits),
        READING_TEST(a_file_may_end_at_a_page_boundary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
