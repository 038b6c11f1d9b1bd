/* The nvml plugin, on the stand-in for NVML. */
#include "gpu/standin.h"
#include "support/check.h"
#include "support/child.h"
#include "support/gpu.h"
#include "support/named_set.h"
#include "support/places.h"

#include <dlfcn.h>
#include <papi.h>
#include <unistd.h>

/* Of nvmlReturn_t. */
enum { NO_PERMISSION = 4, DRIVER_NOT_LOADED = 9, TIMEOUT = 10, GPU_IS_LOST = 15 };

#define H100 "NVIDIA_H100_80GB_HBM3:device_0:"

static struct standin_nvml *nvml, at_first;

static void use_standin(void) {
    nvml = dlsym(need_standin("nvml", (const char *[]){"PAPI_NVML_MAIN", NULL}), "standin_nvml");
    if (!at_first.count) at_first = *nvml;
    *nvml = at_first;
}

static int leave_nothing(__attribute__((unused)) void **state) {
    PAPI_shutdown();
    unsetenv("PAPI_MANIFEST_PATH");
    unsetenv("PAPI_CUDA_ROOT");
    return nvml && (nvml->users || nvml->samples);
}

TEST(papis_names_and_ours_give_the_same) {
    use_standin();
    nvml->gpus[0] = (struct standin_nvml_gpu){
        .milliwatts = 71000, .limit = 650000, .used_bytes = 5ULL << 30, .utilization = 88};
    static const struct {
        const char *name;
        long long value;
    } known[] = {{"power", 71000},
                 {"instant_power", 71001},
                 {"power_management_limit", 650000},
                 {"power_management_limit_constraint_min", 200000},
                 {"power_management_limit_constraint_max", 700000},
                 {"graphics_clock", 1100},
                 {"sm_clock", 1200},
                 {"memory_clock", 2600},
                 {"graphics_max_clock", 1600},
                 {"sm_max_clock", 1700},
                 {"memory_max_clock", 3100},
                 {"temperature", 41},
                 {"pstate", 2},
                 {"total_memory", 80LL << 30},
                 {"allocated_memory", 5LL << 30},
                 {"unallocated_memory", 75LL << 30},
                 {"gpu_utilization", 88},
                 {"memory_utilization", 44},
                 {"throttle_reasons", 4 | 64},
                 {"l1_single_ecc_errors", 10},
                 {"l2_single_ecc_errors", 11},
                 {"memory_single_ecc_errors", 12},
                 {"regfile_single_ecc_errors", 13},
                 {"1l_double_ecc_errors", 20},
                 {"l2_double_ecc_errors", 21},
                 {"memory_double_ecc_errors", 22},
                 {"regfile_double_ecc_errors", 23},
                 {"total_ecc_errors", 46},
                 {"total_double_ecc_errors", 86}};
    for (size_t i = 0; i < COUNT(known); i++) {
        char papis[PAPI_MAX_STR_LEN], ours[PAPI_MAX_STR_LEN];
        snprintf(papis, sizeof papis, H100 "%s", known[i].name);
        snprintf(ours, sizeof ours, "%s:DEVICE=0", known[i].name);
        int set = start_events("nvml", papis, ours, known[i].name);
        assert_reads(set, known[i].value, known[i].value, known[i].value);
    }
    assert_ok(try_event(H100 "power"));
    assert_string_equal(info_of_event("nvml:::power")->units, "mW");
}

TEST(energy_and_throttled_time_are_counters) {
    use_standin();
    nvml->gpus[1].millijoules = 1ULL << 40;
    nvml->gpus[1].throttled_nanoseconds = 900;
    int set = start_events("nvml", "Tesla_V100-SXM2-32GB:device_1:total_energy_consumption",
                           "power_throttled_time:device=1", "power:device=1");
    nvml->gpus[1].millijoules += 2500;
    nvml->gpus[1].throttled_nanoseconds += 30;
    nvml->gpus[1].milliwatts = 99;
    assert_reads(set, 2500, 30, 99);
    long long sums[3] = {1, 1, 1};
    assert_ok(PAPI_accum(set, sums));
    assert_memory_equal(sums, ((long long[]){2501, 31, 99}), sizeof sums);
    assert_ok(PAPI_stop(set, sums));
    nvml->gpus[1].millijoules += 1000;
    assert_ok(PAPI_start(set));
    nvml->gpus[1].millijoules += 7;
    assert_reads(set, 7, 0, 99);
}

TEST(all_gpus_add_up) {
    use_standin();
    int set = start_events("nvml", "energy:all", "power:all", "gpu_utilization:all");
    for (unsigned i = 0; i < STANDIN_GPUS; i++)
        nvml->gpus[i] = (struct standin_nvml_gpu){
            .millijoules = 1U << i, .milliwatts = 100U << i, .utilization = 30 * i};
    assert_reads(set, 7, 700, 30);
    assert_fails(try_event("nvml:::temperature:all"), PAPI_ENOEVNT, "does not add up");
    nvml->gpus[1].lacks_instant_power = true;
    assert_fails(try_event("nvml:::instant_power:all"), PAPI_ENOEVNT, "GPU 1: Not Supported");
}

