/* Opening and closing the counters of groups.h. */
#include "common/perf/explain.h"
#include "common/perf/groups.h"
#include "common/perf/host.h"
#include "common/perf/trial.h"
#include "common/perf/vendor.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux 6.3 put config3 here, after the fields that older headers have. */
enum { CONFIG3_WORD = 16 };
typedef union {
    struct perf_event_attr attr;
    uint64_t words[CONFIG3_WORD + 1];
} attributes_t;

perf_request_t perf_request(const papi_set_t *set, size_t position, const perf_code_t *code) {
    return (perf_request_t){.code = code,
                            .name = set->events[position]->name,
                            .position = (int)position,
                            .thread = set->thread,
                            .cpu = code->cpu >= 0 ? code->cpu : set->cpu,
                            .descendants = set->descendants,
                            .descendant_count = set->descendant_count,
                            .domain = set->domain,
                            .flags = set->flags,
                            .period = set->overflow_periods ? set->overflow_periods[position] : 0};
}

int perf_request_domain(const perf_request_t *request) {
    const perf_code_t *code = request->code;
    int domain = code->domain                         ? code->domain
                 : code->source == PERF_SOURCE_DEVICE ? PAPI_DOM_ALL
                 : code->source == PERF_SOURCE_KERNEL ? request->domain | PAPI_DOM_KERNEL
                                                      : request->domain;
    return domain & ~code->domain_off;
}

static bool is_inherited(const perf_request_t *request) {
    return (request->flags & (PAPI_SET_INHERIT | PAPI_SET_SYSTEM)) == PAPI_SET_INHERIT;
}

/* A pinned group that finds no counters fails to be read. But the kernel forgets that when the
 * thread ends, and never reports it for a child, and the counts would just be low. So these groups
 * are not pinned, and their times tell. That needs a group that can count on every CPU. */
static bool is_checked_by_time(const perf_request_t *request) {
    return !(request->flags & (PAPI_SET_MULTIPLEX | PAPI_SET_SYSTEM)) && request->cpu < 0 &&
           !request->core_kind && (request->thread != 0 || is_inherited(request));
}

static bool is_timed(const perf_request_t *request) {
    return (request->flags & PAPI_SET_MULTIPLEX) || is_checked_by_time(request);
}

/* The kernel refuses to read an inherited group while a child is being made or torn down. */
static bool is_read_as_group(const perf_request_t *request) {
    return request->group >= 0 && !is_inherited(request);
}

/* When Arm's driver checks that a group fits, it overlooks a stopped leader, unless that awaits an
 * exec. It would accept one event too many, and the group would never run. */
static bool is_overlooked_as_leader(const perf_request_t *request) {
#ifdef __aarch64__
    return request->code->source == PERF_SOURCE_CORE && request->group >= 0;
#else
    (void)request;
    return false;
#endif
}

/* Our own exec closes the descriptors, and a whole CPU has none. */
static bool ignores_exec(const perf_request_t *request) {
    return (request->flags & PAPI_SET_SYSTEM) || (request->thread == 0 && !is_inherited(request));
}

static bool awaits_exec(const perf_request_t *request) {
    return (request->flags & PAPI_SET_FROM_EXEC) ||
           (is_overlooked_as_leader(request) && ignores_exec(request));
}

static bool is_precise(const perf_code_t *code) {
    return code->precise && code->source == PERF_SOURCE_CORE;
}

/* The kernel takes a precise event only with a period. A set gets its thresholds after its events,
 * so until then one stands in that shows whether the CPU can do it. */
static uint64_t period_of(const perf_request_t *request) {
    const perf_code_t *code = request->code;
    if (request->period || !is_precise(code)) return request->period;
    return code->period || code->most_precise ? code->period : 1 << 19;
}

static bool is_pinned_among_turns(const perf_request_t *request) {
    return request->code->pinned && (request->flags & PAPI_SET_MULTIPLEX);
}

/* Members are opened enabled, and only a leader is ever switched: switching each member of a
 * group that mixes clocks with other events makes them count wrongly. */
