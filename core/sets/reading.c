#include "sets/reading.h"

#include "base/error.h"
#include "base/lock.h"
#include "sets/arithmetic.h"
#include "sets/binding.h"
#include "sets/leaves.h"
#include "sets/multiplexing.h"
#include "sets/overflow_signal.h"
#include "sets/state.h"

#include <errno.h>

int set_fail_not_counted(const struct set *set) {
    if (set->options.multiplex)
        return failure(PAPI_ECNFLCT,
                       "a multiplexed event has had no turn on a counter for over a second, so its "
                       "count is unknown: stop the event sets or programs that hold the counters; "
                       "papillon_read_shares tells which event it is");
    return failure(
        PAPI_ECNFLCT,
        "an event had no turn on a counter, so its count is unknown: stop the event sets "
        "or programs that hold the counters; papillon_read_shares tells which it is");
}

int set_refuse_in_handler(const struct set *set) {
    if (!set->component || !component_may_block_in_read(set->component) || !overflow_is_handling())
        return PAPI_OK;
    return failure(PAPI_ECMP, "this component may wait for a lock or a device, so its event sets "
                              "cannot be used in an overflow handler; set a flag there instead");
}

void set_clear_held(struct set *set) {
    for (struct member *at = set->members; at < set->members + set->member_count; at++) {
        at->held = at->long_run_part = 0;
        at->share = 1;
    }
    if (set->loss) set->stop_is_due = false; /* it would give zeros for the lost values */
    atomic_store_explicit(&set->loss, NULL, memory_order_relaxed);
    set->lacks_counts = false;
}

static int fail_empty(const struct set *set) {
    return failure(set->component ? PAPI_EINVAL : PAPI_ENOCMP,
                   "the event set is empty; add an event first");
}

int set_find_with_events(int handle, struct set **set) {
    int result = set_find(handle, set);
    return result != PAPI_OK || (*set)->member_count > 0 ? result : fail_empty(*set);
}

/* Returns false if the set is not running, or no longer. The baseline is taken before the totals,
 * so that a reset elsewhere cannot make a count negative. Needs a visit. */
static bool sample_interval(struct set *set, papi_sample_t *starts, papi_sample_t *totals,
                            int *result) {
    if (!set_is_running(set)) return false;
    int saved_errno = errno;
    set_copy_baseline(set, starts);
    *result = set_refuse_in_handler(set);
    if (*result == PAPI_OK) *result = set_sample(set, totals);
    errno = saved_errno;
    return set_is_running(set);
}

static int read_held(const struct set *set, long long *values, double *shares) {
    const char *loss = set->loss;
    if (loss) return error_code(error_record_text(PAPI_ECLOST, loss));
    for (size_t i = 0; i < set->member_count; i++) {
        const struct member *member = &set->members[i];
        values[i] = member->held;
        if (!shares) continue;
        shares[i] = member->share;
        values[i] = member->share > 0 ? minus(member->held, member->long_run_part) : 0;
    }
    return !shares && set->lacks_counts ? set_fail_not_counted(set) : PAPI_OK;
}

__attribute__((noinline)) int set_read_any(int handle, long long *values, double *shares_wanted) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    if (set->member_count == 0) return set->component ? PAPI_OK : fail_empty(set);
    papi_sample_t starts[set->native_count], totals[set->native_count];
    struct interval interval = {starts, totals};
    double shares[set->member_count];
    struct visit visit = set_begin_visit(set);
    if (!sample_interval(set, starts, totals, &result)) {
        result = read_held(set, values, shares_wanted);
    } else if (result == PAPI_OK && shares_wanted) {
        set_evaluate(set, &interval, SCALE_BY_OWN_TIMES, values, shares_wanted);
    } else if (result == PAPI_OK) {
        if (!set_evaluate(set, &interval, SCALE_FOR_SUMS, values, shares))
            result = set_fail_not_counted(set);
    }
    set_end_visit(set, visit);
    return result;
}

