/* Chooses the ends and the weight. Headings propose, and values check. */
#include "io/layout/columns.h"

#include "io/layout/headings.h"
#include "io/text/numbers.h"
#include "prims/integers.h"

static size_t first_free_column(const list_layout *layout, size_t column)
{
    return column + is_set_apart(layout, column);
}

bool holds_ids(const list_layout *layout, size_t column)
{
    span heading = heading_of(layout, column);
    return column < layout->profile.width && layout->profile.columns[column].holds_ids &&
           !is_set_apart(layout, column) &&
           !(layout->rows.labelled && column == layout->rows.columns[LABEL_COLUMN]) &&
           !heading_means(heading, HEADS_TIME) && !heading_means(heading, HEADS_WEIGHT);
}

pair_fit fit_of(const list_layout *layout, size_t first, size_t second)
{
    const sample_profile *profile = &layout->profile;
    pair_fit fit = {{first, second},
                    .strength = strength_of_pair(heading_of(layout, first), heading_of(layout, second))};
    if (are_profiled(profile, fit.columns)) {
        fit.of_ids = holds_ids(layout, first) && holds_ids(layout, second);
        fit.numeric = profile->columns[first].is_numeric && profile->columns[second].is_numeric;
        fit.shared = shared_values(profile, fit.columns);
    }
    return fit;
}

size_t first_data_column(const list_layout *layout)
{
    static const char *const old_indices[] = {"X", "index", "level_0", NULL};
    size_t column = 0;
    while (layout->header_kind == HEADER_SURE && heading_of(layout, column + 2).length &&
           (is_index_heading(heading_of(layout, column)) ||
            (column && column < layout->profile.width && layout->profile.columns[column].counts_rows &&
             span_is_among(heading_of(layout, column), old_indices)))) {
        column++;
    }
    return column;
}

static gmine_status choose_ends(list_layout *layout)
{
    size_t *columns = layout->rows.columns;
    columns[0] = first_free_column(layout, first_data_column(layout));
    columns[1] = first_free_column(layout, columns[0] + 1);
    uint64_t id_columns = layout->profile.rows ? UINT64_MAX << PROFILED_COLUMNS : UINT64_MAX;
    for (size_t column = layout->unheaded; column < layout->profile.width; column++) {
        id_columns |= (uint64_t)holds_ids(layout, column) << (column - layout->unheaded);
    }
    size_t pair[2] = {0, 1};
    bool tied = false;
    if (!layout->header_kind || layout->declares_columns ||
        !find_end_headings(layout->header.text, layout->header_separator, &id_columns, pair, &tied)) {
        return GMINE_OK;
    }
    pair_fit usual = fit_of(layout, columns[0], columns[1]);
    pair_fit headed = fit_of(layout, pair[0] + layout->unheaded, pair[1] + layout->unheaded);
    if (tied && pair[0] + pair[1] > 1 && headed.strength != PAIR_UNUSUAL &&
        layout->header_kind == HEADER_SURE) {
        return INPUT_ERROR(layout->source, layout->header.line,
                           "several pairs of headings could be the ends; choose one, as --columns %s would",
                           columns_text(layout, headed.columns).text);
    }
    size_t unused[2] = {0, 1};
    (void)find_end_headings(layout->header.text, layout->header_separator, NULL, unused, &tied);
    if (tied && pair[0] + pair[1] > 1) {
        source_tell(layout->source, GMINE_WARNING, layout->header.line,
                    "several pairs of headings could be the ends, and the values speak for %s and %s; "
                    "--columns %s confirms them",
                    column_text(layout, headed.columns[0]).text, column_text(layout, headed.columns[1]).text,
                    columns_text(layout, headed.columns).text);
    }
    /* A remark may just happen to have as many words as the rows have columns. */
    bool is_doubtful = (layout->header_kind == HEADER_COMMENTED && layout->header_separator == ' ') ||
                       (headed.strength == PAIR_WEAK && !headed.of_ids);
    if (!is_doubtful || !usual.of_ids || headed.shared >= usual.shared) {
        memcpy(columns, headed.columns, sizeof headed.columns);
    }
    return GMINE_OK;
}

/* The first column of numbers, other than an end, whose heading has this sense; or else SIZE_MAX. A heading
 * that is just the word comes first. */
static size_t find_amounts(const list_layout *layout, heading_sense sense)
{
    size_t found = SIZE_MAX;
    for (size_t column = layout->profile.width; column--;) {
        span heading = heading_of(layout, column);
        if (!is_end(layout, column) && layout->profile.columns[column].is_numeric &&
            heading_means(heading, sense) &&
            (found == SIZE_MAX || !span_matches(heading_of(layout, found), span_of("weight")))) {
            found = column;
        }
    }
    return found;
}

