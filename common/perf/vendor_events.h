/* The vendors' tables of common/event_tables, for this machine and its PMUs. Call these only from
 * list, describe, explain_unknown and diagnose, which run one at a time. */
#ifndef COMMON_PERF_VENDOR_EVENTS_H
#define COMMON_PERF_VENDOR_EVENTS_H

#include "common/event_tables/names.h"
#include "common/perf/pmu.h"

/* The next three record no failure, since the name may be another's. After one, or if there is no
 * table (PAPI_ENOEVNT), perf_vendor_problem has the cause and the remedy. A PAPI_EINVAL or
 * PAPI_EPERM is the fault of the tables' files. */

/* Searches the table of this machine's CPU, or that of one kind of its cores if `kind` is not NULL.
 * `found->count` is 0 unless the result is PAPI_OK. */
int perf_vendor_find(const perf_pmu_t *kind, const char *name, vendor_name_t *found);
/* Searches the tables of devices that are no part of a CPU, for rows that `accepts` takes. */
typedef bool perf_vendor_filter_fn(const vendor_event_t *row);
int perf_vendor_find_in_system(const char *name, perf_vendor_filter_fn *accepts,
                               vendor_name_t *found);

/* Just finds the table of the first CPU. */
int perf_vendor_check_table(void);

const char *perf_vendor_problem(void);

/* Emits the names of the rows that `accepts` takes, by topic. A table that is missing or damaged
 * has none. */
int perf_vendor_list(const perf_pmu_t *kind, perf_vendor_filter_fn *accepts, papi_emit_fn *emit,
                     void *sink);
int perf_vendor_list_system(perf_vendor_filter_fn *accepts, papi_emit_fn *emit, void *sink);

/* Whether the row is for this PMU. */
bool perf_vendor_row_fits(const vendor_event_t *row, const perf_pmu_t *pmu);
/* Returns the first such row, or NULL. */
const vendor_event_t *perf_vendor_row_for(const vendor_name_t *found, const perf_pmu_t *pmu);

/* Fills `code` from a row and the rest of the name. With no `pmu`, for a machine that has none, a
 * core event is encoded as a raw one. */
int perf_vendor_encode(const vendor_name_t *found, const vendor_event_t *row, const perf_pmu_t *pmu,
                       perf_code_t *code);

/* Whether each of the name's modifiers is a valid one; the other records the failure if not. */
bool perf_vendor_has_valid_modifiers(const vendor_name_t *found);
int perf_vendor_refuse_modifiers(const vendor_name_t *found);

/* Forgets which tables were found, in fini. */
void perf_vendor_forget(void);

#endif
