#include "common/event_tables/tables.h"

#include "common/ascii.h"
#include "common/event_tables/cpu_id.h"
#include "common/event_tables/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FOUND = 1 };

void event_table_path(const event_table_t *table, const char *suffix, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s.%.32s", table->folder, table->name, suffix);
}

static int visit_map(event_table_t *table, bool must_exist, event_map_fn *visit, void *context) {
    char path[PATH_MAX], line[TABLE_LINE_SIZE];
    snprintf(path, sizeof path, "%s/" EVENT_TABLES_MAP, table->folder);
    FILE *file;
    int result = table_file_open(table, path, EVENT_TABLES_MAP_HEADER, &file);
    if (result == PAPI_ENOEVNT && must_exist)
        return table_fail(table, PAPI_EINVAL,
                          EVENT_TABLES_VARIABLE " names %s, which has no " EVENT_TABLES_MAP
                                                "; make it with `papi_import_events -o DIR SOURCE`",
                          table->folder);
    if (result != PAPI_OK) return result == PAPI_ENOEVNT ? PAPI_OK : result;
    while (result == PAPI_OK && (result = table_file_row(table, path, file, line)) > 0) {
        char *rest = line;
        const char *name = table_row_field(&rest), *pattern = table_row_field(&rest);
        if (*pattern &&
            snprintf(table->name, sizeof table->name, "%s", name) < EVENT_TABLE_NAME_SIZE)
            result = visit(table, pattern, context);
        else
            result =
                table_fail(table, PAPI_EINVAL,
                           "%s has `%.80s` for a table's name, a tab and a pattern", path, name);
    }
    fclose(file);
    return result;
}

int event_tables_visit(event_folders_t folders, event_table_t *table, event_map_fn *visit,
                       void *context) {
    const char *const roots[] = {secure_getenv(EVENT_TABLES_VARIABLE), folders.config,
                                 folders.data};
    int result = PAPI_OK;
    for (size_t i = 0; result == PAPI_OK && i < sizeof roots / sizeof *roots; i++) {
        if (!roots[i] || !*roots[i]) continue;
        if (snprintf(table->folder, sizeof table->folder, "%s%s", roots[i],
                     i ? "/" EVENT_TABLES_FOLDER : "") >= (int)sizeof table->folder)
            return table_fail(table, PAPI_EINVAL, "the path %.80s... is too long", roots[i]);
        result = visit_map(table, i == 0, visit, context);
    }
    return result;
}

static bool is_separator(char c) { return c == '-' || c == '_' || c == ' '; }

/* "Sapphire Rapids" is sapphirerapids, and "neoverse_n1" is neoverse-n1. */
static bool is_same_name(const char *one, const char *other) {
    for (;; one++, other++) {
        while (is_separator(*one)) one++;
        while (is_separator(*other)) other++;
        if (ascii_lower(*one) != ascii_lower(*other)) return false;
        if (!*one) return true;
    }
}

typedef struct {
    const char *cpu;
    char with_stepping[CPU_ID_SIZE]; /* for an id that was given without one */
} wanted_t;

static int match(event_table_t *table, const char *pattern, void *context) {
    const wanted_t *wanted = context;
    if (is_same_name(table->name, wanted->cpu)) return FOUND;
    if (strcmp(pattern, EVENT_TABLES_SYSTEM) == 0) return PAPI_OK;
    if (ascii_is_word(*pattern) && ascii_lower(*pattern) != ascii_lower(*wanted->cpu))
        return PAPI_OK;
    return ascii_matches(pattern, wanted->cpu) || ascii_matches(pattern, wanted->with_stepping);
}

int event_table_find(event_folders_t folders, const char *cpu, event_table_t *table) {
    char own[CPU_ID_SIZE];
    if (!cpu && !cpu_id_read(own))
        return table_fail(table, PAPI_ESYS, "cannot read " CPU_ID_FILE ": %s", strerror(errno));
    if (!cpu && !*own)
        return table_fail(table, PAPI_ENOEVNT,
                          CPU_ID_FILE " names no model of CPU, so no table of the vendor's events "
                                      "can be chosen");
    wanted_t wanted = {.cpu = cpu ? cpu : own};
    snprintf(wanted.with_stepping, sizeof wanted.with_stepping, "%.80s-", wanted.cpu);
    int result = event_tables_visit(folders, table, match, &wanted);
    if (result != PAPI_OK) return result == FOUND ? PAPI_OK : result;
    return table_fail(table, PAPI_ENOEVNT,
                      "there is no table of the vendor's events for %s %.80s; `papi_import_events "
                      "LINUX_SOURCE` makes one from a kernel tree that knows it",
                      cpu ? "the CPU" : "this CPU,", wanted.cpu);
}
