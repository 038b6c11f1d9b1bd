#include "perf_event/switch_log.h"

#include "common/perf/explain.h"
#include "common/perf/host.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* The header, and one page of records. */
static size_t mapped_size(void) { return 2 * (size_t)getpagesize(); }

int switch_log_open(const perf_request_t *request, switch_log_t **log) {
    bool from_exec = request->flags & PAPI_SET_FROM_EXEC;
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                   .size = PERF_ATTR_SIZE_VER1,
                                   .config = PERF_COUNT_SW_DUMMY,
                                   .disabled = from_exec,
                                   .enable_on_exec = from_exec,
                                   .exclude_kernel = 1,
                                   .context_switch = 1};
    int fd = (int)syscall(SYS_perf_event_open, &attr, request->thread, request->cpu, -1,
                          PERF_FLAG_FD_CLOEXEC);
    if (fd < 0) {
        perf_request_t as_opened = *request;
        as_opened.code = &perf_dummy_code;
        as_opened.domain = PAPI_DOM_USER;
        return perf_explain_open(&as_opened, errno);
    }
    /* The kernel overwrites a buffer that is read-only, so that it never fills up. */
    *log = mmap(NULL, mapped_size(), PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);
    close(fd);
    if (*log != MAP_FAILED) return PAPI_OK;
    return perf_fail(PAPI_ENOMEM, "%s needs two pages of locked memory; raise `ulimit -l`",
                     request->name);
}

void switch_log_close(switch_log_t *log) { munmap(log, mapped_size()); }

/* Each record is a bare header, and they say `in` and `out` by turns. */
uint64_t switch_log_count(const switch_log_t *log) {
    typedef const struct perf_event_header record_t;
    uint64_t count = __atomic_load_n(&log->data_head, __ATOMIC_ACQUIRE) / sizeof(record_t);
    if (count == 0) return 0;
    record_t *records = (record_t *)((const char *)log + log->data_offset);
    record_t *last = &records[(count - 1) % (log->data_size / sizeof(record_t))];
    return (count + !!(last->misc & PERF_RECORD_MISC_SWITCH_OUT)) / 2;
}
