#include "common/perf/pmu.h"

#include "common/ascii.h"
#include "common/perf/host.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int has_file(const perf_pmu_t *pmu, const char *file, bool *has) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, PERF_PMU_FOLDER "/%s/%s", pmu->name, file);
    *has = access(path, F_OK) == 0;
    return *has ? PAPI_OK : perf_check_absent(path);
}

int perf_pmu_read(const perf_pmu_t *pmu, const char *file, char *text, size_t size) {
    return perf_read_if_any(text, size, PERF_PMU_FOLDER "/%s/%s", pmu->name, file);
}

int perf_pmu_find(const char *name, perf_pmu_t *pmu) {
    int result = perf_find_entry(PERF_PMU_FOLDER, name, pmu->name);
    if (result != PAPI_OK) return result;
    char text[32];
    uint64_t type;
    if ((result = perf_pmu_read(pmu, "type", text, sizeof text)) != PAPI_OK) return result;
    if (!perf_parse_number(text, &type) || type > UINT32_MAX) return PAPI_ENOEVNT;
    pmu->type = (uint32_t)type;
    bool has_cpus = false;
    result = has_file(pmu, "cpumask", &pmu->is_uncore);
    if (result == PAPI_OK && !pmu->is_uncore) result = has_file(pmu, "cpus", &has_cpus);
    pmu->is_core = has_cpus || (!pmu->is_uncore && strcmp(pmu->name, "cpu") == 0);
    return result;
}

typedef struct {
    perf_pmu_fn *visit_pmu;
    perf_name_fn *visit_name;
    void *context;
} visitor_t;

static int visit_pmu(const char *name, void *context) {
    const visitor_t *visitor = context;
    perf_pmu_t pmu;
    int result = perf_pmu_find(name, &pmu);
    if (result != PAPI_OK) return result == PAPI_ENOEVNT ? PAPI_OK : result;
    return visitor->visit_pmu(&pmu, visitor->context);
}

int perf_pmu_visit(perf_pmu_fn *visit, void *context) {
    visitor_t visitor = {.visit_pmu = visit, .context = context};
    return perf_visit_folder(PERF_PMU_FOLDER, visit_pmu, &visitor);
}

typedef struct {
    perf_pmu_t *pmus;
    size_t size, *count;
} cores_t;

/* A server has hundreds of PMUs, so only the likely ones are opened. */
static int take_core(const char *name, void *context) {
    cores_t *cores = context;
    if (*cores->count == cores->size) return PAPI_OK;
    perf_pmu_t *pmu = &cores->pmus[*cores->count];
    snprintf(pmu->name, sizeof pmu->name, "%s", name);
    bool is_likely = strcmp(name, "cpu") == 0;
    int result =
        is_likely || ascii_after(name, "uncore_") ? PAPI_OK : has_file(pmu, "cpus", &is_likely);
    if (!is_likely) return result;
    result = perf_pmu_find(name, pmu);
    if (result == PAPI_OK && pmu->is_core) ++*cores->count;
    return result == PAPI_ENOEVNT ? PAPI_OK : result;
}

int perf_pmu_cores(perf_pmu_t *pmus, size_t size, size_t *count) {
    *count = 0;
    return perf_visit_folder(PERF_PMU_FOLDER, take_core, &(cores_t){pmus, size, count});
}

int perf_pmu_cpus(const perf_pmu_t *pmu, perf_cpus_t *cpus) {
    const char *file = pmu->is_uncore ? "cpumask" : "cpus";
    bool has_list = true;
    int result = pmu->is_uncore ? PAPI_OK : has_file(pmu, file, &has_list);
    if (result != PAPI_OK) return result;
    if (!has_list) {
        if (perf_cpus_online(cpus)) return PAPI_OK;
        return perf_fail(PAPI_ESYS, "cannot read /sys/devices/system/cpu/online");
    }
    char text[PERF_FILE_SIZE];
    if ((result = perf_pmu_read(pmu, file, text, sizeof text)) != PAPI_OK) return result;
    if (perf_cpus_parse(text, cpus)) return PAPI_OK;
    return perf_fail(PAPI_ESYS, PERF_PMU_FOLDER "/%s/%s is not a list of CPUs below %d", pmu->name,
                     file, PERF_MAX_CPUS);
}

bool perf_pmu_has_no_cpus(const perf_pmu_t *pmu) {
    perf_cpus_t cpus;
    return perf_pmu_cpus(pmu, &cpus) == PAPI_OK && perf_cpus_next(&cpus, -1) < 0;
}

static bool is_every_cpu_online(void) {
    char text[PERF_FILE_SIZE];
    perf_cpus_t present, online;
    return perf_read_text(text, sizeof text, "/sys/devices/system/cpu/present") &&
           perf_cpus_parse(text, &present) && perf_cpus_online(&online) &&
           memcmp(&present, &online, sizeof online) == 0;
}

const perf_pmu_t *perf_pmu_only_kind(const perf_pmu_t *cores, size_t count) {
    const perf_pmu_t *only = NULL;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (perf_pmu_has_no_cpus(&cores[i])) continue;
        if (only) return NULL;
        only = &cores[i];
    }
    return only && is_every_cpu_online() ? only : NULL;
}

int perf_pmu_find_for_thread(const char *name, perf_pmu_t *pmu) {
    int result = perf_pmu_find(name, pmu);
    if (result != PAPI_ENOEVNT || !ascii_equal(name, "cpu")) return result;
    perf_pmu_t cores[4];
    size_t count;
    if ((result = perf_pmu_cores(cores, PERF_LENGTH(cores), &count)) != PAPI_OK) return result;
    const perf_pmu_t *only = count == 1 ? cores : perf_pmu_only_kind(cores, count);
    if (!only || !ascii_prefix(only->name, "cpu_")) return PAPI_ENOEVNT;
    *pmu = *only;
    return PAPI_OK;
}

static int visit_event(const char *name, void *context) {
    static const char *const attributes[] = {".scale", ".unit", ".per-pkg", ".snapshot"};
    const visitor_t *visitor = context;
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < PERF_LENGTH(attributes); i++)
        if (strcmp(dot, attributes[i]) == 0) return PAPI_OK;
    return visitor->visit_name(name, visitor->context);
}

int perf_pmu_visit_events(const perf_pmu_t *pmu, perf_name_fn *visit, void *context) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, PERF_PMU_FOLDER "/%s/events", pmu->name);
    visitor_t visitor = {.visit_name = visit, .context = context};
    return perf_visit_folder(folder, visit_event, &visitor);
}
