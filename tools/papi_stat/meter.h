/* The collectors of one run: one for a command or all CPUs, and one for each thread of an
 * attached process. */
#ifndef TOOLS_PAPI_STAT_METER_H
#define TOOLS_PAPI_STAT_METER_H

#include "common/command/tool.h"
#include "papi_stat/task_clock.h"

struct meter_settings {
    text_list_t events, groups;
    long long process; /* to attach to, or 0 */
    bool all_cpus;
};

enum mark { MARK_START, MARK_INTERVAL, MARK_LATEST, MARKS };

struct meter {
    struct plan plan; /* made when it is first opened */
    bool is_planned, lacks_hardware;
    size_t count;
    struct metered {
        struct collector collector;
        struct task_clock task_clock;
        long long *readings[MARKS];
    } * threads;
};

/* `command` is the process that is about to exec. Fails the tool if nothing asked for counts. */
void meter_open(struct meter *meter, const struct meter_settings *settings, int command);
void meter_start(struct meter *meter);
void meter_read(struct meter *meter);

/* Returns the growth from a mark to the latest reading, allocated, and moves the mark there. */
long long *meter_take(struct meter *meter, enum mark mark);

void meter_stop(struct meter *meter);

#endif
