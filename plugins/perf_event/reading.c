/* The readers of a set. It begins with system calls, and moves to user pages once they pay. */
#include "perf_event/counting.h"
#include "perf_event/machine.h"

/* Mapping and unmapping a page costs about as much as this many reads by system call. */
enum { READS_FOR_A_PAGE = 8 };
/* Arrays of this fixed size cost less than those of a set's own. */
enum { SMALL_GROUP = 16 };

static long long since(uint64_t total, long long baseline) {
    return (long long)(total - (uint64_t)baseline);
}

/* A signal handler that resets the set mostly runs just as a system call returns. */
ALWAYS_INLINE void copy_baseline(long long *copy, const volatile long long *baseline,
                                 size_t count) {
    for (size_t i = 0; i < count; i++) copy[i] = baseline[i];
}

/* ---- By system call ---- */

/* An overflow handler may end or begin during the system calls. */
__attribute__((noinline)) static int read_less_handlers(const papi_set_t *set,
                                                        papi_sample_t *samples) {
    const counting_t *counting = set->state;
    int64_t excluded[MAX_USER_PAGES];
    size_t count = set->count;
    for (bool is_steady = false; !is_steady;) {
        for (size_t i = 0; i < count; i++) excluded[i] = counting->sampling[i].excluded;
        int result = perf_groups_read(&counting->groups, samples, count);
        if (result != PAPI_OK) return result;
        is_steady = true;
        for (size_t i = 0; i < count; i++) {
            samples[i].value = sampling_total(excluded[i], samples[i].value);
            is_steady &= counting->sampling[i].excluded == excluded[i];
        }
    }
    return PAPI_OK;
}

static int read_samples(const papi_set_t *set, papi_sample_t *samples) {
    const counting_t *counting = set->state;
    if (counting->sampling) return read_less_handlers(set, samples);
    int result = perf_groups_read(&counting->groups, samples, set->count);
    if (result != PAPI_OK || counting->scheduler.count == 0) return result;
    return scheduler_read(&counting->scheduler, is_owner(counting), samples);
}

static int read_one_group(papi_set_t *set, long long *values, const long long *baseline) {
    counting_t *counting = set->state;
    size_t count = counting->groups.count;
    uint64_t words[1 + SMALL_GROUP + 1];
    long long starts[SMALL_GROUP];
    if (count == 0 || count > SMALL_GROUP) __builtin_unreachable();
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

/* ---- On to user pages ---- */

void reading_map(papi_set_t *set) {
    counting_t *counting = set->state;
    if (!__atomic_exchange_n(&counting->may_map, false, __ATOMIC_RELAXED)) return;
    bool is_mapped = user_pages_map(&counting->user, &counting->groups);
    papi_read_since_fn *reader = is_mapped && !(set->flags & PAPI_SET_MULTIPLEX)
                                     ? page_reader_for(set)
                                     : counting->read_from_kernel;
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
           ++counting->unmapped_reads > counting->reads_for_pages;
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

/* A multiplexed set may leave some events to the kernel. Only on a hybrid CPU may an event have
 * several counters, or none. */
static bool can_use_pages(const papi_set_t *set, bool one_each) {
    const counting_t *counting = set->state;
    const perf_groups_t *groups = &counting->groups;
    bool takes_turns = set->flags & PAPI_SET_MULTIPLEX, is_hybrid = machine.core_kinds > 1;
    if (!machine.user_reads || !counts_own_thread(set) || !counting->uses_pmu ||
        groups->count > MAX_USER_PAGES || (takes_turns && counting->overflows))
        return false;
    if (is_hybrid ? takes_turns || counting->overflows || counting->scheduler.count : !one_each)
        return false;
    for (size_t i = 0; !takes_turns && i < groups->count; i++)
        if (!user_page_serves(groups->counters[i].code)) return false;
    return true;
}

void reading_prepare(papi_set_t *set) {
    counting_t *counting = set->state;
    const perf_groups_t *groups = &counting->groups;
    const perf_counter_t *first = groups->counters;
    bool one_each = groups->count == set->count;
    unsigned system_calls = 0;
    for (size_t i = 0; i < groups->count; i++) {
        one_each &= groups->counters[i].position == (int)i;
        system_calls += groups->counters[i].size > 0;
    }
    bool one_group = one_each && system_calls == 1 && first->read_as_group && !first->timed &&
                     set->count <= SMALL_GROUP;
    counting->may_map = can_use_pages(set, one_each);
    counting->unmapped_reads = 0;
    if (system_calls > 0)
        counting->reads_for_pages = READS_FOR_A_PAGE * (unsigned)groups->count / system_calls;
    counting->checked = UINT64_MAX << 8; /* no counter's absence */
    counting->read_from_kernel = one_group ? read_one_group : read_every_group;
    set->read_since = counting->may_map ? read_until_mapped : counting->read_from_kernel;
}

/* Reads the groups that have a member among the bits of `missing`. */
__attribute__((noinline)) static int read_missing(const perf_groups_t *groups, uint32_t missing,
                                                  papi_sample_t *samples) {
    uint32_t leaders = 0;
    for (size_t i = 0; i < groups->count; i++)
        leaders |= (missing >> i & 1) << groups->counters[i].leader;
    for (size_t i = 0; i < groups->count; i++)
        if (leaders >> groups->counters[i].leader & 1) samples[i] = (papi_sample_t){0};
    int result = PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && i < groups->count; i++)
        if (leaders >> i & 1) result = perf_groups_read_one(groups, i, samples);
    return result;
}

__attribute__((noinline)) static int read_and_consider_pages(papi_set_t *set,
                                                             papi_sample_t *samples) {
    int result = read_samples(set, samples);
    bool may_map = __atomic_load_n(&((counting_t *)set->state)->may_map, __ATOMIC_RELAXED);
    return result == PAPI_OK && may_map && are_pages_due(set) ? pause_and_map(set) : result;
}

int reading_read(papi_set_t *set, papi_sample_t *samples) {
    counting_t *counting = set->state;
    if (!(set->flags & PAPI_SET_MULTIPLEX) || !is_owner(counting) || !counting->user.count ||
        !is_on(&counting->enabled))
        return read_and_consider_pages(set, samples);
    uint32_t missing = user_pages_sample(&counting->user, machine.updates_waiting_pages, samples);
    return missing ? read_missing(&counting->groups, missing, samples) : PAPI_OK;
}
