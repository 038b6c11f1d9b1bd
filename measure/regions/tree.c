#include "measure/regions/tree.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKETS = 16 };

/* Unlike calloc, this touches every page now, so that none faults in a region later. */
static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (memory) explicit_bzero(memory, size);
    return memory;
}

static uint64_t mixed(uint64_t value) {
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
}

static uint64_t hash_of(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) hash = hash * 131 + (unsigned char)*name;
    return mixed(hash + 1);
}

/* With its start, its total and its record's; and with a timeline, the entry for an open visit. */
static struct region *new_region(const struct tree *tree) {
    const struct timeline *timeline = tree->records.timeline;
    size_t width = reading_width(tree->plan);
    struct region *region = allocate(sizeof *region + 3 * reading_size(tree->plan) +
                                     (timeline ? timeline->entry_size : 0));
    if (!region) return NULL;
    region->total = region->start + width;
    region->record.total = region->start + 2 * width;
    if (timeline) region->record.open_visit = (struct timeline_entry *)(region->start + 3 * width);
    region->ends_slowly = timeline;
    return region;
}

bool tree_init(struct tree *tree, const struct plan *plan, bool has_timeline) {
    *tree = (struct tree){.plan = plan, .bucket_count = FIRST_BUCKETS};
    if (has_timeline && !(tree->records.timeline = timeline_new(plan))) return false;
    tree->buckets = allocate(FIRST_BUCKETS * sizeof *tree->buckets);
    tree->hidden = allocate(2 * reading_size(plan));
    tree->root = new_region(tree);
    if (!tree->root || !tree->buckets || !tree->hidden) return false;
    tree->growth = tree->hidden + reading_width(plan);
    tree->root->ends_slowly = tree->root->is_listed = true;
    tree_enter(tree, tree->root);
    return true;
}

void tree_free(struct tree *tree) {
    timeline_free(tree->records.timeline);
    free(tree->root);
    free(tree->buckets);
    free(tree->hidden);
}

/* ---- Finding and adding ---- */

static uint64_t key_of(const struct region *outer, uint64_t hash) {
    return mixed(outer->key * 3 + hash);
}

static struct region **bucket_of(const struct tree *tree, uint64_t key) {
    return &tree->buckets[key & (tree->bucket_count - 1)];
}

struct region *tree_find(const struct tree *tree, const char *name) {
    uint64_t key = key_of(tree->current, hash_of(name));
    for (struct region *region = *bucket_of(tree, key); region; region = region->same_bucket)
        if (region->key == key && region->outer == tree->current &&
            strcmp(region->record.name, name) == 0)
            return region;
    return NULL;
}

static void insert(struct tree *tree, struct region *region) {
    struct region **bucket = bucket_of(tree, region->key);
    region->same_bucket = *bucket;
    *bucket = region;
}

/* Without memory for more buckets, the chains just get longer. */
static void grow_buckets(struct tree *tree) {
    struct region **buckets = allocate(2 * tree->bucket_count * sizeof *buckets);
    if (!buckets) return;
    free(tree->buckets);
    tree->buckets = buckets;
    tree->bucket_count *= 2;
    for (struct region *region = tree->newest; region; region = region->older) insert(tree, region);
}

static int compare_names(const void *one, const void *other) {
    return strcmp(((const struct region_name *)one)->text,
                  ((const struct region_name *)other)->text);
}

static struct region_name *find_name(const struct tree *tree, const char *text) {
    struct region_name **found =
        tfind(&(struct region_name){.text = text}, &tree->names, compare_names);
    return found ? *found : NULL;
}

static struct region_name *add_name(struct tree *tree, const char *text) {
    struct region_name *name = find_name(tree, text);
    if (name) return name;
    name = allocate(sizeof *name + strlen(text) + 1);
    if (!name) return NULL;
    name->text = memcpy(name + 1, text, strlen(text) + 1);
    if (tsearch(name, &tree->names, compare_names)) return name;
    free(name);
    return NULL;
}

struct region *tree_add(struct tree *tree, const char *name, bool is_shared) {
    struct region_name *kept = add_name(tree, name);
    struct region *region = kept ? new_region(tree) : NULL, *outer = tree->current;
    if (!region) return NULL;
    region->name = kept;
    region->record.name = kept->text;
    region->outer = outer;
    region->record.parent = outer == tree->root ? NULL : &outer->record;
    region->key = key_of(outer, hash_of(name));
    region->depth = outer->depth + 1;
    if (is_shared) {
        if (++tree->count > tree->bucket_count) grow_buckets(tree);
        insert(tree, region);
    }
    region->older = tree->newest;
    *(region->older ? &region->older->record.next : &tree->records.first) = &region->record;
    tree->newest = region;
    return region;
}

