#include "engine/pattern/quotients.h"

typedef struct {
    gmine_context *context;
    const pattern_id *pattern;
    unsigned cover_size;
    uint8_t leaders[MAX_PATTERN_SIZE]; /* The first vertex of each block. The core's come first. */
    uint8_t blocks[MAX_PATTERN_SIZE];  /* By vertex. */
    pattern_tally *overlaps;
} merging;

static gmine_status add_merged(const merging *m, unsigned block_count)
{
    pattern_id merged = {.size = block_count};
    for (unsigned block = 0; block < block_count; block++) {
        merged.labels[block] = m->pattern->labels[m->leaders[block]];
    }
    for (uint64_t left = m->pattern->arcs; left; left &= left - 1) {
        merged.arcs |= arc_bit(m->blocks[lowest_one(left) / 8], m->blocks[lowest_one(left) % 8]);
    }
    merged = pattern_canonical(&merged);
    return tally_add(m->context, m->overlaps, &merged, 1);
}

/* The plan itself keeps twins apart, and leaves out the core vertices that are surely candidates. */
static bool may_join(const merging *m, unsigned independent, unsigned block, unsigned earlier_tails)
{
    const pattern_id *pattern = m->pattern;
    unsigned leader = m->leaders[block];
    bool fits = pattern->labels[leader] == pattern->labels[independent] &&
                !(pattern->arcs & edge_bits(leader, independent)) &&
                !(block < m->cover_size && can_stand_in(pattern, leader, independent));
    for (; fits && earlier_tails; earlier_tails &= earlier_tails - 1) {
        unsigned other = lowest_one(earlier_tails);
        fits = m->blocks[other] != block || !are_twins(pattern, other, independent);
    }
    return fits;
}

static gmine_status merge(merging *m, unsigned earlier_tails, unsigned later_tails, unsigned block_count)
{
    if (!later_tails) {
        return block_count < m->pattern->size ? add_merged(m, block_count) : GMINE_OK;
    }
    unsigned independent = lowest_one(later_tails);
    for (unsigned block = 0; block <= block_count; block++) {
        if (block == block_count) {
            m->leaders[block] = (uint8_t)independent;
        } else if (!may_join(m, independent, block, earlier_tails)) {
            continue;
        }
        m->blocks[independent] = (uint8_t)block;
        RETURN_IF_FAILED(merge(m, earlier_tails | 1U << independent, later_tails & (later_tails - 1),
                               block_count + (block == block_count)));
    }
    return GMINE_OK;
}

gmine_status overlaps_add(gmine_context *context, const pattern_id *pattern, const match_plan *plan,
                          pattern_tally *overlaps)
{
    merging m = {
        .context = context, .pattern = pattern, .cover_size = plan->step_count, .overlaps = overlaps};
    unsigned independents = all_vertices(pattern);
    for (uint8_t level = 0; level < plan->step_count; level++) {
        m.leaders[level] = plan->order[level];
        m.blocks[plan->order[level]] = level;
        independents &= ~(1U << plan->order[level]);
    }
    return merge(&m, 0, independents, plan->step_count);
}
