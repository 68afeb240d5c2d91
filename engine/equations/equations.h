/* Exact counts of given patterns, each by the method that is fastest on this graph.
 *
 * Where two vertices of a pattern may coincide, a method has counted a quotient pattern. So its sum is a
 * multiple of the count that is wanted, plus multiples of the counts of those: one equation. The quotients
 * get methods and equations too, each once, and the system is solved from the smallest pattern up. */
#pragma once

#include "engine/equations/methods.h"
#include "engine/pattern/tally.h"

typedef struct {
    chosen_method chosen;
    uint64_t apart;      /* The pairs that the method gives different vertices. */
    uint32_t symmetries; /* The mappings that one unit of its sum stands for. */
    uint32_t automorphisms;
    planned_hom hom; /* If it is by columns. */
    int64_t weight;  /* For counts by row: what each of its mappings adds to its row. */
    count128 sum;
} equation;

/* It starts with the first four fields set. The patterns are connected, and canonical apart from their
 * pins. Free it even after a failure. */
typedef struct {
    const gmine_graph *graph;
    match_kind kind;
    const scratch_budget *budget; /* NULL for what the back end can spare. */
    pattern_tally patterns;

    pattern_tally rows; /* Those and their quotients, from the largest down, in step with the equations. */
    equation *equations;
    formula_plan *columns;
    pass_times passes;
    table_reach tables;
    time_estimate tables_time, time;
    bool was_on_gpu;
} equation_system;

/* Chooses the methods, and so estimates the time. Every rank takes part, and gets the same system. */
gmine_status equations_prepare(equation_system *system, work_unit work);

/* These two prepare it if that has not been done, or if the graph has moved since. */

/* Sets the counts of the patterns, summed over the ranks. */
gmine_status equations_count(equation_system *system, work_unit work);

/* Adds this rank's part of the mappings that put the one pattern's pins at each of the sink's rows. Quotients
 * keep their pins too. The sink's one count bounds every row, and if it has overflowed they are wrong. */
gmine_status equations_credit(equation_system *system, work_unit work, result_sink sink);

/* One line, for people, on how the first row is counted. */
void equations_text(const equation_system *system, char text[PLAN_TEXT_SIZE]);

void equations_free(equation_system *system);
