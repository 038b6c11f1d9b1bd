#include "events/unknown_name.h"

#include "base/error.h"
#include "common/ascii.h"
#include "events/defined.h"
#include "events/native.h"
#include "events/preset_names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_SUGGESTIONS = 3, MAX_EDITS = 4 };

struct message {
    size_t length;
    char text[DETAIL_SIZE];
};

__attribute__((format(printf, 2, 3))) static void say(struct message *message, const char *format,
                                                      ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text + message->length, DETAIL_SIZE - message->length, format, arguments);
    va_end(arguments);
    message->length += strlen(message->text + message->length);
}

/* The candidates at the least distance so far. */
struct search {
    const char *name;
    struct name_summary summary;
    size_t distance, count;
    const struct event *nearest[MAX_SUGGESTIONS];
};

/* Which characters a name has, ignoring letter case, and its length. */
static struct name_summary summary_of(const char *name) {
    struct name_summary summary = {0};
    for (; name[summary.length]; summary.length++)
        summary.characters |= UINT64_C(1) << (ascii_lower(name[summary.length]) & 63);
    return summary;
}

/* An edit changes the length by one and two of the characters at most. That rules out most names
 * cheaply, which matters to programs that probe for many. Among 100 native events and the presets,
 * an unknown name takes 109,000 instructions, and 276,000 without the test of the characters. */
static size_t distance_to(const struct search *search, const char *name,
                          struct name_summary other) {
    struct name_summary ours = search->summary;
    size_t limit = search->distance;
    if (MAX(ours.length, other.length) - MIN(ours.length, other.length) > limit ||
        (size_t)__builtin_popcountll(ours.characters ^ other.characters) > 2 * limit)
        return limit + 1;
    return papillon_name_distance(search->name, name);
}

/* People leave out a `pmu::` or `PAPI_` prefix. */
static const char *short_name_of(struct event *event) {
    if (event->whole_name.length == 0) {
        const char *colons = strstr(event->name, "::");
        size_t preset_prefix = IS_PRESET(event->code) ? strlen("PAPI_") : 0;
        event->whole_name = summary_of(event->name);
        event->short_name = summary_of(colons ? colons + 2 : event->name + preset_prefix);
    }
    return event->name + event->whole_name.length - event->short_name.length;
}

static void consider(struct search *search, struct event *event) {
    if (!event) return;
    const char *short_name = short_name_of(event);
    size_t whole = distance_to(search, event->name, event->whole_name);
    if (whole == 0) return;
    size_t bare =
        short_name == event->name ? whole : distance_to(search, short_name, event->short_name);
    size_t distance = MIN(whole, bare);
    if (distance < search->distance) search->count = 0;
    search->distance = MIN(distance, search->distance);
    if (distance == search->distance && search->count < MAX_SUGGESTIONS)
        search->nearest[search->count++] = event;
}

static void search_component(struct search *search, struct component *component) {
    /* A typo must not wait for a device. */
    bool would_wait =
        (component->capabilities.flags & PAPI_CAN_BLOCK) && !native_listing_is_current(component);
    struct event *first, *mask;
    if (!component->working || would_wait || native_list(component, NULL, &first) != PAPI_OK)
        return;
    /* Masks come first, since a near one rules most other names out. */
    for (struct event *event = first; event; event = event->next)
        if ((ascii_prefix(search->name, event->name) ||
             ascii_prefix(search->name, short_name_of(event))) &&
            native_list(component, event, &mask) == PAPI_OK)
            for (; mask; mask = mask->next) consider(search, mask);
    for (struct event *event = first; event; event = event->next) consider(search, event);
}

