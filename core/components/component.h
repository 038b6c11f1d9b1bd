/* The components of the manifest and their plugins. All of this needs the library's lock. */
#ifndef CORE_COMPONENTS_COMPONENT_H
#define CORE_COMPONENTS_COMPONENT_H

#include "components/thread.h"
#include "manifest/manifest.h"

#include <papi_plugin.h>

struct component {
    papi_host_t host; /* first, so that a host service finds its component by a cast */
    int index;
    const struct manifest_entry *entry;

    bool working, surveyed;
    /* Once it is known not to work: the code, and the cause in words. */
    int failure;
    char *reason;

    papi_plugin_t plugin; /* the operations that its header lacks are NULL */
    papi_capabilities_t capabilities;
    struct shared_sessions
        *sessions;             /* with PAPI_CAN_SHARE; `plugin` then holds their operations */
    atomic_uint event_changes; /* how often the plugin has said that its events changed */
    int default_domain, default_granularity;
    unsigned prefaulted_in; /* the library generation in which its code was last touched */
};

/* Reads the manifest, once between two shutdowns. Loads no code. */
int components_find(void);
/* The same with `text` as the whole manifest. Fails if one has been read. */
int components_find_in(const char *source, const char *text);
/* The first opens the eager plugins, and gives up the lock meanwhile. The second starts those of a
 * class, and keeps it. One that fails stays listed; only a lack of memory is an error here. */
int components_open_eager(void);
int components_start(enum init_class init_class);
void components_stop(void);
void components_after_fork(void);
void components_free_thread_slots(struct thread *thread);

int components_count(void);
struct component *component_at(int index);
/* The same for a caller's index, which may be wrong. */
int component_find(int index, struct component **component);
/* Ignores letter case. Returns NULL for an unknown name. */
struct component *component_named(const char *name, size_t length);
/* The first working one that names the CPU, or NULL. Its events need no prefix. */
struct component *component_for_cpu(void);

/* Keeps it from ever being loaded in this process. */
void component_switch_off(struct component *component);
/* What keeps it from being loaded, such as "FILE:LINE", or NULL. */
const char *component_switched_off_by(const struct component *component);

/* Loads its plugin if that is still to do, which gives up the lock for a while. A lack of memory is
 * the only failure. */
int component_load(struct component *component);
/* The same, but fails, with the reason, unless the component then works. */
int component_require(struct component *component);
/* Loads its plugin and checks the names of its options, but does not start it. */
int component_open_only(struct component *component);

/* Each has a working plugin complete its capabilities, if it left those open at init. */
int component_find_out_counters(struct component *component);
int component_find_out_cpu_names(struct component *component);

/* Whether its counting operations must be kept out of signal handlers. */
static inline bool component_may_block_in_read(const struct component *component) {
    return component->capabilities.flags & (PAPI_CAN_BLOCK_IN_READ | PAPI_CAN_SHARE);
}

/* PAPILLON_SCOPE_*. */
int component_scope(const struct component *component);

/* Go around a call that may wait for a device: they give up the lock if the plugin can block and
 * the caller holds it once. */
void component_release_lock(const struct component *component);
void component_regain_lock(const struct component *component);
/* The same for a call with a result, which the second turns into a sound code with a detail. */
void component_call_begin(const struct component *component);
int component_call_end(const struct component *component, int result);

#endif
