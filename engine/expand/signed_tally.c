#include "engine/expand/signed_tally.h"

#include "engine/runtime/cpu/thread_pool.h"

enum { PATTERNS_PER_THREAD = 1024 };

static void make_canonical(void *shared, uint64_t first, uint64_t end)
{
    raw_count *counts = shared;
    for (uint64_t i = first; i < end; i++) {
        counts[i].pattern = pattern_canonical(&counts[i].pattern);
    }
}

gmine_status signed_tally_add(gmine_context *context, signed_tally *tally, raw_count *counts, size_t count)
{
    run_ranges(context->pool, count, PATTERNS_PER_THREAD, make_canonical, counts);
    gmine_status status = GMINE_OK;
    pthread_mutex_lock(&tally->lock);
    for (size_t i = 0; i < count && status == GMINE_OK; i++) {
        int64_t amount = counts[i].count;
        status = tally_add(context, amount < 0 ? &tally->removed : &tally->added, &counts[i].pattern,
                           (uint64_t)(amount < 0 ? -amount : amount));
    }
    pthread_mutex_unlock(&tally->lock);
    return status;
}

gmine_status signed_tally_settle(gmine_context *context, const signed_tally *tally, pattern_tally *net)
{
    for (size_t i = 0; i < tally->added.row_count; i++) {
        const pattern_count *added = &tally->added.rows[i];
        const pattern_count *removed = tally_find(&tally->removed, &added->pattern);
        count128 count = count_subtract(added->count, removed ? removed->count : 0);
        RETURN_IF_FAILED(count ? tally_add(context, net, &added->pattern, count) : GMINE_OK);
    }
    return GMINE_OK;
}

void signed_tally_free(signed_tally *tally)
{
    tally_free(&tally->added);
    tally_free(&tally->removed);
}
