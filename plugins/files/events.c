#include "files/events.h"

#include "common/ascii.h"
#include "common/plugin_files/lines.h"
#include "files/cgroup.h"
#include "files/formula.h"
#include "files/pattern.h"
#include "files/rule.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_EVENTS = 100000, LONGEST_NAME = 512 };

struct maker {
    const papi_host_t *host;
    struct findings *findings;
    struct cgroup cgroup;
    int status;
    papi_catalog_t made; /* each with a struct draft */
    void *names;         /* a search tree of them */
    /* What is being matched: */
    const struct rule *rule;
    struct pattern path_pattern, label_pattern;
    const char *path, *device;
    struct parts parts;
    size_t matches;
};

struct draft {
    papi_file_event_t file;
    size_t position;
    char first_part[NAME_MAX + 1];
    char strings[];
};

static struct draft *draft_of(const papi_event_t *event) { return papi_catalog_payload(event); }

static int by_name(const void *one, const void *other) {
    return ascii_compare(((const papi_event_t *)one)->name, ((const papi_event_t *)other)->name);
}

static const papi_event_t *find(const struct maker *maker, const char *name) {
    const papi_event_t **node = tfind(&(papi_event_t){.name = name}, &maker->names, by_name);
    return node ? *node : NULL;
}

static void run_out_of_memory(struct maker *maker) {
    maker->status = maker->host->fail(PAPI_ENOMEM, "out of memory");
}

static bool has_pattern(const struct rule *rule) {
    return template_highest_part(rule_text(rule, KEY_NAME)) > 0;
}

static void note_miss(struct maker *maker, const char *subject, const char *problem) {
    const papi_value_t *name = maker->rule->values[KEY_NAME];
    char reason[sizeof maker->findings->first_miss];
    snprintf(reason, sizeof reason, "%.500s %.200s (%.200s:%d)", subject, problem, name->source,
             name->line);
    if (!*maker->findings->first_miss) memcpy(maker->findings->first_miss, reason, sizeof reason);
    papi_event_t event = {.name = name->text, .description = reason};
    if (!has_pattern(maker->rule) && !papi_catalog_add(&maker->findings->missing, &event, false, 0))
        run_out_of_memory(maker);
}

/* ---- One event ---- */

static size_t size_of(const char *text) { return text ? strlen(text) + 1 : 0; }

static const char *copy_text(char **space, const char *text) {
    const char *copy = text ? *space : NULL;
    if (text) *space = stpcpy(*space, text) + 1;
    return copy;
}

/* Of several matches with one name the first counts, so that a rule can give alternatives. */
static void keep(struct maker *maker, papi_file_event_t file, const papi_value_t *template) {
    char name[LONGEST_NAME];
    const papi_host_t *host = maker->host;
    if (!template_fill(template->text, &maker->parts, name, sizeof name))
        maker->status =
            host->fail_at(template, "a name may have %d bytes at most", LONGEST_NAME - 1);
    else if (maker->made.count == MOST_EVENTS)
        maker->status =
            host->fail_at(template, "a component may have %d events at most", MOST_EVENTS);
    else if (find(maker, name) && !has_pattern(maker->rule) && maker->matches == 0)
        maker->status = host->fail_at(template, "duplicate event `%s`", name);
    if (maker->status != PAPI_OK || find(maker, name)) return;
    file.event.name = name;
    size_t size =
        sizeof(struct draft) + size_of(file.path) + size_of(file.label) + size_of(file.key);
    const papi_event_t *kept = papi_catalog_add(&maker->made, &file.event, true, size);
    if (!kept || !tsearch(kept, &maker->names, by_name)) {
        run_out_of_memory(maker);
        return;
    }
    struct draft *draft = draft_of(kept);
    char *space = draft->strings;
    draft->file = file;
    draft->file.event = *kept;
    draft->file.path = copy_text(&space, file.path);
    draft->file.label = copy_text(&space, file.label);
    draft->file.key = copy_text(&space, file.key);
    draft->position = maker->made.count;
    if (maker->parts.count)
        memcpy(draft->first_part, maker->parts.texts[0], sizeof draft->first_part);
}

