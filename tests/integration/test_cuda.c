/* The cuda plugin, on the stand-in for the GPU and the real CUPTI for names and passes. */
#include "gpu/standin.h"
#include "support/check.h"
#include "support/child.h"
#include "support/gpu.h"
#include "support/named_set.h"

#include <dlfcn.h>
#include <papi_plugin.h>
#include <pthread.h>

/* Of CUptiResult and CUresult. */
enum { HARDWARE_BUSY = 26, INSUFFICIENT_PRIVILEGES = 35, STUB_LIBRARY = 34 };

#define INSTRUCTIONS "sm__inst_executed"
#define HIT_RATE "l1tex__t_sector_hit_rate"

static struct standin_cuda *cuda, at_first;

static void use_standin(void) {
    const char *const variables[] = {"PAPI_CUDA_MAIN", "PAPI_CUDA_CUPTI", "PAPI_CUDA_PERFWORKS",
                                     NULL};
    cuda = dlsym(need_standin("cuda", variables), "standin_cuda");
    if (!at_first.launch) at_first = *cuda;
    *cuda = at_first;
    setenv("PAPI_DISABLE_COMPONENTS", "nvml", true);
}

static void use_gpu(void) {
    use_standin();
    cuda->set_device(0);
}

static int leave_nothing(__attribute__((unused)) void **state) {
    PAPI_shutdown();
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("PAPI_CUDA_CHIP");
    if (cuda) cuda->forget_context();
    return cuda && (cuda->profilers || cuda->combiners || cuda->retained);
}

static void launch(double one_unit, double other_unit) {
    cuda->launch((struct standin_work){.units = {one_unit, other_unit}, .seconds = 1});
}

/* ---- Values ---- */

TEST(sums_cover_the_work_launched_between_start_and_read) {
    use_gpu();
    launch(500, 500);
    int set = start_events("cuda", INSTRUCTIONS ":stat=sum:device=0", INSTRUCTIONS ".sum",
                           INSTRUCTIONS, "SM__INST_EXECUTED:DEVICE=0:STAT=AVG");
    launch(3, 5);
    assert_reads(set, 8, 8, 8, 4);
    assert_reads(set, 8, 8, 8, 4);
    launch(1, 1);
    long long sums[4] = {100, 100, 100, 100};
    assert_ok(PAPI_accum(set, sums));
    assert_memory_equal(sums, ((long long[]){110, 110, 110, 105}), sizeof sums);
    launch(7, 7);
    assert_ok(PAPI_reset(set));
    launch(2, 0);
    assert_ok(PAPI_stop(set, sums));
    assert_int_equal(sums[0], 2);
    launch(9, 9);
    assert_ok(PAPI_start(set));
    launch(6, 0);
    assert_reads(set, 6, 6, 6, 3);
}

TEST(totals_lose_nothing_to_rounding) {
    use_gpu();
    int set = start_events("cuda", INSTRUCTIONS ".sum", INSTRUCTIONS ":stat=avg");
    launch(0x1p60, 0);
    assert_ok(PAPI_reset(set));
    long long values[2];
    for (int i = 0; i < 10; i++) {
        launch(1, 0);
        assert_ok(PAPI_read(set, values));
    }
    assert_reads(set, 10, 5);
}