TEST(a_uuid_names_a_gpu_whatever_cuda_sees) {
    use_standin();
    setenv("CUDA_VISIBLE_DEVICES", "2", true);
    nvml->gpus[0].milliwatts = 10;
    nvml->gpus[2].milliwatts = 12;
    int set = start_events("nvml", "power:device=0", ("power:device=" STANDIN_UUID_2),
                           "power:device=gpu-11A2");
    assert_reads(set, 10, 12, 12);
    const char *device;
    int code = (int)info_of_event("nvml:::power:device=2")->event_code;
    assert_int_equal(papillon_event_scope(code, &device), PAPILLON_SCOPE_NODE);
    assert_string_equal(device, STANDIN_UUID_2);
    unsetenv("CUDA_VISIBLE_DEVICES");
}

TEST(wrong_names_are_explained) {
    use_standin();
    assert_fails(try_event("nvml:::power:device=3"), PAPI_ENOEVNT, "from 0 to 2");
    assert_fails(try_event("nvml:::power:device=-1"), PAPI_ENOEVNT, "no GPU \"-1\"");
    assert_fails(try_event("nvml:::power:device=4294967296"), PAPI_ENOEVNT, "no GPU");
    assert_fails(try_event("nvml:::power:device="), PAPI_ENOEVNT, "no GPU");
    assert_fails(try_event("nvml:::power:device=GPU-11"), PAPI_ENOEVNT, "several GPUs");
    assert_fails(try_event("nvml:::powr:device=0"), PAPI_ENOEVNT, "nvml:::power:device=0?");
    assert_fails(try_event("nvml:::Tesla_K40:device_0:power"), PAPI_ENOEVNT, "a NVIDIA_H100");
    assert_fails(try_event("nvml:::fan_speed"), PAPI_ENOEVNT, "this GPU lacks it");
    assert_fails(try_event("nvml:::gpm_sm_utilization:device=1"), PAPI_ENOEVNT, "lacks it");
}

TEST(what_is_listed_can_be_read) {
    use_standin();
    nvml->gpus[2].handle_error = NO_PERMISSION;
    nvml->gpus[1].lacks_instant_power = true;
    int component = info_of_component("nvml")->CmpIdx, code = PAPI_NATIVE_MASK, count = 0;
    for (int how = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, how, component) == PAPI_OK;
         how = PAPI_ENUM_EVENTS, count++) {
        int set = PAPI_NULL;
        long long value;
        assert_ok(PAPI_create_eventset(&set));
        assert_ok(PAPI_add_event(set, code));
        assert_ok(PAPI_start(set));
        assert_ok(PAPI_stop(set, &value));
    }
    /* Each has two names. The H100 lacks a fan; the V100 lacks GPM's nine and the instant power. */
    assert_int_equal(count, 2 * (41 + 32) + 7);
}

TEST(one_gpu_does_not_disable_the_others) {
    use_standin();
    nvml->gpus[0].handle_error = NO_PERMISSION;
    assert_contains(info_of_component("nvml")->partially_disabled_reason, "GPU 0: Insufficient");
    assert_fails(try_event("nvml:::power:device=0"), PAPI_EPERM, "ask for the GPU");
    nvml->gpus[1].milliwatts = 5;
    int sound = start_events("nvml", "power:device=1"), lost = start_events("nvml", "energy:all");
    nvml->gpus[2].read_error = GPU_IS_LOST;
    assert_reads(sound, 5);
    long long value;
    assert_fails(PAPI_read(lost, &value), PAPI_ECMP, "GPU 2: GPU is lost");
}

TEST(a_level_without_a_value_is_marked) {
    use_standin();
    int set = start_events("nvml", "temperature");
    nvml->gpus[0].read_error = TIMEOUT;
    long long value;
    double share;
    assert_ok(papillon_read_shares(set, &value, &share));
    assert_true(share == 0);
}

static void work(double cycles, double busy_cycles) {
    nvml->gpus[0].cycles += cycles;
    nvml->gpus[0].busy_cycles += busy_cycles;
    usleep(101000);
}

TEST(gpm_covers_the_whole_interval) {
    use_standin();
    nvml->gpus[0].cycles = 5000;
    int set = start_events("nvml", "gpm_sm_utilization", "gpm_tensor_utilization",
                           "gpm_memory_utilization");
    long long values[3];
    work(100, 100);
    assert_ok(PAPI_read(set, values));
    assert_true(real_value(values[0]) == 100);
    work(300, 60);
    assert_ok(PAPI_accum(set, values));
    assert_true(real_value(values[0]) == 40 && real_value(values[1]) == 20 &&
                real_value(values[2]) == 10);
    work(100, 8);
    assert_ok(PAPI_stop(set, values));
    assert_true(real_value(values[0]) == 8);

    double shares[3];
    long long began = PAPI_get_real_usec();
    assert_ok(PAPI_start(set));
    nvml->gpus[0].cycles++;
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(shares[0] == 0 || PAPI_get_real_usec() - began >= 100000);
}

