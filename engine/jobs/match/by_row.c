/* The matches that hold each vertex or edge.
 *
 * One vertex or edge of each of the query's orbits is pinned in turn, and the matches are counted by where it
 * lies. Closed forms, plans and the search can each do that without listing. */
#include <math.h>

#include "engine/equations/equations.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/cliques/cliques.h"
#include "engine/jobs/match/pinned_formulas.h"
#include "engine/jobs/match/pinned_search.h"
#include "engine/pattern/symmetry.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

typedef struct {
    running_match match;
    match_rows *rows;
    uint8_t lowest_alike[MAX_QUERY_SIZE];
    query_graph marked; /* The query, with anchors in place of its pins. */
    pattern_id graphlets[MAX_FORMULA_SIZE * MAX_FORMULA_SIZE]; /* For closed forms: one for each orbit. */
    unsigned graphlet_count;
} row_job;

/* An anchor is a constraint that no automorphism breaks, and these are no vertex of any graph. */
static void mark_pins(row_job *r, const unsigned *roles, unsigned count)
{
    query_renumber(r->match.request->query, NULL, &r->marked);
    for (unsigned pin = 0; pin < count; pin++) {
        r->marked.anchors[roles[pin]] = NO_ANCHOR - 1 - pin;
    }
}

typedef gmine_status (*pins_visitor)(row_job *r, query_pins *pins);

/* The edges at a vertex, one for each orbit of the automorphisms that hold it still. An edge between two
 * orbits of vertices is taken from the lower one alone. */
static gmine_status for_each_edge_at(row_job *r, unsigned from, pins_visitor visit)
{
    const query_graph *query = r->match.request->query;
    uint8_t alike[MAX_QUERY_SIZE];
    role_set targets = 0;
    mark_pins(r, &from, 1);
    query_orbits(&r->marked, alike);
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        targets |= !edge->forbidden && edge->from == from ? role_bit(edge->to) : 0;
        targets |= !edge->forbidden && edge->to == from && !query->directed ? role_bit(edge->from) : 0;
    }
    FOR_EACH_ROLE (to, targets) {
        if (alike[to] == to && (query->directed || r->lowest_alike[to] >= from)) {
            RETURN_IF_FAILED(visit(r, &(query_pins){.count = 2, .roles = {from, to}}));
        }
    }
    return GMINE_OK;
}

/* One orbit is enough for a graph's count, and plans mostly start from this one anyway. */
static unsigned busiest_role(const query_graph *query)
{
    unsigned degrees[MAX_QUERY_SIZE] = {0};
    unsigned busiest = 0;
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        degrees[edge->from] += !edge->forbidden;
        degrees[edge->to] += !edge->forbidden;
    }
    for (unsigned role = 0; role < query->size; role++) {
        busiest = degrees[role] > degrees[busiest] ? role : busiest;
    }
    return busiest;
}

static gmine_status for_each_orbit(row_job *r, pins_visitor visit)
{
    if (r->match.request->by_graph) {
        return visit(r, &(query_pins){.count = 1, .roles = {busiest_role(r->match.request->query)}});
    }
    for (unsigned role = 0; role < r->match.request->query->size; role++) {
        if (r->lowest_alike[role] == role) {
            RETURN_IF_FAILED(r->rows->kind == ROWS_OF_VERTICES
                                 ? visit(r, &(query_pins){.count = 1, .roles = {role}})
                                 : for_each_edge_at(r, role, visit));
        }
    }
    return GMINE_OK;
}

/* With its pins first. */
static pattern_id pinned_pattern(const query_graph *query, const query_pins *pins)
{
    pattern_id pattern = pattern_of_query(query);
    uint8_t order[MAX_PATTERN_SIZE] = {0};
    unsigned left = all_vertices(&pattern);
    for (unsigned i = 0; i < pattern.size; i++) {
        order[i] = (uint8_t)(i < min_u32(pins->count, MAX_PINS) ? pins->roles[i] : lowest_one(left));
        left &= ~(1U << order[i]);
    }
    return pattern_renumbered(&pattern, order, pattern.size);
}

/* Closed forms */

static gmine_status add_graphlet(row_job *r, query_pins *pins)
{
    r->graphlets[r->graphlet_count++] = pinned_pattern(r->match.request->query, pins);
    return GMINE_OK;
}

/* The bits of the mappings that pin one vertex: each other one is a neighbour of an earlier one. */
static double pinned_bits(const row_job *r)
{
    return (r->match.request->query->size - 1) * log2(r->match.job.graph->facts.max_degree + 1.0);
}

