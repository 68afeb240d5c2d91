#include "engine/jobs/remainders.h"

remainder_basis basis_start(mp_limb_t *product, size_t limbs)
{
    product[0] = 1;
    return (remainder_basis){product, (mp_size_t)limbs, INT64_MAX, 1};
}

void basis_add_remainder(const remainder_basis *basis, mp_limb_t *number, uint64_t remainder)
{
    uint64_t modulus = basis->modulus;
    uint64_t lacking = remainder + modulus - mpn_mod_1(number, basis->limbs, modulus);
    (void)mpn_addmul_1(number, basis->product, basis->limbs,
                       (uint64_t)wrapping_product(modulus, lacking, basis->inverse));
}

/* By Euclid's algorithm. The two must be coprime. */
static uint64_t inverse_of(uint64_t value, uint64_t modulus)
{
    uint64_t rests[2] = {modulus, value};
    int64_t factors[2] = {0, 1};
    while (rests[1] > 1) {
        uint64_t quotient = rests[0] / rests[1];
        uint64_t rest = rests[0] % rests[1];
        int64_t factor = factors[0] - (int64_t)quotient * factors[1];
        rests[0] = rests[1];
        rests[1] = rest;
        factors[0] = factors[1];
        factors[1] = factor;
    }
    return (uint64_t)factors[1] + (factors[1] < 0 ? modulus : 0);
}

void basis_next_modulus(remainder_basis *basis)
{
    (void)mpn_mul_1(basis->product, basis->product, basis->limbs, basis->modulus);
    do {
        basis->modulus -= 2;
    } while (mpn_gcd_1(basis->product, basis->limbs, basis->modulus) != 1);
    basis->inverse = inverse_of(mpn_mod_1(basis->product, basis->limbs, basis->modulus), basis->modulus);
}
