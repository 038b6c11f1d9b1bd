#include "papi_report/merge.h"

#include "papi_report/nodes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void set_pending(struct merger *merger, struct region *region, enum stage stage,
                        struct amounts *amounts) {
    region->pending[stage] = amounts;
    region->next_pending[stage] = merger->pending[stage];
    merger->pending[stage] = region;
}

/* Returns NULL after the last. The caller gets its amounts. */
static struct region *take_pending(struct merger *merger, enum stage stage,
                                   struct amounts **amounts) {
    struct region *region = merger->pending[stage];
    if (!region) return NULL;
    merger->pending[stage] = region->next_pending[stage];
    *amounts = amounts_widen(region->pending[stage], merger->run->column_count);
    region->pending[stage] = NULL;
    return region;
}

static struct bar *current_bar(const struct run *run, struct region *region, size_t column) {
    struct cell *cell = cell_to_change(run, region, column);
    size_t bin = run->bin_count - 1;
    if (cell->bar_count == 0 || cell->bars[cell->bar_count - 1].bin != bin) {
        cell->bars = with_room(cell->bars, cell->bar_count, sizeof *cell->bars);
        cell->bars[cell->bar_count++] = (struct bar){bin, NAN, NAN, 0};
    }
    return &cell->bars[cell->bar_count - 1];
}

static bool keeps_samples(const struct merger *merger, enum over over) {
    return merger->settings.keeps_samples && merger->settings.samples_over == over;
}

/* Adds a thread to its process, or a process to its rank or node, as `from` says. */
static struct amounts *fold(const struct run *run, struct amounts *wholes,
                            const struct amounts *parts, enum stage from) {
    wholes = amounts_widen(wholes, parts->width);
    for (size_t i = 0; i < parts->width; i++) {
        const struct column *column = run->columns[i];
        const struct amount *part = &parts->in[i];
        struct amount *whole = &wholes->in[i];
        /* Each part saw the same counter if that covers more than the part. */
        bool is_shared = (int)column->scope > (int)from;
        if (column->is_level || is_shared) {
            keep_better_coverage(whole, part, column);
            if (column->combine == COMBINE_NONE && !is_shared) whole->value[INCLUSIVE] = NAN;
            continue;
        }
        whole->share = fmin(whole->share, part->share);
        for (enum side side = 0; side < SIDES; side++)
            whole->value[side] = i == TIME_COLUMN ? fmax(whole->value[side], part->value[side])
                                                  : whole->value[side] + part->value[side];
    }
    return wholes;
}

/* Takes the amounts. */
static void pass_on(struct merger *merger, struct region *region, struct amounts *amounts,
                    enum stage from) {
    struct amounts **whole = &region->pending[from + 1];
    if (!*whole) {
        set_pending(merger, region, from + 1, amounts);
        return;
    }
    *whole = fold(merger->run, *whole, amounts, from);
    free(amounts);
}

static void keep_sample(const struct run *run, struct region *region, const struct amounts *amounts,
                        uint32_t place) {
    size_t at = sample_position(region, place);
    if (at < region->sample_count && region->samples[at].place == place) {
        region->samples[at].amounts = fold(run, region->samples[at].amounts, amounts, IN_PROCESS);
        return;
    }
    region->samples = with_room(region->samples, region->sample_count, sizeof *region->samples);
    memmove(region->samples + at + 1, region->samples + at,
            (region->sample_count++ - at) * sizeof *region->samples);
    region->samples[at] = (struct sample){place, amounts_copy(amounts)};
}

/* ---- Threads ---- */

static struct amount *own_amounts(struct merger *merger, struct region *region) {
    const struct run *run = merger->run;
    if (region->pending[IN_THREAD]) return region->pending[IN_THREAD]->in;
    struct amounts *amounts = amounts_widen(NULL, run->column_count);
    for (size_t i = 0; i < run->column_count; i++) {
        if (run->columns[i]->is_level) continue;
        amounts->in[i].value[INCLUSIVE] = 0;
        if (i != VISITS_COLUMN) amounts->in[i].value[EXCLUSIVE] = 0;
    }
    set_pending(merger, region, IN_THREAD, amounts);
    return amounts->in;
}

