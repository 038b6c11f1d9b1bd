#include "support/permissions.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

bool may_count(enum permission what) {
    static long watched;
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_PAGE_FAULTS,
                                   .disabled = 1,
                                   .exclude_kernel = what != KERNEL_MODE,
                                   .exclude_hv = 1};
    if (what == BREAKPOINTS) {
        attr.type = PERF_TYPE_BREAKPOINT;
        attr.config = 0;
        attr.bp_type = HW_BREAKPOINT_W;
        attr.bp_addr = (uintptr_t)&watched;
        attr.bp_len = sizeof watched;
    }
    bool whole = what == WHOLE_MACHINE;
    long fd =
        syscall(SYS_perf_event_open, &attr, whole ? -1 : 0, whole ? sched_getcpu() : -1, -1, 0UL);
    return fd >= 0 && close((int)fd) == 0;
}
