#include "io/table/table_builder.h"
#include "tests/api/api_testing.h"

static const table_column columns[] = {{"id", COLUMN_TEXT}, {"count", COLUMN_COUNT}};

static void counts_keep_every_digit(void **state)
{
    static const struct {
        count128 count;
        const char *digits;
        gmine_status as_u64;
    } cases[] = {
        {0, "0", GMINE_OK},
        {INT64_MAX, "9223372036854775807", GMINE_OK},
        {(count128)1 << 63, "9223372036854775808", GMINE_OK},
        {UINT64_MAX, "18446744073709551615", GMINE_OK},
        {(count128)1 << 64, "18446744073709551616", GMINE_ERROR_OVERFLOW},
        {COUNT_OVERFLOW - 1, "340282366920938463463374607431768211454", GMINE_ERROR_OVERFLOW},
    };
    static const char two_to_200[] = "1606938044258990275541962092341162602522202993782792835301376";
    table_builder builder = table_start(*state, &columns[1], 1, 0);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        table_add_count(&builder, cases[i].count);
    }
    table_add_digits(&builder, two_to_200);
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);

    char scratch[GMINE_SCRATCH_SIZE];
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        uint64_t value = 1;
        assert_string_equal(gmine_table_text(table, i, 0, scratch), cases[i].digits);
        assert_int_equal(gmine_table_u64(table, i, 0, &value), cases[i].as_u64);
        assert_int_equal(value, cases[i].as_u64 ? 0 : (uint64_t)cases[i].count);
    }
    assert_string_equal(gmine_table_text(table, ARRAY_LENGTH(cases), 0, scratch), two_to_200);
    gmine_table_free(table);
}

static void an_overflowed_count_fails_the_table(void **state)
{
    table_builder builder = table_start(*state, columns, 2, 1);
    table_add_text(&builder, "a");
    table_add_count(&builder, COUNT_OVERFLOW);
    gmine_table *table = NULL;
    assert_fails(*state, table_finish(&builder, &table), GMINE_ERROR_OVERFLOW, "128 bits");
    assert_null(table);
}

static void wrong_cells_are_refused(void **state)
{
    table_builder builder = table_start(*state, columns, 2, 1);
    table_add_text(&builder, "12");
    table_add_number(&builder, 7);
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);

    uint64_t value = 0;
    char scratch[GMINE_SCRATCH_SIZE];
    assert_int_equal(gmine_table_u64(table, 0, 0, &value), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_u64(table, 1, 1, &value), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_u64(table, 0, 2, &value), GMINE_ERROR_ARGUMENT);
    assert_int_equal(gmine_table_u64(table, 0, 1, NULL), GMINE_ERROR_ARGUMENT);
    assert_null(gmine_table_text(table, SIZE_MAX, 0, scratch));
    assert_null(gmine_table_text(table, 0, 1, NULL));
    assert_string_equal(gmine_table_column_name(table, 1), "count");
    assert_null(gmine_table_column_name(table, 2));
    assert_null(gmine_table_report(table, "run.device"));
    assert_null(gmine_table_report_key(table, 0));
    gmine_table_free(table);
}

static void a_null_table_is_empty(void **state)
{
    (void)state;
    uint64_t value = 0;
    assert_int_equal(gmine_table_row_count(NULL), 0);
    assert_int_equal(gmine_table_column_count(NULL), 0);
    assert_null(gmine_table_column_name(NULL, 0));
    assert_null(gmine_table_report(NULL, "counted"));
    assert_int_equal(gmine_table_u64(NULL, 0, 0, &value), GMINE_ERROR_ARGUMENT);
    gmine_table_free(NULL);
}

static void a_wide_table_of_numbers_takes_eight_bytes_a_cell(void **state)
{
    enum { ROWS = 20000, WIDTH = 74, CELLS = ROWS * WIDTH };
    gmine_context *context = *state;
    table_column wide[WIDTH];
    for (size_t column = 0; column < WIDTH; column++) {
        wide[column] = columns[1];
    }
    table_builder builder = table_start(context, wide, WIDTH, ROWS);
    for (uint64_t cell = 0; cell < CELLS; cell++) {
        table_add_number(&builder, cell << 32);
    }
    gmine_table *table = NULL;
    assert_int_equal(table_finish(&builder, &table), GMINE_OK);
    assert_int_equal(context->peak_host_bytes, 8 * CELLS);
    assert_int_equal(gmine_table_row_count(table), ROWS);
    assert_int_equal(number_at(table, ROWS - 1, WIDTH - 1), (uint64_t)(CELLS - 1) << 32);
    gmine_table_free(table);
}

static gmine_status build_growing_table(gmine_context *context, gmine_table **table)
{
    table_builder builder = table_start(context, columns, 2, 0);
    table_report_text(&builder, "run.device", "cpu");
    for (uint64_t row = 0; row < 500; row++) {
        table_add_text(&builder, "a name");
        table_add_number(&builder, row);
    }
    return table_finish(&builder, table);
}

static void growth_stays_within_the_host_budget(void **state)
{
    gmine_table *table = NULL;
    assert_int_equal(gmine_context_set(*state, "memory.host_budget", "4KiB"), GMINE_OK);
    assert_fails(*state, build_growing_table(*state, &table), GMINE_ERROR_MEMORY, "memory.host_budget");
    assert_null(table);
}

static void each_allocation_may_fail(void **state)
{
    gmine_context *context = *state;
    gmine_table *table = NULL;
    uint64_t failures = 0;
    for (;; failures++) {
        context->failing_allocation = failures + 1;
        gmine_status status = build_growing_table(context, &table);
        if (status == GMINE_OK) {
            break;
        }
        assert_fails(context, status, GMINE_ERROR_MEMORY, "out of host memory");
        assert_int_equal(context->host_bytes, 0);
    }
    assert_true(failures > 3);
    assert_int_equal(number_at(table, 499, 1), 499);
    gmine_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(counts_keep_every_digit),
        CONTEXT_TEST(an_overflowed_count_fails_the_table),
        CONTEXT_TEST(wrong_cells_are_refused),
        CONTEXT_TEST(a_null_table_is_empty),
        CONTEXT_TEST(a_wide_table_of_numbers_takes_eight_bytes_a_cell),
        CONTEXT_TEST(growth_stays_within_the_host_budget),
        CONTEXT_TEST(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
