/* The one cost model: every constant by which gmine chooses a device, a method or a plan, or announces a long
 * job. They are rough figures for a server core and a Hopper GPU. No exact count depends on them. */
#pragma once

#include "prims/portable.h"

/* In seconds. */
typedef struct {
    double on_one_core, on_gpu;
} time_estimate;

static inline time_estimate time_for(double items, time_estimate each)
{
    time_estimate time = {items * each.on_one_core, items * each.on_gpu};
    return time;
}

static inline time_estimate time_sum(time_estimate a, time_estimate b)
{
    time_estimate time = {a.on_one_core + b.on_one_core, a.on_gpu + b.on_gpu};
    return time;
}

/* Where the GPU's rate has not been measured apart, it counts as 500 cores. */
#define CORE_SECONDS(seconds)                                                                                \
    {                                                                                                        \
        seconds, (seconds) / 500                                                                             \
    }

static const time_estimate no_time = {0, 0};

/* Choosing the device. Work that is shorter than CUDA's start stays on the CPU. */
static const double cuda_start_seconds = 0.3;
static const double text_bytes_per_row = 14;
static const time_estimate time_per_loaded_row = CORE_SECONDS(5e-7);

/* A sample of a job's work is taken on the host, to which a GPU must first copy the lists. It may take a
 * share of the job's time. */
static const double seconds_per_borrowed_byte = 3e-10;
static const double sampling_share = 0.1;
static const double tuning_share = 0.02;
static const double seconds_per_round_of_paths = 7e-5;
static const double seconds_to_sample_passes = 5e-4;
static const double seconds_to_choose_hubs = 5e-4;
static const double forced_sampling_seconds = 2e-3;

/* Temporal patterns, whatever the pattern and the span. */
static const time_estimate time_per_event = {5e-7, 4e-9};

/* Samples are rough, so a rival must win by this factor. */
static const double gain_worth_a_change = 1.5;

/* Expansion: one candidate against one position. Below the limit, planning would take longer than expanding.
 */
static const time_estimate time_per_expansion_test = {6e-9, 1e-11};
static const double short_expansion_seconds = 0.2;

/* Cliques. Listing is paid for each clique of one vertex less, and a short one is not raced by pivoting. */
static const time_estimate time_per_subclique = {2e-9, 4e-13};
static const time_estimate time_per_credited_subclique = {6e-9, 6e-12};
static const double short_listing_seconds = 0.2;
static const double pivoting_seconds_before_a_gpu = 0.1;

/* Closed forms, by pattern size: for each probe of an out-neighbour, and at size 5 for each wedge too. Orbits
 * cost a multiple of the census. */
static const time_estimate time_per_formula_probe[] = {
    {0, 0}, {0, 0}, {0, 0}, CORE_SECONDS(1e-9), CORE_SECONDS(5e-9), CORE_SECONDS(5e-8)};
static const double orbits_over_census[] = {0, 0, 0, 0, 10, 4};

/* The same in nanoseconds, for each thing of a kind that a sample of their passes meets. */
static const time_estimate time_per_nanosecond = CORE_SECONDS(1e-9);
typedef struct {
    double edge, probe, triangle, summed_triangle, listed_triangle, linked_triangle, link_wedge;
    double clique_word, credited_clique_word, totalled_clique_word;
    double wedge, credited_wedge, weighted_wedge, far_edge, credited_far_edge, diamond;
    double third_step, fourth_step, walk_slot;
    double summed_arc, solved_count;
} pass_rates;

static const pass_rates pass_nanoseconds = {.edge = 80,
                                            .probe = 6,
                                            .triangle = 9,
                                            .summed_triangle = 45,
                                            .listed_triangle = 70,
                                            .linked_triangle = 200,
                                            .link_wedge = 0.9,
                                            .clique_word = 10,
                                            .credited_clique_word = 1.5,
                                            .totalled_clique_word = 0.25,
                                            .wedge = 1.5,
                                            .credited_wedge = 6,
                                            .weighted_wedge = 26,
                                            .far_edge = 2.5,
                                            .credited_far_edge = 7,
                                            .diamond = 1.6,
                                            .third_step = 4,
                                            .fourth_step = 2,
                                            .walk_slot = 3,
                                            .summed_arc = 7,
                                            .solved_count = 40};

static const unsigned wedges_per_edge_worth_classes = 64;

