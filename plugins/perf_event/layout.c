/* Which kernel events, in which groups, stand for an event of a set. */
#include "common/perf/host.h"
#include "common/perf/vendor.h"
#include "perf_event/counting.h"
#include "perf_event/machine.h"

#include <linux/perf_event.h>

/* Software events share the main group with CPU events, so that one system call reads them all.
 * But a group counts only where all its members can: on a hybrid CPU each kind has its own. */
enum {
    MAIN_GROUP,
    FLOP_GROUP,
    FIRST_KIND_GROUP,
    FIRST_DEVICE_GROUP = FIRST_KIND_GROUP + MAX_CORE_KINDS
};
/* Timekeepers' groups count down from these, by the kind of core or the CPU. */
enum {
    KIND_TIMEKEEPERS = PERF_GROUP_ALONE - 1,
    CPU_TIMEKEEPERS = KIND_TIMEKEEPERS - MAX_CORE_KINDS
};
enum { NO_KIND = -1 };

static bool is_hybrid(void) { return machine.core_kinds > 1; }

static int group_of(const perf_request_t *request, int kind) {
    const perf_code_t *code = request->code;
    bool is_together = request->flags & PAPI_SET_TOGETHER;
    if (request->period || (code->exclusive && !is_together)) return PERF_GROUP_ALONE;
    if ((request->flags & PAPI_SET_MULTIPLEX) && !is_together)
        return kind == NO_KIND && !code->pinned && perf_is_overlapping_flop_term(code)
                   ? FLOP_GROUP
                   : PERF_GROUP_ALONE;
    if (code->source == PERF_SOURCE_DEVICE) return FIRST_DEVICE_GROUP + (int)(code->type & 0xffff);
    return kind == NO_KIND ? MAIN_GROUP : FIRST_KIND_GROUP + kind;
}

/* Finds or opens the counters that keep the time that the thread spends where `request` counts.
 * That takes one for each CPU: a single one for a kind of core would need a hardware counter. */
static int use_timekeepers(perf_groups_t *groups, perf_request_t *request, int kind) {
    int tag = request->cpu >= 0 ? CPU_TIMEKEEPERS - request->cpu : KIND_TIMEKEEPERS - kind;
    perf_request_t keeper = *request;
    request->timekeepers = tag;
    for (size_t i = 0; i < groups->count; i++)
        if (groups->counters[i].group == tag) return PAPI_OK;
    keeper.code = &perf_dummy_code;
    keeper.core_kind = NULL;
    keeper.position = PERF_NO_POSITION;
    keeper.group = tag;
    keeper.period = 0;
    keeper.domain = PAPI_DOM_USER;
    keeper.keeps_time = true;
    if (request->cpu >= 0) return perf_groups_add(groups, &keeper);
    int result = PAPI_OK;
    while (!result && (keeper.cpu = perf_cpus_next(&machine.cpus[kind], keeper.cpu)) >= 0)
        result = perf_groups_add(groups, &keeper);
    return result;
}

/* Opens the request on every CPU that the set covers and that is of this kind. */
static int add_where_it_counts(perf_groups_t *groups, perf_request_t request, int kind) {
    request.group = group_of(&request, kind);
    if (request.flags & PAPI_SET_SYSTEM) {
        if (request.cpu >= 0) return perf_groups_add(groups, &request);
        perf_cpus_t cpus;
        int result = perf_pmu_cpus(
            kind == NO_KIND ? &(perf_pmu_t){.name = "software"} : &machine.cores[kind], &cpus);
        return result ? result : perf_groups_add_on_cpus(groups, &request, &cpus);
    }
    bool counts_everywhere = request.cpu < 0 && (kind == NO_KIND || request.code->any_core);
    if ((request.flags & PAPI_SET_MULTIPLEX) && !counts_everywhere) {
        int result = use_timekeepers(groups, &request, kind);
        if (result != PAPI_OK) return result;
    }
    return perf_groups_add(groups, &request);
}

static bool is_on_kind(int cpu, int kind) {
    return cpu < 0 || perf_cpus_has(&machine.cpus[kind], cpu);
}

/* An event of a kind of core that the set does not cover counts 0, so that sums over kinds work. */
static int add_on_hybrid(perf_groups_t *groups, perf_request_t request) {
    const perf_code_t *code = request.code;
    int result = PAPI_OK, own_kind = 0;
    bool has_cpu = false;
    for (int kind = 0; kind < (int)machine.core_kinds; kind++)
        if (machine.cores[kind].type == code->type) own_kind = kind;
    size_t count_before = groups->count;
    for (int kind = 0; !result && kind < (int)machine.core_kinds; kind++) {
        bool is_wanted = code->any_core || kind == own_kind;
        if (!is_on_kind(request.cpu, kind)) continue;
        has_cpu |= is_wanted || code->cpu < 0;
        if (!is_wanted) continue;
        request.core_kind = &machine.cores[kind];
        request.repeats_time = groups->count > count_before && !(request.flags & PAPI_SET_SYSTEM);
        result = add_where_it_counts(groups, request, kind);
    }
    if (has_cpu) return result;
    return perf_fail(PAPI_EINVAL,
                     "%s cannot be counted on CPU %d, which is absent, offline or another kind of "
                     "core",
                     request.name, request.cpu);
}

/* The process may have given up its privileges since init. */
static int add_kernel_event(papi_set_t *set, perf_request_t request) {
    counting_t *counting = set->state;
    if (!machine.denies_kernel_mode || !scheduler_can_count(&request)) {
        int result = add_where_it_counts(&counting->groups, request, NO_KIND);
        if (result != PAPI_EPERM || !scheduler_can_count(&request)) return result;
    }
    return scheduler_add(&counting->scheduler, &request);
}

int layout_add(papi_set_t *set, size_t position) {
    counting_t *counting = set->state;
    const perf_code_t *code = perf_code_of(set->events[position]);
    perf_request_t request = perf_request(set, position, code);
    if (code->source == PERF_SOURCE_CORE) {
        counting->uses_pmu = true;
        request.user_reads = machine.user_reads && counts_own_thread(set) && request.cpu < 0;
        if (is_hybrid()) return add_on_hybrid(&counting->groups, request);
    } else if (code->source != PERF_SOURCE_DEVICE) {
        /* It never waits for a counter, unless its group does. */
        if (!(request.flags & PAPI_SET_TOGETHER)) request.flags &= ~(unsigned)PAPI_SET_MULTIPLEX;
        if (code->source == PERF_SOURCE_KERNEL) return add_kernel_event(set, request);
    }
    return add_where_it_counts(&counting->groups, request, NO_KIND);
}
