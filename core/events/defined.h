/* The events that files define: presets, and users' own. Needs the library's lock. */
#ifndef CORE_EVENTS_DEFINED_H
#define CORE_EVENTS_DEFINED_H

#include "events/event.h"

enum { MAX_USER_EVENTS = 4096 };

struct definition {
    papillon_definition_t line;
    bool is_installed;       /* from the preset tables, and not from a user's file */
    struct definition *next; /* an alternative, for when this one's terms cannot be found */
};

/* Reads PAPI_CSV_EVENT_FILE and PAPI_USER_EVENTS_FILE. The installed tables wait until a preset is
 * first resolved. */
int defined_events_read_environment(void);
/* Adds a user's file. One with an error adds nothing. */
int defined_events_read_file(const char *path);
/* The last user's file in which nothing applied to this CPU, or NULL. */
const char *defined_events_idle_file(void);
/* The first mistake that was passed over, or NULL, and the variable that names its file. */
const char *defined_events_mistake(const char **variable);
void defined_events_forget(void);

/* Returns NULL if memory is out. */
struct event *preset_event(int index);
int user_event_count(void);
struct event *user_event_at(int index);
/* Ignores letter case. Returns NULL for an unknown name. */
struct event *user_event_named(const char *name);

/* Chooses the first definition whose terms `find` finds. */
int defined_resolve(struct event *event, term_finder *find);

#endif
