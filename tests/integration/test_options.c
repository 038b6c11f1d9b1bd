/* The options that belong to no set, and what threads share. */
#include "support/check.h"
#include "support/faults.h"
#include "support/named_set.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

TEST(each_option_agrees_with_its_own_call) {
    int set = create_fault_set();
    PAPI_option_t value;
    assert_int_equal(PAPI_get_opt(PAPI_LIB_VERSION, NULL), PAPI_VERSION);
    assert_int_equal(PAPI_get_opt(PAPI_MAX_CPUS, NULL), sysconf(_SC_NPROCESSORS_ONLN));
    assert_int_equal(PAPI_get_opt(PAPI_CLOCKRATE, NULL), PAPI_get_hardware_info()->cpu_max_mhz);
    assert_int_equal(PAPI_get_opt(PAPI_MAX_HWCTRS, NULL), PAPI_get_component_info(0)->num_cntrs);
    assert_int_equal(PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL), 512);
    assert_int_equal(PAPI_get_opt(PAPI_DEFGRN, NULL), PAPI_GRN_THR);
    assert_ok(PAPI_get_opt(PAPI_HWINFO, &value));
    assert_ptr_equal(value.hw_info, PAPI_get_hardware_info());
    assert_ok(PAPI_get_opt(PAPI_EXEINFO, &value));
    assert_contains(value.exe_info->fullname, "test_options");
    assert_ok(PAPI_get_opt(PAPI_SHLIBINFO, &value));
    assert_true(value.shlib_info->count > 2);
    assert_ok(PAPI_get_opt(PAPI_COMPONENTINFO, &value));
    assert_string_equal(value.cmp_info->name, "perf_event");
    assert_ok(PAPI_get_opt(PAPI_PRELOAD, &value));
    assert_string_equal(value.preload.lib_preload_env, "LD_PRELOAD");

    value.granularity = (PAPI_granularity_option_t){0, set, 0};
    assert_ok(PAPI_get_opt(PAPI_GRANUL, &value));
    assert_int_equal(value.granularity.granularity, PAPI_GRN_THR);
    value.attach.eventset = set;
    assert_int_equal(PAPI_get_opt(PAPI_DETACH, &value), 1);
    assert_ok(PAPI_attach(set, (unsigned long)getpid()));
    assert_int_equal(PAPI_get_opt(PAPI_ATTACH, &value), 1);
    assert_int_equal(value.attach.tid, getpid());
    assert_int_equal(PAPI_get_opt(PAPI_CPU_ATTACH, &value), 0);
}

TEST(what_is_set_comes_back) {
    create_fault_set();
    PAPI_option_t value = {.defdomain = {0, 0, PAPI_DOM_KERNEL}};
    const PAPI_component_info_t *info = PAPI_get_component_info(0);
    assert_ok(PAPI_set_opt(PAPI_DEFDOM, &value));
    assert_int_equal(info->default_domain, PAPI_DOM_KERNEL);
    assert_ok(PAPI_set_opt(PAPI_DEFGRN, &(PAPI_option_t){.defgranularity = {0, 0, PAPI_GRN_SYS}}));
    assert_int_equal(info->default_granularity, PAPI_GRN_SYS);
    assert_ok(PAPI_set_opt(PAPI_DEF_ITIMER_NS, &(PAPI_option_t){.itimer.ns = 5000000}));
    assert_ok(PAPI_get_opt(PAPI_DEF_ITIMER, &value));
    assert_true(value.itimer.ns == 5000000 && value.itimer.itimer_sig == info->hardware_intr_sig);
    assert_ok(PAPI_set_opt(PAPI_DEF_MPX_NS, &(PAPI_option_t){.multiplex.ns = 7000}));
    assert_returns(PAPI_set_opt(PAPI_DEF_MPX_NS, &(PAPI_option_t){.multiplex.ns = -1}),
                   PAPI_EINVAL);
    assert_ok(PAPI_get_opt(PAPI_DEF_MPX_NS, &value));
    assert_int_equal(value.multiplex.ns, 7000);
    assert_returns(PAPI_set_opt(PAPI_DATA_ADDRESS, &value), PAPI_ENOSUPP);
}

static int reported, reports;

static int on_error(int code) {
    reported = code;
    return ++reports;
}

TEST(a_failure_is_reported_once_and_an_expected_one_never) {
    int set = create_fault_set(), code = PAPI_PRESET_MASK;
    assert_ok(PAPI_set_opt(PAPI_DEBUG, &(PAPI_option_t){.debug = {PAPI_VERB_ECONT, on_error}}));
    while (PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL) == PAPI_OK) continue;
    PAPI_get_component_info(0);
    assert_int_equal(reports, 0);
    PAPI_add_named_event(set, "no such event");
    assert_true(reports == 1 && reported == PAPI_ENOEVNT);

    char printed[256] = "";
    int saved = dup(STDERR_FILENO), file = open("errors", O_CREAT | O_RDWR, 0600);
    dup2(file, STDERR_FILENO);
    PAPI_set_opt(PAPI_DEBUG, &(PAPI_option_t){.debug = {PAPI_VERB_ESTOP, NULL}});
    PAPI_stop(set, NULL);
    PAPI_set_debug(PAPI_QUIET);
    PAPI_start(PAPI_NULL);
    off_t one_line = lseek(file, 0, SEEK_CUR);
    PAPI_set_debug(PAPI_VERB_ECONT);
    for (int i = 0; i < 1000; i++) PAPI_stop(set, NULL);
    PAPI_set_debug(PAPI_QUIET);
    dup2(saved, STDERR_FILENO);
    assert_int_equal(lseek(file, 0, SEEK_CUR) / one_line, 1 + 100);
    assert_true(pread(file, printed, sizeof printed - 1, 0) > 0);
    assert_contains(printed, "call PAPI_start first\n");
    assert_null(strstr(printed, "handle"));
}

static pthread_barrier_t listed;

static void *keep_data(void *data) {
    PAPI_set_thr_specific(PAPI_USR2_TLS, data);
    pthread_barrier_wait(&listed);
    pthread_barrier_wait(&listed);
    return NULL;
}

TEST(one_thread_sees_the_data_of_all) {
    create_fault_set();
    assert_ok(PAPI_thread_init(pthread_self));
    pthread_t other;
    PAPI_thread_id_t ids[4];
    void *data[4];
    PAPI_all_thr_spec_t all = {4, ids, data};
    pthread_barrier_init(&listed, NULL, 2);
    pthread_create(&other, NULL, keep_data, &all);
    pthread_barrier_wait(&listed);
    int result = PAPI_get_thr_specific(PAPI_USR2_TLS | PAPI_TLS_ALL_THREADS, (void **)&all);
    pthread_barrier_wait(&listed);
    pthread_join(other, NULL);
    assert_true(result == PAPI_OK && all.num == 2);
    assert_true(ids[0] == pthread_self() && data[0] == NULL);
    assert_true(ids[1] == other && data[1] == &all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHUT_DOWN_AFTER(each_option_agrees_with_its_own_call),
        SHUT_DOWN_AFTER(what_is_set_comes_back),
        SHUT_DOWN_AFTER(a_failure_is_reported_once_and_an_expected_one_never),
        SHUT_DOWN_AFTER(one_thread_sees_the_data_of_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
