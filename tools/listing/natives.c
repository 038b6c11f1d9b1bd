#include "natives.h"

#include <stdlib.h>
#include <string.h>

#include "common/events.h"
#include "presets.h"
#include "selection.h"

static bool tries_events(void) { return selection.only_usable || selection.checks; }

static const char *suffix_of(const char *name, const char *event) {
    size_t length = strlen(event);
    return strncasecmp(name, event, length) == 0 ? name + length : name;
}

static const char *own_description(const char *description) {
    static const char separator[] = "masks:";
    const char *found = strstr(description, separator);
    return found ? found + strlen(separator) : description;
}

static void keep_mask(native_event_t *event, const PAPI_event_info_t *info, bool usable) {
    char *name = tool_format("%s", info->symbol), *text = tool_format("%s", info->long_descr);
    event->masks = tool_resize(event->masks, event->mask_count + 1, sizeof *event->masks);
    event->masks[event->mask_count++] =
        (native_mask_t){(int)info->event_code, name,  text, suffix_of(name, event->info->symbol),
                        own_description(text), usable};
}

/* Returns whether a mask is to be shown. Of an event that is not `included` itself, those are the
 * masks that are. */
static bool gather_masks(native_event_t *event, bool included) {
    bool found = false;
    FOR_EACH_EVENT(mask, masks_of(event->info)) {
        const char *name = mask.info.symbol;
        /* Modifiers, such as ":u=0", are the same for every event and would match for all. */
        bool is_modifier = strchr(suffix_of(name, event->info->symbol), '=');
        if (!included && (is_modifier || !is_included(name, own_description(mask.info.long_descr))))
            continue;
        if (is_excluded(name)) continue;
        bool usable = !tries_events() || is_usable(mask.code);
        if (!usable && selection.only_usable) continue;
        found = true;
        event->usable |= usable;
        if (!selection.no_masks) keep_mask(event, &mask.info, usable);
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
    if (tries_events()) put_flag(object, "usable", event->usable);
    if (selection.no_masks) return;
    json_t *masks = put_array(object, "masks");
    for (size_t i = 0; i < event->mask_count; i++) {
        const native_mask_t *mask = &event->masks[i];
        json_t *member = put_object(masks, NULL);
        put_text(member, "name", mask->name);
        put_text(member, "description", mask->description);
        if (tries_events()) put_flag(member, "usable", mask->usable);
    }
}
