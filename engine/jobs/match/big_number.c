#include "engine/jobs/match/big_number.h"
#include "engine/clique/big_counts.h"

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
    return limbs_value(number->limbs, BIG_LIMBS);
}

const char *big_text(const big_number *number, char buffer[BIG_TEXT_SIZE])
{
    big_number left = *number;
    return limbs_text(left.limbs, BIG_LIMBS, buffer);
}
