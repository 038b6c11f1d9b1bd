/* The options of one event set, as PAPI_set_opt and PAPI_get_opt pass them. */
#ifndef CORE_SETS_OPTIONS_H
#define CORE_SETS_OPTIONS_H

#include "components/component.h"

bool is_set_option(int option);
int set_option_change(int option, const PAPI_option_t *value);
int set_option_get(int option, PAPI_option_t *value);

/* What a working component accepts, as PAPI_DOM_* and PAPI_GRN_* bits. */
int component_domains(const struct component *component);
int component_granularities(const struct component *component);
/* Each stores `wanted` in `*chosen` if the component accepts it. */
int choose_domain(const struct component *component, int wanted, int *chosen);
int choose_granularity(const struct component *component, int wanted, int *chosen);

#endif
