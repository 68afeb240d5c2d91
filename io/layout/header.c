/* Finds the row of headings, and the titles above it. */
#include "io/layout/headings.h"
#include "io/layout/list_layout.h"
#include "io/text/numbers.h"
#include "prims/integers.h"

static char separator_of_header(const list_layout *layout, size_t row)
{
    bool has_own = span_holds(layout->sample.rows[row].text, layout->text_separator);
    return (char)(has_own ? layout->text_separator : layout->sample.separator);
}

static span heading_at(const list_layout *layout, size_t row, size_t column)
{
    return field_at(layout->sample.rows[row].text, separator_of_header(layout, row), column);
}

static bool is_numeric(const list_layout *layout, size_t row)
{
    const row_sample *sample = &layout->sample;
    return row < sample->count &&
           is_numeric_row(sample->rows[row].text, sample->separator, layout->rows.columns);
}

static void set_header(list_layout *layout, size_t row, header_kind kind)
{
    layout->header_kind = kind;
    layout->header = layout->sample.rows[row];
    layout->header_separator = separator_of_header(layout, row);
    layout->first_row = row + 1;
}

static bool ids_continue_numbering(const list_layout *layout, size_t header, const size_t columns[2])
{
    for (size_t row = header + 1; row < layout->sample.count; row++) {
        for (unsigned side = 0; side < 2; side++) {
            if (continues_numbering(heading_at(layout, header, columns[side]),
                                    sample_field(&layout->sample, row, columns[side]))) {
                return true;
            }
        }
    }
    return false;
}

/* pandas heads columns that have no names 0 and 1. */
static bool has_unnamed_index(const list_layout *layout, size_t row)
{
    span first = heading_at(layout, row, 1);
    span second = heading_at(layout, row, 2);
    bool are_headings = looks_numeric(first)
                            ? span_equals(first, span_of("0")) && span_equals(second, span_of("1"))
                            : first.length && second.length;
    return is_index_heading(heading_at(layout, row, 0)) && are_headings &&
           (row + 1 == layout->sample.count ? !row : sample_field(&layout->sample, row + 1, 0).length != 0);
}

static bool could_be_edge(const list_layout *layout, size_t row, size_t model)
{
    return sample_width(&layout->sample, row) == sample_width(&layout->sample, model) &&
           sample_field(&layout->sample, row, layout->rows.columns[0]).length &&
           sample_field(&layout->sample, row, layout->rows.columns[1]).length;
}

/* Looks for usual headings, or an unnamed index, above the first numeric row. */
static gmine_status find_known_header(list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    for (size_t row = 0; row < sample->count && row <= MAX_TITLE_ROWS && !is_numeric(layout, row); row++) {
        uint64_t line = sample->rows[row].line;
        size_t pair[2] = {1, 2};
        pair_strength strength =
            find_end_headings(sample->rows[row].text, separator_of_header(layout, row), NULL, pair, NULL);
        bool could_be_ids = strength == PAIR_NUMBERED || strength == PAIR_UNUSUAL;
        bool has_index = has_unnamed_index(layout, row);
        if (could_be_ids && !has_index && ids_continue_numbering(layout, row, pair)) {
            return GMINE_OK;
        }
        if (strength <= PAIR_ALIKE && !has_index) {
            continue;
        }
        bool below_edge = row && sample->rows[row - 1].line == line - 1 &&
                          could_be_edge(layout, row - 1, row) && !is_numeric(layout, row + 1);
        if (!below_edge) {
            set_header(layout, row, HEADER_SURE);
        } else if (!layout->given_count && strength > PAIR_ALIKE && !could_be_ids) {
            return INPUT_ERROR(layout->source, line,
                               "this looks like a header, but the row above it looks like an edge; "
                               "--skip-lines %" PRIu64 " makes it the header, and --columns 1,2 an edge",
                               line - 1);
        }
        return GMINE_OK;
    }
    return GMINE_OK;
}

