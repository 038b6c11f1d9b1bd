/* The io and net plugins, against the running kernel. */
#include "support/check.h"
#include "support/named_set.h"
#include "support/sandbox.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static char bytes[4096];

static int start_io(void) {
    if (access("/proc/self/io", R_OK) != 0) skip();
    return start_events("io", "wchar", "syscw", "rchar", "syscr");
}

TEST(file_traffic_is_counted_exactly) {
    int file = open("data", O_RDWR | O_CREAT, 0600), set = start_io();
    for (int i = 0; i < 25; i++) assert_int_equal(write(file, bytes, 4000), 4000);
    assert_reads(set, 100000, 25, 0, 0);
    assert_int_equal(pread(file, bytes, 123, 0), 123);
    assert_reads(set, 100000, 25, 123, 1);
    assert_ok(PAPI_reset(set));
    int other = start_io(); /* opening it reads the figures too */
    for (int i = 0; i < 100; i++) assert_reads(other, 0, 0, 0, 0);
    assert_reads(set, 0, 0, 0, 0);
    close(file);
}

/* ---- Readers that overlap: nothing happens meanwhile, so each must read 0 ---- */

static _Thread_local int own_set = PAPI_NULL;
static atomic_int wrong_readings, handler_calls;

static void expect_zeros(void) {
    long long values[4] = {0};
    if (PAPI_read(own_set, values) != PAPI_OK || values[0] || values[1] || values[2] || values[3])
        wrong_readings++;
}

static void on_alarm(__attribute__((unused)) int signal) {
    if (own_set == PAPI_NULL) return;
    expect_zeros();
    handler_calls++;
}

static void *read_amid_alarms(void *set) {
    own_set = *(int *)set;
    for (int i = 0; i < 500 || handler_calls < 50; i++) expect_zeros();
    own_set = PAPI_NULL;
    return NULL;
}

static void read_in_two_threads(int first, int second) {
    wrong_readings = handler_calls = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, read_amid_alarms, &second), 0);
    read_amid_alarms(&first);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    pthread_join(thread, NULL);
    assert_int_equal(wrong_readings, 0);
}

TEST(io_hides_its_reads_from_other_threads_and_handlers) {
    int first = start_io(), second = start_io();
    read_in_two_threads(first, second);
}

TEST(loopback_traffic_is_counted_exactly) {
    enum { PACKETS = 20, PAYLOAD = 1000, SENT = PACKETS * (PAYLOAD + 28) }; /* with IP and UDP */
    need_sandbox();
    struct sockaddr_in self = {AF_INET, htons(5000), {htonl(INADDR_LOOPBACK)}, {0}};
    int udp = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(bind(udp, &self, sizeof self), 0);
    int set = start_events("net", "lo:tx:bytes", "lo:rx:bytes", "lo:tx:packets", "lo:rx:dropped");
    for (int i = 0; i < PACKETS; i++) {
        assert_int_equal(sendto(udp, bytes, PAYLOAD, 0, &self, sizeof self), PAYLOAD);
        assert_int_equal(recv(udp, bytes, sizeof bytes, 0), PAYLOAD);
    }
    close(udp);
    assert_reads(set, SENT, SENT, PACKETS, 0);
    assert_ok(PAPI_reset(set));
    read_in_two_threads(set, start_events("net", "lo:rx:packets"));
}

int main(void) {
    enter_sandbox();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(file_traffic_is_counted_exactly, shut_library_down),
        cmocka_unit_test_teardown(io_hides_its_reads_from_other_threads_and_handlers,
                                  shut_library_down),
        cmocka_unit_test_teardown(loopback_traffic_is_counted_exactly, shut_library_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