static gmine_status count_by_formulas(row_job *r)
{
    RETURN_IF_FAILED(for_each_orbit(r, add_graphlet));
    return count_rows_by_formulas(&r->match.job, r->graphlets, r->graphlet_count,
                                  r->match.request->query->induced, r->rows->kind, pinned_bits(r),
                                  &r->rows->counts);
}

static gmine_status count_as_clique(row_job *r)
{
    unsigned size = r->match.request->query->size;
    clique_method method = CLIQUES_BY_BEST;
    RETURN_IF_FAILED(
        job_reconsider(&r->match.job, formula_time(&r->match.job.graph->facts, min_u32(size, 3))));
    return count_cliques_by_vertex(&r->match.job, (clique_request){size, size, false}, &method,
                                   &r->rows->counts);
}

/* Equations and the search */

typedef struct {
    equation_system system;
    count128 bound;
} pinned_equations;

static gmine_status credit_rows(void *state, work_unit work, result_sink sink)
{
    pinned_equations *pinned = state;
    sink.counts = &pinned->bound;
    return equations_credit(&pinned->system, work, sink);
}

static gmine_status try_search(row_job *r, const query_pins *pins, time_estimate other, row_counts *counts)
{
    double seconds = 0;
    RETURN_IF_FAILED(time_for_search(&r->match, job_seconds(&r->match.job, other), true, &seconds));
    return seconds > 0 ? search_by_row(&r->match, pins, r->rows->kind, seconds_now() + seconds, counts)
                       : GMINE_OK;
}

/* Leaves the counts empty if they pass 128 bits. */
static gmine_status solve_by_row(row_job *r, const query_pins *pins, pinned_equations *pinned,
                                 row_counts *counts)
{
    running_job *job = &r->match.job;
    RETURN_IF_FAILED(job_reconsider(job, pinned->system.time));
    job_announce(job, job_seconds(job, pinned->system.time), "");
    RETURN_IF_FAILED(row_counts_create(job->work.context, row_numbers_of(&job->graph->facts, r->rows->kind),
                                       1, fmin(pinned_bits(r) + 1, 128), counts));
    RETURN_IF_FAILED(row_counts_collect(job->graph, job->work, credit_rows, pinned, counts));
    equations_text(&pinned->system, r->match.result->plan);
    r->match.result->plan_count += pinned->system.rows.row_count;
    if (count_overflowed(pinned->bound)) {
        row_counts_free(counts);
        return GMINE_OK;
    }
    uint64_t symmetries = 1;
    for (unsigned i = 0; i < pins->chain.length; i++) {
        symmetries *= count_ones(pins->chain.orbits[i]);
    }
    RETURN_IF_FAILED(allreduce_row_counts(job->work, counts));
    return row_counts_scale(job->work, counts, 0, 1, symmetries);
}

/* The search has its turn first, as for a total. */
static gmine_status count_by_equations(row_job *r, const query_pins *pins, row_counts *counts)
{
    running_job *job = &r->match.job;
    pinned_equations pinned = {{.graph = job->graph, .kind = kind_of_query(r->match.request->query)}, 0};
    equation_system *system = &pinned.system;
    system->kind.pinned = (uint8_t)pins->count;
    pattern_id pattern = pinned_pattern(r->match.request->query, pins);
    pattern = pattern_canonical_pinned(&pattern, pins->count);
    time_estimate rough = plan_time(&job->graph->facts, &pattern, system->kind);
    gmine_status status = GMINE_OK;
    TRY(system->kind.labelled ? try_search(r, pins, rough, counts) : GMINE_OK);
    if (counts->limbs) {
        goto done;
    }
    TRY(job_reconsider(job, rough));
    TRY(tally_add(job->work.context, &system->patterns, &pattern, 0));
    TRY(equations_prepare(system, job->work));
    TRY(system->kind.labelled ? GMINE_OK : try_search(r, pins, system->time, counts));
    TRY(counts->limbs ? GMINE_OK : solve_by_row(r, pins, &pinned, counts));
done:
    equations_free(system);
    return status;
}

/* An edge within an orbit of vertices is seen from both its ends, so all others count double until the end.
 */
