#include "engine/graphlet/plan/formula_plan.h"

#include <math.h>

#include "engine/graphlet/plan/column_plan.h"
#include "engine/pattern/quotients.h"
#include "engine/runtime/host_memory.h"

/* These totals count only mappings that keep all vertices apart. */
static const struct {
    const char *name;
    uint32_t needs;
} graph_totals[TOTAL_COUNT + 1] = {
    [TOTAL_5_WALKS] = {"5-cycle", 1 << PASS_5_CYCLE_TOTAL},
    [TOTAL_K23] = {"k23", 1 << PASS_PAIR_TOTALS},
    [TOTAL_K23_PLUS_EDGE] = {"k23-plus-edge", 1 << PASS_PAIR_TOTALS | NEEDS_COMMON_NEIGHBOURS},
    [TOTAL_WHEEL] = {"wheel", 1 << PASS_LINKS | NEEDS_COMMON_NEIGHBOURS},
    [TOTAL_5_CLIQUE] = {"5-clique", 1 << WORK_5_CLIQUE_TOTAL},
};

static unsigned total_for(const formula_plan *plan, const counted_shape *counted)
{
    bool has_totals = plan->list.root == ROOT_NONE && counted->size == MAX_GRAPHLET_SIZE;
    for (unsigned total = 0; has_totals && total < TOTAL_COUNT; total++) {
        bool is_avoided = plan->conditions && graph_totals[total].needs >> PASS_PAIR_TOTALS & 1U;
        if (graph_totals[total].name && !is_avoided &&
            pattern_named(graph_totals[total].name).arcs == counted->edges) {
            return total;
        }
    }
    return NO_TOTAL;
}

static uint32_t needs_of_hom(const formula_plan *plan, const planned_hom *hom)
{
    return graph_totals[hom->total].needs | needs_of_product(plan, &hom->factors);
}

enum { ANY_ARC = 64 };

/* Notes in `counted` what the homomorphism count keeps apart. */
static planned_hom hom_for(formula_plan *plan, counted_shape *counted, unsigned arc)
{
    planned_hom hom = {.total = total_for(plan, counted)};
    if (hom.total != NO_TOTAL) {
        counted->apart = UINT64_MAX;
    } else if (arc == ANY_ARC) {
        hom.factors = cheapest_product(plan, counted, plan->list.root == ROOT_VERTEX ? 1U : UINT32_MAX);
    } else {
        hom.factors = factorise_at(plan, counted, arc);
    }
    plan->needs |= needs_of_hom(plan, &hom);
    if (plan->needs >> PASS_TRIANGLES & 1U) {
        add_triangle_column(plan);
    }
    return hom;
}

bool split_pattern(formula_plan *scratch, const pattern_id *canonical, const double costs[SHARED_WORK_COUNT],
                   pattern_split *split)
{
    double least = INFINITY;
    for (uint64_t left = canonical->arcs; left; left &= left - 1) {
        counted_shape counted = {canonical->arcs, 0, canonical->size};
        unsigned arc = lowest_one(left);
        if (arc / 8 > arc % 8 || !splits_at(&counted, arc)) {
            continue;
        }
        planned_hom hom = hom_for(scratch, &counted, arc);
        uint32_t needs = needs_of_hom(scratch, &hom);
        double cost = 0;
        for (uint32_t work = needs; work; work &= work - 1) {
            cost += costs[lowest_one(work)];
        }
        if (cost < least) {
            least = cost;
            *split = (pattern_split){needs, (uint8_t)arc};
        }
    }
    return !isinf(least);
}

planned_hom formula_plan_add_hom(formula_plan *plan, const pattern_id *canonical, pattern_split split,
                                 uint64_t *apart)
{
    counted_shape counted = {canonical->arcs, 0, canonical->size};
    plan->has_larger_patterns |= canonical->size > MAX_GRAPHLET_SIZE;
    planned_hom hom = hom_for(plan, &counted, split.arc);
    *apart = counted.apart;
    return hom;
}

typedef struct {
    const formula_plan *plan;
    int32_t occurrences[MAX_ORBITS];
} quotient_counts;

/* A quotient counts the mappings of its own orbit, and of each graphlet that it is part of if counts are
 * induced. */
static gmine_status count_quotient(void *state, const pattern_id *quotient)
{
    quotient_counts *counts = state;
    unsigned present = pair_set(quotient->arcs);
    unsigned all_pairs = (1U << quotient->size * (quotient->size - 1) / 2) - 1;
    unsigned absent = counts->plan->induced ? all_pairs & ~present : 0;
    unsigned added = 0;
    do {
        counts->occurrences[counts->plan->list.numbers[present | added]]++;
        added = (added - absent) & absent;
    } while (added);
    return GMINE_OK;
}

/* An orbit occurs once in its own homomorphism count, beside smaller and denser ones only, so the recursion
 * ends. */
static void solve(formula_plan *plan, unsigned number)
{
    if (plan->solved[number]) {
        return;
    }
    plan->solved[number] = true;
    counted_shape counted = {plan->list.orbits[number].arcs, 0, plan->list.orbits[number].size};
    plan->weights[number][plan->homs_used] = 1;
    plan->homs[plan->homs_used++] = hom_for(plan, &counted, plan->list.root == ROOT_EDGE ? 1 : ANY_ARC);
    quotient_counts counts = {.plan = plan};
    (void)for_each_quotient(&(pattern_id){.arcs = counted.edges, .size = counted.size}, counted.apart,
                            count_quotient, &counts);
    const int32_t *occurrences = counts.occurrences;
    for (unsigned other = 0; other < plan->list.count; other++) {
        if (occurrences[other] && other != number) {
            solve(plan, other);
            for (unsigned hom = 0; hom < plan->homs_used; hom++) {
                plan->weights[number][hom] -= occurrences[other] * plan->weights[other][hom];
            }
        }
    }
}

void formula_plan_add(formula_plan *plan, unsigned orbit_number)
{
    solve(plan, orbit_number);
    uint32_t first = plan->equation_count ? plan->equations[plan->equation_count - 1].end : 0;
    orbit_equation equation = {first, first, plan->list.orbits[orbit_number].symmetries};
    for (uint32_t hom = 0; hom < plan->homs_used; hom++) {
        if (plan->weights[orbit_number][hom]) {
            plan->weighted_homs[equation.end++] = (weighted_hom){plan->weights[orbit_number][hom], hom};
        }
    }
    plan->equation_orbits[plan->equation_count] = (uint8_t)orbit_number;
    plan->equations[plan->equation_count++] = equation;
}

gmine_status formula_plan_create(gmine_context *context, orbit_root root, unsigned max_size, bool induced,
                                 formula_plan **plan)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(context, *plan, 1));
    list_orbits(root, max_size, &(*plan)->list);
    (*plan)->induced = induced;
    return GMINE_OK;
}
