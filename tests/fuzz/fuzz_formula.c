/* Whatever compiles gives the same result again when compiled from its postfix text. */
#include "definitions/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"a", "a-b", "min", "N0"};
static const struct number values[] = {
    {.integer = 0}, {.integer = -1}, {.integer = INT64_MIN}, {.is_real = true, .real = 0.1}};
enum { VARIABLES = sizeof values / sizeof *values };

static void check(papillon_formula_t *formula) {
    papillon_formula_t *again;
    if (formula_compile_postfix(formula_postfix(formula), VARIABLES, &again) != PAPI_OK) abort();
    struct number first = formula_evaluate(formula, values, 1000);
    struct number second = formula_evaluate(again, values, 1000);
    if (number_to_integer(first) != number_to_integer(second)) abort();
    if (islessgreater(number_to_real(first), number_to_real(second))) abort();
    if (formula_is_sum(formula) && formula_uses_frequency(formula)) abort();
    papillon_formula_free(again);
    papillon_formula_free(formula);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    papillon_formula_t *formula;
    if (papillon_formula_compile(text, names, VARIABLES, &formula) == PAPI_OK) check(formula);
    if (formula_compile_infix(text, VARIABLES, &formula) == PAPI_OK) check(formula);
    if (formula_compile_postfix(text, VARIABLES, &formula) == PAPI_OK) check(formula);
    free(text);
    return 0;
}
