#include "measure/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The types that are no formula in the info. In the two rates, N0 counts cycles. */
static void spell_out(PAPI_event_info_t *info) {
    bool is_rate = strstr(info->derived, "_PS"), is_sum = strstr(info->derived, "_ADD");
    const char *operation = is_sum ? "+" : strstr(info->derived, "_SUB") ? "-" : NULL;
    char *end = info->postfix + sprintf(info->postfix, "N%d|", is_rate);
    for (unsigned i = 1U + is_rate; operation && i < info->count; i++)
        end += sprintf(end, "N%u|%s|", i, operation);
    if (is_rate) sprintf(end, "#|*|N0|/|");
}

PAPI_event_info_t *shape_new_info(int code) {
    PAPI_event_info_t *info = malloc(sizeof *info);
    if (!info || PAPI_get_event_info(code, info) != PAPI_OK) {
        free(info);
        return NULL;
    }
    if (info->count > 0 && strcmp(info->derived, "DERIVED_POSTFIX") != 0) spell_out(info);
    return info;
}

bool token_is_operation(const char *token) { return strchr("+-*/m", *token); }

int token_term(const PAPI_event_info_t *info, const char *token) {
    return (int)info->code[strtoul(token + 1, NULL, 10) % PAPI_MAX_INFO_TERMS];
}

/* Doubling all counts multiplies an expression by 2 to the power of `degree`. */
struct growth {
    int degree;
    bool is_zero, is_constant, is_linear, has_no_degree;
};

static struct growth combined(struct growth left, char operation, struct growth right) {
    struct growth result = {.is_constant = left.is_constant && right.is_constant,
                            .has_no_degree = left.has_no_degree || right.has_no_degree};
    if (operation == '*' || operation == '/') {
        result.degree = left.degree + (operation == '*' ? right.degree : -right.degree);
        result.is_linear = (left.is_linear && right.is_constant) ||
                           (operation == '*' && left.is_constant && right.is_linear);
        return result;
    }
    result.degree = left.is_zero ? right.degree : left.degree;
    result.has_no_degree |= !left.is_zero && !right.is_zero && left.degree != right.degree;
    result.is_linear = operation != 'm' && (left.is_linear || left.is_zero) &&
                       (right.is_linear || right.is_zero) && !result.is_constant;
    return result;
}

static struct growth growth_of(int code) {
    static const struct growth unknown = {.has_no_degree = true};
    PAPI_event_info_t *info = shape_new_info(code);
    if (!info) return unknown;
    struct growth stack[MOST_VALUES] = {info->count ? unknown
                                                    : (struct growth){1, .is_linear = true}};
    size_t depth = 0;
    char *rest = info->postfix;
    for (const char *token; (token = strsep(&rest, "|")) && *token;) {
        if (token_is_operation(token) && depth >= 2) {
            depth--;
            stack[depth - 1] = combined(stack[depth - 1], *token, stack[depth]);
        } else if (depth < MOST_VALUES) {
            stack[depth++] = *token == 'N' ? growth_of(token_term(info, token))
                                           : (struct growth){.is_zero = strcmp(token, "0") == 0,
                                                             .is_constant = true};
        }
    }
    if (info->value_type == PAPI_VALUETYPE_ABSOLUTE && !stack[0].is_linear) stack[0] = unknown;
    free(info);
    return stack[0];
}

enum shape shape_of(int code) {
    struct growth growth = growth_of(code);
    if (growth.has_no_degree || growth.degree != 1) return SHAPE_RATIO;
    return growth.is_linear ? SHAPE_SUM : SHAPE_AMOUNT;
}