/* Returns whether it found anything near. */
static bool suggest(struct message *message, struct component *component, const char *name) {
    struct search search = {
        name, summary_of(name), MIN(1 + strlen(name) / 6, (size_t)MAX_EDITS), 0, {NULL}};
    papillon_mute_errors();
    if (component) {
        search_component(&search, component);
    } else {
        for (int index = 0; index < PRESET_COUNT; index++) consider(&search, preset_event(index));
        for (int index = 0; index < user_event_count(); index++)
            consider(&search, user_event_at(index));
        for (int index = 0; index < components_count(); index++)
            search_component(&search, component_at(index));
    }
    papillon_unmute_errors();
    char symbol[PAPI_HUGE_STR_LEN];
    for (size_t i = 0; i < search.count; i++)
        say(message, "%s%s", i ? " or " : "; did you mean ",
            event_symbol(search.nearest[i], symbol));
    if (search.count > 0) say(message, "?");
    return search.count > 0;
}

/* Whether a component that failed to load may well have the event: the name is of the form that
 * its entry gives, or it takes any name and only lacks a permission. */
static bool may_withhold(const struct component *component, const char *name) {
    return (component->failure || component_switched_off_by(component)) &&
           entry_takes_name(component->entry, name) &&
           (component->failure == PAPI_EPERM || !entry_takes_any_name(component->entry));
}

static bool any_may_withhold(const char *name) {
    for (int index = 0; index < components_count(); index++)
        if (may_withhold(component_at(index), name)) return true;
    return false;
}

static void mention_who_was_not_asked(struct message *message, const char *name) {
    for (int index = 0; index < components_count(); index++) {
        const struct component *component = component_at(index);
        const char *switch_place = component_switched_off_by(component);
        if (switch_place)
            say(message, " The %s component is disabled by %s.", component->host.name,
                switch_place);
        else if ((component->failure && !entry_is_lazy(component->entry)) ||
                 may_withhold(component, name))
            say(message, " The %s component is disabled: %s.", component->host.name,
                component->reason);
    }
    const char *variable, *mistake = defined_events_mistake(&variable);
    if (mistake) say(message, " %s has a mistake: %s.", variable, mistake);
    if (defined_events_idle_file())
        say(message, " No CPU line of %s matches this machine.", defined_events_idle_file());
}

/* `only` is NULL for every component. */
static void add_explanations(struct message *message, const struct component *only,
                             const char *name) {
    for (int index = 0; index < components_count(); index++) {
        const struct component *component = component_at(index);
        if ((only && component != only) || !component->working ||
            !component->plugin.explain_unknown)
            continue;
        char text[DETAIL_SIZE] = "";
        component_call_begin(component);
        component->plugin.explain_unknown(&component->host, name, text, sizeof text);
        component_call_end(component, PAPI_OK);
        if (!*text || strstr(message->text, text)) continue;
        say(message, "%s Note: %s.", strchr(".?", message->text[message->length - 1]) ? "" : ".",
            text);
    }
}

int fail_unknown_event(struct component *component, const char *name, const char *cause) {
    struct message message = {0};
    bool is_explained = *cause, is_withheld = !component && any_may_withhold(name);
    if (is_explained)
        say(&message, "%s", cause);
    else if (component)
        say(&message, "%s has no event called \"%s\"", component->host.name, name);
    else if (is_withheld)
        say(&message, "no working component has an event called \"%s\"", name);
    else
        say(&message, "unknown event \"%s\"", name);
    if (!suggest(&message, component, name) && (is_withheld || !is_explained))
        say(&message, is_withheld ? "." : "; papi_native_avail lists the events.");
    add_explanations(&message, component, name);
    if (is_withheld || (!component && !is_explained)) mention_who_was_not_asked(&message, name);
    return failure(PAPI_ENOEVNT, "%s", message.text);
}

int fail_unknown_component(int code, const char *name, size_t length) {
    struct message message = {0};
    say(&message, "there is no component called \"%.*s\"; the manifest has:",
        (int)MIN(length, (size_t)PAPI_MAX_STR_LEN), name);
    for (int index = 0; index < components_count(); index++)
        say(&message, " %s", component_at(index)->host.name);
    return failure(code, "%s", message.text);
}