TEST(ratios_and_extremes_do_not_depend_on_when_they_are_read) {
    use_gpu();
    int set = start_events("cuda", INSTRUCTIONS ".max", INSTRUCTIONS ":stat=min", HIT_RATE ".pct",
                           HIT_RATE ":stat=pct", INSTRUCTIONS ".sum.per_second");
    struct standin_work all = {0};
    long long values[5];
    unsigned seed = 1;
    for (int step = 0; step < 300; step++) {
        struct standin_work work = {.units = {rand_r(&seed) % 100, rand_r(&seed) % 100},
                                    .hits = rand_r(&seed) % 50,
                                    .lookups = 50 + rand_r(&seed) % 500,
                                    .seconds = 1 + rand_r(&seed) % 4};
        cuda->launch(work);
        all = (struct standin_work){{all.units[0] + work.units[0], all.units[1] + work.units[1]},
                                    .hits = all.hits + work.hits,
                                    .lookups = all.lookups + work.lookups,
                                    .seconds = all.seconds + work.seconds};
        int action = rand_r(&seed) % 12;
        if (action > 8) continue;
        memset(values, 0, sizeof values);
        assert_ok(action == 0   ? PAPI_stop(set, values)
                  : action == 1 ? PAPI_accum(set, values)
                                : PAPI_read(set, values));
        bool first_leads = all.units[0] > all.units[1];
        assert_int_equal(values[0], all.units[!first_leads]);
        assert_int_equal(values[1], all.units[first_leads]);
        assert_true(real_value(values[2]) == 100 * all.hits / all.lookups);
        assert_int_equal(values[3], (long long)(real_value(values[2]) + 0.5));
        assert_true(real_value(values[4]) == (all.units[0] + all.units[1]) / all.seconds);
        if (action > 2) continue;
        if (action != 1) launch(1000, 1);
        if (action != 1) assert_ok(action == 0 ? PAPI_start(set) : PAPI_reset(set));
        all = (struct standin_work){0};
    }
}

TEST(a_ratio_of_nothing_has_no_value) {
    use_gpu();
    long long value;
    double share;
    assert_ok(papillon_read_shares(start_events("cuda", HIT_RATE), &value, &share));
    assert_true(share == 0);
}

TEST(nothing_is_built_again_for_a_read_or_a_restart) {
    use_gpu();
    int set = start_events("cuda", INSTRUCTIONS, HIT_RATE), evaluators = cuda->evaluator_calls;
    long long values[2];
    for (int i = 0; i < 3; i++)
        assert_ok(PAPI_read(set, values) || PAPI_stop(set, values) || PAPI_start(set));
    assert_int_equal(cuda->evaluator_calls, evaluators);
    assert_int_equal(cuda->enable_calls, 1);
    assert_int_equal(cuda->configure_calls, 1);
}

static void assert_counts_of_presets(const char *chip, const long long *expected) {
    static const char *const names[] = {
        "PAPI_CUDA_FP16_FMA",     "PAPI_CUDA_BF16_FMA",     "PAPI_CUDA_FP32_FMA",
        "PAPI_CUDA_FP64_FMA",     "PAPI_CUDA_FP_FMA",       "PAPI_CUDA_FP8_OPS",
        "cuda:::fp16_operations", "cuda:::fp32_operations", "cuda:::fp64_operations"};
    cuda->gpus[0].chip = chip;
    for (size_t i = 0; i < COUNT(names); i++) {
        if (!expected[i]) {
            assert_fails(try_event(names[i]), PAPI_ENOEVNT, "has no counter for");
            continue;
        }
        int set = PAPI_NULL;
        assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
        assert_ok(PAPI_create_eventset(&set) || PAPI_add_named_event(set, names[i]));
        assert_ok(PAPI_start(set));
        launch(1, 0);
        assert_reads(set, expected[i]);
        assert_ok(PAPI_stop(set, NULL));
    }
    PAPI_shutdown();
}

/* Each counter counts 1, so a value is the sum of its terms' weights. */
TEST(presets_follow_the_chip) {
    use_gpu();
    assert_counts_of_presets("GV100", (long long[]){1, 0, 1, 1, 3, 0, 8, 4, 4});
    assert_counts_of_presets("GA100", (long long[]){1, 1, 1, 1, 3, 0, 8, 4, 4});
    assert_counts_of_presets("GH100", (long long[]){1, 1, 1, 1, 3, 1, 8, 4, 4});
    assert_counts_of_presets("GB100", (long long[]){1, 1, 2, 1, 4, 0, 8, 12, 4});
}

