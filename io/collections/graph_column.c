#include "io/collections/graph_column.h"

#include "engine/runtime/cpu/key_sort.h"
#include "engine/runtime/host_memory.h"
#include "io/formats/declared.h"
#include "io/ids/label_codes.h"

typedef struct {
    gmine_context *context;
    edge_list *edges;
    uint32_t *graphs, *labels; /* By the draft of both. */
    keyed_value *vertices;     /* The keys are a graph and an old slot, and the values where an end lies. */
    uint64_t vertex_count;
} separation;

static gmine_status split_drafts(separation *s, id_dictionary *both, bool has_labels)
{
    id_dictionary graphs = {0};
    id_dictionary labels = {0};
    uint32_t *codes = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(s->context, s->graphs, both->count));
    TRY(HOST_ALLOCATE(s->context, s->labels, both->count));
    TRY(dictionary_create(s->context, true, &graphs));
    TRY(dictionary_create(s->context, true, &labels));
    bool keep_text = false;
    for (uint32_t draft = 0; draft < both->count; draft++) {
        const char *text = both->names.text + both->names.values[draft];
        const char *label = strchr(text, AFTER_GRAPH);
        keep_text |= *text == '0' && label > text + 1;
        TRY(dictionary_add(&graphs, text_key(span_between(text, label)), &s->graphs[draft]));
        TRY(has_labels ? dictionary_add(&labels, text_key(span_of(label + 1)), &s->labels[draft]) : GMINE_OK);
    }
    TRY(choose_codes(&graphs, keep_text, &s->edges->collection.names, &s->edges->collection.count, &codes));
    for (uint32_t draft = 0; draft < both->count; draft++) {
        s->graphs[draft] = codes[s->graphs[draft]];
    }
    dictionary_free(both);
    *both = labels;
    labels = (id_dictionary){0};
done:
    dictionary_free(&graphs);
    dictionary_free(&labels);
    host_free(codes);
    return status;
}

static gmine_status list_vertices(separation *s, bool takes_all_slots)
{
    const edge_list *edges = s->edges;
    uint64_t listed = takes_all_slots ? (uint64_t)edges->collection.count * edges->slot_count : 0;
    RETURN_IF_FAILED(check_vertex_count(s->context, "--vertices for every graph", listed));
    RETURN_IF_FAILED(HOST_ALLOCATE(s->context, s->vertices, listed + 2 * edge_list_rows(edges)));
    for (uint64_t i = 0; i < listed; i++) {
        s->vertices[s->vertex_count++].key =
            edge_pack((uint32_t)(i / edges->slot_count), (uint32_t)(i % edges->slot_count));
    }
    for (size_t index = 0; index < edges->block_count; index++) {
        const edge_block *block = &edges->blocks[index];
        for (uint64_t i = 0; i < 2 * block->count; i++) {
            row_end *end = end_of_row(&block->rows[i / 2], i % 2);
            s->vertices[s->vertex_count++] =
                (keyed_value){edge_pack(s->graphs[block->labels[i / 2]], *end), (uintptr_t)end};
        }
        for (uint64_t row = 0; row < block->count; row++) {
            block->labels[row] = s->labels[block->labels[row]];
        }
    }
    return sort_by_key(s->context, &s->vertices, s->vertex_count);
}

/* Leaves each vertex's key once. */
static gmine_status renumber_ends(separation *s)
{
    uint64_t count = 0;
    for (uint64_t i = 0; i < s->vertex_count; i++) {
        keyed_value next = s->vertices[i];
        count += !count || next.key != s->vertices[count - 1].key;
        s->vertices[count - 1].key = next.key;
        if (next.value) {
            *(row_end *)(uintptr_t)next.value = (uint32_t)(count - 1); // NOLINT(performance-no-int-to-ptr)
        }
    }
    s->vertex_count = count;
    return check_vertex_count(s->context, "the graphs together", count);
}

static gmine_status name_slots(const separation *s)
{
    edge_list *edges = s->edges;
    uint64_t *ids = NULL;
    uint32_t *labels = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(s->context, edges->collection.first_slots, edges->collection.count + (uint64_t)1));
    TRY(HOST_ALLOCATE(s->context, ids, s->vertex_count));
    TRY(edges->labels ? HOST_ALLOCATE(s->context, labels, s->vertex_count) : GMINE_OK);
    for (uint64_t slot = 0; slot < s->vertex_count; slot++) {
        uint32_t old_slot = edge_second(s->vertices[slot].key);
        edges->collection.first_slots[edge_first(s->vertices[slot].key) + 1] = slot + 1;
        ids[slot] = name_number(&edges->ids, old_slot); /* For text, its offset. */
        if (labels) {
            labels[slot] = edges->labels[old_slot];
        }
    }
    host_free(edges->ids.values);
    host_free(edges->labels);
    edges->ids.values = ids;
    edges->labels = labels;
    edges->slot_count = (uint32_t)s->vertex_count;
    edges->every_slot_is_a_vertex = true;
    return GMINE_OK;
done:
    host_free(ids);
    return status;
}

gmine_status separate_graphs(row_store *store, const input_options *options)
{
    separation s = {store->context, store->edges, .graphs = NULL};
    gmine_status status = GMINE_OK;
    TRY(split_drafts(&s, &store->label_drafts, reads_edge_labels(options)));
    TRY(list_vertices(&s, options->vertices != NULL));
    TRY(renumber_ends(&s));
    TRY(name_slots(&s));
done:
    host_free(s.graphs);
    host_free(s.labels);
    host_free(s.vertices);
    return status;
}
