/* How Fortran calls C. Every argument is a pointer, and the length of each string follows the last
 * argument. Strings are padded with blanks and have no terminator. */
#ifndef CORE_COMPAT_FORTRAN_BINDING_H
#define CORE_COMPAT_FORTRAN_BINDING_H

#include <papi.h>
#include <stddef.h>

/* Compilers pass an int or a size_t; both have the length in their low half. */
typedef unsigned string_length;

#define EXPORTED __attribute__((visibility("default")))
#define ALIAS(spelling, lower) EXPORTED __typeof__(lower)(spelling) __attribute__((alias(#lower)))

/* Opens the definition of papif_NAME, and exports it as each compiler spells it. */
#define SUBROUTINE(name, NAME, ...)                                                                \
    EXPORTED void papif_##name(__VA_ARGS__);                                                       \
    ALIAS(papif_##name##_, papif_##name);                                                          \
    ALIAS(papif_##name##__, papif_##name);                                                         \
    ALIAS(PAPIF_##NAME, papif_##name);                                                             \
    void papif_##name(__VA_ARGS__)

/* Copies a name without its padding. One that does not fit is a failure. */
int name_from_fortran(const char *name, string_length length, char copy[PAPI_HUGE_STR_LEN]);

/* Fills `to`, cutting the text short if need be. */
void text_to_fortran(const char *text, char *to, string_length length);

/* Fills `to`. A name that does not fit is a failure, and leaves blanks. */
int name_to_fortran(const char *name, char *to, string_length length);

#endif
