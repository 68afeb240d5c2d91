/* Derives the closed form of any graphlet's count: for the whole graph, for a vertex, or for an edge.
 *
 * Taking an edge's ends out of a graphlet leaves parts that can be mapped independently, so the mappings onto
 * an arc are a product of columns. That is a homomorphism count: it includes mappings in which vertices
 * coincide, which are those of quotient patterns, and so an equation takes them off. Nothing here depends on
 * the graph. */
#pragma once

#include "engine/conditioning/conditioning.h"
#include "engine/graphlet/columns.h"
#include "engine/graphlet/orbit_list.h"

enum { MAX_PLANNED_COLUMNS = 64, NO_TOTAL = TOTAL_COUNT };

/* Work that takes its time once, however many counts need it: the passes, and these. */
enum { WORK_5_CLIQUE_COLUMN = PASS_COUNT, WORK_5_CLIQUE_TOTAL, SHARED_WORK_COUNT };

enum { PAIR_PASSES = 1 << PASS_PAIRS | 1 << PASS_PAIR_TOTALS };

/* What is counted: mappings that keep the edges, and give each pair in `apart` two different vertices. */
typedef struct {
    uint64_t edges, apart;
    uint32_t size;
} counted_shape;

/* Of vertices if `roots` is 1, and then a sum over arcs. Of arcs if it is 2. */
typedef struct {
    counted_shape counted;
    unsigned roots;
    graphlet_pass pass; /* Of an arc column. */
    arc_shape name;     /* SHAPE_COUNT for a sum. */
    column_sum sum;     /* Its `column` is set in any case. */
    uint32_t needs;     /* A bit for each shared work, with that of the columns that it reads. */
    bool is_conditioned;
    hub_choice hubs;
} planned_column;

typedef struct {
    column_product factors;
    unsigned total; /* The graph_total that stands in for the product, or NO_TOTAL. */
} planned_hom;

typedef struct {
    orbit_list list;
    bool induced;
    bool conditions; /* Fills the columns of pairs by conditioning, and not by their pass. */
    bool has_larger_patterns;

    planned_column columns[MAX_PLANNED_COLUMNS];
    unsigned column_count;
    uint32_t needs;

    planned_hom homs[MAX_ORBITS];
    unsigned homs_used;

    orbit_equation equations[MAX_ORBITS];
    uint8_t equation_orbits[MAX_ORBITS];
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

/* A pattern of any size has a closed form if it falls into few enough and small enough parts at some arc. */
typedef struct {
    uint32_t needs;
    uint8_t arc; /* As a bit of the pattern's arcs. */
} pattern_split;

/* The one whose shared work costs least; false if there is none. The scratch plan starts zeroed, and is
 * faster the more it has served. */
bool split_pattern(formula_plan *scratch, const pattern_id *canonical, const double costs[SHARED_WORK_COUNT],
                   pattern_split *split);

/* Adds the columns of a homomorphism count, but no equation. Gives the pairs that the count keeps apart. */
planned_hom formula_plan_add_hom(formula_plan *plan, const pattern_id *canonical, pattern_split split,
                                 uint64_t *apart);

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
bool reads_linear_column(const formula_plan *plan, const column_product *hom);

/* Whether its pass counts on either arc of an edge, which leaves the two to be added. */
bool shape_needs_mirror(arc_shape name);
