/* What init learns about this machine's counters. It is constant from then until fini. */
#ifndef PLUGINS_PERF_EVENT_MACHINE_H
#define PLUGINS_PERF_EVENT_MACHINE_H

#include "common/perf/pmu.h"

enum { MAX_CORE_KINDS = 6 };

typedef struct {
    size_t core_kinds; /* 0 without a PMU, and above 1 on a hybrid CPU */
    perf_pmu_t cores[MAX_CORE_KINDS];
    perf_cpus_t cpus[MAX_CORE_KINDS]; /* only on a hybrid CPU */
    bool lacks_other_kinds; /* the model can be hybrid, and the kernel lists PMUs without cores */
    bool user_reads, denies_kernel_mode;
    bool updates_waiting_pages; /* their times are right while an event is off its counter */
    bool keep_enabled;
} machine_t;

extern machine_t machine;

/* Fills in `machine` and the capabilities. */
int machine_probe(papi_capabilities_t *capabilities);
/* Adds those that need libpfm4, whose start takes milliseconds in a virtual machine. */
int machine_survey(const papi_host_t *host, papi_capabilities_t *capabilities);

void machine_diagnose(const papi_host_t *host, char *text, size_t size);

#endif
