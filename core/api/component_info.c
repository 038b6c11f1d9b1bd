#include "api/component_info.h"

#include "base/error.h"
#include "base/field.h"
#include "base/lock.h"
#include "events/defined.h"
#include "events/native.h"
#include "events/preset_names.h"
#include "sets/members.h"
#include "sets/options.h"
#include "sets/overflow_signal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static PAPI_component_info_t *infos[MANIFEST_MAX_COMPONENTS];
static bool handed_out[MANIFEST_MAX_COMPONENTS]; /* since the last shutdown */

int component_counters(const struct component *component) {
    int counters = component->capabilities.counters;
    if (!component->working || !component->plugin.read || counters < 0) return 0;
    return counters > 0 ? counters : MAX_SET_EVENTS;
}

int component_multiplexed_counters(const struct component *component) {
    bool multiplexes = component->capabilities.flags & PAPI_CAN_MULTIPLEX;
    return multiplexes ? MAX_SET_EVENTS : component_counters(component);
}

static int count_natives(struct component *component) {
    struct event *event = native_listing(component)->first;
    if (!(component->capabilities.flags & PAPI_CAN_BLOCK)) native_list(component, NULL, &event);
    int count = 0;
    for (; event; event = event->next) count++;
    return count;
}

static int count_presets(void) {
    int count = 0;
    for (int index = 0; index < PRESET_COUNT; index++)
        count += preset_event(index) && event_try_counting(preset_event(index)) == PAPI_OK;
    return count;
}

static void describe_abilities(struct component *component, PAPI_component_info_t *info) {
    const papi_capabilities_t *able = &component->capabilities;
    COPY(info->version, able->version);
    COPY(info->support_version, able->support_version);
    COPY(info->partially_disabled_reason, able->limitation);
    info->partially_disabled = able->limitation && *able->limitation;
    info->initialized = 1;
    info->num_cntrs = component_counters(component);
    info->num_mpx_cntrs = component_multiplexed_counters(component);
    info->num_native_events = count_natives(component);
    info->num_preset_events = component == component_for_cpu() ? count_presets() : 0;
    info->default_domain = component->default_domain;
    info->available_domains = component_domains(component);
    info->default_granularity = component->default_granularity;
    info->available_granularities = component_granularities(component);
    info->hardware_intr_sig = overflow_signal();
    for (int i = 0; able->pmu_names && able->pmu_names[i] && i < PAPI_PMU_MAX - 1; i++)
        info->pmu_names[i] = (char *)able->pmu_names[i];
    info->hardware_intr = (able->flags & PAPI_CAN_OVERFLOW) != 0;
    info->kernel_multiplex = (able->flags & PAPI_CAN_MULTIPLEX) != 0;
    info->fast_counter_read = (able->flags & PAPI_CAN_READ_FAST) != 0;
    info->attach = (able->flags & PAPI_CAN_ATTACH) != 0;
    /* Attaching works without, but programs written for PAPI on Linux resume a child that has
     * stopped itself only if this is set. */
    info->attach_must_ptrace = info->attach;
    info->cntr_umasks = (able->flags & PAPI_CAN_LIST_MASKS) != 0;
    info->cpu = (able->flags & PAPI_CAN_SYSTEM) != 0;
    info->inherit = (able->flags & PAPI_CAN_INHERIT) != 0;
    info->fast_real_timer = info->posix1b_timers = 1;
}

static void describe(struct component *component, PAPI_component_info_t *published) {
    PAPI_component_info_t info;
    memset(&info, 0, sizeof info);
    COPY(info.name, component->host.name);
    COPY(info.description, entry_description(component->entry));
    info.CmpIdx = component->index;
    papillon_mute_errors();
    int result = PAPI_is_initialized() ? component_load(component) : PAPI_OK;
    if (result == PAPI_OK) result = component_find_out_counters(component);
    if (result != PAPI_OK) {
        info.disabled = result;
        COPY(info.disabled_reason, papillon_error_detail());
    } else if (component->working) {
        describe_abilities(component, &info);
    } else if (component->failure) {
        info.disabled = component->failure;
        COPY(info.disabled_reason, component->reason);
    } else if (component_switched_off_by(component)) {
        info.disabled = PAPI_ECMP_DISABLED;
        snprintf(info.disabled_reason, sizeof info.disabled_reason, "disabled by %s",
                 component_switched_off_by(component));
    }
    papillon_unmute_errors();
    const char *short_name = component->plugin.short_name;
    COPY(info.short_name, short_name ? short_name : component->host.name);
    /* Other threads may be reading it. */
    if (memcmp((char *)published, (char *)&info, sizeof info) != 0) *published = info;
}

void component_infos_refresh(void) {
    for (int index = 0; index < components_count(); index++)
        if (handed_out[index]) describe(component_at(index), infos[index]);
}

void component_infos_expire(void) {
    for (int index = 0; index < MANIFEST_MAX_COMPONENTS; index++) {
        if (!handed_out[index]) continue;
        handed_out[index] = false;
        memset(infos[index]->pmu_names, 0, sizeof infos[index]->pmu_names);
        infos[index]->initialized = 0;
    }
}

static const PAPI_component_info_t *info_of(int index) {
    struct component *component;
    if (component_find(index, &component) != PAPI_OK) return NULL;
    if (!infos[index]) infos[index] = calloc(1, sizeof *infos[index]);
    if (!infos[index]) return fail_no_memory(), NULL;
    handed_out[index] = true;
    /* Counting the events is slow, and profilers ask again and again. */
    if (!infos[index]->initialized || (component->capabilities.flags & PAPI_CAN_BLOCK) ||
        component->event_changes > 0)
        describe(component, infos[index]);
    return infos[index];
}

const PAPI_component_info_t *PAPI_get_component_info(int index) {
    lock_acquire();
    const PAPI_component_info_t *info = info_of(index);
    lock_release();
    return info;
}
