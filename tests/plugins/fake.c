#include "plugins/fake.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((visibility("default"))) struct fake fake;

enum { WRAPS = FAKE_COUNTERS, LEVEL, JOULES, MASKED, PEAK, LOWEST, MEAN };

struct state {
    bool still, started;
    uint64_t peak, lowest, sum, reads; /* of the level, in this interval */
    /* For `still`: what the machine counted while the set was stopped, or before. */
    papi_sample_t skipped[512], frozen[512];
};

static bool has(const papi_host_t *host, const char *option) {
    int value = 0;
    host->option_flag(host, option, &value);
    return value;
}

static void note(const char *before, const char *name, const char *after) {
    size_t length = strlen(fake.journal);
    snprintf(fake.journal + length, sizeof fake.journal - length, "%s%s%s ", before, name, after);
}

static int take_failure(const papi_set_t *set, int *failure) {
    int code = *failure;
    if (!code) return PAPI_OK;
    *failure = PAPI_OK;
    return set->host->fail(code, "the test asked for this failure");
}

static void take_hook(_Atomic(fake_hook_fn *) *place) {
    fake_hook_fn *hook = atomic_exchange(place, NULL);
    if (hook) hook();
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    static const char *const not_yet_known[] = {NULL};
    note("", host->name, host->thread_slot(host) ? "+" : "");
    if (has(host, "broken")) return host->fail(PAPI_ENOSUPP, "no fake hardware; plug it in");
    capabilities->flags = (unsigned)PAPI_CAN_THREAD | PAPI_CAN_ATTACH | PAPI_CAN_SYSTEM |
                          PAPI_CAN_INHERIT | PAPI_CAN_MULTIPLEX | PAPI_CAN_LIST_MASKS |
                          (has(host, "blocks") ? (unsigned)PAPI_CAN_BLOCK : 0) |
                          (has(host, "slow_read") ? (unsigned)PAPI_CAN_BLOCK_IN_READ : 0) |
                          (has(host, "share") ? (unsigned)PAPI_CAN_SHARE : 0);
    capabilities->state = (void *)host->option(host, "uuid", 0);
    fake.host = host;
    capabilities->domains = PAPI_DOM_USER | PAPI_DOM_KERNEL;
    if (has(host, "cpu")) capabilities->cpu_names = not_yet_known;
    return PAPI_OK;
}

static int survey(const papi_host_t *host, papi_capabilities_t *capabilities) {
    static const char *const cpu_names[] = {"fake9000", "generic", NULL};
    fake.surveys++;
    capabilities->counters = 4;
    if (has(host, "cpu")) capabilities->cpu_names = cpu_names;
    return PAPI_OK;
}

static void fini(const papi_host_t *host) { note("~", host->name, ""); }

static int list_device_events(const papi_host_t *host, papi_emit_fn *emit, void *sink) {
    const papi_event_t events[] = {
        {"PEAK", .id = PEAK, .kind = PAPI_KIND_MAXIMUM},
        {"LOWEST", .id = LOWEST, .kind = PAPI_KIND_MINIMUM},
        {"MEAN", .id = MEAN, .kind = PAPI_KIND_INTERVAL},
        {"ENERGY", .id = 2, .scope = PAPI_SCOPE_NODE, .device = host->state},
        {"DOUBLE_ENERGY", .formula = "2 * N0", .terms = (const char *const[]){"ENERGY", NULL}},
    };
    int result = PAPI_OK;
    for (size_t i = 0; i < sizeof events / sizeof *events && result == PAPI_OK; i++)
        result = emit(sink, &events[i]);
    for (unsigned i = fake.first_late_event; i < fake.late_events && result == PAPI_OK; i++) {
        char name[16];
        snprintf(name, sizeof name, "LATE%u", i);
        result = emit(sink, &(papi_event_t){name, .id = i});
    }
    return result;
}

static int list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                void *sink) {
    static const char *const terms[] = {"C0", "C1", NULL};
    static const papi_event_t masks[] = {{"MASKED:A", "First half", .id = 2},
                                         {"MASKED:B", "Second half", .id = 3}};
    static const papi_event_t specials[] = {
        {"WRAPS", .id = WRAPS, .wrap = 1000},
        {"LEVEL", .units = "K", .id = LEVEL, .kind = PAPI_KIND_GAUGE},
        {"JOULES", .id = JOULES, .data_type = PAPI_DATATYPE_FP64},
        {"MASKED", "Two halves", "MiB", MASKED, .scale = 0.5},
        {"SUM", .formula = "N0 + N1", .terms = terms},
        {"DIFFERENCE", .formula = "N0|N1|-|", .terms = terms},
        {"PERCENT", .kind = PAPI_KIND_GAUGE, .data_type = PAPI_DATATYPE_FP64,
         .formula = "100 * N0 / (N0 + N1)", .terms = terms},
    };
    int result = PAPI_OK;
    for (size_t i = 0; parent && parent->id == MASKED && i < 2 && result == PAPI_OK; i++)
        result = emit(sink, &masks[i]);
    for (size_t i = 0; !parent && i < sizeof specials / sizeof *specials && result == PAPI_OK; i++)
        result = emit(sink, &specials[i]);
    for (unsigned i = 0; !parent && i < FAKE_COUNTERS && result == PAPI_OK; i++) {
        char name[16];
        snprintf(name, sizeof name, "C%u", i);
        result = emit(sink, &(papi_event_t){name, .id = i});
    }
    return result == PAPI_OK && !parent && has(host, "device")
               ? list_device_events(host, emit, sink)
               : result;
}

