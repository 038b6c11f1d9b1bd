/* libpapi.a becomes part of a program that may lie anywhere, so it looks for its installation:
 * where it was configured to go, and failing that along the program's library search path. */
#include "base/library_folder.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX];

static bool take_if_installation(const char *candidate) {
    char plugins[PATH_MAX];
    snprintf(plugins, sizeof plugins, "%s/papi/", candidate);
    return access(plugins, X_OK) == 0 && realpath(candidate, folder);
}

static bool take_from_search_path(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size, *path = NULL;
    if (program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0) path = malloc(size.dls_size);
    if (!path) return false;
    *path = size;
    bool found = false;
    if (dlinfo(program, RTLD_DI_SERINFO, path) == 0) {
        const Dl_serpath *entries = path->dls_serpath;
        for (unsigned i = 0; !found && i < path->dls_cnt; i++)
            found = take_if_installation(entries[i].dls_name);
    }
    free(path);
    return found;
}

static void find_installation(void) {
    if (!take_if_installation(CONFIGURED_LIB) && !take_from_search_path())
        snprintf(folder, sizeof folder, "%s", CONFIGURED_LIB);
}

const char *library_folder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_installation);
    return folder;
}
