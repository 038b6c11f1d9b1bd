/* The host's sets. Each is one event set here for each component that it has events of. */
#include "common/command/tool.h"
#include "requests.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SETS = 4096 };

struct member {
    int code, component;
    int position;   /* in its component's event set */
    bool is_repeat; /* of an earlier member, which the host knows by another name */
    bool is_gauge, is_real;
    long long total; /* as of the last stop; it runs on over starts, as the host expects */
};

struct set {
    uint32_t number;
    bool is_running;
    size_t count;
    struct member *members;
    struct set *next;
    int handles[]; /* for each component; PAPI_NULL if it has no event here */
};

static struct set *sets;
static int set_count;

/* Returns the link to that set, which is NULL if there is none. */
static struct set **link_to(uint32_t number) {
    struct set **link = &sets;
    while (*link && (*link)->number != number) link = &(*link)->next;
    return link;
}

static struct set *new_set(uint32_t number) {
    size_t components = (size_t)PAPI_num_components();
    struct set *set = tool_allocate(1, sizeof *set + components * sizeof *set->handles);
    set->number = number;
    for (size_t i = 0; i < components; i++) set->handles[i] = PAPI_NULL;
    set_count++;
    return set;
}

/* Drops the members from `count` on, the event sets that this empties, and a set with no members.
 */
static void trim(struct set **link, size_t count) {
    struct set *set = *link;
    for (int i = 0; i < PAPI_num_components(); i++) {
        int *handle = &set->handles[i];
        if (*handle == PAPI_NULL) continue;
        PAPI_stop(*handle, NULL);
        for (size_t at = count; at < set->count; at++)
            if (set->members[at].component == i && !set->members[at].is_repeat)
                PAPI_remove_event(*handle, set->members[at].code);
        if (PAPI_num_events(*handle) == 0) PAPI_destroy_eventset(handle);
    }
    set->is_running = false;
    if (count < set->count) set->count = count;
    if (set->count > 0) return;
    *link = set->next;
    set_count--;
    free(set->members);
    free(set);
}

/* On every CPU and in every mode, since a device's work is often its kernel's. */
static int create_whole_device_set(int *handle, int component) {
    int result = PAPI_create_eventset(handle);
    if (result == PAPI_OK) result = PAPI_assign_eventset_component(*handle, component);
    PAPI_option_t domain = {.domain = {.eventset = *handle, .domain = PAPI_DOM_ALL}};
    PAPI_option_t cpus = {.granularity = {.eventset = *handle, .granularity = PAPI_GRN_SYS_CPU}};
    if (result == PAPI_OK) result = PAPI_set_opt(PAPI_DOMAIN, &domain);
    if (result == PAPI_OK && covers_device(component)) result = PAPI_set_opt(PAPI_GRANUL, &cpus);
    return result;
}

static int add_member(struct set *set, const char *name) {
    PAPI_event_info_t info;
    int code, result = PAPI_event_name_to_code(name, &code);
    if (result == PAPI_OK) result = PAPI_get_event_info(code, &info);
    if (result != PAPI_OK) return result;
    if (papillon_event_kind(code) >= PAPI_KIND_INTERVAL)
        return papillon_fail(PAPI_ENOSUPP,
                             "%s is a value of an interval, and the host's resets do not reach the "
                             "device; count it in a program that runs there",
                             name);
    int *handle = &set->handles[info.component_index];
    if (*handle == PAPI_NULL) result = create_whole_device_set(handle, info.component_index);
    if (result != PAPI_OK) return result;
    struct member member = {code, info.component_index, PAPI_num_events(*handle),
                            .is_gauge = info.value_type == PAPI_VALUETYPE_ABSOLUTE,
                            .is_real = info.data_type == PAPI_DATATYPE_FP64};
    for (size_t at = 0; at < set->count; at++) {
        if (set->members[at].code != code) continue;
        member.position = set->members[at].position;
        member.is_repeat = true;
    }
    if (!member.is_repeat && (result = PAPI_add_event(*handle, code)) != PAPI_OK) return result;
    set->members = tool_resize(set->members, set->count + 1, sizeof *set->members);
    set->members[set->count++] = member;
    return PAPI_OK;
}