GENERAL int read_sums(struct set *set, long long *values) {
    long long counts[MOST_SUMMED];
    int result = set->plugin.read_since(&set->plugin, counts, set->baseline);
    if (result != PAPI_OK || set_sum_leaves(set, counts, values)) return result;
    return set_read_any(set->handle, values, NULL);
}

GENERAL int read_estimates(struct set *set, long long *values) {
    papi_sample_t totals[MOST_SUMMED];
    long long counts[MOST_SUMMED];
    int result = set_ask_plugin(set, totals);
    if (result != PAPI_OK) return result;
    if (multiplexing_estimate(set, totals, counts) && set_sum_leaves(set, counts, values))
        return PAPI_OK;
    return set_read_any(set->handle, values, NULL);
}

int PAPI_read(int handle, long long *values) {
    if (__builtin_expect(!values, 0)) return set_read_any(handle, values, NULL);
    struct set *set = set_in_slot(handle);
    if (__builtin_expect(!set, 0)) return set_read_any(handle, values, NULL);
    uintptr_t key = direct_key_of(set), own = direct_key(handle);
    if (__builtin_expect(key == own + DIRECT_RUNNING, 1))
        return set->plugin.read_since(&set->plugin, values, set->baseline);
    __asm__("" : "+r"(key)); /* or the first test would pay for the subtraction */
    uintptr_t state = key - own;
    if (state == DIRECT_SUMS) return read_sums(set, values);
    if (state == DIRECT_OVERFLOWING)
        return set->plugin.read_since(&set->plugin, values, set->baseline);
    if (state == DIRECT_MULTIPLEXED) return read_estimates(set, values);
    return set_read_any(handle, values, NULL);
}

int papillon_read_shares(int handle, long long *values, double *shares) {
    return shares ? set_read_any(handle, values, shares) : fail_null("shares");
}

int PAPI_read_ts(int handle, long long *values, long long *cycles) {
    if (!cycles) return fail_null("cycles");
    int result = PAPI_read(handle, values);
    *cycles = PAPI_get_real_cyc();
    return result;
}

int set_take_baseline(struct set *set) {
    papi_sample_t totals[set->native_count];
    int result = set_refuse_in_handler(set);
    if (result == PAPI_OK) result = set_sample(set, totals);
    if (result != PAPI_OK) return result;
    set_move_baseline(set, totals);
    set_begin_interval(set);
    return PAPI_OK;
}

GENERAL int reset_any(int handle) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    struct visit visit = set_begin_visit(set);
    if (set_is_running(set))
        result = set_take_baseline(set);
    else
        set_clear_held(set);
    set_end_visit(set, visit);
    return result;
}

GENERAL int reset_multiplexed(struct set *set) {
    papi_sample_t totals[MOST_SUMMED];
    int result = set_ask_plugin(set, totals);
    if (result == PAPI_OK) set_move_baseline(set, totals);
    return result;
}

GENERAL int reset_indirectly(int handle) {
    struct set *set = set_in_slot(handle);
    if (!set) return reset_any(handle);
    uintptr_t state = direct_key_of(set) - direct_key(handle);
    if (state == DIRECT_OVERFLOWING || state == DIRECT_SUMS)
        return set->plugin.read_since(&set->plugin, set->baseline, ZEROS);
    return state == DIRECT_MULTIPLEXED ? reset_multiplexed(set) : reset_any(handle);
}

int PAPI_reset(int handle) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (!set) return reset_indirectly(handle);
    return set->plugin.read_since(&set->plugin, set->baseline, ZEROS);
}

