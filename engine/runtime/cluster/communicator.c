/* Before each exchange the ranks hold a roll call, which always has the same size. So a rank that has failed,
 * or is still working, can answer it without knowing what the others have come for. */
#include "engine/runtime/cluster/communicator.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

enum { MOST_WORDS_AT_ONCE = 1 << 22 };

static const double check_in_seconds = 1;

typedef enum { STILL_WORKING, FAILED, FINISHED, SUMMING, GATHERING, COMPARING } purpose;

typedef struct {
    uint32_t purpose;
    uint32_t status; /* Of a rank that has failed. */
    uint64_t size;   /* Of the exchange. */
    uint64_t value;  /* To compare. */
} answer;

struct context_team {
    work_share place;
    gmine_sum_callback sum;
    gmine_gather_callback gather;
    void *user;
    bool in_call;
    double next_check_in;
    /* Once this is a failure every rank knows it, and the call has no more exchanges. */
    gmine_status outcome;
    char message[MESSAGE_SIZE];
    answer roll[]; /* By rank. */
};

gmine_status team_join(gmine_context *context, work_share place, gmine_sum_callback sum,
                       gmine_gather_callback gather, void *user)
{
    struct context_team *team = NULL;
    if (!share_is_whole(place)) {
        team = calloc(1, sizeof *team + place.count * sizeof *team->roll);
        if (!team) {
            return SET_ERROR(context, GMINE_ERROR_MEMORY, "out of memory for a team of %u", place.count);
        }
        *team = (struct context_team){.place = place, .sum = sum, .gather = gather, .user = user};
    }
    free(context->team);
    context->team = team;
    return GMINE_OK;
}

bool team_leads(const gmine_context *context)
{
    return !context->team || !context->team->place.index;
}

/* The team keeps the message, since threads that are stopping will overwrite the context's. */
static gmine_status end_in(gmine_context *context, gmine_status outcome, const char *message)
{
    context->team->outcome = outcome;
    (void)snprintf(context->team->message, MESSAGE_SIZE, "%s", message);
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
    struct context_team *team = context->team;
    uint64_t words[MESSAGE_SIZE / sizeof(uint64_t)] = {0};
    if (rank == team->place.index) {
        bool all_failed = true;
        for (uint32_t i = 0; i < team->place.count; i++) {
            all_failed &= team->roll[i].status == team->roll[rank].status;
        }
        int used = all_failed ? 0 : snprintf((char *)words, sizeof words, "rank %u: ", rank);
        memcpy((char *)words + used, context->error,
               strnlen(context->error, sizeof words - (size_t)used - 1));
    }
    RETURN_IF_FAILED(check_callback(context, team->sum(team->user, words, ARRAY_LENGTH(words))));
    return end_in(context, (gmine_status)team->roll[rank].status, (const char *)words);
}

static gmine_status call_roll(gmine_context *context, answer own)
{
    struct context_team *team = context->team;
    RETURN_IF_FAILED(team->outcome ? GMINE_CANCELLED : GMINE_OK);
    RETURN_IF_FAILED(check_callback(context, team->gather(team->user, &own, sizeof own, team->roll)));
    team->next_check_in = seconds_now() + check_in_seconds;
    for (uint32_t rank = 0; rank < team->place.count; rank++) {
        if (team->roll[rank].purpose == FAILED) {
            return hear_failure(context, rank);
        }
    }
    return GMINE_OK;
}

/* Returns once all ranks have come for the same exchange. */
static gmine_status meet(gmine_context *context, answer own)
{
    const struct context_team *team = context->team;
    bool complete = false;
    bool alike = true;
    while (!complete) {
        if (context_cancelled(context)) {
            return SET_ERROR(context, GMINE_CANCELLED, "cancelled while waiting for other ranks");
        }
        RETURN_IF_FAILED(call_roll(context, own));
        complete = alike = true;
        for (const answer *other = team->roll; other < team->roll + team->place.count; other++) {
            complete &= other->purpose != STILL_WORKING;
            alike &= other->purpose == own.purpose && other->size == own.size;
        }
    }
    return alike ? GMINE_OK : end_in(context, GMINE_ERROR_ARGUMENT, "the ranks are not running the same job");
}

void team_begin_call(gmine_context *context)
{
    struct context_team *team = context->team;
    if (team) {
        context->share = team->place;
        team->in_call = true;
        team->outcome = GMINE_OK;
        team->next_check_in = seconds_now() + check_in_seconds;
    }
}

