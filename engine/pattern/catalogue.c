#include "engine/pattern/catalogue.h"

/* Joins one more vertex in every possible way. A connected pattern always has a vertex that it can spare,
 * so this reaches them all. */
static gmine_status add_extensions(gmine_context *context, const pattern_id *base, bool directed,
                                   pattern_tally *tally)
{
    unsigned added = base->size;
    for (unsigned ways = 1; ways < 1U << (directed ? 2 * added : added); ways++) {
        pattern_id larger = {.arcs = base->arcs, .size = added + 1};
        for (unsigned v = 0; v < added; v++) {
            larger.arcs |= ways >> v & 1U ? arc_bit(v, added) : 0;
            larger.arcs |= ways >> (directed ? added + v : v) & 1U ? arc_bit(added, v) : 0;
        }
        larger = pattern_canonical(&larger);
        RETURN_IF_FAILED(tally_add(context, tally, &larger, 0));
    }
    return GMINE_OK;
}

gmine_status catalogue_add(gmine_context *context, unsigned size, bool directed, pattern_tally *tally)
{
    if (size == 1) {
        return tally_add(context, tally, &(pattern_id){.size = 1}, 0);
    }
    pattern_tally smaller = {0};
    gmine_status status = GMINE_OK;
    TRY(catalogue_add(context, size - 1, directed, &smaller));
    for (size_t i = 0; i < smaller.row_count; i++) {
        TRY(add_extensions(context, &smaller.rows[i].pattern, directed, tally));
    }
done:
    tally_free(&smaller);
    return status;
}

/* Hands each row's count to every connected pattern that has one edge less. */
static gmine_status delete_one_edge(gmine_context *context, bool directed, const pattern_tally *from,
                                    pattern_tally *to)
{
    for (size_t i = 0; i < from->row_count; i++) {
        const pattern_count *row = &from->rows[i];
        for (uint64_t left = row->count ? row->pattern.arcs : 0; left;) {
            unsigned arc = lowest_one(left);
            uint64_t deleted = directed ? arc_bit(arc / 8, arc % 8) : edge_bits(arc / 8, arc % 8);
            left &= ~deleted;
            pattern_id sparser = row->pattern;
            sparser.arcs &= ~deleted;
            if (pattern_is_connected(sparser.arcs, all_vertices(&sparser))) {
                sparser = pattern_canonical(&sparser);
                RETURN_IF_FAILED(tally_add(context, to, &sparser, row->count));
            }
        }
        RETURN_IF_FAILED(context_progress(context, "converting counts", (double)i / (double)from->row_count));
    }
    return GMINE_OK;
}

/* A non-induced copy is an induced one with some edges deleted. So with D for deleting one edge in every
 * way, non-induced counts are the sum of D^t / t! applied to the induced ones, and the same sum with
 * alternating signs undoes it. This needs no matrix, and serves labels and directions alike. */
static gmine_status convert(gmine_context *context, bool directed, bool alternate, pattern_tally *census)
{
    pattern_tally term = {0};
    pattern_tally next = {0};
    pattern_tally negative = {0};
    gmine_status status = GMINE_OK;
    TRY(tally_add_all(context, &term, census));
    for (unsigned deleted = 1; term.row_count; deleted++) {
        TRY(delete_one_edge(context, directed, &term, &next));
        for (size_t i = 0; i < next.row_count; i++) {
            next.rows[i].count = count_divide(next.rows[i].count, deleted);
        }
        TRY(tally_add_all(context, alternate && deleted % 2 ? &negative : census, &next));
        tally_free(&term);
        term = next;
        next = (pattern_tally){0};
    }
    for (size_t i = 0; i < negative.row_count; i++) {
        TRY(tally_add(context, census, &negative.rows[i].pattern, 0));
        pattern_count *row = tally_find(census, &negative.rows[i].pattern);
        row->count = count_subtract(row->count, negative.rows[i].count);
    }
done:
    tally_free(&term);
    tally_free(&next);
    tally_free(&negative);
    return status;
}

gmine_status census_to_induced(gmine_context *context, bool directed, pattern_tally *census)
{
    return convert(context, directed, true, census);
}

gmine_status census_to_non_induced(gmine_context *context, bool directed, pattern_tally *census)
{
    return convert(context, directed, false, census);
}
