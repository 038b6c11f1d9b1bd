#include "measure/computed.h"

#include "common/json/json.h"
#include "measure/collector.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TERMS = 64 };

bool computed_is_ratio(const char *name) {
    int code;
    return PAPI_event_name_to_code(name, &code) == PAPI_OK &&
           papillon_event_shape(code) == PAPILLON_SHAPE_RATIO;
}

struct expansion {
    struct plan *plan;
    struct collector *collector;
    size_t count;
    papillon_term_t terms[MOST_TERMS];
    char variables[MOST_TERMS][8], unscaled[NUMBER_SIZE + 16];
};

static const char *add_term(const char *name, void *context) {
    struct expansion *expansion = context;
    int position = plan_add_event(expansion->plan, expansion->collector, name, VALUE_NATURAL);
    size_t at = 0;
    while (at < expansion->count && expansion->terms[at].position != (size_t)position) at++;
    if (position < 0 || at == MOST_TERMS) return NULL;
    snprintf(expansion->variables[at], sizeof *expansion->variables, "n%d", (int)at);
    expansion->terms[at] = (papillon_term_t){expansion->variables[at], (size_t)position};
    expansion->count += at == expansion->count;

    /* A metric's variables are scaled, and an event's terms are not. */
    double scale = expansion->plan->events[position]->scale;
    if (scale == 1) return expansion->variables[at];
    char number[NUMBER_SIZE];
    snprintf(expansion->unscaled, sizeof expansion->unscaled, "(n%d / %s)", (int)at,
             number_text(scale, number));
    return expansion->unscaled;
}

bool computed_add(struct plan *plan, struct collector *collector, const char *name) {
    collector_refuse(collector, "its formula is too large, or memory is out");
    struct expansion expansion = {.plan = plan, .collector = collector};
    struct planned_metric metric = {.name = name, .group = ""};
    char *formula;
    int code;
    if (PAPI_event_name_to_code(name, &code) != PAPI_OK ||
        papillon_event_scale(code, &(double){0}, &metric.unit) != PAPI_OK ||
        papillon_event_formula(code, add_term, &expansion, &formula) != PAPI_OK)
        return false;
    metric.formula = formula;
    metric.term_count = expansion.count;
    plan_add_metric(plan, &metric, expansion.terms);
    free(formula);
    return true;
}
