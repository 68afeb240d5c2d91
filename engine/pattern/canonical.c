/* Canonical numbering: among the orders with falling degree, the one whose vertices attach earliest.
 *
 * The search places one vertex at a time and drops an order as soon as it falls behind the best. Labels
 * only break ties between whole orders, so a labelled pattern prints the same edges as its bare shape. */
#include "engine/pattern/canonical.h"

#include <string.h>

typedef struct {
    const pattern_id *pattern;
    uint64_t reversed;
    uint32_t degree_keys[MAX_PATTERN_SIZE];
    unsigned earlier_twins[MAX_PATTERN_SIZE];
    uint8_t order[MAX_PATTERN_SIZE];
    uint32_t best_keys[MAX_PATTERN_SIZE]; /* 0 where no order has been seen yet. */
    uint8_t best_order[MAX_PATTERN_SIZE];
    bool has_best_order;
} search;

/* Exchanging twins changes nothing but labels, so they need be tried in one order only. */
static bool are_twins(const search *s, unsigned u, unsigned v)
{
    uint64_t arcs = s->pattern->arcs;
    unsigned others = ~(1U << u | 1U << v);
    return !((arcs_from(arcs, u) ^ arcs_from(arcs, v)) & others) &&
           !((arcs_from(s->reversed, u) ^ arcs_from(s->reversed, v)) & others) &&
           !(arcs & arc_bit(u, v)) == !(arcs & arc_bit(v, u));
}

static uint32_t key_at(const search *s, unsigned position, unsigned vertex)
{
    unsigned sources = arcs_from(s->reversed, vertex);
    unsigned targets = arcs_from(s->pattern->arcs, vertex);
    uint32_t key = s->degree_keys[vertex];
    for (unsigned i = 0; i < position; i++) {
        key = key << 2 | (sources >> s->order[i] & 1U) << 1 | (targets >> s->order[i] & 1U);
    }
    return key;
}

static bool has_lower_labels(const search *s)
{
    const uint32_t *labels = s->pattern->labels;
    for (unsigned i = 0; i < s->pattern->size; i++) {
        if (labels[s->order[i]] != labels[s->best_order[i]]) {
            return labels[s->order[i]] < labels[s->best_order[i]];
        }
    }
    return false;
}

static void place(search *s, unsigned position, unsigned unplaced)
{
    if (!unplaced) {
        if (!s->has_best_order || has_lower_labels(s)) {
            memcpy(s->best_order, s->order, sizeof s->order);
            s->has_best_order = true;
        }
        return;
    }
    uint32_t keys[MAX_PATTERN_SIZE] = {0};
    uint32_t top = 0;
    for (unsigned left = unplaced; left; left &= left - 1) {
        unsigned vertex = lowest_one(left);
        keys[vertex] = s->earlier_twins[vertex] & unplaced ? 0 : key_at(s, position, vertex);
        top = max_u32(top, keys[vertex]);
    }
    if (top > s->best_keys[position]) {
        memset(s->best_keys + position, 0, (MAX_PATTERN_SIZE - position) * sizeof *s->best_keys);
        s->best_keys[position] = top;
        s->has_best_order = false;
    }
    for (unsigned vertex = 0; vertex < s->pattern->size; vertex++) {
        if (keys[vertex] == s->best_keys[position]) {
            s->order[position] = (uint8_t)vertex;
            place(s, position + 1, unplaced & ~(1U << vertex));
        }
    }
}

pattern_id pattern_canonical_order(const pattern_id *pattern, uint8_t order[MAX_PATTERN_SIZE])
{
    search s = {.pattern = pattern, .reversed = arcs_reversed(pattern->arcs)};
    for (unsigned v = 0; v < pattern->size; v++) {
        unsigned targets = arcs_from(pattern->arcs, v);
        s.degree_keys[v] = 1 + 8 * count_ones(targets | arcs_from(s.reversed, v)) + count_ones(targets);
        for (unsigned u = 0; u < v; u++) {
            if (are_twins(&s, u, v)) {
                bool u_first = pattern->labels[u] <= pattern->labels[v];
                s.earlier_twins[u_first ? v : u] |= 1U << (u_first ? u : v);
            }
        }
    }
    place(&s, 0, all_vertices(pattern));
    memcpy(order, s.best_order, sizeof s.best_order);
    return pattern_renumbered(pattern, order, pattern->size);
}

pattern_id pattern_canonical(const pattern_id *pattern)
{
    uint8_t order[MAX_PATTERN_SIZE];
    return pattern_canonical_order(pattern, order);
}
