#include "common/perf/cpu_names.h"

#include "common/event_tables/cpu_id.h"
#include "common/perf/files.h"
#include "common/perf/host.h"
#include "common/perf/pfm.h"

int perf_cpu_names(const char *const **list) {
    perf_pfm_pmu_t pmus[8];
    static const char *names[PERF_LENGTH(pmus) + 4];
    static char model[CPU_ID_SIZE];
    size_t count = 0, pmu_count = perf_pfm_pmus(PERF_PFM_CORE, pmus, PERF_LENGTH(pmus));
    *model = '\0';
    int result =
        perf_pfm_is_forced() || cpu_id_read(model) ? PAPI_OK : perf_check_absent(CPU_ID_FILE);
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
