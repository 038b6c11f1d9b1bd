/* What the tests of the perf_event component share. */
#ifndef TESTS_SUPPORT_PERF_SETS_H
#define TESTS_SUPPORT_PERF_SETS_H

#include "support/check.h"
#include "support/permissions.h"
#include "support/places.h"

#include <stdlib.h>

/* Setups, and their teardown. */
static inline int start_library(void **state) {
    (void)state;
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

static inline int start_keeping_enabled(void **state) {
    write_file("./keep.yaml",
               "version: 1\ncomponents:\n  - {name: perf_event, options: {keep_enabled: true}}\n");
    setenv("PAPI_MANIFEST_PATH", "keep.yaml", 1);
    return start_library(state);
}

static inline int end_library(void **state) {
    (void)state;
    PAPI_shutdown();
    return unsetenv("PAPI_MANIFEST_PATH");
}

#define PLAIN(test) cmocka_unit_test_setup_teardown(test, start_library, end_library)
#define KEPT(test)                                                                                 \
    { #test ", with keep_enabled", test, start_keeping_enabled, end_library, NULL }

static inline int empty_set(void) {
    int set = PAPI_NULL;
    if (!may_count(USER_MODE)) skip();
    assert_ok(PAPI_create_eventset(&set));
    assert_ok(PAPI_assign_eventset_component(set, 0));
    return set;
}

static inline int add_events(int set, const char *const *names) {
    for (; *names; names++) assert_ok(PAPI_add_named_event(set, *names));
    return set;
}

#define ADD(set, ...) add_events(set, (const char *const[]){__VA_ARGS__, NULL})
#define SET_OF(...) ADD(empty_set(), __VA_ARGS__)

#endif
