#include "measure/computed.h"

#include "measure/collector.h"
#include "measure/json.h"
#include "measure/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 64 };

bool computed_is_ratio(const char *name) {
    int code;
    return PAPI_event_name_to_code(name, &code) == PAPI_OK && shape_of(code) == SHAPE_RATIO;
}

struct expansion {
    struct plan *plan;
    struct collector *collector;
    size_t count;
    papillon_term_t terms[MOST_TERMS];
    char variables[MOST_TERMS][8];
};

/* Each of the next four returns allocated infix text, or NULL. */
static char *expand(struct expansion *expansion, PAPI_event_info_t *info);

static char *expand_count(struct expansion *expansion, const char *name) {
    int position = plan_add_event(expansion->plan, expansion->collector, name, VALUE_NATURAL);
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
    int code = token_term(info, token);
    PAPI_event_info_t *term = shape_new_info(code);
    if (!term) return NULL;
    char *text = shape_of(code) != SHAPE_RATIO ? expand_count(expansion, term->symbol)
                                               : expand(expansion, term);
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
        if (token_is_operation(token) && depth >= 2) {
            depth -= 2;
            text = joined(stack[depth], token, stack[depth + 1]);
        } else if (!token_is_operation(token) && depth < MOST_VALUES) {
            text = expand_value(expansion, info, token);
        }
        is_sound = text;
        if (is_sound) stack[depth++] = text;
    }
    if (is_sound && depth == 1) return stack[0];
    while (depth > 0) free(stack[--depth]);
    return NULL;
}

bool computed_add(struct plan *plan, struct collector *collector, const char *name) {
    collector_refuse(collector, "its formula is too large, or memory is out");
    int code;
    PAPI_event_info_t *info = PAPI_event_name_to_code(name, &code) ? NULL : shape_new_info(code);
    struct expansion expansion = {.plan = plan, .collector = collector};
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
