/* Twins have the same neighbours, but perhaps for each other. So they are found by a hash of each list, with
 * or without its owner, put side by side, and then checked entry by entry. */
#include "engine/match/candidates/build_candidates.h"

#include <stdlib.h>

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/host_sort.h"

typedef struct {
    uint64_t list_hash, twin_hash;
    uint64_t entry_count;
    uint32_t next_alike; /* 1 more than the place of the next with this twin_hash; 0 if there is none. */
    bool follows;        /* An earlier one has it. */
} vertex_summary;

typedef struct {
    const label_index *by_label;
    layering layers;
    const linked_query *query; /* NULL, as is the next, if everything is kept. */
    const role_set *plays;
    const uint32_t *vertices;
    uint32_t count;

    uint32_t *numbers; /* By the graph's vertex: its place in `vertices` at first, and then its number. */
    vertex_summary *summaries; /* By place. */
    host_candidates *built;
} builder;

/* Goes through the entries of one list that are kept. */
typedef struct {
    uint64_t entry, end;
    role_set linked;
} kept_entries;

static kept_entries entries_of(const builder *b, uint32_t vertex)
{
    const uint64_t *offsets = b->by_label->lists.offsets;
    kept_entries entries = {offsets[vertex] - 1, offsets[vertex + 1], 0};
    FOR_EACH_ROLE (role, b->plays ? b->plays[vertex] : 0) {
        entries.linked |= b->query->linked[role];
    }
    return entries;
}

static inline bool next_entry(const builder *b, kept_entries *entries, uint32_t *neighbour)
{
    while (++entries->entry < entries->end) {
        *neighbour = b->by_label->lists.neighbours[entries->entry];
        if (!b->plays || b->plays[*neighbour] & entries->linked) {
            return true;
        }
    }
    return false;
}

/* Also adds the entry's layers to `count`. */
static inline uint64_t hash_layers(const builder *b, uint32_t vertex, uint64_t entry, uint64_t *count)
{
    if (has_one_layer(b->layers)) {
        ++*count;
        return 1;
    }
    uint64_t hash = 0;
    layer_walk walk = layers_at(b->by_label, b->layers, vertex, entry);
    for (uint32_t layer = 0; next_layer(&walk, &layer); ++*count) {
        hash += mix_bits(layer + 1);
    }
    return hash | 1;
}

static uint64_t hash_vertex(uint32_t vertex)
{
    return mix_bits((uint64_t)vertex + 1);
}

static gmine_status hash_lists(task_claim *claim, void *job)
{
    const builder *b = job;
    for (uint64_t place = 0; next_task(claim, &place);) {
        uint32_t vertex = b->vertices[place];
        vertex_summary summary = {0};
        kept_entries entries = entries_of(b, vertex);
        for (uint32_t neighbour = 0; next_entry(b, &entries, &neighbour);) {
            summary.list_hash +=
                hash_vertex(neighbour) * hash_layers(b, vertex, entries.entry, &summary.entry_count);
        }
        b->summaries[place] = summary;
        b->numbers[vertex] = (uint32_t)place;
    }
    return GMINE_OK;
}

/* What twins must share beside their lists. */
static uint64_t kind_of(const builder *b, uint32_t vertex)
{
    const uint32_t *labels = b->by_label->graph->labels;
    uint32_t label = labels ? labels[vertex] : 0;
    return b->plays ? b->plays[vertex] : label;
}

static uint64_t twin_hash_of(const builder *b, uint32_t vertex, uint64_t list_hash)
{
    kept_entries entries = entries_of(b, vertex);
    for (uint32_t neighbour = 0; next_entry(b, &entries, &neighbour);) {
        uint64_t unused = 0;
        if (kind_of(b, neighbour) == kind_of(b, vertex)) {
            uint64_t layers = hash_layers(b, vertex, entries.entry, &unused);
            uint64_t with_owner = list_hash + hash_vertex(vertex) * layers;
            if (with_owner ==
                b->summaries[b->numbers[neighbour]].list_hash + hash_vertex(neighbour) * layers) {
                return with_owner;
            }
        }
    }
    return list_hash;
}

