/* The names that users see, which cover every kind of core that a thread runs on. */
#ifndef PLUGINS_TOPDOWN_COMBINE_H
#define PLUGINS_TOPDOWN_COMBINE_H

#include "topdown/method.h"

enum { MOST_CORE_KINDS = 8 };

/* Adds each listed definition to `events`: its formula, over the sums of its terms on the kinds of
 * core that have it. */
int combine_methods(const method_t *methods, size_t count, papi_catalog_t *events);

#endif
