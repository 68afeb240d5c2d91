#include <errno.h>

#include "io/table/table_builder.h"
#include "io/write/table_writer.h"
#include "tests/api/api_testing.h"

static const table_column columns[] = {{"size", COLUMN_NUMBER}, {"id", COLUMN_TEXT}, {"count", COLUMN_COUNT}};
static const gmine_graph graph = {.facts = {.vertex_count = 34, .edge_count = 78}};
static const run_report run = {"cuda:0", "gpu", "formula", 4096, 512, 0, 0, 0, 0, 7, 9};

static void add_row(table_builder *builder, uint64_t size, const char *id, count128 count)
{
    table_add_number(builder, size);
    table_add_text(builder, id);
    table_add_count(builder, count);
}

static gmine_table *sample_table(gmine_context *context)
{
    table_builder builder = table_start(context, columns, ARRAY_LENGTH(columns), 0);
    add_row(&builder, 3, "a,b", 45);
    add_row(&builder, 4, "東京", (count128)1 << 64);
    table_report_graph(&builder, &graph, "induced subgraphs");
    table_report_run(&builder, &run);
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);
    return table;
}

static void each_format_has_its_layout(void **state)
{
    gmine_table *table = sample_table(*state);
    assert_written(table, GMINE_FORMAT_TSV, "size\tid\tcount\n3\ta,b\t45\n4\t東京\t18446744073709551616\n");
    assert_written(table, GMINE_FORMAT_CSV, "size,id,count\n3,\"a,b\",45\n4,東京,18446744073709551616\n");
    assert_written(table, GMINE_FORMAT_TABLE,
                   "Counts of induced subgraphs in a graph of 34 vertices and 78 edges\n\n"
                   "size  id                   count\n"
                   "   3  a,b                     45\n"
                   "   4  東京  18446744073709551616\n");
    assert_written(
        table, GMINE_FORMAT_JSON,
        "{\"graph\": {\"vertices\": 34, \"edges\": 78},\n"
        " \"counted\": \"induced subgraphs\",\n"
        " \"rows\": [\n"
        "  {\"size\": 3, \"id\": \"a,b\", \"count\": \"45\"},\n"
        "  {\"size\": 4, \"id\": \"東京\", \"count\": \"18446744073709551616\"}],\n"
        " \"run\": {\"device\": \"cuda:0\", \"memory_mode\": \"gpu\", \"strategy\": \"formula\", "
        "\"peak_device_bytes\": 4096, \"peak_host_bytes\": 512, \"bus_bytes\": {\"build\": 7, "
        "\"mine\": 9}, \"seconds\": {\"load\": 0.000000, "
        "\"build\": 0.000000, \"mine\": 0.000000, \"total\": 0.000000, \"expected\": 0.000000}}}\n");
    gmine_table_free(table);
}

static void a_table_without_rows_keeps_its_heading(void **state)
{
    table_builder builder = table_start(*state, columns, ARRAY_LENGTH(columns), 0);
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);
    assert_written(table, GMINE_FORMAT_TABLE, "size  id  count\n");
    assert_written(table, GMINE_FORMAT_TSV, "size\tid\tcount\n");
    assert_written(table, GMINE_FORMAT_JSON, "{\"rows\": []}\n");
    gmine_table_free(table);
}

static void assert_escaped(void (*put)(text_output *, const char *), const char *text, const char *expected)
{
    text_output output = {0};
    put(&output, text);
    assert_string_equal(output.buffer, expected);
}

