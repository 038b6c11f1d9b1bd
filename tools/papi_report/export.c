#include "papi_report/export.h"

#include "common/command/csv.h"
#include "papi_report/topdown.h"

#include <math.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

static const char *exact_text(long double number, char text[NUMBER_SIZE]) {
    bool is_whole = fabsl(number) < 0x1p63L && number == floorl(number);
    snprintf(text, NUMBER_SIZE, is_whole ? "%.0Lf" : "%.15Lg", number == 0 ? 0 : number);
    return text;
}

static long double id_or_none(long long id) { return id < 0 ? NAN : (long double)id; }

static long double parent_of(const struct region *region) {
    return region->depth > 0 ? (long double)region->parent->id : NAN;
}

/* PAPI's files name none, and get one that is made up. */
static const char *host_of(const struct run *run, const struct place *place) {
    return run->lacks_hosts && place->rank >= 0 ? NULL : place->host;
}

/* ---- JSON ---- */

void write_number(struct json *json, const char *key, long double number) {
    char text[NUMBER_SIZE];
    json_literal(json, key, isfinite((double)number) ? exact_text(number, text) : "null");
}

static void write_text(struct json *json, const char *key, const char *text) {
    if (text)
        json_text(json, key, text);
    else
        json_literal(json, key, "null");
}

/* Its values are texts or whole numbers. */
static void write_map(struct json *json, const char *name, json_t *map) {
    const char *key;
    json_t *value;
    json_open(json, name, '{');
    json_object_foreach(map, key, value) {
        if (json_is_string(value))
            json_text(json, key, json_string_value(value));
        else
            write_number(json, key, json_integer_value(value));
    }
    json_close(json, '}');
}

struct json begin_export(void) {
    struct json json = {.stream = stdout, .flat_depth = 2};
    json_open(&json, NULL, '{');
    write_number(&json, "format_version", FORMAT_VERSION);
    return json;
}

void write_notes(struct json *json, const struct run *run) {
    const char *note;
    json_t *count;
    json_open(json, "notes", '[');
    json_object_foreach(run->notes, note, count) json_text(json, NULL, note);
    json_close(json, ']');
}

void write_run(struct json *json, const struct run *run) {
    write_text(json, "command", run->command);
    write_text(json, "cpu", run->cpu);
    write_number(json, "began", run->began);
    write_number(json, "ended", run->ended);
    write_map(json, "cut_short", run->endings);
    write_number(json, "files", run->file_count);
    write_number(json, "nodes", run->lacks_hosts ? NAN : (long double)run->node_count);
    write_number(json, "ranks", run->rank_count);
    write_number(json, "launched_ranks",
                 id_or_none(run->launched_ranks ? run->launched_ranks : -1));
    write_number(json, "threads", run->thread_count);
    write_notes(json, run);
    write_map(json, "skipped", run->skipped);
}

static void write_column(struct json *json, const struct column *column) {
    json_open(json, NULL, '{');
    json_text(json, "name", column->name);
    json_text(json, "kind", kind_names[column->kind]);
    json_text(json, "unit", column->unit);
    json_text(json, "scope", scope_names[column->scope]);
    json_literal(json, "level", column->is_level ? "true" : "false");
    if (column->kind == KIND_EVENT && column->is_level)
        json_text(json, "combine", combine_names[column->combine]);
    if (column->kind == KIND_METRIC) {
        write_text(json, "group", column->group);
        write_text(json, "formula", column->formula);
    }
    json_close(json, '}');
}

/* Time and visits stand by themselves, and the others in an object for their kind. */
static void write_columns(struct json *json, const struct view *view, const struct region *region,
                          describe_fn *describe, const void *context) {
    for (enum kind kind = 0; kind < KIND_VARIABLE; kind++) {
        if (kind > KIND_VISITS) json_open(json, kind == KIND_EVENT ? "events" : "metrics", '{');
        for (size_t i = 0; i < view->column_count; i++) {
            if (view->columns[i]->kind != kind) continue;
            json_open(json, kind > KIND_VISITS ? view->columns[i]->name : kind_names[kind], '{');
            describe(json, view, region, view->columns[i], context);
            json_close(json, '}');
        }
        if (kind > KIND_VISITS) json_close(json, '}');
    }
}

