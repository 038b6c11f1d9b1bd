#include "papi_report/diff.h"

#include "papi_report/definitions.h"
#include "papi_report/export.h"
#include "papi_report/summary.h"

#include <math.h>
#include <stdlib.h>

void align_runs(const struct run *before, struct run *after) {
    definitions_compare(before, after);
    for (size_t i = 0; i < before->column_count; i++) {
        const struct column *old = before->columns[i];
        if (run_find_column(after, old->kind, old->name)) continue;
        struct column *added = run_add_column(after, old->kind, old->name, old->unit);
        added->scope = old->scope;
        added->is_level = old->is_level;
    }
    struct region **matches = tool_allocate(before->region_count, sizeof *matches);
    for (size_t i = 0; i < before->region_count; i++) {
        const struct region *old = before->regions[i];
        matches[i] =
            run_child(after, old->depth > 0 ? matches[old->parent->id] : &after->root, old->name);
        matches[i]->earlier = old;
    }
    free(matches);
    run_list_regions(after);
}

enum { BEFORE, AFTER, RUNS };
struct comparison {
    struct figure figures[RUNS];
    long double values[RUNS], change, percent;
};

/* Time is that of the longest thread, so that runs on different numbers of ranks compare. */
static long double value_to_compare(const struct figure *figure, const struct column *column) {
    if (column->kind == KIND_TIME) return figure->over[OVER_THREADS].highest;
    for (enum over over = 0; over < OVERS && column->is_level && column->kind == KIND_EVENT; over++)
        if (figure->over[over].count > 0) return figure->over[over].mean;
    return figure->total;
}

static struct comparison compare(const struct run *before, const struct view *after,
                                 const struct region *region, const struct column *column,
                                 enum side side) {
    const struct column *old = run_find_column(before, column->kind, column->name);
    if (old && (old->is_level != column->is_level || units_differ(old->unit, column->unit)))
        old = NULL;
    struct comparison result = {.figures = {figure_of(before, region->earlier, old, side),
                                            figure_of(after->run, region, column, side)}};
    for (size_t i = 0; i < RUNS; i++)
        result.values[i] = value_to_compare(&result.figures[i], column);
    bool is_partial = result.figures[BEFORE].is_partial || result.figures[AFTER].is_partial;
    result.change = is_partial ? NAN : result.values[AFTER] - result.values[BEFORE];
    result.percent = result.change == 0 ? 0 : 100 * result.change / fabsl(result.values[BEFORE]);
    return result;
}

static void fill_row(struct table *table, const struct view *view, const struct region *region,
                     const struct column *column, const void *before) {
    enum { CHANGE = RUNS, FIELDS };
    for (enum side side = 0; side < (view->run->region_count > 1 ? SIDES : EXCLUSIVE); side++) {
        struct comparison result = compare(before, view, region, column, side);
        for (size_t i = 0; i < RUNS; i++)
            table_set_figure(table, side * FIELDS + i, result.values[i], &result.figures[i]);
        if (isfinite(result.percent))
            table_set(table, side * FIELDS + CHANGE, "%+.1Lf%%", result.percent);
    }
    if (!region->earlier) table_set(table, CHANGE, "new");
    if (region->cells[TIME_COLUMN].threads[INCLUSIVE].count == 0) table_set(table, CHANGE, "gone");
}

void print_diff(const struct run *before, const struct view *after) {
    static const char whole[] = "inclusive", own[] = "exclusive";
    static const struct heading headings[] = {{whole, "Before"},
                                              {whole, "After"},
                                              {whole, "Change"},
                                              {own, "Before"},
                                              {own, "After"},
                                              {own, "Change"},
                                              {0}};
    print_run_line("Before: ", before);
    print_run_line("After:  ", after->run);
    puts("Times are those of the longest thread.");
    print_tables(after, headings, fill_row, before);
}

static void describe(json_t *object, const struct view *view, const struct region *region,
                     const struct column *column, const void *before) {
    for (enum side side = 0; side < sides_of(column); side++) {
        struct comparison result = compare(before, view, region, column, side);
        json_t *entry = put_object(object, side_names[side]);
        put_number(entry, "before", result.values[BEFORE]);
        put_number(entry, "after", result.values[AFTER]);
        put_number(entry, "change", result.change);
        put_number(entry, "percent", result.percent);
    }
}

void export_diff_json(const struct run *before, const struct view *after) {
    json_t *document = new_document();
    put_run(put_object(document, "before"), before);
    put_run(put_object(document, "after"), after->run);
    print_json_regions(document, after, describe, before);
}

static void finish_line(const struct csv_line *line, const void *before) {
    struct comparison result = compare(before, line->view, line->region, line->column, line->side);
    print_csv_number(result.values[BEFORE]);
    print_csv_number(result.values[AFTER]);
    print_csv_number(result.change);
    print_csv_number(result.percent);
}

void export_diff_csv(const struct run *before, const struct view *after) {
    print_csv_lines(after, ",before,after,change,percent", finish_line, before);
}
