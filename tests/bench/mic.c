/* mic ECHO_COMMAND: times PAPI_read on the device `here`, and the same bytes through that command.
 */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCKS = 50, BLOCK = 100, ROUNDS = BLOCKS * BLOCK, REQUEST_SIZE = 16 };

static void need(int result) {
    if (result >= 0) return;
    PAPI_perror("mic");
    exit(1);
}

static int start_echo(const char *command) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) exit(1);
    if (fork() == 0) {
        setsid(); /* as the agent's command is, since the scheduler may group by session */
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(1);
    }
    close(ends[1]);
    return ends[0];
}

static void bounce(int echo) {
    char bytes[REQUEST_SIZE] = "";
    if (send(echo, bytes, sizeof bytes, MSG_NOSIGNAL) < 0 ||
        recv(echo, bytes, sizeof bytes, MSG_WAITALL) != sizeof bytes)
        exit(1);
}

static void read_set(int set) { need(PAPI_read(set, (long long[4]){0})); }

static void time_block(void (*operation)(int), int argument, long long *times) {
    for (int i = 0; i < BLOCK; i++) {
        long long began = PAPI_get_real_nsec();
        operation(argument);
        times[i] = PAPI_get_real_nsec() - began;
    }
}

static int by_size(const void *one, const void *other) {
    long long a = *(const long long *)one, b = *(const long long *)other;
    return (a > b) - (a < b);
}

static double median_microseconds(long long *times) {
    qsort(times, ROUNDS, sizeof *times, by_size);
    long long median = times[ROUNDS / 2];
    return (double)median / 1000;
}

static int start_whole_machine_set(const char *component, const char *device) {
    static const char *const events[] = {"CPU-CLOCK", "PAGE-FAULTS", "CONTEXT-SWITCHES",
                                         "CPU-MIGRATIONS"};
    int set = PAPI_NULL;
    need(PAPI_create_eventset(&set));
    need(PAPI_assign_eventset_component(set, PAPI_get_component_index(component)));
    need(PAPI_set_opt(
        PAPI_GRANUL,
        &(PAPI_option_t){.granularity = {.eventset = set, .granularity = PAPI_GRN_SYS_CPU}}));
    for (size_t i = 0; i < sizeof events / sizeof *events; i++) {
        char name[PAPI_MAX_STR_LEN];
        snprintf(name, sizeof name, "%s:::%sperf::%s", component, device, events[i]);
        need(PAPI_add_named_event(set, name));
    }
    need(PAPI_start(set));
    return set;
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    int echo = start_echo(arguments[1]);
    need(PAPI_library_init(PAPI_VER_CURRENT));
    int remote = start_whole_machine_set("mic", "here:");
    int local = start_whole_machine_set("perf_event", "");
    /* In turns, so that all see the same load. */
    static long long bare[ROUNDS], reads[ROUNDS], local_reads[ROUNDS];
    for (int at = 0; at < ROUNDS; at += BLOCK) {
        time_block(bounce, echo, bare + at);
        time_block(read_set, remote, reads + at);
        time_block(read_set, local, local_reads + at);
    }
    double round_trip = median_microseconds(bare), read = median_microseconds(reads);
    printf("%12.1f%12.1f%8.2f%24.1f\n", round_trip, read, read / round_trip,
           median_microseconds(local_reads));
    PAPI_shutdown();
    close(echo);
    wait(NULL);
    return 0;
}
