#include "io/collections/collection_builder.h"

#include "engine/runtime/host_memory.h"
#include "io/rows/row_layout.h"

gmine_status check_collection_options(gmine_context *context, const char *name, const input_options *options)
{
    input_options others = *options;
    others.edge_labels =
        reads_edge_labels(options) && !strcmp(options->edge_labels, "label") ? NULL : options->edge_labels;
    const char *flag = options->has_min_weight ? "--min-weight" : option_outside(&others, TAKES_TEXT);
    flag = options->vertex_labels ? "--vertex-labels" : flag;
    return flag ? SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                            "%.500s is a collection of graphs, to which %s does not apply%s", name, flag,
                            reads_edge_labels(&others) ? ", except as `label` or `none`" : "")
                : GMINE_OK;
}

gmine_status builder_create(gmine_context *context, const input_options *options, edge_list *edges,
                            collection_builder *builder)
{
    *builder = (collection_builder){.options = options, .edges = edges};
    edges->every_slot_is_a_vertex = true;
    RETURN_IF_FAILED(HOST_GROW(context, edges->collection.first_slots, builder->graph_capacity, 1));
    RETURN_IF_FAILED(dictionary_create(context, true, &builder->labels));
    return store_create(context, false, edges, &builder->store);
}

void builder_free(collection_builder *builder)
{
    store_free(&builder->store);
    dictionary_free(&builder->labels);
}

gmine_status builder_add_graph(collection_builder *builder)
{
    graph_collection *all = &builder->edges->collection;
    gmine_context *context = builder->store.context;
    if (all->count == MAX_VERTICES) {
        return SET_ERROR(context, GMINE_ERROR_INPUT, "a collection has at most %" PRIu32 " graphs",
                         MAX_VERTICES);
    }
    RETURN_IF_FAILED(HOST_GROW(context, all->first_slots, builder->graph_capacity, all->count + (uint64_t)2));
    all->first_slots[++all->count] = builder->edges->slot_count;
    return GMINE_OK;
}

gmine_status builder_add_vertex(collection_builder *builder, const text_source *source, uint64_t id,
                                const field *label)
{
    edge_list *edges = builder->edges;
    uint32_t slot = edges->slot_count;
    if (slot == MAX_VERTICES) {
        return INPUT_ERROR(source, source->lines_read, "the graphs have over %" PRIu32 " vertices in all",
                           MAX_VERTICES);
    }
    RETURN_IF_FAILED(HOST_GROW(source->context, edges->ids.values, builder->id_capacity, slot + 1));
    edges->ids.values[slot] = id;
    if (label) {
        RETURN_IF_FAILED(HOST_GROW(source->context, edges->labels, builder->label_capacity, slot + 1));
        RETURN_IF_FAILED(draft_label(source, &builder->labels, label, builder->options->default_label,
                                     &edges->labels[slot]));
    }
    edges->collection.first_slots[edges->collection.count] = ++edges->slot_count;
    return GMINE_OK;
}

gmine_status builder_add_edge(collection_builder *builder, const text_source *source, packed_edge ends,
                              const field *label)
{
    row_store *store = &builder->store;
    bool has_label = label && label->text.length;
    if (!store->writers->capacity && (has_label || reads_edge_labels(builder->options))) {
        RETURN_IF_FAILED(store_expect_labels(store));
    }
    if (has_label != store->labelled) {
        return INPUT_ERROR(source, source->lines_read,
                           "this edge has %s label%s; --edge-labels none ignores them",
                           has_label ? "a" : "no", store->writers->capacity ? ", unlike the first" : "");
    }
    if (has_label && name_problem(label)) {
        return INPUT_ERROR(source, source->lines_read, "%s", name_problem(label));
    }
    RETURN_IF_FAILED(store_add_row(store, ends, 0));
    return has_label ? store_label_row(store->writers, label) : GMINE_OK;
}

gmine_status builder_finish(collection_builder *builder)
{
    RETURN_IF_FAILED(store_close_blocks(&builder->store));
    RETURN_IF_FAILED(store_settle_labels(&builder->store));
    return builder->edges->labels ? settle_labels(&builder->labels, false, builder->edges) : GMINE_OK;
}