static void text_stays_text(void **state)
{
    (void)state;
    static const struct {
        const char *text, *tsv, *csv, *json, *visible;
    } cases[] = {
        {"", "", "", "\"\"", ""},
        {"a\tb", "a\\tb", "\"a\tb\"", "\"a\\tb\"", "a\\tb"},
        {"a\r\nb", "a\\r\\nb", "\"a\r\nb\"", "\"a\\r\\nb\"", "a\\r\\nb"},
        {"c:\\t", "c:\\\\t", "c:\\t", "\"c:\\\\t\"", "c:\\\\t"},
        {"a\"b", "a\"b", "\"a\"\"b\"", "\"a\\\"b\"", "a\"b"},
        {"\x1b[2J", "\x1b[2J", "\x1b[2J", "\"\\u001b[2J\"", "\\x1b[2J"},
        {"\xc2\x9b", "\xc2\x9b", "\xc2\x9b", "\"\xc2\x9b\"", "\\x9b"},
        {" a", " a", "\" a\"", "\" a\"", " a"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        assert_escaped(put_tsv_field, cases[i].text, cases[i].tsv);
        assert_escaped(put_csv_field, cases[i].text, cases[i].csv);
        assert_escaped(put_json_string, cases[i].text, cases[i].json);
        assert_escaped(put_visible_text, cases[i].text, cases[i].visible);
        assert_int_equal(visible_width(cases[i].text), strlen(cases[i].visible));
    }
    assert_int_equal(visible_width("Zoë"), 3);
    assert_int_equal(visible_width("Zoe\xcc\x88"), 3);
}

static void csv_holds_no_formula(void **state)
{
    (void)state;
    static const char *const formulas[] = {"=1+1", "+A1", "-A1",  "@SUM(A1)", "-1+2",
                                           "-",    " =1", "\t=1", "-1e"};
    static const char *const plain[] = {"-1", "+1", "-2.5", "-1e-3", "0-1", "a=b"};
    for (size_t i = 0; i < ARRAY_LENGTH(formulas); i++) {
        char expected[32];
        (void)snprintf(expected, sizeof expected, "\"'%s\"", formulas[i]);
        assert_escaped(put_csv_field, formulas[i], expected);
    }
    for (size_t i = 0; i < ARRAY_LENGTH(plain); i++) {
        assert_escaped(put_csv_field, plain[i], plain[i]);
    }
    assert_escaped(put_csv_field, "a;=1", "\"a;=1\"");
}

static void numeric_ids_are_strings_in_json(void **state)
{
    table_builder builder = table_start(*state, &columns[1], 1, 1);
    table_add_number(&builder, UINT64_MAX);
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);
    assert_written(table, GMINE_FORMAT_JSON, "{\"rows\": [\n  {\"id\": \"18446744073709551615\"}]}\n");
    gmine_table_free(table);
}

static void streamed_rows_equal_the_whole_table(void **state)
{
    gmine_table *whole = sample_table(*state);
    for (gmine_format format = GMINE_FORMAT_TSV; format <= GMINE_FORMAT_JSON; format++) {
        char text[WRITTEN_SIZE] = "";
        FILE *stream = stream_into(text);
        table_writer writer;
        table_writer_start(&writer, format, stream);
        table_builder builder = table_start(*state, columns, ARRAY_LENGTH(columns), 1);
        table_report_graph(&builder, &graph, "induced subgraphs");
        assert_int_equal(table_writer_rows(&writer, builder.table), GMINE_OK);
        add_row(&builder, 3, "a,b", 45);
        assert_int_equal(table_writer_rows(&writer, builder.table), GMINE_OK);
        assert_holds(text, "45");
        table_drop_rows(&builder);
        add_row(&builder, 4, "東京", (count128)1 << 64);
        table_report_run(&builder, &run);
        gmine_table *last = NULL;
        assert_int_equal(table_finish(&builder, &last), GMINE_OK);
        assert_int_equal(table_writer_finish(&writer, last), GMINE_OK);
        assert_int_equal(fclose(stream), 0);
        assert_written(whole, format, text);
        gmine_table_free(last);
    }
    gmine_table_free(whole);
}

static void output_longer_than_the_buffer_is_whole(void **state)
{
    enum { ROWS = 50000 };
    table_builder builder = table_start(*state, &columns[2], 1, ROWS);
    for (uint64_t row = 0; row < ROWS; row++) {
        table_add_number(&builder, row);
    }
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    assert_int_equal(gmine_table_write(table, GMINE_FORMAT_TSV, stream), GMINE_OK);
    assert_int_equal(fclose(stream), 0);
    char *rest = text + strlen("count");
    for (uint64_t row = 0; row < ROWS; row++) {
        assert_int_equal(strtoull(rest, &rest, 10), row);
    }
    assert_string_equal(rest, "\n");
    free(text);
    gmine_table_free(table);
}

static void failures_are_reported(void **state)
{
    gmine_table *table = sample_table(*state);
    FILE *full = full_disk();
    gmine_status status = gmine_table_write(table, GMINE_FORMAT_CSV, full);
    assert_int_equal(errno, ENOSPC);
    assert_int_equal(status, GMINE_ERROR_OUTPUT);
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the fault under test. */
    assert_int_equal(gmine_table_write(table, GMINE_FORMAT_JSON + 1, full), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_write(table, GMINE_FORMAT_CSV, NULL), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_write(NULL, GMINE_FORMAT_CSV, full), GMINE_ERROR_ARGUMENT);
    (void)fclose(full);
    gmine_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(each_format_has_its_layout),
        CONTEXT_TEST(a_table_without_rows_keeps_its_heading),
        CONTEXT_TEST(text_stays_text),
        CONTEXT_TEST(csv_holds_no_formula),
        CONTEXT_TEST(numeric_ids_are_strings_in_json),
        CONTEXT_TEST(streamed_rows_equal_the_whole_table),
        CONTEXT_TEST(output_longer_than_the_buffer_is_whole),
        CONTEXT_TEST(failures_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
