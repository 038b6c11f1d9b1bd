/* The collectors of one run: one for a command or for all CPUs, or one for each thread or CPU. */
#ifndef TOOLS_PAPI_STAT_METER_H
#define TOOLS_PAPI_STAT_METER_H

#include "papi_stat/subject.h"
#include "papi_stat/summary.h"
#include "papi_stat/task_clock.h"
#include "papi_stat/turn_pool.h"

struct meter_settings {
    text_list_t events, groups;
    const char *metrics; /* the vendor's, or NULL */
    struct subject subject;
};

/* What has been counted since the run began, and since the interval did. */
enum span { SPAN_RUN, SPAN_INTERVAL, SPANS };

struct meter {
    const struct meter_settings *settings;
    struct plan plan; /* made when it is first opened, as is the next */
    struct named_events named;
    bool is_planned, lacks_hardware;
    size_t count;
    struct metered {
        struct collector collector;
        struct task_clock task_clock;
        long long *previous, *latest; /* readings */
        long long *sums[SPANS], clock_marks[SPANS];
        struct turn_pool *pools;
    } * *targets;
};

/* `command` is the process that is about to exec. Fails the tool if nothing asked for counts. */
void meter_open(struct meter *meter, const struct meter_settings *settings, int command);
void meter_start(struct meter *meter);
void meter_read(struct meter *meter, enum edge edge);

/* What was counted up to the latest read. Taking an interval begins the next. */
struct sample meter_take(struct meter *meter, enum span span);

/* Says why the run's events lack values, if they do. */
void meter_explain(const struct meter *meter, const struct sample *run);

void meter_stop(struct meter *meter);

#endif
