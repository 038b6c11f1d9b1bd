/* Short forms of papillon_fail. */
#ifndef COMMON_FAILURE_H
#define COMMON_FAILURE_H

#include <papillon.h>

/* Shows the compiler and the analyser that a failure is never PAPI_OK. */
static inline int error_code(int code) {
    if (code >= 0) __builtin_unreachable();
    return code;
}

#define failure(...) error_code(papillon_fail(__VA_ARGS__))
#define fail_no_memory() failure(PAPI_ENOMEM, "out of memory")
/* `name` is a literal: the argument's name in the public header. */
#define fail_null(name) failure(PAPI_EINVAL, "`" name "` must not be a null pointer")

#endif
