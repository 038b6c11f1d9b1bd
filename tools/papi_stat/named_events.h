/* The events of -e, in the user's order and words. Three of perf's are times, and not counted. */
#ifndef TOOLS_PAPI_STAT_NAMED_EVENTS_H
#define TOOLS_PAPI_STAT_NAMED_EVENTS_H

#include "measure/plan.h"

enum time_kind { TIME_ELAPSED, TIME_USER, TIME_SYSTEM, TIME_KINDS, NO_TIME = TIME_KINDS };

struct named_events {
    struct named_event {
        char *label;
        int position; /* in the plan; -1 for a time, or if it cannot be counted */
        enum time_kind time;
    } * items;
    size_t count, time_count;
    bool has_usage; /* set beforehand: there will be user and system times */
};

/* As choose_events. */
void named_events_choose(struct named_events *named, struct plan *plan, struct collector *collector,
                         const char *list);

#endif