gmine_status team_end_call(gmine_context *context, gmine_status status)
{
    struct context_team *team = context->team;
    if (!team || !team->in_call) {
        return status;
    }
    status = status ? status : meet(context, (answer){.purpose = FINISHED});
    if (status) {
        (void)call_roll(context, (answer){.purpose = FAILED, .status = status});
        __atomic_store_n(&context->cancel_requested, 0, __ATOMIC_RELAXED);
        context_set_message(context, "%s", team->message);
    }
    team->in_call = false;
    (void)team_work_alone(context);
    return team->outcome;
}

void team_check_in(gmine_context *context)
{
    const struct context_team *team = context->team;
    if (team && team->in_call && !context_cancelled(context) && seconds_now() >= team->next_check_in) {
        (void)call_roll(context, (answer){.purpose = STILL_WORKING});
    }
}

gmine_status team_sum_words(gmine_context *context, uint64_t *words, uint64_t count)
{
    const struct context_team *team = context->team;
    for (uint64_t first = 0; !share_is_whole(context->share) && first < count; first += MOST_WORDS_AT_ONCE) {
        uint64_t length = min_u64(MOST_WORDS_AT_ONCE, count - first);
        RETURN_IF_FAILED(meet(context, (answer){.purpose = SUMMING, .size = length}));
        RETURN_IF_FAILED(check_callback(context, team->sum(team->user, words + first, length)));
    }
    return GMINE_OK;
}

/* Halves are summed, which leaves room for the carries. */
gmine_status team_sum_limbs(gmine_context *context, uint64_t *limbs, uint64_t count)
{
    if (share_is_whole(context->share)) {
        return GMINE_OK;
    }
    uint64_t *halves = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, halves, 2 * count));
    for (uint64_t i = 0; i < count; i++) {
        halves[2 * i] = (uint32_t)limbs[i];
        halves[2 * i + 1] = limbs[i] >> 32;
    }
    gmine_status status = team_sum_words(context, halves, 2 * count);
    count128 carried = 0;
    for (uint64_t i = 0; i < count; i++, carried >>= 64) {
        carried += halves[2 * i] + ((count128)halves[2 * i + 1] << 32);
        limbs[i] = (uint64_t)carried;
    }
    host_free(halves);
    return status;
}

/* A total's third limb takes the carry, and the overflow value plus anything is still an overflow. */
gmine_status team_sum_counts(gmine_context *context, count128 *counts, uint64_t count)
{
    if (share_is_whole(context->share)) {
        return GMINE_OK;
    }
    count_total *totals = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, totals, count));
    for (uint64_t i = 0; i < count; i++) {
        count_atomic_add(&totals[i], counts[i]);
    }
    gmine_status status = team_sum_limbs(context, (uint64_t *)totals, count * ARRAY_LENGTH(totals->words));
    for (uint64_t i = 0; i < count; i++) {
        counts[i] = count_total_value(&totals[i]);
    }
    host_free(totals);
    return status;
}

gmine_status team_gather(gmine_context *context, const void *own, size_t bytes, void *all)
{
    const struct context_team *team = context->team;
    if (share_is_whole(context->share)) {
        memcpy(all, own, bytes);
        return GMINE_OK;
    }
    RETURN_IF_FAILED(meet(context, (answer){.purpose = GATHERING, .size = bytes}));
    return check_callback(context, team->gather(team->user, own, bytes, all));
}

gmine_status team_take_least(gmine_context *context, uint64_t *value)
{
    if (share_is_whole(context->share)) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(meet(context, (answer){.purpose = COMPARING, .value = *value}));
    for (uint32_t rank = 0; rank < context->share.count; rank++) {
        *value = min_u64(*value, context->team->roll[rank].value);
    }
    return GMINE_OK;
}

gmine_status team_take_first(gmine_context *context, void *value, size_t bytes)
{
    if (share_is_whole(context->share)) {
        return GMINE_OK;
    }
    uint64_t *words = NULL;
    uint64_t count = divide_up(bytes, sizeof *words);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, words, count));
    memcpy(words, value, context->share.index ? 0 : bytes);
    gmine_status status = team_sum_words(context, words, count);
    memcpy(value, words, status ? 0 : bytes);
    host_free(words);
    return status;
}

gmine_status team_require_same(gmine_context *context, uint64_t digest, gmine_status status, const char *what)
{
    if (share_is_whole(context->share)) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(meet(context, (answer){.purpose = COMPARING, .value = digest}));
    for (uint32_t rank = 1; rank < context->share.count; rank++) {
        if (context->team->roll[rank].value != context->team->roll[0].value) {
            context_set_message(context, "rank %u does not have the same %s as rank 0", rank, what);
            return end_in(context, status, context->error);
        }
    }
    return GMINE_OK;
}
