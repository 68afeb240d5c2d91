/* For listings, in which no row may come twice. */
#pragma once

#include "prims/packed_edge.h"
#include "tests/support/expect.h"

static inline int compare_keys(const void *a, const void *b)
{
    return edge_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Sorts the keys. */
static inline void expect_distinct(uint64_t *keys, uint64_t count)
{
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint64_t i = 1; i < count; i++) {
        assert_true(keys[i - 1] != keys[i]);
    }
}
