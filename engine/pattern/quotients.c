#include "engine/pattern/quotients.h"

typedef struct {
    const pattern_id *pattern;
    uint64_t apart;
    uint8_t images[MAX_PATTERN_SIZE];
    quotient_visitor visit;
    void *state;
} merging;

static gmine_status visit_quotient(const merging *m, unsigned size)
{
    pattern_id quotient = {.size = size};
    for (unsigned v = 0; v < m->pattern->size; v++) {
        quotient.labels[m->images[v]] = m->pattern->labels[v];
    }
    for (uint64_t left = m->pattern->arcs; left; left &= left - 1) {
        quotient.arcs |= arc_bit(m->images[lowest_one(left) / 8], m->images[lowest_one(left) % 8]);
    }
    return m->visit(m->state, &quotient);
}

/* Sends the vertex to the image of an earlier one, or to a new one. */
static gmine_status merge_from(merging *m, unsigned vertex, unsigned image_count)
{
    if (vertex >= min_u32(m->pattern->size, MAX_PATTERN_SIZE)) {
        return visit_quotient(m, image_count);
    }
    unsigned allowed = (2U << image_count) - 1;
    for (unsigned earlier = 0; earlier < vertex; earlier++) {
        if (m->apart & arc_bit(earlier, vertex) ||
            m->pattern->labels[earlier] != m->pattern->labels[vertex]) {
            allowed &= ~(1U << m->images[earlier]);
        }
    }
    for (; allowed; allowed &= allowed - 1) {
        m->images[vertex] = (uint8_t)lowest_one(allowed);
        RETURN_IF_FAILED(merge_from(m, vertex + 1, max_u32(image_count, lowest_one(allowed) + 1)));
    }
    return GMINE_OK;
}

gmine_status for_each_quotient(const pattern_id *pattern, uint64_t apart, quotient_visitor visit, void *state)
{
    return merge_from(&(merging){pattern, arcs_undirected(pattern->arcs | apart), {0}, visit, state}, 0, 0);
}
