#include "io/layout/list_layout.h"

#include "io/layout/headings.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"

typedef struct {
    text_source *source;
    const input_options *options;
    row_sample *sample;
    list_layout *layout;
    size_t *columns;
    char header_separator; /* A header may hold spaces where the numbers below it mix them with tabs. */
    span names[3];         /* From --columns; empty where it gave a number. */
    size_t columns_given;
} layout_search;

static gmine_status read_delimiter_option(const layout_search *search)
{
    const char *delimiter = search->options->delimiter;
    if (span_matches(span_of(delimiter), span_of("tab")) || strcmp(delimiter, "\\t") == 0) {
        delimiter = "\t";
    } else if (span_matches(span_of(delimiter), span_of("space"))) {
        delimiter = " ";
    }
    char byte = *delimiter;
    if (strlen(delimiter) != 1 || (signed char)byte < 0 || is_digit(byte) || is_one_of(byte, "\"\r\n")) {
        return SET_ERROR(search->source->context, GMINE_ERROR_ARGUMENT,
                         "--delimiter takes `tab`, `space`, or one ASCII character other than a digit or a "
                         "quote, not \"%s\"",
                         delimiter);
    }
    search->sample->separator = byte;
    return GMINE_OK;
}

static gmine_status read_columns_option(layout_search *search)
{
    field_reader reader = fields_of(span_of(search->options->columns), ',');
    bool valid = true;
    for (field next; valid && next_field(&reader, &next); search->columns_given++) {
        size_t i = search->columns_given;
        uint64_t number = 0;
        if (i < 3 && !next.quoted && looks_numeric(next.text)) {
            valid = parse_whole(next.text, &number) && number && number <= MAX_LINE_BYTES;
            search->columns[i] = number - 1;
        } else if ((valid = i < 3 && next.text.length)) {
            search->names[i] = next.text;
        }
    }
    if (!valid || search->columns_given < 2) {
        return SET_ERROR(search->source->context, GMINE_ERROR_ARGUMENT,
                         "--columns takes A,B or A,B,WEIGHT, each a heading or a number from 1, not \"%s\"",
                         search->options->columns);
    }
    return GMINE_OK;
}

/* Tabs and spaces may mix among numbers. In a table of three columns or more they do not: there an empty
 * cell, or a space inside one, would shift the columns. */
static bool blanks_may_mix(const row_sample *sample)
{
    static const size_t first_two[] = {0, 1};
    size_t numeric = 0;
    size_t above = 0;
    size_t with_tabs = 0;
    size_t with_tabbed_ends = 0;
    for (size_t row = 0; row < sample->count; row++) {
        span line = sample->rows[row].text;
        if (is_numeric_row(line, ' ', first_two)) {
            const char *tab = memchr(line.start, '\t', line.length);
            numeric++;
            with_tabs += tab && span_holds(span_between(tab + 1, span_end(line)), '\t');
            with_tabbed_ends += is_numeric_row(line, '\t', first_two);
        }
        above += !numeric && row < MAX_TITLE_ROWS;
    }
    bool is_table = with_tabs == numeric && 2 * with_tabbed_ends > numeric;
    return 2 * numeric > sample->count - above && !is_table;
}

static char separator_of_header(const layout_search *search, size_t row)
{
    bool has_own = span_holds(search->sample->rows[row].text, search->header_separator);
    return (char)(has_own ? search->header_separator : search->sample->separator);
}

static span heading_at(const layout_search *search, size_t row, size_t column)
{
    return field_at(search->sample->rows[row].text, separator_of_header(search, row), column);
}

static bool is_numeric(const layout_search *search, size_t row)
{
    const row_sample *sample = search->sample;
    return row < sample->count && is_numeric_row(sample->rows[row].text, sample->separator, search->columns);
}

static void set_header(const layout_search *search, size_t row)
{
    search->layout->has_header = true;
    search->layout->first_row = row + 1;
}

