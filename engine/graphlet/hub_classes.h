/* Vertices in classes by their neighbours among a few hubs.
 *
 * Idea: in a web graph, thousands of pages link to the same few dozen, and nearly all wedges pass through
 * those. The hubs that two vertices share depend only on their classes. So the pair passes walk no hub's
 * list: they take its classes instead, each with its size.
 *
 * Limit: hubs are taken from the highest down while the classes stay few, so unrelated hubs soon end it. */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "prims/count128.h"

BEGIN_C_LINKAGE

enum { MOST_CLASSED_HUBS = 128, MOST_HUB_CLASSES = 512 };

/* What two classes share. */
typedef struct {
    uint16_t hubs;
    uint16_t chords; /* The edges among those. */
} shared_hubs;

/* With no hubs, `first_hub` is the number of vertices, and there are no arrays. */
typedef struct {
    uint32_t first_hub, class_count;
    uint16_t *class_of; /* By vertex. */
    uint32_t *sizes;
    count128 *hubs_of;   /* By class: a bit for each hub, from the last vertex down. */
    shared_hubs *shared; /* By pair of classes. */
    uint32_t
        *classes_at; /* By hub, in the same order: `class_count` places for those that are joined to it. */
    uint32_t *class_counts; /* How many of the places it uses. */
} hub_classes;

/* The lowest hub whose classes save more than they cost. It depends on the graph alone, so ranks agree. */
gmine_status first_classed_hub(const gmine_graph *graph, const csr_view *host_lists, uint32_t *first_hub);

gmine_status hub_classes_create(job_memory *memory, work_unit work, hub_classes *classes);

END_C_LINKAGE
