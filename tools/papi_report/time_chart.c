#include "papi_report/time_chart.h"

#include "papi_report/html.h"
#include "papi_report/sources.h"
#include "papi_report/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 120, MOST_REGIONS = 4, MOST_COLUMNS = 32, HEIGHT = 1000 };

/* The threads' values in one step of the time. */
struct point {
    double sum, lowest, highest;
    size_t count;
};

struct series {
    struct point points[STEPS];
    double highest;
    size_t highest_step;
    struct place highest_at;
    bool has_points;
};

struct chart {
    struct view view;
    const struct groups *groups;
    const struct region **regions; /* by name */
    size_t region_count;
    double step;           /* in nanoseconds */
    struct series *series; /* by column, and then by region */
};

/* ---- Gathering ---- */

/* A visit's counts are spread evenly over its length. `part` of it lies in this step. */
static void add_part(const struct run *run, struct amounts *sums, const struct amounts *visit,
                     double part) {
    double nanoseconds = part * visit->in[TIME_COLUMN].value[INCLUSIVE];
    for (size_t i = 0; i < sums->width; i++) {
        struct amount *sum = &sums->in[i];
        double value = visit->in[i].value[INCLUSIVE], *kept = &sum->value[INCLUSIVE];
        bool is_first = sum->nanoseconds == 0;
        if (run->columns[i]->is_level && isnan(value)) continue;
        sum->nanoseconds += fmax(nanoseconds, part);
        if (!run->columns[i]->is_level)
            *kept = (is_first ? 0 : *kept) + part * value;
        else
            *kept = is_first ? value : *kept + (value - *kept) * nanoseconds / sum->nanoseconds;
    }
}

static void add_visit(const struct chart *chart, const struct timeline *timeline,
                      const struct visit *visit, const struct amounts *amounts,
                      struct amounts **steps) {
    double begin = (timeline->offset + visit->start) / chart->step;
    double end = begin + fmax(visit->length, 1) / chart->step;
    for (size_t step = (size_t)fmin(fmax(begin, 0), STEPS); step < STEPS && (double)step < end;
         step++) {
        double part = (fmin(end, (double)step + 1) - fmax(begin, (double)step)) / (end - begin);
        if (!(part > 0)) continue;
        steps[step] = amounts_widen(steps[step], amounts->width);
        add_part(timeline->run, steps[step], amounts, part);
    }
}

/* papi_stat's intervals are no visits, and need not be of one length. */
static double value_in(const struct chart *chart, const struct amounts *sums,
                       const struct column *column) {
    double value = sums->in[column->position].value[INCLUSIVE];
    if (column->is_level || column->kind == KIND_METRIC) return value;
    if (chart->view.run->is_from_papi_stat)
        return value / sums->in[TIME_COLUMN].value[INCLUSIVE] * 1e9;
    return value / sums->in[VISITS_COLUMN].value[INCLUSIVE] / (column->kind == KIND_TIME ? 1e9 : 1);
}

static void add_point(struct series *series, size_t step, double value, struct place place) {
    if (!isfinite(value)) return;
    struct point *point = &series->points[step];
    point->lowest = point->count > 0 ? fmin(point->lowest, value) : value;
    point->highest = point->count > 0 ? fmax(point->highest, value) : value;
    point->sum += value;
    point->count++;
    if (series->has_points && value <= series->highest) return;
    series->has_points = true;
    series->highest = value;
    series->highest_step = step;
    series->highest_at = place;
}

static void add_thread(struct chart *chart, const struct timeline *timeline,
                       const struct thread *thread, struct place place) {
    struct amounts *steps[MOST_REGIONS][STEPS] = {0};
    struct amounts *amounts = amounts_widen(NULL, timeline->run->column_count);
    for (size_t i = 0; i < thread->visit_count; i++) {
        for (size_t region = 0; region < chart->region_count; region++) {
            if (strcmp(thread->visits[i].record->name, chart->regions[region]->name) != 0) continue;
            amounts_of_visit(timeline, &thread->visits[i], amounts);
            add_visit(chart, timeline, &thread->visits[i], amounts, steps[region]);
        }
    }
    free(amounts);
    place.thread = thread->ordinal;
    for (size_t at = 0; at < chart->region_count * STEPS; at++) {
        size_t region = at / STEPS, step = at % STEPS;
        struct amounts *sums = steps[region][step];
        if (!sums) continue;
        evaluate_metrics(timeline->run, sums, INCLUSIVE);
        for (size_t i = 0; i < chart->view.column_count; i++)
            if (timeline->columns[i])
                add_point(&chart->series[i * chart->region_count + region], step,
                          value_in(chart, sums, timeline->columns[i]), place);
        free(sums);
    }
}

static void add_process(struct report_file *file, struct place process, void *context) {
    struct chart *chart = context;
    struct timeline timeline = timeline_open(&chart->view, file, chart->groups);
    for (size_t i = 0; i < file->thread_count; i++)
        add_thread(chart, &timeline, &file->threads[i], process);
    timeline_close(&timeline);
}

