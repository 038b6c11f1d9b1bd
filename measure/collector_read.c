/* Starting and reading a collector's sets. */
#include "measure/component_set.h"
#include "measure/problems.h"
#include "measure/reading.h"
#include "measure/ticks.h"

#include <stdlib.h>

static bool counts_own_thread(const struct collector *collector, const struct component_set *set) {
    return collector->target.kind == TARGET_OWN_THREAD && set->is_of_thread;
}

bool collector_has_own_turns(const struct collector *collector, const struct component_set *set) {
    return counts_own_thread(collector, set) && set->is_multiplexed;
}

/* A thread's events take turns only while it runs. By the wall clock, a long wait in which an event
 * had no turn would pass for much work that it missed. Turns are timed in nanoseconds. */
static long long clock_of(const struct collector *collector, const struct component_set *set) {
    if (collector_has_own_turns(collector, set)) {
        struct timespec time = {0};
        clock_gettime(collector->thread_clock, &time);
        return time.tv_sec * 1000000000 + time.tv_nsec;
    }
    if (set->is_of_thread && collector->cpu_time) return *collector->cpu_time;
    return set->is_of_thread && set->is_multiplexed ? PAPI_get_real_nsec() : ticks_now();
}

/* A component that can read without system calls may set that up only once a set has been read
 * often, which should not happen in the middle of a measurement. */
static void warm_up(struct collector *collector, const struct component_set *set) {
    enum { READS_FOR_AN_EVENT = 10 };
    if (!counts_own_thread(collector, set) || set->may_block) return;
    for (size_t i = 0; i < READS_FOR_AN_EVENT * set->count; i++)
        papillon_read_shares(set->handle, collector->values, collector->shares);
}

bool collector_start(struct collector *collector) {
    const struct plan *plan = collector->plan;
    collector->base = calloc(1, reading_size(plan));
    collector->latest = calloc(1, reading_size(plan));
    collector->values = calloc(plan->count + 1, sizeof *collector->values);
    collector->shares = calloc(plan->count + 1, sizeof *collector->shares);
    collector->histories = calloc(plan->count + 1, sizeof *collector->histories);
    if (!collector->base || !collector->latest || !collector->values || !collector->shares ||
        !collector->histories)
        return false;
    collector->generation = papillon_generation();
    pthread_getcpuclockid(pthread_self(), &collector->thread_clock);
    for (size_t i = collector->set_count; i-- > 0;)
        if (PAPI_start(collector->sets[i].handle) != PAPI_OK)
            collector_give_up(collector, &collector->sets[i]);
    for (size_t i = 0; i < collector->set_count; i++) {
        struct component_set *set = &collector->sets[i];
        set->may_block = plan->events[set->positions[0]]->may_block;
        collector->may_block |= set->may_block;
        set->started_at = clock_of(collector, set);
        warm_up(collector, set);
    }
    sampler_add(collector);
    return true;
}

int collector_bypass(struct collector *collector) {
    const struct plan *plan = collector->plan;
    const struct component_set *set = collector->sets;
    if (collector->set_count != 1 || set->is_multiplexed || set->may_block ||
        set->count != plan->count)
        return PAPI_NULL;
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *event = plan->events[i];
        if (event->is_instant || event->needs_resets || event->data_type == PAPI_DATATYPE_FP64 ||
            event->scope != PAPILLON_SCOPE_THREAD)
            return PAPI_NULL;
    }
    collector->is_bypassed = true;
    return set->handle;
}

/* ---- One set ---- */

typedef int read_fn(int set, long long *values, double *shares);

static int take_sample(const struct collector *collector, const struct component_set *set,
                       read_fn *read, long long *values, double *shares,
                       struct set_sample *sample) {
    *sample = (struct set_sample){0, clock_of(collector, set) - set->started_at, values, shares};
    int status = read(set->handle, values, shares);
    if (collector->plan->has_instants) sample->ticks = ticks_now();
    return status;
}

