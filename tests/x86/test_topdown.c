/* Each x86 topdown method, against the shares that the emulated CPU is given.
 * Models: skylake-sp icelake-sp *rapids alderlake* zen4 zen5
 * Users: root ordinary */
#include "support/child.h"
#include "x86/counting.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>

enum { RETIRING, BAD_SPEC, FE_BOUND, BE_BOUND, HEAVY, MISPREDICT, LATENCY, MEMORY, PARTS = 12 };
static const char *const parts[PARTS] = {"RETIRING",  "BAD_SPEC",       "FE_BOUND",   "BE_BOUND",
                                         "HEAVY_OPS", "BR_MISPREDICT",  "FETCH_LAT",  "MEM_BOUND",
                                         "LIGHT_OPS", "MACHINE_CLEARS", "FETCH_BAND", "CORE_BOUND"};
static const uint8_t memory_bound[] = {17, 4, 10, 69, 2, 3, 6, 50},
                     compute_bound[] = {80, 5, 12, 3, 20, 1, 4, 2};

/* Intel's register rounds each share to 1/255, and the last four parts are differences of two. */
static const double POINTS = 0.45;

static bool is_skylake(void) { return guest_model_is("skylake-sp"); }

static int width_of(size_t cpu) {
    if (cpu == 1 || guest_model_is("icelake-sp")) return 5;
    return is_skylake() ? 4 : guest_model_is("zen5") ? 8 : 6;
}

/* The rate of an event that counts this percentage of the slots. */
static void set_slots(int cpu, uint64_t encoding, double percent) {
    guest_set_rate(cpu, encoding, 2 * width_of((size_t)cpu) * percent / 100);
}

static void stage_amd(const uint8_t *mix) {
    int width = width_of(0);
    set_slots(0, 0xc1, mix[RETIRING]);
    set_slots(0, 0x7aa, mix[RETIRING] + mix[BAD_SPEC]);
    set_slots(0, 0x1000001a0, mix[FE_BOUND]);
    set_slots(0, 0x100001ea0, mix[BE_BOUND]);
    set_slots(0, 0x1000000c2, mix[HEAVY]);
    set_slots(0, 0xc3, mix[MISPREDICT]);
    set_slots(0, width == 8 ? 0x19f : 0x96, mix[BAD_SPEC] - mix[MISPREDICT]);
    set_slots(0, 0x1000001a0 | (uint64_t)width << 24, (double)mix[LATENCY] / width);
    set_slots(0, 0x2d6, mix[BE_BOUND]);
    set_slots(0, 0xa2d6, mix[MEMORY]);
}

static void stage_e_core(const uint8_t *mix) {
    static const uint64_t encodings[] = {0xc2, 0x73, 0x71, 0x74};
    for (size_t i = 0; i < COUNT(encodings); i++) set_slots(1, encodings[i], mix[i]);
}

static void stage(const uint8_t *mix) {
    guest_set_topdown(mix);
    if (is_amd()) stage_amd(mix);
    if (is_hybrid()) stage_e_core(mix);
    if (!is_skylake()) return;
    /* Half of the bad speculation is issued, and half is cycles of recovery. */
    set_slots(0, 0x2c2, mix[RETIRING]);
    set_slots(0, 0x10e, mix[RETIRING] + mix[BAD_SPEC] / 2.0);
    set_slots(0, 0x100010d, mix[BAD_SPEC] / 2.0 / 4);
    set_slots(0, 0x19c, mix[FE_BOUND]);
}

static int add_shares(int set, int count) {
    for (int i = 0; i < count; i++) {
        char name[64];
        snprintf(name, sizeof name, "topdown:::TOPDOWN_%s_PERC", parts[i]);
        assert_ok(PAPI_add_named_event(set, name));
    }
    return set;
}

static int topdown_set(bool multiplex) {
    int set = PAPI_NULL;
    assert_ok(PAPI_create_eventset(&set));
    assert_ok(PAPI_assign_eventset_component(set, PAPI_get_component_index("topdown")));
    if (multiplex) assert_ok(PAPI_set_multiplex(set));
    return set;
}

/* The shares of level 1 that fit beside the watchdog, then the slots. Skylake's last two would
 * need a fifth general counter. */
static int fitting(void) { return is_skylake() ? 1 : 4; }
static int level_1_set(void) {
    return ADD(add_shares(topdown_set(false), fitting()), "topdown:::SLOTS");
}

static void assert_shares(const long long *values, const uint8_t *mix, int count, double points) {
    for (int i = 0; i < count; i++) {
        double share;
        memcpy(&share, &values[i], sizeof share);
        if (i < 8)
            assert_near(share, mix[i], points, parts[i]);
        else
            assert_near(share, mix[i - 8] - mix[i - 4], 2 * points, parts[i]);
    }
}

static void assert_slots(long long slots, size_t cpu, long millions) {
    double expected = 2e6 * width_of(cpu) * (double)millions;
    assert_near(slots, expected, expected / 100, "SLOTS");
}

TEST(each_region_has_its_own_shares_on_every_start) {
    const long lengths[] = {3, 3, 30, 3, 3};
    long long values[5];
    int set = level_1_set();
    for (size_t start = 0; start < 2; start++) {
        size_t cpu = start % kinds_of_core();
        move_to_cpu(cpu);
        assert_ok(PAPI_start(set));
        for (size_t i = 0; i < COUNT(lengths); i++) {
            const uint8_t *mix = i % 2 ? compute_bound : memory_bound;
            stage(mix);
            assert_ok(PAPI_reset(set));
            run_millions(lengths[i]);
            for (int again = 0; again < 2; again++) {
                assert_ok(PAPI_read(set, values));
                assert_shares(values, mix, fitting(), POINTS);
                assert_slots(values[fitting()], cpu, lengths[i]);
            }
        }
        run_millions(30);
        assert_ok(PAPI_stop(set, values));
        stage(compute_bound);
        count_millions(set, 1, values);
        assert_shares(values, compute_bound, fitting(), POINTS);
    }
}

