/* The x86-64 rdpmc path, without a PMU. There the instruction faults, and a signal handler answers
 * it. The plugin gets constructed pages from mmap, over events that the kernel always reads as 0.
 */
#include "common/perf/explain.h"
#include "common/perf/host.h"
#include "perf_event/counting.h"
#include "perf_event/machine.h"
#include "support/check.h"
#include "support/permissions.h"
#include "support/plugin_host.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

enum { MOST = 4, FIXED_COUNTER = 1 << 30, KERNELS_ANSWER = 0 };

static struct perf_event_mmap_page pages[MOST];
static size_t mapped, mappable;
static volatile uint64_t registers[MOST], selectors[MOST], executed;
static volatile bool kernel_interrupts;
static papi_set_t set;

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset);
int __wrap_munmap(void *at, size_t size);

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset) {
    (void)at, (void)size, (void)protection, (void)flags, (void)fd, (void)offset;
    return mapped < mappable ? &pages[mapped++] : MAP_FAILED;
}

int __wrap_munmap(void *at, size_t size) {
    (void)at, (void)size;
    mapped--;
    return 0;
}

static void answer_rdpmc(int number, siginfo_t *info, void *context) {
    (void)info;
#ifdef __x86_64__
    greg_t *cpu = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (memcmp((const void *)cpu[REG_RIP], "\x0f\x33", 2) == 0) {
        size_t turn = executed++ % MOST;
        selectors[turn] = (uint32_t)cpu[REG_RCX];
        cpu[REG_RAX] = (uint32_t)registers[turn];
        cpu[REG_RDX] = (greg_t)(registers[turn] >> 32);
        cpu[REG_RIP] += 2;
        if (kernel_interrupts) pages[turn].lock += 2;
        return;
    }
#endif
    (void)context;
    signal(number, SIG_DFL);
}

static void open_set(size_t count, unsigned flags, uint16_t width) {
    static const perf_code_t code = {.source = PERF_SOURCE_CORE,
                                     .type = PERF_TYPE_SOFTWARE,
                                     .config = {PERF_COUNT_SW_DUMMY},
                                     .cpu = -1};
    static papi_event_t event = {.name = "dummy"};
    static const papi_event_t *const events[MOST] = {&event, &event, &event, &event};
    event.id = (uintptr_t)&code;
    if (!may_count(USER_MODE)) skip();
    assert_int_equal(perf_probe(), 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer_rdpmc, .sa_flags = SA_SIGINFO},
              NULL);
    executed = 0;
#ifdef __x86_64__
    __asm__ volatile("rdpmc" : : "c"(0) : "eax", "edx", "memory");
#endif
    if (!executed) skip(); /* there is no rdpmc, or this machine lets every process use it */

    set = (papi_set_t){
        .count = count, .events = events, .flags = flags, .domain = PAPI_DOM_USER, .cpu = -1};
    for (uint32_t i = 0; i < MOST; i++)
        pages[i] = (struct perf_event_mmap_page){
            .cap_user_rdpmc = 1, .pmc_width = width, .index = i + 1, .offset = 1000 * (i + 1)};
    mappable = MOST;
    kernel_interrupts = false;
    assert_int_equal(papi_plugin.open(&set), PAPI_OK);
    assert_int_equal(papi_plugin.start(&set), PAPI_OK);
}

static void read_often(void) {
    papi_sample_t samples[MOST];
    for (int i = 0; i < 50; i++) assert_int_equal(papi_plugin.read(&set, samples), PAPI_OK);
}

static int close_set(void **state) {
    (void)state;
    if (set.state) papi_plugin.close(&set);
    set.state = NULL;
    return mapped != 0;
}

static long long values[MOST];

static long long read_first(void) {
    executed = 0;
    assert_int_equal(set.read_since(&set, values, (const long long[MOST]){0, 1, 2, 3}), PAPI_OK);
    return values[0];
}

TEST(pages_are_mapped_only_once_reads_pay_for_them) {
    open_set(2, 0, 48);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(read_first(), KERNELS_ANSWER);
        assert_int_equal(papi_plugin.stop(&set), PAPI_OK);
        read_first();
        assert_int_equal(papi_plugin.start(&set), PAPI_OK);
    }
    assert_int_equal(mapped, 0);
    for (int i = 0; i < 20; i++) read_first();
    assert_int_equal(mapped, 2);
    assert_int_equal(executed, 2);
}

TEST(each_event_reads_its_own_counter) {
    for (size_t count = 1; count <= MOST; count++) {
        open_set(count, 0, 48);
        read_often();
        pages[0].index = FIXED_COUNTER + 2;
        for (size_t i = 0; i < count; i++) registers[i] = 0x100000000 * (i + 1) + 7;
        read_first();
        assert_int_equal(executed, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(selectors[i], i == 0 ? FIXED_COUNTER + 1 : i);
            assert_int_equal(values[i], 1000 * (i + 1) + registers[i] - i);
        }
        assert_int_equal(close_set(NULL), 0);
    }
}

TEST(a_counter_is_signed_at_each_width) {
    for (uint16_t width = 32; width <= 64; width = (uint16_t)(width + 8)) {
        open_set(1, 0, width);
        read_often();
        uint64_t top = 1ULL << (width - 1), all = top | (top - 1);
        registers[0] = all - 4;
        assert_int_equal(read_first(), 1000 - 5);
        registers[0] = top - 2000;
        assert_int_equal(read_first(), top - 1000);
        registers[0] = ~all | 5; /* bits above the width are undefined */
        assert_int_equal(read_first(), 1000 + 5);
        assert_int_equal(close_set(NULL), 0);
    }
}

