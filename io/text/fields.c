#include "io/text/fields.h"

#include "io/text/unicode.h"

/* Returns what follows the closing quote. */
static const char *take_quoted(const char *at, const char *end, field *result)
{
    const char *start = ++at;
    for (; at < end; at++) {
        if (*at == '"') {
            if (at + 1 == end || at[1] != '"') {
                break;
            }
            result->doubled_quotes = true;
            at++;
        }
    }
    result->text = span_trim(span_between(start, at));
    result->quoted = true;
    result->unclosed = at == end;
    return at + (at < end);
}

bool next_field(field_reader *reader, field *result)
{
    const char *at = reader->rest.start;
    const char *end = span_end(reader->rest);
    char separator = reader->separator;
    while (at < end && is_blank(*at) && (*at == ' ' || separator != '\t')) {
        at++;
    }
    *result = (field){.text = {at, 0}};
    if (reader->finished || (at == end && separator == ' ')) {
        return false;
    }
    if (at < end && *at == '"') {
        at = take_quoted(at, end, result);
    }
    const char *start = at;
    while (at < end && !is_separator(*at, separator)) {
        at++;
    }
    span bare = span_trim(span_between(start, at));
    if (result->quoted) {
        result->trailing_text = bare.length != 0;
    } else {
        result->text = bare;
    }
    reader->finished = at == end;
    reader->rest = span_between(at + (at < end), end);
    return true;
}

field whole_field_at(span line, char separator, size_t column)
{
    field_reader reader = fields_of(line, separator);
    field found;
    while (next_field(&reader, &found) && column) {
        column--;
    }
    return found;
}

size_t count_fields(span line, char separator)
{
    field_reader reader = fields_of(line, separator);
    size_t count = 0;
    field found;
    for (size_t seen = 1; next_field(&reader, &found); seen++) {
        count = found.text.length ? seen : count;
    }
    return count;
}

/* What a spreadsheet leaves in a cell whose formula failed. The row must not vanish as a comment. */
static bool starts_with_failed_cell(span line)
{
    static const char *const errors[] = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"};
    for (size_t i = 0; i < ARRAY_LENGTH(errors); i++) {
        if (span_starts_with(line, span_of(errors[i]))) {
            return true;
        }
    }
    return false;
}

bool is_comment(span line, const char *comment)
{
    line = span_trim(line);
    return line.length && is_one_of(*line.start, comment) && !starts_with_failed_cell(line);
}

bool take_record(span *rest, char separator, const char *comment, span *record)
{
    const char *end = span_end(*rest);
    *record = take_line(rest);
    if (separator == ' ' || !span_holds(*record, '"') || count_bytes(*record, '"') % 2 == 0 ||
        is_comment(*record, comment)) {
        return true;
    }
    const char *at = record->start;
    for (bool starts_field = true; at < end && *at != '\n';) {
        field quoted = {0};
        bool opens = starts_field && *at == '"';
        starts_field = *at == separator || (starts_field && is_blank(*at));
        at = opens ? take_quoted(at, end, &quoted) : at + 1;
        if (quoted.unclosed) {
            return false;
        }
    }
    *rest = span_between(at + (at < end), end);
    while (at[-1] == '\r') {
        at--;
    }
    *record = span_between(record->start, at);
    return true;
}

bool is_ignored_line(span line, char separator, const char *comment)
{
    if (is_comment(line, comment)) {
        return true;
    }
    line = span_trim(line);
    while (line.length && !is_digit(*line.start) &&
           (*line.start == separator || is_one_of(*line.start, " \t,;\""))) {
        line = span_after(line, 1);
    }
    return !line.length;
}

const char *line_problem(span line)
{
    if (span_holds(line, '\0')) {
        return "a zero byte: the file is damaged, is not text, or needs --encoding";
    }
    return span_holds(line, '\r') && !span_holds(line, '\n')
               ? "a carriage return inside the line: the file mixes kinds of line end"
               : NULL;
}

const char *name_problem(const field *name)
{
    if (name->unclosed) {
        return "a quote is not closed";
    }
    if (name->trailing_text) {
        return "text follows a closing quote; write a quote inside quotes as \"\", or set --delimiter";
    }
    return is_utf8(name->text) ? NULL : "the text is not UTF-8; name its encoding with --encoding";
}

bool field_equals(const field *cell, span text)
{
    size_t used = 0;
    for (size_t i = 0; i < cell->text.length;
         i += cell->doubled_quotes && cell->text.start[i] == '"' ? 2 : 1, used++) {
        if (used == text.length || cell->text.start[i] != text.start[used]) {
            return false;
        }
    }
    return used == text.length;
}

bool is_missing_value(span text)
{
    /* Letter case counts: Na is sodium, and Nan a name. */
    static const char *const words[] = {"",    "NA",   "N/A",  "n/a",  "#N/A", "<NA>", "NaN",
                                        "nan", "NULL", "null", "None", "\\N",  "-"};
    for (size_t i = 0; i < ARRAY_LENGTH(words) && text.length <= strlen("NULL"); i++) {
        if (span_equals(text, span_of(words[i]))) {
            return true;
        }
    }
    return false;
}

span undouble_quotes(span text, char *buffer)
{
    size_t length = 0;
    for (size_t i = 0; i < text.length; i += text.start[i] == '"' ? 2 : 1) {
        buffer[length++] = text.start[i];
    }
    return (span){buffer, length};
}
