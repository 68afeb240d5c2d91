#include "engine/pattern/query_symmetry.h"

#include <string.h>

/* Colours are hashes, so they compare between two colourings. A collision can only cost time, because every
 * automorphism is checked against the edges. */
typedef struct {
    uint64_t of[MAX_QUERY_SIZE];
} colouring;

static role_set cell_of(const query_graph *query, const colouring *colours, uint64_t colour)
{
    role_set cell = 0;
    for (unsigned v = 0; v < query->size; v++) {
        cell |= (role_set)(colours->of[v] == colour) << v;
    }
    return cell;
}

static unsigned count_cells(const query_graph *query, const colouring *colours)
{
    unsigned count = 0;
    for (role_set left = first_roles(query->size); left; count++) {
        left &= ~cell_of(query, colours, colours->of[lowest_one(left)]);
    }
    return count;
}

static void refine(const query_graph *query, colouring *colours)
{
    for (unsigned before = 0, cells = count_cells(query, colours); before < cells && cells < query->size;) {
        uint64_t seen[MAX_QUERY_SIZE];
        memcpy(seen, colours->of, query->size * sizeof *seen);
        for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
            uint64_t kind = (uint64_t)edge->label << 2 | (uint64_t)edge->forbidden << 1;
            seen[edge->from] += mix_bits(colours->of[edge->to] ^ kind);
            seen[edge->to] += mix_bits(colours->of[edge->from] ^ (kind | query->directed));
        }
        for (unsigned v = 0; v < query->size; v++) {
            colours->of[v] = mix_bits(seen[v]);
        }
        before = cells;
        cells = count_cells(query, colours);
    }
}

static void start_colouring(const query_graph *query, colouring *colours)
{
    for (unsigned v = 0; v < query->size; v++) {
        colours->of[v] =
            mix_bits(((uint64_t)query->anchors[v] << 32 | query->labels[v]) + 0x9e3779b97f4a7c15U);
    }
    refine(query, colours);
}

static void single_out(const query_graph *query, const colouring *colours, unsigned vertex, colouring *finer)
{
    memmove(finer->of, colours->of, query->size * sizeof *finer->of);
    finer->of[vertex] = mix_bits(~finer->of[vertex]);
    refine(query, finer);
}

/* The cell of the lowest colour that several vertices share; empty if there is none. */
static role_set first_shared_cell(const query_graph *query, const colouring *colours)
{
    role_set first = 0;
    for (role_set left = first_roles(query->size), cell = 0; left; left &= ~cell) {
        uint64_t colour = colours->of[lowest_one(left)];
        cell = cell_of(query, colours, colour);
        first = cell & (cell - 1) && (!first || colour < colours->of[lowest_one(first)]) ? cell : first;
    }
    return first;
}

static bool is_automorphism(const query_graph *query, const uint8_t *images)
{
    bool keeps = true;
    for (unsigned v = 0; keeps && v < query->size; v++) {
        keeps =
            query->labels[v] == query->labels[images[v]] && query->anchors[v] == query->anchors[images[v]];
    }
    for (const query_edge *edge = query->edges; keeps && edge < query->edges + query->edge_count; edge++) {
        keeps = (images[edge->from] == edge->from && images[edge->to] == edge->to) ||
                query_has_edge(
                    query, (query_edge){edge->label, images[edge->from], images[edge->to], edge->forbidden});
    }
    return keeps;
}

/* Looks for an automorphism that takes one colouring to the other. It first tries the one that moves least.
 */
