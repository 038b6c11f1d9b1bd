/* perf_count [OPTION...] [EVENT...]: counts a known workload with perf_event, in one set.
 *
 * The workload is 1,000 page faults, 100 calls of getppid and 10 sleeps. Prints "EVENT VALUE" for
 * each event, or "error CODE: DETAIL" and exits with 1.
 *
 *     -m  multiplex         -s  all CPUs        -c CPU  that CPU       -k  kernel mode too
 *     -i  inherit           -u  as user 65534   -o N    overflow at N on the first event
 *     -d  print the diagnosis                   -l      list the events and their masks
 *     -w  add a loop of a million instructions to the workload
 *     -e  print each event's scale, unit and note instead of counting */
#include "support/workload.h"

#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static void must(int result) {
    if (result >= 0) return;
    printf("error %d: %s\n", result, papillon_error_detail());
    exit(1);
}

static void print_name(int code) {
    PAPI_event_info_t info;
    must(PAPI_get_event_info(code, &info));
    puts(info.symbol);
}

static void list_events(void) {
    int code = PAPI_NATIVE_MASK;
    must(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0));
    do {
        print_name(code);
        for (int mask = code; PAPI_enum_cmp_event(&mask, PAPI_NTV_ENUM_UMASKS, 0) == PAPI_OK;)
            print_name(mask);
    } while (PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0) == PAPI_OK);
}

static int code_of(const char *name) {
    int code;
    must(PAPI_event_name_to_code(name, &code));
    return code;
}

static void explain(const char *name) {
    PAPI_event_info_t info;
    double scale;
    const char *unit;
    must(PAPI_get_event_info(code_of(name), &info));
    must(papillon_event_scale(code_of(name), &scale, &unit));
    printf("%s scale=%g unit=%s note=%s\n", name, scale, unit, info.note);
}

static void work(void) {
    touch_pages(1000);
    for (int i = 0; i < 100; i++) syscall(SYS_getppid);
    for (int i = 0; i < 10; i++) usleep(1000);
}

static void on_overflow(int set, void *address, long long vector, void *context) {
    (void)set, (void)address, (void)vector, (void)context;
}

static void count(char **names, int name_count, const char *const *options) {
    int set = PAPI_NULL;
    must(PAPI_create_eventset(&set));
    must(PAPI_assign_eventset_component(set, 0));
    if (options['m']) must(PAPI_set_multiplex(set));
    if (options['i'])
        must(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    if (options['k'])
        must(PAPI_set_opt(PAPI_DOMAIN,
                          &(PAPI_option_t){.domain = {.eventset = set, .domain = PAPI_DOM_ALL}}));
    if (options['s'])
        must(PAPI_set_opt(
            PAPI_GRANUL,
            &(PAPI_option_t){.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS_CPU}}));
    if (options['c'])
        must(PAPI_set_opt(
            PAPI_CPU_ATTACH,
            &(PAPI_option_t){.cpu = {set, (unsigned)strtoul(options['c'], NULL, 10)}}));
    for (int i = 0; i < name_count; i++) must(PAPI_add_named_event(set, names[i]));
    if (options['o'])
        must(PAPI_overflow(set, code_of(names[0]), (int)strtol(options['o'], NULL, 10), 0,
                           on_overflow));
    long long values[512];
    work();
    must(PAPI_start(set));
    work();
    if (options['w']) run_instruction_loop(500000);
    must(PAPI_stop(set, values));
    for (int i = 0; i < name_count; i++) printf("%s %lld\n", names[i], values[i]);
}

int main(int argc, char **argv) {
    const char *options[128] = {0};
    for (int letter; (letter = getopt(argc, argv, "msc:kiuo:dlew")) != -1;)
        options[letter] = optarg ? optarg : "";
    if (options['?']) return 2;
    /* The build may lie where only its owner can read, so the plugin is loaded first. */
    if (options['u']) {
        PAPI_library_init(PAPI_VER_CURRENT);
        PAPI_shutdown();
        if (setresuid(65534, 65534, 65534) != 0) return 2;
    }
    must(PAPI_library_init(PAPI_VER_CURRENT));
    if (options['d']) {
        char text[4096];
        must(papillon_diagnose(0, text, sizeof text));
        fputs(text, stdout);
    }
    if (options['l']) list_events();
    for (int i = optind; options['e'] && i < argc; i++) explain(argv[i]);
    if (!options['e'] && optind < argc) count(argv + optind, argc - optind, options);
    PAPI_shutdown();
    return 0;
}
