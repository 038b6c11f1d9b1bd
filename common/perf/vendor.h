/* What the kernel does not tell about an x86 CPU's counters. Elsewhere the answers are neutral. */
#ifndef COMMON_PERF_VENDOR_H
#define COMMON_PERF_VENDOR_H

#include "common/perf/code.h"

/* Intel's slots and topdown metrics, which share a register of their own. */
bool perf_is_topdown_metric(const perf_code_t *code);

/* Intel's load latency event, which counts 0 unless it is sampled precisely. */
bool perf_needs_precise(const perf_code_t *code);

/* How many of the CPU's ordinary counters a core event takes: 0, 1 or 2. */
int perf_counters_taken(const perf_code_t *code);

/* Returns a caveat if the event needs a pair of counters, which this kernel is too old to give;
 * otherwise NULL. */
const char *perf_unpaired_note(const perf_code_t *code);

/* The four overlapping masks of Skylake's PAPI_FP_OPS. One is subtracted from the others, which is
 * right only for counts of the same moments. */
bool perf_is_overlapping_flop_term(const perf_code_t *code);

/* Whether events that take this many counters, and that the kernel accepts as a group, can count
 * beside the NMI watchdog whichever they are. */
bool perf_leaves_the_watchdog_room(int counters);

#endif
