/* Where the pipeline's slots go. The methods are data, and the library does their arithmetic. */
#include "common/perf/cpu_names.h"
#include "common/perf/explain.h"
#include "common/perf/host.h"
#include "common/perf/plain_set.h"
#include "topdown/combine.h"

/* One for each kind of core. */
static method_t methods[MOST_CORE_KINDS];
static size_t method_count;
static papi_catalog_t combined;

static bool is_hybrid(void) { return method_count > 1; }

static void fini(const papi_host_t *host) {
    (void)host;
    papi_catalog_free(&combined);
    while (method_count > 0) method_free(&methods[--method_count]);
    perf_host_release();
}

static int load_methods(void) {
    perf_pmu_t pmus[MOST_CORE_KINDS];
    size_t count;
    int result = perf_pmu_cores(pmus, MOST_CORE_KINDS, &count);
    if (result != PAPI_OK) return result;
    if (count == 0) return perf_fail(PAPI_ENOSUPP, "%s", perf_no_pmu_reason());
    const char *const *cpu_names;
    result = perf_cpu_names(&cpu_names);
    const char *model = cpu_names[0];
    for (method_count = 0; method_count < count && result == PAPI_OK; method_count++) {
        methods[method_count] = (method_t){.pmu = pmus[method_count]};
        result = method_load(&methods[method_count], model);
    }
    if (result == PAPI_OK) result = combine_methods(methods, method_count, &combined);
    if (result != PAPI_OK || combined.first) return result;
    return perf_fail(PAPI_ENOSUPP,
                     "there is no topdown method for this CPU (%s): " PERF_PMU_FOLDER
                     "/%s has no slot events, and no file in share/papi/topdown names the model",
                     model, pmus[0].name);
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    static const char *pmu_names[MOST_CORE_KINDS + 1];
    int result = perf_host_claim(host);
    if (result != PAPI_OK) return result;
    result = load_methods();
    if (result == PAPI_OK) result = perf_check_access();
    if (result != PAPI_OK) {
        fini(host);
        return result;
    }
    size_t served = 0;
    for (size_t i = 0; i < method_count; i++)
        if (methods[i].events.first) pmu_names[served++] = methods[i].pmu.name;
    pmu_names[served] = NULL;
    capabilities->pmu_names = pmu_names;
    if (served < method_count)
        capabilities->limitation = "one kind of core has no topdown method, and the time that a "
                                   "thread spends there is left out";
    capabilities->flags =
        PAPI_CAN_THREAD | PAPI_CAN_ATTACH | PAPI_CAN_SYSTEM | PAPI_CAN_INHERIT | PAPI_CAN_MULTIPLEX;
    capabilities->domains = PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR;
    capabilities->denied_domains = perf_denied_domains();
    return PAPI_OK;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    (void)host, (void)parent;
    int result = papi_catalog_list(&combined, emit, sink);
    for (size_t i = 0; is_hybrid() && i < method_count && result == PAPI_OK; i++)
        result = papi_catalog_list(&methods[i].events, emit, sink);
    return result;
}

static int describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    (void)host;
    const papi_event_t *event = papi_catalog_find(&combined, name);
    for (size_t i = 0; !event && i < method_count; i++)
        event = papi_catalog_find(&methods[i].events, name);
    if (event) return emit(sink, event);
    for (size_t i = 0; i < method_count; i++)
        if (papi_catalog_find(&methods[i].lacking, name))
            return perf_fail(PAPI_ENOEVNT,
                             "this CPU lacks the events for %s; `papi_native_avail -i topdown:::` "
                             "lists the level 1 events and any others that it has",
                             name);
    return PAPI_ENOEVNT;
}

static int add_counter(const papi_set_t *set, const papi_event_t *event, int position,
                       perf_groups_t *groups) {
    const counter_t *counter = papi_catalog_payload(event);
    const method_t *method = counter->method;
    perf_request_t request = perf_request(set, 0, &counter->code);
    request.name = event->name;
    request.position = position;
    request.group = (int)(method - methods);
    request.core_kind = is_hybrid() ? &method->pmu : NULL;
    /* Scaling would mistake the time on another kind of core for time without a counter. */
    if (is_hybrid()) request.flags &= ~(unsigned)PAPI_SET_MULTIPLEX;
    if (!(set->flags & PAPI_SET_SYSTEM)) return perf_groups_add(groups, &request);

    perf_cpus_t cpus;
    int result = perf_pmu_cpus(&method->pmu, &cpus);
    if (result != PAPI_OK) return result;
    if (set->cpu < 0) return perf_groups_add_on_cpus(groups, &request, &cpus);
    return is_hybrid() && !perf_cpus_has(&cpus, set->cpu) ? PAPI_OK
                                                          : perf_groups_add(groups, &request);
}

static int add_event(const papi_set_t *set, size_t position, perf_groups_t *groups) {
    const papi_event_t *event = set->events[position];
    const method_t *method = ((const counter_t *)papi_catalog_payload(event))->method;
    if (!method->leader) return add_counter(set, event, (int)position, groups);

    /* The leader is opened once, before the rest, whenever and whether the set asks for it. */
    bool is_leader = event->id == method->leader->id, is_open = false;
    for (perf_counter_t *at = groups->counters; at && at < groups->counters + groups->count; at++) {
        if (!at->size || at->group != method - methods) continue;
        is_open = true;
        if (is_leader) at->position = (int)position;
    }
    int result = is_open ? PAPI_OK
                         : add_counter(set, method->leader,
                                       is_leader ? (int)position : PERF_NO_POSITION, groups);
    return result != PAPI_OK || is_leader ? result : add_counter(set, event, (int)position, groups);
}

static int extend(papi_set_t *set, size_t first) {
    return perf_plain_extend(set, first, add_event);
}

static int open_set(papi_set_t *set) { return extend(set, 0); }

/* The hardware keeps each share to 1/255 of the slots since it was last zeroed, and the kernel
 * zeroes it only in a read of a running group. Without this read, a long region would blur the
 * short one after the next start. A failure shows in the library's own read. */
static int stop(papi_set_t *set) {
    bool has_shares = false;
    for (size_t i = 0; i < method_count; i++) has_shares |= methods[i].leader != NULL;
    papi_sample_t unused[set->count];
    if (has_shares) (void)perf_plain_read(set, unused);
    return perf_plain_stop(set);
}

const papi_plugin_t papi_plugin = {
    PAPI_PLUGIN_HEADER,        .init = init,     .fini = fini,           .list = list,
    .describe = describe,      .open = open_set, .extend = extend,       .close = perf_plain_close,
    .start = perf_plain_start, .stop = stop,     .read = perf_plain_read};
