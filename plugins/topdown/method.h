/* The topdown method of one kind of core: the definitions of share/papi/topdown that it can count.
 */
#ifndef PLUGINS_TOPDOWN_METHOD_H
#define PLUGINS_TOPDOWN_METHOD_H

#include "common/perf/catalog.h"
#include "common/perf/pmu.h"

typedef struct {
    perf_pmu_t pmu;
    /* Definitions are called "PMU:NAME", and what the kernel counts "PMU/TERMS/". A definition is
     * listed if it has a description. Empty if there is no method. */
    papi_catalog_t events;
    /* The plain names of the described definitions that it cannot count. */
    papi_catalog_t lacking;
    /* The kernel's `slots` event, which must lead any group where the PMU has it; or NULL. */
    const papi_event_t *leader;
} method_t;

/* The payload of an event that the kernel counts. */
typedef struct {
    perf_code_t code;
    const method_t *method;
} counter_t;

/* Fills in the rest of a method that has its PMU. Finding none is no failure. */
int method_load(method_t *method, const char *cpu_model);
void method_free(method_t *method);

/* Returns the definition with that name, without "PMU:", or NULL. */
const papi_event_t *method_find(const method_t *method, const char *name);

#endif
