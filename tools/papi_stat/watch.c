#include "papi_stat/watch.h"

#include "measure/regions/choices.h"
#include "papi_stat/output.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

/* All times are nanoseconds of PAPI_get_real_nsec. */
#define MILLISECOND 1000000LL
#define SECOND 1000000000LL
#define NEVER LLONG_MAX

/* ---- Checkpoints ---- */

/* A signal gets one at once, and more follow while the command takes its time to end. */
static const long long AFTER_WARNING = SECOND, LEAST_GAP = 20 * MILLISECOND;
static const long long LONGEST_NOTICE = 120 * SECOND;
/* A command that has not ended this long after a signal may have to be killed. */
static const long long GRACE = 200 * MILLISECOND;

static struct {
    long long period, due, last; /* the first is 0 for none but those after signals */
    long long warned_at;         /* or 0 */
} checkpoints;

static void plan_checkpoint(long long now) {
    long long wait = checkpoints.period;
    if (checkpoints.warned_at && now < checkpoints.warned_at + LONGEST_NOTICE) {
        long long sooner = now < checkpoints.warned_at + GRACE ? GRACE : AFTER_WARNING;
        wait = wait ? MIN(wait, sooner) : sooner;
    }
    checkpoints.due = wait ? now + wait : NEVER;
}

static void note_warning(long long now) {
    if (!checkpoints.warned_at || now > checkpoints.warned_at + SECOND) checkpoints.warned_at = now;
    checkpoints.due = MIN(checkpoints.due, checkpoints.last + LEAST_GAP);
}

/* Part of a run does not belong in the mean of whole ones. */
static void make_checkpoint(struct meter *meter, const struct runs *runs, long long now) {
    bool is_urgent = checkpoints.warned_at && now >= checkpoints.warned_at + GRACE;
    struct sample so_far = meter_take(meter, SPAN_RUN);
    output_checkpoint(runs->count ? runs->samples : &so_far, MAX(runs->count, 1), is_urgent);
    free(so_far.growth);
    checkpoints.last = PAPI_get_real_nsec();
    plan_checkpoint(now);
}

/* ---- The run ---- */

/* Counters that wrap, and topdown's coarse fractions, must be read now and then, and events that
 * take turns often. With many threads or CPUs, that may still take only a small part of the time.
 */
static long long time_between_reads(const struct plan *plan, long long last_read_took) {
    bool takes_turns = false;
    for (size_t i = 0; i < plan->count; i++) takes_turns |= plan->events[i]->may_take_turns;
    return MIN(takes_turns ? MAX(COLLECTOR_WATCH_NANOSECONDS, 20 * last_read_took) : NEVER,
               2 * SECOND);
}

static double seconds_of(struct timeval time) {
    return (double)(time.tv_sec * 1000000 + time.tv_usec) / 1e6;
}

static bool put_out_interval(struct meter *meter, long long since_start) {
    struct sample interval = meter_take(meter, SPAN_INTERVAL);
    bool is_wanted = output_interval(&interval, (double)since_start / 1e9);
    free(interval.growth);
    return is_wanted;
}

static void add_run(struct meter *meter, const struct child *child, struct runs *runs) {
    struct sample run = meter_take(meter, SPAN_RUN);
    meter_explain(meter, &run);
    if (meter->named.has_usage) {
        run.user = seconds_of(child->usage.ru_utime);
        run.system = seconds_of(child->usage.ru_stime);
    }
    runs->samples = tool_resize(runs->samples, runs->count + 1, sizeof *runs->samples);
    runs->samples[runs->count++] = run;
}

void watch_run(struct meter *meter, struct child *child, long long interval, struct runs *runs) {
    meter_start(meter);
    long long start = PAPI_get_real_nsec(), interval_due = interval ? start + interval : NEVER;
    if (runs->count == 0) {
        checkpoints.period = (long long)(choices_checkpoint_seconds() * 1e9);
        plan_checkpoint(start);
    }
    child_release(child);
    for (long long now = start, cost = 0, goes_on = true; goes_on;) {
        long long read_due = now + time_between_reads(&meter->plan, cost);
        long long due = MIN(MIN(interval_due, checkpoints.due), read_due);
        enum news news = child_wait_until(child, due);
        goes_on = news != NEWS_END;
        now = PAPI_get_real_nsec();
        bool is_edge = !goes_on || now >= interval_due;
        cost = -PAPI_get_virt_nsec();
        meter_read(meter, is_edge ? EDGE_END : EDGE_BETWEEN);
        cost += PAPI_get_virt_nsec();
        if (news == NEWS_WARNING) note_warning(now);
        if (interval && is_edge) {
            /* With no command, there is nothing to wait for once the reader has gone. */
            goes_on &= put_out_interval(meter, now - start) || child->pid;
            interval_due = now + interval - (now - start) % interval;
        }
        if (goes_on && now >= checkpoints.due) make_checkpoint(meter, runs, now);
    }
    add_run(meter, child, runs);
}
