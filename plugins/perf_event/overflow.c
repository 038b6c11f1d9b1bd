/* Signals from events with a period. The handler's work stays out of such an event's count, as
 * sampling.h describes, or else by pausing it. Each is alone in its group, so that a pause costs
 * its neighbours nothing. */
#include "common/perf/host.h"
#include "perf_event/counting.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static uint64_t period_of(const papi_set_t *set, const perf_counter_t *counter) {
    if (!set->overflow_periods || counter->position == PERF_NO_POSITION) return 0;
    return set->overflow_periods[counter->position];
}

/* For a set with user pages, whose counters are its events. Handlers are not taken off. */
static uint64_t counter_total(const counting_t *counting, size_t i) {
    const sampling_t *sampling = &counting->sampling[i];
    uint64_t total = 0;
    if (user_page_add(&counting->user, counting->user.pages[i], PAGE_MAY_WAIT | PAGE_ANY_WIDTH,
                      &total) &&
        (int64_t)total >= (int64_t)sampling->floor)
        return total;
    papi_sample_t samples[MAX_USER_PAGES];
    samples[i] = (papi_sample_t){0};
    bool is_read = perf_groups_read_one(&counting->groups, i, samples) == PAPI_OK;
    return is_read ? samples[i].value : sampling->floor;
}

int overflow_arm(papi_set_t *set) {
    counting_t *counting = set->state;
    const perf_groups_t *groups = &counting->groups;
    reading_map(set); /* every signal will be a read */
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};
    for (size_t i = 0; i < groups->count; i++) {
        perf_descriptor_t *descriptor = &groups->counters[i].descriptor;
        int fd = perf_descriptor_number(descriptor);
        uint64_t period = period_of(set, &groups->counters[i]);
        if (period == 0) continue;
        /* Drops what the last run left of its period, so that every run is sampled alike. It goes
         * first because only a counter accepts it. */
        if (ioctl(fd, PERF_EVENT_IOC_PERIOD, &period) != 0)
            return perf_descriptor_is_lost(descriptor, 0)
                       ? perf_descriptor_fail()
                       : perf_fail(PAPI_EINVAL,
                                   "the CPU refuses this overflow threshold; raise it");
        if (fcntl(fd, F_SETSIG, set->overflow_signal) != 0 || fcntl(fd, F_SETOWN_EX, &owner) != 0 ||
            fcntl(fd, F_SETFL, O_ASYNC) != 0)
            return perf_fail(PAPI_ESYS, "the kernel refused to send a counter's signals");
        if (counting->user.count)
            sampling_start(&counting->sampling[i], period, counter_total(counting, i));
    }
    return PAPI_OK;
}

int overflow_on_signal(papi_set_t *set, const void *info) {
    const siginfo_t *signal = info;
    counting_t *counting = set->state;
    if (signal->si_code != POLL_IN && signal->si_code != POLL_HUP) return -1;
    for (size_t i = 0; i < counting->groups.count; i++) {
        const perf_counter_t *counter = &counting->groups.counters[i];
        int fd = perf_descriptor_number(&counter->descriptor);
        uint64_t period = period_of(set, counter);
        if (fd != signal->si_fd || period == 0) continue;
        enum signal_action action =
            counting->user.count
                ? sampling_enter(&counting->sampling[i], period, counter_total(counting, i))
                : SIGNAL_PAUSE_AND_HANDLE;
        if (action == SIGNAL_DROP) return PAPI_SIGNAL_DROPPED;
        if (action == SIGNAL_HANDLE) return counter->position;
        ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
        counting->paused = i + 1;
        return counter->position;
    }
    return -1;
}

void overflow_rearm(papi_set_t *set, size_t position) {
    counting_t *counting = set->state;
    if (counting->user.count)
        sampling_leave(&counting->sampling[position], set->overflow_periods[position],
                       counter_total(counting, position));
    if (counting->paused && is_on(&counting->enabled))
        ioctl(perf_descriptor_number(&counting->groups.counters[counting->paused - 1].descriptor),
              PERF_EVENT_IOC_ENABLE, 0);
    counting->paused = 0;
}
