#ifndef PLUGINS_SDE_SETS_H
#define PLUGINS_SDE_SETS_H

#include "sde/event.h"

#include <time.h>

enum { MOST_GROUP_MEMBERS = 256 };

struct state {
    _Atomic bool is_running;
    /* The counters in the set's mixed groups, with their totals. */
    _Atomic size_t member_count;
    struct member_totals {
        const struct sde_counter *counter;
        long double at_begin, latest;
    } * members;
    /* See overflow.h. */
    bool has_timer;
    timer_t timer;
    size_t last_due; /* so that the events take turns */
    struct threshold {
        bool is_watched; /* by libsde */
        long long next;  /* otherwise */
    } thresholds[];
};

int sets_open(papi_set_t *set);
void sets_close(papi_set_t *set);
int sets_start(papi_set_t *set);
int sets_stop(papi_set_t *set);
int sets_read(papi_set_t *set, papi_sample_t *samples);
void sets_begin_interval(papi_set_t *set);
int sets_write(papi_set_t *set, const long long *values);

/* Names on standard error each event that was read as 0 and has still not been registered. */
void sets_report_unregistered(void);

#endif
