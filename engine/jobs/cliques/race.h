/* Listing visits every clique of a few vertices less, very fast. Pivoting visits none, but its cost is hard
 * to foresee: it is nothing on one large clique, and vast on a dense random graph. So the job estimates the
 * listing from the graph's triangles and 4-cliques, and where that is long, gives pivoting a fraction of the
 * time first.
 *
 * Both find a clique from its lowest vertex, so each rank runs its own race on its own roots. */
#pragma once

#include "engine/clique/cliques.h"
#include "engine/jobs/cliques/cliques.h"

/* Each method does what is left of the job, or gives GMINE_CANCELLED at the work's deadline. */
typedef struct {
    running_job *job;
    gmine_status (*list)(void *state, work_unit work);
    gmine_status (*pivot)(void *state, work_unit work);
    void *state;
} clique_race;

/* The cliques one vertex short of the largest size, from what count_small_cliques() has found. */
double expected_subcliques(const count128 found[SMALL_CLIQUE_COUNTS], unsigned max_size);

gmine_status race_methods(const clique_race *race, time_estimate listing, clique_method *winner);

/* Pivoting alone. With `device: auto`, a search that lasts starts again on a GPU. */
gmine_status pivot_where_it_pays(running_job *job, gmine_status (*pivot)(void *state, work_unit work),
                                 void *state);
