/* The patterns that threads have found, kept in the order in which one thread would find them.
 *
 * They lie in a list of pages. A thread that gives the last of its work away puts a page for it after its
 * own. The calling thread takes the closed pages from the front. */
#pragma once

#include "engine/substructure/occurrences.h"
#include "engine/substructure/substructures.h"

/* A finding is its number of edges, its last edge, its support, and then perhaps its graphs. */
typedef struct findings_page {
    struct findings_page *next;
    uint32_t *words;
    uint64_t count, capacity;
    bool is_closed; /* Atomic. Until then, only its thread touches it. */
} findings_page;

/* After a failure the list is as it was. */
gmine_status page_insert_after(gmine_context *context, findings_page *page, findings_page **added);
void page_close(findings_page *page);

gmine_status page_add(gmine_context *context, findings_page *page, uint32_t edge_count,
                      const pattern_node *parent, const pattern_leg *leg, bool lists_graphs);

typedef struct {
    const substructure_request *request;
    const arc_kind *kinds;
    findings_page *first;
    query_graph pattern;                /* The last that was reported. */
    uint8_t sizes[MAX_QUERY_EDGES + 1]; /* Of its starts, by their edges. */
    uint64_t most_edges;
} findings;

/* Hands the closed pages at the front to the request's callbacks. */
gmine_status findings_report(findings *found);
void findings_free(findings *found);
