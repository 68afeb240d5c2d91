/* Stratified samples of items whose cost rises steeply towards the last, as that of vertices does.
 *
 * The last items are all taken. Each earlier one that is drawn stands for a stratum, and the strata widen. So
 * a sample of a few dozen misses no hub. */
#pragma once

#include "prims/draws.h"

typedef struct {
    random_draws *draws;
    uint64_t left, passed, widest;
    unsigned density;
    uint64_t item;
    double width; /* The items that it stands for. */
} strata;

/* The sample grows with `density`, and with the logarithm of `count`. */
static inline strata strata_of(uint64_t count, unsigned density, random_draws *draws)
{
    strata all = {draws, count, 0, 1 + count / (8 * (uint64_t)density), density, 0, 0};
    return all;
}

static inline bool next_stratum(strata *s)
{
    uint64_t width = min_u64(min_u64(s->left, s->widest), 1 + s->passed / s->density);
    s->item = s->left - 1 - (width > 1 ? draw_below(s->draws, width) : 0);
    s->width = (double)width;
    s->left -= width;
    s->passed += width;
    return width != 0;
}

/* One of the items that are offered. Half the time it is as likely as its width, and otherwise as its width
 * times its importance: much may also follow from an item that seems unimportant. A zeroed pick is empty. */
typedef struct {
    double count; /* Of the items that all offers stand for. */
    double total, importance;
    uint32_t item;
    bool heeds_importance;
} weighted_pick;

/* The importance is above 0. */
static inline void pick_offer(weighted_pick *pick, const strata *from, uint32_t item, double importance)
{
    pick->heeds_importance = pick->count > 0 ? pick->heeds_importance : draw_below(from->draws, 2);
    pick->count += from->width;
    pick->total += from->width * importance;
    double chance =
        pick->heeds_importance ? from->width * importance / pick->total : from->width / pick->count;
    if (draw_fraction(from->draws) < chance) {
        pick->item = item;
        pick->importance = importance;
    }
}

/* The items that the picked one stands for; 0 if there is none. */
static inline double pick_weight(const weighted_pick *pick)
{
    return pick->count > 0 ? 2 / (1 / pick->count + pick->importance / pick->total) : 0;
}
