#include "io/rows/row_findings.h"

#include "io/text/numbers.h"
#include "io/text/times.h"
#include "prims/integers.h"

void add_finding(row_findings *findings, finding_kind kind, uint64_t line, span example)
{
    finding *found = &findings->found[kind];
    if (!found->count++) {
        found->first_line = line;
        found->first = excerpt_of(example);
    }
}

void join_findings(row_findings *findings, const row_findings *later, uint64_t lines_before)
{
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        finding *found = &findings->found[kind];
        if (!found->count) {
            *found = (finding){0, lines_before + later->found[kind].first_line, later->found[kind].first};
        }
        found->count += later->found[kind].count;
    }
    findings->rows += later->rows;
    findings->has_negative_id |= later->has_negative_id;
    findings->longest_padded = max_u64(findings->longest_padded, later->longest_padded);
    findings->shortness = max_u64(findings->shortness, later->shortness);
}

/* Among numbers, only the first `free_columns` may be anything else. */
static bool has_shape_of_row(const row_layout *layout, span line, size_t free_columns)
{
    size_t width = count_fields(line, layout->separator);
    bool fits = layout->widest ? width >= layout->narrowest && width <= layout->widest : width >= 2;
    for (unsigned side = 0; side < 2 && fits; side++) {
        span id = field_at(line, layout->separator, layout->columns[side]);
        fits = id.length && (layout->text_ids || !layout->has_sampled_rows ||
                             layout->columns[side] < free_columns || looks_numeric(id));
    }
    return fits;
}

void inspect_comment(const row_layout *layout, span line, uint64_t number, row_findings *findings)
{
    span rest = span_trim(line);
    if (layout->declared || !is_comment(rest, layout->comment) || rest.length == 1) {
        return;
    }
    char next = rest.start[1];
    if (!is_blank(next) && !is_one_of(next, layout->comment) && has_shape_of_row(layout, line, 1)) {
        add_finding(findings, FOUND_COMMENTED_ID, number, line);
    } else if (!layout->text_ids && layout->has_sampled_rows &&
               has_shape_of_row(layout, span_after(rest, 1), 0)) {
        add_finding(findings, FOUND_COMMENTED_EDGE, number, line);
    }
}

void inspect_record(const row_layout *layout, span record, uint64_t number, row_findings *findings)
{
    for ((void)take_line(&record); record.length;) {
        span line = take_line(&record);
        number++;
        /* The last line has the rest of the record's own fields, if there are any. */
        if ((record.length || span_ends_with(line, span_of("\""))) && has_shape_of_row(layout, line, 0)) {
            add_finding(findings, FOUND_ROW_IN_QUOTES, number, line);
        }
    }
}

static void tell(const text_source *source, gmine_severity severity, const finding *found, const char *what,
                 const char *advice)
{
    if (found->count) {
        source_tell(source, severity, found->first_line, "%s %s (such lines: %" PRIu64 ")%s",
                    found->first.text, what, found->count, advice);
    }
}

gmine_status find_time_kind(const text_source *source, const row_findings *findings, time_kind *kind)
{
    const finding *by_kind = findings->found + FOUND_NUMERIC_TIME - TIMES_AS_NUMBERS;
    time_kind stray = NO_TIMES;
    *kind = TIMES_AS_NUMBERS;
    for (time_kind next = TIMES_AS_NUMBERS; next <= TIMES_WITH_ZONES; next++) {
        *kind = by_kind[next].count > by_kind[*kind].count ? next : *kind;
    }
    for (time_kind next = TIMES_AS_NUMBERS; next <= TIMES_WITH_ZONES; next++) {
        stray = next != *kind && by_kind[next].count ? next : stray;
    }
    return stray ? INPUT_ERROR(source, by_kind[stray].first_line,
                               "%s is %s, but %s in line %" PRIu64 " is %s; write all times in one way",
                               by_kind[stray].first.text, time_kind_phrases[stray], by_kind[*kind].first.text,
                               by_kind[*kind].first_line, time_kind_phrases[*kind])
                 : GMINE_OK;
}

void warn_of_zero_weights(const text_source *source, const finding *zeros, span column)
{
    char advice[128];
    (void)snprintf(advice, sizeof advice, "; --keep '%.*s!=0' or --min-weight drops them",
                   (int)min_u64(column.length, HEADING_SIZE), column.start);
    tell(source, GMINE_WARNING, zeros, "has the value zero, but is read as an edge", advice);
}

void warn_of_rounded_ids(const text_source *source, const finding *rounded)
{
    if (rounded->count) {
        source_tell(
            source, GMINE_WARNING, rounded->first_line,
            "the id %s seems to have been rounded, as a spreadsheet does with long numbers (cases: %" PRIu64
            "); vertices that differed in the lost digits are now one, so export the ids again as text",
            rounded->first.text, rounded->count);
    }
}

void tell_findings(const text_source *source, const input_options *options, const row_layout *layout,
                   const row_findings *findings)
{
    const finding *found = findings->found;
    tell(source, options->comment ? GMINE_NOTE : GMINE_WARNING, &found[FOUND_COMMENTED_ID],
         "has the shape of a row, but was dropped as a comment", "; --comment '' reads them");
    tell(source, GMINE_NOTE, &found[FOUND_COMMENTED_EDGE], "is an edge that has been made a comment", "");
    tell(source, GMINE_WARNING, &found[FOUND_ROW_IN_QUOTES],
         "has the shape of a row, but lies inside a quoted field", "; look for a stray quote above it");
    if (layout->tally_text_rows && ~findings->shortness < findings->longest_padded) {
        tell(source, GMINE_WARNING, &found[FOUND_PADDED_ID],
             "has leading zeros, and is the same vertex as that number without them",
             "; --ids text keeps such ids apart, and --ids number accepts this");
    } else if (layout->tally_text_rows) {
        tell(source, GMINE_NOTE, &found[FOUND_PADDED_ID], "has leading zeros, which results will not show",
             "; --ids text keeps them");
    }
    warn_of_rounded_ids(source, &found[FOUND_ROUNDED_ID]);
    tell(source, GMINE_WARNING, &found[FOUND_CLOCK_APART],
         "looks like a time of day, but only the date before it was read", "; join the two in one column");
    if (found[FOUND_ROUNDED_TIME].count > findings->rows / 2) {
        tell(source, GMINE_WARNING, &found[FOUND_ROUNDED_TIME],
             "seems to be a time that has lost its last digits", "; export the times in full");
    }
    if (layout->watch == WATCH_ZEROS) {
        char column[NAME_NUMBER_SIZE];
        (void)snprintf(column, sizeof column, "%zu", layout->columns[WEIGHT_COLUMN] + 1);
        warn_of_zero_weights(source, &found[FOUND_WATCHED], span_of(column));
    } else if (found[FOUND_WATCHED].count) {
        source_tell(source, GMINE_WARNING, found[FOUND_WATCHED].first_line,
                    "the edges have different labels, which are ignored in all %" PRIu64
                    " rows; --edge-labels label reads them, and --keep label=L takes the edges of one",
                    findings->rows);
    }
    tell_of_dropped_rows(source->context, &layout->filter, found[FOUND_DROPPED].count, findings->rows);
}
