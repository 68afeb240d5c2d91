#include "engine/graphlet/plan/column_plan.h"

/* The columns that have code of their own. The arc runs from 0 to 1. */
static const struct {
    const char *edges, *apart;
    graphlet_pass pass;
    bool mirrored;
} arc_shapes[SHAPE_COUNT] = {
    [SHAPE_TRIANGLE] = {"01 02 12", "", PASS_TRIANGLES, true},
    [SHAPE_4_CYCLE] = {"01 12 23 03", "02 13", PASS_4_CYCLES, true},
    [SHAPE_4_CLIQUE] = {"01 02 03 12 13 23", "", PASS_CLIQUES, true},
    [SHAPE_5_CLIQUE] = {"01 02 03 04 12 13 14 23 24 34", "", PASS_CLIQUES, true},
    [SHAPE_5_CYCLE] = {"01 12 23 34 04", "02 03 13 14 24", PASS_5_CYCLES, true},
    [SHAPE_BANNER] = {"01 12 23 03 24", "02 13", PASS_WEIGHTED_4_CYCLES, false},
    [SHAPE_HOUSE_WALL] = {"01 12 23 03 14 24", "02 13", PASS_WEIGHTED_4_CYCLES, false},
    [SHAPE_HOUSE_FLOOR] = {"01 12 23 03 24 34", "02 13", PASS_WEIGHTED_4_CYCLES, true},
    [SHAPE_K23] = {"01 12 23 03 04 24", "02 13 14 34", PASS_PAIRS, false},
    [SHAPE_K23_PLUS_EDGE_PATH] = {"01 12 23 03 04 24 34", "02", PASS_PAIRS, false},
    [SHAPE_K23_PLUS_EDGE_SIDE] = {"01 12 23 03 04 24 13", "02", PASS_PAIRS, false},
    [SHAPE_K23_PLUS_EDGE_CHORD] = {"01 02 12 03 13 24 34", "23", PASS_PAIRS, true},
    [SHAPE_TAILED_4_CLIQUE] = {"01 02 03 12 13 23 24", "", PASS_LINKS, false},
    [SHAPE_HATTED_4_CLIQUE_SIDE] = {"01 02 03 12 13 23 04 24", "", PASS_LINKS, false},
    [SHAPE_HATTED_4_CLIQUE_BASE] = {"01 02 03 12 13 23 24 34", "", PASS_LINKS, false},
    [SHAPE_WHEEL_SPOKE] = {"01 02 03 04 12 13 24 34", "14 23", PASS_LINKS, false},
    [SHAPE_WHEEL_RIM] = {"01 02 12 23 24 03 34 14", "04 13", PASS_LINKS, true},
    [SHAPE_5_CLIQUE_LESS_EDGE_INNER] = {"01 02 12 03 13 23 04 14 24", "", PASS_LINKS, false},
    [SHAPE_5_CLIQUE_LESS_EDGE_OUTER] = {"01 02 03 12 13 23 04 24 34", "", PASS_LINKS, false},
};

bool shape_needs_mirror(arc_shape name)
{
    return arc_shapes[name].mirrored;
}

static bool uses_common_neighbours(graphlet_pass pass)
{
    return pass == PASS_5_CYCLES || pass == PASS_PAIRS || pass == PASS_LINKS;
}

/* Only the order matters: it picks the edge at which a graphlet is taken apart. */
static unsigned column_cost(const planned_column *column)
{
    if (column->roots == 1) {
        return 1;
    }
    bool walks_twice = column->name == SHAPE_WHEEL_RIM || column->name == SHAPE_HATTED_4_CLIQUE_BASE ||
                       column->name == SHAPE_5_CLIQUE_LESS_EDGE_OUTER;
    bool is_costly = uses_common_neighbours(column->pass) || column->pass == PASS_WEIGHTED_4_CYCLES;
    return 10U + 100U * is_costly + 1000U * walks_twice;
}

unsigned formula_column_count(const formula_plan *plan, unsigned roots)
{
    unsigned count = 0;
    for (unsigned i = 0; i < plan->column_count; i++) {
        count += plan->columns[i].roots == roots;
    }
    return count;
}

static bool reads_arc_column(const column_product *hom, unsigned column)
{
    bool reads = false;
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        reads |= part->place > AT_HEAD && part->column == column;
    }
    return reads;
}

/* All but the triangles place two of a product's three further vertices, so no product has two of them. */
bool column_adds_linearly(const formula_plan *plan, const planned_column *column)
{
    bool is_linear = plan->list.root == ROOT_NONE && !plan->has_larger_patterns && column->roots == 2 &&
                     column->name != SHAPE_TRIANGLE;
    for (const planned_column *other = plan->columns; other < plan->columns + plan->column_count; other++) {
        is_linear &= !reads_arc_column(&other->sum.first, column->sum.column) &&
                     !reads_arc_column(&other->sum.second, column->sum.column);
    }
    return is_linear;
}

