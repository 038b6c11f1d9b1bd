#include "metrics.h"

#include "common/ascii.h"
#include "common/command/tool.h"
#include "common/event_tables/metrics.h"
#include "encoding.h"
#include "omissions.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

/* With the PMU and the flags, these leave a row some room for its description. */
enum { MAX_FORMULA = 4096, MAX_FIELD = 512 };

typedef struct {
    const char *name, *formula;
    char pmu[ENCODING_SIZE];
    size_t position;
    const json_t *entry;
} row_t;

static const char *problem_of(const row_t *row) {
    static const char *const keys[] = {"MetricName", "MetricGroup", "ScaleUnit", "MetricThreshold"};
    if (!row->name || !ascii_is_word(*row->name)) return "it has no MetricName";
    if (!row->formula || !row->formula[strspn(row->formula, " \t\r\n")])
        return "it has no MetricExpr";
    if (strlen(row->formula) > MAX_FORMULA) return "its MetricExpr has over 4096 bytes";
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_string_length(json_object_get(row->entry, keys[i])) > MAX_FIELD)
            return "its name, groups, unit or threshold has over 512 bytes";
    return NULL;
}

static size_t gather_rows(const source_table_t *table, row_t *rows) {
    size_t count = 0, i;
    json_t *entry;
    json_array_foreach(table->entries, i, entry) {
        row_t *row = &rows[count];
        *row =
            (row_t){entry_text(entry, "MetricName"), entry_text(entry, "MetricExpr"), "", i, entry};
        /* Some old events have a formula but no name for it. */
        if (!row->name && (!row->formula || entry_text(entry, "EventName"))) continue;
        name_pmu(entry, table->architecture, row->pmu);
        const char *problem = problem_of(row);
        if (problem)
            leave_out(table->name, row->name ? row->name : row->formula, "%s", problem);
        else
            count++;
    }
    return count;
}

/* Metrics for devices of different identifiers may share a name. */
static int compare_metrics(const row_t *one, const row_t *other) {
    const char *ours = entry_fact(one->entry, "Compat"),
               *theirs = entry_fact(other->entry, "Compat");
    int order = ascii_compare(one->name, other->name);
    if (order == 0) order = strcmp(one->pmu, other->pmu);
    return order ? order : strcmp(ours ? ours : "", theirs ? theirs : "");
}

static int compare_rows(const void *first, const void *second) {
    const row_t *one = first, *other = second;
    int order = compare_metrics(one, other);
    return order ? order : one->position < other->position ? -1 : 1;
}

static void write_row(FILE *file, const row_t *row, bool facts_only) {
    const json_t *entry = row->entry;
    char flags[OUTPUT_FLAGS_SIZE] = "";
    output_flag(flags, "constraint", entry_fact(entry, "MetricConstraint"));
    output_flag(flags, "no_group", entry_fact(entry, "MetricgroupNoGroup"));
    output_flag(flags, "default_group", entry_fact(entry, "DefaultMetricgroupName"));
    output_flag(flags, "compat", entry_fact(entry, "Compat"));
    const char *fields[] = {row->name,
                            row->pmu,
                            row->formula,
                            entry_text(entry, "MetricGroup"),
                            entry_text(entry, "ScaleUnit"),
                            entry_text(entry, "MetricThreshold"),
                            flags,
                            facts_only ? NULL : entry_description(entry)};
    output_row(file, fields, COUNT_OF(fields));
}

static void write_groups(FILE *file, json_t *descriptions) {
    const char *name;
    json_t *text;
    json_object_foreach(descriptions, name, text) {
        const char *fields[] = {name, METRIC_TABLE_GROUP,     "", "", "", "",
                                "",   json_string_value(text)};
        if (ascii_is_word(*name) && strlen(name) <= MAX_FIELD)
            output_row(file, fields, COUNT_OF(fields));
    }
}

size_t write_metrics(const source_table_t *table, bool facts_only) {
    row_t *rows = tool_allocate(json_array_size(table->entries) + 1, sizeof *rows);
    size_t count = gather_rows(table, rows), written = 0;
    qsort(rows, count, sizeof *rows, compare_rows);
    FILE *file = output_open(table->name, METRIC_TABLE_SUFFIX, METRIC_TABLE_HEADER);
    for (const row_t *row = rows, *last = NULL; row < rows + count; row++) {
        if (!last || compare_metrics(last, row) != 0) {
            write_row(file, last = row, facts_only);
            written++;
        } else if (strcmp(last->formula, row->formula) != 0) {
            leave_out(table->name, row->name, "an earlier metric has its name and another formula");
        }
    }
    if (!facts_only) write_groups(file, table->group_descriptions);
    output_close(file);
    free(rows);
    return written;
}
