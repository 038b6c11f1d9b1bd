#include "measure/regions/tree.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKETS = 16 };

/* Unlike calloc, this touches every page now, so that none faults in a region later. */
static void *allocate(size_t size) {
    void *memory = malloc(size);
    if (memory) explicit_bzero(memory, size);
    return memory;
}

static size_t reading_size(const struct tree *tree) {
    return reading_width(tree->plan) * sizeof(long long);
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

static uint64_t bits_of(uint64_t hash) {
    return 1ULL << (hash & 63) | 1ULL << (hash >> 6 & 63) | 1ULL << (hash >> 12 & 63);
}

static struct region *new_region(const struct tree *tree, const char *name) {
    size_t width = reading_width(tree->plan), length = strlen(name) + 1;
    struct region *region = allocate(sizeof *region + 3 * reading_size(tree) + length);
    if (!region) return NULL;
    region->record.total = region->start + width;
    region->hidden = region->start + 2 * width;
    region->record.name = memcpy(region->start + 3 * width, name, length);
    return region;
}

bool tree_init(struct tree *tree, const struct plan *plan) {
    *tree = (struct tree){.plan = plan, .bucket_count = FIRST_BUCKETS};
    tree->buckets = allocate(FIRST_BUCKETS * sizeof *tree->buckets);
    tree->root = new_region(tree, "");
    if (!tree->root || !tree->buckets) return false;
    tree->root->has_extras = true; /* so that no end takes the quick way */
    tree_enter(tree, tree->root);
    return true;
}

void tree_free(struct tree *tree) {
    for (struct record *record = tree->records.first, *next; record; record = next) {
        for (struct readout *readout = record->readouts, *later; readout; readout = later) {
            later = readout->next;
            free(readout);
        }
        next = record->next;
        free(record);
    }
    free(tree->root);
    free(tree->buckets);
    *tree = (struct tree){0};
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
    for (struct record *record = tree->records.first; record; record = record->next)
        insert(tree, (struct region *)record);
}

struct region *tree_add(struct tree *tree, const char *name, bool is_shared) {
    struct region *region = new_region(tree, name), *outer = tree->current;
    if (!region) return NULL;
    uint64_t hash = hash_of(name);
    region->outer = outer;
    region->record.parent = outer == tree->root ? NULL : &outer->record;
    region->key = key_of(outer, hash);
    region->path_bits = outer->path_bits | bits_of(hash);
    region->depth = outer->depth + 1;
    if (is_shared) {
        if (++tree->count > tree->bucket_count) grow_buckets(tree);
        insert(tree, region);
    }
    *(tree->last ? &tree->last->next : &tree->records.first) = &region->record;
    tree->last = &region->record;
    return region;
}

/* A misspelt end in a loop makes the path ever longer; the filter saves walking it each time. */
struct region *tree_find_open(const struct tree *tree, const char *name) {
    uint64_t bits = bits_of(hash_of(name));
    for (struct region *region = tree->current; (region->path_bits & bits) == bits;
         region = region->outer)
        if (strcmp(region->record.name, name) == 0) return region;
    return NULL;
}

/* ---- Visits ---- */

static void hide_in(const struct tree *tree, struct region *region, const long long *to,
                    const long long *from) {
    if (region == tree->root) return;
    reading_add_growth(tree->plan, region->hidden, to, from);
    region->has_extras = true;
}

void tree_hide(struct tree *tree, const long long *to, const long long *from) {
    hide_in(tree, tree->current, to, from);
}

/* Moves a visit's start past the hidden work, and passes that on to the region around it. */
static void subtract_hidden(const struct tree *tree, struct region *region) {
    if (!region->has_extras) return;
    reading_add_growth(tree->plan, region->start, region->hidden, NULL);
    hide_in(tree, region->outer, region->hidden, NULL);
    memset(region->hidden, 0, reading_size(tree));
}

/* A read's growth waits here, after its total, until the visit has ended soundly. */
static long long *pending_of(const struct tree *tree, const struct readout *readout) {
    return readout->total + reading_width(tree->plan);
}

bool tree_read(struct tree *tree, struct region *region, const long long *now) {
    _Atomic(struct readout *) *link =
        region->last_read ? &region->last_read->next : &region->record.readouts;
    struct readout *readout = *link;
    if (!readout) {
        readout = allocate(sizeof *readout + 2 * reading_size(tree));
        if (!readout) return false;
        readout->total = (long long *)(readout + 1);
        *link = readout;
    }
    for (struct region *open = tree->current; open != region->outer; open = open->outer)
        subtract_hidden(tree, open);
    long long *pending = memset(pending_of(tree, readout), 0, reading_size(tree));
    reading_add_growth(tree->plan, pending, now, region->start);
    region->last_read = readout;
    region->has_extras = true;
    return true;
}

static void keep_reads(const struct tree *tree, struct region *region) {
    for (struct readout *readout = region->record.readouts;; readout = readout->next) {
        reading_add_growth(tree->plan, readout->total, pending_of(tree, readout), NULL);
        readout->count++;
        if (readout == region->last_read) return;
    }
}

void tree_end(struct tree *tree, const long long *now) {
    struct region *region = tree->current;
    subtract_hidden(tree, region);
    if (now) {
        reading_add_growth(tree->plan, region->record.total, now, region->start);
        if (region->last_read) keep_reads(tree, region);
        region->record.count++;
    } else {
        region->record.unfinished++;
    }
    region->last_read = NULL;
    region->has_extras = false;
    tree_leave(tree, region);
}
