#include "io/formats/declared.h"

#include "engine/runtime/host_memory.h"
#include "io/ids/bipartite.h"
#include "io/rows/pair_weights.h"
#include "io/text/numbers.h"

/* No graph takes less than its two arrays of offsets, and those of its vertices and slots. */
static const uint64_t least_bytes_per_vertex = 24;

size_t parse_counts(span line, size_t column, uint64_t *counts, size_t most)
{
    size_t found = 0;
    for (span text; (text = field_at(line, ' ', column + found)).length; found++) {
        if (found == most || !parse_whole(text, &counts[found])) {
            return most + 1;
        }
    }
    return found;
}

gmine_status check_vertex_count(gmine_context *context, const char *where, uint64_t count)
{
    if (count > MAX_VERTICES) {
        return SET_ERROR(context, GMINE_ERROR_INPUT,
                         "%s: %" PRIu64 " vertices are declared; the limit is %" PRIu32, where, count,
                         MAX_VERTICES);
    }
    if (count * least_bytes_per_vertex > host_bytes_left(context)) {
        return SET_ERROR(context, GMINE_ERROR_MEMORY,
                         "%s: the %" PRIu64 " vertices that are declared need %" PRIu64
                         " bytes of memory or more, and memory.host_budget leaves %" PRIu64,
                         where, count, count * least_bytes_per_vertex, host_bytes_left(context));
    }
    return GMINE_OK;
}

gmine_status declare_vertices(const text_source *source, uint64_t count, edge_list *edges)
{
    char where[MESSAGE_SIZE / 2];
    (void)snprintf(where, sizeof where, "%s, line %" PRIu64, source->name, source->lines_read);
    if (source->options.byte_limit && count > source->options.byte_limit) {
        return INPUT_ERROR(source, source->lines_read,
                           "%" PRIu64 " vertices are too many for this kind of file", count);
    }
    RETURN_IF_FAILED(check_vertex_count(source->context, where, count));
    edges->slot_count = (uint32_t)count;
    edges->every_slot_is_a_vertex = true;
    edges->ids.first = 1;
    return GMINE_OK;
}

static gmine_status find_column(const text_source *source, const char *flag, const char *const *value_names,
                                const row_layout *layout, column_choice *column)
{
    bool is_target = span_matches(column->name, span_of("target"));
    if (span_is_among(column->name, value_names)) {
        column->index = layout->columns[WEIGHT_COLUMN];
    } else if (is_target || span_matches(column->name, span_of("source"))) {
        column->index = layout->columns[is_target];
    } else if (column->name.length) {
        return INPUT_ERROR(source, 0, "%s names %s, but this format's columns are source, target and %s",
                           flag, excerpt_of(column->name).text, *value_names);
    }
    return GMINE_OK;
}

gmine_status declared_layout(const text_source *source, const input_options *options, const char *tags,
                             const char *const *value_names, const edge_list *edges, row_layout *layout)
{
    size_t first = tags != NULL;
    *layout = (row_layout){.separator = ' ',
                           .comment = comment_marks(options),
                           .columns = {first, first + 1, first + 2},
                           .weighted = options->has_min_weight,
                           .labelled = reads_edge_labels(options),
                           .tags = tags,
                           .declared = &edges->ids,
                           .declared_counts = {edges->slot_count, edges->slot_count}};
    RETURN_IF_FAILED(read_row_filter(source->context, options, &layout->filter));
    for (size_t i = 0; i < layout->filter.count; i++) {
        RETURN_IF_FAILED(
            find_column(source, "--keep", value_names, layout, &layout->filter.conditions[i].column));
    }
    column_choice label = {0};
    if (layout->labelled) {
        RETURN_IF_FAILED(read_column_option(source->context, "--edge-labels", options->edge_labels, &label));
        RETURN_IF_FAILED(find_column(source, "--edge-labels", value_names, layout, &label));
    }
    layout->columns[LABEL_COLUMN] = label.index;
    return layout->labelled && label.index < layout->columns[WEIGHT_COLUMN]
               ? INPUT_ERROR(source, 0, "--edge-labels must name a column after the two ends, such as %s",
                             *value_names)
               : GMINE_OK;
}

gmine_status read_declared_rows(text_source *source, const input_options *options, const row_layout *layout,
                                declared_shape shape, edge_list *edges, uint64_t *rows)
{
    row_store store = {0};
    row_findings findings = {0};
    gmine_status status = GMINE_OK;

    if (shape.skew && layout->labelled) {
        return SET_ERROR(source->context, GMINE_ERROR_ARGUMENT,
                         "--edge-labels does not apply to a skew-symmetric matrix, which stores only one of "
                         "each pair's two values");
    }
    TRY(store_create(source->context, layout->weighted, edges, &store));
    TRY(parse_rows(source, layout, &store, &findings));
    tell_findings(source, options, layout, &findings);
    TRY(store_close_blocks(&store));
    TRY(shape.bipartite ? separate_declared_sides(source->context, layout->declared_counts, edges)
                        : GMINE_OK);
    pair_rule rule = min_weight_rule(options, edges);
    if (shape.skew && layout->weighted) {
        /* The two directions of a pair would always sum to 0, so each stands alone. */
        rule.directed = true;
        edges->symmetric = false;
        TRY(store_mirror_rows(&store, -1));
    }
    TRY(drop_pairs(&store, rule));
    TRY(store_settle_labels(&store));
done:
    *rows = findings.rows + findings.found[FOUND_DROPPED].count;
    store_free(&store);
    return status;
}

gmine_status wrong_count(const text_source *source, uint64_t line, const char *things, uint64_t declared,
                         uint64_t found)
{
    return INPUT_ERROR(source, line, "%" PRIu64 " %s are declared, but the file holds %" PRIu64 "%s",
                       declared, things, found, found < declared ? "; it may be truncated" : "");
}

gmine_status check_declared_counts(const text_source *source, uint64_t counts_line, const uint64_t counts[2],
                                   uint64_t vertices, uint64_t rows)
{
    /* The line is `t VERTICES EDGES` in one dialect, and `t NUMBER VERTICES` in another. */
    if (!counts_line || counts[1] == vertices) {
        if (counts_line && counts[0] == counts[1] && counts[0] > 1 && rows < counts[1]) {
            source_tell(source, GMINE_WARNING, counts_line,
                        "%" PRIu64 " edges seem to be declared, but only %" PRIu64
                        " follow; the file may have been cut short",
                        counts[1], rows);
        }
        return GMINE_OK;
    }
    if (counts[0] != vertices) {
        return wrong_count(source, counts_line, "vertices", counts[0] > 1 ? counts[0] : counts[1], vertices);
    }
    return rows >= counts[1] ? GMINE_OK : wrong_count(source, counts_line, "edges", counts[1], rows);
}
