/* Ids and times share one reader of decimals, and neither may be rounded. */
#include "io/text/numbers.h"
#include "io/text/times.h"
#include "prims/decimal.h"
#include "tests/support/expect.h"

static void every_spelling_of_a_whole_number_gives_its_value(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint64_t value;
    } cases[] = {{"7", 7},
                 {"0000000000000000000000000000000000000000007", 7},
                 {"7.", 7},
                 {".7E1", 7},
                 {"700e-2", 7},
                 {"7.000000000000000000000000000000000000000000e+00", 7},
                 {"0e99999999999999999999999", 0},
                 {"9007199254740992.0", (uint64_t)1 << 53},
                 {"18446744073709551615", UINT64_MAX}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        uint64_t value = 1;
        assert_int_equal(parse_number(span_of(cases[i].text), &value), NUMBER_WHOLE);
        assert_int_equal(value, cases[i].value);
    }
}

static void what_is_no_whole_number_is_told_apart(void **state)
{
    (void)state;
    static const char *const texts[][6] = {
        [NUMBER_ROUNDED] = {"9007199254740993.0", "1e16", "1e99999999999999999999999",
                            "1234567890123456789012345678901234567891.0"},
        [NUMBER_NEGATIVE] = {"-1", "-0", "-.5e3"},
        [NUMBER_OTHER] = {"18446744073709551616", "1.5", "1e-99999999999999999999999",
                          "1.00000000000000000000000000000000000000001", "12345678901234567890123.5"},
        [NUMBER_NONE] = {"", ".", "1e", "+1", "1,5"}};
    for (number_kind kind = NUMBER_ROUNDED; kind <= NUMBER_NONE; kind++) {
        for (const char *const *text = texts[kind]; *text; text++) {
            uint64_t value = 0;
            assert_int_equal(parse_number(span_of(*text), &value), kind);
        }
    }
}

static void a_time_keeps_all_its_digits_or_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text, *digits;
        unsigned decimals;
    } cases[] = {{"+1,2500", "125", 2},
                 {"15e00002", "1500", 0},
                 {"1e-37", "1", 37},
                 {"1234567890123456789.012345678901234567000", "1234567890123456789012345678901234567", 18},
                 {"1e-38", NULL, 0},
                 {"1e37", NULL, 0},
                 {"1e4294967296", NULL, 0},
                 {"1234567890123456789.0123456789012345678", NULL, 0}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        row_time time;
        const char *problem = parse_time(span_of(cases[i].text), true, &time);
        if (cases[i].digits) {
            char text[COUNT_TEXT_SIZE];
            assert_null(problem);
            assert_string_equal(count_text((count128)time.digits, text), cases[i].digits);
            assert_int_equal(time.decimals, cases[i].decimals);
        } else {
            assert_true(problem && strstr(problem, "more than 37"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_whole_number_gives_its_value),
        cmocka_unit_test(what_is_no_whole_number_is_told_apart),
        cmocka_unit_test(a_time_keeps_all_its_digits_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
