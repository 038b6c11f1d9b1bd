/* PAPI_hl_*. A begin or an end that repeats what the thread did before takes the quick way: one
 * comparison of names and one PAPI_read. The slow way may allocate and print, and so takes a
 * reading before and after itself, and keeps the difference out of the regions that are open. */
#include "common/failure.h"
#include "measure/problems.h"
#include "measure/regions/choices.h"
#include "measure/regions/session.h"

#include <papillon/regions.h>
#include <string.h>

#define SLOW __attribute__((noinline))

/* Says the failure that `status` came from on standard error: few programs check these calls. */
static int mistake(int status) {
    problem("%s", papillon_error_detail());
    return status;
}

static int fail_not_open(int code, const char *call, const char *name) {
    if (!name) return mistake(failure(PAPI_EINVAL, "%s was given a null pointer", call));
    return mistake(failure(code, "%s was called for \"%.200s\", which is not open in this thread",
                           call, name));
}

/* ---- Begin ---- */

static int add_region(struct region_thread *thread, const char *name, struct region **region) {
    struct tree *tree = &thread->tree;
    if (!name) return fail_not_open(PAPI_EINVAL, "PAPI_hl_region_begin", NULL);
    if (thread->skipped == 0 && tree->current->depth < MOST_DEPTH)
        *region = tree_add(tree, name, !choices.keeps_each_visit);
    if (*region) return PAPI_OK;
    counting_set_skipped(thread, thread->skipped + 1);
    if (tree->current->depth < MOST_DEPTH)
        return mistake(failure(PAPI_ENOMEM, "out of memory; a region is left out"));
    return mistake(failure(PAPI_EINVAL,
                           "regions nest deeper than %d levels, and the deeper ones are left out; "
                           "does \"%.200s\" lack its end?",
                           MOST_DEPTH, tree->current->record.name));
}

SLOW static int begin_slowly(const char *name) {
    if (!session_is_on()) return PAPI_OK;
    int status = counting_is_on(own_thread) ? PAPI_OK : session_start_thread();
    if (status != PAPI_OK) return mistake(status);
    struct region_thread *thread = own_thread;
    struct tree *tree = &thread->tree;
    struct region *region = name && thread->skipped == 0 ? tree_find(tree, name) : NULL;
    if (!region) {
        if (tree->current != tree->root) counting_read(thread, EDGE_END, thread->now);
        status = add_region(thread, name, &region);
        counting_hide_work(thread);
        if (!region) return status;
    }
    if (!choices.keeps_each_visit) *tree->guess = region;
    tree_enter(tree, region);
    counting_read(thread, EDGE_START, region->start);
    tree_begin(tree);
    return PAPI_OK;
}

SLOW static int begin_again(struct region *region) {
    tree_leave(&own_thread->tree, region);
    return begin_slowly(region->record.name);
}

static inline int begin_quickly(struct region_thread *thread, struct region *region) {
    tree_enter(&thread->tree, region);
    region->start[AT_TICKS] = ticks_now();
    if (PAPI_read(thread->only_set, region->start + AT_VALUES)) return begin_again(region);
    region_set_state(region, VISIT_OPEN);
    return PAPI_OK;
}

SLOW static int begin_unguessed(struct region_thread *thread, const char *name) {
    struct region *region = *thread->tree.guess = tree_find(&thread->tree, name);
    return region ? begin_quickly(thread, region) : begin_slowly(name);
}

int PAPI_hl_region_begin(const char *name) {
    if (!name) return begin_slowly(name);
    struct region_thread *thread = own_thread;
    if (counting_quick_set(thread) < 0) return begin_slowly(name);
    struct region *region = *thread->tree.guess;
    if (!region || strcmp(region->record.name, name) != 0) return begin_unguessed(thread, name);
    return begin_quickly(thread, region);
}

/* ---- Read and end ---- */

