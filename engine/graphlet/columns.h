/* The passes behind the closed forms of up to 5 vertices and the orbits.
 *
 * An arc is a position in `neighbours`: an edge seen from one end, its tail. A column holds, for every arc or
 * vertex, the number of ways to map one small shape onto it. Passes fill the columns, and a homomorphism
 * count is a sum of products of columns. Each pass is written once, in passes/, and a back end supplies only
 * memory and threads. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/graphlet/hub_classes.h"

BEGIN_C_LINKAGE

enum { MAX_FACTORS = 3, MAX_SUMS = 80 };

typedef enum { AT_TAIL, AT_HEAD, AT_ARC, AT_REVERSE, AT_EITHER_ARC } factor_place;

/* A vertex column read at one end of an arc, or an arc column read in one direction, or in either if they
 * agree. */
typedef struct {
    uint8_t column, place;
} column_factor;

typedef struct {
    uint8_t count;
    column_factor factors[MAX_FACTORS];
} column_product;

/* For a vertex, the sum of `first` over its arcs. For an arc, the sum over the common neighbours of its ends
 * of `first` on the arc from its tail to that neighbour, times `second` on the arc from its head. */
typedef struct {
    uint8_t column;
    column_product first, second;
} column_sum;

/* The arc columns that are no such sums. column_plan.c has their shapes. */
typedef enum {
    SHAPE_TRIANGLE,
    SHAPE_4_CYCLE,
    SHAPE_4_CLIQUE,
    SHAPE_5_CLIQUE,
    SHAPE_5_CYCLE,
    SHAPE_BANNER,
    SHAPE_HOUSE_WALL,
    SHAPE_HOUSE_FLOOR,
    SHAPE_K23,
    SHAPE_K23_PLUS_EDGE_PATH,
    SHAPE_K23_PLUS_EDGE_SIDE,
    SHAPE_K23_PLUS_EDGE_CHORD,
    SHAPE_TAILED_4_CLIQUE,
    SHAPE_HATTED_4_CLIQUE_SIDE,
    SHAPE_HATTED_4_CLIQUE_BASE,
    SHAPE_WHEEL_SPOKE,
    SHAPE_WHEEL_RIM,
    SHAPE_5_CLIQUE_LESS_EDGE_INNER,
    SHAPE_5_CLIQUE_LESS_EDGE_OUTER,
    SHAPE_COUNT
} arc_shape;

/* Mappings into the whole graph, for patterns whose total costs much less than their columns. */
typedef enum {
    TOTAL_5_WALKS,
    TOTAL_5_WALKS_OFF_CYCLES,
    TOTAL_K23,
    TOTAL_K23_PLUS_EDGE,
    TOTAL_WHEEL,
    TOTAL_5_CLIQUE, /* From the clique operators. */
    TOTAL_COUNT
} graph_total;

/* A copy has one for each automorphism. */
enum {
    K23_AUTOMORPHISMS = 12,
    K23_PLUS_EDGE_AUTOMORPHISMS = 4,
    WHEEL_AUTOMORPHISMS = 8,
    CLIQUE_MAPPINGS = 5 * 4 * 3 * 2
};

/* An orbit's count is a weighted sum of homomorphism counts, divided by its symmetries. */
typedef struct {
    int32_t weight;
    uint32_t hom;
} weighted_hom;

typedef struct {
    uint32_t first, end; /* Among the weighted homomorphism counts. */
    uint32_t symmetries;
} orbit_equation;

/* The vertices or edges whose homomorphism counts are being found. */
typedef struct {
    uint64_t first, count;
    uint64_t first_arc, end_arc;
    count_total *homs; /* Row by row, one for each of the sums. */
    orbit_equation *equations;
    weighted_hom *weighted_homs;
    uint32_t equation_count;
    uint64_t *low_words, *high_words; /* Of the counts, row by row. */
    uint32_t *has_wide_count;         /* Set by a count of 2^63 or more. */
} row_batch;

/* While streaming, the columns are those of one range of roots. An arc that starts outside it has a
 * *stand-in*: after the range's own arcs come their reverses, and then for each common neighbour the arc to
 * it from the head. */
