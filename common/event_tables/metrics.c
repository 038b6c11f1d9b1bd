#include "common/event_tables/metrics.h"

#include "common/event_tables/lines.h"

#include <string.h>

static vendor_metric_t split_row(char *row) {
    vendor_metric_t metric;
    const char **columns[] = {&metric.name,   &metric.pmu,        &metric.formula,
                              &metric.groups, &metric.scale,      &metric.threshold,
                              &metric.flags,  &metric.description};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        *columns[i] = table_row_field(&row);
    return metric;
}

static int visit_rows(event_table_t *table, bool groups, vendor_metric_fn *visit, void *context) {
    char path[PATH_MAX], line[TABLE_LINE_SIZE];
    event_table_path(table, METRIC_TABLE_SUFFIX, path);
    FILE *file;
    int result = table_file_open(table, path, METRIC_TABLE_HEADER, &file);
    if (result != PAPI_OK) return result == PAPI_ENOEVNT ? PAPI_EINVAL : result;
    while (result == PAPI_OK && (result = table_file_row(table, path, file, line)) > 0) {
        vendor_metric_t metric = split_row(line);
        bool is_group = strcmp(metric.pmu, METRIC_TABLE_GROUP) == 0;
        if (!is_group && !*metric.formula)
            result = table_fail(table, PAPI_EINVAL, "%s gives %.80s no formula", path, metric.name);
        else
            result = is_group == groups ? visit(&metric, context) : PAPI_OK;
    }
    fclose(file);
    return result;
}

int event_table_visit_metrics(event_table_t *table, vendor_metric_fn *visit, void *context) {
    return visit_rows(table, false, visit, context);
}

int event_table_visit_groups(event_table_t *table, vendor_metric_fn *visit, void *context) {
    return visit_rows(table, true, visit, context);
}
