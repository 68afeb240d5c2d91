#include "io/layout/format_warnings.h"

#include "io/layout/headings.h"
#include "io/layout/id_overlap.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"
#include "prims/integers.h"

/* Fewer rows than this show no habit, and few edge lists have this many columns and no header. */
enum { TELLING_ROWS = 5, UNUSUAL_WIDTH = 8 };

/* Whether the cells from column `left` on are a square of 0 and 1, or of numbers around a diagonal of 0. */
static bool is_matrix(const row_sample *sample, size_t top, size_t left)
{
    size_t rows = sample->count - top;
    size_t width = sample_width(sample, top);
    /* Two rows of two mean the same either way. */
    if (rows < 3 || (sample->whole_file ? width != left + rows : width < left + rows)) {
        return false;
    }
    bool binary = true;
    bool zero_diagonal = true;
    for (size_t row = 0; row < rows && (binary || zero_diagonal); row++) {
        field_reader reader = fields_of(sample->rows[top + row].text, sample->separator);
        field cell;
        for (size_t column = 0; column < width; column++) {
            double value = 0;
            (void)next_field(&reader, &cell);
            if (column >= left && !parse_weight(cell.text, true, &value)) {
                return false;
            }
            binary &= value == 0 || value == 1;
            zero_diagonal &= value == 0 || column != left + row;
        }
    }
    return binary || (zero_diagonal && rows > 3);
}

static gmine_status refuse_other_shapes(const text_source *source, const row_sample *sample,
                                        const list_layout *layout)
{
    static const char *const relations[] = {"pp", "pd", NULL};
    static const char *const arrows[] = {"-", "--", "->", "-->", "<->", "=>", NULL};
    size_t top = layout->first_row;
    uint64_t line = sample->rows[top].line;
    bool matrix = false;
    for (size_t named = 0; named < 4 && top + named / 2 < sample->count; named++) {
        /* It may have a row of names on top, a column of them on the left, or both. */
        matrix |= is_matrix(sample, top + named / 2, named % 2);
    }
    if (matrix) {
        return INPUT_ERROR(source, line,
                           "this square table looks like an adjacency matrix, which is not supported; save "
                           "it as an edge list, or pass --columns 1,2 if it is one");
    }
    span middle = sample_field(sample, top, 1);
    bool has_third = !layout->has_header && sample_field(sample, top, 2).length;
    if (has_third && (span_is_among(middle, relations) || span_is_among(middle, arrows))) {
        excerpt text = excerpt_of(middle);
        return INPUT_ERROR(
            source, line, "%s stands between the ids%s; --columns 1,3 reads rows of one edge each", text.text,
            span_is_among(middle, relations) ? ", as in SIF, which is not supported" : "");
    }
    return GMINE_OK;
}

/* The first few rows, if they stand apart from an unbroken list; otherwise 0. */
static size_t rows_set_apart(const row_sample *sample)
{
    size_t gaps = 0;
    size_t above = 0;
    for (size_t row = 1; row < sample->count; row++) {
        if (sample->rows[row].line != sample->rows[row - 1].line + 1) {
            gaps++;
            above = row;
        }
    }
    return gaps == 1 && above <= MAX_TITLE_ROWS && 2 * above < sample->count ? above : 0;
}

/* Ids that no later row uses, if they are usual words, or stand apart, or stand above numbers. */
static bool first_row_is_like_header(const row_sample *sample, const row_layout *layout)
{
    span first = sample_field(sample, 0, layout->columns[0]);
    span second = sample_field(sample, 0, layout->columns[1]);
    bool numbers_below[3] = {true, true, true};
    for (size_t row = 1; row < sample->count; row++) {
        for (size_t i = 0; i < 3; i++) {
            span cell = sample_field(sample, row, layout->columns[i]);
            if (i < 2 && (span_equals(cell, first) || span_equals(cell, second) ||
                          (continues_numbering(first, cell) && is_digit(span_end(first)[-1])))) {
                return false;
            }
            numbers_below[i] &= looks_numeric(cell);
        }
    }
    for (size_t i = 0; i < 3 && sample->count > 1; i++) {
        if (numbers_below[i] && !looks_numeric(sample_field(sample, 0, layout->columns[i]))) {
            return true;
        }
    }
    return rows_set_apart(sample) || (first.length && second.length && hints_at_headings(first, second));
}

