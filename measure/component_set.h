/* What the files of the collector share. */
#ifndef MEASURE_COMPONENT_SET_H
#define MEASURE_COMPONENT_SET_H

#include "measure/collector.h"

struct component_set {
    int handle, component, scope;
    unsigned counter_group;
    bool is_multiplexed;
    bool is_of_thread;
    bool may_block;  /* so a signal handler must not read it */
    bool has_failed; /* at its last read, so what it has counted since belongs to no interval */
    long long started_at, reset_at; /* on its clock; the second from the first on */
    size_t count;
    unsigned short positions[MOST_EVENTS]; /* of its events in the plan */
};

/* What one read of a set gave. */
struct set_sample {
    long long ticks, clock;
    const long long *values;
    const double *shares;
};

/* What an event's next sample is compared with. */
struct history {
    long long level, level_at; /* the last sample of a level, in ticks; 0 if it was unavailable */
    long long turn_at;         /* on the set's clock: when it was last seen to have counted */
};

/* In collector.c. Whether another collector has the event. */
bool collector_omits(const struct collector *collector, size_t position);
/* Makes a problem of each of the set's events, and takes the set away. */
void collector_give_up(struct collector *collector, struct component_set *set);

/* In samples.c. Both bring `reading` up to date. The first takes the event at `index` of the set,
 * which has counted `collector->base` before its last reset. */
void sample_event(const struct collector *collector, const struct component_set *set, size_t index,
                  const struct set_sample *sample, struct history *history, long long *reading);
void sample_level(const struct plan *plan, size_t position, struct history sample,
                  struct history *history, long long *reading);

/* In collector_read.c. Brings collector->latest up to date without a reset. */
int collector_sample_set(struct collector *collector, struct component_set *set);
bool collector_has_own_turns(const struct collector *collector, const struct component_set *set);

/* In sampler.c. */
void sampler_add(struct collector *collector);
void sampler_remove(struct collector *collector);

#endif
