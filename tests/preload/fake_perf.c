/* A perf_event_open for LD_PRELOAD that accepts any event and counts what the test says.
 * It is only for PMUs that no guest emulates. Test anything else in tests/x86 or tests/guest.
 *
 * FAKE_PERF_LOG       a file that gains a line for each call. Events are numbered from 1:
 *                         open 2 type=4 config=0x8000 leader=1 pid=0 cpu=-1 exclude_kernel
 *                         enable 1, read 1, disable 1, close 2
 *                     config1 and config2 follow config if they are not 0.
 * FAKE_PERF_COUNTS    what events gain each time that their group is enabled
 * FAKE_PERF_REFUSE    the errno with which opening an event fails
 * FAKE_PERF_SHARE     the percentage of the time that a group runs; 100 by default. Counts shrink
 *                     with it. A pinned group with a share of 0 reads as the end of the file.
 * FAKE_PERF_COUNTERS  the size of the largest group; more gives EINVAL
 *
 * COUNTS, REFUSE and SHARE are lists such as "4:0x400=100 20:0x304@8=5 *=1". An item is
 * TYPE:CONFIG, perhaps with @CPU, or * for any event; the first that fits decides.
 *
 * Descriptors cannot be mapped, so there are no reads from user space. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

/* Declared here: glibc's headers would turn read into an inline function. */
#pragma GCC visibility push(default)
long syscall(long number, ...);
ssize_t read(int fd, void *buffer, size_t size);
ssize_t __read_chk(int fd, void *buffer, size_t size, size_t capacity);
int ioctl(int fd, unsigned long request, ...);
int close(int fd);
#pragma GCC visibility pop

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { MOST_DESCRIPTORS = 1024, MOST_MEMBERS = 512, TIME_STEP = 1000000 };

/* Indexed by descriptor. Use events from one thread at a time; others may use files meanwhile. */
static _Atomic bool is_event[MOST_DESCRIPTORS];
static struct event {
    int number;
    int cpu;
    struct perf_event_attr attr;
    struct event *leader, *next;
    uint64_t count, time_enabled, time_running;
} events[MOST_DESCRIPTORS];

static struct event *event_of(int fd) {
    return fd >= 0 && fd < MOST_DESCRIPTORS && is_event[fd] ? &events[fd] : NULL;
}

static int fail_with(int error) {
    errno = error;
    return -1;
}

__attribute__((format(printf, 1, 2))) static void log_line(const char *format, ...) {
    const char *path = getenv("FAKE_PERF_LOG");
    int log = path ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
    if (log < 0) return;
    va_list arguments;
    va_start(arguments, format);
    vdprintf(log, format, arguments);
    va_end(arguments);
    REAL(close)(log);
}

static uint64_t look_up(const char *list, const struct event *event, uint64_t fallback) {
    for (char *at = (char *)list; at && *(at += strspn(at, " \n"));) {
        bool fits = true;
        if (*at == '*') {
            at++;
        } else {
            fits &= strtoull(at, &at, 0) == event->attr.type;
            fits &= *at == ':' && strtoull(at + 1, &at, 0) == event->attr.config;
            if (*at == '@') fits &= strtol(at + 1, &at, 0) == event->cpu;
        }
        if (*at != '=') abort();
        uint64_t value = strtoull(at + 1, &at, 0);
        if (fits) return value;
    }
    return fallback;
}

static uint64_t share_of(const struct event *event) {
    return look_up(getenv("FAKE_PERF_SHARE"), event->leader, 100);
}

static void advance(struct event *event, const char *counts) {
    if (!event->number || event->attr.disabled || event->leader->attr.disabled) return;
    event->count += look_up(counts, event, 0) * share_of(event) / 100;
    event->time_enabled += TIME_STEP;
    event->time_running += TIME_STEP * share_of(event) / 100;
}

static void log_open(const struct event *event, int pid) {
    const struct perf_event_attr *attr = &event->attr;
    char more[64] = "", leader[16] = "none";
    if (attr->config1) sprintf(more, " config1=%#llx", attr->config1);
    if (attr->config2) sprintf(more + strlen(more), " config2=%#llx", attr->config2);
    if (event->leader != event) sprintf(leader, "%d", event->leader->number);
#define FLAG(name) attr->name ? " " #name : ""
    log_line("open %d type=%u config=0x%llx%s leader=%s pid=%d cpu=%d%s%s%s%s%s%s%s%s%s%s%s%s\n",
             event->number, attr->type, attr->config, more, leader, pid, event->cpu, FLAG(disabled),
             FLAG(inherit), FLAG(pinned), FLAG(exclusive), FLAG(exclude_user), FLAG(exclude_kernel),
             FLAG(exclude_hv), FLAG(exclude_host), FLAG(exclude_guest), FLAG(enable_on_exec),
             FLAG(precise_ip), FLAG(sample_period));
}

