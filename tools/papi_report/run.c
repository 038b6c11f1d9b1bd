#include "papi_report/run.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 10000000 };

void *with_room(void *array, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? tool_resize(array, count ? 2 * count : 1, size) : array;
}

struct run *run_new(const char *source) {
    struct run *run = tool_allocate(1, sizeof *run);
    *run = (struct run){source, .column_positions = json_object(), .notes = json_object(),
                        .skipped = json_object()};
    run_add_column(run, KIND_TIME, "Time", "s");
    run_add_column(run, KIND_VISITS, "Visits", "");
    return run;
}

struct column *run_find_column(const struct run *run, enum kind kind, const char *name) {
    char *key = tool_format("%d %s", kind, name);
    const json_t *position = json_object_get(run->column_positions, key);
    free(key);
    return position ? run->columns[json_integer_value(position)] : NULL;
}

struct column *run_add_column(struct run *run, enum kind kind, const char *name, const char *unit) {
    struct column *column = tool_allocate(1, sizeof *column);
    *column = (struct column){tool_format("%s", name), tool_format("%s", unit), kind,
                              .position = run->column_count};
    char *key = tool_format("%d %s", kind, name);
    json_object_set_new_nocheck(run->column_positions, key,
                                json_integer((json_int_t)column->position));
    free(key);
    run->columns = with_room(run->columns, run->column_count, sizeof *run->columns);
    return run->columns[run->column_count++] = column;
}

bool units_differ(const char *one, const char *other) {
    return *one && *other && strcmp(one, other) != 0;
}

static int compare_names(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

struct region *run_child(struct run *run, struct region *parent, const char *name) {
    struct region **found = tfind(&name, &parent->children_by_name, compare_names);
    if (found) return *found;
    struct region *child = tool_allocate(1, sizeof *child);
    *child = (struct region){tool_format("%s", name), parent,
                             .depth = parent == &run->root ? 0 : parent->depth + 1};
    if (!tsearch(child, &parent->children_by_name, compare_names)) tool_fail("out of memory");
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = child;
    run->region_count++;
    return parent->last_child = child;
}

void run_widen(struct run *run, struct region *region) {
    if (region->cell_count == run->column_count) return;
    run->cell_count += run->column_count - region->cell_count;
    if (run->cell_count > MOST_CELLS)
        tool_fail("%s: its regions times its events and metrics exceed %d; name fewer files",
                  run->source, MOST_CELLS);
    region->cells = tool_resize(region->cells, run->column_count, sizeof *region->cells);
    const struct amount nothing = {{NAN, NAN}, 0};
    while (region->cell_count < run->column_count)
        region->cells[region->cell_count++] =
            (struct cell){.share = 1, .open = {nothing, nothing, nothing}};
}

/* Without recursion, since regions may nest 100,000 deep. */
void run_list_regions(struct run *run) {
    run->regions = tool_resize(run->regions, run->region_count, sizeof *run->regions);
    struct region *region = run->root.first_child;
    for (size_t id = 0; region; id++) {
        run->regions[region->id = id] = region;
        run_widen(run, region);
        struct region *next = region->first_child;
        for (; !next && region; region = region->parent) next = region->next_sibling;
        region = next;
    }
}

void run_note(struct run *run, char *text) {
    json_int_t count = json_integer_value(json_object_get(run->notes, text));
    json_object_set_new_nocheck(run->notes, text, json_integer(count + 1));
    free(text);
}

static void keep(void *node) { (void)node; }

void run_free(struct run *run) {
    tdestroy(run->root.children_by_name, keep);
    for (size_t i = 0; i < run->region_count; i++) {
        struct region *region = run->regions[i];
        for (size_t j = 0; j < region->cell_count; j++) {
            free(region->cells[j].picks);
            free(region->cells[j].bars);
        }
        tdestroy(region->children_by_name, keep);
        free(region->cells);
        free(region->name);
        free(region);
    }
    for (size_t i = 0; i < run->column_count; i++) {
        struct column *column = run->columns[i];
        void *parts[] = {column->name, column->unit, column->group, column->formula, column->terms};
        for (size_t j = 0; j < COUNT_OF(parts); j++) free(parts[j]);
        papillon_metric_free(column->compiled);
        free(column);
    }
    for (size_t i = 0; i < run->hosts.count; i++) free((char *)run->hosts.items[i]);
    json_decref(run->column_positions);
    json_decref(run->definitions);
    json_decref(run->notes);
    json_decref(run->skipped);
    void *parts[] = {run->hosts.items, run->regions, run->columns, run->command, run->cpu, run};
    for (size_t i = 0; i < COUNT_OF(parts); i++) free(parts[i]);
}
