/* The metrics of one table. Their formulas are in perf's language, as the vendor wrote them. */
#ifndef COMMON_EVENT_TABLES_METRICS_H
#define COMMON_EVENT_TABLES_METRICS_H

#include "common/event_tables/tables.h"

#define METRIC_TABLE_SUFFIX "metrics"
#define METRIC_TABLE_HEADER "# Papillon metric table, format 1"
/* In place of the PMU, in a row that only describes a group of metrics. */
#define METRIC_TABLE_GROUP "group"

/* The columns of a row. None is NULL. */
typedef struct {
    const char *name;
    const char *pmu; /* as an event's; a hybrid CPU has a row for each kind of core */
    const char *formula;
    const char *groups;    /* "TopdownL2;tma_L2_group" */
    const char *scale;     /* a factor and a unit, such as "100%" */
    const char *threshold; /* a formula that holds when the value deserves attention */
    const char *flags;     /* see vendor_flag: constraint, no_group, default_group and compat */
    const char *description;
} vendor_metric_t;

/* The metric's texts last until it returns. A result other than 0 ends the visit, which then
 * returns it. */
typedef int vendor_metric_fn(const vendor_metric_t *metric, void *context);

/* Visits the metrics in the order of their names. */
int event_table_visit_metrics(event_table_t *table, vendor_metric_fn *visit, void *context);

/* Visits the groups that the vendor describes. Each has just a name and a description. */
int event_table_visit_groups(event_table_t *table, vendor_metric_fn *visit, void *context);

#endif
