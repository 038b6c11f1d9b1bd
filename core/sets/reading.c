#include "sets/reading.h"

#include "base/error.h"
#include "base/lock.h"
#include "sets/arithmetic.h"
#include "sets/binding.h"

#include <errno.h>

int set_check_all_counted(const struct set *set, const double *shares) {
    for (size_t i = 0; i < set->member_count; i++)
        if (shares[i] == 0)
            return failure(PAPI_ECNFLCT,
                           "a multiplexed event had no turn on a counter, so its count is unknown: "
                           "measure a longer region or fewer events; papillon_read_shares tells "
                           "which it is");
    return PAPI_OK;
}

void set_clear_held(struct set *set) {
    for (size_t i = 0; i < set->member_count; i++) set->members[i].held = 0;
    for (size_t i = 0; set->options.multiplex && i < set->member_count; i++)
        set->members[i].share = 1;
    set->loss = NULL;
}

int set_find_with_events(int handle, struct set **set) {
    int result = set_find(handle, set);
    if (result != PAPI_OK || (*set)->member_count > 0) return result;
    return failure((*set)->component ? PAPI_EINVAL : PAPI_ENOCMP,
                   "the event set is empty; add an event first");
}

/* A visitor keeps the set open if its thread ends now. That thread waits for it, so it must not be
 * cancelled in the plugin's system calls. */
struct visit {
    bool counted;
    int cancel_state;
};

static struct visit begin_visit(struct set *set) {
    struct visit visit = {!(set->running && this_thread && set->opener == this_thread), 0};
    if (!visit.counted) return visit;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit.cancel_state);
    set->visitors++;
    return visit;
}

static void end_visit(struct set *set, struct visit visit) {
    if (!visit.counted) return;
    set->visitors--;
    pthread_setcancelstate(visit.cancel_state, NULL);
}

/* Gives `totals` only if `*was_running`. The baseline is taken before the totals, so that a reset
 * elsewhere cannot make a count negative. */
static int measure(struct set *set, papi_sample_t *totals, long long *values, double *shares,
                   bool *was_running) {
    int saved_errno = errno, result = PAPI_OK;
    papi_sample_t starts[set->counter_count];
    struct visit visit = begin_visit(set);
    if (set->running) {
        set_copy_baseline(set, starts);
        result = set_sample(set, totals);
        *was_running = set->running;
    }
    if (*was_running && result == PAPI_OK) set_evaluate(set, starts, totals, values, shares);
    end_visit(set, visit);
    errno = saved_errno;
    if (*was_running) return result;

    if (set->loss) return error_code(error_record_text(PAPI_ECLOST, set->loss));
    for (size_t i = 0; i < set->member_count; i++) {
        values[i] = set->members[i].held;
        shares[i] = set->members[i].share;
    }
    return PAPI_OK;
}

__attribute__((noinline)) int set_read_any(int handle, long long *values, double *shares_wanted) {
    struct set *set;
    int result = set_find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    papi_sample_t totals[set->counter_count];
    double shares[set->member_count];
    bool was_running = false;
    result = measure(set, totals, values, shares_wanted ? shares_wanted : shares, &was_running);
    return result != PAPI_OK || shares_wanted ? result : set_check_all_counted(set, shares);
}

int PAPI_read(int handle, long long *values) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    if (set && values) return set->plugin.read_since(&set->plugin, values, set->baseline);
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
    papi_sample_t totals[set->counter_count];
    int result = set_sample(set, totals);
    if (result == PAPI_OK) set_move_baseline(set, totals);
    return result;
}

GENERAL int reset_any(int handle) {
    struct set *set;
    int result = set_find(handle, &set);
    if (result != PAPI_OK) return result;
    struct visit visit = begin_visit(set);
    if (set->running)
        result = set_take_baseline(set);
    else
        set_clear_held(set);
    end_visit(set, visit);
    return result;
}

int PAPI_reset(int handle) {
    struct set *set = direct_set(handle, DIRECT_RUNNING);
    return set ? set->plugin.read_since(&set->plugin, set->baseline, ZEROS) : reset_any(handle);
}

/* A failure adds nothing and resets nothing, so the next call covers this interval too. */
GENERAL int accumulate_any(int handle, long long *sums) {
    struct set *set;
    int result = set_find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!sums) return fail_null("values");
    papi_sample_t totals[set->counter_count];
    long long values[set->member_count];
    double shares[set->member_count];
    bool was_running = false;
    result = measure(set, totals, values, shares, &was_running);
    if (result == PAPI_OK) result = set_check_all_counted(set, shares);
    if (result != PAPI_OK) return result;
    for (size_t i = 0; i < set->member_count; i++)
        sums[i] = event_accumulate(set->members[i].event, sums[i], values[i]);
    if (was_running)
        set_move_baseline(set, totals);
    else
        set_clear_held(set);
    return PAPI_OK;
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
    int result = set_find_with_events(handle, &set);
    if (result != PAPI_OK) return result;
    if (!values) return fail_null("values");
    bool all_native = set->counter_count == set->member_count;
    for (size_t i = 0; all_native && i < set->member_count; i++)
        all_native = set->members[i].event == counted_event(set, i);
    if (!set->component->plugin.write || !all_native)
        return failure(PAPI_ENOSUPP, "these events cannot be set; PAPI_reset zeroes a counter");
    lock_acquire();
    if (!set->is_open) result = set_open(set);
    lock_release();
    return result == PAPI_OK ? set->component->plugin.write(&set->plugin, values) : result;
}
