/* The ranks that divide a job, each a context and usually a process, and the exchanges among them. The public
 * interface calls them a team. MPI itself stays outside the library, behind two callbacks.
 *
 * Every rank makes the same exchanges in the same order. They do nothing for work that is not divided, so
 * jobs call them whether or not there are other ranks.
 *
 * A rank that fails just unwinds to communicator_end_call(). The others hear of it at their next exchange or
 * report of progress, which then returns GMINE_CANCELLED, and all calls end with the same status and message.
 */
#pragma once

#include "engine/runtime/work.h"
#include "prims/count128.h"

BEGIN_C_LINKAGE

/* A partition that is whole leaves the communicator. */
gmine_status communicator_join(gmine_context *context, partition place, gmine_sum_callback sum,
                               gmine_gather_callback gather, void *user);

/* Whether this context is the one that writes files: it is alone, or rank 0. */
bool is_first_rank(const gmine_context *context);

/* These enclose a call that is divided. The first returns this rank's work. */
work_unit communicator_begin_call(gmine_context *context);
gmine_status communicator_end_call(gmine_context *context, gmine_status status);

/* Sums, in place: of words modulo 2^64, of counts that may overflow, and of one number of many limbs, lowest
 * first, which must be wide enough for it. */
gmine_status allreduce_words(work_unit work, uint64_t *words, uint64_t count);
gmine_status allreduce_counts(work_unit work, count128 *counts, uint64_t count);
gmine_status allreduce_limbs(work_unit work, uint64_t *limbs, uint64_t count);

/* Lays every rank's bytes end to end in `all`. There must be equally many, and fewer than 2^31. */
gmine_status allgather(work_unit work, const void *own, size_t bytes, void *all);

/* Shows take() the items of every rank, some at a time. Ranks may have any number of them. */
gmine_status allgather_items(work_unit work, const void *own, uint64_t count, size_t item_size,
                             gmine_status (*take)(void *state, uint32_t rank, const void *items,
                                                  uint64_t count),
                             void *state);

/* Agreements, for choices that depend on a rank's memory, device or arithmetic. Rank 0 broadcasts. */
gmine_status allreduce_min(work_unit work, uint64_t *value);
gmine_status broadcast(work_unit work, void *value, size_t bytes);

/* Fails with `status` unless all ranks give the same digest. `what` is a noun, such as "graph". */
gmine_status require_same_on_ranks(work_unit work, uint64_t digest, gmine_status status, const char *what);

END_C_LINKAGE
