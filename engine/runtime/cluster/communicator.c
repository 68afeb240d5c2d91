/* Before each exchange the ranks gather one heartbeat from each, which always has the same size. So a rank
 * that has failed, or is still working, can send its own without knowing what the others have come for. */
#include "engine/runtime/cluster/communicator.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

enum { MOST_WORDS_AT_ONCE = 1 << 22 };

static const double heartbeat_seconds = 1;

typedef enum { STILL_WORKING, FAILED, FINISHED, SUMMING, GATHERING, COMPARING } purpose;

typedef struct {
    uint32_t purpose;
    uint32_t status; /* Of a rank that has failed. */
    uint64_t size;   /* Of the exchange. */
    uint64_t value;  /* To compare. */
} heartbeat;

struct communicator {
    partition place;
    gmine_sum_callback sum;
    gmine_gather_callback gather;
    void *user;
    bool in_call;
    double next_heartbeat;
    /* Once this is a failure every rank knows it, and the call has no more exchanges. */
    gmine_status outcome;
    char message[MESSAGE_SIZE];
    heartbeat heartbeats[]; /* By rank. */
};

bool is_first_rank(const gmine_context *context)
{
    return !context->communicator || !context->communicator->place.index;
}

/* The communicator keeps the message, since threads that are stopping will overwrite the context's. */
static gmine_status end_in(gmine_context *context, gmine_status outcome, const char *message)
{
    context->communicator->outcome = outcome;
    (void)snprintf(context->communicator->message, MESSAGE_SIZE, "%s", message);
    context_cancel(context);
    return GMINE_CANCELLED;
}

static gmine_status check_callback(gmine_context *context, int result)
{
    return result ? end_in(context, GMINE_CANCELLED, "a callback of the team stopped the job") : GMINE_OK;
}

/* The lowest rank that has failed tells its message, as a sum to which the others add nothing. */
static gmine_status hear_failure(gmine_context *context, uint32_t rank)
{
    struct communicator *communicator = context->communicator;
    uint64_t words[MESSAGE_SIZE / sizeof(uint64_t)] = {0};
    if (rank == communicator->place.index) {
        bool all_failed = true;
        for (uint32_t i = 0; i < communicator->place.count; i++) {
            all_failed &= communicator->heartbeats[i].status == communicator->heartbeats[rank].status;
        }
        int used = all_failed ? 0 : snprintf((char *)words, sizeof words, "rank %u: ", rank);
        memcpy((char *)words + used, context->error,
               strnlen(context->error, sizeof words - (size_t)used - 1));
    }
    RETURN_IF_FAILED(
        check_callback(context, communicator->sum(communicator->user, words, ARRAY_LENGTH(words))));
    return end_in(context, (gmine_status)communicator->heartbeats[rank].status, (const char *)words);
}

static gmine_status exchange_heartbeats(gmine_context *context, heartbeat own)
{
    struct communicator *communicator = context->communicator;
    RETURN_IF_FAILED(communicator->outcome ? GMINE_CANCELLED : GMINE_OK);
    RETURN_IF_FAILED(check_callback(
        context, communicator->gather(communicator->user, &own, sizeof own, communicator->heartbeats)));
    communicator->next_heartbeat = seconds_now() + heartbeat_seconds;
    for (uint32_t rank = 0; rank < communicator->place.count; rank++) {
        if (communicator->heartbeats[rank].purpose == FAILED) {
            return hear_failure(context, rank);
        }
    }
    return GMINE_OK;
}

/* Returns once all ranks have come for the same exchange. */
static gmine_status meet(gmine_context *context, heartbeat own)
{
    const struct communicator *communicator = context->communicator;
    bool complete = false;
    bool alike = true;
    while (!complete) {
        if (context_cancelled(context)) {
            return SET_ERROR(context, GMINE_CANCELLED, "cancelled while waiting for other ranks");
        }
        RETURN_IF_FAILED(exchange_heartbeats(context, own));
        complete = alike = true;
        for (const heartbeat *other = communicator->heartbeats;
             other < communicator->heartbeats + communicator->place.count; other++) {
            complete &= other->purpose != STILL_WORKING;
            alike &= other->purpose == own.purpose && other->size == own.size;
        }
    }
    return alike ? GMINE_OK : end_in(context, GMINE_ERROR_ARGUMENT, "the ranks are not running the same job");
}

