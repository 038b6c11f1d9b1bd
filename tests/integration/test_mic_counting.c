/* The mic component with working devices. */
#include "support/check.h"
#include "support/mic.h"
#include "support/named_set.h"
#include "support/places.h"
#include "support/sandbox.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORK "mic0:dials:::WORK"

static long long bits(double real) {
    long long integer;
    memcpy(&integer, &real, sizeof integer);
    return integer;
}

TEST(start_read_reset_accum_and_stop_span_devices) {
    set_dials("mic0", "1000 0 1.5 20");
    set_dials("mic1", "5000000000000000000 0 0 0");
    int set = start_events("mic", WORK, "mic1:dials:::WORK", "mic0:dials:::JOULES", "MIC0:heat");
    set_dials("mic0", "1007 0 4 21.5");
    set_dials("mic1", "5000000005000000001 0 0 0");
    assert_reads(set, 7, 5000000001, bits(2.5), bits(21.5));
    assert_ok(PAPI_reset(set));
    set_dials("mic0", "1010 0 4.25 19");
    long long values[] = {100, 100, bits(1), 0};
    assert_ok(PAPI_accum(set, values));
    assert_memory_equal(values, ((long long[]){103, 100, bits(1.25), bits(19)}), sizeof values);
    set_dials("mic0", "1011 0 5 18");
    assert_ok(PAPI_stop(set, values));
    assert_memory_equal(values, ((long long[]){1, 0, bits(0.75), bits(18)}), sizeof values);

    set_dials("mic0", "2000 0 50 18");
    assert_ok(PAPI_add_named_event(set, "mic:::mic0:dials:::GOOD"));
    assert_ok(PAPI_start(set));
    set_dials("mic0", "2002 9 50.5 17");
    assert_reads(set, 2, 0, bits(0.5), bits(17), 9);
    assert_int_equal(connections_to("mic0"), 1);
}

TEST(a_ratio_covers_the_time_since_the_hosts_reset) {
    int set = start_events("mic", "mic0:dials:::GOOD_PERC");
    set_dials("mic0", "100 100 0 0");
    assert_reads(set, bits(100));
    assert_ok(PAPI_reset(set));
    set_dials("mic0", "200 125 0 0");
    assert_reads(set, bits(25));
}

TEST(a_level_that_is_unavailable_on_the_device_is_so_on_the_host) {
    set_dials("mic0", "0 0 0 -1");
    int set = start_events("mic", WORK, "mic0:dials:::HEAT");
    long long values[2];
    double shares[2];
    set_dials("mic0", "3 0 0 -1");
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(values[0] == 3 && shares[0] == 1 && shares[1] == 0);
    set_dials("mic0", "4 0 0 20");
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(values[1] == bits(20) && shares[1] == 1);
    set_dials("mic0", "5 0 0 -1");
    assert_ok(PAPI_stop(set, values));
    assert_true(values[0] == 5 && values[1] == bits(20));
    assert_ok(papillon_read_shares(set, values, shares));
    assert_true(values[0] == 5 && shares[1] == 0);
}

TEST(a_value_of_an_interval_is_refused_since_no_reset_reaches_it) {
    int set = start_events("mic", WORK);
    assert_ok(PAPI_stop(set, NULL));
    assert_fails(PAPI_add_named_event(set, "mic:::mic0:dials:::PEAK"), PAPI_ENOSUPP,
                 "PEAK is a value of an interval");
}

TEST(units_scale_and_notes_survive) {
    const PAPI_event_info_t *info = info_of_event("mic:::" WORK);
    assert_string_equal(info->long_descr, "Work that was done.");
    assert_string_equal(info->note, "Roughly.");
    assert_string_equal(info->units, "0.5 kB");
    double scale;
    const char *unit;
    assert_ok(papillon_event_scale((int)info->event_code, &scale, &unit));
    assert_true(scale == 0.5);
    assert_string_equal(unit, "kB");
    info = info_of_event("mic:::mic0:dials:::HEAT");
    assert_int_equal(info->value_type, PAPI_VALUETYPE_ABSOLUTE);
    assert_int_equal(info->data_type, PAPI_DATATYPE_FP64);
}

