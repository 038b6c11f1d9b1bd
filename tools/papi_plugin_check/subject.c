#include "subject.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

papi_host_t *host;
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

static atomic_uint changes_so_far;
static void (*tell_library_of_change)(const papi_host_t *host);

static void count_change(const papi_host_t *changed) {
    changes_so_far++;
    tell_library_of_change(changed);
}

unsigned announced_changes(void) { return changes_so_far; }

bool is_change_announced_after(unsigned changes) {
    for (int waited = 0; waited < 200 && changes_so_far == changes; waited++) usleep(1000);
    return changes_so_far != changes;
}

void load_entry(int entry) {
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT) untried("%s", last_reason());
    const papi_plugin_t *loaded;
    if (papillon_open_plugin(entry, &host, &loaded) != PAPI_OK) broken("%s", last_reason());
    plugin = *loaded;
    tell_library_of_change = host->events_changed;
    host->events_changed = count_change;
    check_imports(dlopen(plugin_path, RTLD_NOW | RTLD_NOLOAD));
}

void load_plugin(void) { load_entry(FIRST_ENTRY); }

static __thread int status_of_attempt;

int last_status(void) { return status_of_attempt; }

bool succeeded(const char *operation, int status) {
    status_of_attempt = status;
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
    host->state = NULL;
    bool works = ATTEMPT(init, host, &room.filled);
    if (works) host->state = room.filled.state;
    if (works && plugin.survey) works = ATTEMPT(survey, host, &room.filled);
    if (memcmp(room.beyond, untouched, sizeof untouched) != 0)
        broken("init wrote beyond capabilities->size");
    capabilities = room.filled;
    return works;
}

void start_plugin(void) {
    load_plugin();
    if (!init_plugin()) untried("unavailable on this machine: %s", last_reason());
}

static void *call(void *work) {
    (*(void (**)(void))work)();
    now_in("thread_exit");
    return NULL;
}

void run_in_new_thread(void (*work)(void)) {
    pthread_t thread;
    int error = pthread_create(&thread, NULL, call, (void *)&work);
    if (error) untried("cannot start a thread: %s", strerror(error));
    pthread_join(thread, NULL);
}

/* The library frees the slots of the threads that end. */
void finish_plugin(void) {
    void **slot = host->thread_slot(host);
    if (!slot) untried("out of memory");
    now_in("thread_exit");
    if (*slot && plugin.thread_exit) plugin.thread_exit(host, *slot);
    *slot = NULL;
    now_in("fini");
    if (plugin.fini) plugin.fini(host);
}