/* Now and then, asks whether a rank has failed, and if so cancels. */
static void send_heartbeat(gmine_context *context)
{
    const struct communicator *communicator = context->communicator;
    if (communicator && communicator->in_call && !context_cancelled(context) &&
        seconds_now() >= communicator->next_heartbeat) {
        (void)exchange_heartbeats(context, (heartbeat){.purpose = STILL_WORKING});
    }
}

gmine_status communicator_join(gmine_context *context, partition place, gmine_sum_callback sum,
                               gmine_gather_callback gather, void *user)
{
    struct communicator *communicator = NULL;
    if (!partition_is_whole(place)) {
        communicator = calloc(1, sizeof *communicator + place.count * sizeof *communicator->heartbeats);
        if (!communicator) {
            return SET_ERROR(context, GMINE_ERROR_MEMORY, "out of memory for a team of %u", place.count);
        }
        *communicator = (struct communicator){.place = place, .sum = sum, .gather = gather, .user = user};
    }
    free(context->communicator);
    context->communicator = communicator;
    context->heartbeat = communicator ? send_heartbeat : NULL;
    return GMINE_OK;
}

work_unit communicator_begin_call(gmine_context *context)
{
    struct communicator *communicator = context->communicator;
    work_unit work = whole_work(context);
    if (communicator) {
        work.roots = communicator->place;
        communicator->in_call = true;
        communicator->outcome = GMINE_OK;
        communicator->next_heartbeat = seconds_now() + heartbeat_seconds;
    }
    return work;
}

gmine_status communicator_end_call(gmine_context *context, gmine_status status)
{
    struct communicator *communicator = context->communicator;
    if (!communicator || !communicator->in_call) {
        return status;
    }
    status = status ? status : meet(context, (heartbeat){.purpose = FINISHED});
    if (status) {
        (void)exchange_heartbeats(context, (heartbeat){.purpose = FAILED, .status = status});
        __atomic_store_n(&context->cancel_requested, 0, __ATOMIC_RELAXED);
        context_set_message(context, "%s", communicator->message);
    }
    communicator->in_call = false;
    return communicator->outcome;
}

gmine_status allreduce_words(work_unit work, uint64_t *words, uint64_t count)
{
    const struct communicator *communicator = work.context->communicator;
    for (uint64_t first = 0; !partition_is_whole(work.roots) && first < count; first += MOST_WORDS_AT_ONCE) {
        uint64_t length = min_u64(MOST_WORDS_AT_ONCE, count - first);
        RETURN_IF_FAILED(meet(work.context, (heartbeat){.purpose = SUMMING, .size = length}));
        RETURN_IF_FAILED(
            check_callback(work.context, communicator->sum(communicator->user, words + first, length)));
    }
    return GMINE_OK;
}

/* Halves are summed, which leaves space for the carries. */
gmine_status allreduce_limbs(work_unit work, uint64_t *limbs, uint64_t count)
{
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    uint64_t *halves = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, halves, 2 * count));
    for (uint64_t i = 0; i < count; i++) {
        halves[2 * i] = (uint32_t)limbs[i];
        halves[2 * i + 1] = limbs[i] >> 32;
    }
    gmine_status status = allreduce_words(work, halves, 2 * count);
    count128 carried = 0;
    for (uint64_t i = 0; i < count; i++, carried >>= 64) {
        carried += halves[2 * i] + ((count128)halves[2 * i + 1] << 32);
        limbs[i] = (uint64_t)carried;
    }
    host_free(halves);
    return status;
}