TEST(a_refused_event_leaves_the_set_as_it_was) {
    int set = start_events("mic", WORK);
    assert_ok(PAPI_stop(set, NULL));
    assert_fails(PAPI_add_named_event(set, "mic:::mic0:dials:::GOOD_AND_LOCKED"), PAPI_EPERM,
                 "this dial is locked");
    assert_fails(PAPI_add_named_event(set, "mic:::mic0:dials:::WROK"), PAPI_ENOEVNT,
                 "mic0: dials has no event called \"WROK\"");
    assert_fails(PAPI_add_named_event(set, "mic:::mic0"), PAPI_EINVAL, "mic:::DEVICE:EVENT");
    assert_fails(PAPI_add_named_event(set, "mic:::mic0:mic:::mic1:WORK"), PAPI_ECMP_DISABLED,
                 "mic0: the mic component is disabled");
    assert_ok(PAPI_add_named_event(set, "mic:::mic0:dials:::JOULES"));
    assert_ok(PAPI_start(set));
    set_dials("mic0", "3 4 5 6");
    assert_reads(set, 3, bits(5));
}

TEST(a_failed_read_on_the_device_keeps_the_connection) {
    int set = start_events("mic", WORK);
    unlink("mic0.dials");
    assert_fails(PAPI_read(set, (long long[1]){0}), PAPI_ESYS, "mic0: the dials are gone");
    set_dials("mic0", "8 0 0 0");
    assert_reads(set, 8);
}

TEST(nothing_connects_before_a_device_is_named) {
    int code;
    assert_int_equal(info_of_component("mic")->disabled, 0);
    assert_fails(PAPI_event_name_to_code("no_such_event", &code), PAPI_ENOEVNT, "unknown event");
    assert_fails(PAPI_event_name_to_code("mic:::mic2:WORK", &code), PAPI_ENOEVNT,
                 "there is no device mic2; the devices are: mic0 mic1");
    assert_int_equal(connections_to("mic0"), 0);
    assert_fails(PAPI_event_name_to_code("mic:::mic0:$(touch made);touch made", &code),
                 PAPI_ENOEVNT, "unknown event \"$(touch made);touch made\"");
    assert_int_equal(access("made", F_OK), -1);
    assert_int_equal(connections_to("mic1"), 0);
}

/* tee logs a request only after it has passed it on, so the log is complete once it has ended. */
static long bytes_of_requests(void) {
    pid_t agent = agent_of("mic0");
    PAPI_shutdown();
    assert_ends(agent);
    struct stat log;
    assert_return_code(stat("requests", &log), errno);
    return log.st_size;
}

static long bytes_for_reads(int reads) {
    use_two_devices(NULL);
    set_login("mic0", "tee requests | \"$@\"; exit");
    int set = start_events("mic", WORK, "mic0:GOOD", "mic0:MANY_1_");
    while (reads-- > 0) assert_reads(set, 0, 0, 0);
    return bytes_of_requests();
}

enum { SMALL_REQUEST = 16 };

TEST(a_read_is_one_request) {
    assert_int_equal(bytes_for_reads(10) - bytes_for_reads(0), 10 * SMALL_REQUEST);
}

TEST(the_listing_is_whole_and_batched) {
    use_devices("devices: mic0, timeout: 60");
    set_login("mic0", "tee requests | \"$@\"; exit");
    int code = PAPI_NATIVE_MASK, mic = PAPI_get_component_index("mic"), many = 0;
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, mic) == PAPI_OK;
         step = PAPI_ENUM_EVENTS) {
        static PAPI_event_info_t info;
        char expected[64];
        assert_ok(PAPI_get_event_info(code, &info));
        if (!strstr(info.symbol, "MANY")) continue;
        int mask = code;
        assert_ok(PAPI_enum_cmp_event(&mask, PAPI_NTV_ENUM_UMASKS, mic));
        assert_ok(PAPI_get_event_info(mask, &info));
        snprintf(expected, sizeof expected, "mic:::mic0:dials:::MANY_%d_:HALF", many++);
        assert_string_equal(info.symbol, expected);
        assert_string_equal(info.long_descr, ", masks:One half.");
        assert_returns(PAPI_enum_cmp_event(&mask, PAPI_NTV_ENUM_UMASKS, mic), PAPI_ENOEVNT);
    }
    assert_int_equal(many, 1500);
    assert_in_range(bytes_of_requests() / SMALL_REQUEST, 3, 300);
}

