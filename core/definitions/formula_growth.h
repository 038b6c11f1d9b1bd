/* How a formula's result behaves as its counts grow, which decides how intervals can be combined.
 */
#ifndef CORE_DEFINITIONS_FORMULA_GROWTH_H
#define CORE_DEFINITIONS_FORMULA_GROWTH_H

#include "definitions/formula.h"

/* Doubling all counts multiplies the result by 2 to the power of `degree`. */
struct growth {
    int degree;
    bool is_zero, is_constant, is_linear, has_no_degree;
};

#define GROWTH_OF_COUNT ((struct growth){1, .is_linear = true})
#define GROWTH_UNKNOWN ((struct growth){.has_no_degree = true})

struct growth formula_growth(const papillon_formula_t *formula, const struct growth *variables);

enum shape {
    /* A count, or a sum of multiples of counts: two readings can be subtracted. */
    SHAPE_SUM,
    /* Grows in step with the work, as max(0, a - b) and a * b / c do: intervals can be added, but
     * each must be evaluated on its own. */
    SHAPE_AMOUNT,
    /* Anything else, such as a percentage: only its terms can be added. */
    SHAPE_RATIO
};

static inline enum shape growth_shape(struct growth growth) {
    if (growth.has_no_degree || growth.degree != 1) return SHAPE_RATIO;
    return growth.is_linear ? SHAPE_SUM : SHAPE_AMOUNT;
}

#endif
