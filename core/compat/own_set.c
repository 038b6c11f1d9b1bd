#include "compat/own_set.h"

#include "base/error.h"
#include "base/library_state.h"

int own_set_init_library(void) {
    int result = PAPI_library_init(PAPI_VER_CURRENT);
    return result < 0 ? result : PAPI_OK;
}

static void destroy(struct own_set *set) {
    PAPI_cleanup_eventset(set->handle);
    PAPI_destroy_eventset(&set->handle);
    *set = (struct own_set){0};
}

int own_set_start(struct own_set *set, const int *codes, int count, int required) {
    *set = (struct own_set){.handle = PAPI_NULL, .generation = papillon_generation()};
    int result = own_set_init_library();
    if (result == PAPI_OK) result = PAPI_create_eventset(&set->handle);
    if (result != PAPI_OK) return result;

    while (result == PAPI_OK && set->events < required)
        result = PAPI_add_event(set->handle, codes[set->events++]);
    papillon_mute_errors();
    while (result == PAPI_OK && set->events < count &&
           PAPI_add_event(set->handle, codes[set->events]) == PAPI_OK)
        set->events++;
    papillon_unmute_errors();

    if (result == PAPI_OK) result = PAPI_start(set->handle);
    if (result != PAPI_OK) destroy(set);
    return result;
}

bool own_set_is_running(const struct own_set *set) {
    return set->events > 0 && set->generation == papillon_generation();
}

int own_set_stop(struct own_set *set, long long *values) {
    int result = PAPI_stop(set->handle, values);
    destroy(set);
    return result;
}
