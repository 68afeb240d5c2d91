#include "engine/match/plan/graph_model.h"

#include <math.h>

#include "engine/runtime/cost_model.h"

void model_add_degree(graph_model *model, uint32_t degree, uint32_t vertex_count)
{
    if (!degree) {
        return;
    }
    unsigned tier = (unsigned)((double)DEGREE_CLASSES * log(degree) / log(model->max_degree + 1));
    double step = pow(degree, 1 / (double)STEPS_PER_POWER);
    double term = vertex_count / model->edge_ends;
    for (unsigned power = 0; power < DEGREE_POWERS; power++) {
        model->sums[power][min_u32(tier, DEGREE_CLASSES - 1)] += term;
        term *= step;
    }
}

static double total_of(const double *by_class)
{
    double total = 0;
    for (unsigned tier = 0; tier < DEGREE_CLASSES; tier++) {
        total += by_class[tier];
    }
    return total;
}

double model_wedges(const graph_model *model)
{
    return model->edge_ends * total_of(model->sums[(size_t)2 * STEPS_PER_POWER]);
}

/* The sum over all choices of classes that keep the bounds, which form a forest. Planning spends most of its
 * time here, so only a vertex that bounds another gets weights of its own. */
static double sum_over_classes(const graph_model *model, const pattern_part *part, unsigned vertices,
                               const unsigned *powers)
{
    double own_weights[MAX_PATTERN_SIZE][DEGREE_CLASSES];
    unsigned bounding = 0;
    for (unsigned position = part->order_count; position--;) {
        unsigned vertex = part->order[position];
        unsigned bound = part->bounds[vertex];
        if (bound == vertex) {
            continue;
        }
        const double *weights = bounding >> vertex & 1U ? own_weights[vertex] : model->sums[powers[vertex]];
        const double *before = bounding >> bound & 1U ? own_weights[bound] : model->sums[powers[bound]];
        double beyond = 0;
        for (unsigned i = 0; i < DEGREE_CLASSES; i++) {
            unsigned tier = part->rising ? DEGREE_CLASSES - 1 - i : i;
            own_weights[bound][tier] = before[tier] * (beyond + weights[tier] / 2);
            beyond += weights[tier];
        }
        bounding |= 1U << bound;
        vertices &= ~(1U << vertex);
    }
    double product = model->edge_ends;
    for (; vertices; vertices &= vertices - 1) {
        unsigned vertex = lowest_one(vertices);
        product *= total_of(bounding >> vertex & 1U ? own_weights[vertex] : model->sums[powers[vertex]]);
    }
    return product;
}

/* Spreads the degrees of a spanning tree over the vertices, so that no one tree has to be chosen. Returns
 * the chance that the other edges and the labels fit. */
static double spread_powers(const graph_model *model, const pattern_part *part, unsigned *powers)
{
    unsigned size = count_ones(part->vertices);
    unsigned ends = 0;
    for (unsigned left = part->vertices; left; left &= left - 1) {
        unsigned vertex = lowest_one(left);
        ends += powers[vertex] = count_ones(arcs_from(part->edges, vertex) & part->vertices);
    }
    double chance = 1;
    for (unsigned left = part->vertices; left; left &= left - 1) {
        unsigned *power = &powers[lowest_one(left)];
        *power = size < 3 ? *power * STEPS_PER_POWER
                          : STEPS_PER_POWER + (*power - 1) * (size - 2) * STEPS_PER_POWER / (ends - size);
        chance /= part->labelled ? max_u32(model->label_count, 1) : 1;
    }
    double density = model->edge_ends / (model->vertices * model->vertices + 1);
    for (unsigned edge = size; edge <= ends / 2; edge++) {
        double closing = edge == size ? first_closing_chance : later_closing_chance;
        chance *= density > closing ? density : closing;
    }
    return chance;
}

double expected_mappings(const graph_model *model, const pattern_part *part)
{
    unsigned powers[MAX_PATTERN_SIZE] = {0};
    double chance = spread_powers(model, part, powers);
    return chance * sum_over_classes(model, part, part->vertices, powers);
}

double expected_extensions(const graph_model *model, const pattern_part *part, unsigned parent,
                           unsigned added)
{
    unsigned powers[MAX_PATTERN_SIZE] = {0};
    double chance = spread_powers(model, part, powers);
    powers[parent] += STEPS_PER_POWER;
    powers[added] = STEPS_PER_POWER;
    return chance * sum_over_classes(model, part, part->vertices | 1U << added, powers);
}
