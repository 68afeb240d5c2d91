/* A radix sort from the lowest digit up, which passes over the digits that all keys share. */
#include "engine/runtime/cpu/key_sort.h"

#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, SMALLEST_PART = 1 << 14 };

typedef struct {
    unsigned words; /* Of an item, whose first is its key. */
    unsigned shift;
    uint64_t count, step;
    uint64_t *from, *to;
    uint64_t differing;            /* The bits in which keys differ. Atomic. */
    uint64_t (*positions)[DIGITS]; /* By part. */
} sort_plan;

static void find_differing_bits(void *shared, uint64_t first, uint64_t end)
{
    sort_plan *plan = shared;
    uint64_t differing = 0;
    for (uint64_t i = first; i < end; i++) {
        differing |= plan->from[i * plan->words] ^ *plan->from;
    }
    __atomic_fetch_or(&plan->differing, differing, __ATOMIC_RELAXED);
}

static void count_digits(void *shared, uint64_t part)
{
    const sort_plan plan = *(const sort_plan *)shared;
    uint64_t *counts = plan.positions[part];
    for (unsigned digit = 0; digit < DIGITS; digit++) {
        counts[digit] = 0;
    }
    for (uint64_t i = part * plan.step, end = min_u64(i + plan.step, plan.count); i < end; i++) {
        counts[(plan.from[i * plan.words] >> plan.shift) % DIGITS]++;
    }
}

static void move_items(void *shared, uint64_t part)
{
    const sort_plan plan = *(const sort_plan *)shared;
    for (uint64_t i = part * plan.step, end = min_u64(i + plan.step, plan.count); i < end; i++) {
        const uint64_t *item = plan.from + i * plan.words;
        uint64_t *target = plan.to + plan.words * plan.positions[part][(*item >> plan.shift) % DIGITS]++;
        target[0] = item[0];
        target[1] = item[1];
        target[plan.words - 1] = item[plan.words - 1];
    }
}

static gmine_status sort_items(gmine_context *context, uint64_t **items, uint64_t count, unsigned words)
{
    uint64_t parts = min_u64(context_threads(context), count / SMALLEST_PART + 1);
    sort_plan plan = {.words = words, .count = count, .step = divide_up(count, parts), .from = *items};
    gmine_status status = GMINE_OK;

    run_ranges(context->pool, count, SMALLEST_PART, find_differing_bits, &plan);
    TRY(HOST_ALLOCATE(context, plan.positions, parts));
    TRY(HOST_ALLOCATE(context, plan.to, count * words));
    while (plan.differing) {
        plan.shift = lowest_one(plan.differing);
        run_items(context->pool, parts, true, count_digits, &plan);
        for (uint64_t i = 0, position = 0; i < DIGITS * parts; i++) {
            uint64_t *cell = &plan.positions[i % parts][i / parts];
            position += *cell;
            *cell = position - *cell;
        }
        run_items(context->pool, parts, true, move_items, &plan);
        *items = plan.to;
        plan.to = plan.from;
        plan.from = *items;
        plan.differing &= ~((uint64_t)(DIGITS - 1) << plan.shift);
    }
done:
    host_free(plan.to);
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
