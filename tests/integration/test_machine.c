/* Timers, and what the library says of this process and this machine. */
#include "support/check.h"
#include "support/child.h"
#include "support/named_set.h"
#include "support/workload.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static long long now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* The timer, in nanoseconds per `tick`, lies between two readings of the kernel's clock. */
static void assert_follows(long long (*timer)(void), clockid_t clock, double tick) {
    double before = (double)now(clock), ticks = (double)timer(), after = (double)now(clock);
    require(before <= (ticks + 1) * tick && ticks * tick <= after, "%f is not in %f..%f",
            ticks * tick, before, after);
}

static const PAPI_address_map_t *library_named(const char *part) {
    const PAPI_shlib_info_t *libraries = PAPI_get_shared_lib_info();
    require(libraries, "%s", papillon_error_detail());
    for (int i = 0; i < libraries->count; i++)
        if (strstr(libraries->map[i].name, part)) return &libraries->map[i];
    return NULL;
}

TEST(timers_work_before_init) {
    long long cycles = PAPI_get_real_cyc();
    spin_milliseconds(3);
    assert_follows(PAPI_get_real_nsec, CLOCK_MONOTONIC, 1);
    assert_follows(PAPI_get_real_usec, CLOCK_MONOTONIC, 1000);
    assert_follows(PAPI_get_virt_nsec, CLOCK_THREAD_CPUTIME_ID, 1);
    assert_follows(PAPI_get_virt_usec, CLOCK_THREAD_CPUTIME_ID, 1000);
    assert_true(PAPI_get_real_cyc() - cycles > 300000); /* 3 ms at 100 MHz */
    assert_true(PAPI_get_virt_cyc() > 300000);
}