static bool some_end_recurs(const list_layout *layout, size_t rows)
{
    for (size_t i = 0; i < 2 * rows; i++) {
        for (size_t j = 0; j < i; j++) {
            if (span_equals(sample_field(&layout->sample, i / 2, layout->rows.columns[i % 2]),
                            sample_field(&layout->sample, j / 2, layout->rows.columns[j % 2]))) {
                return true;
            }
        }
    }
    return false;
}

/* The rows of words above a numeric list; 0 if there are none, or if they read better as edges. */
static size_t count_title_rows(const list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    size_t top = 0;
    while (top < sample->count && !is_numeric(layout, top)) {
        top++;
    }
    if (!top || top > MAX_TITLE_ROWS || top == sample->count) {
        return 0;
    }
    size_t text_rows = 0;
    for (size_t row = top; row < sample->count; row++) {
        text_rows += !is_numeric(layout, row);
    }
    bool like_edges = true;
    for (size_t row = 0; row < top; row++) {
        like_edges &= could_be_edge(layout, row, top);
    }
    size_t below = sample->count - top;
    if (layout->options->ids == IDS_AUTO &&
        (enough_text(text_rows, below) ||
         (like_edges && (some_end_recurs(layout, top) || top > below + 1)))) {
        return 0;
    }
    /* An edge with one spoilt id is a fault to report, not a title; but "Edges: 11" is a title. */
    span first = sample_field(sample, top - 1, layout->rows.columns[0]);
    span second = sample_field(sample, top - 1, layout->rows.columns[1]);
    bool is_broken_edge = (looks_numeric(first) || looks_numeric(second)) &&
                          !span_ends_with(first, span_of(":")) &&
                          sample->rows[top - 1].line + 1 == sample->rows[top].line &&
                          sample_width(sample, top - 1) <= sample_width(sample, top);
    return top - is_broken_edge;
}

/* R's write.table gives the row names no heading, so that the header is one field short. But so is a header
 * that leaves out the weight. */
static gmine_status find_row_names(list_layout *layout, size_t header)
{
    const row_sample *sample = &layout->sample;
    size_t width = count_fields(sample->rows[header].text, separator_of_header(layout, header));
    bool quoted = *span_trim(sample->rows[header].text).start == '"';
    bool counting = sample->count > header + 2;
    for (size_t row = header + 1; row < sample->count; row++) {
        uint64_t number = 0;
        if (width < 2 || sample_width(sample, row) != width + 1) {
            return GMINE_OK;
        }
        quoted &= *span_trim(sample->rows[row].text).start == '"';
        counting &= parse_whole(sample_field(sample, row, 0), &number) && number == row - header &&
                    parse_number(sample_field(sample, row, 2), &number) != NUMBER_OTHER;
    }
    if (header + 1 == sample->count || (!quoted && !counting)) {
        return GMINE_OK;
    }
    if (!quoted && layout->header_kind != HEADER_SURE) {
        return layout->first_row
                   ? INPUT_ERROR(layout->source, sample->rows[header].line,
                                 "the rows have one more column than this line, and their first counts 1, 2, "
                                 "3; choose the ends with --columns 2,3 or --columns 1,2")
                   : GMINE_OK;
    }
    layout->unheaded = 1;
    set_header(layout, header, HEADER_SURE);
    return GMINE_OK;
}

/* The comment lines, less their marks, that could be a header. */
static bool next_commented_row(const list_layout *layout, sample_row *rest, sample_row *row, char *separator)
{
    while (rest->text.length) {
        *row = (sample_row){span_trim(take_line(&rest->text)), rest->line++};
        while (row->text.length && is_one_of(*row->text.start, layout->rows.comment)) {
            row->text = span_after(row->text, 1);
        }
        *separator = (char)(span_holds(row->text, layout->text_separator) ? layout->text_separator : ' ');
        if (count_fields(row->text, *separator) >= 2) {
            return true;
        }
    }
    return false;
}

/* The columns that any option names by a heading. Returns their number. */
static size_t list_named_columns(list_layout *layout, column_choice **named)
{
    size_t count = 0;
    for (size_t i = 0; i < READ_COLUMNS + layout->rows.filter.count; i++) {
        named[count] =
            i < READ_COLUMNS ? &layout->given[i] : &layout->rows.filter.conditions[i - READ_COLUMNS].column;
        count += named[count]->name.length != 0;
    }
    return count;
}

