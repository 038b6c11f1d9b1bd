#include "support/named_set.h"

#include "support/check.h"

#include <stdio.h>

static void initialise(void) {
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

int start_names(const char *component, const char *const *names) {
    int set = PAPI_NULL;
    initialise();
    assert_ok(PAPI_create_eventset(&set));
    for (; *names; names++) {
        char name[PAPI_MAX_STR_LEN];
        snprintf(name, sizeof name, "%s:::%s", component, *names);
        assert_ok(PAPI_add_named_event(set, name));
    }
    assert_ok(PAPI_start(set));
    return set;
}

void assert_values(int set, const long long *expected, size_t count, int line) {
    long long values[64];
    assert_int_equal(PAPI_num_events(set), count);
    assert_ok(PAPI_read(set, values));
    for (size_t i = 0; i < count; i++)
        require(values[i] == expected[i], "line %d: event %zu reads %lld, not %lld", line, i,
                values[i], expected[i]);
}

const PAPI_event_info_t *info_of_event(const char *name) {
    static PAPI_event_info_t info;
    int code;
    initialise();
    assert_ok(PAPI_event_name_to_code(name, &code));
    assert_ok(PAPI_get_event_info(code, &info));
    return &info;
}

const PAPI_component_info_t *info_of_component(const char *name) {
    initialise();
    const PAPI_component_info_t *info = PAPI_get_component_info(PAPI_get_component_index(name));
    require(info, "no component %s: %s", name, papillon_error_detail());
    return info;
}

int shut_library_down(__attribute__((unused)) void **state) {
    PAPI_shutdown();
    return 0;
}
