/* Filling the fixed-size text fields of PAPI's structs. */
#ifndef CORE_BASE_FIELD_H
#define CORE_BASE_FIELD_H

#include <string.h>
#include <sys/param.h>

static inline void copy_text(char *field, size_t size, const char *text) {
    size_t length = text ? MIN(strlen(text), size - 1) : 0;
    memcpy(field, length ? text : "", length);
    field[length] = '\0';
}

/* Cuts prose short if it must. NULL counts as "". */
#define COPY(field, text) copy_text(field, sizeof(field), text)
/* For a name or a formula, which would mean something else if cut: too long a one is left out. */
#define COPY_WHOLE(field, text) COPY(field, strlen(text) < sizeof(field) ? (text) : "")

#endif
