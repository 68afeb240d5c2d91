/* Takes a shape apart at an arc, and gives a formula plan the columns that count its parts.
 *
 * Arcs are bits of the shape's edges. Each function that adds columns notes in the shape which pairs they
 * keep apart. */
#pragma once

#include "engine/graphlet/plan/formula_plan.h"

enum { NEEDS_COMMON_NEIGHBOURS = 1 << PASS_TRIANGLES | 1 << PASS_COMMON_NEIGHBOURS };

/* Whether the parts are few and small enough for a product of columns. */
bool splits_at(const counted_shape *whole, unsigned arc);

column_product factorise_at(formula_plan *plan, counted_shape *whole, unsigned arc);

/* The same at the cheapest arc that starts at one of `tails`. */
column_product cheapest_product(formula_plan *plan, counted_shape *whole, unsigned tails);

/* For the passes that read it, though no product does. */
void add_triangle_column(formula_plan *plan);

/* The shared work that fills its columns. */
uint32_t needs_of_product(const formula_plan *plan, const column_product *hom);
