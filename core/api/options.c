/* PAPI_get_opt and PAPI_set_opt, and the options that are not one set's. */
#include "sets/options.h"
#include "api/component_info.h"
#include "base/error.h"
#include "base/library_state.h"
#include "events/defined.h"
#include "sets/overflow.h"
#include "sets/overflow_signal.h"
#include "sets/set.h"

#include <sys/time.h>

/* Only kept for PAPI_get_opt: it is the kernel that takes the turns. */
static atomic_int multiplex_nanoseconds = 10000000;

static int fail_unknown_option(int option) {
    return failure(PAPI_EINVAL, "%d is not an option that this call takes", option);
}

static int change_default(int option, int wanted, int index) {
    struct component *component;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    result = component_find(index, &component);
    /* Programs set it for every component, disabled or not. */
    if (result == PAPI_OK) result = component_load(component);
    if (result == PAPI_OK)
        result = option == PAPI_DEFDOM
                     ? choose_domain(component, wanted, &component->default_domain)
                     : choose_granularity(component, wanted, &component->default_granularity);
    if (result == PAPI_OK) component_infos_refresh();
    return library_leave(result);
}

int PAPI_set_cmp_domain(int domain, int component) {
    return change_default(PAPI_DEFDOM, domain, component);
}

int PAPI_set_cmp_granularity(int granularity, int component) {
    return change_default(PAPI_DEFGRN, granularity, component);
}

int PAPI_set_domain(int domain) { return PAPI_set_cmp_domain(domain, 0); }
int PAPI_set_granularity(int granularity) { return PAPI_set_cmp_granularity(granularity, 0); }

static int change_interval(atomic_int *interval, int nanoseconds) {
    if (nanoseconds < 0) return failure(PAPI_EINVAL, "the interval must not be negative");
    if (nanoseconds > 0) *interval = nanoseconds;
    return PAPI_OK;
}

static int read_user_events(const char *path) {
    if (!path) return fail_null("events_file");
    int result = library_enter();
    return result == PAPI_OK ? library_leave(defined_events_read_file(path)) : result;
}

int PAPI_set_opt(int option, PAPI_option_t *value) {
    if (!value) return fail_null("value");
    if (option == PAPI_DEBUG) return error_set_reporting(value->debug);
    int result = library_require_init();
    if (result != PAPI_OK) return result;
    if (is_set_option(option)) return set_option_change(option, value);
    switch (option) {
    case PAPI_DEFDOM:
        return PAPI_set_cmp_domain(value->defdomain.domain, value->defdomain.def_cidx);
    case PAPI_DEFGRN:
        return PAPI_set_cmp_granularity(value->defgranularity.granularity,
                                        value->defgranularity.def_cidx);
    case PAPI_DEF_MPX_NS: return change_interval(&multiplex_nanoseconds, value->multiplex.ns);
    case PAPI_DEF_ITIMER:
    case PAPI_DEF_ITIMER_NS: return change_interval(&polling_nanoseconds, value->itimer.ns);
    case PAPI_USER_EVENTS_FILE: return read_user_events(value->events_file);
    case PAPI_DATA_ADDRESS:
    case PAPI_INSTR_ADDRESS:
        return failure(PAPI_ENOSUPP, "no component can limit counting to a range of addresses");
    default: return fail_unknown_option(option);
    }
}

static int number_of_component(int option, const struct component *component) {
    switch (option) {
    case PAPI_MAX_HWCTRS: return component_counters(component);
    case PAPI_MAX_MPX_CTRS: return component_multiplexed_counters(component);
    case PAPI_DEFDOM: return component->default_domain;
    case PAPI_DEFGRN: return component->default_granularity;
    default: return fail_unknown_option(option);
    }
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int index) {
    struct component *component;
    int result = library_enter();
    if (result != PAPI_OK) return result;
    if ((result = component_find(index, &component)) != PAPI_OK) return library_leave(result);
    if (option == PAPI_COMPONENTINFO && value) {
        value->cmp_info = (PAPI_component_info_t *)PAPI_get_component_info(index);
        return library_leave(value->cmp_info ? PAPI_OK : PAPI_ENOMEM);
    }
    if (option == PAPI_COMPONENTINFO) return library_leave(fail_null("value"));
    result = component_load(component);
    if (result == PAPI_OK) result = component_find_out_counters(component);
    return library_leave(result == PAPI_OK ? number_of_component(option, component) : result);
}

int PAPI_num_cmp_hwctrs(int component) {
    return PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, component);
}
int PAPI_num_hwctrs(void) { return PAPI_num_cmp_hwctrs(0); }

static int get_into(int option, PAPI_option_t *value) {
    if (is_set_option(option)) return set_option_get(option, value);
    switch (option) {
    case PAPI_DEBUG: value->debug = error_reporting(); return PAPI_OK;
    case PAPI_PRELOAD:
        value->preload = (PAPI_preload_info_t){"LD_PRELOAD", ' ', "LD_LIBRARY_PATH", ':'};
        return PAPI_OK;
    case PAPI_DEF_MPX_NS: value->multiplex.ns = multiplex_nanoseconds; return PAPI_OK;
    case PAPI_DEF_ITIMER:
    case PAPI_DEF_ITIMER_NS:
        value->itimer =
            (PAPI_itimer_option_t){ITIMER_PROF, overflow_signal(), polling_nanoseconds, 0};
        return PAPI_OK;
    case PAPI_HWINFO:
        value->hw_info = (PAPI_hw_info_t *)PAPI_get_hardware_info();
        return value->hw_info ? PAPI_OK : PAPI_ESYS;
    case PAPI_EXEINFO:
        value->exe_info = (PAPI_exe_info_t *)PAPI_get_executable_info();
        return value->exe_info ? PAPI_OK : PAPI_ESYS;
    case PAPI_SHLIBINFO:
        value->shlib_info = (PAPI_shlib_info_t *)PAPI_get_shared_lib_info();
        return value->shlib_info ? PAPI_OK : PAPI_ESYS;
    default: return fail_unknown_option(option);
    }
}

int PAPI_get_opt(int option, PAPI_option_t *value) {
    if (option == PAPI_LIB_VERSION) return PAPI_VERSION;
    int result = option == PAPI_DEBUG ? PAPI_OK : library_require_init();
    if (result != PAPI_OK) return result;
    switch (option) {
    case PAPI_CLOCKRATE:
    case PAPI_MAX_CPUS: {
        const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
        if (!hardware) return PAPI_ESYS;
        return option == PAPI_CLOCKRATE ? hardware->cpu_max_mhz : hardware->totalcpus;
    }
    case PAPI_MAX_HWCTRS:
    case PAPI_MAX_MPX_CTRS:
    case PAPI_DEFDOM:
    case PAPI_DEFGRN:
    case PAPI_COMPONENTINFO: return PAPI_get_cmp_opt(option, value, 0);
    default: return value ? get_into(option, value) : fail_null("value");
    }
}