/* Returns false if a term is missing here. A formula of levels alone is a level. */
static bool find_terms(struct maker *maker, struct formula *formula, papi_event_t *event) {
    bool are_levels = true;
    for (size_t i = 0; i < formula->count; i++) {
        char name[sizeof *formula->names];
        template_fill(formula->names[i], &maker->parts, name, sizeof name);
        const papi_event_t *term = find(maker, name);
        if (!term && !has_pattern(maker->rule) &&
            !papi_catalog_find(&maker->findings->missing, name))
            maker->status = maker->host->fail_at(maker->rule->values[KEY_FORMULA],
                                                 "`%s` is not an event above this one", name);
        else if (!term)
            note_miss(maker, name, "is missing here");
        if (!term) return false;
        memcpy(formula->names[i], name, sizeof name);
        are_levels &= term->kind == PAPI_KIND_GAUGE;
        if (term->data_type == PAPI_DATATYPE_FP64 && !maker->rule->values[KEY_TYPE])
            event->data_type = PAPI_DATATYPE_FP64;
    }
    if (are_levels) event->kind = PAPI_KIND_GAUGE;
    event->formula = formula->text;
    event->terms = formula->terms;
    return true;
}

static void make_event(struct maker *maker, papi_file_event_t file) {
    const struct rule *rule = maker->rule;
    char description[PAPI_HUGE_STR_LEN], note[PAPI_HUGE_STR_LEN];
    template_fill(rule_text(rule, KEY_DESCRIPTION), &maker->parts, description, sizeof description);
    template_fill(rule_text(rule, KEY_NOTE), &maker->parts, note, sizeof note);
    file.event.description = description;
    file.event.note = note;
    file.event.units = rule_text(rule, KEY_UNITS);
    file.event.device = maker->device;
    struct formula formula;
    if (rule->values[KEY_FORMULA]) {
        formula_translate(rule_text(rule, KEY_FORMULA), &formula);
        if (!find_terms(maker, &formula, &file.event)) return;
        file.path = NULL;
    }
    keep(maker, file, rule->values[KEY_NAME]);
    file.flags |= PAPI_FILES_UNLISTED;
    FOR_EACH_TEXT (alias, rule->values[KEY_ALIAS]) keep(maker, file, alias);
    maker->matches++;
}

/* ---- Matching ---- */

static papi_file_event_t file_of(const struct maker *maker) {
    papi_file_event_t file = maker->rule->event;
    file.path = maker->path;
    if (maker->rule->values[KEY_LABEL]) file.label = rule_text(maker->rule, KEY_LABEL);
    if (maker->rule->values[KEY_KEY]) file.key = rule_text(maker->rule, KEY_KEY);
    return file;
}

static bool match_line(const char *line, unsigned number, void *context) {
    struct maker *maker = context;
    char label[LONGEST_LINE + 1];
    const char *start = line + strspn(line, " \t");
    size_t length = strcspn(start, " \t\r");
    const char *colon = memrchr(start, ':', length);
    /* "eth0:123" and "eth0:" end at the colon, and "8:0" does not. */
    if (colon && !ascii_is_digit(*start)) length = (size_t)(colon - start);
    snprintf(label, sizeof label, "%.*s", (int)length, start);
    papi_file_event_t file = file_of(maker);
    file.label = label;
    int earlier = maker->parts.count;
    uint64_t value;
    if (pattern_match(&maker->label_pattern, label, &maker->parts) &&
        papi_files__number_in(&file, line, number, &value))
        make_event(maker, file);
    maker->parts.count = earlier;
    return maker->status == PAPI_OK;
}

