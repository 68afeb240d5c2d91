#include "engine/graph/stream/contents.h"

#include "engine/graph/memory/graph_image.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"

enum { VERTICES_PER_MARK = 1024, MARKS_PER_THREAD = 64 };

range_array range_array_at(const csr_view *source, const range_contents *contents, vertex_range *range,
                           unsigned index)
{
    if (index >= LIST_ARRAYS) {
        index -= LIST_ARRAYS;
        return (range_array){contents->columns[index], (void *)&range->columns[index], false, false};
    }
    csr_view *own = &range->lists;
    const struct {
        unsigned needed_by;
        void *source, *pointer;
        item_kind kind;
        unsigned item_bytes;
    } lists[LIST_ARRAYS] = {
        {WITH_OFFSETS | WITH_NEIGHBOURS, source->offsets, (void *)&own->offsets, BY_VERTEX, 8},
        {WITH_OUT_OFFSETS | WITH_OUT_NEIGHBOURS, source->out_offsets, (void *)&own->out_offsets, BY_VERTEX,
         8},
        {WITH_NEIGHBOURS, source->neighbours, (void *)&own->neighbours, BY_ARC, 4},
        {WITH_DIRECTIONS, source->directions, (void *)&own->directions, BY_ARC, 1},
        {WITH_OUT_NEIGHBOURS, source->out_neighbours, (void *)&own->out_neighbours, BY_EDGE, 4},
    };
    range_column column = {lists[index].source, lists[index].kind, COLUMN_READ,
                           contents->lists & lists[index].needed_by ? lists[index].item_bytes : 0};
    return (range_array){column, lists[index].pointer, true, column.kind == BY_VERTEX};
}

static uint64_t items_before(const range_cutter *cutter, item_kind kind, uint32_t vertex)
{
    const graph_facts *facts = &cutter->graph->facts;
    if (kind == BY_VERTEX || !vertex) {
        return vertex;
    }
    if (vertex == facts->vertex_count) {
        return (kind == BY_ARC ? 2 : 1) * facts->edge_count;
    }
    return (kind == BY_ARC ? cutter->offsets.offsets : cutter->offsets.out_offsets)[vertex];
}

static uint64_t sum_matrix_words(const range_cutter *cutter, uint64_t first, uint64_t end)
{
    uint64_t words = 0;
    for (uint64_t vertex = first; vertex < end; vertex++) {
        words += matrix_words_for(out_degree_of(&cutter->offsets, (uint32_t)vertex));
    }
    return words;
}

static uint64_t matrix_words_before(const range_cutter *cutter, uint32_t vertex)
{
    if (!cutter->matrix_words) {
        return items_before(cutter, BY_EDGE, vertex) * divide_up(cutter->graph->facts.max_out_degree, 32);
    }
    uint64_t mark = vertex / VERTICES_PER_MARK;
    return cutter->matrix_words[mark] + sum_matrix_words(cutter, mark * VERTICES_PER_MARK, vertex);
}

static void sum_to_next_mark(void *shared, uint64_t mark)
{
    const range_cutter *cutter = shared;
    uint64_t first = mark * VERTICES_PER_MARK;
    cutter->matrix_words[mark + 1] = sum_matrix_words(cutter, first, first + VERTICES_PER_MARK);
    graph_image_evict(cutter->graph->image, cutter->offsets.out_offsets + first,
                      VERTICES_PER_MARK * sizeof(uint64_t));
}

static gmine_status mark_matrix_words(range_cutter *cutter)
{
    const gmine_graph *graph = cutter->graph;
    uint64_t marks = graph->facts.vertex_count / VERTICES_PER_MARK;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, cutter->matrix_words, marks + 1));
    run_items(graph->context->pool, marks, marks > MARKS_PER_THREAD, sum_to_next_mark, cutter);
    for (uint64_t mark = 0; mark < marks; mark++) {
        cutter->matrix_words[mark + 1] += cutter->matrix_words[mark];
    }
    return GMINE_OK;
}

gmine_status measure_whole_graph(range_cutter *cutter, const range_contents *contents, uint64_t capacity,
                                 uint64_t *bytes)
{
    const gmine_graph *graph = cutter->graph;
    if (bytes_between(cutter, contents, 0, graph->facts.vertex_count) > capacity) {
        if (lists_are_on_host(graph)) {
            cutter->offsets = *host_csr(graph);
        } else if (!cutter->owns_offsets) {
            cutter->owns_offsets = true;
            RETURN_IF_FAILED(host_lists_copy(graph, WITH_OFFSETS | WITH_OUT_OFFSETS, &cutter->offsets));
        }
        RETURN_IF_FAILED(contents->bytes_per_matrix_word && !cutter->matrix_words ? mark_matrix_words(cutter)
                                                                                  : GMINE_OK);
    }
    *bytes = bytes_between(cutter, contents, 0, graph->facts.vertex_count);
    return GMINE_OK;
}

vertex_range range_between(const range_cutter *cutter, uint32_t first, uint32_t end)
{
    const graph_facts *facts = &cutter->graph->facts;
    vertex_range range = {.lists = {.vertex_count = facts->vertex_count, .edge_count = facts->edge_count}};
    for (item_kind kind = 0; kind < ITEM_KINDS; kind++) {
        range.first[kind] = items_before(cutter, kind, first);
        range.end[kind] = items_before(cutter, kind, end);
    }
    return range;
}

uint64_t bytes_between(const range_cutter *cutter, const range_contents *contents, uint32_t first,
                       uint32_t end)
{
    vertex_range range = range_between(cutter, first, end);
    uint64_t bytes = 0;
    for (unsigned index = 0; index < RANGE_ARRAYS; index++) {
        range_column column = range_array_at(&range.lists, contents, &range, index).column;
        bytes += column.item_bytes * range_size(&range, column.kind);
    }
    for (item_kind kind = 0; kind < ITEM_KINDS; kind++) {
        bytes += contents->spare_bytes[kind] * range_size(&range, kind);
    }
    if (contents->bytes_per_matrix_word) {
        bytes += contents->bytes_per_matrix_word *
                 (matrix_words_before(cutter, end) - matrix_words_before(cutter, first));
    }
    if (contents->bytes_per_entry) {
        bytes += contents->bytes_per_entry * (contents->entry_starts[end] - contents->entry_starts[first]);
    }
    return bytes;
}

vertex_range cut_range(const range_cutter *cutter, const range_contents *contents, uint32_t first,
                       uint32_t end, uint64_t capacity, bool from_top)
{
    uint32_t fitting = 1;
    uint64_t too_many = (uint64_t)end - first + 1;
    /* All of them are tried first, which needs no offsets if they are the whole graph. */
    for (uint32_t tried = end - first; tried > fitting; tried = (uint32_t)((fitting + too_many) / 2)) {
        uint32_t start = from_top ? end - tried : first;
        if (bytes_between(cutter, contents, start, start + tried) <= capacity) {
            fitting = tried;
        } else {
            too_many = tried;
        }
    }
    return from_top ? range_between(cutter, end - fitting, end)
                    : range_between(cutter, first, first + fitting);
}

void range_cutter_free(range_cutter *cutter)
{
    if (cutter->owns_offsets) {
        host_lists_free(&cutter->offsets);
    }
    host_free(cutter->matrix_words);
}
