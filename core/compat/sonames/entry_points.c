/* The public functions whose arguments depend on the release that their caller was built for. */
#include "compat/sonames/clients.h"
#include "compat/sonames/layout_7_0.h"

#include <stddef.h>

/* The core's own, as current_names.h links them. */
__typeof__(PAPI_library_init) current_library_init;
__typeof__(PAPI_get_component_info) current_get_component_info;
__typeof__(PAPI_get_event_info) current_get_event_info;
__typeof__(PAPI_enum_event) current_enum_event;
__typeof__(PAPI_enum_cmp_event) current_enum_cmp_event;
__typeof__(PAPI_get_opt) current_get_opt;
__typeof__(PAPI_get_cmp_opt) current_get_cmp_opt;

int PAPI_library_init(int version) {
    int result = current_library_init(version);
    if (result < 0) return result;
    client_declares(CALLER, PAPI_VERSION_MINOR(version));
    /* A client may keep the pointers that it took while choosing components. */
    refresh_component_infos_7_0(current_get_component_info);
    return result;
}

const PAPI_component_info_t *PAPI_get_component_info(int component) {
    const PAPI_component_info_t *info = current_get_component_info(component);
    return CALLER_IS_OLD() ? component_info_to_7_0(info) : info;
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info) {
    if (!info || !CALLER_IS_OLD()) return current_get_event_info(code, info);
    PAPI_event_info_t whole;
    int result = current_get_event_info(code, &whole);
    if (result == PAPI_OK) event_info_to_7_0(&whole, info);
    return result;
}

int PAPI_enum_event(int *code, int modifier) {
    return current_enum_event(code, CALLER_IS_OLD() ? modifier_from_7_0(modifier) : modifier);
}

int PAPI_enum_cmp_event(int *code, int modifier, int component) {
    if (CALLER_IS_OLD()) modifier = modifier_from_7_0(modifier);
    return current_enum_cmp_event(code, modifier, component);
}

static int option_for(const void *caller, int option, PAPI_option_t *value, int result) {
    if (result < 0 || (option != PAPI_LIB_VERSION && option != PAPI_COMPONENTINFO)) return result;
    int minor = client_minor(caller);
    if (minor >= CURRENT_MINOR) return result;
    if (option == PAPI_LIB_VERSION)
        return PAPI_VERSION_NUMBER(PAPI_VERSION_MAJOR(PAPI_VERSION), minor, 0, 0);
    value->cmp_info = (PAPI_component_info_t *)component_info_to_7_0(value->cmp_info);
    return value->cmp_info ? result : PAPI_ENOMEM;
}

int PAPI_get_opt(int option, PAPI_option_t *value) {
    return option_for(CALLER, option, value, current_get_opt(option, value));
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component) {
    return option_for(CALLER, option, value, current_get_cmp_opt(option, value, component));
}