TEST(lost_counts_are_never_zeros) {
    use_gpu();
    long long value;
    int set = start_events("cuda", INSTRUCTIONS ".max");
    const struct {
        bool *fault;
        int code;
        const char *words;
    } faults[] = {{&cuda->drops_ranges, PAPI_ECLOST, "1 dropped"},
                  {&cuda->gives_no_values, PAPI_ECMP, "no count for " INSTRUCTIONS},
                  {&cuda->combiner_averages, PAPI_ECMP, "that add up to 30"}};
    for (size_t i = 0; i < COUNT(faults); i++) {
        launch(10, 20);
        assert_reads(set, 20);
        *faults[i].fault = true;
        assert_fails(PAPI_read(set, &value), faults[i].code, faults[i].words);
        *faults[i].fault = false;
        assert_fails(PAPI_read(set, &value), PAPI_ECLOST, "start it again");
        assert_returns(PAPI_stop(set, &value), PAPI_ECLOST);
        assert_ok(PAPI_start(set));
    }
    cuda->reset_device();
    cuda->set_device(0);
    assert_fails(PAPI_stop(set, &value), PAPI_ECLOST, "cudaDeviceReset");
    assert_ok(PAPI_start(set));
    launch(4, 3);
    assert_reads(set, 4);
}

/* ---- Devices, contexts and threads ---- */

TEST(devices_have_cudas_numbers_and_nvmls_uuids) {
    use_standin();
    setenv("CUDA_VISIBLE_DEVICES", "2,0", true);
    int set = start_events("cuda", INSTRUCTIONS ":device=0", INSTRUCTIONS ":device=GPU-11a0");
    for (int device = 0; device < 2; device++) {
        cuda->set_device(device);
        launch(device + 1, 0);
    }
    assert_reads(set, 1, 2);
    const char *uuid;
    int code = (int)info_of_event("cuda:::" INSTRUCTIONS ":device=0")->event_code;
    assert_int_equal(papillon_event_scope(code, &uuid), PAPILLON_SCOPE_PROCESS);
    assert_string_equal(uuid, STANDIN_UUID_2);
    assert_fails(try_event("cuda:::" INSTRUCTIONS ":device=2"), PAPI_ENOEVNT, "from 0 to 1");
    assert_ok(try_event("PAPI_CUDA_FP8_OPS:device=1"));
    assert_fails(try_event("PAPI_CUDA_FP8_OPS:device=0"), PAPI_ENOEVNT, "GPU 0, a GA100");
}

TEST(the_default_device_is_the_one_that_the_program_has_chosen) {
    use_standin();
    cuda->set_device(2);
    int set = start_events("cuda", INSTRUCTIONS);
    launch(1, 2);
    assert_reads(set, 3);
    PAPI_shutdown();

    cuda->forget_context();
    set = start_events("cuda", INSTRUCTIONS);
    cuda->set_device(2);
    long long value;
    assert_fails(PAPI_read(set, &value), PAPI_ECNFLCT, "add :device=2");
}

TEST(the_programs_own_contexts_are_counted) {
    use_standin();
    int set = start_events("cuda", INSTRUCTIONS ":device=0");
    long long value;
    cuda->create_context(0);
    assert_fails(PAPI_stop(set, &value), PAPI_ECNFLCT, "current before PAPI_start");
    assert_ok(PAPI_start(set));
    launch(5, 0);
    assert_ok(PAPI_stop(set, &value));
    assert_int_equal(value, 5);

    /* The second context is current only while its event is added. */
    cuda->create_context(1);
    assert_ok(PAPI_add_named_event(set, "cuda:::" INSTRUCTIONS ":device=1"));
    cuda->forget_context();
    assert_ok(PAPI_start(set));
    assert_int_equal(cuda->profilers, 2);
    assert_int_equal(cuda->retained, 0);
}

struct visitor {
    const char *event;
    bool has_own_context;
    int result;
    long long value;
    char detail[PAPI_HUGE_STR_LEN];
};

static void *count_in_thread(void *argument) {
    struct visitor *visitor = argument;
    int set = PAPI_NULL;
    (visitor->has_own_context ? cuda->create_context : cuda->set_device)(0);
    PAPI_create_eventset(&set);
    PAPI_add_named_event(set, visitor->event);
    visitor->result = PAPI_start(set);
    snprintf(visitor->detail, sizeof visitor->detail, "%s", papillon_error_detail());
    launch(20, 0);
    PAPI_stop(set, &visitor->value);
    return NULL;
}

