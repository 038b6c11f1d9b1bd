#include "events/defined.h"

#include "base/error.h"
#include "common/ascii.h"
#include "common/message/message.h"
#include "components/host.h"
#include "definitions/event_file.h"
#include "events/event_memory.h"
#include "events/preset_names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct defined {
    struct event *presets[PRESET_COUNT];
    struct event **user_events;
    int user_event_count;
    bool tables_read;
    const char *idle_file, *first_mistake, *variable_with_mistake;
    const char *variable; /* that names the file being read */
    unsigned mistakes;
} defined;

struct event *preset_event(int index) {
    if (!defined.presets[index])
        defined.presets[index] = event_create(preset_names[index].symbol, PAPI_PRESET_MASK | index);
    return defined.presets[index];
}

int user_event_count(void) { return defined.user_event_count; }

struct event *user_event_at(int index) {
    return defined.user_events[index];
}

struct event *user_event_named(const char *name) {
    for (int index = 0; index < defined.user_event_count; index++)
        if (ascii_equal(defined.user_events[index]->name, name)) return defined.user_events[index];
    return NULL;
}

const char *defined_events_idle_file(void) { return defined.idle_file; }

const char *defined_events_mistake(const char **variable) {
    *variable = defined.variable_with_mistake;
    return defined.first_mistake;
}

void defined_events_forget(void) { defined = (struct defined){0}; }

static const char *const *cpu_names(void) {
    static const char *const none[] = {NULL};
    const struct component *component = component_for_cpu();
    return component ? component->capabilities.cpu_names : none;
}

static int find_out_cpu_names(void) {
    return component_for_cpu() ? component_find_out_cpu_names(component_for_cpu()) : PAPI_OK;
}

static bool lacks_counters(void) {
    return !component_for_cpu() || component_for_cpu()->capabilities.counters < 0;
}

/* ---- Reading files ---- */

/* The lines that apply to this CPU. They reach their events only if all of them are sound. */
struct batch {
    struct definition *first, **end;
    int user_lines;
};

static int collect(const papillon_definition_t *line, void *context) {
    struct batch *batch = context;
    if (preset_index_of(line->name) < 0 &&
        defined.user_event_count + ++batch->user_lines > MAX_USER_EVENTS)
        return failure(PAPI_EINVAL, "%s:%d: there can be at most %d user events", line->file,
                       line->line, MAX_USER_EVENTS);
    papillon_definition_t copy = *line;
    struct definition *kept = event_memory_take(sizeof *kept);
    const char **texts[] = {&copy.name,        &copy.derived, &copy.postfix, &copy.label,
                            &copy.description, &copy.note,    &copy.units,   &copy.file};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (!event_memory_copy_text(texts[i])) return fail_no_memory();
    if (!kept || !event_memory_copy_list(&copy.terms)) return fail_no_memory();
    kept->line = copy;
    *batch->end = kept;
    batch->end = &kept->next;
    return PAPI_OK;
}

static struct event *event_for(const char *name) {
    int preset = preset_index_of(name);
    if (preset >= 0) return preset_event(preset);
    struct event *event = user_event_named(name);
    if (event) return event;
    if (!defined.user_events)
        defined.user_events = event_memory_take(MAX_USER_EVENTS * sizeof *defined.user_events);
    if (defined.user_events) event = event_create(name, PAPI_UE_MASK | defined.user_event_count);
    if (event) defined.user_events[defined.user_event_count++] = event;
    return event;
}

/* With `has_table`, the lines for the least specific CPU name only stand in for a table's own: a
 * preset that the table leaves out cannot be counted rightly on that CPU. */
static int hand_out(struct definition *first, bool has_table) {
    for (struct definition *at = first; at; at = at->next)
        if (!event_for(at->line.name)) return fail_no_memory();
    for (struct definition *at = first, *next; at; at = next) {
        next = at->next;
        at->next = NULL;
        struct definition **end = &event_for(at->line.name)->definitions;
        if (has_table && !*end && !cpu_names()[at->line.rank + 1]) continue;
        while (*end) end = &(*end)->next;
        *end = at;
    }
    return PAPI_OK;
}

enum { MOST_NAMES = 2 * PAPI_PMU_MAX };

/* As in PAPI, a user's CPU line may also name any PMU that papi_component_avail shows for the CPU.
 */
static int find_names_for_users(const char *names[MOST_NAMES + 1]) {
    struct component *cpu = component_for_cpu();
    int result = find_out_cpu_names();
    if (result == PAPI_OK && cpu) result = component_find_out_counters(cpu);
    const char *const *lists[] = {cpu_names(), cpu ? cpu->capabilities.pmu_names : NULL};
    size_t count = 0;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const char *const *name = lists[i]; name && *name && count < MOST_NAMES; name++)
            names[count++] = *name;
    names[count] = NULL;
    return result;
}

static int read_file(const char *path, mistake_fn *on_mistake) {
    struct batch batch = {.end = &batch.first};
    const char *names[MOST_NAMES + 1];
    int result = find_names_for_users(names);
    if (result != PAPI_OK) return result;
    unsigned mistakes = defined.mistakes;
    result = event_file_visit_sound_lines(path, names, collect, &batch, on_mistake);
    if (result != PAPI_OK) return result;
    if (!batch.first && mistakes == defined.mistakes && event_memory_copy_text(&path))
        defined.idle_file = path;
    return hand_out(batch.first, false);
}

int defined_events_read_file(const char *path) { return read_file(path, NULL); }

