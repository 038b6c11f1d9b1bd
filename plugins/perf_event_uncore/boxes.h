/* The system-wide PMUs. Those named FAMILY_0, FAMILY_1 and so on are the boxes of one family. */
#ifndef PLUGINS_PERF_EVENT_UNCORE_BOXES_H
#define PLUGINS_PERF_EVENT_UNCORE_BOXES_H

#include "common/perf/pmu.h"

typedef struct {
    perf_pmu_t pmu;
    char family[PERF_NAME_SIZE]; /* the PMU's own name if that ends in no number */
} box_t;

/* In natural order. */
extern box_t *boxes;
extern size_t box_count;

int boxes_discover(void);
void boxes_forget(void);

/* Both return NULL if there is none. */
const box_t *box_named(const char *name);
const box_t *box_with_type(uint32_t type);

/* Returns the family's first box after `after`, or NULL. Begin with NULL. */
const box_t *box_of_family(const char *family, const box_t *after);

/* Likewise for a PMU as users write it: a box's own name means that box alone, even if others are
 * named after it, and "uncore_" may be left out. */
const box_t *box_of_pmu(const char *pmu, const box_t *after);

/* Finds the CPUs on which to open an event of the box: its cpumask, with one CPU for each package
 * if `per_package` is set. */
int box_cpus(const box_t *box, bool per_package, perf_cpus_t *cpus);

/* Finds whether any of `cpus` is in the same package as `cpu`. */
int check_shares_package(const perf_cpus_t *cpus, int cpu, bool *shares);

#endif
