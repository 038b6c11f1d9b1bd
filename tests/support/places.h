/* Where things are, and scratch files. A test's working directory is empty and its own. */
#ifndef TESTS_SUPPORT_PLACES_H
#define TESTS_SUPPORT_PLACES_H

#include <stdbool.h>

/* Each returns an absolute path that lasts until that function's next call. */
const char *source_path(const char *relative); /* such as "tests/fixtures/x" */
const char *build_path(const char *relative);  /* such as "obj/tests/plugins/fake.so" */

/* Replaces the file, making its folders as needed. */
void write_file(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

int count_open_descriptors(void);
/* Sets the limit on open files, and returns whether that was allowed. */
bool allow_descriptors(unsigned count);

#endif
