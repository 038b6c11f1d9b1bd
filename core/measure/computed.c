#include "computed.h"

#include "counters.h"
#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 64, MOST_TERMS = 64 };

/* Only a sum of multiples of counts grows by the same formula as its terms do. */
enum shape { CONSTANT, LINEAR, OTHER };

static enum shape combined(enum shape left, const char *operation, enum shape right) {
    if (left == CONSTANT && right == CONSTANT) return CONSTANT;
    switch (*operation) {
    case '+':
    case '-': return left == right ? left : OTHER;
    case '*': return left == CONSTANT ? right : right == CONSTANT ? left : OTHER;
    case '/': return right == CONSTANT ? left : OTHER;
    default: return OTHER;
    }
}

static bool is_operation(const char *token) { return strchr("+-*/m", *token); }

static PAPI_event_info_t *new_info(int code) {
    PAPI_event_info_t *info = malloc(sizeof *info);
    if (info && PAPI_get_event_info(code, info) == PAPI_OK) return info;
    free(info);
    return NULL;
}

static int term_code(const PAPI_event_info_t *info, const char *token) {
    return (int)info->code[strtoul(token + 1, NULL, 10) % PAPI_MAX_INFO_TERMS];
}

static bool has_formula(const PAPI_event_info_t *info) {
    return *info->postfix && strcmp(info->derived, "NOT_DERIVED") != 0;
}

static enum shape shape_of(int code) {
    PAPI_event_info_t *info = new_info(code);
    enum shape stack[MOST_VALUES] = {LINEAR};
    size_t depth = 0;
    char *rest = info && has_formula(info) ? info->postfix : NULL;
    for (const char *token; (token = strsep(&rest, "|")) && *token && depth < MOST_VALUES;) {
        if (!is_operation(token)) {
            stack[depth++] = *token == 'N' ? shape_of(term_code(info, token)) : CONSTANT;
        } else if (depth >= 2) {
            depth--;
            stack[depth - 1] = combined(stack[depth - 1], token, stack[depth]);
        }
    }
    free(info);
    return stack[0];
}

bool computed_is_ratio(const char *name) {
    int code;
    return PAPI_event_name_to_code(name, &code) == PAPI_OK && shape_of(code) != LINEAR;
}

struct expansion {
    struct plan *plan;
    struct counters *counters;
    size_t count;
    papillon_term_t terms[MOST_TERMS];
    char variables[MOST_TERMS][8];
};

/* Each of the next four returns allocated infix text, or NULL. */
static char *expand(struct expansion *expansion, PAPI_event_info_t *info);

static char *expand_count(struct expansion *expansion, const char *name) {
    int position = plan_add_event(expansion->plan, expansion->counters, name, VALUE_NATURAL);
    size_t at = 0;
    while (at < expansion->count && expansion->terms[at].position != (size_t)position) at++;
    if (position < 0 || at == MOST_TERMS) return NULL;
    snprintf(expansion->variables[at], sizeof *expansion->variables, "n%d", (int)at);
    expansion->terms[at] = (papillon_term_t){expansion->variables[at], (size_t)position};
    expansion->count += at == expansion->count;

    /* A metric's variables are scaled, and an event's terms are not. */
    double scale = expansion->plan->events[position]->scale;
    if (scale == 1) return strdup(expansion->variables[at]);
    char number[NUMBER_SIZE], *text;
    return asprintf(&text, "(n%zu / %s)", at, number_text(scale, number)) < 0 ? NULL : text;
}

static char *expand_value(struct expansion *expansion, const PAPI_event_info_t *info,
                          const char *token) {
    char hertz[NUMBER_SIZE];
    if (*token == '#') return strdup(number_text(1e6 * PAPI_get_opt(PAPI_CLOCKRATE, NULL), hertz));
    if (*token != 'N') return strdup(token);
    int code = term_code(info, token);
    PAPI_event_info_t *term = new_info(code);
    if (!term) return NULL;
    char *text =
        shape_of(code) == LINEAR ? expand_count(expansion, term->symbol) : expand(expansion, term);
    free(term);
    return text;
}

/* Frees both sides. */
static char *joined(char *left, const char *operation, char *right) {
    char *text;
    int length = *operation == 'm' ? asprintf(&text, "%s(%s, %s)", operation, left, right)
                                   : asprintf(&text, "(%s %s %s)", left, operation, right);
    free(left);
    free(right);
    return length < 0 ? NULL : text;
}

static char *expand(struct expansion *expansion, PAPI_event_info_t *info) {
    char *stack[MOST_VALUES], *rest = info->postfix;
    size_t depth = 0;
    bool is_sound = true;
    for (const char *token; is_sound && (token = strsep(&rest, "|")) && *token;) {
        char *text = NULL;
        if (is_operation(token) && depth >= 2) {
            depth -= 2;
            text = joined(stack[depth], token, stack[depth + 1]);
        } else if (!is_operation(token) && depth < MOST_VALUES) {
            text = expand_value(expansion, info, token);
        }
        is_sound = text;
        if (is_sound) stack[depth++] = text;
    }
    if (is_sound && depth == 1) return stack[0];
    while (depth > 0) free(stack[--depth]);
    return NULL;
}

bool computed_add(struct plan *plan, struct counters *counters, const char *name) {
    counters_refuse(counters, "its formula is too large, or memory is out");
    int code;
    PAPI_event_info_t *info = PAPI_event_name_to_code(name, &code) ? NULL : new_info(code);
    struct expansion expansion = {.plan = plan, .counters = counters};
    char *formula = info ? expand(&expansion, info) : NULL;
    bool is_added = formula;
    if (is_added)
        plan_add_metric(plan,
                        &(struct planned_metric){.name = name,
                                                 .group = "",
                                                 .unit = info->units,
                                                 .formula = formula,
                                                 .term_count = expansion.count},
                        expansion.terms);
    free(formula);
    free(info);
    return is_added;
}
