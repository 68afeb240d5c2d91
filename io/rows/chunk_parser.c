/* Two paths read the same rows. The quick one, in plain_rows.c, takes runs of plain rows and declines
 * anything else. The careful one, here, takes one record of any kind, and alone decides what is an error. */
#include "io/rows/chunk_parser.h"

#include <math.h>

#include "engine/runtime/host_memory.h"
#include "io/rows/plain_rows.h"
#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "io/text/times.h"
#include "io/text/unicode.h"

enum { SHORTEST_ROW_BYTES = 4 };

/* Each step returns whether to go on. */

static bool refuse(const row_parser *parser, const char *problem, span culprit)
{
    parser->chunk->status = GMINE_ERROR_INPUT;
    parser->chunk->problem = problem;
    parser->chunk->culprit = culprit;
    return false;
}

static bool pick_fields(const row_parser *parser, span line, field picked[READ_COLUMNS])
{
    const row_layout *layout = parser->layout;
    size_t last = max_u64(max_u64(layout->columns[0], layout->columns[1]),
                          layout->weighted || layout->watch ? layout->columns[WEIGHT_COLUMN] : 0);
    for (size_t i = LABEL_COLUMN; i < READ_COLUMNS; i++) {
        last = max_u64(last, layout->columns[i]);
    }
    /* A stray quote in any column could make the next lines part of this row. */
    size_t wanted = span_holds(line, '"') ? SIZE_MAX : last;
    field_reader reader = fields_of(line, layout->separator);
    field next;
    for (size_t column = 0; column <= wanted && next_field(&reader, &next); column++) {
        if (next.unclosed || (next.trailing_text && span_holds(next.text, '\n'))) {
            return refuse(parser, name_problem(&next), line);
        }
        for (size_t i = 0; i < READ_COLUMNS; i++) {
            if (layout->columns[i] == column) {
                picked[i] = next;
            }
        }
    }
    return true;
}

static bool check_ends(const row_parser *parser, span line, const field picked[2])
{
    const row_layout *layout = parser->layout;
    if (!picked[0].text.length || !picked[1].text.length) {
        return refuse(parser,
                      layout->declared
                          ? "the row needs two ids"
                          : "the row needs two ids; if it is not meant as an edge, or is split wrongly, see "
                            "--keep, --skip-lines, --comment, --delimiter and --columns",
                      line);
    }
    if (span_equals(picked[0].text, span_of(layout->headings[0])) &&
        span_equals(picked[1].text, span_of(layout->headings[1]))) {
        return refuse(parser, "the header comes again, as when files are joined; remove it", line);
    }
    return true;
}

static bool put_text_row(const row_parser *parser, const field ends[2])
{
    text_chunk *chunk = parser->chunk;
    packed_edge *row = &parser->writer->rows[parser->writer->count];
    for (unsigned side = 0; side < 2; side++) {
        span text = ends[side].text;
        const char *problem = name_problem(&ends[side]);
        if (problem) {
            return refuse(parser, problem, text);
        }
        if (ends[side].doubled_quotes) {
            if (!chunk->unquoted && (chunk->status = HOST_ALLOCATE(parser->store->context, chunk->unquoted,
                                                                   chunk->unread.length))) {
                return false;
            }
            text = undouble_quotes(text, chunk->unquoted + chunk->unquoted_length);
            chunk->unquoted_length += text.length;
        }
        batch_put(parser->batch, &parser->store->dictionary, text_key(text), end_of_row(row, side));
    }
    parser->writer->count++;
    return true;
}

static void note(const row_parser *parser, finding_kind kind, span example)
{
    add_finding(&parser->chunk->findings, kind, parser->chunk->lines_read + 1, example);
}

static bool tally_text_row(const row_parser *parser, span id, bool negative)
{
    if (!parser->layout->tally_text_rows) {
        return refuse(parser, "an id must be a whole number from 0 to 2^64 - 1", id);
    }
    note(parser, FOUND_TEXT, id);
    parser->chunk->findings.has_negative_id |= negative;
    return true;
}

static void inspect_spelling(const row_parser *parser, const field ends[2])
{
    row_findings *findings = &parser->chunk->findings;
    bool is_padded = false;
    for (unsigned side = 0; side < 2; side++) {
        span id = ends[side].text;
        size_t digits = 0;
        while (digits < id.length && is_digit(id.start[digits])) {
            digits++;
        }
        findings->shortness = max_u64(findings->shortness, ~(uint64_t)digits);
        if (digits > 1 && *id.start == '0') {
            findings->longest_padded = max_u64(findings->longest_padded, digits);
            if (!is_padded) {
                note(parser, FOUND_PADDED_ID, id);
            }
            is_padded = true;
        }
        if (digits < id.length && looks_rounded(id)) {
            note(parser, FOUND_ROUNDED_ID, id);
        }
    }
}