/* Up to an attribute dictionary or a remark. */
static size_t plain_width(const row_sample *sample, size_t row)
{
    field_reader reader = fields_of(sample->rows[row].text, ' ');
    size_t width = 0;
    for (field next; next_field(&reader, &next) && (width < 2 || !is_one_of(*next.text.start, "{#%"));) {
        width++;
    }
    return width;
}

/* Spaces may lie inside names, or between the many neighbours of an adjacency list. */
static bool warn_of_further_columns(const text_source *source, const row_sample *sample,
                                    const list_layout *layout)
{
    size_t top = layout->first_row;
    size_t narrowest = SIZE_MAX;
    size_t widest = 0;
    size_t widest_row = top;
    for (size_t row = top; row < sample->count; row++) {
        size_t width = sample->separator == ' ' ? plain_width(sample, row) : sample_width(sample, row);
        narrowest = min_u64(narrowest, width);
        widest_row = width > widest ? row : widest_row;
        widest = max_u64(widest, width);
    }
    bool names_may_be_cut = layout->rows.text_ids && sample->separator == ' ' && widest > 2 &&
                            (narrowest < widest || !looks_numeric(sample_field(sample, widest_row, 2)));
    if (narrowest >= 2 && (names_may_be_cut || widest > narrowest + 1 || (widest >= UNUSUAL_WIDTH && !top))) {
        excerpt text = excerpt_of(sample->rows[widest_row].text);
        source_tell(source, GMINE_WARNING, sample->rows[widest_row].line,
                    "only the first two fields of %s were read; if the others matter, see --columns, "
                    "--delimiter and --input-format",
                    text.text);
        return true;
    }
    return false;
}

static bool counts_rows(const row_sample *sample, size_t top, size_t column)
{
    uint64_t first = 0;
    uint64_t number = 0;
    bool counts = parse_whole(sample_field(sample, top, column), &first) && first <= 1;
    for (size_t row = top + 1; counts && row < sample->count; row++) {
        counts = parse_whole(sample_field(sample, row, column), &number) && number == first + row - top;
    }
    return counts;
}

/* As when a row number, a time or a relation stands before or between the ends. Small weights are ids by
 * chance, so numbers need more evidence than words. */
static void warn_of_ids_in_next_column(const text_source *source, const row_sample *sample,
                                       const list_layout *layout, const id_overlap *overlap)
{
    const size_t *columns = layout->rows.columns;
    size_t top = layout->first_row;
    bool end_is_no_id = !overlap->ends_share_ids ||
                        (counts_rows(sample, top, columns[0]) && !counts_rows(sample, top, columns[1]));
    if (2 * overlap->next_ids > overlap->next_values &&
        (overlap->next_is_text ? overlap->next_ids > 2 : overlap->next_ids > TELLING_ROWS && end_is_no_id)) {
        source_tell(source, GMINE_WARNING, sample->rows[top].line,
                    "the ends were read from columns %zu and %zu, but column %zu holds ids too; --columns "
                    "chooses the ends",
                    columns[0] + 1, columns[1] + 1, columns[WEIGHT_COLUMN] + 1);
    }
}

static bool is_only_lone_row(const row_sample *sample, const list_layout *layout, const id_overlap *overlap,
                             size_t row)
{
    return sample->count - layout->first_row >= TELLING_ROWS && overlap->lone_rows == 1 &&
           overlap->lone_row == row;
}

/* A rule under the header, a total under the list, or the header again in another letter case. */
static void warn_of_stray_row(const text_source *source, const row_sample *sample, const list_layout *layout,
                              const id_overlap *overlap)
{
    for (size_t row = max_u64(layout->first_row, 1); row < sample->count; row++) {
        bool at_an_end = row == layout->first_row || (sample->whole_file && row + 1 == sample->count);
        bool like_header = layout->has_header;
        bool is_header = true; /* The parser refuses that. */
        for (unsigned side = 0; like_header && side < 2; side++) {
            span id = sample_field(sample, row, layout->rows.columns[side]);
            like_header = id.length && span_matches(id, span_of(layout->rows.headings[side]));
            is_header &= span_equals(id, span_of(layout->rows.headings[side]));
        }
        if (like_header ? !is_header : at_an_end && is_only_lone_row(sample, layout, overlap, row)) {
            excerpt text = excerpt_of(sample->rows[row].text);
            source_tell(source, GMINE_WARNING, sample->rows[row].line, "%s %s but was read as an edge",
                        text.text, like_header ? "looks like the header" : "shares no id with another row");
            return;
        }
    }
}

