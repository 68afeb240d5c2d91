/* What a plan with a tail counts besides its pattern.
 *
 * Where tail vertices coincide with each other or with the core, the plan has counted a smaller pattern. So
 * its sum is a multiple of the count that is wanted, plus multiples of the counts of those. */
#pragma once

#include "engine/match/plan/plan.h"
#include "engine/pattern/tally.h"

/* Adds each smaller pattern in canonical form, with the number of ways to merge vertices that give it. The
 * plan counts each of its copies ways * automorphisms / plan->symmetries times. */
gmine_status overlaps_add(gmine_context *context, const pattern_id *pattern, const match_plan *plan,
                          pattern_tally *overlaps);
