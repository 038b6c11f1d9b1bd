/* How a computed event behaves over time, which decides how a region can measure it. */
#ifndef MEASURE_SHAPE_H
#define MEASURE_SHAPE_H

#include <papi.h>
#include <stdbool.h>

enum shape {
    /* Not computed, or a sum of multiples of its terms: two readings can be subtracted. */
    SHAPE_SUM,
    /* Grows in step with the work, as max(0, a - b) and a * b / c do: intervals can be added, but
     * each must be evaluated on its own. */
    SHAPE_AMOUNT,
    /* Anything else, such as a percentage: only its terms can be added. */
    SHAPE_RATIO
};

enum shape shape_of(int code);

/* The most values that wait for an operator in a formula. */
enum { MOST_VALUES = 64 };

/* Returns an event's info, allocated, or NULL. Every derived type has its `postfix` there, unless
 * that is too long; `count` is 0 if the event is not computed. */
PAPI_event_info_t *shape_new_info(int code);

/* For a token of the postfix text. */
bool token_is_operation(const char *token);
int token_term(const PAPI_event_info_t *info, const char *token);

#endif
