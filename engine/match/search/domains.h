/* A domain has a bit for each vertex of one label: whether it may play some vertex of a pattern. */
#pragma once

#include "prims/atomics.h"
#include "prims/integers.h"

/* Pattern vertices that an automorphism exchanges share one. */
typedef struct {
    uint64_t first_word;
    uint32_t first_vertex, vertex_count;
} domain;

/* Two arrays with the same layout: the vertices not yet ruled out, and those seen in a match. */
typedef struct {
    uint32_t *allowed, *found;
} domain_bits;

HOST_DEVICE uint32_t domain_words(const domain *d)
{
    return (uint32_t)divide_up(d->vertex_count, 32);
}

HOST_DEVICE uint32_t domain_size(const uint32_t *bits, const domain *d)
{
    uint32_t size = 0;
    for (uint32_t word = 0; word < domain_words(d); word++) {
        size += count_ones(bits[d->first_word + word]);
    }
    return size;
}

/* Other threads may be changing the word. A stale value only costs a search. */
HOST_DEVICE bool domain_has(const uint32_t *bits, const domain *d, uint32_t vertex)
{
    uint32_t place = vertex - d->first_vertex;
    return SHARED_LOAD(bits[d->first_word + place / 32]) >> place % 32 & 1U;
}

HOST_DEVICE void domain_add(uint32_t *bits, const domain *d, uint32_t vertex)
{
    uint32_t place = vertex - d->first_vertex;
    if (!domain_has(bits, d, vertex)) {
        atomic_or_u32(bits + d->first_word + place / 32, 1U << place % 32);
    }
}

HOST_DEVICE void domain_remove(uint32_t *bits, const domain *d, uint32_t vertex)
{
    uint32_t place = vertex - d->first_vertex;
    atomic_and_u32(bits + d->first_word + place / 32, ~(1U << place % 32));
}
