#include "engine/pattern/catalogue.h"

#include "engine/runtime/host_memory.h"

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

/* A row of a census that is being converted. */
typedef struct {
    count128 term, next_term, negative;
    uint64_t first_sparser, sparser_end; /* The end is 0 until they are found. */
} row_terms;

typedef struct {
    gmine_context *context;
    bool directed;
    pattern_tally *census;
    row_terms *terms;
    uint64_t *sparser_rows; /* From 1 on. Each term needs them, and canonical forms are dear. */
    uint64_t term_capacity, sparser_capacity, sparser_end;
} conversion;

/* The connected patterns that have one edge less, once for each way. The census gets a row for each. */
static gmine_status find_sparser_rows(conversion *c, size_t row)
{
    pattern_id pattern = c->census->rows[row].pattern;
    c->terms[row].first_sparser = c->sparser_end;
    for (uint64_t left = pattern.arcs; left;) {
        unsigned arc = lowest_one(left);
        uint64_t deleted = c->directed ? arc_bit(arc / 8, arc % 8) : edge_bits(arc / 8, arc % 8);
        left &= ~deleted;
        pattern_id sparser = pattern;
        sparser.arcs &= ~deleted;
        if (pattern_is_connected(sparser.arcs, all_vertices(&sparser))) {
            sparser = pattern_canonical(&sparser);
            RETURN_IF_FAILED(tally_add(c->context, c->census, &sparser, 0));
            RETURN_IF_FAILED(HOST_GROW(c->context, c->sparser_rows, c->sparser_capacity, c->sparser_end + 1));
            c->sparser_rows[c->sparser_end++] = (uint64_t)(tally_find(c->census, &sparser) - c->census->rows);
        }
    }
    c->terms[row].sparser_end = c->sparser_end;
    return HOST_GROW(c->context, c->terms, c->term_capacity, c->census->row_count);
}

static gmine_status delete_one_edge(conversion *c)
{
    for (size_t row = 0, count = c->census->row_count; row < count; row++) {
        if (!c->terms[row].term) {
            continue;
        }
        RETURN_IF_FAILED(c->terms[row].sparser_end ? GMINE_OK : find_sparser_rows(c, row));
        for (uint64_t i = c->terms[row].first_sparser; i < c->terms[row].sparser_end; i++) {
            row_terms *sparser = &c->terms[c->sparser_rows[i]];
            sparser->next_term = count_add(sparser->next_term, c->terms[row].term);
        }
        RETURN_IF_FAILED(context_progress(c->context, "converting counts", (double)row / (double)count));
    }
    return GMINE_OK;
}

/* Returns whether any row has one. */
static bool add_next_terms(const conversion *c, unsigned deleted, bool is_negative)
{
    bool has_term = false;
    for (size_t row = 0; row < c->census->row_count; row++) {
        row_terms *terms = &c->terms[row];
        count128 *sum = is_negative ? &terms->negative : &c->census->rows[row].count;
        terms->term = count_divide(terms->next_term, deleted);
        terms->next_term = 0;
        *sum = count_add(*sum, terms->term);
        has_term |= terms->term != 0;
    }
    return has_term;
}

/* A non-induced copy is an induced one with some edges deleted. So with D for deleting one edge in every
 * way, non-induced counts are the sum of D^t / t! applied to the induced ones, and the same sum with
 * alternating signs undoes it. This needs no matrix, and serves labels and directions alike. */
static gmine_status convert(gmine_context *context, bool directed, bool alternate, pattern_tally *census)
{
    conversion c = {context, directed, census, .sparser_end = 1};
    gmine_status status = GMINE_OK;
    TRY(HOST_GROW(context, c.terms, c.term_capacity, census->row_count));
    for (size_t row = 0; row < census->row_count; row++) {
        c.terms[row].term = census->rows[row].count;
    }
    for (unsigned deleted = 1, has_term = 1; has_term; deleted++) {
        TRY(delete_one_edge(&c));
        has_term = add_next_terms(&c, deleted, alternate && deleted % 2);
    }
    for (size_t row = 0; row < census->row_count; row++) {
        census->rows[row].count = count_subtract(census->rows[row].count, c.terms[row].negative);
    }
done:
    host_free(c.terms);
    host_free(c.sparser_rows);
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
