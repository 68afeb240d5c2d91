#include "io/layout/list_layout.h"

#include "io/text/numbers.h"
#include "prims/integers.h"

static gmine_status read_delimiter_option(const list_layout *layout, char *separator)
{
    const char *delimiter = layout->options->delimiter;
    if (span_matches(span_of(delimiter), span_of("tab")) || strcmp(delimiter, "\\t") == 0) {
        delimiter = "\t";
    } else if (span_matches(span_of(delimiter), span_of("space"))) {
        delimiter = " ";
    }
    char byte = *delimiter;
    if (strlen(delimiter) != 1 || (signed char)byte < 0 || is_digit(byte) || is_one_of(byte, "\"\r\n")) {
        return SET_ERROR(layout->source->context, GMINE_ERROR_ARGUMENT,
                         "--delimiter takes `tab`, `space`, or one ASCII character other than a digit or a "
                         "quote, not \"%s\"",
                         delimiter);
    }
    *separator = byte;
    return GMINE_OK;
}

static gmine_status read_columns_option(list_layout *layout)
{
    field_reader reader = fields_of(span_of(layout->options->columns), ',');
    bool valid = true;
    for (field next; valid && next_field(&reader, &next); layout->given_count++) {
        valid = layout->given_count < 3 && read_column_choice(next, &layout->given[layout->given_count]);
    }
    if (!valid || layout->given_count < 2) {
        return SET_ERROR(layout->source->context, GMINE_ERROR_ARGUMENT,
                         "--columns takes A,B or A,B,WEIGHT, each a heading or a number from 1, not \"%s\"",
                         layout->options->columns);
    }
    return GMINE_OK;
}

