#include "nvtx/ranges.h"

#include "common/message/message.h"

#include <papi.h>
#include <papillon/regions.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct range {
    struct range *outer, *inner;
    domain_t domain;
    int depth;      /* among the pushed ranges of its domain */
    uint64_t id;    /* 0 if it was pushed */
    bool is_region; /* false for one that is left out, or that a forked child has inherited */
    _Atomic bool was_ended_elsewhere;
    LIST_ENTRY(range) link;
    char name[];
};

static _Thread_local struct {
    struct range *innermost;
    size_t started; /* how many of the open ones have an id */
} own;

/* All threads' ranges that have an id. */
static LIST_HEAD(, range) started;
static uint64_t last_id;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t thread_end;

/* Each that ends may begin all later ones again. */
enum { MOST_STARTED = 64 };

static atomic_bool has_said_too_many, has_said_elsewhere;

static void say_once(atomic_bool *has_said, const char *text) {
    if (!atomic_exchange(has_said, true)) message_print("papillon: ", text, NULL);
}

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void give_lock(void) { pthread_mutex_unlock(&lock); }

static void forget(struct range *range) {
    if (range->outer) range->outer->inner = range->inner;
    *(range->inner ? &range->inner->outer : &own.innermost) = range->outer;
    if (range->id) {
        own.started--;
        take_lock();
        LIST_REMOVE(range, link);
        give_lock();
    }
    free(range);
}

static void end_region(const struct range *range) {
    if (range->is_region) PAPI_hl_region_end(range->name);
}

static void finish_range(struct range *range) {
    if (!range->is_region) {
        forget(range);
        return;
    }
    for (struct range *inner = own.innermost; inner != range; inner = inner->outer)
        if (inner->was_ended_elsewhere && inner->is_region) {
            papillon_region_cancel();
            inner->is_region = false;
        } else {
            end_region(inner);
        }
    if (!range->was_ended_elsewhere)
        end_region(range);
    else
        papillon_region_cancel();
    for (struct range *inner = range->inner; inner; inner = inner->inner)
        if (inner->is_region) PAPI_hl_region_begin(inner->name);
    forget(range);
}

static void close_those_ended_elsewhere(void) {
    size_t left = own.started;
    for (struct range *range = own.innermost, *outer; range && left > 0; range = outer) {
        outer = range->outer;
        left -= range->id != 0;
        if (range->was_ended_elsewhere) finish_range(range);
    }
}

static struct range *last_pushed(domain_t domain) {
    struct range *range = own.innermost;
    while (range && (range->id || range->domain != domain)) range = range->outer;
    return range;
}

static struct range *open_range(domain_t domain, const char *message, bool has_id) {
    close_those_ended_elsewhere();
    size_t size = (domain ? strlen(domain) + 1 : 0) + strlen(message) + 1;
    struct range *range = calloc(1, sizeof *range + size), *pushed = last_pushed(domain);
    if (!range) return NULL;
    snprintf(range->name, size, "%s%s%s", domain ? domain : "", domain ? ":" : "", message);
    range->domain = domain;
    range->depth = pushed ? pushed->depth + 1 : 0;
    range->is_region = !has_id || own.started < MOST_STARTED;
    if (!range->is_region)
        say_once(&has_said_too_many,
                 "a thread has over 64 started NVTX ranges open; further ones are left out");
    range->outer = own.innermost;
    if (range->outer)
        range->outer->inner = range;
    else
        pthread_setspecific(thread_end, &own);
    own.innermost = range;
    if (has_id) {
        own.started++;
        take_lock();
        range->id = ++last_id;
        LIST_INSERT_HEAD(&started, range, link);
        give_lock();
    }
    if (range->is_region) PAPI_hl_region_begin(range->name);
    return range;
}

int range_push(domain_t domain, const char *message) {
    const struct range *range = open_range(domain, message, false);
    return range ? range->depth : -1;
}

int range_pop(domain_t domain) {
    close_those_ended_elsewhere();
    struct range *range = last_pushed(domain);
    if (!range) return -1;
    int depth = range->depth;
    finish_range(range);
    return depth;
}

uint64_t range_start(domain_t domain, const char *message) {
    const struct range *range = open_range(domain, message, true);
    return range ? range->id : 0;
}

void range_end(uint64_t id) {
    close_those_ended_elsewhere();
    struct range *range = own.innermost;
    while (range && (!id || range->id != id)) range = range->outer;
    if (range) {
        finish_range(range);
        return;
    }
    take_lock();
    for (range = LIST_FIRST(&started); range && range->id != id;) range = LIST_NEXT(range, link);
    if (range) range->was_ended_elsewhere = true;
    give_lock();
    if (range)
        say_once(&has_said_elsewhere, "an NVTX range was ended by another thread than the one that "
                                      "started it; such ranges are left out");
}

/* The regions themselves are reported as never ended. */
static void forget_all(void *unused) {
    (void)unused;
    for (struct range *range = own.innermost, *outer; range; range = outer) {
        outer = range->outer;
        forget(range);
    }
}

/* A child's report begins at the fork. */
static void disown_regions(void) {
    give_lock();
    for (struct range *range = own.innermost; range; range = range->outer) range->is_region = false;
}

void ranges_prepare(void) {
    pthread_key_create(&thread_end, forget_all);
    pthread_atfork(take_lock, give_lock, disown_regions);
}
