/* A Markov chain that swaps the ends of links, and so keeps the degrees.
 *
 * Every move is as likely as its reverse, and a refused one still counts as a step, so no graph is favoured.
 * Users' seeds depend on every step, so the moves and their random numbers must never change. */
#pragma once

#include "engine/jobs/motifs/link_set.h"
#include "engine/jobs/motifs/null_model.h"
#include "engine/runtime/cpu/tasks.h"

/* Each link is then offered about 40 swaps. */
enum { STEPS_PER_LINK = 20 };

/* Starts from the model's links, in an empty set. Returns the number of moves that changed the graph. The
 * claim is asked whether to stop. */
uint64_t run_swap_chain(const null_model *model, uint64_t seed, uint64_t sample, task_claim *claim,
                        const link_set *set);
