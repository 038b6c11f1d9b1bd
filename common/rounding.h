#ifndef COMMON_ROUNDING_H
#define COMMON_ROUNDING_H

#include <limits.h>

/* As llround, which would make every program load the maths library. It saturates. */
static inline long long nearest_integer(double real) {
    if (!(real > -0x1p63 && real < 0x1p63)) return real > 0 ? LLONG_MAX : LLONG_MIN;
    return (long long)(real < 0 ? real - 0.5 : real + 0.5);
}

#endif
