/* One thread's regions, one for each call path. Only that thread changes them. */
#ifndef MEASURE_REGIONS_TREE_H
#define MEASURE_REGIONS_TREE_H

#include "measure/report.h"
#include "measure/version.h"

#include <stdint.h>

enum { MOST_DEPTH = 100000 };

/* For snapshots. A visit is open once its start has been read. */
enum visit_state { VISIT_NONE, VISIT_OPEN, VISIT_ENDING };

/* One for all of a thread's regions of that name. */
struct region_name {
    const char *text;
    struct region *innermost; /* among those that are listed */
};

/* A path is open at most once at a time, since recursion makes a longer one. So a region holds its
 * own open visit, and there is no stack.
 *
 * A begin does nothing for the rare calls that need more: those list the visits that were begun
 * since the last such call, each once. A listed visit can be found by its name, and its `start` is
 * less the work that had been hidden before it. */
struct region {
    atomic_uchar state; /* a visit_state; first, since arm64's atomic stores take no offset */
    bool ends_slowly;   /* it is listed, or there is a timeline */
    bool is_listed;
    int depth;
    struct record record; /* its numbers are those of the last snapshot */
    struct region *outer; /* NULL for the root, which stands for no region */
    /* Guesses at the next begin: what came last time after this one's begin, and after its end. */
    struct region *after_begin, *after_end;
    long long count, dropped; /* visits */
    long long *total;         /* a growth */
    struct region_name *name;
    struct region *namesake;   /* while listed: the next one further out with that name */
    struct region *inner;      /* while it is being listed */
    long long began;           /* while listed: the ticks at its begin */
    struct readout *last_read; /* of the open visit */
    struct region *older, *same_bucket;
    uint64_t key; /* a hash of the path */
    /* The reading at the begin of the open visit. Its extremes are those of the visit so far, but
     * for the open visits inside it. */
    long long start[];
};

struct tree {
    struct region *current; /* the innermost open region, or the root */
    struct region **guess;  /* an `after_begin` or `after_end` */
    const struct plan *plan;
    struct thread_records records;
    struct region *root;
    _Atomic(struct region *) newest;
    struct region **buckets;
    size_t bucket_count, count;
    void *names;         /* for tsearch */
    long long *hidden;   /* a growth: all of the library's own work so far */
    long long *growth;   /* of the visit that ends */
    atomic_uint version; /* of `hidden` and of the open visits' starts */
};

/* These return false or NULL when memory is out. */
bool tree_init(struct tree *tree, const struct plan *plan, bool has_timeline);
/* For a tree to which nothing has been added. */
void tree_free(struct tree *tree);

/* Find and make a region inside the current one. One that is not `is_shared` is never found. */
struct region *tree_find(const struct tree *tree, const char *name);
struct region *tree_add(struct tree *tree, const char *name, bool is_shared);

/* Returns the innermost open region of that name, or NULL. */
struct region *tree_find_open(struct tree *tree, const char *name);

static inline void region_set_state(struct region *region, enum visit_state state) {
    bool begins_change = state == VISIT_ENDING;
    atomic_store_explicit(&region->state, (unsigned char)state,
                          begins_change ? memory_order_relaxed : memory_order_release);
    if (begins_change) VERSION_FENCE(memory_order_release);
}

static inline void tree_enter(struct tree *tree, struct region *region) {
    tree->current = region;
    tree->guess = &region->after_begin;
}

static inline void tree_leave(struct tree *tree, struct region *region) {
    tree->current = region->outer;
    tree->guess = &region->after_end;
}

/* Opens the visit of the current region, whose start has been read. */
void tree_begin(struct tree *tree);

/* Keeps the growth between two readings out of every open region. */
void tree_hide(struct tree *tree, const long long *to, const long long *from);

/* Notes a PAPI_hl_read of an open region. */
bool tree_read(struct tree *tree, struct region *region, const long long *now);

/* Ends the current region at that reading or, if it is NULL, drops its visit as unfinished. Returns
 * whether that took work which should be hidden. */
bool tree_end(struct tree *tree, const long long *now);

#endif