static gmine_status add_orbit(row_job *r, query_pins *pins)
{
    match_rows *rows = r->rows;
    bool doubles = rows->kind == ROWS_OF_EDGES && r->lowest_alike[pins->roles[1]] != pins->roles[0];
    row_counts found = {0};
    gmine_status status = GMINE_OK;
    mark_pins(r, pins->roles, pins->count);
    query_stabiliser_chain(&r->marked, &pins->chain);
    TRY(suits_plans(r->match.request->query) ? count_by_equations(r, pins, &found) : GMINE_OK);
    TRY(found.limbs ? GMINE_OK : search_by_row(&r->match, pins, rows->kind, 0, &found));
    TRY(row_counts_add(r->match.job.work.context, &rows->counts,
                       pins->count == 1 ? rows->columns[pins->roles[0]] : 0, &found, 1U + doubles));
done:
    row_counts_free(&found);
    return status;
}

static gmine_status count_orbit_by_orbit(row_job *r, uint32_t vertex_orbits)
{
    match_rows *rows = r->rows;
    work_unit work = r->match.job.work;
    RETURN_IF_FAILED(row_counts_create(work.context, row_numbers_of(&r->match.job.graph->facts, rows->kind),
                                       rows->kind == ROWS_OF_VERTICES ? vertex_orbits : 1, 64,
                                       &rows->counts));
    RETURN_IF_FAILED(for_each_orbit(r, add_orbit));
    return row_counts_scale(work, &rows->counts, 0, 1, rows->kind == ROWS_OF_EDGES ? 2 : 1);
}

/* Each match is a mapping for every automorphism. At a vertex, those are shared among the query's vertices
 * that are alike. */
static gmine_status turn_into_mappings(row_job *r)
{
    work_unit work = r->match.job.work;
    const stabiliser_chain *chain = &r->match.chain;
    row_counts *counts = &r->rows->counts;
    double bits = 0;
    for (unsigned i = 0; i < chain->length; i++) {
        bits += log2(count_ones(chain->orbits[i]));
    }
    RETURN_IF_FAILED(row_counts_widen(work.context, counts, ceil(bits)));
    for (uint32_t column = 0; column < counts->columns; column++) {
        uint64_t alike = 0;
        for (unsigned role = 0; role < r->match.request->query->size; role++) {
            alike += r->rows->columns[role] == column;
        }
        for (unsigned i = 0; i < chain->length; i++) {
            RETURN_IF_FAILED(row_counts_scale(work, counts, column, count_ones(chain->orbits[i]), 1));
        }
        RETURN_IF_FAILED(
            row_counts_scale(work, counts, column, 1,
                             r->rows->kind == ROWS_OF_VERTICES && !r->match.request->by_graph ? alike : 1));
    }
    return GMINE_OK;
}

static gmine_status sum_by_graph(row_job *r)
{
    const query_graph *query = r->match.request->query;
    unsigned pinned = r->lowest_alike[busiest_role(query)];
    uint64_t alike = 0;
    for (unsigned role = 0; role < query->size; role++) {
        alike += r->lowest_alike[role] == pinned;
    }
    RETURN_IF_FAILED(row_counts_sum_by_graph(r->match.job.graph, &r->rows->counts));
    return row_counts_scale(r->match.job.work, &r->rows->counts, 0, 1, alike);
}

gmine_status match_by_row(label_index *by_label, const match_request *request, work_unit work,
                          match_result *result, match_rows *rows)
{
    const query_graph *query = request->query;
    row_kind edges = query->directed ? ROWS_OF_ARCS : ROWS_OF_EDGES;
    bool by_formula = has_closed_form(request) && work.context->settings.strategy != STRATEGY_PLAN;
    *rows = (match_rows){.strategy = by_formula ? STRATEGY_FORMULA : STRATEGY_PLAN,
                         .kind = request->pinned == 1 ? ROWS_OF_VERTICES : edges};
    row_job *r = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, r, 1));
    r->rows = rows;
    TRY(match_begin(by_label, request, work, result, &r->match));
    TRY(require_same_on_ranks(work, query_hash(query), GMINE_ERROR_INPUT, "pattern"));
    query_orbits(query, r->lowest_alike);
    uint8_t orbits = request->by_graph;
    for (unsigned role = 0; !request->by_graph && role < query->size; role++) {
        rows->columns[role] = r->lowest_alike[role] == role ? orbits++ : rows->columns[r->lowest_alike[role]];
    }
    if (!by_formula) {
        TRY(count_orbit_by_orbit(r, orbits));
    } else {
        TRY(is_plain_clique(query) && rows->kind == ROWS_OF_VERTICES ? count_as_clique(r)
                                                                     : count_by_formulas(r));
    }
    TRY(request->by_graph ? sum_by_graph(r) : GMINE_OK);
    TRY(request->mappings ? turn_into_mappings(r) : GMINE_OK);
    rows->job = r->match.job;
done:
    host_free(r);
    return status;
}
