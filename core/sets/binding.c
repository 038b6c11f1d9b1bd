#include "sets/binding.h"

#include "base/error.h"
#include "base/library_state.h"
#include "common/prefault/prefault.h"
#include "sets/ancestry.h"
#include "sets/leaves.h"
#include "sets/overflow.h"
#include "sets/state.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static bool is_system_wide(const struct set *set) {
    const struct set_options *options = &set->options;
    if (!(set->component->capabilities.flags & PAPI_CAN_SYSTEM)) return false;
    return options->cpu >= 0 || (component_scope(set->component) != PAPILLON_SCOPE_NODE &&
                                 (options->granularity & (PAPI_GRN_SYS | PAPI_GRN_SYS_CPU)));
}

bool set_counts_opener(const struct set *set) {
    return component_scope(set->component) == PAPILLON_SCOPE_THREAD && !set->options.thread &&
           !is_system_wide(set);
}

static papi_set_t request_for(const struct set *set) {
    const struct set_options *options = &set->options;
    papi_set_t request = {.size = sizeof request,
                          .host = &set->component->host,
                          .count = set->native_count,
                          .events = set->natives,
                          .domain = options->domain,
                          .thread = options->thread,
                          .cpu = options->cpu};
    if (options->inherit) request.flags |= PAPI_SET_INHERIT;
    if (options->from_exec) request.flags |= PAPI_SET_FROM_EXEC;
    if (options->multiplex && (set->component->capabilities.flags & PAPI_CAN_MULTIPLEX))
        request.flags |= PAPI_SET_MULTIPLEX | (options->together ? PAPI_SET_TOGETHER : 0U);
    if (is_system_wide(set)) {
        request.flags |= PAPI_SET_SYSTEM;
        if (options->cpu < 0 && options->granularity == PAPI_GRN_SYS) request.cpu = sched_getcpu();
    }
    return request;
}

static void choose_read_method(struct set *set) {
    bool integers = true, sums = true, one_each = set->native_count == set->member_count;
    for (size_t i = 0; i < set->native_count; i++)
        integers &= set->natives[i]->kind == PAPI_KIND_COUNTER && !set->natives[i]->wrap &&
                    set->natives[i]->data_type != PAPI_DATATYPE_FP64 &&
                    !set->natives[i]->provisional;
    for (size_t i = 0; i < set->member_count; i++) {
        sums &= set->members[i].is_weighted_sum;
        one_each &= set->leaves[i].ends_member && set->leaves[i].weight == 1;
    }
    one_each &= sums;
    set->has_only_counts = integers;
    set->has_only_sums = integers && sums && set->leaf_count <= MOST_SUMMED;
    set->has_interval_values = false;
    for (size_t i = 0; set->component->plugin.begin_interval && i < set->native_count; i++)
        set->has_interval_values |= set->natives[i]->kind >= PAPI_KIND_INTERVAL;
    /* Each start must then read, to begin an interval. */
    if (set->has_interval_values) set->plugin.traits &= ~(unsigned)PAPI_TRAIT_STILL_WHEN_STOPPED;
    bool has_shortcut = integers && !component_may_block_in_read(set->component) &&
                        set->plugin.read_since && !(set->plugin.flags & PAPI_SET_MULTIPLEX);
    set->read_method = !has_shortcut ? READ_SAMPLES : one_each ? READ_DIRECT : READ_SHORTCUT;
}

static void prefault_counting_code(struct component *component) {
    if (component->prefaulted_in == papillon_generation()) return;
    component->prefaulted_in = papillon_generation();
    prefault_code_near((uintptr_t)set_open);
    prefault_code_near((uintptr_t)component->plugin.read);
}

/* Opens the set if `first` is 0, and extends it otherwise. */
static int add_natives(struct set *set, size_t first) {
    const papi_plugin_t *plugin = &set->component->plugin;
    set->plugin.count = set->native_count;
    set->state = SET_CHANGING;
    component_call_begin(set->component);
    int result = first > 0      ? plugin->extend(&set->plugin, first)
                 : plugin->open ? plugin->open(&set->plugin)
                                : PAPI_OK;
    result = component_call_end(set->component, result);
    set->state = result == PAPI_OK || first > 0 ? SET_STOPPED : SET_CLOSED;
    if (result != PAPI_OK) {
        set->plugin.count = first;
        return result;
    }
    memset(set->baseline + first, 0, (set->native_count - first) * sizeof *set->baseline);
    memset(set->native_states + first, 0, (set->native_count - first) * sizeof *set->native_states);
    return PAPI_OK;
}

static int open_afresh(struct set *set, const struct tasks *descendants) {
    set_close(set);
    if (!set->component->plugin.read)
        return failure(PAPI_ECMP, "the %s plugin has no read operation", set->component->host.name);
    int result = thread_register();
    if (result != PAPI_OK) return result;
    prefault_counting_code(set->component);
    set->plugin = request_for(set);
    set->opener = this_thread;
    set->longest_miss = set->factors_expire = 0;
    if (set->watches && (result = watches_attach(set)) != PAPI_OK) return result;
    set->plugin.descendants = descendants->ids;
    set->plugin.descendant_count = descendants->count;
    result = add_natives(set, 0);
    set->plugin.descendants = NULL;
    set->plugin.descendant_count = 0;
    if (result != PAPI_OK && set->watches) watches_detach(set);
    return result;
}

/* With `may_keep`, natives that are open stay so if the plugin can add the others to them. */
static int bind_natives(struct set *set, bool may_keep) {
    set_close_direct_path(set);
    may_keep &= set->state == SET_STOPPED && set_was_opened_here(set) && !set->watches;
    int result = PAPI_OK;
    if (!may_keep || set->plugin.count < set->native_count) {
        struct tasks descendants = {0};
        if (set->options.inherit && !is_system_wide(set))
            result = ancestry_find_descendants(set, &descendants, &may_keep);
        else
            ancestry_forget(set);
        if (result == PAPI_OK)
            result = may_keep && set->component->plugin.extend ? add_natives(set, set->plugin.count)
                                                               : open_afresh(set, &descendants);
        free(descendants.ids);
    }
    if (result == PAPI_OK) choose_read_method(set);
    return result;
}

int set_open(struct set *set) { return bind_natives(set, true); }

static int check_natives(struct set *set) {
    papi_set_t request = request_for(set);
    component_call_begin(set->component);
    int result = component_call_end(set->component, set->component->plugin.check(&request));
    if (result == PAPI_OK) set_close(set);
    return result;
}

int set_apply_edit(struct set *set, enum edit edit) {
    if (set->component->plugin.check) return check_natives(set);
    return bind_natives(set, edit == EDIT_ADDS_EVENTS);
}

void set_close(struct set *set) {
    set_await_close(set);
    if (set->state <= SET_CHANGING) return;
    set_close_direct_path(set);
    set->state = SET_CHANGING;
    set_await_visitors(set);
    if (set->watches) watches_detach(set);
    const struct component *component = set->component;
    if (!component->plugin.close) {
        set->state = SET_CLOSED;
        return;
    }
    component_release_lock(component);
    component->plugin.close(&set->plugin);
    set->state = SET_CLOSED; /* from here on, another thread may destroy it */
    component_regain_lock(component);
}

void set_close_inherited(struct set *set) {
    set->plugin.flags |= PAPI_SET_FORKED;
    /* Another thread of the parent was changing the plugin's part, which is left as it lies. */
    if (set->state == SET_CHANGING) set->state = SET_CLOSED;
    set_close(set);
}
