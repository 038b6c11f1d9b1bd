/* Arithmetic over counts, as presets, user events and metrics use it. Needs no PAPI_library_init.
 */
#ifndef PAPILLON_FORMULA_H
#define PAPILLON_FORMULA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct papillon_formula papillon_formula_t;

/* Compiles infix text: numbers, variables, + - * /, brackets, min(a, b), max(a, b), d_ratio(a, b),
 * < > <= >=, and, xor, or, and `a if condition else b`. Variable i is called names[i], which may
 * hold any character, or Ni if `names` is NULL. */
int papillon_formula_compile(const char *text, const char *const *names, size_t count,
                             papillon_formula_t **formula);

/* Returns the result for one value of each variable. Division by zero gives 0. */
double papillon_formula_evaluate(const papillon_formula_t *formula, const double *values);
/* Evaluates a formula as papillon_formula_evaluate does, but a division by zero gives NAN. */
double papillon_formula_evaluate_strictly(const papillon_formula_t *formula, const double *values);

/* Returns a name, a number or something in brackets to stand for a variable, or NULL to give up. */
typedef const char *papillon_variable_namer(size_t variable, void *context);
/* Spells a formula out again, without the branches that constant conditions rule out, so `name` is
 * asked only for the variables that matter. The caller frees `*text`. */
int papillon_formula_text(const papillon_formula_t *formula, papillon_variable_namer *name,
                          void *context, char **text);

/* Frees a formula. */
void papillon_formula_free(papillon_formula_t *formula);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
