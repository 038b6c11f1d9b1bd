/* An event that is a ratio or a product of others, such as a topdown percentage, has no meaningful
 * difference between two readings. Its terms are counted instead, and it becomes a metric. */
#ifndef MEASURE_COMPUTED_H
#define MEASURE_COMPUTED_H

#include "measure/plan.h"

/* False for a name that is no event, too. */
bool computed_is_ratio(const char *name);

/* On failure the reason is in collector->refusal. */
bool computed_add(struct plan *plan, struct collector *collector, const char *name);

#endif
