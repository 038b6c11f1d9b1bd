/* The operations through PAPI's interface. They build against any library that offers it. */
#include "bench/overhead.h"

#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) REQUIRE((call) == PAPI_OK)

enum { MAX_REGIONS = 1000 };

static int event_set = PAPI_NULL, codes[MAX_EVENTS];
static long long values[MAX_EVENTS];
static char region_names[MAX_REGIONS][24];
static int region_count;

static void init_library(void) { REQUIRE(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT); }

static void look_up_events(void) {
    init_library();
    for (int i = 0; i < event_count; i++) MUST(PAPI_event_name_to_code(events[i], &codes[i]));
}

static void create_set(void) {
    MUST(PAPI_create_eventset(&event_set));
    for (int i = 0; i < event_count; i++) MUST(PAPI_add_event(event_set, codes[i]));
}

static void stopped_set(void) {
    look_up_events();
    create_set();
}

static void running_set(void) {
    stopped_set();
    MUST(PAPI_start(event_set));
}

static void read_set(void) { MUST(PAPI_read(event_set, values)); }
static void read_reset(void) {
    read_set();
    MUST(PAPI_reset(event_set));
}

static void accum(void) { MUST(PAPI_accum(event_set, values)); }
static void start_stop(void) {
    MUST(PAPI_start(event_set));
    MUST(PAPI_stop(event_set, values));
}

static void first_count(void) {
    stopped_set();
    start_stop();
}

static void name_to_code(void) { MUST(PAPI_event_name_to_code(events[0], &codes[0])); }
static void real_nsec(void) { values[0] = PAPI_get_real_nsec(); }
static void nothing(void) {}

static void lifecycle(void) {
    create_set();
    start_stop();
    MUST(PAPI_cleanup_eventset(event_set));
    MUST(PAPI_destroy_eventset(&event_set));
}

static void region_pair(void) {
    static int next;
    MUST(PAPI_hl_region_begin(region_names[next]));
    MUST(PAPI_hl_region_end(region_names[next]));
    next = (next + 1) % region_count;
}

static void name_regions(int count) {
    char list[MAX_EVENTS * PAPI_MAX_STR_LEN] = "";
    for (int i = 0; i < event_count; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? "," : "", events[i]);
    setenv("PAPI_EVENTS", list, 1);
    region_count = count;
    for (int i = 0; i < count; i++)
        snprintf(region_names[i], sizeof *region_names, "region%04d", i);
    for (int i = 0; i < count; i++) region_pair();
}

static void one_region(void) { name_regions(1); }
static void many_regions(void) { name_regions(MAX_REGIONS); }

const figure_t papi_figures[] = {
    {"library_init", FRESH_CALL, ONE_EVENT, NULL, init_library},
    {"first_count", FRESH_CALL, ONE_EVENT, NULL, first_count},
    {"process_load_only", FRESH_PROCESS, ONE_EVENT, NULL, nothing},
    {"process_first_count", FRESH_PROCESS, ONE_EVENT, NULL, first_count},
    {"peak_rss_after_init", FRESH_RSS, ONE_EVENT, NULL, init_library},
    {"read_1", REPEATED, ONE_EVENT, running_set, read_set},
    {"read_all", REPEATED, ALL_EVENTS, running_set, read_set},
    {"read_reset_all", REPEATED, ALL_EVENTS, running_set, read_reset},
    {"accum_all", REPEATED, ALL_EVENTS, running_set, accum},
    {"start_stop_1", REPEATED, ONE_EVENT, stopped_set, start_stop},
    {"start_stop_all", REPEATED, ALL_EVENTS, stopped_set, start_stop},
    {"lifecycle_all", REPEATED, ALL_EVENTS, look_up_events, lifecycle},
    {"event_name_to_code", REPEATED, ONE_EVENT, look_up_events, name_to_code},
    {"hl_pair_one_name", REPEATED, ALL_EVENTS, one_region, region_pair},
    {"hl_pair_1000_names", REPEATED, ALL_EVENTS, many_regions, region_pair},
    {"get_real_nsec", REPEATED, ONE_EVENT, init_library, real_nsec},
    {0},
};
