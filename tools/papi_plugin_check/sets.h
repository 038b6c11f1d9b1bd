/* Sets as the library would make them, with a check on every reading. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_SETS_H
#define TOOLS_PAPI_PLUGIN_CHECK_SETS_H

#include "events.h"

enum { MAX_CHOSEN = 16 };

/* From the command line. With none, choose_events picks some. */
extern text_list_t wanted_events;

/* A few events that open together, with the terms of formulas in their place. */
extern struct catalog chosen;
/* If there are none, the clause is not tried. */
void choose_events(void);

struct set {
    papi_set_t shared;
    const papi_event_t *events[MAX_CHOSEN];
    /* The last reading, which the next may not fall below. */
    papi_sample_t last[MAX_CHOSEN];
    bool has_been_read;
};

/* Opens `count` of the chosen events from `first` on. False if the plugin gave a reason not to. */
bool try_open_set(struct set *set, size_t first, size_t count);
/* Opens all of them. */
void open_set(struct set *set);
void read_set(struct set *set);
void close_set(struct set *set);
/* Start, a little work, read, stop, read. */
void count_once(struct set *set);

/* Gives most counters something to count. */
void do_some_work(void);

/* Whether `later` is a total that can follow `earlier`. */
bool can_follow(const papi_event_t *event, uint64_t earlier, uint64_t later);

#endif
