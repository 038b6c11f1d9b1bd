#include "measure/regions/snapshot.h"

#include "measure/problems.h"

#include <sched.h>
#include <string.h>

struct snapshot {
    struct region_thread *thread;
    const struct collector *collector;
    int tries; /* at a copy that no change has crossed */
    /* thread->peeked serves the regions around this one, while it stays in that visit. */
    const struct region *anchor;
    unsigned anchor_version;
};

static bool is_unchanged(const struct region *region, enum visit_state state) {
    VERSION_FENCE(memory_order_acquire);
    return region->state == state && region->count == region->record.count &&
           region->dropped == region->record.unfinished;
}

/* Copies the ended visits, and returns whether one is open. Its start is then in thread->copied. */
static bool copy_region(const struct snapshot *snapshot, struct region *region, long long *began) {
    const struct tree *tree = &snapshot->thread->tree;
    long long *start = snapshot->thread->copied;
    for (int tries = snapshot->tries;; sched_yield()) {
        unsigned version = version_before_reading(&tree->version);
        region->record.count = region->count;
        region->record.unfinished = region->dropped;
        VERSION_FENCE(memory_order_acquire);
        enum visit_state state = region->state;
        memcpy(region->record.total, region->total, reading_size(tree->plan));
        if (state == VISIT_OPEN) {
            memcpy(start, region->start, reading_size(tree->plan));
            *began = region->is_listed ? region->began : start[AT_TICKS];
            if (region->is_listed) reading_shift(tree->plan, start, 1, tree->hidden);
        }
        bool is_whole = state != VISIT_ENDING && is_unchanged(region, state) &&
                        (state != VISIT_OPEN || version_is_unchanged(&tree->version, version));
        if (is_whole || --tries == 0) return state == VISIT_OPEN && is_unchanged(region, state);
    }
}

static bool peek(struct snapshot *snapshot, const struct region *region) {
    const atomic_uint *version = &snapshot->thread->tree.version;
    if (snapshot->anchor && is_unchanged(snapshot->anchor, VISIT_OPEN) &&
        version_before_reading(version) == snapshot->anchor_version)
        return true;
    snapshot->anchor_version = version_before_reading(version);
    bool has_reading =
        snapshot->collector && collector_peek(snapshot->collector, snapshot->thread->peeked);
    snapshot->anchor = has_reading ? region : NULL;
    return has_reading;
}

static void add_open_visit(const struct snapshot *snapshot, struct record *record,
                           long long began) {
    const struct region_thread *thread = snapshot->thread;
    const struct plan *plan = thread->tree.plan;
    reading_take_extremes(plan, thread->peeked, thread->copied); /* for the outer regions too */
    reading_add_growth(plan, record->total, thread->peeked, thread->copied);
    record->is_open = true;
    if (!record->open_visit) return;
    *record->open_visit = (struct timeline_entry){record, began, thread->peeked[AT_TICKS], 1};
    memset(record->open_visit->growth, 0, reading_size(plan));
    reading_add_growth(plan, record->open_visit->growth, thread->peeked, thread->copied);
}

/* A visit that ends while its counters are read is taken as ended. If the next ones are as short,
 * little is lost without the open one. */
static void count_up_to_now(struct snapshot *snapshot, struct region *region) {
    enum { MOST_VISITS = 3 };
    long long began;
    for (int visits = 1; copy_region(snapshot, region, &began) && visits <= MOST_VISITS; visits++) {
        if (!peek(snapshot, region)) {
            region->record.unfinished++;
            return;
        }
        if (is_unchanged(region, VISIT_OPEN)) {
            add_open_visit(snapshot, &region->record, began);
            return;
        }
        snapshot->anchor = NULL;
    }
}

static void leave_open_out(const struct snapshot *snapshot, struct region *region) {
    if (!copy_region(snapshot, region, &(long long){0})) return;
    region->record.unfinished++;
    problem("region \"%.200s\" was never ended, so that visit is left out", region->record.name);
}

/* From the newest region back, so that a parent is copied after its children and covers them. */
void snapshot_take(struct region_thread *thread, bool is_own, bool counts_open) {
    enum { MOST_TRIES = 1000 };
    struct thread_records *records = &thread->tree.records;
    if (records->timeline) timeline_hold(records->timeline);
    if (records->timeline) records->entries_shown = records->timeline->count;
    records->is_snapshot = true;
    struct snapshot snapshot = {thread, counting_borrow(thread), .tries = is_own ? 1 : MOST_TRIES};
    for (struct region *region = thread->tree.newest; region; region = region->older) {
        region->record.is_open = false;
        if (counts_open)
            count_up_to_now(&snapshot, region);
        else
            leave_open_out(&snapshot, region);
    }
    counting_give_back(thread);
}

void snapshot_release(struct region_thread *thread) {
    struct thread_records *records = &thread->tree.records;
    if (records->timeline) timeline_release(records->timeline);
}
