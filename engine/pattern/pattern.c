#include "engine/pattern/pattern.h"

pattern_id pattern_renumbered(const pattern_id *pattern, const uint8_t *order, unsigned size)
{
    pattern_id result = {.size = size};
    /* The matrix's rows are put in order, and then its columns, each at one stroke. */
    const uint64_t first_column = 0x0101010101010101U;
    uint64_t rows = 0;
    for (unsigned u = 0; u < size; u++) {
        rows |= (uint64_t)arcs_from(pattern->arcs, order[u]) << 8 * u;
        result.labels[u] = pattern->labels[order[u]];
    }
    for (unsigned v = 0; v < size; v++) {
        result.arcs |= (rows >> order[v] & first_column) << v;
    }
    return result;
}

unsigned first_connected_part(uint64_t edges, unsigned vertices)
{
    unsigned reached = vertices & -vertices;
    for (unsigned visited = 0; visited != reached;) {
        unsigned vertex = lowest_one(reached & ~visited);
        visited |= 1U << vertex;
        reached |= arcs_from(edges, vertex) & vertices;
    }
    return reached;
}

bool pattern_is_connected(uint64_t arcs, unsigned vertices)
{
    return first_connected_part(arcs_undirected(arcs), vertices) == vertices;
}

int pattern_compare(const pattern_id *a, const pattern_id *b)
{
    if (a->size != b->size) {
        return a->size < b->size ? -1 : 1;
    }
    if (count_ones(a->arcs) != count_ones(b->arcs)) {
        return count_ones(a->arcs) < count_ones(b->arcs) ? -1 : 1;
    }
    if (a->arcs != b->arcs) {
        return a->arcs >> lowest_one(a->arcs ^ b->arcs) & 1U ? -1 : 1;
    }
    for (unsigned v = 0; v < a->size; v++) {
        if (a->labels[v] != b->labels[v]) {
            return a->labels[v] < b->labels[v] ? -1 : 1;
        }
    }
    return 0;
}

void pattern_text(const pattern_id *pattern, bool directed, char text[PATTERN_TEXT_SIZE])
{
    char *end = text;
    for (uint64_t left = pattern->arcs; left; left &= left - 1) {
        unsigned from = lowest_one(left) / 8;
        unsigned to = lowest_one(left) % 8;
        if (directed || from < to) {
            if (end != text) {
                *end++ = ',';
            }
            *end++ = (char)('0' + from);
            *end++ = directed ? '>' : '-';
            *end++ = (char)('0' + to);
        }
    }
    *end = '\0';
}

bool pattern_is_cycle(const pattern_id *pattern)
{
    bool is_so = true;
    for (unsigned v = 0; v < pattern->size; v++) {
        is_so &= count_ones(arcs_from(pattern->arcs, v)) == 2;
    }
    return is_so;
}
