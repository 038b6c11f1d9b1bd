#include "sets.h"

#include "common/ascii.h"
#include "resources.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ENOUGH_EVENTS = 4, CANDIDATES = 64, FORMULA_DEPTH = 8 };

struct event_list chosen;

void prepare_set(struct set *set, size_t first, size_t count) {
    bool is_uncore = (capabilities.flags & (PAPI_CAN_SYSTEM | PAPI_CAN_THREAD)) == PAPI_CAN_SYSTEM;
    bool has_user = !capabilities.domains || capabilities.domains & PAPI_DOM_USER;
    *set = (struct set){.shared = {.size = sizeof set->shared,
                                   .host = host,
                                   .count = count,
                                   .events = set->events,
                                   .flags = is_uncore ? PAPI_SET_SYSTEM : 0,
                                   .domain = has_user ? PAPI_DOM_USER : capabilities.domains,
                                   .cpu = -1}};
    for (size_t i = first; i < chosen.count; i++) set->events[i - first] = &chosen.events[i];
}

bool try_open_set(struct set *set, size_t first, size_t count) {
    prepare_set(set, first, count);
    return !plugin.open || ATTEMPT(open, &set->shared);
}

void open_set(struct set *set) {
    if (!try_open_set(set, 0, chosen.count))
        broken("open failed for events that it had opened before: %s", last_reason());
}

void close_set(struct set *set) {
    now_in("close");
    if (plugin.close) plugin.close(&set->shared);
}

static bool choose(const struct event_list *listed, const char *name, int depth) {
    if (depth > FORMULA_DEPTH) broken("the formula of %s depends on itself", name);
    struct event_list found = {0};
    bool fits = find_event(listed, name, &found);
    const papi_event_t *event = found.events;
    if (fits && event->formula) {
        for (const char *const *term = event->terms; fits && *term; term++)
            fits = choose(listed, *term, depth + 1);
    } else if (fits && !event_list_find(&chosen, event->name) && chosen.count < MAX_CHOSEN) {
        struct set set;
        event_list_add(&chosen, event);
        fits = try_open_set(&set, 0, chosen.count);
        if (fits) close_set(&set);
        if (!fits) event_list_drop_last(&chosen);
    }
    event_list_free(&found);
    return fits;
}

void choose_events(void) {
    struct event_list listed = list_events(NULL);
    if (!listed.count && !wanted_events.count) untried("it lists no events");
    if (!plugin.read) broken("it has events and no read");
    event_list_free(&chosen);
    for (size_t i = 0; i < wanted_events.count; i++)
        if (!choose(&listed, wanted_events.items[i], 0))
            broken("%s cannot be opened: %s", wanted_events.items[i], last_reason());
    size_t stride = listed.count / CANDIDATES + 1, enough = wanted_events.count ? 0 : ENOUGH_EVENTS;
    for (size_t i = 0; i < listed.count && chosen.count < enough; i += stride)
        choose(&listed, listed.events[i].name, 0);
    event_list_free(&listed);
    if (!chosen.count) untried("no event can be opened on this machine: %s", last_reason());
}

static bool is_wanted(const char *name) {
    for (size_t i = 0; i < wanted_events.count; i++)
        if (ascii_equal(wanted_events.items[i], name)) return true;
    return !wanted_events.count;
}

bool choose_events_that(bool (*test)(const papi_event_t *event)) {
    struct event_list events = described_events();
    bool has_any = false;
    event_list_free(&chosen);
    for (size_t i = 0; i < events.count && chosen.count < MAX_CHOSEN; i++) {
        const papi_event_t *event = &events.events[i];
        if (event->formula || !test(event) || !is_wanted(event->name)) continue;
        has_any = true;
        choose(&events, event->name, 0);
    }
    event_list_free(&events);
    if (has_any && !plugin.read) broken("it has events and no read");
    if (has_any && !chosen.count) untried("no such event can be opened here: %s", last_reason());
    return has_any;
}

bool can_follow(const papi_event_t *event, uint64_t earlier, uint64_t later) {
    if (event->kind != PAPI_KIND_COUNTER) return true;
    if (event->data_type == PAPI_DATATYPE_FP64) {
        double reals[2];
        memcpy(reals, (uint64_t[]){earlier, later}, sizeof reals);
        return reals[1] >= reals[0];
    }
    if (later >= earlier) return true;
    /* A fall of over half the range is a turn. A wrap of 0 stands for 2 to the 64th. */
    return earlier - later > (event->wrap - 1) / 2;
}

static void check_sample(const papi_event_t *event, const papi_sample_t *last,
                         const papi_sample_t *now) {
    if (event->wrap && now->value >= event->wrap)
        broken("%s read %" PRIu64 ", which is not below its wrap", event->name, now->value);
    if (now->time_running > now->time_enabled)
        broken("%s has run for longer than it has been enabled", event->name);
    if (!last || event->kind != PAPI_KIND_COUNTER) return;
    if (is_unavailable(*now) && !now->value && last->value)
        broken("the counter %s read as PAPI_SAMPLE_UNAVAILABLE; give its last total", event->name);
    if (!can_follow(event, last->value, now->value))
        broken("%s fell from %" PRIu64 " to %" PRIu64 "; a counter is a total that no read, start "
               "or stop resets, and a level is PAPI_KIND_GAUGE",
               event->name, last->value, now->value);
    if (now->time_enabled < last->time_enabled || now->time_running < last->time_running)
        broken("the times of %s fell; they are totals", event->name);
}

void read_set(struct set *set) {
    static const uint64_t unwritten = 0xa5a5a5a5a5a5a5a5;
    papi_sample_t samples[MAX_CHOSEN + 1];
    for (size_t i = 0; i < COUNT_OF(samples); i++) samples[i] = (papi_sample_t){.value = unwritten};
    long allocations = allocation_count();
    PERFORM(read, &set->shared, samples);
    if (allocation_count() != allocations && !may_block_in_read())
        broken("read allocates memory, which a signal handler cannot; take it in open, or claim "
               "PAPI_CAN_BLOCK_IN_READ");
    if (samples[set->shared.count].value != unwritten) broken("read wrote beyond set->count");
    for (size_t i = 0; i < set->shared.count; i++) {
        if (samples[i].value == unwritten)
            broken("read gave no value for %s", set->events[i]->name);
        check_sample(set->events[i], set->has_been_read ? &set->last[i] : NULL, &samples[i]);
        set->last[i] = samples[i];
    }
    set->has_been_read = true;
}

void begin_interval(struct set *set) {
    long allocations = allocation_count();
    now_in("begin_interval");
    plugin.begin_interval(&set->shared);
    if (allocation_count() != allocations && !may_block_in_read())
        broken("begin_interval allocates memory, which a signal handler cannot");
}

void start_set(struct set *set) {
    bool has_intervals = false;
    for (size_t i = 0; i < set->shared.count; i++) has_intervals |= is_of_interval(set->events[i]);
    if (has_intervals) {
        read_set(set);
        begin_interval(set);
    }
    PERFORM(start, &set->shared);
}

void do_some_work(void) {
    size_t size = 4 * (size_t)getpagesize();
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) untried("out of memory");
    munmap(memset(pages, 1, size), size);
    usleep(1);
}

void count_once(struct set *set) {
    start_set(set);
    do_some_work();
    read_set(set);
    PERFORM(stop, &set->shared);
    read_set(set);
}
