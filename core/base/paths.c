#include "base/paths.h"

#include "base/library_folder.h"

#include <limits.h>
#include <papillon.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static char plugin_folder[PATH_MAX], data_folder[PATH_MAX], config_folder[PATH_MAX];

/* Resolves each leading "..", so that messages show a path as people would type it. */
static void papi_folder_in(const char *from_lib, char *path) {
    const char *lib = library_folder();
    size_t length = strlen(lib);
    while (length > 0 && strncmp(from_lib, "..", 2) == 0) {
        do length--;
        while (length > 0 && lib[length] != '/');
        from_lib += from_lib[2] ? 3 : 2;
    }
    snprintf(path, PATH_MAX, "%.*s/%s%spapi", (int)length, lib, from_lib, *from_lib ? "/" : "");
}

static void find_folders(void) {
    papi_folder_in("", plugin_folder);
    papi_folder_in(LIB_TO_DATA, data_folder);
    papi_folder_in(LIB_TO_ETC, config_folder);
}

static const char *once_found(const char *folder) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folders);
    return folder;
}

const char *paths_plugin_folder(void) { return once_found(plugin_folder); }
const char *papillon_data_folder(void) { return once_found(data_folder); }
const char *papillon_config_folder(void) { return once_found(config_folder); }
const char *papillon_version(void) { return VERSION; }
