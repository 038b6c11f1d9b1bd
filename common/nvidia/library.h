/* Finds NVIDIA's libraries at run time, so that one build serves nodes with and without them. */
#ifndef COMMON_NVIDIA_LIBRARY_H
#define COMMON_NVIDIA_LIBRARY_H

#include <dlfcn.h>
#include <papi_plugin.h>
#include <stdbool.h>

struct nvidia_library {
    const char *option, *variable; /* each names the file itself */
    const char *const *names;      /* in order of preference, ending in NULL */
    const char *last_root;         /* a toolkit to try after the loader's path, or NULL */
    const char *remedy;
};

/* The manifest's option or else the variable, without blanks around it. Returns false if neither
 * has a value. */
bool nvidia_setting(const papi_host_t *host, const char *option, const char *variable, char *value,
                    size_t size);

/* Tries the library's own option, the toolkit of the option `cuda_root`, its variable, the toolkit
 * of PAPI_CUDA_ROOT and the loader's path. A file that is named must load. Nothing is ever
 * unloaded, since these libraries leave threads and exit handlers behind. */
int nvidia_open(const papi_host_t *host, const struct nvidia_library *library, void **handle);

/* The file that a handle came from. */
const char *nvidia_path(void *handle);

/* For a table of functions. NVIDIA's headers turn some names into versioned ones, such as
 * cuCtxPushCurrent_v2, and these follow them. Binding gives whether the library has it. */
#define NVIDIA_FUNCTION(name) __typeof__(name) *(name);
#define NVIDIA_BIND(table, handle, name) NVIDIA_BIND_EXPANDED(table, handle, name)
#define NVIDIA_BIND_EXPANDED(table, handle, name)                                                  \
    (((table).name = (__typeof__((table).name))dlsym(handle, #name)) != NULL)

#endif