static int sample_set(struct collector *collector, struct component_set *set, read_fn *read) {
    struct set_sample sample;
    int status = take_sample(collector, set, read, collector->values, collector->shares, &sample);
    for (size_t i = 0; status == PAPI_OK && i < set->count; i++)
        sample_event(collector, set, i, &sample, &collector->histories[set->positions[i]],
                     collector->latest);
    return status;
}

int collector_sample_set(struct collector *collector, struct component_set *set) {
    return sample_set(collector, set, papillon_read_shares);
}

static void copy_set(const struct plan *plan, const struct component_set *set, long long *to,
                     const long long *from) {
    for (size_t at = AT_VALUES; at < reading_width(plan); at += plan->count)
        for (size_t i = 0; i < set->count; i++)
            to[at + set->positions[i]] = from[at + set->positions[i]];
}

/* The library scales a shared counter by its share since the last reset, and the difference of two
 * such estimates says little of the time between them. So each estimate goes into the base, and the
 * set is reset. The same serves an event whose formula is not a sum, or that has an interval. */
static bool needs_reset(const struct collector *collector, const struct component_set *set,
                        enum edge edge) {
    bool does = collector_has_own_turns(collector, set);
    for (size_t i = 0; i < set->count; i++) {
        const struct planned_event *event = collector->plan->events[set->positions[i]];
        if (event->combine >= COMBINE_MAXIMUM)
            does |= edge != EDGE_BETWEEN;
        else
            does |= collector->shares[i] < 1 || event->needs_resets;
    }
    return does;
}

static void move_base(struct collector *collector, struct component_set *set) {
    copy_set(collector->plan, set, collector->base, collector->latest);
    set->reset_at = collector->latest[at_enabled(collector->plan) + set->positions[0]];
}

/* Since the read, this thread has done only the library's work, which is best left out. Anything
 * else has gone on, and none of that may be lost. */
static int reset_set(struct collector *collector, struct component_set *set) {
    if (counts_own_thread(collector, set)) return PAPI_reset(set->handle);
    return sample_set(collector, set, papillon_take_shares);
}

static int read_set(struct collector *collector, struct component_set *set, enum edge edge) {
    int status = collector_sample_set(collector, set);
    if (status != PAPI_OK || !needs_reset(collector, set, edge)) return status;
    version_begin_change(&collector->version);
    status = reset_set(collector, set);
    if (status == PAPI_OK) move_base(collector, set);
    version_end_change(&collector->version);
    return status;
}

/* Gives the set's events no estimate for the time since their latest reading. */
static void skip_interval(const struct collector *collector, const struct component_set *set,
                          long long *reading) {
    const struct plan *plan = collector->plan;
    long long now = clock_of(collector, set) - set->started_at;
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->positions[i];
        long long *enabled = &reading[at_enabled(plan) + position];
        /* Reads that went past the collector have left it no latest values to go on from. */
        long long span = collector->is_bypassed ? LONGER_THAN_ANY_RUN : now - *enabled;
        *enabled = now;
        reading[at_missed(plan) + position] += span;
        reading[at_uncovered(plan) + position] += span;
    }
}

/* A read that fails costs the intervals before and after it. The next one restarts the set, which
 * opens its counters again if they were lost. */
static void read_or_recover(struct collector *collector, struct component_set *set,
                            enum edge edge) {
    if (!set->has_failed && read_set(collector, set, edge) == PAPI_OK) return;
    version_begin_change(&collector->version);
    skip_interval(collector, set, collector->latest);
    move_base(collector, set);
    collector->is_bypassed = false;
    for (size_t i = 0; i < set->count; i++)
        collector->histories[set->positions[i]] = (struct history){.turn_at = set->reset_at};
    if (set->has_failed) {
        papillon_mute_errors();
        PAPI_stop(set->handle, NULL);
        set->has_failed = PAPI_start(set->handle) != PAPI_OK;
        papillon_unmute_errors();
    } else {
        set->has_failed = true;
        problem("a read of %s failed, so its events were not counted for a while: %s",
                collector->plan->events[set->positions[0]]->component_name,
                papillon_error_detail());
    }
    version_end_change(&collector->version);
}