static bool find_automorphism(const query_graph *query, const colouring *from, const colouring *to,
                              uint8_t *images)
{
    for (role_set left = first_roles(query->size), cell = 0; left; left &= ~cell) {
        uint64_t colour = from->of[lowest_one(left)];
        role_set targets = cell_of(query, to, colour);
        cell = cell_of(query, from, colour);
        if (count_ones(cell) != count_ones(targets)) {
            return false;
        }
        role_set free = targets & ~cell;
        FOR_EACH_ROLE (v, cell) {
            images[v] = (uint8_t)(has_role(targets, v) ? v : lowest_one(free));
            free &= ~role_bit(images[v]);
        }
    }
    if (is_automorphism(query, images)) {
        return true;
    }
    role_set cell = first_shared_cell(query, from);
    if (!cell) {
        return false;
    }
    colouring finer_from;
    single_out(query, from, lowest_one(cell), &finer_from);
    FOR_EACH_ROLE (target, cell_of(query, to, from->of[lowest_one(cell)])) {
        colouring finer_to;
        single_out(query, to, target, &finer_to);
        if (find_automorphism(query, &finer_from, &finer_to, images)) {
            return true;
        }
    }
    return false;
}

/* Under the automorphisms that keep the colouring. */
static role_set orbit_in(const query_graph *query, const colouring *colours, unsigned vertex)
{
    role_set orbit = role_bit(vertex);
    role_set others = cell_of(query, colours, colours->of[vertex]) & ~orbit;
    colouring from;
    if (others) {
        single_out(query, colours, vertex, &from);
    }
    FOR_EACH_ROLE (other, others) {
        colouring to;
        uint8_t images[MAX_QUERY_SIZE];
        single_out(query, colours, other, &to);
        orbit |= find_automorphism(query, &from, &to, images) ? role_bit(other) : 0;
    }
    return orbit;
}

void query_stabiliser_chain(const query_graph *query, stabiliser_chain *chain)
{
    role_set neighbours[MAX_QUERY_SIZE];
    colouring colours;
    query_neighbours(query, neighbours);
    start_colouring(query, &colours);
    chain->length = 0;
    for (unsigned degree = query->size; degree; degree--) {
        for (unsigned v = 0; v < query->size; v++) {
            role_set orbit = count_ones(neighbours[v]) == degree ? orbit_in(query, &colours, v) : 0;
            if (orbit & (orbit - 1)) {
                chain->base[chain->length] = (uint8_t)v;
                chain->orbits[chain->length++] = orbit;
                single_out(query, &colours, v, &colours);
            }
        }
    }
}

void query_orbits(const query_graph *query, uint8_t lowest_alike[MAX_QUERY_SIZE])
{
    colouring colours;
    start_colouring(query, &colours);
    for (role_set left = first_roles(query->size), orbit = 0; left; left &= ~orbit) {
        orbit = orbit_in(query, &colours, lowest_one(left));
        FOR_EACH_ROLE (v, orbit) {
            lowest_alike[v] = (uint8_t)lowest_one(orbit);
        }
    }
}

typedef struct {
    const query_graph *query;
    uint8_t *order;
    query_graph *least; /* Empty at first. */
} canonical_search;

static __attribute__((noinline)) void try_numbering(const canonical_search *search, const colouring *colours)
{
    const query_graph *query = search->query;
    uint8_t order[MAX_QUERY_SIZE] = {0};
    for (unsigned v = 0; v < query->size; v++) {
        unsigned place = 0;
        for (unsigned u = 0; u < query->size; u++) {
            place += colours->of[u] < colours->of[v];
        }
        order[place] = (uint8_t)v;
    }
    query_graph numbered;
    query_renumber(query, order, &numbered);
    if (!search->least->size || query_compare(&numbered, search->least) < 0) {
        query_renumber(&numbered, NULL, search->least);
        memcpy(search->order, order, query->size);
    }
}

static void search_numberings(const canonical_search *search, const colouring *colours)
{
    role_set left = first_shared_cell(search->query, colours);
    if (!left) {
        try_numbering(search, colours);
    }
    for (; left; left &= ~orbit_in(search->query, colours, lowest_one(left))) {
        colouring finer;
        single_out(search->query, colours, lowest_one(left), &finer);
        search_numberings(search, &finer);
    }
}

void query_canonical(const query_graph *query, uint8_t order[MAX_QUERY_SIZE], query_graph *canonical)
{
    colouring colours;
    start_colouring(query, &colours);
    canonical->size = 0;
    search_numberings(&(canonical_search){query, order, canonical}, &colours);
}
