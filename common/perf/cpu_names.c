#include "common/perf/cpu_names.h"

#include "common/perf/files.h"
#include "common/perf/host.h"
#include "common/perf/pfm.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { VENDOR, FAMILY, MODEL, STEPPING, IMPLEMENTER, PART, VARIANT, REVISION, FIELDS };
static const char *const keys[FIELDS] = {"vendor_id",   "cpu family",      "model",
                                         "stepping",    "CPU implementer", "CPU part",
                                         "CPU variant", "CPU revision"};

/* Takes the first CPU's entry only: the kernel formats the others as they are read. Leaves `name`
 * alone if the file is hidden or names no model. */
static int name_model(char *name, size_t size) {
    static const char path[] = "/proc/cpuinfo";
    FILE *file = fopen(path, "re");
    if (!file) return errno == EACCES ? PAPI_OK : perf_check_absent(path);
    char line[256], vendor[32] = "";
    uint64_t fields[FIELDS] = {0};
    unsigned seen = 0;
    while (!(seen & (1U << STEPPING | 1U << REVISION)) && fgets(line, sizeof line, file)) {
        char *value = line, *key = perf_trim(strsep(&value, ":"));
        for (unsigned i = 0; value && i < FIELDS; i++) {
            if (strcmp(key, keys[i]) != 0) continue;
            seen |= 1U << i;
            if (i == VENDOR) snprintf(vendor, sizeof vendor, "%s", perf_trim(value));
            if (!perf_parse_number(perf_trim(value), &fields[i])) fields[i] = 0;
        }
    }
    int result = ferror(file) ? perf_check_absent(path) : PAPI_OK;
    fclose(file);
    if (*vendor)
        snprintf(name, size, "%s-%u-%X-%X", vendor, (unsigned)fields[FAMILY],
                 (unsigned)fields[MODEL], (unsigned)fields[STEPPING]);
    else if (seen & 1U << PART)
        snprintf(name, size, "arm-%02x-%03x-r%up%u", (unsigned)fields[IMPLEMENTER],
                 (unsigned)fields[PART], (unsigned)fields[VARIANT], (unsigned)fields[REVISION]);
    return result;
}

int perf_cpu_names(const char *const **list) {
    perf_pfm_pmu_t pmus[8];
    static const char *names[PERF_LENGTH(pmus) + 4];
    static char model[96];
    size_t count = 0, pmu_count = perf_pfm_pmus(PERF_PFM_CORE, pmus, PERF_LENGTH(pmus));
    *model = '\0';
    int result = perf_pfm_is_forced() ? PAPI_OK : name_model(model, sizeof model);
    if (*model) names[count++] = model;
    /* The CPU's own table goes before an architectural one, such as ix86arch. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < pmu_count; i++)
            if (pmus[i].is_architectural == (pass == 1)) names[count++] = pmus[i].name;
    names[count++] = "perf";
    names[count++] = "generic";
    names[count] = NULL;
    *list = names;
    return result;
}