static void choose_weight(list_layout *layout)
{
    size_t *columns = layout->rows.columns;
    size_t next = first_free_column(layout, max_u64(columns[0], columns[1]) + 1);
    size_t weight = find_amounts(layout, HEADS_WEIGHT);
    size_t amount = find_amounts(layout, HEADS_AMOUNT);
    bool next_is_numeric = next < layout->profile.width && layout->profile.columns[next].is_numeric;
    columns[WEIGHT_COLUMN] = next_is_numeric || amount == SIZE_MAX ? next : amount;
    columns[WEIGHT_COLUMN] = weight == SIZE_MAX ? columns[WEIGHT_COLUMN] : weight;
    span heading = heading_of(layout, columns[WEIGHT_COLUMN]);
    if (layout->options->has_min_weight && next_is_numeric && !heading_means(heading, HEADS_AMOUNT) &&
        (amount != SIZE_MAX || heading_means(heading, HEADS_TIME) || heading_means(heading, HEADS_KEY))) {
        source_tell(
            layout->source, GMINE_WARNING, layout->header.line,
            "the weight was read from %s, whose heading names no weight; --columns %s,WEIGHT chooses it",
            column_text(layout, next).text, columns_text(layout, columns).text);
    }
}

static void report_columns(const list_layout *layout)
{
    const size_t *columns = layout->rows.columns;
    sample_row shown = layout->first_row ? layout->sample.rows[layout->first_row - 1] : layout->header;
    const char *role = layout->first_row > 1 ? "was skipped as a header, as were the lines above it"
                                             : "was skipped as a header";
    bool weighted = layout->options->has_min_weight;
    if (layout->first_row || (layout->header_kind && (layout->profile.width > 2 || columns[0]))) {
        source_tell(layout->source, GMINE_NOTE, shown.line, "%s %s; the ends are %s and %s%s%s",
                    excerpt_of(shown.text).text, layout->first_row ? role : "is taken for the header",
                    column_text(layout, columns[0]).text, column_text(layout, columns[1]).text,
                    weighted ? ", and the weight is " : "",
                    weighted ? column_text(layout, columns[WEIGHT_COLUMN]).text : "");
    }
}

gmine_status choose_columns(list_layout *layout)
{
    row_layout *rows = &layout->rows;
    size_t *columns = rows->columns;
    RETURN_IF_FAILED(
        profile_sample(layout->source->context, &layout->sample, layout->first_row, &layout->profile));
    for (size_t i = 0; i < layout->given_count; i++) {
        columns[i] = layout->given[i].index;
    }
    RETURN_IF_FAILED(layout->given_count ? GMINE_OK : choose_ends(layout));
    if (layout->given_count < 3) {
        choose_weight(layout);
    }
    if (columns[0] == columns[1] || is_end(layout, columns[WEIGHT_COLUMN])) {
        return SET_ERROR(layout->source->context, GMINE_ERROR_ARGUMENT, "--columns names one column twice");
    }
    const bool is_read[READ_COLUMNS] = {[LABEL_COLUMN] = rows->labelled, rows->has_graphs, rows->timed};
    for (size_t i = LABEL_COLUMN; i < READ_COLUMNS; i++) {
        if (is_read[i] && is_end(layout, columns[i])) {
            return SET_ERROR(layout->source->context, GMINE_ERROR_ARGUMENT,
                             "%s names %s, which is one of the ends; --columns chooses others",
                             column_flags[i], column_text(layout, columns[i]).text);
        }
    }
    for (unsigned side = 0; layout->header_kind == HEADER_SURE && !layout->starts_with_header && side < 2;
         side++) {
        span heading = heading_of(layout, columns[side]);
        if (heading.length < HEADING_SIZE && !looks_numeric(heading)) {
            memcpy(rows->headings[side], heading.start, heading.length);
        }
    }
    if (!layout->options->has_min_weight && !rows->filter.count &&
        !(rows->labelled && columns[LABEL_COLUMN] == columns[WEIGHT_COLUMN]) &&
        heading_means(heading_of(layout, columns[WEIGHT_COLUMN]), HEADS_WEIGHT)) {
        rows->watch = WATCH_ZEROS;
    }
    report_columns(layout);
    return GMINE_OK;
}

column_words column_text(const list_layout *layout, size_t column)
{
    column_words words;
    span heading = heading_of(layout, column);
    (void)snprintf(words.text, sizeof words.text, heading.length ? "column %zu (%s)" : "column %zu",
                   column + 1, excerpt_of(heading).text);
    return words;
}

/* Whether the heading can be typed as it is, and would find this column. */
static bool is_plain_heading(const list_layout *layout, size_t column)
{
    span heading = heading_of(layout, column);
    size_t found = 0;
    bool plain = heading.length && heading.length < HEADING_SIZE / 2 && is_letter(*heading.start) &&
                 layout->header_kind != HEADER_COMMENTED;
    for (size_t i = 0; i < heading.length; i++) {
        plain &=
            is_letter(heading.start[i]) || is_digit(heading.start[i]) || is_one_of(heading.start[i], "_.");
    }
    return plain && find_heading(layout->header.text, layout->header_separator, heading, &found) &&
           found + layout->unheaded == column;
}

column_words columns_text(const list_layout *layout, const size_t columns[2])
{
    column_words words;
    span first = heading_of(layout, columns[0]);
    span second = heading_of(layout, columns[1]);
    if (is_plain_heading(layout, columns[0]) && is_plain_heading(layout, columns[1])) {
        (void)snprintf(words.text, sizeof words.text, "%.*s,%.*s", (int)first.length, first.start,
                       (int)second.length, second.start);
    } else {
        (void)snprintf(words.text, sizeof words.text, "%zu,%zu", columns[0] + 1, columns[1] + 1);
    }
    return words;
}
