/* A compiled formula, and how the two parsers put one together. */
#ifndef CORE_DEFINITIONS_FORMULA_STEPS_H
#define CORE_DEFINITIONS_FORMULA_STEPS_H

#include "definitions/formula.h"

enum { FORMULA_MAX_STEPS = 1024, FORMULA_MAX_DEPTH = 64 };

/* The first three push a value. The rest replace the top two values with one. */
enum operation {
    PUSH_CONSTANT,
    PUSH_VARIABLE,
    PUSH_FREQUENCY,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MINIMUM,
    MAXIMUM
};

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

struct builder {
    const char *text, *at;
    const char *const *names; /* NULL for N0, N1, ... */
    bool has_frequency;
    papillon_formula_t *formula;
    size_t postfix_length, depth, nesting;
};

/* Runs `parse` over a builder with `text`, `names` and `has_frequency` set. */
int builder_run(struct builder *builder, int (*parse)(struct builder *), size_t count,
                papillon_formula_t **formula);

/* Skips white space, and returns the character that follows it. */
char builder_peek(struct builder *builder);
/* Moves past `word`, which is in lower case, if that comes next in any case. */
bool builder_take(struct builder *builder, const char *word);
/* Moves past the number, variable or `#` that must come next, and adds its step. */
int builder_take_operand(struct builder *builder);

int builder_add_zero(struct builder *builder);
int builder_add_operation(struct builder *builder, enum operation operation);
const char *operation_symbol(enum operation operation);

/* Fails with `problem`, the formula and the column. */
int builder_fail(const struct builder *builder, const char *problem);

#endif
