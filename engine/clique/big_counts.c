#include "engine/clique/big_counts.h"

#include <string.h>

#include "engine/runtime/host_memory.h"
#include "prims/decimal.h"

_Static_assert(GMP_NUMB_BITS == 64, "a count128 is two limbs");

static mp_limb_t *limbs_of(const big_counts *counts, uint32_t size)
{
    return counts->limbs + size * counts->limbs_each;
}

gmine_status big_counts_create(gmine_context *context, uint32_t size_limit, uint64_t bits, big_counts *counts)
{
    *counts = (big_counts){.size_limit = size_limit, .limbs_each = max_u64(2, divide_up(bits, 64))};
    return HOST_ALLOCATE(context, counts->limbs, size_limit * counts->limbs_each);
}

void big_counts_free(big_counts *counts)
{
    host_free(counts->limbs);
    *counts = (big_counts){0};
}

gmine_status big_counts_add(gmine_context *context, big_counts *counts, uint32_t size, count128 amount)
{
    if (!amount || size >= counts->size_limit) {
        return GMINE_OK;
    }
    const mp_limb_t halves[] = {(mp_limb_t)amount, (mp_limb_t)(amount >> 64)};
    mp_limb_t *sum = limbs_of(counts, size);
    if (count_overflowed(amount) || mpn_add(sum, sum, (mp_size_t)counts->limbs_each, halves, 2)) {
        return SET_ERROR(context, GMINE_ERROR_OVERFLOW, "a partial count of cliques passes 128 bits");
    }
    return GMINE_OK;
}

/* By 1 + factor * x. Only the sizes up to `highest` can be nonzero so far. */
static void multiply(big_counts *counts, mp_limb_t factor, uint32_t *highest)
{
    *highest = min_u32(*highest + 1, counts->size_limit - 1);
    for (uint32_t size = *highest; size; size--) {
        mpn_addmul_1(limbs_of(counts, size), limbs_of(counts, size - 1), (mp_size_t)counts->limbs_each,
                     factor);
    }
}

/* Horner's rule in 1 + x. No partial sum is above the final count, so none outgrows the limbs. */
static gmine_status sum_layer(gmine_context *context, big_counts *sum, const leaf_layout *layout,
                              const count128 *cells, uint32_t layer, uint32_t *highest)
{
    for (uint32_t pivots = layout->pivot_limit; pivots--;) {
        RETURN_IF_FAILED(
            context_progress(context, "summing cliques", 1 - (double)pivots / layout->pivot_limit));
        if (*highest) {
            multiply(sum, 1, highest);
        }
        for (uint32_t held = 1; held < min_u32(held_limit(layout), sum->size_limit); held++) {
            count128 amount = cells[leaf_cell(layout, layer, held, pivots)];
            *highest = amount ? max_u32(*highest, held) : *highest;
            RETURN_IF_FAILED(big_counts_add(context, sum, held, amount));
        }
    }
    return GMINE_OK;
}

gmine_status big_counts_add_leaves(gmine_context *context, big_counts *counts, const leaf_layout *layout,
                                   const count128 *cells)
{
    big_counts sum = {0};
    gmine_status status = GMINE_OK;
    for (uint32_t layer = 0; layer < layer_limit(layout); layer++) {
        uint32_t highest = 0;
        big_counts_free(&sum);
        TRY(big_counts_create(context, counts->size_limit, 64 * counts->limbs_each, &sum));
        TRY(sum_layer(context, &sum, layout, cells, layer, &highest));
        for (uint32_t pair = 0; highest && pair < layer * PAIRS_PER_LAYER; pair++) {
            multiply(&sum, 2, &highest);
        }
        for (uint32_t size = layout->min_size; size <= highest; size++) {
            mpn_add_n(limbs_of(counts, size), limbs_of(counts, size), limbs_of(&sum, size),
                      (mp_size_t)sum.limbs_each);
        }
    }
done:
    big_counts_free(&sum);
    return status;
}

bool big_count_is_zero(const big_counts *counts, uint32_t size)
{
    return size >= counts->size_limit || mpn_zero_p(limbs_of(counts, size), (mp_size_t)counts->limbs_each);
}

count128 limbs_value(const mp_limb_t *limbs, size_t count)
{
    bool fits = count == 2 || mpn_zero_p(limbs + 2, (mp_size_t)count - 2);
    return fits ? (count128)limbs[1] << 64 | limbs[0] : COUNT_OVERFLOW;
}

count128 big_count_value(const big_counts *counts, uint32_t size)
{
    return big_count_is_zero(counts, size) ? 0 : limbs_value(limbs_of(counts, size), counts->limbs_each);
}

/* By repeated division, since mpn_get_str() may allocate. */
char *limbs_text(mp_limb_t *limbs, size_t count, char *text)
{
    char *digit = text + limbs_text_size(count) - 1;
    *digit = '\0';
    for (bool has_more = true; has_more;) {
        mp_limb_t rest = mpn_divrem_1(limbs, 0, limbs, (mp_size_t)count, DECIMAL_WORD);
        count -= count > 1 && !limbs[count - 1];
        has_more = !mpn_zero_p(limbs, (mp_size_t)count);
        digit = spell_digits(digit, rest, has_more ? DIGITS_IN_A_WORD : 1);
    }
    return digit;
}

char *big_count_text(gmine_context *context, const big_counts *counts, uint32_t size)
{
    char *text = host_allocate(context, limbs_text_size(counts->limbs_each), 1);
    mp_limb_t *left = text ? host_allocate(context, counts->limbs_each, sizeof *left) : NULL;
    if (!left) {
        host_free(text);
        return NULL;
    }
    if (size < counts->size_limit) {
        memcpy(left, limbs_of(counts, size), counts->limbs_each * sizeof *left);
    }
    const char *digits = limbs_text(left, counts->limbs_each, text);
    memmove(text, digits, strlen(digits) + 1);
    host_free(left);
    return text;
}

uint64_t big_count_bits(const big_counts *counts, uint32_t size)
{
    if (big_count_is_zero(counts, size)) {
        return 0;
    }
    size_t highest = counts->limbs_each - 1;
    while (!limbs_of(counts, size)[highest]) {
        highest--;
    }
    return 64 * highest + bit_width(limbs_of(counts, size)[highest]);
}