static gmine_status find_named_header(const layout_search *search)
{
    const row_sample *sample = search->sample;
    size_t best_row = 0;
    size_t best_found = 0;
    for (size_t row = 0; row < sample->count && row <= MAX_TITLE_ROWS; row++) {
        size_t found = 0;
        while (found < 3 && (!search->names[found].length ||
                             find_heading(sample->rows[row].text, separator_of_header(search, row),
                                          search->names[found], &search->columns[found]))) {
            found++;
        }
        if (found == 3) {
            set_header(search, row);
            return GMINE_OK;
        }
        if (!row || found > best_found) {
            best_row = row;
            best_found = found;
        }
    }
    excerpt name = excerpt_of(search->names[best_found]);
    excerpt header = excerpt_of(sample->rows[best_row].text);
    return INPUT_ERROR(search->source, sample->rows[best_row].line,
                       "--columns names %s, which is not a heading in %s; if the header is a comment line, "
                       "see --comment",
                       name.text, header.text);
}

static bool ids_continue_numbering(const layout_search *search, size_t header, const size_t columns[2])
{
    for (size_t row = header + 1; row < search->sample->count; row++) {
        for (unsigned side = 0; side < 2; side++) {
            if (continues_numbering(heading_at(search, header, columns[side]),
                                    sample_field(search->sample, row, columns[side]))) {
                return true;
            }
        }
    }
    return false;
}

/* pandas heads columns that have no names 0 and 1. */
static bool has_unnamed_index(const layout_search *search, size_t row)
{
    span first = heading_at(search, row, 1);
    span second = heading_at(search, row, 2);
    bool are_headings = looks_numeric(first)
                            ? span_equals(first, span_of("0")) && span_equals(second, span_of("1"))
                            : first.length && second.length;
    return is_index_heading(heading_at(search, row, 0)) && are_headings &&
           (row + 1 == search->sample->count ? !row : sample_field(search->sample, row + 1, 0).length != 0);
}

static bool could_be_edge(const layout_search *search, size_t row, size_t model)
{
    return sample_width(search->sample, row) == sample_width(search->sample, model) &&
           sample_field(search->sample, row, search->columns[0]).length &&
           sample_field(search->sample, row, search->columns[1]).length;
}

/* Looks for usual headings, or an unnamed index, above the first numeric row. */
static gmine_status find_known_header(const layout_search *search)
{
    const row_sample *sample = search->sample;
    for (size_t row = 0; row < sample->count && row <= MAX_TITLE_ROWS && !is_numeric(search, row); row++) {
        uint64_t line = sample->rows[row].line;
        size_t found[2] = {1, 2};
        headings_match match =
            find_end_headings(sample->rows[row].text, separator_of_header(search, row), found);
        if (match == HEADINGS_NUMBERED && ids_continue_numbering(search, row, found)) {
            return GMINE_OK;
        }
        if (match == HEADINGS_NONE && !has_unnamed_index(search, row)) {
            continue;
        }
        bool below_edge = row && sample->rows[row - 1].line == line - 1 &&
                          could_be_edge(search, row - 1, row) && !is_numeric(search, row + 1);
        if (below_edge && (search->columns_given || match != HEADINGS_FOUND)) {
            return GMINE_OK;
        }
        if (below_edge) {
            return INPUT_ERROR(search->source, line,
                               "this looks like a header, but the row above it looks like an edge; "
                               "--skip-lines %" PRIu64 " makes it the header, and --columns 1,2 an edge",
                               line - 1);
        }
        if (!search->columns_given && match == HEADINGS_AMBIGUOUS) {
            return INPUT_ERROR(search->source, line,
                               "several pairs of headings could be the ends; choose one with --columns");
        }
        if (!search->columns_given) {
            memcpy(search->columns, found, sizeof found);
        }
        set_header(search, row);
        return GMINE_OK;
    }
    return GMINE_OK;
}