static int end_out_of_order(struct region_thread *thread, const struct region *region) {
    struct tree *tree = &thread->tree;
    int status = PAPI_OK;
    for (; tree->current != region; tree_end(tree, NULL))
        status = mistake(failure(
            PAPI_EINVAL,
            "region \"%.200s\" was still open at the end of \"%.200s\", so that visit is left out",
            tree->current->record.name, region->record.name));
    tree_end(tree, thread->now);
    return status;
}

/* With thread->now just read. */
SLOW static int end_after_reading(struct region_thread *thread, const char *name) {
    struct tree *tree = &thread->tree;
    struct region *region = name ? tree_find_open(tree, name) : NULL;
    if (region == tree->current && thread->skipped == 0) {
        if (tree_end(tree, thread->now)) counting_hide_work(thread);
        return PAPI_OK;
    }
    int status = PAPI_OK;
    if (thread->skipped > 0)
        counting_set_skipped(thread, thread->skipped - 1);
    else if (region)
        status = end_out_of_order(thread, region);
    else
        status = fail_not_open(PAPI_EINVAL, "PAPI_hl_region_end", name);
    counting_hide_work(thread);
    return status;
}

SLOW static int end_slowly(const char *name) {
    struct region_thread *thread = own_thread;
    if (!session_is_on()) return PAPI_OK;
    if (!counting_is_on(thread)) return fail_not_open(PAPI_EMISC, "PAPI_hl_region_end", name);
    counting_read(thread, EDGE_END, thread->now);
    return end_after_reading(thread, name);
}

int PAPI_hl_region_end(const char *name) {
    struct region_thread *thread = own_thread;
    int set = counting_quick_set(thread);
    if (set < 0 || PAPI_read(set, thread->now + AT_VALUES) != PAPI_OK) return end_slowly(name);
    thread->now[AT_TICKS] = ticks_now();
    struct region *region = thread->tree.current;
    if (!name || region->ends_slowly || strcmp(region->record.name, name) != 0)
        return end_after_reading(thread, name);
    region_set_state(region, VISIT_ENDING);
    long long *total = region->total;
    total[AT_TICKS] += thread->now[AT_TICKS] - region->start[AT_TICKS];
    size_t at = thread->event_count; /* a set is never empty */
    do total[at] += thread->now[at] - region->start[at];
    while (--at >= AT_VALUES);
    region->count++;
    region_set_state(region, VISIT_NONE);
    tree_leave(&thread->tree, region);
    return PAPI_OK;
}

int papillon_region_cancel(void) {
    struct region_thread *thread = own_thread;
    if (!session_is_on()) return PAPI_OK;
    if (!counting_is_on(thread) ||
        (thread->skipped == 0 && thread->tree.current == thread->tree.root))
        return failure(PAPI_EINVAL, "no region is open in this thread");
    counting_read(thread, EDGE_END, thread->now);
    if (thread->skipped > 0)
        counting_set_skipped(thread, thread->skipped - 1);
    else
        tree_end(&thread->tree, NULL);
    counting_hide_work(thread);
    return PAPI_OK;
}

int PAPI_hl_read(const char *name) {
    struct region_thread *thread = own_thread;
    if (!session_is_on()) return PAPI_OK;
    if (!counting_is_on(thread)) return fail_not_open(PAPI_EMISC, "PAPI_hl_read", name);
    if (thread->skipped > 0) return PAPI_OK;
    counting_read(thread, EDGE_END, thread->now);
    struct region *region = name ? tree_find_open(&thread->tree, name) : NULL;
    int status = PAPI_OK;
    if (!region)
        status = fail_not_open(PAPI_EINVAL, "PAPI_hl_read", name);
    else if (!tree_read(&thread->tree, region, thread->now))
        status = mistake(failure(PAPI_ENOMEM, "out of memory; a PAPI_hl_read is left out"));
    counting_hide_work(thread);
    return status;
}

int PAPI_hl_stop(void) {
    if (!session_is_on()) return PAPI_OK;
    if (!counting_is_on(own_thread))
        return failure(PAPI_ENOEVNT, "this thread's regions are not counting");
    counting_stop(own_thread, "at PAPI_hl_stop");
    return PAPI_OK;
}
