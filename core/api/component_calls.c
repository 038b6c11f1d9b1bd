/* The public calls that find, disable and diagnose components. */
#include "api/component_info.h"
#include "base/error.h"
#include "base/library_state.h"
#include "base/lock.h"
#include "events/unknown_name.h"

#include <papillon.h>
#include <stdio.h>
#include <string.h>

int PAPI_num_components(void) {
    lock_acquire();
    int result = components_find();
    return library_leave(result == PAPI_OK ? components_count() : result);
}

int PAPI_get_component_index(const char *name) {
    if (!name) return fail_null("name");
    lock_acquire();
    int result = components_find();
    if (result != PAPI_OK) return library_leave(result);
    size_t length = strnlen(name, PAPI_MAX_STR_LEN);
    const struct component *component = component_named(name, length);
    return library_leave(component ? component->index
                                   : fail_unknown_component(PAPI_ENOCMP, name, length));
}

const char *papillon_component_name(int index) {
    struct component *component;
    lock_acquire();
    const char *name = component_find(index, &component) == PAPI_OK ? component->host.name : NULL;
    lock_release();
    return name;
}

int PAPI_disable_component(int index) {
    struct component *component;
    lock_acquire();
    int result = component_find(index, &component);
    if (result == PAPI_OK && PAPI_is_initialized())
        result = failure(PAPI_ENOINIT, "components can be disabled only before PAPI_library_init");
    if (result == PAPI_OK) {
        component_switch_off(component);
        component_infos_refresh();
    }
    return library_leave(result);
}

int PAPI_disable_component_by_name(const char *name) {
    int index = PAPI_get_component_index(name);
    return index < 0 ? index : PAPI_disable_component(index);
}

int papillon_component_scope(int index) {
    struct component *component;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = component_find(index, &component);
    if (result == PAPI_OK) result = component_require(component);
    return library_leave(result == PAPI_OK ? component_scope(component) : result);
}

int papillon_component_may_block(int index) {
    struct component *component;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = component_find(index, &component);
    if (result == PAPI_OK) result = component_require(component);
    return library_leave(result == PAPI_OK ? component_may_block_in_read(component) : result);
}

static void diagnose(const struct component *component, char *text, size_t size) {
    const char *switch_place = component_switched_off_by(component);
    *text = '\0';
    if (component->plugin.diagnose) component->plugin.diagnose(&component->host, text, size);
    if (*text) return;
    if (switch_place)
        snprintf(text, size, "The %s component is disabled by %s.\n", component->host.name,
                 switch_place);
    else if (component->failure)
        snprintf(text, size, "The %s component is disabled: %s\n", component->host.name,
                 component->reason);
}

int papillon_diagnose(int index, char *text, size_t size) {
    if (!text || size == 0) return failure(PAPI_EINVAL, "`text` must have room for the answer");
    struct component *component;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = component_find(index, &component);
    if (result == PAPI_OK) result = component_load(component);
    if (result == PAPI_OK) diagnose(component, text, size);
    return library_leave(result);
}
