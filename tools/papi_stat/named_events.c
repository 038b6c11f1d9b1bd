#include "papi_stat/named_events.h"

#include "common/ascii.h"
#include "common/command/tool.h"
#include "measure/choose.h"
#include "measure/problems.h"

#include <string.h>

/* Modifiers, such as those of its braces, do not change a time. */
static enum time_kind time_named(const char *name) {
    static const char *const names[] = {"duration_time", "user_time", "system_time"};
    enum time_kind time = 0;
    while (time < TIME_KINDS && !ascii_span_is(name, strcspn(name, ":"), names[time])) time++;
    return time;
}

static bool is_time(const char *name) { return time_named(name) != NO_TIME; }

static void hear(const struct listed_event *event, int position, void *context) {
    struct named_events *named = context;
    enum time_kind time = position < 0 ? time_named(event->name) : NO_TIME;
    if ((time == TIME_USER || time == TIME_SYSTEM) && !named->has_usage) {
        problem("cannot count %s: it is known only of a command, and not with -p, -a or -C",
                event->name);
        time = NO_TIME;
    }
    named->time_count += time != NO_TIME;
    named->items = tool_resize(named->items, named->count + 1, sizeof *named->items);
    named->items[named->count++] =
        (struct named_event){tool_format("%s", event->label), position, time};
}

void named_events_choose(struct named_events *named, struct plan *plan, struct collector *collector,
                         const char *list) {
    choose_events_for(&(struct event_listener){is_time, hear, named}, plan, collector, list);
}
