/* The one operation on whole lists: selecting a list's vertices by a role and by another list.
 *
 * On a GPU, one lane of a warp runs the search, and calls in the others for each long list. */
#pragma once

#include "engine/match/candidates/candidate_graph.h"

typedef struct {
    vertex_list source, other;
    const role_set *plays;
    role_set roles;    /* A vertex must play one of them. Only with a target. */
    uint32_t *target;  /* It may be the source. NULL to count only. */
    uint32_t enough;   /* Counting may stop here. */
    bool keeps_shared; /* Otherwise it keeps what the other list lacks. */
} selection;

typedef struct {
    uint32_t count;
    role_set reach;  /* The roles that any of them plays. */
    uint64_t sketch; /* A bit for the hash of each. */
} selected;

HOST_DEVICE uint64_t sketch_of(uint32_t vertex)
{
    return (uint64_t)1 << (vertex * 0x9e3779b1U >> 26);
}

HOST_DEVICE_INLINED selected select_alone(selection s)
{
    enum { RATIO_WORTH_SEARCHING = 12 };
    selected result = {0, 0, 0};
    const uint32_t *other = s.other.items;
    const uint32_t *end = other + s.other.count;
    bool searches = s.other.count / RATIO_WORTH_SEARCHING > s.source.count;
    for (uint32_t i = 0; i < s.source.count && result.count < s.enough; i++) {
        uint32_t vertex = s.source.items[i];
        other += searches ? lower_bound_in_list(other, (uint32_t)(end - other), vertex) : 0;
        while (other < end && *other < vertex) {
            other++;
        }
        if ((other < end && *other == vertex) != s.keeps_shared) {
            continue;
        }
        if (!s.target) {
            result.count++;
        } else if (s.plays[vertex] & s.roles) {
            s.target[result.count++] = vertex;
            result.reach |= s.plays[vertex];
            result.sketch |= sketch_of(vertex);
        }
    }
    return result;
}

#ifdef __CUDACC__
/* The CUDA back end defines it. */
__device__ inline selected select_with_helpers(selection s);
#endif

HOST_DEVICE_INLINED selected select_vertices(selection s)
{
    if (s.keeps_shared && s.other.count < s.source.count && s.target != s.source.items) {
        vertex_list longer = s.source;
        s.source = s.other;
        s.other = longer;
    }
#ifdef __CUDA_ARCH__
    return select_with_helpers(s);
#else
    return select_alone(s);
#endif
}

/* At least `enough`, or else the true number. */
HOST_DEVICE uint32_t count_shared(vertex_list a, vertex_list b, uint32_t enough)
{
    selection s = {a, b, NULL, 0, NULL, enough, true};
    return select_vertices(s).count;
}