/* Closed forms by type: for each neighbour of a set's last member, for each count that is added, for each row
 * that there may be, and by pattern size for each probe of an out-neighbour. */
static const time_estimate time_per_typed_neighbour = CORE_SECONDS(1.5e-8);
static const time_estimate time_per_typed_addition = CORE_SECONDS(4e-9);
static const time_estimate time_per_typed_row = {2e-7, 1e-8};
static const time_estimate time_per_typed_probe[] = {
    {0, 0}, {0, 0}, {0, 0}, CORE_SECONDS(5e-9), CORE_SECONDS(4e-8), CORE_SECONDS(2e-6)};

/* Plans, whose cost is in candidates tested. */
static const time_estimate time_per_candidate = {1.5e-8, 1.5e-11};
static const double level_cost = 4;
static const double lookup_cost = 1.5;
static const double slot_cost = 0.7;
static const double table_cost_per_wedge = 4;
static const double planning_step_cost = 300;
static const double cost_worth_a_thread = 1e5;

/* The same, for what a sample of a plan meets. */
static const double listed_test_cost = 4.2;
static const double hub_test_cost = 0.13;
static const double counted_hub_cost_on_cpu = 0.06;
static const double counted_hub_cost_on_gpu = 0.22;
static const double list_cost = 1.6;
static const double candidate_cost = 0.27;
static const double near_lookup_cost = 0.66;
static const double far_lookup_cost = 0.9;
static const double placing_cost = 0.7;

/* Long plans run in slices of the roots, by which their time left is corrected. */
static const double seconds_per_slice = 10;

/* Conditioning: one candidate, and starting on a pattern. */
static const time_estimate time_per_conditioning_step = CORE_SECONDS(1.5e-8);
static const time_estimate time_to_start_conditioning = {5e-5, 1e-3};

/* What is left of a list when the shorter of two is taken, and when a stored set has met one more list. */
static const double shorter_list_fraction = 0.6;
static const double stored_set_fraction = 0.25;

/* The chance that an edge closes a cycle, typical of social and biological networks. Once one cycle has
 * closed, the vertices are close together. */
static const double first_closing_chance = 0.15;
static const double later_closing_chance = 0.5;

/* A census by plans, by size: the cost of all its plans over the cycle's, and the time to choose them. */
static const double census_over_cycle[] = {0, 0, 0, 1, 2, 3, 4, 6};
static const double patterns_in_a_census[] = {0, 0, 1, 2, 6, 21, 112, 853};
static const double census_planning_seconds[] = {0, 0, 0, 0, 0, 0.002, 0.03, 0.3};

/* The search has no estimate, so it is given a share of the time that a plan would take, if that is enough to
 * filter the candidates. Labels make it the likely winner. A plan that lists is given a while to find a row.
 */
static const double search_share_with_labels = 0.5;
static const double race_on_a_small_graph = 0.25;
static const double short_filtering_seconds = 0.02;
static const double search_share_without_labels = 0.02;
static const double search_share_of_a_census = 0.5; /* While each pattern keeps to the share above. */
static const double longest_race_without_labels = 2;
static const double seconds_per_filtered_edge = 4e-8;
static const double seconds_to_start_a_search = 5e-4;
static const double seconds_for_a_first_row = 0.2;
static const double search_seconds_before_a_gpu = 1;

/* Sampling: a usual job draws so many samples for each hit that its error needs. */
static const time_estimate time_per_sample = CORE_SECONDS(3e-7);
static const double samples_per_hit_in_a_census[] = {0, 0, 1, 100, 300, 1000, 3000, 10000, 30000};
static const double samples_per_hit_on_paths = 1000;
static const double paths_in_a_trial = 0x1p19;
static const double cliques_quickly_listed = 4e9;
static const time_estimate time_per_weighed_arc = CORE_SECONDS(1e-7);

/* Frequent patterns: 32 candidates of a domain. */
static const time_estimate time_per_domain_word = CORE_SECONDS(2e-6);

/* Null graphs: one step of the chain, among many graphs and in one alone; and building one and starting a job
 * on it, which a union of them does only once. */
static const time_estimate time_per_swap = {6e-8, 4e-10};
static const double seconds_per_swap_of_a_block = 2e-8;
static const time_estimate time_to_start_on_a_graph = {1e-4, 1.5e-3};

/* A collection's graph gets a census of its own from so many homomorphisms of the star. */
static const double stars_worth_a_census = 0x1p18;
