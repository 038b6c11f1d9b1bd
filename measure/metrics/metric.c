/* A formula whose variables are sums of events, and which knows the elapsed time. */
#include "measure/metrics/group_file.h"

#include "common/ascii.h"
#include "common/failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct papillon_metric {
    papillon_formula_t *formula;
    size_t variable_count, term_count; /* variable 0 is the time */
    struct {
        size_t variable, position;
    } terms[];
};

static int bind_terms(papillon_metric_t *metric, const papillon_term_t *terms, const char **names) {
    for (size_t i = 0; i < metric->term_count; i++) {
        if (!terms[i].variable) return fail_null("variable");
        if (ascii_equal(terms[i].variable, TIME_VARIABLE))
            return failure(PAPI_EINVAL, "`" TIME_VARIABLE "` cannot name an event");
        size_t at = 1;
        while (at < metric->variable_count && strcmp(names[at], terms[i].variable) != 0) at++;
        if (at > MOST_VARIABLES)
            return failure(PAPI_EINVAL, "a metric has at most %d variables", MOST_VARIABLES);
        if (at == metric->variable_count) names[metric->variable_count++] = terms[i].variable;
        metric->terms[i].variable = at;
        metric->terms[i].position = terms[i].position;
    }
    return PAPI_OK;
}

int papillon_metric_compile(const char *formula, const papillon_term_t *terms, size_t count,
                            papillon_metric_t **metric) {
    enum { MOST_TERMS = 1 << 16 };
    if (!metric) return fail_null("metric");
    *metric = NULL;
    if (!formula) return fail_null("formula");
    if (count > 0 && !terms) return fail_null("terms");
    if (count > MOST_TERMS)
        return failure(PAPI_EINVAL, "a metric has at most %d terms", MOST_TERMS);

    papillon_metric_t *made = malloc(sizeof *made + count * sizeof *made->terms);
    if (!made) return fail_no_memory();
    *made = (papillon_metric_t){.variable_count = 1, .term_count = count};
    const char *names[1 + MOST_VARIABLES] = {TIME_VARIABLE};
    int status = bind_terms(made, terms, names);
    if (status == PAPI_OK)
        status = papillon_formula_compile(formula, names, made->variable_count, &made->formula);
    if (status == PAPI_OK)
        *metric = made;
    else
        free(made);
    return status;
}

double papillon_metric_evaluate(const papillon_metric_t *metric, const double *values,
                                double seconds) {
    if (!metric || (metric->term_count > 0 && !values)) return NAN;
    double variables[1 + MOST_VARIABLES];
    memset(variables, 0, metric->variable_count * sizeof *variables);
    variables[0] = seconds;
    for (size_t i = 0; i < metric->term_count; i++) {
        double value = values[metric->terms[i].position];
        if (isnan(value)) return NAN;
        variables[metric->terms[i].variable] += value;
    }
    return papillon_formula_evaluate_strictly(metric->formula, variables);
}

void papillon_metric_free(papillon_metric_t *metric) {
    if (metric) papillon_formula_free(metric->formula);
    free(metric);
}
