/* Reads in the background what the reads at a measurement's edges would miss: how levels change,
 * and whether a thread's multiplexed events still get their turns. */
#include "measure/component_set.h"
#include "measure/problems.h"

#include <stdlib.h>
#include <string.h>

enum { PERIOD_NANOSECONDS = 50000000 };

/* All threads of a process have a set for the same sensors, and one read serves them all. Only the
 * sampling thread uses this. */
static struct {
    const struct planned_event *event;
    long long nanoseconds;
    struct history sample;
} recent[MOST_EVENTS];

static bool is_level(const struct collector *collector, size_t position) {
    return collector->plan->events[position]->combine == COMBINE_MEAN;
}

static bool has_level(const struct collector *collector, const struct component_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (is_level(collector, set->positions[i])) return true;
    return false;
}

static bool needs_samples(const struct collector *collector, const struct component_set *set) {
    return has_level(collector, set) || collector_has_own_turns(collector, set);
}

static bool take_recent(struct collector *collector, const struct component_set *set,
                        long long now) {
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->positions[i];
        if (!is_level(collector, position)) continue;
        if (recent[position].event != collector->plan->events[position] ||
            now - recent[position].nanoseconds >= PERIOD_NANOSECONDS)
            return false;
        struct history *history = &collector->histories[position];
        if (recent[position].sample.level_at > history->level_at)
            sample_level(collector->plan, position, recent[position].sample, history,
                         collector->latest);
    }
    return true;
}

static void sample(struct collector *collector, struct component_set *set) {
    bool is_common = collector->target.kind == TARGET_OWN_THREAD && !set->is_of_thread;
    if (is_common && take_recent(collector, set, PAPI_get_real_nsec())) return;
    if (collector_sample_set(collector, set) != PAPI_OK || !is_common) return;
    long long now = PAPI_get_real_nsec();
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->positions[i];
        recent[position].event = collector->plan->events[position];
        recent[position].nanoseconds = now;
        recent[position].sample = collector->histories[position];
    }
}

/* The libraries beneath a plugin take themselves down in exit handlers of their own. */
static atomic_bool is_exiting;
static void note_exit(void) { is_exiting = true; }
static void watch_for_exit(void) { atexit(note_exit); }

/* A collector that is locked is being read anyway. */
static void tick(void *context) {
    struct collector *collector = context;
    if (is_exiting || !papillon_hold_sets(collector->generation)) return;
    if (pthread_mutex_trylock(&collector->lock) == 0) {
        papillon_mute_errors();
        for (size_t i = 0; i < collector->set_count; i++)
            if (!collector->sets[i].has_failed && needs_samples(collector, &collector->sets[i]))
                sample(collector, &collector->sets[i]);
        papillon_unmute_errors();
        pthread_mutex_unlock(&collector->lock);
    }
    papillon_release_sets();
}

void sampler_add(struct collector *collector) {
    bool is_needed = false;
    for (size_t i = 0; i < collector->set_count; i++)
        is_needed |= needs_samples(collector, &collector->sets[i]);
    if (!is_needed) return;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);
    collector->ticker = (struct ticker){tick, collector, PERIOD_NANOSECONDS / 1e9, .running = true};
    int error = papi_ticker_add(&collector->ticker);
    if (error)
        problem("cannot start a thread to sample in the background, so a level's mean and peak "
                "are those of its readings at each begin and end: %s",
                strerror(error));
}

void sampler_remove(struct collector *collector) { papi_ticker_remove(&collector->ticker); }
