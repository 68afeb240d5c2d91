#include "api/options/options.h"
#include "tests/api/api_testing.h"

static void defaults_apply_and_the_last_value_stands(void **state)
{
    option_values values;
    assert_int_equal(options_read(*state, "count-patterns", NULL, &values), GMINE_OK);
    assert_true(values.size.min == 3 && values.size.max == 4 && !values.non_induced);
    assert_int_equal(
        options_read(*state, "count-patterns", OPTIONS("size=3-4", "non-induced", "size=2"), &values),
        GMINE_OK);
    assert_true(values.size.min == 2 && values.size.max == 2 && values.non_induced);
}

static void every_load_option_reaches_the_readers(void **state)
{
    option_values values;
    const char *const *options = OPTIONS("directed", "input-format=MTX", "columns=a=1,b", "skip-lines=2",
                                         "delimiter==", "comment=", "ids=Text", "bipartite",
                                         "encoding=UTF-16", "min-weight=-2.5e1", "vertex-labels=labels.txt");
    assert_int_equal(options_read(*state, SCOPE_LOAD, options, &values), GMINE_OK);
    const input_options *input = &values.input;
    assert_true(input->directed && input->bipartite && input->has_min_weight && input->min_weight == -25);
    assert_true(input->format == INPUT_MTX && input->ids == IDS_TEXT && input->skip_lines == 2);
    assert_string_equal(input->columns, "a=1,b");
    assert_string_equal(input->delimiter, "=");
    assert_string_equal(input->comment, "");
    assert_string_equal(input->encoding, "UTF-16");
    assert_string_equal(input->vertex_labels, "labels.txt");
}

static void wrong_options_are_explained(void **state)
{
    static const struct {
        const char *scope, *option, *message;
    } cases[] = {
        {"count-patterns", "non-inducd", "unknown option 'non-inducd'; did you mean 'non-induced'?"},
        {"count-patterns", "szie=3", "did you mean 'size'?"},
        {"count-patterns", "", "unknown option ''"},
        {"count-patterns", "non-induced=no", "non-induced takes no value"},
        {"count-patterns", "size", "size needs a value"},
        {"count-patterns", "size=", "size: '' is not a size"},
        {"count-patterns", "size=4-3", "rising range"},
        {"count-patterns", "size=3-", "is not a size"},
        {"count-patterns", "size=-3", "is not a size"},
        {"count-patterns", "size=3x", "is not a size"},
        {"count-patterns", "size=4294967299", "is not a size"},
        {"count-patterns", "size=1", "sizes"},
        {"count-patterns", "size=99", "sizes"},
        {"count-patterns", "columns=1,2", "columns is an option of load, not of count-patterns"},
        {"expansion", "non-induced", "non-induced is an option of count-patterns, not of expansion"},
        {"load", "threads=2", "threads is a setting"},
        {"load", "skip-lines=-1", "is not a whole number"},
        {"load", "skip-lines=18446744073709551616", "is not a whole number"},
        {"load", "min-weight=nan", "is not a number"},
        {"load", "min-weight=1,5", "is not a number"},
        {"load", "min-weight=0x10", "is not a number"},
        {"load", "ids=numbers", "did you mean 'number'?"},
        {"command", "format=jsno", "is not table, tsv, csv, json or npy; did you mean 'json'?"},
        {"count-paterns", NULL, "unknown job 'count-paterns'; did you mean 'count-patterns'?"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        gmine_status status = gmine_check_options(*state, cases[i].scope, OPTIONS(cases[i].option));
        assert_fails(*state, status, GMINE_ERROR_ARGUMENT, cases[i].message);
    }
}

static void the_table_is_consistent(void **state)
{
    for (size_t i = 0; i < option_count; i++) {
        const gmine_option *option = gmine_option_at(i);
        const char *required = !strcmp(option->scope, "match") ? "pattern=house" : NULL;
        required = !strcmp(option->scope, "frequent") ? "min-support=1" : required;
        required = !strcmp(option->scope, "temporal") ? "within=1" : required;
        assert_int_equal(gmine_check_options(*state, option->scope, OPTIONS(required)), GMINE_OK);
        assert_true(*option->help);
        assert_int_equal(!option->value_name, option_table[i].type == &switch_type);
        if (option_in_scope(&option_table[i], SCOPE_SETTINGS)) {
            assert_non_null(option_table[i].type->print);
            assert_string_equal(option->choices[0], "auto");
        }
        for (size_t j = 0; j < i; j++) {
            assert_false(option_in_scope(&option_table[j], option->scope) &&
                         !strcmp(option_table[j].about.name, option->name));
        }
    }
    assert_null(gmine_option_at(option_count));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(defaults_apply_and_the_last_value_stands),
        CONTEXT_TEST(every_load_option_reaches_the_readers),
        CONTEXT_TEST(wrong_options_are_explained),
        CONTEXT_TEST(the_table_is_consistent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
