#include "source.h"

#include "common/ascii.h"
#include "common/command/json.h"
#include "common/command/tool.h"
#include "omissions.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *entry_text(const json_t *entry, const char *key) {
    return json_string_value(json_object_get(entry, key));
}

const char *entry_fact(const json_t *entry, const char *key) {
    const char *text = entry_text(entry, key);
    return text && *text && strcmp(text, "0") != 0 && !ascii_equal(text, "null") ? text : NULL;
}

const char *entry_description(const json_t *entry) {
    const char *brief = entry_fact(entry, "BriefDescription");
    return brief ? brief : entry_fact(entry, "PublicDescription");
}

char *lowered(const char *text) {
    char *copy = tool_format("%s", text);
    for (char *letter = copy; *letter; letter++) *letter = (char)ascii_lower(*letter);
    return copy;
}

bool source_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool has_mapfile(const char *folder, const char *architecture) {
    struct stat status;
    char *path = tool_format("%s/%s/mapfile.csv", folder, architecture);
    bool exists = stat(path, &status) == 0;
    free(path);
    return exists;
}

char *source_find(const char *given) {
    static const char *const places[] = {"/tools/perf/pmu-events/arch", "/pmu-events/arch", "/arch",
                                         ""};
    struct stat status;
    if (stat(given, &status) != 0) tool_fail("cannot read %s: %s", given, strerror(errno));
    if (!S_ISDIR(status.st_mode)) tool_fail("%s is not a folder; unpack an archive first", given);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *folder = tool_format("%s%s", given, places[i]);
        if (has_mapfile(folder, "x86") || has_mapfile(folder, "arm64")) return folder;
        free(folder);
    }
    tool_fail("%s is neither a kernel tree with tools/perf/pmu-events nor such a folder: it has no "
              "arch/x86/mapfile.csv or arch/arm64/mapfile.csv",
              given);
}

json_t *source_list(const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0) tool_fail("cannot list %s: %s", folder, strerror(errno));
    json_t *paths = json_array();
    for (int i = 0; i < count; i++) {
        char *path = tool_format("%s/%s", folder, entries[i]->d_name);
        if (*entries[i]->d_name != '.') json_array_append_new(paths, json_string_nocheck(path));
        free(path);
        free(entries[i]);
    }
    free(entries);
    return paths;
}

static bool is_json(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && ascii_equal(dot, ".json");
}

static json_t *load(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) tool_fail("cannot read %s: %s", path, strerror(errno));
    char mark[4];
    bool has_mark = fgets(mark, sizeof mark, file) && strcmp(mark, "\xef\xbb\xbf") == 0;
    if (!has_mark && fseek(file, 0, SEEK_SET) != 0) tool_fail("%s is not a regular file", path);
    json_error_t error;
    json_t *document = json_loadf(file, 0, &error);
    fclose(file);
    if (!document) tool_fail("%s:%d: %s", path, error.line, error.text);
    return document;
}

json_t *source_read_standard(const char *folder) {
    json_t *standard = json_object(), *paths = source_list(folder), *path, *entry;
    size_t i, k;
    json_array_foreach(paths, i, path) {
        if (!is_json(json_string_value(path))) continue;
        json_t *entries = load(json_string_value(path));
        json_array_foreach(entries, k, entry) {
            const char *name = entry_text(entry, "EventName");
            if (!name) name = entry_text(entry, "MetricName");
            if (!name) continue;
            char *key = lowered(name);
            json_object_set(standard, key, entry);
            free(key);
        }
        json_decref(entries);
    }
    json_decref(paths);
    return standard;
}

static void take_entry(json_t *entry, const char *topic, const json_t *standard,
                       source_table_t *table) {
    const char *reference = entry_text(entry, "ArchStdEvent");
    if (reference) {
        char *key = lowered(reference);
        json_t *original = json_object_get(standard, key);
        free(key);
        if (!original) {
            leave_out(table->name, reference, "its ArchStdEvent is not defined");
            return;
        }
        json_object_update_missing(entry, original);
    }
    put_text(entry, "Topic", topic);
    json_array_append(table->entries, entry);
}

/* "floating-point.json" holds the topic "floating point". */
static char *topic_of(const char *path) {
    char *topic = lowered(strrchr(path, '/') + 1);
    topic[strlen(topic) - strlen(".json")] = '\0';
    for (char *dash = topic; (dash = strchr(dash, '-'));) *dash = ' ';
    return topic;
}

static void read_file(const char *path, const json_t *standard, source_table_t *table) {
    json_t *document = load(path), *entry;
    char *topic = topic_of(path);
    size_t i;
    if (json_is_object(document) && strstr(topic, "metricgroups"))
        json_object_update(table->group_descriptions, document);
    else if (!json_is_array(document))
        tool_fail("%s must hold a list of events, in square brackets", path);
    json_array_foreach(document, i, entry) {
        if (!json_is_object(entry)) tool_fail("%s: item %zu is not an object", path, i + 1);
        take_entry(entry, topic, standard, table);
    }
    free(topic);
    json_decref(document);
}

void source_read_table(const char *folder, const json_t *standard, source_table_t *table) {
    table->entries = json_array();
    table->group_descriptions = json_object();
    json_t *paths = source_list(folder), *path;
    size_t i;
    json_array_foreach(paths, i, path) {
        if (is_json(json_string_value(path))) read_file(json_string_value(path), standard, table);
    }
    json_decref(paths);
}