static struct visitor visit(const char *event, bool has_own_context) {
    struct visitor visitor = {.event = event, .has_own_context = has_own_context};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, count_in_thread, &visitor), 0);
    pthread_join(thread, NULL);
    return visitor;
}

TEST(a_second_thread_shares_the_counters_or_is_told) {
    use_gpu();
    int set = start_events("cuda", INSTRUCTIONS);
    launch(1, 0);
    assert_int_equal(visit("cuda:::" INSTRUCTIONS, false).value, 20);
    assert_reads(set, 21);
    struct visitor refused = visit("cuda:::dram__bytes", false);
    assert_int_equal(refused.result, PAPI_ECNFLCT);
    assert_contains(refused.detail, "another event set of this process is counting on GPU 0");
    refused = visit("cuda:::" INSTRUCTIONS, true);
    assert_int_equal(refused.result, PAPI_ECNFLCT);
    assert_reads(set, 41);
    assert_ok(PAPI_stop(set, NULL));
    assert_int_equal(visit("cuda:::dram__bytes", false).result, PAPI_OK);
}

static void is_told_in_child(void) {
    int set = PAPI_NULL;
    child_needs(PAPI_library_init(PAPI_VER_CURRENT) == PAPI_VER_CURRENT);
    PAPI_create_eventset(&set);
    child_needs(PAPI_add_named_event(set, "cuda:::" INSTRUCTIONS) < 0 || PAPI_start(set) < 0);
    child_needs(strstr(papillon_error_detail(), "forked"));
    PAPI_shutdown();
}

TEST(a_forked_child_leaves_the_gpu_alone) {
    use_gpu();
    int set = start_events("cuda", INSTRUCTIONS ".max");
    launch(1, 2);
    assert_true(succeeds_in_child(is_told_in_child));
    assert_reads(set, 2);
}

/* ---- Obstacles ---- */

static int try_start(const char *name) {
    int set = PAPI_NULL;
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_create_eventset(&set) || PAPI_add_named_event(set, name));
    return PAPI_start(set);
}

TEST(one_gpu_does_not_disable_the_others) {
    use_standin();
    cuda->gpus[0].has_sli = true;
    cuda->gpus[1].chip = "GZ900";
    const char *limitation = info_of_component("cuda")->partially_disabled_reason;
    assert_contains(limitation, "GPU 0: SLI is on");
    assert_contains(limitation, "GPU 1: this CUPTI does not know its chip");
    assert_fails(try_event("cuda:::dram__bytes:device=0"), PAPI_ENOEVNT, "SLI");
    cuda->gpus[2].enable_error = HARDWARE_BUSY;
    assert_fails(try_start("cuda:::dram__bytes"), PAPI_ECNFLCT, "another profiler or rank");
    cuda->gpus[2].enable_error = INSUFFICIENT_PRIVILEGES;
    assert_fails(try_start("cuda:::dram__bytes"), PAPI_EPERM, "RestrictProfilingToAdminUsers=0");
    cuda->gpus[2].enable_error = 0;
    assert_ok(try_start("cuda:::dram__bytes"));
}

static void assert_disabled(const char *words) {
    assert_fails(try_event("cuda:::dram__bytes"), PAPI_ECMP_DISABLED, words);
    assert_fails(try_event("PAPI_CUDA_FP32_FMA"), PAPI_ENOEVNT, words);
    PAPI_shutdown();
}

TEST(each_obstacle_has_its_remedy) {
    use_standin();
    cuda->profiler_error = INSUFFICIENT_PRIVILEGES;
    assert_disabled("run as root");
    setenv("PAPI_CUDA_CUPTI", "libm.so.6", true);
    assert_disabled("a toolkit of CUDA 12.6 or later");
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    assert_disabled("check CUDA_VISIBLE_DEVICES=\"\"");
    cuda->init_error = STUB_LIBRARY;
    assert_disabled("is the toolkit's stub");

    unsetenv("CUDA_VISIBLE_DEVICES");
    use_standin();
    setenv("PAPI_CUDA_PERFWORKS", "libm.so.6", true);
    assert_fails(try_start("cuda:::" HIT_RATE), PAPI_ENOSUPP, "PAPI_CUDA_PERFWORKS");
    assert_ok(try_start("cuda:::dram__bytes"));
}

