/* Two paths read the same rows. The quick one takes runs of plain rows and declines anything else; the
 * careful one takes one line of any kind, and alone decides what is an error. */
#include "io/rows/chunk_parser.h"

#include "engine/runtime/host_memory.h"
#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"
#include "io/text/unicode.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { SHORTEST_ROW_BYTES = 4, READ_AHEAD_BYTES = 2048 };

typedef struct {
    const row_layout *layout;
    row_store *store;
    row_writer *writer;
    id_batch *batch; /* NULL while numbers are their own slots. */
    text_chunk *chunk;
    bool needs_care[256]; /* By a line's first byte. */
} row_parser;

typedef enum { OWN_SLOTS, SPARSE_NUMBERS, TEXT_IDS } id_mode;

/* The quick path. Each step returns where it ended, or NULL to decline the line. */

ALWAYS_INLINE const char *pass_separator(const char *at, char separator)
{
    if (!is_separator(*at, separator)) {
        return NULL;
    }
    do {
        at++;
    } while (*at == ' ');
    return at;
}

ALWAYS_INLINE const char *pass_leading_columns(const row_layout *layout, const char *at)
{
    if (layout->tags) {
        return *at == layout->tags[0] || (*at && *at == layout->tags[1]) ? pass_separator(at + 1, ' ') : NULL;
    }
    for (size_t column = 0; at && column < layout->columns[0]; column++) {
        const char *end = scan_plain_text(at, layout->separator);
        at = end == at ? NULL : pass_separator(end, layout->separator);
    }
    return at;
}

