/* The sums over edges from which the 4-vertex census follows. An edge has ends of degrees a and b, and t
 * triangles. */
#pragma once

#include "prims/count128.h"

enum {
    SUM_TRIANGLES,    /* t: each triangle three times. */
    SUM_MIDDLE_EDGES, /* (a - 1)(b - 1): each 4-path once, and each triangle three times. */
    SUM_TAILS,        /* t (a - 2 + b - 2): each tailed triangle twice. */
    SUM_DIAMONDS,     /* t (t - 1) / 2: each diamond once. */
    EDGE_SUM_COUNT
};

typedef struct {
    count128 sums[EDGE_SUM_COUNT];
} edge_sums;

/* Each summand is below 2^65 and there are fewer than 2^63 edges, so plain addition cannot wrap. */
HOST_DEVICE void edge_sums_add(edge_sums *found, uint64_t first_degree, uint64_t second_degree,
                               uint64_t triangles)
{
    found->sums[SUM_TRIANGLES] += triangles;
    found->sums[SUM_MIDDLE_EDGES] += (count128)((first_degree - 1) * (second_degree - 1));
    found->sums[SUM_TAILS] +=
        (count128)(triangles * (first_degree - 2)) + (count128)(triangles * (second_degree - 2));
    found->sums[SUM_DIAMONDS] += triangles * (triangles - 1) / 2;
}
