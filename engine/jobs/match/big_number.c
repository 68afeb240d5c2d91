#include "engine/jobs/match/big_number.h"

big_number big_of(count128 value)
{
    return (big_number){{(uint64_t)value, (uint64_t)(value >> 64)}};
}

void big_multiply(big_number *number, uint64_t factor)
{
    (void)mpn_mul_1(number->limbs, number->limbs, BIG_LIMBS, factor);
}

uint64_t big_divide(big_number *number, uint64_t divisor)
{
    return mpn_divrem_1(number->limbs, 0, number->limbs, BIG_LIMBS, divisor);
}

count128 big_value(const big_number *number)
{
    return mpn_zero_p(number->limbs + 2, BIG_LIMBS - 2) ? (count128)number->limbs[1] << 64 | number->limbs[0]
                                                        : COUNT_OVERFLOW;
}

/* By repeated division, since mpn_get_str() may allocate. */
const char *big_text(const big_number *number, char buffer[BIG_TEXT_SIZE])
{
    big_number left = *number;
    char *digit = buffer + BIG_TEXT_SIZE - 1;
    *digit = '\0';
    do {
        *--digit = (char)('0' + big_divide(&left, 10));
    } while (!mpn_zero_p(left.limbs, BIG_LIMBS));
    return digit;
}

remainders remainders_start(void)
{
    return (remainders){.product = big_of(1), .modulus = INT64_MAX};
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

void remainders_add(remainders *known, uint64_t remainder)
{
    uint64_t modulus = known->modulus;
    uint64_t lacking = remainder + modulus - mpn_mod_1(known->value.limbs, BIG_LIMBS, modulus);
    uint64_t inverse = inverse_of(mpn_mod_1(known->product.limbs, BIG_LIMBS, modulus), modulus);
    (void)mpn_addmul_1(known->value.limbs, known->product.limbs, BIG_LIMBS,
                       (uint64_t)((count128)lacking * inverse % modulus));
    big_multiply(&known->product, modulus);
    do {
        known->modulus -= 2;
    } while (mpn_gcd_1(known->product.limbs, BIG_LIMBS, known->modulus) != 1);
}
