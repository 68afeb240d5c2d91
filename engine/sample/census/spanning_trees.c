#include "engine/sample/census/spanning_trees.h"

#include <string.h>

#include "engine/pattern/catalogue.h"
#include "engine/runtime/passes/cpu_passes.h"

enum { SHAPES_PER_THREAD = 64 };

static bool is_leaf(const pattern_id *tree, unsigned vertex)
{
    return count_ones(arcs_from(tree->arcs, vertex)) == 1;
}

/* The middle of a longest path, where the most subtrees are equal. */
static unsigned centre_of(const pattern_id *tree)
{
    unsigned left = all_vertices(tree);
    while (count_ones(left) > 2) {
        unsigned before = left;
        for (unsigned vertex = 0; vertex < tree->size; vertex++) {
            left &= count_ones(arcs_from(tree->arcs, vertex) & before) == 1 ? ~(1U << vertex) : ~0U;
        }
    }
    return lowest_one(left);
}

static void find_subtrees(spanning_tree *tree)
{
    for (unsigned position = tree->inner_count; position--;) {
        subtree below = {.inner_neighbours = position > 0};
        for (unsigned child = position + 1; child < tree->size; child++) {
            if (tree->parents[child] == position && child >= tree->inner_count) {
                below.leaves++;
            } else if (tree->parents[child] == position) {
                below.inner_neighbours++;
                below.children[below.child_count++] = tree->subtree_at[child];
            }
        }
        uint8_t number = 0;
        while (number < tree->subtree_count && memcmp(&tree->subtrees[number], &below, sizeof below)) {
            number++;
        }
        tree->subtree_count = (uint8_t)max_u32(tree->subtree_count, number + 1U);
        tree->subtrees[number] = below;
        tree->subtree_at[position] = number;
    }
}

static spanning_tree laid_out(const pattern_id *shape)
{
    spanning_tree tree = {.size = 1};
    uint8_t order[MAX_PATTERN_SIZE] = {(uint8_t)centre_of(shape)};
    unsigned placed = 1U << order[0];
    for (unsigned takes_leaves = 0; takes_leaves < 2; takes_leaves++) {
        tree.inner_count = tree.size;
        for (uint8_t parent = 0; parent < tree.size; parent++) {
            for (unsigned left = arcs_from(shape->arcs, order[parent]) & ~placed; left; left &= left - 1) {
                if (is_leaf(shape, lowest_one(left)) == takes_leaves) {
                    placed |= left & -left;
                    tree.parents[tree.size] = parent;
                    order[tree.size++] = (uint8_t)lowest_one(left);
                }
            }
        }
    }
    tree.edges = pattern_renumbered(shape, order, shape->size).arcs;
    find_subtrees(&tree);
    return tree;
}

static uint32_t mappings_from(const spanning_tree *tree, uint64_t shape, unsigned position, unsigned unused,
                              uint8_t *images)
{
    unsigned choices = position ? arcs_from(shape, images[tree->parents[position]]) & unused : unused;
    if (position + 1 == tree->size) {
        return count_ones(choices);
    }
    uint32_t mappings = 0;
    for (; choices; choices &= choices - 1) {
        images[position] = (uint8_t)lowest_one(choices);
        mappings += mappings_from(tree, shape, position + 1, unused & ~(choices & -choices), images);
    }
    return mappings;
}

static void count_mappings(const void *shared, uint64_t first, uint64_t end)
{
    const tree_catalogue *catalogue = shared;
    uint8_t images[MAX_PATTERN_SIZE] = {0};
    for (uint64_t number = first; number < end; number++) {
        const pattern_id *shape = &catalogue->shapes.rows[number].pattern;
        for (unsigned tree = 0; tree < catalogue->tree_count; tree++) {
            catalogue->mappings[number][tree] =
                mappings_from(&catalogue->trees[tree], shape->arcs, 0, all_vertices(shape), images);
        }
    }
}

gmine_status tree_catalogue_create(work_unit work, unsigned size, tree_catalogue *catalogue)
{
    pattern_tally *shapes = &catalogue->shapes;
    RETURN_IF_FAILED(catalogue_add(work.context, size, false, shapes));
    tally_sort(shapes);
    for (const pattern_count *row = shapes->rows;
         row < shapes->rows + shapes->row_count && count_ones(row->pattern.arcs) == 2 * (size - 1); row++) {
        catalogue->trees[catalogue->tree_count++] = laid_out(&row->pattern);
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, catalogue->mappings, shapes->row_count));
    return run_steps(work, "planning", shapes->row_count, SHAPES_PER_THREAD, count_mappings, catalogue);
}

void tree_catalogue_free(tree_catalogue *catalogue)
{
    tally_free(&catalogue->shapes);
    host_free(catalogue->mappings);
}

size_t shape_of_pattern(const tree_catalogue *catalogue, const pattern_id *pattern)
{
    /* The arcs of a canonical pattern do not depend on its labels. */
    pattern_id shape = {.arcs = arcs_undirected(pattern->arcs), .size = pattern->size};
    const pattern_count *row = tally_find(&catalogue->shapes, &shape);
    if (!row) {
        shape = pattern_canonical(&shape);
        row = tally_find(&catalogue->shapes, &shape);
    }
    return (size_t)(row - catalogue->shapes.rows);
}
