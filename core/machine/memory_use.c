#include "base/error.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not /proc/self, whose figures vanish once the main thread has ended. */
#define STATUS_FILE "/proc/thread-self/status"

int PAPI_get_dmem_info(PAPI_dmem_info_t *info) {
    if (!info) return fail_null("info");
    FILE *file = fopen(STATUS_FILE, "re");
    if (!file) return failure(PAPI_ESYS, "cannot open " STATUS_FILE ": %s", strerror(errno));
    PAPI_dmem_info_t found = {.pagesize = sysconf(_SC_PAGESIZE)};
    const struct {
        const char *label;
        long long *total;
    } fields[] = {{"VmPeak:", &found.peak},    {"VmSize:", &found.size},
                  {"VmRSS:", &found.resident}, {"VmHWM:", &found.high_water_mark},
                  {"RssFile:", &found.shared}, {"RssShmem:", &found.shared},
                  {"VmExe:", &found.text},     {"VmLib:", &found.library},
                  {"VmData:", &found.heap},    {"VmLck:", &found.locked},
                  {"VmStk:", &found.stack},    {"VmPTE:", &found.pte}};
    for (char line[256]; fgets(line, sizeof line, file);)
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
            size_t length = strlen(fields[i].label);
            if (strncmp(line, fields[i].label, length) == 0)
                *fields[i].total += strtoll(line + length, NULL, 10);
        }
    bool complete = !ferror(file) && found.size > 0;
    fclose(file);
    if (!complete) return failure(PAPI_ESYS, "cannot read the memory figures in " STATUS_FILE);
    *info = found;
    return PAPI_OK;
}
