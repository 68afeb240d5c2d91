/* Each step returns where it ended, or NULL to decline the line. */
#include "io/rows/plain_rows.h"

#include "io/text/numbers.h"
#include "io/text/scan.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { READ_AHEAD_BYTES = 2048 };

typedef enum { OWN_SLOTS, SPARSE_NUMBERS, TEXT_IDS } id_mode;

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

/* Counts a row with leading zeros, unless they make an id longer than any so far: the careful path takes
 * that. */
static __attribute__((noinline)) bool count_padding(row_findings *findings, span first, span second)
{
    uint64_t longest =
        max_u64(*first.start == '0' ? first.length : 0, *second.start == '0' ? second.length : 0);
    bool is_known = longest <= max_u64(1, findings->longest_padded);
    findings->found[FOUND_PADDED_ID].count += is_known && longest > 1;
    return is_known;
}

bool is_watched(const row_layout *layout, span cell)
{
    return layout->watch == WATCH_ZEROS ? is_zero(cell) : !span_equals(cell, span_of(layout->usual_label));
}

/* `at` is the end of the second id. */
static __attribute__((noinline)) bool may_be_watched(const row_layout *layout, const char *at)
{
    span cell = {at, 0};
    for (size_t column = layout->columns[1]; column < layout->columns[WEIGHT_COLUMN]; column++) {
        if (*at == '\n' || *at == '\r') {
            return is_watched(layout, (span){at, 0});
        }
        const char *start = pass_separator(at, layout->separator);
        at = start ? scan_plain_text(start, layout->separator) : NULL;
        if (at == start) {
            return true;
        }
        cell = span_between(start, at);
    }
    return is_watched(layout, span_trim(cell));
}

ALWAYS_INLINE const char *scan_numbers(const char *at, char separator, id_key *u, id_key *v, span ids[2])
{
    const char *end = scan_number(at, &u->head);
    const char *next = end ? pass_separator(end, separator) : NULL;
    const char *last = next ? scan_number(next, &v->head) : NULL;
    if (last) {
        ids[0] = span_between(at, end);
        ids[1] = span_between(next, last);
    }
    return last;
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

ALWAYS_INLINE bool starts_with_zero(const span ids[2])
{
    return __builtin_expect(*ids[0].start == '0' || *ids[1].start == '0', 0);
}

ALWAYS_INLINE void take_rows(const row_parser *parser, id_mode mode, char separator)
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
    row_findings *findings = &parser->chunk->findings;
    uint64_t fewest_digits = ~findings->shortness;
    /* One label that differs settles it. */
    const bool watches =
        layout->watch == WATCH_ZEROS || (layout->watch && !findings->found[FOUND_WATCHED].count);

    while (line < end && !parser->needs_care[(unsigned char)*line]) {
        /* The processor's own prefetching stops at each page. */
        __builtin_prefetch(line + READ_AHEAD_BYTES);
        id_key u = {0};
        id_key v = {0};
        span ids[2];
        const char *at = has_leading_columns ? pass_leading_columns(layout, line) : line;
        if (!at ||
            !(at = mode == TEXT_IDS ? scan_texts(at, separator, &u, &v)
                                    : scan_numbers(at, separator, &u, &v, ids)) ||
            (watches && may_be_watched(layout, at)) || !(at = pass_line_end(at, separator)) || at > end) {
            break;
        }
        if ((mode == OWN_SLOTS && (u.head - lowest >= first_limit || v.head - lowest >= second_limit)) ||
            (mode == TEXT_IDS && u.head == heading.head && u.tail == heading.tail)) {
            break;
        }
        if (mode != TEXT_IDS) {
            if (starts_with_zero(ids) && !count_padding(findings, ids[0], ids[1])) {
                break;
            }
            fewest_digits = min_u64(fewest_digits, min_u64(ids[0].length, ids[1].length));
        }
        if (mode == OWN_SLOTS) {
            largest = max_u64(largest, max_u64(u.head, v.head));
            *row = edge_pack((uint32_t)(u.head - lowest), (uint32_t)(v.head - lowest));
        } else {
            batch_put(parser->batch, dictionary, u, end_of_row(row, 0));
            batch_put(parser->batch, dictionary, v, end_of_row(row, 1));
        }
        row++;
        line = at;
    }
    parser->writer->largest = (uint32_t)largest;
    parser->writer->count += (uint64_t)(row - first_row);
    findings->shortness = ~fewest_digits;
    findings->rows += (uint64_t)(row - first_row);
    parser->chunk->lines_read += (uint64_t)(row - first_row);
    parser->chunk->unread = span_between(line, end);
}

void parse_plain_rows(const row_parser *parser)
{
    const row_layout *layout = parser->layout;
    if (layout->columns[1] != layout->columns[0] + 1 || layout->weighted || layout->labelled ||
        layout->has_graphs || layout->timed || layout->filter.count ||
        (layout->declared && layout->declared->values) ||
        (layout->watch && layout->columns[WEIGHT_COLUMN] < layout->columns[0])) {
        return;
    }
    if (!parser->batch) {
        take_rows(parser, OWN_SLOTS, layout->separator);
    } else if (layout->text_ids) {
        take_rows(parser, TEXT_IDS, layout->separator);
    } else {
        take_rows(parser, SPARSE_NUMBERS, layout->separator);
    }
}
