/* Contexts that divide a job, usually one to a process.
 *
 * While a job is divided, context->share says which part is this rank's, and the operators count only that.
 * Every rank then makes the same exchanges in the same order. They do nothing while the share is whole, so
 * jobs call them whether or not there is a team.
 *
 * A rank that fails just unwinds to communicator_end_call(). The others hear of it at their next exchange or
 * report of progress, which then returns GMINE_CANCELLED, and all calls end with the same status and message.
 */
#pragma once

#include "engine/runtime/context.h"
#include "prims/count128.h"

BEGIN_C_LINKAGE

/* A size of 1 leaves the team. */
gmine_status communicator_join(gmine_context *context, partition place, gmine_sum_callback sum,
                               gmine_gather_callback gather, void *user);

/* Whether this context is the one that writes files: it is alone, or rank 0. */
bool is_first_rank(const gmine_context *context);

/* These enclose a call that is divided. */
void communicator_begin_call(gmine_context *context);
gmine_status communicator_end_call(gmine_context *context, gmine_status status);

/* For context_progress(): now and then, asks whether a rank has failed, and if so cancels. */
void send_heartbeat(gmine_context *context);

/* For work that this rank does all of. Put the share that it returns back into the context afterwards. */
static inline partition team_work_alone(gmine_context *context)
{
    partition share = context->share;
    context->share.index = context->share.count = 0;
    return share;
}

/* Sums, in place: of words modulo 2^64, of counts that may overflow, and of one number of many limbs, lowest
 * first, which must have room for it. */
gmine_status allreduce_words(gmine_context *context, uint64_t *words, uint64_t count);
gmine_status allreduce_counts(gmine_context *context, count128 *counts, uint64_t count);
gmine_status allreduce_limbs(gmine_context *context, uint64_t *limbs, uint64_t count);

/* Lays every rank's bytes end to end in `all`. There must be equally many, and fewer than 2^31. */
gmine_status allgather(gmine_context *context, const void *own, size_t bytes, void *all);

/* Agreements, for choices that depend on a rank's memory, device or arithmetic. */
gmine_status allreduce_min(gmine_context *context, uint64_t *value);
gmine_status broadcast(gmine_context *context, void *value, size_t bytes);

/* Fails with `status` unless all ranks give the same digest. `what` is a noun, such as "graph". */
gmine_status require_same_on_ranks(gmine_context *context, uint64_t digest, gmine_status status,
                                   const char *what);

END_C_LINKAGE
