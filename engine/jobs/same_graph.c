#include "engine/jobs/same_graph.h"

#include "engine/graph/memory/job_memory.h"
#include "engine/graph/placement.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { WORDS_DIGESTED_AT_ONCE = 1 << 19 };

/* Each word is mixed with its position, so that the words need not wait for each other. */
static gmine_status digest_array(const gmine_graph *graph, const void *array, uint64_t bytes,
                                 uint64_t *digest)
{
    uint64_t *words = NULL;
    uint64_t capacity = min_u64(WORDS_DIGESTED_AT_ONCE, divide_up(bytes, sizeof *words));
    uint64_t salt = mix_bits(*digest);
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(graph->context, words, capacity));
    for (uint64_t first = 0; array && first < bytes; first += capacity * sizeof *words) {
        uint64_t length = min_u64(capacity * sizeof *words, bytes - first);
        uint64_t count = divide_up(length, sizeof *words);
        words[count - 1] = 0;
        TRY(csr_part_to_host(graph, words, (const char *)array + first, length));
        for (uint64_t i = 0; i < count; i++, salt += 0x9e3779b97f4a7c15U) {
            *digest += mix_bits(words[i] + salt);
        }
    }
done:
    host_free(words);
    return status;
}

static gmine_status digest_graph(const gmine_graph *graph, work_unit work)
{
    RETURN_IF_FAILED(graph_place(graph, no_time, work));
    csr_view view = csr_to_copy(graph);
    uint64_t vertices = view.vertex_count;
    uint64_t digest = vertices;
    RETURN_IF_FAILED(digest_array(graph, view.out_offsets, vertices * sizeof *view.out_offsets, &digest));
    RETURN_IF_FAILED(
        digest_array(graph, view.out_neighbours, view.edge_count * sizeof *view.out_neighbours, &digest));
    RETURN_IF_FAILED(digest_array(graph, view.directions, 2 * view.edge_count, &digest));
    RETURN_IF_FAILED(digest_array(graph, view.labels, vertices * sizeof *view.labels, &digest));
    const edge_label_table *labels = &graph->edge_labels;
    for (uint64_t edge = 0; labels->count && edge < view.edge_count; edge++) {
        for (uint64_t i = labels->starts[edge]; i < labels->starts[edge + 1]; i++) {
            digest += mix_bits(mix_bits(edge) +
                               (graph->facts.directed ? labels->items[i] : label_of_item(labels->items[i])));
        }
    }
    for (uint32_t vertex = 0; is_collection(graph) && vertex < view.vertex_count; vertex++) {
        digest += mix_bits(edge_pack(graph_of_slot(&graph->collection, graph->slots[vertex]), vertex));
    }
    const event_table *events = &graph->events;
    for (uint64_t event = 0; event < events->ticks.count; event++) {
        count128 ticks = ticks_of(&events->ticks, event);
        uint64_t label = events->labels ? events->labels[event] : 0;
        digest = mix_bits(mix_bits(digest + events->ends[event]) + (uint64_t)ticks) +
                 (uint64_t)(ticks >> 64) + (label << 8) + events->decimals;
    }
    digest += graph->collection.count * (uint64_t)2;
    graph->placement->digest = digest | 1;
    return GMINE_OK;
}

gmine_status require_same_graph_on_ranks(const gmine_graph *graph, work_unit work)
{
    RETURN_IF_FAILED(graph->placement->digest || partition_is_whole(work.roots) ? GMINE_OK
                                                                                : digest_graph(graph, work));
    return require_same_on_ranks(work, graph->placement->digest, GMINE_ERROR_INPUT, "graph");
}
