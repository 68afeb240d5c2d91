#include "engine/expand/signed_tally.h"

enum { PATTERNS_WORTH_THREADS = 4096 };

gmine_status signed_tally_add(gmine_context *context, signed_tally *tally, raw_count *counts, size_t count)
{
#pragma omp parallel for num_threads(context_threads(context)) if (count >= PATTERNS_WORTH_THREADS)
    for (size_t i = 0; i < count; i++) {
        counts[i].pattern = pattern_canonical(&counts[i].pattern);
    }
    gmine_status status = GMINE_OK;
#pragma omp critical(gmine_signed_tally)
    for (size_t i = 0; i < count && status == GMINE_OK; i++) {
        int64_t amount = counts[i].count;
        status = tally_add(context, amount < 0 ? &tally->removed : &tally->added, &counts[i].pattern,
                           (uint64_t)(amount < 0 ? -amount : amount));
    }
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