static void add_level(struct amount *own, const struct amount *part, double nanoseconds,
                      enum combine combine, bool is_first) {
    double value = part->value[INCLUSIVE], *kept = &own->value[INCLUSIVE];
    if (combine == COMBINE_NONE) *kept = is_first ? value : NAN;
    if (combine == COMBINE_NONE || isnan(value)) return;
    own->nanoseconds += nanoseconds;
    own->value[PEAK] = fmax(own->value[PEAK], part->value[PEAK]);
    if (combine == COMBINE_MAXIMUM || combine == COMBINE_MINIMUM)
        *kept = (combine == COMBINE_MAXIMUM ? fmax : fmin)(*kept, value);
    else if (combine == COMBINE_MEAN && !isnan(*kept) && own->nanoseconds > 0)
        *kept += (value - *kept) * (nanoseconds / own->nanoseconds);
    else
        *kept = value;
}

/* What is known of a record's place in its thread. */
struct position {
    struct region *region;
    bool is_recursive; /* it lies inside a record of the same region, which includes it */
};

static void add_record(struct merger *merger, const struct record *record, struct position position,
                       struct region *parent, const struct amount *values) {
    const struct run *run = merger->run;
    struct amount *own = own_amounts(merger, position.region);
    struct amount *outer = parent ? own_amounts(merger, parent) : NULL;
    bool is_first = own[VISITS_COLUMN].value[INCLUSIVE] == 0;
    own[VISITS_COLUMN].value[INCLUSIVE] += record->visits;
    for (size_t i = 0; i < run->column_count; i++) {
        if (i == VISITS_COLUMN) continue;
        double value = i == TIME_COLUMN ? record->nanoseconds : values[i].value[INCLUSIVE];
        own[i].share = fmin(own[i].share, values[i].share);
        if (run->columns[i]->is_level) {
            if (!position.is_recursive)
                add_level(&own[i], &values[i], record->nanoseconds, run->columns[i]->combine,
                          is_first);
            continue;
        }
        if (!position.is_recursive) own[i].value[INCLUSIVE] += value;
        own[i].value[EXCLUSIVE] += record->lacks_exclusive ? NAN : value;
        if (outer) outer[i].value[EXCLUSIVE] -= value;
    }
}

static void close_thread(struct merger *merger, uint32_t place) {
    const struct run *run = merger->run;
    struct amounts *amounts;
    for (struct region *region; (region = take_pending(merger, IN_THREAD, &amounts));) {
        const struct amount *time = &amounts->in[TIME_COLUMN];
        for (size_t i = 0; i < run->column_count; i++) {
            struct amount *own = &amounts->in[i];
            own->nanoseconds = time->value[INCLUSIVE];
            if (own->share > 0 && own->share < 1 && own->share < cell_of(region, i)->share)
                cell_to_change(run, region, i)->share = own->share;
            /* Rounded times and estimates of inner regions can add up to more than the outer. */
            if (!run->columns[i]->is_level && own->value[EXCLUSIVE] < 0 &&
                (i == TIME_COLUMN || cell_of(region, i)->share < 1))
                own->value[EXCLUSIVE] = 0;
        }
        evaluate_metrics(run, amounts, INCLUSIVE);
        tally_add(&region->threads, amounts, place);
        if (keeps_samples(merger, OVER_THREADS)) keep_sample(run, region, amounts, place);
        if (merger->settings.keeps_bars)
            current_bar(run, region, TIME_COLUMN)->exclusive += fmax(time->value[EXCLUSIVE], 0);
        pass_on(merger, region, amounts, IN_THREAD);
    }
}

/* Walks the records depth first, which need not be their order, and without recursion. */
static void find_recursion(const struct thread *thread, struct position *positions) {
    const size_t none = thread->count;
    struct {
        size_t child, sibling;
    } *next = tool_allocate(thread->count + 1, sizeof *next);
    for (size_t i = 0; i <= none; i++) next[i].child = none;
    for (size_t i = thread->count; i-- > 0;) {
        const struct record *parent = thread->records[i].parent;
        size_t *first = &next[parent ? (size_t)(parent - thread->records) : none].child;
        next[i].sibling = *first;
        *first = i;
    }
    for (size_t at = next[none].child; at != none;) {
        positions[at].is_recursive = positions[at].region->nesting++ > 0;
        size_t following = next[at].child;
        for (const struct record *left = &thread->records[at]; following == none && left;
             left = left->parent) {
            positions[left - thread->records].region->nesting--;
            following = next[left - thread->records].sibling;
        }
        at = following;
    }
    free(next);
}

static struct region *parent_of(const struct thread *thread, const struct position *positions,
                                const struct record *record) {
    return record->parent ? positions[record->parent - thread->records].region : NULL;
}

