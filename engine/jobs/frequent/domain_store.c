#include "engine/jobs/frequent/domain_store.h"

#include "engine/pattern/symmetry.h"
#include "engine/runtime/host_memory.h"

static gmine_status reserve(gmine_context *context, domain_store *store, uint64_t words)
{
    if (store->patterns.row_count == store->domain_capacity) {
        size_t capacity = 2 * store->domain_capacity + 16;
        RETURN_IF_FAILED(HOST_RESIZE(context, store->domains, capacity));
        store->domain_capacity = capacity;
    }
    if (words > store->word_capacity) {
        uint64_t capacity = words + words / 4;
        RETURN_IF_FAILED(HOST_RESIZE(context, store->bits, capacity));
        store->word_capacity = capacity;
    }
    return GMINE_OK;
}

gmine_status domain_store_add(gmine_context *context, domain_store *store, const label_index *by_label,
                              const pattern_id *pattern)
{
    pattern_symmetry symmetry;
    symmetry_find(pattern, all_vertices(pattern), &symmetry);
    pattern_domains domains = {0};
    uint64_t words = store->word_count;
    for (unsigned v = 0; v < pattern->size; v++) {
        unsigned first_alike = lowest_one(orbit_of(&symmetry, 0, v) | 1U << v);
        domain own = {words, by_label->starts[pattern->labels[v]],
                      vertices_of_label(by_label, pattern->labels[v])};
        domains.of[v] = first_alike < v ? domains.of[first_alike] : own;
        words += first_alike < v ? 0 : domain_words(&own);
    }
    RETURN_IF_FAILED(reserve(context, store, words));
    RETURN_IF_FAILED(tally_add(context, &store->patterns, pattern, 0));
    store->domains[store->patterns.row_count - 1] = domains;
    store->word_count = words;
    return GMINE_OK;
}

const pattern_domains *domain_store_find(const domain_store *store, const pattern_id *pattern)
{
    const pattern_count *row = tally_find(&store->patterns, pattern);
    return row ? &store->domains[row - store->patterns.rows] : NULL;
}

void domain_store_empty(domain_store *store)
{
    tally_free(&store->patterns);
    store->word_count = 0;
}

void domain_store_free(domain_store *store)
{
    tally_free(&store->patterns);
    host_free(store->domains);
    host_free(store->bits);
    *store = (domain_store){0};
}

bool owns_domain(const pattern_domains *domains, unsigned vertex)
{
    for (unsigned earlier = 0; earlier < vertex; earlier++) {
        if (domains->of[earlier].first_word == domains->of[vertex].first_word) {
            return false;
        }
    }
    return true;
}
