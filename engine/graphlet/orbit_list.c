#include "engine/graphlet/orbit_list.h"

#include <string.h>

/* ORCA's order is a convention, so it is listed: one vertex and one edge of each orbit, in canonical
 * numbering. */
static const struct {
    const char *name, *vertices, *edges;
} graphlets[] = {
    {"edge", "0", "01"},
    {"wedge", "1 0", "01"},
    {"triangle", "0", "01"},
    {"4-path", "2 0", "02 01"},
    {"4-star", "1 0", "01"},
    {"4-cycle", "0", "01"},
    {"tailed-triangle", "3 1 0", "03 12 01"},
    {"diamond", "2 0", "02 01"},
    {"4-clique", "0", "01"},
    {"5-path", "3 1 0", "13 01"},
    {"fork", "4 2 1 0", "14 02 01"},
    {"5-star", "1 0", "01"},
    {"bull", "3 2 0", "03 02 01"},
    {"long-tailed-triangle", "4 3 1 0", "34 03 12 01"},
    {"cricket", "3 1 0", "03 12 01"},
    {"5-cycle", "0", "01"},
    {"banner", "4 3 1 0", "04 13 01"},
    {"dart", "4 2 1 0", "04 12 02 01"},
    {"bowtie", "1 0", "12 01"},
    {"kite", "4 3 2 0", "24 03 02 01"},
    {"k23", "2 0", "02"},
    {"house", "3 2 0", "34 03 02 01"},
    {"book", "2 0", "02 01"},
    {"tailed-4-clique", "4 1 0", "04 12 01"},
    {"gem", "3 1 0", "13 03 12 01"},
    {"k23-plus-edge", "4 2 0", "24 02 01"},
    {"hatted-4-clique", "4 2 0", "04 23 02 01"},
    {"wheel", "1 0", "12 01"},
    {"5-clique-less-edge", "3 0", "03 01"},
    {"5-clique", "0", "01"},
};

unsigned pair_set(uint64_t arcs)
{
    unsigned pairs = 0;
    for (unsigned v = MAX_GRAPHLET_SIZE - 1; v; v--) {
        pairs = pairs << v | (arcs_from(arcs, v) & ((1U << v) - 1));
    }
    return pairs;
}

static void exchange(uint8_t *a, uint8_t *b)
{
    uint8_t kept = *a;
    *a = *b;
    *b = kept;
}

bool next_permutation(uint8_t *items, unsigned count)
{
    if (!count) {
        return false;
    }
    unsigned falling = count - 1;
    while (falling && items[falling - 1] > items[falling]) {
        falling--;
    }
    for (unsigned low = falling, high = count - 1; low < high; low++, high--) {
        exchange(items + low, items + high);
    }
    if (!falling) {
        return false;
    }
    unsigned larger = falling;
    while (larger + 1 < count && items[larger] < items[falling - 1]) {
        larger++;
    }
    exchange(items + falling - 1, items + larger);
    return true;
}

static void add_orbit(orbit_list *list, const pattern_id *graphlet, const char *root_digits)
{
    unsigned pinned = min_u32(list->root, graphlet->size);
    uint8_t order[MAX_GRAPHLET_SIZE] = {0};
    unsigned others = all_vertices(graphlet);
    for (unsigned i = 0; i < graphlet->size; i++) {
        order[i] = (uint8_t)(i < pinned ? (unsigned)(root_digits[i] - '0') : lowest_one(others));
        others &= ~(1U << order[i]);
    }
    orbit added = {arcs_renumbered(graphlet->arcs, order, graphlet->size), graphlet->size, 0};
    do {
        do {
            uint64_t arcs = arcs_renumbered(graphlet->arcs, order, added.size);
            list->numbers[pair_set(arcs)] = (uint8_t)list->count;
            added.symmetries += arcs == added.arcs;
        } while (next_permutation(order + pinned, added.size - pinned));
    } while (next_permutation(order, pinned));
    list->orbits[list->count++] = added;
}

void list_orbits(orbit_root root, unsigned max_size, orbit_list *list)
{
    *list = (orbit_list){.root = root};
    for (size_t i = 0; i < ARRAY_LENGTH(graphlets); i++) {
        pattern_id graphlet = pattern_named(graphlets[i].name);
        const char *roots = root == ROOT_EDGE ? graphlets[i].edges : graphlets[i].vertices;
        size_t end = root == ROOT_NONE ? 1 : strlen(roots);
        for (size_t digit = 0; digit < end && graphlet.size <= max_size; digit += root + 1) {
            add_orbit(list, &graphlet, roots + digit);
        }
    }
}
