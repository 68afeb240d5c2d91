/* The canonical form, with the renumbering that leads to it. */
#pragma once

#include "engine/pattern/pattern.h"

/* Vertex i of the result is vertex order[i] of the pattern. */
pattern_id pattern_canonical_order(const pattern_id *pattern, uint8_t order[MAX_PATTERN_SIZE]);
