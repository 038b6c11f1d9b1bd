/* Presets against the rates that the emulated CPU is given: alone, in full sets and multiplexed.
 * Users: root ordinary */
#include "x86/counting.h"

#include <stdio.h>
#include <sys/personality.h>

enum { MOST = 128, MILLION = 1000000 };

static const char *name_of(int code) {
    static char name[PAPI_MAX_STR_LEN];
    assert_ok(PAPI_event_code_to_name(code, name));
    return name;
}

/* The preset's events for each instruction. */
static double rate_of(int code) {
    int set = empty_set();
    long long value;
    assert_ok(PAPI_add_event(set, code));
    count_millions(set, 1, &value);
    discard(set);
    return (double)value / MILLION;
}

/* The library's own instructions are counted too. */
static void assert_rate(int code, double rate) {
    double measured = rate_of(code);
    assert_near(measured, rate, fabs(rate) * 0.002, name_of(code));
}

TEST(instructions_and_cycles_count_on_each_kind_of_core) {
    for (size_t cpu = 0; cpu < kinds_of_core(); cpu++) {
        move_to_cpu(cpu);
        assert_rate(PAPI_TOT_INS, 1);
        assert_rate(PAPI_TOT_CYC, 2);
        if (!guest_model_is("zen3")) assert_rate(PAPI_REF_CYC, 1);
    }
}

/* In 100 instructions there are 20 branches. 12 are conditional, of which 9 are taken and 1 is
 * mispredicted. The encodings are those of the vendors' event lists. */
static void stage_branches(void) {
    bool skylake = guest_model_is("skylake-sp");
    if (is_amd()) {
        guest_set_rate(0, 0xc2, 0.2);
        guest_set_rate(0, 0xd1, 0.12);
        guest_set_rate(0, 0xc4, 0.17); /* the taken ones of any kind */
        guest_set_rate(0, 0x1000000c7, 0.01);
        return;
    }
    guest_set_rate(EVERY_CPU, 0xc4, 0.2);
    guest_set_rate(0, 0x1c4, 0.09);
    guest_set_rate(0, skylake ? 0x1c4 : 0x11c4, 0.12);
    guest_set_rate(0, 0x10c4, 0.03);
    guest_set_rate(0, skylake ? 0x1c5 : 0x11c5, 0.01);
    /* An E-core */
    guest_set_rate(1, 0x7ec4, 0.12);
    guest_set_rate(1, 0xfec4, 0.09);
    guest_set_rate(1, 0x7ec5, 0.01);
}

TEST(branches_add_up) {
    stage_branches();
    for (size_t cpu = 0; cpu < kinds_of_core(); cpu++) {
        move_to_cpu(cpu);
        assert_rate(PAPI_BR_INS, 0.2);
        assert_rate(PAPI_BR_CN, 0.12);
        assert_rate(PAPI_BR_UCN, 0.08);
        assert_rate(PAPI_BR_TKN, 0.09);
        assert_rate(PAPI_BR_NTK, 0.03);
        assert_rate(PAPI_BR_MSP, 0.01);
        assert_rate(PAPI_BR_PRC, 0.11);
    }
}

TEST(loads_and_stores_are_told_apart) {
    guest_set_rate(EVERY_CPU, is_amd() ? 0x529 : 0x81d0, 0.3);
    guest_set_rate(EVERY_CPU, is_amd() ? 0x629 : 0x82d0, 0.1);
    for (size_t cpu = 0; cpu < kinds_of_core(); cpu++) {
        move_to_cpu(cpu);
        assert_rate(PAPI_LD_INS, 0.3);
        assert_rate(PAPI_SR_INS, 0.1);
    }
}

/* Intel's event 0xc7 has a mask bit for each width and precision, from scalar double and scalar
 * single up to 512-bit single. */