static bool put_numbers(const row_parser *parser, const field ends[2], const uint64_t numbers[2])
{
    const row_layout *layout = parser->layout;
    row_writer *writer = parser->writer;
    for (unsigned side = 0; side < 2; side++) {
        row_end *end = end_of_row(&writer->rows[writer->count], side);
        uint32_t slot = 0;
        if (parser->batch) {
            batch_put(parser->batch, &parser->store->dictionary, number_key(numbers[side]), end);
        } else if (!layout->declared) {
            if (numbers[side] >= MAX_VERTICES) {
                return false;
            }
            *end = (uint32_t)numbers[side];
            writer->largest = max_u32(writer->largest, *end);
        } else if (find_number(layout->declared, 0, layout->declared_counts[side], numbers[side], &slot)) {
            *end = slot;
        } else {
            return refuse(parser,
                          !numbers[side] && layout->declared->first == 1 ? "this file's vertices count from 1"
                                                                         : "the file declares no such vertex",
                          ends[side].text);
        }
    }
    writer->count++;
    inspect_spelling(parser, ends);
    return true;
}

static bool put_numeric_row(const row_parser *parser, const field ends[2])
{
    uint64_t numbers[2] = {0};
    number_kind kinds[2];
    for (unsigned side = 0; side < 2; side++) {
        if (ends[side].trailing_text) {
            return refuse(parser, name_problem(&ends[side]), ends[side].text);
        }
        kinds[side] = parse_number(ends[side].text, &numbers[side]);
        if (kinds[side] == NUMBER_ROUNDED) {
            return refuse(parser,
                          "an id above 2^53 in floating-point form has already been rounded; write ids as "
                          "integers, or take them as they stand with --ids text",
                          ends[side].text);
        }
    }
    if (kinds[0] != NUMBER_WHOLE || kinds[1] != NUMBER_WHOLE) {
        return tally_text_row(parser, ends[kinds[0] == NUMBER_WHOLE].text,
                              kinds[0] == NUMBER_NEGATIVE || kinds[1] == NUMBER_NEGATIVE);
    }
    return put_numbers(parser, ends, numbers);
}

static span after_weight(const row_layout *layout, span line)
{
    return field_at(line, layout->separator, layout->columns[WEIGHT_COLUMN] + 1);
}

static bool put_weight(const row_parser *parser, span line, span cell)
{
    const row_layout *layout = parser->layout;
    double *weight = &parser->writer->weights[parser->writer->count];
    double further = 0;
    bool is_number = parse_weight(cell, layout->separator == ';', weight);
    if (layout->weights == WEIGHT_EVENT) {
        span time = after_weight(layout, line);
        if (!is_number || fabs(*weight) != 1 || (time.length && !parse_weight(time, false, &further)) ||
            further < 0) {
            return refuse(parser, "a row of a dynamic KONECT file needs +1 or -1, and then perhaps a time",
                          line);
        }
        *weight *= 1 + further;
    } else if (layout->weights == WEIGHT_COMPLEX) {
        is_number = is_number && parse_weight(after_weight(layout, line), false, &further);
        *weight = hypot(*weight, further);
    }
    return is_number ||
           refuse(parser, layout->declared ? "--min-weight needs a value in every row" : NEEDS_WEIGHT, line);
}

static bool check_name(const row_parser *parser, span line, const field *name, const char *if_empty)
{
    const char *problem = name->text.length ? name_problem(name) : if_empty;
    return !problem || refuse(parser, problem, line);
}

static bool put_label(const row_parser *parser, span line, const field picked[READ_COLUMNS])
{
    const row_layout *layout = parser->layout;
    const field *label = layout->labelled ? &picked[LABEL_COLUMN] : NULL;
    const field *graph = layout->has_graphs ? &picked[GRAPH_COLUMN] : NULL;
    if ((label && !check_name(parser, line, label, NEEDS_LABEL)) ||
        (graph && !check_name(parser, line, graph, NEEDS_GRAPH))) {
        return false;
    }
    if (graph || label) {
        parser->chunk->status =
            graph ? store_graph_of_row(parser->writer, graph, label) : store_label_row(parser->writer, label);
    }
    return !parser->chunk->status;
}

