/* Evaluating a compiled formula, and questions about one. */
#include "definitions/formula_steps.h"

#include <math.h>

#define NO_NUMBER ((struct number){true, .real = NAN})

double number_to_real(struct number number) {
    return number.is_real ? number.real : (double)number.integer;
}

int64_t number_to_integer(struct number number) {
    if (!number.is_real) return number.integer;
    if (number.real >= 0x1p63) return INT64_MAX;
    if (number.real <= -0x1p63) return INT64_MIN;
    return isnan(number.real) ? 0 : (int64_t)number.real;
}

/* Returns false if the result is no 64-bit integer. A divisor is not 0. */
static bool apply_exactly(enum operation operation, int64_t left, int64_t right, int64_t *result) {
    switch (operation) {
    case ADD: return !__builtin_add_overflow(left, right, result);
    case SUBTRACT: return !__builtin_sub_overflow(left, right, result);
    case MULTIPLY: return !__builtin_mul_overflow(left, right, result);
    case DIVIDE:
        if (left == INT64_MIN && right == -1) return false;
        *result = left / right;
        return left % right == 0;
    default: *result = (left < right) == (operation == MINIMUM) ? left : right; return true;
    }
}

static double apply_to_reals(enum operation operation, double left, double right) {
    switch (operation) {
    case ADD: return left + right;
    case SUBTRACT: return left - right;
    case MULTIPLY: return left * right;
    case DIVIDE: return left / right;
    default:
        if (isunordered(left, right)) return NAN; /* fmin would hide an unknown value */
        return (left < right) == (operation == MINIMUM) ? left : right;
    }
}

static inline struct number apply(enum operation operation, struct number left,
                                  struct number right) {
    struct number result = {.integer = 0};
    if (!left.is_real && !right.is_real &&
        apply_exactly(operation, left.integer, right.integer, &result.integer))
        return result;
    result.is_real = true;
    result.real = apply_to_reals(operation, number_to_real(left), number_to_real(right));
    return result;
}

static struct number truth(bool holds) { return (struct number){.integer = holds}; }

static struct number compare(enum operation operation, struct number left, struct number right) {
    double one = number_to_real(left), other = number_to_real(right);
    if (isunordered(one, other)) return NO_NUMBER;
    bool are_exact = !left.is_real && !right.is_real;
    bool is_less = are_exact ? left.integer < right.integer : one < other;
    bool is_greater = are_exact ? left.integer > right.integer : one > other;
    if (operation == LESS || operation == AT_LEAST) return truth(is_less == (operation == LESS));
    return truth(is_greater == (operation == GREATER));
}

/* An unknown value makes the result unknown only if the other does not decide it. */
static struct number connect(enum operation operation, double left, double right) {
    if (operation == AND && (left == 0 || right == 0)) return truth(false);
    if (operation == OR && (fabs(left) > 0 || fabs(right) > 0)) return truth(true);
    if (isunordered(left, right)) return NO_NUMBER;
    return truth(operation == XOR ? (left == 0) != (right == 0) : operation == AND);
}

/* For RATIO and what follows it. `before` has the operands that come before `last`. */
__attribute__((noinline)) static struct number
decide(enum operation operation, const struct number *before, struct number last) {
    double first = number_to_real(before[0]);
    if (operation == CHOOSE) {
        double condition = number_to_real(before[1]);
        return isnan(condition) ? NO_NUMBER : condition != 0 ? before[0] : last;
    }
    if (operation >= AND) return connect(operation, first, number_to_real(last));
    if (operation > RATIO) return compare(operation, before[0], last);
    if (number_to_real(last) != 0) return apply(DIVIDE, before[0], last);
    return isnan(first) ? NO_NUMBER : (struct number){0};
}

/* The variables are `reals` if `numbers` is NULL. */
static struct number run(const papillon_formula_t *formula, const struct number *numbers,
                         const double *reals, int64_t hertz, struct number by_zero) {
    struct number stack[FORMULA_MAX_DEPTH], top = {.integer = 0};
    size_t depth = 0;
    for (size_t i = 0; i < formula->step_count; i++) {
        const struct step *step = &formula->steps[i];
        if (step->operation >= ADD) {
            if (depth == 0) __builtin_unreachable(); /* refused when compiled */
            if (step->operation >= RATIO) {
                if (depth < operand_count(step->operation)) __builtin_unreachable();
                depth -= operand_count(step->operation) - 1;
                top = decide(step->operation, stack + depth, top);
                continue;
            }
            struct number left = stack[--depth];
            bool is_by_zero = step->operation == DIVIDE && number_to_real(top) == 0;
            top = is_by_zero ? by_zero : apply(step->operation, left, top);
            continue;
        }
        stack[depth++] = top;
        if (step->operation == PUSH_CONSTANT)
            top = step->constant;
        else if (step->operation == PUSH_FREQUENCY)
            top = (struct number){.integer = hertz};
        else if (numbers)
            top = numbers[step->variable];
        else
            top = (struct number){.is_real = true, .real = reals ? reals[step->variable] : NAN};
    }
    return top;
}

struct number formula_evaluate(const papillon_formula_t *formula, const struct number *values,
                               int64_t hertz) {
    return run(formula, values, NULL, hertz, (struct number){0});
}

double papillon_formula_evaluate(const papillon_formula_t *formula, const double *values) {
    return formula ? number_to_real(run(formula, NULL, values, 0, (struct number){0})) : NAN;
}

double papillon_formula_evaluate_strictly(const papillon_formula_t *formula, const double *values) {
    return formula ? number_to_real(run(formula, NULL, values, 0, NO_NUMBER)) : NAN;
}

double formula_constant(const struct step *first, const struct step *last) {
    papillon_formula_t part = {(struct step *)first, .step_count = (size_t)(last - first) + 1};
    return papillon_formula_evaluate_strictly(&part, NULL);
}

const char *formula_postfix(const papillon_formula_t *formula) { return formula->postfix; }

bool formula_uses_frequency(const papillon_formula_t *formula) {
    for (size_t i = 0; i < formula->step_count; i++)
        if (formula->steps[i].operation == PUSH_FREQUENCY) return true;
    return false;
}

bool formula_is_sum(const papillon_formula_t *formula) {
    if (formula->step_count + 1 != 2 * formula->variable_count) return false;
    for (const struct step *step = formula->steps; step < formula->steps + formula->step_count;
         step++) {
        if (step->operation == ADD) continue;
        if (step->operation != PUSH_VARIABLE) return false;
        for (const struct step *earlier = formula->steps; earlier < step; earlier++)
            if (earlier->operation == PUSH_VARIABLE && earlier->variable == step->variable)
                return false;
    }
    return true;
}
