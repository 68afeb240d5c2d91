/* The open roles fall into components that share no constraint and no candidate. Their counts multiply, and
 * each depends on only a few images. */
#pragma once

#include "engine/match/search/candidate_sets.h"

/* What can be reached from the role by constraints, without leaving `within`. */
HOST_DEVICE role_set linked_closure(const backtracker *b, unsigned role, role_set within)
{
    role_set reached = role_bit(role);
    for (role_set frontier = reached; frontier && within & ~reached;) {
        role_set fresh = b->roles[lowest_one(frontier)].linked & within & ~reached;
        frontier = (frontier & (frontier - 1)) | fresh;
        reached |= fresh;
    }
    return reached;
}

/* For two roles that each have a candidate of the other. */
HOST_DEVICE bool may_collide(const backtracker *b, unsigned first, unsigned second)
{
    const candidate_set *x = &b->worker->sets[first];
    const candidate_set *y = &b->worker->sets[second];
    if (!is_touched(b, first) || !is_touched(b, second)) {
        return true;
    }
    unsigned taken = count_ones(x->taken & y->taken);
    return x->sketch & y->sketch && count_shared(x->list, y->list, taken + 1) > taken;
}

/* The one that holds the lowest of the open roles. */
HOST_DEVICE role_set first_component(const backtracker *b, role_set open)
{
    role_set component = linked_closure(b, lowest_one(open), open);
    for (role_set unseen = component; unseen && open & ~component;) {
        unsigned role = lowest_one(unseen);
        unseen &= unseen - 1;
        FOR_EACH_ROLE (other, b->worker->sets[role].reach & open & ~component) {
            if (!has_role(component, other) && has_role(b->worker->sets[other].reach, role) &&
                may_collide(b, role, other)) {
                role_set joined = linked_closure(b, other, open & ~component);
                component |= joined;
                unseen |= joined;
            }
        }
    }
    return component;
}

/* The images of the roles that it is linked to, and then those of any others that are among its candidates,
 * rising. */
HOST_DEVICE void key_of_component(const backtracker *b, role_set component, cache_key *key)
{
    role_set boundary = 0;
    role_set takers = 0;
    FOR_EACH_ROLE (role, component) {
        boundary |= b->roles[role].linked & b->placed;
        takers |= b->worker->sets[role].taken;
    }
    /* What depends on every image is never met again. */
    if (count_ones(boundary | takers) > KEY_VERTICES || boundary == b->placed) {
        key->words[0] = 0;
        return;
    }
    uint32_t vertices[KEY_VERTICES];
    unsigned count = 0;
    FOR_EACH_ROLE (role, boundary) {
        vertices[count++] = b->images[role];
    }
    unsigned fixed = count;
    FOR_EACH_ROLE (role, takers & ~boundary) {
        unsigned place = count++;
        for (; place > fixed && vertices[place - 1] > b->images[role]; place--) {
            vertices[place] = vertices[place - 1];
        }
        vertices[place] = b->images[role];
    }
    make_key(component, vertices, count, key);
}

HOST_DEVICE void remember_count(const backtracker *b, const cache_key *key, count128 count)
{
    const search_plan *plan = b->plan;
    if (key->words[0] &&
        !cache_add(&plan->cache, &plan->control->cache_words, &b->worker->room, key, count)) {
        SHARED_STORE(plan->control->pauses, 1);
    }
}
