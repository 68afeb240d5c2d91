#include "engine/pattern/symmetry.h"

#include "engine/pattern/canonical.h"

typedef struct {
    const pattern_id *pattern;
    unsigned kept;
    uint8_t images[MAX_PATTERN_SIZE];
    pattern_symmetry *found;
} search;

static bool may_map(const search *s, unsigned vertex, unsigned image)
{
    const pattern_id *pattern = s->pattern;
    uint64_t arcs = pattern->arcs;
    bool fits = pattern->labels[vertex] == pattern->labels[image] &&
                (s->kept >> vertex & 1U) == (s->kept >> image & 1U) &&
                count_ones(arcs_from(arcs, vertex)) == count_ones(arcs_from(arcs, image));
    for (unsigned u = 0; fits && u < vertex; u++) {
        fits = !(arcs & arc_bit(u, vertex)) == !(arcs & arc_bit(s->images[u], image)) &&
               !(arcs & arc_bit(vertex, u)) == !(arcs & arc_bit(image, s->images[u]));
    }
    return fits;
}

static void map_from(search *s, unsigned vertex, unsigned unused, unsigned still, uint64_t moves)
{
    if (vertex >= min_u32(s->pattern->size, MAX_PATTERN_SIZE)) {
        s->found->count++;
        s->found->moves[still] |= moves;
        return;
    }
    for (unsigned left = unused; left; left &= left - 1) {
        unsigned image = lowest_one(left);
        if (may_map(s, vertex, image)) {
            s->images[vertex] = (uint8_t)image;
            map_from(s, vertex + 1, unused & ~(1U << image), still | (unsigned)(image == vertex) << vertex,
                     moves | arc_bit(vertex, image));
        }
    }
}

void symmetry_find(const pattern_id *pattern, unsigned kept, pattern_symmetry *symmetry)
{
    *symmetry = (pattern_symmetry){0};
    map_from(&(search){.pattern = pattern, .kept = kept, .found = symmetry}, 0, all_vertices(pattern), 0, 0);
    /* What holds a set still holds its subsets still too. */
    for (unsigned vertex = 0; vertex < pattern->size; vertex++) {
        for (unsigned held = 0; held <= all_vertices(pattern); held++) {
            symmetry->moves[held] |= symmetry->moves[held | 1U << vertex];
        }
    }
}

uint32_t automorphism_count(const pattern_id *pattern)
{
    pattern_symmetry symmetry;
    symmetry_find(pattern, 0, &symmetry);
    return symmetry.count;
}

pattern_id pattern_with_pins(const pattern_id *pattern, unsigned pinned)
{
    pattern_id marked = *pattern;
    for (unsigned v = 0; v < min_u32(pinned, MAX_PATTERN_SIZE); v++) {
        marked.labels[v] = UINT32_MAX - v;
    }
    return marked;
}

pattern_id pattern_canonical_pinned(const pattern_id *pattern, unsigned pinned)
{
    pattern_id marked = pattern_with_pins(pattern, pinned);
    uint8_t canonical[MAX_PATTERN_SIZE];
    uint8_t order[MAX_PATTERN_SIZE] = {0};
    (void)pattern_canonical_order(&marked, canonical);
    for (unsigned i = 0, next = pinned; i < pattern->size; i++) {
        order[canonical[i] < pinned ? canonical[i] : next++] = canonical[i];
    }
    return pattern_renumbered(pattern, order, pattern->size);
}
