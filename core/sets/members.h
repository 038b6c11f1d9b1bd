/* What a stopped set holds. A failure leaves it as it was. Needs the library's lock. */
#ifndef CORE_SETS_MEMBERS_H
#define CORE_SETS_MEMBERS_H

#include "sets/set.h"

/* Gives a set its component, and that component's default options. */
int set_assign(struct set *set, struct component *component);
/* Fails for a set that has none yet. */
int set_require_component(const struct set *set);
int set_add(struct set *set, struct event *event);
int set_remove(struct set *set, const struct event *event);
/* Back to how it was created. It may be running. */
void set_clear(struct set *set);

/* Fails for an event that is not a member. Needs no lock. */
int set_position_of(const struct set *set, int code, size_t *position);

/* Whether an empty set would take the event, here and now. */
int event_try_counting(struct event *event);

#endif
