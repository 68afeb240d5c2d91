/* Derives the closed form of any graphlet's count: for the whole graph, for a vertex, or for an edge.
 *
 * Taking an edge's ends out of a graphlet leaves parts that can be mapped independently, so the mappings onto
 * an arc are a product of columns. That is a homomorphism count: it includes mappings in which vertices
 * coincide, which are those of quotient patterns, and so an equation takes them off. Nothing here depends on
 * the graph. */
#pragma once

#include "engine/graphlet/columns.h"
#include "engine/graphlet/orbit_list.h"

enum { MAX_PLANNED_COLUMNS = 64, NO_TOTAL = TOTAL_COUNT };

/* What is counted: mappings that keep the edges, and give each pair in `apart` two different vertices. */
typedef struct {
    uint64_t edges, apart;
    uint32_t size;
} shape;

/* Of vertices if `roots` is 1, and then a sum over arcs. Of arcs if it is 2. */
typedef struct {
    shape counted;
    unsigned roots;
    graphlet_pass pass; /* Of an arc column. */
    arc_shape name;     /* SHAPE_COUNT for a sum. */
    column_sum sum;     /* Its `column` is set in any case. */
} planned_column;

typedef struct {
    product factors;
    unsigned total; /* The graph_total that stands in for the product, or NO_TOTAL. */
} planned_hom;

typedef struct {
    orbit_list list;
    bool induced;

    planned_column columns[MAX_PLANNED_COLUMNS];
    unsigned column_count;
    bool needs_common_neighbours;

    planned_hom homs[MAX_ORBITS];
    unsigned homs_used;

    orbit_equation equations[MAX_ORBITS];
    unsigned equation_count;
    weighted_hom weighted_homs[MAX_ORBITS * (MAX_ORBITS + 1) / 2];

    /* By orbit: its mappings, as homomorphism counts. */
    bool solved[MAX_ORBITS];
    int32_t weights[MAX_ORBITS][MAX_ORBITS];
} formula_plan;

/* Free it with host_free(). */
gmine_status formula_plan_create(gmine_context *context, orbit_root root, unsigned max_size, bool induced,
                                 formula_plan **plan);

/* Adds an orbit's equation, once at most, and the homomorphism counts and columns that it needs. */
void formula_plan_add(formula_plan *plan, unsigned orbit_number);

/* The columns of vertices, or of arcs. */
unsigned formula_column_count(const formula_plan *plan, unsigned roots);

static inline bool column_is_sum(const planned_column *column, unsigned roots, unsigned further_vertices)
{
    return column->name == SHAPE_COUNT && column->roots == roots &&
           column->counted.size == roots + further_vertices;
}

/* Whether the totals are linear in this arc column. Ranks may then each keep their own part of it, and add up
 * the totals instead. */
bool column_adds_linearly(const formula_plan *plan, const planned_column *column);
bool reads_linear_column(const formula_plan *plan, const product *hom);

/* Whether its pass counts on either arc of an edge, which leaves the two to be added. */
bool shape_needs_mirror(arc_shape name);