static papi_sample_t machine_total(const papi_set_t *set, size_t position) {
    uint64_t id = set->events[position]->id, counter = id < FAKE_COUNTERS ? id : 0;
    if (!(set->flags & PAPI_SET_MULTIPLEX)) return (papi_sample_t){.value = fake.totals[counter]};
    return (papi_sample_t){fake.totals[counter], fake.enabled, fake.running[counter]};
}

static papi_sample_t minus(papi_sample_t a, papi_sample_t b) {
    return (papi_sample_t){a.value - b.value, a.time_enabled - b.time_enabled,
                           a.time_running - b.time_running};
}

static papi_sample_t set_total(const papi_set_t *set, size_t position) {
    const struct state *state = set->state;
    if (state->still && !state->started) return state->frozen[position];
    return minus(machine_total(set, position), state->skipped[position]);
}

static void begin_interval(papi_set_t *set) {
    struct state *state = set->state;
    state->peak = state->sum = state->reads = 0;
    state->lowest = UINT64_MAX;
}

static void read_levels(const papi_set_t *set, papi_sample_t *samples) {
    struct state *state = set->state;
    bool is_noted = false;
    for (size_t i = 0; i < set->count; i++) {
        uint64_t id = set->events[i]->id;
        if (id == LEVEL)
            samples[i] = fake.level_is_unavailable ? PAPI_SAMPLE_UNAVAILABLE
                                                   : (papi_sample_t){.value = fake.level};
        if (id < PEAK) continue;
        if (!is_noted) {
            if (fake.level > state->peak) state->peak = fake.level;
            if (fake.level < state->lowest) state->lowest = fake.level;
            state->sum += fake.level, state->reads++;
        }
        is_noted = true;
        samples[i].value = id == PEAK     ? state->peak
                           : id == LOWEST ? state->lowest
                                          : state->sum / state->reads;
    }
}

static int read_totals(papi_set_t *set, papi_sample_t *samples) {
    fake.reads++;
    for (size_t i = 0; i < set->count; i++) {
        samples[i] = set_total(set, i);
        double joules = (double)samples[i].value / 4;
        if (set->events[i]->id == WRAPS) samples[i].value %= 1000;
        if (set->events[i]->id == JOULES) memcpy(&samples[i].value, &joules, sizeof joules);
    }
    read_levels(set, samples);
    take_hook(&fake.in_read);
    return take_failure(set, &fake.read_failure);
}

static int read_since(papi_set_t *set, long long *values, const long long *baseline) {
    fake.reads++;
    int result = take_failure(set, &fake.read_failure);
    for (size_t i = 0; result == PAPI_OK && i < set->count; i++)
        values[i] = (long long)(set_total(set, i).value - (uint64_t)baseline[i]);
    take_hook(&fake.in_read);
    return result;
}

static int check_room(const papi_set_t *set) {
    if (fake.counter_limit && set->count > fake.counter_limit && !(set->flags & PAPI_SET_MULTIPLEX))
        return set->host->fail(PAPI_ECNFLCT, "no counter left");
    return take_failure(set, &fake.open_failure);
}

static int open_set(papi_set_t *set) {
    int result = check_room(set);
    if (result != PAPI_OK) return result;
    if (fake.session_limit && fake.open_sets >= fake.session_limit)
        return set->host->fail(PAPI_ECNFLCT, "the device is taken");
    void **slot = set->host->thread_slot(set->host);
    if (slot && !*slot && (*slot = malloc(1))) fake.thread_slots++;
    struct state *state = slot && *slot ? calloc(1, sizeof *state) : NULL;
    if (!state) return set->host->fail(PAPI_ENOMEM, "out of memory");
    state->still = has(set->host, "still");
    set->state = state;
    set->traits = state->still ? PAPI_TRAIT_STILL_WHEN_STOPPED : 0;
    if (has(set->host, "shortcut")) set->read_since = read_since;
    fake.open_sets++;
    fake.opens++;
    fake.last_request = *set;
    return PAPI_OK;
}

static int extend(papi_set_t *set, size_t first) {
    (void)first;
    return check_room(set);
}

static void close_set(papi_set_t *set) {
    take_hook(&fake.in_close);
    fake.last_request = *set;
    fake.open_sets--;
    fake.running_sets -= ((struct state *)set->state)->started;
    free(set->state);
}

static int start(papi_set_t *set) {
    struct state *state = set->state;
    for (size_t i = 0; state->still && i < set->count; i++)
        state->skipped[i] = minus(machine_total(set, i), state->frozen[i]);
    fake.running_sets += !state->started;
    state->started = true;
    return take_failure(set, &fake.start_failure);
}

static int stop(papi_set_t *set) {
    struct state *state = set->state;
    for (size_t i = 0; i < set->count; i++) state->frozen[i] = set_total(set, i);
    fake.running_sets -= state->started;
    state->started = false;
    return take_failure(set, &fake.stop_failure);
}

static void thread_exit(const papi_host_t *host, void *slot) {
    (void)host;
    free(slot);
    fake.thread_slots--;
}

#ifndef MORE_OPERATIONS
#define MORE_OPERATIONS
#endif

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER,
                                   .init = init,
                                   .list = list,
                                   .read = read_totals,
                                   .fini = fini,
                                   .open = open_set,
                                   .close = close_set,
                                   .start = start,
                                   .stop = stop,
                                   .thread_exit = thread_exit,
                                   .extend = extend,
                                   .survey = survey,
                                   .begin_interval = begin_interval,
                                   MORE_OPERATIONS};