enum { THREADS = 6 };
static pthread_barrier_t in_step;

/* Returns NULL if all went well. The threads look one computed event up at the same moment. */
static void *count_in_thread(void *device) {
    char work[64], share[64];
    snprintf(work, sizeof work, "mic:::%s:WORK", (char *)device);
    snprintf(share, sizeof share, "mic:::%s:GOOD_PERC", (char *)device);
    int set = PAPI_NULL;
    pthread_barrier_wait(&in_step);
    int result = PAPI_create_eventset(&set);
    if (result == PAPI_OK) result = PAPI_add_named_event(set, share);
    if (result == PAPI_OK) result = PAPI_add_named_event(set, work);
    if (result == PAPI_OK) result = PAPI_start(set);
    pthread_barrier_wait(&in_step);
    pthread_barrier_wait(&in_step);
    long long values[2], expected = strcmp(device, "mic0") == 0 ? 40 : 80;
    for (int i = 0; result == PAPI_OK && i < 50; i++)
        if ((result = PAPI_read(set, values)) == PAPI_OK &&
            (values[1] != expected || values[0] != bits(25)))
            return strdup("a count is wrong");
    return result == PAPI_OK ? NULL : strdup(papillon_error_detail());
}

TEST(threads_share_one_connection_to_each_device) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&in_step, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_in_thread, i % 2 ? "mic1" : "mic0");
    pthread_barrier_wait(&in_step);
    pthread_barrier_wait(&in_step);
    set_dials("mic0", "40 10 0 0");
    set_dials("mic1", "80 20 0 0");
    pthread_barrier_wait(&in_step);
    void *problems[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], &problems[i]);
    for (int i = 0; i < THREADS; i++) require(!problems[i], "%s", (char *)problems[i]);
    assert_int_equal(connections_to("mic0") + connections_to("mic1"), 2);
}

static int set_in_handler;
static pid_t stopped_agent;
static volatile sig_atomic_t refusals;

static void read_and_wake_agent(int number) {
    (void)number;
    if (refusals || PAPI_read(set_in_handler, (long long[1]){0}) != PAPI_ECMP) return;
    refusals += strstr(papillon_error_detail(), "mic0: a signal handler cannot") != NULL;
    kill(stopped_agent, SIGCONT);
}

TEST(a_handler_that_interrupts_a_read_is_refused) {
    set_in_handler = start_events("mic", WORK);
    set_dials("mic0", "5 0 0 0");
    kill(stopped_agent = agent_of("mic0"), SIGSTOP);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = read_and_wake_agent}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100000}, {0, 100000}}, NULL);
    assert_reads(set_in_handler, 5);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    assert_int_equal(refusals, 1);
}

