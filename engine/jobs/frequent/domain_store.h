/* Canonical labelled patterns, each with a domain for every vertex. */
#pragma once

#include "engine/match/label_index.h"
#include "engine/pattern/tally.h"

typedef struct {
    domain of[MAX_PATTERN_SIZE];
} pattern_domains;

/* A zeroed store is empty. */
typedef struct {
    pattern_tally patterns;   /* The counts are supports. */
    pattern_domains *domains; /* By row. */
    size_t domain_capacity;
    uint32_t *bits;
    uint64_t word_count, word_capacity;
} domain_store;

/* Adds a pattern that is not there yet, as the last row. Its domains are one range of new words, which are
 * zero unless the store has been emptied. */
gmine_status domain_store_add(gmine_context *context, domain_store *store, const label_index *by_label,
                              const pattern_id *pattern);

/* NULL if the pattern is not there. */
const pattern_domains *domain_store_find(const domain_store *store, const pattern_id *pattern);

/* Keeps the memory. */
void domain_store_empty(domain_store *store);
void domain_store_free(domain_store *store);

/* Whether no earlier vertex shares the vertex's domain. */
bool owns_domain(const pattern_domains *domains, unsigned vertex);
