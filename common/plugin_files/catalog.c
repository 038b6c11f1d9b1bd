#include "common/plugin_files/catalog.h"

#include "common/ascii.h"
#include "common/plugin_files/lines.h"
#include "common/plugin_files/ticker.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CANNOT_READ "cannot read %s: %s; %s"

const char *const papi_files_option_names[] = {"poll_seconds", NULL};

struct entry {
    papi_file_event_t file;
    int denial;    /* an errno value, or 0 */
    char *strings; /* one block */
};

static struct catalog {
    struct entry *entries;
    size_t count, room;
    int shortage; /* an errno value: events may be missing for want of memory or descriptors */
    const char *remedy;
    const papi_host_t *owner; /* from the end of init until fini */
    double poll_seconds;
    char limitation[PAPI_HUGE_STR_LEN];
} catalog;

static bool is_denial(int error) { return error == EACCES || error == EPERM; }

static void note_shortage(int error) {
    if (error == ENOMEM || error == EMFILE || error == ENFILE) catalog.shortage = error;
}

/* ---- Looking around ---- */

static int by_version(const void *one, const void *other) {
    return strverscmp(*(char *const *)one, *(char *const *)other);
}

static int on_glob_error(__attribute__((unused)) const char *folder, int error) {
    note_shortage(error);
    return 0;
}

void papi_files_each_path(const char *pattern, papi_files_visit_fn *visit, void *context) {
    glob_t found = {0};
    int status = glob(pattern, GLOB_BRACE | GLOB_NOSORT, on_glob_error, &found);
    if (status == GLOB_NOSPACE) note_shortage(ENOMEM);
    if (status == 0) {
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, by_version);
        for (size_t i = 0; i < found.gl_pathc; i++) visit(found.gl_pathv[i], context);
    }
    globfree(&found);
}

struct label_visit {
    papi_files_visit_fn *visit;
    void *context;
};

static bool visit_label(const char *line, __attribute__((unused)) unsigned number, void *context) {
    const struct label_visit *labels = context;
    char label[LONGEST_LINE + 1];
    line += strspn(line, " \t\r");
    size_t length = strcspn(line, ": \t\r");
    *(char *)mempcpy(label, line, length) = '\0';
    if (length > 0) labels->visit(label, labels->context);
    return true;
}

void papi_files_each_label(const char *path, papi_files_visit_fn *visit, void *context) {
    note_shortage(
        papi_files__each_line_at(path, visit_label, &(struct label_visit){visit, context}));
}

struct text {
    char *start;
    size_t size;
};

static bool copy_line(const char *line, __attribute__((unused)) unsigned number, void *context) {
    const struct text *text = context;
    int length = (int)strlen(line);
    while (length > 0 && strchr(" \t\r", line[length - 1])) length--;
    snprintf(text->start, text->size, "%.*s", length, line);
    return false;
}

char *papi_files_first_line(char *text, size_t size, const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    *text = '\0';
    note_shortage(papi_files__each_line_at(path, copy_line, &(struct text){text, size}));
    return text;
}

/* ---- Adding ---- */

