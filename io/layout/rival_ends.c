/* Looks for another pair of columns that would make as good an edge list as the chosen ends. */
#include "io/layout/columns.h"
#include "prims/integers.h"

/* Such as names beside ids: both pairs give the same graph. */
static bool is_same_graph(const sample_profile *profile, const pair_fit *chosen, const pair_fit *other)
{
    bool same = true;
    for (unsigned side = 0; side < 2; side++) {
        size_t both[2] = {chosen->columns[side], other->columns[side]};
        size_t pairs = distinct_pairs(profile, both);
        same &= pairs == profile->columns[both[0]].distinct && pairs == profile->columns[both[1]].distinct;
    }
    return same && chosen->shared == other->shared && (chosen->shared || chosen->strength > PAIR_WEAK);
}

/* Within a tenth. Ids of one graph do, even where the sample is too small for them to meet. */
static bool reach_equally_far(const column_profile *a, const column_profile *b)
{
    return max_u64(a->largest, b->largest) - min_u64(a->largest, b->largest) <=
           min_u64(a->largest, b->largest) / 10;
}

/* Small numbers are shared by chance, as weights and ids are, so they count only where something is wrong
 * with the chosen pair: its first column is a layer, a time or a row number, or its rows repeat each
 * other. */
static bool numbers_fit_better(const sample_profile *profile, const pair_fit *chosen, const pair_fit *other)
{
    enum { MANY_IDS = 50 };
    const column_profile *first = &profile->columns[chosen->columns[0]];
    const column_profile *second = &profile->columns[chosen->columns[1]];
    const column_profile *ends[] = {&profile->columns[other->columns[0]],
                                    &profile->columns[other->columns[1]]};
    size_t most = max_u64(ends[0]->distinct, ends[1]->distinct);
    bool shares_more = other->shared > 2 && other->shared > chosen->shared;
    if (shares_more && 4 * chosen->pairs < 3 * other->pairs && other->shared > 2 * chosen->shared) {
        return other->columns[0] != chosen->columns[0] || chosen->strength > PAIR_WEAK;
    }
    /* The first ends of a sorted list are as small as its weights. */
    if (chosen->strength > PAIR_WEAK || other->columns[0] == chosen->columns[0]) {
        return false;
    }
    bool is_next = other->columns[0] == chosen->columns[1] && other->columns[1] == other->columns[0] + 1;
    bool counts_rows = first->counts_rows && !second->counts_rows;
    bool is_layer =
        2 * first->distinct <= most && 4 * chosen->pairs < 3 * profile->rows && other->pairs > chosen->pairs;
    bool is_out_of_range = first->largest / 2 > second->largest || second->largest / 2 > first->largest;
    return (is_layer && shares_more) ||
           ((counts_rows || !chosen->shared) && other->shared >= chosen->shared &&
            other->shared > TELLING_ROWS && 3 * other->shared > most) ||
           (is_next && counts_rows && ends[1]->distinct >= MANY_IDS) ||
           (is_next && is_out_of_range && min_u64(ends[0]->distinct, ends[1]->distinct) >= MANY_IDS &&
            reach_equally_far(ends[0], ends[1]));
}

static bool fits_as_well(const list_layout *layout, const pair_fit *chosen, pair_fit *other)
{
    const sample_profile *profile = &layout->profile;
    bool is_headed = other->strength > PAIR_NONE;
    bool is_unsure = chosen->strength <= PAIR_WEAK;
    bool shares_more = !layout->bipartite && other->shared > 2 && other->shared >= chosen->shared;
    if (!is_headed && !shares_more &&
        (!is_unsure || layout->bipartite || (other->numeric && !is_end(layout, other->columns[0])))) {
        return false;
    }
    other->pairs = distinct_pairs(profile, other->columns);
    if (is_same_graph(profile, chosen, other)) {
        return false;
    }
    if (is_headed || !chosen->of_ids) {
        return other->pairs >= chosen->pairs || (shares_more && (is_unsure || !chosen->of_ids));
    }
    if (other->numeric) {
        return numbers_fit_better(profile, chosen, other);
    }
    /* Text is shared only by columns of one kind. */
    bool is_apart = !is_end(layout, other->columns[0]) && !is_end(layout, other->columns[1]);
    bool has_few_edges =
        is_unsure && is_apart && 20 * chosen->pairs <= profile->rows && other->pairs >= 10 * chosen->pairs;
    return has_few_edges ||
           (shares_more && (other->pairs >= chosen->pairs || other->shared > 4 * chosen->shared));
}

/* Finds the other pair of columns that fits best, if one fits as well as the chosen ends. */
static bool find_rival(const list_layout *layout, const pair_fit *chosen, pair_fit *rival)
{
    size_t width = layout->profile.width;
    size_t weight = layout->options->has_min_weight ? layout->rows.columns[WEIGHT_COLUMN] : SIZE_MAX;
    bool found = false;
    for (size_t first = first_data_column(layout); first < width; first++) {
        for (size_t second = first + 1; second < width; second++) {
            if ((is_end(layout, first) && is_end(layout, second)) || first == weight || second == weight ||
                !holds_ids(layout, first) || !holds_ids(layout, second)) {
                continue;
            }
            pair_fit other = fit_of(layout, first, second);
            bool is_better = !found || (other.strength > 0) > (rival->strength > 0) ||
                             ((other.strength > 0) == (rival->strength > 0) && other.shared > rival->shared);
            if (is_better && fits_as_well(layout, chosen, &other)) {
                *rival = other;
                found = true;
            }
        }
    }
    return found;
}

bool warn_of_other_ends(const list_layout *layout)
{
    const size_t *columns = layout->rows.columns;
    if (layout->declares_columns || !are_profiled(&layout->profile, columns)) {
        return false;
    }
    pair_fit chosen = fit_of(layout, columns[0], columns[1]);
    pair_fit rival = {0};
    chosen.pairs = distinct_pairs(&layout->profile, columns);
    if (!layout->bipartite && chosen.numeric && chosen.shared &&
        name_two_kinds(heading_of(layout, columns[0]), heading_of(layout, columns[1]))) {
        source_tell(layout->source, GMINE_WARNING, layout->header.line,
                    "%s and %s seem to be different kinds of thing, but equal numbers in them were read as "
                    "one vertex; --bipartite keeps them apart",
                    column_text(layout, columns[0]).text, column_text(layout, columns[1]).text);
    }
    if (layout->given_count || !find_rival(layout, &chosen, &rival)) {
        return false;
    }
    source_tell(layout->source, GMINE_WARNING, layout->sample.rows[layout->first_row].line,
                "the ends were read from %s and %s, but %s and %s fit as well or better; --columns %s takes "
                "those, and --columns %s confirms these",
                column_text(layout, columns[0]).text, column_text(layout, columns[1]).text,
                column_text(layout, rival.columns[0]).text, column_text(layout, rival.columns[1]).text,
                columns_text(layout, rival.columns).text, columns_text(layout, columns).text);
    return true;
}