static int open_event(const perf_request_t *request, int leader_fd) {
    const perf_code_t own = perf_code_on_kind(request->code, request->core_kind), *code = &own;
    int domain = perf_request_domain(request);
    bool leads = leader_fd < 0;
    attributes_t all = {
        .attr = {
            .type = code->type,
            .size = code->config[3] ? sizeof all.words : PERF_ATTR_SIZE_VER1,
            .config = code->config[0],
            .config1 = code->config[1],
            .config2 = code->config[2],
            .bp_type = code->breakpoint_type,
            .sample_period = period_of(request),
            .wakeup_events = request->period != 0,
            .precise_ip = period_of(request) ? code->precise & 3U : 0U,
            .disabled = leads,
            .pinned = leads && (!is_timed(request) || is_pinned_among_turns(request)),
            .exclusive = leads && code->exclusive,
            .enable_on_exec = leads && awaits_exec(request),
            .inherit = is_inherited(request),
            .exclude_user = !(domain & PAPI_DOM_USER),
            .exclude_kernel = !(domain & PAPI_DOM_KERNEL),
            .exclude_hv = !(domain & PAPI_DOM_SUPERVISOR),
            .exclude_guest = code->exclude_guest,
            .exclude_host = code->exclude_host,
        }};
    all.words[CONFIG3_WORD] = code->config[3];
    if (is_read_as_group(request)) all.attr.read_format = PERF_FORMAT_GROUP;
    if (is_timed(request) || !is_read_as_group(request))
        all.attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
#ifdef __aarch64__
    if (request->user_reads) all.attr.config1 |= 2; /* the `rdpmc` term of Arm's PMU */
#endif
    int thread = request->flags & PAPI_SET_SYSTEM ? -1 : request->thread;
    if (code->most_precise && all.attr.precise_ip) all.attr.precise_ip = 3;
    for (;; all.attr.precise_ip--) {
        int fd = (int)syscall(SYS_perf_event_open, &all, thread, request->cpu, leader_fd,
                              PERF_FLAG_FD_CLOEXEC);
        if (fd >= 0 || !code->most_precise || !all.attr.precise_ip) return fd;
    }
}

static perf_counter_t *last_member(const perf_groups_t *groups, const perf_request_t *request) {
    for (size_t i = groups->count; request->group >= 0 && i-- > 0;) {
        perf_counter_t *counter = &groups->counters[i];
        if (counter->group == request->group && counter->cpu == request->cpu &&
            counter->thread == request->thread)
            return counter;
    }
    return NULL;
}

static bool make_room(perf_groups_t *groups) {
    if (groups->count < groups->capacity) return true;
    size_t capacity = groups->capacity ? 2 * groups->capacity : 4;
    perf_counter_t *counters = realloc(groups->counters, capacity * sizeof *counters);
    if (!counters) return false;
    groups->counters = counters;
    groups->capacity = capacity;
    return true;
}

/* `last` is the member that it follows, or NULL if it leads. */
static void keep_counter(perf_groups_t *groups, const perf_request_t *request, int fd,
                         perf_counter_t *last) {
    int index = (int)groups->count++, leader = last ? last->leader : index;
    groups->counters[index] = (perf_counter_t){.descriptor = perf_descriptor_claim(fd),
                                               .code = request->code,
                                               .core_kind = request->core_kind,
                                               .position = request->position,
                                               .group = request->group,
                                               .thread = request->thread,
                                               .cpu = request->cpu,
                                               .leader = leader,
                                               .timekeepers = request->timekeepers,
                                               .keeps_time = request->keeps_time,
                                               .takes_turns = request->flags & PAPI_SET_MULTIPLEX,
                                               .is_of_descendant = request->is_of_descendant,
                                               .timed = is_timed(request),
                                               .checked_by_time = is_checked_by_time(request),
                                               .read_as_group = is_read_as_group(request),
                                               .repeats_time = request->repeats_time};
    groups->counters[leader].size++;
    if (last) last->next = index;
    if (index == 0) groups->awaits_exec = request->flags & PAPI_SET_FROM_EXEC;
    if (groups->uses_cores || request->code->source != PERF_SOURCE_CORE) return;
    groups->uses_cores = true;
    groups->is_checked_by_time = is_checked_by_time(request);
    perf_trial_count_set(groups, 1);
}

/* A descendant that has become another user's was shut out by the kernel then. For a kind of core
 * without CPUs, the error that x86 gives is ENOMEM. */
static int explain_unless_void(const perf_request_t *request, int error) {
    if (request->is_of_descendant && (error == ESRCH || error == EACCES)) return PAPI_OK;
    if (request->core_kind && perf_pmu_has_no_cpus(request->core_kind)) return PAPI_OK;
    return perf_explain_open(request, error);
}

/* An event that takes turns, or needs no counter, is just as good in another group. */
static bool may_lead_another_group(const perf_request_t *request) {
    perf_source_t source = request->code->source;
    return (request->flags & (PAPI_SET_MULTIPLEX | PAPI_SET_TOGETHER)) == PAPI_SET_MULTIPLEX ||
           (source != PERF_SOURCE_CORE && source != PERF_SOURCE_DEVICE);
}

static int explain_full(const perf_request_t *request) {
    bool is_together = request->flags & PAPI_SET_TOGETHER;
    return (is_together ? perf_explain_full_group : perf_explain_full)(request->name);
}

