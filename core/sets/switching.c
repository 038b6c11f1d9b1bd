#include "sets/switching.h"

#include "base/error.h"
#include "base/lock.h"
#include "sets/ancestry.h"
#include "sets/arithmetic.h"
#include "sets/binding.h"
#include "sets/overflow.h"
#include "sets/reading.h"
#include "sets/state.h"

static bool is_still_when_stopped(const struct set *set) {
    return set->plugin.traits & PAPI_TRAIT_STILL_WHEN_STOPPED;
}

static inline int stop_plugin(struct set *set) {
    int (*stop)(papi_set_t *) = set->component->plugin.stop;
    return stop ? stop(&set->plugin) : PAPI_OK;
}

/* ---- Start ---- */

/* Returns the direct key for a set that is about to run, or 0. */
static uintptr_t key_for_running(const struct set *set) {
    uintptr_t key = direct_key(set->handle);
    if (set->read_method == READ_DIRECT)
        return key + (set->watches ? DIRECT_OVERFLOWING : DIRECT_RUNNING);
    if (!set->has_only_sums || component_may_block_in_read(set->component)) return 0;
    if (set->plugin.flags & PAPI_SET_MULTIPLEX) return key + DIRECT_MULTIPLEXED;
    return set->read_method == READ_SHORTCUT ? key + DIRECT_SUMS : 0;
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
    if (set->ancestry) set->ancestry->was_started = true;
    bool is_direct = set->read_method == READ_DIRECT;
    uintptr_t key = key_for_running(set);
    if (!is_still_when_stopped(set))
        result = is_direct ? set->plugin.read_since(&set->plugin, set->baseline, ZEROS)
                           : set_take_baseline(set);
    if (result != PAPI_OK) return result;
    atomic_store_explicit(&set->state, SET_RUNNING, memory_order_release);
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
    if (set_is_visited_here(set))
        return failure(PAPI_EISRUN,
                       "this signal handler interrupted a call on the event set, so it "
                       "cannot open the set again; start it outside the handler");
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
    if (!set || set->handle != handle || set_is_running(set) || set->member_count == 0)
        return fail_to_start(handle);
    int result = component_may_block_in_read(set->component) ? set_refuse_in_handler(set) : PAPI_OK;
    if (result != PAPI_OK) return result;
    /* A shared session belongs to no thread. */
    if (set->state == SET_STOPPED && set->component->sessions) set->opener = this_thread;
    if (set->state != SET_STOPPED || !(set_was_opened_here(set) || set->component->sessions))
        return open_and_start(set);
    result = switch_on(set);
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
    atomic_store_explicit(&set->state, SET_RUNNING, memory_order_release);
    set_open_direct_path(set, DIRECT_RUNNING);
    return PAPI_OK;
}

/* ---- Stop ---- */

/* Other threads may be reading the set, so it stays open. */
GENERAL int fail_to_stop(struct set *set, int result) {
    set_lose(set, "the event set failed at its stop, and its counts are lost; start it again");
    return result;
}

static int stop_and_sample(struct set *set, papi_sample_t *totals) {
    if (is_still_when_stopped(set)) {
        int result = stop_plugin(set);
        return result == PAPI_OK ? set_sample(set, totals) : result;
    }
    int result = set_sample(set, totals), stopped = stop_plugin(set);
    return result == PAPI_OK ? stopped : result;
}

static void hold_values(struct set *set, const struct interval *interval, long long *values) {
    long long held[set->member_count], by_own_times[set->member_count];
    double shares[set->member_count];
    set->lacks_counts = !set_evaluate(set, interval, SCALE_FOR_SUMS, held, shares);
    if (set->options.multiplex)
        set_evaluate(set, interval, SCALE_BY_OWN_TIMES, by_own_times, shares);
    for (size_t i = 0; i < set->member_count; i++) {
        struct member *member = &set->members[i];
        member->held = held[i];
        member->share = shares[i];
        member->long_run_part = set->options.multiplex ? minus(held[i], by_own_times[i]) : 0;
        if (values) values[i] = held[i];
    }
}

