#include "manifest/model.h"

#include "base/paths.h"

#include <limits.h>
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

size_t manifest_count(const struct manifest *manifest) { return manifest->count; }

const struct manifest_entry *manifest_entry(const struct manifest *manifest, size_t index) {
    return index < manifest->count ? manifest->entries[index] : NULL;
}

const char *entry_name(const struct manifest_entry *entry) {
    return entry->settings[FIELD_NAME].node->text;
}

const char *entry_description(const struct manifest_entry *entry) {
    return entry->settings[FIELD_DESCRIPTION].node->text;
}

enum init_class entry_init_class(const struct manifest_entry *entry) {
    return (enum init_class)entry->settings[FIELD_INIT_CLASS].choice;
}

bool entry_is_lazy(const struct manifest_entry *entry) {
    return entry->settings[FIELD_LAZY].choice;
}

const char *entry_disabled_by(const struct manifest_entry *entry) { return entry->disabled_by; }

/* With its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static bool found_at(char *path, size_t size, int length) {
    struct stat status;
    return length >= 0 && (size_t)length < size && stat(path, &status) == 0;
}

static bool found_beside(const char *file, const char *name, char *path, size_t size) {
    return found_at(path, size, snprintf(path, size, "%.*s%s", folder_length(file), file, name));
}

int entry_find_library(const struct manifest_entry *entry, char *path, size_t size) {
    const papi_value_t *library = entry->settings[FIELD_LIBRARY].node;
    const char *name = library->text, *file = library->source, *plugins = paths_plugin_folder();
    if (*name == '/') {
        if (found_beside("", name, path, size)) return PAPI_OK;
        return failure(PAPI_ESYS, "%s:%d: cannot find the library %s", file, library->line, name);
    }
    struct stat link;
    char target[PATH_MAX];
    if (found_beside(file, name, path, size) ||
        (lstat(file, &link) == 0 && S_ISLNK(link.st_mode) && realpath(file, target) &&
         found_beside(target, name, path, size)) ||
        found_at(path, size, snprintf(path, size, "%s/%s", plugins, name)))
        return PAPI_OK;
    return failure(PAPI_ESYS, "%s:%d: cannot find the library %s in %.*s or %s/", file,
                   library->line, name, folder_length(file), file, plugins);
}

int entry_blame_library(const struct manifest_entry *entry, int code) {
    const papi_value_t *library = entry->settings[FIELD_LIBRARY].node;
    return failure(code, "%s:%d: %s", library->source, library->line, papillon_error_detail());
}
