/* Collections of small random graphs. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/runtime/host_memory.h"
#include "tests/support/expect.h"
#include "tests/support/test_graph.h"

enum { MOST_MEMBERS = 16 };

typedef struct {
    test_graph members[MOST_MEMBERS];
    uint32_t count;
    gmine_graph *built;
} test_collection;

/* From the members, which all have the same numbers of labels. It has their directions. */
static inline void load_collection(gmine_context *context, test_collection *all, bool directed)
{
    graph_collection collection = {.count = all->count};
    expect_ok(context, HOST_ALLOCATE(context, collection.first_slots, all->count + 1));
    for (uint32_t g = 0; g < all->count; g++) {
        collection.first_slots[g + 1] = collection.first_slots[g] + all->members[g].size;
    }
    test_graph joined = empty_graph((uint32_t)collection.first_slots[all->count]);
    joined.label_count = all->members->label_count;
    joined.edge_label_count = all->members->edge_label_count;
    for (uint32_t g = 0; g < all->count; g++) {
        const test_graph *member = &all->members[g];
        uint64_t first = collection.first_slots[g];
        for (uint32_t cell = 0; cell < member->size * member->size; cell++) {
            joined.arcs[(first + cell / member->size) * joined.size + first + cell % member->size] =
                member->arcs[cell];
            joined.labels[first + cell % member->size] = member->labels[cell % member->size];
        }
    }
    edge_list edges = rows_of(context, &joined);
    edges.collection = collection;
    expect_ok(context, graph_create(context, &edges, directed, &all->built));
    test_graph_free(&joined);
}

/* Every third is empty or nearly so. */
static inline test_collection random_members(uint32_t count, uint32_t most_vertices, double density,
                                             uint32_t label_count, uint64_t seed)
{
    test_collection all = {.count = count};
    for (uint32_t g = 0; g < count; g++) {
        all.members[g] = random_graph(g % 3 == 1 ? g / 3 : most_vertices - random_below(&seed, 3), density,
                                      random_next(&seed));
        add_random_labels(&all.members[g], label_count, random_next(&seed));
    }
    return all;
}

static inline void test_collection_free(test_collection *all)
{
    graph_free(all->built);
    for (uint32_t g = 0; g < all->count; g++) {
        test_graph_free(&all->members[g]);
    }
}
