/* Numbers of any width, as far as their remainders tell them: the Chinese remainder theorem, in Garner's
 * form.
 *
 * Each number starts as 0. Add its remainder by the basis's modulus, go on to the next modulus, and repeat.
 */
#pragma once

#include <gmp.h>

#include "prims/count128.h"

enum { BITS_PER_MODULUS = 62 };

typedef struct {
    mp_limb_t *product; /* Of the earlier moduli. */
    mp_size_t limbs;    /* Of it and of the numbers: one for each modulus is enough. */
    uint64_t modulus, inverse;
} remainder_basis;

/* `product` is zeroed. */
remainder_basis basis_start(mp_limb_t *product, size_t limbs);
void basis_add_remainder(const remainder_basis *basis, mp_limb_t *number, uint64_t remainder);
void basis_next_modulus(remainder_basis *basis);
