/* Each call first tries the direct path, on which the plugin writes straight into the caller's
 * array. The general path does the same for any set, from any thread. */
#include "sets/counting.h"

#include "base/error.h"
#include "base/lock.h"
#include "overflow/watch.h"
#include "sets/arithmetic.h"
#include "sets/binding.h"
#include "sets/table.h"

#include <errno.h>

/* Keeps a general path's frame and saved registers off the direct path. */
#define GENERAL static __attribute__((noinline))

/* A plain set that this thread started and that is in that state, or NULL. */
static inline struct set *direct_set(int handle, enum direct_state state) {
    struct set *set = set_in_slot(handle);
    return __builtin_expect(set && set->direct_key == direct_key(handle) + state, 1) ? set : NULL;
}

static bool is_still_when_stopped(const struct set *set) {
    return set->plugin.traits & PAPI_TRAIT_STILL_WHEN_STOPPED;
}

static int check_all_counted(const struct set *set, const double *shares) {
    for (size_t i = 0; i < set->member_count; i++)
        if (shares[i] == 0)
            return failure(PAPI_ECNFLCT,
                           "a multiplexed event had no turn on a counter, so its count is unknown: "
                           "measure a longer region or fewer events; papillon_read_shares tells "
                           "which it is");
    return PAPI_OK;
}

static void clear_held(struct set *set) {
    for (size_t i = 0; i < set->member_count; i++) set->members[i].held = 0;
    for (size_t i = 0; set->options.multiplex && i < set->member_count; i++)
        set->members[i].share = 1;
    set->loss = NULL;
}

void set_lose(struct set *set, const char *reason) {
    set->direct_key = 0;
    set->loss = reason;
    set->running = false;
}

static int find_with_events(int handle, struct set **set) {
    int result = set_find(handle, set);
    if (result != PAPI_OK || (*set)->member_count > 0) return result;
    return failure((*set)->component ? PAPI_EINVAL : PAPI_ENOCMP,
                   "the event set is empty; add an event first");
}

/* ---- Read, reset and accum ---- */

/* Gives `totals` only if `*was_running`. A visitor keeps the set open if its thread ends now. */
static int measure(struct set *set, papi_sample_t *totals, long long *values, double *shares,
                   bool *was_running) {
    int saved_errno = errno;
    set->visitors++;
    *was_running = set->running;
    int result = *was_running ? set_sample(set, totals) : PAPI_OK;
    if (*was_running && result == PAPI_OK) set_evaluate(set, totals, values, shares);
    set->visitors--;
    errno = saved_errno;
    if (*was_running) return result;

    if (set->loss) return error_code(error_record_text(PAPI_ECLOST, set->loss));
    for (size_t i = 0; i < set->member_count; i++) {
        values[i] = set->members[i].held;
        shares[i] = set->members[i].share;
    }
    return PAPI_OK;
}

GENERAL int read_any(int handle, long long *values, double *wanted_shares) {
    struct set *set;
    int result = find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    papi_sample_t totals[set->counter_count];
    double shares[set->member_count];
    bool was_running;
    result = measure(set, totals, values, wanted_shares ? wanted_shares : shares, &was_running);
    return result != PAPI_OK || wanted_shares ? result : check_all_counted(set, shares);
}

int PAPI_read(int handle, long long *values) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (set && values) return set->plugin.read_since(&set->plugin, values, set->baseline);
    return read_any(handle, values, NULL);
}

int papillon_read_shares(int handle, long long *values, double *shares) {
    return shares ? read_any(handle, values, shares) : fail_null("shares");
}

int PAPI_read_ts(int handle, long long *values, long long *cycles) {
    if (!cycles) return fail_null("cycles");
    int result = PAPI_read(handle, values);
    *cycles = PAPI_get_real_cyc();
    return result;
}

static int take_baseline(struct set *set) {
    papi_sample_t totals[set->counter_count];
    int result = set_sample(set, totals);
    if (result == PAPI_OK) set_move_baseline(set, totals);
    return result;
}