static bool some_end_recurs(const layout_search *search, size_t rows)
{
    for (size_t i = 0; i < 2 * rows; i++) {
        for (size_t j = 0; j < i; j++) {
            if (span_equals(sample_field(search->sample, i / 2, search->columns[i % 2]),
                            sample_field(search->sample, j / 2, search->columns[j % 2]))) {
                return true;
            }
        }
    }
    return false;
}

/* The rows of words above a numeric list; 0 if there are none, or if they read better as edges. */
static size_t count_title_rows(const layout_search *search)
{
    const row_sample *sample = search->sample;
    size_t top = 0;
    while (top < sample->count && !is_numeric(search, top)) {
        top++;
    }
    if (!top || top > MAX_TITLE_ROWS || top == sample->count) {
        return 0;
    }
    size_t text_rows = 0;
    for (size_t row = top; row < sample->count; row++) {
        text_rows += !is_numeric(search, row);
    }
    bool like_edges = true;
    for (size_t row = 0; row < top; row++) {
        like_edges &= could_be_edge(search, row, top);
    }
    size_t below = sample->count - top;
    if (search->options->ids == IDS_AUTO &&
        (enough_text(text_rows, below) ||
         (like_edges && (some_end_recurs(search, top) || top > below + 1)))) {
        return 0;
    }
    /* An edge with one spoilt id is a fault to report, not a title; but "Edges: 11" is a title. */
    span first = sample_field(sample, top - 1, search->columns[0]);
    span second = sample_field(sample, top - 1, search->columns[1]);
    bool is_broken_edge = (looks_numeric(first) || looks_numeric(second)) &&
                          !span_ends_with(first, span_of(":")) &&
                          sample->rows[top - 1].line + 1 == sample->rows[top].line &&
                          sample_width(sample, top - 1) <= sample_width(sample, top);
    return top - is_broken_edge;
}

/* R's write.table gives the row names no heading, so that the header is one field short. But so is a header
 * that leaves out the weight. */
static gmine_status find_row_names(const layout_search *search, size_t header)
{
    const row_sample *sample = search->sample;
    size_t width = count_fields(sample->rows[header].text, separator_of_header(search, header));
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
    if (!quoted && !search->layout->has_header) {
        return search->layout->first_row
                   ? INPUT_ERROR(search->source, sample->rows[header].line,
                                 "the rows have one more column than this line, and their first counts 1, 2, "
                                 "3; choose the ends with --columns 2,3 or --columns 1,2")
                   : GMINE_OK;
    }
    for (size_t i = 0; i < 3; i++) {
        search->columns[i] += !search->columns_given || search->names[i].length;
    }
    set_header(search, header);
    return GMINE_OK;
}

static gmine_status find_header(const layout_search *search)
{
    list_layout *layout = search->layout;
    bool named = search->names[0].length || search->names[1].length || search->names[WEIGHT_COLUMN].length;
    RETURN_IF_FAILED(named ? find_named_header(search) : find_known_header(search));
    if (!layout->has_header && search->options->ids != IDS_TEXT) {
        layout->first_row = count_title_rows(search);
    }
    size_t header = layout->first_row ? layout->first_row - 1 : 0;
    for (unsigned side = 0; layout->has_header && side < 2; side++) {
        span heading = heading_at(search, header, search->columns[side]);
        if (heading.length < HEADING_SIZE && !looks_numeric(heading)) {
            memcpy(layout->rows.headings[side], heading.start, heading.length);
        }
    }
    return named || !search->columns_given ? find_row_names(search, header) : GMINE_OK;
}

void warn_of_mixed_ids(const text_source *source, uint64_t line, excerpt id)
{
    source_tell(
        source, GMINE_WARNING, line,
        "%s and others like it make all ids text, though most are numbers; --ids number or --ids text "
        "settles it",
        id.text);
}

