/* A compiled formula, and how the two parsers put one together. */
#ifndef CORE_DEFINITIONS_FORMULA_STEPS_H
#define CORE_DEFINITIONS_FORMULA_STEPS_H

#include "definitions/formula.h"

/* A vendor's metric, with the metrics in it spelt out, is far longer than an event's formula. */
enum { FORMULA_MAX_STEPS = 1024, FORMULA_MAX_METRIC_STEPS = 32768, FORMULA_MAX_DEPTH = 64 };

/* The first three push a value. The rest replace the top two values with one, and the last three.
 */
enum operation {
    PUSH_CONSTANT,
    PUSH_VARIABLE,
    PUSH_FREQUENCY,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MINIMUM,
    MAXIMUM,
    RATIO,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    AND,
    XOR,
    OR,
    CHOOSE /* the value if the condition holds, the condition, and the value if not */
};

static inline size_t operand_count(enum operation operation) {
    return operation < ADD ? 0 : operation < CHOOSE ? 2 : 3;
}

struct step {
    enum operation operation;
    unsigned token; /* where the postfix text has it */
    union {
        struct number constant;
        size_t variable;
    };
};

struct papillon_formula {
    struct step *steps;
    size_t step_count, variable_count;
    char *postfix;
};

/* Returns the value that the steps from `first` to `last` give, which push only constants. */
double formula_constant(const struct step *first, const struct step *last);

struct builder {
    const char *text, *at;
    const char *const *names; /* NULL for N0, N1, ... */
    bool has_frequency;       /* as only an event's formula has */
    papillon_formula_t *formula;
    size_t postfix_length, depth, nesting;
};

/* Runs `parse` over a builder with `text`, `names` and `has_frequency` set. */
int builder_run(struct builder *builder, int (*parse)(struct builder *), size_t count,
                papillon_formula_t **formula);

/* Skips white space, and returns the character that follows it. */
char builder_peek(struct builder *builder);
/* Moves past `word`, which is in lower case, if that comes next in any case. One that ends in a
 * letter must not be the beginning of a longer word. */
bool builder_take(struct builder *builder, const char *word);
/* Moves past the number, variable or `#` that must come next, and adds its step. */
int builder_take_operand(struct builder *builder);

int builder_add_zero(struct builder *builder);
int builder_add_operation(struct builder *builder, enum operation operation);
const char *operation_symbol(enum operation operation);

/* Fails with `problem`, the formula and the column. */
int builder_fail(const struct builder *builder, const char *problem);

#endif