GENERAL int reset_any(int handle) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    set->visitors++;
    if (set->running)
        result = take_baseline(set);
    else
        clear_held(set);
    set->visitors--;
    return result;
}

int PAPI_reset(int handle) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    return set ? set->plugin.read_since(&set->plugin, set->baseline, ZEROS) : reset_any(handle);
}

/* A failure adds nothing and resets nothing, so the next call covers this interval too. */
GENERAL int accumulate_any(int handle, long long *sums) {
    struct set *set;
    int result = find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!sums) return fail_null("values");
    papi_sample_t totals[set->counter_count];
    long long values[set->member_count];
    double shares[set->member_count];
    bool was_running;
    result = measure(set, totals, values, shares, &was_running);
    if (result == PAPI_OK) result = check_all_counted(set, shares);
    if (result != PAPI_OK) return result;
    for (size_t i = 0; i < set->member_count; i++)
        sums[i] = event_accumulate(set->members[i].event, sums[i], values[i]);
    if (was_running)
        set_move_baseline(set, totals);
    else
        clear_held(set);
    return PAPI_OK;
}

/* Totals wrap as unsigned numbers do. */
static inline long long plus(long long one, long long other) {
    return (long long)((unsigned long long)one + (unsigned long long)other);
}

int PAPI_accum(int handle, long long *sums) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (!set || !sums) return accumulate_any(handle, sums);
    int result = set->plugin.read_since(&set->plugin, set->scratch, set->baseline);
    if (result != PAPI_OK) return result;
    long long *baseline = set->baseline, *values = set->scratch;
    size_t i = 0, count = set->counter_count;
    do { /* a running set is never empty */
        long long value = values[i];
        sums[i] = plus(sums[i], value);
        baseline[i] = plus(baseline[i], value);
    } while (++i < count);
    return PAPI_OK;
}

int PAPI_write(int handle, long long *values) {
    struct set *set;
    int result = find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    bool all_native = set->counter_count == set->member_count;
    for (size_t i = 0; all_native && i < set->member_count; i++)
        all_native = set->members[i].event == counted_event(set, i);
    if (!set->component->plugin.write || !all_native)
        return failure(PAPI_ENOSUPP, "these events cannot be set; PAPI_reset zeroes a counter");
    lock_acquire(LOCK_CATALOG);
    if (!set->is_open) result = set_open(set);
    lock_release(LOCK_CATALOG);
    return result == PAPI_OK ? set->component->plugin.write(&set->plugin, values) : result;
}

/* ---- Start and stop ---- */

static inline int stop_plugin(struct set *set) {
    int (*stop)(papi_set_t *) = set->component->plugin.stop;
    return stop ? stop(&set->plugin) : PAPI_OK;
}

static int switch_off(struct set *set) {
    if (set->watches) watches_stop(set);
    return stop_plugin(set);
}

static int switch_on(struct set *set) {
    int (*start)(papi_set_t *) = set->component->plugin.start;
    set->direct_key = 0;
    clear_held(set);
    set->stop_is_due = false;
    int result = set->watches ? watches_start(set) : PAPI_OK;
    if (result == PAPI_OK && start) result = start(&set->plugin);
    if (result == PAPI_OK && !is_still_when_stopped(set))
        result = set->is_plain ? set->plugin.read_since(&set->plugin, set->baseline, ZEROS)
                               : take_baseline(set);
    if (result != PAPI_OK) return result;
    set->options.from_exec = false;
    atomic_store_explicit(&set->running, true, memory_order_release);
    if (set->is_plain) set->direct_key = direct_key(set->handle);
    return PAPI_OK;
}

/* After a failure in the plugin, whose state is then unknown. */
GENERAL int close_after(struct set *set, int result) {
    lock_acquire(LOCK_CATALOG);
    set_close(set);
    lock_release(LOCK_CATALOG);
    return result;
}

GENERAL int open_and_start(struct set *set) {
    lock_acquire(LOCK_CATALOG);
    int result = set_open(set);
    lock_release(LOCK_CATALOG);
    if (result == PAPI_OK) result = switch_on(set);
    return result == PAPI_OK ? result : close_after(set, result);
}

