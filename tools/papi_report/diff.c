#include "papi_report/diff.h"

#include "papi_report/export.h"
#include "papi_report/summary.h"

#include <math.h>
#include <stdlib.h>

enum { CHANGE = WHENS, NOISE, FIELDS };

static void set_change(struct table *table, size_t field, const struct change *change) {
    if (isnan(change->percent)) return;
    char text[NUMBER_SIZE] = "from 0";
    if (isfinite(change->percent))
        snprintf(text, sizeof text, fabsl(change->percent) < 1e5L ? "%+.1Lf%%" : "%+.1Le%%",
                 change->percent);
    bool is_marked = change->is_within_noise && change->difference != 0;
    table_set(table, field, is_marked ? "(%s)" : "%s", text);
    if (is_marked)
        table_add_footnote("(...) Within the noise: the 95% confidence interval of the change "
                           "includes 0.");
}

static void fill_row(struct table *table, const struct view *view, const struct region *region,
                     const struct column *column, const void *comparison) {
    for (enum side side = 0; side < (view->run->region_count > 1 ? SIDES : EXCLUSIVE); side++) {
        struct change change = change_in(comparison, region, column, side);
        size_t first = (size_t)side * FIELDS;
        for (enum when when = 0; when < WHENS; when++)
            table_set_figure(table, first + when, change.means[when].total, &change.means[when]);
        set_change(table, first + CHANGE, &change);
        long double noise = 100 * change.noise / fabsl(change.means[BEFORE].total);
        if (side == INCLUSIVE && isfinite(noise))
            table_set(table, NOISE, noise < 1e5L ? "%.1Lf%%" : "%.1Le%%", noise);
    }
    if (!ran(comparison, BEFORE, region)) table_set(table, CHANGE, "new");
    if (!ran(comparison, AFTER, region)) table_set(table, CHANGE, "gone");
}

struct layout diff_layout(const struct comparison *comparison) {
    static const char whole[] = "inclusive", own[] = "exclusive";
    static const struct heading headings[] = {{whole, "Before", false}, {whole, "After", false},
                                              {whole, "Change", false}, {whole, "Noise", false},
                                              {own, "Before", false},   {own, "After", false},
                                              {own, "Change", false},   {0}};
    return (struct layout){headings, fill_row, comparison};
}

void print_diff(const struct comparison *comparison, const struct view *view) {
    static const char *const prefixes[WHENS] = {"Before: ", "After:  "};
    for (enum when when = 0; when < WHENS; when++) {
        print_run_lines(prefixes[when], comparison->runs[when].items[0]);
        if (comparison->counted[when] > 1)
            printf("        The figures are means of %zu runs.\n", comparison->counted[when]);
    }
    puts("Times are those of the longest thread.");
    if (comparison->counted[BEFORE] + comparison->counted[AFTER] == WHENS)
        puts("These are single runs, so their noise is not known.");
    struct layout layout = diff_layout(comparison);
    print_tables(view, &layout);
}

static void describe(struct json *json, const struct view *view, const struct region *region,
                     const struct column *column, const void *comparison) {
    (void)view;
    for (enum side side = 0; side < sides_of(column); side++) {
        struct change change = change_in(comparison, region, column, side);
        json_open(json, side_names[side], '{');
        write_number(json, "before", change.means[BEFORE].total);
        write_number(json, "after", change.means[AFTER].total);
        write_number(json, "change", change.difference);
        write_number(json, "percent", change.percent);
        if (!isnan(change.noise)) {
            write_number(json, "noise", change.noise);
            json_literal(json, "within_noise", change.is_within_noise ? "true" : "false");
        }
        json_close(json, '}');
    }
}

void export_diff_json(const struct comparison *comparison, const struct view *view) {
    struct json json = begin_export();
    for (enum when when = 0; when < WHENS; when++) {
        json_open(&json, when == BEFORE ? "before" : "after", '{');
        write_number(&json, "runs", comparison->counted[when]);
        write_run(&json, comparison->runs[when].items[0]);
        json_close(&json, '}');
    }
    write_notes(&json, comparison->all);
    finish_export(&json, view, describe, comparison);
}

static void finish_line(const struct csv_line *line, const void *comparison) {
    struct change change = change_in(comparison, line->region, line->column, line->side);
    long double numbers[] = {change.means[BEFORE].total,
                             change.means[AFTER].total,
                             change.difference,
                             change.percent,
                             change.noise,
                             isnan(change.noise) ? NAN : (long double)change.is_within_noise};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) print_csv_number(numbers[i]);
}

void export_diff_csv(const struct comparison *comparison, const struct view *view) {
    print_csv_lines(view, &(struct csv_form){",before,after,change,percent,noise,within_noise",
                                             finish_line, comparison, false});
}

static void say_growth(const struct region *region, const struct column *column,
                       const struct change *change) {
    char before[NUMBER_SIZE], after[NUMBER_SIZE], percent[NUMBER_SIZE] = "";
    if (isfinite(change->percent))
        snprintf(percent, sizeof percent, " by %.4Lg%%,", change->percent);
    char *path = path_of(region);
    char *text = tool_format("%s of %s grew%s from %s to %s", column->name, path, percent,
                             show_number(change->means[BEFORE].total, false, before),
                             show_number(change->means[AFTER].total, false, after));
    char *shown = printable(text);
    tool_warn("%s", shown);
    free(shown);
    free(text);
    free(path);
}

int judge_growth(const struct comparison *comparison, const struct view *view, double percent,
                 bool needs_each_column) {
    enum { MOST_SAID = 20 };
    size_t grown = 0, compared = 0;
    const char *unjudged = NULL;
    for (size_t i = 0; i < view->column_count; i++) {
        size_t earlier = compared;
        for (size_t at = 0; at < view->region_count; at++) {
            struct change change =
                change_in(comparison, view->regions[at], view->columns[i], INCLUSIVE);
            if (!isnan(change.percent)) compared++;
            if (change.means[BEFORE].is_partial || change.means[AFTER].is_partial)
                unjudged = view->columns[i]->name;
            /* Rounding must not make exactly `percent` a little more. */
            if (change.percent > percent + 1e-9 && !change.is_within_noise && grown++ < MOST_SAID)
                say_growth(view->regions[at], view->columns[i], &change);
        }
        if (needs_each_column && compared == earlier) unjudged = view->columns[i]->name;
    }
    if (grown > MOST_SAID) tool_warn("%zu more values grew", grown - MOST_SAID);
    if (grown > 0) return STATUS_GREW;
    if (!unjudged && compared > 0) return EXIT_SUCCESS;
    char *name = printable(unjudged ? unjudged : "anything");
    tool_warn("--fail-above cannot judge %s: it is partial, or not in both runs", name);
    free(name);
    return EXIT_FAILURE;
}
