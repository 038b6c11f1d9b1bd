/* Each fault of a device gives an error that names it, and harms nothing else. SIGPIPE keeps its
 * default action throughout. test_mic_counting has the card that is offline. */
#include "support/check.h"
#include "support/child.h"
#include "support/mic.h"
#include "support/named_set.h"
#include "support/places.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORK "mic:::mic0:dials:::WORK"
#define GREET "echo PAPI-MIC-AGENT 1; head -c 1 >/dev/null; "
/* `size` and `sequence` are the last bytes of those fields, as for printf. */
#define HEADER(size, sequence) "printf '\\0\\0\\0" size "\\0\\0\\0" sequence "\\0\\0\\0\\0'; "
#define HANG "exec sleep 600"

static void assert_no_child(void) { assert_int_equal(waitpid(-1, NULL, WNOHANG | __WALL), -1); }

static const struct fault {
    const char *name, *login, *cause;
} faults[] = {
    {"refused login", "echo 'Permission denied (publickey).' >&2; exit 255",
     "It said: Permission denied (publickey)."},
    {"missing agent", "PATH=/nowhere", "papi_mic_agent: not found"},
    {"agent that cannot start", "PAPI_DISABLE_COMPONENTS=typo; export PAPI_DISABLE_COMPONENTS",
     "papi_mic_agent: cannot start the library"},
    {"another version", "echo PAPI-MIC-AGENT 2; " HANG, "protocol version 2"},
    {"login banner", "printf 'Welcome, 100%%s\\033!\\n'", "login banner or other text"},
    {"endless banner", "exec yes Welcome", "\"Welcome Welcome"},
    {"much on standard error", "yes warning | head -c 600000 >&2; echo the end >&2; exit",
     "warning the end"},
    {"no reply", GREET "exit", "the agent has ended"},
    {"truncated header", GREET "printf '\\0\\0\\0'; exit", "truncated after 3 bytes"},
    {"truncated reply", GREET HEADER("\\100", "\\1") "printf abc; exit",
     "truncated after 15 bytes"},
    {"oversized reply", GREET "printf '\\177\\377\\377\\377'; exec cat /dev/zero", "oversized"},
    {"reply to another request", GREET HEADER("\\0", "\\7") HANG, "malformed"},
    {"reply that lacks its event", GREET HEADER("\\0", "\\1") HANG, "malformed"},
    {"reply with a broken event", GREET HEADER("\\3", "\\1") "printf abc; " HANG, "malformed"}};

static void first_use_fails_and_the_next_connects(void **state) {
    const struct fault *fault = *state;
    use_two_devices(NULL);
    int other = start_events("mic", "mic1:WORK"), descriptors = count_open_descriptors();
    set_login("mic0", fault->login);
    assert_fails(PAPI_query_named_event(WORK), PAPI_ECLOST, fault->cause);
    assert_contains(papillon_error_detail(), "mic0: ");
    assert_null(strpbrk(papillon_error_detail(), "\n\033"));
    assert_ends(agent_of("mic0"));
    assert_no_child();
    assert_int_equal(count_open_descriptors(), descriptors);
    set_dials("mic1", "4 0 0 0");
    assert_reads(other, 4);
    set_login("mic0", "");
    assert_ok(PAPI_query_named_event(WORK));
}

static void count_after_descriptors_are_replaced(void) {
    enum { FIRST = 3, LAST = 40 };
    int set = start_events("mic", "mic0:WORK"), ends[2];
    for (int number = FIRST; number <= LAST; number++) close(number);
    for (int number = FIRST; number < LAST; number += 2)
        child_needs(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && ends[0] == number &&
                    write(ends[0], "a", 1) == 1 && write(ends[1], "a", 1) == 1);
    long long work = 0;
    child_needs(PAPI_stop(set, &work) == PAPI_ECLOST);
    child_needs(strstr(papillon_error_detail(), "the program has closed"));
    child_needs(PAPI_start(set) == PAPI_OK);
    set_dials("mic0", "4 0 0 0");
    child_needs(PAPI_stop(set, &work) == PAPI_OK && work == 4);
    PAPI_shutdown();
    char bytes[2];
    for (int number = FIRST; number <= LAST; number++)
        child_needs(recv(number, bytes, sizeof bytes, MSG_DONTWAIT) == 1 &&
                    send(number, "", 0, MSG_NOSIGNAL) == 0);
}

TEST(sockets_opened_in_place_of_the_connection_are_left_alone) {
    use_two_devices(NULL);
    assert_true(succeeds_in_child(count_after_descriptors_are_replaced));
}

