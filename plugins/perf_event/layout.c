/* Which kernel events, in which groups, stand for an event of a set. */
#include "perf/host.h"
#include "perf_event/counting.h"
#include "perf_event/machine.h"

#include <linux/perf_event.h>

/* Software events share the main group with CPU events, so that one system call reads them all.
 * But a group counts only where all its members can: on a hybrid CPU each kind has its own. */
enum { MAIN_GROUP, FIRST_KIND_GROUP, FIRST_DEVICE_GROUP = FIRST_KIND_GROUP + MAX_CORE_KINDS };
enum { FIRST_TIMEKEEPER = PERF_GROUP_ALONE - 1, NO_KIND = -1 };

static bool is_hybrid(void) { return machine.core_kinds > 1; }

static int group_of(const perf_request_t *request, int kind) {
    const perf_code_t *code = request->code;
    if (request->period || code->exclusive || (request->flags & PAPI_SET_MULTIPLEX))
        return PERF_GROUP_ALONE;
    if (code->source == PERF_SOURCE_DEVICE) return FIRST_DEVICE_GROUP + (int)(code->type & 0xffff);
    return kind == NO_KIND ? MAIN_GROUP : FIRST_KIND_GROUP + kind;
}

/* Returns the code for one kind of core of a hybrid CPU. */
static perf_code_t for_kind(perf_code_t code, int kind) {
    uint32_t type = machine.cores[kind].type;
    if (code.type == PERF_TYPE_HARDWARE || code.type == PERF_TYPE_HW_CACHE)
        code.config[0] |= (uint64_t)type << 32;
    else
        code.type = type;
    return code;
}

/* Finds or opens the counter that keeps the time that the thread spends where `request` counts. */
static int use_timekeeper(perf_groups_t *groups, perf_request_t *request, int kind) {
    int tag = FIRST_TIMEKEEPER - (kind + 1);
    size_t index = 0;
    while (index < groups->count &&
           (groups->counters[index].group != tag || groups->counters[index].cpu != request->cpu))
        index++;
    int result = PAPI_OK;
    if (index == groups->count) {
        perf_code_t cycles = {.source = PERF_SOURCE_CORE, .exclude_guest = true};
        perf_code_t code = request->cpu >= 0 ? perf_dummy_code : for_kind(cycles, kind);
        perf_request_t keeper = *request;
        keeper.code = &code;
        keeper.position = PERF_NO_POSITION;
        keeper.group = tag;
        keeper.period = 0;
        keeper.keeps_time = true;
        result = perf_groups_add(groups, &keeper);
    }
    request->timekeeper = (int)index + 1;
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
        int result = use_timekeeper(groups, &request, kind);
        if (result != PAPI_OK) return result;
    }
    return perf_groups_add(groups, &request);
}

static int add_on_hybrid(perf_groups_t *groups, perf_request_t request) {
    const perf_code_t *code = request.code;
    int result = PAPI_OK, opened = 0, own_kind = 0;
    for (int kind = 0; kind < (int)machine.core_kinds; kind++)
        if (machine.cores[kind].type == code->type) own_kind = kind;
    for (int kind = 0; !result && kind < (int)machine.core_kinds; kind++) {
        if (!code->any_core && kind != own_kind) continue;
        if (request.cpu >= 0 && !perf_cpus_has(&machine.cpus[kind], request.cpu)) continue;
        perf_code_t own_code = for_kind(*code, kind);
        perf_request_t part = request;
        part.code = &own_code;
        part.one_kind_of_core = true;
        part.repeats_time = opened++ > 0 && !(request.flags & PAPI_SET_SYSTEM);
        result = add_where_it_counts(groups, part, kind);
    }
    if (opened > 0) return result;
    return perf_fail(PAPI_EINVAL,
                     "%s cannot be counted on CPU %d, which is absent, offline or another kind of "
                     "core",
                     request.name, request.cpu);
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
        request.flags &= ~(unsigned)PAPI_SET_MULTIPLEX; /* it never waits for a counter */
    }
    return add_where_it_counts(&counting->groups, request, NO_KIND);
}
