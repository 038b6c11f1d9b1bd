/* A plugin that uses every feature for devices, and keeps the contract but for the one fault that
 * its option `fault` names. Its device has one session and four counters. With `hotplug`, the event
 * gpu_late comes or goes at every third listing. With `echo`, init fails with that option's items.
 */
#include <papi_plugin.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WORK, PEAK, FLOOR, HEAT, LATE, STALLS, EVENTS, COUNTERS = 4 };

struct device {
    int hotplug;
    unsigned listings;
    bool is_taken, has_late_event;
    uint64_t ticks;
    char name[32];
};

struct session {
    pid_t opener;
    uint64_t peak, floor;
};

static const char *fault;
static bool is_driver_up;
static struct device only_device;
static int (*fail)(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

static bool has(const char *name) { return fault && strcmp(fault, name) == 0; }

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    fault = host->option(host, "fault", 0);
    fail = host->fail;
    if (host->option(host, "echo", 2))
        return host->fail(PAPI_ENOSUPP, "%s: %s|%s|%s", host->name, host->option(host, "echo", 0),
                          host->option(host, "echo", 1), host->option(host, "echo", 2));
    if (has("main_thread") && (pid_t)syscall(SYS_gettid) != getpid())
        return host->fail(PAPI_ECMP, "the driver wants the main thread");
    int hotplug = 0, status = host->option_flag(host, "hotplug", &hotplug);
    if (status != PAPI_OK) return status;
    struct device *device = has("one_state") ? &only_device : calloc(1, sizeof *device);
    if (!device) return host->fail(PAPI_ENOMEM, "out of memory");
    device->hotplug = hotplug;
    snprintf(device->name, sizeof device->name, "GPU-%d", has("own_device") ? getpid() : 1);
    capabilities->state = device;
    capabilities->flags = PAPI_CAN_SHARE | PAPI_CAN_PROCESS;
    if (has("overflows")) capabilities->flags |= PAPI_CAN_OVERFLOW;
    if (has("of_thread")) capabilities->flags |= PAPI_CAN_THREAD;
    static const char *const cpu_names[] = {"widget", NULL};
    if (has("names_cpu")) capabilities->cpu_names = cpu_names;
    is_driver_up = true;
    return PAPI_OK;
}

static void fini(const papi_host_t *host) {
    if (has("ends_all")) is_driver_up = false;
    if (host->state != &only_device) free(host->state);
}

static int list(const papi_host_t *host, __attribute__((unused)) const papi_event_t *parent,
                papi_emit_fn *emit, void *sink) {
    static const char *const names[EVENTS] = {"gpu_work", "gpu_peak", "gpu_floor",
                                              "gpu_heat", "gpu_late", "gpu_stalls"};
    static const int kinds[EVENTS] = {
        [PEAK] = PAPI_KIND_MAXIMUM, [FLOOR] = PAPI_KIND_MINIMUM, [HEAT] = PAPI_KIND_GAUGE};
    struct device *device = host->state;
    bool had_late_event = device->has_late_event;
    device->has_late_event = device->hotplug && (++device->listings + 1) / 3 % 2;
    if (device->has_late_event != had_late_event && !has("silent")) host->events_changed(host);
    int status = PAPI_OK;
    for (unsigned i = 0; i < EVENTS && status == PAPI_OK; i++) {
        papi_event_t event = {.name = names[i], .kind = kinds[i]};
        event.id = i + (has("new_id") ? EVENTS * device->listings : 0);
        event.scope = has("narrow") ? PAPI_SCOPE_THREAD : PAPI_SCOPE_NODE;
        event.device = device->name;
        if (i != LATE || device->has_late_event) status = emit(sink, &event);
    }
    return status;
}

static int check_room(const papi_set_t *set) {
    return set->count > COUNTERS ? set->host->fail(PAPI_ECNFLCT, "no counter left") : PAPI_OK;
}

static int check(const papi_set_t *set) {
    struct device *device = set->host->state;
    if (has("check_needs") && device->is_taken)
        return set->host->fail(PAPI_ECNFLCT, "the device is taken");
    if (has("check_takes")) device->is_taken = true;
    return has("check_allows") ? PAPI_OK : check_room(set);
}

