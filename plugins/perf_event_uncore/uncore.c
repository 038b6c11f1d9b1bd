/* Counters outside the cores, such as memory controllers, shared caches and energy meters. */
#include "common/perf/explain.h"
#include "common/perf/host.h"
#include "common/perf/pfm.h"
#include "common/perf/plain_set.h"
#include "common/perf/vendor_events.h"
#include "perf_event_uncore/events.h"

static void fini(const papi_host_t *host) {
    (void)host;
    events_forget();
    boxes_forget();
    perf_vendor_forget();
    perf_host_release();
}

/* The kernel checks an event before the permission, so only a valid one can ask. */
static int check_permission(void) {
    perf_cpus_t online;
    perf_request_t request = {.code = &perf_dummy_code,
                              .name = "an uncore event",
                              .cpu = perf_cpus_online(&online) ? perf_cpus_next(&online, -1) : 0,
                              .domain = PAPI_DOM_ALL,
                              .flags = PAPI_SET_SYSTEM};
    perf_groups_t groups = {0};
    int result = perf_groups_add(&groups, &request);
    perf_groups_truncate(&groups, 0);
    return result;
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    int result = perf_host_claim(host);
    if (result != PAPI_OK) return result;
    result = boxes_discover();
    if (result == PAPI_OK && box_count == 0)
        result = perf_fail(PAPI_ENOSUPP,
                           "the kernel offers no system-wide PMU in " PERF_PMU_FOLDER
                           "; a virtual machine seldom has one, and on bare metal try `sudo "
                           "modprobe intel_uncore` or `amd_uncore`");
    if (result == PAPI_OK) result = check_permission();
    if (result == PAPI_OK) result = events_load();
    if (result != PAPI_OK) {
        fini(host);
        return result;
    }
    static const char *families[PAPI_PMU_MAX];
    size_t count = 0;
    for (const box_t *box = boxes; box < boxes + box_count && count < PAPI_PMU_MAX - 1; box++)
        if (box == box_of_family(box->family, NULL)) families[count++] = box->family;
    families[count] = NULL;
    capabilities->pmu_names = families;
    capabilities->flags = PAPI_CAN_SYSTEM | PAPI_CAN_MULTIPLEX | PAPI_CAN_LIST_MASKS;
    capabilities->support_version = PERF_PFM_VERSION;
    return PAPI_OK;
}

static int add_part(const papi_set_t *set, size_t position, const struct part *part, bool is_alone,
                    perf_groups_t *groups) {
    perf_request_t request = perf_request(set, position, &part->code);
    request.flags |= PAPI_SET_SYSTEM;
    if (part->code.needs_mask) return perf_groups_add(groups, &request); /* which explains that */
    bool stays_apart = (set->flags & PAPI_SET_MULTIPLEX) && !(set->flags & PAPI_SET_TOGETHER);
    request.group = stays_apart ? PERF_GROUP_ALONE : (int)(part->box - boxes);
    perf_cpus_t cpus;
    int result = box_cpus(part->box, part->code.per_package, &cpus);
    if (result != PAPI_OK) return result;
    if (request.cpu < 0) return perf_groups_add_on_cpus(groups, &request, &cpus);
    /* The kernel takes any CPU for the one that serves it, but some boxes serve just one socket. */
    bool serves = true;
    if (!is_alone) result = check_shares_package(&cpus, request.cpu, &serves);
    return result == PAPI_OK && serves ? perf_groups_add(groups, &request) : result;
}

static int add_event(const papi_set_t *set, size_t position, perf_groups_t *groups) {
    const parts_t *parts = papi_catalog_payload(set->events[position]);
    size_t count_before = groups->count;
    int result = PAPI_OK;
    for (size_t i = 0; i < parts->count && result == PAPI_OK; i++)
        result = add_part(set, position, &parts->parts[i], parts->count == 1, groups);
    if (result != PAPI_OK || groups->count > count_before) return result;
    return perf_fail(PAPI_EINVAL, "%s has no box on an online CPU of the chosen socket",
                     set->events[position]->name);
}

static int extend(papi_set_t *set, size_t first) {
    return perf_plain_extend(set, first, add_event);
}

static int open_set(papi_set_t *set) { return extend(set, 0); }

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER,
                                   .init = init,
                                   .fini = fini,
                                   .list = events_list,
                                   .describe = events_describe,
                                   .open = open_set,
                                   .extend = extend,
                                   .close = perf_plain_close,
                                   .start = perf_plain_start,
                                   .stop = perf_plain_stop,
                                   .read = perf_plain_read,
                                   .short_name = "peu"};
