#include "common/perf/trial.h"

#include "common/perf/vendor.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No PMU has as many counters as MOST_RIVALS. Sets beyond SMALL_SET are tried on any CPU, since
 * other programs may hold counters too. */
enum { MOST_RIVALS = 64, SMALL_SET = 4 };

/* Events that need counters of one CPU at the same time. */
typedef struct {
    const perf_pmu_t *core_kind;
    const perf_code_t *codes[MOST_RIVALS];
    int count, counters;
    int leader;
    bool spans_groups, has_exclusive;
} rivals_t;

static int open_sets, unpinned_sets;

void perf_trial_count_set(const perf_groups_t *groups, int step) {
    __atomic_add_fetch(&open_sets, step, __ATOMIC_RELAXED);
    if (groups->is_checked_by_time) __atomic_add_fetch(&unpinned_sets, step, __ATOMIC_RELAXED);
}

static void add_rival(rivals_t *rivals, const perf_code_t *code, int leader) {
    int counters = perf_counters_taken(code);
    if (counters == 0 || rivals->count == MOST_RIVALS) return;
    rivals->spans_groups |= rivals->count > 0 && leader != rivals->leader;
    rivals->has_exclusive |= code->exclusive;
    rivals->leader = leader;
    rivals->counters += counters;
    rivals->codes[rivals->count++] = code;
}

static int open_copy(const rivals_t *rivals, const perf_code_t *code, int leader_fd, bool pinned) {
    perf_code_t own = perf_code_on_kind(code, rivals->core_kind);
    struct perf_event_attr attr = {.type = own.type,
                                   .size = PERF_ATTR_SIZE_VER1,
                                   .config = own.config[0],
                                   .config1 = own.config[1],
                                   .config2 = own.config[2],
                                   .read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
                                   .disabled = leader_fd < 0,
                                   .enable_on_exec =
                                       leader_fd < 0, /* or Arm overlooks the leader */
                                   .pinned = leader_fd < 0 && pinned,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1,
                                   .exclude_guest = 1};
    return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader_fd, PERF_FLAG_FD_CLOEXEC);
}

static bool means_full(int error) { return error == EINVAL || error == ENOSPC; }

static bool fits_beside_watchdog(const rivals_t *rivals, int leader_fd) {
    if (!perf_sysctl("nmi_watchdog", 0)) return true;
    static const perf_code_t cycles = {.source = PERF_SOURCE_CORE, .type = PERF_TYPE_HARDWARE};
    int fd = open_copy(rivals, &cycles, leader_fd, false);
    if (fd < 0) return !means_full(errno);
    close(fd);
    return true;
}

/* A group that does not run here proves nothing unless it is pinned: this may be another kind of
 * core, or another set may be running that will be stopped in time. */
static bool runs(const rivals_t *rivals, int leader_fd) {
    struct {
        uint64_t count, time_running;
    } reading = {0};
    ioctl(leader_fd, PERF_EVENT_IOC_ENABLE, 0);
    ssize_t got = read(leader_fd, &reading, sizeof reading);
    ioctl(leader_fd, PERF_EVENT_IOC_DISABLE, 0);
    return got != 0 && (reading.time_running > 0 || fits_beside_watchdog(rivals, leader_fd));
}

/* Runs copies of the events as one group on the calling thread, which leaves the set's own totals
 * and target alone. The group is pinned only if it can take no counter from another set of ours.
 * Events that cannot be tried, for lack of descriptors say, get the benefit of the doubt. */
static bool try_out(const rivals_t *rivals) {
    int fds[MOST_RIVALS], count = 0;
    bool pinned = __atomic_load_n(&open_sets, __ATOMIC_RELAXED) <= 1;
    for (; count < rivals->count; count++) {
        fds[count] = open_copy(rivals, rivals->codes[count], count ? fds[0] : -1, pinned);
        if (fds[count] < 0) break;
    }
    /* A tick during the run could give it the counters of a set that is not pinned either. */
    bool may_run = pinned || __atomic_load_n(&unpinned_sets, __ATOMIC_RELAXED) == 0;
    bool fits = count == 0 || (count < rivals->count ? !means_full(errno)
                               : may_run             ? runs(rivals, fds[0])
                                                     : fits_beside_watchdog(rivals, fds[0]));
    while (count > 0) close(fds[--count]);
    return fits;
}

static bool fit(const rivals_t *rivals) {
    if (rivals->has_exclusive && rivals->count > 1) return false;
    bool is_small = !rivals->spans_groups && rivals->counters <= SMALL_SET &&
                    perf_leaves_the_watchdog_room(rivals->counters);
    return is_small || try_out(rivals);
}

bool perf_trial_fits_group(const perf_groups_t *groups, int leader, const perf_code_t *code) {
    rivals_t rivals = {.core_kind = groups->counters[leader].core_kind};
    for (size_t i = (size_t)leader; i < groups->count; i++)
        if (groups->counters[i].leader == leader)
            add_rival(&rivals, groups->counters[i].code, leader);
    add_rival(&rivals, code, leader);
    rivals.has_exclusive = false; /* a group has the PMU as a whole */
    return fit(&rivals);
}

static bool holds_counter(const perf_counter_t *counter) {
    return counter->code->source == PERF_SOURCE_CORE && !counter->is_of_descendant &&
           (!counter->takes_turns || counter->code->pinned);
}

/* Gathers all that count on the CPUs of counter `last`. Returns whether any is new, or false if a
 * later counter is for the same CPUs and stands for them all. */
static bool gather(const perf_groups_t *groups, size_t last, size_t first_new, rivals_t *rivals) {
    const perf_counter_t *place = &groups->counters[last];
    bool has_new = false;
    *rivals = (rivals_t){.core_kind = place->core_kind};
    for (size_t i = groups->count; i-- > 0;) {
        const perf_counter_t *counter = &groups->counters[i];
        if (counter->cpu >= 0 && counter->cpu != place->cpu) continue;
        if (counter->core_kind != place->core_kind || !holds_counter(counter)) continue;
        if (i > last && counter->cpu == place->cpu) return false;
        add_rival(rivals, counter->code, counter->leader);
        has_new |= i >= first_new;
    }
    return has_new;
}

static bool are_same(const rivals_t *one, const rivals_t *other) {
    return one->core_kind == other->core_kind && one->count == other->count &&
           memcmp(one->codes, other->codes, (size_t)one->count * sizeof *one->codes) == 0;
}

static bool fits_everywhere(const perf_groups_t *groups, size_t first) {
    rivals_t rivals, passed = {0}; /* the CPUs of a system-wide set are mostly alike */
    for (size_t i = 0; i < groups->count; i++) {
        if (!holds_counter(&groups->counters[i]) || !gather(groups, i, first, &rivals) ||
            are_same(&rivals, &passed))
            continue;
        if (!fit(&rivals)) return false;
        passed = rivals;
    }
    return true;
}

bool perf_trial_fits_set(const perf_groups_t *groups, size_t first) {
    if (!groups->uses_cores) return true;
    bool is_one_pair = groups->count <= 2 && (size_t)groups->counters[0].size == groups->count;
    return is_one_pair || fits_everywhere(groups, first);
}
