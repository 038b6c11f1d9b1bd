/* The library on tests/plugins/fake.c. Include support/check.h first. */
#ifndef TESTS_SUPPORT_FAKE_MACHINE_H
#define TESTS_SUPPORT_FAKE_MACHINE_H

#include "plugins/fake.h"

extern struct fake *fake;
extern const char *fake_library; /* in the build folder; for the next use_fake_components */

/* Shuts the library down, clears the fake machine, and adds components to the manifest: one flow
 * mapping's contents for each, such as "name: a, lazy: true". */
#define use_fake_components(...) use_fake_entries((const char *[]){__VA_ARGS__, NULL})
void use_fake_entries(const char *const *entries);

/* The same with one component, `fake`, and no perf_event; then initialises the library. */
void start_fake(const char *options);

/* Returns a new set of these events. */
#define set_of(...) set_of_names((const char *[]){__VA_ARGS__, NULL})
int set_of_names(const char *const *names);
int code_of(const char *name);

#endif
