/* The readers of a set. It begins with system calls, and moves to user pages once they pay. */
#include "common/perf/vendor.h"
#include "perf_event/counting.h"
#include "perf_event/machine.h"

/* Mapping and unmapping a page costs about as much as this many reads by system call. */
enum { READS_FOR_A_PAGE = 8 };

static long long since(uint64_t total, long long baseline) {
    return (long long)(total - (uint64_t)baseline);
}

/* A signal handler that resets the set mostly runs just as a system call returns. */
ALWAYS_INLINE void copy_baseline(long long *copy, const volatile long long *baseline,
                                 size_t count) {
    for (size_t i = 0; i < count; i++) copy[i] = baseline[i];
}

ALWAYS_INLINE bool is_owner(const counting_t *counting) {
    return __builtin_expect(counting->opener == thread_pointer(), 1);
}

/* ---- By system call ---- */

static int read_samples(const papi_set_t *set, papi_sample_t *samples) {
    const counting_t *counting = set->state;
    int result = perf_groups_read(&counting->groups, samples, set->count);
    if (result != PAPI_OK || counting->scheduler.count == 0) return result;
    return scheduler_read(&counting->scheduler, is_owner(counting), samples);
}

static int read_one_group(papi_set_t *set, long long *values, const long long *baseline) {
    counting_t *counting = set->state;
    size_t count = counting->groups.count;
    uint64_t words[1 + count + 1];
    long long starts[count];
    copy_baseline(starts, baseline, count);
    long got = perf_counter_read(counting->groups.counters, words, 1 + count);
    if (got != (long)((1 + count) * sizeof *words) || words[0] != count)
        return perf_counter_fail_to_read(counting->groups.counters, got);
    for (size_t i = 0; i < count; i++) values[i] = since(words[1 + i], starts[i]);
    return PAPI_OK;
}

static int read_every_group(papi_set_t *set, long long *values, const long long *baseline) {
    size_t count = set->count;
    papi_sample_t samples[count];
    long long starts[count];
    copy_baseline(starts, baseline, count);
    int result = read_samples(set, samples);
    if (result != PAPI_OK) return result;
    for (size_t i = 0; i < count; i++) values[i] = since(samples[i].value, starts[i]);
    return PAPI_OK;
}

/* ---- From user pages ---- */

/* It takes the state and not the set, which leaves the readers one register more. */
__attribute__((cold, noinline)) static int fall_back(const counting_t *counting, long long *values,
                                                     const long long *baseline) {
    return counting->read_from_kernel(counting->set, values, baseline);
}

static int read_one_page(papi_set_t *set, long long *values, const long long *baseline) {
    const counting_t *counting = set->state;
#ifdef __aarch64__ /* Fetched before the check, one instruction loads both. */
    __asm__("" : : "r"(counting->opener), "r"(counting->user.pages[0]));
#endif
    if (is_owner(counting) && user_page_count(&counting->user, 0, values, baseline)) return PAPI_OK;
    return fall_back(counting, values, baseline);
}

static int read_two_pages(papi_set_t *set, long long *values, const long long *baseline) {
    const counting_t *counting = set->state;
    if (is_owner(counting) && user_page_count(&counting->user, 0, values, baseline) &&
        user_page_count(&counting->user, 1, values, baseline))
        return PAPI_OK;
    return fall_back(counting, values, baseline);
}

static int read_many_pages(papi_set_t *set, long long *values, const long long *baseline) {
    const counting_t *counting = set->state;
    if (is_owner(counting))
        for (size_t i = 0; user_page_count(&counting->user, i, values, baseline);)
            if (!counting->user.pages[++i]) return PAPI_OK;
    return fall_back(counting, values, baseline);
}

/* ---- From the one to the other ---- */

