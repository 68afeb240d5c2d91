/* Signs that a file which reads as an edge list is something else, or starts with something else. */
#include "io/layout/columns.h"
#include "io/layout/headings.h"
#include "io/text/numbers.h"
#include "prims/integers.h"

/* Few edge lists have this many columns and no header. */
enum { UNUSUAL_WIDTH = 8 };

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

/* Whether, in every row, the first number counts the others. */
static bool has_counted_lists(const row_sample *sample, size_t top)
{
    size_t counted = 0;
    for (size_t row = top; row < sample->count; row++) {
        uint64_t count = 0;
        counted +=
            parse_whole(sample_field(sample, row, 0), &count) && count + 1 == sample_width(sample, row);
    }
    return counted == sample->count - top && counted > 2;
}

static gmine_status refuse_other_shapes(const list_layout *layout)
{
    static const char *const relations[] = {"pp", "pd", NULL};
    static const char *const arrows[] = {"-", "--", "->", "-->", "<->", "=>", NULL};
    const text_source *source = layout->source;
    const row_sample *sample = &layout->sample;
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
    /* Skipping the count would make an edge of each degree and first neighbour. */
    bool is_ragged = false;
    for (size_t row = top + 2; row < sample->count; row++) {
        is_ragged |= sample_width(sample, row) > sample_width(sample, row - 1) + 1;
    }
    if (sample_width(sample, top) == 1 && looks_numeric(sample_field(sample, top, 0)) &&
        (is_ragged || has_counted_lists(sample, top + 1))) {
        return INPUT_ERROR(source, line,
                           "a count above rows of neighbours looks like %sadjacency lists, which are not "
                           "supported; save the graph as an edge list",
                           has_counted_lists(sample, top + 1) ? "LAD or other " : "");
    }
    span middle = sample_field(sample, top, 1);
    bool has_third = !layout->header_kind && sample_field(sample, top, 2).length;
    if (has_third && (span_is_among(middle, relations) || span_is_among(middle, arrows))) {
        excerpt text = excerpt_of(middle);
        return INPUT_ERROR(source, line, "%s stands between the ids%s; %s", text.text,
                           span_is_among(middle, relations) ? ", as in SIF, which is not supported" : "",
                           layout->rows.widest > 3 ? "if a row holds several edges, save the graph as an "
                                                     "edge list, and otherwise pass --columns 1,3"
                                                   : "--columns 1,3 reads rows of one edge each");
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

/* pandas heads columns that have no names 0, 1, 2. Ids that small would come again, or have others near
 * them. */
static bool first_row_numbers_columns(const row_sample *sample)
{
    uint64_t number = 0;
    bool numbers = sample->count >= TELLING_ROWS;
    for (size_t column = 0; numbers && column < sample_width(sample, 0); column++) {
        numbers = parse_whole(sample_field(sample, 0, column), &number) && number == column;
    }
    for (size_t cell = 2; numbers && cell < 2 * sample->count; cell++) {
        numbers = !parse_whole(sample_field(sample, cell / 2, cell % 2), &number) || number >= 10;
    }
    return numbers;
}

/* A table with a row for each thing of one kind and a column for each of another, which is mostly zeros. */
static bool is_incidence_matrix(const list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    size_t left = layout->rows.columns[1];
    size_t zeros = 0;
    size_t zero_ends = 0;
    size_t cells = 0;
    for (size_t row = layout->first_row + 1; row < sample->count; row++) {
        field_reader reader = fields_of(sample->rows[row].text, sample->separator);
        field cell;
        for (size_t column = 0; next_field(&reader, &cell) && column < PROFILED_COLUMNS; column++) {
            if (column >= left && !looks_numeric(cell.text)) {
                return false;
            }
            cells += column >= left;
            zeros += column >= left && is_zero(cell.text);
            zero_ends += column == left && is_zero(cell.text);
        }
    }
    bool has_binary_end = left < layout->profile.width && layout->profile.columns[left].distinct <= 2;
    return layout->rows.narrowest >= 4 && layout->profile.rows >= 3 && 4 * zeros >= cells &&
           (has_binary_end || 3 * zero_ends >= layout->profile.rows);
}

/* Returns whether it warned. No choice of columns would make these edge lists. */
static bool warn_of_other_shapes(const list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    const row_layout *rows = &layout->rows;
    size_t count = sample->count - layout->first_row;
    const char *shape = NULL;
    if (sample->whole_file && (count == 2 || (count == 3 && rows->narrowest >= 2 * UNUSUAL_WIDTH)) &&
        rows->narrowest == rows->widest && rows->narrowest >= TELLING_ROWS &&
        layout->profile
            .columns[rows->narrowest < PROFILED_COLUMNS ? rows->narrowest - 1 : PROFILED_COLUMNS - 1]
            .holds_ids) {
        shape = "looks like a saved edge_index, with an edge in each column; if it is one, transpose it";
    } else if (is_incidence_matrix(layout)) {
        shape =
            "looks like an incidence or adjacency matrix, which is not supported; save it as an edge list";
    } else if (rows->widest > rows->narrowest && rows->widest > 2 &&
               has_counted_lists(sample, layout->first_row)) {
        shape = "looks like LAD's adjacency lists, which are not supported; save it as an edge list";
    }
    if (shape) {
        source_tell(layout->source, GMINE_WARNING, sample->rows[layout->first_row].line,
                    "only two fields of each row were read, but this table %s", shape);
    }
    return shape != NULL;
}

/* Spaces may lie inside names, or between the many neighbours of an adjacency list. */
static void warn_of_further_columns(const list_layout *layout)
{
    const text_source *source = layout->source;
    const row_sample *sample = &layout->sample;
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
    }
}

static bool is_only_lone_row(const list_layout *layout, size_t row)
{
    const sample_profile *profile = &layout->profile;
    size_t top = layout->sample.count - profile->rows;
    bool is_only = row >= top && profile->rows >= TELLING_ROWS && are_profiled(profile, layout->rows.columns);
    for (size_t other = 0; is_only && other < profile->rows; other++) {
        is_only = is_lone_row(profile, layout->rows.columns, other) == (top + other == row);
    }
    return is_only;
}

/* A rule under the header, a total under the list, or the header again in another letter case. */
static void warn_of_stray_row(const list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    for (size_t row = max_u64(layout->first_row, 1); row < sample->count; row++) {
        bool at_an_end = row == layout->first_row || (sample->whole_file && row + 1 == sample->count);
        bool like_header = layout->header_kind == HEADER_SURE;
        bool is_header = true; /* The parser refuses that. */
        for (unsigned side = 0; like_header && side < 2; side++) {
            span id = sample_field(sample, row, layout->rows.columns[side]);
            like_header = id.length && span_matches(id, span_of(layout->rows.headings[side]));
            is_header &= span_equals(id, span_of(layout->rows.headings[side]));
        }
        if (like_header ? !is_header : at_an_end && is_only_lone_row(layout, row)) {
            source_tell(layout->source, GMINE_WARNING, sample->rows[row].line,
                        "%s %s but was read as an edge", excerpt_of(sample->rows[row].text).text,
                        like_header ? "looks like the header" : "shares no id with another row");
            return;
        }
    }
}

/* Above uneven rows, counts are those of adjacency lists, which skipping them would not mend. */
static bool has_even_rows(const row_sample *sample, size_t top)
{
    size_t row = top + 1;
    while (row < sample->count && sample_width(sample, row) == sample_width(sample, top)) {
        row++;
    }
    return row >= sample->count || sample->separator != ' ' || span_holds(sample->rows[row].text, '{');
}

/* `N M`, or `N N M` as in Matrix Market, where no id below passes N. */
static possible_counts find_possible_counts(const row_sample *sample, size_t top)
{
    size_t width = sample_width(sample, top);
    possible_counts counts = {sample->rows[top].line, 0, width == 3, !has_even_rows(sample, top + 1)};
    uint64_t vertex_count = 0;
    bool possible = (width == 2 || width == 3) && parse_whole(sample_field(sample, top, 0), &vertex_count) &&
                    parse_whole(sample_field(sample, top, width - 1), &counts.edge_count);
    for (size_t row = top + 1; possible && row < sample->count; row++) {
        uint64_t id = 0;
        possible = !parse_whole(sample_field(sample, row, 0), &id) || id <= vertex_count;
    }
    return possible && counts.edge_count ? counts : (possible_counts){0};
}

static bool doubts_first_row(const list_layout *layout)
{
    if (layout->first_row || layout->declares_columns) {
        return false;
    }
    return first_row_numbers_columns(&layout->sample) ||
           (layout->rows.text_ids &&
            (first_row_is_like_header(&layout->sample, &layout->rows) || is_only_lone_row(layout, 0)));
}

/* Its words then name the columns in messages, and are no values of theirs. */
static gmine_status warn_of_first_row(list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    sample_row last = sample->rows[max_u64(rows_set_apart(sample), 1) - 1];
    layout->header_kind = HEADER_DOUBTED;
    layout->header = sample->rows[0];
    layout->header_separator = sample->separator;
    source_tell(
        layout->source, GMINE_WARNING, sample->rows[0].line,
        "%s looks like a header but was read as an edge; --skip-lines %" PRIu64 " skips it%s",
        excerpt_of(sample->rows[0].text).text, last.line,
        layout->rows.narrowest > 2
            ? ", and so does --columns with the headings of the ends, should those not be the first two"
            : "");
    return profile_sample(layout->source->context, sample, 1, &layout->profile);
}

gmine_status check_sample(list_layout *layout)
{
    const input_options *options = layout->options;
    bool has_ends = options->columns || layout->declares_columns ||
                    strength_of_pair(heading_of(layout, layout->rows.columns[0]),
                                     heading_of(layout, layout->rows.columns[1])) > PAIR_ALIKE;
    RETURN_IF_FAILED(has_ends ? GMINE_OK : refuse_other_shapes(layout));
    if (!has_ends && warn_of_other_shapes(layout)) {
        return GMINE_OK;
    }
    if (layout->rows.text_ids && options->ids == IDS_AUTO && !layout->starts_with_header) {
        warn_of_stray_row(layout);
    }
    bool doubted = doubts_first_row(layout);
    RETURN_IF_FAILED(doubted ? warn_of_first_row(layout) : GMINE_OK);
    bool has_headings = layout->header_kind > HEADER_DOUBTED;
    if (!warn_of_other_ends(layout) && !doubted && !has_ends && !options->delimiter && !has_headings) {
        warn_of_further_columns(layout);
    }
    if (layout->header_kind != HEADER_SURE && !layout->declares_columns) {
        layout->counts = find_possible_counts(&layout->sample, layout->first_row);
    }
    return GMINE_OK;
}

void check_counts(const list_layout *layout, uint64_t rows)
{
    possible_counts counts = layout->counts;
    /* The count may be of edges that are each listed both ways. */
    if (!counts.line || (counts.edge_count != rows - 1 && (rows % 2 == 0 || counts.edge_count != rows / 2))) {
        return;
    }
    char advice[128];
    (void)snprintf(advice, sizeof advice, "%s--skip-lines %" PRIu64 " skips it",
                   counts.of_matrix ? "--input-format mtx reads a matrix, and " : "", counts.line);
    source_tell(layout->source, GMINE_WARNING, counts.line,
                "this row looks like the counts of vertices and edges but was read as an edge; %s",
                counts.of_lists ? "--input-format metis reads lists of neighbours" : advice);
}
