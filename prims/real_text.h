/* Real numbers as text with a point, whatever locale the caller has set. */
#pragma once

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { REAL_TEXT_SIZE = 64 };

/* At least `digits` significant digits, and all before the point. glibc allocates nothing for the C locale.
 */
static inline const char *real_text(double value, int digits, char text[REAL_TEXT_SIZE])
{
    int whole_digits = fabs(value) < 1 ? 0 : 1 + (int)log10(fabs(value));
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t previous = uselocale(plain);
    (void)snprintf(text, REAL_TEXT_SIZE, "%.*g",
                   whole_digits > digits && whole_digits <= 15 ? whole_digits : digits, value);
    uselocale(previous);
    freelocale(plain);
    return text;
}

/* As strtod() does. */
static inline double real_value(const char *text, char **rest)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = strtod_l(text, rest, plain);
    freelocale(plain);
    return value;
}
