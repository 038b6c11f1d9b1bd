#include "papi_report/merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void spread_add(struct spread *spread, double value, long long at) {
    if (!isfinite(value)) return;
    if (spread->count == 0 || value < spread->lowest) spread->lowest = value;
    if (spread->count == 0 || value > spread->highest) {
        spread->highest = value;
        spread->highest_at = at;
    }
    spread->sum += value;
    spread->count++;
}

/* Returns true if the region was not yet open at that stage. */
static bool open_region(struct merger *merger, struct region *region, enum stage stage) {
    run_widen(merger->run, region);
    if (region->is_open[stage]) return false;
    region->next_open[stage] = merger->open[stage];
    merger->open[stage] = region;
    return region->is_open[stage] = true;
}

/* Returns NULL after the last. */
static struct region *close_region(struct merger *merger, enum stage stage) {
    struct region *region = merger->open[stage];
    if (!region) return NULL;
    merger->open[stage] = region->next_open[stage];
    region->is_open[stage] = false;
    run_widen(merger->run, region);
    return region;
}

static struct bar *current_bar(const struct run *run, struct cell *cell) {
    size_t bin = run->bin_count - 1;
    if (cell->bar_count == 0 || cell->bars[cell->bar_count - 1].bin != bin) {
        cell->bars = with_room(cell->bars, cell->bar_count, sizeof *cell->bars);
        cell->bars[cell->bar_count++] = (struct bar){bin, NAN, NAN, 0};
    }
    return &cell->bars[cell->bar_count - 1];
}

/* Gives each metric the inclusive value of one thread or rank, from that one's own counts. */
static void evaluate_metrics(const struct run *run, struct region *region, enum stage stage,
                             double *values) {
    for (size_t i = 0; i < run->column_count; i++)
        values[i] = region->cells[i].open[stage].value[INCLUSIVE];
    for (size_t i = 0; i < run->column_count; i++) {
        if (run->columns[i]->kind != KIND_METRIC) continue;
        double value =
            papillon_metric_evaluate(run->columns[i]->compiled, values, values[TIME_COLUMN] / 1e9);
        region->cells[i].open[stage] = (struct amount){{value, NAN}, 0};
    }
}

/* Of those that saw one counter, the one that watched it longest stands for all. */
static bool has_better_coverage(const struct amount *one, const struct amount *other) {
    return !isnan(one->value[INCLUSIVE]) &&
           (isnan(other->value[INCLUSIVE]) || one->nanoseconds > other->nanoseconds);
}

/* Folds the region's amounts into those of the next stage. */
static void pass_on(struct merger *merger, struct region *region, enum stage from) {
    bool is_first = open_region(merger, region, from + 1);
    for (size_t i = 0; i < region->cell_count; i++) {
        const struct column *column = merger->run->columns[i];
        const struct amount *part = &region->cells[i].open[from];
        struct amount *whole = &region->cells[i].open[from + 1];
        /* Each part saw the same counter if that covers more than the part. */
        bool is_shared = column->is_level || (int)column->scope > (int)from;
        if (is_first || (is_shared && has_better_coverage(part, whole))) *whole = *part;
        for (enum side side = 0; side < SIDES && !is_first && !is_shared; side++)
            whole->value[side] = i == TIME_COLUMN ? fmax(whole->value[side], part->value[side])
                                                  : whole->value[side] + part->value[side];
    }
}

/* ---- Threads ---- */

/* `values` has room for every column. */
static void add_record(struct merger *merger, struct region *region, const struct record *record,
                       const struct links *links, double *values) {
    const struct run *run = merger->run;
    bool is_first = open_region(merger, region, IN_THREAD);
    for (size_t i = 0; i < run->column_count; i++) values[i] = NAN;
    for (size_t i = 0; i < links->count; i++) values[links->items[i].column] = 0;
    for (const struct link *link = links->items; link < links->items + links->count; link++) {
        const struct reading *reading = &record->readings[link->event];
        values[link->column] += reading->value;
        struct cell *cell = &region->cells[link->column];
        if (reading->share < cell->share) cell->share = reading->share;
    }
    values[TIME_COLUMN] = record->nanoseconds;
    values[VISITS_COLUMN] = record->visits;

    for (size_t i = 0; i < run->column_count; i++) {
        double *own = region->cells[i].open[IN_THREAD].value;
        if (is_first) own[INCLUSIVE] = own[EXCLUSIVE] = 0;
        if (run->columns[i]->is_level || i == VISITS_COLUMN) {
            own[INCLUSIVE] = i == VISITS_COLUMN ? own[INCLUSIVE] + values[i] : values[i];
            own[EXCLUSIVE] = NAN;
            continue;
        }
        own[INCLUSIVE] += values[i];
        /* The inner regions of an unfinished visit are counted, and the visit is not. */
        own[EXCLUSIVE] += record->has_unfinished_visits ? NAN : values[i];
        if (record->parent) region->parent->cells[i].open[IN_THREAD].value[EXCLUSIVE] -= values[i];
    }
}

static void close_thread(struct merger *merger, double *values) {
    const struct run *run = merger->run;
    for (struct region *region; (region = close_region(merger, IN_THREAD));) {
        evaluate_metrics(run, region, IN_THREAD, values);
        for (size_t i = 0; i < run->column_count; i++) {
            struct cell *cell = &region->cells[i];
            struct amount *own = &cell->open[IN_THREAD];
            own->nanoseconds = values[TIME_COLUMN];
            /* Rounded times and estimates of inner regions can add up to more than the outer. */
            if (own->value[EXCLUSIVE] < 0 && (i == TIME_COLUMN || cell->share < 1))
                own->value[EXCLUSIVE] = 0;
            if (run->columns[i]->scope != SCOPE_THREAD) continue;
            for (enum side side = 0; side < SIDES; side++)
                spread_add(&cell->threads[side], own->value[side], merger->rank);
        }
        struct cell *time = &region->cells[TIME_COLUMN];
        current_bar(run, time)->exclusive += fmax(time->open[IN_THREAD].value[EXCLUSIVE], 0);
        pass_on(merger, region, IN_THREAD);
    }
}

