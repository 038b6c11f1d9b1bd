/* A component whose events are numbers in text files, as its manifest entry describes them. See
 * docs/file-components.md. */
#include "files/plugin.h"

#include "files/events.h"

#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The first three may also stand in a file of their own, where the manifest's come first. */
static const char *const option_names[] = {"events",     "if_absent",    "if_denied", "file",
                                           "job_cgroup", "poll_seconds", NULL};
enum { OPTION_EVENTS, OPTION_IF_ABSENT, OPTION_IF_DENIED, OPTIONS_IN_FILE };

struct state {
    const papi_host_t *host;
    struct findings findings;
    char if_absent[2 * PAPI_HUGE_STR_LEN], if_denied[PAPI_HUGE_STR_LEN];
    int documents;
};

static int add(struct state *state, const papi_value_t **values) {
    const papi_host_t *host = state->host;
    for (int i = 0; i < OPTIONS_IN_FILE; i++)
        if (host->option_value(host, option_names[i]))
            values[i] = host->option_value(host, option_names[i]);
    if (!values[OPTION_EVENTS])
        return host->fail(PAPI_EINVAL, "the %s component needs the option `events`", host->name);
    const char *job = host->option(host, "job_cgroup", 0);
    int status =
        events_add(host, values[OPTION_EVENTS], job ? job : "job_[0-9]*", &state->findings);
    const char *miss = state->findings.first_miss;
    snprintf(state->if_absent, sizeof state->if_absent, "%s",
             values[OPTION_IF_ABSENT] ? values[OPTION_IF_ABSENT]->text
             : *miss                  ? miss
                                      : "no line of its files matches");
    snprintf(state->if_denied, sizeof state->if_denied, "%s",
             values[OPTION_IF_DENIED] ? values[OPTION_IF_DENIED]->text
                                      : "run as root, or have an administrator make it readable");
    return status;
}

static int add_from_file(const papi_value_t *document, void *context) {
    struct state *state = context;
    const papi_host_t *host = state->host;
    if (document->kind != PAPI_VALUE_MAPPING || state->documents++ > 0)
        return host->fail_at(document, "the file must be one mapping, with the key `events`");
    const papi_value_t *values[OPTIONS_IN_FILE] = {0};
    const char *const keys[] = {option_names[0], option_names[1], option_names[2], NULL};
    for (const papi_value_t *key = document->first; key; key = key->next->next) {
        int position;
        if (host->value_choice(key, "key", keys, &position) != PAPI_OK) return PAPI_EINVAL;
        if (values[position]) return host->fail_at(key, "duplicate key `%s`", key->text);
        values[position] = key->next;
    }
    return add(state, values);
}

static int add_events(struct state *state) {
    const papi_host_t *host = state->host;
    const papi_value_t *file = host->option_value(host, "file");
    if (!file && host->option_value(host, "events"))
        return add(state, (const papi_value_t *[OPTIONS_IN_FILE]){0});
    char path[PATH_MAX];
    if (file && *file->text == '/')
        snprintf(path, sizeof path, "%s", file->text);
    else if (file)
        snprintf(path, sizeof path, "%s/%s", host->config_folder, file->text);
    else
        snprintf(path, sizeof path, "%s/components/%s.yaml", host->data_folder,
                 &library_name ? library_name : host->name);
    if (!file && access(path, F_OK) != 0 && errno == ENOENT)
        return add(state, (const papi_value_t *[OPTIONS_IN_FILE]){0});
    int status = host->read_values(path, add_from_file, state);
    return status == PAPI_OK && !state->documents ? host->fail(PAPI_EINVAL, "%s is empty", path)
                                                  : status;
}

static void forget(struct state *state) {
    papi_catalog_free(&state->findings.missing);
    free(state);
}

static int init(const papi_host_t *host, papi_capabilities_t *capabilities) {
    if (host->size <= offsetof(papi_host_t, value_formula))
        return host->fail(PAPI_ENOSUPP, "this libpapi is older than its files plugin");
    struct state *state = calloc(1, sizeof *state);
    if (!state) return host->fail(PAPI_ENOMEM, "out of memory");
    state->host = host;
    int status = add_events(state);
    if (status == PAPI_OK)
        status = papi_files_finish(host, capabilities, state->if_absent, state->if_denied);
    else
        papi_files_fini(host);
    if (status == PAPI_OK)
        capabilities->state = state;
    else
        forget(state);
    return status;
}

static void fini(const papi_host_t *host) {
    papi_files_fini(host);
    forget(host->state);
}

static int describe(const papi_host_t *host, const char *name, papi_emit_fn *emit, void *sink) {
    const struct state *state = host->state;
    int status = papi_files_describe(host, name, emit, sink);
    const papi_event_t *missing =
        status == PAPI_ENOEVNT ? papi_catalog_find(&state->findings.missing, name) : NULL;
    return missing ? host->fail(PAPI_ENOEVNT, "%s cannot be counted here: %s", name,
                                missing->description)
                   : status;
}

const papi_plugin_t papi_plugin = {PAPI_PLUGIN_HEADER,
                                   .init = init,
                                   .fini = fini,
                                   .list = papi_files_list,
                                   .describe = describe,
                                   .open = papi_files_open,
                                   .extend = papi_files_extend,
                                   .close = papi_files_close,
                                   .start = papi_files_start,
                                   .stop = papi_files_stop,
                                   .read = papi_files_read,
                                   .option_names = option_names,
                                   .nested_option_names = (const char *const[]){"events", NULL}};
