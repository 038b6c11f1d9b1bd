#include "machine/frequency.h"

#include <errno.h>
#include <glob.h>
#include <papi.h>
#include <papillon.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POLICIES "/sys/devices/system/cpu/cpufreq/policy*/"
enum { MEGA = 1000000 };

/* The whole number on the first line that begins with `key`, after any colon; 0 if none does. */
static int64_t number_in(const char *path, const char *key) {
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    int64_t number = 0;
    for (char line[256]; number == 0 && fgets(line, sizeof line, file);) {
        const char *colon = strchr(line, ':');
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtoll(colon ? colon + 1 : line, NULL, 10);
    }
    fclose(file);
    return number;
}

/* The highest (sign 1) or lowest (sign -1) of the kHz in the files, since cores may differ. */
static int64_t extreme_megahertz(const char *pattern, int sign) {
    int64_t extreme = 0;
    glob_t files = {0};
    if (glob(pattern, GLOB_NOSORT, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++) {
            int64_t megahertz = number_in(files.gl_pathv[i], "") / 1000;
            if (megahertz > 0 && (!extreme || sign * megahertz > sign * extreme))
                extreme = megahertz;
        }
    globfree(&files);
    return extreme;
}

#define TIMES_4(step) step step step step

/* Where the kernel gives no rate, as in Arm virtual machines: each addition of a dependent chain
 * takes one cycle. The fastest round is the least disturbed. */
static int64_t measured_megahertz(void) {
    enum { ROUNDS = 5, LOOPS = 200, CHAIN = 256 };
    int64_t fastest = INT64_MAX;
    uint64_t sum = 1;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t began = PAPI_get_real_nsec();
        for (int loop = 0; loop < LOOPS; loop++) {
            TIMES_4(TIMES_4(TIMES_4(TIMES_4(sum += sum; __asm__ volatile("" : "+r"(sum));))))
        }
        int64_t took = PAPI_get_real_nsec() - began;
        if (took > 0 && took < fastest) fastest = took;
    }
    int64_t megahertz = (int64_t)LOOPS * CHAIN * 1000 / fastest;
    return megahertz > 0 ? megahertz : 1;
}

static int64_t find_max_megahertz(void) {
    int saved_errno = errno;
    int64_t megahertz = extreme_megahertz(POLICIES "cpuinfo_max_freq", 1);
    if (megahertz <= 0) megahertz = number_in("/proc/cpuinfo", "cpu MHz");
    if (megahertz <= 0) megahertz = measured_megahertz();
    errno = saved_errno;
    return megahertz;
}

int64_t machine_max_hertz(void) {
    /* Without a lock, so that a timer never waits. If threads race, the first answer stands. */
    static _Atomic int64_t known;
    int64_t hertz = atomic_load_explicit(&known, memory_order_relaxed);
    if (hertz) return hertz;
    atomic_compare_exchange_strong(&known, &hertz, find_max_megahertz() * MEGA);
    return known;
}

int64_t machine_min_hertz(void) {
    int64_t megahertz = extreme_megahertz(POLICIES "cpuinfo_min_freq", -1);
    return megahertz ? megahertz * MEGA : machine_max_hertz();
}

void papillon_clock_range(int *lowest_mhz, int *highest_mhz) {
    if (lowest_mhz) *lowest_mhz = (int)(machine_min_hertz() / 1000000);
    if (highest_mhz) *highest_mhz = (int)(machine_max_hertz() / 1000000);
}
