#include "common/plugin_files/events.h"

#include "common/catalog/catalog.h"
#include "common/plugin_files/lines.h"
#include "common/ticker/ticker.h"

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

/* The payload of an event in the catalogue. */
struct source {
    papi_file_event_t file;
    const struct component *component;
    int denial;     /* an errno value, or 0 */
    char strings[]; /* the path, the label and the key */
};

/* What one manifest entry has. */
struct component {
    papi_catalog_t events;
    const papi_host_t *host;
    const char *remedy;
    double poll_seconds;
    char limitation[PAPI_HUGE_STR_LEN];
    struct component *next;
};

/* Found by their host, which leaves capabilities->state to the plugin and works with a library
 * that lacks that field. Only operations that run one at a time use the list. */
static struct component *components;

/* What the init that is under way has found. The calls that fill it take no host. */
static struct pending {
    papi_catalog_t events;
    int shortage; /* an errno value: events may be missing for want of memory or descriptors */
} pending;

static struct component **link_to(const papi_host_t *host) {
    struct component **link = &components;
    while (*link && (*link)->host != host) link = &(*link)->next;
    return link;
}

static struct source *source_of(const papi_event_t *event) { return papi_catalog_payload(event); }

static bool is_denial(int error) { return error == EACCES || error == EPERM; }

static void note_shortage(int error) {
    if (error == ENOMEM || error == EMFILE || error == ENFILE) pending.shortage = error;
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
    const struct source *last = pending.events.last ? source_of(&pending.events.last->event) : NULL;
    if (event->event.formula && *event->event.formula) return 0;
    if (last && strcmp(last->file.path, event->path) == 0) return last->denial;
    int descriptor = open(event->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    uint64_t value;
    int error = papi_files__read_number(event, descriptor, &value);
    close(descriptor);
    return error == EOVERFLOW ? 0 : error;
}

static const char *keep_text(char **space, const char *text) {
    if (!text) return NULL;
    const char *kept = *space;
    *space = stpcpy(*space, text) + 1;
    return kept;
}

static size_t text_size(const char *text) { return text ? strlen(text) + 1 : 0; }

void papi_files_add(const papi_file_event_t *event) {
    int denial = probe(event);
    if (denial && !is_denial(denial)) {
        note_shortage(denial);
        return;
    }
    const char *path = event->path ? event->path : "";
    size_t strings = text_size(path) + text_size(event->label) + text_size(event->key);
    bool is_listed = !denial && !(event->flags & PAPI_FILES_UNLISTED);
    papi_event_t *kept = papi_catalog_add(&pending.events, &event->event, is_listed,
                                          sizeof(struct source) + strings);
    if (!kept) {
        note_shortage(ENOMEM);
        return;
    }
    struct source *source = source_of(kept);
    source->file = *event;
    source->file.event = *kept;
    source->denial = denial;
    char *space = source->strings;
    source->file.path = keep_text(&space, path);
    source->file.label = keep_text(&space, event->label);
    source->file.key = keep_text(&space, event->key);
    kept->wrap = 0; /* a set carries the count over itself */
}

static int adopt_events(struct component *component, const char *if_none) {
    const papi_host_t *host = component->host;
    int shortage = pending.shortage;
    component->events = pending.events;
    pending = (struct pending){0};
    int status = host->option_number(host, "poll_seconds", 0.001, 86400, &component->poll_seconds);
    if (status != PAPI_OK) return status;
    if (shortage)
        return host->fail(shortage == ENOMEM ? PAPI_ENOMEM : PAPI_ESYS,
                          "cannot look for the events of %s: %s", host->name, strerror(shortage));
    size_t count = 0, denied = 0;
    for (papi_catalog_entry_t *entry = component->events.first; entry; entry = entry->next) {
        struct source *source = source_of(&entry->event);
        source->component = component;
        count += *source->file.path != '\0';
        if (source->denial && denied++ == 0)
            snprintf(component->limitation, sizeof component->limitation, CANNOT_READ,
                     source->file.path, strerror(source->denial), component->remedy);
    }
    if (count == 0) return host->fail(PAPI_ENOSUPP, "%s", if_none);
    return count == denied ? host->fail(PAPI_EPERM, "%s", component->limitation) : PAPI_OK;
}

int papi_files_finish(const papi_host_t *host, papi_capabilities_t *capabilities,
                      const char *if_none, const char *if_denied) {
    struct component *component = malloc(sizeof *component);
    if (!component) {
        papi_files_fini(host);
        return host->fail(PAPI_ENOMEM, "out of memory");
    }
    *component = (struct component){
        .host = host, .remedy = if_denied, .poll_seconds = 30, .next = components};
    components = component;
    int status = adopt_events(component, if_none);
    if (status != PAPI_OK)
        papi_files_fini(host);
    else if (*component->limitation)
        capabilities->limitation = component->limitation;
    return status;
}

void papi_files_fini(const papi_host_t *host) {
    papi_catalog_free(&pending.events);
    pending.shortage = 0;
    struct component **link = link_to(host), *component = *link;
    if (!component) return;
    *link = component->next;
    papi_catalog_free(&component->events);
    free(component);
    papi_ticker_end_thread();
}

/* ---- Answering ---- */

int papi_files_list(const papi_host_t *host, const papi_event_t *parent, papi_emit_fn *emit,
                    void *sink) {
    const struct component *component = *link_to(host);
    return component && !parent ? papi_catalog_list(&component->events, emit, sink) : PAPI_OK;
}

int papi_files_describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    const struct component *component = *link_to(host);
    const papi_event_t *event = component ? papi_catalog_find(&component->events, name) : NULL;
    if (!event) return PAPI_ENOEVNT;
    int denial = source_of(event)->denial;
    return denial ? papi_files__fail_to_read(event, denial) : emit(sink, event);
}

const papi_file_event_t *papi_files__find(const papi_event_t *event) {
    return &source_of(event)->file;
}

double papi_files__poll_seconds(const papi_event_t *event) {
    return source_of(event)->component->poll_seconds;
}

int papi_files__fail_to_read(const papi_event_t *event, int error) {
    const struct source *source = source_of(event);
    const papi_host_t *host = source->component->host;
    if (error == EOVERFLOW)
        return host->fail(PAPI_ESYS,
                          "the counter in %s has stopped at its highest value; have an "
                          "administrator clear it",
                          source->file.path);
    if (is_denial(error))
        return host->fail(PAPI_EPERM, CANNOT_READ, source->file.path, strerror(error),
                          source->component->remedy);
    return host->fail(PAPI_ESYS, CANNOT_READ, source->file.path, strerror(error),
                      error == EMFILE ? "raise the limit with `ulimit -n`"
                                      : "its device may be switched off or gone");
}