ALWAYS_INLINE const char *pass_line_end(const char *at, char separator)
{
    if (*at == '\n') {
        return at + 1;
    }
    if (is_separator(*at, separator)) {
        do {
            at = scan_plain_text(at + 1, '"');
        } while (*at == '\t');
    }
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

ALWAYS_INLINE const char *scan_numbers(const char *at, char separator, id_key *u, id_key *v)
{
    return (at = scan_number(at, &u->head)) && (at = pass_separator(at, separator))
               ? scan_number(at, &v->head)
               : NULL;
}

ALWAYS_INLINE bool take_text(const char *start, const char *end, id_key *key)
{
    if (end == start || end[-1] == ' ') {
        return false;
    }
    *key = padded_text_key(span_between(start, end));
    return true;
}

ALWAYS_INLINE const char *scan_texts(const char *at, char separator, id_key *u, id_key *v)
{
    const char *ends[2];
    scan_two_texts(at, separator, ends);
    if (!take_text(at, ends[0], u) || !(at = pass_separator(ends[0], separator))) {
        return NULL;
    }
    const char *end = __builtin_expect(at == ends[0] + 1, 1) ? ends[1] : scan_plain_text(at, separator);
    return take_text(at, end, v) ? end : NULL;
}

ALWAYS_INLINE void parse_plain_rows(const row_parser *parser, id_mode mode, char separator)
{
    const row_layout *layout = parser->layout;
    const id_dictionary *dictionary = &parser->store->dictionary;
    const bool has_leading_columns = layout->columns[0] != 0;
    const uint64_t lowest = layout->declared ? layout->declared->first : 0;
    const uint64_t first_limit = layout->declared ? layout->declared_counts[0] : MAX_VERTICES;
    const uint64_t second_limit = layout->declared ? layout->declared_counts[1] : MAX_VERTICES;
    const id_key heading = text_key(span_of(layout->headings[0]));
    const char *line = parser->chunk->unread.start;
    const char *const end = span_end(parser->chunk->unread);
    packed_edge *const first_row = parser->writer->rows + parser->writer->count;
    packed_edge *row = first_row;
    uint64_t largest = parser->writer->largest;

    while (line < end && !parser->needs_care[(unsigned char)*line]) {
        /* The processor's own prefetching stops at each page. */
        __builtin_prefetch(line + READ_AHEAD_BYTES);
        id_key u = {0};
        id_key v = {0};
        const char *at = has_leading_columns ? pass_leading_columns(layout, line) : line;
        if (!at ||
            !(at = mode == TEXT_IDS ? scan_texts(at, separator, &u, &v)
                                    : scan_numbers(at, separator, &u, &v)) ||
            !(at = pass_line_end(at, separator)) || at > end) {
            break;
        }
        if (mode == OWN_SLOTS) {
            if (u.head - lowest >= first_limit || v.head - lowest >= second_limit) {
                break;
            }
            largest = max_u64(largest, max_u64(u.head, v.head));
            *row = edge_pack((uint32_t)(u.head - lowest), (uint32_t)(v.head - lowest));
        } else {
            if (mode == TEXT_IDS && u.head == heading.head && u.tail == heading.tail) {
                break;
            }
            batch_put(parser->batch, dictionary, u, end_of_row(row, 0));
            batch_put(parser->batch, dictionary, v, end_of_row(row, 1));
        }
        row++;
        line = at;
    }
    parser->writer->largest = (uint32_t)largest;
    parser->writer->count += (uint64_t)(row - first_row);
    parser->chunk->rows += (uint64_t)(row - first_row);
    parser->chunk->lines_read += (uint64_t)(row - first_row);
    parser->chunk->unread = span_between(line, end);
}

/* Not inlined, so that the loops have the registers to themselves. */
static __attribute__((noinline)) void parse_quickly(const row_parser *parser)
{
    const row_layout *layout = parser->layout;
    if (!parser->batch) {
        parse_plain_rows(parser, OWN_SLOTS, layout->separator);
    } else if (layout->text_ids) {
        parse_plain_rows(parser, TEXT_IDS, layout->separator);
    } else {
        parse_plain_rows(parser, SPARSE_NUMBERS, layout->separator);
    }
}

static bool quick_path_applies(const row_layout *layout)
{
    return layout->columns[1] == layout->columns[0] + 1 && !layout->weighted &&
           !(layout->declared && layout->declared->values);
}

/* The careful path. Each step returns whether to go on. */

static bool refuse(const row_parser *parser, const char *problem, span culprit)
{
    parser->chunk->status = GMINE_ERROR_INPUT;
    parser->chunk->problem = problem;
    parser->chunk->culprit = culprit;
    return false;
}

static bool pick_fields(const row_parser *parser, span line, field picked[3])
{
    const row_layout *layout = parser->layout;
    size_t last = max_u64(max_u64(layout->columns[0], layout->columns[1]),
                          layout->weighted ? layout->columns[WEIGHT_COLUMN] : 0);
    /* An open quote in any column would make the next line part of this row. */
    size_t wanted = span_holds(line, '"') ? SIZE_MAX : last;
    field_reader reader = fields_of(line, layout->separator);
    field next;
    for (size_t column = 0; column <= wanted && next_field(&reader, &next); column++) {
        if (next.unclosed) {
            return refuse(parser, name_problem(&next), line);
        }
        for (size_t i = 0; i < 3; i++) {
            if (layout->columns[i] == column) {
                picked[i] = next;
            }
        }
    }
    if (!picked[0].text.length || !picked[1].text.length) {
        return refuse(parser,
                      layout->declared ? "the row needs two ids"
                                       : "the row needs two ids; if it is not meant as an edge, or is split "
                                         "wrongly, see --skip-lines, --comment, --delimiter and --columns",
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

static bool tally_text_row(const row_parser *parser, span id, bool negative)
{
    text_row_tally *tally = &parser->chunk->text_rows;
    if (!parser->layout->tally_text_rows) {
        return refuse(parser, "an id must be a whole number from 0 to 2^64 - 1", id);
    }
    if (!tally->count++) {
        tally->first_line = parser->chunk->lines_read + 1;
        tally->first_id = excerpt_of(id);
    }
    tally->negative |= negative;
    return true;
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

static bool parse_carefully(const row_parser *parser, span line)
{
    const row_layout *layout = parser->layout;
    const char *problem = line_problem(line);
    if (problem) {
        return refuse(parser, problem, line);
    }
    if (is_ignored_line(line, layout->separator, layout->comment)) {
        return true;
    }
    span tag = layout->tags ? field_at(line, ' ', 0) : line;
    if (layout->tags && (tag.length != 1 || !is_one_of(*tag.start, layout->tags))) {
        problem = layout->other_line_problem(line);
        return !problem || refuse(parser, problem, line);
    }
    const field absent = {.text = span_of("")};
    field picked[3] = {absent, absent, absent};
    if (!pick_fields(parser, line, picked)) {
        return false;
    }
    row_writer *writer = parser->writer;
    if (layout->weighted && !parse_weight(picked[WEIGHT_COLUMN].text, layout->separator == ';',
                                          &writer->weights[writer->count])) {
        return refuse(parser, "--min-weight needs a number in the weight column; --columns can name another",
                      line);
    }
    if (!(parser->batch && layout->text_ids ? put_text_row(parser, picked)
                                            : put_numeric_row(parser, picked))) {
        return false;
    }
    parser->chunk->rows++;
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
        if (quick_path_applies(layout)) {
            parse_quickly(&parser);
        }
        span rest = chunk->unread;
        if (!rest.length || !parse_carefully(&parser, take_line(&rest))) {
            break;
        }
        chunk->unread = rest;
        chunk->lines_read++;
    }
    if (parser.batch) {
        batch_look_up(parser.batch, &store->dictionary);
    }
}
