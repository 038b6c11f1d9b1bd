#include "common/listing/natives.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/ascii.h"
#include "common/command/diagnosis.h"
#include "common/command/events.h"
#include "common/event_tables/names.h"
#include "common/listing/presets.h"
#include "common/listing/selection.h"

static bool tries_events(void) { return selection.only_usable || selection.checks; }

static const char *suffix_of(const char *name, const char *event) {
    return name + ascii_prefix(name, event);
}

static const char *own_description(const char *description) {
    static const char separator[] = "masks:";
    const char *found = strstr(description, separator);
    return found ? found + strlen(separator) : description;
}

static void keep_mask(native_event_t *event, const PAPI_event_info_t *info, bool usable) {
    if (selection.no_masks) return;
    char *name = tool_format("%s", info->symbol), *text = tool_format("%s", info->long_descr);
    event->masks = tool_resize(event->masks, event->mask_count + 1, sizeof *event->masks);
    event->masks[event->mask_count++] =
        (native_mask_t){(int)info->event_code, name,  text, suffix_of(name, event->info->symbol),
                        own_description(text), usable};
}

/* Such as ":u=0". Every event has them, so they neither match a search nor make an event usable. */
static bool is_modifier(const char *name, const char *event) {
    return strchr(suffix_of(name, event), '=');
}

/* Goes by the name alone: describing every mask would take several times as long as the rest of a
 * search. */
static bool mask_matches(int code, const char *event) {
    PAPI_event_info_t info;
    if (PAPI_event_code_to_name(code, info.symbol) != PAPI_OK) /* too long for that call */
        tool_check(PAPI_get_event_info(code, &info), "cannot describe a mask");
    return !is_modifier(info.symbol, event) && is_included(info.symbol, "");
}

static bool is_tracepoint_subsystem(const PAPI_event_info_t *event) {
    static const char *const folders[] = {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"};
    for (size_t i = 0; event->component_index == CPU_COMPONENT && i < COUNT_OF(folders); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/events/%s/enable", folders[i], event->symbol);
        if (access(path, F_OK) == 0) return true;
    }
    return false;
}

/* There are thousands, and the kernel takes some 40 ms to close each. They need no counter and the
 * same permission, so one that opens speaks for the rest: for all, if none was refused before it,
 * and else for its subsystem. */
static bool tracepoint_is_usable(int code, bool sibling_opened) {
    static bool any_opened, any_refused;
    if (sibling_opened || (any_opened && !any_refused)) return true;
    bool opens = is_usable(code);
    *(opens ? &any_opened : &any_refused) = true;
    return opens;
}

/* Returns whether a mask is to be shown. Of an event that is not `included` itself, those are the
 * masks that match. */
static bool gather_masks(native_event_t *event, bool included) {
    bool found = false, are_tracepoints = tries_events() && is_tracepoint_subsystem(event->info);
    for (event_walk_t mask = masks_of(event->info); walk_step(&mask);) {
        if (!included && !mask_matches(mask.code, event->info->symbol)) continue;
        walk_describe(&mask);
        if (is_excluded(mask.info.symbol)) continue;
        if (is_modifier(mask.info.symbol, event->info->symbol)) {
            keep_mask(event, &mask.info, true);
            continue;
        }
        bool usable = are_tracepoints ? tracepoint_is_usable(mask.code, event->usable)
                                      : !tries_events() || is_usable(mask.code);
        if (!usable && selection.only_usable) continue;
        found = true;
        event->usable |= usable;
        if (selection.no_masks && usable) break;
        keep_mask(event, &mask.info, usable);
    }
    return found;
}

bool visit_native(const PAPI_event_info_t *info, native_visitor_fn *visit, void *context) {
    if (is_excluded(info->symbol)) return false;
    bool included = is_included(info->symbol, info->long_descr);
    native_event_t event = {.info = info};
    event.usable = included && (!tries_events() || is_usable((int)info->event_code));
    bool shown = included && (event.usable || !selection.only_usable);
    if (!selection.no_masks || !event.usable) shown |= gather_masks(&event, included);
    if (shown) visit(&event, context);
    for (size_t i = 0; i < event.mask_count; i++) {
        free(event.masks[i].name);
        free(event.masks[i].full_description);
    }
    free(event.masks);
    return shown;
}

size_t visit_natives(int component, const char *prefix, native_visitor_fn *visit, void *context) {
    size_t count = 0;
    FOR_EACH_EVENT(event, native_events(component)) {
        if (strncmp(event.info.symbol, prefix, strlen(prefix)) == 0)
            count += visit_native(&event.info, visit, context);
    }
    return count;
}

void append_native(const native_event_t *event, void *array) {
    json_t *object = put_event(array, NULL, event->info);
    put_text(object, "component", papillon_component_name(event->info->component_index));
    char topic[VENDOR_TOPIC_SIZE];
    vendor_topic_in(event->info->long_descr, topic);
    if (*topic) put_text(object, "topic", topic);
    if (tries_events()) put_flag(object, "usable", event->usable);
    if (selection.no_masks) return;
    json_t *masks = put_array(object, "masks");
    for (size_t i = 0; i < event->mask_count; i++) {
        const native_mask_t *mask = &event->masks[i];
        json_t *member = put_object(masks, NULL);
        put_text(member, "name", mask->name);
        put_text(member, "description", mask->description);
        if (tries_events() && !is_modifier(mask->name, event->info->symbol))
            put_flag(member, "usable", mask->usable);
    }
}
