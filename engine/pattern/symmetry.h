/* The automorphisms of a pattern, which keep its arcs and labels. */
#pragma once

#include "engine/pattern/pattern.h"

typedef struct {
    uint32_t count;
    /* For each set of vertices held still, the arc u>v if some automorphism takes u to v. */
    uint64_t moves[1U << MAX_PATTERN_SIZE];
} pattern_symmetry;

/* Of the automorphisms that map the set `kept` onto itself. */
void symmetry_find(const pattern_id *pattern, unsigned kept, pattern_symmetry *symmetry);

static inline unsigned orbit_of(const pattern_symmetry *symmetry, unsigned held, unsigned vertex)
{
    return arcs_from(symmetry->moves[held], vertex);
}

/* The pattern with labels that tell its first `pinned` vertices from all others, so that no automorphism
 * moves them. */
pattern_id pattern_with_pins(const pattern_id *pattern, unsigned pinned);

/* As pattern_canonical(), but those vertices stay where they are. */
pattern_id pattern_canonical_pinned(const pattern_id *pattern, unsigned pinned);

uint32_t automorphism_count(const pattern_id *pattern);
