/* open_events: starts and stops each event that standard input names, alone. Before each it prints
 * "event NAME", so that a log of system calls in the same file falls into place, and after
 * one that fails "refused NAME: REASON". */
#include <papillon.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    int set = PAPI_NULL;
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_create_eventset(&set) != PAPI_OK)
        return 2;
    for (char name[PAPI_HUGE_STR_LEN]; fgets(name, sizeof name, stdin);) {
        name[strcspn(name, "\n")] = '\0';
        printf("event %s\n", name);
        fflush(stdout);
        long long value;
        int result = PAPI_add_named_event(set, name);
        if (result == PAPI_OK) result = PAPI_start(set);
        if (result == PAPI_OK) result = PAPI_stop(set, &value);
        if (result != PAPI_OK) printf("refused %s: %s\n", name, papillon_error_detail());
        if (PAPI_cleanup_eventset(set) != PAPI_OK || PAPI_destroy_eventset(&set) != PAPI_OK ||
            PAPI_create_eventset(&set) != PAPI_OK)
            return 2;
    }
    PAPI_shutdown();
    return 0;
}