static int open_session(papi_set_t *set) {
    struct device *device = set->host->state;
    for (size_t i = 0; i < set->count; i++)
        if (set->events[i]->id == LATE && !device->has_late_event && !has("opens_vanished"))
            return set->host->fail(PAPI_ENOEVNT, "gpu_late is unplugged");
    if (device->is_taken && !has("opens_vanished"))
        return set->host->fail(PAPI_ECNFLCT, "the device is taken");
    int status = check_room(set);
    if (status != PAPI_OK) return status;
    struct session *session = set->state = malloc(sizeof *session);
    if (!session) return set->host->fail(PAPI_ENOMEM, "out of memory");
    *session = (struct session){(pid_t)syscall(SYS_gettid), 0, UINT64_MAX};
    device->is_taken = true;
    return PAPI_OK;
}

static void close_session(papi_set_t *set) {
    ((struct device *)set->host->state)->is_taken = false;
    free(set->state);
}

static void begin_interval(papi_set_t *set) {
    struct session *session = set->state;
    session->peak = 0;
    session->floor = UINT64_MAX;
}

static int read_session(papi_set_t *set, papi_sample_t *samples) {
    struct device *device = set->host->state;
    struct session *session = set->state;
    if (!is_driver_up) return set->host->fail(PAPI_ECMP, "the driver is down");
    if (has("gives_up") && usleep(100000) != 0) return set->host->fail(PAPI_ESYS, "interrupted");
    if (has("own_thread") && session->opener != (pid_t)syscall(SYS_gettid))
        return set->host->fail(PAPI_EINVAL, "this is not the thread that opened the set");
    uint64_t level = 1 + ++device->ticks * 37 % 101;
    bool is_asleep = device->ticks % 7 == 0;
    if (is_asleep && has("fails_asleep")) return set->host->fail(PAPI_ESYS, "the sensor sleeps");
    if (level > session->peak || has("read_resets")) session->peak = level;
    if (level < session->floor || has("floor_rises")) session->floor = level;
    for (size_t i = 0; i < set->count; i++) {
        uint64_t id = set->events[i]->id % EVENTS;
        samples[i].value = id == PEAK    ? session->peak
                           : id == FLOOR ? session->floor
                           : id == HEAT  ? level
                                         : device->ticks;
        if (id == HEAT && has("timed_level")) samples[i].time_enabled = device->ticks;
        if (is_asleep && id == (has("counter_asleep") ? WORK : HEAT))
            samples[i] = PAPI_SAMPLE_UNAVAILABLE;
    }
    return PAPI_OK;
}

static int type_attribute(int type, PAPI_dev_type_attr_e attribute, void *value) {
    switch (attribute) {
    case PAPI_DEV_TYPE_ATTR__INT_PAPI_ID: *(int *)value = has("wrong_type") ? 0 : type; break;
    case PAPI_DEV_TYPE_ATTR__INT_COUNT: *(int *)value = 1; break;
    case PAPI_DEV_TYPE_ATTR__CHAR_NAME: *(const char **)value = "Widget"; break;
    case PAPI_DEV_TYPE_ATTR__CHAR_STATUS: *(const char **)value = "Ready"; break;
    default: return fail(PAPI_ENOSUPP, "no such attribute");
    }
    return PAPI_OK;
}

static int device_attribute(__attribute__((unused)) int type, int device, PAPI_dev_attr_e attribute,
                            void *value) {
    if (device != 0 && !has("any_device")) return fail(PAPI_EINVAL, "no such device");
    if (attribute != PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME)
        return fail(PAPI_ENOSUPP, "no such attribute");
    *(const char **)value = "Widget 1";
    return PAPI_OK;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER,
                                   .init = init,
                                   .fini = fini,
                                   .list = list,
                                   .check = check,
                                   .open = open_session,
                                   .close = close_session,
                                   .read = read_session,
                                   .begin_interval = begin_interval,
                                   .device_type_attribute = type_attribute,
                                   .device_attribute = device_attribute};
