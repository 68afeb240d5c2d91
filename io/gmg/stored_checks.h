/* A checksum shows only accidents. These checks make any file that passes safe to mine: one pass on all
 * cores, which reads nothing out of bounds itself. `name` is for messages. */
#pragma once

#include "engine/runtime/cpu/tasks.h"
#include "io/gmg/stored_format.h"
#include "prims/integers.h"

/* The tables of ids and labels, and each vertex's place in them. */
gmine_status check_stored_names(const gmine_graph *graph, const stored_header *header, const char *name);

/* That the lists form a degree-ordered CSR. Fills in the facts that follow from them. */
gmine_status check_stored_lists(gmine_graph *graph, const char *name);

/* For a graph whose lists have passed. */
gmine_status check_stored_edge_labels(const gmine_graph *graph, const stored_columns *columns,
                                      const char *name);

/* For a collection whose lists have passed. */
gmine_status check_stored_collection(const gmine_graph *graph, const stored_header *header,
                                     const stored_columns *columns, const char *name);

/* That the events are in order, and join vertices of the graph. */
gmine_status check_stored_events(const gmine_graph *graph, const char *name);

/* Tasks take this many vertices or names. */
enum { ITEMS_PER_CHECK = 64, CHECKS_PER_THREAD = 128 };

/* All the items of a thread's next claim, since memory is read fastest in rising order. */
static inline bool next_items(task_claim *claim, uint32_t count, uint32_t *first, uint32_t *end)
{
    if (!claim_more_tasks(claim)) {
        return false;
    }
    *first = (uint32_t)claim->end * ITEMS_PER_CHECK;
    *end = (uint32_t)min_u64(claim->next * ITEMS_PER_CHECK, count);
    return true;
}

#define CHECKING_STAGE "checking the graph"