static void assert_succeeds(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

TEST(a_forked_child_has_its_own_connection_and_its_agent_exits_with_it) {
    int set = start_events("mic", WORK);
    set_dials("mic0", "30 0 0 0");
    pid_t parents_agent = agent_of("mic0"), child = fork();
    if (child == 0) {
        long long value = -1;
        _exit(PAPI_start(set) != PAPI_OK || PAPI_read(set, &value) != PAPI_OK || value != 0);
    }
    assert_succeeds(child);
    assert_int_not_equal(agent_of("mic0"), parents_agent);
    assert_ends(agent_of("mic0"));
    assert_reads(set, 30);
}

TEST(closed_standard_streams_do_not_become_the_connection) {
    pid_t child = fork();
    if (child == 0) {
        for (int stream = 0; stream <= 2; stream++) close(stream);
        _exit(PAPI_query_named_event("mic:::" WORK) != PAPI_OK ||
              dup2(0, 0) + dup2(1, 1) + dup2(2, 2) != -3);
    }
    assert_succeeds(child);
}

TEST(the_application_gets_no_child_and_no_sigchld) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    int descriptors = count_open_descriptors();
    start_events("mic", WORK);
    assert_int_equal(waitpid(-1, NULL, WNOHANG | __WALL), -1);
    PAPI_shutdown();
    assert_ends(agent_of("mic0"));
    assert_int_equal(sigtimedwait(&signals, NULL, &(struct timespec){0, 0}), -1);
    assert_int_equal(count_open_descriptors(), descriptors);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

TEST(cards_are_found_and_their_power_is_read_beside_another_component) {
    cover_folder("/sys/class");
    write_file("/sys/class/mic/mic0/state", "online\n");
    write_file("/sys/class/mic/mic0/family", "x100\n");
    write_file("/sys/class/mic/mic1/state", "ready\n");
    write_file("/sys/class/mic/mic10/state", "online\n");
    write_file("/sys/class/mic/mic2/state", "online\n");
    write_file("/sys/class/mic/ctrl/dev", "1:1\n");
    write_file("/sys/class/micras/power",
               "101\n102\n103\n104\n105\n106\n107\n1 2 3\n4 5 6\n7 8 9\n");
    use_devices("devices: 'dpu, MIC0', timeout: 60");
    char *const *names = info_of_component("mic")->pmu_names;
    for (const char **name = (const char *[]){"mic0", "mic1", "mic2", "mic10", "dpu", NULL}; *name;)
        assert_string_equal(*names++, *name++);
    assert_null(*names);
    assert_contains(info_of_event("mic:::mic0")->long_descr, "family x100");

    int set = start_events("mic", "mic0:micpower:::tot0", WORK, "mic0:micpower:::vddg:volt");
    set_dials("mic0", "12 0 0 0");
    assert_reads(set, 101, 12, 6);
    assert_string_equal(info_of_event("mic:::mic0:micpower:::tot0")->units, "uW");

    assert_fails(PAPI_query_named_event("mic:::mic1:WORK"), PAPI_ECMP,
                 "mic1: the card is offline: its state is `ready`");
    assert_int_equal(connections_to("mic1"), 0);
    char diagnosis[4096];
    assert_ok(papillon_diagnose(PAPI_get_component_index("mic"), diagnosis, sizeof diagnosis));
    assert_contains(diagnosis, "micctrl --boot --wait mic1");
    write_file("/sys/class/mic/mic1/state", "online\n");
    assert_ok(PAPI_query_named_event("mic:::mic1:WORK"));
}

#define WITH_DEVICES(test) cmocka_unit_test_setup_teardown(test, use_two_devices, shut_library_down)

int main(void) {
    enter_sandbox();
    const struct CMUnitTest tests[] = {
        WITH_DEVICES(start_read_reset_accum_and_stop_span_devices),
        WITH_DEVICES(a_ratio_covers_the_time_since_the_hosts_reset),
        WITH_DEVICES(a_level_that_is_unavailable_on_the_device_is_so_on_the_host),
        WITH_DEVICES(a_value_of_an_interval_is_refused_since_no_reset_reaches_it),
        WITH_DEVICES(units_scale_and_notes_survive),
        WITH_DEVICES(a_refused_event_leaves_the_set_as_it_was),
        WITH_DEVICES(a_failed_read_on_the_device_keeps_the_connection),
        WITH_DEVICES(nothing_connects_before_a_device_is_named),
        WITH_DEVICES(a_read_is_one_request),
        WITH_DEVICES(the_listing_is_whole_and_batched),
        WITH_DEVICES(threads_share_one_connection_to_each_device),
        WITH_DEVICES(a_handler_that_interrupts_a_read_is_refused),
        WITH_DEVICES(a_forked_child_has_its_own_connection_and_its_agent_exits_with_it),
        WITH_DEVICES(closed_standard_streams_do_not_become_the_connection),
        WITH_DEVICES(the_application_gets_no_child_and_no_sigchld),
        WITH_DEVICES(cards_are_found_and_their_power_is_read_beside_another_component)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
