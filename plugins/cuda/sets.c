#include "cuda/sets.h"

#include "cuda/context.h"
#include "cuda/event.h"
#include "cuda/passes.h"
#include "cuda/tally.h"

#include <pthread.h>
#include <stdatomic.h>

/* A set's events on one device. */
struct part {
    int device;
    bool has_default_device;
    struct context context;
    struct profiler profiler;
    struct tally tally;
};

struct state {
    bool is_running;
    bool has_lost_counts;
    pthread_t starter;
    size_t count;
    struct part parts[];
};

#define FOR_EACH_PART(part, state)                                                                 \
    for (struct part * (part) = (state)->parts; (part) < (state)->parts + (state)->count; (part)++)

int sets_check(const papi_set_t *set) {
    context_note_current();
    return passes_check(set);
}

/* ---- Opening and closing ---- */

static int enter(const papi_host_t *host, const struct part *part) {
    if (context_enter(&part->context)) return PAPI_OK;
    return host->fail(PAPI_ECLOST,
                      "the context on GPU %d has been destroyed, and its counts with it; stop the "
                      "set before cudaDeviceReset, cuCtxDestroy or the end of main",
                      part->device);
}

void sets_close(papi_set_t *set) {
    struct state *state = set->state;
    bool is_ours = !(set->flags & PAPI_SET_FORKED);
    FOR_EACH_PART (part, state) {
        if (is_ours && context_enter(&part->context)) {
            profiler_disable(&part->profiler);
            context_leave();
            context_release(&part->context);
        }
        tally_free(&part->tally);
        profiler_free(&part->profiler);
        devices[part->device].is_taken = false;
    }
    free(state);
}

static int open_part(const papi_set_t *set, struct part *part) {
    const papi_host_t *host = set->host;
    struct tally *tally = &part->tally;
    int result = tally_make(tally, set, part->device);
    if (result == PAPI_OK) result = context_choose(host, part->device, &part->context);
    if (result == PAPI_OK) result = enter(host, part);
    if (result != PAPI_OK) return result;
    result = profiler_open(host, &part->profiler, devices[part->device].chip, tally->names,
                           tally->count);
    context_leave();
    if (result != PAPI_OK || tally->first_of_interval == tally->count) return result;
    return combiner_open(host, &tally->combiner, part->profiler.size);
}

static int open_device(const papi_set_t *set, int device) {
    struct state *state = set->state;
    struct part part = {.device = device};
    bool is_used = false;
    for (size_t i = 0; i < set->count; i++) {
        union event_id id = id_of(set->events[i]);
        is_used |= id.device == device;
        part.has_default_device |= id.device == device && id.has_default_device;
    }
    if (!is_used) return PAPI_OK;
    if (atomic_exchange(&devices[device].is_taken, true))
        return set->host->fail(PAPI_ECNFLCT,
                               "another event set of this process is counting on GPU %d; stop it, "
                               "or give this one only sums and means that it has too",
                               device);
    state->parts[state->count] = part;
    return open_part(set, &state->parts[state->count++]);
}

int sets_open(papi_set_t *set) {
    int result = require_driver(set->host);
    if (result != PAPI_OK) return result;
    set->state = calloc(1, sizeof(struct state) + (size_t)device_count * sizeof(struct part));
    if (!set->state) return set->host->fail(PAPI_ENOMEM, "out of memory");
    for (int device = 0; device < device_count && result == PAPI_OK; device++)
        result = open_device(set, device);
    if (result != PAPI_OK) sets_close(set);
    return result;
}

/* ---- Counting ---- */

/* Ends the range if there is one, and begins another if the set is to run on. */
static int turn_range(const papi_host_t *host, struct part *part, bool runs_on) {
    int result = enter(host, part);
    if (result != PAPI_OK) return result;
    if (part->profiler.is_in_range) {
        result = profiler_end_range(host, &part->profiler);
        if (result == PAPI_OK) result = tally_add_range(host, &part->tally, &part->profiler);
    } else {
        result = context_wait(host); /* what was launched before a start is not counted */
    }
    if (result == PAPI_OK && runs_on) result = profiler_begin_range(host, &part->profiler);
    context_leave();
    return result;
}

/* After a failure no total is right any more. The library opens the set again at its next start. */
static int turn_ranges(papi_set_t *set, bool runs_on) {
    struct state *state = set->state;
    if (state->has_lost_counts)
        return set->host->fail(PAPI_ECLOST, "an earlier failure has lost some of the GPU's counts; "
                                            "stop the set and start it again");
    int result = PAPI_OK;
    FOR_EACH_PART (part, state)
        if (result == PAPI_OK) result = turn_range(set->host, part, runs_on);
    state->has_lost_counts = result != PAPI_OK;
    state->is_running = runs_on;
    return result;
}

int sets_start(papi_set_t *set) {
    struct state *state = set->state;
    struct context current;
    bool has_context = context_current(&current);
    FOR_EACH_PART (part, state)
        if (has_context && current.device == part->device && current.id != part->context.id)
            return set->host->fail(PAPI_ECLOST, "the program has moved to another context");
    state->starter = pthread_self();
    return turn_ranges(set, true);
}

/* A loss has been told by the read before, whose message should stand. */
int sets_stop(papi_set_t *set) {
    return ((struct state *)set->state)->has_lost_counts ? PAPI_OK : turn_ranges(set, false);
}

/* A thread that works in another context would read none of its own work. Only the one that started
 * the set in a context of its choice is taken to know that. */
static int check_reader(const papi_set_t *set) {
    struct state *state = set->state;
    struct context current;
    if (!context_current(&current)) return PAPI_OK;
    FOR_EACH_PART (part, state) {
        if (current.id == part->context.id) continue;
        bool knows = !part->context.is_retained && pthread_equal(state->starter, pthread_self());
        if (current.device == part->device && !knows)
            return set->host->fail(PAPI_ECNFLCT,
                                   "GPU %d is counting another context than this thread's; make "
                                   "the context current before PAPI_start, and count one at a time",
                                   part->device);
        if (current.device != part->device && part->has_default_device && state->count == 1)
            return set->host->fail(
                PAPI_ECNFLCT,
                "these events count GPU %d, and this thread works on GPU %d; add "
                ":device=%d to their names",
                part->device, current.device, current.device);
    }
    return PAPI_OK;
}

int sets_read(papi_set_t *set, papi_sample_t *samples) {
    struct state *state = set->state;
    int result = state->is_running ? check_reader(set) : PAPI_OK;
    if (result == PAPI_OK && (state->is_running || state->has_lost_counts))
        result = turn_ranges(set, true);
    FOR_EACH_PART (part, state)
        if (result == PAPI_OK) tally_give(&part->tally, set, samples);
    return result;
}

void sets_begin_interval(papi_set_t *set) {
    struct state *state = set->state;
    FOR_EACH_PART (part, state) tally_begin_interval(&part->tally);
}
