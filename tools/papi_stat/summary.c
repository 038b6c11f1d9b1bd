#include "papi_stat/summary.h"

#include "common/command/tool.h"

#include <math.h>
#include <stdlib.h>

/* A table has a line for each sample and a column for each row of the summary. */
struct table {
    double *cells;
    size_t lines, columns;
};

static void describe_column(const struct table *table, size_t column, struct row *row) {
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < table->lines; i++) {
        double value = table->cells[i * table->columns + column];
        if (!isfinite(value)) continue;
        count++;
        sum += value;
    }
    row->value = count > 0 ? sum / count : NAN;
    for (size_t i = 0; i < table->lines; i++) {
        double offset = table->cells[i * table->columns + column] - row->value;
        if (isfinite(offset)) squares += offset * offset;
    }
    row->deviation = count > 1 ? sqrt(squares / (count - 1)) : NAN;
}

/* The events, then the three times, then the metrics. */
enum { ELAPSED, USER, SYSTEM, TIMES };

static void evaluate_metrics(const struct plan *plan, double *line) {
    double *result = line + plan->count + TIMES;
    for (const struct planned_metric *metric = plan->metrics; metric; metric = metric->next)
        *result++ = papillon_metric_evaluate(metric->compiled, line, line[plan->count + ELAPSED]);
}

static void label_rows(const struct plan *plan, const struct sample *samples, size_t count,
                       struct row *rows) {
    static const char *const times[] = {"elapsed", "user", "system"};
    struct row *row = rows;
    for (size_t i = 0; i < plan->count; i++, row++) {
        const struct planned_event *event = plan->events[i];
        *row = (struct row){ROW_EVENT,
                            event->key,
                            event->unit,
                            .share = 1,
                            .is_whole = event->data_type != PAPI_DATATYPE_FP64 &&
                                        event->scale == 1 && event->combine != COMBINE_MEAN,
                            .is_node_wide = event->scope == PAPILLON_SCOPE_NODE};
        for (size_t run = 0; run < count; run++)
            row->share = fmin(row->share, reading_estimate(plan, samples[run].growth, i).share);
    }
    for (size_t i = 0; i < TIMES; i++) *row++ = (struct row){ROW_TIME, times[i], "s", .share = 1};
    for (const struct planned_metric *metric = plan->metrics; metric;
         metric = metric->next, row++) {
        *row = (struct row){ROW_METRIC, metric->name, metric->unit, .share = 1};
        for (size_t i = 0; i < metric->term_count; i++) {
            row->share = fmin(row->share, rows[metric->terms[i].position].share);
            row->is_node_wide |= rows[metric->terms[i].position].is_node_wide;
        }
    }
}

struct summary summarise(const struct plan *plan, const struct sample *samples, size_t count,
                         struct tick_length tick) {
    struct table table = {.lines = count, .columns = plan->count + TIMES};
    for (const struct planned_metric *metric = plan->metrics; metric; metric = metric->next)
        table.columns++;
    table.cells = tool_allocate((count + 1) * table.columns, sizeof *table.cells);
    for (size_t i = 0; i < count; i++) {
        double *line = table.cells + i * table.columns, *times = line + plan->count;
        reading_scale(plan, samples[i].growth, line);
        times[ELAPSED] = round((double)samples[i].growth[AT_TICKS] * tick.nanoseconds) / 1e9;
        times[USER] = samples[i].user;
        times[SYSTEM] = samples[i].system;
        evaluate_metrics(plan, line);
    }

    struct row *rows = tool_allocate(table.columns, sizeof *rows);
    label_rows(plan, samples, count, rows);
    double *means = table.cells + count * table.columns;
    for (size_t i = 0; i < table.columns; i++) {
        describe_column(&table, i, &rows[i]);
        means[i] = rows[i].value;
    }
    evaluate_metrics(plan, means); /* a ratio of the means, not a mean of ratios */

    struct summary summary = {rows, .runs = count, .at = NAN};
    for (size_t i = 0; i < table.columns; i++) {
        struct row row = rows[i];
        row.value = isfinite(means[i]) ? means[i] : NAN;
        if (isnan(row.value) && row.kind == ROW_TIME) continue;
        if (!isnan(row.value) && row.is_whole && count == 1)
            value_text(plan->events[i], reading_estimate(plan, samples->growth, i), row.text);
        else if (!isnan(row.value))
            number_text(row.value, row.text);
        rows[summary.count++] = row;
    }
    free(table.cells);
    return summary;
}
