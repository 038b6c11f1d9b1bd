/* repeat_call CALL TIMES THREADS: repeats a call on a set of software events, for strace to count.
 *
 * CALL is read, reset, accum, start_stop, or add, which adds another event each time. THREADS more
 * threads each have ten running sets meanwhile. Calls of getppid mark the beginning and the end. */
#include "support/child.h"
#include "support/faults.h"

#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_barrier_t started;

static void *hold_sets(void *unused) {
    for (int i = 0; i < 10; i++) child_needs(PAPI_start(create_fault_set()) == PAPI_OK);
    pthread_barrier_wait(&started);
    pause();
    return unused;
}

static int call(const char *name, int set, int round) {
    static long long values[3];
    if (strcmp(name, "read") == 0) return PAPI_read(set, values);
    if (strcmp(name, "reset") == 0) return PAPI_reset(set);
    if (strcmp(name, "accum") == 0) return PAPI_accum(set, values);
    if (strcmp(name, "start_stop") == 0) return PAPI_start(set) || PAPI_stop(set, values);
    char event[32];
    sprintf(event, "faults:period=%d", round);
    return PAPI_add_named_event(set, event);
}

int main(int count, char **arguments) {
    child_needs(count == 4);
    const char *name = arguments[1];
    long times = strtol(arguments[2], NULL, 10), threads = strtol(arguments[3], NULL, 10);
    int set = create_fault_set();
    child_needs(PAPI_add_named_event(set, "task-clock") == PAPI_OK);
    child_needs(PAPI_add_named_event(set, "minor-faults") == PAPI_OK);
    pthread_barrier_init(&started, NULL, (unsigned)threads + 1);
    for (pthread_t thread; threads > 0; threads--) pthread_create(&thread, NULL, hold_sets, NULL);
    pthread_barrier_wait(&started);
    if (strcmp(name, "add") != 0 && strcmp(name, "start_stop") != 0)
        child_needs(PAPI_start(set) == PAPI_OK);
    getppid();
    for (int round = 0; round < times; round++) child_needs(call(name, set, round) == PAPI_OK);
    getppid();
    _exit(0);
}
