/* One thread's regions, one for each call path. Only that thread changes them. */
#ifndef MEASURE_REGIONS_TREE_H
#define MEASURE_REGIONS_TREE_H

#include "measure/report.h"

#include <stdint.h>

enum { MOST_DEPTH = 100000 };

/* A path is open at most once at a time, since recursion makes a longer one. So a region holds its
 * own open visit, and there is no stack. */
struct region {
    struct record record;
    struct region *outer; /* NULL for the root, which stands for no region */
    /* Guesses at the next begin: what came last time after this one's begin, and after its end. */
    struct region *after_begin, *after_end;
    bool has_extras;           /* the open visit has hidden work or reads */
    struct readout *last_read; /* of the open visit */
    long long *hidden;         /* a growth: the library's own work during the open visit */
    struct region *same_bucket;
    uint64_t key;       /* a hash of the path */
    uint64_t path_bits; /* a Bloom filter of the names on the path */
    int depth;
    long long start[]; /* the reading at the begin of the open visit */
};

struct tree {
    struct region *current; /* the innermost open region, or the root */
    struct region **guess;  /* an `after_begin` or `after_end` */
    const struct plan *plan;
    struct thread_records records;
    struct region *root;
    struct record *last;
    struct region **buckets;
    size_t bucket_count, count;
};

/* These return false or NULL when memory is out. */
bool tree_init(struct tree *tree, const struct plan *plan);
void tree_free(struct tree *tree);

/* Find and make a region inside the current one. One that is not `is_shared` is never found. */
struct region *tree_find(const struct tree *tree, const char *name);
struct region *tree_add(struct tree *tree, const char *name, bool is_shared);

/* Returns the innermost open region of that name, or NULL. */
struct region *tree_find_open(const struct tree *tree, const char *name);

static inline void tree_enter(struct tree *tree, struct region *region) {
    tree->current = region;
    tree->guess = &region->after_begin;
}

static inline void tree_leave(struct tree *tree, struct region *region) {
    tree->current = region->outer;
    tree->guess = &region->after_end;
}

/* Keeps the growth between two readings out of every open region. */
void tree_hide(struct tree *tree, const long long *to, const long long *from);

/* Notes a PAPI_hl_read of an open region. */
bool tree_read(struct tree *tree, struct region *region, const long long *now);

/* Ends the current region at that reading or, if it is NULL, drops its visit as unfinished. */
void tree_end(struct tree *tree, const long long *now);

#endif
