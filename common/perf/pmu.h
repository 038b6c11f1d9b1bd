/* The PMUs that the kernel describes in sysfs. Names may be in any letter case. */
#ifndef COMMON_PERF_PMU_H
#define COMMON_PERF_PMU_H

#include "common/perf/code.h"
#include "common/perf/files.h"

#define PERF_PMU_FOLDER "/sys/bus/event_source/devices"

typedef struct perf_pmu {
    char name[PERF_NAME_SIZE];
    uint32_t type;
    bool is_core;   /* it is `cpu`, or has a `cpus` file: one kind of core's counters */
    bool is_uncore; /* it has a `cpumask` file: it counts for a package or device, never a thread */
} perf_pmu_t;

/* Returns PAPI_ENOEVNT, in silence, if there is none of that name. */
int perf_pmu_find(const char *name, perf_pmu_t *pmu);

/* Visits them in natural order. A result other than 0 ends the visit, which then returns it. */
typedef int perf_pmu_fn(const perf_pmu_t *pmu, void *context);
int perf_pmu_visit(perf_pmu_fn *visit, void *context);

/* Fills in up to `size` of the core PMUs, and sets `*count`. A hybrid CPU has several. */
int perf_pmu_cores(perf_pmu_t *pmus, size_t size, size_t *count);

/* Reads one of its files, such as "caps/slots" or "events/slots", as perf_read_if_any does. */
int perf_pmu_read(const perf_pmu_t *pmu, const char *file, char *text, size_t size);

/* Its `cpumask`, or else its `cpus`, or else the online CPUs. */
int perf_pmu_cpus(const perf_pmu_t *pmu, perf_cpus_t *cpus);

/* Whether all the cores of a hybrid CPU's kind are absent or offline. The kernel lists its PMU
 * even so. */
bool perf_pmu_has_no_cpus(const perf_pmu_t *pmu);

/* Of a hybrid model's core PMUs, returns the only one whose cores this machine has, or NULL. A kind
 * that is merely offline may come back, and so counts as present. */
const perf_pmu_t *perf_pmu_only_kind(const perf_pmu_t *cores, size_t count);

/* As perf_pmu_find, but `cpu` also stands for that only kind. */
int perf_pmu_find_for_thread(const char *name, perf_pmu_t *pmu);

/* Visits the names under events/, without the .scale files and their like. */
int perf_pmu_visit_events(const perf_pmu_t *pmu, perf_name_fn *visit, void *context);

/* Fills `code` from terms such as "event=0xc0,umask=1,inv", "slots" or "mem-loads,ldlat=30". A
 * named event brings its scale and unit. A bad term is a recorded PAPI_ENOEVNT. */
int perf_pmu_encode(const perf_pmu_t *pmu, const char *terms, perf_code_t *code);

/* Whether each of the terms that has no value is one of the PMU's events or formats. */
bool perf_pmu_knows_names(const perf_pmu_t *pmu, const char *terms);

/* Puts `value` into the bits that a format such as "config:0-7,32-35" names. */
typedef enum { PERF_FORMAT_OK, PERF_FORMAT_MALFORMED, PERF_FORMAT_TOO_BIG } perf_format_result_t;
perf_format_result_t perf_format_apply(const char *format, uint64_t value, uint64_t config[4]);

#endif