TEST(hwloc_is_loaded_only_for_hardware_info) {
    assert_returns(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_null(library_named("libhwloc"));
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    require(hardware, "%s", papillon_error_detail());
    assert_non_null(library_named("libhwloc"));
    assert_ptr_equal(PAPI_get_hardware_info(), hardware);
    assert_int_equal(hardware->totalcpus, sysconf(_SC_NPROCESSORS_ONLN));
    assert_int_not_equal(hardware->vendor, PAPI_VENDOR_UNKNOWN);
    assert_in_range(hardware->cpu_min_mhz, 1, hardware->cpu_max_mhz);
    assert_follows(PAPI_get_virt_cyc, CLOCK_THREAD_CPUTIME_ID, 1000.0 / hardware->cpu_max_mhz);
}

#define assert_within(address, map, part)                                                          \
    assert_in_range((uintptr_t)(address), (uintptr_t)(map)->part##_start,                          \
                    (uintptr_t)(map)->part##_end - 1)

TEST(address_maps_hold_known_symbols) {
    static int initialised = 1, zeroed;
    const PAPI_exe_info_t *program = PAPI_get_executable_info();
    require(program, "%s", papillon_error_detail());
    assert_string_equal(program->address_info.name, "test_machine");
    assert_int_equal(access(program->fullname, X_OK), 0);
    assert_within(now, &program->address_info, text);
    assert_within(&initialised, &program->address_info, data);
    assert_within(&zeroed, &program->address_info, bss);
    const PAPI_address_map_t *library = library_named("libpapi.so");
    require(library, "libpapi is not listed");
    assert_within(dlsym(RTLD_NEXT, "PAPI_get_real_nsec"), library, text);
    assert_null(library_named("test_machine"));
}

TEST(memory_use_follows_a_mapping) {
    enum { KIB = 65536 };
    PAPI_dmem_info_t before, after;
    assert_ok(PAPI_get_dmem_info(&before));
    void *block = mmap(NULL, KIB * 1024, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    assert_ok(PAPI_get_dmem_info(&after));
    munmap(block, KIB * 1024);
    /* A sanitizer's allocator may grow meanwhile, and the kernel's resident count lags. */
    assert_in_range(after.size - before.size, KIB, KIB + 4096);
    assert_in_range(after.heap - before.heap, KIB, KIB + 4096);
    assert_in_range(after.resident - before.resident, KIB * 3 / 4, KIB * 5 / 4);
    assert_in_range(after.shared, 1, after.resident - KIB / 2);
    assert_int_equal(after.pagesize, getpagesize());
    assert_fails(PAPI_get_dmem_info(NULL), PAPI_EINVAL, "null");
}

static int cpu_number(void *cpus, int device, PAPI_dev_attr_e attribute) {
    int value = -1;
    assert_ok(PAPI_get_dev_attr(cpus, device, attribute, &value));
    return value;
}

TEST(devices_are_those_that_hwloc_finds) {
    void *type, *cpus;
    int seen = 0, count;
    assert_returns(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &type), PAPI_ENOINIT);
    assert_int_equal(info_of_component("sysdetect")->disabled, 0);
    /* In bytes, since hwloc's versions differ in their units. */
    setenv("HWLOC_SYNTHETIC",
           "pack:2 numa:2(memory=8589934592) l3:1(size=33554432) l2:3(size=1048576) "
           "l1d:1(size=49152) l1i:1(size=32768) core:1 pu:2",
           1);
    for (; PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &type) == PAPI_OK; seen++) {
        assert_ok(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count));
        assert_int_equal(count, seen == PAPI_DEV_TYPE_ID__CPU);
    }
    unsetenv("HWLOC_SYNTHETIC");
    assert_int_equal(seen, PAPI_DEV_TYPE_ID__MAX_NUM);
    assert_ok(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CPU, &cpus));
    assert_returns(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CPU, &type), PAPI_EINVAL);

    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT), 2);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT), 4);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT), 6);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT), 24);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE), 32 << 10);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_L1D_CACHE_LINE_COUNT), 768);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_L2U_CACHE_LINE_SIZE), 64);
    assert_int_equal(cpu_number(cpus, 0, PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_SIZE), 32 << 20);
    assert_int_equal(cpu_number(cpus, 3, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE), 8192);
    assert_int_equal(cpu_number(cpus, 3, PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA), 6);
    assert_int_equal(cpu_number(cpus, 13, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY), 2);

    PAPI_dev_attr_e memory = PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE;
    assert_fails(PAPI_get_dev_attr(cpus, 4, memory, &count), PAPI_EINVAL, "0 to 3");
    assert_fails(PAPI_get_dev_attr(&count, 0, memory, &count), PAPI_EINVAL, "handle");
    assert_fails(PAPI_get_dev_attr(cpus, 0, memory, NULL), PAPI_EINVAL, "null");
    assert_fails(PAPI_get_dev_attr(cpus, 0, PAPI_DEV_ATTR__CUDA_UINT_SM_COUNT, &count),
                 PAPI_ENOSUPP, "no attribute of a CPU");
}

static void needs_hardware_info(void) { child_needs(PAPI_get_hardware_info()); }

static void *ask_for_hardware_info(void *unused) {
    needs_hardware_info();
    return unused;
}

static void fork_during_the_first_description(void) {
    pthread_t thread;
    child_needs(pthread_create(&thread, NULL, ask_for_hardware_info, NULL) == 0);
    while (!library_named("libhwloc")) usleep(100);
    child_needs(succeeds_in_child(needs_hardware_info));
    pthread_join(thread, NULL);
}

/* In a child, since only a process's first call describes anything. */
TEST(a_child_forked_meanwhile_gets_hardware_info) {
    assert_true(succeeds_in_child(fork_during_the_first_description));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_work_before_init),
        cmocka_unit_test(a_child_forked_meanwhile_gets_hardware_info),
        cmocka_unit_test_teardown(hwloc_is_loaded_only_for_hardware_info, shut_library_down),
        cmocka_unit_test(address_maps_hold_known_symbols),
        cmocka_unit_test(memory_use_follows_a_mapping),
        cmocka_unit_test_teardown(devices_are_those_that_hwloc_finds, shut_library_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
