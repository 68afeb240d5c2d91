#include "io/formats/declared.h"

#include "engine/runtime/host_memory.h"
#include "io/ids/bipartite.h"
#include "io/layout/list_layout.h"
#include "io/rows/min_weight.h"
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
    RETURN_IF_FAILED(check_vertex_count(source->context, where, count));
    edges->slot_count = (uint32_t)count;
    edges->every_slot_is_a_vertex = true;
    edges->ids.first = 1;
    return GMINE_OK;
}

row_layout declared_layout(const input_options *options, const char *tags, const edge_list *edges)
{
    size_t first = tags != NULL;
    return (row_layout){.separator = ' ',
                        .comment = comment_marks(options),
                        .columns = {first, first + 1, first + 2},
                        .weighted = options->has_min_weight,
                        .tags = tags,
                        .declared = &edges->ids,
                        .declared_counts = {edges->slot_count, edges->slot_count}};
}

gmine_status read_declared_rows(text_source *source, const input_options *options, const row_layout *layout,
                                bool bipartite, edge_list *edges, uint64_t *rows)
{
    row_store store = {0};
    row_totals totals = {0};
    gmine_status status = GMINE_OK;

    TRY(store_create(source->context, layout->weighted, edges, &store));
    TRY(parse_rows(source, layout, &store, &totals));
    TRY(store_close_blocks(&store));
    if (bipartite) {
        TRY(separate_declared_sides(source->context, layout->declared_counts, edges));
    }
    TRY(drop_light_pairs(&store, options));
done:
    *rows = totals.rows;
    store_free(&store);
    return status;
}

gmine_status wrong_count(const text_source *source, uint64_t line, const char *things, uint64_t declared,
                         uint64_t found)
{
    return INPUT_ERROR(source, line, "%" PRIu64 " %s are declared, but the file holds %" PRIu64 "%s",
                       declared, things, found, found < declared ? "; it may be truncated" : "");
}