/* A file that the user may not read still makes an event, which then gives that reason. */
static void match_file(struct maker *maker) {
    papi_file_event_t file = file_of(maker);
    int descriptor = open(file.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
        error = descriptor < 0 ? errno : 0;
    bool has_stars = file.label && pattern_parts(file.label) > 0;
    uint64_t value;
    if (!error && has_stars)
        error = papi_files__each_line(descriptor, match_line, maker);
    else if (!error && !maker->rule->values[KEY_FORMULA])
        error = papi_files__read_number(&file, descriptor, &value);
    if (descriptor >= 0) close(descriptor);
    if (!has_stars && (!error || error == EACCES || error == EPERM || error == EOVERFLOW))
        make_event(maker, file);
    else if (error == ENODATA)
        note_miss(maker, file.path,
                  file.label ? "has no such label with a whole number in that column; "
                               "`type: real` takes fractions"
                             : "has no whole number there; `type: real` takes fractions");
    else if (error == EMFILE || error == ENFILE || error == ENOMEM)
        maker->status =
            maker->host->fail(PAPI_ESYS, "cannot read %s: %s", file.path, strerror(error));
    else if (error)
        note_miss(maker, file.path,
                  error == EACCES ? "may not be read by this user" : "cannot be read");
}

static void match_path(const char *path, void *context) {
    struct maker *maker = context;
    maker->parts.count = 0;
    maker->path = path;
    bool has_stars = strchr(maker->path_pattern.glob, '*');
    if (maker->status == PAPI_OK &&
        (!has_stars || pattern_match(&maker->path_pattern, path, &maker->parts)))
        match_file(maker);
}

static void match_paths(struct maker *maker, const papi_value_t *path) {
    bool has_cgroup = pattern_has_cgroup(path->text);
    const char *folder = has_cgroup ? maker->cgroup.folder : "";
    const char *rest = has_cgroup ? strchr(path->text, '/') : path->text;
    if (!pattern_init(&maker->path_pattern, folder, rest)) {
        maker->status = maker->host->fail_at(path, "`path` is too long");
        return;
    }
    maker->device = has_cgroup ? maker->cgroup.identity : NULL;
    maker->path = NULL;
    papi_files_each_path(maker->path_pattern.glob, match_path, maker);
    if (!maker->path)
        note_miss(maker, maker->path_pattern.glob, "does not exist, or lies in a closed folder");
    pattern_free(&maker->path_pattern);
}

static int check_formula(const papi_host_t *host, const papi_value_t *value) {
    struct formula formula;
    if (strlen(value->text) >= PAPI_HUGE_STR_LEN || !formula_translate(value->text, &formula))
        return host->fail_at(value, "a formula may have %d events and %d bytes at most", MOST_TERMS,
                             PAPI_HUGE_STR_LEN - 1);
    if (formula.count == 0) return host->fail_at(value, "a formula must name an event");
    return host->value_formula(value, formula.text, formula.count);
}

static void apply(struct maker *maker, const papi_value_t *item) {
    struct rule rule;
    maker->status = rule_read(maker->host, item, &rule);
    if (maker->status == PAPI_OK && rule.values[KEY_FORMULA])
        maker->status = check_formula(maker->host, rule.values[KEY_FORMULA]);
    if (maker->status != PAPI_OK) return;
    if (!pattern_init(&maker->label_pattern, "", rule_text(&rule, KEY_LABEL))) {
        maker->status = maker->host->fail_at(item, "`label` is too long");
        return;
    }
    maker->rule = &rule;
    maker->matches = 0;
    maker->parts.count = 0;
    maker->device = NULL;
    if (!rule.values[KEY_PATH]) make_event(maker, rule.event);
    FOR_EACH_TEXT (path, rule.values[KEY_PATH])
        if (maker->status == PAPI_OK) match_paths(maker, path);
    pattern_free(&maker->label_pattern);
    maker->rule = NULL;
}

/* ---- All events ---- */

/* The events of one device stand together. */
static int by_first_part(const void *one, const void *other) {
    const struct draft *first = *(struct draft *const *)one,
                       *second = *(struct draft *const *)other;
    int order = strverscmp(first->first_part, second->first_part);
    return order ? order : first->position < second->position ? -1 : 1;
}

static void hand_over(struct maker *maker) {
    struct draft **drafts = calloc(maker->made.count + 1, sizeof *drafts);
    if (!drafts) {
        run_out_of_memory(maker);
        return;
    }
    size_t count = 0;
    for (const papi_catalog_entry_t *entry = maker->made.first; entry; entry = entry->next)
        drafts[count++] = draft_of(&entry->event);
    qsort(drafts, count, sizeof *drafts, by_first_part);
    for (size_t i = 0; i < count; i++) papi_files_add(&drafts[i]->file);
    free(drafts);
}

static void leave_alone(__attribute__((unused)) void *event) {}

int events_add(const papi_host_t *host, const papi_value_t *rules, const char *job_pattern,
               struct findings *findings) {
    if (rules->kind != PAPI_VALUE_LIST || !rules->first)
        return host->fail_at(rules, "`events` must be a list of events, each after a dash");
    struct maker *maker = calloc(1, sizeof *maker);
    if (!maker) return host->fail(PAPI_ENOMEM, "out of memory");
    maker->host = host;
    maker->findings = findings;
    cgroup_find(job_pattern, &maker->cgroup);
    for (const papi_value_t *item = rules->first; item && maker->status == PAPI_OK;
         item = item->next)
        apply(maker, item);
    if (maker->status == PAPI_OK) hand_over(maker);
    int status = maker->status;
    tdestroy(maker->names, leave_alone);
    papi_catalog_free(&maker->made);
    free(maker);
    return status;
}
