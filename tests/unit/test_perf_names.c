/* Event names and sysfs formats, as far as they need no particular machine. */
#include "common/ascii.h"
#include "common/perf/host.h"
#include "common/perf/names.h"
#include "common/perf/pfm.h"
#include "common/perf/pmu.h"
#include "support/check.h"
#include "support/plugin_host.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdlib.h>

static perf_code_t parsed(const char *name) {
    perf_code_t code;
    const char *description;
    require(perf_name_parse(name, &code, &description) == PAPI_OK, "%s: %s", name, host_failure);
    return code;
}

/* `words` is NULL for a name that must be left to others in silence. */
static void refused(const char *name, const char *words) {
    perf_code_t code;
    const char *description;
    *host_failure = '\0';
    require(perf_name_parse(name, &code, &description) == PAPI_ENOEVNT, "%s is accepted", name);
    if (words)
        assert_contains(host_failure, words);
    else
        assert_string_equal(host_failure, "");
}

static int compare_with_libpfm(void *compared, const papi_event_t *event) {
    perf_code_t ours, theirs;
    char description[PERF_DESCRIPTION_SIZE];
    const char *name = ascii_after(event->name, "perf::");
    if (!name || !perf_generic_find(name, &ours)) return PAPI_OK;
    assert_int_equal(perf_pfm_encode(PERF_PFM_KERNEL, event->name, &theirs, description), PAPI_OK);
    require(ours.type == theirs.type && ours.config[0] == theirs.config[0], "%s differs", name);
    ++*(int *)compared;
    return PAPI_OK;
}

TEST(generic_events_agree_with_libpfm) {
    int compared = 0;
    assert_int_equal(perf_pfm_list(PERF_PFM_KERNEL, NULL, compare_with_libpfm, &compared), PAPI_OK);
    assert_in_range(compared, 65, 1000);
}

TEST(spellings_of_one_event_agree) {
    const char *names[] = {"page-faults", "PAGE-FAULTS", "perf::PAGE-FAULTS", "Perf::faults",
                           "PERF_COUNT_SW_PAGE_FAULTS"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(parsed(names[i]).type, PERF_TYPE_SOFTWARE);
        assert_int_equal(parsed(names[i]).config[0], PERF_COUNT_SW_PAGE_FAULTS);
    }
    assert_int_equal(parsed("r00c0").config[0], 0xc0);
    assert_int_equal(parsed("perf_raw::R0x1000001A0:u").config[0], 0x1000001a0);
    assert_int_equal(parsed("r00c0").type, PERF_TYPE_RAW);
}

TEST(modifiers_choose_modes_and_cpus) {
    assert_int_equal(parsed("cycles").domain, 0);
    assert_int_equal(parsed("cycles:k").domain, PAPI_DOM_KERNEL);
    assert_int_equal(parsed("cycles:uk").domain, PAPI_DOM_USER | PAPI_DOM_KERNEL);
    assert_int_equal(parsed("cycles:U=1: k=1 ").domain, PAPI_DOM_USER | PAPI_DOM_KERNEL);
    assert_int_equal(parsed("cycles:k=0").domain_off, PAPI_DOM_KERNEL);
    assert_int_equal(parsed("cycles:upp").precise, 2);
    assert_int_equal(parsed("cycles").cpu, -1);
    assert_int_equal(parsed("cycles:cpu=17").cpu, 17);
    const char *bad[] = {"cycles:z",    "cycles:u=2",    "cycles:cpu",     "cycles:cpu=-1",
                         "cycles:pppp", "cycles:cpu=1x", "cycles:cpu=8192"};
    for (size_t i = 0; i < COUNT(bad); i++) refused(bad[i], "not a valid modifier");
}

TEST(breakpoints_take_a_length_and_an_access) {
    perf_code_t code = parsed("mem:0x1000/8:w:u");
    assert_int_equal(code.config[1], 0x1000);
    assert_int_equal(code.config[2], 8);
    assert_int_equal(code.breakpoint_type, HW_BREAKPOINT_W);
    assert_int_equal(code.domain, PAPI_DOM_USER);
    assert_int_equal(parsed("mem:4096:u").breakpoint_type, HW_BREAKPOINT_RW);
    refused("mem:main", "mem:ADDRESS");
    refused("mem:0x1000/", "mem:ADDRESS");
}

TEST(foreign_names_are_left_in_silence) {
    const char *names[] = {"",   "r",        "rchar",       "r00000000000000000", "lo:tx:packets",
                           "/",  "no/such/", "../msr/tsc/", "../../type=1/",      "page-fault",
                           "::", "mem"};
    for (size_t i = 0; i < COUNT(names); i++) refused(names[i], NULL);
}

TEST(a_list_is_not_taken_for_its_first_event) {
    perf_code_t code;
    char description[PERF_DESCRIPTION_SIZE];
    assert_int_equal(perf_pfm_encode(PERF_PFM_KERNEL, "perf::CYCLES,perf::CS", &code, description),
                     PAPI_ENOEVNT);
}

TEST(a_format_spreads_a_value_over_its_bits) {
    unsigned short seed[3] = {1, 2, 3};
    for (int round = 0; round < 2000; round++) {
        char format[512] = "config2:";
        uint64_t value = 0, config[4] = {1, 2, (uint64_t)nrand48(seed) << 20, 4};
        uint64_t expected = config[2];
        int width = 0;
        for (long first = nrand48(seed) % 64, last; first < 64;
             first = last + 2 + nrand48(seed) % 30) {
            last = first + nrand48(seed) % 9;
            if (last > 63) last = 63;
            sprintf(format + strlen(format), first == last ? "%s%ld" : "%s%ld-%ld",
                    width ? "," : "", first, last);
            for (long bit = first; bit <= last; bit++, width++) {
                uint64_t set = (uint64_t)nrand48(seed) & 1;
                value |= set << width;
                expected = (expected & ~(1ULL << bit)) | set << bit;
            }
        }
        assert_int_equal(perf_format_apply(format, 1ULL << width, config), PERF_FORMAT_TOO_BIG);
        assert_int_equal(perf_format_apply(format, value, config), PERF_FORMAT_OK);
        assert_memory_equal(config, ((uint64_t[]){1, 2, expected, 4}), sizeof config);
    }
    const char *bad[] = {"",          "config",     "config:",  "config4:1",
                         "config:64", "config:7-0", "config:1,"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(perf_format_apply(bad[i], 0, (uint64_t[4]){0}), PERF_FORMAT_MALFORMED);
}

TEST(cpu_lists_parse) {
    perf_cpus_t cpus;
    assert_true(perf_cpus_parse("0,63-64, 8191", &cpus));
    const int expected[] = {-1, 0, 63, 64, 8191, -1};
    for (size_t i = 1; i < COUNT(expected); i++)
        assert_int_equal(perf_cpus_next(&cpus, expected[i - 1]), expected[i]);
    assert_false(perf_cpus_parse("0-8192", &cpus));
    assert_false(perf_cpus_parse("1 2", &cpus));
}

int main(void) {
    perf_host = &bare_host;
    unsetenv("LIBPFM_FORCE_PMU");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generic_events_agree_with_libpfm),
        cmocka_unit_test(spellings_of_one_event_agree),
        cmocka_unit_test(modifiers_choose_modes_and_cpus),
        cmocka_unit_test(breakpoints_take_a_length_and_an_access),
        cmocka_unit_test(foreign_names_are_left_in_silence),
        cmocka_unit_test(a_list_is_not_taken_for_its_first_event),
        cmocka_unit_test(a_format_spreads_a_value_over_its_bits),
        cmocka_unit_test(cpu_lists_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
