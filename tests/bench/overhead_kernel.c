/* The same operations straight on the kernel: one group, and one system call for a read. */
#include "bench/overhead.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
    const char *name;
    unsigned type, config;
} kernel_events[] = {
    {"perf::PAGE-FAULTS", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"perf::MINOR-FAULTS", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"perf::MAJOR-FAULTS", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"perf::TASK-CLOCK", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    {"perf::CPU-CLOCK", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK},
    {"perf::CONTEXT-SWITCHES", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"perf::CPU-MIGRATIONS", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS},
    {"perf::CYCLES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"perf::INSTRUCTIONS", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"perf::BRANCHES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"perf::BRANCH-MISSES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"perf::CACHE-REFERENCES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES},
    {"perf::CACHE-MISSES", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"PAPI_TOT_CYC", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"PAPI_TOT_INS", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"PAPI_BR_INS", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"PAPI_BR_MSP", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
};
static int fds[MAX_EVENTS];

int open_kernel_event(const char *name, int leader) {
    for (size_t i = 0; i < sizeof kernel_events / sizeof *kernel_events; i++) {
        if (strcmp(name, kernel_events[i].name) != 0) continue;
        struct perf_event_attr attr = {.size = sizeof attr,
                                       .type = kernel_events[i].type,
                                       .config = kernel_events[i].config,
                                       .read_format = event_count > 1 ? PERF_FORMAT_GROUP : 0,
                                       .disabled = leader < 0,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
        return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    }
    return -1;
}

static void raw_open(void) {
    for (int i = 0; i < event_count; i++)
        REQUIRE((fds[i] = open_kernel_event(events[i], i ? fds[0] : -1)) >= 0);
}

static void raw_read(void) {
    unsigned long long counts[1 + MAX_EVENTS];
    REQUIRE(read(fds[0], counts, sizeof counts) > 0);
}

static void raw_enable(void) { REQUIRE(ioctl(fds[0], PERF_EVENT_IOC_ENABLE, 0) == 0); }
static void raw_disable(void) { REQUIRE(ioctl(fds[0], PERF_EVENT_IOC_DISABLE, 0) == 0); }
static void raw_running(void) {
    raw_open();
    raw_enable();
}

/* No reset: a stopped counter does not move, so the last value read serves as the next zero. */
static void raw_start_stop(void) {
    raw_enable();
    raw_disable();
    raw_read();
}

static void raw_lifecycle(void) {
    raw_open();
    raw_start_stop();
    for (int i = event_count; i-- > 0;) close(fds[i]);
}

const figure_t kernel_figures[] = {
    {"raw_read_1", REPEATED, ONE_EVENT, raw_running, raw_read},
    {"raw_read_all", REPEATED, ALL_EVENTS, raw_running, raw_read},
    {"raw_start_stop_1", REPEATED, ONE_EVENT, raw_open, raw_start_stop},
    {"raw_start_stop_all", REPEATED, ALL_EVENTS, raw_open, raw_start_stop},
    {"raw_lifecycle_all", REPEATED, ALL_EVENTS, NULL, raw_lifecycle},
    {0},
};
