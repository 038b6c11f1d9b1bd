#include "papi_report/run.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 10000000 };

struct run *run_new(const char *source) {
    struct run *run = tool_allocate(1, sizeof *run);
    *run = (struct run){source,
                        .column_positions = json_object(),
                        .host_places = json_object(),
                        .device_places = json_object(),
                        .began = NAN,
                        .ended = NAN,
                        .endings = json_object(),
                        .notes = json_object(),
                        .skipped = json_object()};
    run_add_column(run, KIND_TIME, "Time", "s");
    run_add_column(run, KIND_VISITS, "Visits", "");
    return run;
}

static void check_size(const struct run *run) {
    if (run->region_count * run->column_count > MOST_CELLS)
        tool_fail("%s: its regions times its events and metrics exceed %d; name fewer files",
                  run->source, MOST_CELLS);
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
    run->columns[run->column_count++] = column;
    check_size(run);
    return column;
}

bool units_differ(const char *one, const char *other) {
    return *one && *other && strcmp(one, other) != 0;
}

static int compare_names(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

struct region *find_child(const struct region *parent, const char *name) {
    struct region **found = tfind(&name, &parent->children_by_name, compare_names);
    return found ? *found : NULL;
}

struct region *run_child(struct run *run, struct region *parent, const char *name) {
    struct region *child = find_child(parent, name);
    if (child) return child;
    child = tool_allocate(1, sizeof *child);
    *child = (struct region){tool_format("%s", name), parent,
                             .depth = parent == &run->root ? 0 : parent->depth + 1};
    if (!tsearch(child, &parent->children_by_name, compare_names)) tool_fail("out of memory");
    *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) = child;
    parent->last_child = child;
    run->region_count++;
    check_size(run);
    return child;
}

/* Without recursion, since regions may nest 100,000 deep. */
void run_list_regions(struct run *run) {
    run->regions = tool_resize(run->regions, run->region_count, sizeof *run->regions);
    struct region *region = run->root.first_child;
    for (size_t id = 0; region; id++) {
        run->regions[region->id = id] = region;
        struct region *next = region->first_child;
        for (; !next && region; region = region->parent) next = region->next_sibling;
        region = next;
    }
}

static const struct cell plain_cell = {.share = 1};

const struct cell *cell_of(const struct region *region, size_t column) {
    return column < region->cell_count ? &region->cells[column] : &plain_cell;
}

struct cell *cell_to_change(const struct run *run, struct region *region, size_t column) {
    if (column >= region->cell_count) {
        region->cells = tool_resize(region->cells, run->column_count, sizeof *region->cells);
        while (region->cell_count < run->column_count)
            region->cells[region->cell_count++] = plain_cell;
    }
    return &region->cells[column];
}

uint32_t run_add_place(struct run *run, struct place place) {
    run->places = with_room(run->places, run->place_count, sizeof *run->places);
    run->places[run->place_count] = place;
    return (uint32_t)run->place_count++;
}

/* The place's name is its key in `places`. */
static uint32_t named_place(struct run *run, json_t *places, const char *name) {
    const json_t *known = json_object_get(places, name);
    if (known) return (uint32_t)json_integer_value(known);
    json_object_set_new_nocheck(places, name, json_integer((json_int_t)run->place_count));
    struct place place = {.rank = -1, .pid = -1, .thread = -1};
    *(places == run->host_places ? &place.host : &place.device) =
        json_object_iter_key(json_object_iter_at(places, name));
    run->node_count = json_object_size(run->host_places);
    return run_add_place(run, place);
}

uint32_t run_node(struct run *run, const char *host) {
    return named_place(run, run->host_places, host);
}

uint32_t run_device(struct run *run, const char *device) {
    return named_place(run, run->device_places, device);
}

void count_under(json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    json_object_set_new_nocheck(object, key, json_integer(count + 1));
}

void run_note(struct run *run, char *text) {
    count_under(run->notes, text);
    free(text);
}

static void keep(void *node) { (void)node; }

static void free_region(struct region *region) {
    for (size_t i = 0; i < region->cell_count; i++) free(region->cells[i].bars);
    for (size_t i = 0; i < region->sample_count; i++) free(region->samples[i].amounts);
    tally_free(&region->threads);
    tally_free(&region->ranks);
    tally_free(&region->nodes);
    tdestroy(region->children_by_name, keep);
    void *parts[] = {region->cells, region->samples, region->name, region};
    for (size_t i = 0; i < COUNT_OF(parts); i++) free(parts[i]);
}

static void free_one(struct run *run) {
    tdestroy(run->root.children_by_name, keep);
    for (size_t i = 0; i < run->region_count; i++) free_region(run->regions[i]);
    for (size_t i = 0; i < run->column_count; i++) {
        struct column *column = run->columns[i];
        void *parts[] = {column->name,  column->unit,   column->group,     column->formula,
                         column->terms, column->parent, column->threshold, column->pmu};
        for (size_t j = 0; j < COUNT_OF(parts); j++) free(parts[j]);
        papillon_metric_free(column->compiled);
        free(column);
    }
    json_t *maps[] = {run->column_positions, run->host_places, run->device_places, run->endings,
                      run->definitions,      run->notes,       run->skipped};
    for (size_t i = 0; i < COUNT_OF(maps); i++) json_decref(maps[i]);
    for (size_t i = 0; i < run->timed_file_count; i++) free(run->timed_files[i].path);
    void *parts[] = {run->timed_files, run->places, run->regions, run->columns,
                     run->command,     run->cpu,    run};
    for (size_t i = 0; i < COUNT_OF(parts); i++) free(parts[i]);
}

void run_free(struct run *run) {
    if (run->by_name) free_one(run->by_name);
    free_one(run);
}