static bool ids_are_text(const layout_search *search)
{
    const row_sample *sample = search->sample;
    size_t rows = sample->count - search->layout->first_row;
    size_t text_rows = 0;
    bool negative = false;
    size_t example_row = 0;
    span example = {0};
    for (size_t row = search->layout->first_row; row < sample->count; row++) {
        bool is_text = false;
        for (unsigned side = 0; side < 2; side++) {
            span id = sample_field(sample, row, search->columns[side]);
            uint64_t number = 0;
            number_kind kind = parse_number(id, &number);
            negative |= kind == NUMBER_NEGATIVE;
            is_text |= id.length && kind != NUMBER_WHOLE && kind != NUMBER_ROUNDED;
            if (is_text && !example.length) {
                example = id;
                example_row = row;
            }
        }
        text_rows += is_text;
    }
    if (!negative && enough_text(text_rows, rows) && 2 * text_rows <= rows) {
        warn_of_mixed_ids(search->source, sample->rows[example_row].line, excerpt_of(example));
    }
    return negative || enough_text(text_rows, rows);
}

static void report_skipped_rows(const layout_search *search)
{
    const row_sample *sample = search->sample;
    size_t count = search->layout->first_row;
    const sample_row *last = &sample->rows[count - 1];
    excerpt text = excerpt_of(last->text);
    source_tell(search->source, GMINE_NOTE, last->line,
                "%s was skipped as a header%s; the ends are columns %zu and %zu", text.text,
                count > 1 ? ", as were the lines above it" : "", search->columns[0] + 1,
                search->columns[1] + 1);
}

static gmine_status settle_columns(const layout_search *search)
{
    size_t *columns = search->columns;
    if (search->columns_given < 3) {
        columns[WEIGHT_COLUMN] = (columns[0] > columns[1] ? columns[0] : columns[1]) + 1;
    }
    if (columns[0] == columns[1] || columns[0] == columns[WEIGHT_COLUMN] ||
        columns[1] == columns[WEIGHT_COLUMN]) {
        return SET_ERROR(search->source->context, GMINE_ERROR_ARGUMENT, "--columns names one column twice");
    }
    return GMINE_OK;
}

gmine_status decide_layout(text_source *source, const input_options *options, row_sample *sample,
                           list_layout *layout)
{
    *layout = (list_layout){.rows = {.comment = comment_marks(options), .columns = {0, 1, 2}}};
    layout_search search = {source, options, sample, layout, .columns = layout->rows.columns};
    RETURN_IF_FAILED(take_sample(source, layout->rows.comment, sample));
    RETURN_IF_FAILED(options->delimiter ? read_delimiter_option(&search) : GMINE_OK);
    RETURN_IF_FAILED(options->columns ? read_columns_option(&search) : GMINE_OK);
    search.header_separator = layout->text_separator = sample->separator;
    if (sample->separator == '\t' && !options->delimiter && options->ids != IDS_TEXT &&
        blanks_may_mix(sample)) {
        sample->separator = ' ';
    }
    if (sample->count) {
        RETURN_IF_FAILED(find_header(&search));
        RETURN_IF_FAILED(settle_columns(&search));
    }
    if (layout->first_row) {
        report_skipped_rows(&search);
        RETURN_IF_FAILED(
            source_skip_lines(source, sample->rows[layout->first_row - 1].line - source->lines_read - 1));
        (void)take_line(&source->unread); /* No refill, which would end the life of the sample. */
        source->lines_read++;
    }
    layout->rows.text_ids = options->ids == IDS_TEXT || (options->ids == IDS_AUTO && ids_are_text(&search));
    layout->rows.tally_text_rows = options->ids == IDS_AUTO;
    layout->rows.weighted = options->has_min_weight;
    if (layout->rows.text_ids) {
        sample->separator = layout->text_separator;
    }
    layout->rows.separator = sample->separator;
    return GMINE_OK;
}
