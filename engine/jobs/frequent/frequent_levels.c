/* Frequent patterns in the numbering and the order that users see. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/jobs/frequent/frequent.h"
#include "engine/pattern/canonical.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    pattern_id shape; /* Of a larger pattern, only the size. */
    uint64_t row;
} sorted_row;

/* A small pattern is numbered as in a census, and a larger one breadth first. */
static void number_for_users(const query_graph *pattern, query_graph *numbered)
{
    uint8_t order[MAX_QUERY_SIZE] = {0};
    if (pattern->size <= MAX_PATTERN_SIZE) {
        pattern_id small = pattern_of_query(pattern);
        (void)pattern_canonical_order(&small, order);
    } else {
        role_set neighbours[MAX_QUERY_SIZE];
        role_set seen = 1;
        query_neighbours(pattern, neighbours);
        for (unsigned next = 0, end = 1; next < end; seen |= neighbours[order[next++]]) {
            FOR_EACH_ROLE (neighbour, neighbours[order[next]] & ~seen) {
                order[end++] = (uint8_t)neighbour;
            }
        }
    }
    query_renumber(pattern, order, numbered);
}

static int compare_rows(const void *first, const void *second)
{
    const sorted_row *a = first;
    const sorted_row *b = second;
    int order = (a->shape.size > b->shape.size) - (a->shape.size < b->shape.size);
    order = order || a->shape.size > MAX_PATTERN_SIZE ? order : pattern_compare(&a->shape, &b->shape);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

void tell_of_limits(gmine_context *context, uint64_t edges, unsigned size)
{
    if (edges) {
        context_tell(context, GMINE_NOTE,
                     "any frequent patterns of more than %" PRIu64
                     " edge%s are left out; --max-edges all finds them too",
                     edges, edges == 1 ? "" : "s");
    } else if (size) {
        context_tell(context, GMINE_WARNING,
                     "patterns grow to at most %u vertices, and some of that size are frequent; any larger "
                     "ones are left out",
                     size);
    }
}

static void tell_of_level(gmine_context *context, const frequent_request *request, const query_set *level,
                          unsigned largest_size)
{
    uint32_t edges = level->row_count ? level->rows->edge_count : 0;
    bool has_largest_tree = false;
    for (uint64_t row = 0; row < level->row_count; row++) {
        has_largest_tree |= level->rows[row].size == largest_size && edges == largest_size - 1;
    }
    tell_of_limits(context, edges == request->max_edges ? edges : 0, has_largest_tree ? largest_size : 0);
}

gmine_status report_level(gmine_context *context, const frequent_request *request, const query_set *level,
                          unsigned largest_size)
{
    sorted_row *rows = NULL;
    query_graph pattern;
    query_graph numbered;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, rows, level->row_count));
    for (uint64_t row = 0; row < level->row_count; row++) {
        query_set_get(level, row, &pattern);
        rows[row] = (sorted_row){{.size = pattern.size}, row};
        if (pattern.size <= MAX_PATTERN_SIZE) {
            pattern_id small = pattern_of_query(&pattern);
            rows[row].shape = pattern_canonical(&small);
        }
    }
    qsort(rows, level->row_count, sizeof *rows, compare_rows);
    for (const sorted_row *sorted = rows; sorted < rows + level->row_count; sorted++) {
        query_set_get(level, sorted->row, &pattern);
        number_for_users(&pattern, &numbered);
        TRY(request->on_pattern(request->user, &numbered, level->rows[sorted->row].count));
    }
    TRY(request->on_level_end(request->user));
    tell_of_level(context, request, level, largest_size);
done:
    host_free(rows);
    return status;
}
