/* Sets as the library would make them, with a check on every reading. */
#ifndef TOOLS_PAPI_PLUGIN_CHECK_SETS_H
#define TOOLS_PAPI_PLUGIN_CHECK_SETS_H

#include "events.h"

enum { MAX_CHOSEN = 16 };

/* A few events that open together, with the terms of formulas in their place. */
extern struct event_list chosen;
/* If there are none, the clause is not tried. */
void choose_events(void);
/* Chooses only among events that pass `test`, and is false if the plugin has none. */
bool choose_events_that(bool (*test)(const papi_event_t *event));

struct set {
    papi_set_t shared;
    const papi_event_t *events[MAX_CHOSEN];
    /* The last reading, which the next may not fall below. */
    papi_sample_t last[MAX_CHOSEN];
    bool has_been_read;
};

/* Fills in what the library would, for `count` of the chosen events from `first` on. */
void prepare_set(struct set *set, size_t first, size_t count);
/* Opens those too. False if the plugin gave a reason not to. */
bool try_open_set(struct set *set, size_t first, size_t count);
/* Opens all of them. */
void open_set(struct set *set);
/* Begins an interval too, if the set has values of one. */
void start_set(struct set *set);
void begin_interval(struct set *set);
void read_set(struct set *set);
void close_set(struct set *set);
/* Start, a little work, read, stop, read. */
void count_once(struct set *set);

/* Gives most counters something to count. */
void do_some_work(void);

static inline bool is_unavailable(papi_sample_t sample) {
    return sample.time_enabled > 0 && sample.time_running == 0;
}

/* Whether `later` is a total that can follow `earlier`. */
bool can_follow(const papi_event_t *event, uint64_t earlier, uint64_t later);

#endif
