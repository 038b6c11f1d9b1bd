/* count_component [-m] [-s] [-c CPU] COMPONENT [EVENT...]
 *
 * Starts and stops one set with the component's events, and prints their values on one line. An
 * event that is refused is explained on standard error, and makes the status 1. -m multiplexes, -s
 * counts the whole system and -c one CPU. With no events, lists the component's, with their notes.
 */
#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int complain(int result) {
    if (result < 0) PAPI_perror(NULL);
    return result < 0;
}

static void need(int result) {
    if (complain(result)) exit(1);
}

static int list(int component) {
    const PAPI_component_info_t *about = PAPI_get_component_info(component);
    if (about->disabled) return fprintf(stderr, "disabled: %s\n", about->disabled_reason), 1;
    int code = PAPI_NATIVE_MASK;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK;
         step = PAPI_ENUM_EVENTS) {
        static PAPI_event_info_t info;
        need(PAPI_get_event_info(code, &info));
        printf("%s%s%s\n", strstr(info.symbol, ":::") + 3, *info.note ? " " : "", info.note);
    }
    return 0;
}

static void print_values(int set, const long long *values) {
    int codes[64], count = 64;
    need(PAPI_list_events(set, codes, &count));
    for (int i = 0; i < count; i++) {
        static PAPI_event_info_t info;
        need(PAPI_get_event_info(codes[i], &info));
        double value = (double)values[i];
        if (info.data_type == PAPI_DATATYPE_FP64) memcpy(&value, &values[i], sizeof value);
        printf("%.12g%c", value, i + 1 < count ? ' ' : '\n');
    }
}

int main(int count, char **arguments) {
    int multiplex = 0, system = 0, cpu = -1, set = PAPI_NULL, refused = 0;
    for (int option; (option = getopt(count, arguments, "msc:")) != -1;) {
        multiplex |= option == 'm';
        system |= option == 's';
        if (option == 'c') cpu = (int)strtol(optarg, NULL, 10);
    }
    need(PAPI_library_init(PAPI_VER_CURRENT));
    const char *prefix = arguments[optind++];
    int component = PAPI_get_component_index(prefix);
    need(component);
    if (optind == count) return list(component);

    need(PAPI_create_eventset(&set));
    need(PAPI_assign_eventset_component(set, component));
    if (multiplex) need(PAPI_set_multiplex(set));
    if (system)
        need(PAPI_set_opt(
            PAPI_GRANUL,
            &(PAPI_option_t){.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS_CPU}}));
    if (cpu >= 0)
        need(PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, (unsigned)cpu}}));
    for (; optind < count; optind++) {
        char name[PAPI_HUGE_STR_LEN];
        snprintf(name, sizeof name, "%s:::%s", prefix, arguments[optind]);
        refused |= complain(PAPI_add_named_event(set, name));
    }
    long long values[64];
    if (PAPI_num_events(set) > 0) {
        need(PAPI_start(set));
        need(PAPI_stop(set, values));
        print_values(set, values);
    }
    PAPI_shutdown();
    return refused;
}
