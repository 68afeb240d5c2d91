#include "engine/jobs/frequent/domain_store.h"

#include "engine/pattern/query_symmetry.h"
#include "engine/runtime/host_memory.h"

gmine_status domain_store_add(gmine_context *context, domain_store *store, const label_index *by_label,
                              const query_graph *pattern)
{
    uint8_t lowest_alike[MAX_QUERY_SIZE];
    query_orbits(pattern, lowest_alike);
    RETURN_IF_FAILED(HOST_GROW(context, store->domains, store->domain_capacity,
                               store->patterns.label_count + pattern->size));
    domain *domains = store->domains + store->patterns.label_count;
    uint64_t words = store->word_count;
    for (unsigned v = 0; v < pattern->size; v++) {
        domain own = {words, by_label->starts[pattern->labels[v]],
                      vertices_of_label(by_label, pattern->labels[v])};
        domains[v] = lowest_alike[v] < v ? domains[lowest_alike[v]] : own;
        words += lowest_alike[v] < v ? 0 : domain_words(&own);
    }
    if (words > store->word_capacity) {
        RETURN_IF_FAILED(HOST_RESIZE(context, store->bits, words + words / 4));
        store->word_capacity = words + words / 4;
    }
    RETURN_IF_FAILED(query_set_add(context, &store->patterns, pattern, 0));
    store->word_count = words;
    return GMINE_OK;
}

void domain_store_empty(domain_store *store)
{
    query_set_free(&store->patterns);
    store->word_count = 0;
}

void domain_store_free(domain_store *store)
{
    query_set_free(&store->patterns);
    host_free(store->domains);
    host_free(store->bits);
    *store = (domain_store){0};
}

bool owns_domain(const domain *domains, unsigned vertex)
{
    for (unsigned earlier = 0; earlier < vertex; earlier++) {
        if (domains[earlier].first_word == domains[vertex].first_word) {
            return false;
        }
    }
    return true;
}
