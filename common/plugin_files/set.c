#include "common/descriptor.h"
#include "common/plugin_files/events.h"
#include "common/plugin_files/lines.h"
#include "common/ticker/ticker.h"
#include "common/wrap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_EVENTS = 512 };

/* One for each event of the set. The first event of each file holds its descriptor. */
struct slot {
    const papi_file_event_t *source;
    size_t holder; /* the position of that first event */
    struct kept_descriptor descriptor;
    atomic_bool busy;
    /* Of a counter that wraps: the last number read, plus all of its turns. */
    _Atomic uint64_t total;
};

struct state {
    struct slot *slots;
    size_t count;
    struct ticker ticker;
};

/* ---- Reading ---- */

/* Returns 0 or an errno value. A second reader, such as a signal handler, gets a descriptor of its
 * own: on a shared one the kernel would make the text anew between the first reader's pieces, and
 * tear a number. So does every reader once the program has closed the set's. */
static int each_line_of(struct slot *holder, line_visit_fn *visit, void *context) {
    if (!descriptor_is_intact(&holder->descriptor) || atomic_exchange(&holder->busy, true))
        return papi_files__each_line_at(holder->source->path, visit, context);
    int error = papi_files__each_line(holder->descriptor.number, visit, context);
    holder->busy = false;
    return error;
}

static int read_alone(struct state *state, const struct slot *slot, uint64_t *number) {
    struct number_search search = {slot->source, number, false};
    int error = each_line_of(&state->slots[slot->holder], papi_files__search_line, &search);
    return error ? error : search.found ? 0 : ENODATA;
}

/* The total is taken before the number, so the number is never the older, however readers race. */
static bool read_wrapping(struct state *state, struct slot *slot, uint64_t *total) {
    uint64_t wrap = slot->source->event.wrap, before = slot->total, number = 0;
    do {
        if (read_alone(state, slot, &number) != 0) return false;
        *total = total_after_wraps(before, number, wrap);
    } while (!atomic_compare_exchange_strong(&slot->total, &before, *total));
    return true;
}

/* One pass over one file, for all of its events that do not wrap. */
struct pass {
    const struct state *state;
    papi_sample_t *samples;
    size_t wanted;
    uint16_t positions[MAX_EVENTS];
};

static bool take_numbers(const char *line, unsigned number, void *context) {
    struct pass *pass = context;
    for (size_t i = pass->wanted; i-- > 0;) {
        size_t position = pass->positions[i];
        if (papi_files__number_in(pass->state->slots[position].source, line, number,
                                  &pass->samples[position].value))
            pass->positions[i] = pass->positions[--pass->wanted];
    }
    return pass->wanted > 0;
}

/* A sleeping device answers with one error or another, or with no number. These two mean that it
 * has been removed, and its last level would then be shown for ever. */
static bool is_gone(int error) { return error == ENODEV || error == ENOENT; }

/* A library from before events_changed would show the sample's 0 as the level. */
static bool knows_unavailable(const papi_host_t *host) {
    return host->size > offsetof(papi_host_t, events_changed);
}

static bool read_file(const papi_set_t *set, size_t holder, papi_sample_t *samples) {
    struct state *state = set->state;
    struct pass pass = {.state = state, .samples = samples};
    for (size_t i = holder; i < state->count; i++)
        if (state->slots[i].holder == holder && !state->slots[i].source->event.wrap)
            pass.positions[pass.wanted++] = (uint16_t)i;
    if (pass.wanted == 0) return true;
    int error = each_line_of(&state->slots[holder], take_numbers, &pass);
    for (size_t i = 0; i < pass.wanted; i++) {
        size_t position = pass.positions[i];
        bool is_level = state->slots[position].source->event.kind == PAPI_KIND_GAUGE;
        if (!is_level || is_gone(error) || !knows_unavailable(set->host)) return false;
        samples[position] = PAPI_SAMPLE_UNAVAILABLE;
    }
    return true;
}

static uint64_t converted(const papi_file_event_t *source, uint64_t number) {
    uint64_t times = source->multiplier ? source->multiplier : 1;
    uint64_t over = source->divisor ? source->divisor : 1;
    if (source->event.data_type == PAPI_DATATYPE_FP64) {
        double value = (double)(int64_t)number * (double)times / (double)over;
        memcpy(&number, &value, sizeof number);
        return number;
    }
    bool negative = source->event.data_type == PAPI_DATATYPE_INT64 && (int64_t)number < 0;
    uint64_t size = negative ? -number : number;
    size = size / over * times + (size % over * times + over / 2) / over;
    return negative ? -size : size;
}

int papi_files_read(papi_set_t *set, papi_sample_t *samples) {
    struct state *state = set->state;
    int saved_errno = errno;
    bool read = true;
    for (size_t i = 0; read && i < state->count; i++) {
        struct slot *slot = &state->slots[i];
        if (slot->holder == i) read = read_file(set, i, samples);
        if (read && slot->source->event.wrap) read = read_wrapping(state, slot, &samples[i].value);
        samples[i].value = converted(slot->source, samples[i].value);
    }
    errno = saved_errno;
    if (read) return PAPI_OK;
    return set->host->fail(PAPI_ESYS, "an event's file no longer gives its number; the device may "
                                      "be switched off or gone. Add the event again to see which");
}