static void shuts_down(void) { PAPI_shutdown(); }

TEST(the_power_limit_is_written_and_put_back) {
    use_standin();
    int set = start_events("nvml", "power", "power_management_limit:device=0",
                           "power_management_limit:device=1");
    assert_fails(PAPI_write(set, (long long[]){0, 300000, 700000}), PAPI_EPERM, "only root");
    nvml->may_set_limits = true;
    assert_fails(PAPI_write(set, (long long[]){0, 300000, 250}), PAPI_EINVAL, "200000 to 700000");
    assert_reads(set, 0, 700000, 700000);
    assert_ok(PAPI_write(set, (long long[]){0, 300000, 700000}));
    assert_ok(PAPI_write(set, (long long[]){0, 400000, 700000}));
    assert_reads(set, 0, 400000, 700000);
    assert_fails(PAPI_write(start_events("nvml", "power"), (long long[]){1}), PAPI_ENOSUPP, "only");
    assert_true(succeeds_in_child(shuts_down));
    nvml->gpus[1].limit = 500000; /* by someone else */
    PAPI_shutdown();
    assert_int_equal(nvml->gpus[0].limit, 700000);
    assert_int_equal(nvml->gpus[1].limit, 500000);
}

static void assert_disabled(const char *words) {
    assert_fails(try_event("nvml:::power"), PAPI_ECMP_DISABLED, words);
    assert_fails(try_event(H100 "power"), PAPI_ENOEVNT, words);
    PAPI_shutdown();
}

TEST(each_obstacle_has_its_remedy) {
    use_standin();
    nvml->init_error = DRIVER_NOT_LOADED;
    assert_disabled("Driver Not Loaded; load NVIDIA's kernel module");
    nvml->init_error = 0;
    nvml->count = 0;
    assert_disabled("sees no GPU");
    setenv("PAPI_NVML_MAIN", "/missing/libnvidia-ml.so", true);
    assert_disabled("PAPI_NVML_MAIN leads to a library that does not load");
    setenv("PAPI_NVML_MAIN", "libm.so.6", true);
    assert_disabled("is not NVML");
}

TEST(the_manifest_comes_before_the_variables) {
    use_standin();
    write_file("toolkit/lib64/note", "%s", "");
    const char *standin = getenv("PAPI_NVML_MAIN");
    assert_true(standin && symlink(standin, "toolkit/lib64/libnvidia-ml.so.1") == 0);
    setenv("PAPI_NVML_MAIN", " ", true);
    setenv("PAPI_CUDA_ROOT", " toolkit/\r", true);
    assert_ok(try_event("nvml:::power"));
    assert_int_equal(nvml->users, 1);
    PAPI_shutdown();

    setenv("PAPI_NVML_MAIN", "/missing", true);
    write_file("site.yaml", "components:\n- {name: nvml, options: {cuda_root: toolkit}}\n");
    setenv("PAPI_MANIFEST_PATH", "site.yaml", true);
    assert_ok(try_event("nvml:::power"));
}

TEST(other_programs_load_none_of_it) {
    use_standin();
    try_event("perf::PAGE-FAULTS");
    assert_returns(try_event("no_such_event"), PAPI_ENOEVNT);
    try_event("PAPI_TOT_CYC");
    assert_null(dlopen(build_path("stage/lib/papi/nvml.so"), RTLD_LAZY | RTLD_NOLOAD));
    assert_null(dlopen(build_path("stage/lib/papi/cuda.so"), RTLD_LAZY | RTLD_NOLOAD));
    assert_int_equal(nvml->users, 0);
}

#define CASE(test) cmocka_unit_test_teardown(test, leave_nothing)

int main(void) {
    const struct CMUnitTest tests[] = {CASE(other_programs_load_none_of_it),
                                       CASE(papis_names_and_ours_give_the_same),
                                       CASE(energy_and_throttled_time_are_counters),
                                       CASE(all_gpus_add_up),
                                       CASE(a_uuid_names_a_gpu_whatever_cuda_sees),
                                       CASE(wrong_names_are_explained),
                                       CASE(what_is_listed_can_be_read),
                                       CASE(one_gpu_does_not_disable_the_others),
                                       CASE(a_level_without_a_value_is_marked),
                                       CASE(gpm_covers_the_whole_interval),
                                       CASE(the_power_limit_is_written_and_put_back),
                                       CASE(each_obstacle_has_its_remedy),
                                       CASE(the_manifest_comes_before_the_variables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
