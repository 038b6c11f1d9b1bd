/* The vendors' event tables: where they are, and which one a CPU has. docs/vendor-events.md gives
 * the format. Nothing here keeps state or records an error: a failure's text is in `problem`. */
#ifndef COMMON_EVENT_TABLES_TABLES_H
#define COMMON_EVENT_TABLES_TABLES_H

#include <limits.h>
#include <papi.h>
#include <stdbool.h>
#include <stddef.h>

#define EVENT_TABLES_VARIABLE "PAPI_EVENT_TABLES"
#define EVENT_TABLES_FOLDER "events"
#define EVENT_TABLES_MAP "cpus.map"
#define EVENT_TABLES_MAP_HEADER "# Papillon CPU map, format 1"
/* In the map, for a table of devices that are known by their identifier and not by the CPU. */
#define EVENT_TABLES_SYSTEM "system"

enum { EVENT_TABLE_NAME_SIZE = 64, EVENT_TABLE_PROBLEM_SIZE = 768 };

/* The installation's etc/papi and share/papi. Either may be NULL. */
typedef struct {
    const char *config, *data;
} event_folders_t;

typedef struct {
    char folder[PATH_MAX - 2 * EVENT_TABLE_NAME_SIZE];
    char name[EVENT_TABLE_NAME_SIZE]; /* such as "sapphirerapids" */
    char problem[EVENT_TABLE_PROBLEM_SIZE];
} event_table_t;

/* Finds the table of a CPU, in PAPI_EVENT_TABLES, the site's folder or the shipped one, in that
 * order. `cpu` is an id as from cpu_id_read, or a table's name; NULL is this machine. Returns
 * PAPI_OK, PAPI_ENOEVNT if there is none, or another error for a folder that cannot be used. Each
 * failure leaves its cause and remedy in table->problem. */
int event_table_find(event_folders_t folders, const char *cpu, event_table_t *table);

/* Visits each line of each folder's map, in that order, with `table` filled in. A result other than
 * 0 ends the visit, which then returns it. */
typedef int event_map_fn(event_table_t *table, const char *pattern, void *context);
int event_tables_visit(event_folders_t folders, event_table_t *table, event_map_fn *visit,
                       void *context);

/* The path of one of a table's files, such as that with the suffix "events". */
void event_table_path(const event_table_t *table, const char *suffix, char path[PATH_MAX]);

/* Whether a row's flags have one such as "deprecated" or "scale=64Bytes". What follows the "=" is
 * copied to `value`, unless `size` is 0. */
bool vendor_flag(const char *flags, const char *key, char *value, size_t size);

#endif
