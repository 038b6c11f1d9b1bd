/* What one sample of an event adds to a reading. */
#include "common/kernel_tick.h"
#include "measure/component_set.h"
#include "measure/reading.h"

#include <math.h>
#include <sys/param.h>

/* A level is taken to change in a straight line from one sample to the next. */
void sample_level(const struct plan *plan, size_t position, struct history sample,
                  struct history *history, long long *reading) {
    const struct planned_event *event = plan->events[position];
    if (sample.level_at && history->level_at) {
        double mean = (value_real(event, history->level) + value_real(event, sample.level)) / 2;
        reading_integrate(plan, reading, position, mean, sample.level_at - history->level_at);
    }
    if (sample.level_at) reading_note_extreme(plan, reading, position, sample.level);
    history->level = sample.level;
    history->level_at = sample.level_at;
}

static long long longest_fair_wait(const struct plan *plan, const long long *reading) {
    long long turns = 2;
    for (size_t i = 0; i < plan->count; i++)
        turns += plan->events[i]->may_take_turns && !plan_continues_group(plan, i) &&
                 reading[at_missed(plan) + i] > 0;
    return turns * LONGEST_TICK;
}

/* With `reading` as it was before this sample. A share and the set's clock are not read at one
 * instant, so an event without a turn may seem to have counted for a trace of the time. */
static void watch_turns(const struct plan *plan, size_t position, long long clock, long long missed,
                        struct history *history, long long *reading) {
    enum { TRACE = 200 };
    long long before = reading[at_enabled(plan) + position], step = clock - before;
    if (step <= 0) return;
    long long missed_now = missed - reading[at_missed(plan) + position];
    if (step - missed_now > step / TRACE) {
        /* The turn may have ended that much earlier. A fair wait has a tick to spare for it. */
        history->turn_at = clock - MAX(0, MIN(missed_now, LONGEST_TICK));
        return;
    }
    long long fair = longest_fair_wait(plan, reading), wait = clock - history->turn_at;
    if (wait > fair)
        reading[reading_at(plan, PART_STARVED) + position] += wait - step > fair ? step : wait;
}

void sample_event(const struct collector *collector, const struct component_set *set, size_t index,
                  const struct set_sample *sample, struct history *history, long long *reading) {
    const struct plan *plan = collector->plan;
    const long long *base = collector->base;
    size_t position = set->positions[index], value = AT_VALUES + position;
    size_t missed = at_missed(plan) + position, uncovered = at_uncovered(plan) + position;
    const struct planned_event *event = plan->events[position];
    double share = sample->shares[index];
    long long counted = share > 0 ? sample->values[index] : 0;
    bool is_number = share > 0 && isfinite(value_real(event, counted));

    if (event->combine == COMBINE_MEAN) {
        struct history level = {counted, .level_at = is_number ? sample->ticks : 0};
        sample_level(plan, position, level, history, reading);
    } else if (event_is_extreme(event)) {
        if (is_number) reading_note_extreme(plan, reading, position, counted);
        share = 1; /* an interval in which nothing happened has no extreme, and lacks none */
    } else if (event->combine == COMBINE_NONE) {
        size_t intervals = reading_at(plan, PART_WEIGHT) + position;
        reading[intervals] = base[intervals] + 1;
    }
    long long span = sample->clock - set->reset_at;
    long long all_missed = base[missed] + span - (long long)(share * (double)span);
    if (event->may_take_turns && set->is_multiplexed)
        watch_turns(plan, position, sample->clock, all_missed, history, reading);
    reading[value] = event->is_level ? counted : value_add(event, base[value], 1, counted);
    reading[at_enabled(plan) + position] = sample->clock;
    reading[missed] = all_missed;
    reading[uncovered] = base[uncovered] + (share > 0 ? 0 : span);
}