/* ---- Visits ---- */

static void list_open_visits(struct tree *tree) {
    struct region *outermost = NULL;
    for (struct region *open = tree->current; !open->is_listed; open = open->outer) {
        open->inner = outermost;
        outermost = open;
    }
    for (struct region *open = outermost; open; open = open->inner) {
        open->namesake = open->name->innermost;
        open->name->innermost = open;
        open->began = open->start[AT_TICKS];
        version_begin_change(&tree->version);
        reading_shift(tree->plan, open->start, -1, tree->hidden);
        open->is_listed = open->ends_slowly = true;
        version_end_change(&tree->version);
    }
}

struct region *tree_find_open(struct tree *tree, const char *name) {
    if (tree->current != tree->root && strcmp(tree->current->record.name, name) == 0)
        return tree->current;
    list_open_visits(tree);
    const struct region_name *found = find_name(tree, name);
    return found ? found->innermost : NULL;
}

void tree_begin(struct tree *tree) {
    struct region *region = tree->current;
    reading_take_extremes(tree->plan, region->outer->start, region->start);
    reading_clear_extremes(tree->plan, region->start);
    region_set_state(region, VISIT_OPEN);
}

static long long *clear(const struct tree *tree, long long *growth) {
    return memset(growth, 0, reading_size(tree->plan));
}

void tree_hide(struct tree *tree, const long long *to, const long long *from) {
    list_open_visits(tree);
    reading_take_extremes(tree->plan, tree->current->start, from);
    reading_take_extremes(tree->plan, tree->current->start, to);
    reading_add_growth(tree->plan, clear(tree, tree->growth), to, from);
    version_begin_change(&tree->version);
    reading_shift(tree->plan, tree->hidden, 1, tree->growth);
    version_end_change(&tree->version);
}

static void measure_visit(const struct tree *tree, const struct region *region,
                          const long long *now, long long *growth) {
    reading_add_growth(tree->plan, clear(tree, growth), now, region->start);
    reading_take_extremes(tree->plan, growth, region->start);
    if (region->is_listed) reading_shift(tree->plan, growth, -1, tree->hidden);
}

/* A read's growth waits here, after its total, until the visit has ended soundly. */
static long long *pending_of(const struct tree *tree, const struct readout *readout) {
    return readout->total + reading_width(tree->plan);
}

static bool has_extreme_values(const struct plan *plan) {
    for (size_t i = 0; i < plan->count; i++)
        if (event_is_extreme(plan->events[i])) return true;
    return false;
}

bool tree_read(struct tree *tree, struct region *region, const long long *now) {
    _Atomic(struct readout *) *link =
        region->last_read ? &region->last_read->next : &region->record.readouts;
    struct readout *readout = *link;
    if (!readout) {
        readout = allocate(sizeof *readout + 2 * reading_size(tree->plan));
        if (!readout) return false;
        readout->total = (long long *)(readout + 1);
        *link = readout;
    }
    list_open_visits(tree);
    if (has_extreme_values(tree->plan))
        for (struct region *open = tree->current; open != region; open = open->outer)
            reading_take_extremes(tree->plan, open->outer->start, open->start);
    measure_visit(tree, region, now, pending_of(tree, readout));
    region->last_read = readout;
    return true;
}

static void keep_reads(const struct tree *tree, struct region *region) {
    for (struct readout *readout = region->record.readouts;; readout = readout->next) {
        reading_add_growth(tree->plan, readout->total, pending_of(tree, readout), NULL);
        readout->count++;
        if (readout == region->last_read) return;
    }
}

bool tree_end(struct tree *tree, const long long *now) {
    struct region *region = tree->current;
    struct timeline *timeline = tree->records.timeline;
    long long began = region->is_listed ? region->began : region->start[AT_TICKS];
    if (now) measure_visit(tree, region, now, tree->growth);
    reading_take_extremes(tree->plan, region->outer->start, now ? tree->growth : region->start);
    region_set_state(region, VISIT_ENDING);
    if (now) reading_add_growth(tree->plan, region->total, tree->growth, NULL);
    ++*(now ? &region->count : &region->dropped);
    region_set_state(region, VISIT_NONE);
    if (now && region->last_read) keep_reads(tree, region);
    if (region->is_listed) region->name->innermost = region->namesake;
    region->last_read = NULL;
    region->is_listed = false;
    region->ends_slowly = timeline;
    tree_leave(tree, region);
    return now && timeline &&
           timeline_add_span(timeline, &region->record, began, now[AT_TICKS], tree->growth);
}
