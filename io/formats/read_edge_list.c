/* Edge lists: two ids a row, among any other columns. */
#include "engine/runtime/host_memory.h"
#include "io/collections/graph_column.h"
#include "io/formats/declaring_comments.h"
#include "io/formats/readers.h"
#include "io/ids/bipartite.h"
#include "io/ids/doubtful_ids.h"
#include "io/layout/list_layout.h"
#include "io/rows/pair_weights.h"
#include "io/vertices/vertex_files.h"

/* The sample held too little text to tell, so the whole list decides. */
static gmine_status judge_text_rows(const text_source *source, const row_findings *findings)
{
    const finding *text = &findings->found[FOUND_TEXT];
    if (!findings->has_negative_id && !enough_text(text->count, findings->rows)) {
        return INPUT_ERROR(source, text->first_line,
                           "%s is not a whole number, unlike most ids; mend the row, skip a title with "
                           "--skip-lines, or take all ids as they stand with --ids text",
                           text->first.text);
    }
    if (!source_can_rewind(source)) {
        return INPUT_ERROR(source, text->first_line,
                           "%s makes the ids text, but a pipe cannot be read again; pass --ids text",
                           text->first.text);
    }
    if (!findings->has_negative_id) {
        warn_of_mixed_ids(source, text->first_line, text->first);
    }
    return GMINE_OK;
}

static gmine_status parse_list(list_layout *layout, row_store *store, edge_list *edges,
                               row_findings *findings)
{
    text_source *source = layout->source;
    uint64_t lines_above = source->lines_read;
    *findings = layout->above;
    RETURN_IF_FAILED(store_create(source->context, layout->rows.weighted, edges, store));
    RETURN_IF_FAILED(parse_rows(source, &layout->rows, store, findings));
    if (!findings->found[FOUND_TEXT].count) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(judge_text_rows(source, findings));
    store_free(store);
    edge_list_free(edges);
    layout->rows.text_ids = true;
    layout->rows.separator = layout->text_separator;
    RETURN_IF_FAILED(source_rewind(source));
    RETURN_IF_FAILED(source_skip_lines(source, lines_above));
    return parse_list(layout, store, edges, findings);
}

static void check_row_count(const list_layout *layout, list_declarations declared,
                            const row_findings *findings)
{
    uint64_t rows = findings->rows + findings->found[FOUND_DROPPED].count;
    check_counts(layout, rows);
    if (declared.count_line && rows < declared.row_count) {
        source_tell(layout->source, GMINE_WARNING, declared.count_line,
                    "%" PRIu64 " edges are declared, but only %" PRIu64
                    " rows follow; the file may have been cut short",
                    declared.row_count, rows);
    }
}

gmine_status read_edge_list(text_source *source, const input_options *options, edge_list *edges)
{
    gmine_context *context = source->context;
    list_declarations declared = read_declaring_comments(source);
    bool removes_edges = declared.removes_edges && !options->has_min_weight;
    list_layout *layout = NULL;
    row_store store = {0};
    row_findings findings;
    gmine_status status = GMINE_OK;

    RETURN_IF_FAILED(HOST_ALLOCATE(context, layout, 1));
    layout->source = source;
    layout->options = options;
    layout->declares_columns = declared.is_konect;
    layout->bipartite = options->bipartite || declared.bipartite;
    if (options->time && removes_edges) {
        TRY(INPUT_ERROR(source, 0,
                        "this KONECT file also removes edges, so --time cannot read its rows as events; "
                        "--skip-lines 1 --keep 3=1 takes those that add one"));
    }
    TRY(decide_layout(layout));
    layout->rows.weighted |= removes_edges;
    layout->rows.weights = removes_edges ? WEIGHT_EVENT : WEIGHT_REAL;
    TRY(parse_list(layout, &store, edges, &findings));
    tell_findings(source, options, &layout->rows, &findings);
    check_row_count(layout, declared, &findings);
    TRY(options->time ? find_time_kind(source, &findings, &edges->times) : GMINE_OK);
    if (options->time && declared.symmetric) {
        source_tell(source, GMINE_WARNING, 0,
                    "the file says that its rows have no direction, but each is an event from its first id "
                    "to its second");
    }
    /* An id whose rows are all dropped by their weights is still a vertex, so no row may be needed to say
     * so. */
    TRY(store_finish(&store, !layout->rows.weighted));
    TRY(layout->bipartite ? separate_sides(context, edges) : GMINE_OK);
    if (options->graph_column) {
        TRY(options->ids == IDS_TEXT ? GMINE_OK : tell_of_doubtful_ids(source, layout->rows.columns, edges));
        TRY(read_vertex_files(context, options, edges));
        TRY(separate_graphs(&store, options));
    }
    edges->symmetric = declared.symmetric;
    TRY(drop_pairs(&store, removes_edges ? (pair_rule){.directed = !declared.symmetric, .has_events = true}
                                         : min_weight_rule(options, edges)));
    TRY(store_settle_labels(&store));
    TRY(options->ids == IDS_TEXT || options->graph_column
            ? GMINE_OK
            : tell_of_doubtful_ids(source, layout->rows.columns, edges));
done:
    store_free(&store);
    profile_free(&layout->profile);
    host_free(layout);
    return status;
}
