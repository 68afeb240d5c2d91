/* Graphs from the caller's memory, with the caller's own ids and labels. */
#include <inttypes.h>

#include "engine/runtime/host_memory.h"
#include "io/ids/label_codes.h"
#include "io/read_graph.h"
#include "io/text/numbers.h"
#include "io/text/unicode.h"

enum { NAMES_BETWEEN_REPORTS = 1 << 16 };

/* Only a name that prints back as it was given is stored as a number. */
static bool is_plain_number(const char *name, uint64_t *number)
{
    return !name[strspn(name, "0123456789")] && (name[0] != '0' || !name[1]) &&
           parse_whole(span_of(name), number);
}

static gmine_status add_name(id_dictionary *known, const char *kind, const char *const *names,
                             uint32_t vertex, uint32_t *index)
{
    const char *name = names[vertex];
    RETURN_IF_FAILED(vertex % NAMES_BETWEEN_REPORTS ? GMINE_OK
                                                    : context_progress(known->context, "reading", 1));
    if (!name || !*name || !is_utf8(span_of(name))) {
        return SET_ERROR(known->context, GMINE_ERROR_ARGUMENT, "the %s of vertex %" PRIu32 " is %s", kind,
                         vertex, name && *name ? "not UTF-8" : "empty");
    }
    return dictionary_add(known, text_key(span_of(name)), index);
}

/* Numeric ids must rise with their slots, so any others are kept as text. */
static void store_as_numbers_if_rising(const char *const *ids, edge_list *edges)
{
    uint64_t number = 0;
    for (uint64_t vertex = 0, previous = 0; vertex < edges->slot_count; vertex++, previous = number) {
        if (!is_plain_number(ids[vertex], &number) || number < previous) {
            return;
        }
    }
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        (void)is_plain_number(ids[vertex], &edges->ids.values[vertex]);
    }
    host_free(edges->ids.text);
    edges->ids.text = NULL;
}

static gmine_status take_ids(gmine_context *context, const char *const *ids, edge_list *edges)
{
    id_dictionary known = {0};
    gmine_status status = GMINE_OK;
    TRY(dictionary_create(context, true, &known));
    for (uint32_t vertex = 0; vertex < edges->slot_count; vertex++) {
        uint32_t first = 0;
        TRY(add_name(&known, "id", ids, vertex, &first));
        if (first != vertex) {
            TRY(SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                          "vertices %" PRIu32 " and %" PRIu32 " both have the id %s", first, vertex,
                          excerpt_of(span_of(ids[vertex])).text));
        }
    }
    dictionary_take_names(&known, &edges->ids);
    store_as_numbers_if_rising(ids, edges);
done:
    dictionary_free(&known);
    return status;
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
        TRY(add_name(&known, "label", labels, vertex, &edges->labels[vertex]));
        keep_text = keep_text || !is_plain_number(labels[vertex], &number);
    }
    TRY(settle_labels(&known, keep_text, edges));
done:
    dictionary_free(&known);
    return status;
}

gmine_status read_named_edges(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                              given_names names, const input_options *options, edge_list *edges)
{
    gmine_status status = GMINE_OK;
    *edges = (edge_list){0};
    if (options->bipartite || options->vertex_labels) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "of the input options, named edges take only directed");
    }
    if (row_count && !names.vertex_count) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "there are edges, but the vertex count is 0");
    }
    TRY(read_edge_array(context, ends, row_count, names.vertex_count, options, edges));
    TRY(names.ids && names.vertex_count ? take_ids(context, names.ids, edges) : GMINE_OK);
    TRY(names.labels && names.vertex_count ? take_labels(context, names.labels, edges) : GMINE_OK);
done:
    if (status) {
        edge_list_free(edges);
    }
    return status;
}
