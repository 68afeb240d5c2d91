/* Decides which vertices can play one vertex of a labelled pattern. Both back ends run this code.
 *
 * Support needs one embedding for each candidate, not all of them (Elseidy et al., VLDB 2014). The search
 * stops at the first and marks every vertex in it, so most candidates are never searched from. */
#pragma once

#include "prims/atomics.h"
#include "prims/binary_search.h"
#include "prims/pattern_id.h"

/* The graph numbered by label and then in degree order, so that a label is one range of the vertices and of
 * each list. */
typedef struct {
    uint32_t vertex_count;
    uint64_t edge_count;
    uint64_t *offsets;
    uint32_t *neighbours;
} label_ordered_csr;

/* One bit for each vertex of a label. Pattern vertices that an automorphism exchanges share one domain. */
typedef struct {
    uint64_t first_word;
    uint32_t first_vertex, vertex_count;
} domain;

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

/* Two arrays with the same layout: the vertices not yet ruled out, and those seen in an embedding. */
typedef struct {
    uint32_t *allowed, *found;
} domain_bits;

/* A pattern's vertices in the order of search, starting at the one in question. */
typedef struct {
    domain domains[MAX_PATTERN_SIZE];
    uint8_t earlier_neighbours[MAX_PATTERN_SIZE];
    uint32_t size;
} support_search;

/* Other threads may be changing the word. A stale value only costs a search. */
HOST_DEVICE uint32_t read_word(const uint32_t *word)
{
#ifdef __CUDA_ARCH__
    return __ldcg(word);
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE bool domain_has(const uint32_t *bits, const domain *d, uint32_t vertex)
{
    return read_word(bits + d->first_word + (vertex - d->first_vertex) / 32) >>
               (vertex - d->first_vertex) % 32 &
           1U;
}

HOST_DEVICE void domain_add(uint32_t *bits, const domain *d, uint32_t vertex)
{
    if (!domain_has(bits, d, vertex)) {
        atomic_or_u32(bits + d->first_word + (vertex - d->first_vertex) / 32,
                      1U << (vertex - d->first_vertex) % 32);
    }
}

/* The search over one word of the first domain, which advances a step at a time so that a warp stays
 * together. */
typedef struct {
    uint32_t word, untried;
    unsigned depth; /* The number of vertices placed. */
    uint32_t vertices[MAX_PATTERN_SIZE];
    uint32_t cursors[MAX_PATTERN_SIZE]; /* In the anchor's list. */
    uint8_t anchors[MAX_PATTERN_SIZE];
} word_search;

HOST_DEVICE void word_search_start(word_search *state, const support_search *search, const domain_bits *bits,
                                   uint32_t word)
{
    uint64_t place = search->domains[0].first_word + word;
    state->word = word;
    state->untried = read_word(bits->allowed + place) & ~read_word(bits->found + place);
    state->depth = 0;
}

HOST_DEVICE uint32_t list_length(const label_ordered_csr *graph, uint32_t vertex)
{
    return (uint32_t)(graph->offsets[vertex + 1] - graph->offsets[vertex]);
}

/* Candidates come from the shortest list among the next vertex's placed neighbours. */
HOST_DEVICE void open_level(word_search *state, const label_ordered_csr *graph, const support_search *search)
{
    unsigned rest = search->earlier_neighbours[state->depth];
    unsigned anchor = lowest_one(rest);
    for (rest &= rest - 1; rest; rest &= rest - 1) {
        unsigned other = lowest_one(rest);
        anchor = list_length(graph, state->vertices[other]) < list_length(graph, state->vertices[anchor])
                     ? other
                     : anchor;
    }
    uint32_t owner = state->vertices[anchor];
    state->anchors[state->depth] = (uint8_t)anchor;
    state->cursors[state->depth] =
        lower_bound_in_list(graph->neighbours + graph->offsets[owner], list_length(graph, owner),
                            search->domains[state->depth].first_vertex);
}

HOST_DEVICE bool vertex_fits(const word_search *state, const label_ordered_csr *graph,
                             const support_search *search, const domain_bits *bits, uint32_t vertex)
{
    bool fits = domain_has(bits->allowed, &search->domains[state->depth], vertex);
    for (unsigned i = 0; fits && i < state->depth; i++) {
        fits = vertex != state->vertices[i];
        if (fits && search->earlier_neighbours[state->depth] >> i & 1U && i != state->anchors[state->depth]) {
            const uint32_t *list = graph->neighbours + graph->offsets[vertex];
            fits = list[lower_bound_in_list(list, list_length(graph, vertex) - 1, state->vertices[i])] ==
                   state->vertices[i];
        }
    }
    return fits;
}

/* Returns false once every vertex of the word is either found or no longer allowed. */
HOST_DEVICE bool word_search_step(word_search *state, const label_ordered_csr *graph,
                                  const support_search *search, const domain_bits *bits)
{
    const domain *d = &search->domains[state->depth];
    uint32_t vertex = 0;
    if (!state->depth) {
        if (!state->untried) {
            return false;
        }
        vertex = d->first_vertex + 32 * state->word + lowest_one(state->untried);
        state->untried &= state->untried - 1;
    } else {
        uint32_t owner = state->vertices[state->anchors[state->depth]];
        uint32_t cursor = state->cursors[state->depth]++;
        vertex = cursor < list_length(graph, owner) ? graph->neighbours[graph->offsets[owner] + cursor]
                                                    : UINT32_MAX;
        if (vertex - d->first_vertex >= d->vertex_count) {
            if (!--state->depth) {
                /* Only this search clears bits of this word, so the bit is set and subtracting clears it. */
                uint32_t bit = 1U << (state->vertices[0] - search->domains[0].first_vertex) % 32;
                atomic_add_u32(bits->allowed + search->domains[0].first_word + state->word, 0 - bit);
            }
            return true;
        }
        if (!vertex_fits(state, graph, search, bits, vertex)) {
            return true;
        }
    }
    state->vertices[state->depth++] = vertex;
    if (state->depth < search->size) {
        open_level(state, graph, search);
        return true;
    }
    while (state->depth) {
        state->depth--;
        domain_add(bits->found, &search->domains[state->depth], state->vertices[state->depth]);
    }
    return true;
}
