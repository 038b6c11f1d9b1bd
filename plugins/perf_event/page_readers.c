/* read_since for a set whose pages are mapped. Each reader sums user_page_add over the set, and
 * leaves to the kernel whatever the pages cannot tell. */
#include "perf_event/counting.h"
#include "perf_event/machine.h"

/* It takes the state and not the set, which leaves the readers one register more. */
__attribute__((cold, noinline)) static int fall_back(const counting_t *counting, long long *values,
                                                     const long long *baseline) {
    return counting->read_from_kernel(counting->set, values, baseline);
}

/* ---- One counter for each event ---- */

/* What a reader knows of its sets beforehand, and so need not ask. */
struct shape {
    size_t events; /* 1 or 2, which need no loop; or 0 for any number */
    /* A bit for each of those two that may overflow. In a loop, any bit means all. */
    unsigned sampled;
    unsigned flags;
};

ALWAYS_INLINE bool count(const counting_t *counting, size_t i, bool overflows, unsigned flags,
                         long long *values, const long long *baseline) {
    user_page_t *page = counting->user.pages[i];
    uint64_t total = -(uint64_t)baseline[i];
    if (overflows ? !sampling_add(&counting->sampling[i], &counting->user, page, flags, &total)
                  : !user_page_add(&counting->user, page, flags, &total))
        return false;
    values[i] = (long long)total;
    return true;
}

ALWAYS_INLINE bool count_all(const counting_t *counting, struct shape shape, long long *values,
                             const long long *baseline) {
    if (shape.events > 0)
        return count(counting, 0, shape.sampled & 1, shape.flags, values, baseline) &&
               (shape.events == 1 ||
                count(counting, 1, shape.sampled & 2, shape.flags, values, baseline));
    for (size_t i = 0; count(counting, i, shape.sampled, shape.flags, values, baseline);)
        if (!counting->user.pages[++i]) return true;
    return false;
}

ALWAYS_INLINE int read_pages(papi_set_t *set, struct shape shape, long long *values,
                             const long long *baseline) {
    const counting_t *counting = set->state;
#ifdef __aarch64__ /* Fetched before the check, one instruction loads both. */
    if (shape.events == 1) __asm__("" : : "r"(counting->opener), "r"(counting->user.pages[0]));
#endif
    if (UNLIKELY(!is_owner(counting) || !count_all(counting, shape, values, baseline)))
        return fall_back(counting, values, baseline);
    return PAPI_OK;
}

#define READER(name, ...)                                                                          \
    static int name(papi_set_t *set, long long *values, const long long *baseline) {               \
        return read_pages(set, (struct shape){__VA_ARGS__}, values, baseline);                     \
    }

READER(read_one, .events = 1)
READER(read_two, .events = 2)
READER(read_many, .events = 0)
READER(read_any_width, .flags = PAGE_ANY_WIDTH)
READER(read_one_sampled, .events = 1, .sampled = 1)
READER(read_first_sampled, .events = 2, .sampled = 1)
READER(read_second_sampled, .events = 2, .sampled = 2)
READER(read_any_sampled, .sampled = 1, .flags = PAGE_ANY_WIDTH)

/* ---- A counter on each kind of core ----
 *
 * The pages of the kinds that the thread is not on have their totals. But a group that lost its
 * counters on such a kind looks the same, and only the kernel can tell. So one read goes to the
 * kernel whenever the thread has been on another kind. That shows in the time that a counter of the
 * present kind has not run, which `checked` holds above that counter's index. */

enum { INDEX_BITS = 5 };
_Static_assert(MAX_USER_PAGES <= 1 << INDEX_BITS, "room for each index");

/* In this order, an update in between can only make it larger. */
ALWAYS_INLINE uint64_t absence(const user_pages_t *user, size_t i) {
    uint64_t running = user->pages[i]->time_running;
    return (user->pages[i]->time_enabled - running) << INDEX_BITS | i;
}

__attribute__((noinline)) static int check_with_kernel(counting_t *counting, long long *values,
                                                       const long long *baseline) {
    const user_pages_t *user = &counting->user;
    size_t running = 0;
    while (user->pages[running] && !user->pages[running]->index) running++;
    if (!user->pages[running]) return fall_back(counting, values, baseline);
    uint64_t checked = absence(user, running);
    int result = fall_back(counting, values, baseline);
    if (result == PAPI_OK) __atomic_store_n(&counting->checked, checked, __ATOMIC_RELAXED);
    return result;
}

static int read_on_hybrid(papi_set_t *set, long long *values, const long long *baseline) {
    counting_t *counting = set->state;
    if (!is_owner(counting)) return fall_back(counting, values, baseline);
    const user_pages_t *user = &counting->user;
    uint64_t checked = __atomic_load_n(&counting->checked, __ATOMIC_RELAXED);
    size_t present = checked % (1 << INDEX_BITS), i = 0;
    user_page_t *page = user->pages[present];
    if (!page->index) return check_with_kernel(counting, values, baseline);
    const perf_counter_t *counter = counting->groups.counters;
    for (size_t position = 0; position < set->count; position++) {
        uint64_t total = -(uint64_t)baseline[position];
        for (; user->pages[i] && counter->position == (int)position; i++, counter++)
            if (!user_page_add(user, user->pages[i], PAGE_MAY_WAIT | PAGE_MAY_MOVE, &total))
                return check_with_kernel(counting, values, baseline);
        values[position] = (long long)total;
    }
    if (absence(user, present) == checked && page->index) return PAPI_OK;
    return check_with_kernel(counting, values, baseline);
}

static papi_read_since_fn *sampled_reader_for(const papi_set_t *set) {
    const uint64_t *periods = set->overflow_periods;
    if (set->count == 1) return read_one_sampled;
    if (set->count > 2 || (periods[0] && periods[1])) return read_any_sampled;
    return periods[0] ? read_first_sampled : read_second_sampled;
}

papi_read_since_fn *page_reader_for(const papi_set_t *set) {
    const counting_t *counting = set->state;
    bool is_usual = counting->user.width == USUAL_WIDTH;
    if (machine.core_kinds > 1)
        return is_usual && counting->user.rseq_cs ? read_on_hybrid : counting->read_from_kernel;
    if (counting->overflows) return is_usual ? sampled_reader_for(set) : read_any_sampled;
    if (!is_usual) return read_any_width;
    return set->count == 1 ? read_one : set->count == 2 ? read_two : read_many;
}
