/* load_library LIBPAPI: uses it as Python's ctypes would, through dlopen alone, beside libpfm4. */
#include "support/workload.h"

#include <dlfcn.h>
#include <papi.h>
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))

static void *library;
static pthread_barrier_t step;

static int start_set(void) {
    int set = PAPI_NULL;
    if (CALL(PAPI_library_init)(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        CALL(PAPI_create_eventset)(&set) || CALL(PAPI_add_named_event)(set, "perf::PAGE-FAULTS") ||
        CALL(PAPI_start)(set)) {
        CALL(PAPI_perror)("load_library");
        exit(1);
    }
    return set;
}

static void *end_after_the_close(void *unused) {
    start_set();
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    return unused;
}

int main(int argc, char **argv) {
    pthread_barrier_init(&step, NULL, 2);
    for (int round = 0; argc == 2 && round < 3; round++) {
        if (round > 0 && pfm_initialize() != PFM_SUCCESS) return 1;
        if (!(library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL))) return 1;
        pthread_t thread;
        pthread_create(&thread, NULL, end_after_the_close, NULL);
        pthread_barrier_wait(&step);
        long long count = 0;
        int set = start_set();
        touch_pages(1000);
        CALL(PAPI_stop)(set, &count);
        /* libpfm4 has one state for all its users. */
        if (round == 1) pfm_terminate();
        CALL(PAPI_shutdown)();
        dlclose(library);
        pthread_barrier_wait(&step);
        pthread_join(thread, NULL);
        printf("%lld%s\n", count / 100 * 100,
               round == 2 && pfm_find_event("perf::PAGE-FAULTS") >= 0 ? " and libpfm4 works" : "");
    }
    return 0;
}
