/* The Fortran calls that stand in for PAPI_get_opt and PAPI_set_opt, whose union Fortran lacks. */
#include "compat/fortran/binding.h"

#include "base/error.h"

SUBROUTINE(get_clockrate, GET_CLOCKRATE, int *mhz) { *mhz = PAPI_get_opt(PAPI_CLOCKRATE, NULL); }

SUBROUTINE(get_preload, GET_PRELOAD, char *variable, int *check, string_length length) {
    PAPI_option_t option;
    *check = PAPI_get_opt(PAPI_PRELOAD, &option);
    if (*check == PAPI_OK)
        *check = name_to_fortran(option.preload.lib_preload_env, variable, length);
}

/* A default is the return value of PAPI_get_opt, and a set's own value is in `*field`. */
static int get_setting(int mode, int of_set, int by_default, PAPI_option_t *option,
                       const int *field, int *value) {
    if (mode != of_set && mode != by_default)
        return failure(PAPI_EINVAL, "the mode must be PAPI_DOMAIN or PAPI_DEFDOM for a domain, "
                                    "and PAPI_GRANUL or PAPI_DEFGRN for a granularity");
    int result = PAPI_get_opt(mode, mode == of_set ? option : NULL);
    if (result < 0) return result;
    *value = mode == of_set ? *field : result;
    return PAPI_OK;
}

SUBROUTINE(get_domain, GET_DOMAIN, const int *set, int *domain, const int *mode, int *check) {
    PAPI_option_t option = {.domain.eventset = *set};
    *check = get_setting(*mode, PAPI_DOMAIN, PAPI_DEFDOM, &option, &option.domain.domain, domain);
}

SUBROUTINE(get_granularity, GET_GRANULARITY, const int *set, int *granularity, const int *mode,
           int *check) {
    PAPI_option_t option = {.granularity.eventset = *set};
    *check = get_setting(*mode, PAPI_GRANUL, PAPI_DEFGRN, &option, &option.granularity.granularity,
                         granularity);
}

SUBROUTINE(set_event_domain, SET_EVENT_DOMAIN, const int *set, const int *domain, int *check) {
    PAPI_option_t option = {.domain = {.eventset = *set, .domain = *domain}};
    *check = PAPI_set_opt(PAPI_DOMAIN, &option);
}

/* PAPI's signature names no set, so its call changes whichever one stray memory selects. */
SUBROUTINE(set_inherit, SET_INHERIT, const int *inherit, int *check) {
    *check = *inherit == PAPI_INHERIT_NONE
                 ? PAPI_OK
                 : failure(PAPI_ENOEVST, "PAPIF_set_inherit names no event set: use "
                                         "PAPI_set_opt(PAPI_INHERIT) from C");
}
