/* libpapi.a may be linked into a library that is unloaded again. Its threads, signal handlers and
 * thread destructors would then run in code that is gone, so that library stays, as libpapi.so
 * does. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>

__attribute__((constructor(101))) static void stay_loaded(void) {
    static const char here;
    int saved_errno = errno;
    Dl_info symbol;
    struct link_map *object;
    if (dladdr1(&here, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name)
        dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    errno = saved_errno;
}
