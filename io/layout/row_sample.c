#include "io/layout/row_sample.h"

#include "io/text/numbers.h"
#include "prims/integers.h"

/* In order of precedence. A bar separates only numbers, since text ids often hold one. */
static const char separators[] = "\t;,| ";

bool is_numeric_row(span line, char separator, const size_t columns[2])
{
    return looks_numeric(field_at(line, separator, columns[0])) &&
           looks_numeric(field_at(line, separator, columns[1]));
}

/* What stands between two leading numbers, or 0. */
static char numeric_separator(span line)
{
    static const size_t first_two[] = {0, 1};
    for (const char *separator = separators; *separator; separator++) {
        if (is_numeric_row(line, *separator, first_two)) {
            return *separator;
        }
    }
    return 0;
}

/* Passes over what is quoted, and over the attributes that networkx writes in braces. */
static char text_separator(span line)
{
    bool present[256] = {0};
    bool quoted = false;
    line = span_trim(line);
    for (size_t i = 0; i < line.length; i++) {
        if (!quoted && line.start[i] == '{' && i && line.start[i - 1] == ' ') {
            break;
        }
        quoted ^= line.start[i] == '"';
        present[(unsigned char)line.start[i]] |= !quoted;
    }
    const char *separator = "\t;, ";
    while (*separator && !present[(unsigned char)*separator]) {
        separator++;
    }
    return *separator;
}

static char vote_for_separator(const row_sample *sample)
{
    /* A title above numbers has no say. */
    size_t first = 0;
    while (first < sample->count && !numeric_separator(sample->rows[first].text)) {
        first++;
    }
    if (first > MAX_TITLE_ROWS || first == sample->count ||
        !numeric_separator(sample->rows[sample->count - 1].text)) {
        first = 0;
    }
    size_t votes[256] = {0};
    for (size_t row = first; row < sample->count; row++) {
        char vote = numeric_separator(sample->rows[row].text);
        votes[(unsigned char)(vote ? vote : text_separator(sample->rows[row].text))]++;
    }
    char winner = ' ';
    for (size_t i = strlen(separators); i--;) {
        size_t count = votes[(unsigned char)separators[i]];
        if (count && count >= votes[(unsigned char)winner]) {
            winner = separators[i];
        }
    }
    return winner;
}

gmine_status take_sample(text_source *source, const char *comment, char separator, row_sample *sample)
{
    span line = {0};
    const char *start = source->unread.start;
    uint64_t windows = source->window_count;
    RETURN_IF_FAILED(source_next_row(source, comment, &line));
    source_put_back(source, line);
    span rest = source->unread;
    span above = span_between(windows == source->window_count ? start : source->window.start, rest.start);
    sample->preamble =
        (sample_row){above, 1 + source->lines_read - min_u64(source->lines_read, count_bytes(above, '\n'))};
    sample->count = 0;
    for (uint64_t number = source->lines_read + 1; rest.length && sample->count < SAMPLE_ROWS; number++) {
        span ahead = rest;
        line = take_line(&ahead);
        if (!take_record(&rest, (char)(separator ? separator : text_separator(line)), comment, &line) &&
            sample->count) {
            break;
        }
        if (!is_ignored_line(line, ' ', comment)) {
            sample->rows[sample->count++] = (sample_row){line, number};
        }
        number += count_bytes(line, '\n');
    }
    sample->whole_file = !rest.length && source_on_last_window(source);
    sample->separator = (char)(separator ? separator : vote_for_separator(sample));
    return GMINE_OK;
}
