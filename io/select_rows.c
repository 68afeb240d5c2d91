#include "io/select_rows.h"

#include "engine/runtime/host_memory.h"
#include "io/layout/list_layout.h"
#include "io/rows/pair_weights.h"
#include "io/text/numbers.h"

typedef struct {
    text_source source;
    list_layout *layout;
    id_dictionary ids, vertices;
    row_store store; /* The kept rows, if they are weighed. */
    row_findings findings;
} selector;

/* Replaces an id's number with one for that id in this graph. */
static gmine_status give_to_graph(selector *s, span name, uint32_t *end)
{
    uint32_t graph = 0;
    RETURN_IF_FAILED(name.length ? dictionary_add(&s->ids, text_key(name), &graph)
                                 : INPUT_ERROR(&s->source, s->source.lines_read, NEEDS_GRAPH));
    return dictionary_add(&s->vertices, number_key(edge_pack(graph, *end)), end);
}

static gmine_status judge(selector *s, span row, uint8_t *fate)
{
    const row_layout *layout = &s->layout->rows;
    const text_source *source = &s->source;
    span cell = row;
    row_verdict verdict = judge_row(&layout->filter, row, ',', &cell);
    *fate = verdict ? ROW_IS_NOT_KEPT : ROW_IS_EDGE;
    if (verdict) {
        s->findings.found[FOUND_DROPPED].count++;
        return verdict == ROW_DROPPED
                   ? GMINE_OK
                   : INPUT_ERROR(source, source->lines_read, "%s: " LACKS_NUMBER, excerpt_of(cell).text);
    }
    s->findings.rows++;
    cell = field_at(row, ',', layout->columns[WEIGHT_COLUMN]);
    if (layout->watch && is_zero(cell)) {
        add_finding(&s->findings, FOUND_WATCHED, source->lines_read, row);
    }
    double weight = 0;
    uint32_t ends[2] = {0, 0};
    if (layout->weighted && !parse_weight(cell, false, &weight)) {
        return INPUT_ERROR(source, source->lines_read, "%s: " NEEDS_WEIGHT, excerpt_of(row).text);
    }
    for (unsigned side = 0; side < 2 && layout->weighted; side++) {
        span id = field_at(row, ',', layout->columns[side]);
        if (!id.length || !is_utf8(id)) {
            return INPUT_ERROR(source, source->lines_read, "%s: the row needs two ids", excerpt_of(row).text);
        }
        RETURN_IF_FAILED(dictionary_add(&s->ids, text_key(id), &ends[side]));
        RETURN_IF_FAILED(
            layout->has_graphs
                ? give_to_graph(s, field_at(row, ',', layout->columns[GRAPH_COLUMN]), &ends[side])
                : GMINE_OK);
    }
    return layout->weighted ? store_add_row(&s->store, edge_pack(ends[0], ends[1]), weight) : GMINE_OK;
}

static gmine_status mark_light_rows(selector *s, const input_options *options, row_selection *selection)
{
    const edge_list *edges = s->store.edges;
    RETURN_IF_FAILED(store_close_blocks(&s->store));
    /* Two sides share no vertex, so a pair has only one direction. */
    RETURN_IF_FAILED(
        mark_dropped_pairs(&s->store, (pair_rule){.directed = options->directed || options->bipartite,
                                                  .least = options->min_weight}));
    uint8_t *fate = selection->fates;
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++, fate++) {
            while (*fate == ROW_IS_NOT_KEPT) {
                fate++;
            }
            *fate = edges->blocks[block].rows[i] == dropped_row ? ROW_IS_LIGHT : ROW_IS_EDGE;
        }
    }
    return GMINE_OK;
}

gmine_status select_rows(gmine_context *context, span text, const input_options *options,
                         row_selection *selection)
{
    selector s = {.source = source_of_text(context, "the table", text)};
    input_options with_text_ids = *options;
    edge_list kept = {0};
    uint64_t capacity = 0;
    gmine_status status = GMINE_OK;
    with_text_ids.ids = IDS_TEXT;
    *selection = (row_selection){0};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, s.layout, 1));
    s.layout->source = &s.source;
    s.layout->options = &with_text_ids;
    s.layout->starts_with_header = true;
    s.layout->bipartite = options->bipartite;
    TRY(decide_layout(s.layout));
    TRY(dictionary_create(context, true, &s.ids));
    TRY(dictionary_create(context, false, &s.vertices));
    TRY(store_create(context, true, &kept, &s.store));
    for (span row; s.source.unread.length; selection->row_count++) {
        s.source.lines_read++;
        if (!take_record(&s.source.unread, ',', "", &row)) {
            TRY(INPUT_ERROR(&s.source, s.source.lines_read, "a quote is not closed"));
        }
        TRY(HOST_GROW(context, selection->fates, capacity, selection->row_count + 1));
        TRY(judge(&s, row, &selection->fates[selection->row_count]));
        TRY(selection->row_count % SLICE_ROWS
                ? GMINE_OK
                : context_progress(context, "reading",
                                   1 - (double)s.source.unread.length / (double)text.length));
    }
    tell_findings(&s.source, options, &s.layout->rows, &s.findings);
    TRY(options->has_min_weight && selection->row_count ? mark_light_rows(&s, options, selection) : GMINE_OK);
    memcpy(selection->columns, s.layout->rows.columns, sizeof selection->columns);
done:
    store_free(&s.store);
    edge_list_free(&kept);
    dictionary_free(&s.ids);
    dictionary_free(&s.vertices);
    profile_free(&s.layout->profile);
    host_free(s.layout);
    return status;
}