GENERAL int fail_to_start(int handle) {
    struct set *set;
    int result = find_with_events(handle, &set);
    return result != PAPI_OK ? result : failure(PAPI_EISRUN, "the event set is running already");
}

GENERAL int recover_from_start(struct set *set, int result) {
    close_after(set, result);
    /* Counters that were lost while the set stood idle can be had again. */
    return result == PAPI_ECLOST ? open_and_start(set) : result;
}

GENERAL int start_any(int handle) {
    struct set *set = set_in_slot(handle);
    if (!set || set->handle != handle || set->running || set->member_count == 0)
        return fail_to_start(handle);
    if (!set_is_open_here(set)) return open_and_start(set);
    int result = switch_on(set);
    return result == PAPI_OK ? result : recover_from_start(set, result);
}

int PAPI_start(int handle) {
    struct set *set = direct_set(handle, DIRECT_STOPPED);
    if (!set) return start_any(handle);
    int (*start)(papi_set_t *) = set->component->plugin.start;
    int result = start ? start(&set->plugin) : PAPI_OK;
    if (result == PAPI_OK && !is_still_when_stopped(set))
        result = set->plugin.read_since(&set->plugin, set->baseline, ZEROS);
    if (result != PAPI_OK) return recover_from_start(set, result);
    atomic_store_explicit(&set->running, true, memory_order_release);
    set->direct_key = direct_key(set->handle);
    return PAPI_OK;
}

static int fail_to_stop(struct set *set, int result) {
    set_lose(set, "the event set failed at its stop, and its counts are lost; start it again");
    return close_after(set, result);
}

int set_stop(struct set *set, long long *values) {
    papi_sample_t totals[set->counter_count];
    long long held[set->member_count];
    double shares[set->member_count];
    bool still = is_still_when_stopped(set);
    int result = still ? switch_off(set) : PAPI_OK;
    if (result == PAPI_OK) result = set_sample(set, totals);
    if (result == PAPI_OK && !still) result = switch_off(set);
    if (result != PAPI_OK) return fail_to_stop(set, result);

    set_evaluate(set, totals, held, shares);
    for (size_t i = 0; i < set->member_count; i++) {
        set->members[i].held = held[i];
        set->members[i].share = shares[i];
        if (values) values[i] = held[i];
    }
    set->direct_key = 0;
    set->running = false;
    /* Another thread's read may still be using the baseline. */
    if (set->visitors == 0)
        set_move_baseline(set, totals);
    else
        set->plugin.traits &= ~(unsigned)PAPI_TRAIT_STILL_WHEN_STOPPED;
    return values ? check_all_counted(set, shares) : PAPI_OK;
}

GENERAL int stop_any(int handle, long long *values) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    if (set->running) return set_stop(set, values);
    if (set->loss) return error_code(error_record_text(PAPI_ECLOST, set->loss));
    if (!set->stop_is_due)
        return failure(PAPI_ENOTRUN, "the event set is not running; call PAPI_start first");
    set->stop_is_due = false;
    return values ? read_any(handle, values, NULL) : PAPI_OK;
}

static inline int hold_plain(struct set *set, long long *values) {
    int result = set->plugin.read_since(&set->plugin, values, set->baseline);
    for (size_t i = 0; result == PAPI_OK && i < set->member_count; i++)
        set->members[i].held = values[i];
    return result;
}

int PAPI_stop(int handle, long long *values) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (!set || !values || set->watches) return stop_any(handle, values);
    int result;
    if (is_still_when_stopped(set)) {
        result = stop_plugin(set);
        if (result == PAPI_OK) result = hold_plain(set, values);
        for (size_t i = 0; result == PAPI_OK && i < set->member_count; i++)
            set->baseline[i] = plus(set->baseline[i], values[i]);
    } else {
        result = hold_plain(set, values);
        if (result == PAPI_OK) result = stop_plugin(set);
    }
    if (result != PAPI_OK) return fail_to_stop(set, result);
    set->direct_key = direct_key(set->handle) + DIRECT_STOPPED;
    atomic_store_explicit(&set->running, false, memory_order_release);
    return PAPI_OK;
}
