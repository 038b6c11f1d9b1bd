#include "support/gpu.h"

#include "support/check.h"
#include "support/places.h"

#include <dlfcn.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void *need_standin(const char *name, const char *const *variables) {
    char relative[PAPI_MAX_STR_LEN];
    snprintf(relative, sizeof relative, "obj/tests/gpu/%s.so", name);
    const char *path = build_path(relative);
    if (access(path, F_OK) != 0) skip();
    for (; *variables; variables++) setenv(*variables, path, true);
    void *handle = dlopen(path, RTLD_LAZY);
    require(handle, "%s", dlerror());
    return handle;
}

int try_event(const char *name) {
    int set = PAPI_NULL;
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_create_eventset(&set));
    return PAPI_add_named_event(set, name);
}

double real_value(long long bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}
