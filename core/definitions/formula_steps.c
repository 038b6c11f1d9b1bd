#include "definitions/formula_steps.h"

#include "base/error.h"
#include "common/ascii.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
enum { LONGEST_NUMBER = 64 };

int builder_fail(const struct builder *builder, const char *problem) {
    if (!*builder->at)
        return failure(PAPI_EINVAL, "%s at the end of the formula \"%.300s\"", problem,
                       builder->text);
    return failure(PAPI_EINVAL, "%s at column %td (\"%.24s\") of the formula \"%.300s\"", problem,
                   builder->at - builder->text + 1, builder->at, builder->text);
}

char builder_peek(struct builder *builder) {
    builder->at += strspn(builder->at, " \t\r\n");
    return *builder->at;
}

bool builder_take(struct builder *builder, const char *word) {
    builder_peek(builder);
    size_t length = ascii_prefix(builder->at, word);
    if (length > 0 && ascii_is_word(word[length - 1]) && ascii_is_word(builder->at[length]))
        return false;
    builder->at += length;
    return length > 0;
}

static int add_step(struct builder *builder, struct step step, const char *token) {
    papillon_formula_t *formula = builder->formula;
    if (formula->step_count == FORMULA_MAX_STEPS && builder->has_frequency)
        return builder_fail(builder, "more than 1024 values and operators");
    if (formula->step_count == FORMULA_MAX_METRIC_STEPS)
        return builder_fail(builder, "more than 32768 values and operators");
    if (builder->depth < operand_count(step.operation))
        return builder_fail(builder, step.operation == CHOOSE
                                         ? "`if` has fewer than three values before it"
                                         : "an operator has fewer than two values before it");
    builder->depth = builder->depth + 1 - operand_count(step.operation);
    if (builder->depth > FORMULA_MAX_DEPTH)
        return builder_fail(builder, "more than 64 values wait for an operator");
    struct step *steps = realloc(formula->steps, (formula->step_count + 1) * sizeof step);
    if (steps) formula->steps = steps;
    char *postfix = realloc(formula->postfix, builder->postfix_length + strlen(token) + 2);
    if (postfix) formula->postfix = postfix;
    if (!steps || !postfix) return fail_no_memory();
    step.token = (unsigned)builder->postfix_length;
    steps[formula->step_count++] = step;
    builder->postfix_length += (size_t)sprintf(postfix + builder->postfix_length, "%s|", token);
    return PAPI_OK;
}

const char *operation_symbol(enum operation operation) {
    static const char *const symbols[] = {
        [PUSH_FREQUENCY] = "#", [ADD] = "+",       [SUBTRACT] = "-",  [MULTIPLY] = "*",
        [DIVIDE] = "/",         [MINIMUM] = "min", [MAXIMUM] = "max", [RATIO] = "d_ratio",
        [AT_MOST] = "<=",       [AT_LEAST] = ">=", [LESS] = "<",      [GREATER] = ">",
        [AND] = "and",          [XOR] = "xor",     [OR] = "or",       [CHOOSE] = "if"};
    return symbols[operation];
}

int builder_add_operation(struct builder *builder, enum operation operation) {
    return add_step(builder, (struct step){.operation = operation}, operation_symbol(operation));
}

int builder_add_zero(struct builder *builder) {
    return add_step(builder, (struct step){.operation = PUSH_CONSTANT}, "0");
}

static int take_number(struct builder *builder) {
    locale_t neutral = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!neutral) return fail_no_memory();
    char *end;
    double real = strtod_l(builder->at, &end, neutral);
    freelocale(neutral);
    size_t length = (size_t)(end - builder->at);
    if (length == 0 || length > LONGEST_NUMBER || !isfinite(real) || *end == '.')
        return builder_fail(builder, "a malformed or too large number");

    struct step step = {.operation = PUSH_CONSTANT, .constant = {.is_real = true, .real = real}};
    if (real < 0x1p63 && strspn(builder->at, DIGITS) == length)
        step.constant = (struct number){.integer = strtoll(builder->at, NULL, 10)};
    else if (real <= 0x1p53 && real == (double)(int64_t)real)
        step.constant = (struct number){.integer = (int64_t)real};

    char token[LONGEST_NUMBER + 1];
    snprintf(token, sizeof token, "%.*s", (int)length, builder->at);
    builder->at = end;
    return add_step(builder, step, token);
}

/* Returns the length of the name that comes next, or 0. Names may hold any character, so the
 * longest wins, and then the one with the same letter case. */
static size_t match_name(const struct builder *builder, size_t *variable) {
    size_t longest = 0;
    for (size_t i = 0; i < builder->formula->variable_count; i++) {
        const char *name = builder->names[i];
        size_t length = name ? ascii_prefix(builder->at, name) : 0;
        if (length == 0 || length < longest || ascii_is_word(builder->at[length])) continue;
        if (length == longest && (strncmp(builder->at, name, length) != 0 ||
                                  strcmp(builder->names[*variable], name) == 0))
            continue;
        longest = length;
        *variable = i;
    }
    return longest;
}

static size_t match_numbered(const struct builder *builder, size_t *variable) {
    size_t digits = ascii_lower(*builder->at) == 'n' ? strspn(builder->at + 1, DIGITS) : 0;
    if (digits == 0) return 0;
    *variable = strtoull(builder->at + 1, NULL, 10);
    return digits + 1;
}

int builder_take_operand(struct builder *builder) {
    char next = builder_peek(builder), text[80];
    size_t variable = 0, count = builder->formula->variable_count;
    size_t length = (builder->names ? match_name : match_numbered)(builder, &variable);
    if (length > 0 && variable >= count) {
        snprintf(text, sizeof text, "a term beyond the %zu given (the first is N0)", count);
        return builder_fail(builder, text);
    }
    if (length > 0) {
        builder->at += length;
        snprintf(text, sizeof text, "N%zu", variable);
        return add_step(builder, (struct step){PUSH_VARIABLE, .variable = variable}, text);
    }
    if (ascii_is_digit(next) || next == '.') return take_number(builder);
    if (builder->has_frequency && builder_take(builder, "#"))
        return builder_add_operation(builder, PUSH_FREQUENCY);
    if (!ascii_is_word(next)) return builder_fail(builder, "a number or a name is missing");
    return builder_fail(builder, builder->names ? "an unknown name"
                                                : "an unknown name (terms are N0, N1 and so on)");
}

int builder_run(struct builder *builder, int (*parse)(struct builder *), size_t count,
                papillon_formula_t **formula) {
    if (!formula) return fail_null("formula");
    *formula = NULL;
    if (!builder->text) return fail_null("text");
    builder->at = builder->text;
    builder->formula = calloc(1, sizeof *builder->formula);
    if (!builder->formula) return fail_no_memory();
    builder->formula->variable_count = count;
    int status = parse(builder);
    if (status == PAPI_OK)
        *formula = builder->formula;
    else
        papillon_formula_free(builder->formula);
    return status;
}

void papillon_formula_free(papillon_formula_t *formula) {
    if (!formula) return;
    free(formula->steps);
    free(formula->postfix);
    free(formula);
}
