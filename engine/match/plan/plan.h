/* A plan: how to find one pattern by backtracking, as plain data that either back end runs.
 *
 * The plan places a vertex cover of the pattern, one vertex at each level. The other vertices are free: no
 * two of them are joined, so each is only counted, and the counts are multiplied. That lets a free vertex
 * coincide with another vertex, which equations.h corrects. A plan with no free vertex finds each copy
 * exactly once. */
#pragma once

#include "engine/pattern/pattern.h"

BEGIN_C_LINKAGE

enum {
    MAX_PINS = 2,
    MAX_STORED_SETS = 8,
    MAX_PLAN_SETS = MAX_STORED_SETS + MAX_PATTERN_SIZE - 1,
    NO_LEVEL = 0xff,
    NO_SET = 0xff,
    LABEL_TEST = 1 << (MAX_PATTERN_SIZE - 1) /* The bit of the last level, which no rule looks back to. */
};

typedef struct {
    bool induced, directed, labelled;
    uint8_t pinned; /* For counts by vertex 1, and by edge 2: the pattern's first vertices, whose images name
                       the row. */
} match_kind;

HOST_DEVICE bool is_plain_kind(match_kind kind)
{
    return !(kind.directed || kind.induced || kind.labelled);
}

/* What a vertex of the graph must satisfy. The masks are of earlier levels. */
typedef struct {
    uint32_t label;
    uint32_t lowest_vertex;   /* Lower ones have too few neighbours. */
    uint8_t sources, targets; /* It has an arc from these, and to these. */
    uint8_t tests;            /* The levels whose arcs matter, and LABEL_TEST. */
    uint8_t distinct;         /* It differs from these, which nothing else ensures. */
    uint8_t bound;            /* Breaks symmetry: it lies above this level's vertex, or below. */
    uint8_t superset;         /* A stored set that holds every candidate. */
    uint8_t anchor;           /* If it is joined to no earlier level: one that is two edges away. */
    bool divides;             /* The ranks divide the matches at this level. */
} candidate_rule;

typedef enum {
    SET_STORED,  /* Kept for later levels to narrow. */
    SET_SCANNED, /* The rest are counted, for the free vertices. */
    SET_DEGREE,
    SET_COMMON /* The common neighbours of two vertices, from a pair table. */
} set_kind;

typedef struct {
    candidate_rule rule;
    uint8_t kind;
    uint8_t level;        /* The first at which it is known. */
    uint8_t multiplicity; /* The free vertices that are chosen from it. */
    uint8_t taken; /* The vertices of the cover that are surely in it. With fewer than both, a match ends. */
} plan_set;

typedef struct {
    candidate_rule steps[MAX_PATTERN_SIZE];
    plan_set sets[MAX_PLAN_SETS];          /* The stored ones come first. */
    uint16_t scans_at[MAX_PATTERN_SIZE];   /* By level, the sets that take a pass over a list, */
    uint16_t lookups_at[MAX_PATTERN_SIZE]; /* and those that do not. */
    uint8_t order[MAX_PATTERN_SIZE];       /* The pattern's vertex at each level. */
    uint8_t joined[MAX_PATTERN_SIZE]; /* By level, those whose test it surely passes: its plain neighbours. */
    uint8_t step_count, set_count, stored_count;
    match_kind kind;
    bool rising; /* Whether a bound is a lower bound. */
    bool uses_tables;
    bool counts_last_step; /* Where only the sum is wanted, its candidates need not be placed. */
    bool sums_last_step;   /* The same, though each is looked up once in a pair table. */
    uint32_t symmetries;   /* The automorphisms that keep the cover, which the plan does not repeat. */
    uint8_t pin_levels[MAX_PINS];
    int64_t row_weight; /* What each of its matches adds to its row. */
    double cost;        /* Roughly, the candidates that it tests. */
} match_plan;

/* Which vertices have a pair table while a plan runs. */
typedef enum { TABLES_NONE, TABLES_ROOT, TABLES_ALL } table_reach;

/* The choices that settle a plan. */
typedef struct {
    uint8_t order[MAX_PATTERN_SIZE];
    uint8_t anchors[MAX_PATTERN_SIZE]; /* By level. */
    uint8_t step_count;
    bool rising;
    table_reach tables;
} plan_outline;

/* How a free vertex with this many neighbours is counted. */
static inline set_kind counting_kind(match_kind kind, table_reach tables, unsigned neighbours,
                                     bool touches_root)
{
    bool has_table = tables == TABLES_ALL || (tables == TABLES_ROOT && touches_root);
    if (kind.directed || kind.labelled || neighbours > (has_table ? 2 : 1)) {
        return SET_SCANNED;
    }
    return neighbours == 1 ? SET_DEGREE : SET_COMMON;
}

/* Whether whatever plays `other` has the label and the arcs that `vertex` needs. */
bool can_stand_in(const pattern_id *pattern, unsigned other, unsigned vertex);

static inline bool are_twins(const pattern_id *pattern, unsigned u, unsigned v)
{
    return can_stand_in(pattern, u, v) && can_stand_in(pattern, v, u);
}

/* `first_of_degree` gives the graph's lowest vertex of each degree. */
void plan_build(const pattern_id *pattern, match_kind kind, const plan_outline *outline,
                const uint32_t first_of_degree[MAX_PATTERN_SIZE], match_plan *plan);

enum { PLAN_TEXT_SIZE = 1024 };

/* One line, for people. */
void plan_text(const match_plan *plan, char text[PLAN_TEXT_SIZE]);

END_C_LINKAGE