void reading_map(papi_set_t *set) {
    counting_t *counting = set->state;
    if (!__atomic_exchange_n(&counting->may_map, false, __ATOMIC_RELAXED)) return;
    papi_read_since_fn *reader = counting->read_from_kernel;
    if (user_pages_map(&counting->user, &counting->groups))
        reader = set->count == 1   ? read_one_page
                 : set->count == 2 ? read_two_pages
                                   : read_many_pages;
    __atomic_store_n(&set->read_since, reader, __ATOMIC_RELEASE);
}

/* The pause keeps the work out of the counts. It also makes the kernel write the pages afresh: one
 * that is mapped for a counter that runs, and has been read, is off by a whole turn of the counter.
 * The caller has just read the set, so the new start hides no loss of its counters. */
__attribute__((noinline)) static int pause_and_map(papi_set_t *set) {
    counting_t *counting = set->state;
    counting->unmapped_reads = 0; /* so that a signal handler does not end the pause early */
    int result = perf_groups_stop(&counting->groups);
    if (result != PAPI_OK) return result;
    reading_map(set);
    return is_on(&counting->enabled) ? perf_groups_start(&counting->groups) : PAPI_OK;
}

/* Counts a read by system call. */
ALWAYS_INLINE bool are_pages_due(const papi_set_t *set) {
    counting_t *counting = set->state;
    return is_on(&counting->enabled) && is_owner(counting) &&
           ++counting->unmapped_reads > READS_FOR_A_PAGE * set->count;
}

__attribute__((noinline)) static int read_and_map(papi_set_t *set, long long *values,
                                                  const long long *baseline) {
    int result = ((counting_t *)set->state)->read_from_kernel(set, values, baseline);
    return result == PAPI_OK ? pause_and_map(set) : result;
}

static int read_until_mapped(papi_set_t *set, long long *values, const long long *baseline) {
    if (are_pages_due(set)) return read_and_map(set, values, baseline);
    return ((counting_t *)set->state)->read_from_kernel(set, values, baseline);
}

/* Every read by the kernel clears the register of the topdown metrics. */
static bool is_plain_counter(const perf_code_t *code) {
    return code->source == PERF_SOURCE_CORE && code->cpu < 0 && !code->precise &&
           !perf_is_topdown_metric(code);
}

void reading_prepare(papi_set_t *set) {
    counting_t *counting = set->state;
    const perf_groups_t *groups = &counting->groups;
    const perf_counter_t *first = groups->counters;
    bool one_each = groups->count == set->count;
    for (size_t i = 0; one_each && i < set->count; i++)
        one_each = groups->counters[i].position == (int)i;
    bool one_group =
        one_each && (size_t)first->size == set->count && first->read_as_group && !first->timed;
    /* The page of an event that overflows goes wrong in the same way if the kernel throttles it. */
    bool may_map = one_each && machine.user_reads && counts_own_thread(set) &&
                   !counting->overflows && set->count <= MAX_USER_PAGES;
    for (size_t i = 0; may_map && i < set->count; i++)
        may_map = is_plain_counter(perf_code_of(set->events[i]));
    counting->may_map = may_map;
    counting->unmapped_reads = 0;
    counting->read_from_kernel = one_group ? read_one_group : read_every_group;
    set->read_since = may_map ? read_until_mapped : counting->read_from_kernel;
}

int reading_read(papi_set_t *set, papi_sample_t *samples) {
    counting_t *counting = set->state;
    const user_pages_t *user = &counting->user;
    if (!(set->flags & PAPI_SET_MULTIPLEX) || !is_owner(counting) || !user->is_mapped) {
        int result = read_samples(set, samples);
        bool may_map = __atomic_load_n(&counting->may_map, __ATOMIC_RELAXED);
        return result == PAPI_OK && may_map && are_pages_due(set) ? pause_and_map(set) : result;
    }
    /* Each event is a group. Only those that wait for a counter need a system call. */
    int result = PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && i < set->count; i++) {
        if (user_page_sample(user, i, &samples[i])) continue;
        samples[i] = (papi_sample_t){0};
        result = perf_groups_read_one(&counting->groups, i, samples);
    }
    return result;
}