static void merge_thread(struct merger *merger, const struct thread *thread,
                         const struct links *links) {
    struct run *run = merger->run;
    struct region **regions = tool_allocate(thread->count, sizeof *regions);
    double *values = tool_allocate(run->column_count, sizeof *values);
    for (size_t i = 0; i < thread->count; i++) {
        const struct record *record = &thread->records[i];
        struct region *parent =
            record->parent ? regions[record->parent - thread->records] : &run->root;
        regions[i] = run_child(run, parent, record->name);
        add_record(merger, regions[i], record, links, values);
    }
    close_thread(merger, values);
    run->thread_count += thread->count > 0;
    free(values);
    free(regions);
}

/* ---- Processes and nodes ---- */

static void offer_pick(struct cell *cell, uint32_t host) {
    const struct amount *own = &cell->open[IN_PROCESS];
    if (isnan(own->value[INCLUSIVE])) return;
    size_t at = 0;
    for (size_t end = cell->pick_count; at < end;) {
        size_t middle = (at + end) / 2;
        if (cell->picks[middle].host < host)
            at = middle + 1;
        else
            end = middle;
    }
    if (at == cell->pick_count || cell->picks[at].host != host) {
        cell->picks = with_room(cell->picks, cell->pick_count, sizeof *cell->picks);
        memmove(cell->picks + at + 1, cell->picks + at,
                (cell->pick_count++ - at) * sizeof *cell->picks);
    } else if ((float)own->nanoseconds <= cell->picks[at].nanoseconds) {
        return;
    }
    cell->picks[at] = (struct pick){
        host, (float)own->nanoseconds, {own->value[INCLUSIVE], own->value[EXCLUSIVE]}};
}

static bool is_picked_by_host(const struct column *column) {
    return column->scope == SCOPE_NODE && column->kind != KIND_METRIC;
}

static void close_process(struct merger *merger, const char *host) {
    struct run *run = merger->run;
    if (!merger->host_positions) merger->host_positions = json_object();
    if (!json_object_get(merger->host_positions, host)) {
        json_object_set_new_nocheck(merger->host_positions, host,
                                    json_integer((json_int_t)run->hosts.count));
        text_list_add(&run->hosts, tool_format("%s", host));
    }
    uint32_t position = (uint32_t)json_integer_value(json_object_get(merger->host_positions, host));
    for (struct region *region; (region = close_region(merger, IN_PROCESS));) {
        /* The time's picks tell on how many nodes the region ran. */
        for (size_t i = 0; i < run->column_count; i++)
            if (i == TIME_COLUMN || is_picked_by_host(run->columns[i]))
                offer_pick(&region->cells[i], position);
        pass_on(merger, region, IN_PROCESS);
    }
}

/* ---- Ranks ---- */

static void close_rank(struct merger *merger) {
    const struct run *run = merger->run;
    double *values = tool_allocate(run->column_count, sizeof *values);
    for (struct region *region; (region = close_region(merger, IN_RANK));) {
        evaluate_metrics(run, region, IN_RANK, values);
        for (size_t i = 0; i < run->column_count; i++) {
            struct cell *cell = &region->cells[i];
            const double *own = cell->open[IN_RANK].value;
            for (enum side side = 0; side < SIDES && !is_picked_by_host(run->columns[i]); side++)
                spread_add(&cell->ranks[side], own[side], merger->rank);
            if (!isfinite(own[INCLUSIVE]) || run->columns[i]->kind == KIND_VARIABLE) continue;
            struct bar *bar = current_bar(run, cell);
            bar->lowest = fmin(bar->lowest, own[INCLUSIVE]);
            bar->highest = fmax(bar->highest, own[INCLUSIVE]);
        }
    }
    free(values);
}

static void enter_rank(struct merger *merger, long long rank, size_t bin) {
    if (merger->has_rank && rank == merger->rank) return;
    close_rank(merger);
    struct run *run = merger->run;
    if (!merger->has_rank || bin != merger->rank_bin) run->bins[run->bin_count++].first_rank = rank;
    run->bins[run->bin_count - 1].last_rank = rank;
    run->bins[run->bin_count - 1].rank_count++;
    run->rank_count++;
    merger->has_rank = true;
    merger->rank = rank;
    merger->rank_bin = bin;
}

bool merge_file(struct merger *merger, struct report_file *file, const char *host, size_t bin) {
    struct links links = {0};
    if (!link_columns(merger->run, file, merger->groups, &links)) return false;
    enter_rank(merger, file->rank, bin);
    for (size_t i = 0; i < file->thread_count; i++) merge_thread(merger, &file->threads[i], &links);
    close_process(merger, host);
    merger->run->file_count++;
    free(links.items);
    return true;
}

void merge_finish(struct merger *merger) {
    struct run *run = merger->run;
    close_rank(merger);
    json_decref(merger->host_positions);
    run_list_regions(run);
    for (size_t id = 0; id < run->region_count; id++) {
        for (size_t i = 0; i < run->column_count; i++) {
            struct cell *cell = &run->regions[id]->cells[i];
            for (size_t at = 0; at < cell->pick_count && i != TIME_COLUMN; at++)
                for (enum side side = 0; side < SIDES; side++)
                    spread_add(&cell->ranks[side], cell->picks[at].value[side],
                               cell->picks[at].host);
        }
    }
}
