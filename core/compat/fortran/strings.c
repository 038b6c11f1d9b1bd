#include "compat/fortran/binding.h"

#include "base/error.h"

#include <string.h>

int name_from_fortran(const char *name, string_length length, char copy[PAPI_HUGE_STR_LEN]) {
    size_t used = strnlen(name, length); /* some callers append char(0) */
    while (used > 0 && name[used - 1] == ' ') used--;
    if (used >= PAPI_HUGE_STR_LEN)
        return failure(PAPI_EINVAL, "the name has %zu characters, and the limit from Fortran is %d",
                       used, PAPI_HUGE_STR_LEN - 1);
    memcpy(copy, name, used);
    copy[used] = '\0';
    return PAPI_OK;
}

void text_to_fortran(const char *text, char *to, string_length length) {
    size_t used = strnlen(text, length);
    memcpy(to, text, used);
    memset(to + used, ' ', length - used);
}

int name_to_fortran(const char *name, char *to, string_length length) {
    bool fits = strlen(name) <= length;
    text_to_fortran(fits ? name : "", to, length);
    return fits ? PAPI_OK
                : failure(PAPI_EBUF, "%s needs a string of %zu characters, not %u", name,
                          strlen(name), length);
}
