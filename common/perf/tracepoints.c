/* Tracepoints, which tracefs lists as events/SUBSYSTEM/NAME/id. */
#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 3 * PERF_NAME_SIZE };

const char *perf_tracepoint_folder(void) {
    static const char *const places[] = {"/sys/kernel/tracing/events",
                                         "/sys/kernel/debug/tracing/events"};
    if (access(places[0], R_OK | X_OK) == 0) return places[0];
    int error = errno;
    if (access(places[1], R_OK | X_OK) == 0) return places[1];
    errno = error;
    return NULL;
}

static int unreadable(const char *name, int error) {
    if (error == ENOENT)
        return perf_fail(PAPI_ENOCNTR,
                         "%s is named as a tracepoint, but tracefs is not mounted; run `sudo mount "
                         "-t tracefs tracefs /sys/kernel/tracing`",
                         name);
    if (error != EACCES)
        return perf_fail(PAPI_ESYS, "cannot look up the tracepoint %s: %s", name, strerror(error));
    return perf_fail(PAPI_EPERM,
                     "%s is named as a tracepoint, but this user may not read /sys/kernel/tracing; "
                     "run `sudo chmod -R o+rX /sys/kernel/tracing`",
                     name);
}

/* Without tracefs, only these tell a tracepoint from another component's event. */
static bool is_common_subsystem(const char *name) {
    static const char *const common[] = {"syscalls", "raw_syscalls", "sched",  "irq",   "block",
                                         "kmem",     "exceptions",   "signal", "timer", "tlb",
                                         "task",     "filemap",      "vmscan", "tcp"};
    for (size_t i = 0; i < PERF_LENGTH(common); i++)
        if (ascii_equal(name, common[i])) return true;
    return false;
}

static bool is_folder(const char *parent, const char *name) {
    char path[PATH_SIZE + PERF_MAX_NAME];
    snprintf(path, sizeof path, "%s/%s/", parent, name);
    return access(path, F_OK) == 0;
}

static int find_subsystem(const char *events, const char *name, char folder[PATH_SIZE]) {
    char found[PERF_NAME_SIZE];
    int result = perf_find_entry(events, name, found);
    if (result != PAPI_OK) return result;
    snprintf(folder, PATH_SIZE, "%s/%s", events, found);
    return is_folder(events, found) ? PAPI_OK : PAPI_ENOEVNT;
}

int perf_tracepoint_parse(const char *name, perf_code_t *code) {
    char copy[PERF_MAX_NAME], *rest = copy, folder[PATH_SIZE], found[PERF_NAME_SIZE], id[32];
    const char *bare = ascii_after(name, "perf::");
    snprintf(copy, sizeof copy, "%s", bare ? bare : name);
    const char *subsystem = strsep(&rest, ":"), *tracepoint = strsep(&rest, ":");
    if (tracepoint && !*tracepoint) return PAPI_ENOEVNT;
    const char *events = perf_tracepoint_folder();
    if (!events)
        return tracepoint && is_common_subsystem(subsystem) ? unreadable(name, errno)
                                                            : PAPI_ENOEVNT;
    int result = find_subsystem(events, subsystem, folder);
    if (result != PAPI_OK) return result;

    *code = PERF_CODE_INIT;
    code->type = PERF_TYPE_TRACEPOINT;
    /* The kernel reports a system call with the registers of the user's code. */
    code->source = ascii_equal(subsystem, "syscalls") ? PERF_SOURCE_SOFTWARE : PERF_SOURCE_KERNEL;
    code->needs_mask = !tracepoint;
    if (!tracepoint) return PAPI_OK;
    result = perf_find_entry(folder, tracepoint, found);
    if (result == PAPI_ENOEVNT || (result == PAPI_OK && !is_folder(folder, found)))
        return perf_fail(PAPI_ENOEVNT, "%s holds no tracepoint `%s`", folder, tracepoint);
    if (result != PAPI_OK) return result;
    char path[PATH_MAX + PERF_NAME_SIZE + sizeof "/id"];
    snprintf(path, sizeof path, "%s/%s/id", folder, found);
    bool has_id = perf_read_text(id, sizeof id, path);
    if (!has_id && errno != ENOENT) return unreadable(name, errno);
    if (!has_id || !perf_parse_number(id, &code->config[0]))
        return perf_fail(PAPI_ENOEVNT, "%s/%s has no id, so it cannot be counted", folder, found);
    return rest ? perf_modifiers_apply(rest, code) : PAPI_OK;
}

typedef struct {
    const char *subsystem;
    papi_emit_fn *emit;
    void *sink;
} lister_t;

static int emit_entry(const char *entry, void *context) {
    const lister_t *lister = context;
    /* Every other entry is a folder, but for ftrace's, whose contents cannot be counted. */
    if (strcmp(entry, "enable") == 0 || strcmp(entry, "filter") == 0) return PAPI_OK;
    if (!lister->subsystem && (ascii_after(entry, "header_") || strcmp(entry, "ftrace") == 0))
        return PAPI_OK;
    char name[PERF_MAX_NAME];
    papi_event_t event = {.name = entry, .description = "Tracepoints of the kernel, one a mask."};
    if (lister->subsystem) {
        snprintf(name, sizeof name, "%s:%s", lister->subsystem, entry);
        event = (papi_event_t){.name = name, .description = "A tracepoint of the kernel."};
    }
    return lister->emit(lister->sink, &event);
}

int perf_tracepoint_list(const char *subsystem, papi_emit_fn *emit, void *sink) {
    const char *events = perf_tracepoint_folder();
    if (!events) return PAPI_OK;
    char folder[PATH_SIZE];
    int result = subsystem ? find_subsystem(events, subsystem, folder) : PAPI_OK;
    if (result != PAPI_OK) return result == PAPI_ENOEVNT ? PAPI_OK : result;
    return perf_visit_folder(subsystem ? folder : events, emit_entry,
                             &(lister_t){subsystem, emit, sink});
}