static gmine_status hash_twins(task_claim *claim, void *job)
{
    const builder *b = job;
    for (uint64_t place = 0; next_task(claim, &place);) {
        uint32_t vertex = b->vertices[place];
        b->summaries[place].twin_hash =
            mix_bits(twin_hash_of(b, vertex, b->summaries[place].list_hash) + kind_of(b, vertex));
    }
    return GMINE_OK;
}

static gmine_status chain_alike(const builder *b)
{
    uint64_t mask = ((uint64_t)2 << bit_width(b->count)) - 1;
    uint32_t *lasts = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(b->by_label->graph->context, lasts, mask + 1));
    for (uint32_t place = 0; place < b->count; place++) {
        vertex_summary *summary = &b->summaries[place];
        uint64_t slot = summary->twin_hash & mask;
        while (lasts[slot] && (b->summaries[lasts[slot] - 1].twin_hash != summary->twin_hash ||
                               kind_of(b, b->vertices[lasts[slot] - 1]) != kind_of(b, b->vertices[place]))) {
            slot = (slot + 1) & mask;
        }
        if (lasts[slot]) {
            b->summaries[lasts[slot] - 1].next_alike = place + 1;
            summary->follows = true;
        }
        lasts[slot] = place + 1;
    }
    host_free(lasts);
    return GMINE_OK;
}

static void number_vertices(const builder *b)
{
    candidate_graph *graph = &b->built->graph;
    for (uint32_t first = 0; first < b->count; first++) {
        for (uint32_t next = b->summaries[first].follows ? 0 : first + 1; next;
             next = b->summaries[next - 1].next_alike) {
            uint32_t vertex = b->vertices[next - 1];
            if (b->plays) {
                graph->plays[graph->vertex_count] = b->plays[vertex];
            }
            b->numbers[vertex] = graph->vertex_count;
            b->built->origins[graph->vertex_count++] = vertex;
            graph->entry_count += b->summaries[next - 1].entry_count;
            graph->offsets[graph->vertex_count] = graph->entry_count;
        }
    }
}

static int compare_words(const void *first, const void *second)
{
    return edge_compare(*(const packed_edge *)first, *(const packed_edge *)second);
}

/* `keys` has room for the list. */
static void fill_layers(const builder *b, uint32_t number, uint64_t *keys)
{
    const candidate_graph *graph = &b->built->graph;
    uint32_t vertex = b->built->origins[number];
    size_t count = 0;
    kept_entries entries = entries_of(b, vertex);
    for (uint32_t neighbour = 0; next_entry(b, &entries, &neighbour);) {
        layer_walk walk = layers_at(b->by_label, b->layers, vertex, entries.entry);
        for (uint32_t layer = 0; next_layer(&walk, &layer);) {
            keys[count++] = edge_pack(layer, b->numbers[neighbour]);
        }
    }
    qsort(keys, count, sizeof *keys, compare_words);
    for (size_t i = 0; i < count; i++) {
        graph->layers[graph->offsets[number] + i] = edge_first(keys[i]);
        graph->neighbours[graph->offsets[number] + i] = edge_second(keys[i]);
    }
}

static gmine_status fill_lists(task_claim *claim, void *job)
{
    const builder *b = job;
    const candidate_graph *graph = &b->built->graph;
    uint64_t *keys = NULL;
    uint64_t capacity = 0;
    gmine_status status = GMINE_OK;
    for (uint64_t number = 0; next_task(claim, &number);) {
        uint64_t count = graph->offsets[number + 1] - graph->offsets[number];
        if (graph->layers) {
            TRY(HOST_GROW(b->by_label->graph->context, keys, capacity, count + 1));
            fill_layers(b, (uint32_t)number, keys);
            continue;
        }
        uint32_t *item = graph->neighbours + graph->offsets[number];
        kept_entries entries = entries_of(b, b->built->origins[number]);
        for (uint32_t neighbour = 0; next_entry(b, &entries, &neighbour);) {
            *item++ = b->numbers[neighbour];
        }
        sort_u32(item - count, count);
    }
done:
    host_free(keys);
    return status;
}

