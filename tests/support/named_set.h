/* A running set of events given by name, and what it should read. */
#ifndef TESTS_SUPPORT_NAMED_SET_H
#define TESTS_SUPPORT_NAMED_SET_H

#include <papi.h>
#include <stddef.h>

/* Initialises the library if need be. Each name gets the prefix `component:::`. */
#define start_events(component, ...) start_names(component, (const char *[]){__VA_ARGS__, NULL})
int start_names(const char *component, const char *const *names);

#define assert_reads(set, ...)                                                                     \
    assert_values(set, (long long[]){__VA_ARGS__}, COUNT(((long long[]){__VA_ARGS__})), __LINE__)
void assert_values(int set, const long long *expected, size_t count, int line);

/* Both initialise the library if need be. The info lasts until the next call. */
const PAPI_event_info_t *info_of_event(const char *name);
const PAPI_component_info_t *info_of_component(const char *name);

/* A teardown for cmocka. */
int shut_library_down(void **state);
#define SHUT_DOWN_AFTER(test) cmocka_unit_test_teardown(test, shut_library_down)

#endif