/* Returns 0 or an errno value. Reading a long table once for each of its cells would be slow. */
static int probe(const papi_file_event_t *event) {
    const struct entry *last = catalog.count ? &catalog.entries[catalog.count - 1] : NULL;
    if (last && strcmp(last->file.path, event->path) == 0) return last->denial;
    int descriptor = open(event->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    uint64_t value;
    int error = papi_files__read_number(event, descriptor, &value);
    close(descriptor);
    return error;
}

static bool own_strings(struct entry *entry) {
    papi_event_t *event = &entry->file.event;
    const char **strings[] = {&event->name, &event->description, &event->units,
                              &event->note, &entry->file.path,   &entry->file.label};
    enum { STRINGS = sizeof strings / sizeof *strings };
    size_t size = 1;
    for (size_t i = 0; i < STRINGS; i++) size += *strings[i] ? strlen(*strings[i]) + 1 : 0;
    char *next = entry->strings = malloc(size);
    for (size_t i = 0; next && i < STRINGS; i++) {
        const char *original = *strings[i];
        if (!original) continue;
        *strings[i] = next;
        next = stpcpy(next, original) + 1;
    }
    return entry->strings;
}

static bool make_room(void) {
    if (catalog.count < catalog.room) return true;
    size_t room = catalog.room ? 2 * catalog.room : 16;
    struct entry *entries = realloc(catalog.entries, room * sizeof *entries);
    if (!entries) return false;
    catalog.entries = entries;
    catalog.room = room;
    return true;
}

void papi_files_add(const papi_file_event_t *event) {
    if (catalog.owner) return;
    struct entry entry = {*event, probe(event), NULL};
    entry.file.event.id = catalog.count;
    if (entry.denial && !is_denial(entry.denial))
        note_shortage(entry.denial);
    else if (make_room() && own_strings(&entry))
        catalog.entries[catalog.count++] = entry;
    else
        note_shortage(ENOMEM);
}

static int check_catalog(const papi_host_t *host, const char *if_none) {
    int status = host->option_number(host, "poll_seconds", 0.001, 86400, &catalog.poll_seconds);
    if (status != PAPI_OK) return status;
    if (catalog.shortage)
        return host->fail(catalog.shortage == ENOMEM ? PAPI_ENOMEM : PAPI_ESYS,
                          "cannot look for the events of %s: %s", host->name,
                          strerror(catalog.shortage));
    size_t denied = 0;
    for (size_t i = 0; i < catalog.count; i++) {
        const struct entry *entry = &catalog.entries[i];
        if (entry->denial && denied++ == 0)
            snprintf(catalog.limitation, sizeof catalog.limitation, CANNOT_READ, entry->file.path,
                     strerror(entry->denial), catalog.remedy);
    }
    if (catalog.count == 0) return host->fail(PAPI_ENOSUPP, "%s", if_none);
    return catalog.count == denied ? host->fail(PAPI_EPERM, "%s", catalog.limitation) : PAPI_OK;
}

int papi_files_finish(const papi_host_t *host, papi_capabilities_t *capabilities,
                      const char *if_none, const char *if_denied) {
    if (catalog.owner)
        return host->fail(PAPI_EINVAL, "its library serves %s already; name a copy of the file",
                          catalog.owner->name);
    catalog.owner = host;
    catalog.remedy = if_denied;
    catalog.poll_seconds = 30;
    int status = check_catalog(host, if_none);
    if (status != PAPI_OK) papi_files_fini(host);
    if (*catalog.limitation) capabilities->limitation = catalog.limitation;
    return status;
}

void papi_files_fini(__attribute__((unused)) const papi_host_t *host) {
    for (size_t i = 0; i < catalog.count; i++) free(catalog.entries[i].strings);
    free(catalog.entries);
    papi_files__end_ticking();
    catalog = (struct catalog){0};
}

/* ---- Answering ---- */

static int emit_entry(const struct entry *entry, papi_emit_fn *emit, void *sink) {
    papi_event_t event = entry->file.event;
    event.wrap = 0; /* a set carries the count over itself */
    return emit(sink, &event);
}

int papi_files_list(__attribute__((unused)) const papi_host_t *host, const papi_event_t *parent,
                    papi_emit_fn *emit, void *sink) {
    int status = PAPI_OK;
    for (size_t i = 0; !parent && status == PAPI_OK && i < catalog.count; i++)
        if (!catalog.entries[i].denial) status = emit_entry(&catalog.entries[i], emit, sink);
    return status;
}

int papi_files_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    for (size_t i = 0; i < catalog.count; i++) {
        const struct entry *entry = &catalog.entries[i];
        if (!ascii_equal(entry->file.event.name, name)) continue;
        return entry->denial ? papi_files__fail_to_read(host, entry->file.path, entry->denial)
                             : emit_entry(entry, emit, sink);
    }
    return PAPI_ENOEVNT;
}

const papi_file_event_t *papi_files__find(const papi_event_t *event) {
    return &catalog.entries[event->id].file;
}

double papi_files__poll_seconds(void) { return catalog.poll_seconds; }

int papi_files__fail_to_read(const papi_host_t *host, const char *path, int error) {
    if (is_denial(error))
        return host->fail(PAPI_EPERM, CANNOT_READ, path, strerror(error), catalog.remedy);
    return host->fail(PAPI_ESYS, CANNOT_READ, path, strerror(error),
                      error == EMFILE ? "raise the limit with `ulimit -n`"
                                      : "its device may be switched off or gone");
}
