/* The device queries. A component answers them; the lock keeps it from being shut down meanwhile.
 */
#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "common/thread_local.h"
#include "components/component.h"
#include "machine/hardware_info.h"

/* A handle is the address of one of these. */
static char types[PAPI_DEV_TYPE_ID__MAX_NUM];
static THREAD_LOCAL unsigned char next_type;

enum { ANY_TYPE = -1 };

/* A component that is asked only about its own names is not loaded in the hope that it answers. */
static bool is_candidate(const struct component *component, int type) {
    return type == ANY_TYPE ? entry_takes_any_name(component->entry)
                            : entry_owns_device_type(component->entry, type);
}

static int find_plugin(int type, const papi_plugin_t **plugin) {
    int status = library_require_init(), choices[] = {type, PAPI_DEV_TYPE_ID__CPU, ANY_TYPE};
    for (size_t choice = 0; choice < sizeof choices / sizeof *choices; choice++)
        for (int index = 0; status == PAPI_OK && index < components_count(); index++) {
            struct component *component = component_at(index);
            if (!is_candidate(component, choices[choice])) continue;
            status = component_load(component);
            *plugin = &component->plugin;
            if (component->working && (*plugin)->device_type_attribute &&
                (*plugin)->device_attribute)
                return PAPI_OK;
        }
    if (status != PAPI_OK) return status;
    return failure(PAPI_ENOCMP, "no working component describes devices; papi_component_avail says "
                                "why each is disabled");
}

int PAPI_enum_dev_type(int filter, void **handle) {
    if (!handle) return fail_null("handle");
    const papi_plugin_t *plugin;
    lock_acquire();
    int status = find_plugin(PAPI_DEV_TYPE_ID__CPU, &plugin);
    lock_release();
    if (status != PAPI_OK) return status;

    for (int type = next_type; filter && type < PAPI_DEV_TYPE_ID__MAX_NUM; type++) {
        if (!((unsigned)filter >> type & 1)) continue;
        *handle = &types[type];
        next_type = (unsigned char)(type + 1);
        return PAPI_OK;
    }
    next_type = 0;
    *handle = filter == PAPI_DEV_TYPE_ENUM__FIRST ? types : NULL;
    if (*handle) return PAPI_OK;
    papillon_mute_errors(); /* every loop ends so */
    status = failure(PAPI_EINVAL, "there are no more device types; the next call starts again");
    papillon_unmute_errors();
    return status;
}

static int begin_query(const void *handle, const void *value, const papi_plugin_t **plugin,
                       int *type) {
    int status = library_require_init();
    if (status != PAPI_OK) return status;
    if (!value) return fail_null("value");
    machine_load_topology(); /* a plugin that uses hwloc would do its loading under the lock */
    for (*type = 0; *type < PAPI_DEV_TYPE_ID__MAX_NUM; ++*type)
        if (handle == &types[*type]) return find_plugin(*type, plugin);
    return failure(PAPI_EINVAL, "`handle` did not come from PAPI_enum_dev_type");
}

int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute, void *value) {
    const papi_plugin_t *plugin;
    int type;
    lock_acquire();
    int status = begin_query(handle, value, &plugin, &type);
    if (status == PAPI_OK) status = plugin->device_type_attribute(type, attribute, value);
    lock_release();
    return status;
}

int PAPI_get_dev_attr(void *handle, int device, PAPI_dev_attr_e attribute, void *value) {
    const papi_plugin_t *plugin;
    int type;
    lock_acquire();
    int status = begin_query(handle, value, &plugin, &type);
    if (status == PAPI_OK) status = plugin->device_attribute(type, device, attribute, value);
    lock_release();
    return status;
}
