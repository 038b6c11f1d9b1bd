/* From the user's lists of events and groups to a plan. What cannot be counted is a problem, and
 * the rest goes on. */
#ifndef MEASURE_CHOOSE_H
#define MEASURE_CHOOSE_H

#include "measure/event_list.h"

void choose_events(struct plan *plan, struct collector *collector, const char *list);

/* For a caller that has events of its own, and that follows the order of the list. */
struct event_listener {
    bool (*is_own)(const char *name);
    /* Hears of each event but those that become metrics. `position` is -1 if it is not in the plan.
     */
    void (*hear)(const struct listed_event *event, int position, void *context);
    void *context;
};
void choose_events_for(const struct event_listener *listener, struct plan *plan,
                       struct collector *collector, const char *list);

void choose_groups(struct plan *plan, struct collector *collector, const char *list);

/* Takes what it can of a group, in silence. Returns whether that is all it must have. */
bool choose_group_if_possible(struct plan *plan, struct collector *collector, const char *name);

#endif
