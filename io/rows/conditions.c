#include "io/rows/conditions.h"

#include "io/text/numbers.h"
#include "io/text/text_source.h"
#include "io/text/unicode.h"

bool read_column_choice(field text, column_choice *choice)
{
    uint64_t number = 0;
    if (text.quoted || !looks_numeric(text.text)) {
        *choice = (column_choice){.name = text.text};
        return text.text.length != 0;
    }
    bool valid = parse_whole(text.text, &number) && number && number <= MAX_LINE_BYTES;
    *choice = (column_choice){.name = span_of(""), .index = number - 1};
    return valid;
}

static bool parse_compared(span text, bool decimal_comma, long double *number)
{
    uint64_t whole = 0;
    double real = 0;
    bool is_whole = parse_whole(text, &whole);
    bool is_number = is_whole || (!span_holds(text, 'x') && parse_weight(text, decimal_comma, &real));
    *number = is_whole ? (long double)whole : real;
    return is_number;
}

static bool read_condition(const char *text, row_condition *condition)
{
    static const struct {
        const char *sign;
        bool less, equal, greater;
    } signs[] = {{"!=", true, false, true},  {"<=", true, true, false}, {">=", false, true, true},
                 {"==", false, true, false}, {"=", false, true, false}, {"<", true, false, false},
                 {">", false, false, true}};
    span name = {text, strcspn(text, "!<=>")};
    span rest = span_of(text + name.length);
    for (size_t i = 0; i < ARRAY_LENGTH(signs); i++) {
        if (span_holds_at(rest, 0, signs[i].sign)) {
            span value = span_trim(span_after(rest, strlen(signs[i].sign)));
            bool quoted =
                value.length >= 2 && is_one_of(*value.start, "\"'") && span_end(value)[-1] == *value.start;
            *condition = (row_condition){.takes_less = signs[i].less,
                                         .takes_equal = signs[i].equal,
                                         .takes_greater = signs[i].greater,
                                         .value = quoted ? (span){value.start + 1, value.length - 2} : value};
            condition->is_number = !quoted && parse_compared(value, false, &condition->number);
            return read_column_choice(whole_field_at(name, '=', 0), &condition->column) &&
                   (condition->is_number || signs[i].less == signs[i].greater);
        }
    }
    return false;
}

gmine_status read_row_filter(gmine_context *context, const input_options *options, row_filter *filter)
{
    filter->count = options->keep.count;
    for (size_t i = 0; i < filter->count; i++) {
        if (!read_condition(options->keep.items[i], &filter->conditions[i])) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                             "--keep takes COLUMN=VALUE or COLUMN!=VALUE, or a column, one of < <= > >= and "
                             "a number, not %s",
                             excerpt_of(span_of(options->keep.items[i])).text);
        }
    }
    return GMINE_OK;
}

row_verdict judge_cell(const row_condition *condition, const field *cell, bool decimal_comma)
{
    long double number = 0;
    bool kept = false;
    if (condition->is_number && parse_compared(cell->text, decimal_comma, &number)) {
        kept = number == condition->number ? condition->takes_equal
                                           : (number < condition->number && condition->takes_less) ||
                                                 (number > condition->number && condition->takes_greater);
    } else if (condition->takes_less == condition->takes_greater) {
        kept = field_equals(cell, condition->value) == condition->takes_equal;
    } else if (!is_missing_value(cell->text)) {
        return ROW_LACKS_NUMBER;
    }
    return kept ? ROW_KEPT : ROW_DROPPED;
}

/* One condition may be there to drop the rows in which another would find no number. */
row_verdict judge_row(const row_filter *filter, span row, char separator, span *cell)
{
    row_verdict verdict = ROW_KEPT;
    for (size_t i = 0; i < filter->count && verdict != ROW_DROPPED; i++) {
        field found = whole_field_at(row, separator, filter->conditions[i].column.index);
        row_verdict own = judge_cell(&filter->conditions[i], &found, separator == ';');
        verdict = own ? own : verdict;
        *cell = own ? found.text : *cell;
    }
    return verdict;
}

void tell_of_dropped_rows(gmine_context *context, const row_filter *filter, uint64_t dropped, uint64_t kept)
{
    if (filter->count) {
        context_tell(context, dropped && !kept ? GMINE_WARNING : GMINE_NOTE,
                     "--keep dropped %" PRIu64 " of %" PRIu64 " rows", dropped, dropped + kept);
    }
}

gmine_status read_column_option(gmine_context *context, const char *flag, const char *value,
                                column_choice *choice)
{
    field_reader reader = fields_of(span_of(value), '\n');
    field text;
    return next_field(&reader, &text) && read_column_choice(text, choice)
               ? GMINE_OK
               : SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s takes a heading%s, not \"%s\"", flag,
                           strcmp(flag, "--edge-labels") ? " or a number from 1"
                                                         : ", a number from 1, or none",
                           value);
}
