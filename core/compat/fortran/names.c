/* The Fortran calls that take or give the name of an event or a region. */
#include "compat/fortran/binding.h"

#include "compat/sonames/clients.h"
#include "compat/sonames/layout_7_0.h"

/* Sets `*check` to the result of `call`, in which `name` is a C string. */
#define WITH_NAME(call)                                                                            \
    char name[PAPI_HUGE_STR_LEN];                                                                  \
    *check = name_from_fortran(padded, length, name);                                              \
    if (*check == PAPI_OK) *check = (call)

#define OF_NAME(function, NAME)                                                                    \
    SUBROUTINE(function, NAME, const char *padded, int *check, string_length length) {             \
        WITH_NAME(PAPI_##function(name));                                                          \
    }
#define OF_SET_AND_NAME(function, NAME)                                                            \
    SUBROUTINE(function, NAME, const int *set, const char *padded, int *check,                     \
               string_length length) {                                                             \
        WITH_NAME(PAPI_##function(*set, name));                                                    \
    }

OF_NAME(hl_read, HL_READ)
OF_NAME(hl_region_begin, HL_REGION_BEGIN)
OF_NAME(hl_region_end, HL_REGION_END)
OF_NAME(query_named_event, QUERY_NAMED_EVENT)
OF_SET_AND_NAME(add_named_event, ADD_NAMED_EVENT)
OF_SET_AND_NAME(remove_named_event, REMOVE_NAMED_EVENT)

SUBROUTINE(event_name_to_code, EVENT_NAME_TO_CODE, const char *padded, int *code, int *check,
           string_length length) {
    WITH_NAME(PAPI_event_name_to_code(name, code));
}

SUBROUTINE(event_code_to_name, EVENT_CODE_TO_NAME, const int *code, char *name, int *check,
           string_length length) {
    PAPI_event_info_t info; /* its symbol is whole, however long */
    *check = PAPI_get_event_info(*code, &info);
    if (*check == PAPI_OK) *check = name_to_fortran(info.symbol, name, length);
}

/* For display, so each text is cut to fit. As in PAPI, `flags` is left alone. */
SUBROUTINE(get_event_info, GET_EVENT_INFO, const int *code, char *symbol, char *long_text,
           char *short_text, int *count, char *note, const int *flags, int *check,
           string_length symbol_length, string_length long_length, string_length short_length,
           string_length note_length) {
    (void)flags;
    PAPI_event_info_t info;
    *check = PAPI_get_event_info(*code, &info);
    if (*check != PAPI_OK) return;
    text_to_fortran(info.symbol, symbol, symbol_length);
    text_to_fortran(info.long_descr, long_text, long_length);
    text_to_fortran(info.short_descr, short_text, short_length);
    text_to_fortran(info.note, note, note_length);
    *count = (int)info.count;
}

SUBROUTINE(enum_event, ENUM_EVENT, int *code, const int *modifier, int *check) {
    *check = PAPI_enum_event(code, CALLER_IS_OLD() ? modifier_from_7_0(*modifier) : *modifier);
}

SUBROUTINE(perror, PERROR, const char *padded, string_length length) {
    char prefix[PAPI_HUGE_STR_LEN];
    /* Cut to fit, since a failure here would replace the one to be printed. */
    name_from_fortran(padded, length < sizeof prefix ? length : sizeof prefix - 1, prefix);
    PAPI_perror(prefix);
}