/* ---- All sets ---- */

/* An event without a set misses more than all the time. */
static void begin_reading(const struct collector *collector, long long *reading) {
    const struct plan *plan = collector->plan;
    long long now = ticks_now();
    for (size_t at = AT_VALUES; at < reading_width(plan); at++) reading[at] = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (collector_omits(collector, i)) continue;
        reading[at_enabled(plan) + i] = now;
        reading[at_missed(plan) + i] = reading[at_uncovered(plan) + i] = now + LONGER_THAN_ANY_RUN;
    }
}

/* A level's sample at an edge belongs to the times on both sides of it. */
static void restart_extremes(struct collector *collector) {
    const struct plan *plan = collector->plan;
    reading_clear_extremes(plan, collector->latest);
    for (size_t i = 0; plan->has_instants && i < plan->count; i++)
        if (collector->histories[i].level_at)
            reading_note_extreme(plan, collector->latest, i, collector->histories[i].level);
}

void collector_read(struct collector *collector, enum edge edge, long long *reading) {
    bool is_shared = collector->may_block || collector->ticker.running;
    if (edge != EDGE_START) reading[AT_TICKS] = ticks_now();
    if (is_shared) pthread_mutex_lock(&collector->lock);
    begin_reading(collector, reading);
    for (size_t left = collector->set_count; left > 0; left--) {
        size_t at = edge == EDGE_START ? left - 1 : collector->set_count - left;
        read_or_recover(collector, &collector->sets[at], edge);
        copy_set(collector->plan, &collector->sets[at], reading, collector->latest);
    }
    restart_extremes(collector);
    if (is_shared) pthread_mutex_unlock(&collector->lock);
    if (edge == EDGE_START) reading[AT_TICKS] = ticks_now();
}

/* ---- From other threads and signal handlers ---- */

void collector_refresh(struct collector *collector) {
    if (!collector->may_block || !papillon_hold_sets(collector->generation)) return;
    pthread_mutex_lock(&collector->lock);
    for (size_t i = 0; i < collector->set_count; i++)
        if (collector->sets[i].may_block && !collector->sets[i].has_failed)
            collector_sample_set(collector, &collector->sets[i]);
    pthread_mutex_unlock(&collector->lock);
    papillon_release_sets();
}

/* If the set is being reset, its thread has only just read it, and that reading will do. */
static void peek_at_set(const struct collector *collector, const struct component_set *set,
                        long long *reading) {
    const struct plan *plan = collector->plan;
    long long values[set->count];
    double shares[set->count];
    struct set_sample sample;
    unsigned version = version_before_reading(&collector->version);
    copy_set(plan, set, reading, collector->latest);
    if (set->may_block) return;
    if (set->has_failed ||
        take_sample(collector, set, papillon_read_shares, values, shares, &sample) != PAPI_OK) {
        skip_interval(collector, set, reading);
        return;
    }
    for (size_t i = 0; i < set->count; i++) {
        struct history history = collector->histories[set->positions[i]];
        sample_event(collector, set, i, &sample, &history, reading);
    }
    if (!version_is_unchanged(&collector->version, version))
        copy_set(plan, set, reading, collector->latest);
}

bool collector_peek(const struct collector *collector, long long *reading) {
    if (!papillon_hold_sets(collector->generation)) return false;
    reading[AT_TICKS] = ticks_now();
    begin_reading(collector, reading);
    for (size_t i = 0; i < collector->set_count; i++)
        peek_at_set(collector, &collector->sets[i], reading);
    papillon_release_sets();
    return true;
}