TEST(a_missing_command_is_named) {
    use_devices("devices: mic0, command: [no-such-command, '{device}']");
    assert_fails(PAPI_query_named_event(WORK), PAPI_ESYS, "mic0: cannot run `no-such-command`");
    assert_no_child();
}

TEST(a_login_or_a_reply_that_stalls_times_out) {
    use_devices("devices: mic0, timeout: 0.1");
    set_login("mic0", HANG);
    assert_fails(PAPI_query_named_event(WORK), PAPI_ECLOST, "mic0: timed out: `ssh` brought no");
    set_login("mic0", GREET HEADER("\\100", "\\1") HANG);
    assert_fails(PAPI_query_named_event(WORK), PAPI_ECLOST, "mic0: timed out");
}

static void end_agent(void) {
    kill(agent_of("mic0"), SIGKILL);
    assert_ends(agent_of("mic0"));
}

static void assert_counts_again(int set) {
    set_dials("mic0", "500 0 0 0");
    assert_ok(PAPI_start(set));
    set_dials("mic0", "503 0 0 0");
    assert_reads(set, 3);
}

TEST(an_agent_dies_in_mid_count) {
    use_two_devices(NULL);
    int set = start_events("mic", "mic0:WORK"), neighbour = start_events("mic", "mic0:GOOD");
    long long value;
    end_agent();
    assert_fails(PAPI_read(set, &value), PAPI_ECLOST, "mic0: the agent has ended");
    assert_fails(PAPI_stop(set, &value), PAPI_ECLOST, "mic0: the agent has ended");
    assert_counts_again(set);
    /* The new agent has a set too, whose counts are not this one's. */
    assert_fails(PAPI_read(neighbour, &value), PAPI_ECLOST, "mic0: the agent has ended");
    assert_no_child();
}

TEST(an_agent_dies_while_a_set_is_idle) {
    use_two_devices(NULL);
    int set = start_events("mic", "mic0:WORK");
    set_dials("mic0", "70 0 0 0");
    assert_ok(PAPI_stop(set, NULL));
    end_agent();
    assert_counts_again(set);

    assert_ok(PAPI_stop(set, NULL));
    end_agent();
    assert_ok(PAPI_add_named_event(set, "mic:::mic0:GOOD"));
    assert_ok(PAPI_start(set));
    set_dials("mic0", "505 1 0 0");
    assert_reads(set, 2, 1);
}

/* Each waits for one time-out. A start that tried again would succeed, after up to twice as long.
 */
TEST(an_agent_hangs_in_mid_count_and_at_a_start) {
    use_devices("devices: [mic0, mic1], timeout: 1.5");
    int set = start_events("mic", "mic0:WORK"), other = start_events("mic", "mic1:WORK");
    kill(agent_of("mic0"), SIGSTOP);
    assert_fails(PAPI_read(set, (long long[1]){0}), PAPI_ECLOST,
                 "mic0: timed out: the agent did not answer within 1500 ms");
    assert_ends(agent_of("mic0"));
    assert_reads(other, 0);
    assert_returns(PAPI_stop(set, NULL), PAPI_ECLOST);
    assert_counts_again(set);

    assert_ok(PAPI_stop(set, NULL));
    kill(agent_of("mic0"), SIGSTOP);
    assert_fails(PAPI_start(set), PAPI_ECMP, "mic0: timed out");
    assert_counts_again(set);
}

TEST(a_process_that_adopts_orphans_is_left_no_zombie) {
    use_two_devices(NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int set = start_events("mic", "mic0:WORK");
    end_agent();
    assert_returns(PAPI_stop(set, NULL), PAPI_ECLOST);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    assert_no_child();
}

int main(void) {
    signal(SIGPIPE, SIG_DFL);
    enum { OTHERS = 7 };
    struct CMUnitTest tests[OTHERS + COUNT(faults)] = {
        cmocka_unit_test(a_missing_command_is_named),
        cmocka_unit_test(sockets_opened_in_place_of_the_connection_are_left_alone),
        cmocka_unit_test(a_login_or_a_reply_that_stalls_times_out),
        cmocka_unit_test(an_agent_dies_in_mid_count),
        cmocka_unit_test(an_agent_dies_while_a_set_is_idle),
        cmocka_unit_test(an_agent_hangs_in_mid_count_and_at_a_start),
        cmocka_unit_test(a_process_that_adopts_orphans_is_left_no_zombie)};
    for (size_t i = 0; i < COUNT(faults); i++)
        tests[OTHERS + i] =
            (struct CMUnitTest){faults[i].name, first_use_fails_and_the_next_connects,
                                .initial_state = (void *)&faults[i]};
    return cmocka_run_group_tests(tests, NULL, shut_library_down);
}
