#include "measure/regions/counting.h"

#include "common/failure.h"
#include "common/prefault/prefault.h"
#include "measure/problems.h"

#include <stdlib.h>

static void choose_way(struct region_thread *thread) {
    thread->quick_set = thread->skipped == 0 ? thread->only_set : PAPI_NULL;
}

struct region_thread *counting_new_thread(const struct plan *plan, bool has_timeline) {
    size_t width = reading_width(plan);
    struct region_thread *thread = calloc(1, sizeof *thread + 4 * width * sizeof *thread->now);
    if (!thread) return NULL;
    if (!tree_init(&thread->tree, plan, has_timeline)) {
        tree_free(&thread->tree);
        free(thread);
        return NULL;
    }
    thread->later = thread->now + width;
    thread->peeked = thread->now + 2 * width;
    thread->copied = thread->now + 3 * width;
    thread->event_count = plan->count;
    thread->only_set = PAPI_NULL;
    choose_way(thread);
    return thread;
}

bool counting_start(struct region_thread *thread, struct collector *collector) {
    thread->collector = collector;
    if (!collector_start(collector)) {
        counting_stop(thread, "");
        return false;
    }
    thread->generation = papillon_generation();
    thread->only_set = thread->needs_full_readings ? PAPI_NULL : collector_bypass(collector);
    thread->needs_full_readings = thread->only_set == PAPI_NULL;
    choose_way(thread);
    /* What a region's end and the slow way use is in memory before anything is measured. */
    prefault_code_near((uintptr_t)PAPI_hl_region_end);
    counting_read(thread, EDGE_END, thread->now);
    counting_read(thread, EDGE_START, thread->later);
    thread->shown = collector;
    return true;
}

void counting_stop(struct region_thread *thread, const char *cause) {
    for (struct tree *tree = &thread->tree; tree->current != tree->root; tree_end(tree, NULL))
        problem("region \"%.200s\" was still open %s, so that visit is left out",
                tree->current->record.name, cause);
    thread->shown = NULL;
    while (thread->onlookers > 0) nap();
    papillon_mute_errors();
    if (thread->collector) collector_close(thread->collector);
    papillon_unmute_errors();
    free(thread->collector);
    thread->collector = NULL;
    thread->only_set = PAPI_NULL;
    counting_set_skipped(thread, 0);
}

void counting_read(struct region_thread *thread, enum edge edge, long long *reading) {
    if (thread->only_set != PAPI_NULL) {
        if (edge == EDGE_START) reading[AT_TICKS] = ticks_now();
        int status = PAPI_read(thread->only_set, reading + AT_VALUES);
        if (edge == EDGE_END) reading[AT_TICKS] = ticks_now();
        if (status == PAPI_OK) return;
        thread->only_set = PAPI_NULL;
        thread->needs_full_readings = true;
        choose_way(thread);
    }
    collector_read(thread->collector, edge, reading);
}

void counting_hide_work(struct region_thread *thread) {
    if (thread->tree.current == thread->tree.root) return;
    counting_read(thread, EDGE_START, thread->later);
    tree_hide(&thread->tree, thread->later, thread->now);
}

void counting_set_skipped(struct region_thread *thread, size_t skipped) {
    thread->skipped = skipped;
    choose_way(thread);
}

struct collector *counting_borrow(struct region_thread *thread) {
    thread->onlookers++;
    return thread->shown;
}

void counting_give_back(struct region_thread *thread) { thread->onlookers--; }
