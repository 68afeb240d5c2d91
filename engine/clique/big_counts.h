/* Counts by size, of any magnitude: the coefficients of a polynomial. */
#pragma once

#include <gmp.h>

#include "engine/clique/pivoting.h"
#include "engine/runtime/context.h"

/* The limbs are our own, because GMP aborts when it fails to allocate. */
typedef struct {
    uint32_t size_limit; /* Counts of this size and above are not kept. */
    size_t limbs_each;
    mp_limb_t *limbs;
} big_counts;

/* All zero, and wide enough for counts of this many bits. */
gmine_status big_counts_create(gmine_context *context, uint32_t size_limit, uint64_t bits,
                               big_counts *counts);
void big_counts_free(big_counts *counts);

gmine_status big_counts_add(gmine_context *context, big_counts *counts, uint32_t size, count128 amount);
gmine_status big_counts_add_leaves(gmine_context *context, big_counts *counts, const leaf_layout *layout,
                                   const count128 *cells);

bool big_count_is_zero(const big_counts *counts, uint32_t size);

uint64_t big_count_bits(const big_counts *counts, uint32_t size);

/* COUNT_OVERFLOW if it does not fit. */
count128 big_count_value(const big_counts *counts, uint32_t size);

/* In decimal, to be freed with host_free(). NULL means that the error is set. */
char *big_count_text(gmine_context *context, const big_counts *counts, uint32_t size);

/* COUNT_OVERFLOW if it does not fit. There are at least two limbs. */
count128 limbs_value(const mp_limb_t *limbs, size_t count);

static inline size_t limbs_text_size(size_t count)
{
    return 20 * count + 1;
}

/* Any number in decimal. It spoils the limbs, and returns a place within the text. */
char *limbs_text(mp_limb_t *limbs, size_t count, char *text);