static int read_tables(void) {
    if (defined.tables_read || lacks_counters()) return PAPI_OK;
    struct batch batch = {.end = &batch.first};
    int result = find_out_cpu_names();
    if (result == PAPI_OK) result = event_folder_visit("presets", cpu_names(), collect, &batch);
    for (struct definition *at = batch.first; at; at = at->next) at->is_installed = true;
    if (result == PAPI_OK)
        result = hand_out(batch.first, batch.first && cpu_names()[batch.first->line.rank + 1]);
    defined.tables_read = result == PAPI_OK;
    return result;
}

static void warn_of_mistake(const char *left_out) {
    enum { MOST_WARNINGS = 10 };
    const char *mistake = papillon_error_detail();
    if (defined.mistakes++ == 0 && event_memory_copy_text(&mistake)) {
        defined.first_mistake = mistake;
        defined.variable_with_mistake = defined.variable;
    }
    if (defined.mistakes <= MOST_WARNINGS)
        message_print("PAPI: ", defined.variable, ": ", mistake, "; ", left_out, " is left out",
                      defined.mistakes == MOST_WARNINGS ? ", and later mistakes are not shown" : "",
                      NULL);
}

/* As against a passing shortage, after which a second try would have the events. */
static bool is_the_files_fault(int result) {
    if (result != PAPI_ESYS) return result == PAPI_EINVAL;
    return errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == EISDIR;
}

/* The variable may be set for every program of a site, and most need none of its events. */
static int read_users_file(const char *path) {
    int result = read_file(path, warn_of_mistake);
    if (!is_the_files_fault(result)) return result;
    warn_of_mistake("the file");
    return PAPI_OK;
}

static int read_in_place_of_tables(const char *path) {
    int result = read_file(path, warn_of_mistake);
    defined.tables_read = result == PAPI_OK;
    return result;
}

static int read_named_by(const char *variable, int (*reader)(const char *path)) {
    const char *path = secure_getenv(variable);
    if (!path || !*path) return PAPI_OK;
    defined.variable = variable;
    papillon_mute_errors();
    int result = reader(path);
    papillon_unmute_errors();
    return result == PAPI_OK ? result
                             : failure(result, "%s: %s", variable, papillon_error_detail());
}

int defined_events_read_environment(void) {
    int result = read_named_by("PAPI_USER_EVENTS_FILE", read_users_file);
    return result == PAPI_OK ? read_named_by("PAPI_CSV_EVENT_FILE", read_in_place_of_tables)
                             : result;
}

/* ---- Resolving ---- */

/* What the file does not say follows from the terms. */
static void inherit_from_terms(struct event *event) {
    for (size_t i = 0; i < event->term_count; i++)
        if (event->terms[i]->spec.data_type == PAPI_DATATYPE_FP64)
            event->spec.data_type = PAPI_DATATYPE_FP64;
    if (event->formula || *event->spec.units) return;
    event->spec.units = event->terms[0]->spec.units;
    event->spec.scale = event->terms[0]->spec.scale;
}

static int fail_undefined(const struct event *event) {
    if (!component_for_cpu()) {
        papillon_mute_errors();
        int result = components_count() ? component_require(component_at(0)) : PAPI_OK;
        papillon_unmute_errors();
        return failure(result == PAPI_OK ? PAPI_ENOEVNT : result, "no component serves %s%s%s",
                       event->name, result ? ": " : "", result ? papillon_error_detail() : "");
    }
    const char *limitation = component_for_cpu()->capabilities.limitation;
    if (lacks_counters())
        return failure(PAPI_ENOEVNT, "%s needs the CPU's counters: %s", event->name,
                       limitation ? limitation : "there are none");
    if (defined.first_mistake)
        return failure(PAPI_ENOEVNT, "%s has no definition for this CPU, and %s has a mistake: %s",
                       event->name, defined.variable_with_mistake, defined.first_mistake);
    return failure(PAPI_ENOEVNT,
                   "%s has no definition for this CPU (%s); `papi_avail -a` lists the presets that "
                   "can be counted",
                   event->name, cpu_names()[0] ? cpu_names()[0] : "unknown");
}

static int try_definitions(struct event *event, term_finder *find) {
    char first_cause[DETAIL_SIZE];
    int first_result = PAPI_OK;
    for (const struct definition *at = event->definitions; at; at = at->next) {
        papi_event_t spec = event_of_definition(&at->line);
        papillon_mute_errors();
        int result = event_complete(event, &spec, find);
        papillon_unmute_errors();
        if (event->chosen) return PAPI_OK; /* by another thread */
        if (result == PAPI_OK) {
            event->chosen = &at->line;
            inherit_from_terms(event);
            return PAPI_OK;
        }
        /* A temporary shortage must not make a second choice permanent. */
        if (result == PAPI_ENOMEM || result == PAPI_ESYS)
            return failure(result, "%s: %s", event->name, papillon_error_detail());
        if (first_result != PAPI_OK) continue;
        first_result = result;
        snprintf(first_cause, sizeof first_cause, "%s", papillon_error_detail());
    }
    if (first_result == PAPI_OK) return fail_undefined(event);
    const papillon_definition_t *first = &event->definitions->line;
    return failure(first_result, "%s (%s:%d): %s", event->name, first->file, first->line,
                   first_cause);
}

int defined_resolve(struct event *event, term_finder *find) {
    if (event->is_resolved) return PAPI_OK;
    int result = event_check_for_circle(event);
    if (result == PAPI_OK && IS_PRESET(event->code)) result = read_tables();
    return result == PAPI_OK ? try_definitions(event, find) : result;
}
