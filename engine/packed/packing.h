/* A pattern of a known size in one word, so that millions of them can be counted, sorted and merged.
 *
 * The links stand above the labels, and those may stand above the number of a collection's graph. A link is
 * what joins a pair of positions: one bit for an edge, or with direction the two ARC_ bits as seen from the
 * earlier position. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/pattern_id.h"

typedef uint64_t packed_pattern;

typedef struct {
    uint32_t size, link_bits, label_bits, graph_bits;
} pattern_packing;

/* A vertex's label, and above it its link to each earlier position. */
typedef uint32_t vertex_type;

/* `label_count` is 0 to ignore labels. */
static inline pattern_packing packing_for(unsigned size, bool directed, uint32_t label_count)
{
    pattern_packing packing = {size, directed ? 2U : 1U, label_count ? bit_width(label_count - 1) : 0, 0};
    return packing;
}

/* Of the link between two positions, the earlier first. */
HOST_DEVICE unsigned link_shift(pattern_packing packing, unsigned earlier, unsigned later)
{
    return packing.graph_bits + packing.size * packing.label_bits +
           packing.link_bits * (later * (later - 1) / 2 + earlier);
}

HOST_DEVICE unsigned packed_bits(pattern_packing packing)
{
    return link_shift(packing, 0, packing.size);
}

/* Of a type's link to this position, which is also the width of a type among so many positions. */
HOST_DEVICE unsigned type_shift(pattern_packing packing, unsigned position)
{
    return packing.label_bits + packing.link_bits * position;
}

static inline bool packing_fits(pattern_packing packing)
{
    return packed_bits(packing) < 64 && type_shift(packing, packing.size - 1) < 31;
}

HOST_DEVICE packed_pattern pack_link(pattern_packing packing, unsigned earlier, unsigned later, unsigned link)
{
    return (packed_pattern)link << link_shift(packing, earlier, later);
}

HOST_DEVICE packed_pattern pack_vertex(pattern_packing packing, unsigned position, vertex_type type)
{
    packed_pattern label = type & ((1U << packing.label_bits) - 1);
    return pack_link(packing, 0, position, type >> packing.label_bits) |
           label << (packing.graph_bits + (packing.size - 1 - position) * packing.label_bits);
}

HOST_DEVICE uint32_t packed_graph(pattern_packing packing, packed_pattern packed)
{
    return (uint32_t)(packed & (((uint64_t)1 << packing.graph_bits) - 1));
}

/* All of a pattern but its labels. */
HOST_DEVICE uint64_t packed_shape(pattern_packing packing, packed_pattern packed)
{
    return packed >> link_shift(packing, 0, 1);
}

HOST_DEVICE unsigned link_reversed(pattern_packing packing, unsigned link)
{
    return packing.link_bits == 1 ? link : direction_reversed(link);
}

HOST_DEVICE packed_pattern pack_pattern(pattern_packing packing, const pattern_id *pattern)
{
    packed_pattern packed = 0;
    for (unsigned later = 0; later < packing.size; later++) {
        packed |= pack_vertex(packing, later, pattern->labels[later]);
        for (unsigned earlier = 0; earlier < later; earlier++) {
            unsigned link = (pattern->arcs & arc_bit(earlier, later) ? (unsigned)ARC_FORWARD : 0U) |
                            (pattern->arcs & arc_bit(later, earlier) ? (unsigned)ARC_BACKWARD : 0U);
            packed |= pack_link(packing, earlier, later, link & ((1U << packing.link_bits) - 1));
        }
    }
    return packed;
}

static inline pattern_id unpack_pattern(pattern_packing packing, packed_pattern packed)
{
    pattern_id pattern = {0, {0}, packing.size};
    packed >>= packing.graph_bits;
    for (unsigned position = packing.size; position--; packed >>= packing.label_bits) {
        pattern.labels[position] = (uint32_t)packed & ((1U << packing.label_bits) - 1);
    }
    for (unsigned later = 1; later < packing.size; later++) {
        for (unsigned earlier = 0; earlier < later; earlier++, packed >>= packing.link_bits) {
            pattern.arcs |= (packed & 1U) << (8 * earlier + later) | (packed >> (packing.link_bits - 1) & 1U)
                                                                         << (8 * later + earlier);
        }
    }
    return pattern;
}
