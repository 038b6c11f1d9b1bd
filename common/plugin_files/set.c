#include "common/descriptor.h"
#include "common/plugin_files/events.h"
#include "common/plugin_files/lines.h"
#include "common/ticker/ticker.h"
#include "common/wrap.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MAX_EVENTS = 512 };

/* One for each event of the set. The first event of each file holds its descriptor. */
struct slot {
    const papi_file_event_t *source;
    size_t holder; /* the position of that first event */
    struct kept_descriptor descriptor;
    atomic_bool busy;
    bool is_ordinary; /* not the kernel's, so a rename may replace it */
    /* Of a counter: the last number read, plus all of its turns or what was cleared. */
    _Atomic uint64_t total;
    _Atomic uint64_t cleared;
};

struct state {
    struct slot *slots;
    size_t count;
    struct ticker ticker;
};

/* ---- Reading ---- */

static bool was_replaced(const struct slot *holder) {
    struct stat status;
    return holder->is_ordinary && fstat(holder->descriptor.number, &status) == 0 &&
           status.st_nlink == 0;
}

/* Returns 0 or an errno value. A second reader, such as a signal handler, gets a descriptor of its
 * own: on a shared one the kernel would make the text anew between the first reader's pieces, and
 * tear a number. So does every reader once the program has closed the set's. */
static int each_line_of(struct slot *holder, line_visit_fn *visit, void *context) {
    if (!descriptor_is_intact(&holder->descriptor) || was_replaced(holder) ||
        atomic_exchange(&holder->busy, true))
        return papi_files__each_line_at(holder->source->path, visit, context);
    int error = papi_files__each_line(holder->descriptor.number, visit, context);
    holder->busy = false;
    return error;
}

static int read_alone(struct state *state, const struct slot *slot, uint64_t *number) {
    struct number_search search = {slot->source, number, false, false};
    *number = 0;
    return papi_files__judge_search(
        &search, each_line_of(&state->slots[slot->holder], papi_files__search_line, &search));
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

/* `highest` and `cleared` are the slot's from before the number was read, so a lower total is no
 * race with another reader. A sum falls when a line vanishes, and the kernel's accounts of time
 * step back by a little; neither was cleared. */
static uint64_t total_after_clearing(struct slot *slot, uint64_t highest, uint64_t cleared,
                                     uint64_t number) {
    if (cleared + number < highest) {
        uint64_t last = highest - cleared;
        bool is_sum = slot->source->flags & PAPI_FILES_SUM_LINES;
        if (!is_sum && number > last - last / 100) return highest;
        uint64_t lost = is_sum && number > 0 ? highest - number : highest;
        if (atomic_compare_exchange_strong(&slot->cleared, &cleared, lost)) cleared = lost;
    }
    uint64_t total = cleared + number;
    while (highest < total && !atomic_compare_exchange_weak(&slot->total, &highest, total))
        continue;
    return total;
}

/* One pass over one file, for all of its events that do not wrap. */
struct pass {
    const struct state *state;
    papi_sample_t *samples;
    size_t wanted;
    uint16_t positions[MAX_EVENTS];
    uint64_t found[MAX_EVENTS / 64], malformed[MAX_EVENTS / 64];
};

static bool take_numbers(const char *line, unsigned number, void *context) {
    struct pass *pass = context;
    for (size_t i = pass->wanted; i-- > 0;) {
        size_t position = pass->positions[i];
        struct number_search search = {pass->state->slots[position].source,
                                       &pass->samples[position].value, false, false};
        if (!papi_files__search_line(line, number, &search))
            pass->positions[i] = pass->positions[--pass->wanted];
        pass->found[position / 64] |= (uint64_t)search.found << position % 64;
        pass->malformed[position / 64] |= (uint64_t)search.is_malformed << position % 64;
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

static bool is_in_pass(const struct slot *slot, size_t holder) {
    return slot->holder == holder && !slot->source->event.wrap;
}

/* Returns 0 or an errno value. Meanwhile a sample's times hold what its slot had before. */
static int read_file(const papi_set_t *set, size_t holder, papi_sample_t *samples) {
    struct state *state = set->state;
    struct pass pass = {.state = state, .samples = samples};
    for (size_t i = holder; i < state->count; i++) {
        if (!is_in_pass(&state->slots[i], holder)) continue;
        pass.positions[pass.wanted++] = (uint16_t)i;
        samples[i].value = 0;
        samples[i].time_enabled = state->slots[i].total;
        samples[i].time_running = state->slots[i].cleared;
    }
    if (pass.wanted == 0) return 0;
    int file_error = each_line_of(&state->slots[holder], take_numbers, &pass);
    for (size_t i = holder; i < state->count; i++) {
        struct slot *slot = &state->slots[i];
        if (!is_in_pass(slot, holder)) continue;
        papi_sample_t read = samples[i];
        bool is_found = pass.found[i / 64] >> i % 64 & 1;
        bool is_whole = is_found && !(slot->source->flags & PAPI_FILES_SUM_LINES);
        int error =
            papi_files__judge_search(&(struct number_search){slot->source, &read.value, is_found,
                                                             pass.malformed[i / 64] >> i % 64 & 1},
                                     is_whole ? 0 : file_error);
        bool is_level = slot->source->event.kind == PAPI_KIND_GAUGE;
        if (error && (!is_level || is_gone(error) || !knows_unavailable(set->host))) return error;
        if (!is_level && !is_found)
            read.value = read.time_enabled; /* the file may be in the middle of being rewritten */
        else if (!is_level && (int64_t)read.value >= 0)
            read.value =
                total_after_clearing(slot, read.time_enabled, read.time_running, read.value);
        samples[i] = error ? PAPI_SAMPLE_UNAVAILABLE : (papi_sample_t){.value = read.value};
    }
    return 0;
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
    int saved_errno = errno, error = 0;
    for (size_t i = 0; !error && i < state->count; i++) {
        struct slot *slot = &state->slots[i];
        if (slot->holder == i) error = read_file(set, i, samples);
        if (!error && slot->source->event.wrap && !read_wrapping(state, slot, &samples[i].value))
            error = ENODATA;
        samples[i].value = converted(slot->source, samples[i].value);
    }
    errno = saved_errno;
    if (!error) return PAPI_OK;
    if (error == EOVERFLOW)
        return set->host->fail(PAPI_ESYS, "a counter has stopped at its highest value, and must be "
                                          "cleared. Add the event again to see which");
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
    struct statfs system;
    slot->is_ordinary = descriptor >= 0 && fstatfs(slot->descriptor.number, &system) == 0 &&
                        system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC &&
                        system.f_type != CGROUP2_SUPER_MAGIC;
    uint64_t number;
    int error = read_alone(state, slot, &number);
    if (!source->event.wrap && (int64_t)number >= 0) slot->total = number;
    return error;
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
