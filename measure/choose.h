/* From the user's lists of events and groups to a plan. What cannot be counted is a problem, and
 * the rest goes on. */
#ifndef MEASURE_CHOOSE_H
#define MEASURE_CHOOSE_H

#include "measure/plan.h"

#define LIST_BLANKS " \t\r\n"
#define LIST_SEPARATORS ",;\"'" LIST_BLANKS

/* An event may end in `=delta` or `=instant`. */
void choose_events(struct plan *plan, struct collector *collector, const char *list);
void choose_groups(struct plan *plan, struct collector *collector, const char *list);

/* Takes what it can of a group, in silence. Returns whether that is all it must have. */
bool choose_group_if_possible(struct plan *plan, struct collector *collector, const char *name);

#endif
