#include "engine/sample/estimate.h"

#include <math.h>

enum { BISECTIONS = 60 };

double deviations_for(double confidence)
{
    double low = 0;
    double high = 10;
    for (unsigned i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > 1 - confidence ? &low : &high) = middle;
    }
    return high;
}

/* Wilson and Hilferty's approximation, which errs towards a wider interval. */
static long double gamma_quantile(long double shape, double deviations)
{
    long double root = shape > 0 ? fmaxl(0, 1 - 1 / (9 * shape) + deviations / (3 * sqrtl(shape))) : 0;
    return shape * root * root * root;
}

/* Garwood's interval. */
estimate poisson_interval(long double hits, double deviations)
{
    return (estimate){hits, gamma_quantile(hits, -deviations), gamma_quantile(hits + 1, deviations)};
}

double hits_needed(double error, double deviations)
{
    double low = 0;
    double high = 1 + 4 * (deviations + 1) * (deviations + 1) / (error * error);
    for (unsigned i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(poisson_interval(middle, deviations).high > (1 + error) * middle ? &low : &high) = middle;
    }
    return high;
}

work_unit next_round(open_ended_work *work, double samples, double left)
{
    double from = work->fraction;
    /* Half is kept back, since a later round may find more to do. */
    work->fraction += (1 - from) * samples / (2 * fmax(left, samples));
    return work_step(work->whole, from, work->fraction, 1);
}
