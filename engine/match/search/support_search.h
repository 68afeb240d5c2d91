/* Decides which vertices can play one role of a pattern, with the backtracker.
 *
 * The search stops at the first match and marks every vertex in it, so most candidates are never searched
 * from. */
#pragma once

#include "engine/match/search/backtracker.h"

typedef struct {
    uint64_t first_role; /* The pattern's, in the round's array. */
    uint32_t size, role;
    uint32_t spare; /* The failures that the pattern can bear and still be frequent. */
    uint32_t failures;
} support_search;

/* No two searches may belong to one pattern. All arrays are in job memory. */
typedef struct {
    candidate_graph graph;
    domain_bits bits;
    const search_role *roles;
    const query_link *links;
    support_search *searches;
    const uint64_t *starts; /* The running sums of the searches' words, and their total. */
    uint64_t search_count, word_count, role_count;
    uint32_t largest_size;
} support_round;

/* The search over one word of the role's domain. */
typedef struct {
    backtracker b;
    support_search *search;
    uint32_t first_vertex, untried;
} word_search;

/* Roles with many placed neighbours come first, since they fail soonest, and leaves last. */
HOST_DEVICE void order_roles(const backtracker *b, unsigned first)
{
    role_set placed = role_bit(first);
    for (unsigned depth = 1; depth < b->size; depth++) {
        unsigned best = 0;
        FOR_EACH_ROLE (role, first_roles(b->size) & ~placed) {
            role_set neighbours = b->roles[role].neighbours;
            unsigned merit = MAX_QUERY_SIZE * count_ones(neighbours & placed) + count_ones(neighbours);
            b->frames[depth].role = merit > best ? role : b->frames[depth].role;
            best = max_u32(best, merit);
        }
        placed |= role_bit(b->frames[depth].role);
    }
}

/* The caller sets the backtracker's frames and images. */
HOST_DEVICE_INLINED void word_search_start(word_search *state, const support_round *round, uint64_t word)
{
    uint64_t index = segment_of(round->starts, round->search_count, word);
    backtracker *b = &state->b;
    state->search = &round->searches[index];
    b->graph = &round->graph;
    b->roles = round->roles + state->search->first_role;
    b->links = round->links;
    b->bits = round->bits;
    b->size = state->search->size;
    b->depth = 0;
    const domain *range = &b->roles[state->search->role].range;
    uint64_t place = range->first_word + word - round->starts[index];
    state->first_vertex = range->first_vertex + 32 * (uint32_t)(word - round->starts[index]);
    state->untried = SHARED_LOAD(b->bits.allowed[place]) & ~SHARED_LOAD(b->bits.found[place]);
    if (state->untried) {
        order_roles(b, state->search->role);
    }
}

/* Returns false once every vertex of the word is settled, or the pattern cannot be frequent. */
HOST_DEVICE_INLINED bool word_search_step(word_search *state)
{
    backtracker *b = &state->b;
    support_search *search = state->search;
    if (!b->depth) {
        if (!state->untried || SHARED_LOAD(search->failures) > search->spare) {
            return false;
        }
        vertex_list none = {b->images, 0};
        b->images[search->role] = state->first_vertex + lowest_one(state->untried);
        b->placed = role_bit(search->role);
        state->untried &= state->untried - 1;
        (void)push_frame(b, search->role, none, 0);
        open_next_role(b);
    }
    backtrack_step(b, GOAL_SUPPORT);
    if (!b->depth && !b->placed) {
        domain_remove(b->bits.allowed, &b->roles[search->role].range, b->images[search->role]);
        atomic_add_u32(&search->failures, 1);
    }
    FOR_EACH_ROLE (role, b->depth ? 0 : b->placed) {
        domain_add(b->bits.found, &b->roles[role].range, b->images[role]);
    }
    return true;
}
