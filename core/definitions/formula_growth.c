#include "definitions/formula_growth.h"

#include "definitions/formula_steps.h"

#include <stdlib.h>

static struct growth combined(struct growth left, enum operation operation, struct growth right) {
    if (operation > RATIO) return GROWTH_UNKNOWN;
    if (operation == RATIO) operation = DIVIDE;
    struct growth result = {.is_constant = left.is_constant && right.is_constant,
                            .has_no_degree = left.has_no_degree || right.has_no_degree};
    if (operation == MULTIPLY || operation == DIVIDE) {
        result.degree = left.degree + (operation == MULTIPLY ? right.degree : -right.degree);
        result.is_linear = (left.is_linear && right.is_constant) ||
                           (operation == MULTIPLY && left.is_constant && right.is_linear);
        /* Powers of powers would overflow the degree. */
        return abs(result.degree) > FORMULA_MAX_STEPS ? GROWTH_UNKNOWN : result;
    }
    result.degree = left.is_zero ? right.degree : left.degree;
    result.has_no_degree |= !left.is_zero && !right.is_zero && left.degree != right.degree;
    result.is_linear = operation <= SUBTRACT && (left.is_linear || left.is_zero) &&
                       (right.is_linear || right.is_zero) && !result.is_constant;
    return result;
}

static struct growth pushed(const struct step *step, const struct growth *variables) {
    if (step->operation == PUSH_VARIABLE) return variables[step->variable];
    bool is_zero = step->operation == PUSH_CONSTANT && number_to_real(step->constant) == 0;
    return (struct growth){.is_zero = is_zero, .is_constant = true};
}

struct growth formula_growth(const papillon_formula_t *formula, const struct growth *variables) {
    struct growth stack[FORMULA_MAX_DEPTH], top = GROWTH_UNKNOWN;
    size_t depth = 0;
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct step *step = &formula->steps[i];
        if (step->operation >= ADD) {
            size_t taken = operand_count(step->operation) - 1;
            if (depth < taken) __builtin_unreachable(); /* refused when compiled */
            depth -= taken;
            top = combined(stack[depth], step->operation, top);
        } else {
            stack[depth++] = top;
            top = pushed(step, variables);
        }
    }
    return top;
}
