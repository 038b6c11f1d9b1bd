#include "common/nvidia/library.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined __aarch64__
#define TARGET "sbsa-linux"
#elif defined __powerpc64__
#define TARGET "ppc64le-linux"
#else
#define TARGET "x86_64-linux"
#endif

enum { FLAGS = RTLD_LAZY | RTLD_LOCAL };

static bool trim(const char *text, char *value, size_t size) {
    static const char blanks[] = " \t\r\n";
    text = text ? text + strspn(text, blanks) : "";
    size_t length = strlen(text);
    while (length > 0 && strchr(blanks, text[length - 1])) length--;
    snprintf(value, size, "%.*s", (int)length, text);
    return length > 0;
}

bool nvidia_setting(const papi_host_t *host, const char *option, const char *variable, char *value,
                    size_t size) {
    return (option && trim(host->option(host, option, 0), value, size)) ||
           (variable && trim(secure_getenv(variable), value, size));
}

static int open_file(const papi_host_t *host, const char *path, const char *origin, void **handle) {
    *handle = dlopen(path, FLAGS);
    if (*handle) return PAPI_OK;
    return host->fail(PAPI_ENOSUPP, "%s leads to a library that does not load: %s", origin,
                      dlerror());
}

/* Leaves `*handle` NULL if the toolkit lacks the library. The layouts are those of NVIDIA's
 * installer, old and new, and of conda. */
static int open_in_toolkit(const papi_host_t *host, const struct nvidia_library *library,
                           const char *root, const char *origin, void **handle) {
    static const char *const folders[] = {"lib64", "lib", "extras/CUPTI/lib64",
                                          ("targets/" TARGET "/lib"), NULL};
    for (const char *const *name = library->names; *name; name++)
        for (const char *const *folder = folders; *folder; folder++) {
            char path[2 * PATH_MAX];
            snprintf(path, sizeof path, "%s/%s/%s", root, *folder, *name);
            if (access(path, F_OK) == 0) return open_file(host, path, origin, handle);
        }
    return PAPI_OK;
}

static int open_as_set(const papi_host_t *host, const struct nvidia_library *library,
                       void **handle) {
    char value[PATH_MAX];
    int result = PAPI_OK;
    if (nvidia_setting(host, library->option, NULL, value, sizeof value))
        return open_file(host, value, library->option, handle);
    if (nvidia_setting(host, "cuda_root", NULL, value, sizeof value))
        result = open_in_toolkit(host, library, value, "cuda_root", handle);
    if (result != PAPI_OK || *handle) return result;
    if (nvidia_setting(host, NULL, library->variable, value, sizeof value))
        return open_file(host, value, library->variable, handle);
    if (nvidia_setting(host, NULL, "PAPI_CUDA_ROOT", value, sizeof value))
        return open_in_toolkit(host, library, value, "PAPI_CUDA_ROOT", handle);
    return PAPI_OK;
}

int nvidia_open(const papi_host_t *host, const struct nvidia_library *library, void **handle) {
    *handle = NULL;
    int result = open_as_set(host, library, handle);
    if (result != PAPI_OK) return result;
    /* A copy that the program has loaded comes first: two of them would fight over the device. */
    for (const char *const *name = library->names; *name && !*handle; name++)
        *handle = dlopen(*name, FLAGS | RTLD_NOLOAD);
    for (const char *const *name = library->names; *name && !*handle; name++)
        *handle = dlopen(*name, FLAGS);
    if (!*handle && library->last_root)
        result = open_in_toolkit(host, library, library->last_root, "the build's toolkit", handle);
    if (result != PAPI_OK) return result;
    if (!*handle)
        return host->fail(PAPI_ENOSUPP, "%s was not found: %s, or name the file in %s",
                          library->names[0], library->remedy, library->variable);
    host->log(host, "using %s", nvidia_path(*handle));
    return PAPI_OK;
}

const char *nvidia_path(void *handle) {
    struct link_map *map;
    return dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "the library";
}
