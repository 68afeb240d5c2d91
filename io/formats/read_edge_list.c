/* Edge lists: two ids a row, among any other columns. */
#include "engine/runtime/host_memory.h"
#include "io/formats/readers.h"
#include "io/ids/bipartite.h"
#include "io/layout/format_warnings.h"
#include "io/layout/similar_ids.h"
#include "io/rows/min_weight.h"

static bool is_konect_bipartite(span text)
{
    span line = text.length ? take_line(&text) : text;
    return span_equals(field_at(line, ' ', 0), span_of("%")) &&
           span_equals(field_at(line, ' ', 1), span_of("bip"));
}

/* The sample held too little text to tell, so the whole list decides. */
static gmine_status judge_text_rows(const text_source *source, const row_totals *totals)
{
    const text_row_tally *text = &totals->text_rows;
    if (!text->negative && !enough_text(text->count, totals->rows)) {
        return INPUT_ERROR(source, text->first_line,
                           "%s is not a whole number, unlike most ids; mend the row, skip a title with "
                           "--skip-lines, or take all ids as they stand with --ids text",
                           text->first_id.text);
    }
    if (!source_can_rewind(source)) {
        return INPUT_ERROR(source, text->first_line,
                           "%s makes the ids text, but a pipe cannot be read again; pass --ids text",
                           text->first_id.text);
    }
    if (!text->negative) {
        warn_of_mixed_ids(source, text->first_line, text->first_id);
    }
    return GMINE_OK;
}

static gmine_status parse_list(text_source *source, list_layout *layout, row_store *store, edge_list *edges,
                               row_totals *totals)
{
    uint64_t lines_above = source->lines_read;
    RETURN_IF_FAILED(store_create(source->context, layout->rows.weighted, edges, store));
    RETURN_IF_FAILED(parse_rows(source, &layout->rows, store, totals));
    if (!totals->text_rows.count) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(judge_text_rows(source, totals));
    store_free(store);
    edge_list_free(edges);
    layout->rows.text_ids = true;
    layout->rows.separator = layout->text_separator;
    RETURN_IF_FAILED(source_rewind(source));
    RETURN_IF_FAILED(source_skip_lines(source, lines_above));
    return parse_list(source, layout, store, edges, totals);
}

gmine_status read_edge_list(text_source *source, const input_options *options, edge_list *edges)
{
    gmine_context *context = source->context;
    row_sample *sample = NULL;
    row_store store = {0};
    gmine_status status = GMINE_OK;

    bool bipartite = options->bipartite || is_konect_bipartite(source->unread);
    list_layout layout;
    possible_counts counts;
    row_totals totals;
    TRY(HOST_ALLOCATE(context, sample, 1));
    TRY(decide_layout(source, options, sample, &layout));
    TRY(check_sample(source, options, sample, &layout, &counts));
    TRY(parse_list(source, &layout, &store, edges, &totals));
    check_counts(source, counts, totals.rows);
    /* An id whose rows are all too light is still a vertex, so no row may be needed to say so. */
    TRY(store_finish(&store, !options->has_min_weight));
    if (bipartite) {
        TRY(separate_sides(context, edges));
    }
    TRY(drop_light_pairs(&store, options));
    TRY(options->ids == IDS_TEXT ? GMINE_OK : tell_of_similar_ids(source, edges));
done:
    store_free(&store);
    host_free(sample);
    return status;
}
