#include "papi_stat/turn_pool.h"

#include "common/kernel_tick.h"
#include "measure/reading.h"

#include <sys/param.h>

/* Returns what to add to the step's `value`. */
static double pool_step(struct turn_pool *pool, double value, double enabled, double missed) {
    double scaled_in = value * missed / enabled;
    pool->open.count += value - scaled_in;
    pool->open.running += enabled - missed;
    pool->missed += missed;
    double running = pool->closed.running + pool->open.running;
    double fill =
        running > 0 ? pool->missed * (pool->closed.count + pool->open.count) / running : 0;
    double change = fill - pool->filled - scaled_in;
    pool->filled = fill;
    if (pool->open.running >= LONGEST_TICK) { /* a whole turn */
        pool->closed = pool->open;
        pool->open = (struct turns){0};
        pool->missed = pool->filled = 0;
    }
    return change;
}

/* Gives the change in the event's data type, and keeps what rounding leaves for the next. */
static long long bits_of(const struct planned_event *event, struct turn_pool *pool, double change) {
    long long bits = value_bits(event, change + pool->remainder);
    pool->remainder += change - value_real(event, bits);
    return bits;
}

void turn_pools_revise(const struct plan *plan, struct turn_pool *pools, long long *step) {
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_event *event = plan->events[i];
        struct turn_pool *pool = &pools[i];
        long long *value = &step[AT_VALUES + i], *uncovered = &step[at_uncovered(plan) + i];
        long long enabled = step[at_enabled(plan) + i];
        if (!event->may_take_turns || event->combine != COMBINE_SUM || enabled <= 0) continue;
        long long missed = MIN(MAX(step[at_missed(plan) + i], 0), enabled);
        double change = pool_step(pool, value_real(event, *value), (double)enabled, (double)missed);
        *value = value_add(event, *value, 1, bits_of(event, pool, change));
        pool->uncovered += *uncovered;
        if (pool->closed.running + pool->open.running > 0) {
            *uncovered -= pool->uncovered;
            pool->uncovered = 0;
        }
    }
}
