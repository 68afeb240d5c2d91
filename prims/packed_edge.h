/* Two 32-bit ids in one word, so that sorting words sorts edges by first end, then second. */
#pragma once

#include "prims/portable.h"

typedef uint64_t packed_edge;

HOST_DEVICE packed_edge edge_pack(uint32_t first, uint32_t second)
{
    return (packed_edge)first << 32 | second;
}

HOST_DEVICE uint32_t edge_first(packed_edge edge)
{
    return (uint32_t)(edge >> 32);
}

HOST_DEVICE uint32_t edge_second(packed_edge edge)
{
    return (uint32_t)edge;
}

HOST_DEVICE bool edge_is_loop(packed_edge edge)
{
    return edge_first(edge) == edge_second(edge);
}

HOST_DEVICE packed_edge edge_swap_ends(packed_edge edge)
{
    return edge << 32 | edge >> 32;
}

/* Puts the smaller end first. */
HOST_DEVICE packed_edge edge_order_ends(packed_edge edge)
{
    return edge_first(edge) <= edge_second(edge) ? edge : edge_swap_ends(edge);
}

/* Negative, zero or positive. A difference would not fit the result. */
HOST_DEVICE int edge_compare(packed_edge a, packed_edge b)
{
    return (a > b) - (a < b);
}
