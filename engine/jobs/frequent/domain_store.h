/* Canonical labelled patterns, each with a domain for every vertex. */
#pragma once

#include "engine/match/candidates/label_index.h"
#include "engine/match/search/domains.h"
#include "engine/pattern/query_set.h"

/* A zeroed store is empty. */
typedef struct {
    query_set patterns; /* The counts are supports. */
    domain *domains;    /* Beside the patterns' labels. */
    uint64_t domain_capacity;
    uint32_t *bits;
    uint64_t word_count, word_capacity;
} domain_store;

/* Adds a pattern that is not there yet, as the last row. Its domains are one range of new words, which are
 * zero unless the store has been emptied. */
gmine_status domain_store_add(gmine_context *context, domain_store *store, const label_index *by_label,
                              const query_graph *pattern);

static inline const domain *domains_of(const domain_store *store, uint64_t row)
{
    return store->domains + store->patterns.rows[row].first_label;
}

/* Keeps the memory. */
void domain_store_empty(domain_store *store);
void domain_store_free(domain_store *store);

/* Whether no earlier vertex shares the vertex's domain. */
bool owns_domain(const domain *domains, unsigned vertex);
