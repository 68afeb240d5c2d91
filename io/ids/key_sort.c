/* A radix sort from the lowest digit up, which passes over the digits that all keys share. */
#include "io/ids/key_sort.h"

#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, SMALLEST_PART = 1 << 14 };

typedef struct {
    unsigned threads, parts;
    uint64_t count;
    uint64_t (*positions)[DIGITS]; /* By part. */
} sort_plan;

static void sort_digit(const sort_plan *plan, const keyed_value *from, keyed_value *to, unsigned shift)
{
    uint64_t step = divide_up(plan->count, plan->parts);
#pragma omp parallel num_threads(plan->threads) if (plan->parts > 1)
    {
#pragma omp for
        for (unsigned part = 0; part < plan->parts; part++) {
            uint64_t *counts = plan->positions[part];
            for (unsigned digit = 0; digit < DIGITS; digit++) {
                counts[digit] = 0;
            }
            for (uint64_t i = part * step, end = min_u64(i + step, plan->count); i < end; i++) {
                counts[(from[i].key >> shift) % DIGITS]++;
            }
        }
#pragma omp single
        for (uint64_t i = 0, position = 0; i < (uint64_t)DIGITS * plan->parts; i++) {
            uint64_t *cell = &plan->positions[i % plan->parts][i / plan->parts];
            position += *cell;
            *cell = position - *cell;
        }
#pragma omp for nowait
        for (unsigned part = 0; part < plan->parts; part++) {
            for (uint64_t i = part * step, end = min_u64(i + step, plan->count); i < end; i++) {
                to[plan->positions[part][(from[i].key >> shift) % DIGITS]++] = from[i];
            }
        }
    }
}

gmine_status sort_by_key(gmine_context *context, keyed_value **items, uint64_t count)
{
    sort_plan plan = {.threads = context_threads(context), .count = count};
    keyed_value *spare = NULL;
    gmine_status status = GMINE_OK;

    plan.parts = (unsigned)min_u64(plan.threads, count / SMALLEST_PART + 1);
    uint64_t differing = 0;
#pragma omp parallel for num_threads(plan.threads) if (plan.parts > 1) reduction(| : differing)
    for (uint64_t i = 0; i < count; i++) {
        differing |= (*items)[i].key ^ (*items)[0].key;
    }
    TRY(HOST_ALLOCATE(context, plan.positions, plan.parts));
    TRY(HOST_ALLOCATE(context, spare, count));
    while (differing) {
        unsigned shift = lowest_one(differing);
        keyed_value *sorted = spare;
        sort_digit(&plan, *items, sorted, shift);
        spare = *items;
        *items = sorted;
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
    }
done:
    host_free(spare);
    host_free(plan.positions);
    return status;
}
