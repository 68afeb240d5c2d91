/* Graphs from the caller's memory, with the caller's own ids and labels. */
#include <inttypes.h>

#include "engine/runtime/host_memory.h"
#include "io/ids/label_codes.h"
#include "io/ids/named_ids.h"
#include "io/read_graph.h"
#include "io/text/unicode.h"
#include "io/vertices/vertex_files.h"

enum { NAMES_BETWEEN_REPORTS = 1 << 16 };

static gmine_status add_name(id_dictionary *known, const char *kind, const char *const *names, uint64_t item,
                             uint32_t *index)
{
    const char *name = names[item];
    RETURN_IF_FAILED(item % NAMES_BETWEEN_REPORTS ? GMINE_OK
                                                  : context_progress(known->context, "reading", 1));
    if (!name || !*name || !is_utf8(span_of(name))) {
        return SET_ERROR(known->context, GMINE_ERROR_ARGUMENT, "the %s %" PRIu64 " is %s", kind, item,
                         name && *name ? "not UTF-8" : "empty");
    }
    return dictionary_add(known, text_key(span_of(name)), index);
}

/* The second side starts after the last first end: at the first second end, or sooner at an id that comes
 * again. */
static gmine_status take_ids(gmine_context *context, const char *const *ids, uint32_t first_side,
                             edge_list *edges)
{
    id_dictionary second = {0};
    id_dictionary all = {0};
    uint64_t *values = NULL;
    uint32_t *second_side = &edges->ids.second_side;
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &all));
    TRY(HOST_ALLOCATE(context, values, edges->slot_count));
    TRY(*second_side ? dictionary_create(context, true, &second) : GMINE_OK);
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        uint32_t index = 0;
        TRY(add_name(&all, "id of vertex", ids, vertex, &index));
        values[vertex] = all.names.values[index];
        if (index != vertex && vertex >= first_side && vertex < *second_side) {
            *second_side = vertex;
        }
        uint32_t start = *second_side && vertex >= *second_side ? *second_side : 0;
        TRY(start ? add_name(&second, "id of vertex", ids, vertex, &index) : GMINE_OK);
        if (start + index != vertex) {
            TRY(SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                          "vertices %" PRIu32 " and %" PRIu32 " both have the id %s", start + index, vertex,
                          excerpt_of(span_of(ids[vertex])).text));
        }
    }
    take_ids_in_order(&all, &values, edges);
done:
    host_free(values);
    dictionary_free(&all);
    dictionary_free(&second);
    return status;
}

/* Sets the latest place at which the second side can start, and gives the earliest. */
static gmine_status find_sides(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                               edge_list *edges, uint32_t *first_side)
{
    uint64_t second_side = edges->slot_count;
    for (uint64_t row = 0; row < row_count; row++) {
        *first_side = (uint32_t)max_u64(*first_side, ends[2 * row] + 1);
        second_side = min_u64(second_side, ends[2 * row + 1]);
    }
    edges->ids.second_side = (uint32_t)second_side;
    return *first_side <= second_side
               ? GMINE_OK
               : SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                           "bipartite: every first end must come before every second end among the vertices, "
                           "but %" PRIu32 " is a first end and %" PRIu64 " a second",
                           *first_side - 1, second_side);
}

static gmine_status take_labels(gmine_context *context, const char *const *labels, edge_list *edges)
{
    id_dictionary known = {0};
    bool keep_text = false;
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &known));
    TRY(HOST_ALLOCATE(context, edges->labels, edges->slot_count));
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        uint64_t number = 0;
        TRY(add_name(&known, "label of vertex", labels, vertex, &edges->labels[vertex]));
        keep_text = keep_text || !is_plain_number(labels[vertex], &number);
    }
    TRY(settle_labels(&known, keep_text, edges));
done:
    dictionary_free(&known);
    return status;
}

/* Stores the rows again, in their order, with their labels beside them. */
static gmine_status take_edge_labels(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                                     const char *const *labels, edge_list *edges)
{
    id_dictionary known = {0};
    bool keep_text = false;
    gmine_status status = GMINE_OK;
    edge_list_free_rows(edges);
    TRY(dictionary_create(context, true, &known));
    TRY(HOST_ALLOCATE(context, edges->blocks, 1));
    edges->block_count = 1;
    edge_block *block = edges->blocks;
    TRY(HOST_ALLOCATE(context, block->rows, row_count));
    TRY(HOST_ALLOCATE(context, block->labels, row_count));
    for (uint64_t row = 0; row < row_count; row++) {
        uint64_t number = 0;
        TRY(add_name(&known, "label of edge", labels, row, &block->labels[row]));
        keep_text = keep_text || !is_plain_number(labels[row], &number);
        block->rows[block->count++] = edge_pack((uint32_t)ends[2 * row], (uint32_t)ends[2 * row + 1]);
    }
    TRY(settle_edge_labels(&known, keep_text, edges));
done:
    dictionary_free(&known);
    return status;
}

gmine_status read_named_edges(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                              given_names names, const input_options *options, edge_list *edges)
{
    gmine_status status = GMINE_OK;
    *edges = (edge_list){0};
    RETURN_IF_FAILED(check_array_options(context, options));
    if (row_count && !names.vertex_count) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "there are edges, but the vertex count is 0");
    }
    uint32_t first_side = 0;
    TRY(read_edge_array(context, ends, row_count, names.vertex_count, &(input_options){0}, edges));
    TRY(names.edge_labels && row_count ? take_edge_labels(context, ends, row_count, names.edge_labels, edges)
                                       : GMINE_OK);
    TRY(options->bipartite ? find_sides(context, ends, row_count, edges, &first_side) : GMINE_OK);
    TRY(names.ids && names.vertex_count ? take_ids(context, names.ids, first_side, edges) : GMINE_OK);
    TRY(names.labels && names.vertex_count ? take_labels(context, names.labels, edges) : GMINE_OK);
    TRY(read_vertex_files(context, options, edges));
done:
    if (status) {
        edge_list_free(edges);
    }
    return status;
}
