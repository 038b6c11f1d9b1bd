#include "components/component.h"

#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "common/ascii.h"
#include "components/host.h"
#include "components/loader.h"
#include "components/shared_sessions.h"

#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct manifest *manifest;
static struct component *components;
static int count;

#define FOR_EACH_COMPONENT(at)                                                                     \
    for (struct component * (at) = components; (at) && (at) < components + count; (at)++)

/* By name, since a program's choice outlasts a shutdown and the manifest is then read again. */
static char switched_off[MANIFEST_MAX_COMPONENTS][PAPI_MIN_STR_LEN];
static int switched_off_count;

static int adopt(struct manifest *loaded) {
    components = calloc(manifest_count(loaded) + 1, sizeof *components);
    if (!components) {
        manifest_free(loaded);
        return fail_no_memory();
    }
    manifest = loaded;
    count = (int)manifest_count(manifest);
    for (int index = 0; index < count; index++) {
        struct component *component = &components[index];
        component->index = index;
        component->entry = manifest_entry(manifest, (size_t)index);
        component->host = host_named(entry_name(component->entry));
        component->default_domain = PAPI_DOM_USER;
        component->default_granularity = PAPI_GRN_THR;
    }
    return PAPI_OK;
}

int components_find(void) {
    if (manifest) return PAPI_OK;
    struct manifest *loaded;
    int result = manifest_load(&loaded);
    return result == PAPI_OK ? adopt(loaded) : result;
}

int components_find_in(const char *source, const char *text) {
    if (manifest)
        return failure(PAPI_EINVAL, "the manifest has been read already; call PAPI_shutdown first");
    struct manifest *parsed;
    int result = manifest_parse(source, text, &parsed);
    return result == PAPI_OK ? adopt(parsed) : result;
}

int components_count(void) { return count; }

struct component *component_at(int index) {
    return &components[index];
}

int component_find(int index, struct component **component) {
    int result = components_find();
    if (result != PAPI_OK) return result;
    if (index < 0 || index >= count)
        return failure(PAPI_ENOCMP, "there is no component %d; the manifest has %d, from 0", index,
                       count);
    *component = &components[index];
    return PAPI_OK;
}

struct component *component_named(const char *name, size_t length) {
    FOR_EACH_COMPONENT (at)
        if (ascii_span_is(name, length, at->host.name)) return at;
    return NULL;
}

struct component *component_for_cpu(void) {
    FOR_EACH_COMPONENT (at)
        if (at->working && at->capabilities.cpu_names) return at;
    return NULL;
}

void component_switch_off(struct component *component) {
    if (!component_switched_off_by(component) && switched_off_count < MANIFEST_MAX_COMPONENTS)
        snprintf(switched_off[switched_off_count++], PAPI_MIN_STR_LEN, "%s", component->host.name);
}

const char *component_switched_off_by(const struct component *component) {
    for (int i = 0; i < switched_off_count; i++)
        if (strcmp(switched_off[i], component->host.name) == 0)
            return "the program, with PAPI_disable_component";
    return entry_disabled_by(component->entry);
}

int component_scope(const struct component *component) {
    unsigned flags = component->capabilities.flags;
    if (flags & PAPI_CAN_THREAD) return PAPILLON_SCOPE_THREAD;
    return flags & PAPI_CAN_PROCESS ? PAPILLON_SCOPE_PROCESS : PAPILLON_SCOPE_NODE;
}

static int checked(const struct component *component, int result) {
    if (result == PAPI_OK) return result;
    if (result > 0 || result <= -PAPI_NUM_ERRORS)
        return failure(PAPI_ECMP, "the %s plugin returned %d, which is no PAPI error code",
                       component->host.name, result);
    if (result == PAPI_ENOEVNT || error_pending()) return result;
    return failure(result, "the %s plugin gave no reason", component->host.name);
}

void component_release_lock(const struct component *component) {
    if ((component->capabilities.flags & PAPI_CAN_BLOCK) && lock_depth() == 1)
        lock_suspend(FOR_DEVICE);
}

void component_regain_lock(const struct component *component) {
    if ((component->capabilities.flags & PAPI_CAN_BLOCK) && lock_depth() == 0)
        lock_resume(FOR_DEVICE, 1);
}

void component_call_begin(const struct component *component) {
    error_clear();
    component_release_lock(component);
}

int component_call_end(const struct component *component, int result) {
    component_regain_lock(component);
    return checked(component, result);
}

static int open_library(struct component *component) {
    char path[PATH_MAX];
    int result = entry_find_library(component->entry, path, sizeof path);
    if (result != PAPI_OK) return result;
    papi_plugin_t plugin;
    result = loader_open(path, &plugin);
    if (result != PAPI_OK) return entry_blame_library(component->entry, result);
    if (!component->plugin.init) component->plugin = plugin; /* unless another thread was first */
    return PAPI_OK;
}

int component_open_only(struct component *component) {
    if (component->working || component_switched_off_by(component))
        return failure(PAPI_EINVAL, "the %s component is %s", component->host.name,
                       component->working ? "in use; make it lazy" : "disabled");
    int result = open_library(component);
    if (result != PAPI_OK) return result;
    return entry_check_options(component->entry, component->plugin.option_names,
                               component->plugin.nested_option_names);
}

