/* In a sparse graph most homomorphism counts of a row are 0, so a core goes through the others, and adds each
 * to the equations that have it. */
#include "engine/graphlet/cpu/solving.h"

#include "engine/graphlet/orbit_list.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/passes/cpu_passes.h"

enum { ROWS_PER_THREAD = 256 };

typedef struct {
    const graphlet_columns *columns;
    uint8_t term_counts[MAX_ORBITS]; /* By homomorphism count, as are the next two. */
    uint8_t equations[MAX_ORBITS][MAX_ORBITS];
    int32_t weights[MAX_ORBITS][MAX_ORBITS];
} terms_by_hom;

/* Returns false unless the counts fit a word. The mappings then do, since they are no more than their own. */
static bool add_narrow_terms(const terms_by_hom *terms, const count_total *homs, uint64_t *sums)
{
    uint64_t wide = 0;
    for (unsigned hom = 0; hom < terms->columns->sum_count; hom++) {
        uint64_t value = homs[hom].words[0];
        wide |= value >> 63 | homs[hom].words[1] | homs[hom].words[2];
        for (unsigned i = 0; value && i < terms->term_counts[hom]; i++) {
            sums[terms->equations[hom][i]] += value * (uint64_t)terms->weights[hom][i];
        }
    }
    return !wide;
}

static void solve_some_rows(const void *shared, uint64_t first, uint64_t end)
{
    const terms_by_hom *terms = shared;
    const row_batch *rows = &terms->columns->rows;
    unsigned count = rows->equation_count;
    for (uint64_t row = first; row < end; row++) {
        uint64_t *sums = memset(rows->low_words + row * count, 0, count * sizeof *sums);
        memset(rows->high_words + row * count, 0, count * sizeof *sums);
        bool is_narrow = add_narrow_terms(terms, rows->homs + row * terms->columns->sum_count, sums);
        for (unsigned i = 0; i < count; i++) {
            if (!is_narrow) {
                solve_count(terms->columns, row * count + i);
            } else if (sums[i]) {
                sums[i] /= rows->equations[i].symmetries;
            }
        }
    }
}

gmine_status solve_by_rows(work_unit work, const graphlet_columns *columns)
{
    const row_batch *rows = &columns->rows;
    terms_by_hom terms = {.columns = columns};
    for (unsigned equation = 0; equation < rows->equation_count; equation++) {
        for (uint32_t i = rows->equations[equation].first; i < rows->equations[equation].end; i++) {
            weighted_hom term = rows->weighted_homs[i];
            terms.equations[term.hom][terms.term_counts[term.hom]] = (uint8_t)equation;
            terms.weights[term.hom][terms.term_counts[term.hom]++] = term.weight;
        }
    }
    return run_steps(work, "summing over edges", rows->count, ROWS_PER_THREAD, solve_some_rows, &terms);
}