/* Stops the set even if it fails. `values` may be NULL. */
static int stop_running(struct set *set, long long *values, bool at_thread_end) {
    papi_sample_t starts[set->native_count], totals[set->native_count];
    struct interval interval = {starts, totals};
    if (set->watches) watches_stop(set);
    set_close_direct_path(set);
    set_copy_baseline(set, starts);
    int result = stop_and_sample(set, totals);
    if (result != PAPI_OK) return fail_to_stop(set, result);

    hold_values(set, &interval, values);
    set->stop_is_due = at_thread_end;
    result = values && set->lacks_counts ? set_fail_not_counted(set) : PAPI_OK;

    /* The next start must take the baseline if another thread's call may still move it. */
    bool is_opener = set->state == SET_RUNNING;
    if (!is_opener) set->plugin.traits &= ~(unsigned)PAPI_TRAIT_STILL_WHEN_STOPPED;
    set->state = SET_STOPPED;
    if (!is_opener) return result;
    if (set->visitors == 0)
        set_move_baseline(set, totals);
    else
        set->plugin.traits &= ~(unsigned)PAPI_TRAIT_STILL_WHEN_STOPPED;
    return result;
}

void set_stop_at_thread_end(struct set *set) {
    papillon_mute_errors();
    stop_running(set, NULL, true);
    papillon_unmute_errors();
}

/* Returns false if the set turns out not to be running. */
static bool stop_from_afar(struct set *set, long long *values, int *result) {
    /* A signal handler must not wait for the stop that it interrupted. */
    if (set->state == SET_STOPPING && (set_is_visited_here(set) || set_was_opened_here(set)))
        return false;
    struct visit visit = set_begin_visit(set);
    bool is_claimed = set_claim_stop(set);
    if (is_claimed) *result = stop_running(set, values, false);
    set_end_visit(set, visit);
    return is_claimed;
}

GENERAL int stop_any(int handle, long long *values) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result == PAPI_OK) result = set_refuse_in_handler(set);
    if (result != PAPI_OK) return result;
    if (set->state == SET_RUNNING && set_was_opened_here(set))
        return stop_running(set, values, false);
    if (stop_from_afar(set, values, &result)) return result;
    if (atomic_exchange(&set->stop_is_due, false))
        return values ? set_read_any(handle, values, NULL) : PAPI_OK;
    const char *loss = set->loss;
    if (loss) return error_code(error_record_text(PAPI_ECLOST, loss));
    return failure(PAPI_ENOTRUN, "the event set is not running; call PAPI_start first");
}

/* The totals are the next start's baseline. They are stored and not added up, since a signal
 * handler may reset the set meanwhile. */
GENERAL int stop_still_set(struct set *set, long long *values) {
    int result = stop_plugin(set);
    if (result == PAPI_OK) result = set->plugin.read_since(&set->plugin, set->scratch, ZEROS);
    if (result != PAPI_OK) return fail_to_stop(set, result);
    size_t count = set->member_count;
    for (size_t i = 0; i < count; i++)
        set->members[i].held = values[i] = minus(set->scratch[i], set->baseline[i]);
    set_open_direct_path(set, DIRECT_STOPPED);
    /* Other threads use the baseline until the set no longer runs. */
    atomic_store_explicit(&set->state, SET_STOPPED, memory_order_release);
    for (size_t i = 0; i < count; i++) set->baseline[i] = set->scratch[i];
    return PAPI_OK;
}

int PAPI_stop(int handle, long long *values) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (!set || !values) return stop_any(handle, values);
    if (is_still_when_stopped(set)) return stop_still_set(set, values);
    int result = set->plugin.read_since(&set->plugin, values, set->baseline);
    int stopped = stop_plugin(set);
    if ((result | stopped) != PAPI_OK) return fail_to_stop(set, result ? result : stopped);
    size_t i = 0, count = set->member_count; /* a running set is never empty */
    struct member *members = set->members;
    do members[i].held = values[i];
    while (++i < count);
    set_open_direct_path(set, DIRECT_STOPPED);
    atomic_store_explicit(&set->state, SET_STOPPED, memory_order_release);
    return PAPI_OK;
}