static void merge_thread(struct merger *merger, const struct thread *thread,
                         const struct links *links, struct place place) {
    struct run *run = merger->run;
    struct position *positions = tool_allocate(thread->count, sizeof *positions);
    for (size_t i = 0; i < thread->count; i++) {
        const struct record *record = &thread->records[i];
        struct region *parent = parent_of(thread, positions, record);
        positions[i].region =
            run_child(run, parent && !run->is_flat ? parent : &run->root, record->name);
        positions[i].region->was_open |= record->was_open;
        if (parent)
            parent->has_inner_regions = true;
        else
            run->nanoseconds += record->nanoseconds;
    }
    if (run->is_flat) find_recursion(thread, positions);
    struct amount *values = tool_allocate(run->column_count, sizeof *values);
    for (size_t i = 0; i < thread->count; i++) {
        const struct record *record = &thread->records[i];
        values_of(run, links, record->readings, values);
        add_record(merger, record, positions[i], parent_of(thread, positions, record), values);
    }
    free(values);
    free(positions);
    place.thread = thread->ordinal;
    close_thread(merger, run_add_place(run, place));
    run->thread_count += thread->count > 0;
}

/* ---- Processes and ranks ---- */

static void close_process(struct merger *merger, const struct links *links, uint32_t node) {
    struct amounts *amounts;
    for (struct region *region; (region = take_pending(merger, IN_PROCESS, &amounts));) {
        nodes_offer(merger->run, region, amounts, links, node);
        if (keeps_samples(merger, OVER_NODES)) keep_sample(merger->run, region, amounts, node);
        pass_on(merger, region, amounts, IN_PROCESS);
    }
}

static void close_rank(struct merger *merger) {
    const struct run *run = merger->run;
    struct amounts *amounts;
    for (struct region *region; (region = take_pending(merger, IN_RANK, &amounts)); free(amounts)) {
        evaluate_metrics(run, amounts, INCLUSIVE);
        tally_add(&region->ranks, amounts, merger->rank_place);
        if (keeps_samples(merger, OVER_RANKS))
            keep_sample(run, region, amounts, merger->rank_place);
        for (size_t i = 0; i < run->column_count && merger->settings.keeps_bars; i++) {
            double value = amounts->in[i].value[INCLUSIVE];
            if (!isfinite(value) || run->columns[i]->kind == KIND_VARIABLE) continue;
            struct bar *bar = current_bar(run, region, i);
            bar->lowest = fmin(bar->lowest, value);
            bar->highest = fmax(bar->highest, value);
        }
    }
}

/* Returns false if the rank is the current one. */
static bool enter_rank(struct merger *merger, struct place place, size_t bin) {
    struct run *run = merger->run;
    if (run->rank_count > 0 && place.rank == run->places[merger->rank_place].rank) return false;
    close_rank(merger);
    if (run->rank_count == 0 || bin != merger->rank_bin)
        run->bins[run->bin_count++].first_rank = place.rank;
    run->bins[run->bin_count - 1].last_rank = place.rank;
    run->bins[run->bin_count - 1].rank_count++;
    run->rank_count++;
    merger->rank_place = run_add_place(run, place);
    merger->rank_bin = bin;
    return true;
}

bool merge_file(struct merger *merger, struct report_file *file, const char *host, size_t bin) {
    struct run *run = merger->run;
    struct links links = {0};
    if (!link_columns(run, file, &merger->settings.groups, &links)) return false;
    run->is_flat = merger->settings.is_flat;
    if (file->lacks_nesting) run->nanoseconds = NAN;
    uint32_t node = run_node(run, host);
    struct place place = run->places[node];
    place.rank = file->rank;
    place.is_further_process = !enter_rank(merger, place, bin);
    place.pid = file->pid;
    for (size_t i = 0; i < file->thread_count; i++)
        merge_thread(merger, &file->threads[i], &links, place);
    close_process(merger, &links, node);
    run->has_threads |= file->thread_count > 1;
    run->file_count++;
    links_free(&links);
    return true;
}

void merge_finish(struct merger *merger) {
    struct run *run = merger->run;
    close_rank(merger);
    run_list_regions(run);
    for (size_t id = 0; id < run->region_count; id++) {
        struct region *region = run->regions[id];
        for (size_t i = 0; i < region->sample_count; i++)
            region->samples[i].amounts =
                amounts_widen(region->samples[i].amounts, run->column_count);
        nodes_finish(run, region, keeps_samples(merger, OVER_NODES));
        for (size_t i = 0; i < region->sample_count; i++)
            for (enum side side = 0; side < SIDES; side++)
                evaluate_metrics(run, region->samples[i].amounts, side);
    }
}
