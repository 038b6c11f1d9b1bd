/* Why the kernel refuses, and what to do about it. */
#ifndef COMMON_PERF_EXPLAIN_H
#define COMMON_PERF_EXPLAIN_H

#include "common/perf/groups.h"

/* Records the failure of perf_event_open with errno `error`, and returns its PAPI code. */
int perf_explain_open(const perf_request_t *request, int error);

/* Records that an event would count alone but not beside the set's others. Returns PAPI_ECNFLCT. */
int perf_explain_full(const char *name);
int perf_explain_full_group(const char *name);

/* Records a read that gave `got` bytes, or -1, and returns its PAPI code. Safe in a handler. */
int perf_explain_read(long got);

/* Returns PAPI_OK if this process may use perf_event at all, and else records why not. */
int perf_check_access(void);

/* Whether the process has CAP_PERFMON or CAP_SYS_ADMIN, which override perf_event_paranoid. */
bool perf_is_privileged(void);

/* Why the kernel offers no CPU counters here, and the remedy: a constant text. */
const char *perf_no_pmu_reason(void);

/* Why perf_event_open fails for any event with `error`, and the remedy: a constant text. */
const char *perf_no_access_reason(int error);

/* The PAPI_DOM_* bits that this user may not count. */
int perf_denied_domains(void);

/* Returns 0 if perf_event_open is allowed at all, and else its errno. */
int perf_probe(void);

#endif
