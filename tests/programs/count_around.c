/* count_around ACTION AMOUNT EVENT...: prints the events' counts over `touch` of that many fresh
 * pages, or over `append` of that many bytes to app.log. */
#include "support/workload.h"

#include <papillon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void need(int result) {
    if (result >= 0) return;
    PAPI_perror("count_around");
    exit(1);
}

int main(int argc, char **argv) {
    enum { MAX_EVENTS = 8 };
    if (argc < 4 || argc > 3 + MAX_EVENTS) return 2;
    int amount = (int)strtol(argv[2], NULL, 10), set = PAPI_NULL;
    long long counts[MAX_EVENTS];
    need(PAPI_library_init(PAPI_VER_CURRENT));
    need(PAPI_create_eventset(&set));
    for (int i = 3; i < argc; i++) need(PAPI_add_named_event(set, argv[i]));
    need(PAPI_start(set));
    if (strcmp(argv[1], "touch") == 0) {
        touch_pages(amount);
    } else {
        FILE *log = fopen("app.log", "a");
        if (!log) return 2;
        fprintf(log, "%*s", amount, "");
        fclose(log);
    }
    need(PAPI_stop(set, counts));
    for (int i = 3; i < argc; i++) printf("%lld%c", counts[i - 3], i + 1 < argc ? ' ' : '\n');
    fflush(stdout);
    PAPI_shutdown();
    return 0;
}
