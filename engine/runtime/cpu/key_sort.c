/* A radix sort from the lowest digit up, which passes over the digits that all keys share. */
#include "engine/runtime/cpu/key_sort.h"

#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, SMALLEST_PART = 1 << 14 };

typedef struct {
    unsigned threads, parts;
    unsigned words; /* Of an item, whose first is its key. */
    uint64_t count;
    uint64_t (*positions)[DIGITS]; /* By part. */
} sort_plan;

static void sort_digit(const sort_plan *plan, const uint64_t *from, uint64_t *to, unsigned shift)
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
                counts[(from[i * plan->words] >> shift) % DIGITS]++;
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
                const uint64_t *item = from + i * plan->words;
                uint64_t *target = to + plan->words * plan->positions[part][(*item >> shift) % DIGITS]++;
                target[0] = item[0];
                target[1] = item[1];
                target[plan->words - 1] = item[plan->words - 1];
            }
        }
    }
}

static gmine_status sort_items(gmine_context *context, uint64_t **items, uint64_t count, unsigned words)
{
    sort_plan plan = {.threads = context_threads(context), .words = words, .count = count};
    uint64_t *spare = NULL;
    gmine_status status = GMINE_OK;

    plan.parts = (unsigned)min_u64(plan.threads, count / SMALLEST_PART + 1);
    uint64_t differing = 0;
#pragma omp parallel for num_threads(plan.threads) if (plan.parts > 1) reduction(| : differing)
    for (uint64_t i = 0; i < count; i++) {
        differing |= (*items)[i * words] ^ **items;
    }
    TRY(HOST_ALLOCATE(context, plan.positions, plan.parts));
    TRY(HOST_ALLOCATE(context, spare, count * words));
    while (differing) {
        unsigned shift = lowest_one(differing);
        uint64_t *sorted = spare;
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

gmine_status sort_by_key(gmine_context *context, keyed_value **items, uint64_t count)
{
    uint64_t *words = (uint64_t *)*items;
    gmine_status status = sort_items(context, &words, count, sizeof **items / sizeof *words);
    *items = (keyed_value *)words;
    return status;
}

gmine_status sort_counts_by_key(gmine_context *context, keyed_count **items, uint64_t count)
{
    uint64_t *words = (uint64_t *)*items;
    gmine_status status = sort_items(context, &words, count, sizeof **items / sizeof *words);
    *items = (keyed_count *)words;
    return status;
}

void sort_pairs_in_halves(uint32_t *halves[2], uint64_t count, unsigned key_bits)
{
    enum { PAIR_DIGIT_BITS = 9, PAIR_DIGITS = 1 << PAIR_DIGIT_BITS };
    uint64_t values = round_up(count, 4);
    for (unsigned shift = 0; shift < key_bits; shift += PAIR_DIGIT_BITS) {
        uint32_t *from = halves[0];
        uint32_t *to = halves[1];
        uint64_t places[PAIR_DIGITS + 1] = {0};
        for (uint64_t i = 0; i < count; i++) {
            places[(from[i] >> shift) % PAIR_DIGITS + 1]++;
        }
        for (unsigned digit = 0; digit < PAIR_DIGITS; digit++) {
            places[digit + 1] += places[digit];
        }
        for (uint64_t i = 0; i < count; i++) {
            uint64_t place = places[(from[i] >> shift) % PAIR_DIGITS]++;
            to[place] = from[i];
            to[values + place] = from[values + i];
        }
        halves[0] = to;
        halves[1] = from;
    }
}