static void assert_intel_weights(void) {
    static const int operations[] = {1, 1, 2, 4, 4, 8, 8, 16};
    for (unsigned bit = 0; bit < COUNT(operations); bit++) {
        for (uint64_t mask = 1; mask < 256; mask++)
            guest_set_rate(EVERY_CPU, mask << 8 | 0xc7, (double)(mask >> bit & 1));
        bool single = bit % 2, vector = bit >= 2;
        assert_rate(PAPI_FP_OPS, operations[bit]);
        assert_rate(PAPI_DP_OPS, single ? 0 : operations[bit]);
        assert_rate(PAPI_SP_OPS, single ? operations[bit] : 0);
        assert_rate(PAPI_FP_INS, 1);
        assert_rate(PAPI_VEC_INS, vector);
        assert_rate(PAPI_VEC_DP, vector && !single);
        assert_rate(PAPI_VEC_SP, vector && single);
        guest_reset_rates();
    }
}

TEST(flops_have_their_weights) {
    if (is_amd()) {
        /* More than 15 in a cycle, which needs the kernel to merge two counters. */
        guest_set_rate(EVERY_CPU, guest_model_is("zen4") ? 0x1f03 : 0xf03, 64);
        assert_rate(PAPI_FP_OPS, 64);
    } else if (is_hybrid()) {
        /* Its E-cores cannot count them, and half an answer would be wrong. */
        assert_int_not_equal(PAPI_query_event(PAPI_FP_OPS), PAPI_OK);
    } else {
        assert_intel_weights();
    }
}

/* The kernel gives an old release to a process that asks for it. */
TEST(amds_flops_warn_of_a_kernel_without_the_merge_event) {
    PAPI_event_info_t info;
    int code;
    assert_ok(PAPI_get_event_info(PAPI_FP_OPS, &info));
    assert_null(strstr(info.note, "5.6"));
    int before = personality(UNAME26);
    PAPI_shutdown();
    assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_get_event_info(PAPI_FP_OPS, &info));
    assert_contains(info.note, "older than Linux 5.6");
    assert_ok(PAPI_event_name_to_code("cpu/event=0xc2/", &code));
    assert_ok(PAPI_get_event_info(code, &info));
    personality((unsigned long)before);
    assert_string_equal(info.note, "");
}

/* 256-bit doubles come in bursts. Their weight is 5 times one term less another, which is 4
 * times either only if both saw the same bursts. */
TEST(skylakes_flop_terms_take_their_turns_together) {
    int set = empty_set();
    long long values[8];
    assert_ok(PAPI_set_multiplex(set));
    ADD(set, "PAPI_FP_OPS", "page-faults", "FP_ARITH_INST_RETIRED:0x98", "r1c4", "r2c4", "r4c4");
    assert_ok(PAPI_start(set));
    for (int burst = 0; burst < 12; burst++) {
        for (uint64_t mask = 1; mask < 256; mask++)
            guest_set_rate(EVERY_CPU, mask << 8 | 0xc7, burst % 3 == 0 && mask & 0x10);
        run_millions(2 + burst % 4);
    }
    assert_ok(PAPI_stop(set, values));
    assert_true(values[2] > 0);
    assert_near(values[0], 4.0 * (double)values[2], 0.005 * (double)values[0], "PAPI_FP_OPS");
}

/* Gives each encoding a rate of its own, and measures each listed preset alone. */
static int measure_all(int *codes, double *rates) {
    guest_echo_encodings();
    int count = 0;
    for (int code = PAPI_PRESET_MASK; code != PAPI_END; code++) {
        if (PAPI_query_event(code) != PAPI_OK) continue;
        codes[count] = code;
        rates[count++] = rate_of(code);
    }
    assert_in_range(count, is_hybrid() ? 25 : 40, MOST);
    return count;
}

