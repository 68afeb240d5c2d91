/* A pattern of up to 8 vertices as a plain value: adjacency bits and labels. */
#pragma once

#include "prims/integers.h"

enum { MAX_PATTERN_SIZE = 8 };

/* Bit 8u + v is the arc from u to v; an undirected edge sets both arcs. Unused labels are 0. */
typedef struct {
    uint64_t arcs;
    uint32_t labels[MAX_PATTERN_SIZE];
    uint32_t size;
} pattern_id;

HOST_DEVICE uint64_t arc_bit(unsigned from, unsigned to)
{
    return (uint64_t)1 << (8 * from + to);
}

HOST_DEVICE uint64_t edge_bits(unsigned u, unsigned v)
{
    return arc_bit(u, v) | arc_bit(v, u);
}

/* The vertices that `from` points to, as a mask. */
HOST_DEVICE unsigned arcs_from(uint64_t arcs, unsigned from)
{
    return (unsigned)(arcs >> 8 * from) & 0xffU;
}

/* Transposes the 8 by 8 matrix by swapping ever larger blocks across the diagonal. */
HOST_DEVICE uint64_t arcs_reversed(uint64_t arcs)
{
    uint64_t moved = (arcs ^ arcs >> 7) & 0x00aa00aa00aa00aaU;
    arcs ^= moved ^ moved << 7;
    moved = (arcs ^ arcs >> 14) & 0x0000cccc0000ccccU;
    arcs ^= moved ^ moved << 14;
    moved = (arcs ^ arcs >> 28) & 0x00000000f0f0f0f0U;
    return arcs ^ moved ^ moved << 28;
}

HOST_DEVICE uint64_t arcs_undirected(uint64_t arcs)
{
    return arcs | arcs_reversed(arcs);
}

HOST_DEVICE bool pattern_equal(const pattern_id *a, const pattern_id *b)
{
    bool equal = a->arcs == b->arcs && a->size == b->size;
    for (unsigned v = 0; v < MAX_PATTERN_SIZE; v++) {
        equal &= a->labels[v] == b->labels[v];
    }
    return equal;
}

HOST_DEVICE uint64_t pattern_hash(const pattern_id *pattern)
{
    uint64_t hash = mix_bits(pattern->arcs);
    for (unsigned v = 0; v < MAX_PATTERN_SIZE; v++) {
        hash = (hash + pattern->labels[v]) * 0x9e3779b97f4a7c15U;
    }
    return mix_bits(hash);
}