/* Those of the edge label, the graph and the time. */
static gmine_status read_further_column_options(list_layout *layout)
{
    const input_options *options = layout->options;
    gmine_context *context = layout->source->context;
    row_layout *rows = &layout->rows;
    rows->labelled = reads_edge_labels(options);
    rows->has_graphs = options->graph_column != NULL;
    rows->timed = options->time != NULL;
    if (rows->has_graphs && layout->bipartite) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--graph-column cannot be combined with --bipartite or a bipartite file");
    }
    if (rows->timed && (rows->has_graphs || options->has_min_weight)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--time cannot be combined with %s; --keep can choose the events",
                         rows->has_graphs ? "--graph-column" : "--min-weight");
    }
    const char *values[READ_COLUMNS] = {[LABEL_COLUMN] = rows->labelled ? options->edge_labels : NULL,
                                        [GRAPH_COLUMN] = options->graph_column,
                                        [TIME_COLUMN] = options->time};
    for (size_t i = LABEL_COLUMN; i < READ_COLUMNS; i++) {
        RETURN_IF_FAILED(values[i]
                             ? read_column_option(context, column_flags[i], values[i], &layout->given[i])
                             : GMINE_OK);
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

/* What --keep drops has no say, unless that is all there is to go by. */
static void filter_sample(list_layout *layout)
{
    row_sample *sample = &layout->sample;
    size_t kept = layout->first_row;
    for (size_t row = kept; row < sample->count; row++) {
        span cell = {0};
        if (judge_row(&layout->rows.filter, sample->rows[row].text, sample->separator, &cell) !=
            ROW_DROPPED) {
            sample->rows[kept++] = sample->rows[row];
        }
    }
    sample->count = kept > layout->first_row ? kept : sample->count;
}

void warn_of_mixed_ids(const text_source *source, uint64_t line, excerpt id)
{
    source_tell(
        source, GMINE_WARNING, line,
        "%s and others like it make all ids text, though most are numbers; --ids number or --ids text "
        "settles it",
        id.text);
}

static bool ids_are_text(const list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    size_t rows = sample->count - layout->first_row;
    size_t text_rows = 0;
    bool negative = false;
    size_t example_row = 0;
    span example = {0};
    for (size_t row = layout->first_row; row < sample->count; row++) {
        bool is_text = false;
        for (unsigned side = 0; side < 2; side++) {
            span id = sample_field(sample, row, layout->rows.columns[side]);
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
        warn_of_mixed_ids(layout->source, sample->rows[example_row].line, excerpt_of(example));
    }
    return negative || enough_text(text_rows, rows);
}

static void measure_rows(list_layout *layout)
{
    const row_sample *sample = &layout->sample;
    row_layout *rows = &layout->rows;
    rows->has_sampled_rows = layout->first_row < sample->count;
    for (size_t row = layout->first_row - (layout->header_kind == HEADER_SURE && !rows->has_sampled_rows);
         row < sample->count; row++) {
        size_t width = sample_width(sample, row);
        rows->narrowest = rows->widest ? min_u64(rows->narrowest, width) : width;
        rows->widest = max_u64(rows->widest, width);
    }
}

/* With no header below them, leading comments may be rows like any others. */
static void inspect_preamble(list_layout *layout)
{
    row_layout rows = layout->rows;
    span rest = layout->sample.preamble.text;
    for (uint64_t number = layout->sample.preamble.line; rest.length; number++) {
        span line = take_line(&rest);
        if (!layout->sample.count) {
            rows.separator = (char)(span_holds(line, ',') ? ',' : ' ');
            rows.separator = (char)(span_holds(line, ';') ? ';' : rows.separator);
        }
        if (!layout->header_kind || layout->header_kind == HEADER_DOUBTED || number > layout->header.line) {
            inspect_comment(&rows, line, number, &layout->above);
        }
    }
    /* Numbers there are as often counts. */
    layout->above.found[FOUND_COMMENTED_EDGE].count = 0;
}

gmine_status decide_layout(list_layout *layout)
{
    const input_options *options = layout->options;
    text_source *source = layout->source;
    row_sample *sample = &layout->sample;
    row_layout *rows = &layout->rows;
    char separator = (char)(layout->starts_with_header ? ',' : 0);
    rows->comment = layout->starts_with_header ? "" : comment_marks(options);
    RETURN_IF_FAILED(options->delimiter ? read_delimiter_option(layout, &separator) : GMINE_OK);
    RETURN_IF_FAILED(options->columns ? read_columns_option(layout) : GMINE_OK);
    RETURN_IF_FAILED(read_row_filter(source->context, options, &rows->filter));
    RETURN_IF_FAILED(read_further_column_options(layout));
    const column_choice *apart = &layout->given[rows->timed ? TIME_COLUMN : GRAPH_COLUMN];
    RETURN_IF_FAILED(take_sample(source, rows->comment, separator, sample));
    layout->text_separator = sample->separator;
    if (sample->separator == '\t' && !separator && options->ids != IDS_TEXT && blanks_may_mix(sample)) {
        sample->separator = ' ';
    }
    for (size_t i = 0; i < 3; i++) {
        rows->columns[i] =
            i < layout->given_count && !layout->given[i].name.length
                ? layout->given[i].index
                : i + (is_set_apart(layout, apart->index) && !apart->name.length && apart->index <= i);
    }
    RETURN_IF_FAILED(sample->count ? find_header(layout) : GMINE_OK);
    if (layout->first_row) {
        sample_row last = sample->rows[layout->first_row - 1];
        source->unread = span_between(span_end(last.text), span_end(source->unread));
        (void)take_line(&source->unread);
        source->lines_read = last.line + count_bytes(last.text, '\n');
    }
    for (size_t i = LABEL_COLUMN; i < READ_COLUMNS; i++) {
        rows->columns[i] = layout->given[i].index;
    }
    filter_sample(layout);
    RETURN_IF_FAILED(sample->count ? choose_columns(layout) : GMINE_OK);
    rows->text_ids = options->ids == IDS_TEXT || (options->ids == IDS_AUTO && ids_are_text(layout));
    rows->tally_text_rows = options->ids == IDS_AUTO;
    rows->weighted = options->has_min_weight;
    if (rows->text_ids) {
        sample->separator = layout->text_separator;
    }
    rows->separator = sample->separator;
    measure_rows(layout);
    inspect_preamble(layout);
    return layout->first_row < sample->count ? check_sample(layout) : GMINE_OK;
}