/* For the last `count` events of the set. */
static void assert_rates(int set, long millions, const int *codes, const double *rates, int count,
                         double error) {
    long long values[MOST];
    count_millions(set, millions, values);
    const long long *last = values + PAPI_num_events(set) - count;
    for (int i = 0; i < count; i++)
        assert_near((double)last[i] / MILLION / (double)millions, rates[i],
                    error * fmax(fabs(rates[i]), 0.01), name_of(codes[i]));
}

TEST(every_listed_preset_counts_alone_and_in_a_full_set) {
    for (size_t cpu = 0; cpu < kinds_of_core(); cpu++) {
        move_to_cpu(cpu);
        int codes[MOST] = {0}, count;
        double rates[MOST] = {0};
        count = measure_all(codes, rates);
        for (int first = 0, end; first < count; first = end) {
            /* The watchdog has the fixed counter for cycles, so these take a general one. */
            int set = SET_OF("cpu-cycles"), result = PAPI_OK;
            for (end = first; end < count; end++)
                if ((result = PAPI_add_event(set, codes[end])) != PAPI_OK) break;
            if (end < count) assert_returns(result, PAPI_ECNFLCT);
            if (end == first) { /* it takes all general counters by itself */
                end++;
                continue;
            }
            assert_rates(set, 1, codes + first, rates + first, end - first, 0.005);
            discard(set);
        }
    }
}

/* An event of one PMU is scaled only up to the time on its kind of core. */
TEST(a_thread_that_migrates_is_counted_on_both_kinds_of_core) {
    enum { EVENTS = 12 };
    int set = empty_set();
    long long values[EVENTS + 1];
    assert_ok(PAPI_set_multiplex(set));
    for (int i = 1; i <= EVENTS; i++) {
        char name[16];
        snprintf(name, sizeof name, "r%02x34", i);
        guest_set_rate(EVERY_CPU, (uint64_t)i << 8 | 0x34, i);
        ADD(set, name);
    }
    assert_ok(PAPI_start(ADD(set, "cpu_core/event=0x34,umask=1/")));
    run_millions(120);
    move_to_cpu(1);
    run_millions(80);
    assert_ok(PAPI_stop(set, values));
    for (int i = 1; i <= EVENTS; i++) assert_near(values[i - 1], i * 200e6, i * 4e6, "a sum");
    assert_near(values[EVENTS], 120e6, 2e6, "the count on P-cores");
}

TEST(multiplexed_presets_are_scaled_to_their_rates) {
    enum { EVENTS = 16 };
    int codes[MOST] = {0};
    double rates[MOST] = {0};
    for (size_t cpu = 0; cpu < kinds_of_core(); cpu++) {
        move_to_cpu(cpu);
        measure_all(codes, rates);
        int set = empty_set();
        assert_ok(PAPI_set_multiplex(set));
        assert_ok(PAPI_add_events(set, codes, EVENTS));
        assert_rates(set, 300, codes, rates, EVENTS, 0.02);
        discard(set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_GUEST(instructions_and_cycles_count_on_each_kind_of_core),
        IN_GUEST(branches_add_up),
        IN_GUEST(loads_and_stores_are_told_apart),
        IN_GUEST(flops_have_their_weights),
        IN_GUEST(every_listed_preset_counts_alone_and_in_a_full_set),
        IN_GUEST(multiplexed_presets_are_scaled_to_their_rates),
    };
    const struct CMUnitTest hybrid[] = {
        IN_GUEST(a_thread_that_migrates_is_counted_on_both_kinds_of_core)};
    const struct CMUnitTest skylake[] = {IN_GUEST(skylakes_flop_terms_take_their_turns_together)},
                            amd[] = {IN_GUEST(amds_flops_warn_of_a_kernel_without_the_merge_event)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           (guest_model_is("skylake-sp") ? cmocka_run_group_tests(skylake, NULL, NULL) : 0) +
           (is_amd() ? cmocka_run_group_tests(amd, NULL, NULL) : 0) +
           (is_hybrid() ? cmocka_run_group_tests(hybrid, NULL, NULL) : 0);
}