bool reads_linear_column(const formula_plan *plan, const column_product *hom)
{
    bool reads = false;
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        reads |= column_adds_linearly(plan, column) && reads_arc_column(hom, column->sum.column);
    }
    return reads;
}

static bool touches(const counted_shape *whole, unsigned part, unsigned vertex)
{
    return arcs_from(whole->edges, vertex) & part;
}

/* Adds to `whole` the pairs that one of its parts keeps apart. The part's vertex i is order[i]. */
static void keep_apart(counted_shape *whole, uint64_t apart, const uint8_t *order)
{
    for (; apart; apart &= apart - 1) {
        whole->apart |= arc_bit(order[lowest_one(apart) / 8], order[lowest_one(apart) % 8]);
    }
}

/* Whether `part` is this shape under another numbering of its roots and of its other vertices. If so, it
 * keeps the same pairs apart from now on, and `place` tells whether the roots are exchanged. */
static bool match_shape(counted_shape *part, unsigned roots, const counted_shape *known, uint8_t *place)
{
    if (part->size != known->size || count_ones(part->edges) != count_ones(known->edges)) {
        return false;
    }
    uint8_t order[MAX_GRAPHLET_SIZE] = {0, 1, 2, 3, 4};
    do {
        do {
            if (arcs_renumbered(part->edges, order, part->size) == known->edges) {
                keep_apart(part, known->apart, order);
                *place = order[0] ? AT_REVERSE : AT_ARC;
                return true;
            }
        } while (next_permutation(order + roots, part->size - roots));
    } while (next_permutation(order, roots));
    return false;
}

static bool find_column(const formula_plan *plan, counted_shape *part, unsigned roots, column_factor *found)
{
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->roots == roots && match_shape(part, roots, &column->counted, &found->place)) {
            found->column = column->sum.column;
            if (column->name != SHAPE_COUNT && shape_needs_mirror(column->name)) {
                found->place = AT_EITHER_ARC;
            }
            return true;
        }
    }
    return false;
}

uint32_t needs_of_product(const formula_plan *plan, const column_product *hom)
{
    uint32_t needs = 0;
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
             column++) {
            bool is_read =
                column->sum.column == part->column && (column->roots == 2) == (part->place > AT_HEAD);
            needs |= is_read ? column->needs : 0;
        }
    }
    return needs;
}

static void add_column(formula_plan *plan, planned_column column)
{
    column.sum.column = (uint8_t)formula_column_count(plan, column.roots);
    column.needs |= needs_of_product(plan, &column.sum.first) | needs_of_product(plan, &column.sum.second);
    plan->columns[plan->column_count++] = column;
}

static column_product factorise(formula_plan *plan, counted_shape *whole, unsigned tail, unsigned head,
                                unsigned rest);

static unsigned beside_arc(const counted_shape *whole, unsigned arc)
{
    return ((1U << whole->size) - 1) & ~(1U << arc / 8 | 1U << arc % 8);
}

column_product factorise_at(formula_plan *plan, counted_shape *whole, unsigned arc)
{
    return factorise(plan, whole, arc / 8, arc % 8, beside_arc(whole, arc));
}

column_product cheapest_product(formula_plan *plan, counted_shape *whole, unsigned tails)
{
    unsigned best_arc = 0;
    unsigned best_cost = UINT32_MAX;
    unsigned known = plan->column_count;
    for (uint64_t left = whole->edges; left; left &= left - 1) {
        unsigned arc = lowest_one(left);
        if (tails >> arc / 8 & 1U) {
            counted_shape trial = *whole;
            factorise_at(plan, &trial, arc);
            unsigned cost = 0;
            while (plan->column_count > known) {
                cost += column_cost(&plan->columns[--plan->column_count]);
            }
            best_arc = cost < best_cost ? arc : best_arc;
            best_cost = min_u32(cost, best_cost);
        }
    }
    return factorise_at(plan, whole, best_arc);
}

/* Every shape without code of its own has a common neighbour of the arc's ends that leaves no part touching
 * both ends of the arc. */