static void stop_self(void) { raise(SIGSTOP); }

TEST(a_region_without_slots_is_all_zero) {
    long long values[5];
    int set = level_1_set();
    pid_t child = child_start(stop_self);
    waitpid(child, NULL, WUNTRACED);
    assert_ok(PAPI_attach(set, (unsigned long)child));
    count_millions(set, 1, values);
    kill(child, SIGKILL);
    child_wait(child);
    for (int i = 0; i <= fitting(); i++) assert_int_equal(values[i], 0);
}

TEST(accum_adds_slots_and_replaces_percentages) {
    long long values[5] = {0};
    int set = level_1_set();
    stage(memory_bound);
    assert_ok(PAPI_start(set));
    run_millions(2);
    assert_ok(PAPI_accum(set, values));
    stage(compute_bound);
    run_millions(20);
    assert_ok(PAPI_accum(set, values));
    assert_shares(values, compute_bound, fitting(), POINTS);
    assert_slots(values[fitting()], 0, 22);
}

static void run_three_millions(void) { run_millions(3); }

TEST(an_inheriting_set_includes_its_children) {
    long long values[5];
    int set = level_1_set();
    stage(memory_bound);
    assert_ok(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    assert_ok(PAPI_start(set));
    assert_true(succeeds_in_child(run_three_millions));
    run_three_millions();
    assert_ok(PAPI_stop(set, values));
    assert_shares(values, memory_bound, fitting(), POINTS);
    assert_slots(values[fitting()], 0, 6);
}

/* Long enough for the threads to interrupt each other. Returns the slots. */
static void *count_slots(void *millions) {
    int set = PAPI_NULL;
    long long slots = 0;
    if (PAPI_create_eventset(&set) != PAPI_OK ||
        PAPI_add_named_event(set, "topdown:::SLOTS") != PAPI_OK || PAPI_start(set) != PAPI_OK)
        return NULL;
    run_millions((long)millions);
    return PAPI_stop(set, &slots) == PAPI_OK ? (void *)slots : NULL;
}

TEST(threads_count_their_own_slots) {
    pthread_t threads[3];
    for (long i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_slots, (void *)(10 + 5 * i)), 0);
    for (long i = 0; i < 3; i++) {
        void *slots;
        pthread_join(threads[i], &slots);
        assert_slots((long long)slots, 0, 10 + 5 * i);
    }
}

TEST(every_share_counts_in_one_set) {
    int count = is_skylake() || guest_model_is("icelake-sp") ? 4 : PARTS;
    bool multiplex = is_skylake() || is_amd();
    long long values[PARTS];
    stage(memory_bound);
    count_millions(add_shares(topdown_set(multiplex), count), multiplex ? 100 : 1, values);
    assert_shares(values, memory_bound, count, multiplex ? 1 : POINTS);
    if (count == 4)
        assert_fails(PAPI_query_named_event("topdown:::TOPDOWN_MEM_BOUND_PERC"), PAPI_ENOEVNT,
                     "level 1");
}

TEST(a_share_describes_its_value) {
    PAPI_event_info_t info;
    int code;
    assert_ok(PAPI_event_name_to_code("topdown:::TOPDOWN_RETIRING_PERC", &code));
    assert_ok(PAPI_get_event_info(code, &info));
    assert_int_equal(info.data_type, PAPI_DATATYPE_FP64);
    assert_int_equal(info.value_type, PAPI_VALUETYPE_ABSOLUTE);
    assert_string_equal(info.units, "%");
}

/* 5 million instructions of 6 slots a cycle weigh as much as 6 million of 5. */
TEST(a_hybrid_weighs_each_kind_of_core_by_its_slots) {
    long long values[7];
    int set = ADD(add_shares(topdown_set(false), 5), "topdown:::SLOTS", "topdown:::cpu_atom:SLOTS");
    guest_set_topdown((uint8_t[]){40, 10, 20, 30, 8, 0, 0, 0});
    stage_e_core((uint8_t[]){10, 10, 40, 40});
    assert_ok(PAPI_start(set));
    run_millions(5);
    move_to_cpu(1);
    run_millions(6);
    assert_ok(PAPI_stop(set, values));
    assert_shares(values, (uint8_t[]){25, 10, 30, 35, 8}, 5, POINTS);
    assert_slots(values[5], 0, 10);
    assert_slots(values[6], 1, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_GUEST(each_region_has_its_own_shares_on_every_start),
        IN_GUEST(a_region_without_slots_is_all_zero),
        IN_GUEST(accum_adds_slots_and_replaces_percentages),
        IN_GUEST(an_inheriting_set_includes_its_children),
        IN_GUEST(threads_count_their_own_slots),
        IN_GUEST(every_share_counts_in_one_set),
        IN_GUEST(a_share_describes_its_value),
    };
    const struct CMUnitTest hybrid[] = {IN_GUEST(a_hybrid_weighs_each_kind_of_core_by_its_slots)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           (is_hybrid() ? cmocka_run_group_tests(hybrid, NULL, NULL) : 0);
}
