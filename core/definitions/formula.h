/* The one evaluator behind presets, user events, plugins' computed events and metrics. */
#ifndef CORE_DEFINITIONS_FORMULA_H
#define CORE_DEFINITIONS_FORMULA_H

#include <papillon.h>
#include <stdbool.h>
#include <stdint.h>

/* Integers stay exact through + - * min max, and through a division that leaves no remainder.
 * Anything else, and any overflow, goes on in floating point. */
struct number {
    bool is_real;
    union {
        int64_t integer;
        double real;
    };
};

double number_to_real(struct number number);
/* Cuts the fraction off, and saturates. */
int64_t number_to_integer(struct number number);

/* Compiles postfix text over N0 to N(count - 1), such as "N0|N1|+|"; `#` is the CPU's frequency. */
int formula_compile_postfix(const char *text, size_t count, papillon_formula_t **formula);
/* As papillon_formula_compile without names, but `#` is allowed. */
int formula_compile_infix(const char *text, size_t count, papillon_formula_t **formula);
/* Compiles the `formula` of a papi_event_t, which may be in either notation. */
int formula_compile_for_event(const char *text, size_t count, papillon_formula_t **formula);

/* Returns the postfix text of any formula. It lasts as long as the formula. */
const char *formula_postfix(const papillon_formula_t *formula);
bool formula_uses_frequency(const papillon_formula_t *formula);
/* Whether it does nothing but add up its variables, each once. */
bool formula_is_sum(const papillon_formula_t *formula);

/* Safe in a signal handler. */
struct number formula_evaluate(const papillon_formula_t *formula, const struct number *values,
                               int64_t hertz);

#endif
