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
 * of 0 marks an event that had no counter in it, or a level that is unavailable at the moment. Its
 * value is then 0, and the call does not fail. */
int papillon_read_shares(int set, long long *values, double *shares);

/* As papillon_read_shares, and resets the set at the instant of the read. A separate PAPI_reset
 * would lose what other threads, processes or devices did in between. A failure resets nothing. */
int papillon_take_shares(int set, long long *values, double *shares);

/* Makes the next start of an attached set take effect when its thread calls exec. */
int papillon_count_from_exec(int set);

/* Makes the events of a multiplexed set take their turns all at once, as a group of perf's does, so
 * that their ratios are exact. Adding one that does not fit then gives PAPI_ECNFLCT. */
int papillon_count_together(int set);

/* Gives an event's scale and unit. A count times `*scale` is in `*unit`. For most events these are
 * 1 and the info's units. The text lasts until PAPI_shutdown. */
int papillon_event_scale(int code, double *scale, const char **unit);

/* How an event's value behaves over time, which decides how intervals can be combined. */
enum {
    /* Not computed, or a sum of multiples of counts: two readings can be subtracted. */
    PAPILLON_SHAPE_SUM = 0,
    /* Grows in step with the work, as max(0, a - b) and a * b / c do: intervals can be added, but
     * each must be evaluated on its own. */
    PAPILLON_SHAPE_AMOUNT,
    /* Anything else, such as a percentage: only its terms can be added. */
    PAPILLON_SHAPE_RATIO
};
/* Tells how an event's values may be combined. Returns a PAPILLON_SHAPE_*, or an error. */
int papillon_event_shape(int code);

/* Returns what stands for an event in a formula, or NULL to give up. */
typedef const char *papillon_term_namer(const char *event, void *context);
/* Spells a ratio out as infix text over terms that are no ratios. The caller frees `*text`. */
int papillon_event_formula(int code, papillon_term_namer *name_term, void *context, char **text);

/* Whose work a component's values cover, in a set with default options. */
enum { PAPILLON_SCOPE_THREAD = 0, PAPILLON_SCOPE_PROCESS, PAPILLON_SCOPE_NODE };

/* Returns a PAPILLON_SCOPE_*, or an error code. */
int papillon_component_scope(int component);

/* Returns whose work an event covers, which may be wider than its component's. Unless `device` is
 * NULL it gets the identity of the device that the event measures, or "", which lasts until
 * PAPI_shutdown.
 */
int papillon_event_scope(int code, const char **device);

/* Returns one of the PAPI_KIND_* of papi_plugin.h, or an error code. */
int papillon_event_kind(int code);

/* Returns 1 if the component's sets must not be started, read or stopped in a signal handler, 0 if
 * they may, or an error code. */
int papillon_component_may_block(int component);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
