#ifndef TESTS_SUPPORT_GPU_H
#define TESTS_SUPPORT_GPU_H

/* Loads a stand-in of tests/gpu and returns its handle, or skips the running test if it was not
 * built. Each of `variables`, which ends in NULL, then names it. */
void *need_standin(const char *name, const char *const *variables);

/* Initialises the library, and returns what adding the event to a new set returns. */
int try_event(const char *name);

/* The value of an event of PAPI_DATATYPE_FP64. */
double real_value(long long bits);

#endif