/* A region that each thread visited once gives a flat line, so those that repeat come first. */
static void choose_regions(struct chart *chart, const struct run *flat) {
    const struct region **repeated = tool_allocate(flat->region_count, sizeof *repeated);
    size_t count = 0;
    for (size_t i = 0; i < flat->region_count; i++)
        if (tally_spread(&flat->regions[i]->threads, VISITS_COLUMN, INCLUSIVE).highest > 1)
            repeated[count++] = flat->regions[i];
    chart->region_count = count > 0 ? count : flat->region_count;
    chart->regions = longest_of(count > 0 ? (const void *)repeated : flat->regions,
                                &chart->region_count, MOST_REGIONS, EXCLUSIVE);
    free(repeated);
}

static void choose_columns(struct chart *chart, const struct view *view) {
    chart->view.columns = tool_allocate(MOST_COLUMNS, sizeof *view->columns);
    chart->view.column_count = 0;
    for (size_t i = 0; i < view->column_count && chart->view.column_count < MOST_COLUMNS; i++) {
        enum kind kind = view->columns[i]->kind;
        if (kind != KIND_VISITS && !(kind == KIND_TIME && view->run->is_from_papi_stat))
            chart->view.columns[chart->view.column_count++] = view->columns[i];
    }
}

/* ---- Drawing ---- */

static void print_lines(const struct series *series, double bottom, double top) {
    double scale = HEIGHT / (top - bottom);
    printf("<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" "
           "aria-label=\"Values over time\"><path class=\"band\" d=\"",
           STEPS, HEIGHT);
    for (size_t step = 0; step < STEPS; step++) {
        const struct point *point = &series->points[step];
        if (point->highest > point->lowest)
            printf("M%zu %.0fh1V%.0fh-1z", step, (top - point->highest) * scale,
                   (top - point->lowest) * scale);
    }
    fputs("\"/><path class=\"mean\" d=\"", stdout);
    for (size_t step = 0; step < STEPS; step++) {
        const struct point *point = &series->points[step];
        if (point->count == 0) continue;
        printf("%c%zu %.0fh1", step > 0 && point[-1].count > 0 ? 'L' : 'M', step,
               (top - point->sum / (double)point->count) * scale);
    }
    fputs("\"/></svg>", stdout);
}

static void print_series(const struct chart *chart, size_t column, size_t region) {
    const struct series *series = &chart->series[column * chart->region_count + region];
    const struct column *measure = chart->view.columns[column];
    const struct run *run = chart->view.run;
    if (!series->has_points) return;
    double bottom = 0, top = fmax(series->highest, 0);
    for (size_t step = 0; step < STEPS; step++) bottom = fmin(bottom, series->points[step].lowest);
    char number[NUMBER_SIZE], *title = title_of(measure), *name = name_of(run, &series->highest_at);
    fputs("<figure><figcaption><b>", stdout);
    print_element("bdi", run->is_from_papi_stat ? title : chart->regions[region]->name);
    fputs("</b> <small>", stdout);
    if (!run->is_from_papi_stat) print_escaped(title);
    if (!measure->is_level && measure->kind != KIND_METRIC)
        fputs(run->is_from_papi_stat ? "per second" : " per visit", stdout);
    printf("</small></figcaption><div class=\"plot\"><span>%s",
           show_briefly(series->highest, true, number));
    if (top > bottom)
        printf(" at %.3g s", ((double)series->highest_step + 0.5) * chart->step / 1e9);
    if (top > bottom && run->thread_count > 1) {
        fputs(", ", stdout);
        print_escaped(name);
    }
    fputs("</span>", stdout);
    print_lines(series, bottom, top > bottom ? top : bottom + 1);
    fputs("</div><div class=\"axis\">", stdout);
    for (int quarter = 0; quarter <= 4; quarter++)
        printf("<span>%.3g s</span>", quarter * (STEPS * chart->step / 4e9));
    puts("</div></figure>");
    free(name);
    free(title);
}

static void print_section(const struct chart *chart) {
    bool has_tabs = !chart->view.run->is_from_papi_stat;
    printf("<section class=\"wide\" id=\"over-time\"><h2>Over time <small>%s</small></h2>"
           "<div class=\"%s\">\n",
           chart->view.run->thread_count > 1 ? "The line is the mean of the threads. The band "
                                               "reaches from the least to the greatest."
                                             : "The time runs from the start of the process.",
           has_tabs ? "tabs" : "figures");
    for (size_t column = 0; column < chart->view.column_count; column++) {
        if (has_tabs) print_tab("time", column, chart->view.columns[column]->name);
        if (has_tabs) fputs("<div class=\"panel\"><div class=\"figures\">", stdout);
        for (size_t region = 0; region < chart->region_count; region++)
            print_series(chart, column, region);
        if (has_tabs) puts("</div></div>");
    }
    puts("</div></section>");
}

void print_time_chart(const struct view *view, const struct groups *groups) {
    const struct run *run = view->run;
    struct chart chart = {*view, groups, .step = (run->ended - run->began) * 1e9 / STEPS};
    if (run->timed_file_count == 0 || run->region_count == 0 || !(chart.step > 0)) return;
    choose_regions(&chart, run->by_name ? run->by_name : run);
    choose_columns(&chart, view);
    chart.series =
        tool_allocate(chart.view.column_count * chart.region_count, sizeof *chart.series);
    read_timelines(run, add_process, &chart);
    if (chart.view.column_count > 0) print_section(&chart);
    free(chart.series);
    free(chart.view.columns);
    free(chart.regions);
}