static int add_counter(perf_groups_t *groups, const perf_request_t *request) {
    if (!make_room(groups)) return perf_fail_no_memory();
    perf_counter_t *last = last_member(groups, request);
    if (last && (request->flags & PAPI_SET_MULTIPLEX) &&
        !perf_trial_fits_group(groups, last->leader, request->code)) {
        if (!may_lead_another_group(request)) return explain_full(request);
        last = NULL;
    }
    perf_descriptor_t *leader = last ? &groups->counters[last->leader].descriptor : NULL;
    int leader_fd = leader ? perf_descriptor_number(leader) : -1;
    if (leader && leader_fd < 0) return perf_descriptor_fail();
    int fd = open_event(request, leader_fd), error = errno;
    if (fd < 0 && leader && error == EBADF) return perf_descriptor_fail();
    if (fd < 0 && leader && (error == EINVAL || error == ENOSPC)) {
        fd = open_event(request, -1);
        if (fd >= 0 && !may_lead_another_group(request)) {
            close(fd);
            return explain_full(request);
        }
        last = NULL;
    }
    if (fd < 0) return explain_unless_void(request, error);
    keep_counter(groups, request, fd, last);
    return PAPI_OK;
}

static int add_for_one_thread(perf_groups_t *groups, const perf_request_t *request) {
    if (!is_overlooked_as_leader(request) || awaits_exec(request) || last_member(groups, request))
        return add_counter(groups, request);
    perf_request_t stand_in = *request;
    stand_in.code = &perf_dummy_code;
    stand_in.position = PERF_NO_POSITION;
    stand_in.user_reads = false;
    int result = add_counter(groups, &stand_in);
    return result == PAPI_OK ? add_counter(groups, request) : result;
}

/* The kernel would take most of these, and count as if they were not there. */
static int check_modifiers(const perf_request_t *request) {
    const perf_code_t *code = request->code;
    if (code->exclude_host && code->source != PERF_SOURCE_CORE)
        return perf_fail(PAPI_EINVAL,
                         "%s: only the CPU's events can leave out the host, as `G` and `mh=0` ask",
                         request->name);
    if (code->exclude_idle && (request->flags & PAPI_SET_SYSTEM))
        return perf_fail(PAPI_EINVAL, "%s: a CPU's count cannot leave out idle time, as `I` asks",
                         request->name);
    if (code->pinned && (request->flags & PAPI_SET_TOGETHER))
        return perf_fail(PAPI_EINVAL, "%s: `D` cannot pin one event of a group; pin them all",
                         request->name);
    if ((!code->precise || !period_of(request)) && perf_needs_precise(code))
        return perf_fail(PAPI_EINVAL,
                         "%s counts only when it is sampled precisely; add :precise=2:period=N",
                         request->name);
    return PAPI_OK;
}

int perf_groups_add(perf_groups_t *groups, const perf_request_t *request) {
    if (request->code->needs_mask)
        return perf_fail(PAPI_EATTR, "%s needs a mask; `papi_native_avail -e %s` lists them",
                         request->name, request->name);
    size_t count_before = groups->count;
    int result = check_modifiers(request);
    if (result != PAPI_OK) return result;
    result = add_for_one_thread(groups, request);
    for (size_t i = 0; !result && i < request->descendant_count && is_inherited(request); i++) {
        perf_request_t further = *request;
        further.thread = request->descendants[i];
        further.is_of_descendant = true;
        result = add_for_one_thread(groups, &further);
    }
    if (result != PAPI_OK) perf_groups_truncate(groups, count_before);
    return result;
}

int perf_groups_check_room(const perf_groups_t *groups, size_t first, const char *name) {
    return perf_trial_fits_set(groups, first) ? PAPI_OK : perf_explain_full(name);
}

int perf_groups_add_on_cpus(perf_groups_t *groups, const perf_request_t *request,
                            const perf_cpus_t *cpus) {
    size_t count_before = groups->count;
    perf_request_t on_cpu = *request;
    on_cpu.flags = (on_cpu.flags | PAPI_SET_SYSTEM) & ~(unsigned)PAPI_SET_FROM_EXEC;
    int result = PAPI_OK;
    for (on_cpu.cpu = -1; !result && (on_cpu.cpu = perf_cpus_next(cpus, on_cpu.cpu)) >= 0;)
        result = perf_groups_add(groups, &on_cpu);
    if (result != PAPI_OK) perf_groups_truncate(groups, count_before);
    return result;
}

void perf_groups_truncate(perf_groups_t *groups, size_t count) {
    /* Members go first: those of a closed leader would begin to count on their own. */
    while (groups->count > count) {
        perf_counter_t *counter = &groups->counters[--groups->count];
        perf_descriptor_close(&counter->descriptor);
        groups->counters[counter->leader].size--;
    }
    for (size_t i = 0; i < count; i++)
        if ((size_t)groups->counters[i].next >= count) groups->counters[i].next = 0;
    if (count > 0) return;
    if (groups->uses_cores) perf_trial_count_set(groups, -1);
    free(groups->counters);
    *groups = (perf_groups_t){0};
}
