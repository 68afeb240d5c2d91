/* Estimates the steps of conditioning from random paths. A path ends at a part between hubs. Some of those
 * are kept, and further paths start from them. */
#include <math.h>

#include "engine/conditioning/part_steps.h"
#include "engine/graph/list_sample.h"
#include "engine/runtime/host_memory.h"

enum { KEPT_KEYS = 8, ROOT_DENSITY = 2, PATHS_PER_PART = 8, LEAST_HUB_DEGREE = 8, DEGREE_STEP = 4 };

typedef struct {
    uint64_t keys[KEPT_KEYS];
    double weights[KEPT_KEYS]; /* The keys that each stands for. One that comes twice is common, and no
                                  sample. */
    double others;
    unsigned count;
} met_keys;

typedef struct {
    const csr_view *graph;
    part_plan plan;
    random_draws draws;
    uint32_t images[MAX_PATTERN_SIZE];
    met_keys met[VERTEX_SETS];
    double steps;
} part_sample;

static void meet_key(met_keys *met, uint64_t key, double times)
{
    for (unsigned i = 0; i < met->count; i++) {
        if (met->keys[i] == key) {
            met->weights[i] = 1;
            return;
        }
    }
    if (met->count == KEPT_KEYS) {
        met->others += times;
    } else {
        met->keys[met->count] = key;
        met->weights[met->count++] = fmax(1, times);
    }
}

static void follow_branch(part_sample *sample, part_branch branch, double times)
{
    const part_plan *plan = &sample->plan;
    const csr_view *graph = sample->graph;
    uint32_t length = (uint32_t)(branch.end_arc - branch.next_arc);
    weighted_pick pick = {0};
    sample->steps += times * length;
    for (strata s = strata_of_list(rest_of_branch(&branch) ? length : 0, &sample->draws); next_stratum(&s);) {
        uint32_t candidate = graph->neighbours[branch.next_arc + s.item];
        if (fits_branch(plan, graph, sample->images, &branch, candidate)) {
            /* A hub's own list is not walked from here, so it matters no more than the least of them. */
            pick_offer(&pick, &s, candidate, degree_of(graph, min_u32(candidate, plan->first_hub)));
        }
    }
    sample->images[branch.vertex] = pick.item;
    times *= pick_weight(&pick);
    for (unsigned open = rest_of_branch(&branch); times > 0 && open;
         open &= ~(unsigned)plan->first_parts[open]) {
        part_branch next = branch_of_part(plan, graph, sample->images, plan->first_parts[open]);
        uint64_t key = key_of_branch(plan, graph, sample->images, &next);
        sample->steps += times;
        if (is_plain_leaf(plan, &next)) {
            continue;
        }
        if (key) {
            meet_key(&sample->met[next.part], key, times);
        } else {
            follow_branch(sample, next, times);
        }
    }
}

/* Returns about how many boundaries the part has. */
static double follow_part(part_sample *sample, unsigned part)
{
    const met_keys *met = &sample->met[part];
    double boundaries = met->others;
    for (unsigned i = 0; i < met->count; i++) {
        boundaries += met->weights[i];
    }
    boundaries = fmin(boundaries, pow(sample->graph->vertex_count - sample->plan.first_hub,
                                      count_ones(sample->plan.boundaries[part])));
    for (unsigned path = 0; met->count && path < PATHS_PER_PART; path++) {
        follow_branch(
            sample, branch_of_key(&sample->plan, sample->graph, sample->images, met->keys[path % met->count]),
            boundaries / (double)PATHS_PER_PART);
    }
    return boundaries;
}

static hub_choice try_hubs(part_sample *sample, uint32_t first_hub)
{
    hub_choice choice = {.first_hub = sample->plan.first_hub = first_hub};
    unsigned everything = all_vertices(&sample->plan.counted.pattern);
    sample->steps = 0;
    for (unsigned part = 0; part < everything; part++) {
        sample->met[part] = (met_keys){0};
    }
    for (strata s = strata_of(sample->graph->vertex_count, ROOT_DENSITY, &sample->draws); next_stratum(&s);) {
        sample->images[sample->plan.tail] = (uint32_t)s.item;
        follow_branch(sample, first_branch(&sample->plan, sample->graph, sample->images), s.width);
    }
    /* A part's own parts are lower as numbers. */
    for (unsigned part = everything % VERTEX_SETS; part-- > 1;) {
        choice.boundaries += follow_part(sample, part);
    }
    choice.steps = sample->steps;
    return choice;
}

gmine_status choose_hubs(const gmine_graph *graph, const csr_view *lists, const conditioned_pattern *counted,
                         uint64_t bytes, hub_choice *best)
{
    const graph_facts *facts = &graph->facts;
    uint32_t forced = (uint32_t)min_u64(graph->context->forced_hubs, facts->vertex_count);
    *best = (hub_choice){facts->vertex_count - forced, 0, forced ? 0 : INFINITY};
    /* Scratch stays linear in the graph. */
    double most_boundaries = fmin((double)facts->edge_count, (double)bytes / (16 * BYTES_PER_PART_SLOT));
    part_sample *sample = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, sample, 1));
    sample->graph = lists;
    plan_parts(counted, 0, &sample->plan);
    uint32_t last_tried = NO_VERTEX;
    for (uint64_t degree = facts->max_degree / 2; !forced && degree >= LEAST_HUB_DEGREE;
         degree /= DEGREE_STEP) {
        uint32_t first_hub = first_vertex_of_degree(facts, degree);
        hub_choice choice = first_hub == last_tried ? *best : try_hubs(sample, first_hub);
        if (choice.boundaries > most_boundaries) {
            break;
        }
        *best = choice.steps < best->steps ? choice : *best;
        last_tried = first_hub;
    }
    host_free(sample);
    return GMINE_OK;
}
