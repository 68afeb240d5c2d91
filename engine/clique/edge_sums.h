/* The sums over edges from which the 4-vertex census follows. */
#pragma once

#include "prims/count128.h"

enum {
    SUM_TRIANGLES,    /* Each triangle three times. */
    SUM_MIDDLE_EDGES, /* Each 4-path once, and each triangle three times. */
    SUM_TAILS,        /* Each tailed triangle twice. */
    SUM_DIAMONDS,
    EDGE_SUM_COUNT
};

typedef struct {
    count128 sums[EDGE_SUM_COUNT];
} edge_sums;

/* Each term is below 2^65 and there are fewer than 2^63 edges, so plain addition cannot wrap. */
HOST_DEVICE void edge_sums_add(edge_sums *terms, uint64_t first_degree, uint64_t second_degree,
                               uint64_t triangles)
{
    terms->sums[SUM_TRIANGLES] += triangles;
    terms->sums[SUM_MIDDLE_EDGES] += (count128)((first_degree - 1) * (second_degree - 1));
    terms->sums[SUM_TAILS] +=
        (count128)(triangles * (first_degree - 2)) + (count128)(triangles * (second_degree - 2));
    terms->sums[SUM_DIAMONDS] += triangles * (triangles - 1) / 2;
}
