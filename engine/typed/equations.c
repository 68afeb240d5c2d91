#include "engine/typed/equations.h"

#include "engine/typed/typed_census.h"

enum { MAX_REMOVALS = 32 };

/* The sparser patterns to which a shape's copies count, each as the bits that it lacks. */
typedef struct {
    packed_pattern masks[MAX_REMOVALS];
    unsigned count;
} removals;

static pattern_id edges_of(pattern_packing packing, packed_pattern packed)
{
    pattern_id pattern = unpack_pattern(packing, packed);
    pattern.arcs = arcs_undirected(pattern.arcs);
    return pattern;
}

/* Whether the passes count these two as a pair around the other vertices. */
static bool is_counted_pair(const pattern_id *edges, unsigned u, unsigned v)
{
    unsigned rest = all_vertices(edges) & ~(1U << u | 1U << v);
    return arcs_from(edges->arcs, u) & rest && arcs_from(edges->arcs, v) & rest &&
           pattern_is_connected(edges->arcs, rest);
}

/* Adds the cycles that go on from a path that starts at vertex 0. */
static void add_cycles(pattern_packing packing, packed_pattern packed, uint64_t edges, const uint8_t *path,
                       unsigned length, removals *found)
{
    uint8_t longer[MAX_TYPED_SIZE] = {0};
    unsigned visited = 0;
    packed_pattern others = packed_shape(packing, packed) << link_shift(packing, 0, 1);
    for (unsigned i = 0; i < length; i++) {
        unsigned next = path[(i + 1) % length];
        longer[i] = path[i];
        visited |= 1U << path[i];
        others &= ~pack_link(packing, min_u32(path[i], next), max_u32(path[i], next),
                             (1U << packing.link_bits) - 1);
    }
    unsigned around = arcs_from(edges, path[length - 1]);
    if (length == packing.size && around & 1U && path[1] < path[length - 1] && others) {
        found->masks[found->count++] = others;
    }
    for (unsigned left = around & ~visited; left && length < MAX_TYPED_SIZE; left &= left - 1) {
        longer[length] = (uint8_t)lowest_one(left);
        add_cycles(packing, packed, edges, longer, length + 1, found);
    }
}

/* Returns how often the passes count each induced copy under its own pattern. */
static unsigned find_removals(pattern_packing packing, packed_pattern packed, removals *found)
{
    pattern_id edges = edges_of(packing, packed);
    unsigned times = 0;
    for (unsigned v = 1; v < packing.size; v++) {
        for (unsigned u = 0; u < v; u++) {
            if (is_counted_pair(&edges, u, v) && edges.arcs & arc_bit(u, v)) {
                found->masks[found->count++] = pack_link(packing, u, v, (1U << packing.link_bits) - 1);
            } else {
                times += is_counted_pair(&edges, u, v);
            }
        }
    }
    if (packing.size > 3) {
        add_cycles(packing, packed, edges.arcs, (const uint8_t[]){0}, 1, found);
    }
    /* A lone edge is seen from both ends; cycles and cliques are counted once. */
    return packing.size == 2 ? 2 : max_u32(times, 1);
}

/* Appends the rows from `first` to `end` once for each removal. */
static gmine_status append_sparser(gmine_context *context, const keyed_count *first, const keyed_count *end,
                                   const removals *removed, packed_list *sparser)
{
    for (const keyed_count *row = first; row < end; row++) {
        keyed_count rows[MAX_REMOVALS];
        for (unsigned i = 0; i < removed->count; i++) {
            rows[i] = (keyed_count){row->key & ~removed->masks[i], row->low, row->high};
        }
        RETURN_IF_FAILED(removed->count && count_of_row(row)
                             ? packed_list_append(context, sparser, rows, removed->count)
                             : GMINE_OK);
    }
    return GMINE_OK;
}

