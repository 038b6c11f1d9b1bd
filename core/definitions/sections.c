#include "definitions/sections.h"

#include "base/error.h"
#include "common/ascii.h"
#include "definitions/definition.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_BUFFER = 1 << 13, LARGEST_FILE = 1 << 24, LONGEST_LINE = 1 << 16 };

static int fail_to_read(const char *path) {
    return failure(PAPI_ESYS, "cannot read the event file %s: %s", path, strerror(errno));
}

/* Reads until the end, since a pipe has no size. */
static int read_text(int descriptor, const char *path, char **text) {
    for (size_t used = 0, size = 0;;) {
        if (used > LARGEST_FILE) return failure(PAPI_EINVAL, "%s is larger than 16 MiB", path);
        if (used == size) {
            size = size ? 2 * size : FIRST_BUFFER;
            char *larger = realloc(*text, size + 1);
            if (!larger) return fail_no_memory();
            *text = larger;
        }
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, *text + used, size - used));
        if (got < 0) return fail_to_read(path);
        if (memchr(*text + used, '\0', (size_t)got))
            return failure(PAPI_EINVAL, "%s is binary or UTF-16; save it as UTF-8 text", path);
        used += (size_t)got;
        (*text)[used] = '\0';
        if (got == 0) return PAPI_OK;
    }
}

/* Returns PAPI_OK if the caller passes over mistakes. */
static int fail_at(const struct sections *sections, int line, int code, const char *left_out) {
    code = failure(code, "%s:%d: %s", sections->path, line, papillon_error_detail());
    if (code != PAPI_EINVAL || !sections->on_mistake) return code;
    sections->on_mistake(left_out);
    return PAPI_OK;
}

struct scan {
    const char *const *cpu_names;
    size_t rank; /* of the section at hand, or NO_MATCH */
    bool follows_cpu_line;
    int line;
};

/* Most patterns are plain names, which are quicker to compare. */
static bool matches(const char *pattern, const char *name) {
    return strpbrk(pattern, "*?[") ? ascii_matches(pattern, name) : ascii_equal(pattern, name);
}

size_t rank_of_cpu_pattern(const char *pattern, const char *const *cpu_names) {
    for (size_t i = 0; cpu_names && cpu_names[i]; i++)
        if (matches(pattern, cpu_names[i])) return i;
    return NO_MATCH;
}

/* `names` is what followed the keyword within its field: PAPI's manual writes "CPU nhm". */
static int scan_cpu_line(struct sections *sections, struct scan *scan, char *names,
                         struct fields *fields) {
    if (!scan->follows_cpu_line && scan->cpu_names) scan->rank = NO_MATCH;
    scan->follows_cpu_line = true;
    bool has_name = false;
    for (;;) {
        if (strchr(names, '#')) return failure(PAPI_EINVAL, "a comment needs a line of its own");
        for (const char *pattern; (pattern = strsep(&names, " \t\"'"));) {
            size_t rank = *pattern ? rank_of_cpu_pattern(pattern, scan->cpu_names) : NO_MATCH;
            if (rank < scan->rank) scan->rank = rank;
            has_name |= *pattern != '\0';
        }
        if (!*fields->rest) break;
        int status = fields_next(fields, FIELD_PLAIN, &names);
        if (status != PAPI_OK) return status;
    }
    sections->names_the_cpu |= scan->rank != NO_MATCH;
    return has_name ? PAPI_OK : failure(PAPI_EINVAL, "the CPU's name is missing");
}

static int keep_line(struct sections *sections, struct chosen_line line) {
    if (sections->count == sections->capacity) {
        size_t capacity = sections->capacity ? 2 * sections->capacity : 64;
        struct chosen_line *larger = realloc(sections->lines, capacity * sizeof line);
        if (!larger) return fail_no_memory();
        sections->lines = larger;
        sections->capacity = capacity;
    }
    sections->lines[sections->count++] = line;
    return PAPI_OK;
}

/* PAPI's own table opens a GPU's section with a line "COMPONENT,ARCHITECTURE". If the second field
 * names this CPU, the first is taken for a misspelling instead. */
