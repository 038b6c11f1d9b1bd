#include "papi_report/export.h"

#include "common/command/csv.h"

#include <math.h>
#include <stdlib.h>

enum side sides_of(const struct column *column) {
    return column->is_level || column->kind == KIND_VISITS ? EXCLUSIVE : SIDES;
}

static bool is_whole(long double number) {
    return fabsl(number) < 0x1p63L && number == floorl(number);
}

/* ---- JSON ---- */

void put_number(json_t *parent, const char *key, long double number) {
    if (is_whole(number))
        put_integer(parent, key, (long long)number);
    else
        put_real(parent, key, (double)number);
}

void put_run(json_t *object, const struct run *run) {
    put_text(object, "command", run->command);
    put_text(object, "cpu", run->cpu);
    put_number(object, "files", run->file_count);
    put_number(object, "nodes", run->lacks_hosts ? NAN : (long double)run->hosts.count);
    put_number(object, "ranks", run->rank_count);
    put_number(object, "threads", run->thread_count);
    json_t *notes = put_array(object, "notes"), *value;
    const char *note;
    json_object_foreach(run->notes, note, value) put_text(notes, NULL, note);
    put(object, "skipped", json_incref(run->skipped));
}

static void put_column(json_t *object, const struct column *column) {
    put_text(object, "name", column->name);
    put_text(object, "kind", kind_names[column->kind]);
    put_text(object, "unit", column->unit);
    put_text(object, "scope", scope_names[column->scope]);
    put_flag(object, "level", column->is_level);
    if (column->kind != KIND_METRIC) return;
    put_text(object, "group", column->group);
    put_text(object, "formula", column->formula);
}

static json_t *new_region(const struct view *view, const struct region *region,
                          describe_fn *describe, const void *context) {
    json_t *object = json_object();
    char *path = path_of(region);
    put_number(object, "id", region->id);
    put_number(object, "parent", region->depth > 0 ? (long double)region->parent->id : NAN);
    put_number(object, "depth", region->depth);
    put_text(object, "name", region->name);
    put_text(object, "path", path);
    free(path);
    json_t *events = put_object(object, "events"), *metrics = put_object(object, "metrics");
    for (size_t i = 0; i < view->column_count; i++) {
        const struct column *column = view->columns[i];
        json_t *entry =
            column->kind <= KIND_VISITS
                ? put_object(object, kind_names[column->kind])
                : put_object(column->kind == KIND_EVENT ? events : metrics, column->name);
        describe(entry, view, region, column, context);
    }
    return object;
}

/* A region at a time, on a line each: a whole tree of them would take many times the run's memory.
 */
void print_json_regions(json_t *document, const struct view *view, describe_fn *describe,
                        const void *context) {
    json_t *columns = put_array(document, "columns");
    for (size_t i = 0; i < view->column_count; i++)
        put_column(put_object(columns, NULL), view->columns[i]);
    struct json json = {.stream = stdout, .flat_depth = 2};
    json_open(&json, NULL, '{');
    write_members(&json, document);
    json_decref(document);
    json_open(&json, "regions", '[');
    for (size_t i = 0; i < view->region_count; i++) {
        json_t *region = new_region(view, view->regions[i], describe, context);
        write_tree(&json, NULL, region);
        json_decref(region);
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

static void put_statistics(json_t *parent, const struct run *run, enum over over,
                           const struct statistics *statistics) {
    if (statistics->count == 0) return;
    json_t *object = put_object(parent, over_names[over]);
    put_number(object, "count", statistics->count);
    put_number(object, "min", statistics->lowest);
    put_number(object, "mean", statistics->mean);
    put_number(object, "max", statistics->highest);
    put_number(object, "imbalance", statistics->imbalance);
    if (over == OVER_NODES)
        put_text(object, "max_at", run->hosts.items[statistics->highest_at]);
    else
        put_integer(object, "max_at", statistics->highest_at);
}

static void describe_figures(json_t *object, const struct view *view, const struct region *region,
                             const struct column *column, const void *context) {
    (void)context;
    for (enum side side = 0; side < sides_of(column); side++) {
        struct figure figure = figure_of(view->run, region, column, side);
        json_t *entry = put_object(object, side_names[side]);
        put_number(entry, "total", figure.total);
        if (figure.is_partial) put_flag(entry, "partial", true);
        if (figure.share < 1) put_number(entry, "share", figure.share);
        for (enum over over = 0; over < OVERS; over++)
            put_statistics(entry, view->run, over, &figure.over[over]);
    }
}

void export_json(const struct view *view) {
    json_t *document = new_document();
    put_run(document, view->run);
    print_json_regions(document, view, describe_figures, NULL);
}

/* ---- CSV ---- */

void print_csv_number(long double number) {
    putchar(',');
    if (isfinite(number)) printf(is_whole(number) ? "%.0Lf" : "%.15Lg", number);
}

void print_csv_lines(const struct view *view, const char *more_headings,
                     void (*finish_line)(const struct csv_line *line, const void *context),
                     const void *context) {
    printf("id,parent,path,region,kind,name,unit,side%s\n", more_headings);
    for (size_t at = 0; at < view->region_count; at++) {
        struct csv_line line = {view, .region = view->regions[at]};
        char *path = path_of(line.region);
        for (size_t i = 0; i < view->column_count; i++) {
            line.column = view->columns[i];
            for (line.side = 0; line.side < sides_of(line.column); line.side++) {
                printf("%zu", line.region->id);
                print_csv_number(line.region->depth ? (long double)line.region->parent->id : NAN);
                const char *texts[] = {path,
                                       line.region->name,
                                       kind_names[line.column->kind],
                                       line.column->name,
                                       line.column->unit,
                                       side_names[line.side]};
                for (size_t j = 0; j < COUNT_OF(texts); j++) print_csv_text(stdout, texts[j]);
                finish_line(&line, context);
                putchar('\n');
            }
        }
        free(path);
    }
}

static void print_figure(const struct csv_line *line, const void *context) {
    (void)context;
    struct figure figure = figure_of(line->view->run, line->region, line->column, line->side);
    print_csv_number(figure.total);
    print_csv_number(figure.is_partial);
    print_csv_number(figure.share);
    for (const struct statistics *over = figure.over; over < figure.over + OVERS; over++) {
        long double numbers[] = {over->count, over->lowest, over->mean, over->highest,
                                 over->imbalance};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) print_csv_number(numbers[i]);
    }
}

#define STATISTICS(over) "," over "s," over "_min," over "_mean," over "_max," over "_imbalance"

void export_csv(const struct view *view) {
    print_csv_lines(
        view, ",total,partial,share" STATISTICS("thread") STATISTICS("rank") STATISTICS("node"),
        print_figure, NULL);
}
