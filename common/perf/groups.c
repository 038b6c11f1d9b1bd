/* Starting, stopping and reading the counters of groups.h. */
#include "common/perf/groups.h"

#include "common/perf/explain.h"
#include "common/perf/host.h"

#include <linux/perf_event.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

__attribute__((cold)) static int fail_to_switch(perf_counter_t *leader) {
    if (perf_descriptor_is_lost(&leader->descriptor, 0)) return perf_descriptor_fail();
    return perf_fail(PAPI_ESYS, "the kernel refused to start or stop a counter");
}

/* What runs between a start and a stop is counted, so most sets get a path with no loop. */
static bool is_one_group(const perf_groups_t *groups) {
    return groups->count > 0 && (size_t)groups->counters[0].size == groups->count;
}

static inline int switch_group(perf_counter_t *leader, unsigned long request) {
    int fd = perf_descriptor_number(&leader->descriptor);
    return ioctl(fd, request, 0) == 0 ? PAPI_OK : fail_to_switch(leader);
}

__attribute__((noinline)) static int stop_below(perf_counter_t *counters, size_t end) {
    int result = PAPI_OK;
    while (end-- > 0) {
        if (!counters[end].size) continue;
        int stopped = switch_group(&counters[end], PERF_EVENT_IOC_DISABLE);
        if (stopped != PAPI_OK) result = stopped;
    }
    return result;
}

__attribute__((noinline)) static int start_each(const perf_groups_t *groups) {
    perf_counter_t *counters = groups->counters;
    for (size_t i = 0; i < groups->count; i++) {
        int result = counters[i].size ? switch_group(&counters[i], PERF_EVENT_IOC_ENABLE) : PAPI_OK;
        if (result == PAPI_OK) continue;
        stop_below(counters, i);
        return result;
    }
    return PAPI_OK;
}

int perf_groups_start(perf_groups_t *groups) {
    if (groups->awaits_exec) {
        groups->awaits_exec = false;
        return PAPI_OK;
    }
    return is_one_group(groups) ? switch_group(groups->counters, PERF_EVENT_IOC_ENABLE)
                                : start_each(groups);
}

int perf_groups_stop(const perf_groups_t *groups) {
    return is_one_group(groups) ? switch_group(groups->counters, PERF_EVENT_IOC_DISABLE)
                                : stop_below(groups->counters, groups->count);
}

int perf_counter_fail_to_read(perf_counter_t *counter, long got) {
    if (perf_descriptor_is_lost(&counter->descriptor, got) || got > 0) /* or a member's is */
        return perf_descriptor_fail();
    return perf_explain_read(got);
}

/* One event's reading has no size to know it by. But text would pass for years of time. */
static bool is_reading(perf_counter_t *counter, const uint64_t *words, long got) {
    if (counter->read_as_group) return words[0] == (uint64_t)counter->size;
    return (words[1] | words[2]) >> 56 == 0 || !perf_descriptor_is_lost(&counter->descriptor, got);
}

static int read_words(perf_counter_t *counter, uint64_t *words, size_t count) {
    long got = perf_counter_read(counter, words, count);
    if (got == (long)(count * sizeof *words) && is_reading(counter, words, got)) return PAPI_OK;
    return perf_failed(perf_counter_fail_to_read(counter, got));
}

/* The kernel copies the two times without a lock, while another CPU may have written only one, and
 * a virtual CPU can stall there. A real gap never closes, so only the first is waited for. */
static int read_counter(perf_counter_t *counter, uint64_t *words, size_t count) {
    enum { ENABLED = 1, RUNNING = 2, LONGEST_WAIT_MS = 32 };
    for (int wait = 0;; wait = wait ? 2 * wait : 1) {
        int result = read_words(counter, words, count);
        if (result != PAPI_OK || !counter->checked_by_time || words[RUNNING] >= words[ENABLED])
            return result;
        if (wait > LONGEST_WAIT_MS || __atomic_load_n(&counter->has_gap, __ATOMIC_RELAXED)) break;
        poll(NULL, 0, wait);
    }
    __atomic_store_n(&counter->has_gap, true, __ATOMIC_RELAXED);
    return perf_failed(perf_explain_read(0));
}

/* Each event has one counter that names its timekeepers, however many threads it counts. */
static void add_kept_time(const perf_groups_t *groups, const perf_counter_t *keeper, uint64_t time,
                          papi_sample_t *samples) {
    for (size_t i = 0; time && i < groups->count; i++) {
        const perf_counter_t *counter = &groups->counters[i];
        if (counter->timekeepers == keeper->group && !counter->is_of_descendant &&
            counter->position != PERF_NO_POSITION)
            samples[counter->position].time_enabled += time;
    }
}

/* `times` is the time enabled and the time running. */
static void add_sample(const perf_groups_t *groups, const perf_counter_t *counter, uint64_t value,
                       const uint64_t *times, papi_sample_t *samples) {
    if (counter->keeps_time) add_kept_time(groups, counter, times[1], samples);
    if (counter->position == PERF_NO_POSITION) return;
    papi_sample_t *sample = &samples[counter->position];
    sample->value += value;
    if (!counter->takes_turns) return;
    sample->time_running += times[1];
    if (!counter->timekeepers && !counter->repeats_time) sample->time_enabled += times[0];
}

int perf_groups_read_one(const perf_groups_t *groups, size_t leader, papi_sample_t *samples) {
    perf_counter_t *counter = &groups->counters[leader];
    /* A group gives its size, any times and its values. One event gives its value and times. */
    size_t size = (size_t)counter->size, head = counter->timed ? 3 : 1;
    bool as_group = counter->read_as_group;
    uint64_t words[3 + size + 1];
    int result = as_group ? read_counter(counter, words, head + size) : PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && i < size; i++) {
        if (!as_group && (result = read_counter(counter, words, 3)) != PAPI_OK) break;
        add_sample(groups, counter, words[as_group ? head + i : 0], &words[1], samples);
        counter = &groups->counters[counter->next];
    }
    return result;
}

int perf_groups_read(const perf_groups_t *groups, papi_sample_t *samples, size_t count) {
    memset(samples, 0, count * sizeof *samples);
    int result = PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && i < groups->count; i++)
        if (groups->counters[i].size) result = perf_groups_read_one(groups, i, samples);
    return result;
}
