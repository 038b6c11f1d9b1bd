/* Metrics, and the groups that define them: see docs/metrics.md. Needs no PAPI_library_init. */
#ifndef PAPILLON_METRICS_H
#define PAPILLON_METRICS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Groups ---- */

/* An `event` or `optional` line. Several for one variable are alternatives, the first preferred. */
typedef struct papillon_group_event {
    const char *variable;
    const char *name; /* with a `*`, the sum of all events that match */
    int is_optional;
} papillon_group_event_t;

typedef struct papillon_group_metric {
    const char *name;
    const char *unit;
    const char *formula;
    const char *const *variables; /* those that the formula uses, but for `time`; ends in NULL */
} papillon_group_metric_t;

typedef struct papillon_group {
    const char *name;
    const char *description;
    const char *file;
    const papillon_group_event_t *const *events;   /* ends in NULL */
    const papillon_group_metric_t *const *metrics; /* likewise */
} papillon_group_t;

/* Loads a metric group. `name` is a group's name in any letter case or, if it has a slash, the path
 * of its file. */
int papillon_group_load(const char *name, papillon_group_t **group);
/* Frees a metric group. */
void papillon_group_free(papillon_group_t *group);

/* Visits the name of each group, in alphabetical order. A result other than PAPI_OK ends the visit,
 * which then returns it. */
int papillon_visit_groups(int (*visit)(const char *name, void *context), void *context);

/* ---- Evaluating ---- */

typedef struct papillon_metric papillon_metric_t;

/* Ties a variable to a position in the caller's array of values. A variable with several terms is
 * their sum. */
typedef struct papillon_term {
    const char *variable;
    size_t position;
} papillon_term_t;

/* Compiles a metric's formula. The formula may use the terms' variables, 256 at most, and `time`.
 */
int papillon_metric_compile(const char *formula, const papillon_term_t *terms, size_t count,
                            papillon_metric_t **metric);

/* Computes a metric. `values` are counts times their scales, and NAN where an event was not
 * counted. The result is NAN if any term's value is, or if the formula divides by zero. */
double papillon_metric_evaluate(const papillon_metric_t *metric, const double *values,
                                double seconds);

/* Frees a compiled metric. */
void papillon_metric_free(papillon_metric_t *metric);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