/* Gives the values since the baseline and moves it, unless that fails. */
static int take_values(struct set *set, long long *values, double *shares_wanted) {
    papi_sample_t starts[set->native_count], totals[set->native_count];
    struct interval interval = {starts, totals};
    double unwanted[set->member_count], *shares = shares_wanted ? shares_wanted : unwanted;
    enum scaling scaling = shares_wanted ? SCALE_BY_OWN_TIMES : SCALE_FOR_SUMS;
    int result;
    if (!sample_interval(set, starts, totals, &result)) {
        result = read_held(set, values, shares_wanted);
        if (result == PAPI_OK) set_clear_held(set);
        return result;
    }
    if (result != PAPI_OK) return result;
    if (!set_evaluate(set, &interval, scaling, values, shares) && !shares_wanted)
        return set_fail_not_counted(set);
    if (!set_claim_interval(set, starts, totals))
        set_evaluate(set, &interval, scaling, values, shares);
    set_begin_interval(set);
    return PAPI_OK;
}

int papillon_take_shares(int handle, long long *values, double *shares) {
    struct set *set;
    int result = set_find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    if (!shares) return fail_null("shares");
    struct visit visit = set_begin_visit(set);
    result = take_values(set, values, shares);
    set_end_visit(set, visit);
    return result;
}

/* A failure adds nothing and resets nothing, so the next call covers this interval too. */
GENERAL int accumulate_any(int handle, long long *sums) {
    struct set *set;
    int result = set_find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!sums) return fail_null("values");
    long long values[set->member_count];
    memset(values, 0, sizeof values);
    struct visit visit = set_begin_visit(set);
    result = take_values(set, values, NULL);
    set_end_visit(set, visit);
    for (size_t i = 0; result == PAPI_OK && i < set->member_count; i++)
        sums[i] = event_accumulate(set->members[i].event, sums[i], values[i]);
    return result;
}

/* Returns a native's growth, and moves its baseline unless a signal handler has moved it further.
 */
static inline long long take_growth(long long *baseline, long long total) {
    long long growth = minus(total, *baseline);
    if (__builtin_expect(growth < 0, 0)) return 0;
    *baseline = total;
    return growth;
}

GENERAL int accumulate_indirectly(int handle, long long *sums) {
    struct set *set = direct_set(handle, DIRECT_SUMS);
    if (!set || !sums || set->watches) return accumulate_any(handle, sums);
    long long counts[MOST_SUMMED], values[MOST_SUMMED];
    int result = set->plugin.read_since(&set->plugin, counts, ZEROS);
    if (result != PAPI_OK) return result;
    size_t count = set->native_count;
    for (size_t i = 0; i < count; i++) counts[i] = take_growth(&set->baseline[i], counts[i]);
    if (!set_sum_leaves(set, counts, values)) {
        for (size_t i = 0; i < count; i++) set->baseline[i] = minus(set->baseline[i], counts[i]);
        return accumulate_any(handle, sums);
    }
    for (size_t i = 0; i < set->member_count; i++) sums[i] = plus(sums[i], values[i]);
    return PAPI_OK;
}

int PAPI_accum(int handle, long long *sums) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (!set || !sums) return accumulate_indirectly(handle, sums);
    int result = set->plugin.read_since(&set->plugin, set->scratch, ZEROS);
    if (result != PAPI_OK) return result;
    long long *baseline = set->baseline, *totals = set->scratch;
    ptrdiff_t i = (ptrdiff_t)set->native_count - 1; /* a running set is never empty */
    do sums[i] = plus(sums[i], take_growth(&baseline[i], totals[i]));
    while (--i >= 0);
    return PAPI_OK;
}

int PAPI_write(int handle, long long *values) {
    struct set *set;
    int result = set_find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    bool all_native = set->native_count == set->member_count;
    for (size_t i = 0; all_native && i < set->member_count; i++)
        all_native = set->members[i].event == native_at(set, i);
    if (!set->component->plugin.write || !all_native)
        return failure(PAPI_ENOSUPP, "these events cannot be set; PAPI_reset zeroes a counter");
    if ((result = set_refuse_in_handler(set)) != PAPI_OK) return result;
    lock_acquire();
    if (!set_is_usable(set)) result = set_open(set);
    lock_release();
    return result == PAPI_OK ? set->component->plugin.write(&set->plugin, values) : result;
}
