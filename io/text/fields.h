/* Splitting text into records, and a record into fields. The separator ' ' stands for any run of spaces and
 * tabs. */
#pragma once

#include "io/text/text.h"

typedef struct {
    span text; /* Without the quotes, and without blanks at either end. */
    bool quoted;
    bool doubled_quotes; /* `text` holds "" for each quote. */
    bool unclosed;
    bool trailing_text; /* Something follows the closing quote. */
} field;

typedef struct {
    span rest;
    char separator;
    bool finished;
} field_reader;

static inline bool is_separator(char byte, char separator)
{
    return byte == separator || (separator == ' ' && byte == '\t');
}

static inline field_reader fields_of(span line, char separator)
{
    return (field_reader){line, separator, false};
}

/* False, with an empty field, after the last one. */
bool next_field(field_reader *reader, field *result);

/* Columns count from 0. A missing field is empty. */
field whole_field_at(span line, char separator, size_t column);

static inline span field_at(span line, char separator, size_t column)
{
    return whole_field_at(line, separator, column).text;
}

/* Up to the last field that is not empty. */
size_t count_fields(span line, char separator);

bool is_comment(span line, const char *comment);

/* As take_line(), but a quoted field may run over several lines, as in RFC 4180, unless blanks separate the
 * fields. Returns false, and takes one line, if `rest` ends before the quote is closed. */
bool take_record(span *rest, char separator, const char *comment, span *record);

/* Whether the line is a comment, or holds only separators. */
bool is_ignored_line(span line, char separator, const char *comment);

/* What is wrong with the bytes of a line, or NULL. */
const char *line_problem(span line);

/* What keeps a field from being an id or a label, or NULL. */
const char *name_problem(const field *name);

bool field_equals(const field *cell, span text);

/* Whether the text is empty, or is what R, pandas, a database or a spreadsheet writes for no value. */
bool is_missing_value(span text);

/* Writes the text with each "" as one quote. `buffer` must hold text.length bytes. */
span undouble_quotes(span text, char *buffer);