static bool opens_other_section(const struct scan *scan, struct fields *fields) {
    char *name;
    if (fields_next(fields, FIELD_PLAIN, &name) != PAPI_OK || !*name || *fields->rest) return false;
    return scan->cpu_names && rank_of_cpu_pattern(name, scan->cpu_names) == NO_MATCH;
}

/* The keyword is checked in every section, or a misspelt CPU line would hide its definitions. */
static int scan_line(struct sections *sections, struct scan *scan, char *line) {
    if (scan->rank == NO_MATCH && strncmp(line, "PRESET,", strlen("PRESET,")) == 0) {
        scan->follows_cpu_line = false; /* nearly every line of the preset tables, so kept short */
        return PAPI_OK;
    }
    line += ascii_prefix(line, "\xef\xbb\xbf");
    char first = line[strspn(line, " \t\",;")], *keyword;
    if (!first || first == '#' || ascii_prefix(line, "sep=")) return PAPI_OK;
    struct fields fields = {line, 0};
    int status = fields_next(&fields, FIELD_PLAIN, &keyword);
    if (status != PAPI_OK) return status;
    if (ascii_span_is(keyword, strcspn(keyword, " "), "CPU"))
        return scan_cpu_line(sections, scan, keyword + strlen("CPU"), &fields);
    bool is_preset = ascii_equal(keyword, "PRESET");
    if (!is_preset && !ascii_equal(keyword, "EVENT")) {
        if (!opens_other_section(scan, &fields))
            return failure(PAPI_EINVAL, "a line begins with CPU, PRESET, EVENT or #, not \"%.60s\"",
                           keyword);
        scan->rank = NO_MATCH;
    }
    scan->follows_cpu_line = false;
    if (scan->rank == NO_MATCH) return PAPI_OK;
    return keep_line(sections, (struct chosen_line){fields, is_preset, scan->line, scan->rank});
}

int sections_load(struct sections *sections, const char *path, const char *const *cpu_names) {
    sections->path = strdup(path);
    if (!sections->path) return fail_no_memory();
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return fail_to_read(path);
    int status = read_text(descriptor, path, &sections->text);
    close(descriptor);
    if (status != PAPI_OK) return status;

    struct scan scan = {.cpu_names = cpu_names};
    for (char *line = sections->text, *next; *line; line = next) {
        size_t length = strcspn(line, "\r\n");
        next = line + length + (line[length] != '\0');
        if (line[length] == '\r' && *next == '\n') next++;
        line[length] = '\0';
        scan.line++;
        bool is_definition = sections->on_mistake && ascii_contains(line, "DERIVED");
        status = length > LONGEST_LINE ? failure(PAPI_EINVAL, "the line is longer than 64 KiB")
                                       : scan_line(sections, &scan, line);
        if (status == PAPI_OK) continue;
        status = fail_at(sections, scan.line, status,
                         is_definition ? "that line" : "everything up to the next CPU line");
        if (status != PAPI_OK) return status;
        /* After a misspelt CPU line come definitions for an unknown CPU. */
        if (!is_definition) scan.rank = NO_MATCH;
        scan.follows_cpu_line = false;
    }
    if (sections->count == 0) { /* most files of a folder: let the next one reuse the memory */
        free(sections->text);
        sections->text = NULL;
    }
    return PAPI_OK;
}

int sections_visit(struct sections *sections, size_t rank, papillon_definition_fn *visit,
                   void *context) {
    int status = PAPI_OK;
    for (size_t i = 0; i < sections->count && status == PAPI_OK; i++) {
        struct chosen_line *line = &sections->lines[i];
        if (rank != ANY_RANK && line->rank != rank) continue;
        struct definition definition = {.public = {.is_preset = line->is_preset,
                                                   .file = sections->path,
                                                   .line = line->number,
                                                   .rank = line->rank}};
        status = definition_parse(&line->fields, &definition);
        status = status == PAPI_OK ? visit(&definition.public, context)
                                   : fail_at(sections, line->number, status, "that line");
        papillon_formula_free(definition.formula);
    }
    return status;
}

void sections_free(struct sections *sections) {
    free(sections->path);
    free(sections->text);
    free(sections->lines);
}