typedef struct {
    uint32_t first_root, root_count; /* None if the graph is read in place. */
    uint64_t first_arc, arc_count;
    uint32_t *
        lower_counts; /* By arc: its common neighbours below its head. They come last, and the others rise. */
    uint32_t *chord_triangles; /* By common neighbour: those on the arc to it from the head. */
    const degree_run *degree_runs;
    uint32_t degree_run_count;
} link_range;

/* All that a pass reads and writes. The pointers are a back end's own, and NULL for what is not wanted. */
typedef struct {
    csr_view graph;

    uint32_t *reverse_positions; /* By arc: the tail's position among the head's neighbours. */
    uint64_t *arc_columns, *vertex_columns;
    uint64_t *shapes[SHAPE_COUNT];
    count_total *totals;

    /* Each arc lists the common neighbours of its ends, as positions among its tail's neighbours. An arc and
     * its reverse list them in the same order. */
    uint64_t *common_starts;
    uint32_t *common_neighbours;
    uint32_t *common_to_list;
    link_range range;

    /* Each triangle is counted once at each corner, on the arc to the highest other corner. */
    uint64_t *triangle_tops;
    uint32_t first_paired_vertex; /* Vertices of lower degree are in none of the pair passes' shapes. */
    hub_classes hubs;
    uint64_t *mirrored;
    uint32_t *edge_triangles; /* While ranks exchange them. */

    uint32_t sum_count;
    column_sum sums[MAX_SUMS];
    row_batch rows;
} graphlet_columns;

/* Passes in which a thread group takes one vertex, or for PASS_LINKS one arc. */
typedef enum {
    PASS_TRIANGLES,
    PASS_TRIANGLE_SUMS,
    PASS_COMMON_NEIGHBOURS,
    PASS_CLIQUES,
    PASS_4_CYCLES,
    PASS_WEIGHTED_4_CYCLES,
    PASS_5_CYCLES,
    PASS_5_CYCLE_TOTAL,
    PASS_PAIRS,
    PASS_PAIR_TOTALS,
    PASS_LINKS,
    PASS_COUNT
} graphlet_pass;

/* Steps in which one thread takes one item. */
typedef enum {
    STEP_REVERSE_ARCS,     /* By edge. */
    STEP_PACK_TRIANGLES,   /* By edge. */
    STEP_UNPACK_TRIANGLES, /* By edge. */
    STEP_MIRROR,           /* By arc. */
    STEP_COUNT_COMMON,     /* By arc. */
    STEP_VERTEX_SUMS,      /* By run of arcs. */
    STEP_GRAPH_HOMS,       /* By run of arcs. The batch's rows take turns, to spread the additions. */
    STEP_VERTEX_HOMS,      /* By run of the batch's arcs. */
    STEP_EDGE_HOMS,        /* By row. */
    STEP_SOLVE,            /* By count. */
} graphlet_step;

enum { ARCS_PER_RUN = 8 };

static inline const char *pass_stage(graphlet_pass pass)
{
    static const char *const stages[PASS_COUNT] = {
        "counting triangles",         "summing over triangles",     "listing triangles", "counting cliques",
        "counting 4-cycles",          "counting 4-cycles",          "counting 5-cycles", "counting 5-cycles",
        "counting common neighbours", "counting common neighbours", "counting wheels"};
    return stages[pass];
}

/* The columns are the sink. A pass takes the tasks in the work's partition, and a step all of its items. */
gmine_status cpu_run_pass(const gmine_graph *graph, graphlet_pass pass, work_unit work,
                          const graphlet_columns *columns);
gmine_status cuda_run_pass(const gmine_graph *graph, graphlet_pass pass, work_unit work,
                           const graphlet_columns *columns);

typedef struct {
    graphlet_step step;
    uint64_t item_count;
} step_plan;

gmine_status cpu_run_step(const gmine_graph *graph, step_plan plan, work_unit work,
                          const graphlet_columns *columns);
gmine_status cuda_run_step(const gmine_graph *graph, step_plan plan, work_unit work,
                           const graphlet_columns *columns);

END_C_LINKAGE
