/* perf's pmu-events folder: for each architecture a mapfile.csv, the standard events that tables
 * refer to, and a folder of JSON files for each table. */
#ifndef TOOLS_PAPI_IMPORT_EVENTS_SOURCE_H
#define TOOLS_PAPI_IMPORT_EVENTS_SOURCE_H

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const char *name;         /* such as "sapphirerapids" */
    const char *architecture; /* "x86" or "arm64" */
    /* The events and metrics of all its files, as objects. ArchStdEvent has been filled in, and
     * "Topic" is from the file's name. */
    json_t *entries;
    json_t *group_descriptions; /* metricgroups.json, or an empty object */
} source_table_t;

/* Returns the `arch` folder of what the user named, or fails. */
char *source_find(const char *given);

/* Lists the paths of what `folder` holds, in the order of their names, as a JSON array. */
json_t *source_list(const char *folder);
bool source_is_folder(const char *path);

/* Returns an architecture's standard events and metrics, by their names in lower case. */
json_t *source_read_standard(const char *folder);

/* Fills in the last two fields, from the table's folder. */
void source_read_table(const char *folder, const json_t *standard, source_table_t *table);

/* Returns a field's text, or NULL if it is absent or no text. */
const char *entry_text(const json_t *entry, const char *key);

/* Likewise, but NULL too for the "", "0" and "null" by which the files say that there is none. */
const char *entry_fact(const json_t *entry, const char *key);
const char *entry_description(const json_t *entry);

/* Returns a copy in lower case. */
char *lowered(const char *text);

#endif
