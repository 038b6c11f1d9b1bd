/* Which events a listing shows. */
#ifndef COMMON_LISTING_SELECTION_H
#define COMMON_LISTING_SELECTION_H

#include "common/command/tool.h"

extern struct selection {
    text_list_t included, excluded;
    bool only_usable;
    bool checks;   /* try each event, and show it either way */
    bool no_masks; /* masks are still tried and searched, for their event's sake */
} selection;

#define SELECTION_OPTIONS                                                                          \
    {'i', "include", "TEXT",                                                                       \
     "List only events with TEXT in their name or description, in any letter case. If repeated, "  \
     "any one is enough.",                                                                         \
     .list = &selection.included},                                                                 \
        {'x', "exclude", "TEXT",                                                                   \
         "Leave out events with TEXT in their name, in any letter case. May be repeated.",         \
         .list = &selection.excluded},                                                             \
    {                                                                                              \
        0, "usable", NULL, "List only events that you can really open, here and now.",             \
            .flag = &selection.only_usable                                                         \
    }

bool is_included(const char *name, const char *description);
bool is_excluded(const char *name);

/* Returns the event's info, or fails the tool with the nearest names. */
PAPI_event_info_t event_named(const char *name);

/* From now on only events that can be counted together with these, which end in NULL, are usable.
 * Returns their component, or -1 if there are none. */
int select_companions_of(char **names);

/* Tries the event. If it fails, tool_reason says why. */
bool is_usable(int code);

#endif
