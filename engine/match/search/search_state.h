/* What the backtracker reads and writes. backtracker.h has the method.
 *
 * A role is a vertex of the query, and its image is the candidate that plays it for now. */
#pragma once

#include "engine/match/candidates/links.h"
#include "engine/match/search/count_cache.h"
#include "engine/match/search/domains.h"

typedef enum { GOAL_COUNT, GOAL_LIST, GOAL_SUPPORT } search_goal;

typedef struct {
    domain range; /* Its candidates lie in it. It has bits only for GOAL_SUPPORT. */
    role_set neighbours;
    role_set linked; /* By any constraint. */
    uint32_t first_link, end_link;
} search_role;

/* What counting and listing need beside that. */
typedef struct {
    role_set below, above; /* Their images must lie so, which breaks symmetry. */
    role_set rivals;       /* They share a candidate with it. */
    uint64_t first_candidate;
    uint32_t candidate_count;
} role_candidates;

/* A role's candidates, given the images so far. Until it has a placed neighbour, they are all of them. */
typedef struct {
    vertex_list list;
    role_set taken; /* The roles whose images are in the list. */
    role_set reach;
    uint64_t sketch;
} candidate_set;

typedef struct {
    candidate_set set;
    uint32_t role;
} replaced_set;

/* One level of the search. */
typedef struct {
    const uint32_t *items;
    uint32_t next, end;
    role_set conflict; /* The failing set so far; NO_FAILING_SET once there may have been a match. */
    uint32_t role;
    bool tests_links; /* The candidates do not yet keep all constraints. */
} search_frame;

#define NO_FAILING_SET UINT64_MAX

/* And what counting and listing keep for it. */
typedef struct {
    count128 sum, product; /* Over the finished candidates, and over the present one's finished parts. */
    cache_key key;
    role_set open; /* The roles that it and the levels below it place. */
    uint64_t arena_mark;
    uint32_t trail_mark;
    uint32_t first_part, end_part; /* The components that wait to be counted. */
} search_level;

enum { ANY_ROLE = MAX_QUERY_SIZE };

/* From here up, a term is the number of a root, and gets the result of all its search. */
#define FIRST_ROOT_TERM 0x80000000U

/* Where the search starts. With no pins, it has one root, and all of the query is open. */
typedef struct {
    uint32_t pin_count;
    uint32_t pins[2];       /* Roles. The second is a neighbour of the first. */
    const uint32_t *images; /* For each root, one for each pin. */
    uint32_t count;
    count128 *results;
} search_roots;

/* To place the open roles, given the images of the placed ones. */
typedef struct {
    role_set placed, open;
    uint32_t role, first_vertex, end_vertex; /* Only these candidates of this role, unless it is ANY_ROLE. */
    uint32_t term;                           /* It gets the count. */
    uint32_t images[MAX_QUERY_SIZE];
} search_task;

/* A sum or a product whose parts several workers have. */
typedef struct {
    count128 value;
    cache_key key;
    uint64_t lock;
    uint32_t parent;
    uint32_t open_parts;
    uint32_t is_used, is_product, is_zero, is_partial;
} shared_term;

/* How much of the lowest level's count a worker's term stands for. */
typedef enum { SHARES_NOTHING, SHARES_SUM, SHARES_PRODUCT } sharing_stage;

/* Zeroed, it is idle. It outlives a launch. */
typedef struct {
    search_level levels[MAX_QUERY_SIZE];
    search_frame frames[MAX_QUERY_SIZE];
    candidate_set sets[MAX_QUERY_SIZE];
    role_set parts[MAX_QUERY_SIZE];
    uint32_t images[MAX_QUERY_SIZE];
    count128 result;
    role_set placed;
    uint64_t arena_used;
    uint32_t trail_used;
    uint32_t depth, base; /* The levels under `base` have become terms. */
    uint32_t term, next_own_term;
    sharing_stage stage;
    uint32_t turns;
    cache_room room;
    bool is_busy, is_waiting, must_leave;
    search_task mail;
    uint32_t has_mail;
} search_worker;

/* What the workers share, and the host reads between launches. */
typedef struct {
    uint32_t claimed_roots, finished_roots;
    uint32_t running; /* The workers in this launch that have a task. */
    uint32_t pauses;  /* The host is needed: for the rows, or for a larger cache. */
    uint32_t row_count;
    uint32_t cache_words;
} search_control;

enum { MAX_LEAF_GROUPS = 6, MAX_LEAF_STATES = 1024 };

/* One query's search. All arrays are in job memory. */
typedef struct {
    candidate_graph graph;
    const search_role *roles;
    const role_candidates *candidates_of;
    const uint32_t *candidates;
    const query_link *links;
    role_set ordered; /* The roles that have any below or above them. */
    uint32_t size;
    search_goal goal;
    uint64_t modulus; /* Counts are taken modulo it, or with 0 may overflow. */

    search_roots roots;
    search_control *control;
    search_worker *workers;
    uint32_t worker_count;
    uint32_t steps_per_turn;
    double pause_time;      /* When a launch on the CPU ends at the latest; 0 for never. */
    uint32_t *idle_workers; /* A bit set. */
    shared_term *terms;
    uint32_t terms_each;
    count_cache cache;
    uint32_t *rows; /* With room for one more from each worker than the limit. */
    uint32_t row_limit;

    /* Each worker's scratch is a table for counting leaves, a trail, and an arena for lists. */
    char *scratch;
    uint64_t scratch_bytes, trail_offset, arena_offset;
} search_plan;

/* One thread's view of all that. */
typedef struct {
    const candidate_graph *graph;
    const search_role *roles;
    const query_link *links;
    search_frame *frames;
    uint32_t *images;
    role_set placed;
    uint32_t size, depth;

    domain_bits bits; /* For GOAL_SUPPORT; the rest is for the others. */
    const search_plan *plan;
    search_worker *worker;
    count128 *leaf_table;
    replaced_set *trail;
    uint32_t *arena;
} backtracker;

HOST_DEVICE vertex_list linked_list(const backtracker *b, unsigned role, query_link link)
{
    const domain *range = &b->roles[role].range;
    vertex_list list = layer_list(b->graph, b->images[link.other], link.layer);
    return list_below(list_from(list, range->first_vertex), range->first_vertex + range->vertex_count);
}

/* Those of the roles whose image is the vertex. */
HOST_DEVICE role_set roles_at(const backtracker *b, role_set roles, uint32_t vertex)
{
    FOR_EACH_ROLE (role, roles) {
        if (b->images[role] == vertex) {
            return role_bit(role);
        }
    }
    return 0;
}

HOST_DEVICE count128 sum_modulo(uint64_t modulus, count128 a, count128 b)
{
    return modulus ? ((uint64_t)a + (uint64_t)b) % modulus : count_add(a, b);
}

HOST_DEVICE count128 product_modulo(uint64_t modulus, count128 a, count128 b)
{
    if (modulus) {
        return a * b % modulus;
    }
    return !a || !b || count_width(a) + count_width(b) < 128 ? a * b : count_multiply(a, b);
}
