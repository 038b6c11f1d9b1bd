/* The life of a set in one thread. */
#include "clauses.h"
#include "resources.h"
#include "sets.h"

#include <string.h>

enum { ROUNDS = 20, INIT_ROUNDS = 4 };

static void check_extend(void) {
    struct set set;
    if (!try_open_set(&set, 0, 1)) broken("it cannot open one event alone: %s", last_reason());
    while (set.shared.count < chosen.count) {
        count_once(&set);
        size_t first = set.shared.count++;
        PERFORM(extend, &set.shared, first);
        set.has_been_read = false;
    }
    count_once(&set);
    close_set(&set);
}

void check_opening(void) {
    long inheritable = holdings_now().of[DESCRIPTORS_KEPT_ON_EXEC];
    start_plugin();
    choose_events();
    struct set all, one;
    open_set(&all);
    count_once(&all);
    if (holdings_now().of[DESCRIPTORS_KEPT_ON_EXEC] > inheritable)
        broken("it has a descriptor that is not close-on-exec; use O_CLOEXEC");
    /* A second set may be refused, but it may not disturb the first. */
    for (size_t i = 0; i < chosen.count; i++) {
        if (!try_open_set(&one, i, 1)) continue;
        count_once(&one);
        close_set(&one);
        count_once(&all);
    }
    start_set(&all);
    close_set(&all);
    if (plugin.extend) check_extend();
    finish_plugin();
}

static void check_stays_still(struct set *set) {
    if (!(set->shared.traits & PAPI_TRAIT_STILL_WHEN_STOPPED)) return;
    papi_sample_t before[MAX_CHOSEN];
    memcpy(before, set->last, sizeof before);
    do_some_work();
    read_set(set);
    for (size_t i = 0; i < set->shared.count; i++)
        if (set->events[i]->kind == PAPI_KIND_COUNTER && set->last[i].value != before[i].value)
            broken("%s moved while stopped, or did not begin at 0, despite "
                   "PAPI_TRAIT_STILL_WHEN_STOPPED",
                   set->events[i]->name);
}

void check_restart(void) {
    start_plugin();
    for (int session = 0; session < 2; session++) {
        if (session > 0 && !init_plugin()) broken("init failed after fini: %s", last_reason());
        choose_events();
        struct set set;
        open_set(&set);
        for (int round = 0; round < ROUNDS; round++) {
            check_stays_still(&set);
            count_once(&set);
            start_set(&set);
            read_set(&set);
            PERFORM(stop, &set.shared);
            read_set(&set);
        }
        close_set(&set);
        finish_plugin();
    }
}

/* The shortcut's totals must lie between those of two ordinary reads. */
static void check_read_since(struct set *set) {
    long long baseline[MAX_CHOSEN], values[MAX_CHOSEN];
    size_t count = set->shared.count;
    for (size_t i = 0; i < count; i++) {
        const papi_event_t *event = set->events[i];
        if (event->kind != PAPI_KIND_COUNTER || event->data_type == PAPI_DATATYPE_FP64 ||
            event->wrap)
            return;
        baseline[i] = (long long)set->last[i].value;
    }
    papillon_clear_error();
    now_in("read_since");
    if (!succeeded("read_since", set->shared.read_since(&set->shared, values, baseline)))
        broken("read_since failed: %s", last_reason());
    read_set(set);
    for (size_t i = 0; i < count; i++)
        if ((uint64_t)values[i] > set->last[i].value - (uint64_t)baseline[i])
            broken("read_since and read disagree on %s", set->events[i]->name);
}

void check_reads(void) {
    start_plugin();
    choose_events();
    struct set set;
    open_set(&set);
    read_set(&set);
    start_set(&set);
    /* Often enough for a plugin that changes to a faster way of reading as it goes. */
    for (int round = 0; round < 5 * ROUNDS; round++) {
        do_some_work();
        read_set(&set);
        read_set(&set);
        if (set.shared.read_since && !may_block_in_read()) check_read_since(&set);
    }
    close_set(&set);
}

static void use_a_set(void) {
    struct set set;
    open_set(&set);
    count_once(&set);
    close_set(&set);
}

static void use_the_plugin(void) {
    if (!init_plugin()) return;
    struct event_list listed = list_events(NULL);
    event_list_free(&listed);
    finish_plugin();
}

void check_leaks(void) {
    load_plugin();
    check_rounds_take_nothing(use_the_plugin, INIT_ROUNDS, "init, list and fini");
    if (!init_plugin()) untried("unavailable on this machine: %s", last_reason());
    struct event_list listed = list_events(NULL);
    bool has_events = listed.count > 0;
    event_list_free(&listed);
    if (!has_events) return;
    choose_events();
    check_rounds_take_nothing(use_a_set, ROUNDS, "open, start, read, stop and close");
}