/* A total's third limb takes the carry, and the overflow value plus anything is still an overflow. */
gmine_status allreduce_counts(work_unit work, count128 *counts, uint64_t count)
{
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    count_total *totals = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, totals, count));
    for (uint64_t i = 0; i < count; i++) {
        count_atomic_add(&totals[i], counts[i]);
    }
    gmine_status status = allreduce_limbs(work, (uint64_t *)totals, count * ARRAY_LENGTH(totals->words));
    for (uint64_t i = 0; i < count; i++) {
        counts[i] = count_total_value(&totals[i]);
    }
    host_free(totals);
    return status;
}

gmine_status allgather(work_unit work, const void *own, size_t bytes, void *all)
{
    const struct communicator *communicator = work.context->communicator;
    if (partition_is_whole(work.roots)) {
        memcpy(all, own, bytes);
        return GMINE_OK;
    }
    RETURN_IF_FAILED(meet(work.context, (heartbeat){.purpose = GATHERING, .size = bytes}));
    return check_callback(work.context, communicator->gather(communicator->user, own, bytes, all));
}

gmine_status allreduce_min(work_unit work, uint64_t *value)
{
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(meet(work.context, (heartbeat){.purpose = COMPARING, .value = *value}));
    for (uint32_t rank = 0; rank < work.roots.count; rank++) {
        *value = min_u64(*value, work.context->communicator->heartbeats[rank].value);
    }
    return GMINE_OK;
}

gmine_status broadcast(work_unit work, void *value, size_t bytes)
{
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    uint64_t *words = NULL;
    uint64_t count = divide_up(bytes, sizeof *words);
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, words, count));
    memcpy(words, value, work.roots.index ? 0 : bytes);
    gmine_status status = allreduce_words(work, words, count);
    memcpy(value, words, status ? 0 : bytes);
    host_free(words);
    return status;
}

gmine_status require_same_on_ranks(work_unit work, uint64_t digest, gmine_status status, const char *what)
{
    if (partition_is_whole(work.roots)) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(meet(work.context, (heartbeat){.purpose = COMPARING, .value = digest}));
    for (uint32_t rank = 1; rank < work.roots.count; rank++) {
        if (work.context->communicator->heartbeats[rank].value !=
            work.context->communicator->heartbeats[0].value) {
            context_set_message(work.context, "rank %u does not have the same %s as rank 0", rank, what);
            return end_in(work.context, status, work.context->error);
        }
    }
    return GMINE_OK;
}

gmine_status allgather_items(work_unit work, const void *own, uint64_t count, size_t item_size,
                             gmine_status (*take)(void *state, uint32_t rank, const void *items,
                                                  uint64_t count),
                             void *state)
{
    enum { ITEMS_AT_ONCE = 1 << 14 };
    uint64_t ranks = max_u32(1, work.roots.count);
    uint64_t *counts = NULL;
    char *all = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, counts, ranks));
    TRY(allgather(work, &count, sizeof count, counts));
    uint64_t most = 0;
    for (uint64_t rank = 0; rank < ranks; rank++) {
        most = max_u64(most, counts[rank]);
    }
    uint64_t at_once = min_u64(most, divide_up(ITEMS_AT_ONCE, ranks));
    uint64_t bytes = at_once * item_size;
    TRY(HOST_ALLOCATE(work.context, all, (ranks + 1) * bytes));
    for (uint64_t first = 0; first < most; first += at_once) {
        if (first < count) {
            memcpy(all + ranks * bytes, (const char *)own + first * item_size,
                   min_u64(at_once, count - first) * item_size);
        }
        TRY(allgather(work, all + ranks * bytes, bytes, all));
        for (uint64_t rank = 0; rank < ranks; rank++) {
            TRY(first < counts[rank]
                    ? take(state, (uint32_t)rank, all + rank * bytes, min_u64(at_once, counts[rank] - first))
                    : GMINE_OK);
        }
    }
done:
    host_free(counts);
    host_free(all);
    return status;
}
