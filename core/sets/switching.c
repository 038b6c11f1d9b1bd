#include "sets/switching.h"

#include "base/error.h"
#include "base/lock.h"
#include "overflow/watch.h"
#include "sets/arithmetic.h"
#include "sets/binding.h"
#include "sets/reading.h"

static bool is_still_when_stopped(const struct set *set) {
    return set->plugin.traits & PAPI_TRAIT_STILL_WHEN_STOPPED;
}

void set_lose(struct set *set, const char *reason) {
    set_close_direct_path(set);
    set->loss = reason;
    set->running = false;
}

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
    set_close_direct_path(set);
    set_clear_held(set);
    set->stop_is_due = false;
    int result = set->watches ? watches_start(set) : PAPI_OK;
    if (result == PAPI_OK && start) result = start(&set->plugin);
    if (result != PAPI_OK) return result;
    /* What follows the baseline is counted, so all that can is done before it. */
    set->options.from_exec = false;
    uintptr_t key = set->is_plain ? direct_key(set->handle) + DIRECT_RUNNING : 0;
    if (!is_still_when_stopped(set))
        result = set->is_plain ? set->plugin.read_since(&set->plugin, set->baseline, ZEROS)
                               : set_take_baseline(set);
    if (result != PAPI_OK) return result;
    atomic_store_explicit(&set->running, true, memory_order_release);
    atomic_store_explicit(&set->direct_key, key, memory_order_relaxed);
    return PAPI_OK;
}

/* After a failure in the plugin, whose state is then unknown. */
GENERAL int close_after(struct set *set, int result) {
    lock_acquire();
    set_close(set);
    lock_release();
    return result;
}

GENERAL int open_and_start(struct set *set) {
    lock_acquire();
    int result = set_open(set);
    lock_release();
    if (result == PAPI_OK) result = switch_on(set);
    return result == PAPI_OK ? result : close_after(set, result);
}

GENERAL int fail_to_start(int handle) {
    struct set *set;
    int result = set_find_with_events(handle, &set);
    return result != PAPI_OK ? result : failure(PAPI_EISRUN, "the event set is running already");
}

GENERAL int recover_from_start(struct set *set, int result) {
    close_after(set, result);
    /* Counters that were lost while the set stood idle can be had again. */
    return result == PAPI_ECLOST || result == PAPI_ECNFLCT ? open_and_start(set) : result;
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
    set_open_direct_path(set, DIRECT_RUNNING);
    return PAPI_OK;
}

static int fail_to_stop(struct set *set, int result) {
    set_lose(set, "the event set failed at its stop, and its counts are lost; start it again");
    return close_after(set, result);
}

int set_stop(struct set *set, long long *values) {
    papi_sample_t starts[set->counter_count], totals[set->counter_count];
    long long held[set->member_count];
    double shares[set->member_count];
    bool still = is_still_when_stopped(set);
    int result = still ? switch_off(set) : PAPI_OK;
    if (result == PAPI_OK) result = set_sample(set, totals);
    if (result == PAPI_OK && !still) result = switch_off(set);
    if (result != PAPI_OK) return fail_to_stop(set, result);

    set_copy_baseline(set, starts);
    set_evaluate(set, starts, totals, held, shares);
    for (size_t i = 0; i < set->member_count; i++) {
        set->members[i].held = held[i];
        set->members[i].share = shares[i];
        if (values) values[i] = held[i];
    }
    set_close_direct_path(set);
    set->running = false;
    /* Another thread's read may still be using the baseline. */
    if (set->visitors == 0)
        set_move_baseline(set, totals);
    else
        set->plugin.traits &= ~(unsigned)PAPI_TRAIT_STILL_WHEN_STOPPED;
    return values ? set_check_all_counted(set, shares) : PAPI_OK;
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
    return values ? set_read_any(handle, values, NULL) : PAPI_OK;
}

int PAPI_stop(int handle, long long *values) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (!set || !values || set->watches) return stop_any(handle, values);
    bool still = is_still_when_stopped(set);
    int result = still ? stop_plugin(set) : PAPI_OK;
    if (result == PAPI_OK) result = set->plugin.read_since(&set->plugin, values, set->baseline);
    if (result == PAPI_OK && !still) result = stop_plugin(set);
    if (result != PAPI_OK) return fail_to_stop(set, result);
    /* A running set is never empty. Other threads use the baseline until it no longer runs. */
    size_t i = 0, count = set->member_count;
    struct member *members = set->members;
    do members[i].held = values[i];
    while (++i < count);
    set_open_direct_path(set, DIRECT_STOPPED);
    atomic_store_explicit(&set->running, false, memory_order_release);
    if (!still) return PAPI_OK;
    long long *baseline = set->baseline;
    i = 0;
    do baseline[i] = plus(baseline[i], values[i]);
    while (++i < count);
    return PAPI_OK;
}