TEST(a_page_that_changes_in_mid_read_is_not_believed) {
    open_set(2, 0, 48);
    read_often();
    kernel_interrupts = true;
    assert_int_equal(read_first(), KERNELS_ANSWER);
    assert_int_equal(executed, 1);
}

TEST(an_event_that_is_off_its_counter_is_read_by_the_kernel) {
    open_set(3, 0, 48);
    read_often();
    pages[2].index = 0;
    assert_int_equal(read_first(), KERNELS_ANSWER);
    assert_int_equal(executed, 2);
    assert_int_equal(values[2], KERNELS_ANSWER - 2);
}

static void *read_from_thread(void *unused) {
    for (int i = 0; i < 50; i++) set.read_since(&set, values, (const long long[MOST]){0});
    return unused;
}

TEST(another_thread_never_reads_the_counters) {
    open_set(1, 0, 48);
    for (size_t round = 0; round < 2; round++) {
        pthread_t thread;
        executed = 0;
        assert_int_equal(pthread_create(&thread, NULL, read_from_thread, NULL), 0);
        pthread_join(thread, NULL);
        assert_int_equal(executed, 0);
        assert_int_equal(mapped, round);
        read_often();
    }
}

TEST(pages_that_fail_or_forbid_reads_are_given_up) {
    for (int fault = 0; fault < 3; fault++) {
        open_set(2, 0, 48);
        if (fault == 0) mappable = 1;
        if (fault == 1) pages[1].cap_user_rdpmc = 0;
        if (fault == 2) pages[1].pmc_width = 40;
        read_often();
        assert_int_equal(mapped, 0);
        assert_int_equal(read_first(), KERNELS_ANSWER);
        assert_int_equal(close_set(NULL), 0);
    }
}

TEST(times_are_brought_up_to_date) {
    open_set(2, PAPI_SET_MULTIPLEX, 48);
    read_often();
    struct perf_event_mmap_page *page = &pages[0];
    page->cap_user_time = 1;
    page->time_enabled = 5000, page->time_running = 2000;
    page->time_mult = 0xc0000000, page->time_shift = 31; /* 1.5 ns a tick */
    registers[0] = 7;
    papi_sample_t samples[2];

    /* A mask of 0 pins the clock, at a value whose product with the multiplier overflows. */
    page->cap_user_time_short = 1;
    page->time_cycles = (1ULL << 50) + 100;
    page->time_offset = -(3ULL << 49);
    /* The second event waits for its turn. */
    pages[1] = *page;
    pages[1].index = 0, pages[1].offset = 2000, pages[1].time_running = 1000;
    executed = 0;
    assert_int_equal(papi_plugin.read(&set, samples), PAPI_OK);
    assert_memory_equal(&samples[0], (&(papi_sample_t){1007, 5150, 2150}), sizeof *samples);
    assert_memory_equal(&samples[1], (&(papi_sample_t){2000, 5150, 1000}), sizeof *samples);
    assert_int_equal(executed, 1);

    /* Older kernels do not keep the times of a waiting event's page right. */
    machine.updates_waiting_pages = false;
    assert_int_equal(papi_plugin.read(&set, samples), PAPI_OK);
    assert_int_equal(samples[1].value, KERNELS_ANSWER);
    machine.updates_waiting_pages = true;

    page->cap_user_time_short = 0;
    uint64_t before = read_clock();
    page->time_offset = -(before + before / 2);
    assert_int_equal(papi_plugin.read(&set, samples), PAPI_OK);
    assert_in_range(samples[0].time_running, 2000, 2002 + (read_clock() - before) * 3 / 2);
    assert_int_equal(samples[0].time_enabled - samples[0].time_running, 3000);
}

TEST(without_a_clock_in_the_pages_the_kernel_reads_events_that_take_turns) {
    open_set(2, PAPI_SET_MULTIPLEX, 48);
    executed = 0;
    read_often();
    papi_sample_t samples[2];
    assert_int_equal(papi_plugin.read(&set, samples), PAPI_OK);
    assert_int_equal(mapped, 2);
    assert_int_equal(executed, 0);
    assert_true(samples[0].value == KERNELS_ANSWER && samples[1].value == KERNELS_ANSWER);
}

int main(void) {
    perf_host = &bare_host;
    machine.core_kinds = 1;
    machine.user_reads = machine.updates_waiting_pages = true;
#define CLOSING(test) cmocka_unit_test_teardown(test, close_set)
    const struct CMUnitTest tests[] = {
        CLOSING(pages_are_mapped_only_once_reads_pay_for_them),
        CLOSING(each_event_reads_its_own_counter),
        CLOSING(a_counter_is_signed_at_each_width),
        CLOSING(a_page_that_changes_in_mid_read_is_not_believed),
        CLOSING(an_event_that_is_off_its_counter_is_read_by_the_kernel),
        CLOSING(another_thread_never_reads_the_counters),
        CLOSING(pages_that_fail_or_forbid_reads_are_given_up),
        CLOSING(times_are_brought_up_to_date),
        CLOSING(without_a_clock_in_the_pages_the_kernel_reads_events_that_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
