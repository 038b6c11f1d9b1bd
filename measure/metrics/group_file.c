#include "measure/metrics/group_file.h"

#include "common/arena/arena.h"
#include "common/ascii.h"
#include "common/failure.h"
#include "common/pasted.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
enum { MOST_BYTES = 256 * 1024, MOST_METRICS = 256 };

struct group {
    papillon_group_t public;
    struct arena *arena; /* holds this struct too */
    const papillon_group_event_t *events[MOST_VARIABLES + 1];
    const papillon_group_metric_t *metrics[MOST_METRICS + 1];
    size_t event_count, metric_count;
};

static char *trimmed(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1])) length--;
    text[length] = '\0';
    return text;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (ascii_is_word(text[length])) length++;
    return length;
}

/* Returns the variable of the first line that has this name, whose spelling all others take. */
static const char *find_variable(const struct group *group, const char *name, size_t length) {
    for (size_t i = 0; i < group->event_count; i++) {
        const char *variable = group->events[i]->variable;
        if (ascii_prefix(name, variable) == length && !variable[length]) return variable;
    }
    return NULL;
}

static int add_event(struct group *group, const char *variable, const char *name,
                     bool is_optional) {
    size_t length = word_length(variable);
    if (variable[length] || ascii_is_digit(*variable) || ascii_equal(variable, TIME_VARIABLE))
        return failure(PAPI_EINVAL,
                       "\"%.100s\" cannot be a variable: use letters, digits and _, not a digit "
                       "first, and not `" TIME_VARIABLE "`",
                       variable);
    if (group->event_count == MOST_VARIABLES)
        return failure(PAPI_EINVAL, "a group has at most %d events", MOST_VARIABLES);
    papillon_group_event_t *event = arena_take(&group->arena, sizeof *event);
    if (!event) return fail_no_memory();
    const char *known = find_variable(group, variable, length);
    *event = (papillon_group_event_t){known ? known : variable, name, is_optional};
    group->events[group->event_count++] = event;
    return PAPI_OK;
}

/* Fills `terms` with each variable that the formula names, once, and returns their number. */
static size_t find_terms(const struct group *group, const char *formula, papillon_term_t *terms) {
    size_t count = 0;
    for (const char *at = formula; *at;) {
        size_t length = word_length(at), seen = 0;
        bool is_exponent = at > formula && at[-1] == '.';
        const char *variable = length && !is_exponent ? find_variable(group, at, length) : NULL;
        while (seen < count && terms[seen].variable != variable) seen++;
        if (variable && seen == count) terms[count++] = (papillon_term_t){variable, 0};
        at += length ? length : 1;
    }
    return count;
}

/* Cuts a closing "[UNIT]" off `title`. */
static const char *take_unit(char *title) {
    char *open = strrchr(title, '['), *last = strchr(title, '\0') - 1;
    if (!open || open == title || *last != ']') return "";
    *open = *last = '\0';
    return trimmed(open + 1);
}

static int add_metric(struct group *group, char *title, const char *formula) {
    if (group->metric_count == MOST_METRICS)
        return failure(PAPI_EINVAL, "a group has at most %d metrics", MOST_METRICS);
    const char *unit = take_unit(title), *name = trimmed(title);
    for (size_t i = 0; i < group->metric_count; i++)
        if (strcmp(group->metrics[i]->name, name) == 0)
            return failure(PAPI_EINVAL, "the metric \"%.100s\" is defined twice", name);

    papillon_term_t terms[MOST_VARIABLES];
    size_t count = find_terms(group, formula, terms);
    papillon_metric_t *trial;
    int status = papillon_metric_compile(formula, terms, count, &trial);
    papillon_metric_free(trial);
    if (status != PAPI_OK) return status;

    papillon_group_metric_t *metric = arena_take(&group->arena, sizeof *metric);
    const char **variables = arena_take(&group->arena, (count + 1) * sizeof *variables);
    if (!metric || !variables) return fail_no_memory();
    for (size_t i = 0; i < count; i++) variables[i] = terms[i].variable;
    *metric = (papillon_group_metric_t){name, unit, formula, variables};
    group->metrics[group->metric_count++] = metric;
    return PAPI_OK;
}

