#include "common/event_tables/events.h"

#include "common/ascii.h"
#include "common/event_tables/lines.h"

#include <stdlib.h>
#include <string.h>

/* Orders a row against those that begin with `key`, which give 0. */
static int compare_row(const char *row, const char *key) {
    for (; *key; row++, key++)
        if (*row != ascii_lower(*key))
            return (unsigned char)*row - (unsigned char)ascii_lower(*key);
    return 0;
}

/* Leaves the file at the start of a line, shortly before the first row that begins with `key`. */
static int seek_near(event_table_t *table, const char *path, FILE *file, const char *key,
                     char line[TABLE_LINE_SIZE]) {
    long low = ftell(file), high = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : low;
    while (high - low > BUFSIZ / 2) {
        long middle = low + (high - low) / 2;
        bool has_next = fseek(file, middle, SEEK_SET) == 0 && fgets(line, TABLE_LINE_SIZE, file);
        int result = has_next ? table_file_row(table, path, file, line) : 0;
        if (result < 0) return result;
        if (result > 0 && compare_row(line, key) < 0)
            low = ftell(file);
        else
            high = middle;
    }
    if (fseek(file, low, SEEK_SET) == 0) return PAPI_OK;
    return table_fail(table, PAPI_ESYS, "%s is not a regular file", path);
}

static vendor_event_t split_row(char *row) {
    vendor_event_t event;
    const char **columns[] = {&event.name,  &event.pmu,    &event.terms,      &event.topic,
                              &event.flags, &event.errata, &event.description};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        *columns[i] = table_row_field(&row);
    return event;
}

int event_table_visit(event_table_t *table, const char *prefix, vendor_event_fn *visit,
                      void *context) {
    char path[PATH_MAX], line[TABLE_LINE_SIZE];
    event_table_path(table, EVENT_TABLE_SUFFIX, path);
    FILE *file;
    int result = table_file_open(table, path, EVENT_TABLE_HEADER, &file);
    if (result != PAPI_OK) return result == PAPI_ENOEVNT ? PAPI_EINVAL : result;
    if (*prefix) result = seek_near(table, path, file, prefix, line);
    while (result == PAPI_OK && (result = table_file_row(table, path, file, line)) > 0) {
        int order = compare_row(line, prefix);
        result = PAPI_OK;
        if (order < 0) continue;
        if (order > 0) break;
        vendor_event_t event = split_row(line);
        result = *event.terms ? visit(&event, context)
                              : table_fail(table, PAPI_EINVAL, "%s gives %.80s no encoding", path,
                                           event.name);
    }
    fclose(file);
    return result;
}

int event_table_look_up(event_table_t *table, const char *name, vendor_event_fn *visit,
                        void *context) {
    char key[512];
    if (strchr(name, '\t') || snprintf(key, sizeof key, "%s\t", name) >= (int)sizeof key)
        return PAPI_OK;
    return event_table_visit(table, key, visit, context);
}

static size_t join_row(const vendor_event_t *event, char *row, size_t size) {
    return (size_t)snprintf(row, size, "%s\t%s\t%s\t%s\t%s\t%s\t%s", event->name, event->pmu,
                            event->terms, event->topic, event->flags, event->errata,
                            event->description);
}

bool vendor_event_copy(const vendor_event_t *event, char *space, size_t size,
                       vendor_event_t *copy) {
    size_t length = join_row(event, space, size);
    *copy = split_row(space);
    return length - strlen(event->description) < size;
}

typedef struct {
    event_table_t *table;
    struct row {
        char *text;
        vendor_event_t event;
    } * rows;
    size_t count, room;
} rows_t;

static int keep_row(const vendor_event_t *event, void *context) {
    rows_t *kept = context;
    if (kept->count == kept->room) {
        struct row *larger = reallocarray(kept->rows, 2 * kept->room + 256, sizeof *larger);
        if (!larger) return table_fail(kept->table, PAPI_ENOMEM, "out of memory");
        kept->rows = larger;
        kept->room = 2 * kept->room + 256;
    }
    char row[TABLE_LINE_SIZE + 8];
    join_row(event, row, sizeof row);
    char *text = strdup(row);
    if (!text) return table_fail(kept->table, PAPI_ENOMEM, "out of memory");
    kept->rows[kept->count++] = (struct row){text, split_row(text)};
    return PAPI_OK;
}

static int compare_topics(const void *first, const void *second) {
    const struct row *one = first, *other = second;
    int order = strcmp(one->event.topic, other->event.topic);
    if (order == 0) order = strcmp(one->event.name, other->event.name);
    return order ? order : strcmp(one->event.pmu, other->event.pmu);
}

int event_table_visit_by_topic(event_table_t *table, vendor_event_fn *visit, void *context) {
    rows_t kept = {.table = table};
    int result = event_table_visit(table, "", keep_row, &kept);
    if (kept.count) qsort(kept.rows, kept.count, sizeof *kept.rows, compare_topics);
    for (size_t i = 0; i < kept.count; i++) {
        if (result == PAPI_OK) result = visit(&kept.rows[i].event, context);
        free(kept.rows[i].text);
    }
    free(kept.rows);
    return result;
}

bool vendor_event_is_core(const vendor_event_t *event) {
    return strcmp(event->pmu, "cpu") == 0 || ascii_prefix(event->pmu, "cpu_");
}
