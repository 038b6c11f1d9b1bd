/* The two notations: infix, by recursive descent, and PAPI's postfix. */
#include "definitions/formula_steps.h"

#include <string.h>

static int parse_value(struct builder *builder);

/* Moves past the symbol of one of the operations from `first` to `last`, if one comes next. */
static bool take_operator(struct builder *builder, enum operation first, enum operation last,
                          enum operation *found) {
    for (*found = first; *found <= last; ++*found)
        if (builder_take(builder, operation_symbol(*found))) return true;
    return false;
}

/* A variable may be called "min" or "max_rate" too, so the bracket decides. */
static bool take_function(struct builder *builder, enum operation *function) {
    const char *start = builder->at;
    if (take_operator(builder, MINIMUM, RATIO, function) && builder_take(builder, "(")) return true;
    builder->at = start;
    return false;
}

static int parse_value_before(struct builder *builder, const char *end, const char *problem) {
    int status = parse_value(builder);
    if (status == PAPI_OK && !builder_take(builder, end)) return builder_fail(builder, problem);
    return status;
}

static int parse_factor(struct builder *builder) {
    static const char unclosed[] = "an operator or a closing bracket is missing";
    if (builder->nesting == FORMULA_MAX_DEPTH)
        return builder_fail(builder, "nesting deeper than 64 levels");
    builder->nesting++;
    enum operation operation;
    int status;
    if (builder_take(builder, "(")) {
        status = parse_value_before(builder, ")", unclosed);
    } else if (take_function(builder, &operation)) {
        status = parse_value_before(builder, ",",
                                    "min, max and d_ratio take two values: a comma is missing");
        if (status == PAPI_OK) status = parse_value_before(builder, ")", unclosed);
        if (status == PAPI_OK) status = builder_add_operation(builder, operation);
    } else if (take_operator(builder, ADD, SUBTRACT, &operation)) {
        status = builder_add_zero(builder);
        if (status == PAPI_OK) status = parse_factor(builder);
        if (status == PAPI_OK) status = builder_add_operation(builder, operation);
    } else {
        status = builder_take_operand(builder);
    }
    builder->nesting--;
    return status;
}

/* perf writes "and" as & and "or" as |. Its ^ is left out, since people mean a power by that. */
static bool take_infix(struct builder *builder, enum operation first, enum operation last,
                       enum operation *found) {
    if (take_operator(builder, first, last, found)) return true;
    *found = first;
    return (first == AND && builder_take(builder, "&")) ||
           (first == OR && builder_take(builder, "|"));
}

/* Parts joined by operators that bind alike, from left to right. */
static int parse_chain(struct builder *builder, int (*parse_part)(struct builder *),
                       enum operation first, enum operation last) {
    int status = parse_part(builder);
    for (enum operation found; status == PAPI_OK && take_infix(builder, first, last, &found);) {
        status = parse_part(builder);
        if (status == PAPI_OK) status = builder_add_operation(builder, found);
    }
    return status;
}

static int parse_product(struct builder *builder) {
    return parse_chain(builder, parse_factor, MULTIPLY, DIVIDE);
}

static int parse_sum(struct builder *builder) {
    return parse_chain(builder, parse_product, ADD, SUBTRACT);
}

static int parse_comparison(struct builder *builder) {
    return parse_chain(builder, parse_sum, AT_MOST, GREATER);
}

static int parse_and(struct builder *builder) {
    return parse_chain(builder, parse_comparison, AND, AND);
}

static int parse_xor(struct builder *builder) { return parse_chain(builder, parse_and, XOR, XOR); }

static int parse_or(struct builder *builder) { return parse_chain(builder, parse_xor, OR, OR); }

/* Each `else` leaves two values waiting, which bounds the recursion. */
static int parse_value(struct builder *builder) {
    int status = parse_or(builder);
    if (status != PAPI_OK || !builder_take(builder, "if")) return status;
    status = parse_or(builder);
    if (status != PAPI_OK) return status;
    if (!builder_take(builder, "else")) return builder_fail(builder, "`else` is missing");
    status = parse_value(builder);
    return status == PAPI_OK ? builder_add_operation(builder, CHOOSE) : status;
}

static int parse_infix(struct builder *builder) {
    int status = parse_value(builder);
    if (status != PAPI_OK) return status;
    switch (builder_peek(builder)) {
    case '\0': return PAPI_OK;
    case ')': return builder_fail(builder, "a closing bracket has no opening one");
    case ',': return builder_fail(builder, "a stray comma (the decimal mark is a point)");
    default: return builder_fail(builder, "one of the operators + - * / is missing");
    }
}

static int parse_postfix(struct builder *builder) {
    int status = PAPI_OK;
    while (status == PAPI_OK && builder_peek(builder)) {
        enum operation operation;
        if (builder_take(builder, "|")) continue;
        status = take_operator(builder, ADD, CHOOSE, &operation)
                     ? builder_add_operation(builder, operation)
                     : builder_take_operand(builder);
    }
    if (status != PAPI_OK || builder->depth == 1) return status;
    return builder_fail(builder, builder->depth ? "an operator is missing" : "a value is missing");
}

int papillon_formula_compile(const char *text, const char *const *names, size_t count,
                             papillon_formula_t **formula) {
    return builder_run(&(struct builder){.text = text, .names = names}, parse_infix, count,
                       formula);
}

int formula_compile_infix(const char *text, size_t count, papillon_formula_t **formula) {
    return builder_run(&(struct builder){.text = text, .has_frequency = true}, parse_infix, count,
                       formula);
}

int formula_compile_postfix(const char *text, size_t count, papillon_formula_t **formula) {
    return builder_run(&(struct builder){.text = text, .has_frequency = true}, parse_postfix, count,
                       formula);
}

int formula_compile_for_event(const char *text, size_t count, papillon_formula_t **formula) {
    return strchr(text, '|') ? formula_compile_postfix(text, count, formula)
                             : papillon_formula_compile(text, NULL, count, formula);
}