/* ---- Starting and stopping: only counters that wrap need anything ---- */

static void carry_turns(void *context) {
    struct state *state = context;
    uint64_t total;
    for (size_t i = 0; i < state->count; i++)
        if (state->slots[i].source->event.wrap) read_wrapping(state, &state->slots[i], &total);
}

int papi_files_start(papi_set_t *set) {
    ((struct state *)set->state)->ticker.running = true;
    return PAPI_OK;
}

int papi_files_stop(papi_set_t *set) {
    ((struct state *)set->state)->ticker.running = false;
    return PAPI_OK;
}

/* When the set is opened, since a signal handler may start it. */
static int watch_for_wraps(papi_set_t *set) {
    struct state *state = set->state;
    bool wraps = false;
    for (size_t i = 0; i < state->count; i++) wraps |= state->slots[i].source->event.wrap != 0;
    int error = wraps ? papi_ticker_add(&state->ticker) : 0;
    if (!error) return PAPI_OK;
    return set->host->fail(PAPI_ESYS, "cannot start the thread that watches %s's counters wrap: %s",
                           set->host->name, strerror(error));
}

/* ---- Writing ---- */

static int write_number(const papi_host_t *host, const char *path, long long value) {
    int descriptor = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    int error = descriptor < 0 || dprintf(descriptor, "%lld\n", value) < 0 ? errno : 0;
    if (descriptor >= 0) close(descriptor);
    if (!error) return PAPI_OK;
    bool denied = error == EACCES || error == EPERM || error == EROFS;
    return host->fail(denied ? PAPI_EPERM : PAPI_ESYS, "cannot write %lld to %s: %s%s", value, path,
                      strerror(error), denied ? "; it takes root, and firmware can lock it" : "");
}

int papi_files_write(papi_set_t *set, const long long *values) {
    struct state *state = set->state;
    size_t writable = 0;
    for (size_t i = 0; i < state->count; i++) {
        const papi_file_event_t *source = state->slots[i].source;
        if (!source->writable) continue;
        writable++;
        if (values[i] < 0 && source->event.data_type == PAPI_DATATYPE_UINT64)
            return set->host->fail(PAPI_EINVAL, "%s cannot be negative", source->event.name);
    }
    if (!writable) return set->host->fail(PAPI_ENOSUPP, "no event of this set can be written");
    int status = PAPI_OK;
    for (size_t i = 0; status == PAPI_OK && i < state->count; i++) {
        const struct slot *slot = &state->slots[i];
        uint64_t now = 0;
        if (slot->source->writable && (read_alone(state, slot, &now) || now != (uint64_t)values[i]))
            status = write_number(set->host, slot->source->path, values[i]);
    }
    return status;
}

/* ---- Opening and closing ---- */

static void close_slots_from(struct state *state, size_t first) {
    while (state->count > first) descriptor_close(&state->slots[--state->count].descriptor);
}

/* Returns 0 or an errno value. The slot is there either way. */
static int append_slot(struct state *state, const papi_file_event_t *source) {
    size_t position = state->count++, holder = 0;
    while (holder < position && strcmp(state->slots[holder].source->path, source->path) != 0)
        holder++;
    struct slot *slot = &state->slots[position];
    int descriptor = holder == position ? open(source->path, O_RDONLY | O_CLOEXEC) : -1;
    *slot = (struct slot){
        .source = source, .holder = holder, .descriptor = descriptor_keep(descriptor)};
    if (holder == position && descriptor < 0) return errno;
    uint64_t number;
    return read_alone(state, slot, &number);
}

int papi_files_extend(papi_set_t *set, size_t first) {
    struct state *state = set->state;
    if (set->count > MAX_EVENTS) return set->host->fail(PAPI_ECOUNT, "a set takes 512 events");
    papi_ticker_await(&state->ticker);
    struct slot *slots = realloc(state->slots, set->count * sizeof *slots);
    if (!slots) return set->host->fail(PAPI_ENOMEM, "out of memory");
    state->slots = slots;
    for (size_t i = first; i < set->count; i++) {
        const papi_file_event_t *source = papi_files__find(set->events[i]);
        int error = append_slot(state, source);
        if (!error) continue;
        close_slots_from(state, first);
        return papi_files__fail_to_read(set->events[i], error);
    }
    int status = watch_for_wraps(set);
    if (status != PAPI_OK) close_slots_from(state, first);
    return status;
}

int papi_files_open(papi_set_t *set) {
    struct state *state = set->state = calloc(1, sizeof *state);
    if (!state) return set->host->fail(PAPI_ENOMEM, "out of memory");
    state->ticker = (struct ticker){
        .tick = carry_turns, .context = state, .seconds = papi_files__poll_seconds(set->events[0])};
    int status = papi_files_extend(set, 0);
    if (status != PAPI_OK) papi_files_close(set);
    return status;
}

void papi_files_close(papi_set_t *set) {
    struct state *state = set->state;
    if (!(set->flags & PAPI_SET_FORKED)) papi_ticker_remove(&state->ticker);
    close_slots_from(state, 0);
    free(state->slots);
    free(state);
    set->state = NULL;
}
