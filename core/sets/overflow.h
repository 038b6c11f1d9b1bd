/* Members that call a handler every so many counts. */
#ifndef CORE_SETS_OVERFLOW_H
#define CORE_SETS_OVERFLOW_H

#include "sets/set.h"

#include <time.h>

/* Each watched member is a bit of a handler's vector. */
enum { MAX_WATCHED_POSITION = 63 };

struct watch {
    long long threshold;
    bool polled;   /* looked at on a timer, where the plugin cannot signal or the user says so */
    long long due; /* if polled: the member's total at which the next call is owed */
    PAPI_overflow_handler_t handler;
    struct profile *profile; /* takes the samples if there is no handler; freed with the watch */
};

struct watches {
    size_t count;
    _Atomic bool active; /* from just before the set starts until just before it stops */
    /* These hold while the set is open. */
    uint64_t *periods;
    bool has_timer;
    timer_t timer;
    _Atomic(struct set *) next; /* among its thread's watched_sets */
};

/* The public calls' common part. A threshold of 0 removes the event's watch. Takes over the watch's
 * profile, even if it fails. */
int watch_event(int handle, int code, struct watch watch);
/* For a closed set; does nothing to a member that has no watch. */
void watch_remove(struct set *set, size_t position);
/* PAPI_OVERFLOWING and PAPI_PROFILING. */
int watches_state(const struct set *set);

/* A set with watches calls these as it opens and closes, under the library's lock, */
int watches_attach(struct set *set);
void watches_detach(struct set *set);
/* and these just before it starts and stops. */
int watches_start(struct set *set);
void watches_stop(struct set *set);

/* The CPU time between two looks at polled members. */
extern atomic_int polling_nanoseconds;

#endif