static void write_values(struct json *json, const struct figure *figure) {
    if (!isnan(figure->level)) write_number(json, "level", figure->level);
    if (!isnan(figure->peak)) write_number(json, "peak", figure->peak);
    if (figure->is_partial) json_literal(json, "partial", "true");
    if (figure->share < 1) write_number(json, "share", figure->share);
}

static void describe_sample(struct json *json, const struct view *view, const struct region *region,
                            const struct column *column, const void *sample) {
    (void)view;
    for (enum side side = 0; side < sides_of(column); side++) {
        struct figure figure = figure_in(sample, region, column, side);
        write_number(json, side_names[side], isnan(figure.level) ? figure.total : figure.level);
        figure.level = NAN;
        if (side == INCLUSIVE) write_values(json, &figure);
    }
}

static void write_samples(struct json *json, const struct view *view, const struct region *region) {
    json_open(json, "by", '[');
    for (size_t i = 0; i < region->sample_count; i++) {
        const struct place *place = &view->run->places[region->samples[i].place];
        json_open(json, NULL, '{');
        write_text(json, "node", host_of(view->run, place));
        if (place->rank >= 0) write_number(json, "rank", place->rank);
        if (place->thread >= 0) write_number(json, "pid", id_or_none(place->pid));
        if (place->thread >= 0) write_number(json, "thread", place->thread);
        write_columns(json, view, region, describe_sample, &region->samples[i]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void finish_export(struct json *json, const struct view *view, describe_fn *describe,
                   const void *context) {
    json_open(json, "columns", '[');
    for (size_t i = 0; i < view->column_count; i++) write_column(json, view->columns[i]);
    json_close(json, ']');
    json_open(json, "regions", '[');
    for (size_t i = 0; i < view->region_count; i++) {
        const struct region *region = view->regions[i];
        char *path = path_of(region);
        json_open(json, NULL, '{');
        write_number(json, "id", region->id);
        write_number(json, "parent", parent_of(region));
        write_number(json, "depth", region->depth);
        json_text(json, "name", region->name);
        json_text(json, "path", path);
        if (region->was_open) json_literal(json, "open", "true");
        write_columns(json, view, region, describe, context);
        struct topdown tree = tree_of(view->run, region, INCLUSIVE);
        topdown_write_json(json, &tree);
        free(tree.nodes);
        if (region->sample_count > 0) write_samples(json, view, region);
        json_close(json, '}');
        free(path);
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_statistics(struct json *json, enum over over,
                             const struct statistics *statistics) {
    if (statistics->count == 0) return;
    const struct place *place = statistics->highest_at;
    json_open(json, over_names[over], '{');
    write_number(json, "count", statistics->count);
    write_number(json, "min", statistics->lowest);
    write_number(json, "mean", statistics->mean);
    write_number(json, "max", statistics->highest);
    write_number(json, "imbalance", statistics->imbalance);
    if (over >= OVER_NODES)
        json_text(json, "max_at", place->device ? place->device : place->host);
    else
        write_number(json, "max_at", place->rank);
    if (over == OVER_THREADS) write_number(json, "max_at_pid", id_or_none(place->pid));
    if (over == OVER_THREADS) write_number(json, "max_at_thread", place->thread);
    json_close(json, '}');
}

static void describe_figures(struct json *json, const struct view *view,
                             const struct region *region, const struct column *column,
                             const void *context) {
    (void)context;
    for (enum side side = 0; side < sides_of(column); side++) {
        struct figure figure = figure_of(view->run, region, column, side);
        json_open(json, side_names[side], '{');
        write_number(json, "total", figure.total);
        write_values(json, &figure);
        for (enum over over = 0; over < OVERS; over++)
            write_statistics(json, over, &figure.over[over]);
        json_close(json, '}');
    }
}

void export_json(const struct view *view) {
    struct json json = begin_export();
    write_run(&json, view->run);
    finish_export(&json, view, describe_figures, NULL);
}

/* ---- CSV ---- */

void print_csv_number(long double number) {
    char text[NUMBER_SIZE];
    printf(",%s", isfinite(number) ? exact_text(number, text) : "");
}

static void print_lines_of(struct csv_line line, const char *path, const struct csv_form *form) {
    for (size_t i = 0; i < line.view->column_count; i++) {
        line.column = line.view->columns[i];
        for (line.side = 0; line.side < sides_of(line.column); line.side++) {
            printf("%zu", line.region->id);
            print_csv_number(parent_of(line.region));
            const char *texts[] = {path,
                                   line.region->name,
                                   kind_names[line.column->kind],
                                   line.column->name,
                                   line.column->unit,
                                   side_names[line.side]};
            for (size_t j = 0; j < COUNT_OF(texts); j++) print_csv_text(stdout, texts[j]);
            form->finish_line(&line, form->context);
            putchar('\n');
        }
    }
}

void print_csv_lines(const struct view *view, const struct csv_form *form) {
    printf("id,parent,path,region,kind,name,unit,side%s\n", form->more_headings);
    for (size_t at = 0; at < view->region_count; at++) {
        struct csv_line line = {view, .region = view->regions[at]};
        char *path = path_of(line.region);
        if (!form->by_sample) print_lines_of(line, path, form);
        for (size_t i = 0; form->by_sample && i < line.region->sample_count; i++) {
            line.sample = &line.region->samples[i];
            print_lines_of(line, path, form);
        }
        free(path);
    }
}

static void print_statistics(const struct statistics *over) {
    long double numbers[] = {over->count, over->lowest, over->mean, over->highest, over->imbalance};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) print_csv_number(numbers[i]);
}

static void print_figure(const struct csv_line *line, const void *context) {
    (void)context;
    const struct run *run = line->view->run;
    struct figure figure = figure_of(run, line->region, line->column, line->side);
    print_csv_number(figure.total);
    print_csv_number(figure.is_partial);
    print_csv_number(figure.share);
    for (enum over over = 0; over < OVERS; over++) print_statistics(&figure.over[over]);
    print_csv_number(figure.level);
    print_csv_number(figure.peak);
    print_csv_number(line->region->was_open);
    const struct place *place = figure.over[finest_over(run, line->column)].highest_at;
    char *name = place ? name_of(run, place) : NULL;
    print_csv_text(stdout, name ? name : "");
    free(name);
}

#define STATISTICS(over) "," over "s," over "_min," over "_mean," over "_max," over "_imbalance"

void export_csv(const struct view *view) {
    static const char headings[] = ",total,partial,share" STATISTICS("thread") STATISTICS("rank")
        STATISTICS("node") STATISTICS("device") ",level,peak,open,max_at";
    print_csv_lines(view, &(struct csv_form){headings, print_figure, NULL, false});
}

static void print_sample(const struct csv_line *line, const void *context) {
    (void)context;
    const struct place *place = &line->view->run->places[line->sample->place];
    struct figure figure = figure_in(line->sample, line->region, line->column, line->side);
    const char *host = host_of(line->view->run, place);
    print_csv_text(stdout, scope_names[line->column->scope]);
    print_csv_text(stdout, host ? host : "");
    long double numbers[] = {id_or_none(place->rank),
                             id_or_none(place->pid),
                             id_or_none(place->thread),
                             isnan(figure.level) ? figure.total : figure.level,
                             figure.peak,
                             figure.share};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) print_csv_number(numbers[i]);
}

void export_samples_csv(const struct view *view) {
    print_csv_lines(view, &(struct csv_form){",scope,node,rank,pid,thread,value,peak,share",
                                             print_sample, NULL, true});
}