TEST(devices_are_described_in_cudas_order) {
    use_standin();
    setenv("CUDA_VISIBLE_DEVICES", "2,1", true);
    void *type, *end;
    int number;
    unsigned long uid;
    const char *name;
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CUDA, &type));
    assert_returns(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CUDA, &end), PAPI_EINVAL);
    assert_ok(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &number));
    assert_int_equal(number, 2);
    assert_ok(PAPI_get_dev_attr(type, 0, PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME, &name));
    assert_string_equal(name, "NVIDIA A100-SXM4-40GB");
    assert_ok(PAPI_get_dev_attr(type, 1, PAPI_DEV_ATTR__CUDA_ULONG_UID, &uid));
    assert_int_equal(uid, 0x11a1a1a1a1a1a1a1);
    PAPI_dev_attr_e first = PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE;
    for (PAPI_dev_attr_e at = first; at <= PAPI_DEV_ATTR__CUDA_UINT_BLK_PER_SM; at++) {
        assert_ok(PAPI_get_dev_attr(type, 0, at, &number));
        assert_int_equal(number, 200 + at - first);
    }
    assert_fails(PAPI_get_dev_attr(type, 2, first, &number), PAPI_EINVAL, "CUDA sees 2");
    assert_fails(PAPI_get_dev_attr(type, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, &number), PAPI_ENOSUPP,
                 "no attribute");
}

/* ---- The real CUPTI alone ---- */

static void use_chip(const char *chip) {
    use_standin(); /* it is built where the real library is usable */
    PAPI_shutdown();
    unsetenv("PAPI_CUDA_CUPTI");
    unsetenv("PAPI_CUDA_PERFWORKS");
    setenv("PAPI_CUDA_MAIN", "/missing", true);
    setenv("PAPI_CUDA_CHIP", chip, true);
}

static void assert_form(const char *name, int kind, int data_type, const char *units) {
    const PAPI_event_info_t *info = info_of_event(name);
    assert_int_equal(papillon_event_kind((int)info->event_code), kind);
    assert_int_equal(info->data_type, data_type);
    assert_string_equal(info->units, units);
    assert_ok(try_event(name));
}

static const char *const CHIPS[] = {"GV100", "ga100", "GH100", " GB100\r"};

TEST(each_chip_has_both_spellings) {
    for (size_t i = 0; i < COUNT(CHIPS); i++) {
        use_chip(CHIPS[i]);
        assert_in_range(info_of_component("cuda")->num_native_events, 1500, 6000);
        enum { INTEGER = PAPI_DATATYPE_INT64, REAL = PAPI_DATATYPE_FP64 };
        assert_form("cuda:::dram__bytes_read:stat=sum:device=0", PAPI_KIND_COUNTER, INTEGER,
                    "byte");
        assert_form("dram__bytes_read.sum", PAPI_KIND_COUNTER, INTEGER, "byte");
        assert_form("dram__bytes_read.avg", PAPI_KIND_COUNTER, REAL, "byte");
        assert_form("dram__bytes_read.avg:device=0", PAPI_KIND_COUNTER, INTEGER, "byte");
        assert_form("dram__bytes_read.max:device=0:fp64", PAPI_KIND_MAXIMUM, REAL, "byte");
        assert_form("sm__warps_active.pct_of_peak_sustained_active:stat=avg", PAPI_KIND_INTERVAL,
                    INTEGER, "percent");
        assert_form(HIT_RATE ".pct", PAPI_KIND_INTERVAL, REAL, "percent");
        assert_form(HIT_RATE, PAPI_KIND_INTERVAL, INTEGER, "percent");
        assert_contains(info_of_event("dram__bytes_read.sum")->long_descr, "bytes read from DRAM");
        assert_fails(try_start("dram__bytes_read"), PAPI_ENOSUPP, "only listed and checked");
    }
}

