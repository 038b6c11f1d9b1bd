/* The syntax of a list of events, which is PAPI_EVENTS's and perf's at once. */
#ifndef MEASURE_EVENT_LIST_H
#define MEASURE_EVENT_LIST_H

#include "measure/plan.h"

#define LIST_BLANKS " \t\r\n"
#define LIST_SEPARATORS ",;\"'" LIST_BLANKS

struct listed_event {
    const char *name;  /* for the library, with the modifiers of its braces */
    const char *label; /* as it was written, or what `name=` says */
    bool is_renamed;
    enum value_choice choice;
};

/* One event, or those in a pair of braces. */
struct list_item {
    const char *text; /* as it was written, of this length */
    int length;
    const char *mistake; /* or NULL; with one, there are no events */
    bool is_group;       /* they must count at the same time */
    bool is_weak;        /* unless they do not fit */
    size_t count;
    struct listed_event events[];
};

/* An item lasts until its visit returns. The result is false if memory is out. */
typedef void list_visitor(const struct list_item *item, void *context);
bool event_list_visit(const char *list, list_visitor *visit, void *context);

#endif
