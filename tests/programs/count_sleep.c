/* count_sleep MILLISECONDS EVENT...
 *
 * Counts while it sleeps. Prints the least and the most nanoseconds that the events can have been
 * counting for, and then their values. */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void need(int result) {
    if (result >= 0) return;
    PAPI_perror(NULL);
    exit(1);
}

int main(int count, char **arguments) {
    int set = PAPI_NULL;
    long long values[16];
    if (count < 3 || count > 18) return 2;
    need(PAPI_library_init(PAPI_VER_CURRENT));
    need(PAPI_create_eventset(&set));
    for (int i = 2; i < count; i++) need(PAPI_add_named_event(set, arguments[i]));
    long long before_start = PAPI_get_real_nsec();
    need(PAPI_start(set));
    long long after_start = PAPI_get_real_nsec();
    usleep(1000 * (useconds_t)strtol(arguments[1], NULL, 10));
    long long before_stop = PAPI_get_real_nsec();
    need(PAPI_stop(set, values));
    printf("%lld %lld", before_stop - after_start, PAPI_get_real_nsec() - before_start);
    for (int i = 2; i < count; i++) printf(" %lld", values[i - 2]);
    putchar('\n');
    PAPI_shutdown();
    return 0;
}
