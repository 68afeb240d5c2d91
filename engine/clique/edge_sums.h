/* The sums over edges from which the 4-vertex census follows. */
#pragma once

#include "prims/count128.h"

enum {
    TERM_TRIANGLE_SIDES, /* Each triangle three times. */
    TERM_MIDDLE_EDGES,   /* Each 4-path once, and each triangle three times. */
    TERM_TAILS,          /* Each tailed triangle twice. */
    TERM_DIAMONDS,
    EDGE_TERM_COUNT
};

typedef struct {
    count128 sums[EDGE_TERM_COUNT];
} edge_terms;

/* Each term is below 2^65 and there are fewer than 2^63 edges, so plain addition cannot wrap. */
HOST_DEVICE void edge_terms_add(edge_terms *terms, uint64_t first_degree, uint64_t second_degree,
                                uint64_t triangles)
{
    terms->sums[TERM_TRIANGLE_SIDES] += triangles;
    terms->sums[TERM_MIDDLE_EDGES] += (count128)((first_degree - 1) * (second_degree - 1));
    terms->sums[TERM_TAILS] +=
        (count128)(triangles * (first_degree - 2)) + (count128)(triangles * (second_degree - 2));
    terms->sums[TERM_DIAMONDS] += triangles * (triangles - 1) / 2;
}