static void cut_comment(char *line) {
    for (char *mark = line; (mark = strchr(mark, '#')); mark++)
        if (mark == line || strchr(BLANKS, mark[-1])) {
            *mark = '\0';
            return;
        }
}

static int parse_line(struct group *group, char *line) {
    cut_comment(line);
    char *keyword = trimmed(line), *rest = keyword + strcspn(keyword, BLANKS);
    if (!*keyword) return PAPI_OK;
    if (*rest) *rest++ = '\0';
    if (ascii_equal(keyword, "description")) {
        group->public.description = trimmed(rest);
        return PAPI_OK;
    }
    bool is_metric = ascii_equal(keyword, "metric"), is_optional = ascii_equal(keyword, "optional");
    if (!is_metric && !is_optional && !ascii_equal(keyword, "event"))
        return failure(PAPI_EINVAL,
                       "a line begins with description, event, optional or metric, not \"%.100s\"",
                       keyword);
    char *left = trimmed(strsep(&rest, "=")), *right = rest ? trimmed(rest) : NULL;
    if (!*left || !right || !*right)
        return failure(PAPI_EINVAL, "expected \"%s %s\"", keyword,
                       is_metric ? "NAME [UNIT] = FORMULA" : "VARIABLE = EVENT");
    return is_metric ? add_metric(group, left, right) : add_event(group, left, right, is_optional);
}

static int parse_lines(struct group *group, char *text) {
    pasted_clean(text, PASTED_BLANKS); /* a byte order mark too */
    for (int number = 1; *text; number++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        papillon_mute_errors();
        int status = parse_line(group, line);
        papillon_unmute_errors();
        if (status != PAPI_OK)
            return failure(status, "%s:%d: %s", group->public.file, number,
                           papillon_error_detail());
    }
    if (group->event_count > 0) return PAPI_OK;
    return failure(PAPI_EINVAL, "%s: the group has no `event` line", group->public.file);
}

int group_parse(const char *path, const char *text, size_t size, papillon_group_t **result) {
    if (size > MOST_BYTES)
        return failure(PAPI_EINVAL, "%s: a group has at most %d KiB", path, MOST_BYTES / 1024);
    if (memchr(text, '\0', size))
        return failure(PAPI_EINVAL, "%s: not plain text; save it as UTF-8, not UTF-16", path);
    struct arena *arena = NULL;
    struct group *group = arena_take(&arena, sizeof *group);
    if (!group) return fail_no_memory();
    group->arena = arena;

    const char *base = basename(path), *dot = strrchr(base, '.');
    int name_length = (int)(dot && dot > base ? (size_t)(dot - base) : strlen(base));
    group->public =
        (papillon_group_t){.description = "", .events = group->events, .metrics = group->metrics};
    group->public.name = arena_format(&group->arena, "%.*s", name_length, base);
    group->public.file = arena_format(&group->arena, "%s", path);
    char *copy = arena_take(&group->arena, size + 1);
    int status = group->public.name && group->public.file && copy
                     ? parse_lines(group, memcpy(copy, text, size))
                     : fail_no_memory();
    if (status == PAPI_OK)
        *result = &group->public;
    else
        papillon_group_free(&group->public);
    return status;
}

int group_read(const char *path, papillon_group_t **group) {
    char *text = malloc(MOST_BYTES + 1);
    if (!text) return fail_no_memory();
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    int status = file && !ferror(file)
                     ? group_parse(path, text, size, group)
                     : failure(PAPI_ESYS, "cannot read %.1000s: %s", path, strerror(errno));
    if (file) fclose(file);
    free(text);
    return status;
}

void papillon_group_free(papillon_group_t *group) {
    if (group) arena_free(((struct group *)group)->arena);
}
