/* Searches for the support of many labelled patterns at once. support_search.h has the method. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/match/support_search.h"

BEGIN_C_LINKAGE

/* Settles the first domain of each search. No two searches may belong to one pattern. */
typedef struct {
    label_ordered_csr graph; /* This and the bits are in job memory, the rest on the host. */
    domain_bits bits;
    const support_search *searches;
    const uint64_t *starts; /* The running sums of the searches' words, and their total. */
    size_t search_count;
    const domain *domains;
    size_t domain_count;
} support_round;

/* A count for each of the domains: its vertices that have been found so far. */
DECLARE_OPERATOR(search_supports, support_round)

END_C_LINKAGE