static int init_plugin(struct component *component) {
    int result = entry_check_options(component->entry, component->plugin.option_names,
                                     component->plugin.nested_option_names);
    if (result != PAPI_OK) return result;

    papi_capabilities_t capabilities = {.size = sizeof capabilities};
    error_clear();
    result = checked(component, component->plugin.init(&component->host, &capabilities));
    if (result != PAPI_OK) return result;
    component->host.state = capabilities.state;
    if ((capabilities.flags & PAPI_CAN_SHARE) && !shared_sessions_install(component)) {
        if (component->plugin.fini) component->plugin.fini(&component->host);
        return fail_no_memory();
    }
    component->capabilities = capabilities;
    component->default_granularity =
        (const int[]){PAPI_GRN_THR, PAPI_GRN_PROC, PAPI_GRN_SYS}[component_scope(component)];
    component->working = true;
    return PAPI_OK;
}

static bool is_load_decided(const struct component *component) {
    /* What the system refused once, such as a descriptor, it may grant now. */
    bool is_hopeless = component->failure && component->failure != PAPI_ESYS;
    return component->working || is_hopeless || component_switched_off_by(component);
}

/* Keeps the reason of a failure to load. */
static int note_outcome(struct component *component, int result) {
    component->failure = PAPI_OK;
    free(component->reason);
    component->reason = NULL;
    if (result == PAPI_OK) return result;
    if (result == PAPI_ENOMEM || !(component->reason = strdup(papillon_error_detail())))
        return fail_no_memory();
    component->failure = result;
    component->host.log(&component->host, "disabled: %s", component->reason);
    error_clear();
    return PAPI_OK;
}

static int open_if_due(struct component *component) {
    if (component->plugin.init || is_load_decided(component)) return PAPI_OK;
    papillon_mute_errors();
    int result = open_library(component);
    papillon_unmute_errors();
    return component->plugin.init ? PAPI_OK : note_outcome(component, result);
}

static int init_if_due(struct component *component) {
    if (!component->plugin.init || is_load_decided(component)) return PAPI_OK;
    papillon_mute_errors();
    int result = init_plugin(component);
    papillon_unmute_errors();
    return note_outcome(component, result);
}

int component_load(struct component *component) {
    int result = open_if_due(component);
    return result == PAPI_OK ? init_if_due(component) : result;
}

int component_require(struct component *component) {
    int result = component_load(component);
    if (result != PAPI_OK || component->working) return result;
    if (component->failure)
        return failure(PAPI_ECMP_DISABLED, "the %s component is disabled: %s", component->host.name,
                       component->reason);
    return failure(PAPI_ECMP_DISABLED, "the %s component is disabled by %s", component->host.name,
                   component_switched_off_by(component));
}

static int survey(struct component *component) {
    if (!component->working || component->surveyed || !component->plugin.survey) return PAPI_OK;
    papi_capabilities_t capabilities = component->capabilities;
    error_clear();
    int result = checked(component, component->plugin.survey(&component->host, &capabilities));
    if (result != PAPI_OK) return result;
    component->capabilities.counters = capabilities.counters;
    component->capabilities.pmu_names = capabilities.pmu_names;
    if (capabilities.cpu_names) component->capabilities.cpu_names = capabilities.cpu_names;
    component->surveyed = true;
    return PAPI_OK;
}

int component_find_out_counters(struct component *component) {
    bool known = component->capabilities.counters && component->capabilities.pmu_names;
    return known ? PAPI_OK : survey(component);
}

int component_find_out_cpu_names(struct component *component) {
    return component->capabilities.cpu_names[0] ? PAPI_OK : survey(component);
}

int components_open_eager(void) {
    int result = PAPI_OK;
    FOR_EACH_COMPONENT (at)
        if (result == PAPI_OK && !entry_is_lazy(at->entry)) result = open_if_due(at);
    return result;
}

int components_start(enum init_class init_class) {
    int result = PAPI_OK;
    FOR_EACH_COMPONENT (at)
        if (result == PAPI_OK && entry_init_class(at->entry) == init_class &&
            !entry_is_lazy(at->entry))
            result = init_if_due(at);
    return result;
}

void components_stop(void) {
    while (count > 0) {
        struct component *last = &components[--count];
        if (last->working && last->plugin.fini) last->plugin.fini(&last->host);
        free(last->sessions);
        free(last->reason);
    }
    free(components);
    components = NULL;
    if (manifest) manifest_free(manifest);
    manifest = NULL;
}

void components_after_fork(void) {
    FOR_EACH_COMPONENT (at) {
        if (at->sessions) shared_sessions_after_fork(at->sessions);
        if (at->working && at->plugin.after_fork) at->plugin.after_fork(&at->host);
    }
}

void components_free_thread_slots(struct thread *thread) {
    for (int index = 0; thread->plugin_slots && index < count; index++) {
        const struct component *component = &components[index];
        if (thread->plugin_slots[index] && component->plugin.thread_exit)
            component->plugin.thread_exit(&component->host, thread->plugin_slots[index]);
    }
    free(thread->plugin_slots);
    thread->plugin_slots = NULL;
}