/* Neighbouring numbers stand in the same place in each other's lists. */
static bool is_twin_of_next(const builder *b, uint32_t number)
{
    const candidate_graph *graph = &b->built->graph;
    const uint64_t *offsets = graph->offsets + number;
    uint64_t count = offsets[1] - offsets[0];
    bool same = number + 1 < b->count && offsets[2] - offsets[1] == count &&
                kind_of(b, b->built->origins[number]) == kind_of(b, b->built->origins[number + 1]);
    for (uint64_t i = offsets[0]; same && i < offsets[1]; i++) {
        same = graph->neighbours[i + count] ==
                   (graph->neighbours[i] == number + 1 ? number : graph->neighbours[i]) &&
               (!graph->layers || graph->layers[i] == graph->layers[i + count]);
    }
    return same;
}

static gmine_status build(builder *b, work_unit work)
{
    static const char stage[] = "indexing the candidates";
    gmine_context *context = work.context;
    candidate_graph *graph = &b->built->graph;
    gmine_status status = GMINE_OK;
    *b->built = (host_candidates){0};
    TRY(HOST_ALLOCATE(context, b->numbers, b->by_label->lists.vertex_count));
    TRY(HOST_ALLOCATE(context, b->summaries, b->count));
    TRY(run_tasks(work, stage, b->count, vertices_per_thread(b->count), hash_lists, b));
    TRY(run_tasks(work, stage, b->count, vertices_per_thread(b->count), hash_twins, b));
    TRY(chain_alike(b));
    TRY(HOST_ALLOCATE(context, b->built->origins, b->count));
    TRY(HOST_ALLOCATE(context, graph->offsets, (uint64_t)b->count + 1));
    TRY(HOST_ALLOCATE(context, graph->twin_ends, b->count));
    TRY(b->plays ? HOST_ALLOCATE(context, graph->plays, b->count) : GMINE_OK);
    number_vertices(b);
    TRY(HOST_ALLOCATE(context, graph->neighbours, graph->entry_count));
    TRY(has_one_layer(b->layers) ? GMINE_OK : HOST_ALLOCATE(context, graph->layers, graph->entry_count));
    TRY(run_tasks(work, stage, b->count, vertices_per_thread(b->count), fill_lists, b));
    for (uint32_t number = b->count; number--;) {
        graph->twin_ends[number] = is_twin_of_next(b, number) ? graph->twin_ends[number + 1] : number + 1;
        b->built->twin_classes += graph->twin_ends[number] == number + 1;
    }
done:
    host_free(b->numbers);
    host_free(b->summaries);
    return status;
}

gmine_status build_candidates(const label_index *by_label, const linked_query *query, const candidates *found,
                              work_unit work, host_candidates *built)
{
    return build(&(builder){by_label, query->layers, query, found->plays, found->vertices, found->count,
                            .built = built},
                 work);
}

gmine_status build_all_candidates(const label_index *by_label, layering layers, work_unit work,
                                  host_candidates *built)
{
    return build(&(builder){by_label, layers, .vertices = by_label->vertices,
                            .count = by_label->lists.vertex_count, .built = built},
                 work);
}

void host_candidates_free(host_candidates *built)
{
    host_free(built->graph.offsets);
    host_free(built->graph.neighbours);
    host_free(built->graph.layers);
    host_free(built->graph.twin_ends);
    host_free(built->graph.plays);
    host_free(built->origins);
    *built = (host_candidates){0};
}

gmine_status mirror_candidates(job_memory *memory, work_unit work, candidate_graph *graph)
{
    uint64_t vertices = graph->vertex_count;
    RETURN_IF_FAILED(job_memory_mirror(memory, work, JOB_ARRAY(graph->offsets, vertices + 1), false));
    RETURN_IF_FAILED(job_memory_mirror(memory, work, JOB_ARRAY(graph->twin_ends, vertices), false));
    RETURN_IF_FAILED(graph->plays ? job_memory_mirror(memory, work, JOB_ARRAY(graph->plays, vertices), false)
                                  : GMINE_OK);
    RETURN_IF_FAILED(job_memory_mirror(memory, work, JOB_ARRAY(graph->neighbours, graph->entry_count), true));
    return graph->layers ? job_memory_mirror(memory, work, JOB_ARRAY(graph->layers, graph->entry_count), true)
                         : GMINE_OK;
}
