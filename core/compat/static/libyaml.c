/* Builds link libpapi.a alone, so it cannot leave libyaml to the linker. These stand in for the
 * functions that the manifest's reader calls, and find the real ones in the installation. */
#include "base/error.h"
#include "base/paths.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <yaml.h>

#define FUNCTIONS(X)                                                                               \
    X(yaml_parser_initialize)                                                                      \
    X(yaml_parser_set_input_string) X(yaml_parser_parse) X(yaml_event_delete) X(yaml_parser_delete)
#define DECLARE(name) __typeof__(name) *(name);
#define BIND(name) real.name = (__typeof__(real.name))dlsym(library, #name);

static struct { FUNCTIONS(DECLARE) } real;
static char obstacle[PAPI_HUGE_STR_LEN];

static void load(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/private/yaml.so", paths_plugin_folder());
    void *library = dlopen(path, RTLD_NOW);
    if (library) {
        FUNCTIONS(BIND)
    } else {
        snprintf(obstacle, sizeof obstacle, "%s", dlerror());
    }
}

/* At the start, since under the library's lock it could wait for another thread's dlopen. */
__attribute__((constructor(101))) static void load_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&once, load);
    errno = saved_errno;
}

int yaml_parser_initialize(yaml_parser_t *parser) {
    load_once();
    if (real.yaml_parser_initialize) return real.yaml_parser_initialize(parser);
    papillon_fail(PAPI_ESYS, "cannot load libyaml: %s", obstacle);
    errno = ENOENT;
    return 0;
}

void yaml_parser_set_input_string(yaml_parser_t *parser, const unsigned char *input, size_t size) {
    real.yaml_parser_set_input_string(parser, input, size);
}

int yaml_parser_parse(yaml_parser_t *parser, yaml_event_t *event) {
    return real.yaml_parser_parse(parser, event);
}
void yaml_event_delete(yaml_event_t *event) { real.yaml_event_delete(event); }
void yaml_parser_delete(yaml_parser_t *parser) { real.yaml_parser_delete(parser); }