static void divide_rows(keyed_count *first, const keyed_count *end, unsigned divisor)
{
    for (keyed_count *row = first; row < end && divisor > 1; row++) {
        *row = row_of_count(row->key, row->high ? count_of_row(row) / divisor : row->low / divisor);
    }
}

/* Settles the patterns with so many edges, and lists what their copies have added to sparser ones. */
static gmine_status settle(gmine_context *context, const packed_list *census, unsigned edges,
                           packed_list *sparser)
{
    for (uint64_t first = 0, end = 0; first < census->row_count; first = end) {
        packed_pattern pattern = census->rows[first].key;
        end = end_of_shape(census, first);
        if (count_ones(edges_of(census->packing, pattern).arcs) == 2 * edges) {
            removals removed = {0};
            divide_rows(census->rows + first, census->rows + end,
                        find_removals(census->packing, pattern, &removed));
            RETURN_IF_FAILED(
                append_sparser(context, census->rows + first, census->rows + end, &removed, sparser));
        }
    }
    return GMINE_OK;
}

/* Both are merged, and the census has every row of the other. */
static void subtract(const packed_list *census, const packed_list *counted)
{
    for (uint64_t i = 0, row = 0; i < counted->row_count && row < census->row_count; row++) {
        keyed_count *own = &census->rows[row];
        if (own->key == counted->rows[i].key) {
            *own = row_of_count(own->key, count_of_row(own) - count_of_row(&counted->rows[i++]));
        }
    }
}

gmine_status solve_for_induced(work_unit work, packed_list *census)
{
    unsigned size = census->packing.size;
    packed_list sparser = {.packing = census->packing};
    gmine_status status = GMINE_OK;
    for (unsigned edges = size * (size - 1) / 2; edges + 1 >= size; edges--) {
        sparser.row_count = 0;
        TRY(settle(work.context, census, edges, &sparser));
        TRY(packed_list_merge(work, &sparser));
        subtract(census, &sparser);
    }
    uint64_t kept = 0;
    for (uint64_t row = 0; row < census->row_count; row++) {
        census->rows[kept] = census->rows[row];
        kept += count_of_row(&census->rows[row]) != 0;
    }
    census->row_count = kept;
done:
    packed_list_free(&sparser);
    return status;
}

/* Hands each row's count to every connected pattern that has one edge or arc less. */
static gmine_status delete_one_arc(work_unit work, const packed_list *from, packed_list *to)
{
    pattern_packing packing = from->packing;
    for (uint64_t first = 0, end = 0; first < from->row_count; first = end) {
        packed_pattern pattern = from->rows[first].key;
        removals removed = {0};
        for (uint64_t left = packed_shape(packing, pattern); left; left &= left - 1) {
            packed_pattern mask = (left & -left) << link_shift(packing, 0, 1);
            pattern_id sparser = unpack_pattern(packing, pattern & ~mask);
            removed.masks[removed.count] = mask;
            removed.count += pattern_is_connected(sparser.arcs, all_vertices(&sparser));
        }
        end = end_of_shape(from, first);
        RETURN_IF_FAILED(append_sparser(work.context, from->rows + first, from->rows + end, &removed, to));
    }
    return packed_list_merge(work, to);
}

/* The sum of D^t / t!, as in catalogue.c. */
gmine_status induced_to_non_induced(work_unit work, packed_list *census)
{
    packed_list term = {.packing = census->packing};
    packed_list next = term;
    gmine_status status = GMINE_OK;
    TRY(delete_one_arc(work, census, &term));
    for (unsigned deleted = 1; term.row_count; deleted++) {
        divide_rows(term.rows, term.rows + term.row_count, deleted);
        TRY(packed_list_append(work.context, census, term.rows, term.row_count));
        TRY(delete_one_arc(work, &term, &next));
        packed_list_free(&term);
        term = next;
        next = (packed_list){.packing = census->packing};
    }
    TRY(packed_list_merge(work, census));
done:
    packed_list_free(&term);
    packed_list_free(&next);
    return status;
}
