#include "papi_stat/summary.h"

#include "common/command/tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* The columns are the events, then the three times, then the metrics. */
static void evaluate_metrics(const struct plan *plan, double *line) {
    double *result = line + plan->count + TIME_KINDS;
    for (const struct planned_metric *metric = plan->metrics; metric; metric = metric->next)
        *result++ =
            papillon_metric_evaluate(metric->compiled, line, line[plan->count + TIME_ELAPSED]);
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
                            .peak = NAN,
                            .is_whole = event->data_type != PAPI_DATATYPE_FP64 &&
                                        event->scale == 1 && event->combine != COMBINE_MEAN,
                            .is_node_wide = event->own_scope == PAPILLON_SCOPE_NODE};
        for (size_t run = 0; run < count; run++) {
            struct estimate estimate = reading_estimate(plan, samples[run].growth, i);
            row->share = fmin(row->share, estimate.share);
            row->is_starved |= estimate.is_starved;
            row->peak =
                fmax(row->peak, reading_level(plan, samples[run].growth, i).peak * event->scale);
        }
    }
    for (size_t i = 0; i < TIME_KINDS; i++)
        *row++ = (struct row){ROW_TIME, times[i], "s", .share = 1, .peak = NAN};
    for (const struct planned_metric *metric = plan->metrics; metric;
         metric = metric->next, row++) {
        *row = (struct row){ROW_METRIC, metric->name, metric->unit, .share = 1, .peak = NAN};
        for (size_t i = 0; i < metric->term_count; i++) {
            row->share = fmin(row->share, rows[metric->terms[i].position].share);
            row->is_node_wide |= rows[metric->terms[i].position].is_node_wide;
        }
    }
}

static struct table tabulate(const struct plan *plan, const struct sample *samples, size_t count,
                             struct tick_length tick) {
    struct table table = {.lines = count, .columns = plan->count + TIME_KINDS};
    for (const struct planned_metric *metric = plan->metrics; metric; metric = metric->next)
        table.columns++;
    table.cells = tool_allocate((count + 1) * table.columns, sizeof *table.cells);
    for (size_t i = 0; i < count; i++) {
        double *line = table.cells + i * table.columns, *times = line + plan->count;
        reading_scale(plan, samples[i].growth, line);
        times[TIME_ELAPSED] = round((double)samples[i].growth[AT_TICKS] * tick.nanoseconds) / 1e9;
        times[TIME_USER] = samples[i].user;
        times[TIME_SYSTEM] = samples[i].system;
        evaluate_metrics(plan, line);
    }
    return table;
}

static bool has_event_row(const struct summary *summary, const char *name) {
    for (const struct row *row = summary->rows; row < summary->rows + summary->count; row++)
        if (row->kind == ROW_EVENT && strcmp(row->name, name) == 0) return true;
    return false;
}

static void add_named_times(struct summary *summary, const struct named_events *named,
                            const struct row times[TIME_KINDS]) {
    for (const struct named_event *event = named->items; event < named->items + named->count;
         event++) {
        if (event->time == NO_TIME || has_event_row(summary, event->label)) continue;
        struct row *row = &summary->rows[summary->count++];
        *row = (struct row){ROW_EVENT,
                            event->label,
                            "ns",
                            round(times[event->time].value * 1e9),
                            .deviation = times[event->time].deviation * 1e9,
                            .share = 1,
                            .peak = NAN,
                            .is_whole = true};
        if (isnan(row->value)) continue;
        row->nanoseconds = row->value;
        snprintf(row->text, sizeof row->text, "%.0f", row->value);
    }
}

/* `cpus` is the number of whole CPUs that the samples cover. */
static struct summary summarise_target(const struct measured *measured,
                                       const struct sample *samples, size_t count,
                                       struct tick_length tick, size_t cpus) {
    const struct plan *plan = measured->plan;
    struct table table = tabulate(plan, samples, count, tick);
    struct row *rows = tool_allocate(table.columns + measured->named->time_count, sizeof *rows);
    label_rows(plan, samples, count, rows);
    double *means = table.cells + count * table.columns, busy = 0;
    for (size_t i = 0; i < table.columns; i++) {
        describe_column(&table, i, &rows[i]);
        means[i] = rows[i].value;
    }
    evaluate_metrics(plan, means); /* a ratio of the means, not a mean of ratios */
    struct row times[TIME_KINDS];
    memcpy(times, rows + plan->count, sizeof times);
    double elapsed = times[TIME_ELAPSED].value * 1e9;
    for (size_t i = 0; i < count; i++) busy += (double)samples[i].cpu_nanoseconds / (double)count;

    struct summary summary = {rows, .runs = count, .plan = plan};
    for (size_t i = 0; i < table.columns; i++) {
        struct row row = rows[i];
        row.value = isfinite(means[i]) ? means[i] : NAN;
        row.nanoseconds = row.is_node_wide ? elapsed : cpus ? elapsed * (double)cpus : busy;
        if (isnan(row.value) && row.kind == ROW_TIME) continue;
        if (!isnan(row.value) && row.is_whole && count == 1)
            value_text(plan->events[i], reading_estimate(plan, samples->growth, i), row.text);
        else if (!isnan(row.value))
            number_text(row.value, row.text);
        rows[summary.count++] = row;
    }
    add_named_times(&summary, measured->named, times);
    free(table.cells);
    return summary;
}

struct summaries summarise(const struct measured *measured, const struct sample *samples,
                           size_t count, struct tick_length tick, double at) {
    const struct numbers *cpus = &measured->subject->cpus;
    struct summaries all = {.count = 1 + (measured->subject->is_per_cpu ? cpus->count : 0)};
    all.items = tool_allocate(all.count, sizeof *all.items);
    struct sample *parts = tool_allocate(count, sizeof *parts);
    for (size_t i = 0; i < all.count; i++) {
        memcpy(parts, samples, count * sizeof *parts);
        for (size_t run = 0; run < count; run++)
            parts[run].growth += i * reading_width(measured->plan);
        all.items[i] = summarise_target(measured, parts, count, tick, i ? 1 : cpus->count);
        all.items[i].cpu = i ? cpus->items[i - 1] : NO_CPU;
        all.items[i].at = at;
    }
    free(parts);
    return all;
}

void summaries_free(struct summaries summaries) {
    for (size_t i = 0; i < summaries.count; i++) free(summaries.items[i].rows);
    free(summaries.items);
}