static void add_triangle_sum(formula_plan *plan, counted_shape counted)
{
    unsigned further = (1U << counted.size) - 4;
    unsigned common_neighbours = arcs_from(counted.edges, 0) & arcs_from(counted.edges, 1);
    for (; common_neighbours; common_neighbours &= common_neighbours - 1) {
        unsigned common = lowest_one(common_neighbours);
        unsigned rest = further & ~(1U << common);
        unsigned far_parts = 0;
        for (unsigned left = rest, part = 0; left; left &= ~part) {
            part = first_connected_part(counted.edges, left);
            far_parts |= touches(&counted, part, 1) ? part : 0;
        }
        if (!touches(&counted, far_parts, 0)) {
            column_sum sum = {.first = factorise(plan, &counted, 0, common, rest & ~far_parts)};
            sum.second = factorise(plan, &counted, 1, common, far_parts);
            add_column(plan, (planned_column){counted, 2, PASS_TRIANGLE_SUMS, SHAPE_COUNT, sum,
                                              .needs = 1 << PASS_TRIANGLE_SUMS});
            return;
        }
    }
}

static planned_column named_column(const formula_plan *plan, counted_shape named, arc_shape name)
{
    graphlet_pass pass = arc_shapes[name].pass;
    planned_column column = {.counted = named, .roots = 2, .pass = pass, .name = name};
    if (plan->conditions && pass == PASS_PAIRS) {
        column.is_conditioned = true;
        column.counted.apart = 0;
    } else {
        column.needs = 1U << pass | (uses_common_neighbours(pass) ? NEEDS_COMMON_NEIGHBOURS : 0) |
                       (name == SHAPE_HOUSE_WALL || name == SHAPE_HOUSE_FLOOR ? 1U << PASS_TRIANGLES : 0) |
                       (name == SHAPE_5_CLIQUE ? 1U << WORK_5_CLIQUE_COLUMN : 0);
    }
    return column;
}

static bool add_named_column(formula_plan *plan, counted_shape part)
{
    for (arc_shape name = 0; name < SHAPE_COUNT; name++) {
        counted_shape named = {pattern_from_digits(arc_shapes[name].edges, false).arcs,
                               pattern_from_digits(arc_shapes[name].apart, false).arcs, 0};
        named.size = (bit_width(named.edges) + 7) / 8;
        uint8_t place = 0;
        if (match_shape(&part, 2, &named, &place)) {
            add_column(plan, named_column(plan, named, name));
            return true;
        }
    }
    return false;
}

static void add_vertex_sum(formula_plan *plan, counted_shape counted)
{
    column_sum sum = {.first = cheapest_product(plan, &counted, 1U)};
    add_column(plan, (planned_column){.counted = counted, .roots = 1, .name = SHAPE_COUNT, .sum = sum});
}

/* `order` holds the roots that the vertices hang from. */
static column_factor column_for(formula_plan *plan, counted_shape *whole, uint8_t *order, unsigned roots,
                                unsigned vertices)
{
    unsigned size = roots;
    for (; vertices; vertices &= vertices - 1) {
        order[size++] = (uint8_t)lowest_one(vertices);
    }
    counted_shape part = {arcs_renumbered(whole->edges, order, size), 0, size};
    column_factor found = {0};
    if (!find_column(plan, &part, roots, &found)) {
        if (roots == 1) {
            add_vertex_sum(plan, part);
        } else if (!add_named_column(plan, part)) {
            add_triangle_sum(plan, part);
        }
        find_column(plan, &part, roots, &found);
    }
    keep_apart(whole, part.apart, order);
    return found;
}

/* The mappings of the vertices in `rest`, given those of an arc. */
static column_product factorise(formula_plan *plan, counted_shape *whole, unsigned tail, unsigned head,
                                unsigned rest)
{
    column_product hom = {0};
    for (unsigned part = 0; rest; rest &= ~part) {
        part = first_connected_part(whole->edges, rest);
        bool at_tail = touches(whole, part, tail);
        bool at_both = at_tail && touches(whole, part, head);
        uint8_t order[MAX_PATTERN_SIZE] = {(uint8_t)(at_tail ? tail : head), (uint8_t)head};
        column_factor found = column_for(plan, whole, order, at_both ? 2 : 1, part);
        if (!at_both) {
            found.place = at_tail ? AT_TAIL : AT_HEAD;
        }
        hom.factors[hom.count++] = found;
    }
    return hom;
}

bool splits_at(const counted_shape *whole, unsigned arc)
{
    unsigned rest = beside_arc(whole, arc);
    for (unsigned parts = 0; rest && parts < MAX_FACTORS; parts++) {
        unsigned part = first_connected_part(whole->edges, rest);
        rest &= count_ones(part) <= MAX_GRAPHLET_SIZE - 2 ? ~part : rest;
    }
    return !rest;
}

void add_triangle_column(formula_plan *plan)
{
    factorise_at(
        plan, &(counted_shape){pattern_from_digits(arc_shapes[SHAPE_TRIANGLE].edges, false).arcs, 0, 3}, 1);
}