/* For the row that has just been added. */
static bool put_time(const row_parser *parser, span line, const field picked[READ_COLUMNS])
{
    const field *cell = &picked[TIME_COLUMN];
    char separator = parser->layout->separator;
    row_time *time = &parser->writer->times[parser->writer->count - 1];
    span text = separator == ' ' && !cell->quoted ? extend_over_blanks(cell->text, line) : cell->text;
    const char *problem = cell->trailing_text ? name_problem(cell) : parse_time(text, separator == ';', time);
    for (unsigned side = 0; side < 2; side++) {
        if (picked[side].text.start > text.start && picked[side].text.start < span_end(text)) {
            problem =
                "blanks split this time into several columns, and one is taken for an end; see --columns";
        }
    }
    if (problem) {
        return refuse(parser, problem, text.length ? text : line);
    }
    time->place = parser->chunk->number << 32 | parser->chunk->lines_read;
    note(parser, FOUND_NUMERIC_TIME + time->kind - TIMES_AS_NUMBERS, text);
    if (time->kind == TIMES_AS_NUMBERS && looks_rounded(text)) {
        note(parser, FOUND_ROUNDED_TIME, text);
    }
    if (time->kind == TIMES_WITHOUT_ZONES && !span_holds(text, ':')) {
        span next = field_at(line, separator, parser->layout->columns[TIME_COLUMN] + 1);
        if (next.length > 2 && is_digit(*next.start) && (next.start[1] == ':' || next.start[2] == ':')) {
            note(parser, FOUND_CLOCK_APART, next);
        }
    }
    return true;
}

static bool put_row(const row_parser *parser, span line, const field picked[READ_COLUMNS])
{
    const row_layout *layout = parser->layout;
    uint64_t rows_before = parser->writer->count;
    bool is_taken = check_ends(parser, line, picked) &&
                    (!layout->weighted || put_weight(parser, line, picked[WEIGHT_COLUMN].text)) &&
                    (parser->batch && layout->text_ids ? put_text_row(parser, picked)
                                                       : put_numeric_row(parser, picked)) &&
                    (parser->writer->count == rows_before ||
                     (put_label(parser, line, picked) && (!layout->timed || put_time(parser, line, picked))));
    /* The thread goes on to other chunks, and may close this block, so it must hold no half of a row. */
    if (!is_taken) {
        parser->writer->count = rows_before;
    }
    return is_taken;
}

static bool parse_carefully(const row_parser *parser, span line)
{
    const row_layout *layout = parser->layout;
    const char *problem = line_problem(line);
    if (problem) {
        return refuse(parser, problem, line);
    }
    if (is_ignored_line(line, layout->separator, layout->comment)) {
        inspect_comment(layout, line, parser->chunk->lines_read + 1, &parser->chunk->findings);
        return true;
    }
    span tag = layout->tags ? field_at(line, ' ', 0) : line;
    if (layout->tags && (tag.length != 1 || !is_one_of(*tag.start, layout->tags))) {
        problem = layout->other_line_problem(line);
        return !problem || refuse(parser, problem, line);
    }
    const field absent = {.text = span_of("")};
    field picked[READ_COLUMNS] = {absent, absent, absent, absent, absent, absent};
    if (!pick_fields(parser, line, picked)) {
        return false;
    }
    span cell = line;
    row_verdict verdict = judge_row(&layout->filter, line, layout->separator, &cell);
    if (verdict) {
        note(parser, FOUND_DROPPED, line);
        return verdict == ROW_DROPPED || refuse(parser, LACKS_NUMBER, cell);
    }
    span weight = picked[WEIGHT_COLUMN].text;
    if (!put_row(parser, line, picked)) {
        return false;
    }
    if (layout->watch && is_watched(layout, weight) &&
        (layout->weights != WEIGHT_COMPLEX || is_zero(after_weight(layout, line)))) {
        note(parser, FOUND_WATCHED, line);
    }
    parser->chunk->findings.rows++;
    return true;
}

void parse_chunk(const row_layout *layout, row_store *store, row_writer *writer, id_batch *batch,
                 text_chunk *chunk)
{
    row_parser parser = {layout, store, writer, batch, chunk, {0}};
    for (const char *mark = layout->comment; *mark; mark++) {
        parser.needs_care[(unsigned char)*mark] = true;
    }
    /* These may lead to a comment, or start an empty row. */
    for (const char *mark = " ,;"; *mark; mark++) {
        parser.needs_care[(unsigned char)*mark] = true;
    }
    uint64_t most_rows = min_u64(chunk->unread.length, CHUNK_BYTES) / SHORTEST_ROW_BYTES + 1;
    chunk->status = store_reserve(store, parser.writer, most_rows);
    while (!chunk->status && chunk->unread.length) {
        parse_plain_rows(&parser);
        span rest = chunk->unread;
        span record = {0};
        if (!rest.length) {
            break;
        }
        (void)take_record(&rest, layout->separator, layout->comment, &record);
        if (!parse_carefully(&parser, record)) {
            break;
        }
        chunk->unread = rest;
        chunk->lines_read++;
        if (span_holds(record, '\n')) {
            inspect_record(layout, record, chunk->lines_read, &chunk->findings);
            chunk->lines_read += count_bytes(record, '\n');
        }
    }
    if (parser.batch) {
        batch_look_up(parser.batch, &store->dictionary);
    }
}