static size_t count_found(span row, char separator, column_choice **named, size_t count)
{
    size_t found = 0;
    while (found < count && find_heading(row, separator, named[found]->name, &named[found]->index)) {
        found++;
    }
    return found;
}

static gmine_status find_named_header(list_layout *layout, column_choice **named, size_t count)
{
    const row_sample *sample = &layout->sample;
    sample_row best = sample->rows[0];
    size_t best_found = 0;
    for (size_t row = 0; row < sample->count && row <= (layout->starts_with_header ? 0 : MAX_TITLE_ROWS);
         row++) {
        size_t found = count_found(sample->rows[row].text, separator_of_header(layout, row), named, count);
        if (found == count) {
            set_header(layout, row, HEADER_SURE);
            return GMINE_OK;
        }
        best = found > best_found ? sample->rows[row] : best;
        best_found = max_u64(best_found, found);
    }
    for (sample_row rest = sample->preamble;
         next_commented_row(layout, &rest, &layout->header, &layout->header_separator);) {
        if (count_fields(layout->header.text, layout->header_separator) == sample_width(sample, 0) &&
            count_found(layout->header.text, layout->header_separator, named, count) == count) {
            layout->header_kind = HEADER_COMMENTED;
            return GMINE_OK;
        }
    }
    const char *flag = "--keep";
    for (size_t i = 0; i < READ_COLUMNS; i++) {
        flag = named[best_found] == &layout->given[i] ? column_flags[i] : flag;
    }
    return INPUT_ERROR(layout->source, best.line, "%s names %s, which is not a heading in %s", flag,
                       excerpt_of(named[best_found]->name).text, excerpt_of(best.text).text);
}

/* The last comment that has a word for each column, and either a usual pair or a word above a number. */
static void find_commented_header(list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    size_t width = sample_width(sample, 0);
    sample_row row;
    char separator = 0;
    for (sample_row rest = sample->preamble; next_commented_row(layout, &rest, &row, &separator);) {
        size_t pair[2] = {0, 1};
        bool fits = count_fields(row.text, separator) == width && width <= MAX_HEADINGS;
        bool above_number = false;
        for (size_t column = 0; fits && column < width; column++) {
            fits = !looks_numeric(field_at(row.text, separator, column));
            above_number |= looks_numeric(sample_field(sample, 0, column));
        }
        /* Any sentence has words between blanks. */
        if (fits && ((above_number && separator != ' ') ||
                     find_end_headings(row.text, separator, NULL, pair, NULL) > PAIR_ALIKE)) {
            layout->header_kind = HEADER_COMMENTED;
            layout->header = row;
            layout->header_separator = separator;
        }
    }
}

gmine_status find_header(list_layout *layout)
{
    column_choice *named[READ_COLUMNS + MAX_CONDITIONS];
    size_t named_count = list_named_columns(layout, named);
    if (named_count) {
        RETURN_IF_FAILED(find_named_header(layout, named, named_count));
    } else if (layout->starts_with_header) {
        set_header(layout, 0, HEADER_SURE);
    } else {
        RETURN_IF_FAILED(find_known_header(layout));
    }
    size_t titles = layout->header_kind || layout->options->ids == IDS_TEXT ? 0 : count_title_rows(layout);
    if (titles) {
        set_header(layout, titles - 1, HEADER_TITLE);
    }
    if (!layout->starts_with_header && layout->header_kind != HEADER_COMMENTED &&
        (named_count || !layout->given_count)) {
        RETURN_IF_FAILED(find_row_names(layout, layout->first_row ? layout->first_row - 1 : 0));
    }
    for (size_t i = 0; i < named_count; i++) {
        named[i]->index += layout->unheaded;
    }
    if (layout->header_kind == HEADER_TITLE &&
        sample_width(&layout->sample, titles - 1) != sample_width(&layout->sample, titles)) {
        layout->header_kind = HEADER_NONE;
    }
    if (!layout->header_kind && !layout->first_row) {
        find_commented_header(layout);
    }
    return GMINE_OK;
}
