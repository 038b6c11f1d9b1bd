/* What a run measures: events of any components, and metrics over them. */
#ifndef MEASURE_PLAN_H
#define MEASURE_PLAN_H

#include <papillon.h>
#include <stdbool.h>

enum { MOST_EVENTS = 512 };

/* How an event's values over several intervals give that over all. The last three are computed by
 * the plugin for an interval. */
enum combine {
    COMBINE_SUM,
    COMBINE_LAST, /* a counter's total, with `=instant` */
    COMBINE_MEAN, /* a level: its last value, and a mean and a peak from samples */
    COMBINE_MAXIMUM,
    COMBINE_MINIMUM,
    COMBINE_NONE /* a mean or a ratio of unknown weight: it has a value only for one interval */
};

struct planned_event {
    char *name;       /* what finds it again, also after PAPI_shutdown */
    char *key;        /* its name in output */
    char *definition; /* see definition.h */
    char component_name[PAPI_MAX_STR_LEN], unit[PAPI_MIN_STR_LEN];
    int code; /* good only while the plan is being made */
    int component, data_type;
    int own_scope, scope;          /* PAPILLON_SCOPE_*: by itself, and on the plan's target */
    char device[PAPI_MAX_STR_LEN]; /* or "" */
    double scale;
    unsigned counter_group; /* those with the same number take their turns together; 0 for none */
    bool is_level;          /* the library gives a level, not a total */
    bool needs_resets;      /* each interval must be evaluated on its own */
    bool is_instant;        /* it is not summed */
    bool may_take_turns;    /* with other events of the same task or CPU */
    bool may_block;         /* its component cannot be read in a signal handler */
    enum combine combine;
};

static inline bool event_is_extreme(const struct planned_event *event) {
    return event->combine == COMBINE_MAXIMUM || event->combine == COMBINE_MINIMUM;
}

struct planned_metric {
    struct planned_metric *next;
    const char *name, *group, *unit, *formula;
    /* Of a node of the topdown tree, as in common/topdown/tree.h; NULL for any other metric. */
    const char *parent, *threshold, *pmu;
    papillon_metric_t *compiled;
    size_t term_count;
    papillon_term_t terms[]; /* those of one variable are adjacent */
};

/* Starts zeroed. */
struct plan {
    size_t count;
    struct planned_event *events[MOST_EVENTS];
    struct planned_metric *metrics;
    bool has_instants;
    bool asks_for_tree; /* as such, and not only for metrics that are in it */
    unsigned counter_groups, open_counter_group; /* the last number given; the one being filled */
};

struct collector;

/* Adds an event to the plan and to the plan's first collector, unless it is there. Returns its
 * position, or -1 with the reason in collector->refusal. */
enum value_choice { VALUE_NATURAL, VALUE_DELTA, VALUE_INSTANT };
int plan_add_event(struct plan *plan, struct collector *collector, const char *name,
                   enum value_choice choice);

/* The same, with `label` as its key. Any key that is taken gains a number, as in `cycles#2`. */
int plan_add_labelled_event(struct plan *plan, struct collector *collector, const char *name,
                            enum value_choice choice, const char *label);

/* The events that are added in between count at the same times as the others of their component,
 * even those that the plan has already. One that does not fit is refused with collector->is_full.
 * Where nothing takes turns, this changes nothing. */
void plan_begin_counter_group(struct plan *plan, const struct collector *collector);
void plan_end_counter_group(struct plan *plan);
/* Ends it too, but takes back its events and the metrics that use them. */
void plan_drop_counter_group(struct plan *plan, struct collector *collector);

/* Copies the texts and terms of `metric`. One whose name is taken by another formula is renamed
 * after its group. */
void plan_add_metric(struct plan *plan, const struct planned_metric *metric,
                     const papillon_term_t *terms);

/* Takes the metric that `*link` points to out of its list, and frees it. */
void plan_remove_metric(struct planned_metric **link);

/* For a plan on the heap that no collector uses. */
void plan_free(struct plan *plan);

/* Whether the event takes its turns with the one before it. */
static inline bool plan_continues_group(const struct plan *plan, size_t position) {
    unsigned group = plan->events[position]->counter_group;
    return group && position > 0 && plan->events[position - 1]->counter_group == group;
}

#endif