static int open_event(const struct perf_event_attr *attr, int pid, int cpu, int group) {
    static int opened;
    struct event event = {.attr = *attr, .cpu = cpu, .leader = event_of(group)}, *last = NULL;
    if (group != -1 && !event.leader) return fail_with(EBADF);
    int refusal = (int)look_up(getenv("FAKE_PERF_REFUSE"), &event, 0);
    if (refusal) return fail_with(refusal);
    if (pid == -1 && cpu == -1) return fail_with(EINVAL);
    if (event.leader && (event.leader->cpu != cpu || attr->pinned)) return fail_with(EINVAL);

    const char *limit = getenv("FAKE_PERF_COUNTERS");
    long room = limit ? strtol(limit, NULL, 0) : MOST_MEMBERS;
    for (struct event *member = event.leader; member; member = member->next, room--) last = member;
    if (room < 1) return fail_with(EINVAL);

    int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fd < 0) return -1;
    if (fd >= MOST_DESCRIPTORS) abort();
    event.number = ++opened;
    if (last)
        last->next = &events[fd];
    else
        event.leader = &events[fd];
    events[fd] = event;
    is_event[fd] = true;
    log_open(&events[fd], pid);
    return fd;
}

static ssize_t read_event(const struct event *event, void *buffer, size_t size) {
    log_line("read %d\n", event->number);
    if (event->attr.pinned && event->time_enabled && !event->time_running) return 0;
    uint64_t format = event->attr.read_format, words[3 + 2 * MOST_MEMBERS];
    bool is_group = format & PERF_FORMAT_GROUP;
    size_t used = 1;
    words[0] = is_group ? 0 : event->count;
    if (format & PERF_FORMAT_TOTAL_TIME_ENABLED) words[used++] = event->time_enabled;
    if (format & PERF_FORMAT_TOTAL_TIME_RUNNING) words[used++] = event->time_running;
    if (!is_group && format & PERF_FORMAT_ID) words[used++] = (uint64_t)event->number;
    for (const struct event *member = event->leader; is_group && member; member = member->next) {
        words[0]++;
        words[used++] = member->count;
        if (format & PERF_FORMAT_ID) words[used++] = (uint64_t)member->number;
    }
    if (size < used * sizeof *words) return fail_with(ENOSPC);
    memcpy(buffer, words, used * sizeof *words);
    return (ssize_t)(used * sizeof *words);
}

static int control_event(struct event *event, unsigned long request) {
    if (request == PERF_EVENT_IOC_RESET) {
        log_line("reset %d\n", event->number);
        event->count = 0;
    } else if (request == PERF_EVENT_IOC_DISABLE) {
        log_line("disable %d\n", event->number);
        event->attr.disabled = true;
    } else if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_REFRESH) {
        log_line("enable %d\n", event->number);
        if (!event->attr.disabled) return 0;
        event->attr.disabled = false;
        for (struct event *member = event; member; member = member->next)
            if (member == event || member->leader == event)
                advance(member, getenv("FAKE_PERF_COUNTS"));
    }
    return 0;
}

ssize_t read(int fd, void *buffer, size_t size) {
    return event_of(fd) ? read_event(event_of(fd), buffer, size) : REAL(read)(fd, buffer, size);
}

ssize_t __read_chk(int fd, void *buffer, size_t size, size_t capacity) {
    if (size > capacity) abort();
    return read(fd, buffer, size);
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return event_of(fd) ? control_event(event_of(fd), request) : REAL(ioctl)(fd, request, argument);
}

/* As in the kernel, the members of a closed leader go on as groups of their own. */
int close(int fd) {
    struct event *event = event_of(fd);
    if (!event) return REAL(close)(fd);
    log_line("close %d\n", event->number);
    for (struct event *member = event->leader, *next; member; member = next) {
        next = member->next;
        if (next == event) member->next = event->next;
        if (member->leader != event) continue;
        member->leader = member;
        member->next = NULL;
    }
    *event = (struct event){0};
    is_event[fd] = false;
    return REAL(close)(fd);
}

/* Takes six arguments whatever the caller gave, which reads past a short list. */
__attribute__((no_sanitize("address"))) long syscall(long number, ...) {
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_perf_event_open)
        return open_event((const void *)a[0], (int)a[1], (int)a[2], (int)a[3]);
    if (number == SYS_read && event_of((int)a[0]))
        return read_event(event_of((int)a[0]), (void *)a[1], (size_t)a[2]);
    return REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
