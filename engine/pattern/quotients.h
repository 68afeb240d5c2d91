/* Quotient patterns: what a pattern becomes when some of its vertices are merged.
 *
 * A homomorphism maps edges to edges, but may send two vertices to one. It is then a one-to-one mapping of
 * the quotient that merges them. So a count of homomorphisms, which is cheap, is a sum over the quotients,
 * and taking the smaller ones off leaves the pattern's own count. Plans and closed forms both rest on this.
 */
#pragma once

#include "engine/pattern/pattern.h"

typedef gmine_status (*quotient_visitor)(void *state, const pattern_id *quotient);

/* Visits the quotient of every way to merge vertices that have the same label and are neither joined nor
 * `apart`, which has the form of arcs. The last is the pattern itself. Vertices keep the order of their first
 * parts. */
gmine_status for_each_quotient(const pattern_id *pattern, uint64_t apart, quotient_visitor visit,
                               void *state);
