/* Every row of inputs/cases.tsv: small files as people save them. */
#include <stdlib.h>
#include <string.h>

#include "tests/io/reading.h"

enum { FILE_NAME, ARGUMENTS, OUTCOME, VERTICES, EDGES, TRIANGLES, MUST_SAY, WHY, COLUMN_COUNT };

static input_options parse_arguments(char *arguments)
{
    input_options options = {0};
    const char *flag = strsep(&arguments, " ");
    const char *value = arguments ? arguments : "";
    if (strcmp(flag, "--columns") == 0) {
        options.columns = value;
    } else if (strcmp(flag, "--skip-lines") == 0) {
        options.skip_lines = strtoull(value, NULL, 10);
    } else if (strcmp(flag, "--encoding") == 0) {
        options.encoding = value;
    } else if (strcmp(flag, "--bipartite") == 0) {
        options.bipartite = true;
    } else if (strcmp(flag, "--input-format") == 0) {
        assert_string_equal(value, "metis");
        options.format = INPUT_METIS;
    } else {
        assert_string_equal(flag, "-");
    }
    return options;
}

static void check_row(reading *test, char *const cells[COLUMN_COUNT])
{
    char path[1024];
    (void)snprintf(path, sizeof path, SOURCE_DIR "/tests/io/inputs/%s", cells[FILE_NAME]);
    input_options options = parse_arguments(cells[ARGUMENTS]);
    gmine_status status = read_path(test, path, &options);
    if (status != (strcmp(cells[OUTCOME], "ok") == 0 ? GMINE_OK : GMINE_ERROR_INPUT)) {
        fail_msg("%s: status %d; %s", cells[FILE_NAME], status, test->context->error);
    }
    if (status) {
        assert_memory_equal(test->context->error, path, strlen(path));
        assert_matches(cells[FILE_NAME], test->context->error + strlen(path), cells[MUST_SAY]);
        return;
    }
    bool warns = strstr(test->messages, "warning:");
    assert_matches(cells[FILE_NAME], test->messages, warns ? cells[MUST_SAY] : "");
    graph_size size = measure_graph(&test->edges);
    if (size.vertices != strtoull(cells[VERTICES], NULL, 10) ||
        size.edges != strtoull(cells[EDGES], NULL, 10) ||
        size.triangles != strtoull(cells[TRIANGLES], NULL, 10) ||
        warns != (strcmp(cells[MUST_SAY], "-") != 0)) {
        fail_msg("%s: %" PRIu64 " vertices, %" PRIu64 " edges, %" PRIu64 " triangles; %s", cells[FILE_NAME],
                 size.vertices, size.edges, size.triangles, test->messages);
    }
}

static void every_file_has_its_listed_outcome(void **state)
{
    FILE *table = fopen(SOURCE_DIR "/tests/io/inputs/cases.tsv", "re");
    char line[1024];
    size_t rows = 0;
    for (; table && fgets(line, sizeof line, table); rows++) {
        char *cells[COLUMN_COUNT];
        char *rest = line;
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            cells[i] = strsep(&rest, "\t");
        }
        if (rows && cells[WHY]) {
            check_row(*state, cells);
        }
        assert_non_null(cells[WHY]);
    }
    assert_true(table && fclose(table) == 0 && rows > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {READING_TEST(every_file_has_its_listed_outcome)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