TEST(a_second_pass_is_refused_with_what_fits) {
    for (size_t i = 0; i < COUNT(CHIPS); i++) {
        use_chip(CHIPS[i]);
        assert_fails(try_event("sm__throughput"), PAPI_EMULPASS, "by itself");
        int set = PAPI_NULL;
        assert_ok(PAPI_create_eventset(&set) || PAPI_add_named_event(set, "dram__bytes_read") ||
                  PAPI_add_named_event(set, "dram__bytes_write"));
        assert_fails(PAPI_add_named_event(set, "PAPI_CUDA_FP_FMA"), PAPI_EMULPASS, "It fits alone");
        assert_int_equal(PAPI_num_events(set), 2);
    }
    use_chip("GV100");
    int set = PAPI_NULL;
    assert_ok(try_event(INSTRUCTIONS));
    assert_ok(PAPI_create_eventset(&set) || PAPI_add_named_event(set, INSTRUCTIONS) ||
              PAPI_add_named_event(set, "dram__bytes"));
    assert_fails(PAPI_add_named_event(set, "dram__cycles_elapsed"), PAPI_EMULPASS,
                 "It fits with " INSTRUCTIONS ".sum;");
}

TEST(wrong_names_are_explained) {
    use_chip("GH100");
    assert_fails(try_event("cuda:::dram__bytes_raed"), PAPI_ENOEVNT, "cuda:::dram__bytes_read");
    assert_fails(try_event("cuda:::dram__bytes.mean"), PAPI_ENOEVNT, "sum, avg, min or max");
    assert_fails(try_event("cuda:::dram__bytes.sum:stat=avg"), PAPI_ENOEVNT, "given once");
    assert_fails(try_event("cuda:::dram__bytes:stat=pct"), PAPI_ENOEVNT, "no form");
    assert_fails(try_event("cuda:::dram__bytes:device=0:device=0"), PAPI_ENOEVNT, "repeated");
    assert_fails(try_event("cuda:::dram__bytes:"), PAPI_ENOEVNT, "the qualifiers are");
    assert_fails(try_event("cuda:::dram__bytes:device=GPU-1"), PAPI_ENOEVNT, "there is no GPU");
    assert_fails(try_event("cuda:::gpu__time_end"), PAPI_ENOEVNT, "gpu__time_duration");
    assert_fails(try_event("PAPI_CUDA_FP32_FMA:stat=avg"), PAPI_ENOEVNT, "is a sum");
    assert_returns(try_event("cuda:::"), PAPI_ENOEVNT);
    assert_returns(try_event("cuda:::..:"), PAPI_ENOEVNT);
    use_chip("H100");
    assert_fails(try_event("cuda:::dram__bytes"), PAPI_ECMP_DISABLED, " GH100 ");
}

#define CASE(test) cmocka_unit_test_teardown(test, leave_nothing)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(sums_cover_the_work_launched_between_start_and_read),
        CASE(totals_lose_nothing_to_rounding),
        CASE(ratios_and_extremes_do_not_depend_on_when_they_are_read),
        CASE(a_ratio_of_nothing_has_no_value),
        CASE(nothing_is_built_again_for_a_read_or_a_restart),
        CASE(presets_follow_the_chip),
        CASE(lost_counts_are_never_zeros),
        CASE(devices_have_cudas_numbers_and_nvmls_uuids),
        CASE(the_default_device_is_the_one_that_the_program_has_chosen),
        CASE(the_programs_own_contexts_are_counted),
        CASE(a_second_thread_shares_the_counters_or_is_told),
        CASE(a_forked_child_leaves_the_gpu_alone),
        CASE(one_gpu_does_not_disable_the_others),
        CASE(each_obstacle_has_its_remedy),
        CASE(devices_are_described_in_cudas_order),
        CASE(each_chip_has_both_spellings),
        CASE(a_second_pass_is_refused_with_what_fits),
        CASE(wrong_names_are_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
