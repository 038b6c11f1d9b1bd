#include "subject.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

const char *plugin_path;
papi_plugin_t plugin;
papi_capabilities_t capabilities;

/* This tool is linked with libpapi, so such a plugin loads here. It would not in a program that
 * has opened libpapi with RTLD_LOCAL. */
static void check_imports(void *handle) {
    const struct link_map *map;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) untried("%s", dlerror());
    ElfW(Addr) names = 0, size = 0;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
        if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
    if (!names) return;
    if (names < map->l_addr) names += map->l_addr; /* not every loader relocates the table */
    for (ElfW(Addr) at = names; at < names + size; at += strlen((const char *)at) + 1) {
        const char *name = (const char *)at;
        bool is_ours = strncmp(name, "PAPI_", 5) == 0 || strncmp(name, "papillon_", 9) == 0;
        if (is_ours && dlsym(RTLD_DEFAULT, name))
            broken("it uses %s of libpapi; a plugin may use only its papi_host_t", name);
    }
}

void load_plugin(void) {
    void *handle = dlopen(plugin_path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) broken("it cannot be loaded: %s", dlerror());
    const papi_plugin_t *exported = dlsym(handle, "papi_plugin");
    if (!exported) broken("it exports no `papi_plugin`; define that as papi_plugin.h declares it");
    if (exported->abi != PAPI_PLUGIN_ABI)
        broken("it has ABI %u, not %d; begin `papi_plugin` with PAPI_PLUGIN_HEADER", exported->abi,
               PAPI_PLUGIN_ABI);
    if (exported->size < offsetof(papi_plugin_t, read) || exported->event_size < sizeof(char *))
        broken("its sizes are too small; begin `papi_plugin` with PAPI_PLUGIN_HEADER");
    memcpy(&plugin, exported, exported->size < sizeof plugin ? exported->size : sizeof plugin);
    if (!plugin.init || !plugin.list) broken("it has no %s", plugin.init ? "list" : "init");
    check_imports(handle);
}

bool succeeded(const char *operation, int status) {
    if (status == PAPI_OK) return true;
    if (!PAPI_strerror(status))
        broken("%s returned %d, which is neither PAPI_OK nor a PAPI_E* code", operation, status);
    if (!*last_reason())
        broken("%s failed with %d and gave no reason; return host->fail(...)", operation, status);
    return false;
}

bool init_plugin(void) {
    static const char untouched[64];
    struct {
        papi_capabilities_t filled;
        char beyond[sizeof untouched];
    } room = {.filled.size = sizeof room.filled};
    bool works = ATTEMPT(init, &host, &room.filled);
    if (works && plugin.survey) works = ATTEMPT(survey, &host, &room.filled);
    if (memcmp(room.beyond, untouched, sizeof untouched) != 0)
        broken("init wrote beyond capabilities->size");
    capabilities = room.filled;
    return works;
}

void start_plugin(void) {
    load_plugin();
    if (!init_plugin()) untried("unavailable on this machine: %s", last_reason());
}

void finish_thread(void) {
    void **slot = host.thread_slot(&host);
    now_in("thread_exit");
    if (*slot && plugin.thread_exit) plugin.thread_exit(&host, *slot);
    *slot = NULL;
}

void finish_plugin(void) {
    finish_thread();
    now_in("fini");
    if (plugin.fini) plugin.fini(&host);
}
