/* What measuring tools need to know beyond PAPI's counts. */
#ifndef PAPILLON_COUNTING_H
#define PAPILLON_COUNTING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* As PAPI_read, and gives for each event the share of the interval that it really counted: 1 unless
 * it was multiplexed. Each value is scaled by just that share, however short the interval. A share
 * of 0 marks an event that had no counter in it, and is never a failure. */
int papillon_read_shares(int set, long long *values, double *shares);

/* Makes the next start of an attached set take effect when its thread calls exec. */
int papillon_count_from_exec(int set);

/* A count times `*scale` is in `*unit`. For most events these are 1 and the info's units. The
 * text lasts until PAPI_shutdown. */
int papillon_event_scale(int code, double *scale, const char **unit);

/* Whose work a component's values cover, in a set with default options. */
enum { PAPILLON_SCOPE_THREAD = 0, PAPILLON_SCOPE_PROCESS, PAPILLON_SCOPE_NODE };

/* Returns a PAPILLON_SCOPE_*, or an error code. */
int papillon_component_scope(int component);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