int serve_add(mic_cursor_t *request, mic_cursor_t *reply) {
    uint32_t number = mic_get_u32(request);
    const char *name = mic_get_text(request);
    finish_reading(request);
    struct set **link = link_to(number);
    if (!*name)
        return refuse(reply, PAPI_EINVAL, "that is a device; its events are mic:::DEVICE:EVENT");
    if (*link ? (*link)->count == MIC_MAX_SET_EVENTS : set_count == MAX_SETS)
        return refuse(reply, PAPI_ECOUNT, "a device takes 4096 sets of 512 events at most");
    if (*link && (*link)->is_running) return refuse(reply, PAPI_EISRUN, "the set is running");
    if (!*link) *link = new_set(number);
    int result = relay(reply, add_member(*link, name));
    if (result != PAPI_OK) trim(link, (*link)->count);
    return result;
}

int serve_trim(mic_cursor_t *request, mic_cursor_t *reply) {
    (void)reply;
    struct set **link = link_to(mic_get_u32(request));
    size_t count = mic_get_u32(request);
    finish_reading(request);
    if (*link) trim(link, count);
    return PAPI_OK;
}

/* Returns NULL, with the reason in the reply, if there is no such set. */
static struct set *requested_set(mic_cursor_t *request, mic_cursor_t *reply) {
    struct set *set = *link_to(mic_get_u32(request));
    finish_reading(request);
    if (!set) refuse(reply, PAPI_ENOEVST, "the agent has no such set");
    return set;
}

int serve_start(mic_cursor_t *request, mic_cursor_t *reply) {
    struct set *set = requested_set(request, reply);
    if (!set) return PAPI_ENOEVST;
    int result = PAPI_OK;
    for (int i = 0; result == PAPI_OK && i < PAPI_num_components(); i++)
        if (set->handles[i] != PAPI_NULL) result = PAPI_start(set->handles[i]);
    set->is_running |= result == PAPI_OK;
    return relay(reply, result);
}

static long long total_with(const struct member *member, long long value) {
    union {
        long long bits;
        double real;
    } total = {member->total}, more = {value};
    if (member->is_gauge) return value;
    if (value == (long long)MIC_UNAVAILABLE) return member->total;
    if (member->is_real)
        total.real += more.real;
    else
        __builtin_add_overflow(total.bits, value, &total.bits);
    return total.bits;
}

static bool has_gauge(const struct set *set, int component) {
    for (size_t at = 0; at < set->count; at++)
        if (set->members[at].component == component && set->members[at].is_gauge) return true;
    return false;
}

/* PAPI_read would pass off an unavailable level as its last value, or as 0. */
static int read_marking_levels(int handle, long long *values) {
    double shares[MIC_MAX_SET_EVENTS];
    int result = papillon_read_shares(handle, values, shares);
    for (int i = 0; result == PAPI_OK && i < PAPI_num_events(handle); i++)
        if (shares[i] == 0) values[i] = (long long)MIC_UNAVAILABLE;
    return result;
}

static int take_values(const struct set *set, int component, bool stops, long long *values) {
    int handle = set->handles[component];
    if (!has_gauge(set, component)) return (stops ? PAPI_stop : PAPI_read)(handle, values);
    int result = stops ? PAPI_stop(handle, values) : PAPI_OK;
    return result == PAPI_OK ? read_marking_levels(handle, values) : result;
}

static int take_totals(const struct set *set, bool stops, long long *totals) {
    for (size_t at = 0; at < set->count; at++) totals[at] = set->members[at].total;
    for (int i = 0, end = set->is_running ? PAPI_num_components() : 0; i < end; i++) {
        if (set->handles[i] == PAPI_NULL) continue;
        long long values[MIC_MAX_SET_EVENTS];
        int result = take_values(set, i, stops, values);
        if (result != PAPI_OK) return result;
        for (size_t at = 0; at < set->count; at++)
            if (set->members[at].component == i)
                totals[at] = total_with(&set->members[at], values[set->members[at].position]);
    }
    return PAPI_OK;
}

int serve_stop(mic_cursor_t *request, mic_cursor_t *reply) {
    struct set *set = requested_set(request, reply);
    if (!set) return PAPI_ENOEVST;
    long long totals[MIC_MAX_SET_EVENTS];
    int result = take_totals(set, true, totals);
    for (size_t at = 0; at < set->count; at++) set->members[at].total = totals[at];
    set->is_running = false;
    return relay(reply, result);
}

int serve_read(mic_cursor_t *request, mic_cursor_t *reply) {
    const struct set *set = requested_set(request, reply);
    if (!set) return PAPI_ENOEVST;
    long long totals[MIC_MAX_SET_EVENTS];
    int result = take_totals(set, false, totals);
    for (size_t at = 0; at < set->count; at++) mic_put_u64(reply, (uint64_t)totals[at]);
    return relay(reply, result);
}