static void warn_of_commented_ids(const text_source *source, const row_sample *sample,
                                  const list_layout *layout)
{
    for (size_t row = layout->first_row; row < sample->count; row++) {
        span id = sample_field(sample, row, layout->rows.columns[1]);
        if (id.length && is_one_of(*id.start, layout->rows.comment)) {
            source_tell(source, GMINE_WARNING, sample->rows[row].line,
                        "an id starts with %c, but lines that do so are comments; --comment '' reads them",
                        *id.start);
            return;
        }
    }
}

/* `N M`, or `N N M` as in Matrix Market, where no id below passes N. */
static possible_counts find_possible_counts(const row_sample *sample, size_t top)
{
    possible_counts counts = {sample->rows[top].line, 0};
    size_t width = sample_width(sample, top);
    uint64_t vertex_count = 0;
    bool possible = (width == 2 || width == 3) && parse_whole(sample_field(sample, top, 0), &vertex_count) &&
                    parse_whole(sample_field(sample, top, width - 1), &counts.edge_count);
    for (size_t row = top + 1; possible && row < sample->count; row++) {
        uint64_t id = 0;
        possible = !parse_whole(sample_field(sample, row, 0), &id) || id <= vertex_count;
    }
    return possible && counts.edge_count ? counts : (possible_counts){0};
}

gmine_status check_sample(const text_source *source, const input_options *options, const row_sample *sample,
                          const list_layout *layout, possible_counts *counts)
{
    *counts = (possible_counts){0};
    if (layout->first_row == sample->count) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(options->columns ? GMINE_OK : refuse_other_shapes(source, sample, layout));
    id_overlap overlap;
    RETURN_IF_FAILED(find_id_overlap(source->context, sample, layout, &overlap));
    size_t top = layout->first_row;
    bool ends_are_named = options->columns ||
                          (layout->has_header && sample_width(sample, top - 1) >= sample_width(sample, top));
    bool warned =
        !top && layout->rows.text_ids &&
        (first_row_is_like_header(sample, &layout->rows) || is_only_lone_row(sample, layout, &overlap, 0));
    if (warned) {
        excerpt text = excerpt_of(sample->rows[0].text);
        source_tell(source, GMINE_WARNING, sample->rows[0].line,
                    "%s looks like a header but was read as an edge; --skip-lines %" PRIu64 " skips it",
                    text.text, sample->rows[max_u64(rows_set_apart(sample), 1) - 1].line);
    } else if (!options->columns && !options->delimiter && !layout->has_header) {
        warned = warn_of_further_columns(source, sample, layout);
    }
    if (!warned && !ends_are_named && !options->bipartite && !options->has_min_weight) {
        warn_of_ids_in_next_column(source, sample, layout, &overlap);
    }
    if (layout->rows.text_ids && options->ids == IDS_AUTO) {
        warn_of_stray_row(source, sample, layout, &overlap);
    }
    if (layout->rows.text_ids) {
        warn_of_commented_ids(source, sample, layout);
    }
    if (!layout->has_header) {
        *counts = find_possible_counts(sample, layout->first_row);
    }
    return GMINE_OK;
}

void check_counts(const text_source *source, possible_counts counts, uint64_t rows)
{
    /* The count may be of edges that are each listed both ways. */
    if (counts.line && (counts.edge_count == rows - 1 || (rows % 2 && counts.edge_count == rows / 2))) {
        source_tell(source, GMINE_WARNING, counts.line,
                    "this row looks like the counts of vertices and edges but was read as an edge; "
                    "--skip-lines %" PRIu64 " skips it",
                    counts.line);
    }
}
